//! The host for playing a game again from its record, to check it or to find the line of an error.

use crate::game::script::declaration::script::Script;
use crate::game::{Flow, Halt, Host, Move, Observer, Rng, View};

/// A host that answers no question, so the game stops where its record ends.
pub struct AbsentHost(Rng);

impl AbsentHost {
    pub fn new() -> Self {
        Self(Rng::from_seed(0))
    }
}

impl Observer<Script> for AbsentHost {}

impl Host<Script> for AbsentHost {
    fn ask(&mut self, _: View<Script>) -> Flow<Move> {
        Err(Halt::Waiting)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.0
    }
}
