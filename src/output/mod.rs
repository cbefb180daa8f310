//! Everything that users read: the summary, the CSV files and the page, all from one
//! [`Results`](crate::results::Results); and the words of the other commands.

pub mod cross_check;
mod csv;
pub mod diff;
pub mod feel;
mod files;
mod format;
pub mod odds;
pub mod plan;
pub mod play;
mod pooled;
pub mod progress;
mod rate;
pub mod replay;
mod report;
pub mod summary;
pub mod tune;
mod verdict;

use std::path::Path;

use crate::results::Results;
pub use files::{PAGE, RUN_FILES};
pub use format::{aligned, command_line};

/// The summary of whichever command made these results.
pub fn summary_of(results: &Results, folder: &Path) -> String {
    rate::text(results, folder).unwrap_or_else(|| summary::text(results, folder))
}

/// The first line of that summary.
fn answer_of(results: &Results) -> String {
    rate::answer(results).unwrap_or_else(|| summary::answer(results))
}

/// Follows the summary of `run SHEET`.
pub fn pointer_to_rate(sheet: &str) -> String {
    let [rate, tune] = ["rate", "tune"].map(|command| command_line([command, sheet]));
    format!("To judge every card in dealt games: {rate}\nTo balance them: {tune}")
}
