//! A script's keys under `[rules]`: those that it declares, and the few that every script has.

use super::Declaration;
use crate::error::Result;
use crate::input::{Fields, Node, Table, Value, limits};

pub const MAX_TURNS: &str = "max_turns";
pub const DECK_SIZE: &str = "deck_size";
pub const RECORD: &str = "recorded_game";
const COUNT_GAINED_CARDS: &str = "count_gained_cards";
const DEFAULT_MAX_TURNS: i64 = 200;

/// The rule values of one scenario.
#[derive(Clone, Default)]
pub struct Rules {
    /// The table that the script reads as `rules`, with the keys as it spells them.
    pub values: Table,
    /// The turn after which a game is stopped as unfinished.
    pub max_turns: u32,
    /// How many cards of a larger deck each game deals. With `None`, a side always gets its whole deck.
    pub deck_size: Option<usize>,
    /// Whether, where nothing is dealt, the tallies count each card for the players who gain it.
    pub counts_gained_cards: bool,
    /// The dice, random picks and choices that every game begins with. It is empty except in a recorded game.
    pub record: Vec<u32>,
}

impl Rules {
    /// Reads `[rules]`. Keys that it omits keep the script's defaults.
    pub fn read(declared: &Declaration, table: &Node) -> Result<Self> {
        let own: Vec<String> = declared.rules.keys().map(str::to_lowercase).collect();
        let ours = [MAX_TURNS, DECK_SIZE, COUNT_GAINED_CARDS, RECORD].into_iter();
        let ours = ours.filter(|key| own.iter().all(|own| own != key));
        let given =
            Fields::new(table, "[rules]", &own.iter().map(String::as_str).chain(ours).collect::<Vec<_>>())?;

        let mut values = Table::default();
        for (key, _, default) in declared.rules.entries() {
            let value = given.optional(&key.to_lowercase(), |node, key| like(default, node, key))?;
            values.insert(key, value.unwrap_or_else(|| default.clone()));
        }
        let mut whole = |key: &str, most: i64, usual: Option<i64>| -> Result<Option<i64>> {
            let node = given.get(key).or(declared.rules.get(key));
            let value = node.map(|node| node.integer(key, 1..=most)).transpose()?.or(usual);
            if let Some(value) = value {
                values.insert(key, table.with_value(Value::Integer(value)));
            }
            Ok(value)
        };
        let max_turns =
            whole(MAX_TURNS, limits::GAME_LENGTH, Some(DEFAULT_MAX_TURNS))?.unwrap_or_default() as u32;
        let deck_size = whole(DECK_SIZE, limits::DRAW_PILE as i64, None)?.map(|size| size as usize);
        let steps = given.get(RECORD).map_or(&[][..], Node::items).iter();
        let record = steps.map(|step| Ok(step.integer(RECORD, 0..=u32::MAX.into())? as u32));
        Ok(Self {
            values,
            max_turns,
            deck_size,
            counts_gained_cards: given.optional(COUNT_GAINED_CARDS, Node::flag)?.unwrap_or(false),
            record: record.collect::<Result<_>>()?,
        })
    }

    /// Whether each game deals only a part of this deck.
    pub fn deals_from(&self, deck: &[u16]) -> bool {
        self.deck_size.is_some_and(|size| deck.len() > size)
    }
}

/// Reads `node` as a value of the same type as `default`.
fn like(default: &Node, node: &Node, key: &str) -> Result<Node> {
    Ok(node.with_value(match default.value {
        Value::Flag(_) => Value::Flag(node.flag(key)?),
        Value::Text(_) => Value::Text(node.name(key)?.into()),
        _ => match node.number().ok_or_else(|| node.type_error(key, "a number", default.label()))? {
            number if number.fract() == 0.0 => Value::Integer(number as i64),
            number => Value::Float(number),
        },
    }))
}
