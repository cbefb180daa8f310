//! Everything that users read: the summary, the CSV files and the page, all from one
//! [`Results`](crate::results::Results); and the words of the other commands.

mod csv;
pub mod diff;
mod files;
mod format;
pub mod odds;
pub mod plan;
mod pooled;
pub mod progress;
pub mod replay;
mod report;
pub mod summary;
pub mod tune;

pub use files::RUN_FILES;
pub use format::{aligned, command_line};
