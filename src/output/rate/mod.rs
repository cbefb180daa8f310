//! What `rate` prints and writes. `docs/balancing.md` describes it.

mod answer;
mod files;
mod grid;
mod notes;
mod opinions;
pub mod page;
mod summary;

use std::path::Path;

use super::format::command_line;
use super::summary::closing;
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
    let of_pools = |rated| summary::lines(rated, results.outline());
    let mut lines = results.rated.as_ref().map_or_else(|| grid::lines(results), of_pools);
    lines.extend(closing(
        &results.run.notes,
        notes::notes(results, Some(folder)),
        &folder.join(super::files::PAGE),
    ));
    Some(lines.join("\n"))
}

/// The first line of the summary of a set that is dealt.
pub fn answer(results: &Results) -> Option<String> {
    results.rated.as_ref().map(|rated| answer::answer(rated, results.outline()))
}

fn command(name: &str, arguments: &[String]) -> String {
    command_line([name].into_iter().chain(arguments.iter().map(String::as_str)))
}
