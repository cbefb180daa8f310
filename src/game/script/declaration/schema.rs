//! Works out which columns a sheet of a script's cards may have, from the script's own cards and from the
//! names that it uses.

use indexmap::IndexMap;

use super::cards::{COPIES, PILE, TABLE, entries_of};
use super::fields::DeclaredFields;
use super::intern;
use crate::error::Errors;
use crate::game::script::syntax::Syntax;
use crate::input::sheet::{Column, Entry, ReadRow, Role, Schema};
use crate::input::{Node, Table, Value, text};

/// Builds the schema. The columns are the `declared` fields. Without those, they are the fields of the
/// script's own cards, and any other name that the script may read from a card.
pub fn build(
    syntax: &Syntax,
    declared: Option<&DeclaredFields>,
    cards: &Table,
    marks: &[(String, i32)],
) -> Schema {
    let own: Vec<&str> = match declared {
        Some(fields) => fields.keys().map(String::as_str).collect(),
        None => entries_of(cards).map(|(key, ..)| key).filter(|key| *key != COPIES).collect(),
    };
    let after_a_dot = syntax.keys.iter().map(String::as_str);
    // A text may be a key too, as in `card["power"]`. These three texts are headers of other columns.
    let is_a_key = |text: &&str| {
        text.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '_'))
            && !["card", "title", "count"].contains(text)
    };
    let in_quotes = syntax.texts.iter().map(String::as_str).filter(is_a_key);
    let guessed = after_a_dot.chain(in_quotes).filter(|_| declared.is_none());
    let mut fields = IndexMap::new();
    for field in own.iter().copied().chain([PILE]).chain(guessed) {
        let is_taken = ["name", COPIES].contains(&field) || marks.iter().any(|(mark, _)| mark == field);
        if !is_taken && field.starts_with(|first: char| first.is_ascii_alphabetic()) {
            fields.entry(text::normalize_keyword(&field.replace('_', " "))).or_insert(field);
        }
    }
    let columns = fields.iter().map(|(header, field)| {
        let role = if own.is_empty() || own.contains(field) { Role::Distinctive } else { Role::Common };
        Column::new(intern(field), role, std::slice::from_ref(intern(header)))
    });
    let copies = Column::new(COPIES, Role::Common, &["qty", "quantity", "count"]);
    let columns: Vec<Column> = columns.chain([copies]).collect();
    let defaulted = columns.iter().map(|column| column.key).filter(|key| own.contains(key) || *key == COPIES);
    Schema {
        noun: "card",
        types: &[],
        tables: &[TABLE],
        defaulted: defaulted.collect(),
        columns: columns.into(),
        qualified: &[],
        required_columns: "a column for each field that the script reads",
        bare_name: None,
        ability: None,
        advice: &[],
        ranking: "",
        read,
    }
}

/// Reads one row. A cell is a whole number if it can be read as one, and otherwise a text.
fn read(entry: &Entry, errors: &mut Errors) -> ReadRow {
    let mut keys = Table::default();
    for key in entry.keys() {
        let Some(text) = errors.keep(entry.text(key)).flatten() else { continue };
        let value = entry.whole(key).ok().flatten().map_or_else(|| Value::Text(text.into()), Value::Integer);
        keys.insert(key, Node { value, at: entry.place(key) });
    }
    ReadRow::Card(TABLE, keys)
}
