//! The grid of a small round robin: each side's win rate against each other side.

use indexmap::IndexMap;

use super::sides::Profile;
use crate::output::format::plus_minus;
use crate::results::Results;
use crate::stats::{Interval, MatchupSide};

const MAX_SIDES: usize = 7;

/// The win rate of each side against each other side, by the positions of the two.
type WinRates = IndexMap<[usize; 2], Interval>;

/// `None` unless the run is a round robin of a few sides, in one setting.
pub fn win_rates(results: &Results) -> Option<WinRates> {
    let [point] = &results.spec().points[..] else { return None };
    if point.against.is_some() || point.table.is_some() || !(3..=MAX_SIDES).contains(&point.sides.len()) {
        return None;
    }
    let mut win_rates = WinRates::new();
    for (matchup, tally) in results.tallies() {
        for side in MatchupSide::BOTH {
            win_rates.insert([matchup.sides[side], matchup.sides[side.other()]], results.score(tally, side)?);
        }
    }
    Some(win_rates)
}

/// The line above the grid.
pub fn caption(win_rates: &WinRates) -> String {
    let widest = win_rates.values().map(|win_rate| win_rate.half_width()).fold(0.0, f64::max);
    format!("Each row gives a side's win rate against each other side ({}), and overall.", plus_minus(widest))
}

/// One side's cells, with its opponents in the order of `profiles`.
pub fn row(win_rates: &WinRates, side: &Profile, profiles: &[Profile]) -> Vec<String> {
    let position = |profile: &Profile| profile.standings[0].1.side;
    let cell = |opponent: &Profile| match win_rates.get(&[position(side), position(opponent)]) {
        Some(win_rate) => format!("{:.0}%", 100.0 * win_rate.value),
        None => "·".to_owned(),
    };
    profiles.iter().map(cell).collect()
}
