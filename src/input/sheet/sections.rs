//! Splits a tab at its header rows into sections. A tab may have several headers, and a header may take two
//! rows.

use std::sync::Arc;

use super::Entry;
use super::grid::{Row, Tab};
use super::header::{Header, has_numbers, headers_in};
use super::schema::{NAME, Schema};
use crate::error::Error;

/// A header, and the rows under it that have something in a column that is read.
pub struct Section {
    pub header: Arc<Header>,
    pub entries: Vec<Entry>,
}

/// Moves the rows that are under a header out of the tab. The rows above the first header stay in it.
pub fn take(tab: &mut Tab, schema: &Arc<Schema>) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut last_header: Option<Row> = None;
    for row in std::mem::take(&mut tab.rows) {
        let above = if sections.is_empty() { tab.rows.last() } else { last_header.as_ref() };
        let stacked = above.and_then(|above| join_stacked_header(above, &row, schema));
        let candidate = stacked.as_ref().unwrap_or(&row);
        if Header::is_header_row(candidate, schema, !sections.is_empty() && stacked.is_none()) {
            last_header = Some(candidate.clone());
            let header = Arc::new(Header::new(tab, candidate.clone(), schema));
            sections.push(Section { header, entries: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            let entry = Entry::new(section.header.clone(), row);
            if !entry.is_empty() {
                section.entries.push(entry);
            }
        } else {
            tab.rows.push(row);
        }
    }
    sections
}

/// Joins a header that takes two rows, as where `Dice` stands over `Attack` and `Defense`, with `Name` beside
/// it. Returns `None` if `above` adds nothing to `row`.
fn join_stacked_header(above: &Row, row: &Row, schema: &Schema) -> Option<Row> {
    if above.number + 1 != row.number || has_numbers(row) {
        return None;
    }
    let keys = schema.meanings(row);
    if keys.iter().filter(|meaning| !meaning.is_type).count() < 2 {
        return None;
    }
    let is_new = |key: &str| keys.iter().all(|meaning| meaning.column.key != key);
    let mut both = row.clone();
    both.cells.extend(
        above
            .unmerged()
            .filter(|cell| row.cell(cell.column).is_none())
            .filter(|cell| schema.meaning(&cell.text).is_some_and(|meaning| is_new(meaning.column.key)))
            .cloned(),
    );
    both.cells.sort_by_key(|cell| cell.column);
    (both.cells.len() > row.cells.len()).then_some(both)
}

/// The error for a tab that has the columns of cards, but none for their names.
pub fn missing_name_column_error(tab: &Tab, schema: &Schema) -> Option<Error> {
    let (_, rows) = tab.rows.split_last()?;
    let is_header = |row: &&Row| schema.distinctive_columns(row) > 0 && schema.meanings(row).len() > 1;
    let row = rows.iter().filter(|row| !has_numbers(row)).find(is_header)?;
    let unknown = row.unmerged().find(|cell| schema.meaning(&cell.text).is_none());
    let error = unknown.unwrap_or(&row.cells[0]).place(&tab.name);
    Some(
        error
            .error(format!("there is no `{NAME}` column among {}", headers_in(row)))
            .help(format!("write `{NAME}` over the column that names the {}s", schema.noun)),
    )
}
