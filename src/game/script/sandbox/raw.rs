//! Reads and writes a Lua state's values through Lua's public C API. This is the only unsafe code in the
//! program. Through mlua's own values, a script's games take twice as long.
//!
//! Lua raises an error by jumping out of the running C function, which must never skip a frame of Rust. So
//! nothing here can raise one:
//!
//! - Every access to a table is raw, and comes after a check that the value is a table.
//! - The memory limit is lifted while Lua may allocate, and checked afterwards.
//! - A function that fails doesn't raise the error itself. It leaves a to-be-closed value whose `__close` is
//!   Lua's `error`, and Lua closes that once the function has returned.
//!
//! Each method leaves Lua's stack as it found it, except [`Stack::give`], and needs only a few free slots.
#![expect(unsafe_code)]

#[cfg(feature = "fuzzing")]
pub mod exercise;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};

use mlua::{Function, IntoLua, Lua, RegistryKey, Value, ffi};

/// The most values that a function may return.
const MAX_RESULTS: c_int = 3;
/// The results, and the slots that any one method needs. Lua gives each C function 20.
const FREE_SLOTS: c_int = MAX_RESULTS + 8;

/// Where a table or a text lies in memory. Equal texts of up to 40 bytes have the same address.
pub type Address = usize;

/// A value that [`RawLua::keep`] holds for as long as the state lives.
#[derive(Clone, Copy)]
pub struct Kept(c_int);

/// A value that Rust can reach directly.
#[derive(Clone, Copy)]
pub enum Handle {
    /// An argument of the running function, counted from 1. One that was not given is `nil`.
    Argument(usize),
    Kept(Kept),
}

/// Says where to get a value from. An item or a field of anything but a table is `nil`.
#[derive(Clone, Copy)]
pub enum Operand {
    At(Handle),
    Item(Handle, i64),
    Field(Handle, Kept),
    Nil,
    Integer(i64),
    /// A number in a type of value that no script can make.
    Tag(usize),
}

impl From<Handle> for Operand {
    fn from(handle: Handle) -> Self {
        Self::At(handle)
    }
}

impl From<Kept> for Operand {
    fn from(kept: Kept) -> Self {
        Self::At(kept.into())
    }
}

impl From<Kept> for Handle {
    fn from(kept: Kept) -> Self {
        Self::Kept(kept)
    }
}

/// As much of a value as can be told at a glance.
#[derive(Clone, Copy, PartialEq)]
pub enum Peek {
    Nil,
    Flag(bool),
    Integer(i64),
    Float(f64),
    Text(Address),
    Table(Address),
    Tag(usize),
    Other,
}

/// A Lua state, with what the raw calls need.
pub struct RawLua {
    pub lua: Lua,
    state: *mut ffi::lua_State,
    memory_limit: usize,
    is_limit_lifted: Cell<bool>,
    /// Whether a raw call has taken the state past its memory limit, counting garbage.
    may_be_full: Cell<bool>,
    kept: RefCell<Vec<RegistryKey>>,
    /// The value that raises an error when it is closed.
    raiser: RegistryKey,
    /// A slot through which a value is passed to mlua.
    mailbox: RegistryKey,
    /// The panic of a function, which goes on once Lua has unwound.
    panic: RefCell<Option<Box<dyn Any + Send>>>,
}

/// What a C function's upvalue points to. The state's application data owns it.
struct Closure<F> {
    raw: Weak<RawLua>,
    body: F,
}

/// Returned by a function to raise an error in Lua. The function keeps the reason somewhere else.
pub struct Raise;

impl RawLua {
    /// Takes over a fresh state, and limits its memory to this many bytes.
    pub fn new(lua: Lua, memory_limit: usize) -> mlua::Result<Rc<Self>> {
        lua.set_memory_limit(memory_limit)?;
        lua.set_app_data(Vec::<Rc<dyn Any>>::new());
        let mut state = std::ptr::null_mut();
        // SAFETY: The closure does nothing to Lua. A state without coroutines has only this one thread.
        unsafe { lua.exec_raw::<()>((), |running| state = running)? };
        let raiser: Value =
            lua.load("return setmetatable({}, { __close = error, __metatable = false })").eval()?;
        Ok(Rc::new(Self {
            raiser: lua.create_registry_value(raiser)?,
            mailbox: lua.create_registry_value(false)?,
            lua,
            state,
            memory_limit,
            is_limit_lifted: Cell::default(),
            may_be_full: Cell::default(),
            kept: RefCell::default(),
            panic: RefCell::default(),
        }))
    }

