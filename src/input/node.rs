//! A tree of values in which each value remembers where it was written.
//!
//! Scenario files, sheets and flags all become such trees, and are laid over one another. The methods that
//! read a value as some type take the key's name, for an error that points at the value's place.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use indexmap::IndexMap;

use super::text;
use crate::error::{Error, Place, Result};
use crate::wording::{shortened, suggestion, thousands};

/// A value, and the place in a file, sheet or flag where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub at: Place,
}

/// The types of TOML, apart from dates.
#[derive(Clone, Debug)]
pub enum Value {
    Integer(i64),
    Float(f64),
    Flag(bool),
    Text(Arc<str>),
    List(Arc<[Node]>),
    Table(Table),
}

/// Keys in written order. Cloning is cheap, since each sweep point starts from a copy. A key is found however
/// its accents are composed.
#[derive(Clone, Debug, Default)]
pub struct Table(Arc<IndexMap<String, Item>>);

#[derive(Clone, Debug)]
struct Item {
    /// The key as the user wrote it. The map's own key is the same text in Unicode normal form C.
    written_key: String,
    key_at: Place,
    node: Node,
}

impl Table {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.0.get(&*text::normalize_name(key)).map(|item| &item.node)
    }

    fn inner_table(&mut self, key: &str) -> Option<&mut Table> {
        match &mut Arc::make_mut(&mut self.0).get_mut(&*text::normalize_name(key))?.node.value {
            Value::Table(inner) => Some(inner),
            _ => None,
        }
    }

    /// The value at a path of keys.
    pub fn get_path(&self, path: &[&str]) -> Option<&Node> {
        match (self.get(path.first()?)?, &path[1..]) {
            (node, []) => Some(node),
            (Node { value: Value::Table(inner), .. }, rest) => inner.get_path(rest),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|item| item.written_key.as_str())
    }

    /// Each key, the key's own place, and its value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Place, &Node)> {
        self.0.values().map(|item| (item.written_key.as_str(), &item.key_at, &item.node))
    }

    pub fn insert(&mut self, key: &str, node: Node) {
        self.insert_at(key, node.at.clone(), node);
    }

    pub fn insert_at(&mut self, key: &str, key_at: Place, node: Node) {
        let item = Item { written_key: key.to_owned(), key_at, node };
        Arc::make_mut(&mut self.0).insert(text::normalize_name(key).into_owned(), item);
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        Arc::make_mut(&mut self.0).shift_remove(&*text::normalize_name(key)).map(|item| item.node)
    }

    /// Lays `top` over this table: tables merge key by key, and any other value replaces the one below.
    pub fn overlay(&mut self, top: &Table) {
        for (key, key_at, node) in top.entries() {
            match (self.inner_table(key), &node.value) {
                (Some(below), Value::Table(above)) => below.overlay(above),
                _ => self.insert_at(key, key_at.clone(), node.clone()),
            }
        }
    }

    /// Lays `node` over whatever stands at `path`.
    pub fn set(&mut self, path: &[impl AsRef<str>], node: Node) {
        let wrap = |inner: Node, key: &str| {
            let mut table = Table::default();
            table.insert(key, inner.clone());
            inner.with_value(Value::Table(table))
        };
        if let Value::Table(top) = path.iter().rev().map(AsRef::as_ref).fold(node, wrap).value {
            self.overlay(&top);
        }
    }

    /// Removes the value at `path`, and any table that is left empty by that.
    pub fn unset(&mut self, path: &[String]) {
        match path {
            [] => {}
            [key] => drop(self.remove(key)),
            [key, rest @ ..] => {
                if let Some(inner) = self.inner_table(key) {
                    inner.unset(rest);
                    if inner.is_empty() {
                        self.remove(key);
                    }
                }
            }
        }
    }

    /// Every value in the tree, with its path, apart from the tables that hold other values.
    pub fn leaves(&self) -> Vec<(Vec<String>, Node)> {
        let mut leaves = Vec::new();
        for (key, _, node) in self.entries() {
            let below = match &node.value {
                Value::Table(table) if !table.is_empty() => table.leaves(),
                _ => vec![(Vec::new(), node.clone())],
            };
            leaves
                .extend(below.into_iter().map(|(path, leaf)| ([vec![key.to_owned()], path].concat(), leaf)));
        }
        leaves
    }
}

impl Node {
    pub fn new_text(text: &str, at: &Place) -> Self {
        Self { value: Value::Text(text.into()), at: at.clone() }
    }

    pub fn new_table(table: Table, at: &Place) -> Self {
        Self { value: Value::Table(table), at: at.clone() }
    }

    /// Another value at the same place.
    pub fn with_value(&self, value: Value) -> Self {
        Self { value, at: self.at.clone() }
    }

