//! Each change's effect, the largest first.

use maud::{Markup, html};

use super::{TABLE, summary};
use crate::output::format::points;
use crate::output::report::chart::{self, Scale};
use crate::output::report::{frame, note, rest_in, section};
use crate::stats::Holds;
use crate::study::cross_check::{Check, CrossCheck, Finding};
use crate::wording::shortened;

const MOST_EDGES: usize = 8;

pub fn page(checked: &CrossCheck) -> String {
    let run = &checked.given.run;
    let body = html! {
        header {
            @if !run.outline.about.is_empty() { p.question { (run.outline.about) } }
            h1 { (summary::headline(checked)) }
            @for sentence in summary::details(checked) { p { (sentence) } }
            @for note in &run.notes { p.note { (note) } }
            @for it in summary::notes(checked) { (note(&it)) }
        }
        (effects(checked))
        @if checked.with(Holds::Yes).count() < checked.checks.len() { (edges(checked)) }
    };
    frame(&format!("{} cross-checked", run.name), body)
}

fn series(holds: Holds) -> usize {
    match holds {
        Holds::Yes => 0,
        Holds::No => 1,
        Holds::Unclear => 4,
    }
}

fn tick(value: f64) -> String {
    if value == 0.0 { "0".to_owned() } else { format!("{:+.0}", value * 100.0) }
}

/// The side and the sweep point, as far as they set a finding apart from the others.
fn whose(check: &Check, finding: &Finding) -> String {
    let has_other_sides = check.findings.iter().any(|other| other.side != finding.side);
    let side = has_other_sides.then(|| shortened(&finding.side, 60));
    let place = Some(summary::place(check, finding)).filter(|place| !place.is_empty());
    side.into_iter().chain(place).collect::<Vec<_>>().join(", ")
}

fn effects(checked: &CrossCheck) -> Markup {
    let reach =
        checked.checks.iter().map(|check| check.most_telling().effect).flat_map(|it| [it.low, it.high]);
    let scale = Scale::covering(reach.chain([0.0]), 0.01);
    let row = |check: &Check| {
        let (finding, came_into_play) = (check.most_telling(), check.came_into_play());
        let series = if came_into_play { series(finding.holds) } else { 3 };
        chart::row(
            html! { (check.change.trim_start_matches("rules.").replacen('=', " = ", 1)) @if came_into_play { small { (whose(check, finding)) } } },
            html! { (scale.grid()) (scale.upright("par", 0.0)) (scale.estimate(finding.effect, series)) },
            html! { (points(finding.effect.value)) " " span.verdict { (summary::outcome(check)) } },
        )
    };
    let how_to_read = "How far each change moves an edge over par, in points of score. Where there are several \
                       sides or sweep points, this is the largest move (among the flips, if it has any). \
                       The intervals allow for how many changes were tried.";
    let rows = html! { (scale.axis(tick)) @for check in &checked.checks { (row(check)) } };
    section("effects", "What each change does", how_to_read, chart::rows(rows))
}

fn edges(checked: &CrossCheck) -> Markup {
    let margin = checked.given.outline().judging.margin;
    let in_doubt = |finding: &&Finding| finding.holds != Holds::Yes;
    let mut groups = Vec::new();
    for check in checked.with(Holds::No).chain(checked.with(Holds::Unclear)) {
        let mut findings: Vec<&Finding> = check.findings.iter().filter(in_doubt).collect();
        findings.sort_by_key(|finding| finding.holds);
        findings.truncate(MOST_EDGES);
        groups.push((check, findings));
    }
    let shown = || groups.iter().flat_map(|(_, findings)| findings);
    let reach = shown().flat_map(|it| [it.standing.edge.low, it.standing.edge.high]);
    let scale = Scale::covering(reach.chain([-margin, margin]), 0.01);
    let rows = html! {
        (scale.axis(tick))
        @for (check, findings) in &groups {
            h3 { (check.change) }
            @for finding in findings {
                (chart::row(
                    html! { (shortened(&finding.side, 60)) small { (summary::place(check, finding)) } },
                    html! {
                        (scale.band(-margin, margin)) (scale.grid()) (scale.upright("par", 0.0))
                        (scale.estimate(finding.standing.edge, series(finding.holds)))
                    },
                    html! { (points(finding.standing.edge.value)) " " span.verdict { (finding.standing.verdict) } },
                ))
            }
        }
    };
    let all = checked.checks.iter().flat_map(|check| &check.findings).filter(in_doubt).count();
    let how_to_read = "The edge over par under each such change. The band counts as balanced.";
    let body = html! { (chart::rows(rows)) (rest_in(TABLE, shown().count(), all, "such edge")) };
    section("edges", "Where the answer flips, or may", how_to_read, body)
}
