//! The table that a script returns, as keys that remember their place.

use std::sync::Arc;

use mlua::Value as LuaValue;

use super::sandbox::{Interruption, Sandbox};
use crate::error::{Place, Result, Source};
use crate::input::{Node, Table, Value};

/// The text that stands for a function.
pub const FUNCTION: &str = "function ... end";
/// No key has more inside it than `cards`, whose cards have fields.
const DEEPEST: usize = 3;
const MOST_VALUES: usize = 200_000;

pub fn returned_by(source: &Arc<Source>) -> Result<Node> {
    let whole = Place::whole(&source.name);
    let sandbox = Sandbox::new(source, true).map_err(|error| error.at(&whole))?;
    let returned = match sandbox.run(|| Ok(sandbox.load_game.call(&sandbox.script)?)) {
        Ok(returned @ LuaValue::Table(_)) => returned,
        Err(Interruption::Mistake(mistake)) => return Err(mistake.at(&whole)),
        _ => {
            let remedy =
                "end it with `return { decisions = ..., play = ... }`, as `evenhand new script` shows";
            return Err(whole.error("the script returns no table").help(remedy));
        }
    };
    let start = source.text.rfind("\nreturn").map_or(0, |newline| newline + 1);
    ValueReader { source, values: 0 }.node(&returned, start..start, 0)
}

type Span = std::ops::Range<usize>;

struct ValueReader<'a> {
    source: &'a Arc<Source>,
    values: usize,
}

impl ValueReader<'_> {
    fn place(&self, span: &Span) -> Place {
        Place::Span(self.source.clone(), span.clone())
    }

    fn node(&mut self, value: &LuaValue, span: Span, depth: usize) -> Result<Node> {
        let at = self.place(&span);
        self.values += 1;
        let value = match value {
            LuaValue::Integer(number) => Value::Whole(*number),
            LuaValue::Number(number) if number.fract() == 0.0 => Value::Whole(*number as i64),
            LuaValue::Number(number) if number.is_finite() => Value::Fraction(*number),
            LuaValue::Boolean(flag) => Value::Flag(*flag),
            LuaValue::String(text) => Value::Text(text.to_string_lossy().into()),
            LuaValue::Function(_) if depth < DEEPEST => Value::Text(FUNCTION.into()),
            LuaValue::Table(table) if depth < DEEPEST && self.values < MOST_VALUES => {
                self.table(table, &span, depth + 1)?
            }
            _ => {
                let remedy =
                    "write a number or a text here, and keep functions and tables in a `local` above";
                return Err(at.error("this value can't be part of what the script returns").help(remedy));
            }
        };
        Ok(Node { value, at })
    }

    /// Its keys are in the order in which the script writes them.
    fn table(&mut self, table: &mlua::Table, span: &Span, depth: usize) -> Result<Value> {
        let entries: Vec<(LuaValue, LuaValue)> = table.pairs().flatten().collect();
        let items: Vec<LuaValue> = table.sequence_values().flatten().collect();
        if items.len() == entries.len() {
            let read = |item: &LuaValue| {
                let name = item.as_table().map_or(Ok(item.clone()), |card| card.raw_get("name"));
                let name = name.ok().and_then(|name| Some(name.as_string()?.to_string_lossy()));
                let found =
                    name.and_then(|name| self.find(&name, span, |after| after.starts_with(['"', '\''])));
                self.node(item, found.unwrap_or(span.clone()), depth)
            };
            return Ok(Value::List(items.iter().map(read).collect::<Result<_>>()?));
        }
        let mut named = Vec::new();
        for (key, value) in entries {
            let mixed = || self.place(span).error("this table mixes names with plain values");
            let key = key
                .as_string()
                .ok_or_else(|| mixed().help("give each value a name, as in `life = 20`, or none"))?;
            let key = key.to_string_lossy();
            let found =
                self.find(&key, span, |after| after.trim_start().starts_with('=')).unwrap_or(span.clone());
            named.push((found, key, value));
        }
        named.sort_by(|a, b| (a.0.start, &a.1).cmp(&(b.0.start, &b.1)));
        let mut keys = Table::default();
        for (span, key, value) in named {
            keys.insert(&key, self.node(&value, span, depth)?);
        }
        Ok(Value::Table(keys))
    }

    /// Lua keeps no places, so this is a guess: the first such word outside comments, after `parent` if there is one.
    fn find(&self, word: &str, parent: &Span, is_followed_so: fn(&str) -> bool) -> Option<Span> {
        let text = &self.source.text;
        let is_it = |&at: &usize| {
            let line = text[..at].rsplit('\n').next().unwrap_or_default();
            let is_a_part = line.ends_with(|it: char| it.is_alphanumeric() || ['_', '.'].contains(&it));
            !is_a_part && is_followed_so(&text[at + word.len()..]) && !line.contains("--")
        };
        let from = |start: usize| text[start..].match_indices(word).map(|(at, _)| start + at).find(is_it);
        from(parent.start).or_else(|| from(0)).map(|at| at..at + word.len())
    }
}
