//! The workflows behind the commands and the library API, with a module for each. They print and render
//! nothing.
//!
//! The workflows share three things. A [`Runner`] plays every game, in named stages. A [`Monitor`] is told of
//! each stage's progress, and may cancel. A results [`Folder`] is claimed before the first game, and at the
//! end publishes the [`ResultFile`]s that the caller passes in.

pub mod cross_check;
mod expert_options;
pub mod feel;
pub mod first_answer;
mod folder;
mod halving;
pub mod merge;
pub mod meta;
mod pilot_run;
pub mod play;
pub mod replay;
pub mod report;
pub mod run;
mod runner;
mod skill;
pub mod tune;

pub use expert_options::ExpertOptions;
pub use folder::result_writer::{CellKind, ResultWriter, TableShape};
pub use folder::run_folder::{Intent, RunFiles};
pub use folder::{Folder, ResultFile, workbook};
pub use runner::Runner;
pub use runner::clock::{Bound, Estimate};
pub use runner::monitor::{Monitor, Progress, Stop};
