//! The sections of the page: the list of edits, and every card before and after them.

use maud::{Markup, html};

use super::{SHEET, counts, edits, table};
use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::section;
use crate::output::meta;
use crate::study::tune::set::{CardStanding, TunedSet};

pub fn list_of_edits(tuned: &TunedSet) -> Option<Markup> {
    let list = html! {
        dl {
            @for (name, edits) in edits::by_card(tuned) {
                dt { (name) }
                dd {
                    (edits.join(", "))
                    @if let Some(text) = tuned.outdated_texts.get(name) { ". Its text still says: " q { (text) } }
                }
            }
        }
    };
    let how_to_read = format!("These edits are made in {SHEET}, a copy of your sheet.");
    (!tuned.edits.is_empty()).then(|| section("edits", "The edits", &how_to_read, list))
}

/// The page's chart of every card's figure before and after the edits.
pub fn before_and_after(tuned: &TunedSet) -> Option<Markup> {
    if let Some(after) = &tuned.after.metagame {
        return meta::charts::picks(after, tuned.before.metagame.as_ref(), tuned.spec.judging.margin);
    }
    let edited = edits::by_card(tuned);
    let dot = |after: &CardStanding| {
        let edits = edited.get(&*after.name).map(|edits| edits.join(", ")).unwrap_or_default();
        let dot = Dot::new(&after.name, &edits, after.imbalance.edge);
        Dot {
            before: tuned.before.matching_standing(after).map(|it| it.imbalance.edge),
            ..dot.with_verdict(
                series_of(after.imbalance.verdict),
                counts::word_for(&tuned.after, after.imbalance.verdict),
            )
        }
    };
    let groups = tuned.after.standings.chunk_by(|a, b| a.group == b.group);
    let groups = groups.map(|group| (group[0].group.clone(), group.iter().map(dot).collect()));
    let how_to_read = format!("The dots show {}. The band counts as balanced.", table::measure(tuned).1);
    let plot = dot_plot(Unit::Points, Some(tuned.spec.judging.margin), groups.collect());
    Some(section("edges", "Before and after", &how_to_read, plot))
}
