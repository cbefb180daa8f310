//! The output of `evenhand feel`: its summary, page and CSV file, made from the [`Feel`] that the study
//! returns. `docs/feel.md` describes them.

mod charts;
mod measures;
mod summary;

use std::io::{self, Write};
use std::path::Path;

use super::answer::Answer;
use super::csv::Csv;
use crate::study::ResultFile;
use crate::study::feel::Feel;
use measures::{MEASURES, Measure, TABLE};

const PAGE: &str = "feel.html";

pub const FILES: [ResultFile<Feel>; 2] = [
    ResultFile { name: TABLE, write: table },
    ResultFile { name: PAGE, write: |feel, out| answer(feel).page(out) },
];

pub fn text(feel: &Feel, folder: &Path) -> String {
    answer(feel).text(Some(&folder.join(PAGE)))
}

fn answer(feel: &Feel) -> Answer<'_> {
    Answer {
        title: format!("How {} feels", feel.run.name),
        question: format!("How does {} feel to play?", feel.run.name),
        headline: summary::headline(feel),
        details: summary::details(feel),
        tables: Some(Box::new(|_| {
            (feel.matchups.len() > 1).then(|| summary::table(feel)).into_iter().collect()
        })),
        charts: Some(Box::new(|| charts::all(feel))),
        findings: Vec::new(),
        on_the_input: &feel.run.notes,
        notes: summary::notes(feel),
        ..Answer::default()
    }
    .warned(&feel.run.outline)
}

fn table(feel: &Feel, out: &mut dyn Write) -> io::Result<()> {
    let outline = &feel.run.outline;
    let measures = MEASURES.map(|Measure { column, .. }| format!("{column} {column}_low {column}_high"));
    let columns = format!("matchup a b games {} calibration_error", measures.join(" "));
    let mut csv = Csv::new(out, &columns, &outline.axes)?;
    for (measured, number) in feel.matchups.iter().zip(1..) {
        csv.number(number).texts(outline.names(measured.matchup)).number(measured.tally.games);
        for measure in &MEASURES {
            csv.interval((measure.of)(measured));
        }
        csv.decimal(measured.tally.calibration_error())
            .end_with(&outline.points[measured.matchup.point].values)?;
    }
    csv.finish()
}
