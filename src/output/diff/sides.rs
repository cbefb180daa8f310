//! The part of a diff that is about sides: their win rates and verdicts, before and after.

use maud::{Markup, html};

use super::{rows_that_fit, with_margin_of_error};
use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::{Figure, Highlight, TextTable, section};
use crate::output::format::{percent, plus_minus, points, shorten_distinctly};
use crate::output::verdict::Subject;
use crate::results::diff::{Diff, SideChange};

/// The sides to show: first those that flipped, then the edited ones, and then the others that moved.
pub fn notable<'a>(diff: &'a Diff) -> Vec<&'a SideChange<'a>> {
    let steady = diff.steady.iter().filter(|side| side.has_flipped || side.is_edited);
    let mut sides: Vec<_> = diff.moved.iter().chain(steady).collect();
    sides.sort_by_key(|side| (!side.has_flipped, !side.is_edited));
    sides
}

/// A table of at most `room` lines. `None` if no side is notable.
pub fn table(diff: &Diff, room: usize) -> Option<TextTable> {
    let sides = notable(diff);
    sides.first()?;
    let (shown, footer) = rows_that_fit(&sides, room.saturating_sub(2));
    let names = shorten_distinctly(shown.iter().map(|side| side.label.as_str()), 60);
    let headings = ["side", "win rate\nbefore", "win rate\nafter", "change\nin points", "verdict"];
    let mut table = TextTable { footer, ..TextTable::new(&headings, "<>>><", []) };
    for side in shown {
        let [old, new] = [side.old, side.new].map(|standing| percent(standing.score.value));
        let name = names[side.label.as_str()].clone();
        let row = vec![name, old, new, with_margin_of_error(side.change), verdicts(diff, side)];
        table.push_with_verdict(row, 4, side.new.verdict);
    }
    Some(table)
}

/// A line such as `light: 50.1% → 61.0% (+10.9 ±1.0, balanced → overpowered)`.
pub fn in_a_line(diff: &Diff, side: &SideChange) -> String {
    let [old, new] = [side.old, side.new].map(|standing| percent(standing.score.value));
    format!(
        "{}: win rate {old} → {new} ({}, {})",
        side.label,
        with_margin_of_error(side.change),
        verdicts(diff, side)
    )
}

/// In a comparison of two ratings the sides are the pools. One pool's gain is the other's loss, so one line says
/// it all.
pub fn pools_line(diff: &Diff) -> Option<Highlight> {
    diff.cards.as_ref()?;
    let side = notable(diff).into_iter().min_by_key(|side| side.new.side)?;
    Some(Highlight::new(
        if diff.new.spec().is_at_a_table() { "Overall" } else { "Pools" },
        in_a_line(diff, side),
    ))
}

/// A side's verdict before and after, such as `overpowered → balanced`, or just once if it is unchanged.
fn verdicts(diff: &Diff, side: &SideChange) -> String {
    let [old, new] = [(diff.old, side.old), (diff.new, side.new)]
        .map(|(results, standing)| Subject::of(results).label(standing.verdict));
    if old != new {
        format!("{old} → {new}")
    } else if side.has_flipped {
        // Two pools are "not even" whichever of them is the stronger.
        format!("{} → {}", side.old.verdict, side.new.verdict)
    } else {
        new.to_string()
    }
}

pub fn chart_of_all(diff: &Diff) -> Option<Markup> {
    let groups = [("Clearly moved", &diff.moved), ("No clear change", &diff.steady)];
    chart(diff, groups.map(|(heading, sides)| (heading, sides.iter().collect())))
}

pub fn chart<const N: usize>(diff: &Diff, groups: [(&str, Vec<&SideChange>); N]) -> Option<Markup> {
    if groups.iter().all(|(_, rows)| rows.is_empty()) {
        return None;
    }
    let dot = |moved: &SideChange| Dot {
        series: series_of(moved.new.verdict),
        before: Some(moved.old.score),
        remark: html! { small { (points(moved.change.value)) " " (plus_minus(moved.change.half_width())) } },
        ..Dot::new(&moved.label, &verdicts(diff, moved), moved.new.score)
    };
    let groups = groups.map(|(heading, rows)| (heading.to_owned(), rows.into_iter().map(dot).collect()));
    let how_to_read =
        "Each side's win rate before and after, and the change in points. The largest change comes first.";
    Some(section("scores", "Before and after", how_to_read, dot_plot(Unit::Score, None, groups.into())))
}

pub fn figures(diff: &Diff) -> Vec<Figure> {
    let mut figures = vec![
        Figure::count("sides_compared", "", diff.compared as u64),
        Figure::count("sides_moved", "", diff.moved.len() as u64),
        super::range_of_chance("side_range_of_chance", diff.noise),
    ];
    for SideChange { label, old, new, change, .. } in diff.moved.iter().chain(&diff.steady) {
        let estimates = [("side_before", old.score), ("side_after", new.score), ("side_change", *change)];
        figures.extend(estimates.map(|(name, estimate)| Figure::estimate(name, label, estimate)));
    }
    figures
}
