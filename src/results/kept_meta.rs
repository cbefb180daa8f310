//! `meta.json`: what `meta` was asked and what it made of each card, for a later one to be compared with.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Run;
use super::stored::read_if_there;
use crate::error::{Place, Result};
use crate::stats::Interval;

pub const META: &str = "meta.json";
/// The one that it replaced.
pub const PREVIOUS_META: &str = "previous-meta.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptMeta {
    /// It holds no games.
    pub run: Run,
    pub picks: Vec<KeptPick>,
    /// Of two pools: the first one's name, and its mix's score.
    pub score: Option<(String, Bounded)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptPick {
    pub pool: String,
    pub card: String,
    pub cost: Option<f64>,
    /// What it costs to do without the card or, below 0, to take it.
    pub edge: Option<Bounded>,
    pub verdict: String,
}

/// So that the public [`Interval`] need not promise a stored form.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bounded([f64; 3]);

impl Bounded {
    pub fn new(Interval { value, low, high }: Interval) -> Self {
        Self([value, low, high])
    }

    pub fn interval(self) -> Interval {
        let [value, low, high] = self.0;
        Interval { value, low, high }
    }
}

impl KeptMeta {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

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
