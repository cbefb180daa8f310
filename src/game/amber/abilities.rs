//! Amber's optional abilities: exact look-ahead, `search`, play at the terminal, and learning. Nothing in
//! Amber is hidden, so most of these are simple.

use std::borrow::Cow;
use std::hash::BuildHasher;

use super::cards::CardSet;
use super::conflict::{Conflict, Event};
use super::setup::Setup;
use super::{Amber, candidates, decision, features, narration, word};
use crate::game::{
    FeatureSink, Learnable, Move, MoveSet, MoveValues, Outcome, PerfectInformation, Rng, Searchable, Seat,
    SeatNames, Secrecy, Showable, ShownPosition, StepResult, TrainingSpec, View, step,
};

/// After this many rounds a conflict counts as dragging, and a learned strategy stops pausing unless it is
/// behind. With a lower limit, an exploiter could win by waiting for that.
const STALLING_ROUNDS: u32 = 100;

impl PerfectInformation<Self> for Amber {
    fn copy_state(&self, state: &Conflict) -> Conflict {
        *state
    }

    fn fingerprint(&self, state: &Conflict) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(state)
    }
}

impl Searchable<Self> for Amber {
    fn determinize(&self, _: &Setup, state: &Conflict, _: Seat, _: &mut Rng) -> Conflict {
        *state
    }

    fn playout_lists(&self) -> &'static [&'static str] {
        &[include_str!("../../../strategies/amber/suit-counter.toml"), include_str!("rival.toml")]
    }
}

impl Showable<Self> for Amber {
    fn position(&self, _: &Setup, state: &Conflict, seat: Seat, names: SeatNames) -> ShownPosition {
        ShownPosition { lines: narration::describe_position(state, seat, names), cards: Vec::new() }
    }

    fn conceal(&self, _: Event, _: Seat, _: SeatNames) -> Option<String> {
        None
    }

    fn secrecy(&self, _: usize, _: Move) -> Secrecy {
        Secrecy::Public
    }

    fn sort_key(&self, card: Move) -> usize {
        card.group()
    }
}

impl Learnable<Self> for Amber {
    #[inline(always)]
    fn training_spec(&self) -> &TrainingSpec {
        &TrainingSpec {
            input_count: features::INPUT_COUNT,
            encodes_moves_separately: false,
            opponents: Cow::Borrowed(&[
                (None, 12),
                (Some("suit-counter"), 4),
                (Some("reversal-fishing"), 1),
                (Some("heart-drain"), 1),
            ]),
            default_training_games: [180_000, 80_000],
        }
    }

    #[inline(always)]
    fn encode_position(&self, setup: &Setup, state: &Conflict, seat: Seat, sink: &mut impl FeatureSink) {
        features::encode_position(&setup.rules, state, seat, sink);
    }

    /// Nothing is hidden, so a move is encoded as the position that it leads to.
    #[inline(always)]
    fn encode_move(
        &self,
        view: View<Self>,
        state: &Conflict,
        choice: Move,
        _: &MoveValues,
        sink: &mut impl FeatureSink,
    ) -> Option<Outcome> {
        let mut after = *state;
        match step::<Self>(view.setup, &mut after, choice) {
            StepResult::Over(outcome) => return Some(outcome),
            StepResult::Asking(..) => self.encode_position(view.setup, &after, view.seat, sink),
        }
        None
    }

    #[inline(always)]
    fn candidates(&self, view: View<Self>, state: &Conflict) -> CardSet {
        candidates::among(view.legal, &view.setup.rules, state)
    }

    /// A fighter who is ahead or level neither calls a pause nor agrees to one, once the conflict drags.
    #[inline(always)]
    fn masked_moves(&self, view: View<Self>, state: &Conflict, _: &MoveValues, is_behind: bool) -> CardSet {
        let pausing = match view.decision {
            decision::PAUSE => word::CALL,
            decision::VETO => word::AGREE,
            _ => return CardSet::NONE,
        };
        let drags = state.round > STALLING_ROUNDS.min(view.setup.rules.max_rounds / 2);
        CardSet::only(pausing).when(drags && !is_behind && view.legal.has_several())
    }

    fn starts_a_turn(&self, event: Event) -> bool {
        matches!(event, Event::Round)
    }
}
