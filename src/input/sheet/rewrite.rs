//! Writes the cards of a sheet back as delimited text, with some cells changed. `tune` makes `tuned.csv` this
//! way, so the designer's own columns survive.

use std::collections::HashMap;
use std::sync::Arc;

use super::apostrophe::with_apostrophe;
use super::schema::NAME;
use super::{Entry, Schema, as_number, delimited, workbook};
use crate::error::Result;
use crate::input::text;

/// The new text of each changed cell, by tab, row and column.
#[derive(Default)]
pub struct Changes(HashMap<(Arc<str>, u32, u32), String>);

impl Changes {
    /// Changes the key's cell in a row. This does nothing if the row has no such column.
    pub fn set(&mut self, entry: &Entry, key: &str, text: String) {
        if let Some(column) = entry.header.column(key) {
            self.0.insert((entry.header.tab.clone(), entry.row.number, column), text);
        }
    }
}

/// Writes the rows of `entries` under their headers. Other rows are left out, since a title or a total might
/// be read as a card once the rows around it have changed. `bytes` is the original file; delimited text keeps
/// its separator and its line endings.
pub fn rewritten(bytes: &[u8], schema: &Schema, entries: &[&Entry], changes: &Changes) -> Result<String> {
    let is_delimited = !workbook::is_workbook(bytes);
    let typed = if is_delimited { text::decode(bytes)?.text } else { String::new() };
    let (separator, rows) = delimited::separator_and_rows(&typed, &|text| schema.meaning(text).is_some());
    let mut text = typed[..typed.len() - rows.len()].to_owned();

    let rows = entries.iter().flat_map(|entry| [&entry.header.row, &entry.row]);
    let width = rows.flat_map(|row| row.cells.last()).map(|cell| cell.column + 1).max().unwrap_or(0);
    let mut write = |cells: &[String]| {
        let cells: Vec<_> = cells.iter().map(|cell| delimited::quoted(cell, separator)).collect();
        text += &(cells.join(&separator.to_string()) + "\n");
    };
    let mut last_header = Vec::new();
    for section in entries.chunk_by(|a, b| Arc::ptr_eq(&a.header, &b.header)) {
        let mut header = header(section[0], width);
        if header != last_header {
            let is_first = std::mem::replace(&mut last_header, header.clone()).is_empty();
            // Under another header, a header that starts with `Advantage` could pass for a card.
            if let Some(column) = section[0].header.column(NAME).filter(|_| !is_first) {
                header[column as usize] = NAME.to_owned();
            }
            write(&header);
        }
        for entry in section {
            write(&row(entry, width, changes));
        }
    }

    if is_delimited && bytes.contains(&b'\r') {
        text = text.replace('\n', "\r\n");
    }
    // Without a byte order mark, a spreadsheet may take UTF-8 for the encoding that it saved in.
    let was_plain_utf_8 = str::from_utf8(bytes).is_ok_and(|text| !text.starts_with('\u{feff}'));
    let has_mark = bytes.starts_with("\u{feff}".as_bytes()) || !was_plain_utf_8 && !text.is_ascii();
    Ok(if has_mark { format!("\u{feff}{text}") } else { text })
}

/// The cells of the header above `entry`, padded to `width`.
fn header(entry: &Entry, width: u32) -> Vec<String> {
    let mut cells = vec![String::new(); width as usize];
    for cell in entry.header.row.unmerged() {
        cells[cell.column as usize] = with_apostrophe(&cell.text);
    }
    cells
}

/// The cells of one row, padded to `width`. A merged cell gives its value to each column that is read, and
/// otherwise only to its first column.
fn row(Entry { header, row }: &Entry, width: u32, changes: &Changes) -> Vec<String> {
    let cell = |column: u32| {
        let changed = changes.0.get(&(header.tab.clone(), row.number, column)).map(String::as_str);
        let written = row.cell(column).filter(|cell| cell.origin.1 == column || header.reads(column));
        let text = changed.or(written.map(|cell| &*cell.text)).unwrap_or_default();
        let is_a_flag = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
        let is_a_value = (is_a_flag || as_number(text).is_some()) && header.column(NAME) != Some(column);
        if is_a_value { text.to_owned() } else { with_apostrophe(text) }
    };
    (0..width).map(cell).collect()
}
