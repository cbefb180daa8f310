//! How a study tells its caller how far it has come, and how the caller stops it.

use std::time::Duration;

use crate::error::Error;
use crate::study::Estimate;

/// It is called on the thread that started the study.
pub trait Monitor {
    /// Called as each stage begins, and then many times a second.
    fn progress(&self, progress: &Progress);

    /// Something that the user must hear even in a quiet run, such as where a file of theirs went.
    fn warn(&self, warning: &str);

    fn is_cancelled(&self) -> bool;

    fn stop_if_cancelled(&self) -> Result<(), Stop> {
        if self.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }
}

pub struct Progress<'a> {
    pub stage: &'a str,
    /// The stage's games so far.
    pub played: u64,
    /// Falls as matchups reach their precision.
    pub planned: u64,
    /// This and the rest are of the whole job.
    pub time_spent: Duration,
    pub games_a_second: Option<f64>,
    pub time_left: Option<Estimate>,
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
