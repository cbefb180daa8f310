//! The charts on the page of `cross-check`: the effect of each change, and the edges under the changes that
//! flip the answer or may do so.

use maud::{Markup, html};

use super::summary::{self, CSV_FILE, Outcome};
use crate::output::answer::chart::{Dot, Series, Unit, dot_plot, series_of};
use crate::output::answer::{section, truncation_note};
use crate::stats::{Holds, Verdict};
use crate::study::cross_check::{Check, CrossCheck, Finding};
use crate::wording::shortened;

/// The most rows that are drawn for one change.
const MAX_EDGES: usize = 8;

fn series(holds: Holds) -> Series {
    match holds {
        Holds::Yes => Series::PLAIN,
        Holds::No => Series::Caution,
        Holds::Unclear => series_of(Verdict::Unclear),
    }
}

/// A finding's side and sweep point, leaving out whichever all the findings share.
fn finding_label(check: &Check, finding: &Finding) -> String {
    let has_other_sides = check.findings.iter().any(|other| other.side != finding.side);
    let side = has_other_sides.then(|| shortened(&finding.side, 60));
    let place = Some(summary::place(check, finding)).filter(|place| !place.is_empty());
    side.into_iter().chain(place).collect::<Vec<_>>().join(", ")
}

pub fn effects(checked: &CrossCheck) -> Markup {
    let dot = |check: &Check| {
        let finding = check.main_finding();
        let (series, whose) = if check.came_into_play() {
            (series(finding.holds), finding_label(check, finding))
        } else {
            (series_of(Verdict::Unclear), String::new())
        };
        let change = check.change.trim_start_matches("rules.").replacen('=', " = ", 1);
        Dot::new(&change, &whose, finding.effect).with_verdict(series, Outcome::of(check).name())
    };
    let how_to_read = "How far each change moves a side's win rate against the baseline, in points. With several sides or \
                       settings, this is the largest move, or the largest that flips the answer. The margins of \
                       error allow for how many changes were tried.";
    let plot = dot_plot(Unit::Points, None, vec![(String::new(), checked.checks.iter().map(dot).collect())]);
    section("effects", "What each change does", how_to_read, plot)
}

pub fn edges(checked: &CrossCheck) -> Option<Markup> {
    let mut groups = Vec::new();
    let (mut shown, mut all) = (0, 0);
    for check in checked.checks_with(Holds::No).chain(checked.checks_with(Holds::Unclear)) {
        let mut findings: Vec<&Finding> =
            check.findings.iter().filter(|finding| finding.holds != Holds::Yes).collect();
        findings.sort_by_key(|finding| finding.holds);
        shown += findings.len().min(MAX_EDGES);
        all += findings.len();
        let dots = findings.iter().take(MAX_EDGES).map(|finding| {
            let dot = Dot::new(
                &shortened(&finding.side, 60),
                &summary::place(check, finding),
                finding.standing.edge,
            );
            dot.with_verdict(series_of(finding.standing.verdict), finding.standing.verdict.name())
        });
        groups.push((check.change.clone(), dots.collect()));
    }
    let how_to_read =
        "Each side's win rate against the baseline under the change, in points. Inside the band is balanced.";
    let plot = dot_plot(Unit::Points, Some(checked.given.spec().judging.margin), groups);
    let body = html! { (plot) (truncation_note(CSV_FILE, shown, all, "result")) };
    (all > 0).then(|| section("edges", "Where the answer flips, or is too close to call", how_to_read, body))
}
