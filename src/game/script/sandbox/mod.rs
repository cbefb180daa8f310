//! A Lua state that reaches nothing outside itself, and that stops a script at its limits.
//!
//! `sandbox.lua` builds the environment that a script sees. `meter` counts what the script uses, `calls`
//! offers it functions such as `choose`, and `returned` reads the table that it returns.

pub mod calls;
mod clock;
pub mod errors;
pub mod meter;
pub mod returned;

use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::debug::HookTriggers;
use mlua::{Function, Lua, LuaOptions, StdLib, Table, Value, VmState};

use super::syntax::Code;
use crate::error::Error;
use crate::input::limits;
use crate::wording::closest;
use errors::{REMOVED_GLOBALS, SCRIPT};
use meter::{Interruption, Meter, STEPS_PER_HOOK, current_line};

/// One Lua state, with one script compiled in it. It plays many games, one at a time.
pub struct Sandbox {
    pub lua: Lua,
    pub meter: Rc<Meter>,
    /// A number for each card and player, which gives them a fixed order as the keys of a table.
    pub ranks: Table,
    /// For each card's table, the table of its printed fields.
    pub printed: Table,
    /// For each pile in turn, its owner's table and its key there.
    pub piles: Table,
    /// The compiled script. Its argument is its table of globals.
    pub script: Function,
    /// The function in `sandbox.lua` that runs the script's top level with fresh globals.
    pub load_game: Function,
    /// The function in `sandbox.lua` that calls each of the script's facts for each option of a choice.
    pub evaluate_facts: Function,
}

impl Sandbox {
    /// Compiles the script in a fresh state. A traced state is slower, but always knows which line is
    /// running, even when memory runs out.
    pub fn new(code: &Arc<Code>, is_traced: bool) -> Result<Self, Error> {
        let meter = Rc::new(Meter::new(code.source.clone()));
        Self::with(code, meter.clone(), is_traced).map_err(|error| meter.reword(&error))
    }

    fn with(code: &Arc<Code>, meter: Rc<Meter>, is_traced: bool) -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH, LuaOptions::new())?;
        lua.set_memory_limit(limits::SCRIPT_BYTES as usize)?;
        let host = helpers(&lua, code, &meter)?;
        let ranks = lua.create_table()?;
        let printed = lua.create_table()?;
        host.set("calls", calls::table(&lua, &meter)?)?;
        host.set("ranks", &ranks)?;
        host.set("printed", &printed)?;
        let piles = lua.create_table()?;
        host.set("piles", &piles)?;
        host.set("note_sort", calls::sort_listener(&lua, &meter)?)?;
        for (name, text) in
            [("add_lists", include_str!("lists.lua")), ("add_patterns", include_str!("patterns.lua"))]
        {
            host.set(name, lua.load(text).set_name("=sandbox").into_function()?)?;
        }
        let (load_game, evaluate_facts) =
            lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call(host)?;
        // The script's globals are the table that it is called with.
        let compile = |text: &str| {
            let chunk = lua.load(format!("local _ENV = ...; {text}"));
            chunk.set_name(format!("={SCRIPT}")).set_mode(ChunkMode::Text).into_function()
        };
        let mut script = compile(&code.source.text)?;
        let tree = code.syntax().tree.as_ref();
        if let Some(text) = tree.and_then(|tree| tree.with_loops_by_position(&code.source.text)) {
            script = compile(&text)?;
        }

        let triggers = HookTriggers::new().every_nth_instruction(STEPS_PER_HOOK);
        let hook_meter = meter.clone();
        lua.set_global_hook(if is_traced { triggers.every_line() } else { triggers }, move |lua, frame| {
            if is_traced && frame.event() == mlua::debug::DebugEvent::Line {
                if let Some(line) = current_line(lua) {
                    hook_meter.line.set(Some(line));
                    calls::note_line(line);
                }
            } else {
                hook_meter.count_steps().map_err(|error| hook_meter.interrupt(lua, error.into()))?;
            }
            Ok(VmState::Continue)
        })?;
        Ok(Self { lua, meter, ranks, printed, piles, script, load_game, evaluate_facts })
    }

    /// Runs `action`, which calls into the script, with a fresh meter. An error is never an
    /// [`Interruption::Lua`].
    pub fn run<T>(&self, action: impl FnOnce() -> Result<T, Interruption>) -> Result<T, Interruption> {
        self.meter.reset();
        let result = action();
        match self.meter.stop.take().map_or(result, Err) {
            Err(Interruption::Lua(error)) => Err(self.meter.reword(&error).into()),
            other => other,
        }
    }
}

/// The Rust functions that `sandbox.lua` calls.
fn helpers(lua: &Lua, code: &Arc<Code>, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let [refusing, catching, missing] = [(); 3].map(|()| meter.clone());
    let refuse = move |lua: &Lua, (cause, remedy): (String, String)| {
        Err::<(), _>(refusing.interrupt(lua, Error::new(cause).help(remedy).into()))
    };
    let check_catchable = move |lua: &Lua, error: Value| {
        let text = error.as_string().map(|text| text.to_string_lossy()).unwrap_or_default();
        let is_a_limit = text.contains("not enough memory") || text.contains("stack overflow");
        match error {
            _ if !is_a_limit && !error.is_error() && catching.stop.borrow().is_none() => Ok(()),
            Value::Error(error) => Err(catching.interrupt(lua, Interruption::Lua(*error))),
            _ => Err(catching.interrupt(lua, Interruption::Lua(mlua::Error::runtime(text)))),
        }
    };
    let code = code.clone();
    let missing_global = move |lua: &Lua, name: Value| {
        let name = name.as_string().map(|name| name.to_string_lossy()).unwrap_or_default();
        check_global(&code, &name).map_err(|error| missing.interrupt(lua, error.into()))
    };
    lua.create_table_from([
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
    let words = syntax.names.iter().map(String::as_str).chain(calls::NAMES).filter(|word| *word != name);
    let near =
        closest(name, words).map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
    Err(Error::new(format!("`{name}` has no value here")).help(format!(
        "{near}set it with `local` above the first function that uses it, or put a text in quotes: \"{name}\""
    )))
}
