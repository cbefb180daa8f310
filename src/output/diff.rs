//! What `diff` prints.

use std::path::Path;

use super::format::{aligned, percent, plus_minus, points, told_apart};
pub use super::report::diff::page;
use super::verdict::{self, Subject};
use crate::results::Results;
use crate::results::diff::{Diff, Moved};
use crate::wording::{counted, listed};

const MOST_ROWS: usize = 15;

pub const PAGE: &str = "diff.html";

pub fn headline(diff: &Diff) -> String {
    let compared = counted(diff.compared, "score");
    match diff.moved.first() {
        _ if diff.compared == 0 => {
            "Nothing can be compared: these runs have no side in common at the same sweep values.".to_owned()
        }
        None => format!(
            "Nothing moved beyond noise: {compared} compared, to within {} points.",
            plus_minus(diff.noise)
        ),
        Some(most) => format!(
            "{} of {compared} moved beyond noise; {} moved most, by {} points.",
            diff.moved.len(),
            most.row,
            points(most.change.value)
        ),
    }
}

/// `page` is where the page was written, if it was.
pub fn text(diff: &Diff, new: &Results, page: Option<&Path>) -> String {
    let mut lines = vec![headline(diff)];
    if !diff.moved.is_empty() {
        let header = ["side", "old", "new", "change", "", "verdict"].map(String::from).to_vec();
        let names = told_apart(diff.moved.iter().map(|moved| moved.row.as_str()), 60);
        let row = |moved: &Moved| row(&names[moved.row.as_str()], moved, new);
        let rows: Vec<Vec<String>> =
            [header].into_iter().chain(diff.moved.iter().take(MOST_ROWS).map(row)).collect();
        lines.push(String::new());
        lines.extend(aligned(&rows, "<>>><<"));
        lines.extend(more(diff.moved.len()));
    }
    lines.push(
        if diff.inputs.is_empty() { "\nThe inputs are the same." } else { "\nInputs that changed:" }
            .to_owned(),
    );
    lines.extend(diff.inputs.iter().take(MOST_ROWS).map(|difference| format!("  {difference}")));
    lines.extend(more(diff.inputs.len()));
    for (which, rows) in [("old", &diff.only_old), ("new", &diff.only_new)] {
        lines.extend(
            (!rows.is_empty()).then(|| format!("Only in the {which} run: {}.", listed(rows, "and", 5))),
        );
    }
    let is_cut = diff.moved.len().max(diff.inputs.len()) > MOST_ROWS;
    match page {
        Some(page) => lines.push(format!("Charts: {}", page.display())),
        None if is_cut => lines.push("Add --out FOLDER for a page that shows the rest.".to_owned()),
        None => {}
    }
    lines.join("\n")
}

/// `balanced`, or `overpowered → balanced`.
pub fn verdicts(moved: &Moved, results: &Results) -> String {
    let (subject, margin) = (Subject::of(results), results.outline().judging.margin);
    let [old, new] = [moved.old, moved.new].map(|it| verdict::in_words(subject, it.verdict, it.edge, margin));
    if old == new { new.to_string() } else { format!("{old} → {new}") }
}

fn row(name: &str, moved: &Moved, results: &Results) -> Vec<String> {
    let (old, new) = (moved.old, moved.new);
    let change = moved.change;
    vec![
        name.to_owned(),
        percent(old.score.value),
        percent(new.score.value),
        points(change.value),
        plus_minus(change.half_width()),
        verdicts(moved, results),
    ]
}

fn more(count: usize) -> Option<String> {
    (count > MOST_ROWS).then(|| format!("  … and {} more", count - MOST_ROWS))
}
