//! Intervals for scores, and for weighted sums of them.

use statrs::distribution::{ContinuousCDF, Normal};

pub const Z95: f64 = 1.959964;

/// The z at which `comparisons` intervals all hold together 95% of the time.
pub fn corrected_z(comparisons: usize) -> f64 {
    Normal::standard().inverse_cdf(1.0 - 0.025 / comparisons.max(1) as f64)
}

/// An estimate, with the bounds that hold the true value 95% of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Interval {
    pub(crate) fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    pub(crate) fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub(crate) fn shifted(self, by: f64) -> Self {
        Self { value: self.value + by, low: self.low + by, high: self.high + by }
    }

    /// The weighted sum of independent estimates.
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

    /// Where each is within its bounds, so is their median, however they depend on each other.
    pub(crate) fn median(all: &[Self]) -> Option<Self> {
        let middle = |part: fn(&Self) -> f64| median(all.iter().map(part));
        all.first()?;
        Some(Self { value: middle(|it| it.value), low: middle(|it| it.low), high: middle(|it| it.high) })
    }

    /// The difference, with bounds that hold however the two depend on each other.
    pub(crate) fn less(self, other: Self) -> Self {
        Self { value: self.value - other.value, low: self.low - other.high, high: self.high - other.low }
    }

    /// The sum without one of its terms.
    pub(crate) fn without(self, weight: f64, term: Interval) -> Self {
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

/// One side's games: how many it won, and how many had no winner.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    wins: f64,
    undecided: f64,
    games: f64,
}

impl Sample {
    pub fn new(wins: u64, undecided: u64, games: u64) -> Self {
        Self { wins: wins as f64, undecided: undecided as f64, games: games as f64 }
    }

    /// The same shares, as evidence worth only this many games.
    pub fn worth(self, games: u64) -> Self {
        let share = |count: f64| count * games as f64 / self.games.max(1.0);
        Self { wins: share(self.wins), undecided: share(self.undecided), games: games as f64 }
    }

    /// A game without a winner counts as half a win. `None` without games.
    pub fn score(self, z: f64) -> Option<Interval> {
        let Self { wins, undecided, games } = self;
        let (padding, padded_games) = (z * z / 2.0, games + z * z);
        let middle = (wins + padding + undecided / 2.0) / padded_games;
        let value = (wins + undecided / 2.0) / games;
        let variance = if undecided == 0.0 {
            // Wilson's interval.
            (wins * (1.0 - value) + padding / 2.0) / padded_games.powi(2)
        } else {
            ((wins + padding + undecided / 4.0) / padded_games - middle * middle) / padded_games
        };
        let (low, high) = (middle - z * variance.sqrt(), middle + z * variance.sqrt());
        (games > 0.0).then(|| Interval { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) })
    }

    pub fn win_rate(self) -> Option<Interval> {
        Self { undecided: 0.0, ..self }.score(Z95)
    }

    /// The score as if one more game had been drawn, which keeps it off 0 and 1.
    pub fn smoothed(self) -> f64 {
        (self.wins + self.undecided / 2.0 + 0.5) / (self.games + 1.0)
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
