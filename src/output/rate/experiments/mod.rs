//! The output of `rate` for cards that were tested by experiment. `docs/picks.md` describes it.

mod charts;
pub mod files;
mod summary;
mod tables;

use std::path::Path;

use crate::output::answer::Answer;
use crate::output::choices;
use crate::output::run::charts::inputs;
use crate::results::Results;
use crate::results::tested::TestedSet;
use crate::stats::Verdict;

pub fn answer<'a>(
    results: &'a Results,
    tested: &'a TestedSet,
    folder: Option<&Path>,
    has_every_row: bool,
) -> Answer<'a> {
    let charts = move || {
        let of_the_run =
            [choices::chart(results), Some(inputs::rules(results)), Some(inputs::to_repeat(results))];
        charts::all(tested).into_iter().chain(of_the_run).collect()
    };
    let (headline, detail) = summary::headline(tested);
    let highlights = summary::highlights(results, tested, 4);
    let in_full = summary::highlights(results, tested, usize::MAX);
    Answer {
        warnings: summary::warning(tested).into_iter().collect(),
        headline,
        details: detail.into_iter().collect(),
        tables: Some(Box::new(move |room| {
            tables::all(tested, if has_every_row { usize::MAX } else { room })
        })),
        charts: Some(Box::new(charts)),
        highlights,
        keeps_every_highlight: true,
        findings: in_full.into_iter().map(|highlight| highlight.text).collect(),
        next: Some(summary::next_step(results, tested, folder)),
        ..Answer::default()
    }
}

/// The number of cards, staples apart, that are too close to call.
pub fn unclear_count(tested: &TestedSet) -> usize {
    tested.cards.iter().filter(|card| card.verdict == Some(Verdict::Unclear) && !card.is_staple).count()
}
