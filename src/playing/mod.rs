//! Seats two players at a game and plays it: to count many games, or to tell one.

mod counting;
mod transcript;

pub use counting::{Record, Starter, TypedMatchup};
pub use transcript::{Entry, Transcript};
