//! Decides when a matchup has had enough games: at the cap, or once its score is known to `precision`. The
//! engine asks as it plays.
//!
//! Precision is tested only at fixed counts of games, so that the stopping point doesn't depend on the
//! threads. A matchup never stops on a verdict, since repeated looks would often give a false one.

use super::MatchupSide;
use crate::stats::{Interval, ResultCounts, Tally, Z95};

/// The first count above `games` at which precision is tested.
pub fn next_test(games: u64) -> u64 {
    let mut count: u64 = 1_000;
    while count <= games {
        count = (count * 5).div_ceil(4_000) * 1_000;
    }
    count
}

/// A matchup also stops once its sampling noise is only this share of `precision`. The rest of its interval
/// is then the spread between learned players, which more games don't narrow.
const NEGLIGIBLE_NOISE_SHARE: f64 = 1.0 / 3.0;

/// Half the width of side a's interval: first from sampling noise alone, and then with the spread between learned
/// players. At a table, a seat's interval counts where it is wider. Both half-widths are 0 if the games have no
/// chance in them, since further games would only repeat the earlier ones.
fn half_widths(tally: &Tally) -> [f64; 2] {
    if tally.with_chance == 0 {
        return [0.0; 2];
    }
    let of = |results: &dyn Fn(&Tally) -> ResultCounts| {
        let score = |tally: &Tally| results(tally).score(Z95);
        [score(tally), tally.estimate(Z95, score)].map(|score| score.map_or(1.0, Interval::half_width))
    };
    let seats = 0..tally.table.as_ref().map_or(0, |table| table.seats.len());
    let of_seats = seats.map(|place| of(&|tally| tally.results_of_seat(place)));
    let of_side_a = of(&|tally| ResultCounts::of(tally, MatchupSide::A));
    of_seats.fold(of_side_a, |widest, seat| [widest[0].max(seat[0]), widest[1].max(seat[1])])
}

/// Whether half the score's interval, with all of its noise, is within `precision`.
pub fn is_precise(tally: &Tally, precision: f64) -> bool {
    half_widths(tally)[1] <= precision
}

/// Whether the matchup should stop here. `cap` is the most games that it may play.
pub fn is_finished(tally: &Tally, cap: u64, precision: Option<f64>) -> bool {
    stops(tally, cap, precision, NEGLIGIBLE_NOISE_SHARE)
}

/// Whether a stored tally is one at which some release could have stopped. Stored results may have stopped as
/// soon as the sampling noise alone was within `precision`.
pub fn may_be_finished(tally: &Tally, cap: u64, precision: Option<f64>) -> bool {
    stops(tally, cap, precision, 1.0)
}

/// The stopping rule. `noise_share` is the share of `precision` at which sampling noise alone stops a
/// matchup.
fn stops(tally: &Tally, cap: u64, precision: Option<f64>, noise_share: f64) -> bool {
    let is_at_a_test = || tally.games > 0 && next_test(tally.games - 1) == tally.games;
    let is_done =
        |precision| is_precise(tally, precision) || half_widths(tally)[0] <= noise_share * precision;
    tally.games >= cap || precision.is_some_and(|precision| is_at_a_test() && is_done(precision))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_test_comes_a_quarter_later_rounded_up_to_a_thousand() {
        let counts = std::iter::successors(Some(super::next_test(0)), |&games| Some(super::next_test(games)));
        assert!(counts.take(9).eq([1, 2, 3, 4, 5, 7, 9, 12, 15].map(|thousands| thousands * 1_000)));
    }
}
