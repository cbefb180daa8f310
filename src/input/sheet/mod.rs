//! Spreadsheets in any format, as tabs of rows of text.

mod delimited;
mod workbook;

use std::path::Path;
use std::sync::Arc;

use super::{limits, text};
use crate::error::{Place, Result};

const EXTENSIONS: [&str; 7] = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods"];

pub struct Tab {
    /// The file's name, and the tab's where there can be several.
    pub name: Arc<str>,
    /// Empty rows are left out.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub number: u32,
    /// The cells that hold something, by column, without the spaces around them.
    pub cells: Vec<(u32, Cell)>,
    /// In delimited text, how many cells the row has, empty ones included.
    pub width: Option<u32>,
}

pub struct Cell {
    pub text: String,
    /// The workbook stores this cell as a date or a time.
    pub is_date: bool,
}

impl Tab {
    pub fn place(&self, row: &Row, column: u32) -> Place {
        Place::Cell { sheet: self.name.clone(), row: row.number, column }
    }
}

pub fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// `is_header` tells the known column names, by which the separator of a text file is found.
pub fn read(name: &str, bytes: &[u8], is_header: fn(&str) -> bool) -> Result<Vec<Tab>> {
    let tabs = if workbook::is_workbook(bytes) {
        workbook::parse(name, bytes)
    } else {
        text::decode(bytes).and_then(|text| Ok(vec![delimited::parse(name.into(), &text, is_header)?]))
    };
    tabs.map_err(|error| error.at(&Place::whole(name)))
}

/// Refuses a tab with more rows of cards, or more columns, than the limits.
fn check_size(rows: usize, columns: usize) -> Result<()> {
    limits::check(rows.saturating_sub(1), limits::ROWS, "rows under the header")
        .and(limits::check(columns, limits::COLUMNS, "columns"))
        .map_err(|error| error.help("delete what is not a card, or split the sheet"))
}
