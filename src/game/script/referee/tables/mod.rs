//! The players, the middle and the cards as the plain Lua tables that a script works on. This file lays them
//! out from a position, and `reading.rs` reads them back.

pub mod cache;
mod reading;
mod strict;

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::Arc;

use mlua::{LuaString, Table, Value};
use rustc_hash::FxHashMap;

use super::pile_snapshot::PileSnapshot;
use crate::game::Seat;
use crate::game::script::declaration::cards::{COPIES, Catalogue, FieldType};
use crate::game::script::declaration::{Declaration, NUMBER_RANGE};
use crate::game::script::sandbox::Sandbox;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::position::Position;
use crate::game::script::table::setup::Setup;
use crate::input::Value as Key;
use crate::wording::shortened;
use strict::strict;

/// A Lua state with the tables of one setup. They last from game to game: their metatables refuse every
/// undeclared key, so laying them out resets them.
pub struct Tables {
    pub sandbox: Sandbox,
    /// The fingerprint of the setup that the tables were made for.
    pub fingerprint: u128,
    declared: Arc<Declaration>,
    catalogue: Arc<Catalogue>,
    /// The tables of seat a, seat b and the middle.
    owners: [Table; 3],
    number_keys: Vec<LuaString>,
    pile_keys: Vec<LuaString>,
    mark_keys: Vec<LuaString>,
    /// For each card of the catalogue: its fields, and the metatable that shows them.
    printed: Vec<(Table, Table)>,
    /// Each copy's table and its address, and the card that it shows.
    cards: RefCell<Vec<(Table, *const c_void, u16)>>,
    /// Each pile's table and its address, as it was last laid out or read.
    piles: RefCell<Vec<(Table, *const c_void)>>,
    snapshot: RefCell<PileSnapshot>,
    /// The two lists that [`PileSnapshot::take`] needs: of the piles, and of the marks.
    snapshot_keys: [Table; 2],
    /// Each decision's words.
    pub words: Vec<Vec<LuaString>>,
    /// The copy whose table is at each address.
    card_at: RefCell<FxHashMap<*const c_void, usize>>,
    /// The table that stands for any card that is out of sight.
    pub blank: Table,
    blank_at: *const c_void,
    /// The values of the rules, and the metatable that refuses any other key.
    rules: [Table; 2],
}

impl Tables {
    pub fn new(setup: &Setup, is_traced: bool) -> Result<Self, Interruption> {
        let declared = &setup.script.declared;
        let catalogue = &setup.cards;
        let sandbox = Sandbox::new(&declared.code, is_traced)?;
        let lua = &sandbox.lua;
        let keys = |names: &mut dyn Iterator<Item = &String>| -> mlua::Result<Vec<_>> {
            names.map(|name| lua.create_string(name)).collect()
        };
        let owner = |rank: i64, seat: Option<Seat>, key| -> mlua::Result<Table> {
            let names = declared.numbers.names(seat).chain(declared.piles.names(seat));
            let table = lua.create_table()?;
            table.set_metatable(Some(strict(&sandbox, key, names.chain(seat.map(|_| "name")))?))?;
            sandbox.ranks.raw_set(&table, rank).map(|()| table)
        };

        let vocabulary = &catalogue.vocabulary;
        let marks = declared.marks.iter().map(|(name, _)| name);
        let of_fields =
            strict(&sandbox, "card", vocabulary.fields.keys().chain(marks.clone()).map(String::as_str))?;
        let print = |values: &[i32], copies: u32| -> mlua::Result<(Table, Table)> {
            let fields = lua.create_table_from([(COPIES, copies)])?;
            for (field, ((key, form), &value)) in vocabulary.fields.iter().zip(values).enumerate() {
                match vocabulary.text(field, value) {
                    Some(text) => fields.raw_set(&**key, text)?,
                    None if *form == FieldType::Flag => fields.raw_set(&**key, value != 0)?,
                    None => fields.raw_set(&**key, value)?,
                }
            }
            fields.set_metatable(Some(of_fields.clone()))?;
            let metatable = lua.create_table_from([("__index", &fields)])?;
            metatable.raw_set("__newindex", of_fields.raw_get::<Value>("__newindex")?)?;
            metatable.raw_set("__metatable", false).map(|()| (fields, metatable))
        };
        let blank = lua.create_table()?;
        let (no_fields, of_blank) = print(&vec![0; vocabulary.fields.len()], 0)?;
        for mark in marks.clone() {
            no_fields.raw_set(&**mark, 0)?;
        }
        blank.set_metatable(Some(of_blank))?;

        let in_force = lua.create_table()?;
        for (key, _, value) in setup.rules.values.entries() {
            match &value.value {
                Key::Integer(number) => in_force.raw_set(key, *number),
                Key::Float(number) => in_force.raw_set(key, *number),
                Key::Flag(flag) => in_force.raw_set(key, *flag),
                _ => in_force.raw_set(key, value.label()),
            }?;
        }
        let printed = (0..catalogue.len()).map(|card| print(&catalogue[card].values, catalogue[card].copies));
        let owners = [
            owner(-3, Some(Seat::A), "player")?,
            owner(-2, Some(Seat::B), "player")?,
            owner(-1, None, "middle")?,
        ];
        let piles = sandbox.piles.clone();
        for pile in declared.piles.iter() {
            piles.raw_push(&owners[pile.owner.map_or(2, |seat| seat as usize)])?;
            piles.raw_push(&*pile.name)?;
        }
        let words = declared
            .decisions
            .iter()
            .map(|decision| decision.words.iter().map(|word| lua.create_string(word)).collect());
        Ok(Self {
            owners,
            piles: RefCell::default(),
            snapshot: RefCell::default(),
            snapshot_keys: [piles, lua.create_sequence_from(marks.clone().map(|mark| &**mark))?],
            words: words.collect::<mlua::Result<_>>()?,
            fingerprint: setup.fingerprint,
            declared: declared.clone(),
            catalogue: catalogue.clone(),
            number_keys: keys(&mut declared.numbers.iter().map(|part| &part.name))?,
            pile_keys: keys(&mut declared.piles.iter().map(|part| &part.name))?,
            mark_keys: keys(&mut marks.clone())?,
            printed: printed.collect::<mlua::Result<_>>()?,
            cards: RefCell::default(),
            card_at: RefCell::default(),
            blank_at: blank.to_pointer(),
            blank,
            rules: [in_force, strict(&sandbox, "rules", setup.rules.values.keys())?],
            sandbox,
        })
    }

