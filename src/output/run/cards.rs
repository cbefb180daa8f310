//! The card lifts of a run, for its summary and page. A card's *lift* is a side's score when it is dealt the
//! card, minus its score when it is not.

use std::hash::Hash;

use indexmap::IndexMap;

use super::sides::at_point;
use crate::output::format::{plus_minus, points};
use crate::results::Results;
use crate::stats::{Interval, MatchupSide, SortByFloat, Tally, Z95, corrected_z, mean_lift};

/// Card names, each with its lift.
pub type Lifts<'a> = Vec<(&'a str, Interval)>;

/// For each card, the tallies of the matchups that can deal it, each with the sides that can get it.
type DealsByCard<'a> = IndexMap<&'a str, Vec<(&'a Tally, Vec<MatchupSide>)>>;

/// A sentence that names the cards with the highest and lowest lift. `None` if fewer than two cards have a
/// lift.
pub fn strongest_and_weakest(results: &Results) -> Option<String> {
    let dealt = dealt_by(results, |_| ()).swap_remove(&())?;
    // The extremes of many estimates lie far apart by luck alone, so correct for multiple comparisons.
    let lifts = highest_first(&dealt, corrected_z(dealt.len()));
    let [(strongest, most), .., (weakest, least)] = lifts[..] else { return None };
    let finding = if most.low <= least.high {
        "no card that was dealt stands out from the noise".to_owned()
    } else {
        format!(
            "the strongest card to be dealt is {strongest} ({} points, {}), and the weakest {weakest} ({}, {})",
            points(most.value),
            plus_minus(most.half_width()),
            points(least.value),
            plus_minus(least.half_width())
        )
    };
    Some(at_point(results, 0, &finding))
}

/// Each side's card lifts, averaged over its matchups, highest first.
pub fn lifts_by_side(results: &Results) -> Vec<(&str, Lifts<'_>)> {
    let sides =
        dealt_by(results, |side| side).into_iter().map(|(side, dealt)| (side, highest_first(&dealt, Z95)));
    sides.filter(|(_, lifts)| !lifts.is_empty()).collect()
}

/// The deals of each card, grouped by the key that `group` makes of a side's name. Only the first sweep point
/// counts: the points share their random streams, so their lifts cannot be combined as independent estimates.
fn dealt_by<'a, K: Hash + Eq>(
    results: &'a Results,
    group: impl Fn(&'a str) -> K,
) -> IndexMap<K, DealsByCard<'a>> {
    let mut groups: IndexMap<K, DealsByCard> = IndexMap::new();
    for (matchup, tally) in results.tallies().take_while(|(matchup, _)| matchup.point == 0) {
        for side in MatchupSide::BOTH {
            let dealt = groups.entry(group(results.spec().names(matchup)[side])).or_default();
            for card in tally.sides[side].cards.keys() {
                let matchups = dealt.entry(card).or_default();
                match matchups.last_mut().filter(|(last, _)| std::ptr::eq(*last, tally)) {
                    Some((_, sides)) => sides.push(side),
                    None => matchups.push((tally, vec![side])),
                }
            }
        }
    }
    groups
}

fn highest_first<'a>(dealt: &DealsByCard<'a>, z: f64) -> Lifts<'a> {
    let mut lifts: Lifts =
        dealt.iter().filter_map(|(card, deals)| Some((*card, mean_lift(deals, card, z)?))).collect();
    lifts.sort_highest_first(|(_, lift)| lift.value);
    lifts
}
