//! Seats the strategies of a matchup at a game and plays it. Each file adds methods to [`TypedMatchup`] for one purpose:
//! counting many games, observing or forcing the deal, experimenting with cards, tracking each side's expected result, narrating a
//! replay, or playing against a person. What they return is about the sides of the matchup, and [`seating`]
//! converts between those and the seats of a game.

mod choice_counting;
mod counting;
mod dealing;
mod experiments;
mod interactive;
pub mod seating;
mod table_counting;
mod transcript;
mod value_tracking;

pub use counting::{GameRecord, PlayingSide, TypedMatchup};
pub use dealing::{DealMode, GAMES_PER_FORCED_GAME, PairCounting};
pub use interactive::{Guest, GuestQuestion, GuestUpdate};
pub use seating::{Ending, Starter};
pub use transcript::{Transcript, TranscriptEntry};
pub use value_tracking::ValueTracking;