    /// Runs the script afresh, for the table that it returns.
    pub fn load(&self) -> mlua::Result<Table> {
        self.piles.borrow_mut().clear();
        self.sandbox.load_game.call((&self.sandbox.script, &self.rules[0], &self.rules[1]))
    }

    /// The table of a player, or with `None` of the middle.
    pub fn owner(&self, owner: Option<Seat>) -> &Table {
        &self.owners[owner.map_or(2, |seat| seat as usize)]
    }

    pub fn seat_of(&self, value: &Value) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| value.as_table() == Some(self.owner(Some(seat))))
    }

    pub fn card_of(&self, value: &Value) -> Option<usize> {
        self.card_at.borrow().get(&value.as_table()?.to_pointer()).copied()
    }

    pub fn pile_of(&self, list: &Table) -> Option<usize> {
        let address = list.to_pointer();
        self.piles.borrow().iter().position(|pile| pile.1 == address)
    }

    /// Whether a pile is still the table `list`, with as many cards as `position` gives it.
    pub fn is_unchanged(&self, pile: usize, list: &Table, position: &Position) -> bool {
        let owner = self.owner(self.declared.piles[pile].owner);
        list.raw_len() == position.piles[pile].len()
            && owner.raw_get::<Table>(&self.pile_keys[pile]).is_ok_and(|table| table == *list)
    }

    /// The value as a list that the script may fill. The players, the middle, the cards, `rules` and Lua's
    /// libraries are tables too, but they are ours, as their locked metatables show.
    pub fn as_a_list<'v>(&self, value: &'v Value) -> Option<&'v Table> {
        let is_locked =
            |metatable: Table| metatable.raw_get::<Value>("__metatable").is_ok_and(|it| !it.is_nil());
        value.as_table().filter(|table| !table.metatable().is_some_and(is_locked))
    }

    /// A hash of what the script's piles hold now.
    pub fn digest_of_the_piles(&self) -> mlua::Result<u64> {
        let mut snapshot = self.snapshot.borrow_mut();
        snapshot.take(&self.sandbox.lua, &self.snapshot_keys[0], &self.snapshot_keys[1])?;
        Ok(snapshot.digest())
    }

    pub fn card(&self, card: usize) -> Value {
        Value::Table(self.cards.borrow()[card].0.clone())
    }

    /// Writes a position into the Lua tables. With a `viewer`, what that seat may not see is left blank.
    pub fn lay_out(&self, setup: &Setup, position: &Position, viewer: Option<Seat>) -> mlua::Result<()> {
        let lua = &self.sandbox.lua;
        let declared = &self.declared;
        let mut cards = self.cards.borrow_mut();
        let is_shown = |card: usize| {
            viewer.is_none_or(|seat| position.knows(seat, card) || position.cards[card].pile.is_none())
        };
        for (number, card) in position.cards.iter().enumerate() {
            if number == cards.len() {
                let table = lua.create_table()?;
                self.sandbox.ranks.raw_set(&table, number)?;
                self.card_at.borrow_mut().insert(table.to_pointer(), number);
                cards.push((table.clone(), table.to_pointer(), u16::MAX));
            }
            let (table, _, shown) = &mut cards[number];
            if *shown != card.printed && is_shown(number) {
                let (fields, metatable) = &self.printed[usize::from(card.printed)];
                table.set_metatable(Some(metatable.clone()))?;
                self.sandbox.printed.raw_set(&*table, fields)?;
                *shown = card.printed;
            }
            let marks = viewer.map_or(position.marks(number), |seat| position.marks_for(seat, number));
            for (key, &value) in self.mark_keys.iter().zip(marks) {
                if is_shown(number) {
                    table.raw_set(key, value)?;
                }
            }
        }
        let mut piles = self.piles.borrow_mut();
        let mut snapshot = self.snapshot.borrow_mut();
        if piles.is_empty() {
            for seat in Seat::BOTH {
                self.owner(Some(seat)).raw_set("name", &*setup.sides[seat].name)?;
            }
        } else {
            snapshot.take(lua, &self.snapshot_keys[0], &self.snapshot_keys[1])?;
        }
        for ((part, key), &value) in declared.numbers.iter().zip(&self.number_keys).zip(&position.numbers) {
            match part.words.get(value as usize) {
                Some(word) => self.owner(part.owner).raw_set(key, &**word)?,
                None if viewer.is_none_or(|seat| part.is_seen_by(seat)) => {
                    self.owner(part.owner).raw_set(key, value)?
                }
                None => self.owner(part.owner).raw_set(key, 0)?,
            }
        }
        for (number, part) in declared.piles.iter().enumerate() {
            let pile =
                viewer.map_or((&position.piles[number]).into(), |seat| position.pile_for(seat, number));
            let shown = || pile.iter().map(|&card| if is_shown(card) { &cards[card].0 } else { &self.blank });
            let addresses =
                pile.iter().map(|&card| if is_shown(card) { cards[card].1 } else { self.blank_at });
            let is_as_it_was = piles.get(number).is_some_and(|laid| {
                snapshot.table(number) == laid.1 && addresses.eq(snapshot.cards(number).iter().copied())
            });
            if !is_as_it_was {
                let table = lua.create_sequence_from(shown())?;
                self.owner(part.owner).raw_set(&self.pile_keys[number], &table)?;
                let laid = (table.clone(), table.to_pointer());
                if number < piles.len() { piles[number] = laid } else { piles.push(laid) }
            }
        }
        Ok(())
    }

    /// Says what a Lua value is, for a message.
    pub fn describe(&self, value: &Value) -> String {
        match (value, self.card_of(value)) {
            (_, Some(card)) => format!("the card {}", self.catalogue.name(self.cards.borrow()[card].2)),
            _ if self.seat_of(value).is_some() => "a player".to_owned(),
            (Value::Table(table), _) if table == self.owner(None) => "the whole of `middle`".to_owned(),
            (Value::String(text), _) => format!("\"{}\"", shortened(&text.to_string_lossy(), 40)),
            (Value::Nil | Value::Boolean(_) | Value::Integer(_) | Value::Number(_), _) => {
                value.to_string().unwrap_or_default()
            }
            (Value::Table(list), _) if self.pile_of(list).is_some() => "a whole pile".to_owned(),
            (Value::Table(_), _) => "a table that is no card".to_owned(),
            _ => format!("a {}", value.type_name()),
        }
    }
}

/// A Lua value as a number of the game, if it is whole and in range.
pub fn whole(value: &Value) -> Option<i32> {
    let number = match *value {
        Value::Integer(number) => number,
        Value::Number(number) if number.fract() == 0.0 => number as i64,
        _ => return None,
    };
    NUMBER_RANGE.contains(&number).then_some(number as i32)
}
