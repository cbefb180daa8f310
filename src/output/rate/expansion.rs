//! The part of the answer of `rate` that compares an expansion's new cards with the old ones: whether they
//! are power creep, which old cards they push out, and which combos they add.

use std::collections::HashSet;

use maud::{Markup, html};

use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::{TextTable, section};
use crate::output::format::{plus_minus, points};
use crate::results::expansion::{Expansion, NewCards, PowerCreep};
use crate::results::rated::SetRating;
use crate::stats::Verdict;
use crate::wording::{counted, listed, shortened};

/// The subject and verb of a sentence about a group of new cards, such as `the new Combatants are`.
fn group_subject(rated: &SetRating, group: &NewCards) -> String {
    let pool = if rated.pools.len() == 1 { String::new() } else { format!("{} ", group.pool) };
    match group.count {
        1 => format!("the new {pool}{} {} is", group.noun, shortened(group.strongest, 24)),
        _ => format!("the new {pool}{}s are", group.noun),
    }
}

pub fn headline(rated: &SetRating, expansion: &Expansion) -> String {
    let first = &expansion.groups[0];
    let Some(lead) = first.lead else {
        return format!(
            "Power creep can't be judged: {} rated with no old card to compare with.",
            group_subject(rated, first)
        );
    };
    let standing = format!(
        "{} {:.1} points of win rate {} the old ({})",
        group_subject(rated, first),
        100.0 * lead.value.abs(),
        if lead.value < 0.0 { "below" } else { "above" },
        plus_minus(lead.half_width())
    );
    match first.creep {
        PowerCreep::Yes => format!("This is power creep: {standing}."),
        PowerCreep::Unclear => format!("Power creep can't be ruled out: {standing}."),
        PowerCreep::No if lead.low > 0.0 => {
            format!("This is not power creep: {standing}, which is within the tolerance.")
        }
        PowerCreep::No => {
            "This is not power creep: no type of new card is clearly stronger than the old.".to_owned()
        }
    }
}

/// How a group of new cards compares with the old: a verdict that picks the colour, and the word to show.
fn in_words(group: &NewCards, margin: f64) -> (Verdict, &'static str) {
    match (group.creep, group.lead) {
        (PowerCreep::Yes, _) => (Verdict::Overpowered, "stronger"),
        (PowerCreep::Unclear, _) | (_, None) => (Verdict::Unclear, "unclear"),
        (_, Some(lead)) if lead.high < 0.0 && lead.value < -margin => (Verdict::Underpowered, "weaker"),
        (_, Some(lead)) if lead.low < -margin => (Verdict::Balanced, "no stronger"),
        _ => (Verdict::Balanced, "level"),
    }
}

pub fn table(rated: &SetRating, expansion: &Expansion) -> TextTable {
    let rows = expansion.groups.iter().map(|group| {
        let lead = group.lead.map(|lead| format!("{} {}", points(lead.value), plus_minus(lead.half_width())));
        let verdict = in_words(group, rated.margin).1.into();
        vec![counted(group.count, group.noun), shortened(group.pool, 12), lead.unwrap_or_default(), verdict]
    });
    TextTable::new(&["new cards", "pool", "vs. the old", ""], "<<><", rows)
}

pub fn findings(rated: &SetRating, expansion: &Expansion) -> Vec<String> {
    let pushed_out = match pushed_out_names(rated, expansion, 8) {
        Some(names) => format!(
            "These old cards are pushed out, as a side can be filled with clearly better cards: {names}."
        ),
        None => "No old card is clearly pushed out.".to_owned(),
    };
    vec![pushed_out, combos(rated)]
}

/// The old cards that clearly better cards can replace, up to `most` for each pool. `None` if there are none.
pub fn pushed_out_names(rated: &SetRating, expansion: &Expansion, most: usize) -> Option<String> {
    let of_a_pool = |pool: &str| {
        let groups = expansion.groups.iter().filter(|group| group.pool == pool);
        let names: Vec<_> = groups.flat_map(|group| &group.pushed_out).collect();
        let place = if rated.pools.len() > 1 { format!(" in {pool}") } else { String::new() };
        (!names.is_empty()).then(|| listed(names, "and", most) + &place)
    };
    let by_pool: Vec<_> =
        rated.pools.iter().filter_map(|rated_pool| of_a_pool(&rated_pool.pool.name)).collect();
    (!by_pool.is_empty()).then(|| by_pool.join("; "))
}

fn combos(rated: &SetRating) -> String {
    let new: HashSet<&str> =
        rated.cards().filter(|entry| entry.card.is_new).map(|entry| entry.card.name.as_str()).collect();
    let mut across = rated.combos();
    across.retain(|(_, [a, b], _)| new.contains(a) != new.contains(b));
    if across.is_empty() {
        return "No combo of an old card with a new one stands out.".to_owned();
    }
    format!("Combos of an old card with a new one: {}.", super::findings::named_combos(rated, &across))
}

/// A sentence that names the strategies under which the answer on power creep is the opposite, if any.
pub fn second_opinion(rated: &SetRating, expansion: &Expansion) -> Option<String> {
    let lists = rated
        .cards()
        .find_map(|entry| entry.rating.judgement.as_ref())?
        .opinions
        .iter()
        .map(|(list, _)| list);
    let (opposite, answer) = match expansion.creep() {
        PowerCreep::Yes => (PowerCreep::No, "is not"),
        PowerCreep::No | PowerCreep::Unclear => (PowerCreep::Yes, "is"),
    };
    let dissent: Vec<_> = lists
        .filter(|list| {
            Expansion::of(rated, Some(list)).is_some_and(|expansion| expansion.creep() == opposite)
        })
        .collect();
    (!dissent.is_empty()).then(|| {
        format!(
            "The answer depends on the strategy. With {}, this {answer} power creep.",
            listed(dissent, "and", 5)
        )
    })
}

pub fn chart(rated: &SetRating, expansion: &Expansion) -> Markup {
    let dots = expansion.groups.iter().filter_map(|group| {
        let (verdict, words) = in_words(group, rated.margin);
        Some(
            Dot::new(&counted(group.count, group.noun), group.pool, group.lead?)
                .with_verdict(series_of(verdict), words),
        )
    });
    let body = html! {
        (dot_plot(Unit::Points, Some(rated.margin), vec![(String::new(), dots.collect())]))
        @for finding in findings(rated, expansion) { p { (finding) } }
    };
    let how_to_read = "How far the median new card of each type is above the old, in points of win rate. The band is the tolerance.";
    section("expansion", "New against old", how_to_read, body)
}
