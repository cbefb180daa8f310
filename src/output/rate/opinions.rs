//! The findings of `rate` on second opinions: the cards and pools to which other strategies give a different
//! verdict, and the likely reason.

use indexmap::IndexMap;

use crate::output::answer::strategy_names;
use crate::output::format::{percent, points};
use crate::results::rated::{RatedCard, SetRating};
use crate::scenario::RunSpec;
use crate::stats::{Holds, Judgement, Verdict};
use crate::wording::{counted, listed};

const MAX_DESCRIBED: usize = 3;

pub fn disagreements(rated: &SetRating, spec: &RunSpec) -> Vec<String> {
    let contrast = |judgement: &Judgement, figure: fn(f64) -> String| {
        let others =
            judgement.opinions_where(Holds::No).map(|(list, edge)| format!("{} with {list}", figure(edge)));
        format!(
            "{} when {} plays, but {}",
            figure(judgement.edge.value),
            strategy_names(spec),
            listed(others, "and", 4)
        )
    };
    // A card that is in both pools is described for the pool in which it is farthest from the median.
    let mut disputed: IndexMap<&str, (RatedCard, &Judgement)> = IndexMap::new();
    for entry in rated.worst_first().into_iter().filter(|entry| entry.holds() == Some(Holds::No)) {
        if let Some(judgement) = &entry.rating.judgement {
            disputed.entry(&entry.card.name).or_insert((entry, judgement));
        }
    }
    let described = disputed.iter().take(MAX_DESCRIBED).map(|(name, (entry, judgement))| {
        let place = if rated.pools.len() > 1 { format!(" in {}", entry.pool.name) } else { String::new() };
        format!(
            "{name}{place} is {}, in points vs. median. {}.",
            contrast(judgement, points),
            likely_reason(rated, judgement)
        )
    });
    let mut sentences: Vec<String> = described.collect();
    if let more @ 1.. = disputed.len().saturating_sub(MAX_DESCRIBED) {
        sentences.push(format!(
            "The strategies disagree on {}. The table of every card shows which.",
            counted(more, "more card")
        ));
    }
    if let Some(evenness) = rated.evenness.as_ref().filter(|evenness| evenness.holds() == Some(Holds::No)) {
        let scores = contrast(evenness, |edge| percent(0.5 + edge));
        sentences.push(format!(
            "Whether the pools are even depends on the strategy: {} wins {scores}.",
            rated.pools[0].pool.name
        ));
    }
    sentences
}

fn likely_reason(rated: &SetRating, judgement: &Judgement) -> &'static str {
    let dissent: Vec<f64> = judgement.opinions_where(Holds::No).map(|(_, edge)| edge).collect();
    let lower = dissent.iter().filter(|edge| **edge < judgement.edge.value).count();
    match judgement.verdict {
        _ if !rated.is_by_experts => "Its verdict may come only from a habit of one strategy",
        Verdict::Overpowered if lower == judgement.opinions.len() => "It is strong only in skilled hands",
        Verdict::Overpowered => "It is strong in skilled hands, but not with every strategy",
        Verdict::Underpowered => "Either good players punish it, or they never learned to use it",
        _ if lower == dissent.len() => "It has to be played well to be of use",
        _ if lower == 0 => "It is strong only between simple players",
        _ => "Its strength depends on the strategy",
    }
}
