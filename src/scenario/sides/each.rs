//! Lists and ranges of values, their combinations, and the filling in of `{NAME}`.

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::input::{Node, Value, text};

/// The values of one axis or one name. A range is not spelt out, as it may be far past a limit.
pub enum Values {
    Listed(Vec<Node>),
    Range(Node, RangeInclusive<i64>),
}

impl Values {
    /// `None` where the node is neither a list nor a range.
    pub fn read(node: &Node) -> Result<Option<Self>> {
        let values = match &node.value {
            Value::List(items) => Some(Self::Listed(items.to_vec())),
            Value::Text(range) => text::range(range).map(|range| Self::Range(node.clone(), range)),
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
            Self::Range(node, range) => node.with(Value::Whole(range.start().wrapping_add(position as i64))),
        }
    }
}

/// Several lists of values, of which every combination is taken, the last list turning fastest.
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

/// An `each` table. Without one there is a single combination, of nothing.
#[derive(Default)]
pub struct Each {
    names: Vec<String>,
    pub grid: Combinations,
}

/// The names of all cards in a table such as `combatants`; `None` for any other word.
pub type NamesInTable<'a> = &'a dyn Fn(&str) -> Option<Vec<String>>;

impl Each {
    pub fn read(each: Option<&Node>, card_names: NamesInTable) -> Result<Self> {
        let mut read = Self::default();
        let Some(each) = each else { return Ok(read) };
        for (name, _, node) in each.table("each")?.entries() {
            let values = match (Values::read(node)?, card_names(&text::plain(&node.label()))) {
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
                    return Err(node.mismatch(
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

    pub fn fillings(&self) -> impl Iterator<Item = Filling> {
        self.grid.combinations().map(|values| Filling(self.names.iter().cloned().zip(values).collect()))
    }
}

/// One value for each name.
#[derive(Clone, Default)]
pub struct Filling(pub Vec<(String, Node)>);

impl Filling {
    fn value_of(&self, name: &str) -> Option<&Node> {
        let named = |matches: fn(&str, &str) -> bool| self.0.iter().find(|(known, _)| matches(known, name));
        named(|a, b| a == b).or_else(|| named(str::eq_ignore_ascii_case)).map(|(_, value)| value)
    }

    /// In one pass, so that braces in a value stay as they are.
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

    /// A text that is nothing but a `{NAME}` whose value is a list becomes that list.
    pub fn fill(&self, node: &Node) -> Node {
        let label = node.label();
        match label.strip_prefix('{').and_then(|name| self.value_of(name.strip_suffix('}')?)) {
            Some(list @ Node { value: Value::List(_), .. }) => list.clone(),
            _ => node.map_texts(&|text| self.fill_text(text)),
        }
    }
}
