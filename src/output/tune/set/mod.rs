//! The summary, the page and the files of `tune` where it balances a whole sheet.
//!
//! The `tune` command hands [`FILES`] to the search, and prints [`text`] or [`incomplete`] when the search
//! ends.

mod charts;
mod counts;
mod edits;
mod files;
mod headline;
mod next_step;
mod remaining;
mod table;

use std::io::Write;
use std::path::Path;

use super::{FIGURES, RESUME_HINT, how_to_read_win_rates};
use crate::output::answer::{Answer, Note, game_and_strategies, rule_assumptions, strategy_names};
use crate::output::format::wrapped;
use crate::output::{Styled, workbook};
use crate::results::Run;
use crate::scenario::Scenario;
use crate::study::ResultFile;
use crate::study::tune::set::{Imbalance, Survey, TunedSet};
use crate::wording::counted;
use counts::VerdictCounts;

const SHEET: &str = "tuned.csv";
const PAGE: &str = "tuned.html";

/// The files that tuning a sheet writes.
pub const FILES: [ResultFile<TunedSet>; 5] = [
    ResultFile { name: SHEET, write: |tuned, out| out.write_all(tuned.sheet.as_bytes()) },
    ResultFile { name: "tuned.xlsx", write: |tuned, out| workbook::card_sheet(&tuned.sheet, out) },
    ResultFile { name: "edits.csv", write: files::edits },
    ResultFile { name: FIGURES, write: files::figures },
    ResultFile { name: PAGE, write: |tuned, out| answer(tuned).page(out) },
];

/// The summary of a finished search. `run` holds the command line for the suggested next step, and no games.
pub fn text(tuned: &TunedSet, scenario: &Scenario, run: &Run, folder: &Path) -> Styled {
    let next = Some(next_step::with_command(tuned, scenario, run, folder));
    Answer { input_notes: &scenario.notes, next, ..answer(tuned) }.text(Some(&folder.join(PAGE)))
}

/// The message for a search that was stopped after it had saved its best edits so far.
pub fn incomplete(tuned: &TunedSet, folder: &Path) -> String {
    let found = if tuned.edits.is_empty() { "no edits".to_owned() } else { edits::size_in_words(tuned) };
    wrapped(&format!(
        "Stopped. The best sheet so far has {found}. It is saved in {}, and is not confirmed. {RESUME_HINT}",
        folder.display()
    ))
}

/// What the summary and the page have in common.
fn answer(tuned: &TunedSet) -> Answer<'_> {
    let scope = counted(VerdictCounts::of(&tuned.after).all(), &noun(tuned));
    let mode = if tuned.after.metagame.is_some() { " for deck-building" } else { "" };
    Answer {
        title: format!("{}, tuned", tuned.name),
        warnings: headline::warnings(tuned),
        played: format!("{}: {scope} tuned{mode} in {}", tuned.name, game_and_strategies(&tuned.spec)),
        headline: headline::headline(tuned),
        details: [headline::before_and_after(tuned), vec![how_to_read_win_rates(&tuned.spec)]].concat(),
        tables: Some(Box::new(move |room| table::of_cards(tuned, room).into_iter().collect())),
        charts: Some(Box::new(move || vec![charts::list_of_edits(tuned), charts::before_and_after(tuned)])),
        highlights: remaining::highlights(tuned),
        keeps_every_highlight: true,
        next: tuned.is_complete.then(|| next_step::in_words(tuned)),
        findings: remaining::findings(tuned),
        notes: notes(tuned),
        ..Answer::default()
    }
    .with_skill_warning(&tuned.spec)
}

/// What the summary calls a row of the sheet, such as "card" or "new side".
fn noun(tuned: &TunedSet) -> String {
    if tuned.after.is_of_an_expansion { format!("new {}", tuned.row_noun) } else { tuned.row_noun.to_owned() }
}

/// How a card stands. For a card in both pools, it is the standing that is farther from 0.
fn farthest_imbalance<'a>(survey: &'a Survey, name: &str) -> Option<&'a Imbalance> {
    let imbalances = survey.standings.iter().filter(|it| it.name == name).map(|it| &it.imbalance);
    imbalances.max_by(|a, b| a.edge.value.abs().total_cmp(&b.edge.value.abs()))
}

/// The notes on what the result rests on: the search, the seed, the rules and the strategies.
fn notes(tuned: &TunedSet) -> Vec<Note> {
    let checked = if tuned.before.has_experts() { " The chosen edits were checked with expert." } else { "" };
    let proxy_strategy = tuned
        .proxy_strategy
        .map(|list| format!("Single edits were tried with {list}, which is quicker.{checked}"));
    let seed = (tuned.is_complete && !tuned.edits.is_empty()).then(|| {
        format!(
            "The figures after the edits are from fresh games (seed {}), which had no part in choosing the edits.",
            tuned.last_seed
        )
    });
    let basis =
        format!("{}, and on the play of {}.", rule_assumptions(&tuned.spec), strategy_names(&tuned.spec));
    [proxy_strategy, seed, Some(basis)].into_iter().flatten().map(Note::new).collect()
}
