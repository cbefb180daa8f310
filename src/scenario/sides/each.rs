//! Lists and ranges of values, their combinations, and the substitution of values for `{NAME}` placeholders.
//! The `each` of a side or of `[tune]` uses all three, and `[sweep]` uses the first two.

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::input::{Node, Value, text};

/// The values of one sweep axis, or of one name in `each`. A range is not expanded, because it may be far
/// larger than the limits allow.
pub enum Values {
    Listed(Vec<Node>),
    Range(Node, RangeInclusive<i64>),
}

impl Values {
    /// Reads a list, or a range such as `"2..8"`. Returns `None` if the node is neither, and an error if it
    /// is empty.
    pub fn read(node: &Node) -> Result<Option<Self>> {
        let values = match &node.value {
            Value::List(items) => Some(Self::Listed(items.to_vec())),
            Value::Text(range) => text::parse_range(range).map(|range| Self::Range(node.clone(), range)),
            _ => None,
        };
        match values {
            Some(values) if values.count() == 0 => Err(node
                .at
                .error("there are no values here")
                .help("list at least one, or write a rising range such as \"2..8\"")),
            values => Ok(values),
        }
    }

    pub fn count(&self) -> u128 {
        match self {
            Self::Listed(items) => items.len() as u128,
            Self::Range(_, range) => {
                (i128::from(*range.end()) - i128::from(*range.start()) + 1).max(0) as u128
            }
        }
    }

    fn get(&self, position: u128) -> Node {
        match self {
            Self::Listed(items) => items[position as usize].clone(),
            Self::Range(node, range) => {
                node.with_value(Value::Integer(range.start().wrapping_add(position as i64)))
            }
        }
    }
}

/// The Cartesian product of several lists of values. The last list varies fastest.
#[derive(Default)]
pub struct Combinations(pub Vec<Values>);

impl Combinations {
    pub fn count(&self) -> u128 {
        self.0.iter().fold(1, |count: u128, values| count.saturating_mul(values.count()))
    }

    pub fn combinations(&self) -> impl Iterator<Item = Vec<Node>> {
        (0..self.count()).map(|mut number| {
            let backward = self.0.iter().rev().map(|values| {
                let position = number % values.count();
                number /= values.count();
                values.get(position)
            });
            backward.collect::<Vec<_>>().into_iter().rev().collect()
        })
    }
}

/// An `each` table: the names of placeholders, and the values of each. The default has one empty combination.
#[derive(Default)]
pub struct Each {
    names: Vec<String>,
    pub grid: Combinations,
}

/// Returns the names of all cards in a table such as `combatants`, or `None` if there is no such table.
pub type CardNameLookup<'a> = &'a dyn Fn(&str) -> Option<Vec<String>>;

impl Each {
    /// Reads an optional `each` table. A name's values are a list, a range, or the name of a table of cards.
    pub fn read(each: Option<&Node>, card_names: CardNameLookup) -> Result<Self> {
        let mut read = Self::default();
        let Some(each) = each else { return Ok(read) };
        for (name, _, node) in each.table("each")?.entries() {
            let values = match (Values::read(node)?, card_names(&text::normalize_keyword(&node.label()))) {
                (Some(values), _) => values,
                (None, Some(cards)) if cards.is_empty() => {
                    return Err(node
                        .at
                        .error(format!("there are no {}", node.label()))
                        .help("define some, or name a sheet with `cards`"));
                }
                (None, Some(cards)) => {
                    Values::Listed(cards.iter().map(|card| Node::new_text(card, &node.at)).collect())
                }
                (None, None) => {
                    return Err(node.type_error(
                        name,
                        "a list, a range or a type of card or character",
                        "[2, 5], \"2..8\" or \"combatants\"",
                    ));
                }
            };
            read.names.push(name.to_owned());
            read.grid.0.push(values);
        }
        Ok(read)
    }

    pub fn substitutions(&self) -> impl Iterator<Item = Substitution> {
        self.grid.combinations().map(|values| Substitution(self.names.iter().cloned().zip(values).collect()))
    }
}

/// One combination of an `each`: a value for each placeholder's name.
#[derive(Clone, Default)]
pub struct Substitution(pub Vec<(String, Node)>);

impl Substitution {
    /// Finds a placeholder's value. An exact match comes before one that ignores case.
    fn value_of(&self, name: &str) -> Option<&Node> {
        let named = |matches: fn(&str, &str) -> bool| self.0.iter().find(|(known, _)| matches(known, name));
        named(|a, b| a == b).or_else(|| named(str::eq_ignore_ascii_case)).map(|(_, value)| value)
    }

    /// Replaces each known `{NAME}` with its value. This takes one pass, so braces within a value stay as
    /// they are.
    pub fn fill_text(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.value_of(name)?, rest))) {
                Some((value, rest)) => filled.extend([value.label().as_str(), rest]),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }

    /// Replaces the placeholders in every text within `node`. A text that is only a `{NAME}` whose value is a
    /// list becomes that list.
    pub fn fill(&self, node: &Node) -> Node {
        let label = node.label();
        match label.strip_prefix('{').and_then(|name| self.value_of(name.strip_suffix('}')?)) {
            Some(list @ Node { value: Value::List(_), .. }) => list.clone(),
            _ => node.map_texts(&|text| self.fill_text(text)),
        }
    }
}
