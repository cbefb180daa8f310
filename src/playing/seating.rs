//! Seats the sides of a matchup. This is the one place where a [`MatchupSide`], which results are about,
//! meets a [`Seat`], which rules and strategies know. Whatever goes into a game or comes out of one is
//! converted here.
//!
//! In every game, side a takes seat A and side b takes seat B. The sides take turns at going first without
//! changing seats: see [`Starter`](super::Starter).

use crate::game::{Outcome, Seat, SeatNames};
use crate::stats::{MatchupOutcome, MatchupSide};

/// The seat that a side takes.
#[inline(always)]
pub fn seat_of(side: MatchupSide) -> Seat {
    match side {
        MatchupSide::A => Seat::A,
        MatchupSide::B => Seat::B,
    }
}

/// The side that sits in a seat.
#[inline(always)]
pub(super) fn side_in(seat: Seat) -> MatchupSide {
    MatchupSide::A.other_if(seat != Seat::A)
}

/// Puts a value for each side in the order of the seats.
pub fn by_seat<T: Copy>(by_side: [T; 2]) -> [T; 2] {
    Seat::BOTH.map(|seat| by_side[side_in(seat)])
}

/// Puts a value for each seat in the order of the sides.
pub(super) fn by_side<T>([in_seat_a, in_seat_b]: [T; 2]) -> [T; 2] {
    match side_in(Seat::A) {
        MatchupSide::A => [in_seat_a, in_seat_b],
        MatchupSide::B => [in_seat_b, in_seat_a],
    }
}

/// What the outcome of a game, which names a seat, means for the sides.
#[inline(always)]
pub(super) fn outcome_for_sides(outcome: Outcome) -> MatchupOutcome {
    MatchupOutcome::ALL[outcome.duel_index()]
}

/// The sides' names, by seat.
pub(super) fn seat_names(by_side: [&str; 2]) -> SeatNames<'_> {
    Seat::ALL.map(|seat| by_side[side_in(seat)])
}
