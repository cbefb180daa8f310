//! A Monte Carlo balance simulator for the tabletop games Amber by the Cards and Equilibrium.
//!
//! Most users want the `evenhand` program. The library is for strategies that a priority list can't express:
//! implement [`Strategy`], give it a name with [`Evenhand::with_strategy`], and every command can use it.
//!
//! ```
//! use evenhand::{Choice, Evenhand, Rng, Situation, Strategy};
//!
//! struct HighestCard;
//!
//! impl Strategy for HighestCard {
//!     fn choose<'a>(&self, situation: &Situation<'a>, _: &mut Rng) -> Choice<'a> {
//!         *situation.choices().iter().max_by_key(|choice| choice.fact("card")).unwrap()
//!     }
//! }
//!
//! let program = Evenhand::new().with_strategy("highest-card", HighestCard);
//! let status = program.run(["run", "playtest", "--set", "strategy=highest-card", "--dry-run"]);
//! assert_eq!(status, 0);
//! ```
#![warn(missing_docs)]

mod cli;
mod engine;
mod error;
mod expression;
#[cfg(any(test, fuzzing))]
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

pub use game::Rng;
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
    /// It prints and writes as the program does. From the first `run` on, the process catches SIGINT and
    /// SIGTERM, so exit when the status is 130 or 143.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
        cli::main(["evenhand".into()].into_iter().chain(arguments.into_iter().map(Into::into)), &self.plugins)
    }
}
