//! Confidence intervals for scores, and arithmetic on those intervals. Every figure that the program reports
//! with a ± is an [`Interval`] that was built here from a [`Sample`] of games.

use statrs::distribution::{ContinuousCDF, Normal};

/// The normal quantile of a two-sided 95% interval.
pub const Z95: f64 = 1.959964;

/// The z at which this many intervals all hold together 95% of the time, by Bonferroni's correction.
pub fn corrected_z(comparisons: usize) -> f64 {
    Normal::standard().inverse_cdf(1.0 - 0.025 / comparisons.max(1) as f64)
}

/// An estimate, with the bounds that hold the true value 95% of the time.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Interval {
    /// An interval for a value that is known without error.
    pub(crate) fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    pub(crate) fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub(crate) fn shifted(self, by: f64) -> Self {
        Self { value: self.value + by, low: self.low + by, high: self.high + by }
    }

    /// The weighted sum of independent estimates, each given as `(weight, estimate)`. The distances to the
    /// bounds add in quadrature on each side, which is the method of variance estimates recovery (MOVER).
    pub(crate) fn combine(terms: impl IntoIterator<Item = (f64, Interval)>) -> Self {
        let (mut value, mut down_squared, mut up_squared) = (0.0, 0.0, 0.0);
        for (weight, term) in terms {
            let (down, up) = (term.value - term.low, term.high - term.value);
            let (down, up) = if weight < 0.0 { (up, down) } else { (down, up) };
            value += weight * term.value;
            down_squared += (weight * down).powi(2);
            up_squared += (weight * up).powi(2);
        }
        Self { value, low: value - down_squared.sqrt(), high: value + up_squared.sqrt() }
    }

    /// The median of several estimates, or `None` if there are none. Whenever each true value is within its
    /// bounds, so is the true median, however the estimates depend on each other.
    pub(crate) fn median(all: &[Self]) -> Option<Self> {
        let middle = |part: fn(&Self) -> f64| median(all.iter().map(part));
        if all.is_empty() {
            return None;
        }
        Some(Self { value: middle(|it| it.value), low: middle(|it| it.low), high: middle(|it| it.high) })
    }

    /// `self` minus `other`, with bounds that hold however the two depend on each other.
    pub(crate) fn minus(self, other: Self) -> Self {
        Self { value: self.value - other.value, low: self.low - other.high, high: self.high - other.low }
    }

    /// Takes one weighted term back out of a sum that [`Self::combine`] made.
    pub(crate) fn without_term(self, weight: f64, term: Interval) -> Self {
        let value = self.value - weight * term.value;
        let rest = |whole: f64, part: f64| (whole.powi(2) - (weight * part).powi(2)).max(0.0).sqrt();
        let (down, up) = (
            rest(self.value - self.low, term.value - term.low),
            rest(self.high - self.value, term.high - term.value),
        );
        Self { value, low: value - down, high: value + up }
    }

    pub(crate) fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// One side's games, each of which scored from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The sum of the games' scores.
    wins: f64,
    /// The sum of the squares of the games' scores.
    squares: f64,
    games: f64,
}

impl Sample {
    /// Games that were won, lost, or left undecided and count half.
    pub fn new(wins: u64, undecided: u64, games: u64) -> Self {
        let (wins, undecided) = (wins as f64, undecided as f64);
        Self::of_scores(wins + undecided / 2.0, wins + undecided / 4.0, games)
    }

    /// Games whose scores have this sum, and this sum of squares.
    pub fn of_scores(wins: f64, squares: f64, games: u64) -> Self {
        Self { wins, squares, games: games as f64 }
    }

    /// Scales the sample down to at most `games` games. Its mean score stays the same, and its interval widens.
    pub fn with_effective_games(self, games: u64) -> Self {
        let games = self.games.min(games as f64);
        let share = |sum: f64| sum * games / self.games.max(1.0);
        Self { wins: share(self.wins), squares: share(self.squares), games }
    }

    /// The mean score, or `None` without games.
    ///
    /// Where every game scored 0 or 1, the bounds are Wilson's interval. Otherwise they are like Agresti and
    /// Coull's: z²/2 wins and z²/2 losses are added, and the variance is that of the scores.
    pub fn score(self, z: f64) -> Option<Interval> {
        let Self { wins, squares, games } = self;
        let padding = z * z / 2.0;
        let padded_games = games + z * z;
        let middle = (wins + padding) / padded_games;
        let value = wins / games;
        let variance = if squares == wins {
            // Wilson's interval.
            (wins * (1.0 - value) + padding / 2.0) / padded_games.powi(2)
        } else {
            ((squares + padding) / padded_games - middle * middle).max(0.0) / padded_games
        };
        let (low, high) = (middle - z * variance.sqrt(), middle + z * variance.sqrt());
        (games > 0.0).then(|| Interval { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) })
    }

    /// The score as if one more game had scored ½, which keeps it off 0 and 1.
    pub fn smoothed(self) -> f64 {
        (self.wins + 0.5) / (self.games + 1.0)
    }
}

/// The middle value, or the mean of the middle two. There must be at least one.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let count = values.len();
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count.is_multiple_of(2) {
        (below.iter().copied().fold(f64::MIN, f64::max) + upper) / 2.0
    } else {
        upper
    }
}
