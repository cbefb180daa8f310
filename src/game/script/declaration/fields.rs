//! The key `fields`, in which a script declares every field of its cards: what the field holds, and its
//! default.

use indexmap::IndexMap;

use super::cards::{COPIES, FieldType, PILE, entries_of};
use super::{NUMBER_RANGE, check_names, flags, words};
use crate::error::{Error, Place, Result};
use crate::game::script::sandbox::returned::FUNCTION;
use crate::input::sheet::HIDDEN;
use crate::input::{Node, Table, Value, text};
use crate::wording::{closest, listed, shortened, suggestion, with_full_stop};

/// The declared fields by name, in written order.
pub type DeclaredFields = IndexMap<String, Field>;

/// What one declared field holds.
pub enum Field {
    /// A whole number, with its default.
    Number(i32),
    /// Any text, with its default.
    Text(String),
    /// True or false, with its default.
    Flag(bool),
    /// One of these words. The first is the default.
    Word(Vec<String>),
    /// The function with one of these names. The default is no function.
    Effect(Vec<String>),
}

/// One card's value for a declared field.
pub enum FieldValue {
    /// A number, or a flag as 1 or 0.
    Number(i32),
    /// A text, a word or an effect's name. It is empty for no effect.
    Text(String),
}

/// Reads the table `fields`, and checks that the script's own `cards` have no other field.
pub fn read(table: &Table, cards: &Table, marks: &[(String, i32)]) -> Result<DeclaredFields> {
    let mut fields = DeclaredFields::new();
    for (key, at, node) in table.entries() {
        check_name_is_free(key, at, marks)?;
        fields.insert(key.to_owned(), Field::read(key, node)?);
    }
    let is_known = |key: &str| fields.contains_key(key) || [COPIES, PILE].contains(&key);
    match entries_of(cards).find(|(key, ..)| !is_known(key)) {
        Some((key, at, _)) => Err(undeclared(&fields, key, at)),
        None => Ok(fields),
    }
}

/// The error for a card that has a key which is not among the declared fields.
pub fn undeclared(fields: &DeclaredFields, key: &str, at: &Place) -> Error {
    let near = with_full_stop(&suggestion(key, fields.keys().map(String::as_str).chain([COPIES, PILE])));
    at.error(format!("`{key}` is not one of the script's `fields`"))
        .help(format!("{near} To add a field, declare it under `fields`, as in {key} = 0"))
}

fn check_name_is_free(key: &str, at: &Place, marks: &[(String, i32)]) -> Result<()> {
    if ["name", COPIES, PILE].iter().any(|taken| taken.eq_ignore_ascii_case(key)) {
        Err(at.error(format!("every card can have `{key}` already")).help("remove it from `fields`"))
    } else if key.eq_ignore_ascii_case(HIDDEN) {
        Err(at
            .error("`hidden` marks a card that is left out of play, so no field can have that name")
            .help("call it something else, such as `concealed`"))
    } else if marks.iter().any(|(mark, _)| mark.eq_ignore_ascii_case(key)) {
        let remedy = "rename one, and let `play` copy the field into the mark";
        Err(at.error(format!("`{key}` is both a card's field and a mark")).help(remedy))
    } else {
        Ok(())
    }
}

impl Field {
    fn read(key: &str, node: &Node) -> Result<Self> {
        let example = || format!("{key} = {{ burn = function(card, me) ... end }}");
        Ok(match &node.value {
            Value::Integer(_) | Value::Float(_) => Self::Number(node.integer(key, NUMBER_RANGE)? as i32),
            Value::Flag(default) => Self::Flag(*default),
            Value::Text(_) if is_a_function(node) => return Err(nameless_effect(node, &example())),
            Value::Text(default) => Self::Text(default.to_string()),
            Value::List(items) if items.is_empty() => Self::Effect(Vec::new()),
            Value::List(items) => match items.iter().find(|item| is_a_function(item)) {
                Some(function) => return Err(nameless_effect(function, &example())),
                None => Self::Word(words(key, node)?),
            },
            Value::Table(effects) => {
                check_names(effects)?;
                if let Some((name, _, other)) = effects.entries().find(|(.., node)| !is_a_function(node)) {
                    return Err(other.type_error(name, "a function", example()));
                }
                Self::Effect(effects.keys().map(str::to_owned).collect())
            }
        })
    }

