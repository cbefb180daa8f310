//! The functions that a script may call, such as `choose` and `draw`.
//!
//! A Lua state outlives many games, so its functions hold no game. Each one turns its arguments into a
//! [`Call`] and hands that to whichever referee is running a game on this thread.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, Lua, MultiValue, Table, Value, Variadic};
use scoped_tls_hkt::scoped_thread_local;

use super::meter::{Interruption, Meter};
use crate::error::Error;

pub const NAMES: [&str; 10] =
    ["choose", "about", "turn", "roll", "shuffle", "draw", "move", "show", "count", "say"];

/// One call by a script, with its arguments as Lua gave them. The referee checks their types.
pub enum Call {
    Choose(MultiValue),
    About { card: Value },
    Turn,
    Roll { sides: Value },
    Shuffle { list: Value },
    Draw { from: Value, to: Value, count: Value },
    Move { card: Value, from: Value, to: Value },
    Show { player: Value, card: Value },
    Count { player: Value, event: Value, times: Value },
    Say { first: Value, rest: Variadic<Value> },
}

/// The referee, as a running script reaches it.
pub trait CallHandler {
    /// Carries out a call, and returns its result to the script.
    fn handle(&mut self, call: Call) -> Result<Value, Interruption>;
    /// Hears that the script has sorted a list of cards with `table.sort`.
    fn note_sort(&mut self, list: &Table) -> Result<(), Interruption>;
    /// Hears which line of the script runs next. Only a traced Lua state reports lines.
    fn note_line(&mut self, line: usize);
}

scoped_thread_local!(static mut REFEREE: for<'a> &'a mut (dyn CallHandler + 'a));

/// Runs `action`, with every call that a script makes meanwhile going to `referee`.
pub fn handled_by<T>(referee: &mut dyn CallHandler, action: impl FnOnce() -> T) -> T {
    REFEREE.set(referee, action)
}

/// Passes a traced line on to the referee, if a game is being played.
pub fn note_line(line: usize) {
    if REFEREE.is_set() {
        REFEREE.with(|referee| referee.note_line(line));
    }
}

/// The Lua function through which `table.sort` reports a sorted list of cards.
pub fn sort_listener(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Function> {
    let meter = meter.clone();
    lua.create_function(move |lua: &Lua, list: Table| {
        if !REFEREE.is_set() {
            return Ok(());
        }
        REFEREE.with(|referee| referee.note_sort(&list)).map_err(|stop| meter.interrupt(lua, stop))
    })
}

/// A Lua table of all the functions, by name.
pub fn table(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let calls = Calls { lua, meter, table: lua.create_table()? };
    calls.add("choose(player, decision, options)", "", |arguments| (Call::Choose(arguments), Value::Nil))?;
    calls.add("say(text)", "", |(first, rest)| (Call::Say { first, rest }, Value::Nil))?;
    calls
        .add("about(card)", "a question is about one card", |(card, extra)| (Call::About { card }, extra))?;
    calls.add("turn()", "the turn belongs to no player", |extra| (Call::Turn, extra))?;
    calls.add("roll(sides)", "for two dice write roll(6) + roll(6)", |(sides, extra)| {
        (Call::Roll { sides }, extra)
    })?;
    calls.add("shuffle(pile)", "shuffle each pile by itself", |(list, extra)| {
        (Call::Shuffle { list }, extra)
    })?;
    calls.add("draw(from, to, n)", "the cards go to the end of `to`", |(from, to, count, extra)| {
        (Call::Draw { from, to, count }, extra)
    })?;
    calls.add("move(card, from, to)", "one card goes to the end of `to`", |(card, from, to, extra)| {
        (Call::Move { card, from, to }, extra)
    })?;
    calls.add("show(player, card)", "show each card by itself", |(player, card, extra)| {
        (Call::Show { player, card }, extra)
    })?;
    calls.add("count(player, event, n)", "count each event by itself", |(player, event, times, extra)| {
        (Call::Count { player, event, times }, extra)
    })?;
    Ok(calls.table)
}

/// Builds the table of functions.
struct Calls<'a> {
    lua: &'a Lua,
    meter: &'a Rc<Meter>,
    table: Table,
}

impl Calls<'_> {
    /// Adds the function that `usage` names. `parse` returns the call and the first argument that is one too
    /// many, which Lua would silently drop. `hint` is for the error that such an argument gets.
    fn add<A: FromLuaMulti + 'static>(
        &self,
        usage: &'static str,
        hint: &'static str,
        parse: fn(A) -> (Call, Value),
    ) -> mlua::Result<()> {
        let name = usage.split_once('(').map_or(usage, |(name, _)| name);
        let handle = move |arguments: A| -> Result<Value, Interruption> {
            if !REFEREE.is_set() {
                let error = Error::new(format!("`{name}` works only while a game is played"));
                return Err(error
                    .help("call it in `play`: not at the top of the script, nor in a fact")
                    .into());
            }
            let (call, extra) = parse(arguments);
            if !extra.is_nil() {
                let error = Error::new(format!("`{name}` was given more than it takes"));
                return Err(error.help(format!("write {usage}: {hint}")).into());
            }
            REFEREE.with(|referee| referee.handle(call))
        };
        let meter = self.meter.clone();
        let function =
            move |lua: &Lua, arguments: A| handle(arguments).map_err(|stop| meter.interrupt(lua, stop));
        self.table.set(name, self.lua.create_function(function)?)
    }
}
