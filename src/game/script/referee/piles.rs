//! The referee's calls that move cards: `draw`, `move` and `shuffle`.
//!
//! Each changes the script's Lua tables and the position together. It first makes sure that the position is
//! up to date for the piles in question, since what a seat learns from a move depends on where the card
//! really was.

use mlua::{Table, Value};

use super::tables::whole;
use super::{CallResult, Referee};
use crate::error::Error;
use crate::game::script::table::event::Event;

/// A list of cards that the script has handed to a call.
#[derive(Clone, Copy)]
struct List<'a> {
    table: &'a Table,
    /// `None` for a list of the script's own.
    pile: Option<usize>,
}

impl Referee<'_> {
    /// Shuffles any list, by the Fisher-Yates method.
    pub(super) fn shuffle(&mut self, list: &Value) -> CallResult<()> {
        let table = self.list("shuffle", list)?;
        self.settle_arrivals()?;
        let mut values: Vec<Value> = table.sequence_values().collect::<mlua::Result<_>>()?;
        self.tables.sandbox.meter.count_actions(values.len().max(1))?;
        let card_of = |value| self.tables.card_of(value);
        let before: Vec<usize> = values.iter().filter_map(card_of).collect();
        // Whatever the script did to the order is about to be undone, so it can't have given anything away.
        self.state.position.note_shuffle(&before);
        let [List { pile, .. }] = self.up_to_date([table])?;
        match pile {
            Some(pile) if self.state.position.piles[pile] != before => self.read_piles()?,
            Some(_) => {}
            None => self.note_roll()?,
        }
        for last in (1..values.len()).rev() {
            values.swap(last, self.random_below(last as u32 + 1) as usize);
        }
        let after: Vec<usize> = values.iter().filter_map(|value| self.tables.card_of(value)).collect();
        for (value, place) in values.into_iter().zip(1..) {
            table.raw_seti(place, value)?;
        }
        // Reading the piles may have let a seat follow these cards out of an open pile.
        self.state.position.note_shuffle(&after);
        if let Some(pile) = pile {
            self.state.position.piles[pile] = after;
        }
        Ok(())
    }

    pub(super) fn draw(&mut self, from: &Value, to: &Value, count: &Value) -> CallResult {
        let tables = [self.list("draw", from)?, self.list_of_cards("draw", to)?];
        let wanted = if count.is_nil() { Some(1) } else { whole(count) };
        let wanted = wanted.ok_or_else(|| {
            self.wrong_argument("draw", count, "a number of cards, as in draw(deck, hand, 2)")
        })?;
        let [from, to] = self.up_to_date(tables)?;
        let drawn = from.table.raw_len().min(wanted.max(0) as usize);
        self.tables.sandbox.meter.count_actions(drawn.max(1))?;
        for _ in 0..drawn {
            let top = self.tables.card_of(&from.table.raw_get(1)?);
            if from.pile.is_some_and(|pile| self.state.position.piles[pile].first() != top.as_ref()) {
                self.read_piles()?;
            }
            let card = match top {
                Some(card) => card,
                None => self.card("draw", &from.table.raw_get(1)?)?,
            };
            self.shift(card, (from.table, 1), to, true)?;
        }
        Ok(Value::Integer(drawn as i64))
    }

    pub(super) fn move_card(&mut self, moved: &Value, from: &Value, to: &Value) -> CallResult<()> {
        let card = self.card("move", moved)?;
        let [from, to] = self.up_to_date([self.list("move", from)?, self.list_of_cards("move", to)?])?;
        self.tables.sandbox.meter.count_actions(1)?;
        let expected =
            from.pile.and_then(|pile| self.state.position.piles[pile].iter().position(|&held| held == card));
        let is_there =
            |&place: &usize| from.table.raw_get::<Value>(place + 1).is_ok_and(|value| value == *moved);
        let place = match expected.filter(is_there) {
            Some(place) => place,
            None => {
                self.read_piles()?;
                let found = from
                    .table
                    .sequence_values::<Value>()
                    .position(|held| held.is_ok_and(|held| held == *moved));
                found.ok_or_else(|| self.not_in(card, from.pile))?
            }
        };
        self.shift(card, (from.table, place + 1), to, false)
    }

    /// The error for moving a card out of a list that doesn't hold it.
    fn not_in(&self, card: usize, pile: Option<usize>) -> Error {
        let name = |pile: usize| format!("`{}`", self.declared.piles[pile].name);
        let lies_in = self.state.position.cards[card].pile.filter(|&other| Some(other) != pile);
        let lies_in = lies_in.map(|pile| format!("it is in a pile {}: ", name(pile))).unwrap_or_default();
        let card = self.tables.describe(&self.tables.card(card));
        Error::new(format!("{card} is not in {}", pile.map_or("that list".into(), name))).help(format!(
            "{lies_in}write move(card, from, to), and check whose pile it is and that it hasn't moved already"
        ))
    }

    /// Moves the card at a place of one list, counted from 1, to the end of another.
    fn shift(
        &mut self,
        card: usize,
        (from, place): (&Table, usize),
        to: List,
        is_a_draw: bool,
    ) -> CallResult<()> {
        from.raw_remove(place)?;
        to.table.raw_push(self.tables.card(card))?;
        if self.arrivals.iter().any(|earlier| earlier.card == card) {
            self.settle_arrivals()?;
        }
        self.read_numbers_for_observer();
        self.arrivals.push(self.state.position.move_card(card, to.pile, is_a_draw));
        if self.declared.face_down.is_none() { self.settle_arrivals() } else { Ok(()) }
    }

    /// Settles who saw each moved card arrive, now that the script has had its chance to turn it face down.
    pub(super) fn settle_arrivals(&mut self) -> CallResult<()> {
        for place in 0..self.arrivals.len() {
            let arrival = self.arrivals[place];
            if self.declared.face_down.is_some() {
                self.tables.read_marks(arrival.card, &mut self.state.position)?;
            }
            let is_known = self.state.position.settle(arrival, &self.arrivals[place + 1..]);
            self.announce(Event::Moved { setup: self.setup, arrival, is_known });
        }
        self.arrivals.clear();
        Ok(())
    }

    /// Notes a die. What the script did to its piles before the first die can't depend on it, so that is read
    /// first.
    pub(super) fn note_roll(&mut self) -> CallResult<()> {
        if !self.state.position.has_rolled() {
            self.read_piles()?;
        }
        self.state.position.note_roll();
        self.has_unread_roll = true;
        Ok(())
    }

    pub(super) fn read_piles(&mut self) -> CallResult<()> {
        self.has_unread_roll = false;
        self.tables.read_piles(&mut self.state.position)
    }

    /// Finds which piles these lists are. All the piles are read again unless these are plainly as they were.
    fn up_to_date<'v, const N: usize>(&mut self, lists: [&'v Table; N]) -> CallResult<[List<'v>; N]> {
        let tables = self.tables;
        let find = || lists.map(|table| List { table, pile: tables.pile_of(table) });
        let found = find();
        let is_unchanged = |list: &List| {
            list.pile.is_some_and(|pile| tables.is_unchanged(pile, list.table, &self.state.position))
        };
        if !self.has_unread_roll && found.iter().all(is_unchanged) {
            return Ok(found);
        }
        self.read_piles()?;
        Ok(find())
    }

    fn list<'v>(&self, call: &str, value: &'v Value) -> CallResult<&'v Table> {
        self.tables
            .as_a_list(value)
            .ok_or_else(|| self.wrong_argument(call, value, "a pile, such as `me.hand`"))
    }

    /// A pile, or a list of the script's own that is empty or holds cards.
    fn list_of_cards<'v>(&self, call: &str, value: &'v Value) -> CallResult<&'v Table> {
        let list = self.list(call, value)?;
        if self.tables.pile_of(list).is_none() {
            let first: Value = list.raw_get(1)?;
            if !first.is_nil() && self.tables.card_of(&first).is_none() {
                return Err(self.wrong_argument(call, value, "a pile, such as `me.hand`"));
            }
        }
        Ok(list)
    }
}
