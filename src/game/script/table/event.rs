//! What the referee reports while a script's game is played, for a replay or for a person at the table.

use super::position::Arrival;
use super::setup::Setup;
use crate::game::{Move, Seat, Seats};

/// Something that has just happened in a game. The counted `events` that a script declares are separate.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A turn has begun.
    Turn,
    /// The script has called `say`.
    Said(&'a str),
    Rolled {
        face: u32,
        sides: u32,
    },
    /// A card has moved. `is_known` holds the seats that can name the card.
    Moved {
        setup: &'a Setup,
        arrival: Arrival,
        is_known: Seats,
    },
    /// One of the declared numbers has changed.
    Changed {
        setup: &'a Setup,
        number: usize,
        before: i32,
    },
    /// A seat has been shown a card.
    Shown {
        seat: Seat,
        card: usize,
    },
    /// A move has been read from the record of a recorded game, where no strategy is asked.
    Chose(Move),
}
