//! How many may play a script's game, and whether they play together: its keys `players` and `cooperative`.

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::game::{MAX_SEATS, TableShape};
use crate::input::{Fields, Node, Value};

/// The key of the script, and also the rule that picks the number.
pub const PLAYERS: &str = "players";
pub const COOPERATIVE: &str = "cooperative";

/// What a script says about its players.
pub struct Players {
    pub allowed: RangeInclusive<usize>,
    /// Whether the script has the key `players`. Its functions then get the players as a list, and not as `me` and `foe`.
    pub is_listed: bool,
    is_cooperative: bool,
}

impl Players {
    /// Reads the keys from the table that a script returns.
    pub fn read(fields: &Fields) -> Result<Self> {
        let allowed = fields.optional(PLAYERS, |node, _| read_range(node))?;
        Ok(Self {
            is_listed: allowed.is_some(),
            allowed: allowed.unwrap_or(2..=2),
            is_cooperative: fields.optional(COOPERATIVE, Node::flag)?.unwrap_or(false),
        })
    }

    /// The table for one of the allowed numbers of players. One player has nobody to beat, and so plays against the game.
    pub fn table(&self, players: usize) -> TableShape {
        TableShape { players, is_cooperative: self.is_cooperative || players == 1 }
    }
}

fn read_range(node: &Node) -> Result<RangeInclusive<usize>> {
    let remedy =
        "write how many play, as in players = 4, or the fewest and the most, as in players = { 2, 5 }";
    let count = |node: &Node| {
        match node.integer(PLAYERS, 1..=MAX_SEATS as i64) {
        Ok(count) => Ok(count as usize),
        Err(error) if matches!(node.value, Value::Table(_)) => Err(error.help(
            "this key says how many play, as in players = 4. What each player has goes under `player`, without the s",
        )),
        Err(error) => Err(error.help(remedy)),
    }
    };
    match node.items() {
        [only] => count(only).map(|count| count..=count),
        [fewest, most] if count(fewest)? <= count(most)? => Ok(count(fewest)?..=count(most)?),
        _ => Err(node.at.error("`players` must be one number, or two with the lower first").help(remedy)),
    }
}
