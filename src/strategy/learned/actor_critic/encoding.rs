//! Turns one question of a game into the inputs of a network: those of the position, and those of each option.

use super::network::Input;
use crate::game::{Features, Game, Key, Learnable, Move, MoveSet, MoveValues, View};

/// The inputs of the latest question.
#[derive(Default)]
pub struct EncodedQuestion {
    /// The options, in order.
    pub moves: Vec<Move>,
    /// The position's inputs, and then each option's.
    pub inputs: Vec<Input>,
    /// Where the position's inputs end, and then where each option's do.
    pub ends: Vec<usize>,
    features: Features,
    costly: Box<MoveValues>,
}

impl EncodedQuestion {
    /// Encodes the legal moves. With `is_masked`, those that a learned strategy must not choose are left out. `row_of`
    /// gives an input's row, or `None` for an input that the network has never met.
    pub fn encode<G: Game>(
        &mut self,
        view: View<G>,
        is_masked: bool,
        mut row_of: impl FnMut(Key) -> Option<u32>,
    ) {
        let view = if is_masked { view.with_candidates() } else { view };
        view.costly_fact(view.legal & !G::Moves::of_index(0, 0b1111), &mut self.costly);
        let masked = if is_masked { view.masked_moves(&self.costly, false) } else { G::Moves::NONE };
        self.moves.clear();
        self.moves.extend((view.legal & !masked).moves());
        self.inputs.clear();
        self.ends.clear();
        let mut take = |features: &mut Features| {
            features.for_each(|key, value| self.inputs.extend(row_of(key).map(|row| (row, value))));
            self.ends.push(self.inputs.len());
            features.clear();
        };
        if view.learnable().training_spec().encodes_moves_separately {
            view.encode_position(&mut self.features);
        }
        take(&mut self.features);
        for &choice in &self.moves {
            if let Some(outcome) = view.encode_move(choice, &self.costly, &mut self.features) {
                self.features.clear();
                self.features.add(Key::ROOT.and(usize::MAX).and(outcome.half_points(view.seat).into()), 1.0);
            }
            take(&mut self.features);
        }
    }

    pub fn position(&self) -> &[Input] {
        &self.inputs[..self.ends[0]]
    }

    pub fn option(&self, option: usize) -> &[Input] {
        &self.inputs[self.ends[option]..self.ends[option + 1]]
    }

    pub fn options(&self) -> impl Iterator<Item = &[Input]> {
        (0..self.moves.len()).map(|option| self.option(option))
    }
}
