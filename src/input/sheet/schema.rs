//! What a game says about its sheets.

use super::Entry;
use super::grid::Row;
use crate::error::Errors;
use crate::input::{Table, text};

pub const NAME: &str = "name";
const NAME_COLUMN: Column = Column::new(NAME, Role::Common, &["card", "card name", "title"]);

pub struct Schema {
    /// What a row is called in messages.
    pub noun: &'static str,
    /// The words for a row's types, which may head the name column too.
    pub types: &'static [&'static str],
    /// The tables that its rows go into.
    pub tables: &'static [&'static str],
    /// All but `name`.
    pub columns: &'static [Column],
    /// Were one of these columns missed, the rows would still read, but as other cards. So a header that is
    /// nearly its name is an error.
    pub defaulted: &'static [&'static str],
    /// Those of them for which that goes for the name with a word added too, as in `Morale pts`.
    pub qualified: &'static [&'static str],
    /// What a header needs besides `name`, for messages.
    pub needs: &'static str,
    /// What a row with only a name stands for; `None` where it is a heading.
    pub bare_name: Option<&'static str>,
    /// The key that holds what a card does, where a column of prose may have been meant to.
    pub ability: Option<&'static str>,
    /// For headers that are left alone though the game has what they mean: how to write that instead.
    pub advice: &'static [(&'static [&'static str], &'static str)],
    /// The scenario of `run SHEET`, without its `game` and `cards`.
    pub ranking: &'static str,
    /// Adds a row's faults to the errors, and gives what could be read in spite of them.
    pub read: fn(&Entry, &mut Errors) -> ReadRow,
}

pub enum ReadRow {
    /// The table that the card belongs in, and its keys.
    Card(&'static str, Table),
    /// The row itself says that it is not in play.
    LeftOut,
}

pub struct Column {
    pub key: &'static str,
    pub role: Role,
    /// Other headers of this meaning. Where a sheet has several, the earliest here is read.
    pub aliases: &'static [&'static str],
    /// The columns that this one stands in for, which can't be there too.
    pub replaces: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A deck list or an index might have it too.
    Common,
    /// Only a table of this game's cards has it.
    Telling,
}

impl Column {
    pub const fn new(key: &'static str, role: Role, aliases: &'static [&'static str]) -> Self {
        Self { key, role, aliases, replaces: &[] }
    }
}

#[derive(Clone, Copy)]
pub struct HeaderMeaning {
    pub column: &'static Column,
    /// 0 for the key's own name, and then by the order of its aliases.
    pub rank: usize,
    /// The header is one of [`Schema::types`], which a card's own cells may hold too.
    pub is_type: bool,
}

impl Schema {
    pub(super) fn meaning(&self, header: &str) -> Option<HeaderMeaning> {
        if header.len() > 60 || !header.contains(char::is_alphabetic) {
            return None;
        }
        let header = text::plain(&header.replace('_', " "));
        let as_column = |column: &'static Column| {
            let rank = [&column.key].into_iter().chain(column.aliases).position(|word| *word == header)?;
            Some(HeaderMeaning { column, rank, is_type: false })
        };
        let as_type = || {
            let word = header.trim_end_matches(" name").trim_end_matches('s');
            let rank = 1 + NAME_COLUMN.aliases.len() + self.types.iter().position(|known| *known == word)?;
            Some(HeaderMeaning { column: &NAME_COLUMN, rank, is_type: true })
        };
        self.columns.iter().chain([&NAME_COLUMN]).find_map(as_column).or_else(as_type)
    }

    pub(super) fn meanings(&self, row: &Row) -> Vec<HeaderMeaning> {
        row.unmerged().filter_map(|cell| self.meaning(&cell.text)).collect()
    }

    pub(super) fn telling_columns(&self, row: &Row) -> usize {
        self.meanings(row).iter().filter(|meaning| meaning.column.role == Role::Telling).count()
    }
}
