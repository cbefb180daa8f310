//! Converts TOML and JSON to and from [`Node`] trees.
//!
//! TOML is what users write, so its syntax errors get a remedy. JSON is how `run.json` stores a scenario.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use super::{Node, Table, Value, limits, text};
use crate::error::{Error, Place, Result, Source};

/// What a table's keys are. A keyword is read in any letter case, and a name keeps its own.
#[derive(Clone, Copy, PartialEq)]
enum KeyKind {
    /// The keywords at the top of a file, or of the `[sweep]` table that mirrors the top.
    Top,
    /// Keys that the program defines.
    Keywords,
    /// Keys that the user chose, such as the names of sides.
    Names,
}

impl KeyKind {
    /// The kind of keys in the table that is the value of `key`.
    fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::Top, "sweep") => Self::Top,
            (Self::Top, "rules" | "params" | "tune") => Self::Keywords,
            // Sides, strategies, edits and any game's cards.
            (Self::Top, _) if !key.contains('.') => Self::Names,
            (Self::Keywords, "each") => Self::Names,
            _ => Self::Keywords,
        }
    }
}

/// Reads, decodes and parses a scenario or strategy file.
pub fn read_toml(path: &Path) -> Result<Node> {
    let keys = parse_toml(text::read_source(path, limits::TOML_BYTES)?)?;
    Ok(Node { at: Place::File(path.into()), ..keys })
}

/// Parses TOML, and puts its keywords in lower case.
pub fn parse_toml(source: Source) -> Result<Node> {
    let source = Arc::new(source);
    let document = DeTable::parse(&source.text).map_err(|error| syntax_error(&source, &error))?;
    let table = convert_table(document.get_ref(), &source, KeyKind::Top)?;
    Ok(Node::new_table(table, &Place::whole(&source.name)))
}

/// A key as TOML writes it: in quotes where it needs them.
pub fn toml_key(key: &str) -> String {
    let key = TomlKeyBuilder::new(key);
    key.as_unquoted().unwrap_or_else(|| key.as_basic()).to_toml_key()
}

/// Adds a remedy to the parser's error, and names curly quotes and special spaces, which are hard to see.
fn syntax_error(source: &Arc<Source>, error: &toml::de::Error) -> Error {
    let Some(span) = error.span() else {
        return Place::whole(&source.name).error(error.message()).help("this is not TOML that can be read");
    };
    let line_start =
        source.text.as_bytes()[..span.start.min(source.text.len())].iter().rposition(|&byte| byte == b'\n');
    let line = source.text[line_start.map_or(0, |newline| newline + 1)..].lines().next().unwrap_or("");
    let at = Place::Span(source.clone(), span);
    let outside_quotes: String = line.split('"').step_by(2).collect();
    let code = outside_quotes.split('#').next().unwrap_or("");
    if let Some(curly) = code.chars().find(|&character| text::is_curly_quote(character)) {
        return at
            .error(format!("curly quotes ({curly}) can't enclose a text"))
            .help("retype them as straight quotes (\"), and turn off smart quotes in your editor");
    }
    if let Some(space) = code.chars().find(|&space| space.is_whitespace() && !space.is_ascii()) {
        return at
            .error(format!("this line holds a special space (U+{:04X})", space as u32))
            .help("retype its spaces");
    }
    at.error(error.message()).help(if error.message().contains("duplicate") {
        "give each key and each [table] once"
    } else if line.contains('\\') {
        "write paths with / in place of \\"
    } else {
        "write key = value, with texts in \"quotes\", lists in [brackets], and true or false in lower case"
    })
}

fn convert_table(table: &DeTable, source: &Arc<Source>, keys: KeyKind) -> Result<Table> {
    let mut converted = Table::default();
    for (key, value) in table {
        let key_at = Place::Span(source.clone(), key.span());
        let keeps_case = keys == KeyKind::Names || key.get_ref().contains('.');
        let key = if keeps_case { key.get_ref().to_string() } else { key.get_ref().to_lowercase() };
        if converted.get(&key).is_some() {
            return Err(key_at.error(format!("`{key}` is given twice")).help("give each key once"));
        }
        converted.insert_at(&key, key_at, convert(value, source, keys.under(&key))?);
    }
    Ok(converted)
}

fn convert(value: &Spanned<DeValue>, source: &Arc<Source>, keys: KeyKind) -> Result<Node> {
    let at = Place::Span(source.clone(), value.span());
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        // Past 63 bits the digits stay a text, which a seed accepts and every other key refuses.
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| Value::Text(number.to_string().into()), Value::Integer),
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(number) if number.is_finite() => Value::Float(number),
            _ => return Err(at.error("this is not a finite number").help("write an ordinary number")),
        },
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(_) => return Err(at.error("no key takes a date").help("put it in quotes")),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(item, source, keys)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Value::Table(convert_table(table, source, keys)?),
    };
    Ok(Node { value, at })
}

impl Node {
    /// A note for the user, if this table was read from a file whose encoding had to be guessed.
    pub fn encoding_note(&self) -> Option<String> {
        let Value::Table(keys) = &self.value else { return None };
        keys.entries().find_map(|(_, at, _)| text::encoding_note(&self.at.to_string(), at.origin(), "UTF-8"))
    }

    /// The value as inline TOML, on one line.
    pub fn to_toml(&self) -> String {
        match &self.value {
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Flag(flag) => flag.to_string(),
            Value::Text(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
            Value::List(items) => {
                format!("[{}]", items.iter().map(Node::to_toml).collect::<Vec<_>>().join(", "))
            }
            Value::Table(table) if table.is_empty() => "{}".to_owned(),
            Value::Table(table) => {
                let pairs =
                    table.entries().map(|(key, _, node)| format!("{} = {}", toml_key(key), node.to_toml()));
                format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::Flag(flag) => (*flag).into(),
            Value::Text(text) => (**text).into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Table(table) => table.entries().map(|(key, _, node)| (key, node.to_json())).collect(),
        }
    }

    /// Converts stored JSON, and gives every value the place `at`.
    pub fn from_json(json: &Json, at: &Place) -> Node {
        let value = match json {
            Json::Null => Value::Table(Table::default()),
            Json::Bool(flag) => Value::Flag(*flag),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Value::Float(number.as_f64().unwrap_or(0.0)), Value::Integer)
            }
            Json::String(text) => Value::Text(text.as_str().into()),
            Json::Array(items) => Value::List(items.iter().map(|item| Node::from_json(item, at)).collect()),
            Json::Object(object) => {
                let mut table = Table::default();
                for (key, item) in object {
                    table.insert(key, Node::from_json(item, at));
                }
                Value::Table(table)
            }
        };
        Node { value, at: at.clone() }
    }
}
