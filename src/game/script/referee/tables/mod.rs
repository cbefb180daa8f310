//! The players, the middle and the cards as the plain Lua tables that a script works on. This file lays them
//! out from a position, and `reading.rs` reads them back.

pub mod cache;
mod cards;
mod reading;
mod strict;
pub mod words;

use std::cell::RefCell;
use std::sync::Arc;

use mlua::{Table, Value};

use crate::game::script::declaration::cards::COPIES;
use crate::game::script::declaration::rules::DECK_SIZE;
use crate::game::script::declaration::{Declaration, NUMBER_RANGE};
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::sandbox::pieces::Piece;
use crate::game::script::sandbox::raw::{Handle, Kept, Operand, Peek, Stack};
use crate::game::script::sandbox::{Sandbox, calls};
use crate::game::script::table::position::Position;
use crate::game::script::table::setup::{Opening, Setup};
use crate::game::{Seat, TableShape};
use crate::input::Value as Key;
use crate::wording::shortened;
use cards::CardTables;
pub use reading::not_whole;
use strict::{DeclaredKeys, KEY, NEW_VALUE};
use words::Words;

/// A new pile has room for this many cards, since growing a table is slow.
const PILE_CAPACITY: u16 = 8;

/// A Lua state with the tables of one setup. They last from game to game: their metatables refuse every
/// undeclared key, so laying them out resets them.
pub struct Tables {
    pub sandbox: Sandbox,
    /// The fingerprint of the setup that the tables were made for.
    pub fingerprint: u128,
    declared: Arc<Declaration>,
    table: TableShape,
    /// The middle, and then each seat.
    owners: Vec<Owner>,
    /// The words that each number may hold.
    number_words: Vec<Words>,
    pub cards: CardTables,
    pub card_names: Words,
    pub decisions: Words,
    /// Each decision's words.
    pub words: Vec<Words>,
    pub events: Words,
    name_key: Kept,
    /// A slot for a value that is needed for a moment.
    scratch: Kept,
    /// The key that locks a metatable.
    lock_key: Kept,
    /// The values of the rules, and the metatable that refuses any other key.
    rules: [Table; 2],
    /// The cards of each pile as it was last laid out for a viewer, with `None` for each card out of sight.
    shown: RefCell<Vec<Vec<Option<usize>>>>,
    /// Working memory, for the cards of one list and for the values that are read from Lua.
    kept_buffer: RefCell<Vec<Kept>>,
    peek_buffer: RefCell<Vec<Peek>>,
}

/// The table of a player or of the middle. It has a guard, so that replacing a pile is noticed.
struct Owner {
    /// The table that the script gets.
    table: Table,
    kept: Kept,
    /// The table that holds the numbers and piles. It may be `table` itself.
    values: Kept,
    number_keys: Vec<Kept>,
    pile_keys: Vec<Kept>,
    /// A player's `name`, and where it is kept.
    name: (RefCell<String>, Kept),
}

impl Owner {
    fn new(sandbox: &Sandbox, declared: &Declaration, seat: Option<Seat>) -> mlua::Result<Self> {
        let raw = &sandbox.raw;
        let name = seat.map(|_| "name").into_iter();
        let names: Vec<&str> =
            declared.numbers.names(seat).chain(declared.piles.names(seat)).chain(name.clone()).collect();
        let all_keys = Words::new(raw, &names)?;
        let keys = DeclaredKeys::new(if seat.is_some() { "player" } else { "middle" }, names.into_iter());
        let values = raw.lua.create_table()?;
        values.set_metatable(Some(keys.metatable(sandbox, &[])?))?;
        let (kept_values, pieces) = (raw.keep(&values)?, sandbox.pieces.clone());
        let (number_keys, pile_keys) =
            all_keys.kept[..all_keys.kept.len() - name.len()].split_at(declared.numbers.of(seat).len());
        let (number_keys, pile_keys) = (number_keys.to_vec(), pile_keys.to_vec());
        let piles = number_keys.len()..number_keys.len() + pile_keys.len();
        let write = calls::function(raw, &sandbox.meter, move |stack| {
            let key = all_keys.find(stack, KEY, stack.peek(KEY)).ok_or_else(|| keys.refusal(stack))?;
            stack.set_field(kept_values.into(), all_keys.kept[key], NEW_VALUE);
            pieces.has_edited_piles.update(|has_edited| has_edited || piles.contains(&key));
            Ok(())
        })?;
        let table = sandbox.guard(&values, &write)?;
        let piece = seat.map_or(Piece::Middle, Piece::Player);
        sandbox.pieces.by_address.borrow_mut().insert(table.to_pointer().addr(), piece);
        Ok(Self {
            kept: raw.keep(&table)?,
            table,
            values: kept_values,
            number_keys,
            pile_keys,
            name: (RefCell::default(), raw.keep("")?),
        })
    }
}

