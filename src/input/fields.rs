//! Reads the keys of one table, and refuses those that it doesn't know.

use std::ops::RangeInclusive;

use super::{Node, Table};
use crate::error::{Place, Result};
use crate::wording::suggestion;

pub struct Fields<'a> {
    table: &'a Table,
    pub at: &'a Place,
    what: &'a str,
}

impl<'a> Fields<'a> {
    /// `what` names the table in messages, such as "a side".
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

    pub fn required(&self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| {
            self.at
                .error(format!("{} needs `{key}`", self.what))
                .help(format!("add it, as in {key} = {example}"))
        })
    }

    /// What `read` makes of the key, where it is given.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(|node| read(node, key)).transpose()
    }

    pub fn whole(&self, key: &str, allowed: RangeInclusive<i64>, default: i64) -> Result<i64> {
        Ok(self.optional(key, |node, key| node.whole(key, allowed))?.unwrap_or(default))
    }

    /// The first choice is the default.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        Ok(self.optional(key, |node, key| node.choice(key, choices))?.unwrap_or(choices[0].1))
    }
}
