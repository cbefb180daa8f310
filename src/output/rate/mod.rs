//! What `rate` prints and writes. `docs/balancing.md` describes it.

mod files;
mod grid;
mod notes;
pub mod page;
pub mod summary;

use std::path::Path;

use super::format::{command_line, wrapped};
use super::summary::input_notes;
use crate::results::{Results, Run};
use crate::study::ResultFile;

pub fn files(run: &Run) -> &'static [ResultFile<Results>] {
    match &run.rating {
        None => &[],
        Some(rating) if rating.pools.is_empty() => &grid::FILES,
        Some(_) => &files::FILES,
    }
}

/// `None` for the results of a plain run.
pub fn page(results: &Results) -> Option<String> {
    results.run.rating.as_ref()?;
    Some(results.rated.as_ref().map_or_else(|| grid::page(results), |rated| page::page(results, rated)))
}

/// `None` for the results of a plain run.
pub fn text(results: &Results, folder: &Path) -> Option<String> {
    results.run.rating.as_ref()?;
    let mut lines = results.rated.as_ref().map_or_else(|| grid::lines(results), summary::lines);
    lines.extend(input_notes(&results.run.notes));
    for (text, command) in notes::notes(results) {
        lines.push(wrapped(&text));
        lines.extend(command.map(|command| format!("  Try: {command}")));
    }
    lines.push(format!("Charts: {}", folder.join(super::files::PAGE).display()));
    Some(lines.join("\n"))
}

fn command(name: &str, arguments: &[String]) -> String {
    command_line([name].into_iter().chain(arguments.iter().map(String::as_str)))
}
