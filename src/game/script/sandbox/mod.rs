//! A Lua state that reaches nothing outside itself, and that stops a script at its limits.
//!
//! `sandbox.lua` builds the environment that a script sees. `meter` counts what the script uses, `calls`
//! offers it functions such as `choose`, `pieces` knows which tables are the game's, and `returned` reads the
//! table that it returns. `raw` is the quick way to Lua's values.

pub mod calls;
mod clock;
pub mod errors;
pub mod meter;
pub mod pieces;
pub mod raw;
pub mod returned;

use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, IntoLua, Lua, LuaOptions, StdLib, Table, Value};

use super::syntax::Code;
use crate::error::Error;
use crate::input::limits;
use crate::wording::closest;
use errors::{REMOVED_GLOBALS, SCRIPT};
use meter::{Hook, Interruption, Meter};
use pieces::Pieces;
use raw::{Handle, Peek, RawLua};

/// One Lua state, with one script compiled in it. It plays many games, one at a time.
pub struct Sandbox {
    pub raw: Rc<RawLua>,
    pub meter: Rc<Meter>,
    pub pieces: Rc<Pieces>,
    /// Whether the script reports its writes. If not, any pile may change at any time.
    pub reports_writes: bool,
    /// For each guard that the script holds, the table behind it. See [`Self::guard`].
    contents: Table,
    /// For each guarded table that the script holds, its guard.
    guards: Table,
    /// The compiled script, for [`Self::load_game`].
    pub script: Function,
    /// The function in `sandbox.lua` that runs the script's top level with fresh globals.
    pub load_game: Function,
    /// The function in `sandbox.lua` that calls each of the script's facts for each option of a choice.
    pub evaluate_facts: Function,
}

impl Sandbox {
    /// Compiles the script in a fresh state. A traced state is slower, but runs the script as it is written, and
    /// always knows which line is running, even when memory runs out. Any other state reports the script's writes
    /// under the `watched` keys, if it can.
    pub fn new(code: &Arc<Code>, is_traced: bool, watched: &[&str]) -> Result<Self, Error> {
        let meter = Rc::new(Meter::new(code.source.clone()));
        Self::with(code, meter.clone(), is_traced, watched).map_err(|error| meter.reword(&error))
    }

    fn with(code: &Arc<Code>, meter: Rc<Meter>, is_traced: bool, watched: &[&str]) -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH, LuaOptions::new())?;
        let raw = RawLua::new(lua, limits::SCRIPT_BYTES as usize)?;
        let lua = &raw.lua;
        let host = helpers(&raw, code, &meter)?;
        let pieces = Rc::new(Pieces::default());
        pieces.add_functions(&host, &raw, &meter)?;
        let contents = lua.create_table()?;
        host.set("calls", calls::table(&raw, &meter)?)?;
        let guards = lua.create_table()?;
        host.set("contents", &contents)?;
        host.set("guards", &guards)?;
        for (name, text) in
            [("add_lists", include_str!("lists.lua")), ("add_patterns", include_str!("patterns.lua"))]
        {
            host.set(name, lua.load(text).set_name("=sandbox").into_function()?)?;
        }
        let (load_game, evaluate_facts) =
            lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call(host)?;

        let compile = |text: &str| {
            lua.load(text).set_name(format!("={SCRIPT}")).set_mode(ChunkMode::Text).into_function()
        };
        let text = &code.source.text;
        // Lua's own errors come first, and its limit on nesting protects our parser.
        compile(&format!("local _ENV = ...; {text}"))?;
        let functions = calls::names().chain(["ipairs", "pairs", "string", "table", "math"]);
        // The longer text can pass one of Lua's limits, such as that on local variables.
        let reporting = code.syntax().reporting_text(text, functions, watched).filter(|_| !is_traced);
        let reporting = reporting.and_then(|text| compile(&text).ok());
        let reports_writes = reporting.is_some();
        let script = match reporting {
            Some(script) => script,
            None => {
                meter.set_hook(lua, if is_traced { Hook::Tracing } else { Hook::Always })?;
                compile(&code.syntax().plain_text(text))?
            }
        };
        Ok(Self { raw, meter, pieces, reports_writes, contents, guards, script, load_game, evaluate_facts })
    }

    /// Protects a table with a **guard**: an empty table that shows it through `__index`, and passes each assignment to
    /// `write`. Returns the table to give to the script. That is the guard, unless the script reports its writes and so
    /// can use the guard for those alone, which is faster.
    pub fn guard(&self, table: &Table, write: &Function) -> mlua::Result<Table> {
        let guard = self.raw.lua.create_table()?;
        guard.set_metatable(Some(self.locked_metatable(table, write)?))?;
        if self.reports_writes {
            self.guards.raw_set(table, guard).map(|()| table.clone())
        } else {
            self.contents.raw_set(&guard, table).map(|()| guard)
        }
    }

    /// A metatable that a script can neither see nor replace.
    pub fn locked_metatable(&self, index: impl IntoLua, new_index: &Function) -> mlua::Result<Table> {
        let metatable = self.raw.lua.create_table_from([("__newindex", new_index)])?;
        metatable.raw_set("__index", index)?;
        metatable.raw_set("__metatable", false).map(|()| metatable)
    }

    /// Runs `action`, which calls into the script, with a fresh meter. An error is never an
    /// [`Interruption::Lua`].
    pub fn run<T>(&self, action: impl FnOnce() -> Result<T, Interruption>) -> Result<T, Interruption> {
        self.meter.reset(&self.raw.lua);
        let result = action();
        let stop = self.meter.stop.take();
        self.raw.resume_panic();
        match stop.map_or(result, Err) {
            Err(Interruption::Lua(error)) => Err(self.meter.reword(&error).into()),
            other => other,
        }
    }
}

