//! The functions that a script may call. Each is handed to whoever referees the game in play on this thread.

use std::rc::Rc;

use mlua::{FromLuaMulti, Lua, MultiValue, Table, Value};
use scoped_tls_hkt::scoped_thread_local;

use super::sandbox::{Interruption, Meter};
use crate::error::Error;

pub const NAMES: [&str; 10] =
    ["choose", "about", "turn", "roll", "shuffle", "draw", "move", "show", "count", "say"];

pub enum Call {
    Choose(MultiValue),
    About(Value),
    Turn(()),
    Roll(Value),
    Shuffle(Value),
    Draw((Value, Value, Value)),
    Move((Value, Value, Value)),
    Show((Value, Value)),
    Count((Value, Value)),
    Say(Value),
}

pub trait Answering {
    fn answer(&mut self, call: Call) -> Result<Value, Interruption>;
}

scoped_thread_local!(static mut REFEREE: for<'a> &'a mut (dyn Answering + 'a));

pub fn answered_by<T>(referee: &mut dyn Answering, action: impl FnOnce() -> T) -> T {
    REFEREE.set(referee, action)
}

pub fn table(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let [choose, about, turn, roll, shuffle, draw, shift, show, count, say] = NAMES;
    let calls = Calls { lua, meter, table: lua.create_table()? };
    calls.add(choose, Call::Choose)?;
    calls.add(about, Call::About)?;
    calls.add(turn, Call::Turn)?;
    calls.add(roll, Call::Roll)?;
    calls.add(shuffle, Call::Shuffle)?;
    calls.add(draw, Call::Draw)?;
    calls.add(shift, Call::Move)?;
    calls.add(show, Call::Show)?;
    calls.add(count, Call::Count)?;
    calls.add(say, Call::Say)?;
    Ok(calls.table)
}

struct Calls<'a> {
    lua: &'a Lua,
    meter: &'a Rc<Meter>,
    table: Table,
}

impl Calls<'_> {
    fn add<A: FromLuaMulti + 'static>(&self, name: &'static str, call: fn(A) -> Call) -> mlua::Result<()> {
        let meter = self.meter.clone();
        let function = move |lua: &Lua, arguments: A| {
            let answer = meter.count_a_call().map_err(Interruption::from).and_then(|()| {
                if !REFEREE.is_set() {
                    let cause = format!("`{name}` works only while a game is played");
                    Err(Error::new(cause)
                        .help("call it in `play`: not at the top of the script, nor in a fact"))?;
                }
                REFEREE.with(|referee| referee.answer(call(arguments)))
            });
            answer.map_err(|stop| meter.break_off(lua, stop))
        };
        self.table.set(name, self.lua.create_function(function)?)
    }
}
