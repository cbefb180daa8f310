//! Renders an [`Answer`] as a terminal summary, which is meant to be scanned: any warning, what was played, the
//! answer, a table, a few labelled lines, and one next step.

use std::path::Path;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{Answer, NextStep, Note};
use crate::output::format::{SCREEN_WIDTH, wrapped, wrapped_to};
use crate::output::styled::{self, Styled};
use crate::wording::counted;

/// The lines that a summary aims for, which is the height of a classic terminal.
const USUAL_HEIGHT: usize = 24;
/// The lines that a summary may take, which is the height of a new terminal window on Windows.
const MAX_HEIGHT: usize = 30;
/// The tables get at least this many lines, even if that takes the summary past its usual height.
const MIN_TABLE_HEIGHT: usize = 12;
const MAX_INPUT_NOTES: usize = 2;
/// The width of the column of labels.
const LABEL_WIDTH: usize = 12;

impl Answer<'_> {
    /// The summary. `page` is the path of the answer's page, if one was written.
    pub fn text(&self, page: Option<&Path>) -> Styled {
        let opening = self.opening();
        let closing = self.closing(page);
        let mut highlights: Vec<_> = self.highlights.iter().map(|it| labelled(it.label, &it.text)).collect();
        let height_without_tables = |highlights: &[Vec<Styled>]| {
            let blank_lines = 2;
            opening.len() + highlights.iter().map(Vec::len).sum::<usize>() + closing.len() + blank_lines
        };
        let room = USUAL_HEIGHT.saturating_sub(height_without_tables(&highlights)).max(MIN_TABLE_HEIGHT);
        let mut tables = self.table_lines(room);
        if !self.is_unabridged {
            // The page has every highlight, so the least important ones give way first, and then the tables.
            while !self.keeps_every_highlight
                && height_without_tables(&highlights) + tables.len() > MAX_HEIGHT
                && highlights.pop().is_some()
            {}
            let room_left = MAX_HEIGHT.saturating_sub(height_without_tables(&highlights));
            if tables.len() > room_left {
                tables = self.table_lines(room_left);
            }
        }
        let parts = [opening, tables, self.further_lines(), [highlights.concat(), closing].concat()];
        let parts = parts.into_iter().filter(|lines| !lines.is_empty());
        Styled::join(parts.map(|lines| Styled::join(lines, "\n")), "\n\n")
    }

    /// The warnings, what was played, and the answer.
    fn opening(&self) -> Vec<Styled> {
        let mut lines = Vec::new();
        for warning in self.all_warnings() {
            lines.extend(paragraph(styled::WARNING, &format!("Warning: {warning}")));
        }
        if !self.played.is_empty() {
            lines.extend(paragraph(styled::FAINT, &self.played));
        }
        if !lines.is_empty() {
            lines.push(Styled::default());
        }
        lines.extend(paragraph(styled::HEADLINE, &self.headline));
        lines.extend(self.details.iter().flat_map(|detail| paragraph(Style::new(), detail)));
        lines
    }

    fn table_lines(&self, room: usize) -> Vec<Styled> {
        let tables = self.tables.iter().flat_map(|tables| tables(room));
        tables.map(|table| table.styled_lines()).collect::<Vec<_>>().join(&Styled::default())
    }

    /// The findings and notes, which an abridged summary leaves to the page.
    fn further_lines(&self) -> Vec<Styled> {
        let mut lines = Vec::new();
        if self.is_unabridged {
            lines.extend(self.findings.iter().flat_map(|finding| paragraph(Style::new(), finding)));
            for Note { text, command } in &self.notes {
                lines.extend(paragraph(Style::new(), text));
                lines.extend(command.iter().map(|command| format!("  Try: {command}").into()));
            }
        }
        lines
    }

    /// The notes on the input, the next step, and where the page is.
    fn closing(&self, page: Option<&Path>) -> Vec<Styled> {
        let mut lines = Vec::new();
        let shown = if self.is_unabridged { usize::MAX } else { MAX_INPUT_NOTES };
        let notes = self.minor_input_notes();
        for (position, note) in notes.iter().take(shown).enumerate() {
            lines.extend(labelled(if position == 0 { "Input" } else { "" }, note));
        }
        if let more @ 1.. = notes.len().saturating_sub(shown) {
            let place = if page.is_some() { "the report" } else { "--dry-run" };
            lines.extend(labelled("", &format!("… and {}: see {place}.", counted(more, "more note"))));
        }
        if let Some(NextStep { text, command }) = &self.next {
            // A command is never wrapped, so that it can be copied.
            match command.as_ref().map(|command| (command, format!("{text} {command}"))) {
                Some((_, line)) if LABEL_WIDTH + line.width() <= SCREEN_WIDTH => {
                    lines.push(label("Next") + line)
                }
                Some((command, _)) => {
                    lines.extend(labelled("Next", text));
                    lines.push(label("") + command.as_str());
                }
                None => lines.extend(labelled("Next", text)),
            }
        }
        lines.extend(page.map(|page| label("Report") + page.display().to_string()));
        lines
    }
}

fn paragraph(style: Style, text: &str) -> Vec<Styled> {
    wrapped(text).lines().map(|line| Styled::new(style, line)).collect()
}

/// A label, padded to the width of its column.
fn label(text: &str) -> Styled {
    Styled::new(styled::LABEL, text) + " ".repeat(LABEL_WIDTH.saturating_sub(text.width()).max(1))
}

/// A text beside its label, wrapped within its column.
fn labelled(name: &str, text: &str) -> Vec<Styled> {
    let text = wrapped_to(SCREEN_WIDTH - LABEL_WIDTH, text);
    text.lines().enumerate().map(|(number, line)| label(if number == 0 { name } else { "" }) + line).collect()
}
