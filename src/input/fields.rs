//! Reads the keys of one table, and refuses any key that the caller did not list, so that a typo is never
//! ignored.

use std::ops::RangeInclusive;

use super::{Node, Table};
use crate::error::{Place, Result};
use crate::wording::suggestion;

/// A table whose keys have all been checked against a list of known keys.
pub struct Fields<'a> {
    table: &'a Table,
    /// Where the table was written.
    pub at: &'a Place,
    /// The table's name in messages, such as "a side".
    what: &'a str,
}

impl<'a> Fields<'a> {
    /// Checks that `node` is a table with only `known` keys. `what` names the table in messages, such as "a
    /// side".
    pub fn new(node: &'a Node, what: &'a str, known: &[&str]) -> Result<Self> {
        let table = node.table(what)?;
        match table.entries().find(|(key, ..)| !known.contains(key)) {
            Some((key, at, _)) => Err(at
                .error(format!("unknown key `{key}` in {what}"))
                .help(suggestion(key, known.iter().copied()))),
            None => Ok(Self { table, at: &node.at, what }),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.table.get(key)
    }

    /// The value of a key that must be given. The error for a missing key shows `example` as its value.
    pub fn required(&self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| {
            self.at
                .error(format!("{} needs `{key}`", self.what))
                .help(format!("add it, as in {key} = {example}"))
        })
    }

    /// Reads a key by calling `read` with its value and its name, or gives `None` if the key is absent.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(|node| read(node, key)).transpose()
    }

    /// Reads an integer within `allowed`, or gives `default` if the key is absent.
    pub fn integer(&self, key: &str, allowed: RangeInclusive<i64>, default: i64) -> Result<i64> {
        Ok(self.optional(key, |node, key| node.integer(key, allowed))?.unwrap_or(default))
    }

    /// Reads one of a few keywords. The first of `choices` is the default.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        Ok(self.optional(key, |node, key| node.choice(key, choices))?.unwrap_or(choices[0].1))
    }
}
