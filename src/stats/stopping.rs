//! When a matchup has had enough games. Precision is tested only at fixed counts, so that where it stops
//! doesn't depend on the threads; and never on a verdict, which would often be decided falsely.

use crate::game::Seat;
use crate::stats::{Interval, Tally, Z95};

/// The first count above `games` at which precision is tested.
pub fn next_test(games: u64) -> u64 {
    let mut count: u64 = 1_000;
    while count <= games {
        count = (count * 5).div_ceil(4_000) * 1_000;
    }
    count
}

/// Once the dice give only this share of `precision`, the rest is the learned players' spread, which no games narrow.
const SPENT: f64 = 1.0 / 3.0;

/// Half the score's interval: from the dice alone, and with the players' spread. Without chance, more games
/// would tell nothing more.
fn noise(tally: &Tally) -> [f64; 2] {
    let score = |tally: &Tally| tally.sample(Seat::A, tally.games).score(Z95);
    let both = [score(tally), tally.estimate(Z95, score)];
    both.map(|score| if tally.with_chance == 0 { 0.0 } else { score.map_or(1.0, Interval::half_width) })
}

pub fn is_precise(tally: &Tally, precision: f64) -> bool {
    noise(tally)[1] <= precision
}

pub fn is_finished(tally: &Tally, cap: u64, precision: Option<f64>) -> bool {
    stops(tally, cap, precision, SPENT)
}

/// Stored results may have stopped on the dice alone.
pub fn may_be_finished(tally: &Tally, cap: u64, precision: Option<f64>) -> bool {
    stops(tally, cap, precision, 1.0)
}

fn stops(tally: &Tally, cap: u64, precision: Option<f64>, spent: f64) -> bool {
    let is_at_a_test = || tally.games > 0 && next_test(tally.games - 1) == tally.games;
    let is_done = |precision| is_precise(tally, precision) || noise(tally)[0] <= spent * precision;
    tally.games >= cap || precision.is_some_and(|precision| is_at_a_test() && is_done(precision))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tests_come_a_quarter_later_rounded_up_to_a_thousand() {
        let counts = std::iter::successors(Some(super::next_test(0)), |&games| Some(super::next_test(games)));
        assert!(counts.take(9).eq([1, 2, 3, 4, 5, 7, 9, 12, 15].map(|thousands| thousands * 1_000)));
    }
}
