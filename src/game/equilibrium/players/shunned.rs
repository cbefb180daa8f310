//! The moves that `expert` leaves out, since its network can't tell their cost from its own error.

use crate::game::equilibrium::cards::effect::{Action, Clause, Who};
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::table::board::Stat;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Roll};
use crate::game::{ManyMoves, MoveSet, MoveValues, Seat};

/// The turns without a wound after which a side fights if it is ahead or level, and if it is behind.
const PATIENCE: [u32; 2] = [4, 8];
/// A battle counts as fighting where its odds are this share of the side's best.
const EARNEST_ODDS: f64 = 0.25;

/// `gains` spares a harm that an `always` effect makes up for.
pub fn harmful_plays(outlook: Outlook, seat: Seat, plays: ManyMoves, gains: &MoveValues) -> ManyMoves {
    plays.such_that(|choice| gains[choice] <= 0 && only_harms(outlook, Play::new(outlook, seat, choice)))
}

fn only_harms(outlook: Outlook, play: Play) -> bool {
    let (clauses, morale) = (&play.card(outlook.setup).effect.clauses, play.morale(outlook.setup));
    let helps = || clauses.iter().map(|clause| help(outlook, play, clause)).chain([morale]);
    helps().all(|help| help <= 0) && helps().any(|help| help < 0)
}

/// Above 0 where a clause may help its player, and below where it can only harm them.
fn help(outlook: Outlook, play: Play, clause: &Clause) -> i32 {
    let cast = play.cast(play.chosen(play.card(outlook.setup)));
    let read = |term| outlook.term(term, cast);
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
    let is_on_the_enemy =
        clause.subject.as_ref().is_some_and(|it| matches!(it.who, Who::Enemy | Who::Enemies | Who::Foes));
    if is_on_the_enemy { -to_its_subject } else { to_its_subject }
}

/// Once a game drags, the Combatant with the side's best battle must fight, unless an ally does already.
pub fn stalling_declarations(outlook: Outlook, seat: Seat, legal: ManyMoves, is_behind: bool) -> ManyMoves {
    let Outlook { setup, state, .. } = outlook;
    // Where wounds heal, a wound now and then brings the end no nearer.
    let is_late = !is_behind && state.turn > setup.rules.max_turns / 4;
    if !is_late && state.turn - state.last_wound_turn <= PATIENCE[usize::from(is_behind)] {
        return ManyMoves::NONE;
    }
    let rolls = |rollers: Fighters| (rollers.of(seat) | outlook.nameable_by(seat)).battles().rolls_of(seat);
    let best_odds = rolls(state.board.standing).map(|roll| outlook.odds(roll)).fold(0.0, f64::max);
    // A side that can't wound names a battle only where that is safe, as it opens the windows for its cards.
    let is_earnest = |roll: Roll| {
        if best_odds > 0.0 {
            outlook.odds(roll) >= EARNEST_ODDS * best_odds
        } else {
            outlook.odds(roll.answer()) == 0.0
        }
    };
    let best_edge = |rollers: Fighters| {
        let earnest = rolls(rollers).filter(|&roll| is_earnest(roll));
        earnest.map(|roll| outlook.odds(roll) - outlook.odds(roll.answer())).reduce(f64::max)
    };
    let roller = state.chooser(seat);
    let must_fight = !state.named[seat].rolls_of(seat).any(is_earnest)
        && best_edge(Fighters::only(roller)) > best_edge(state.yet_to_declare.without_first_of(seat));
    legal.when(must_fight).such_that(|choice| {
        choice.is_word() || !is_earnest(Roll { roller, target: Fighter::new(seat.other(), choice.group()) })
    })
}
