//! The output of `evenhand run`. [`answer`] assembles the headline, table, charts, findings and notes from
//! the submodules, and `files` writes the CSV files.

mod cards;
pub mod charts;
pub(super) mod files;
pub mod headline;
pub mod notes;
mod pace;
mod picks;
mod pooled;
pub(super) mod sides;
mod stalls;
mod table;

use std::path::Path;

use super::answer::{Answer, Note, assumptions};
use super::format::{command, whole_percent};
use crate::results::Results;
use crate::stats::MatchupSide;
use crate::wording::counted;
use headline::Headline;

pub(super) fn answer<'a>(results: &'a Results, folder: Option<&'a Path>, has_every_row: bool) -> Answer<'a> {
    let Headline { headline, detail } = Headline::new(results);
    let findings = [
        lengths(results),
        pace::under_house_rules(results),
        picks::picks(results),
        cards::strongest_and_weakest(results),
    ];
    let table = move |room| table::table(results, folder?, Some(room).filter(|_| !has_every_row));
    Answer {
        title: results.run.name.clone(),
        question: results.spec().about.clone(),
        headline,
        details: detail.into_iter().collect(),
        tables: Some(Box::new(move |room| table(room).into_iter().collect())),
        charts: Some(Box::new(|| charts::all(results))),
        findings: findings.into_iter().flatten().collect(),
        input_notes: &results.run.notes,
        notes: notes::notes(results, folder).into_iter().chain([basis(results)]).collect(),
        ..Answer::default()
    }
    .with_skill_warning(results.spec())
}

/// The closing note: the answer's assumptions, and the `cross-check` command that tests them.
fn basis(results: &Results) -> Note {
    Note::with_suggestion(assumptions(results.spec()), Some(command("cross-check", &results.run.command)))
}

/// A finding on how long games last, and on the first player's share of the wins.
fn lengths(results: &Results) -> Option<String> {
    let lengths = pooled::lengths(results);
    let median = counted(lengths.percentile(50)?, &results.spec().game.length_unit);
    let mut text =
        format!("Half the games end within {median}, and nine in ten within {}.", lengths.percentile(90)?);
    let decided = pooled::sum(results, |tally| tally.wins(MatchupSide::A) + tally.wins(MatchupSide::B));
    if decided > 0.0 {
        text += &format!(
            " The starter gets {} of the wins.",
            whole_percent(pooled::sum(results, |tally| tally.starter_wins) / decided)
        );
    }
    Some(text)
}
