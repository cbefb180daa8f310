//! The output of `evenhand cross-check`: its summary, page and CSV file, made from the [`CrossCheck`] that
//! the study returns. `docs/cross-check.md` describes them.

mod charts;
mod summary;

use std::io::{self, Write};
use std::path::Path;

use super::answer::Answer;
use super::csv::Csv;
use crate::output::Styled;
use crate::study::ResultFile;
use crate::study::cross_check::CrossCheck;
use summary::CSV_FILE;

const PAGE: &str = "cross-check.html";

pub const FILES: [ResultFile<CrossCheck>; 2] = [
    ResultFile { name: CSV_FILE, write: table },
    ResultFile { name: PAGE, write: |checked, out| answer(checked).page(out) },
];

pub fn text(checked: &CrossCheck, folder: &Path) -> Styled {
    answer(checked).text(Some(&folder.join(PAGE)))
}

fn answer(checked: &CrossCheck) -> Answer<'_> {
    let run = &checked.given.run;
    Answer {
        title: format!("{} cross-checked", run.name),
        question: run.spec.about.clone(),
        headline: summary::headline(checked),
        details: summary::details(checked),
        tables: Some(Box::new(|_| vec![summary::table(checked)])),
        charts: Some(Box::new(|| vec![Some(charts::effects(checked)), charts::edges(checked)])),
        findings: Vec::new(),
        input_notes: &run.notes,
        notes: summary::notes(checked),
        ..Answer::default()
    }
    .with_skill_warning(&run.spec)
}

fn table(checked: &CrossCheck, out: &mut dyn Write) -> io::Result<()> {
    let axes = &checked.given.spec().axes;
    let columns = "change side games score score_low score_high edge edge_low edge_high verdict holds \
                   effect effect_low effect_high came_into_play";
    let mut csv = Csv::new(out, columns, axes)?;
    for check in &checked.checks {
        for finding in &check.findings {
            let (standing, values) = (&finding.standing, &check.spec.points[finding.point].values);
            let value = |axis: &String| {
                let position = check.spec.axes.iter().position(|name| name == axis);
                position.map(|position| values[position].clone()).unwrap_or_default()
            };
            csv.texts([&check.change, &finding.side]).number(standing.games);
            csv.interval(standing.score).interval(standing.edge);
            csv.texts([standing.verdict.name(), finding.holds.name()]).interval(finding.effect);
            csv.text(if finding.came_into_play { "yes" } else { "no" });
            csv.end_with(&axes.iter().map(value).collect::<Vec<_>>())?;
        }
    }
    csv.finish()
}