    /// Holds on to a value, which must not be `nil`.
    pub fn keep(&self, value: impl IntoLua) -> mlua::Result<Kept> {
        let key = self.lua.create_registry_value(value)?;
        let kept = Kept(key.id());
        self.kept.borrow_mut().push(key);
        Ok(kept)
    }

    /// Puts a value in place of the one that `slot` holds.
    pub fn hold(&self, slot: Kept, value: impl IntoLua) -> mlua::Result<()> {
        let key = self.lua.create_registry_value(value)?;
        self.stack().replace(slot, Kept(key.id()).into());
        self.lua.remove_registry_value(key)
    }

    /// The stack, for use outside the functions that [`Self::function`] makes. It has no arguments.
    pub fn stack(&self) -> Stack<'_> {
        // SAFETY: `lua_checkstack` reports a failure, and raises no error.
        let has_room = self.allocating(|| unsafe { ffi::lua_checkstack(self.state, FREE_SLOTS) });
        assert!(has_room != 0, "Lua's stack is full");
        Stack { raw: self, state: self.state, arguments: 0, results: Cell::new(MAX_RESULTS) }
    }

    /// Makes a Lua function, which returns what `body` passes to [`Stack::give`].
    pub fn function<F>(self: &Rc<Self>, body: F) -> mlua::Result<Function>
    where
        F: Fn(&Stack) -> Result<(), Raise> + 'static,
    {
        let closure = Rc::new(Closure { raw: Rc::downgrade(self), body });
        let pointer: *mut c_void = Rc::as_ptr(&closure).cast_mut().cast();
        self.lua.app_data_mut::<Vec<Rc<dyn Any>>>().expect("`new` has set it").push(closure);
        let stack = self.stack();
        // SAFETY: The stack has room, and the function's one upvalue is the pointer that `enter` expects.
        self.allocating(|| unsafe {
            ffi::lua_pushlightuserdata(self.state, pointer);
            ffi::lua_pushcclosure(self.state, enter::<F>, 1);
        });
        self.lua.unpack(stack.pop_value()?)
    }

    /// Whether the state is past its memory limit, even after collecting its garbage.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.may_be_full.take()
            && (self.lua.gc_collect().is_err() || self.lua.used_memory() > self.memory_limit)
    }

    pub fn has_panicked(&self) -> bool {
        self.panic.borrow().is_some()
    }

    /// Goes on with the panic of a function, if there was one. Call this once Lua has returned.
    pub fn resume_panic(&self) {
        if let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
    }

    /// Runs calls that may allocate. With the limit lifted, they can't raise a memory error.
    /// Wrapping several methods in this saves lifting the limit for each.
    #[inline]
    pub fn allocating<T>(&self, calls: impl FnOnce() -> T) -> T {
        if self.is_limit_lifted.replace(true) {
            return calls();
        }
        let limit = |bytes| self.lua.set_memory_limit(bytes).expect("mlua allocates for this state");
        limit(0);
        let result = calls();
        limit(self.memory_limit);
        self.is_limit_lifted.set(false);
        self.may_be_full.set(self.may_be_full.get() | (self.lua.used_memory() > self.memory_limit));
        result
    }
}

/// The C function behind [`RawLua::function`].
unsafe extern "C-unwind" fn enter<F: Fn(&Stack) -> Result<(), Raise>>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: The upvalue points to a `Closure<F>`, which lives as long as the state.
    let closure = unsafe { &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Closure<F>>() };
    let Some(raw) = closure.raw.upgrade() else { return 0 };
    // SAFETY: This is the state that Lua is running.
    let stack =
        Stack { raw: &raw, state, arguments: unsafe { ffi::lua_gettop(state) }, results: Cell::new(0) };
    match catch_unwind(AssertUnwindSafe(|| (closure.body)(&stack))) {
        Ok(Ok(())) => return stack.results.get(),
        Ok(Err(Raise)) => {}
        Err(panic) => drop(raw.panic.replace(Some(panic))),
    }
    // SAFETY: The raiser has a `__close` that no script can remove, so marking it raises nothing.
    unsafe {
        ffi::lua_settop(state, stack.arguments);
        ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, raw.raiser.id().into());
        ffi::lua_toclose(state, -1);
    }
    0
}

