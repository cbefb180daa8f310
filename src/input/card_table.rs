//! Reads one table of named cards, such as `[combatants]`, for any game.
//!
//! The game supplies the reader for one card. This module checks the names, handles `hidden`, and collects
//! the errors of all the cards, so that the user sees them together.

use indexmap::IndexMap;

use super::sheet::HIDDEN;
use super::{Node, Table, Value, text};
use crate::error::{Errors, Result};

/// Cards in written order. A name is found however its accents are composed.
pub struct CardTable<T>(IndexMap<String, CardEntry<T>>);

/// A card with its name as written. A hidden card plays only where a scenario names it.
struct CardEntry<T> {
    name: String,
    card: T,
    is_hidden: bool,
}

impl<T> Default for CardTable<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> CardTable<T> {
    /// Reads the table called `table` in `tables`, and adds every error to `errors`. `noun` is what messages
    /// call one card. `read` gets a card's name and keys, and gives `None` for a card that is not in play.
    pub fn read(
        tables: &Table,
        table: &str,
        noun: &str,
        errors: &mut Errors,
        read: impl Fn(&str, &Node) -> Result<Option<T>>,
    ) -> Self {
        let mut card_table = Self::default();
        let Some(cards) = tables.get(table).and_then(|cards| errors.keep(cards.table(table))) else {
            return card_table;
        };
        for (name, name_at, node) in cards.entries() {
            let named = text::check_name(name).map_err(|error| error.at(name_at));
            let Some(mut keys) = errors.keep(named.and(node.table(name).cloned())) else { continue };
            let mut card_errors = Errors::default();
            let is_hidden =
                keys.remove(HIDDEN).and_then(|flag| card_errors.keep(flag.flag(HIDDEN))).unwrap_or(false);
            if let Some(card) = card_errors.keep(read(name, &node.with_value(Value::Table(keys)))).flatten() {
                card_table.0.insert(
                    text::normalize_name(name).into(),
                    CardEntry { name: name.to_owned(), card, is_hidden },
                );
            }
            errors.extend(card_errors.into_iter().map(|error| error.note(format!("in the {noun} `{name}`"))));
        }
        card_table
    }

    /// Finds a card by name, even a hidden one.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&*text::normalize_name(name)).map(|entry| &entry.card)
    }

    /// The cards that are not hidden.
    pub fn cards(&self) -> impl Iterator<Item = &T> {
        self.shown().map(|entry| &entry.card)
    }

    /// The names of the cards that are not hidden.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.shown().map(|entry| entry.name.as_str())
    }

    fn shown(&self) -> impl Iterator<Item = &CardEntry<T>> {
        self.0.values().filter(|entry| !entry.is_hidden)
    }
}
