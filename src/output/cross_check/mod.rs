//! What `cross-check` prints and writes. `docs/cross-check.md` describes it.

mod page;
mod summary;

use std::io::{self, Write};

use super::csv::Csv;
use crate::study::ResultFile;
use crate::study::cross_check::CrossCheck;
pub use summary::text;

const TABLE: &str = "cross-check.csv";
const PAGE: &str = "cross-check.html";

pub const FILES: [ResultFile<CrossCheck>; 2] = [
    ResultFile { name: TABLE, write: table },
    ResultFile { name: PAGE, write: |checked, out| out.write_all(page::page(checked).as_bytes()) },
];

fn table(checked: &CrossCheck, out: &mut dyn Write) -> io::Result<()> {
    let axes = &checked.given.outline().axes;
    let columns = "change side games score score_low score_high edge edge_low edge_high verdict holds \
                   effect effect_low effect_high came_into_play";
    let mut csv = Csv::new(out, columns, axes)?;
    for check in &checked.checks {
        for finding in &check.findings {
            let (standing, values) = (&finding.standing, &check.outline.points[finding.point].values);
            let value = |axis: &String| {
                let position = check.outline.axes.iter().position(|it| it == axis);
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
