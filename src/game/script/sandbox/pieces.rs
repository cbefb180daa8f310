//! Tells which of a Lua state's tables are the game's cards, players and piles, and notices when the script
//! changes a pile by itself. Reading every pile back at each choice would take half of a game's time, and
//! most scripts change their piles only through our calls.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Table};
use rustc_hash::FxHashMap;

use super::calls;
use super::meter::{Interruption, Meter};
use super::raw::{Address, Handle, Kept, Operand, Peek, RawLua, Stack};
use crate::error::Error;
use crate::game::Seat;

const LIST: Handle = Handle::Argument(1);

/// What one of the game's tables stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    /// A copy of a card, by its position among the cards of the game.
    Card(usize),
    Player(Seat),
    Middle,
}

/// The Lua table that a pile is.
pub struct PileTable {
    pub table: Kept,
    address: Address,
    /// A copy of the pile, which all loops over it share until it changes.
    copy: Kept,
    is_copy_current: bool,
}

impl PileTable {
    /// Takes in that `table` holds another table.
    pub fn note_new_table(&mut self, stack: &Stack) {
        self.address = if let Peek::Table(address) = stack.peek(self.table) { address } else { 0 };
        self.is_copy_current = false;
    }
}

/// The game's tables in one Lua state. The referee fills this in.
#[derive(Default)]
pub struct Pieces {
    pub by_address: RefCell<FxHashMap<Address, Piece>>,
    pub piles: RefCell<Vec<PileTable>>,
    /// Whether the script may have changed a pile by itself. This stays set until the piles are laid out again, because a
    /// pile can be named in an assignment long before it is changed, as in `me.hand[1] = choose(...)`.
    pub has_edited_piles: Cell<bool>,
    /// The number of calls of `table.sort` on a pile that have begun and not returned.
    open_sorts: Cell<u32>,
}

impl Pieces {
    #[inline]
    pub fn piece(&self, value: Peek) -> Option<Piece> {
        let Peek::Table(address) = value else { return None };
        self.by_address.borrow().get(&address).copied()
    }

    #[inline]
    pub fn pile(&self, value: Peek) -> Option<usize> {
        let Peek::Table(address) = value else { return None };
        self.piles.borrow().iter().position(|pile| pile.address == address)
    }

    /// Whether the piles must be read to know what they hold.
    #[inline]
    pub fn may_have_changed(&self) -> bool {
        self.has_edited_piles.get() || self.open_sorts.get() > 0
    }

    /// Takes in that one of our calls has changed a pile.
    #[inline]
    pub fn note_change(&self, pile: usize) {
        self.piles.borrow_mut()[pile].is_copy_current = false;
    }

    /// Whether the value is the table that the pile was when it was last laid out or read.
    pub fn is_still(&self, pile: usize, value: Peek) -> bool {
        value == Peek::Table(self.piles.borrow()[pile].address)
    }

    /// Trusts the piles again, once they have been laid out afresh.
    pub fn reset(&self) {
        self.has_edited_piles.set(false);
        self.open_sorts.set(0);
    }

    /// Makes room for one more pile, which has no table yet.
    pub fn add_pile(&self, raw: &RawLua) -> mlua::Result<()> {
        let pile =
            PileTable { table: raw.keep(false)?, address: 0, copy: raw.keep(false)?, is_copy_current: false };
        self.piles.borrow_mut().push(pile);
        Ok(())
    }

    /// Adds the functions that need the pieces to `host`, the table that the sandbox's Lua code is given.
    pub fn add_functions(
        self: &Rc<Self>,
        host: &Table,
        raw: &Rc<RawLua>,
        meter: &Rc<Meter>,
    ) -> mlua::Result<()> {
        let add = |name, body: fn(&Self, &Stack) -> Result<(), Interruption>| {
            let pieces = self.clone();
            host.set(name, calls::function(raw, meter, move |stack| body(&pieces, stack))?)
        };
        add("rank_of", Self::rank_of)?;
        add("note_write", Self::note_write)?;
        add("begin_sort", Self::begin_sort)?;
        add("end_sort", Self::end_sort)?;
        host.set("items", self.items(raw, meter)?)
    }

    /// Gives a number that puts the players, the middle and the cards in a fixed order, as the keys of a table. Only
    /// a card's is 0 or more.
    fn rank_of(&self, stack: &Stack) -> Result<(), Interruption> {
        stack.give(match self.piece(stack.peek(LIST)) {
            Some(Piece::Card(card)) => Operand::Integer(card as i64),
            Some(Piece::Player(seat)) => Operand::Integer(seat as i64 - 10),
            Some(Piece::Middle) => Operand::Integer(-1),
            None => Operand::Nil,
        });
        Ok(())
    }

    /// Hears that the script is about to write to a table, and gives the table back.
    fn note_write(&self, stack: &Stack) -> Result<(), Interruption> {
        if self.pile(stack.peek(LIST)).is_some() {
            self.has_edited_piles.set(true);
        }
        stack.give(LIST);
        Ok(())
    }

    fn begin_sort(&self, stack: &Stack) -> Result<(), Interruption> {
        self.open_sorts.update(|open| open + u32::from(self.pile(stack.peek(LIST)).is_some()));
        Ok(())
    }

    fn end_sort(&self, stack: &Stack) -> Result<(), Interruption> {
        if let Some(pile) = self.pile(stack.peek(LIST)) {
            self.open_sorts.update(|open| open.saturating_sub(1));
            self.note_change(pile);
            if !calls::note_sort(pile, stack)? {
                self.has_edited_piles.set(true);
            }
        }
        Ok(())
    }

    /// The function that gives the list for `ipairs` to go through. A loop by position skips a card whenever an earlier
    /// one is taken out, so a list of cards is copied.
    fn items(self: &Rc<Self>, raw: &Rc<RawLua>, meter: &Rc<Meter>) -> mlua::Result<Function> {
        // A list of the script's own may be a queue that grows as it is worked through, so its copy goes on with the list.
        let metatable = "return { __index = function(copy, place) return copy[0][place] end }";
        let goes_on: Table = raw.lua.load(metatable).set_name("=sandbox").eval()?;
        let (goes_on, scratch) = (raw.keep(goes_on)?, raw.keep(false)?);
        let pieces = self.clone();
        calls::function(raw, meter, move |stack| {
            let list = stack.peek(LIST);
            if let Some(pile) = pieces.pile(list) {
                let pile = &mut pieces.piles.borrow_mut()[pile];
                if !pile.is_copy_current || pieces.may_have_changed() {
                    stack.copy_list(pile.copy, LIST, None);
                    pile.is_copy_current = true;
                }
                stack.give(pile.copy);
            } else if let Some(Piece::Card(_)) = pieces.piece(stack.peek(Operand::Item(LIST, 1))) {
                stack.copy_list(scratch, LIST, Some(goes_on));
                stack.give(scratch);
            } else if let Some(piece) = pieces.piece(list) {
                let name = match piece {
                    Piece::Card(_) => "one card",
                    Piece::Player(_) => "a player",
                    Piece::Middle => "the whole of `middle`",
                };
                let error = Error::new(format!("`ipairs` needs a pile or a list, not {name}"));
                return Err(error.help("name a pile, as in ipairs(me.hand)").into());
            } else {
                stack.give(LIST);
            }
            Ok(())
        })
    }
}
