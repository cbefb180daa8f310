//! The gains of a run's cards, for its summary and page. A card's gain, which `cards.csv` calls its *lift*, is a
//! side's win rate when it is dealt the card, minus its win rate when it is not.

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

/// The cards with the highest and the lowest gain, each with its gain.
pub struct Extremes<'a> {
    pub best: (&'a str, Interval),
    pub worst: (&'a str, Interval),
}

impl<'a> Extremes<'a> {
    /// `None` if fewer than two cards have a gain.
    pub fn of(results: &'a Results) -> Option<Self> {
        let dealt = dealt_by(results, |_| ()).swap_remove(&())?;
        // The extremes of many estimates lie far apart by luck alone, so correct for multiple comparisons.
        let [best, .., worst] = highest_first(&dealt, corrected_z(dealt.len()))[..] else { return None };
        Some(Self { best, worst })
    }

    /// The best and the worst card, as in `Ogre (+12.3 points ±2.0)` and `Page (-8.0 ±2.1)`.
    pub fn in_words(&self) -> [String; 2] {
        [(self.best, " points"), (self.worst, "")].map(|((card, gain), unit)| {
            format!("{card} ({}{unit} {})", points(gain.value), plus_minus(gain.half_width()))
        })
    }

    /// Whether the two differ by more than noise.
    pub fn stand_out(&self) -> bool {
        self.best.1.low > self.worst.1.high
    }
}

/// A finding on the cards with the highest and the lowest gain. `None` if fewer than two cards have a gain.
pub fn strongest_and_weakest(results: &Results) -> Option<String> {
    let extremes = Extremes::of(results)?;
    if !extremes.stand_out() {
        return Some(at_point(results, 0, "no card that was dealt stands out from the noise"));
    }
    let [best, worst] = extremes.in_words();
    let finding = format!("the best card to be dealt is {best}, and the worst is {worst}");
    Some(
        at_point(results, 0, &finding)
            + " The points are what being dealt the card adds to a side's win rate.",
    )
}

/// Each side's card lifts, averaged over its matchups, highest first.
pub fn lifts_by_side(results: &Results) -> Vec<(&str, Lifts<'_>)> {
    let sides =
        dealt_by(results, |side| side).into_iter().map(|(side, dealt)| (side, highest_first(&dealt, Z95)));
    sides.filter(|(_, lifts)| !lifts.is_empty()).collect()
}

/// The deals of each card, grouped by the key that `group` makes of a side's name. Only the first setting
/// counts: the settings share their random streams, so their lifts cannot be combined as independent estimates.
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
