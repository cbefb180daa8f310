//! One row under a header, whose cells a game reads by key. Reading a cell refuses what a spreadsheet has
//! damaged, such as a failed formula or a range that became a date.

use std::sync::Arc;

use super::grid::{Cell, Content, Row};
use super::header::{Header, for_message};
use super::notes::is_prose;
use super::schema::NAME;
use crate::error::{Error, Place, Result, column_letters};
use crate::input::{Node, limits, text};
use crate::wording::shortened;

/// A card's own text is cut to this many characters.
const MAX_RULES_TEXT_CHARS: usize = 600;
const KEEP_AS_TEXT: &str =
    "format the column as Text and type the value again, or start it with an apostrophe (')";

/// A row of a sheet, with the header that says which key each of its cells holds.
#[derive(Clone)]
pub struct Entry {
    pub(super) header: Arc<Header>,
    pub(super) row: Row,
}

impl Entry {
    pub(super) fn new(header: Arc<Header>, row: Row) -> Self {
        Self { header, row }
    }

    /// The keys that the header has a column for, other than `name`.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.header.schema.columns.iter().map(|column| column.key).filter(|key| self.has_column(key))
    }

    pub fn has_column(&self, key: &str) -> bool {
        self.header.column(key).is_some()
    }

    /// The cell where the key's value is or would be written. Without such a column, this is the name's cell.
    pub fn place(&self, key: &str) -> Place {
        let tab = &self.header.tab;
        let column = self.header.column(key).or(self.header.column(NAME)).unwrap_or(0);
        let blank = || Place::Cell { sheet: tab.clone(), row: self.row.number, column };
        self.row.cell(column).map_or_else(blank, |cell| cell.place(tab))
    }

    /// The key's cell without any check of its content, or `None` for a blank.
    pub fn raw_cell(&self, key: &str) -> Option<&Cell> {
        self.row.cell(self.header.column(key)?)
    }

    /// The key's cell, or `None` for a blank or a lone dash. A date or a failed formula is an error.
    pub fn cell(&self, key: &str) -> Result<Option<&Cell>> {
        let Some(cell) = self.raw_cell(key) else { return Ok(None) };
        check_content(cell, &self.header.tab)?;
        if cell.content == Content::Date {
            return Err(self.converted_error(key, "a date"));
        }
        Ok((key == NAME || !is_dash(cell)).then_some(cell))
    }

    /// The filled cells that are not read, each with its header, or with its column's letters if it has no
    /// header.
    pub fn unread(&self) -> impl Iterator<Item = (String, &Cell)> {
        self.row.unmerged().filter(|cell| !self.header.reads(cell.column)).map(|cell| {
            let letters = || format!("column {}", column_letters(cell.column));
            (self.header.row.cell(cell.column).map_or_else(letters, |header| for_message(&header.text)), cell)
        })
    }

    /// The headers above this row that mean nothing to the game, each with its place.
    pub fn unread_headers(&self) -> impl Iterator<Item = (String, Place)> {
        let unknown = self.header.unread().filter(|cell| self.header.schema.meaning(&cell.text).is_none());
        unknown.map(|cell| (for_message(&cell.text), cell.place(&self.header.tab)))
    }

    /// The place of the header that this row is under.
    pub fn header_place(&self) -> Place {
        self.header.place()
    }

    /// This row's value in the unread column `header`, which is given in lower case. `None` for a blank.
    pub fn unread_under(&self, header: &str) -> Option<Node> {
        let column = self.header.unread().find(|cell| text::normalize_keyword(&cell.text) == header)?.column;
        let cell = self.row.cell(column).filter(|cell| !is_dash(cell))?;
        Some(Node::new_text(&cell.text, &cell.place(&self.header.tab)))
    }

    /// What the card does in its designer's own words, on one line. A `description` may be only flavour, so
    /// any other column of prose is preferred.
    pub fn rules_text(&self) -> Option<String> {
        let prose = self
            .unread()
            .filter(|(header, cell)| cell.content == Content::Plain && is_prose(header, &cell.text));
        let (_, cell) =
            prose.min_by_key(|(header, _)| text::normalize_keyword(header).contains("description"))?;
        Some(shortened(&cell.text.split_whitespace().collect::<Vec<_>>().join(" "), MAX_RULES_TEXT_CHARS))
    }

    /// The error, at the header, for a column that this row needs.
    pub fn missing_column_error(&self, key: &str) -> Error {
        self.header.missing_column_error(key)
    }

    /// The error for a cell that the spreadsheet converted as it was typed. `into` is, for example, "a date".
    pub fn converted_error(&self, key: &str, into: &str) -> Error {
        let cell = self.raw_cell(key).filter(|cell| cell.content != Content::Date);
        let now = cell.map_or(String::new(), |cell| format!(" (`{}`)", for_message(&cell.text)));
        self.place(key)
            .error(format!("the spreadsheet has turned this `{key}` cell into {into}{now}"))
            .help(KEEP_AS_TEXT)
    }

    /// The key's text, without the apostrophe that keeps a value from being taken for a date or a number.
    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        Ok(self.cell(key)?.map(|cell| cell.text.trim_start_matches('\'')))
    }

    /// The key's whole number, or `None` for a blank.
    pub fn whole(&self, key: &str) -> Result<Option<i64>> {
        let number = self.text(key)?.map(|written| whole_number(key, written));
        number.transpose().map_err(|error| error.at(&self.place(key)))
    }

    /// The card's name. A blank or unprintable name is an error.
    pub(super) fn name(&self) -> Result<String> {
        let at = self.place(NAME);
        let noun = self.header.schema.noun;
        let nameless = || at.error(format!("this {noun} has no name")).help("name it, or clear the row");
        let name = &self.cell(NAME)?.ok_or_else(nameless)?.text;
        text::check_name(name).map_err(|error| error.at(&at))?;
        // A no-break space looks like a space, and nobody would type one to name the card.
        Ok(name.replace('\u{a0}', " "))
    }

    /// The filled cells of the columns that are read.
    pub(super) fn read_cells(&self) -> impl Iterator<Item = &Cell> {
        let is_name = |cell: &Cell| self.header.column(NAME) == Some(cell.column);
        self.row
            .cells
            .iter()
            .filter(move |cell| self.header.reads(cell.column) && (is_name(cell) || !is_dash(cell)))
    }

    /// Whether this row fills none of the columns that are read. A merged cell that reaches down from above
    /// doesn't count.
    pub(super) fn is_empty(&self) -> bool {
        self.read_cells().all(|cell| cell.origin.0 != self.row.number) && self.check_width().is_ok()
    }

    /// Whether the name is the row's only filled cell, in any column. A line of dashes across the row counts
    /// as a name alone.
    pub(super) fn has_only_a_name(&self) -> bool {
        let Some(name) = self.raw_cell(NAME).filter(|name| name.content == Content::Plain) else {
            return false;
        };
        let is_filler = |cell: &Cell| is_dash(cell) && !name.text.contains(char::is_alphanumeric);
        self.row
            .cells
            .iter()
            .all(|cell| cell.column == name.column || is_filler(cell) || self.is_overflow(cell))
    }

    /// Whether `cell` is part of the name's merged cell, in a column that is not read.
    fn is_overflow(&self, cell: &Cell) -> bool {
        !self.header.reads(cell.column) && self.raw_cell(NAME).is_some_and(|name| name.origin == cell.origin)
    }

    /// The one cell that is merged across several of the columns that are read, or else across all of the
    /// row.
    pub(super) fn merged_heading(&self) -> Option<&Cell> {
        let first = self.read_cells().next()?;
        let is_part = |cell: &Cell| cell.origin == first.origin;
        let fills_the_row = first.origin.1 != first.column && self.row.cells.iter().all(is_part);
        (fills_the_row || self.read_cells().count() > 1 && self.read_cells().all(is_part)).then_some(first)
    }

    /// Refuses a row of delimited text that has more cells than its header.
    pub(super) fn check_width(&self) -> Result<()> {
        match self.row.cells.last().zip(self.header.row.width) {
            Some((cell, width)) if cell.column >= width => Err(cell
                .place(&self.header.tab)
                .error("this row has more cells than the header, so its columns may have slipped")
                .help(
                    "put quotes around any cell that holds the separator, or give the extra column a header",
                )),
            _ => Ok(()),
        }
    }
}

