//! The output of `evenhand run`. [`answer`] assembles the summary and the page from the submodules, and `files` and
//! `figures` write the CSV files.

mod cards;
pub mod charts;
mod difficulty;
mod figures;
pub(super) mod files;
mod first_player;
mod grid;
pub mod headline;
mod highlights;
mod next_step;
pub mod notes;
mod pace;
mod picks;
mod pooled;
pub(super) mod seats;
pub(super) mod sides;
mod stalls;
mod table;

use std::path::Path;

use super::answer::{Answer, Note, assumptions, what_was_played};
use super::format::{MARGIN_OF_ERROR, command, how_draws_count};
use crate::results::Results;
use crate::stats::{MatchupSide, Tally};
use crate::wording::counted;
pub(super) use figures::{FILES, target_figures};
use headline::Headline;
use notes::RunNotes;

pub(super) fn answer<'a>(results: &'a Results, folder: Option<&'a Path>, has_every_row: bool) -> Answer<'a> {
    let (run, spec) = (&results.run, results.spec());
    let Headline { headline, detail } = Headline::of_the_run(results);
    let notes = RunNotes::new(results, folder);
    let findings = [
        highlights::length(results),
        highlights::turn_order(results),
        pace::under_house_rules(results),
        picks::dominance(results),
        picks::pick_rates(results),
        cards::strongest_and_weakest(results),
        super::choices::sentence_on_unplayed_cards(results, usize::MAX),
    ];
    let table = move |room| table::table(results, folder?, Some(room).filter(|_| !has_every_row));
    let cross_check = spec.has_sides_to_judge().then(|| command("cross-check", &run.command));
    let basis = Note::with_suggestion(assumptions(spec), cross_check);
    Answer {
        title: run.name.clone(),
        warnings: notes.warnings(),
        played: what_was_played(&run.name, &scope(results), run.games_played(), spec),
        question: spec.about.clone(),
        headline,
        details: detail.into_iter().chain(how_to_read_the_figures(results)).collect(),
        tables: Some(Box::new(move |room| table(room).into_iter().collect())),
        charts: Some(Box::new(|| charts::all(results))),
        highlights: highlights::highlights(results, &notes),
        next: Some(next_step::next_step(results, &notes)),
        findings: findings.into_iter().flatten().collect(),
        input_notes: &run.notes,
        notes: notes::notes(results, folder).into_iter().chain([basis]).collect(),
        ..Answer::default()
    }
    .with_skill_warning(spec)
}

/// What was compared, such as `7 sides, 4 settings`. Two sides and one setting go without saying.
fn scope(results: &Results) -> String {
    let (sides, settings) = (sides::count(results), results.points.len());
    let tables = || results.spec().points.iter().map(|point| point.table);
    let table = tables().next().flatten().filter(|first| tables().all(|table| table == Some(*first)));
    let parts = [
        table.map(|table| counted(table.players, "player")),
        (sides > 2).then(|| counted(sides, "side")),
        (settings > 1).then(|| counted(settings, "setting")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Whether several opponents at a table ever won together.
fn has_shared_wins(results: &Results) -> bool {
    let mut tables = results.run.tallies.iter().filter_map(|tally| Some((tally, tally.table.as_ref()?)));
    tables.any(|(tally, table)| table.side_a.wins() != tally.wins(MatchupSide::A) as f64)
}

/// Says what ± means, and how a win rate counts the games without a winner. `None` where there are no figures.
fn how_to_read_the_figures(results: &Results) -> Option<String> {
    let has_draws = pooled::sum(results, Tally::undecided) > 0.0;
    let draws = if has_draws || has_shared_wins(results) { how_draws_count(results.spec()) } else { "" };
    results.standings().next().map(|_| format!("{MARGIN_OF_ERROR}{draws}"))
}
