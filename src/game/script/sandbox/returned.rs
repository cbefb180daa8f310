//! Reads the table that a script returns into a [`Node`], in which each value remembers where it was written.
//! [`Declaration`](crate::game::script::declaration::Declaration) then checks it like any other input.

use std::sync::Arc;

use mlua::Value as LuaValue;

use super::Sandbox;
use super::meter::Interruption;
use crate::error::{Place, Result, Source};
use crate::game::script::syntax::{Code, Places, Tree, Written};
use crate::input::{Node, Table, Value};

/// The text that stands for a function.
pub const FUNCTION: &str = "function ... end";
/// No key has more inside it than `cards`, whose cards have fields, and `fields`, whose fields have effects.
const MAX_DEPTH: usize = 3;
/// A table that holds itself, or one table many times over, is cut off at this many values.
const MAX_VALUES: usize = 200_000;

/// Runs the script's top level once, and reads what it returns.
pub fn returned_by(code: &Arc<Code>) -> Result<Node> {
    let source = &code.source;
    let whole = Place::whole(&source.name);
    let sandbox = Sandbox::new(code, true, &[]).map_err(|error| error.at(&whole))?;
    let returned = match sandbox.run(|| Ok(sandbox.load_game.call(&sandbox.script)?)) {
        Ok(returned @ LuaValue::Table(_)) => returned,
        Err(Interruption::Error(error)) => return Err(error.at(&whole)),
        _ => {
            let remedy =
                "end it with `return { decisions = ..., play = ... }`, as `evenhand new script` shows";
            return Err(whole.error("the script returns no table").help(remedy));
        }
    };
    let no_tree = Tree::default();
    let places = Places::new(code.syntax().tree.as_ref().unwrap_or(&no_tree));
    let fields = entry(&returned, "fields");
    let mut reader = ValueReader { source, places: &places, fields, section: String::new(), values: 0 };
    reader.node(&returned, &places.returned(), 0)
}

struct ValueReader<'a> {
    source: &'a Arc<Source>,
    places: &'a Places<'a>,
    /// The script's `fields`, which give each effect its name.
    fields: LuaValue,
    /// The key of the returned table that is being read, such as `cards`.
    section: String,
    /// How many values have been read so far.
    values: usize,
}

impl ValueReader<'_> {
    fn place(&self, written: &Written) -> Place {
        Place::Span(self.source.clone(), written.span.clone())
    }

    fn node(&mut self, value: &LuaValue, written: &Written, depth: usize) -> Result<Node> {
        let at = self.place(written);
        self.values += 1;
        let value = match value {
            LuaValue::Integer(number) => Value::Integer(*number),
            LuaValue::Number(number) if number.fract() == 0.0 => Value::Integer(*number as i64),
            LuaValue::Number(number) if number.is_finite() => Value::Float(*number),
            LuaValue::Boolean(flag) => Value::Flag(*flag),
            LuaValue::String(text) => Value::Text(text.to_string_lossy().into()),
            LuaValue::Function(_) if depth < MAX_DEPTH || self.section == "fields" => {
                Value::Text(FUNCTION.into())
            }
            LuaValue::Table(table) if depth < MAX_DEPTH && self.values < MAX_VALUES => {
                self.table(table, written, depth + 1)?
            }
            _ => {
                let remedy =
                    "write a number or a text here, and keep functions and tables in a `local` above";
                return Err(at.error("this value can't be part of what the script returns").help(remedy));
            }
        };
        Ok(Node { value, at })
    }

    /// Reads a list, or a table with its keys in the order in which the script writes them.
    fn table(&mut self, table: &mlua::Table, written: &Written, depth: usize) -> Result<Value> {
        let entries: Vec<(LuaValue, LuaValue)> = table.pairs().flatten().collect();
        let items: Vec<LuaValue> = table.sequence_values().flatten().collect();
        if items.len() == entries.len() {
            let labels: Vec<_> = items.iter().map(label).collect();
            let places = self.places.of_items(written, &labels);
            let nodes = items.iter().zip(&places).map(|(item, place)| self.node(item, place, depth));
            return Ok(Value::List(nodes.collect::<Result<_>>()?));
        }
        let mut named = Vec::new();
        for (key, value) in entries {
            let Some(key) = key.as_string().map(|key| key.to_string_lossy()) else {
                let error = self.place(written).error("this table mixes names with plain values");
                return Err(error.help("give each value a name, as in `life = 20`, or none"));
            };
            named.push((self.places.of_key(written, &key), key, value));
        }
        named.sort_by(|a, b| (a.0.span.start, &a.1).cmp(&(b.0.span.start, &b.1)));
        let mut keys = Table::default();
        for (place, key, value) in named {
            if depth == 1 {
                self.section.clone_from(&key);
            }
            let node = if value.is_function() && depth == MAX_DEPTH && self.section == "cards" {
                self.effect_name(&key, &value, &place)?
            } else {
                self.node(&value, &place, depth)?
            };
            keys.insert(&key, node);
        }
        Ok(Value::Table(keys))
    }

    /// The name under which `fields` lists the function that a card has for the field `key`.
    fn effect_name(&self, key: &str, function: &LuaValue, written: &Written) -> Result<Node> {
        let at = self.place(written);
        let effects = entry(&self.fields, key);
        let entries = effects.as_table().into_iter().flat_map(|effects| effects.pairs::<String, LuaValue>());
        let names = entries.flatten().filter(|(_, effect)| effect == function).map(|(name, _)| name);
        let name = names.min().ok_or_else(|| {
            at.error(format!("this function is not one of the effects that `fields` lists for `{key}`")).help(format!(
                "give it a name there, as in fields = {{ {key} = {{ burn = function(card, me) ... end }} }}, \
                 and write {key} = \"burn\" on the card"
            ))
        })?;
        Ok(Node::new_text(&name, &at))
    }
}

/// The value of `key` in `table`. It is nil if `table` is no table.
fn entry(table: &LuaValue, key: &str) -> LuaValue {
    table.as_table().and_then(|table| table.raw_get(key).ok()).unwrap_or_default()
}

/// The text that an item of a list is, or the `name` of an item that is a card.
fn label(item: &LuaValue) -> Option<String> {
    let label = match item {
        LuaValue::Table(card) => card.raw_get("name").ok()?,
        _ => item.clone(),
    };
    Some(label.as_string()?.to_string_lossy())
}
