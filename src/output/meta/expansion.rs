//! The part of the answer of `meta` that says whether players who own only the old cards can keep up with an
//! expansion.

use super::in_words;
use super::summary::size_in_points;
use crate::study::meta::{Metagame, PoolMeta};

/// The pools that have new cards.
fn expanded(metagame: &Metagame) -> impl Iterator<Item = &PoolMeta> {
    metagame.pools.iter().filter(|pool| !pool.pool.new_cards.is_empty())
}

/// Says whether players need the new cards. `None` if there are none, or if the cards' verdicts are in doubt.
pub fn headline(metagame: &Metagame, margin: f64) -> Option<String> {
    let edges = || expanded(metagame).map(|pool| pool.without_new_cards.as_ref().map(|found| found.edge));
    let headline = if edges().any(|edge| edge.is_none_or(|edge| edge.high < -margin)) {
        "This is power creep: players need the new cards to keep up."
    } else if edges().flatten().all(|edge| edge.low >= -margin) {
        "Players can keep up without the new cards."
    } else {
        "This may be power creep: players may need the new cards to keep up."
    };
    (metagame.has_new_cards() && metagame.doubt.is_none()).then(|| headline.to_owned())
}

/// For each pool with new cards, a sentence on how a player does without them. `with_cards` adds the build.
pub fn old_cards_only(metagame: &Metagame, with_cards: bool) -> Vec<String> {
    let sentence = |PoolMeta { pool, without_new_cards, .. }: &PoolMeta| {
        let player =
            if metagame.pools.len() > 1 { format!("a {} player", pool.name) } else { "a player".into() };
        let Some(found) = without_new_cards else {
            return format!("With old cards alone, {player} can't make a build.");
        };
        format!(
            "With old cards alone, {player} {} {} points of win rate{}.",
            if found.edge.value > 0.0 { "gains" } else { "loses" },
            size_in_points(found.edge),
            if with_cards { format!(", using {}", in_words(pool, &found.build)) } else { String::new() }
        )
    };
    expanded(metagame).map(sentence).collect()
}
