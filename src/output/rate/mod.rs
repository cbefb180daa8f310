//! What `rate` says and writes. `docs/balancing.md` describes it.

mod charts;
mod files;
mod findings;
mod grid;
mod headline;
mod notes;
mod opinions;

use std::path::Path;

use super::answer::Answer;
use super::run::charts::inputs;
use crate::results::{Results, Run};
use crate::study::ResultFile;

pub fn files(run: &Run) -> &'static [ResultFile<Results>] {
    match &run.rating {
        None => &[],
        Some(rating) if rating.pools.is_empty() => &grid::FILES,
        Some(_) => &files::FILES,
    }
}

pub fn answer<'a>(results: &'a Results, folder: Option<&Path>) -> Answer<'a> {
    let outline = results.outline();
    let inputs = || [inputs::rules(results), inputs::to_repeat(results)].map(Some);
    let of_the_cards = match &results.rated {
        Some(rated) => Answer {
            headline: headline::headline(rated, outline),
            details: headline::overview(rated),
            tables: Some(Box::new(|_| vec![findings::table(rated)])),
            charts: Some(Box::new(move || charts::all(rated).into_iter().chain(inputs()).collect())),
            findings: findings::findings(rated, outline),
            ..Answer::default()
        },
        None => Answer {
            charts: Some(Box::new(move || {
                [Some(grid::chart(results))].into_iter().chain(inputs()).collect()
            })),
            ..grid::answer(results)
        },
    };
    let (title, notes) = (results.run.name.clone(), notes::notes(results, folder));
    Answer { title, on_the_input: &results.run.notes, notes, ..of_the_cards }
}
