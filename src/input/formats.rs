//! TOML and JSON to and from [`Node`].

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Node, Table, Value, limits, text};
use crate::error::{Error, Place, Result, Source};

/// Tables whose keys are the user's own names. Every other key is a keyword, in any letter case.
const NAMED_TABLES: [&str; 6] = ["sides", "strategies", "combatants", "advantages", "each", "edits"];

pub fn read_toml(path: &Path) -> Result<Node> {
    let name = path.display().to_string();
    let bytes = text::read_bytes(path, limits::TOML_BYTES)?;
    let at = Place::File(path.into());
    let text = text::decode(&bytes).map_err(|error| error.at(&at))?;
    let keys = parse_toml(Source { name, text, folder: path.parent().unwrap_or(path).to_owned() })?;
    Ok(Node { at, ..keys })
}

pub fn parse_toml(source: Source) -> Result<Node> {
    let source = Arc::new(source);
    let document = DeTable::parse(&source.text).map_err(|error| syntax_error(&source, &error))?;
    let table = convert_table(document.get_ref(), &source, false)?;
    Ok(Node::new_table(table, &Place::whole(&source.name)))
}

/// `PATH=VALUE` from the command line, where a text needs no quotes. The path ends in one key.
pub fn parse_assignment(flag: &str, assignment: &str) -> Result<(Vec<String>, Node)> {
    let at = Place::whole(format!("{flag} {assignment}"));
    let shape = || at.error("this is not PATH=VALUE").help("write, for example, --set rules.max_rounds=50");
    let (path, value) = split_unquoted(assignment, '=').ok_or_else(shape)?;
    let (path, value) = (key_path(path).ok_or_else(shape)?, value.trim());
    let dotted = path.iter().map(|key| toml_key(key)).collect::<Vec<_>>().join(".");
    let parse = |value: &str| parse_toml(Source::loose(flag, format!("{dotted} = {value}")));
    let mut node = match parse(value) {
        Ok(node) if !value.contains(['#', '\n']) || value.starts_with(['[', '{', '"', '\'']) => node,
        Err(error) if value.starts_with(['[', '"']) || value.starts_with('{') && value.contains('=') => {
            return Err(error);
        }
        _ => parse(&toml::Value::from(value).to_string())?,
    };
    let mut folded = Vec::new();
    for _ in &path {
        let (key, _, inner) = node.table(flag)?.entries().next().ok_or_else(shape)?;
        folded.push(key.to_owned());
        node = inner.clone();
    }
    Ok((folded, node))
}

/// The keys of a dotted path. Only a key with a dot in it needs quotes.
pub fn key_path(mut path: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    loop {
        let (key, rest) = split_unquoted(path, '.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let key = key.trim();
        let unquoted = ['"', '\''].iter().find_map(|&quote| key.strip_prefix(quote)?.strip_suffix(quote));
        keys.push(Some(unquoted.unwrap_or(key)).filter(|key| !key.is_empty())?.to_owned());
        match rest {
            Some(rest) => path = rest,
            None => return Some(keys),
        }
    }
}

fn split_unquoted(text: &str, separator: char) -> Option<(&str, &str)> {
    let mut quoted = false;
    let at = text.find(|character| {
        quoted ^= character == '"';
        !quoted && character == separator
    })?;
    Some((&text[..at], &text[at + 1..]))
}

/// A key as TOML writes it: in quotes where it needs them.
pub fn toml_key(key: &str) -> String {
    let bare = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    if !key.is_empty() && key.chars().all(bare) { key.to_owned() } else { Json::from(key).to_string() }
}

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

fn convert_table(table: &DeTable, source: &Arc<Source>, keys_are_names: bool) -> Result<Table> {
    let mut converted = Table::default();
    for (key, value) in table {
        let key_at = Place::Span(source.clone(), key.span());
        let keeps_case = keys_are_names || key.get_ref().contains('.');
        let key = if keeps_case { key.get_ref().to_string() } else { key.get_ref().to_lowercase() };
        if converted.get(&key).is_some() {
            return Err(key_at.error(format!("`{key}` is given twice")).help("give each key once"));
        }
        let holds_names = !keys_are_names && NAMED_TABLES.contains(&key.as_str());
        converted.insert_at(&key, key_at, convert(value, source, holds_names)?);
    }
    Ok(converted)
}

fn convert(value: &Spanned<DeValue>, source: &Arc<Source>, keys_are_names: bool) -> Result<Node> {
    let at = Place::Span(source.clone(), value.span());
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        // Past 63 bits the digits stay a text, which a seed accepts and every other key refuses.
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| Value::Text(number.to_string().into()), Value::Whole),
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(number) if number.is_finite() => Value::Fraction(number),
            _ => return Err(at.error("this is not a finite number").help("write an ordinary number")),
        },
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(_) => return Err(at.error("no key takes a date").help("put it in quotes")),
        DeValue::Array(items) => Value::List(
            items.iter().map(|item| convert(item, source, keys_are_names)).collect::<Result<_>>()?,
        ),
        DeValue::Table(table) => Value::Table(convert_table(table, source, keys_are_names)?),
    };
    Ok(Node { value, at })
}

impl Node {
    /// Inline TOML.
    pub fn to_toml(&self) -> String {
        match &self.value {
            Value::Whole(number) => number.to_string(),
            Value::Fraction(number) => format!("{number:?}"),
            Value::Flag(flag) => flag.to_string(),
            // JSON's escapes are TOML's too, and keep a text on one line.
            Value::Text(text) => Json::from(&**text).to_string().replace('\u{7f}', "\\u007f"),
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
            Value::Whole(number) => (*number).into(),
            Value::Fraction(number) => (*number).into(),
            Value::Flag(flag) => (*flag).into(),
            Value::Text(text) => (**text).into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Table(table) => table.entries().map(|(key, _, node)| (key, node.to_json())).collect(),
        }
    }

    pub fn from_json(json: &Json, at: &Place) -> Node {
        let value = match json {
            Json::Null => Value::Table(Table::default()),
            Json::Bool(flag) => Value::Flag(*flag),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Value::Fraction(number.as_f64().unwrap_or(0.0)), Value::Whole)
            }
            Json::String(text) => Value::Text(text.as_str().into()),
            Json::Array(items) => Value::List(items.iter().map(|item| Node::from_json(item, at)).collect()),
            Json::Object(object) => {
                let mut table = Table::default();
                object.iter().for_each(|(key, item)| table.insert(key, Node::from_json(item, at)));
                Value::Table(table)
            }
        };
        Node { value, at: at.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned(assignment: &str) -> (String, String) {
        let (path, node) = parse_assignment("--set", assignment).unwrap();
        (path.join("|"), node.to_toml())
    }

    #[test]
    fn assignments_need_no_quotes_and_keep_the_case_of_names_only() {
        assert_eq!(assigned("Rules.Opening=far"), ("rules|opening".into(), "\"far\"".into()));
        assert_eq!(assigned("rules.shuffle=[7,8]").1, "[7, 8]");
        assert_eq!(
            assigned("combatants.Abyss Knight.Attack=5"),
            ("combatants|Abyss Knight|attack".into(), "5".into())
        );
        assert_eq!(
            assigned("sides.\"v1.2\".change={suit} +7"),
            ("sides|v1.2|change".into(), "\"{suit} +7\"".into())
        );
        assert_eq!(assigned("about=7 # of them").1, "\"7 # of them\"");
    }
}
