//! Implements the optional game traits for Equilibrium, so that it can be searched, shown to a person and
//! learned.
//!
//! The `search` strategy needs [`Searchable`], the `play` command needs [`Showable`], and learned agents need
//! [`Learnable`]. These are abilities of the game, and have nothing to do with a Combatant's abilities.

use std::borrow::Cow;

use super::narration::Narrator;
use super::{position, senses, shunned};
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{Happening, State};
use crate::game::equilibrium::{Equilibrium, PASS, decision};
use crate::game::{
    Learnable, ManyMoves, Mind, Move, MoveSet, MoveValues, Outcome, Rng, Searchable, Seat, Secrecy, Showable,
    ShownPosition, Training, View,
};

impl Searchable<Self> for Equilibrium {
    fn redeal(&self, setup: &Setup, state: &State, seat: Seat, rng: &mut Rng) -> State {
        let mut determinized = state.clone();
        setup.sides[seat.other()].deal_hand_again(&mut determinized.holdings[seat.other()], rng);
        determinized.unseal(seat);
        determinized
    }

    fn playout_lists(&self) -> &'static [&'static str] {
        &[
            include_str!("../../../../strategies/equilibrium/cautious.toml"),
            include_str!("../../../../strategies/equilibrium/greedy.toml"),
        ]
    }
}

impl Showable<Self> for Equilibrium {
    fn position(&self, setup: &Setup, state: &State, seat: Seat, names: [&str; 2]) -> ShownPosition {
        let lines = Narrator { setup, state, names }.position(seat);
        ShownPosition { lines, cards: position::cards_in_view(setup, state, seat) }
    }

    fn conceal(&self, happening: Happening, _: Seat, names: [&str; 2]) -> Option<String> {
        match happening {
            // Nobody is told which card was drawn. A viewer sees their own card in the position, where it is
            // explained.
            Happening::Drew { seat, .. } => Some(format!("{} draws a card", names[seat])),
            _ => None,
        }
    }

    fn secrecy(&self, decision: usize, choice: Move) -> Secrecy {
        match (decision, choice) {
            (decision::DECLARE, _) => Secrecy::Sealed,
            // Only a side that holds something to play is asked, so showing its pass would give away its
            // hand.
            (_, PASS) => Secrecy::Never,
            _ => Secrecy::AtOnce,
        }
    }

    fn order(&self, play: Move) -> usize {
        play.index()
    }
}

impl Learnable<Self> for Equilibrium {
    #[inline(always)]
    fn training(&self) -> &Training {
        &Training {
            inputs: senses::INPUTS,
            senses_moves_apart: true,
            partners: Cow::Borrowed(&[(None, 2), (Some("cautious"), 1), (Some("greedy"), 1)]),
            default_practice: [80_000, 80_000],
        }
    }

    fn sense(&self, setup: &Setup, state: &State, seat: Seat, mind: &mut impl Mind) {
        senses::of_position(state.outlook(setup), seat, mind.senses());
    }

    fn sense_move(
        &self,
        view: View<Self>,
        state: &State,
        choice: Move,
        gains: &MoveValues,
        mind: &mut impl Mind,
    ) -> Option<Outcome> {
        senses::of_move(state.outlook(view.setup), view.seat, choice, gains, mind.senses());
        None
    }

    fn shunned(&self, view: View<Self>, state: &State, gains: &MoveValues, is_behind: bool) -> ManyMoves {
        let outlook = state.outlook(view.setup);
        if view.decision == decision::DECLARE {
            shunned::stalling_declarations(outlook, view.seat, view.legal, is_behind)
        } else {
            shunned::harmful_plays(outlook, view.seat, view.legal & !ManyMoves::only(PASS), gains)
        }
    }

    fn is_a_beginning(&self, happening: Happening) -> bool {
        matches!(happening, Happening::Turn)
    }
}