    /// The place of a range of bytes within this text. It is the place of the whole value where the source
    /// spells the text differently, as with escapes.
    pub fn place_of_bytes(&self, bytes: Range<usize>) -> Place {
        if let (Value::Text(text), Place::Span(source, span)) = (&self.value, &self.at)
            && source.text.get(span.start + 1..span.end.saturating_sub(1)) == Some(text)
        {
            return Place::Span(source.clone(), span.start + 1 + bytes.start..span.start + 1 + bytes.end);
        }
        self.at.clone()
    }

    /// The error for a value of the wrong type. `wanted` describes the right type, such as "a whole number".
    pub fn type_error(&self, key: &str, wanted: impl Display, example: impl Display) -> Error {
        self.at
            .error(format!("`{key}` must be {wanted}, not {}", shortened(&self.to_toml(), 60)))
            .help(format!("write, for example, {example}"))
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.type_error(key, "a text in quotes", format!("{key} = \"...\""))),
        }
    }

    /// A side's or a card's name, which may look like a number.
    pub fn name(&self, key: &str) -> Result<String> {
        match self.value {
            Value::Integer(number) => Ok(number.to_string()),
            _ => self.text(key).map(str::to_owned),
        }
    }

    pub fn table(&self, key: &str) -> Result<&Table> {
        match &self.value {
            Value::Table(table) => Ok(table),
            _ => Err(self.type_error(key, "a table of keys", format!("{key} = {{ key = value }}"))),
        }
    }

    /// The items of a list. A single value counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Reads an integer within `allowed`. It may be written as a text, so that `each` can fill it in.
    pub fn integer(&self, key: &str, allowed: RangeInclusive<i64>) -> Result<i64> {
        let number = match &self.value {
            Value::Integer(number) => Some(*number),
            Value::Float(number) if number.fract() == 0.0 => Some(*number as i64),
            Value::Text(text) => text::parse_integer(text),
            _ => None,
        };
        let (low, high) = (thousands(allowed.start()), thousands(allowed.end()));
        match number {
            Some(number) if allowed.contains(&number) => Ok(number),
            Some(number) => Err(self
                .at
                .error(format!("`{key}` is {}: the limit is {low} to {high}", thousands(number)))
                .help("choose a number in that range")),
            None => Err(self.type_error(key, "a whole number", 3.clamp(*allowed.start(), *allowed.end()))),
        }
    }

    /// The value as a finite number, which may be written as a text; `None` for any other value.
    pub fn number(&self) -> Option<f64> {
        let number = match &self.value {
            Value::Integer(number) => *number as f64,
            Value::Float(number) => *number,
            Value::Text(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    /// Reads a number from 0 to 1.
    pub fn fraction(&self, key: &str) -> Result<f64> {
        let with_a_sign = || self.label().strip_suffix('%')?.trim().parse::<f64>().ok();
        let percent =
            self.number().or_else(with_a_sign).filter(|number| (1.0..=100.0).contains(number)).unwrap_or(5.0);
        let example = || format!("{} for {percent}%", percent / 100.0);
        let fraction = self.number().filter(|number| (0.0..=1.0).contains(number));
        fraction.ok_or_else(|| self.type_error(key, "a fraction from 0 to 1", example()))
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        match &self.value {
            Value::Flag(flag) => Ok(*flag),
            Value::Text(text) if text::normalize_keyword(text) == "true" => Ok(true),
            Value::Text(text) if text::normalize_keyword(text) == "false" => Ok(false),
            _ => Err(self.type_error(key, "true or false", format!("{key} = true"))),
        }
    }

    /// Reads one of a few keywords, in any letter case, and gives the value that is paired with it.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let typed = text::normalize_keyword(&self.label());
        let found = choices.iter().find(|(word, _)| *word == typed).map(|(_, choice)| *choice);
        found.ok_or_else(|| {
            let remedy = suggestion(&typed, choices.iter().map(|(word, _)| *word));
            self.at.error(format!("`{key}` can't be `{}`", shortened(&self.label(), 60))).help(remedy)
        })
    }

    /// The value as people read it: a text without its quotes, and anything else as inline TOML.
    pub fn label(&self) -> String {
        match &self.value {
            Value::Text(text) => text.to_string(),
            _ => self.to_toml(),
        }
    }

    /// A copy of the tree with `rewrite` applied to every text value. Keys are not rewritten.
    pub fn map_texts(&self, rewrite: &impl Fn(&str) -> String) -> Node {
        self.with_value(match &self.value {
            Value::Text(text) => Value::Text(rewrite(text).into()),
            Value::List(items) => Value::List(items.iter().map(|item| item.map_texts(rewrite)).collect()),
            Value::Table(table) => {
                let mut rewritten = Table::default();
                for (key, at, node) in table.entries() {
                    rewritten.insert_at(key, at.clone(), node.map_texts(rewrite));
                }
                Value::Table(rewritten)
            }
            other => other.clone(),
        })
    }
}
