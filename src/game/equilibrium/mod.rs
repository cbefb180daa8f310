//! Equilibrium, a card and dice game by Rensei Bayushi. `docs/equilibrium.md` gives the rules as they are
//! played here.

mod actions;
mod auras;
mod board;
mod cards;
mod dice;
mod digest;
mod duel;
mod effect;
mod facts;
mod gain;
mod holding;
mod keys;
mod lasting;
mod narration;
mod outlook;
mod plays;
#[cfg(test)]
mod random_cards;
mod rolls;
mod senses;
mod sets;
mod setup;
mod sheet;
mod shunned;
mod state;
mod supply;
mod team;
#[cfg(test)]
mod tests;
mod turn;
mod wording;

use super::{
    Decision, FactEntry, Game, Halt, Host, MOST_GROUPS, ManyMoves, Mind, Move, MoveSet, MoveValues,
    Narration, Outcome, Played, Rng, Seat, View,
};
pub use duel::{Duel, exact_duel};
use setup::Setup;
use state::{Happening, State, Step};

pub struct Equilibrium;

/// Positions in [`Game::DECISIONS`].
mod decision {
    pub const PREPARE: usize = 0;
    pub const REACT: usize = 1;
    pub const DECLARE: usize = 2;
}

/// Positions in [`Game::EVENTS`].
mod event {
    pub const ROLL: usize = 0;
    pub const WOUND: usize = 1;
    pub const KNOCKOUT: usize = 2;
    pub const ADVANTAGE: usize = 3;
    pub const ABILITY: usize = 4;
    pub const COUNTER: usize = 5;
    pub const WIN_MORALE: usize = 6;
    pub const WIN_KNOCKOUT: usize = 7;
}

const PASS: Move = Move::word(0);
const HOLD: Move = Move::word(0);

impl Game for Equilibrium {
    type Setup = Setup;
    type State = State;
    /// A play's index is its slot plus one and a declaration's is 1; the group is the target.
    type Moves = ManyMoves;
    type Fact = facts::Fact;
    type Happening<'a> = Happening<'a>;

