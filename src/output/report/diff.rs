//! `diff.html`: each score before and after.

use maud::{Markup, html};

use super::chart::{self, Scale};
use super::{frame, note, section};
use crate::output::diff::{headline, verdicts};
use crate::output::format::{percent, plus_minus, points};
use crate::output::{answer_of, summary::basis};
use crate::results::Results;
use crate::results::diff::{Diff, Moved};
use crate::wording::listed;

/// Series: grey for before, and blue for after.
const BEFORE: usize = 3;
const AFTER: usize = 0;

pub fn page(diff: &Diff, old: &Results, new: &Results) -> String {
    let inputs = html! {
        @if diff.inputs.is_empty() { p { "The inputs are the same." } }
        @for difference in &diff.inputs { p { code { (difference) } } }
        @for (which, rows) in [("old", &diff.only_old), ("new", &diff.only_new)] {
            @if !rows.is_empty() { p { "Only in the " (which) " run: " (listed(rows, "and", 300)) "." } }
        }
    };
    let body = html! {
        header {
            h1 { (headline(diff)) }
            p { b { "Before: " } (answer_of(old)) }
            p { b { "After: " } (answer_of(new)) }
            (note(&basis(new)))
        }
        @if diff.compared > 0 { (scores(diff, new)) }
        (section("inputs", "What changed", "Each input that differs, old and then new.", inputs))
    };
    frame(&format!("{}, before and after", new.run.name), body)
}

fn scores(diff: &Diff, results: &Results) -> Markup {
    let all = diff.moved.iter().chain(&diff.steady).flat_map(|row| [row.old.score, row.new.score]);
    let scale = Scale::covering(all.flat_map(|score| [score.low, score.high]), 0.01);
    let row = |moved: &Moved| {
        let (old, new) = (moved.old.score, moved.new.score);
        chart::row(
            html! { (moved.row) small { (verdicts(moved, results)) } },
            html! {
                (scale.grid())
                line class={ "curve series-" (BEFORE) }
                    x1=(scale.at(old.value)) x2=(scale.at(new.value)) y1="50%" y2="50%" {}
                (scale.estimate(old, BEFORE))
                (scale.estimate(new, AFTER))
            },
            html! {
                (points(moved.change.value)) " " (plus_minus(moved.change.half_width()))
                small { "to " (percent(new.value)) }
            },
        )
    };
    let rows = html! {
        (scale.axis(chart::percent_tick))
        @for (heading, group) in [("Moved", &diff.moved), ("Within noise", &diff.steady)] {
            @if !group.is_empty() { h3 { (heading) } }
            @for moved in group { (row(moved)) }
        }
    };
    let legend = chart::legend([(BEFORE, "before".to_owned()), (AFTER, "after".to_owned())]);
    let how_to_read = "Each side's score in the two runs, and the change in points, the largest first.";
    section("scores", "Before and after", how_to_read, html! { (legend) (chart::rows(rows)) })
}
