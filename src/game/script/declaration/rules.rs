//! A script's keys under `[rules]`: those that it declares, and the few that every script has.

use std::ops::RangeInclusive;

use super::Declaration;
use super::players::PLAYERS;
use crate::error::Result;
use crate::game::TableShape;
use crate::input::{Fields, Node, Table, Value, limits};

pub const MAX_TURNS: &str = "max_turns";
pub const DECK_SIZE: &str = "deck_size";
pub const RECORD: &str = "recorded_game";
pub const RECORDED_TABLE: &str = "recorded_table";
const DEFAULT_MAX_TURNS: i64 = 200;

/// The rule values of one scenario.
#[derive(Clone, Default)]
pub struct Rules {
    /// The table that the script reads as `rules`, with the keys as it spells them.
    pub values: Table,
    pub table: TableShape,
    /// The turn after which a game is stopped as unfinished.
    pub max_turns: u32,
    /// How many cards of a larger deck each game deals. With `None`, a side always gets its whole deck.
    pub deck_size: Option<usize>,
    /// The dice, random picks and choices that every game begins with. It is empty except in a recorded game.
    pub record: Vec<u32>,
    pub recorded_table: Option<RecordedTable>,
}

/// Who sat where in a recorded game, and what they were dealt. It is written as a list of lists of numbers: the first
/// player's seat, and then for each seat its side and its cards.
#[derive(Clone)]
pub struct RecordedTable {
    pub first_player: usize,
    pub seats: Vec<(usize, Vec<u16>)>,
}

impl RecordedTable {
    fn read(node: &Node, key: &str) -> Result<Self> {
        let numbers = |list: &Node| -> Result<Vec<u16>> {
            list.items().iter().map(|number| Ok(number.integer(key, 0..=u16::MAX.into())? as u16)).collect()
        };
        let lists: Vec<Vec<u16>> = node.items().iter().map(numbers).collect::<Result<_>>()?;
        let mut lists = lists.iter().filter_map(|list| list.split_first());
        let first_player = lists.next().map_or(0, |(&seat, _)| seat.into());
        Ok(Self { first_player, seats: lists.map(|(&side, deck)| (side.into(), deck.to_vec())).collect() })
    }
}

impl Rules {
    /// Reads `[rules]`. Keys that it omits keep the script's defaults.
    pub fn read(declared: &Declaration, table: &Node) -> Result<Self> {
        let own: Vec<String> = declared.rules.keys().map(str::to_lowercase).collect();
        let ours = [MAX_TURNS, DECK_SIZE, RECORD, RECORDED_TABLE].into_iter();
        let ours = ours.chain(declared.players.is_listed.then_some(PLAYERS));
        let ours = ours.filter(|key| own.iter().all(|own| own != key));
        let given =
            Fields::new(table, "[rules]", &own.iter().map(String::as_str).chain(ours).collect::<Vec<_>>())?;

        let mut values = Table::default();
        for (key, _, default) in declared.rules.entries() {
            let value = given.optional(&key.to_lowercase(), |node, key| like(default, node, key))?;
            values.insert(key, value.unwrap_or_else(|| default.clone()));
        }
        let mut whole =
            |key: &str, allowed: RangeInclusive<i64>, usual: Option<i64>| -> Result<Option<i64>> {
                let node = given.get(key).or(declared.rules.get(key));
                let value = node.map(|node| node.integer(key, allowed)).transpose()?.or(usual);
                if let Some(value) = value {
                    values.insert(key, table.with_value(Value::Integer(value)));
                }
                Ok(value)
            };
        let max_turns =
            whole(MAX_TURNS, 1..=limits::GAME_LENGTH, Some(DEFAULT_MAX_TURNS))?.unwrap_or_default() as u32;
        let deck_size = whole(DECK_SIZE, 1..=limits::DRAW_PILE as i64, None)?.map(|size| size as usize);
        let [fewest, most] =
            [declared.players.allowed.start(), declared.players.allowed.end()].map(|&it| it as i64);
        let players =
            if declared.players.is_listed { whole(PLAYERS, fewest..=most, Some(fewest)) } else { Ok(None) };
        let players = players.map_err(|error| {
            error.help("pick a number that the script allows, or widen its range, as in players = { 2, 5 }")
        })?;
        let steps = given.get(RECORD).map_or(&[][..], Node::items).iter();
        let record = steps.map(|step| Ok(step.integer(RECORD, 0..=u32::MAX.into())? as u32));
        Ok(Self {
            values,
            table: declared.players.table(players.unwrap_or(fewest) as usize),
            max_turns,
            deck_size,
            record: record.collect::<Result<_>>()?,
            recorded_table: given.optional(RECORDED_TABLE, RecordedTable::read)?,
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
