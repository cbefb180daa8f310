//! Whom plays have hidden, and until when.

use super::sets::{FIGHTERS, Fighter, Fighters};
use crate::game::Seat;

/// The last turn in which each Combatant hides, or 0, by the side whose play hid it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hiding([[u32; FIGHTERS]; 2]);

impl Hiding {
    pub fn hide(&mut self, fighter: Fighter, maker: Seat, last_turn: u32) {
        let until = &mut self.0[maker][fighter.number()];
        *until = last_turn.max(*until);
    }

    pub fn end_those_made_by(&mut self, maker: Seat) {
        self.0[maker] = [0; FIGHTERS];
    }

    pub fn end_those_on(&mut self, fighter: Fighter) {
        self.0.iter_mut().for_each(|until| until[fighter.number()] = 0);
    }

    /// Nobody, before the first turn.
    pub fn hidden_in(&self, turn: u32) -> Fighters {
        Fighters::ALL.such_that(|fighter| self.0.iter().any(|until| until[fighter.number()] >= turn.max(1)))
    }
}
