//! Widens intervals by the spread within an ensemble. A learned strategy is an ensemble of players that were
//! trained separately. Their results differ by more than sampling noise explains, so every interval on a
//! learned strategy includes that spread.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Interval;

/// How many separately trained players make up a learned strategy.
pub const ENSEMBLE_SIZE: usize = 8;

/// Which player of an ensemble plays the game with this number. Each plays two games in a row, so that it
/// goes both first and second.
pub fn ensemble_member_of(game: u64) -> usize {
    (game / 2 % ENSEMBLE_SIZE as u64) as usize
}

impl Interval {
    /// Widens this interval to Student's t interval for the mean of `by_player`, where that is wider.
    /// `by_player` holds the same figure from each player's own games. With fewer than two, the interval is
    /// unchanged.
    pub fn with_spread(self, by_player: &[f64], z: f64) -> Self {
        let count = by_player.len() as f64;
        let Ok(students) = StudentsT::new(0.0, 1.0, count - 1.0) else { return self };
        let mean = by_player.iter().sum::<f64>() / count;
        let variance = by_player.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let half_width = students.inverse_cdf(Normal::standard().cdf(z)) * (variance / count).sqrt();
        Self {
            low: self.low.min(self.value - half_width),
            high: self.high.max(self.value + half_width),
            ..self
        }
    }

    /// Clips the bounds to the range of a score or a rate.
    pub fn within_0_and_1(self) -> Self {
        Self { low: self.low.max(0.0), high: self.high.min(1.0), ..self }
    }
}
