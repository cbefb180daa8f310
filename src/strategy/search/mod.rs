//! The player that looks ahead.

use super::{List, list::Memo};
use crate::game::{Game, Move, Rng, View};

pub struct Search<G: Game> {
    pub playouts: u32,
    pub policy: List<G>,
}

pub struct Memory<G: Game>(Memo<G>);
impl<G: Game> Default for Memory<G> {
    fn default() -> Self {
        Self(Memo::default())
    }
}

impl<G: Game> Search<G> {
    pub fn choose(&self, view: View<G>, rng: &mut Rng, memory: &mut Memory<G>) -> Move {
        self.policy.choose(view, rng, &mut memory.0).0
    }
}
