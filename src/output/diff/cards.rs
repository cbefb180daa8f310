//! The part of a diff that is about cards: which were edited, and how their ratings moved. It serves the
//! diffs of both `rate` and `meta`.

use maud::{Markup, html};

use crate::output::answer::chart::{Dot, Series, Unit, dot_plot};
use crate::output::answer::{TextTable, section};
use crate::output::format::{plus_minus, points, shorten_distinctly};
use crate::results::Difference;
use crate::results::diff::{MovedCard, MovedCards};
use crate::results::edits::{CardDifference, CardEdits};
use crate::wording::{counted, listed, shortened};

const MAX_DRAWN: usize = 200;

/// A card's edit, such as `attack 4 → 5, rerolls 1 → 0`.
fn in_words(edit: &CardDifference) -> String {
    let cell = |Difference { path, old, new }: &Difference| {
        let [old, new] =
            [old, new].map(|cell| cell.as_ref().map_or("(blank)".into(), |cell| shortened(cell, 200)));
        format!("{path} {old} → {new}").replace('\n', "; ")
    };
    match edit {
        CardDifference::Cells(cells) => cells.iter().map(cell).collect::<Vec<_>>().join(", "),
        _ => in_a_word(edit).to_owned(),
    }
}

fn in_a_word(edit: &CardDifference) -> &'static str {
    match edit {
        CardDifference::Added => "added",
        CardDifference::Removed => "removed",
        CardDifference::Cells(_) => "edited",
    }
}

/// One line for the added cards, one for the removed cards, and one for each card with changed cells.
pub fn edited(edits: &CardEdits) -> Vec<String> {
    let changed = edits.0.iter().filter(|(_, edit)| matches!(edit, CardDifference::Cells(_)));
    let named = |word: &str, is_wanted: fn(&CardDifference) -> bool| {
        let names: Vec<_> =
            edits.0.iter().filter(|(_, edit)| is_wanted(edit)).map(|(name, _)| name).collect();
        (!names.is_empty()).then(|| format!("{word}: {}", listed(names, "and", 5)))
    };
    let came_and_went = [
        named("Added", |edit| matches!(edit, CardDifference::Added)),
        named("Removed", |edit| matches!(edit, CardDifference::Removed)),
    ];
    let lines = changed.map(|(name, edit)| format!("{name}: {}", in_words(edit)));
    came_and_went.into_iter().flatten().chain(lines).collect()
}

/// The word for the figure of one card in one pool.
pub fn noun(cards: &MovedCards) -> &'static str {
    if cards.is_from_meta { "pick" } else { "rating" }
}

/// A sentence on the edited card that moved most, or else on the card that moved most. `None` if no card was
/// edited and none moved.
pub fn headline(cards: &MovedCards, edits: &CardEdits) -> Option<String> {
    let Some(first @ MovedCard { name, old, new, .. }) = cards.edited.first() else {
        let (most, count) = (cards.others.first()?, cards.others.len());
        let Some(change) = most.change() else {
            return Some(format!("{} is now {}.", most.name, most.new?.verdict));
        };
        let (compared, by) = (counted(cards.compared, noun(cards)), points(change.value));
        return Some(format!(
            "{count} of {compared} moved beyond noise; {} moved most, by {by} points.",
            most.name
        ));
    };
    let outcome = match (old.map(|rating| rating.verdict), new.map(|rating| rating.verdict), first.change()) {
        (Some(old), Some(new), change) => {
            let how_far = match change {
                Some(change) if first.has_moved() => format!("moved by {} points: it ", points(change.value)),
                Some(change) => {
                    format!("did not move beyond noise ({}): it ", plus_minus(change.half_width()))
                }
                None => String::new(),
            };
            let verdicts =
                if old == new { format!("is still {new}") } else { format!("was {old}, and is now {new}") };
            format!("{how_far}{verdicts}")
        }
        (_, Some(new), _) => format!("is new to {}, and is {new}", first.pool),
        _ => format!("is no longer rated in {}", first.pool),
    };
    Some(match edits.0.len() {
        1 => format!("{name} {outcome}."),
        count => format!("Of {}, {name} {outcome}.", counted(count, "edited card")),
    })
}

