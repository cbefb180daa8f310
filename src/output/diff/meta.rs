//! The summary, page and figures that compare two results of `meta`, for `evenhand diff`, and the brief form that
//! goes inside the summary of `meta` itself.

use std::path::Path;

use super::{brief, cards, changed_inputs, changes_by_card, conclusion, unmatched_cards};
use crate::output::Styled;
use crate::output::answer::{
    Answer, Figure, Highlight, Note, assumptions, game_and_strategies, write_figures,
};
use crate::output::format::{percent, plus_minus};
use crate::results::diff::MetaDiff;
use crate::study::ResultFile;
use crate::study::meta::Meta;

const PAGE: &str = "meta-diff.html";
const OTHER_BUILDS_CAVEAT: &str =
    "Two searches can find different builds, which alone can move a card a few points.";

pub fn files<'a>() -> [ResultFile<MetaDiff<'a>>; 2] {
    [
        ResultFile { name: PAGE, write: |diff, out| answer(diff).page(out) },
        ResultFile { name: "meta-diff-summary.csv", write: |diff, out| write_figures(&figures(diff), out) },
    ]
}

/// The terminal summary. `folder` is where the page was written, if it was.
pub fn text(diff: &MetaDiff, folder: Option<&Path>) -> Styled {
    answer(diff).text(folder.map(|folder| folder.join(PAGE)).as_deref())
}

/// Adds what moved to the answer of `meta`, if it replaced a result of the same strategies and some card was edited
/// or moved.
pub(in crate::output) fn with_changes<'a>(answer: Answer<'a>, meta: &Meta) -> Answer<'a> {
    let diff = meta.earlier.as_ref().map(|earlier| MetaDiff::new(earlier, &meta.stored));
    let is_news =
        |diff: &MetaDiff| diff.has_same_strategies() && (!diff.edits.0.is_empty() || diff.has_any_moved());
    let Some(diff) = &diff.filter(is_news) else { return answer };
    let mut lines = brief::lines_on_cards(&diff.cards, &diff.edits, pools_line(diff), &diff.inputs);
    lines.extend(caveat_line(diff));
    brief::add_changes(answer, format!("Since the last meta: {}", movement(diff)), lines)
}

fn answer<'a>(diff: &'a MetaDiff) -> Answer<'a> {
    let specs @ [_, spec] = [diff.old, diff.new].map(|meta| &meta.run.spec);
    let inputs = || changes_by_card(&diff.edits, &diff.inputs);
    let charts = move || {
        vec![
            cards::chart(&diff.cards, &diff.edits, spec.judging.margin),
            Some(super::inputs_section(&inputs())),
        ]
    };
    let highlights = pools_line(diff).into_iter().chain(unmatched_cards(&diff.cards));
    Answer {
        title: format!("What players would build from {}, before and after", diff.new.run.name),
        warnings: super::unskilled_before(specs[0])
            .into_iter()
            .chain((!diff.has_same_strategies()).then(|| super::different_strategies_warning(specs)))
            .collect(),
        played: format!("{}: the best builds in {}", diff.new.run.name, game_and_strategies(spec)),
        tables: Some(Box::new(|room| cards::table(&diff.cards, &diff.edits, room).into_iter().collect())),
        charts: Some(Box::new(charts)),
        highlights: highlights.chain(changed_inputs(&inputs())).chain(caveat_line(diff)).collect(),
        notes: vec![Note::new(assumptions(spec))],
        ..conclusion(&diff.flips(), movement(diff), diff.has_any_moved(), diff.cards.compared)
    }
    .doubted(spec)
}

fn movement(diff: &MetaDiff) -> String {
    cards::movement(&diff.cards).unwrap_or_else(|| match diff.moved_score() {
        _ if diff.cards.compared == 0 => "No card was judged both times.".to_owned(),
        Some(_) => "The gap between the pools moved, but no card clearly did.".to_owned(),
        None => super::no_card_moved(&diff.cards),
    })
}

/// A line on the win rate of one pool against the other, if that moved.
fn pools_line(diff: &MetaDiff) -> Option<Highlight> {
    let (pool, scores) = diff.moved_score()?;
    let [old, new] =
        scores.map(|score| format!("{} {}", percent(score.value), plus_minus(score.half_width())));
    Some(Highlight::new("Pools", format!("{pool}: win rate {old} → {new}")))
}

fn caveat_line(diff: &MetaDiff) -> Option<Highlight> {
    diff.cards.has_any_moved().then(|| Highlight::new("Caution", OTHER_BUILDS_CAVEAT))
}

fn figures(diff: &MetaDiff) -> Vec<Figure> {
    let mut figures = vec![Figure::count("flips", "", diff.flips().len() as u64)];
    for (name, meta) in [("side_before", diff.old), ("side_after", diff.new)] {
        figures.extend(meta.score.iter().map(|(pool, score)| Figure::estimate(name, pool, score.interval())));
    }
    figures.extend(cards::figures(&diff.cards));
    figures
}
