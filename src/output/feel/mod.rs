//! The output of `evenhand feel`: its summary, page and CSV file, made from the [`Feel`] that the study
//! returns. `docs/feel.md` describes them.

mod charts;
mod measures;
mod summary;

use std::io::{self, Write};
use std::path::Path;

use super::answer::Answer;
use super::csv::Csv;
use crate::output::Styled;
use crate::study::ResultFile;
use crate::study::feel::Feel;
use measures::{CSV_FILE, MEASURES, Measure};

const PAGE: &str = "feel.html";

pub const FILES: [ResultFile<Feel>; 2] = [
    ResultFile { name: CSV_FILE, write: table },
    ResultFile { name: PAGE, write: |feel, out| answer(feel).page(out) },
];

pub fn text(feel: &Feel, folder: &Path) -> Styled {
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
        input_notes: &feel.run.notes,
        notes: summary::notes(feel),
        ..Answer::default()
    }
    .with_skill_warning(&feel.run.spec)
}

fn table(feel: &Feel, out: &mut dyn Write) -> io::Result<()> {
    let spec = &feel.run.spec;
    let measures = MEASURES.map(|Measure { column, .. }| format!("{column} {column}_low {column}_high"));
    let columns = format!("matchup a b games {} calibration_error", measures.join(" "));
    let mut csv = Csv::new(out, &columns, &spec.axes)?;
    for (measured, number) in feel.matchups.iter().zip(1..) {
        csv.number(number).texts(spec.names(measured.matchup)).number(measured.tally.games);
        for measure in &MEASURES {
            csv.interval((measure.value_of)(measured));
        }
        csv.decimal(measured.tally.calibration_error())
            .end_with(&spec.points[measured.matchup.point].values)?;
    }
    csv.finish()
}
