//! The two sections on the page of `rate` that show cards with their text: the cards to fix, and a sortable
//! table of every card.

use indexmap::IndexSet;
use maud::{Markup, html};

use super::headline::{distance_from_median, pools};
use crate::game::set::PoolCard;
use crate::output::answer::chart::series_of;
use crate::output::answer::sortable::{self, ColumnKind, TableCell, TableColumn};
use crate::output::answer::{section, truncation_note};
use crate::output::format::{capitalised, percent, points, whole_percent};
use crate::results::rated::{RatedCard, SetRating};
use crate::stats::Holds;
use crate::wording::shortened;

const MAX_TO_FIX: usize = 6;
const MAX_COMBOS: usize = 3;
const MAX_ROWS: usize = 1_000;

pub fn name(card: &PoolCard) -> Markup {
    html! { (card.name) @if card.is_new { " " span.new { "new" } } }
}

/// The designer's text for a card. It may be out of date, so the details that were played are shown under it.
pub fn text(card: &PoolCard) -> Markup {
    html! { p { (card.text.as_ref().unwrap_or(&card.in_words)) } small { (card.details) } }
}

/// The section with a box for uneven pools, the worst cards and the top combos. `None` if nothing needs a
/// fix.
pub fn to_fix(rated: &SetRating) -> Option<Markup> {
    let mut cards = rated.cards_to_fix();
    let mut seen = IndexSet::new();
    let combos = rated.combos();
    cards.retain(|entry| seen.insert(&entry.card.name));
    let are_uneven = rated.evenness.as_ref().is_some_and(|evenness| rated.needs_fixing(evenness));
    let boxes = html! {
        ol.boxes {
            @if are_uneven { li.series-caution { h3 { "The pools" } p { b { (pools(rated).unwrap_or_default()) } } } }
            @for entry in cards.iter().take(MAX_TO_FIX) {
                li class={ "series-" (series_of(entry.rating.verdict())) } {
                    h3 { (name(entry.card)) }
                    p { b { (capitalised(&distance_from_median(rated, entry))) "." } }
                    (text(entry.card))
                }
            }
            @for (pool, [a, b], synergy) in combos.iter().take(MAX_COMBOS) {
                li.series-caution {
                    h3 { (a) " with " (b) }
                    p { b { "A combo for " (pool.name) ", " (points(synergy.value)) " points beyond what each card adds alone." } }
                }
            }
        }
        @if cards.len() > MAX_TO_FIX { p.aside { "The chart shows " (cards.len() - MAX_TO_FIX) " more that need a fix." } }
    };
    let how_to_read = "The worst card comes first. A point is one more win in a hundred games.";
    (are_uneven || cards.len() + combos.len() > 0).then(|| section("fix", "What to fix", how_to_read, boxes))
}

/// Whether other strategies give the card the same verdict, as a table cell. Empty if none was tried.
pub fn second_opinion_label(card: &RatedCard) -> &'static str {
    card.holds().map_or("", |holds| match holds {
        Holds::Yes => "agree",
        Holds::Unclear => "can't tell",
        Holds::No => "disagree",
    })
}

pub fn table(rated: &SetRating) -> Markup {
    let column = |heading, kind, is_minor| TableColumn { heading, kind, is_minor };
    let columns = [
        column("card", ColumnKind::Text, false),
        column("set", ColumnKind::Choice, true),
        column("pool", ColumnKind::Choice, true),
        column("type", ColumnKind::Choice, true),
        column("win rate when dealt", ColumnKind::Number, true),
        column("vs. median", ColumnKind::Number, false),
        column("verdict", ColumnKind::Choice, false),
        column("other strategies", ColumnKind::Text, true),
        column("gain", ColumnKind::Number, true),
        column("played", ColumnKind::Number, true),
        column("cost", ColumnKind::Number, true),
        column("fair cost", ColumnKind::Number, true),
    ];
    let has_new_cards = rated.has_new_cards();
    let row = |entry @ RatedCard { pool, card, noun, rating, fair_cost: fair }: RatedCard| {
        let shown = html! { b { (name(card)) } small.in-brief { (pool.name) " " (noun) } (text(card)) };
        let age = if card.is_new { "new" } else { "old" };
        [
            TableCell { value: card.name.clone(), shown },
            TableCell::text(if has_new_cards { age } else { "" }),
            TableCell::text(&shortened(&pool.name, 16)),
            TableCell::text(noun),
            TableCell::number(rating.score_dealt, percent),
            TableCell::number(rating.edge().map(|edge| edge.value), points),
            TableCell::text(rating.verdict().name()),
            TableCell::text(second_opinion_label(&entry)),
            TableCell::number(rating.worth.map(|gain| gain.value), points),
            TableCell::number(rating.play_rate, whole_percent),
            TableCell::number(card.cost, |cost| cost.to_string()),
            TableCell::number(fair.map(|fair| fair.cost), |cost| format!("{cost:.1}")),
        ]
    };
    let rows: Vec<_> = rated.worst_first().into_iter().take(MAX_ROWS).map(row).collect();
    let how_to_read = "The cards farthest from the median come first. Click a heading to sort. Gain is a side's win \
                       rate when it is dealt the card, minus its win rate when it is not.";
    let rest = truncation_note("ratings.csv", rows.len(), rated.cards().count(), "rating");
    section("cards", "Every card", how_to_read, html! { (sortable::table(&columns, &rows)) (rest) })
}
