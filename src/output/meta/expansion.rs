//! The part of the answer of `meta` that says whether players who own only the old cards can keep up with an
//! expansion.

use super::{in_words, summary};
use crate::output::format::{plus_minus, points};
use crate::study::meta::{Metagame, PoolMeta};

/// The pools that have new cards.
fn expanded(metagame: &Metagame) -> impl Iterator<Item = &PoolMeta> {
    metagame.pools.iter().filter(|pool| !pool.pool.new_cards.is_empty())
}

/// Says whether players need the new cards. `None` if there are none, or if the cards' verdicts are in doubt.
pub fn headline(metagame: &Metagame, margin: f64) -> Option<String> {
    let edges = || expanded(metagame).map(|pool| pool.without_new_cards.as_ref().map(|found| found.edge));
    let headline = if edges().any(|edge| edge.is_none_or(|edge| edge.high < -margin)) {
        "Players need the new cards to keep up."
    } else if edges().flatten().all(|edge| edge.low >= -margin) {
        "Players can keep up without the new cards."
    } else {
        "Players may need the new cards to keep up."
    };
    (metagame.has_new_cards() && metagame.doubt.is_none()).then(|| headline.to_owned())
}

pub fn details(metagame: &Metagame) -> Vec<String> {
    let only_old = expanded(metagame).map(|PoolMeta { pool, without_new_cards: only_old, .. }| {
        let place = if metagame.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() };
        let Some(found) = only_old else { return format!("There is no build of old cards alone{place}.") };
        format!(
            "The best build of old cards{place} scores {} ({}) next to the mix: {}.",
            points(found.edge.value),
            plus_minus(found.edge.half_width()),
            in_words(pool, &found.build)
        )
    });
    only_old.chain(metagame.has_new_cards().then(|| summary::verdict_counts(metagame, true) + ".")).collect()
}