impl Tables {
    pub fn new(setup: &Setup, is_traced: bool) -> Result<Self, Interruption> {
        let (declared, table) = (&setup.script.declared, setup.rules.table);
        let piles = [None, Some(Seat::A)].into_iter().flat_map(|owner| declared.piles.names(owner));
        let of_cards =
            setup.cards.vocabulary.fields.keys().chain(declared.marks.iter().map(|(name, _)| name));
        let watched: Vec<&str> = piles.chain(of_cards.map(String::as_str)).chain([COPIES]).collect();
        let sandbox = Sandbox::new(&declared.code, is_traced, &watched)?;
        let raw = &sandbox.raw;
        let in_force = raw.lua.create_table()?;
        for (key, _, value) in setup.rules.values.entries() {
            match &value.value {
                Key::Integer(number) => in_force.raw_set(key, *number),
                Key::Float(number) => in_force.raw_set(key, *number),
                Key::Flag(flag) => in_force.raw_set(key, *flag),
                _ => in_force.raw_set(key, value.label()),
            }?;
        }
        for _ in declared.piles.at(table) {
            sandbox.pieces.add_pile(raw)?;
        }
        let owners = owners_at(table).map(|seat| Owner::new(&sandbox, declared, seat));
        let number_words = declared.numbers.at(table).iter().map(|number| Words::new(raw, &number.words));
        let words = declared.decisions.iter().map(|decision| Words::new(raw, decision.words.iter()));
        Ok(Self {
            fingerprint: setup.fingerprint,
            declared: declared.clone(),
            table,
            owners: owners.collect::<mlua::Result<_>>()?,
            number_words: number_words.collect::<mlua::Result<_>>()?,
            cards: CardTables::new(&sandbox, declared, &setup.cards)?,
            card_names: Words::new(raw, (0..setup.cards.len()).map(|card| setup.cards.name(card)))?,
            decisions: Words::new(raw, declared.decisions.iter().map(|decision| decision.name))?,
            words: words.collect::<mlua::Result<_>>()?,
            events: Words::new(raw, &declared.events)?,
            scratch: raw.keep(false)?,
            name_key: raw.keep("name")?,
            lock_key: raw.keep("__metatable")?,
            rules: [
                in_force,
                DeclaredKeys::new("rules", setup.rules.values.keys()).metatable(&sandbox, &[DECK_SIZE])?,
            ],
            shown: RefCell::default(),
            kept_buffer: RefCell::default(),
            peek_buffer: RefCell::default(),
            sandbox,
        })
    }

    /// Runs the script afresh, for the table that it returns.
    pub fn load(&self) -> mlua::Result<Table> {
        self.shown.borrow_mut().clear();
        self.sandbox.load_game.call((&self.sandbox.script, &self.rules[0], &self.rules[1]))
    }

    fn owner_of(&self, owner: Option<Seat>) -> &Owner {
        &self.owners[owner.map_or(0, |seat| 1 + seat as usize)]
    }

