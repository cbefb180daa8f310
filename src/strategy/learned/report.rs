//! What a training says about itself: how long it was, and how the player improved.

use serde::{Deserialize, Serialize};

use crate::stats::{Interval, Z95};

/// The course of one model's training. It is stored with the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingReport {
    /// The games that it trained on.
    pub games: u64,
    /// Those games as they count toward a cap, where a long game counts as several.
    pub work: u64,
    /// Whether it stopped because it had stopped improving, and not at its cap. `None` if the number of games was given.
    pub has_settled: Option<bool>,
    pub curve: Vec<CurvePoint>,
}

/// How well the player played part of the way through its training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The games that it had trained on by then.
    pub games: u64,
    /// How much more the finished player scores in its place.
    pub shortfall: f32,
}

/// How much more one player scored than another, over deals that both played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gain {
    deals: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Gain {
    /// Adds the difference between the two players' scores in one deal.
    pub fn add(&mut self, difference: f32) {
        self.merge(Self {
            deals: 1.0,
            sum: difference.into(),
            sum_of_squares: f64::from(difference * difference),
        });
    }

    pub fn merge(&mut self, other: Self) {
        self.deals += other.deals;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [self.deals, self.sum, self.sum_of_squares].map(f64::to_le_bytes).concat()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[deals, sum, sum_of_squares], []) = bytes.as_chunks() else { return None };
        let [deals, sum, sum_of_squares] = [deals, sum, sum_of_squares].map(f64::from_le_bytes);
        Some(Self { deals, sum, sum_of_squares })
    }

    pub fn mean(self) -> f32 {
        (self.sum / self.deals) as f32
    }

    /// The mean with its 95% interval. One more deal at each extreme keeps a few deals from seeming sure.
    pub fn interval(self) -> Interval {
        let (value, deals) = (self.sum / self.deals, self.deals + 2.0);
        let variance = (self.sum_of_squares + 2.0) / deals - (self.sum / deals).powi(2);
        let half_width = Z95 * (variance / deals).sqrt();
        Interval { value, low: value - half_width, high: value + half_width }
    }
}