    const NAME: &'static str = "equilibrium";
    const DECISIONS: &'static [Decision] = &[
        Decision {
            name: "prepare",
            words: &["pass"],
            move_verb: "play",
            has_moves: true,
            spans_groups: true,
            default: &["pass"],
        },
        Decision {
            name: "react",
            words: &["pass"],
            move_verb: "play",
            has_moves: true,
            spans_groups: true,
            default: &["pass"],
        },
        Decision {
            name: "declare",
            words: &["hold"],
            move_verb: "name an enemy",
            has_moves: true,
            spans_groups: true,
            default: &["any"],
        },
    ];
    const EVENTS: &'static [&'static str] =
        &["roll", "wound", "knockout", "advantage", "ability", "counter", "win_morale", "win_knockout"];
    const GROUPS: usize = sets::TEAM;
    const HIGHEST_INDEX: usize = sets::SLOTS;
    const IS_OPEN: bool = false;
    const INPUTS: usize = senses::INPUTS;
    const SENSES_MOVES_APART: bool = true;
    const COSTLY_FACT: Option<facts::Fact> = Some(facts::Fact::Gain);

    fn start(setup: &Setup, starter: Seat, rng: &mut Rng) -> State {
        setup.start(starter, rng)
    }

    fn start_again(setup: &Setup, state: &mut State, starter: Seat, rng: &mut Rng) {
        setup.start_again(state, starter, rng);
    }

    #[inline(always)]
    fn play(setup: &Setup, state: &mut State, host: &mut impl Host<Self>) -> Halt {
        let Err(halt) =
            if setup.is_plain { state.play::<true>(setup, host) } else { state.play::<false>(setup, host) };
        halt
    }

    fn length(state: &State) -> u32 {
        state.turn
    }

    fn is_hopeless(setup: &Setup, state: &State) -> bool {
        state.is_hopeless(setup)
    }

    fn facts() -> Vec<FactEntry<facts::Fact>> {
        facts::all()
    }

    #[inline(always)]
    fn fact(setup: &Setup, state: &State, seat: Seat, fact: facts::Fact, tested: Move) -> i64 {
        fact.read(state.outlook(setup), seat, tested)
    }

    fn fact_by_group(setup: &Setup, state: &State, seat: Seat, fact: facts::Fact) -> [i64; MOST_GROUPS] {
        fact.read_by_target(state.outlook(setup), seat)
    }

    fn costly_fact(setup: &Setup, state: &State, seat: Seat, moves: ManyMoves, values: &mut MoveValues) {
        if state.step != Step::Declare {
            gain::gains(setup, state, seat, moves, values);
        }
    }

    fn has_digests(setup: &Setup) -> bool {
        setup.is_plain
    }

    fn digest(state: &State, seat: Seat, mask: u64) -> u64 {
        digest::digest(state, seat, mask)
    }

    fn digest_mask(facts: &[facts::Fact]) -> u64 {
        digest::mask(facts)
    }

    fn sense(setup: &Setup, state: &State, seat: Seat, mind: &mut impl Mind) {
        senses::of_position(state.outlook(setup), seat, mind.senses());
    }

    fn sense_move(
        setup: &Setup,
        state: &State,
        seat: Seat,
        choice: Move,
        gains: &MoveValues,
        mind: &mut impl Mind,
    ) -> Option<Outcome> {
        senses::of_move(state.outlook(setup), seat, choice, gains, mind.senses());
        None
    }

    fn shunned(view: View<Self>, state: &State, gains: &MoveValues, is_behind: bool) -> ManyMoves {
        let outlook = state.outlook(view.setup);
        if view.decision == decision::DECLARE {
            shunned::stalling_declarations(outlook, view.seat, view.legal, is_behind)
        } else {
            shunned::harmful_plays(outlook, view.seat, view.legal & !ManyMoves::only(PASS), gains)
        }
    }

    fn redeal(setup: &Setup, state: &State, seat: Seat, rng: &mut Rng) -> State {
        let mut imagined = state.clone();
        setup.sides[seat.other()].deal_hand_again(&mut imagined.holdings[seat.other()], rng);
        imagined.unseal(seat);
        imagined
    }

    fn dealable(setup: &Setup, seat: Seat) -> Vec<(String, u32)> {
        setup.sides[seat].dealable()
    }

    #[inline(always)]
    fn for_each_dealt(setup: &Setup, state: &State, seat: Seat, visit: impl FnMut(usize, u32, bool)) {
        if setup.has.deal {
            setup.sides[seat].for_each_dealt(&state.holdings[seat], visit);
        }
    }

    fn tell_start(setup: &Setup, state: &State, names: [&str; 2]) -> Vec<String> {
        narration::Narrator { setup, state, names }.start()
    }

    fn tell_move(setup: &Setup, state: &State, played: Played, names: [&str; 2]) -> Option<String> {
        narration::Narrator { setup, state, names }.choice(played)
    }

    fn tell(setup: &Setup, state: &State, happening: Happening, names: [&str; 2]) -> Narration {
        narration::Narrator { setup, state, names }.happening(happening)
    }

    fn is_a_beginning(happening: Happening) -> bool {
        matches!(happening, Happening::Turn)
    }

    const ENDINGS: &'static [(usize, &'static str)] =
        &[(event::WIN_MORALE, "morale"), (event::WIN_KNOCKOUT, "a knockout")];
    const SEALED_DECISION: Option<usize> = Some(decision::DECLARE);

    fn tell_position(setup: &Setup, state: &State, seat: Seat, names: [&str; 2]) -> Vec<String> {
        narration::Narrator { setup, state, names }.position(seat)
    }

    fn conceal(happening: Happening, viewer: Seat, names: [&str; 2]) -> Option<String> {
        match happening {
            Happening::Drew { seat, .. } if seat != viewer => Some(format!("{} draws a card", names[seat])),
            _ => None,
        }
    }

    /// Only a side that holds something to play is ever seen to pass.
    fn betrays_a_secret(decision: usize, choice: Move) -> bool {
        decision != decision::DECLARE && choice == PASS
    }
}
