//! Records which Combatants a `hide` clause has hidden, and until which turn. Enemies can't name a hidden
//! Combatant. A `hide` under `always` is not recorded here: `rules/auras.rs` reads it from the card.

use super::sets::{FIGHTERS, Fighter, Fighters};
use crate::game::Seat;

/// The last turn in which each Combatant is hidden, or 0 for never. There is one row for the plays of each
/// seat, so that a `dispel` can end one side's alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hiding([[u32; FIGHTERS]; 2]);

impl Hiding {
    /// Hides `fighter` up to and including `last_turn`. `maker` is the seat whose play does it.
    pub fn hide(&mut self, fighter: Fighter, maker: Seat, last_turn: u32) {
        let until = &mut self.0[maker][fighter.number()];
        *until = last_turn.max(*until);
    }

    pub fn end_made_by(&mut self, maker: Seat) {
        self.0[maker] = [0; FIGHTERS];
    }

    pub fn end_on(&mut self, fighter: Fighter) {
        for until in &mut self.0 {
            until[fighter.number()] = 0;
        }
    }

    /// The Combatants that are hidden in `turn`. Before the first turn there are none.
    pub fn hidden_in(&self, turn: u32) -> Fighters {
        Fighters::ALL.such_that(|fighter| self.0.iter().any(|until| until[fighter.number()] >= turn.max(1)))
    }
}
