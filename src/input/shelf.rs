//! One table of named cards, read with all of its errors.

use indexmap::IndexMap;

use super::sheet::HIDDEN;
use super::{Node, Table, Value, text};
use crate::error::{Errors, Result};

/// Cards in written order. A name is found however its accents are composed.
pub struct Shelf<T>(IndexMap<String, Shelved<T>>);

struct Shelved<T> {
    name: String,
    card: T,
    is_hidden: bool,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> Shelf<T> {
    /// `read` gives `None` for a card that is not in play.
    pub fn read(
        tables: &Table,
        table: &str,
        noun: &str,
        errors: &mut Errors,
        read: impl Fn(&str, &Node) -> Result<Option<T>>,
    ) -> Self {
        let mut shelf = Self::default();
        let Some(cards) = tables.get(table).and_then(|cards| errors.keep(cards.table(table))) else {
            return shelf;
        };
        for (name, name_at, node) in cards.entries() {
            let named = text::check_name(name).map_err(|error| error.at(name_at));
            let Some(mut keys) = errors.keep(named.and(node.table(name).cloned())) else { continue };
            let mut faults = Errors::default();
            let is_hidden =
                keys.remove(HIDDEN).and_then(|flag| faults.keep(flag.flag(HIDDEN))).unwrap_or(false);
            if let Some(card) = faults.keep(read(name, &node.with(Value::Table(keys)))).flatten() {
                shelf
                    .0
                    .insert(text::composed(name).into(), Shelved { name: name.to_owned(), card, is_hidden });
            }
            errors.extend(faults.into_iter().map(|error| error.note(format!("in the {noun} `{name}`"))));
        }
        shelf
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&*text::composed(name)).map(|shelved| &shelved.card)
    }

    /// All but the hidden ones.
    pub fn cards(&self) -> impl Iterator<Item = &T> {
        self.shown().map(|shelved| &shelved.card)
    }

    /// Of all but the hidden ones.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.shown().map(|shelved| shelved.name.as_str())
    }

    fn shown(&self) -> impl Iterator<Item = &Shelved<T>> {
        self.0.values().filter(|shelved| !shelved.is_hidden)
    }
}
