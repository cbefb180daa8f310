//! Everything that users read: terminal summaries, HTML pages and CSV files. The studies compute the results,
//! and this module only presents them. Each command that plays games builds one [`Answer`], from which both
//! its summary and its page are rendered.

mod answer;
mod choices;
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
mod styled;
pub mod tune;
mod verdict;
pub mod watch;
mod workbook;

use std::io;
use std::path::Path;

use crate::results::{Results, Run};
use crate::study::{ResultFile, ResultWriter, RunFiles};
use answer::Answer;
pub use answer::{headline_without_verdicts, skill_warning};
pub use format::{aligned, command_line};
use run::files;
pub use styled::Styled;

/// The file name of the page that `run` and `rate` write.
pub const PAGE: &str = "report.html";

/// The files that every run writes, with `write` as the writer of the page.
const fn files_with_page(
    write: fn(&Results, &mut ResultWriter) -> io::Result<()>,
) -> [ResultFile<Results>; 7] {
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

/// Writes the page of a run or a rating.
pub fn page(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    answer_of(results, None, false).page(out)
}

/// The writers that the studies call to fill the result folder of `run` or `rate`.
pub const RUN_FILES: RunFiles = RunFiles {
    always: &files_with_page(page),
    further: further_files,
    games: ResultFile { name: "games.csv", write: files::games_header },
    game_rows: files::game_rows,
};

/// The files that only some runs write.
fn further_files(run: &Run) -> Vec<&'static ResultFile<Results>> {
    const SEATS: &ResultFile<Results> = &ResultFile { name: "seats.csv", write: files::seats };
    let of_the_command = if run.rating.is_some() { rate::files(run) } else { &run::FILES };
    let choices = run.spec.game.conventions().counts_choices.then_some(&choices::FILE);
    of_the_command.iter().chain(run::seats::are_reported(&run.spec).then_some(SEATS)).chain(choices).collect()
}

/// The answer of `run` or of `rate`, whichever made these results. `folder` is the result folder, or `None`
/// for a page, which must not name its own location.
fn answer_of<'a>(results: &'a Results, folder: Option<&'a Path>, has_every_row: bool) -> Answer<'a> {
    match results.run.rating {
        Some(_) => rate::answer(results, folder, has_every_row),
        None => run::answer(results, folder, has_every_row),
    }
}

/// The headline of a run or a rating, and the reasons not to trust it.
pub fn headline_and_warnings(results: &Results) -> (String, Vec<String>) {
    let answer = answer_of(results, None, false);
    (answer.headline, answer.warnings)
}

/// The terminal summary of a run or a rating. With `has_every_row`, the table is not abridged.
pub fn summary_of(results: &Results, folder: &Path, has_every_row: bool) -> Styled {
    Answer { is_unabridged: has_every_row, ..answer_of(results, Some(folder), has_every_row) }
        .text(Some(&folder.join(PAGE)))
}
