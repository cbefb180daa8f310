//! The file `meta.json`: what `meta` was asked, and its verdict on each card. It is stored so that a later
//! `meta`, or `diff`, can tell what moved.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Run;
use super::stored::read_if_there;
use crate::error::{Place, Result};
use crate::stats::Interval;

pub const META: &str = "meta.json";
/// The `meta.json` that the latest one replaced.
pub const PREVIOUS_META: &str = "previous-meta.json";

/// The content of `meta.json`.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredMeta {
    /// What was asked. This run has no games.
    pub run: Run,
    /// The verdict on each card of each pool.
    pub picks: Vec<StoredPick>,
    /// Where there are two pools, the first one's name and the score of its mix of builds.
    pub score: Option<(String, StoredInterval)>,
}

/// What `meta` found for one card in one pool.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredPick {
    pub pool: String,
    pub card: String,
    pub cost: Option<f64>,
    /// The score that a player loses by doing without the card. Below 0, it is what a player loses by taking
    /// the card. `None` where the budget leaves no choice.
    pub edge: Option<StoredInterval>,
    pub verdict: String,
}

/// An interval as it is stored: the value, the low bound and the high bound. Having this type spares the
/// public [`Interval`] from promising a stored form.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredInterval([f64; 3]);

impl StoredInterval {
    pub fn new(Interval { value, low, high }: Interval) -> Self {
        Self([value, low, high])
    }

    pub fn interval(self) -> Interval {
        let [value, low, high] = self.0;
        Interval { value, low, high }
    }
}

impl StoredMeta {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

    /// Reads a `meta.json`, and refuses a damaged one. Returns `None` where there is no such file.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = read_if_there(path)? else { return Ok(None) };
        let at = Place::whole(path.display());
        let damaged = |cause: serde_json::Error| {
            at.error(format!("this file is damaged: {cause}"))
                .help("restore it from a copy, or run `meta` again")
        };
        let kept: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        Run::parse(&serde_json::to_vec(&kept.run).map_err(damaged)?, &at)?;
        Ok(Some(kept))
    }
}
