//! What `--watch` prints, and the self-reloading page that it shows. `cli::watch` decides when.
//!
//! Each save gets a first answer, from about a second of a priority list's games, and then the full answer.

use std::io::{self, Write};
use std::path::Path;

use maud::html;

use super::answer::{Answer, strategy_names};
use super::format::wrapped;
use super::{PAGE, RUN_FILES, Styled, answer_of, diff, files_with_page, rate, summary_of};
use crate::error::Error;
use crate::results::Results;
use crate::results::diff::Diff;
use crate::study::RunFiles;
use crate::wording::{counted, listed};

/// A run's usual files, but with a page that reloads itself. A browser that met a plain page would stop
/// reloading.
pub const FILES: RunFiles =
    RunFiles { always: &files_with_page(|results, out| Page::Full(results, None).write(out)), ..RUN_FILES };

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
        let outdated =
            |last: &Option<&Results>| last.map_or("", |_| " What follows is from before your last save.");
        let (answer, news) = match self {
            Self::First(first, diff) => (
                first_answer(first),
                html! { p { (first_answer_label(first)) } (moved(diff, SINCE_LAST_ANSWER)) },
            ),
            Self::Full(full, diff) => (
                answer_of(full, None, false),
                html! { p { "The full answer. Save again, and this page follows." } (moved(diff, SINCE_LAST_FULL_ANSWER)) },
            ),
            Self::Playing(last) => (last_answer(*last), html! { p { "Playing." (outdated(last)) } }),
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
    let answer = first.rated.as_ref().map(rate::first_answer).unwrap_or_else(|| {
        let Answer { headline, details, .. } = answer_of(first, None, false);
        Answer { headline, details, ..Answer::default() }
    });
    Answer { title: first.run.name.clone(), ..answer }
}

/// The sentence that labels a first answer as provisional.
fn first_answer_label(first: &Results) -> String {
    let games = counted(first.run.games_played(), "game");
    format!("A first answer, from {games} of {}. The full one follows.", strategy_names(first.spec()))
}

/// The terminal's text for a first answer.
pub fn first(first: &Results, diff: Option<&Diff>) -> Styled {
    let label = Styled::from(wrapped(&first_answer_label(first)));
    let moved = diff.map(|diff| format!("\n\n{}", diff::in_brief(diff, SINCE_LAST_ANSWER)));
    label + "\n" + first_answer(first).text(None) + moved.unwrap_or_default() + "\n"
}

/// The terminal's text for a full answer.
pub fn full(full: &Results, diff: Option<&Diff>, folder: &Path) -> Styled {
    let moved = diff.map(|diff| format!("\n\n{}", diff::in_brief(diff, SINCE_LAST_FULL_ANSWER)));
    Styled::from("The full answer:\n") + summary_of(full, folder, false) + moved.unwrap_or_default()
}

/// The line that follows an error.
pub const FIX_AND_SAVE: &str = "Mend that and save, and it plays again.";

fn file_list<'a>(files: impl Iterator<Item = &'a Path>) -> String {
    listed(files.map(Path::display), "and", 5)
}

/// The line that opens a watch.
pub fn beginning(folder: &Path) -> String {
    format!("Open {} in a browser: it follows each answer.\n", folder.join(PAGE).display())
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
