//! The table of the measures that `feel` reports. The summary, the charts and the CSV file all iterate over
//! it.

use crate::output::answer::chart::Unit;
use crate::stats::Interval;
use crate::study::feel::{Feel, MatchupFeel};

pub const CSV_FILE: &str = "feel.csv";

/// One measure of how a game feels, with its CSV column and the words that explain it.
pub struct Measure {
    pub column: &'static str,
    pub heading: &'static str,
    pub meaning: &'static str,
    pub unit: Unit,
    /// Reads the measure from a matchup's results, or returns `None` if it was not measured there.
    pub value_of: fn(&MatchupFeel) -> Option<Interval>,
}

pub const MEASURES: [Measure; 7] = [
    Measure {
        column: "comebacks",
        heading: "comebacks",
        meaning: "The share of decided games whose winner once expected less than ⅓.",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.comebacks,
    },
    Measure {
        column: "lead_changes",
        heading: "lead changes",
        meaning: "How often in a game the favourite changes, ignoring small wobbles.",
        unit: Unit::Count,
        value_of: |matchup| matchup.figures.lead_changes,
    },
    Measure {
        column: "decided_at",
        heading: "decided at",
        meaning: "The share of a game gone by when its winner passes 90% for good.",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.decided_at,
    },
    Measure {
        column: "deal_luck",
        heading: "deal luck",
        meaning: "The share of the outcome's variance that the deal and the start explain.",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.deal_luck,
    },
    Measure {
        column: "real_choices",
        heading: "real choices",
        meaning: "The share of decisions in which the expert puts the best move 5 points or more above the worst.",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.real_choices,
    },
    Measure {
        column: "skill_greedy",
        heading: "skill over greedy",
        meaning: "The expert's score against greedy, playing each side in turn.",
        unit: Unit::Share,
        value_of: |matchup| matchup.skill[0],
    },
    Measure {
        column: "skill_random",
        heading: "skill over random",
        meaning: "The expert's score against random, playing each side in turn.",
        unit: Unit::Share,
        value_of: |matchup| matchup.skill[1],
    },
];

impl Measure {
    /// The mean over the matchups in which this was measured.
    pub fn mean(&self, feel: &Feel) -> Option<f64> {
        let values: Vec<f64> =
            feel.matchups.iter().filter_map(|matchup| Some((self.value_of)(matchup)?.value)).collect();
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    }
}
