//! Reads what a script's `play` returns as the outcome of its game.

use mlua::{Table, Value};

use super::tables::{Tables, peek_of};
use crate::error::{Error, Result};
use crate::game::{Outcome, Seats, TableShape};

const WINNERS: &str =
    "return the player who won, as in `return me`; a list of those who share the win; or nothing for a draw";

/// The outcome that the first two results of `play` stand for.
pub fn outcome(tables: &Tables, table: TableShape, (first, second): &(Value, Value)) -> Result<Outcome> {
    let seat_of = |value: &Value| tables.seat_of(peek_of(value));
    let winners = match (seat_of(first), first) {
        (Some(seat), _) => Some(Seats::only(seat)),
        (None, Value::Nil | Value::Boolean(false)) => Some(Seats::NONE),
        (None, Value::Table(list)) => players_in(tables, list),
        _ => None,
    };
    if table.is_cooperative {
        // A player or a text may be meant as a win, and counting it as a loss would make every game look lost.
        if winners != Some(Seats::NONE) && *first != Value::Boolean(true) {
            let cause = format!(
                "`play` returned {}, but all win or lose together in this game",
                tables.describe(first)
            );
            let remedy = "return true if they won, and false if they lost. That goes for one player too";
            return Err(Error::new(cause).help(remedy));
        }
        return Ok(Outcome::Won(table.seats().filter(|_| *first == Value::Boolean(true)).collect()));
    }
    if seat_of(second).is_some() {
        return Err(Error::new("`play` returned two players").help(WINNERS));
    }
    match winners {
        Some(Seats::NONE) => Ok(Outcome::Draw),
        Some(winners) => Ok(Outcome::Won(winners)),
        None if *first == Value::Boolean(true) => Err(Error::new("`play` returned true")
            .help(format!("{WINNERS}. If all win or lose together, add `cooperative = true`"))),
        None => Err(Error::new(format!("`play` returned {}", tables.describe(first))).help(WINNERS)),
    }
}

/// The players in a list, or `None` if the table is anything but a list of players.
fn players_in(tables: &Tables, list: &Table) -> Option<Seats> {
    let peek = Value::Table(list.clone());
    let pieces = &tables.sandbox.pieces;
    if pieces.piece(peek_of(&peek)).is_some() || pieces.pile(peek_of(&peek)).is_some() {
        return None;
    }
    let seat_of = |(key, value): (Value, Value)| tables.seat_of(peek_of(&value)).filter(|_| key.is_integer());
    list.pairs().map(|entry| seat_of(entry.ok()?)).collect()
}
