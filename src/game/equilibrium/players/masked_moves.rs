//! The moves that are masked for `expert`, because their cost is too small for its network to tell from its
//! own error.
//!
//! There are two kinds: plays that only harm their player, and declarations that keep a stalled game stalled.

use crate::game::equilibrium::cards::effect::{Action, Clause, Who};
use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::table::board::Stat;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Roll};
use crate::game::{ManyMoves, MoveSet, MoveValues, Seat};

/// How many turns may pass without a wound before a side must fight: when it is ahead or level, and when it
/// is behind.
const MAX_TURNS_WITHOUT_A_WOUND: [u32; 2] = [4, 8];
/// A battle counts as fighting if its odds are at least this share of the side's best odds.
const FIGHTING_ODDS_SHARE: f64 = 0.25;

/// The `plays` that can only harm their player. A play with a positive gain is never masked, because an
/// `always` effect may make up for its harm.
pub fn harmful_plays(
    effective: EffectiveBoard,
    seat: Seat,
    plays: ManyMoves,
    gains: &MoveValues,
) -> ManyMoves {
    plays.filter(|choice| gains[choice] <= 0 && only_harms(effective, Play::new(effective, seat, choice)))
}

/// Whether a clause or the card's morale harms the player, and none of them may help.
fn only_harms(effective: EffectiveBoard, play: Play) -> bool {
    let clauses = &play.card(effective.setup).effect.clauses;
    let morale = play.morale(effective.setup);
    let benefits = || clauses.iter().map(|clause| benefit(effective, play, clause)).chain([morale]);
    benefits().all(|benefit| benefit <= 0) && benefits().any(|benefit| benefit < 0)
}

/// A number above 0 if the clause may help its player, below 0 if it can only harm them, and otherwise 0.
fn benefit(effective: EffectiveBoard, play: Play, clause: &Clause) -> i32 {
    let referents = play.referents(play.chosen(play.card(effective.setup)));
    let read = |term| effective.term(term, referents);
    let to_its_subject = match &clause.action {
        Action::Change(Stat::HitOn, amount) => -amount.value(&read),
        Action::Change(_, amount) | Action::Lead(amount) => amount.value(&read),
        Action::Wound | Action::Strike(_) => -1,
        Action::Shield | Action::Heal | Action::Revive => 1,
        Action::Health(_) => 0,
        // These may help whoever they fall on.
        Action::Taunt | Action::Hide | Action::Counter | Action::Dispel | Action::Silence => return 1,
        Action::Draw(_) | Action::Discard(_) => return 1,
    };
    let is_on_the_enemy = clause
        .subject
        .as_ref()
        .is_some_and(|subject| matches!(subject.who, Who::Enemy | Who::Enemies | Who::Foes));
    if is_on_the_enemy { -to_its_subject } else { to_its_subject }
}

/// The `legal` declarations that would prolong a stalled game.
///
/// Once a game drags, the Combatant with the side's best battle must fight, unless an ally does already.
pub fn stalling_declarations(
    effective: EffectiveBoard,
    seat: Seat,
    legal: ManyMoves,
    is_behind: bool,
) -> ManyMoves {
    let EffectiveBoard { setup, state, .. } = effective;
    // Where wounds heal, an occasional wound brings the end no nearer, so a long game counts as stalled too.
    let is_late = !is_behind && state.turn > setup.rules.max_turns / 4;
    if !is_late && state.turn - state.last_wound_turn <= MAX_TURNS_WITHOUT_A_WOUND[usize::from(is_behind)] {
        return ManyMoves::NONE;
    }
    let rolls = |rollers: Fighters| (rollers.of(seat) | effective.nameable_by(seat)).battles().rolls_of(seat);
    let best_odds = rolls(state.board.standing).map(|roll| effective.odds(roll)).fold(0.0, f64::max);
    // A side that can't wound names a battle only where that is safe, as it opens the windows for its cards.
    let counts_as_fighting = |roll: Roll| {
        if best_odds > 0.0 {
            effective.odds(roll) >= FIGHTING_ODDS_SHARE * best_odds
        } else {
            effective.odds(roll.opposite()) == 0.0
        }
    };
    let best_net_odds = |rollers: Fighters| {
        let fighting = rolls(rollers).filter(|&roll| counts_as_fighting(roll));
        fighting.map(|roll| effective.odds(roll) - effective.odds(roll.opposite())).reduce(f64::max)
    };
    let roller = state.chooser(seat);
    let must_fight = !state.named[seat].rolls_of(seat).any(counts_as_fighting)
        && best_net_odds(Fighters::only(roller)) > best_net_odds(state.yet_to_declare.without_first_of(seat));
    legal.when(must_fight).filter(|choice| {
        choice.is_word()
            || !counts_as_fighting(Roll { roller, target: Fighter::new(seat.other(), choice.group()) })
    })
}
