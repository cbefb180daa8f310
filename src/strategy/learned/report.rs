//! What a training says about itself: how long it was, and how the player improved.

use serde::{Deserialize, Serialize};

/// The course of one model's training. It is stored with the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingReport {
    /// The games that it trained on.
    pub games: u64,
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
