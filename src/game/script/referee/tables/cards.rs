//! The Lua table of each copy of a card.
//!
//! Every assignment to a card reaches its guard (see [`Sandbox::guard`]),
//! which refuses a field and notes a changed mark. The tables are kept from game to game, in a pool for each printed card.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Table};

use super::strict::{DeclaredKeys, KEY, NEW_VALUE};
use super::words::Words;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{COPIES, Catalogue, FieldType};
use crate::game::script::sandbox::pieces::Piece;
use crate::game::script::sandbox::raw::{Address, Kept, Operand, Peek, Stack};
use crate::game::script::sandbox::{Sandbox, calls};

/// The tables of a game's cards. A card is a position among the cards of the game.
pub struct CardTables {
    catalogue: Arc<Catalogue>,
    pools: Rc<RefCell<Pools>>,
    mark_keys: Rc<Words>,
    /// The metatable of each card's values, which refuses any other key.
    of_values: Table,
    keys: Rc<DeclaredKeys>,
    effects: Vec<EffectField>,
    /// The table that stands for any card that is out of sight.
    pub blank: Kept,
}

#[derive(Default)]
struct Pools {
    copies: Vec<CopyTable>,
    /// For each printed card, its entries in `copies`, and how many of those the game uses.
    by_printed: Vec<(Vec<usize>, usize)>,
    /// Each card's entry in `copies`.
    in_game: Vec<usize>,
    /// The cards whose marks the script has set since they were last taken.
    changed: Vec<usize>,
}

struct CopyTable {
    printed: u16,
    /// Which card of the game it is, while the game uses it.
    card: usize,
    /// The table that the script gets.
    table: Kept,
    address: Address,
    /// The table that holds the fields and marks. It may be `table` itself.
    values: Kept,
    /// Each mark as `values` has it.
    marks: Vec<Peek>,
    is_changed: bool,
}

/// A field whose value is one of the script's functions. Each run of the script makes those anew.
struct EffectField {
    name: String,
    key: Kept,
    /// Holds the script's table of the functions.
    functions: Kept,
    /// The name of each printed card's function, if it has one.
    by_printed: Vec<Option<Kept>>,
}

impl CardTables {
    pub fn new(sandbox: &Sandbox, declared: &Declaration, catalogue: &Arc<Catalogue>) -> mlua::Result<Self> {
        let (raw, vocabulary) = (&sandbox.raw, &catalogue.vocabulary);
        let marks = || declared.marks.iter().map(|(name, _)| name);
        let keys = DeclaredKeys::new("card", vocabulary.fields.keys().chain(marks()).map(String::as_str));
        let mut effects = Vec::new();
        for (field, (name, _)) in
            vocabulary.fields.iter().enumerate().filter(|(_, it)| *it.1 == FieldType::Effect)
        {
            let function_of =
                |card| vocabulary.text(field, catalogue[card].values[field]).filter(|it| !it.is_empty());
            let by_printed =
                (0..catalogue.len()).map(|card| function_of(card).map(|it| raw.keep(it)).transpose());
            effects.push(EffectField {
                name: name.clone(),
                key: raw.keep(name.as_str())?,
                functions: raw.keep(false)?,
                by_printed: by_printed.collect::<mlua::Result<_>>()?,
            });
        }
        let of_values =
            keys.metatable(sandbox, &effects.iter().map(|it| it.name.as_str()).collect::<Vec<_>>())?;

        let by_printed = vec![Default::default(); catalogue.len().into()];
        let pools = Rc::new(RefCell::new(Pools { by_printed, ..Pools::default() }));
        let mark_keys = Rc::new(Words::new(raw, marks())?);
        let tables = Self {
            catalogue: catalogue.clone(),
            pools,
            mark_keys,
            of_values,
            keys,
            effects,
            blank: raw.keep(false)?,
        };
        let refuse = tables.of_values.raw_get("__newindex")?;
        let (blank, _) = tables.print(sandbox, &vec![0; vocabulary.fields.len()], 0, &refuse)?;
        raw.stack().replace(tables.blank, blank.into());
        Ok(tables)
    }

    /// Makes a card's table and the table of its values, with every mark at 0.
    fn print(
        &self,
        sandbox: &Sandbox,
        fields: &[i32],
        copies: u32,
        write: &Function,
    ) -> mlua::Result<(Kept, Kept)> {
        let (raw, vocabulary) = (&sandbox.raw, &self.catalogue.vocabulary);
        let values = raw.lua.create_table_from([(COPIES, copies)])?;
        for (field, ((key, form), &value)) in vocabulary.fields.iter().zip(fields).enumerate() {
            match (form, vocabulary.text(field, value)) {
                (FieldType::Effect, _) => {}
                (_, Some(text)) => values.raw_set(&**key, text)?,
                (FieldType::Flag, None) => values.raw_set(&**key, value != 0)?,
                (_, None) => values.raw_set(&**key, value)?,
            }
        }
        for mark in &self.mark_keys.texts {
            values.raw_set(&**mark, 0)?;
        }
        values.set_metatable(Some(self.of_values.clone()))?;
        Ok((raw.keep(sandbox.guard(&values, write)?)?, raw.keep(values)?))
    }

    /// The `__newindex` of one entry of [`Pools::copies`].
    fn mark_setter(&self, sandbox: &Sandbox, copy: usize) -> mlua::Result<Function> {
        let (pools, mark_keys, keys) = (self.pools.clone(), self.mark_keys.clone(), self.keys.clone());
        calls::function(&sandbox.raw, &sandbox.meter, move |stack| {
            let mark = mark_keys.find(stack, KEY, stack.peek(KEY)).ok_or_else(|| keys.refusal(stack))?;
            pools.borrow_mut().note_new_mark(stack, copy, (mark, mark_keys.kept[mark]));
            Ok(())
        })
    }