    pub fn field_type(&self) -> FieldType {
        match self {
            Self::Number(_) => FieldType::Number,
            Self::Text(_) | Self::Word(_) => FieldType::Text,
            Self::Flag(_) => FieldType::Flag,
            Self::Effect(_) => FieldType::Effect,
        }
    }

    /// The words or the effects' names that the field is limited to. Other fields have none.
    pub fn choices(&self) -> &[String] {
        match self {
            Self::Word(choices) | Self::Effect(choices) => choices,
            _ => &[],
        }
    }

    /// The value of a card that doesn't give one.
    pub fn default_value(&self) -> FieldValue {
        match self {
            Self::Number(default) => FieldValue::Number(*default),
            Self::Flag(default) => FieldValue::Number((*default).into()),
            Self::Text(default) => FieldValue::Text(default.clone()),
            Self::Word(words) => FieldValue::Text(words[0].clone()),
            Self::Effect(_) => FieldValue::Text(String::new()),
        }
    }

    /// Reads the value that a card, a cell or a scenario gives for this field, which is named `key`.
    pub fn value(&self, key: &str, node: &Node) -> Result<FieldValue> {
        let typed = node.label();
        Ok(match self {
            Self::Number(_) => FieldValue::Number(node.integer(key, NUMBER_RANGE)? as i32),
            Self::Flag(_) => {
                let mismatch = || {
                    let remedy = "write true or false; in a sheet, also yes, x or 1, and no or 0";
                    node.type_error(key, "true or false", "").help(remedy)
                };
                FieldValue::Number(flags::read(node).ok_or_else(mismatch)?.into())
            }
            Self::Text(_) if matches!(node.value, Value::Flag(_)) => {
                return Err(node.type_error(key, "a text", format!("{key} = \"yes\"")));
            }
            Self::Text(_) => FieldValue::Text(typed),
            Self::Effect(_) if typed.is_empty() || matches!(node.value, Value::Flag(false)) => {
                self.default_value()
            }
            Self::Word(choices) | Self::Effect(choices) => {
                // Spreadsheets add capitals as people type.
                let is_alike =
                    |choice: &&String| text::normalize_keyword(choice) == text::normalize_keyword(&typed);
                let found = choices.iter().find(|choice| **choice == typed).or(choices.iter().find(is_alike));
                FieldValue::Text(found.ok_or_else(|| self.unknown_choice(key, node))?.clone())
            }
        })
    }

    fn unknown_choice(&self, key: &str, node: &Node) -> Error {
        let typed = shortened(&node.label(), 60);
        let noun = if matches!(self, Self::Effect(_)) { "effect" } else { "word" };
        let remedy = format!("add it to `{key}` under the script's `fields`");
        let remedy = match self.choices() {
            [] => remedy,
            choices => {
                let near = closest(&typed, choices.iter().map(String::as_str));
                match near {
                    Some(near) => format!("did you mean `{near}`? If not, {remedy}"),
                    None => {
                        let choices = choices.iter().map(|choice| format!("`{choice}`"));
                        format!("write {}, or {remedy}", listed(choices, "or", 12))
                    }
                }
            }
        };
        node.at.error(format!("`{key}` has no {noun} `{typed}`")).help(remedy)
    }
}

fn is_a_function(node: &Node) -> bool {
    node.label() == FUNCTION
}

fn nameless_effect(function: &Node, example: &str) -> Error {
    function.at.error("an effect needs a name").help(format!("list each effect by name, as in {example}"))
}
