//! How often a side was offered each option of each decision, and how often and when it chose that option.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::add_counts;

/// The last turn of each period of a game but the last period, which has no end.
pub const PERIOD_ENDS: [u32; 11] = [1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64];

/// The counts of a side's choices, by the names of the decision and of the option.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices(pub BTreeMap<String, BTreeMap<String, OptionTally>>);

/// The counts for one option. Only a choice between several options counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OptionTally {
    pub all: Offers,
    /// The part of `all` that is from games which the side won, alone or with others.
    pub in_wins: Offers,
    pub in_losses: Offers,
    /// The sum of the turns in which the option was chosen.
    pub turns: u64,
    /// How often the option was chosen in each period of a game: see [`PERIOD_ENDS`].
    pub by_period: Vec<u64>,
}

/// How often an option was on offer, and how often it was chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offers {
    pub offered: u64,
    pub chosen: u64,
}

impl Offers {
    pub fn add(&mut self, other: Self) {
        self.offered = self.offered.saturating_add(other.offered);
        self.chosen = self.chosen.saturating_add(other.chosen);
    }

    pub fn pick_rate(self) -> Option<f64> {
        (self.offered > 0).then(|| self.chosen as f64 / self.offered as f64)
    }
}

impl OptionTally {
    pub fn add(&mut self, other: &Self) {
        self.all.add(other.all);
        self.in_wins.add(other.in_wins);
        self.in_losses.add(other.in_losses);
        self.turns = self.turns.saturating_add(other.turns);
        add_counts(&mut self.by_period, &other.by_period);
    }

    pub fn mean_turn(&self) -> Option<f64> {
        (self.all.chosen > 0).then(|| self.turns as f64 / self.all.chosen as f64)
    }
}

impl Choices {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        for (decision, options) in &other.0 {
            let sums = self.0.entry(decision.clone()).or_default();
            for (option, counts) in options {
                sums.entry(option.clone()).or_default().add(counts);
            }
        }
    }

    /// The names of the decisions that have offered an option of this name.
    pub fn decisions_that_offer<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(_, options)| options.contains_key(option)).map(|(name, _)| name.as_str())
    }
}
