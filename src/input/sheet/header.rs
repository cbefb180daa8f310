//! Recognises a header row, works out which column holds which of a game's keys, and refuses headers that are
//! duplicated or misspelt.

use std::sync::Arc;

use indexmap::IndexMap;

use super::entry::check_content;
use super::grid::{Cell, Content, Row, Tab};
use super::schema::{HeaderMeaning, NAME, Role, Schema};
use crate::error::{Error, Errors, Place};
use crate::input::text;
use crate::wording::{closest, listed, shortened};

/// A header row, and the column that is read for each key.
pub struct Header {
    /// The tab's name, as in [`Tab::name`].
    pub tab: Arc<str>,
    pub row: Row,
    pub schema: Arc<Schema>,
    /// For each key, the header cell of the column that is read.
    read: IndexMap<&'static str, (HeaderMeaning, Cell)>,
}

impl Header {
    /// Whether a row is a header. A header needs a name column and another known column, so that a title such
    /// as "Card" is no header. A row that could be a card with such words in its cells needs three known
    /// columns.
    pub fn is_header_row(row: &Row, schema: &Schema, is_below_a_header: bool) -> bool {
        let meanings = schema.meanings(row);
        let (names, others): (Vec<&HeaderMeaning>, Vec<_>) =
            meanings.iter().partition(|meaning| meaning.column.key == NAME);
        let could_be_a_card = has_numbers(row) || is_below_a_header && names.iter().all(|name| name.is_type);
        // A card's own cells may hold a type's word, so such words count only where no other cell heads the name
        // column, and then as one.
        let known_columns = others.len() + names.iter().filter(|name| !name.is_type).count().max(1);
        !names.is_empty() && !others.is_empty() && (known_columns > 2 || !could_be_a_card)
    }

    /// Where several columns could mean one key, the best-ranked column is read.
    pub fn new(tab: &Tab, row: Row, schema: &Arc<Schema>) -> Self {
        let mut read: IndexMap<&str, (HeaderMeaning, Cell)> = IndexMap::new();
        for cell in row.unmerged() {
            let Some(meaning) = schema.meaning(&cell.text) else { continue };
            if read.get(meaning.column.key).is_none_or(|(first, _)| meaning.rank < first.rank) {
                read.insert(meaning.column.key, (meaning, cell.clone()));
            }
        }
        Self { tab: tab.name.clone(), row, schema: schema.clone(), read }
    }

    /// The column that is read for a key.
    pub fn column(&self, key: &str) -> Option<u32> {
        self.read.get(key).map(|(_, cell)| cell.column)
    }

    pub fn reads(&self, column: u32) -> bool {
        self.read.values().any(|(_, cell)| cell.column == column)
    }

    /// Whether the header has a column that only a table of this game's cards would have.
    pub fn is_distinctive(&self) -> bool {
        self.read.values().any(|(meaning, _)| meaning.column.role == Role::Distinctive)
    }

    /// The header cells of the columns that are not read.
    pub fn unread(&self) -> impl Iterator<Item = &Cell> {
        self.row.unmerged().filter(|cell| !self.reads(cell.column))
    }

    /// Each unread header that could mean a key, paired with the header that is read for that key.
    pub fn outranked(&self) -> impl Iterator<Item = (&Cell, &Cell)> {
        self.unread()
            .filter_map(|cell| Some((cell, &self.read[self.schema.meaning(&cell.text)?.column.key].1)))
    }

    /// The place of the name column's header.
    pub fn place(&self) -> Place {
        Place::Cell { sheet: self.tab.clone(), row: self.row.number, column: self.column(NAME).unwrap_or(0) }
    }

    /// The error for a missing column that a row needs. It points at a similar header, if there is one.
    pub fn missing_column_error(&self, key: &str) -> Error {
        match self.unread().find(|cell| closest(&cell.text, [key]).is_some()) {
            Some(cell) => self.unread_column_error(cell, key).help(format!("did you mean `{key}`?")),
            None => self
                .place()
                .error(format!("there is no `{key}` column among {}", headers_in(&self.row)))
                .help(format!("a header needs `name` and {}. For a game of your own, name its script and add --set cards=SHEET", self.schema.required_columns)),
        }
    }

    fn unread_column_error(&self, cell: &Cell, key: &str) -> Error {
        let cause =
            format!("the column `{}` would not be read, and there is no `{key}`", for_message(&cell.text));
        cell.place(&self.tab).error(cause)
    }

    /// Adds an error for two columns of one meaning, for an uncalculated header, and for a misspelt optional
    /// column.
    pub fn check(&self, errors: &mut Errors) {
        let one_meaning = |first: &Cell, second: &Cell| {
            second
                .place(&self.tab)
                .error(format!("two columns have one meaning: `{}` and `{}`", first.text, second.text))
                .help("remove or rename the one that should not be read")
        };
        for (loser, winner) in self.outranked() {
            if text::normalize_keyword(&loser.text) == text::normalize_keyword(&winner.text) {
                errors.push(one_meaning(winner, loser));
            }
        }
        for (meaning, cell) in self.read.values() {
            let replaced = meaning.column.replaces.iter().find_map(|key| self.read.get(key));
            errors.extend(replaced.map(|(_, other)| one_meaning(other, cell)));
        }
        for cell in self.unread().filter(|cell| self.schema.meaning(&cell.text).is_none()) {
            if cell.content == Content::Uncalculated {
                errors.keep(check_content(cell, &self.tab));
            }
            let mut absent = self.schema.defaulted.iter().filter(|key| self.column(key).is_none());
            if let Some(key) = absent.find(|key| self.resembles(&cell.text, key)) {
                let remedy = format!("did you mean `{key}`? If not, add an empty `{key}` column");
                errors.push(self.unread_column_error(cell, key).help(remedy));
            }
        }
    }

    /// Whether `header` is a misspelling of `key`, or is `key` with a word added, as in `Morale pts`.
    fn resembles(&self, header: &str, key: &str) -> bool {
        let header = text::normalize_keyword(&shortened(header, 40));
        let is_near = |word: &str| strsim::damerau_levenshtein(word, key) <= key.len() / 6;
        is_near(&header) || self.schema.qualified.contains(&key) && header.split([' ', '_']).any(is_near)
    }
}

/// Whether any cell holds a whole number, which suggests that the row is no header.
pub fn has_numbers(row: &Row) -> bool {
    row.cells.iter().any(|cell| text::parse_integer(&cell.text).is_some())
}

/// A row's cells as a list for a message.
pub fn headers_in(row: &Row) -> String {
    listed(row.unmerged().map(|cell| format!("`{}`", for_message(&cell.text))), "and", 12)
}

/// A cell's text for a message: shortened, and without control characters.
pub fn for_message(text: &str) -> String {
    shortened(text, 40).replace(char::is_control, " ")
}
