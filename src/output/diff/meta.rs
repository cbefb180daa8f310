//! The summary and page that compare two results of `meta`, for `evenhand diff` and for the brief form that
//! follows the summary of `meta` itself.

use std::path::Path;

use super::{MAX_BRIEF_ROWS, MAX_ROWS, cards, changes_by_card};
use crate::output::Styled;
use crate::output::answer::{Answer, Note, TextTable, assumptions, strategy_names};
use crate::output::format::{percent, plus_minus};
use crate::results::diff::MetaDiff;
use crate::study::ResultFile;

const PAGE: &str = "meta-diff.html";
const EDGE_CAPTION: &str = "An edge is what it costs to do without the card or, below 0, to take it.";
const OTHER_BUILDS_CAVEAT: &str =
    "Where two searches settle on other builds, that alone can move a card by some points.";

pub fn files<'a>() -> [ResultFile<MetaDiff<'a>>; 1] {
    [ResultFile { name: PAGE, write: |diff, out| answer(diff).page(out) }]
}

/// The terminal summary. `folder` is where the page was written, if it was.
pub fn text(diff: &MetaDiff, folder: Option<&Path>) -> Styled {
    answer(diff).text(folder.map(|folder| folder.join(PAGE)).as_deref())
}

/// The brief form, which follows the summary of `meta`.
pub fn in_brief(diff: &MetaDiff) -> String {
    let opening =
        format!("Since the last meta, under {}: {}", strategy_names(&diff.new.run.spec), headline(diff));
    super::lay_out(
        [opening].into_iter().chain(pool_score_change(diff)).chain([OTHER_BUILDS_CAVEAT.into()]),
        &tables(diff, MAX_BRIEF_ROWS),
    )
}

fn answer<'a>(diff: &'a MetaDiff) -> Answer<'a> {
    let specs @ [_, spec] = [diff.old, diff.new].map(|meta| &meta.run.spec);
    let charts = || {
        let inputs = super::inputs_section(&changes_by_card(&diff.edits, &diff.inputs));
        vec![cards::chart(&diff.cards, &diff.edits, spec.judging.margin), Some(inputs)]
    };
    Answer {
        title: format!("What players would build from {}, before and after", diff.new.run.name),
        headline: format!("Where players build: {}", headline(diff)),
        details: pool_score_change(diff).into_iter().collect(),
        tables: Some(Box::new(|_| tables(diff, MAX_ROWS))),
        charts: Some(Box::new(charts)),
        findings: (!diff.has_same_strategies())
            .then(|| super::different_strategies_caveat(specs))
            .into_iter()
            .collect(),
        notes: vec![Note::new(format!("{OTHER_BUILDS_CAVEAT} {}", assumptions(spec)))],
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
fn pool_score_change(diff: &MetaDiff) -> Option<String> {
    let (pool, scores) = diff.moved_score()?;
    let [old, new] =
        scores.map(|score| format!("{} ({})", percent(score.value), plus_minus(score.half_width())));
    Some(format!("The pool {pool} scored {old}, and now scores {new}."))
}

fn tables(diff: &MetaDiff, most: usize) -> Vec<TextTable> {
    let cards = cards::table(&diff.cards, &diff.edits, most)
        .map(|table| TextTable { caption: Some(EDGE_CAPTION.into()), ..table });
    cards
        .into_iter()
        .chain([super::table_of_inputs(&changes_by_card(&diff.edits, &diff.inputs), most)])
        .collect()
}
