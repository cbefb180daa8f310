//! Everything that users read. Each command that plays games has an [`Answer`], which becomes its summary and its
//! page, and the writers of its CSV files.

mod answer;
pub mod cross_check;
mod csv;
pub mod diff;
pub mod feel;
mod format;
pub mod meta;
pub mod odds;
pub mod plan;
pub mod play;
pub mod progress;
mod rate;
pub mod replay;
pub mod run;
pub mod tune;
mod verdict;
pub mod watch;

use std::io::{self, Write};
use std::path::Path;

use crate::results::Results;
use crate::study::{ResultFile, RunFiles};
use answer::Answer;
pub use format::{aligned, command_line};
use run::files;

pub const PAGE: &str = "report.html";

const fn with_the_page(write: fn(&Results, &mut dyn Write) -> io::Result<()>) -> [ResultFile<Results>; 7] {
    [
        ResultFile { name: "matchups.csv", write: files::matchups },
        ResultFile { name: "lengths.csv", write: files::lengths },
        ResultFile { name: "events.csv", write: files::events },
        ResultFile { name: "lines.csv", write: files::lines },
        ResultFile { name: "standings.csv", write: files::standings },
        ResultFile { name: "cards.csv", write: files::cards },
        ResultFile { name: PAGE, write },
    ]
}

pub fn page(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    answer_of(results, None, false).page(out)
}

pub const RUN_FILES: RunFiles = RunFiles {
    always: &with_the_page(page),
    rated: rate::files,
    games: ResultFile { name: "games.csv", write: files::games_header },
    game_rows: files::game_rows,
};

/// That of whichever command made these results. `folder` holds them, where it may be named.
fn answer_of<'a>(results: &'a Results, folder: Option<&'a Path>, has_every_row: bool) -> Answer<'a> {
    match results.run.rating {
        Some(_) => rate::answer(results, folder, has_every_row),
        None => run::answer(results, folder, has_every_row),
    }
}

pub fn summary_of(results: &Results, folder: &Path, has_every_row: bool) -> String {
    answer_of(results, Some(folder), has_every_row).text(Some(&folder.join(PAGE)))
}

/// Follows the summary of `run SHEET`.
pub fn pointer_to_rate(sheet: &str) -> String {
    let [rate, tune] = ["rate", "tune"].map(|command| command_line([command, sheet]));
    format!("To judge every card in dealt games: {rate}\nTo balance them: {tune}")
}
