//! Everything that users read: the summary, the CSV files and the page, all from one
//! [`Results`](crate::results::Results); and the words of the other commands.

mod csv;
pub mod diff;
mod files;
mod format;
pub mod odds;
pub mod plan;
mod pooled;
pub mod replay;
mod report;
pub mod summary;
pub mod tune;

#[cfg(any(test, fuzzing))]
pub use files::FILES;
pub use files::{stage_games, stage_results};
pub use format::{aligned, command_line};