/// A card's verdict before and after, such as `overpowered → balanced`, or just once if it is unchanged.
fn verdicts(card: &MovedCard) -> String {
    match [card.old, card.new].map(|rating| rating.map_or("not rated", |rating| rating.verdict)) {
        [old, new] if old == new => new.to_owned(),
        [old, new] => format!("{old} → {new}"),
    }
}

fn change(card: &MovedCard) -> String {
    match card.change() {
        Some(change) if card.has_moved() => {
            format!("{} {}", points(change.value), plus_minus(change.half_width()))
        }
        Some(_) => "within noise".to_owned(),
        None => String::new(),
    }
}

/// A table of up to `most` edited cards and up to `most` others that moved. `None` if there are neither.
pub fn table(cards: &MovedCards, edits: &CardEdits, most: usize) -> Option<TextTable> {
    let shown = || cards.edited.iter().take(most).chain(cards.others.iter().take(most));
    shown().next()?;
    let names = shorten_distinctly(shown().map(|card| card.name), 24);
    let rows = shown().map(|card| {
        let [old, new] = [card.old, card.new].map(|rating| {
            rating.and_then(|rating| rating.edge).map_or(String::new(), |edge| points(edge.value))
        });
        vec![
            names[card.name].clone(),
            edits.of(card.name).map_or("", in_a_word).into(),
            shortened(card.pool, 12),
            old,
            new,
            change(card),
            verdicts(card),
        ]
    });
    let table = TextTable::new(&["card", "", "pool", "edge", "now", "change", "verdict"], "<<<>>><", rows);
    let rest = [(&cards.edited, "of edited cards"), (&cards.others, "that moved")].into_iter();
    let rest = rest.filter(|(all, _)| all.len() > most);
    let mut footer: Vec<_> = rest
        .map(|(all, which)| format!("… and {} {which}.", counted(all.len() - most, "more row")))
        .collect();
    if !cards.others.is_empty() && !cards.edited.is_empty() {
        let par = if cards.is_from_meta { "the best builds" } else { "the median" };
        footer.push(format!("An edge is from {par}, so one edit can move the others."));
    } else if cards.others.is_empty() && cards.noise > 0.0 {
        footer.push(format!("No other card moved beyond noise ({} or closer).", plus_minus(cards.noise)));
    }
    Some(TextTable { footer: (!footer.is_empty()).then(|| footer.join("\n")), ..table })
}

pub fn chart(cards: &MovedCards, edits: &CardEdits, margin: f64) -> Option<Markup> {
    let dot = |card: &MovedCard| {
        let edit = edits.of(card.name).map(in_words);
        let detail = [card.pool.to_owned()].into_iter().chain(edit).collect::<Vec<_>>().join(": ");
        Some(Dot {
            label: html! { (card.name) small { (detail) } small { (verdicts(card)) } },
            series: Series::of_verdict_word(card.new?.verdict),
            before: card.old.and_then(|old| old.edge),
            remark: html! { small { (change(card)) } },
            ..Dot::new("", "", card.new?.edge?)
        })
    };
    let groups = [("Edited", &cards.edited), ("Others that moved beyond noise", &cards.others)];
    let groups: [(_, Vec<_>); 2] = groups
        .map(|(heading, cards)| (heading.to_owned(), cards.iter().filter_map(dot).take(MAX_DRAWN).collect()));
    if groups.iter().all(|(_, dots)| dots.is_empty()) {
        return None;
    }
    let band = if cards.is_from_meta { "playable" } else { "balanced" };
    let how_to_read =
        &format!("Each card's edge before and after, in points of score. The band counts as {band}.");
    Some(section("moved", "What moved", how_to_read, dot_plot(Unit::Points, Some(margin), groups.into())))
}
