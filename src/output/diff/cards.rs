//! The part of a diff that is about cards: which were edited, and how their ratings moved. It serves the
//! diffs of both `rate` and `meta`.

use maud::{Markup, html};

use crate::output::answer::chart::{Dot, Series, Unit, dot_plot};
use crate::output::answer::{Figure, TextTable, section};
use crate::output::format::{plus_minus, points, shorten_distinctly};
use crate::results::Difference;
use crate::results::diff::{MovedCard, MovedCards};
use crate::results::edits::{CardDifference, CardEdits};
use crate::wording::{counted, listed, shortened};

const MAX_DRAWN: usize = 200;

/// A card's edit, such as `attack 4 → 5, rerolls 1 → 0`.
pub fn in_words(edit: &CardDifference) -> String {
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
    if cards.is_from_meta { "card" } else { "rating" }
}

/// A sentence on the edited card that moved most, or else on the card that moved most. `None` if no card was
/// edited and none moved.
pub fn movement(cards: &MovedCards) -> Option<String> {
    let Some(first @ MovedCard { name, old, new, .. }) = cards.edited.first() else {
        let moved = || cards.others.iter().filter(|card| card.has_moved());
        let most = moved().next()?;
        let Some(change) = most.change() else {
            return Some(format!("{} is now {}.", most.name, most.new?.verdict));
        };
        return Some(super::moved_most(
            moved().count(),
            &counted(cards.compared, noun(cards)),
            most.name,
            change,
        ));
    };
    let outcome = match (old.map(|rating| rating.verdict), new.map(|rating| rating.verdict), first.change()) {
        (Some(old), Some(new), change) => {
            let how_far = match change {
                Some(change) if first.has_moved() => format!("{}. It ", super::rose_or_fell(change)),
                Some(change) => {
                    format!("did not clearly move ({} points). It ", plus_minus(change.half_width()))
                }
                None => String::new(),
            };
            let verdicts =
                if old == new { format!("is still {new}") } else { format!("was {old}, and is now {new}") };
            format!("{how_far}{verdicts}")
        }
        (_, Some(new), _) if cards.has_several_pools => format!("is new to {}, and is {new}", first.pool),
        (_, Some(new), _) => format!("is new, and is {new}"),
        _ if cards.has_several_pools => format!("is no longer rated in {}", first.pool),
        _ => "is no longer rated".to_owned(),
    };
    Some(format!("{name} {outcome}."))
}

/// A card's change and verdicts, such as `+12.0 ±3.1, balanced → overpowered`.
pub fn outcome(card: &MovedCard) -> String {
    match change(card).as_str() {
        "" => verdicts(card),
        change => format!("{change}, {}", verdicts(card)),
    }
}

/// A sentence that says that no card moved but the edited ones, if that is so.
pub fn no_other_moved(cards: &MovedCards) -> Option<String> {
    (cards.others.is_empty() && !cards.edited.is_empty() && cards.noise > 0.0)
        .then(|| format!("No other card clearly moved ({} points).", plus_minus(cards.noise)))
}

/// The figures of the edited cards and of those that moved.
pub fn figures(cards: &MovedCards) -> Vec<Figure> {
    let moved = cards.edited.iter().chain(&cards.others).filter(|card| card.has_moved()).count();
    let mut figures = vec![
        Figure::count("cards_compared", "", cards.compared as u64),
        Figure::count("cards_moved", "", moved as u64),
        super::range_of_chance("card_range_of_chance", cards.noise),
    ];
    for card in cards.edited.iter().chain(&cards.others) {
        let [old, new] = [card.old, card.new].map(|rating| rating?.edge);
        let subject = format!("{} ({})", card.name, card.pool);
        let estimates = [("card_before", old), ("card_after", new), ("card_change", card.change())];
        figures.extend(
            estimates.into_iter().filter_map(|(name, it)| Some(Figure::estimate(name, &subject, it?))),
        );
    }
    figures
}

/// A card's verdict before and after, such as `overpowered → balanced`, or just once if it is unchanged.
fn verdicts(card: &MovedCard) -> String {
    match [card.old, card.new].map(|rating| rating.map_or("not rated", |rating| rating.verdict)) {
        [old, new] if old == new => new.to_owned(),
        [old, new] => format!("{old} → {new}"),
    }
}

fn change(card: &MovedCard) -> String {
    card.change().map(super::with_margin_of_error).unwrap_or_default()
}

/// A table of about `room` lines: first the cards that flipped, then the edited ones, and then the others that
/// moved. `None` if there are none of these.
pub fn table(cards: &MovedCards, edits: &CardEdits, room: usize) -> Option<TextTable> {
    let mut all: Vec<_> = cards.edited.iter().chain(&cards.others).collect();
    all.first()?;
    all.sort_by_key(|card| card.flip().is_none());
    let (caption, reference) = if cards.is_from_meta {
        (
            "Points of win rate that a player loses without the card or, below 0, by taking it:",
            "the best builds",
        )
    } else if cards.has_picked_cards {
        (
            "Points of win rate that picking a card adds (or drawing it, vs. the median card):",
            "what players pick",
        )
    } else {
        ("Points of win rate that a card adds, vs. the median card of its type:", "the median")
    };
    let remark = no_other_moved(cards).or_else(|| {
        (!cards.edited.is_empty() && !cards.others.is_empty())
            .then(|| format!("An edit can shift {reference}, and so move cards that you did not edit."))
    });
    let (shown, more) = super::rows_that_fit(&all, room.saturating_sub(2 + remark.iter().len()));
    let names = shorten_distinctly(shown.iter().map(|card| card.name), 22);
    let mut rows = vec![["card", "pool", "before", "after", "change", "verdict"].map(String::from).to_vec()];
    rows.extend(shown.iter().map(|card| {
        let [old, new] = [card.old, card.new].map(|rating| {
            rating.and_then(|rating| rating.edge).map_or(String::new(), |edge| points(edge.value))
        });
        let edit = edits.of(card.name).map_or(String::new(), |edit| format!(" ({})", in_a_word(edit)));
        vec![
            names[card.name].clone() + &edit,
            shortened(card.pool, 10),
            old,
            new,
            change(card),
            verdicts(card),
        ]
    }));
    let mut alignment = "<<>>><".to_owned();
    if !cards.has_several_pools {
        alignment.remove(1);
        for row in &mut rows {
            row.remove(1);
        }
    }
    let footer: Vec<_> = more.into_iter().chain(remark).collect();
    let footer = (!footer.is_empty()).then(|| footer.join("\n"));
    Some(TextTable { caption: Some(caption.into()), rows, alignment, footer, ..TextTable::default() })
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
    let groups = [("Edited", &cards.edited), ("Others that clearly moved", &cards.others)];
    let groups: [(_, Vec<_>); 2] = groups
        .map(|(heading, cards)| (heading.to_owned(), cards.iter().filter_map(dot).take(MAX_DRAWN).collect()));
    if groups.iter().all(|(_, dots)| dots.is_empty()) {
        return None;
    }
    let band = if cards.is_from_meta { "playable" } else { "balanced" };
    let how_to_read = &format!(
        "How far each card is from the middle, before and after, in points of win rate. A card inside the band is {band}."
    );
    let (how_to_read, margin) = match cards.has_picked_cards {
        true => ("The points of win rate that picking or drawing each card adds, before and after.", None),
        false => (how_to_read.as_str(), Some(margin)),
    };
    Some(section("moved", "What moved", how_to_read, dot_plot(Unit::Points, margin, groups.into())))
}
