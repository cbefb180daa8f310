//! Spreadsheets in any format, read into the tables that a scenario would hold. A game gives its [`Schema`];
//! tabs, headers, headings, summary rows, notes and errors are dealt with here.

mod apostrophe;
mod cards;
mod delimited;
mod entry;
mod grid;
mod header;
mod notes;
mod open_document;
mod rewrite;
mod schema;
mod sections;
mod summary_rows;
mod workbook;

use std::path::Path;

use indexmap::IndexMap;

use super::{Table, text};
use crate::error::{Origin, Place, Result};
pub use apostrophe::as_text;
pub use entry::{Entry, as_number};
use grid::Tab;
pub use notes::Unread;
pub use rewrite::{Changes, rewritten};
pub use schema::{Column, ReadRow, Role, Schema};

const EXTENSIONS: [&str; 8] = ["csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods"];
/// The key of a card that plays only where it is named.
pub const HIDDEN: &str = "hidden";

pub struct Sheet {
    pub tables: Table,
    /// Each card's row, by the card's name.
    pub entries: IndexMap<String, Entry>,
    /// What was skipped, in whole sentences.
    pub notes: Vec<String>,
    pub unread: Unread,
}

/// A game's own check of some tables of cards.
pub type CardCheck = fn(&Table) -> Result<()>;

pub fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// `check` only adds to the errors of a sheet that has some, since a scenario may yet mend a card's keys.
pub fn read(file: &str, bytes: &[u8], schema: &'static Schema, check: CardCheck) -> Result<Sheet> {
    let (tabs, origin) = tabs(file, bytes, &[schema])?;
    let sheet = cards::read(file, tabs, schema, check);
    let Some(note) = text::encoding_note(file, origin, "\"CSV UTF-8\"") else { return sheet };
    let mut sheet = sheet.map_err(|error| error.note(&note))?;
    sheet.notes.insert(0, note);
    Ok(sheet)
}

/// For each schema, the most columns that are particular to it in any one row.
pub fn likeness(file: &str, bytes: &[u8], schemas: &[&Schema]) -> Result<Vec<usize>> {
    let (tabs, _) = tabs(file, bytes, schemas)?;
    let rows = || tabs.iter().flat_map(|tab| tab.rows.iter().take(200));
    Ok(schemas
        .iter()
        .map(|schema| rows().map(|row| schema.telling_columns(row)).max().unwrap_or(0))
        .collect())
}

fn tabs(file: &str, bytes: &[u8], schemas: &[&Schema]) -> Result<(Vec<Tab>, Origin)> {
    let is_header = |text: &str| schemas.iter().any(|schema| schema.meaning(text).is_some());
    let tabs = if workbook::is_workbook(bytes) {
        workbook::parse(file, bytes).map(|tabs| (tabs, Origin::Ordinary))
    } else {
        text::decode(bytes).and_then(|decoded| {
            Ok((vec![delimited::parse(file.into(), &decoded.text, &is_header)?], decoded.origin))
        })
    };
    tabs.map_err(|error| error.at(&Place::whole(file)))
}
