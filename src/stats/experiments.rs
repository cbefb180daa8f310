//! The counts of the experiments by which `rate` measures a card. An experiment plays a game again with the same deal
//! and dice and one thing changed, so each figure is a mean difference between two results of one player.

use serde::{Deserialize, Serialize};

use super::result_counts::WIN;
use super::{GameResult, Interval};

/// The experiments on the games of one matchup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Experiments {
    /// The games that were played again with something changed.
    pub games: u64,
    /// The counts for each card of the game, in the game's order.
    pub cards: Vec<CardExperiments>,
}

/// The experiments with one card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CardExperiments {
    /// The number of games in which the player was offered the card as a pick, and took it without being forced to.
    pub taken: u64,
    /// The result when the player may not take the card, minus the result of the plain game.
    pub banned: Differences,
    /// The result when the player must take the card at the first offer, minus the result of the plain game.
    pub forced: Differences,
    /// The forced result minus the banned result.
    pub worth: Differences,
    /// The result when the player draws the card, minus the result when it draws a random card of that pile instead.
    pub drawn: Differences,
    /// How many of the differences in `drawn` are against a card of another name.
    pub swaps: u64,
}

/// Sums over differences between two results, in sixtieths of a win. The differences within one game are correlated,
/// so the variance is worked out from each game's total, and not from the single differences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    pub count: u64,
    pub sum: i64,
    /// The sums, over the games, of each game's `sum` squared, of its `sum` times its `count`, and of its `count` squared.
    squares: u64,
    products: i64,
    count_squares: u64,
}

impl Experiments {
    pub fn add(&mut self, other: &Self) {
        self.games = self.games.saturating_add(other.games);
        self.cards.resize(self.cards.len().max(other.cards.len()), CardExperiments::default());
        for (sum, card) in self.cards.iter_mut().zip(&other.cards) {
            sum.taken = sum.taken.saturating_add(card.taken);
            sum.swaps = sum.swaps.saturating_add(card.swaps);
            sum.banned.add(card.banned);
            sum.forced.add(card.forced);
            sum.worth.add(card.worth);
            sum.drawn.add(card.drawn);
        }
    }
}

impl CardExperiments {
    /// The games in which the card was offered as a pick.
    pub fn offered(&self) -> u64 {
        self.worth.count
    }
}

impl Differences {
    /// The differences from one game, given their number and their sum.
    pub fn of_one_game(count: u64, sum: i64) -> Self {
        Self {
            count,
            sum,
            squares: sum.unsigned_abs().pow(2),
            products: sum * count as i64,
            count_squares: count * count,
        }
    }

    /// The one difference `result` minus `other`.
    pub fn between(result: GameResult, other: GameResult) -> Self {
        Self::of_one_game(1, result.minus(other))
    }

    pub fn add(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum = self.sum.saturating_add(other.sum);
        self.squares = self.squares.saturating_add(other.squares);
        self.products = self.products.saturating_add(other.products);
        self.count_squares = self.count_squares.saturating_add(other.count_squares);
    }

    /// The mean difference as a share of a win, or `None` if there are no differences.
    ///
    /// The variance is that of a ratio of sums over independent games. It is padded with z² differences of a whole
    /// win, so that a few games in which nothing changed don't pass for proof that nothing can.
    pub fn mean(self, z: f64) -> Option<Interval> {
        let (count, win) = (self.count as f64, WIN as f64);
        let mean = self.sum as f64 / count;
        let scatter =
            self.squares as f64 - 2.0 * mean * self.products as f64 + mean * mean * self.count_squares as f64;
        let half_width = z * (scatter.max(0.0) / (win * win) + z * z).sqrt() / count;
        let value = (mean / win).clamp(-1.0, 1.0);
        (self.count > 0).then(|| Interval {
            value,
            low: (value - half_width).max(-1.0),
            high: (value + half_width).min(1.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;
    use crate::stats::Z95;

    /// All the differences of a game are equal, so a game with five is no more evidence than a game with one.
    #[test]
    fn the_interval_covers_at_its_stated_rate_when_a_game_gives_several_differences() {
        let mut rng = Rng::from_seed(1);
        let misses = (0..2_000).filter(|_| {
            let mut all = Differences::default();
            for _ in 0..300 {
                let (count, difference) = (1 + rng.below(5), [-60, 0, 60, 60][rng.below(4) as usize]);
                all.add(Differences::of_one_game(count.into(), i64::from(count) * difference));
            }
            all.mean(Z95).unwrap().shifted(-0.25).excludes_zero()
        });
        assert!((70..130).contains(&misses.count()));
    }
}
