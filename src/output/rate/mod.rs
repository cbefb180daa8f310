//! The output of `evenhand rate`. A game that deals its cards gets a verdict for each card, from most of the
//! submodules; a game that does not gets the `grid`. `docs/balancing.md` describes both.

mod cards;
mod charts;
mod expansion;
mod files;
mod findings;
mod grid;
mod headline;
mod notes;
mod opinions;

use std::path::Path;

use super::answer::{Answer, strategy_names};
use super::format::capitalised;
use super::run::charts::inputs;
use crate::results::expansion::Expansion;
use crate::results::rated::SetRating;
use crate::results::{Results, Run};
use crate::scenario::RunSpec;
use crate::study::ResultFile;
use crate::wording::counted;

/// The files that a rating writes besides those of every run. Empty if `run` is not a rating.
pub fn files(run: &Run) -> &'static [ResultFile<Results>] {
    match &run.rating {
        None => &[],
        Some(rating) if rating.pools.is_empty() => &grid::FILES,
        Some(_) => &files::FILES,
    }
}

pub fn answer<'a>(results: &'a Results, folder: Option<&Path>, has_every_row: bool) -> Answer<'a> {
    let spec = results.spec();
    let inputs = || [inputs::rules(results), inputs::to_repeat(results)].map(Some);
    let of_the_cards = match &results.rated {
        Some(rated) => Answer {
            charts: Some(Box::new(move || charts::all(rated).into_iter().chain(inputs()).collect())),
            question: what_was_played(results),
            ..answer_for_dealt_set(rated, spec, has_every_row)
        },
        None => Answer {
            charts: Some(Box::new(move || {
                [Some(grid::chart(results))].into_iter().chain(inputs()).collect()
            })),
            ..grid::answer(results)
        },
    };
    let title = results.run.name.clone();
    let notes = notes::notes(results, folder);
    Answer { title, input_notes: &results.run.notes, notes, ..of_the_cards }
        .with_skill_warning(results.spec())
}

fn what_was_played(results: &Results) -> String {
    let (run, games) = (&results.run, counted(results.run.games_played(), "game"));
    format!(
        "{}: {games} of {}, played by {}",
        run.name,
        capitalised(&run.spec.game.name),
        strategy_names(&run.spec)
    )
}

/// The headline, table and findings for a set whose cards are dealt. With an expansion, power creep comes
/// first.
fn answer_for_dealt_set<'a>(rated: &'a SetRating, spec: &RunSpec, has_every_row: bool) -> Answer<'a> {
    let (fix, overview) = (headline::headline(rated, spec), headline::overview(rated));
    let findings = findings::findings(rated, spec);
    let Some(new) = Expansion::of(rated, None) else {
        let tables = move |_| vec![findings::table(rated, has_every_row)];
        return Answer {
            headline: fix,
            details: overview,
            findings,
            tables: Some(Box::new(tables)),
            ..Answer::default()
        };
    };
    Answer {
        headline: expansion::headline(rated, &new),
        details: [fix].into_iter().chain(overview).collect(),
        findings: expansion::findings(rated, &new).into_iter().chain(findings).collect(),
        tables: Some(Box::new(move |_| {
            vec![expansion::table(rated, &new), findings::table(rated, has_every_row)]
        })),
        ..Answer::default()
    }
}

/// The quick answer of `--watch`, from games that had no second opinion and counted no pairs.
pub fn first_answer(rated: &SetRating) -> Answer<'_> {
    let new = Expansion::of(rated, None).map(|new| expansion::headline(rated, &new));
    Answer {
        headline: headline::first_answer_headline(rated),
        details: new.into_iter().chain(headline::overview(rated)).collect(),
        charts: Some(Box::new(|| vec![Some(charts::edges(rated)), Some(cards::table(rated))])),
        ..Answer::default()
    }
}
