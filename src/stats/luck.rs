//! Measures how much of the outcome's variance is explained by the deal and by who goes first: the
//! `deal_luck` of `feel`. The figure comes from outcomes alone, so it doesn't depend on any fitted model.

use super::{Interval, MatchupOutcome, MatchupSide, Sample, Z95};

/// Counts of games by side a's half points: its losses, the games without a winner, and its wins.
type ByHalfPoints = [u64; 3];

/// The counts that the luck of the deal is worked out from.
#[derive(Clone, Default)]
pub struct Luck {
    /// Each random deal is played twice. This counts the deals by side a's half points in the first game, and
    /// then in the second.
    replayed: [ByHalfPoints; 3],
    /// Where nothing is dealt at random, the outcomes for each side that went first.
    by_starter: [ByHalfPoints; 2],
}

impl Luck {
    /// Counts one deal. `replay` is its outcome when played again, or `None` where the deal was not random.
    pub fn add_deal(
        &mut self,
        starter: MatchupSide,
        outcome: MatchupOutcome,
        replay: Option<MatchupOutcome>,
    ) {
        let points = |outcome: MatchupOutcome| usize::from(outcome.half_points(MatchupSide::A));
        match replay {
            Some(second) => self.replayed[points(outcome)][points(second)] += 1,
            None => self.by_starter[starter][points(outcome)] += 1,
        }
    }

    pub fn add(&mut self, other: &Self) {
        let mine = self.replayed.iter_mut().chain(&mut self.by_starter).flatten();
        let theirs = other.replayed.iter().chain(&other.by_starter).flatten();
        for (sum, games) in mine.zip(theirs) {
            *sum += games;
        }
    }

    /// The share of the variance that is explained, from 0 to 1. Returns `None` where every game ended alike.
    pub fn explained_share(&self) -> Option<Interval> {
        let share = if self.replayed == [[0; 3]; 3] {
            self.explained_by_the_starter()?
        } else {
            self.explained_by_the_deal()?
        };
        Some(Interval { value: share.value.max(0.0), high: share.high.max(0.0), ..share }.within_0_and_1())
    }

    /// The intraclass correlation of each deal's two games. They have only the deal and the first player in
    /// common, so their correlation is the share of variance that those explain.
    fn explained_by_the_deal(&self) -> Option<Interval> {
        let deals = self.replayed.iter().flatten().sum::<u64>() as f64;
        let mean_of = |figure: &dyn Fn(f64, f64) -> f64| {
            let cells = (0..9).map(|cell| (cell / 3, cell % 3));
            cells.map(|(a, b)| self.replayed[a][b] as f64 * figure(a as f64, b as f64)).sum::<f64>() / deals
        };
        let mean = mean_of(&|a, b| a.midpoint(b));
        let cross_product = |a: f64, b: f64| (a - mean) * (b - mean);
        let mean_square = |a: f64, b: f64| cross_product(a, a).midpoint(cross_product(b, b));
        let variance = mean_of(&mean_square);
        if variance <= 0.0 {
            return None;
        }
        let value = mean_of(&cross_product) / variance;
        let noise = mean_of(&|a, b| (cross_product(a, b) - value * mean_square(a, b)).powi(2));
        // The rule of three: even if each deal ended alike twice, 3 in `deals` might not, and each such deal
        // takes up to 2 from the covariance.
        let half_width = (Z95 * (noise / deals).sqrt()).max(6.0 / deals) / variance;
        Some(Interval { value, low: value - half_width, high: value + half_width })
    }

    /// The variance between the scores with each side going first, as a share of the whole variance.
    fn explained_by_the_starter(&self) -> Option<Interval> {
        let [a, b] = self.by_starter;
        let [losses, undecided, wins] = [0, 1, 2].map(|points| (a[points] + b[points]) as f64);
        let games = losses + undecided + wins;
        let mean = (wins + undecided / 2.0) / games;
        let variance = (wins + undecided / 4.0) / games - mean * mean;
        if games == 0.0 || variance <= 0.0 {
            return None;
        }
        let score = |games: ByHalfPoints| Sample::new(games[2], games[1], games.iter().sum()).score(Z95);
        let Some((a, b)) = score(a).zip(score(b)) else { return Some(Interval::exactly(0.0)) };
        let gap = Interval::combine([(1.0, a), (-1.0, b)]);
        let share = |gap: f64| gap * gap / 4.0 / variance;
        let (one_end, other_end) = (share(gap.low), share(gap.high));
        let low = if gap.excludes_zero() { one_end.min(other_end) } else { 0.0 };
        Some(Interval { value: share(gap.value), low, high: one_end.max(other_end) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Half of the deals give side a 0.8 and half 0.2, so the share is 0.3² / 0.5², by either method.
    #[test]
    fn both_methods_give_the_share_worked_by_hand() {
        let dealt = Luck { replayed: [[3_400, 0, 1_600], [0; 3], [1_600, 0, 3_400]], ..Luck::default() };
        let started = Luck { by_starter: [[1_000, 0, 4_000], [4_000, 0, 1_000]], ..Luck::default() };
        for share in [dealt, started].map(|luck| luck.explained_share().unwrap()) {
            assert!((share.value - 0.36).abs() < 1e-9, "{share:?}");
            assert!((0.015..0.022).contains(&share.half_width()), "{share:?}");
        }
    }

    #[test]
    fn a_few_deals_that_all_agree_leave_doubt() {
        let luck = Luck { replayed: [[8, 0, 0], [0; 3], [0, 0, 8]], ..Luck::default() };
        assert_eq!(luck.explained_share(), Some(Interval { value: 1.0, low: 0.625, high: 1.0 }));
    }
}
