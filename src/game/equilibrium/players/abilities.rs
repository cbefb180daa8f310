//! Implements the optional game traits for Equilibrium, so that it can be searched, shown to a person and
//! learned.
//!
//! The `search` strategy needs [`Searchable`], the `play` command needs [`Showable`], and learned agents need
//! [`Learnable`]. These are abilities of the game, and have nothing to do with a Combatant's abilities.

use std::borrow::Cow;

use super::narration::Narrator;
use super::{features, masked_moves, position};
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{Event, State};
use crate::game::equilibrium::{Equilibrium, PASS, decision};
use crate::game::{
    FeatureSink, Learnable, ManyMoves, Move, MoveSet, MoveValues, Outcome, Rng, Searchable, Seat, SeatNames,
    Secrecy, Showable, ShownPosition, TrainingSpec, View,
};

impl Searchable<Self> for Equilibrium {
    fn determinize(&self, setup: &Setup, state: &State, seat: Seat, rng: &mut Rng) -> State {
        let mut determinized = state.clone();
        setup.sides[seat.other()].resample_hand(&mut determinized.holdings[seat.other()], rng);
        determinized.retract_opponent_declarations(seat);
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
    fn position(&self, setup: &Setup, state: &State, seat: Seat, names: SeatNames) -> ShownPosition {
        let lines = Narrator { setup, state, names }.position(seat);
        ShownPosition { lines, cards: position::cards_in_view(setup, state, seat) }
    }

    fn conceal(&self, event: Event, _: Seat, names: SeatNames) -> Option<String> {
        match event {
            // Nobody is told which card was drawn. A viewer sees their own card in the position, where it is
            // explained.
            Event::Drew { seat, .. } => Some(format!("{} draws a card", names[seat])),
            _ => None,
        }
    }

    fn secrecy(&self, decision: usize, choice: Move) -> Secrecy {
        match (decision, choice) {
            (decision::DECLARE, _) => Secrecy::Sealed,
            // Only a side that holds something to play is asked, so showing its pass would give away its
            // hand.
            (_, PASS) => Secrecy::Hidden,
            _ => Secrecy::Public,
        }
    }

    fn sort_key(&self, play: Move) -> usize {
        play.index()
    }
}

impl Learnable<Self> for Equilibrium {
    #[inline(always)]
    fn training_spec(&self) -> &TrainingSpec {
        &TrainingSpec {
            input_count: features::INPUTS,
            encodes_moves_separately: true,
            opponents: Cow::Borrowed(&[(None, 2), (Some("cautious"), 1), (Some("greedy"), 1)]),
            default_training_games: [80_000, 80_000],
        }
    }

    fn encode_position(&self, setup: &Setup, state: &State, seat: Seat, sink: &mut impl FeatureSink) {
        features::encode_position(state.effective_board(setup), seat, sink.features());
    }

    fn encode_move(
        &self,
        view: View<Self>,
        state: &State,
        choice: Move,
        gains: &MoveValues,
        sink: &mut impl FeatureSink,
    ) -> Option<Outcome> {
        features::encode_move(state.effective_board(view.setup), view.seat, choice, gains, sink.features());
        None
    }

    fn masked_moves(
        &self,
        view: View<Self>,
        state: &State,
        gains: &MoveValues,
        is_behind: bool,
    ) -> ManyMoves {
        let effective = state.effective_board(view.setup);
        if view.decision == decision::DECLARE {
            masked_moves::stalling_declarations(effective, view.seat, view.legal, is_behind)
        } else {
            masked_moves::harmful_plays(effective, view.seat, view.legal & !ManyMoves::only(PASS), gains)
        }
    }

    fn starts_a_turn(&self, event: Event) -> bool {
        matches!(event, Event::Turn)
    }
}
