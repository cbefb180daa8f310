//! The table in a terminal summary.

use anstyle::Style;

use crate::output::format::padded_cells;
use crate::output::styled::{self, Styled};
use crate::stats::Verdict;

/// A table for the terminal. A row of only one cell is the heading of a group, and may run across the columns.
#[derive(Default)]
pub struct TextTable {
    pub caption: Option<String>,
    /// The first row holds the headings. A heading with a line break in it takes several lines.
    pub rows: Vec<Vec<String>>,
    /// A `<` (left) or a `>` (right) for each column.
    pub alignment: String,
    pub footer: Option<String>,
    /// The cells that show a verdict, and get its colour. Each is an index into `rows`, and a column.
    pub verdicts: Vec<((usize, usize), Verdict)>,
}

impl TextTable {
    pub fn new(headings: &[&str], alignment: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let headings = headings.iter().map(|heading| heading.to_string()).collect();
        Self {
            rows: [headings].into_iter().chain(rows).collect(),
            alignment: alignment.into(),
            ..Self::default()
        }
    }

    /// Adds a row whose cell in `column` gets the colour of `verdict`.
    pub fn push_with_verdict(&mut self, row: Vec<String>, column: usize, verdict: Verdict) {
        self.verdicts.push(((self.rows.len(), column), verdict));
        self.rows.push(row);
    }

    /// The headings as rows of single lines. A short heading stands on the last of them.
    fn heading_rows(&self) -> Vec<Vec<String>> {
        let Some(headings) = self.rows.first() else { return Vec::new() };
        let height = headings.iter().map(|heading| heading.lines().count()).max().unwrap_or(0);
        let line_of =
            |heading: &String, from_the_last| heading.lines().nth_back(from_the_last).unwrap_or("").into();
        (0..height)
            .rev()
            .map(|line| headings.iter().map(|heading| line_of(heading, line)).collect())
            .collect()
    }

    /// Each line as its padded cells, with their styles.
    fn cells(&self) -> Vec<Vec<(Style, String)>> {
        let mut rows = self.heading_rows();
        let headings = rows.len();
        rows.extend(self.rows.iter().skip(1).cloned());
        let style = |line: usize, column: usize| {
            let Some(below) = line.checked_sub(headings) else { return styled::FAINT };
            let verdict = self.verdicts.iter().find(|(cell, _)| *cell == (below + 1, column));
            verdict.map_or(Style::new(), |(_, verdict)| styled::of_verdict(*verdict))
        };
        let body = padded_cells(&rows, &self.alignment).into_iter().enumerate().map(|(line, cells)| {
            cells.into_iter().enumerate().map(|(column, cell)| (style(line, column), cell)).collect()
        });
        let lines_of = |text: &Option<String>| -> Vec<_> {
            text.iter()
                .flat_map(|text| text.lines())
                .map(|line| vec![(Style::new(), line.to_owned())])
                .collect()
        };
        lines_of(&self.caption).into_iter().chain(body).chain(lines_of(&self.footer)).collect()
    }

    /// The table without colours.
    pub fn lines(&self) -> Vec<String> {
        self.cells().into_iter().map(|cells| cells.into_iter().map(|(_, cell)| cell).collect()).collect()
    }

    pub fn styled_lines(&self) -> Vec<Styled> {
        let line = |cells: Vec<(Style, String)>| {
            Styled::join(cells.iter().map(|(style, cell)| Styled::new(*style, cell)), "")
        };
        self.cells().into_iter().map(line).collect()
    }
}
