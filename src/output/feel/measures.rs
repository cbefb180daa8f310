//! The table of the measures that `feel` reports. The summary, the charts and the CSV file all iterate over
//! it.

use crate::output::answer::chart::Unit;
use crate::output::format::{percent, plus_minus};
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
        meaning: "how often the winner once had less than a one-in-three chance",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.comebacks,
    },
    Measure {
        column: "lead_changes",
        heading: "lead changes",
        meaning: "how many times in a game the favourite changes",
        unit: Unit::Count,
        value_of: |matchup| matchup.figures.lead_changes,
    },
    Measure {
        column: "decided_at",
        heading: "decided at",
        meaning: "how far into a game the winner is all but certain",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.decided_at,
    },
    Measure {
        column: "deal_luck",
        heading: "deal luck",
        meaning: "how much of the result comes from the deal and who starts",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.deal_luck,
    },
    Measure {
        column: "real_choices",
        heading: "real choices",
        meaning: "how many decisions are worth five points of win rate or more",
        unit: Unit::Share,
        value_of: |matchup| matchup.figures.real_choices,
    },
    Measure {
        column: "skill_greedy",
        heading: "skill over greedy",
        meaning: "the win rate of expert against greedy",
        unit: Unit::Share,
        value_of: |matchup| matchup.skill[0],
    },
    Measure {
        column: "skill_random",
        heading: "skill over random",
        meaning: "the win rate of expert against random",
        unit: Unit::Share,
        value_of: |matchup| matchup.skill[1],
    },
];

impl Measure {
    /// The mean over the matchups in which this was measured.
    pub fn mean(&self, feel: &Feel) -> Option<Interval> {
        let figures: Vec<Interval> = feel.matchups.iter().filter_map(self.value_of).collect();
        let weight = 1.0 / figures.len() as f64;
        (!figures.is_empty()).then(|| Interval::combine(figures.iter().map(|figure| (weight, *figure))))
    }

    /// A value of this measure, such as `19.7%` or `0.52`.
    pub fn show(&self, value: f64) -> String {
        if matches!(self.unit, Unit::Count) { format!("{value:.2}") } else { percent(value) }
    }

    /// A margin of error of this measure, rounded up.
    pub fn show_margin(&self, half_width: f64) -> String {
        match self.unit {
            Unit::Count => format!("±{:.2}", (half_width * 100.0).ceil() / 100.0),
            _ => plus_minus(half_width),
        }
    }
}
