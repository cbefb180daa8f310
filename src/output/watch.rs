//! What `--watch` prints, and the self-reloading page that it shows. `cli::watch` decides when.
//!
//! Each save gets a first answer, from about a second of a priority list's games, and then the full answer.

use std::io::{self, Write};
use std::path::Path;

use maud::html;

use super::answer::Answer;
use super::{PAGE, RUN_FILES, Styled, answer_of, diff, files_with_page, rate, summary_of};
use crate::error::Error;
use crate::results::Results;
use crate::results::diff::Diff;
use crate::study::RunFiles;
use crate::wording::listed;

/// A run's usual files, but with a page that reloads itself. A browser that met a plain page would stop
/// reloading.
pub const FILES: RunFiles =
    RunFiles { always: &files_with_page(|results, out| Page::Full(results, None).write(out)), ..RUN_FILES };

const FIRST_ANSWER: &str = "A quick first answer. The full one follows.";
const SINCE_LAST_ANSWER: &str = "the last answer";
const SINCE_LAST_FULL_ANSWER: &str = "the last full answer";

/// The states of the page during a watch.
pub enum Page<'a> {
    /// A first answer, and what moved since the last answer.
    First(&'a Results, Option<&'a Diff<'a>>),
    /// A full answer, and what moved since the last full answer.
    Full(&'a Results, Option<&'a Diff<'a>>),
    /// A line that says that a run is under way, above the last full answer if there is one.
    Playing(Option<&'a Results>),
    /// An error, above the last full answer if there is one.
    Failed(&'a Error, Option<&'a Results>),
}

impl Page<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let moved = |diff: &Option<&Diff>, since| html! { @if let Some(diff) = diff { (diff::brief_html(diff, since)) } };
        let outdated = |last: &Option<&Results>| {
            last.map_or("", |_| " The results below are from before your last save.")
        };
        let (answer, news) = match self {
            Self::First(first, diff) => {
                (first_answer(first), html! { p { (FIRST_ANSWER) } (moved(diff, SINCE_LAST_ANSWER)) })
            }
            Self::Full(full, diff) => (
                answer_of(full, None, false),
                html! { p { "This is the full answer. The page will update when you save again." } (moved(diff, SINCE_LAST_FULL_ANSWER)) },
            ),
            Self::Playing(last) => {
                (last_answer(*last), html! { p { "The games are being played." (outdated(last)) } })
            }
            Self::Failed(error, last) => {
                (last_answer(*last), html! { pre { (error) } p { b { (FIX_AND_SAVE) (outdated(last)) } } })
            }
        };
        answer.watched_page(news, out)
    }
}

fn last_answer(last: Option<&Results>) -> Answer<'_> {
    last.map(|results| answer_of(results, None, false)).unwrap_or_default()
}

/// A first answer leaves out the notes and findings, which speak of a run that was played to its end.
fn first_answer(first: &Results) -> Answer<'_> {
    let answer = first.rated.as_ref().map(|rated| rate::first_answer(first, rated)).unwrap_or_else(|| {
        let Answer { played, headline, details, .. } = answer_of(first, None, false);
        Answer { played, headline, details, ..Answer::default() }
    });
    Answer { title: first.run.name.clone(), ..answer }
}

/// The terminal's text for a first answer.
pub fn first(first: &Results, diff: Option<&Diff>) -> Styled {
    let answer = match diff {
        Some(diff) => diff::with_changes(first_answer(first), diff, SINCE_LAST_ANSWER),
        None => first_answer(first),
    };
    Styled::from(FIRST_ANSWER) + "\n" + answer.text(None) + "\n"
}

/// The terminal's text for a full answer.
pub fn full(full: &Results, diff: Option<&Diff>, folder: &Path) -> Styled {
    let summary = match diff {
        Some(diff) => diff::summary_with_changes(diff, SINCE_LAST_FULL_ANSWER, folder),
        None => summary_of(full, folder, false),
    };
    Styled::from("The full answer:\n") + summary
}

/// The line that follows an error.
pub const FIX_AND_SAVE: &str = "Fix this and save the file, and the games will start again.";

fn file_list<'a>(files: impl Iterator<Item = &'a Path>) -> String {
    listed(files.map(Path::display), "and", 5)
}

/// The line that opens a watch.
pub fn beginning(folder: &Path) -> String {
    format!("Open {} in a browser. The page updates with each answer.\n", folder.join(PAGE).display())
}

/// The line that follows each answer, and names the watched files.
pub fn waiting<'a>(files: impl Iterator<Item = &'a Path>) -> String {
    match file_list(files).as_str() {
        "" => "\nWaiting for a save. Ctrl-C stops.".to_owned(),
        files => format!("\nWatching {files}. Ctrl-C stops."),
    }
}

/// The heading that each save gets.
pub fn saved<'a>(files: impl Iterator<Item = &'a Path>) -> String {
    format!("\n== Saved {}", file_list(files))
}

/// The line that ends a watch. `folder` is `None` if there is no full answer.
pub fn stopped(folder: Option<&Path>, is_up_to_date: bool) -> String {
    match folder.map(Path::display) {
        None => "Stopped before any full answer.".to_owned(),
        Some(folder) if is_up_to_date => format!("Stopped. The results are in {folder}."),
        Some(folder) => {
            format!("Stopped. {folder} holds the last full answer, which may be from before your last save.")
        }
    }
}
