//! The workflows behind the commands and the library, a file for each. They print nothing and render nothing.
//!
//! Three things are shared. A [`Runner`] plays every game, in named stages. A [`Monitor`] is told how those
//! go, and may cancel. A [`Folder`] is claimed before the first game, and then publishes the [`ResultFile`]s
//! that the caller hands in.

mod clock;
pub mod cross_check;
mod expertise;
pub mod feel;
mod folder;
mod forecast;
mod halving;
pub mod merge;
mod monitor;
pub mod play;
mod practice;
mod replacement;
pub mod replay;
pub mod report;
pub mod run;
mod run_folder;
mod runner;
mod scouting;
mod stored_players;
mod tasks;
pub mod tune;
mod written;

pub use clock::{Bound, Estimate};
pub use expertise::Expertise;
pub use folder::{Folder, ResultFile};
pub use monitor::{Monitor, Progress, Stop};
pub use run_folder::{Intent, RunFiles};
pub use runner::Runner;
