//! The summary and page that compare two results of `meta`, for `evenhand diff` and for the brief form that
//! follows the summary of `meta` itself.

use std::path::Path;

use super::{MOST_IN_BRIEF, MOST_ROWS, by_card, cards};
use crate::output::answer::{Answer, Note, TextTable, players, rests_on};
use crate::output::format::{percent, plus_minus};
use crate::results::diff::MetaDiff;
use crate::study::ResultFile;

const PAGE: &str = "meta-diff.html";
const EDGE: &str = "An edge is what it costs to do without the card or, below 0, to take it.";
const OTHER_BUILDS: &str =
    "Where two searches settle on other builds, that alone can move a card by some points.";

pub fn files<'a>() -> [ResultFile<MetaDiff<'a>>; 1] {
    [ResultFile { name: PAGE, write: |diff, out| answer(diff).page(out) }]
}

/// The terminal summary. `folder` is where the page was written, if it was.
pub fn text(diff: &MetaDiff, folder: Option<&Path>) -> String {
    answer(diff).text(folder.map(|folder| folder.join(PAGE)).as_deref())
}

/// The brief form, which follows the summary of `meta`.
pub fn in_brief(diff: &MetaDiff) -> String {
    let opening =
        format!("Since the last meta, under {}: {}", players(&diff.new.run.outline), headline(diff));
    super::laid_out(
        [opening].into_iter().chain(pools(diff)).chain([OTHER_BUILDS.into()]),
        &tables(diff, MOST_IN_BRIEF),
    )
}

fn answer<'a>(diff: &'a MetaDiff) -> Answer<'a> {
    let outlines @ [_, outline] = [diff.old, diff.new].map(|meta| &meta.run.outline);
    let charts = || {
        let inputs = super::drawn_inputs(&by_card(&diff.edits, &diff.inputs));
        vec![cards::chart(&diff.cards, &diff.edits, outline.judging.margin), Some(inputs)]
    };
    Answer {
        title: format!("What players would build from {}, before and after", diff.new.run.name),
        headline: format!("Where players build: {}", headline(diff)),
        details: pools(diff).into_iter().collect(),
        tables: Some(Box::new(|_| tables(diff, MOST_ROWS))),
        charts: Some(Box::new(charts)),
        findings: (!diff.is_played_alike()).then(|| super::other_players(outlines)).into_iter().collect(),
        notes: vec![Note::new(format!("{OTHER_BUILDS} {}", rests_on(outline)))],
        ..Answer::default()
    }
}

fn headline(diff: &MetaDiff) -> String {
    cards::headline(&diff.cards, &diff.edits).unwrap_or_else(|| match diff.moved_score() {
        _ if diff.cards.compared == 0 => "No card was judged both times.".to_owned(),
        Some(_) => "No card moved beyond noise.".to_owned(),
        None => super::nothing_moved(&diff.cards),
    })
}

/// A sentence on the score of one pool against the other, if that moved.
fn pools(diff: &MetaDiff) -> Option<String> {
    let (pool, scores) = diff.moved_score()?;
    let [old, new] =
        scores.map(|score| format!("{} ({})", percent(score.value), plus_minus(score.half_width())));
    Some(format!("The pool {pool} scored {old}, and now scores {new}."))
}

fn tables(diff: &MetaDiff, most: usize) -> Vec<TextTable> {
    let cards = cards::table(&diff.cards, &diff.edits, most)
        .map(|table| TextTable { caption: Some(EDGE.into()), ..table });
    cards.into_iter().chain([super::table_of_inputs(&by_card(&diff.edits, &diff.inputs), most)]).collect()
}
