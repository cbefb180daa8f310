//! The form that every file format is parsed into: tabs of rows of text cells. Only filled cells are kept,
//! and row and column numbers count from 0.

use std::collections::BTreeMap;
use std::sync::Arc;

use calamine::Dimensions;

use super::apostrophe::without_apostrophe;
use super::as_number;
use crate::error::{Place, Result};
use crate::input::limits;

/// What spreadsheets show for a formula that has failed.
const ERROR_VALUES: [&str; 10] =
    ["#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"];

/// One tab of a workbook, or all of a delimited file.
pub struct Tab {
    /// The name for messages: the file's, with the tab's title in a workbook.
    pub name: Arc<str>,
    pub is_hidden: bool,
    /// The rows that hold something, from the top down.
    pub rows: Vec<Row>,
}

/// One row that holds something.
#[derive(Clone)]
pub struct Row {
    pub number: u32,
    /// The cells that hold something, from left to right.
    pub cells: Vec<Cell>,
    /// In delimited text, how many cells the row has, empty ones included.
    pub width: Option<u32>,
}

/// One filled cell. A merged cell is repeated at each position that it covers.
#[derive(Clone)]
pub struct Cell {
    pub column: u32,
    /// The content, without the spaces around it or an apostrophe that only marks it as text.
    pub text: Arc<str>,
    pub content: Content,
    /// The row and column at which the cell was written. For a merged cell, that is its top left corner.
    pub origin: (u32, u32),
}

/// What a cell holds, where its text alone doesn't say.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// A text, a number or a flag.
    Plain,
    /// A value that the workbook stores as a date or a time.
    Date,
    /// A failed formula, such as `#REF!`.
    Error,
    /// A formula whose value the workbook doesn't hold.
    Uncalculated,
}

impl Cell {
    /// Returns `None` for a blank.
    pub fn new(origin: (u32, u32), text: &str, content: Content) -> Option<Self> {
        let text = without_apostrophe(text.trim());
        let is_error = ERROR_VALUES.contains(&text)
            || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
        let content = if is_error { Content::Error } else { content };
        (!text.is_empty() || content == Content::Uncalculated).then(|| Self {
            column: origin.1,
            text: nearly_whole(text).map_or_else(|| text.into(), |whole| whole.to_string().into()),
            content,
            origin,
        })
    }

    pub fn place(&self, tab: &Arc<str>) -> Place {
        Place::Cell { sheet: tab.clone(), row: self.origin.0, column: self.origin.1 }
    }
}

/// Rounds a formula's `3.0000000000000004`, which a spreadsheet shows as 3. Nobody types so many digits.
fn nearly_whole(text: &str) -> Option<i32> {
    if text.len() <= 10 || !text.contains(['.', ',']) {
        return None;
    }
    let number = as_number(text)?;
    let whole = number.round() as i32;
    ((number - f64::from(whole)).abs() < 1e-9).then_some(whole)
}

impl Row {
    pub fn cell(&self, column: u32) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }

    /// The row's cells, with a cell that is merged across several columns given once.
    pub fn unmerged(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.origin.1 == cell.column)
    }
}

/// Gathers a workbook's cells tab by tab. Only filled cells take room, however far apart they lie.
pub struct Grid<'a> {
    file: &'a str,
    /// The cells of the tab that is being read, by row number.
    rows: BTreeMap<u32, Vec<Cell>>,
    /// The filled cells of all tabs so far, for the limit.
    cell_count: u64,
    pub tabs: Vec<Tab>,
}

impl<'a> Grid<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, rows: BTreeMap::new(), cell_count: 0, tabs: Vec::new() }
    }

    /// Adds a cell to the tab that is being read.
    pub fn add(&mut self, cell: Cell) -> Result<()> {
        let columns = (cell.column as usize).saturating_add(1);
        self.rows.entry(cell.origin.0).or_default().push(cell);
        count_cells(&mut self.cell_count, 1)?;
        check_size(self.rows.len(), columns)
    }

    /// Completes the tab that is being read. `merges` are the areas of its merged cells.
    pub fn end_tab(&mut self, title: &str, is_hidden: bool, merges: &[Dimensions]) -> Result<()> {
        for cells in self.rows.values_mut() {
            cells.sort_by_key(|cell| cell.column);
        }
        for merge in merges {
            self.fill_merged_area(merge)?;
        }
        let rows = std::mem::take(&mut self.rows).into_iter();
        self.tabs.push(Tab {
            name: format!("{}, tab \"{title}\"", self.file).into(),
            is_hidden,
            rows: rows.map(|(number, cells)| Row { number, cells, width: None }).collect(),
        });
        Ok(())
    }

    /// Copies a merged cell's value over all of it, in the rows that hold anything.
    fn fill_merged_area(
        &mut self,
        &Dimensions { start: (top, left), end: (bottom, right) }: &Dimensions,
    ) -> Result<()> {
        let first = self.rows.get(&top).and_then(|cells| cells.iter().find(|cell| cell.column == left));
        let Some(first) = first.cloned().filter(|_| top <= bottom && left <= right) else { return Ok(()) };
        let right = right.min(limits::COLUMNS as u32 - 1);
        for (_, cells) in self.rows.range_mut(top..=bottom) {
            count_cells(&mut self.cell_count, (right - left + 1).into())?;
            let covered = cells.partition_point(|cell| cell.column < left)
                ..cells.partition_point(|cell| cell.column <= right);
            cells.splice(covered, (left..=right).map(|column| Cell { column, ..first.clone() }));
        }
        Ok(())
    }
}

/// Adds to the count of filled cells, and refuses a workbook that is over the limit.
fn count_cells(count: &mut u64, more: u64) -> Result<()> {
    *count += more;
    limits::check(*count, limits::CELLS, "or more filled cells")
        .map_err(|error| error.help("copy the cards into a new workbook"))
}

/// Refuses a tab with more rows of cards, or more columns, than the limits.
pub fn check_size(rows: usize, columns: usize) -> Result<()> {
    limits::check(rows.saturating_sub(1), limits::ROWS, "rows under the header")
        .and(limits::check(columns, limits::COLUMNS, "columns"))
        .map_err(|error| error.help("delete what is not a card, or split the sheet"))
}
