//! Writes a card sheet as a workbook, for `tuned.xlsx`. The result folder itself keeps `results.xlsx`.

use std::io::{self, Write};

use super::csv::is_plain_number;
use crate::input::sheet::without_apostrophe;
use crate::study::CellKind;
use crate::study::workbook::{Tab, save};

/// Writes the comma-separated `sheet` as a workbook of one tab, which reads back as the same cards. In `sheet`, an
/// apostrophe marks each text that a spreadsheet would misread.
pub fn card_sheet(sheet: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut tab = Tab::new("cards").map_err(io::Error::other)?;
    for record in ::csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes()).into_records()
    {
        tab.add_row(record?.iter().map(|cell| (cell, kind_of(cell)))).map_err(io::Error::other)?;
    }
    save([tab.finish()], out)
}

fn kind_of(cell: &str) -> CellKind {
    let text = without_apostrophe(cell);
    // A text that itself starts with such an apostrophe keeps its guard, because reading a workbook removes one.
    if text != cell && without_apostrophe(text) == text {
        CellKind::GuardedText
    } else if is_plain_number(cell) {
        CellKind::Number
    } else {
        CellKind::Text
    }
}
