//! What `feel` prints and writes. `docs/feel.md` describes it.

mod page;
mod summary;

use std::io::{self, Write};

use super::csv::Csv;
use super::format::whole_percent;
use crate::stats::Interval;
use crate::study::ResultFile;
use crate::study::feel::{Feel, MatchupFeel};
pub use summary::text;

const TABLE: &str = "feel.csv";
const PAGE: &str = "feel.html";

pub const FILES: [ResultFile<Feel>; 2] = [
    ResultFile { name: TABLE, write: table },
    ResultFile { name: PAGE, write: |feel, out| out.write_all(page::page(feel).as_bytes()) },
];

struct Measure {
    column: &'static str,
    heading: &'static str,
    meaning: &'static str,
    is_a_share: bool,
    of: fn(&MatchupFeel) -> Option<Interval>,
}

const MEASURES: [Measure; 7] = [
    Measure {
        column: "comebacks",
        heading: "comebacks",
        meaning: "The share of decided games whose winner once expected less than ⅓.",
        is_a_share: true,
        of: |it| it.figures.comebacks,
    },
    Measure {
        column: "lead_changes",
        heading: "lead changes",
        meaning: "How often in a game the favourite changes, ignoring small wobbles.",
        is_a_share: false,
        of: |it| it.figures.lead_changes,
    },
    Measure {
        column: "decided_at",
        heading: "decided at",
        meaning: "The share of a game gone by when its winner passes 90% for good.",
        is_a_share: true,
        of: |it| it.figures.decided_at,
    },
    Measure {
        column: "deal_luck",
        heading: "deal luck",
        meaning: "The share of the outcome's variance that the deal and the start explain.",
        is_a_share: true,
        of: |it| it.figures.deal_luck,
    },
    Measure {
        column: "real_choices",
        heading: "real choices",
        meaning: "The share of decisions in which the expert puts the best move 5 points or more above the worst.",
        is_a_share: true,
        of: |it| it.figures.real_choices,
    },
    Measure {
        column: "skill_greedy",
        heading: "skill over greedy",
        meaning: "The expert's score against greedy, playing each side in turn.",
        is_a_share: true,
        of: |it| it.skill[0],
    },
    Measure {
        column: "skill_random",
        heading: "skill over random",
        meaning: "The expert's score against random, playing each side in turn.",
        is_a_share: true,
        of: |it| it.skill[1],
    },
];

impl Measure {
    fn show(&self, value: f64) -> String {
        if self.is_a_share { whole_percent(value) } else { format!("{value:.1}") }
    }

    /// Over the matchups that have it.
    fn mean(&self, feel: &Feel) -> Option<f64> {
        let values: Vec<f64> = feel.matchups.iter().filter_map(|it| Some((self.of)(it)?.value)).collect();
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    }
}

fn table(feel: &Feel, out: &mut dyn Write) -> io::Result<()> {
    let outline = &feel.run.outline;
    let measures = MEASURES.map(|Measure { column, .. }| format!("{column} {column}_low {column}_high"));
    let columns = format!("matchup a b games {} calibration_error", measures.join(" "));
    let mut csv = Csv::new(out, &columns, &outline.axes)?;
    for (it, number) in feel.matchups.iter().zip(1..) {
        csv.number(number).texts(outline.names(it.matchup)).number(it.tally.games);
        for measure in &MEASURES {
            csv.interval((measure.of)(it));
        }
        csv.decimal(it.tally.calibration_error()).end_with(&outline.points[it.matchup.point].values)?;
    }
    csv.finish()
}
