//! Seats two strategies at a game and plays it. Each file adds methods to [`TypedMatchup`] for one purpose:
//! counting many games, observing or forcing the deal, tracking each side's expected result, narrating a
//! replay, or playing against a person. What they return is about the sides of the matchup, and [`seating`]
//! converts between those and the seats of a game.

mod counting;
mod dealing;
mod following;
mod hosting;
pub mod seating;
mod transcript;

pub use counting::{Record, Starter, TypedMatchup};
pub use dealing::{Dealing, GAMES_PER_TRIAL_GAME, Pairs};
pub use following::Following;
pub use hosting::{Guest, GuestQuestion, News};
pub use transcript::{Told, Transcript};
