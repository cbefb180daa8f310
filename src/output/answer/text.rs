//! Renders an [`Answer`] as a terminal summary: the headline and details, the tables, and then the findings
//! and notes.

use std::path::Path;

use super::{Answer, Note, TextTable};
use crate::output::format::{aligned, wrapped};
use crate::wording::counted;

/// The height of a new terminal window on Windows. Tables are abridged to keep the summary within it.
const SCREEN_HEIGHT: usize = 30;
const MAX_INPUT_NOTES: usize = 6;

impl Answer<'_> {
    /// The summary. `page` is the path of the answer's page, if one was written.
    pub fn text(&self, page: Option<&Path>) -> String {
        let above: Vec<_> = [self.headline.clone()]
            .into_iter()
            .chain(self.details.iter().map(|detail| wrapped(detail)))
            .collect();
        let mut below: Vec<String> = self.findings.iter().map(|finding| wrapped(finding)).collect();
        below.extend(
            self.input_notes.iter().take(MAX_INPUT_NOTES).map(|note| wrapped(&format!("Note: {note}"))),
        );
        if let more @ 1.. = self.input_notes.len().saturating_sub(MAX_INPUT_NOTES) {
            below.push(format!(
                "… and {} on the input; --dry-run lists them all.",
                counted(more, "more note")
            ));
        }
        for Note { text, remedy } in &self.notes {
            below.push(wrapped(text));
            below.extend(remedy.iter().map(|(word, command)| format!("  {word}: {command}")));
        }
        below.extend(page.map(|page| format!("Charts: {}", page.display())));

        let [above, below] = [above, below].map(|lines| lines.join("\n"));
        let room = SCREEN_HEIGHT.saturating_sub(above.lines().count() + below.lines().count() + 2);
        let tables = self.tables.iter().flat_map(|tables| tables(room)).map(|table| table.lines().join("\n"));
        let parts = [above].into_iter().chain(tables).chain([below]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

impl TextTable {
    pub fn lines(&self) -> Vec<String> {
        self.caption
            .clone()
            .into_iter()
            .chain(aligned(&self.rows, &self.alignment))
            .chain(self.footer.clone())
            .collect()
    }
}
