//! A quick snapshot of every pile in Lua, to tell which piles need reading in full. It uses Lua's C API,
//! because through mlua's safe calls looking at the cards takes a third of a game's time.

use std::ffi::c_void;
use std::hash::BuildHasher;
use std::ptr::null;

use mlua::{Lua, Table, ffi};
use rustc_hash::FxBuildHasher;

/// The addresses of the piles' and the cards' Lua tables, and the cards' marks, at one moment.
#[derive(Default)]
pub struct PileSnapshot {
    /// For each pile, the address of its table and then of each of its cards. Null stands for anything but a
    /// table.
    addresses: Vec<*const c_void>,
    /// Every mark of each card in `addresses`. `None` stands for anything but an integer.
    marks: Vec<Option<i64>>,
    /// Where each pile's addresses end.
    ends: Vec<usize>,
}

impl PileSnapshot {
    /// Overwrites the snapshot. `piles` has two entries for each pile: the table that holds the pile, and the
    /// pile's key in that table. `marks` lists the keys under which a card keeps its marks.
    #[expect(unsafe_code)]
    pub fn take(&mut self, lua: &Lua, piles: &Table, marks: &Table) -> mlua::Result<()> {
        self.addresses.clear();
        self.marks.clear();
        self.ends.clear();
        // SAFETY: None of these calls can raise an error. Each raw access is to a value that is known to be a
        // table, and no more than 6 of the 20 free slots of a fresh stack frame are used.
        unsafe {
            lua.exec_raw((piles, marks), |state| {
                let mark_count = ffi::lua_rawlen(state, 2) as i64;
                for pile in 0..ffi::lua_rawlen(state, 1) as i64 / 2 {
                    let has_an_owner = ffi::lua_rawgeti(state, 1, 2 * pile + 1) == ffi::LUA_TTABLE;
                    ffi::lua_rawgeti(state, 1, 2 * pile + 2);
                    let is_a_table = has_an_owner && ffi::lua_rawget(state, 3) == ffi::LUA_TTABLE;
                    self.addresses.push(if is_a_table { ffi::lua_topointer(state, 4) } else { null() });
                    for place in (1..).take_while(|_| is_a_table) {
                        match ffi::lua_rawgeti(state, 4, place) {
                            ffi::LUA_TTABLE => self.addresses.push(ffi::lua_topointer(state, 5)),
                            ffi::LUA_TNIL => break,
                            _ => {
                                self.addresses.push(null());
                                self.marks.extend((0..mark_count).map(|_| None));
                                break;
                            }
                        }
                        for mark in 1..=mark_count {
                            ffi::lua_rawgeti(state, 2, mark);
                            ffi::lua_rawget(state, 5);
                            let is_whole = ffi::lua_isinteger(state, 6) != 0;
                            self.marks.push(is_whole.then(|| ffi::lua_tointeger(state, 6)));
                            ffi::lua_settop(state, 5);
                        }
                        ffi::lua_settop(state, 4);
                    }
                    self.ends.push(self.addresses.len());
                    ffi::lua_settop(state, 2);
                }
                ffi::lua_settop(state, 0);
            })
        }
    }

    /// A hash of which tables the piles are, and which cards they hold.
    pub fn digest(&self) -> u64 {
        FxBuildHasher.hash_one((&self.addresses, &self.ends))
    }

    fn start(&self, pile: usize) -> usize {
        pile.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    pub fn table(&self, pile: usize) -> *const c_void {
        self.addresses[self.start(pile)]
    }

    pub fn cards(&self, pile: usize) -> &[*const c_void] {
        &self.addresses[self.start(pile) + 1..self.ends[pile]]
    }

    /// Every mark of the pile's first card, then every mark of its second, and so on.
    pub fn marks(&self, pile: usize, marks_per_card: usize) -> &[Option<i64>] {
        &self.marks[(self.start(pile) - pile) * marks_per_card..(self.ends[pile] - pile - 1) * marks_per_card]
    }
}
