//! The output of `evenhand cross-check`: its summary, page and CSV file, made from the [`CrossCheck`] that
//! the study returns. `docs/cross-check.md` describes them.

mod charts;
mod summary;

use std::io;
use std::path::Path;

use super::answer::{Answer, Figure, training_figures, what_was_played, write_figures};
use super::csv::Csv;
use super::run::target_figures;
use crate::output::Styled;
use crate::study::cross_check::CrossCheck;
use crate::study::{ResultFile, ResultWriter};
use crate::wording::counted;
use summary::{CSV_FILE, Outcome};

const PAGE: &str = "cross-check.html";

pub const FILES: [ResultFile<CrossCheck>; 3] = [
    ResultFile { name: CSV_FILE, write: table },
    ResultFile { name: "cross-check-summary.csv", write: figures },
    ResultFile { name: PAGE, write: |checked, out| answer(checked).page(out) },
];

pub fn text(checked: &CrossCheck, folder: &Path) -> Styled {
    answer(checked).text(Some(&folder.join(PAGE)))
}

fn answer(checked: &CrossCheck) -> Answer<'_> {
    let run = &checked.given.run;
    Answer {
        title: format!("{} cross-checked", run.name),
        played: what_was_played(
            &run.name,
            &counted(checked.checks.len(), "change"),
            games(checked),
            &run.spec,
        ),
        question: run.spec.about.clone(),
        headline: summary::headline(checked),
        details: summary::details(checked),
        tables: Some(Box::new(|room| vec![summary::table(checked, room)])),
        charts: Some(Box::new(|| vec![Some(charts::effects(checked)), charts::edges(checked)])),
        highlights: summary::highlights(checked),
        next: Some(summary::next_step(checked)),
        findings: summary::findings(checked),
        input_notes: &run.notes,
        notes: summary::notes(checked),
        ..Answer::default()
    }
    .with_skill_warning(&run.spec)
}

/// The games of the original scenario and of all the changes.
fn games(checked: &CrossCheck) -> u64 {
    let original = checked.given.run.tallies.iter().map(|tally| tally.games);
    original.chain(checked.checks.iter().map(|check| check.games)).sum()
}

/// Writes the counts, and the figures of the original answer.
fn figures(checked: &CrossCheck, out: &mut ResultWriter) -> io::Result<()> {
    let mut figures = vec![
        Figure::count("games", "", games(checked)),
        Figure::count("changes", "", checked.checks.len() as u64),
    ];
    figures.extend(
        Outcome::ALL
            .map(|outcome| Figure::count("changes", outcome.name(), outcome.checks(checked).count() as u64)),
    );
    for (point, side, standing) in checked.given.standings() {
        let setting = checked.given.spec().describe_point(point);
        let subject = if setting.is_empty() { side.to_owned() } else { format!("{side}, {setting}") };
        figures.push(Figure::estimate("original_win_rate", &subject, standing.score));
        figures.push(Figure::estimate("original_vs_baseline", &subject, standing.edge));
    }
    figures.extend(target_figures(&checked.given));
    figures.extend(training_figures(checked.given.spec()));
    write_figures(&figures, out)
}

fn table(checked: &CrossCheck, out: &mut ResultWriter) -> io::Result<()> {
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
