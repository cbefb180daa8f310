//! The layout of an Amber roster: a sheet with a character in each row and a column for each suit.
//! Spreadsheets turn `2-10` into a date, so cells that look like dates are refused.

use std::borrow::Cow;

use crate::error::{Errors, Result};
use crate::game::amber::cards::SUITS;
use crate::input::sheet::Role::Distinctive;
use crate::input::sheet::{Column, Entry, ReadRow, Schema};
use crate::input::{Node, Table, text};

/// The scenario table that holds the characters.
pub const TABLE: &str = "characters";

pub const SCHEMA: Schema = Schema {
    noun: "character",
    types: &["character"],
    tables: &[TABLE],
    columns: Cow::Borrowed(&[
        Column::new(SUITS[0], Distinctive, &["diamonds", "diamond"]),
        Column::new(SUITS[1], Distinctive, &["spades", "spade"]),
        Column::new(SUITS[2], Distinctive, &["clubs", "club"]),
        Column::new(SUITS[3], Distinctive, &["hearts", "heart"]),
    ]),
    defaulted: Cow::Borrowed(&[]),
    qualified: &[],
    required_columns: "`psyche`, `warfare`, `strength` and `endurance`",
    bare_name: Some("the standard deck"),
    ability: None,
    advice: &[],
    ranking: "games = 10_000\nrules.shuffle = [8]\nsides.'{name}' = { each.name = 'characters', character = '{name}' }",
    read,
};

/// Turns a row into the keys of a character.
fn read(entry: &Entry, errors: &mut Errors) -> ReadRow {
    let mut keys = Table::default();
    for suit in SUITS {
        if let Some(ranks) = errors.keep(ranks(entry, suit)).flatten() {
            keys.insert(suit, Node::new_text(ranks, &entry.place(suit)));
        }
    }
    ReadRow::Card(TABLE, keys)
}

/// The text of a row's cell for one suit. `None` means an empty cell, which stands for the standard suit.
fn ranks<'a>(entry: &'a Entry, suit: &str) -> Result<Option<&'a str>> {
    // If a misspelt column were ignored, every character would silently get the whole standard suit.
    if !entry.has_column(suit) {
        return Err(entry.missing_column_error(suit));
    }
    match entry.text(suit)? {
        None if entry.raw_cell(suit).is_some() => Err(entry
            .place(suit)
            .error("a dash could mean no cards or the usual ones")
            .help("write `none`, or clear the cell for 2-10")),
        Some(ranks) if text::normalize_keyword(ranks).split(' ').any(is_date) => {
            Err(entry.converted_error(suit, "a date"))
        }
        Some(ranks) if is_number_but_no_rank(ranks) => Err(entry.converted_error(suit, "a date or a number")),
        ranks => Ok(ranks),
    }
}

/// Whether a word looks like what a spreadsheet makes of `2-10`: `10-Feb`, `02-10`, `2/10`, `10.02.2026` or
/// `2026-02-10`.
fn is_date(word: &str) -> bool {
    let word = word.replace("..", "-");
    let is_date_run = |run: &str| {
        let parts: Vec<&str> = run.split(['-', '/', '.']).collect();
        let is_padded = |part: &&str| part.len() == 2 && part.starts_with('0');
        let is_month = |part: &&str| part.chars().filter(|letter| letter.is_alphabetic()).count() >= 3;
        let has_a_day = parts.iter().any(|part| part.parse::<u8>().is_ok());
        let has_month = parts.len() == 2 && parts.iter().any(is_month);
        has_a_day && (run.contains('/') || parts.len() > 2 || has_month || parts.iter().any(is_padded))
    };
    word.split([',', ';']).any(is_date_run)
}

/// Whether the text is a date's serial number, or a list such as `2,3` that a spreadsheet took for a
/// fraction.
fn is_number_but_no_rank(ranks: &str) -> bool {
    ranks.parse::<f64>().is_ok_and(|number| number.is_finite() && (number >= 1_000.0 || ranks.contains('.')))
}