    /// Gives a table to each card of a game, given which printed card each is, and gives the cards the functions of
    /// `game`, the table that the script has returned.
    pub fn assign(
        &self,
        sandbox: &Sandbox,
        stack: &Stack,
        printed: impl Iterator<Item = u16> + Clone,
        game: &Table,
    ) -> mlua::Result<()> {
        for field in &self.effects {
            let functions: Table = game.get::<Table>("fields")?.get(field.name.as_str())?;
            sandbox.raw.hold(field.functions, functions)?;
        }
        let kept = {
            let Pools { copies, by_printed, in_game, changed } = &mut *self.pools.borrow_mut();
            for card in changed.drain(..) {
                copies[in_game[card]].is_changed = false;
            }
            let kept = in_game
                .iter()
                .zip(printed.clone())
                .take_while(|(copy, card)| copies[**copy].printed == *card);
            let kept = kept.count();
            for copy in in_game.drain(kept..) {
                by_printed[usize::from(copies[copy].printed)].1 -= 1;
            }
            for &copy in in_game.iter().filter(|_| !self.effects.is_empty()) {
                self.give_effects(stack, &copies[copy]);
            }
            kept
        };
        printed.skip(kept).try_for_each(|printed| self.add(sandbox, stack, printed))
    }

    /// Gives a table to the next card of the game.
    pub fn add(&self, sandbox: &Sandbox, stack: &Stack, printed: u16) -> mlua::Result<()> {
        let Pools { copies, by_printed, in_game, .. } = &mut *self.pools.borrow_mut();
        let (pool, used) = &mut by_printed[usize::from(printed)];
        if *used == pool.len() {
            let card = &self.catalogue[printed];
            let (table, values) =
                self.print(sandbox, &card.values, card.copies, &self.mark_setter(sandbox, copies.len())?)?;
            let Peek::Table(address) = stack.peek(table) else { unreachable!("a card is a table") };
            let marks = vec![Peek::Integer(0); self.mark_keys.kept.len()];
            pool.push(copies.len());
            copies.push(CopyTable { printed, card: 0, table, address, values, marks, is_changed: false });
        }
        let copy = pool[*used];
        *used += 1;
        copies[copy].card = in_game.len();
        sandbox.pieces.by_address.borrow_mut().insert(copies[copy].address, Piece::Card(in_game.len()));
        in_game.push(copy);
        self.give_effects(stack, &copies[copy]);
        Ok(())
    }

    fn give_effects(&self, stack: &Stack, copy: &CopyTable) {
        for field in &self.effects {
            if let Some(name) = field.by_printed[usize::from(copy.printed)] {
                stack.set_field(copy.values.into(), field.key, Operand::Field(field.functions.into(), name));
            }
        }
    }

    #[inline]
    pub fn table(&self, card: usize) -> Kept {
        let pools = self.pools.borrow();
        pools.copies[pools.in_game[card]].table
    }

    pub fn name(&self, card: usize) -> &str {
        let pools = self.pools.borrow();
        self.catalogue.name(pools.copies[pools.in_game[card]].printed)
    }

    /// Gives a card these marks.
    #[inline]
    pub fn write_marks(&self, stack: &Stack, card: usize, marks: &[i32]) {
        let Pools { copies, in_game, .. } = &mut *self.pools.borrow_mut();
        let copy = &mut copies[in_game[card]];
        for ((held, &key), &mark) in copy.marks.iter_mut().zip(&self.mark_keys.kept).zip(marks) {
            if std::mem::replace(held, Peek::Integer(mark.into())) != Peek::Integer(mark.into()) {
                stack.set_field(copy.values.into(), key, Operand::Integer(mark.into()));
            }
        }
    }

    /// One of a card's marks as the script has set it, and where it is.
    #[inline]
    pub fn mark(&self, card: usize, mark: usize) -> (Peek, Operand) {
        let pools = self.pools.borrow();
        let copy = &pools.copies[pools.in_game[card]];
        (copy.marks[mark], Operand::Field(copy.values.into(), self.mark_keys.kept[mark]))
    }

    /// The cards whose marks the script has set.
    pub fn changed_cards(&self) -> Vec<usize> {
        self.pools.borrow().changed.clone()
    }

    #[inline]
    pub fn has_changed(&self, card: usize) -> bool {
        let pools = self.pools.borrow();
        pools.copies[pools.in_game[card]].is_changed
    }

    /// Takes one of the cards whose marks the script has set.
    #[inline]
    pub fn take_a_changed_card(&self) -> Option<usize> {
        let Pools { copies, in_game, changed, .. } = &mut *self.pools.borrow_mut();
        changed.pop().inspect(|&card| copies[in_game[card]].is_changed = false)
    }
}

impl Pools {
    /// Stores the [`NEW_VALUE`] of a mark, which is given by its position and its key.
    fn note_new_mark(&mut self, stack: &Stack, copy: usize, (mark, key): (usize, Kept)) {
        let copy = &mut self.copies[copy];
        let value = stack.peek(NEW_VALUE);
        if std::mem::replace(&mut copy.marks[mark], value) != value {
            stack.set_field(copy.values.into(), key, NEW_VALUE);
            if !std::mem::replace(&mut copy.is_changed, true) {
                self.changed.push(copy.card);
            }
        }
    }
}