    /// The table of a player, or with `None` of the middle.
    pub fn owner(&self, owner: Option<Seat>) -> &Table {
        &self.owner_of(owner).table
    }

    pub fn player(&self, seat: Seat) -> Kept {
        self.owner_of(Some(seat)).kept
    }

    /// A new list of these players.
    pub fn list_of(&self, seats: impl Iterator<Item = Seat>) -> mlua::Result<Table> {
        self.sandbox.raw.lua.create_sequence_from(seats.map(|seat| self.owner(Some(seat))))
    }

    #[inline]
    pub fn seat_of(&self, value: Peek) -> Option<Seat> {
        if let Some(Piece::Player(seat)) = self.sandbox.pieces.piece(value) { Some(seat) } else { None }
    }

    #[inline]
    pub fn card_of(&self, value: Peek) -> Option<usize> {
        if let Some(Piece::Card(card)) = self.sandbox.pieces.piece(value) { Some(card) } else { None }
    }

    /// Where the script keeps a pile.
    fn pile_in_its_owner(&self, pile: usize) -> Operand {
        let owner = self.owner_of(self.declared.piles[pile].owner);
        Operand::Field(owner.values.into(), owner.pile_keys[self.declared.piles.place_in_its_owner(pile)])
    }

    /// Whether a table is a list that the script may fill. The players, the middle, the cards, `rules` and Lua's
    /// libraries are tables too, but they are ours, as their locked metatables show.
    #[inline]
    pub fn is_a_list(&self, stack: &Stack, table: Handle) -> bool {
        !stack.has_in_metatable(table, self.lock_key)
    }

    /// Adds cards at the end of a list.
    #[inline]
    pub fn append(&self, stack: &Stack, list: Handle, cards: &[usize]) {
        let mut tables = self.kept_buffer.borrow_mut();
        tables.clear();
        tables.extend(cards.iter().map(|&card| self.cards.table(card)));
        stack.append(list, &tables);
    }

    /// Writes a position into the Lua tables. With a `viewer`, what that seat may not see is left blank. `game` is the
    /// table that [`Self::load`] returned.
    pub fn lay_out(
        &self,
        (setup, opening, position): (&Setup, &Opening, &Position),
        viewer: Option<Seat>,
        game: &Table,
    ) -> mlua::Result<()> {
        let stack = &self.sandbox.raw.stack();
        let is_shown = |card: usize| {
            viewer.is_none_or(|seat| position.knows(seat, card) || position.cards[card].pile.is_none())
        };
        self.cards.assign(&self.sandbox, stack, position.cards.iter().map(|card| card.printed), game)?;
        if !self.declared.marks.is_empty() {
            for card in (0..position.cards.len()).filter(|&card| is_shown(card)) {
                let marks = viewer.map_or(position.marks(card), |seat| position.marks_for(seat, card));
                self.cards.write_marks(stack, card, marks);
            }
        }
        self.lay_out_names(stack, setup, opening)?;
        stack.raw.allocating(|| self.lay_out_numbers(stack, position, viewer));

        let pieces = &self.sandbox.pieces;
        let (mut shown, mut tables) = (self.shown.borrow_mut(), self.kept_buffer.borrow_mut());
        if pieces.may_have_changed() {
            shown.clear();
        }
        for (number, pile) in pieces.piles.borrow_mut().iter_mut().enumerate() {
            let cards =
                viewer.map_or((&position.piles[number]).into(), |seat| position.pile_for(seat, number));
            let cards = || cards.iter().map(|&card| is_shown(card).then_some(card));
            // The facts see the table again at each question, by when few of its piles have changed.
            if viewer.is_some() {
                if shown.get(number).is_some_and(|earlier| cards().eq(earlier.iter().copied())) {
                    continue;
                }
                let count = shown.len().max(number + 1);
                shown.resize(count, Vec::new());
                shown[number].clear();
                shown[number].extend(cards());
            }
            tables.clear();
            tables.extend(cards().map(|card| card.map_or(self.cards.blank, |card| self.cards.table(card))));
            stack.new_list(pile.table, &tables, PILE_CAPACITY);
            pile.note_new_table(stack);
            if let Operand::Field(owner, key) = self.pile_in_its_owner(number) {
                stack.set_field(owner, key, pile.table.into());
            }
        }
        pieces.reset();
        pieces.has_edited_piles.set(!self.sandbox.reports_writes);
        Ok(())
    }

