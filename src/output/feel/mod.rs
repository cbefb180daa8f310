//! The output of `evenhand feel`: its summary, page and CSV file, made from the [`Feel`] that the study
//! returns. `docs/feel.md` describes them.

mod charts;
mod measures;
mod summary;
mod table;

use std::io;
use std::path::Path;

use super::answer::{Answer, Figure, training_figures, what_was_played, write_figures};
use super::csv::Csv;
use crate::output::Styled;
use crate::study::feel::Feel;
use crate::study::{ResultFile, ResultWriter};
use crate::wording::counted;
use measures::{CSV_FILE, MEASURES, Measure};

const PAGE: &str = "feel.html";

pub const FILES: [ResultFile<Feel>; 3] = [
    ResultFile { name: CSV_FILE, write: matchups },
    ResultFile { name: "feel-summary.csv", write: figures },
    ResultFile { name: PAGE, write: |feel, out| answer(feel).page(out) },
];

pub fn text(feel: &Feel, folder: &Path) -> Styled {
    answer(feel).text(Some(&folder.join(PAGE)))
}

fn answer(feel: &Feel) -> Answer<'_> {
    let (run, matchups) = (&feel.run, feel.matchups.len());
    let scope = if matchups > 1 { counted(matchups, "matchup") } else { table::labels(feel).remove(0) };
    Answer {
        title: format!("How {} feels", run.name),
        warnings: summary::warning(feel).into_iter().collect(),
        played: what_was_played(&run.name, &scope, summary::pooled(feel).games, &run.spec)
            + ". Further games were played to estimate the chances of winning.",
        question: format!("How does {} feel to play?", run.name),
        headline: summary::headline(feel),
        details: summary::details(feel),
        tables: Some(Box::new(|room| table::table(feel, room).into_iter().collect())),
        charts: Some(Box::new(|| charts::all(feel))),
        highlights: summary::highlights(feel),
        input_notes: &run.notes,
        next: Some(summary::next_step(feel)),
        notes: summary::notes(feel),
        ..Answer::default()
    }
    .with_skill_warning(&feel.run.spec)
}

/// Writes the figures of all the matchups together.
fn figures(feel: &Feel, out: &mut ResultWriter) -> io::Result<()> {
    let whole = summary::pooled(feel);
    let share = |games: u64| games as f64 / whole.games as f64;
    let mut figures = vec![
        Figure::count("games", "", whole.games),
        Figure::exact("no_winner", "", share(whole.games - whole.decided)),
    ];
    figures.extend(
        MEASURES.iter().filter_map(|measure| Some(Figure::estimate(measure.column, "", measure.mean(feel)?))),
    );
    let events = feel.run.spec.game.events.iter().zip(&whole.events);
    figures.extend(events.map(|(event, games)| Figure::exact("games_with_event", event, share(*games))));
    figures.extend(training_figures(&feel.run.spec));
    write_figures(&figures, out)
}

fn matchups(feel: &Feel, out: &mut ResultWriter) -> io::Result<()> {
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
