//! How a study tells its caller how far it has come, and how the caller stops it.
//!
//! Studies print nothing themselves. The command line's `Console` is the usual [`Monitor`].

use std::time::Duration;

use crate::error::Error;
use crate::study::Estimate;

/// Receives a study's progress and warnings, and can cancel the study. Its methods are called on the thread
/// that started the study.
pub trait Monitor {
    /// Called as each stage begins, and then many times a second.
    fn progress(&self, progress: &Progress);

    /// Reports something that the user must hear even in a quiet run, such as where a file of theirs went.
    fn warn(&self, warning: &str);

    /// Whether the study should stop. This is asked many times a second.
    fn is_cancelled(&self) -> bool;

    fn stop_if_cancelled(&self) -> Result<(), Stop> {
        if self.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }
}

/// How far the current stage, and the whole job, have come.
pub struct Progress<'a> {
    /// The stage's name, as the user sees it.
    pub stage: &'a str,
    /// The stage's games so far.
    pub played: u64,
    /// The games that the stage will play. This falls as matchups reach their precision.
    pub planned: u64,
    /// The time that the whole job has taken so far.
    pub time_spent: Duration,
    /// The whole job's rate; `None` until enough games have been timed.
    pub games_a_second: Option<f64>,
    /// The time left for the whole job; `None` until it can be estimated.
    pub time_left: Option<Estimate>,
    /// In training, the win rate that a player gained on its earlier self at the latest comparison.
    pub latest_gain: Option<f64>,
}

/// Why a study ended early.
#[derive(Debug)]
pub enum Stop {
    Cancelled,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
