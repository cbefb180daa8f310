//! A Monte Carlo balance simulator for the tabletop games Amber by the Cards and Equilibrium.
//!
//! Most users want the `evenhand` program. The library is for two things. A [`Study`] runs a scenario and
//! gives its scores and verdicts as values, so that a test of your own can guard a design:
//!
//! ```
//! use evenhand::{Study, Verdict};
//!
//! let study = Study::load("is-psyche-overpowered")?.set("strategy", "suit-counter")?.set("games", 20_000)?;
//! assert_eq!(study.run()?.side("psyche")?.verdict, Verdict::Balanced);
//! # Ok::<(), evenhand::Error>(())
//! ```
//!
//! And a [`Strategy`] plays in a way that a priority list can't express. Give it a name with
//! [`Study::with_strategy`], or with [`Evenhand::with_strategy`] for every command to use:
//!
//! ```
//! use evenhand::{Choice, Rng, Situation, Strategy, Study};
//!
//! struct LowestCard;
//!
//! impl Strategy for LowestCard {
//!     fn choose<'a>(&self, situation: &Situation<'a>, _: &mut Rng) -> Choice<'a> {
//!         let lowest = situation.choices().iter().min_by_key(|choice| choice.fact("card").unwrap_or(99));
//!         situation.word("press").or(situation.word("fight")).or(lowest.copied()).unwrap()
//!     }
//! }
//!
//! let study = Study::load("playtest")?.with_strategy("lowest-card", LowestCard).set("games", 500)?;
//! let usual = study.run()?;
//! let lowest = study.set("sides.brenna.strategy", "lowest-card")?.run()?;
//! assert_ne!(lowest.side("brenna")?.score, usual.side("brenna")?.score);
//! # Ok::<(), evenhand::Error>(())
//! ```
#![warn(missing_docs)]

mod api;
mod cli;
mod engine;
mod error;
mod expression;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod input;
mod output;
mod playing;
mod results;
mod scenario;
mod stats;
mod strategy;
mod study;
mod wording;

use std::ffi::OsString;
use std::sync::Arc;

pub use api::{CardRating, Error, Findings, Matchup, Ratings, SeatStanding, Standing, Study};
pub use game::Rng;
pub use results::tested::Basis;
pub use stats::{Interval, Verdict};
pub use strategy::{Choice, Situation, Strategy};

/// The `evenhand` program, with any strategies of your own.
#[derive(Default)]
pub struct Evenhand {
    plugins: scenario::Plugins,
}

impl Evenhand {
    /// The program with its built-in strategies only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a strategy that scenarios can name. It hides a built-in of the same name.
    #[must_use]
    pub fn with_strategy(mut self, name: &str, strategy: impl Strategy + 'static) -> Self {
        self.plugins.insert(name.to_owned(), Arc::new(strategy));
        self
    }

    /// Carries out a command line, given without the program's name, and returns its exit status.
    ///
    /// It prints and writes as the program does. From the first command that writes results on, the process
    /// catches SIGINT and SIGTERM, so exit when the status is 130 or 143.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
        cli::main(["evenhand".into()].into_iter().chain(arguments.into_iter().map(Into::into)), &self.plugins)
    }
}