    fn lay_out_names(&self, stack: &Stack, setup: &Setup, opening: &Opening) -> mlua::Result<()> {
        for seat in self.table.seats() {
            let (owner, wanted) = (self.owner_of(Some(seat)), setup.player_name(opening, seat));
            let (name, kept) = &owner.name;
            if *name.borrow() != wanted {
                self.sandbox.raw.hold(*kept, &*wanted)?;
                name.replace(wanted.into_owned());
            }
            stack.set_field(owner.values.into(), self.name_key, (*kept).into());
        }
        Ok(())
    }

    fn lay_out_numbers(&self, stack: &Stack, position: &Position, viewer: Option<Seat>) {
        for (owner, seat) in self.owners.iter().zip(owners_at(self.table)) {
            for (&key, number) in owner.number_keys.iter().zip(self.declared.numbers.of(seat)) {
                let is_seen = viewer.is_none_or(|viewer| self.declared.numbers[number].is_seen_by(viewer));
                let value = if is_seen { position.numbers[number] } else { 0 };
                let word = self.number_words[number].kept.get(value as usize);
                stack.set_field(
                    owner.values.into(),
                    key,
                    word.map_or(Operand::Integer(value.into()), |&it| it.into()),
                );
            }
        }
    }

    /// Says what a Lua value is, for a message.
    #[cold]
    pub fn describe(&self, value: &Value) -> String {
        let peek = peek_of(value);
        match (value, self.sandbox.pieces.piece(peek)) {
            (_, Some(Piece::Card(card))) => format!("the card {}", self.cards.name(card)),
            (_, Some(Piece::Player(_))) => "a player".to_owned(),
            (_, Some(Piece::Middle)) => "the whole of `middle`".to_owned(),
            (Value::String(text), _) => format!("\"{}\"", shortened(&text.to_string_lossy(), 40)),
            (Value::Nil | Value::Boolean(_) | Value::Integer(_) | Value::Number(_), _) => {
                value.to_string().unwrap_or_default()
            }
            _ if self.sandbox.pieces.pile(peek).is_some() => "a whole pile".to_owned(),
            (Value::Table(_), _) => "a table that is no card".to_owned(),
            _ => format!("a {}", value.type_name()),
        }
    }

    /// Says what the value at some place is, for a message.
    pub fn describe_at(&self, stack: &Stack, value: impl Into<Operand>) -> String {
        self.describe(&stack.value(value).unwrap_or_default())
    }
}

/// The middle, and then each seat.
fn owners_at(table: TableShape) -> impl Iterator<Item = Option<Seat>> {
    [None].into_iter().chain(table.seats().map(Some))
}

/// What a glance would show of one of mlua's values, if that is a table or a number.
pub fn peek_of(value: &Value) -> Peek {
    match *value {
        Value::Table(ref table) => Peek::Table(table.to_pointer().addr()),
        Value::Integer(number) => Peek::Integer(number),
        Value::Number(number) => Peek::Float(number),
        _ => Peek::Other,
    }
}

/// A Lua value as a number of the game, if it is whole and in range.
#[inline]
pub fn whole(value: Peek) -> Option<i32> {
    let number = match value {
        Peek::Integer(number) => number,
        Peek::Float(number) if number.fract() == 0.0 => number as i64,
        _ => return None,
    };
    NUMBER_RANGE.contains(&number).then_some(number as i32)
}