/// The Rust functions that `sandbox.lua` calls.
fn helpers(raw: &Rc<RawLua>, code: &Arc<Code>, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let lua = &raw.lua;
    let [refusing, catching, missing] = [(); 3].map(|()| meter.clone());
    let of_rounds = |count: fn(&Rc<Meter>, &Lua, u64) -> Result<(), Interruption>| {
        let counting = meter.clone();
        calls::function(raw, meter, move |stack| {
            let rounds = if let Peek::Integer(rounds) = stack.peek(Handle::Argument(1)) {
                rounds as u64
            } else {
                u64::MAX
            };
            count(&counting, &stack.raw.lua, rounds)
        })
    };
    let weak = Rc::downgrade(raw);
    let refuse = move |lua: &Lua, (cause, remedy): (String, String)| {
        Err::<(), _>(refusing.interrupt(lua, Error::new(cause).help(remedy).into()))
    };
    let check_catchable = move |lua: &Lua, error: Value| {
        let text = error.as_string().map(|text| text.to_string_lossy()).unwrap_or_default();
        let is_a_limit = text.contains("not enough memory") || text.contains("stack overflow");
        let is_stopping =
            catching.stop.borrow().is_some() || weak.upgrade().is_some_and(|raw| raw.has_panicked());
        match error {
            _ if !is_a_limit && !error.is_error() && !is_stopping => Ok(()),
            Value::Error(error) => Err(catching.interrupt(lua, Interruption::Lua(error))),
            _ => Err(catching.interrupt(lua, mlua::Error::runtime(text).into())),
        }
    };
    let code = code.clone();
    let missing_global = move |lua: &Lua, name: Value| {
        let name = name.as_string().map(|name| name.to_string_lossy()).unwrap_or_default();
        check_global(&code, &name).map_err(|error| missing.interrupt(lua, error.into()))
    };
    lua.create_table_from([
        ("count_rounds", of_rounds(Meter::count_rounds)?),
        ("expect_rounds", of_rounds(Meter::expect_rounds)?),
        ("refuse", lua.create_function(refuse)?),
        ("check_catchable", lua.create_function(check_catchable)?),
        ("missing_global", lua.create_function(missing_global)?),
    ])
}

/// Decides whether a script may read a global that has no value. Lua would read a misspelt name as nil, and
/// `return mee` as a draw. A global that is set somewhere may well be nil.
fn check_global(code: &Code, name: &str) -> Result<(), Error> {
    if name == "rules" {
        return Err(
            Error::new("`rules` is not known yet").help("read it in `play`, or in a function that it calls")
        );
    }
    let syntax = code.syntax();
    if name.is_empty() || REMOVED_GLOBALS.contains(&name) || syntax.may_set_global(name) {
        return Ok(());
    }
    let words = syntax.names.iter().map(String::as_str).chain(calls::names()).filter(|word| *word != name);
    let near =
        closest(name, words).map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
    Err(Error::new(format!("`{name}` has no value here")).help(format!(
        "{near}set it with `local` above the first function that uses it, or put a text in quotes: \"{name}\""
    )))
}
