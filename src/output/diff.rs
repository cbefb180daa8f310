//! What `diff` says: each score before and after, and the inputs that changed.

use std::io::{self, Write};
use std::path::Path;

use maud::{Markup, html};

use super::answer::chart::{Dot, Unit, dot_plot};
use super::answer::{Answer, Note, Table, rests_on, section};
use super::answer_of;
use super::format::{percent, plus_minus, points, told_apart};
use super::verdict::{self, Subject};
use crate::results::diff::{Diff, Moved};
use crate::study::ResultFile;
use crate::wording::{counted, listed};

const MOST_ROWS: usize = 15;

const PAGE: &str = "diff.html";

pub fn files<'a>() -> [ResultFile<Diff<'a>>; 1] {
    [ResultFile { name: PAGE, write: page }]
}

fn page(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    answer(diff).page(out)
}

/// `folder` is where the page was written, if it was.
pub fn text(diff: &Diff, folder: Option<&Path>) -> String {
    let mut answer = answer(diff);
    if folder.is_none() && diff.moved.len().max(diff.inputs.len()) > MOST_ROWS {
        answer.findings.push("Add --out FOLDER for a page that shows the rest.".to_owned());
    }
    answer.text(folder.map(|folder| folder.join(PAGE)).as_deref())
}

fn answer<'a>(diff: &'a Diff) -> Answer<'a> {
    let headlines = [("Before", diff.old), ("After", diff.new)];
    let only_in =
        [("old", &diff.only_old), ("new", &diff.only_new)].into_iter().filter(|(_, rows)| !rows.is_empty());
    let inputs = || {
        let differences = html! {
            @if diff.inputs.is_empty() { p { "The inputs are the same." } }
            @for difference in &diff.inputs { p { code { (difference) } } }
        };
        section("inputs", "What changed", "Each input that differs, old and then new.", differences)
    };
    Answer {
        title: format!("{}, before and after", diff.new.run.name),
        headline: headline(diff),
        details: headlines
            .map(|(when, it)| format!("{when}: {}", answer_of(it, None, false).headline))
            .into(),
        tables: Some(Box::new(|_| tables(diff))),
        charts: Some(Box::new(move || vec![(diff.compared > 0).then(|| scores(diff)), Some(inputs())])),
        findings: only_in
            .map(|(which, rows)| format!("Only in the {which} run: {}.", listed(rows, "and", 12)))
            .collect(),
        notes: vec![Note::new(rests_on(diff.new.outline()))],
        ..Answer::default()
    }
}

fn headline(diff: &Diff) -> String {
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

fn tables(diff: &Diff) -> Vec<Table> {
    let more = |count: usize| (count > MOST_ROWS).then(|| format!("  … and {} more", count - MOST_ROWS));
    let names = told_apart(diff.moved.iter().map(|moved| moved.row.as_str()), 60);
    let rows = diff.moved.iter().take(MOST_ROWS).map(|moved @ Moved { row, old, new, change }| {
        let [old, new] = [old, new].map(|standing| percent(standing.score.value));
        vec![
            names[row.as_str()].clone(),
            old,
            new,
            points(change.value),
            plus_minus(change.half_width()),
            verdicts(diff, moved),
        ]
    });
    let moved = Table::new(&["side", "old", "new", "change", "", "verdict"], "<>>><<", rows);
    let inputs = Table::new(
        &[if diff.inputs.is_empty() { "The inputs are the same." } else { "Inputs that changed:" }],
        "<",
        diff.inputs.iter().take(MOST_ROWS).map(|difference| vec![format!("  {difference}")]),
    );
    let moved = (!diff.moved.is_empty()).then(|| Table { footer: more(diff.moved.len()), ..moved });
    moved.into_iter().chain([Table { footer: more(diff.inputs.len()), ..inputs }]).collect()
}

/// `balanced`, or `overpowered → balanced`.
fn verdicts(diff: &Diff, moved: &Moved) -> String {
    let [old, new] = [(diff.old, moved.old), (diff.new, moved.new)].map(|(results, standing)| {
        verdict::in_words(
            Subject::of(results),
            standing.verdict,
            standing.edge,
            results.outline().judging.margin,
        )
    });
    if old == new { new.to_string() } else { format!("{old} → {new}") }
}

fn scores(diff: &Diff) -> Markup {
    let dot = |moved: &Moved| Dot {
        before: Some(moved.old.score),
        remark: html! { small { (points(moved.change.value)) " " (plus_minus(moved.change.half_width())) } },
        ..Dot::new(&moved.row, &verdicts(diff, moved), moved.new.score)
    };
    let groups = [("Moved", &diff.moved), ("Within noise", &diff.steady)];
    let groups = groups.map(|(heading, rows)| (heading.to_owned(), rows.iter().map(dot).collect()));
    let how_to_read = "Each side's score in the two runs, and the change in points, the largest first.";
    section("scores", "Before and after", how_to_read, dot_plot(Unit::Score, None, groups.into()))
}
