//! Reads a spreadsheet of cards, in any format, into the tables that a scenario would hold.
//!
//! A file becomes tabs of text cells (`delimited`, `workbook`, `grid`), each tab is split at its header rows
//! (`sections`, `header`), and `cards` decides which rows are cards. A game supplies only its [`Schema`].
//! `rewrite` goes the other way, for `tuned.csv`.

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
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Table, text};
use crate::error::{Origin, Place, Result};
pub use apostrophe::{with_apostrophe, without_apostrophe};
pub use entry::{Entry, as_number};
use grid::Tab;
pub use notes::{UnreadColumns, undermines_the_result};
pub use rewrite::{Changes, rewritten};
pub use schema::{Column, ReadRow, Role, Schema};
pub use workbook::is_workbook;

const EXTENSIONS: [&str; 8] = ["csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods"];
/// The flag of a card that plays only where a scenario names it, such as a card on a hidden tab.
pub const HIDDEN: &str = "hidden";

/// The cards of one file, with what the user should be told about how it was read.
pub struct Sheet {
    /// The cards by table and then by name, as a scenario would spell them out.
    pub tables: Table,
    /// Each card's row, by the card's name.
    pub entries: IndexMap<String, Entry>,
    /// Whole sentences about the rows and tabs that were skipped.
    pub notes: Vec<String>,
    /// The columns that the game does not read.
    pub unread: UnreadColumns,
}

/// A game's own validation of tables of cards.
pub type CardCheck = fn(&Table) -> Result<()>;

/// Whether a path has the extension of a spreadsheet.
pub fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Reads the sheet `file` from its bytes. `check` is run only to add to the errors of a sheet that has some
/// already, since a scenario may still correct a card's keys.
pub fn read(file: &str, bytes: &[u8], schema: &Schema, check: CardCheck) -> Result<Sheet> {
    let (tabs, origin) = tabs(file, bytes, &[schema])?;
    let sheet = cards::read(file, tabs, &Arc::new(schema.clone()), check);
    let Some(note) = text::encoding_note(file, origin, "\"CSV UTF-8\"") else { return sheet };
    let mut sheet = sheet.map_err(|error| error.note(&note))?;
    sheet.notes.insert(0, note);
    Ok(sheet)
}

/// Scores how well the sheet fits each schema, which tells what game it is for. A score is the most
/// distinctive columns that any one row names.
pub fn schema_fit(file: &str, bytes: &[u8], schemas: &[&Schema]) -> Result<Vec<usize>> {
    let (tabs, _) = tabs(file, bytes, schemas)?;
    let rows = || tabs.iter().flat_map(|tab| tab.rows.iter().take(200));
    Ok(schemas
        .iter()
        .map(|schema| rows().map(|row| schema.distinctive_columns(row)).max().unwrap_or(0))
        .collect())
}

/// Parses a workbook or delimited text into tabs, and says how its encoding was found. The schemas help to
/// detect the separator.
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
