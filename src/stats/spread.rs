//! A learned strategy is several players that practised apart. Their answers differ by more than the dice
//! explain, and that belongs in every interval.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Interval;

pub const PLAYERS: usize = 8;

/// Each takes two games in a row, so that it meets both starters.
pub fn player_of(game: u64) -> usize {
    (game / 2 % PLAYERS as u64) as usize
}

impl Interval {
    /// Widened, where need be, to Student's interval for the mean of the same figure from each player.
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

    /// For a score or a rate.
    pub fn within_0_and_1(self) -> Self {
        Self { low: self.low.max(0.0), high: self.high.min(1.0), ..self }
    }
}
