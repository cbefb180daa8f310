//! When a matchup has had enough games. Precision is tested only at fixed counts, so that where it stops
//! doesn't depend on the threads; and never on a verdict, which would often be decided falsely.

use crate::game::Seat;
use crate::stats::{Tally, Z95};

/// The first count above `games` at which precision is tested.
pub fn next_test(games: u64) -> u64 {
    let mut count: u64 = 1_000;
    while count <= games {
        count = (count * 5).div_ceil(4_000) * 1_000;
    }
    count
}

/// Without chance, more games would tell nothing more.
pub fn is_precise(tally: &Tally, precision: f64) -> bool {
    let is_narrow =
        || tally.sample(Seat::A, tally.games).score(Z95).is_some_and(|score| score.half_width() <= precision);
    tally.with_chance == 0 || is_narrow()
}

pub fn is_finished(tally: &Tally, cap: u64, precision: Option<f64>) -> bool {
    let is_at_a_test = || tally.games > 0 && next_test(tally.games - 1) == tally.games;
    tally.games >= cap || precision.is_some_and(|precision| is_at_a_test() && is_precise(tally, precision))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tests_come_a_quarter_later_rounded_up_to_a_thousand() {
        let counts = std::iter::successors(Some(super::next_test(0)), |&games| Some(super::next_test(games)));
        assert!(counts.take(9).eq([1, 2, 3, 4, 5, 7, 9, 12, 15].map(|thousands| thousands * 1_000)));
    }
}
