//! Seats two players at a game and plays it: to count many games, or to tell one.

mod counting;
mod dealing;
mod following;
mod hosting;
mod transcript;

pub use counting::{Record, Starter, TypedMatchup};
pub use dealing::{Dealing, GAMES_PER_TRIAL_GAME, Pairs};
pub use following::Following;
pub use hosting::{Guest, GuestQuestion, News};
pub use transcript::{Told, Transcript};
