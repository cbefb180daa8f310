//! A sheet as delimited text again, with some cells changed.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Entry, Schema, as_number, delimited, tabs, workbook};
use crate::error::Result;
use crate::input::text;

/// New texts, by tab, row and column.
#[derive(Default)]
pub struct Changes(HashMap<Arc<str>, HashMap<(u32, u32), String>>);

impl Changes {
    pub fn set(&mut self, entry: &Entry, key: &str, text: String) {
        let cells = self.0.entry(entry.header.tab.clone()).or_default();
        cells.extend(entry.header.column(key).map(|column| ((entry.row.number, column), text)));
    }
}

/// Delimited text keeps all else as it was typed. A workbook gives the tabs that hold `entries`, one under another.
pub fn rewritten<'a>(
    (file, bytes): (&str, &[u8]),
    schema: &Schema,
    entries: impl Iterator<Item = &'a Entry> + Clone,
    changes: &Changes,
) -> Result<String> {
    let changed = |tab: &str, at: (u32, u32)| changes.0.get(tab)?.get(&at).map(String::as_str);
    let text = if workbook::is_workbook(bytes) {
        let mut tabs = tabs(file, bytes, &[schema])?;
        tabs.retain(|tab| entries.clone().any(|entry| entry.header.tab == tab.name));
        let is_any_in_view = tabs.iter().any(|tab| !tab.is_hidden);
        tabs.retain(|tab| !(tab.is_hidden && is_any_in_view));
        let cells = tabs.iter().flat_map(|tab| &tab.rows).flat_map(|row| &row.cells);
        let width = cells.map(|cell| cell.column + 1).max().unwrap_or(0);
        let mut text = String::new();
        for tab in &tabs {
            for row in &tab.rows {
                // A merged cell gives its value to each row that it reaches, but only to its first column.
                let written =
                    |column| row.cell(column).filter(|cell| cell.origin.1 == column).map(|cell| &*cell.text);
                let cells =
                    (0..width).map(|column| changed(&tab.name, (row.number, column)).or(written(column)));
                let cells = cells.map(|cell| delimited::quoted(&as_text(cell.unwrap_or_default()), ','));
                text += &(cells.collect::<Vec<_>>().join(",") + "\n");
            }
        }
        text
    } else {
        let is_header = |text: &str| schema.meaning(text).is_some();
        let text = delimited::with_changes(&text::decode(bytes)?, &is_header, |at| changed(file, at));
        if bytes.contains(&b'\r') { text.replace('\n', "\r\n") } else { text }
    };
    // Without the mark, a spreadsheet may take UTF-8 for the encoding that it saved in.
    let was_plain_utf_8 = str::from_utf8(bytes).is_ok_and(|text| !text.starts_with('\u{feff}'));
    let has_mark = bytes.starts_with("\u{feff}".as_bytes()) || !was_plain_utf_8 && !text.is_ascii();
    Ok(if has_mark { format!("\u{feff}{text}") } else { text })
}

/// With the apostrophe that keeps a spreadsheet from taking it for a formula.
fn as_text(cell: &str) -> String {
    let is_like_a_formula =
        cell.len() > 1 && cell.starts_with(['=', '+', '-', '@']) && as_number(cell).is_none();
    format!("{}{cell}", if is_like_a_formula { "'" } else { "" })
}
