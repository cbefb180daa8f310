//! A shard is one machine's part of a run, as given by `--shard I/N`. It plays one consecutive range of every
//! matchup's games, and `merge` adds the shards' tallies together.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::input::limits;
use crate::wording::thousands;

/// Part `number` of a run that is split into `of` parts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part this is, counted from 1.
    pub number: u64,
    pub of: u64,
}

impl Shard {
    /// A run that is not split.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// Whether the numbers are in range. Those of a damaged file may not be.
    pub fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.number) && self.of <= limits::SHARDS
    }

    /// The numbers of the games that this shard plays, of a matchup that has `games` in all.
    pub fn games(self, games: u64) -> Range<u64> {
        games * (self.number - 1) / self.of..games * self.number / self.of
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, of)| Some((number.trim().parse().ok()?, of.trim().parse().ok()?)));
        match numbers.map(|(number, of)| Self { number, of }) {
            Some(shard) if shard.is_valid() => Ok(shard),
            Some(shard) if shard.of > limits::SHARDS => {
                Err(format!("{} shards: the limit is {}", thousands(shard.of), thousands(limits::SHARDS)))
            }
            _ => Err("write I/N with I from 1 to N, such as 2/8".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