/// Whether a cell holds nothing but dashes, which designers write for "none".
fn is_dash(cell: &Cell) -> bool {
    cell.content == Content::Plain && cell.text.chars().all(text::is_dash)
}

/// Refuses a formula that has failed or was never calculated.
pub(super) fn check_content(cell: &Cell, tab: &Arc<str>) -> Result<()> {
    match cell.content {
        Content::Uncalculated => Err(cell
            .place(tab)
            .error("this cell holds a formula, and the workbook has no saved value for it")
            .help(
                "open it in a spreadsheet, recalculate (Ctrl+Alt+F9; in LibreOffice Ctrl+Shift+F9) and save",
            )),
        Content::Error => Err(cell
            .place(tab)
            .error(format!("this cell holds the spreadsheet error `{}`", for_message(&cell.text)))
            .help(format!("fix its formula; if it was not meant as one, {KEEP_AS_TEXT}"))),
        Content::Plain | Content::Date => Ok(()),
    }
}

/// Parses a finite number that has a decimal point or a decimal comma.
pub fn as_number(text: &str) -> Option<f64> {
    text::normalize_keyword(text).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Parses `3`, `+3`, `3.0`, `3,0`, `−3` or `3.00E+00`. `3,000` is refused, as it can be read in two ways.
fn whole_number(key: &str, written: &str) -> Result<i64> {
    if let Some(number) =
        as_number(written).filter(|number| written.contains(['e', 'E']) && number.fract() == 0.0)
    {
        return Ok(number as i64);
    }
    let (units, decimals) = written.split_once(['.', ',']).unwrap_or((written, ""));
    let shown = for_message(written);
    match text::parse_integer(units) {
        Some(units) if units != 0 && decimals == "000" => {
            Err(Error::new(format!("`{key}` is `{shown}`, which could be {units} or {units}000"))
                .help(format!("write it without a separator; the limit is {}", limits::COPIES)))
        }
        Some(units) if decimals.bytes().all(|digit| digit == b'0') => Ok(units),
        _ if as_number(written).is_some() => {
            Err(Error::new(format!("`{key}` is `{shown}`, which is not a whole number")).help("round it"))
        }
        _ => Err(Error::new(format!("`{key}` is `{shown}`, which is not a number"))
            .help("write a whole number, such as 3")),
    }
}
