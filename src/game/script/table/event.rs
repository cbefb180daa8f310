//! What the referee reports while a script's game is played, for a replay or for a person at the table.

use super::position::Arrival;
use super::setup::Setup;
use crate::game::{Move, Seat};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Turn,
    Said(&'a str),
    Rolled {
        face: u32,
        sides: u32,
    },
    Moved {
        setup: &'a Setup,
        arrival: Arrival,
        is_known: [bool; 2],
    },
    Changed {
        setup: &'a Setup,
        number: usize,
        before: i32,
    },
    Shown {
        seat: Seat,
        card: usize,
    },
    /// In a recorded game, where no strategy is asked.
    Chose(Move),
}
