//! How a game describes its sheets: the columns, their other names, and the function that turns a row into a
//! card. The rest of the sheet reader knows nothing else of any game.

use std::borrow::Cow;

use super::Entry;
use super::grid::Row;
use crate::error::Errors;
use crate::input::{Table, text};

pub const NAME: &str = "name";
const NAME_COLUMN: Column = Column::new(NAME, Role::Common, &["card", "card name", "title"]);

/// The layout of one game's sheets.
#[derive(Clone)]
pub struct Schema {
    /// What a row is called in messages.
    pub noun: &'static str,
    /// The words for a row's types, such as `combatant`. They may also head the name column.
    pub types: &'static [&'static str],
    /// The scenario tables that the rows go into.
    pub tables: &'static [&'static str],
    /// Every column except `name`.
    pub columns: Cow<'static, [Column]>,
    /// The optional columns whose absence changes the cards. A header that is a misspelling of one of these
    /// is an error.
    pub defaulted: Cow<'static, [&'static str]>,
    /// The `defaulted` columns for which the name with a word added, as in `Morale pts`, is an error too.
    pub qualified: &'static [&'static str],
    /// What a header needs besides `name`, for messages.
    pub required_columns: &'static str,
    /// What a row with only a name stands for. `None` makes such a row a heading.
    pub bare_name: Option<&'static str>,
    /// The key that holds what a card does. A card that has prose but lacks this key gets a note.
    pub ability: Option<&'static str>,
    /// Headers that are not read although the game has what they mean, each group with how to write that
    /// instead.
    pub advice: &'static [(&'static [&'static str], &'static str)],
    /// The scenario of `run SHEET`, without its `game` and `cards`.
    pub ranking: &'static str,
    /// Reads one row. It adds the row's errors, and returns what could be read in spite of them.
    pub read: fn(&Entry, &mut Errors) -> ReadRow,
}

/// What a game makes of one row.
pub enum ReadRow {
    /// The table that the card belongs in, and its keys.
    Card(&'static str, Table),
    /// The row itself says that it is not in play.
    LeftOut,
}

/// One column that a game reads.
#[derive(Clone, Copy)]
pub struct Column {
    pub key: &'static str,
    pub role: Role,
    /// Other headers with this meaning, in lower case. Where a sheet has several, the earliest in this list
    /// is read.
    pub aliases: &'static [&'static str],
    /// The columns that this column stands in for, which the same header may not have.
    pub replaces: &'static [&'static str],
}

/// Whether a column shows that a table defines cards.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A deck list or an index might have the column too.
    Common,
    /// Only a table of this game's cards has the column.
    Distinctive,
}

impl Column {
    pub const fn new(key: &'static str, role: Role, aliases: &'static [&'static str]) -> Self {
        Self { key, role, aliases, replaces: &[] }
    }
}

/// The column that a header cell names.
#[derive(Clone, Copy)]
pub struct HeaderMeaning {
    pub column: Column,
    /// 0 for the key's own name, and then rising in the order of its aliases. The lowest rank is read.
    pub rank: usize,
    /// Whether the header is one of [`Schema::types`], which a card's own cells may hold too.
    pub is_type: bool,
}

impl Schema {
    /// The column that a header names, in any letter case.
    pub(super) fn meaning(&self, header: &str) -> Option<HeaderMeaning> {
        if header.len() > 60 || !header.contains(char::is_alphabetic) {
            return None;
        }
        let header = text::normalize_keyword(&header.trim_end().trim_end_matches('?').replace('_', " "));
        let as_column = |&column: &Column| {
            let rank = [&column.key].into_iter().chain(column.aliases).position(|word| *word == header)?;
            Some(HeaderMeaning { column, rank, is_type: false })
        };
        let as_type = || {
            let word = header.trim_end_matches(" name").trim_end_matches('s');
            let rank = 1 + NAME_COLUMN.aliases.len() + self.types.iter().position(|known| *known == word)?;
            Some(HeaderMeaning { column: NAME_COLUMN, rank, is_type: true })
        };
        self.columns.iter().chain([&NAME_COLUMN]).find_map(as_column).or_else(as_type)
    }

    /// The columns that the cells of a row would name if the row were a header.
    pub(super) fn meanings(&self, row: &Row) -> Vec<HeaderMeaning> {
        row.unmerged().filter_map(|cell| self.meaning(&cell.text)).collect()
    }

    /// How many cells of a row name a distinctive column.
    pub(super) fn distinctive_columns(&self, row: &Row) -> usize {
        self.meanings(row).iter().filter(|meaning| meaning.column.role == Role::Distinctive).count()
    }
}