/// Access to the state's values, from inside one function or from outside all of them.
pub struct Stack<'a> {
    pub raw: &'a RawLua,
    state: *mut ffi::lua_State,
    arguments: c_int,
    results: Cell<c_int>,
}

// SAFETY, for every block below: the stack has `FREE_SLOTS`, each index is one that the method has just filled or an
// argument that exists, and the module's rules keep Lua from raising an error.
impl Stack<'_> {
    pub fn argument_count(&self) -> usize {
        self.arguments as usize
    }

    /// The number of values on Lua's stack.
    #[cfg(feature = "fuzzing")]
    fn height(&self) -> c_int {
        unsafe { ffi::lua_gettop(self.state) }
    }

    #[inline(always)]
    pub fn peek(&self, operand: impl Into<Operand>) -> Peek {
        match operand.into() {
            Operand::At(Handle::Argument(number)) if (1..=self.argument_count()).contains(&number) => {
                self.peek_at(number as c_int)
            }
            operand => {
                self.push(operand);
                let peek = self.peek_at(-1);
                self.pop(1);
                peek
            }
        }
    }

    /// The whole value, which is slow to get.
    pub fn value(&self, operand: impl Into<Operand>) -> mlua::Result<Value> {
        self.push(operand.into());
        self.pop_value()
    }

    /// Adds a result of the running function.
    #[inline(always)]
    pub fn give(&self, operand: impl Into<Operand>) {
        assert!(self.results.replace(self.results.get() + 1) < MAX_RESULTS, "too many results");
        self.push(operand.into());
    }

    /// The length of a list, as `#` gives it.
    #[inline]
    pub fn len(&self, list: Handle) -> usize {
        self.with_table(list, |list| unsafe { ffi::lua_rawlen(self.state, list) }).unwrap_or(0)
    }

    /// Whether the table's metatable has a value under `key`.
    #[inline]
    pub fn has_in_metatable(&self, table: Handle, key: Kept) -> bool {
        self.with_table(table, |table| unsafe {
            ffi::lua_getmetatable(self.state, table) != 0 && {
                self.push_kept(key);
                let has_it = ffi::lua_rawget(self.state, -2) != ffi::LUA_TNIL;
                self.pop(2);
                has_it
            }
        }) == Some(true)
    }

    /// Appends the items of a list to `items`, up to the first `nil`.
    #[inline]
    pub fn read_items(&self, list: Handle, items: &mut Vec<Peek>) {
        self.with_table(list, |list| unsafe {
            let mut place = 1;
            while ffi::lua_rawgeti(self.state, list, place) != ffi::LUA_TNIL {
                items.push(self.peek_at(-1));
                self.pop(1);
                place += 1;
            }
            self.pop(1);
        });
    }

    /// Appends the table's value under each of the keys to `values`.
    #[inline]
    pub fn read_fields(&self, table: Handle, keys: &[Kept], values: &mut Vec<Peek>) {
        self.with_table(table, |table| unsafe {
            for &key in keys {
                self.push_kept(key);
                ffi::lua_rawget(self.state, table);
                values.push(if ffi::lua_isinteger(self.state, -1) != 0 {
                    Peek::Integer(ffi::lua_tointeger(self.state, -1))
                } else {
                    self.peek_at(-1)
                });
                self.pop(1);
            }
        });
    }

    /// Appends every key of a table to `entries`, each with its value, in no fixed order.
    #[inline]
    pub fn read_entries(&self, table: Handle, entries: &mut Vec<(Peek, Peek)>) {
        self.with_table(table, |table| unsafe {
            ffi::lua_pushnil(self.state);
            while ffi::lua_next(self.state, table) != 0 {
                entries.push((self.peek_at(-2), self.peek_at(-1)));
                self.pop(1);
            }
        });
    }

    /// Sets `table[key]`, if the key is a text.
    #[inline]
    pub fn set_field(&self, table: Handle, key: Kept, value: Operand) {
        self.change_table(table, |table| unsafe {
            if self.push_kept(key) == ffi::LUA_TSTRING {
                self.push(value);
                ffi::lua_rawset(self.state, table);
            } else {
                self.pop(1);
            }
        });
    }

    /// Adds values at the end of a list.
    #[inline]
    pub fn append(&self, list: Handle, values: &[Kept]) {
        self.change_table(list, |list| unsafe {
            for (&value, place) in values.iter().zip(ffi::lua_rawlen(self.state, list) as i64 + 1..) {
                self.push_kept(value);
                ffi::lua_rawseti(self.state, list, place);
            }
        });
    }

    /// Takes `count` items out of a list from the place `first` on, counted from 1, and closes the gap.
    #[inline]
    pub fn remove(&self, list: Handle, first: usize, count: usize) {
        self.change_table(list, |list| unsafe {
            for place in first as i64.. {
                // The list ends at its first gap, whatever length it claims.
                let is_past_the_end =
                    ffi::lua_rawgeti(self.state, list, place + count as i64) == ffi::LUA_TNIL;
                ffi::lua_rawseti(self.state, list, place);
                if is_past_the_end {
                    for place in place + 1..place + count as i64 {
                        ffi::lua_pushnil(self.state);
                        ffi::lua_rawseti(self.state, list, place);
                    }
                    break;
                }
            }
        });
    }

    /// Swaps each pair of places in a list, counted from 1.
    pub fn swap(&self, list: Handle, pairs: &[[usize; 2]]) {
        self.change_table(list, |list| unsafe {
            for &[one, other] in pairs {
                ffi::lua_rawgeti(self.state, list, one as i64);
                ffi::lua_rawgeti(self.state, list, other as i64);
                ffi::lua_rawseti(self.state, list, one as i64);
                ffi::lua_rawseti(self.state, list, other as i64);
            }
        });
    }

    /// Makes a new list of these values with room for `capacity`, in place of the value that `slot` holds.
    #[inline]
    pub fn new_list(&self, slot: Kept, values: &[Kept], capacity: u16) {
        self.raw.allocating(|| unsafe {
            ffi::lua_createtable(self.state, c_int::from(capacity.max(values.len() as u16)), 0);
            for (&value, place) in values.iter().zip(1..) {
                self.push_kept(value);
                ffi::lua_rawseti(self.state, -2, place);
            }
            ffi::lua_rawseti(self.state, ffi::LUA_REGISTRYINDEX, slot.0.into());
        });
    }

    /// Makes a copy of a list, in place of the value that `slot` holds. With a `metatable`, the copy gets that,
    /// and has the list itself at place 0.
    #[inline]
    pub fn copy_list(&self, slot: Kept, list: Handle, metatable: Option<Kept>) {
        self.change_table(list, |list| unsafe {
            let length = ffi::lua_rawlen(self.state, list);
            ffi::lua_createtable(
                self.state,
                length.min(u16::MAX.into()) as c_int,
                metatable.is_some().into(),
            );
            for place in 1..=length as i64 {
                // A list with gaps can claim nearly any length.
                let is_a_gap = ffi::lua_rawgeti(self.state, list, place) == ffi::LUA_TNIL;
                ffi::lua_rawseti(self.state, -2, place);
                if is_a_gap {
                    break;
                }
            }
            if let Some(metatable) = metatable {
                ffi::lua_pushvalue(self.state, list);
                ffi::lua_rawseti(self.state, -2, 0);
                if self.push_kept(metatable) == ffi::LUA_TTABLE {
                    ffi::lua_setmetatable(self.state, -2);
                } else {
                    self.pop(1);
                }
            }
            ffi::lua_rawseti(self.state, ffi::LUA_REGISTRYINDEX, slot.0.into());
        });
    }

    /// Puts a value in place of the one that `slot` holds.
    pub fn replace(&self, slot: Kept, value: Operand) {
        self.push(value);
        self.pop_into(slot.0);
    }

    /// Runs `calls` with the table's index on the stack. Returns `None` if the value is not a table.
    #[inline(always)]
    fn with_table<T>(&self, table: Handle, calls: impl FnOnce(c_int) -> T) -> Option<T> {
        match table {
            Handle::Argument(number) if (1..=self.argument_count()).contains(&number) => {
                let index = number as c_int;
                (unsafe { ffi::lua_type(self.state, index) } == ffi::LUA_TTABLE).then(|| calls(index))
            }
            Handle::Argument(_) => None,
            Handle::Kept(kept) => {
                let is_a_table = self.push_kept(kept) == ffi::LUA_TTABLE;
                let result = is_a_table.then(|| calls(unsafe { ffi::lua_gettop(self.state) }));
                self.pop(1);
                result
            }
        }
    }

    #[inline(always)]
    fn change_table(&self, table: Handle, calls: impl FnOnce(c_int)) {
        self.raw.allocating(|| self.with_table(table, calls));
    }

    #[inline(always)]
    fn push(&self, operand: Operand) {
        unsafe {
            match operand {
                Operand::At(handle) => _ = self.push_handle(handle),
                Operand::Item(list, place) => {
                    if self.push_handle(list) == ffi::LUA_TTABLE {
                        ffi::lua_rawgeti(self.state, -1, place);
                    } else {
                        ffi::lua_pushnil(self.state);
                    }
                    ffi::lua_replace(self.state, -2);
                }
                Operand::Field(table, key) => {
                    if self.push_handle(table) == ffi::LUA_TTABLE {
                        self.push_kept(key);
                        ffi::lua_rawget(self.state, -2);
                    } else {
                        ffi::lua_pushnil(self.state);
                    }
                    ffi::lua_replace(self.state, -2);
                }
                Operand::Nil => ffi::lua_pushnil(self.state),
                Operand::Integer(number) => ffi::lua_pushinteger(self.state, number),
                Operand::Tag(tag) => {
                    ffi::lua_pushlightuserdata(self.state, std::ptr::without_provenance_mut(tag))
                }
            }
        }
    }

    /// Pushes the value, and returns its type.
    #[inline(always)]
    fn push_handle(&self, handle: Handle) -> c_int {
        match handle {
            Handle::Kept(kept) => self.push_kept(kept),
            Handle::Argument(number) => unsafe {
                if (1..=self.argument_count()).contains(&number) {
                    ffi::lua_pushvalue(self.state, number as c_int);
                } else {
                    ffi::lua_pushnil(self.state);
                }
                ffi::lua_type(self.state, -1)
            },
        }
    }

    /// Pushes the value, and returns its type.
    #[inline(always)]
    fn push_kept(&self, kept: Kept) -> c_int {
        unsafe { ffi::lua_rawgeti(self.state, ffi::LUA_REGISTRYINDEX, kept.0.into()) }
    }

    #[inline(always)]
    fn pop(&self, count: c_int) {
        unsafe { ffi::lua_pop(self.state, count) }
    }

    /// Moves the top value into a slot of the registry. `nil` would free the slot, so it becomes `false`.
    fn pop_into(&self, slot: c_int) {
        self.raw.allocating(|| unsafe {
            if ffi::lua_type(self.state, -1) == ffi::LUA_TNIL {
                self.pop(1);
                ffi::lua_pushboolean(self.state, 0);
            }
            ffi::lua_rawseti(self.state, ffi::LUA_REGISTRYINDEX, slot.into());
        });
    }

    fn pop_value(&self) -> mlua::Result<Value> {
        let is_nil = self.peek_at(-1) == Peek::Nil;
        self.pop_into(self.raw.mailbox.id());
        if is_nil {
            Ok(Value::Nil)
        } else {
            self.raw.allocating(|| self.raw.lua.registry_value(&self.raw.mailbox))
        }
    }

    #[inline(always)]
    fn peek_at(&self, index: c_int) -> Peek {
        let state = self.state;
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TTABLE => Peek::Table(ffi::lua_topointer(state, index).addr()),
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) != 0 => {
                    Peek::Integer(ffi::lua_tointeger(state, index))
                }
                ffi::LUA_TNUMBER => Peek::Float(ffi::lua_tonumber(state, index)),
                ffi::LUA_TSTRING => Peek::Text(ffi::lua_topointer(state, index).addr()),
                ffi::LUA_TNIL => Peek::Nil,
                ffi::LUA_TBOOLEAN => Peek::Flag(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TLIGHTUSERDATA => Peek::Tag(ffi::lua_touserdata(state, index).addr()),
                _ => Peek::Other,
            }
        }
    }
}
