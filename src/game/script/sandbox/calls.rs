//! The functions that a script may call, such as `choose` and `draw`.
//!
//! A Lua state outlives many games, so its functions hold no game. Each one hands its arguments to whichever
//! referee is running a game on this thread.

use std::rc::Rc;

use mlua::{Function, Table};
use scoped_tls_hkt::scoped_thread_local;

use super::meter::{Interruption, Meter};
use super::raw::{Handle, Operand, Peek, Raise, RawLua, Stack};
use crate::error::Error;

/// One of the functions.
#[derive(Clone, Copy)]
pub enum Call {
    Choose,
    About,
    Turn,
    Roll,
    Shuffle,
    Draw,
    Move,
    Create,
    Show,
    Count,
    Say,
}

/// Each function, with how it is written and a hint for a script that gives it too many arguments. A function without
/// a hint takes any number.
const CALLS: [(Call, &str, &str); 11] = [
    (Call::Choose, "choose(player, decision, options)", ""),
    (Call::About, "about(card)", "a question is about one card"),
    (Call::Turn, "turn()", "the turn belongs to no player"),
    (Call::Roll, "roll(sides)", "for two dice write roll(6) + roll(6)"),
    (Call::Shuffle, "shuffle(pile)", "shuffle each pile by itself"),
    (Call::Draw, "draw(from, to, n)", "the cards go to the end of `to`"),
    (Call::Move, "move(card, from, to)", "one card goes to the end of `to`"),
    (Call::Create, "create(name, pile)", "create each copy by itself, in a loop"),
    (Call::Show, "show(player, card)", "show each card by itself"),
    (Call::Count, "count(player, event, n)", "count each event by itself"),
    (Call::Say, "say(text)", ""),
];

/// The name of each function.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    CALLS.into_iter().map(|(_, usage, _)| name_and_parameters(usage).0)
}

fn name_and_parameters(usage: &str) -> (&str, usize) {
    let (name, parameters) = usage.trim_end_matches(')').split_once('(').unwrap_or_default();
    (name, parameters.split_terminator(',').count())
}

/// The referee, as a running script reaches it.
pub trait CallHandler {
    /// Carries out a call whose arguments are on the stack, and returns its result.
    fn handle(&mut self, call: Call, stack: &Stack) -> Result<Operand, Interruption>;
    /// Hears that the script has sorted this pile with `table.sort`.
    fn note_sort(&mut self, pile: usize, stack: &Stack) -> Result<(), Interruption>;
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

/// Passes a sorted pile on to the referee. Returns `false` if no game is being played.
pub fn note_sort(pile: usize, stack: &Stack) -> Result<bool, Interruption> {
    if !REFEREE.is_set() {
        return Ok(false);
    }
    REFEREE.with(|referee| referee.note_sort(pile, stack)).map(|()| true)
}

/// Makes a Lua function that is quick to call. If `body` fails, or fills the state's memory, the script is interrupted.
pub fn function(
    raw: &Rc<RawLua>,
    meter: &Rc<Meter>,
    body: impl Fn(&Stack) -> Result<(), Interruption> + 'static,
) -> mlua::Result<Function> {
    let meter = meter.clone();
    raw.function(move |stack| {
        let stop = match body(stack) {
            Ok(()) if stack.raw.is_full() => mlua::Error::runtime("not enough memory").into(),
            Ok(()) => return Ok(()),
            Err(stop) => stop,
        };
        meter.interrupt(&stack.raw.lua, stop);
        Err(Raise)
    })
}

/// A Lua table of all the functions, by name.
pub fn table(raw: &Rc<RawLua>, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let table = raw.lua.create_table()?;
    for (call, usage, hint) in CALLS {
        let (name, parameters) = name_and_parameters(usage);
        let most = if hint.is_empty() { usize::MAX } else { parameters };
        let body = move |stack: &Stack| {
            if !REFEREE.is_set() {
                let error = Error::new(format!("`{name}` works only while a game is played"));
                return Err(error
                    .help("call it in `play`: not at the top of the script, nor in a fact")
                    .into());
            }
            // Lua would silently drop an argument that is one too many.
            if stack.argument_count() > most && stack.peek(Handle::Argument(most + 1)) != Peek::Nil {
                let error = Error::new(format!("`{name}` was given more than it takes"));
                return Err(error.help(format!("write {usage}: {hint}")).into());
            }
            stack.give(REFEREE.with(|referee| referee.handle(call, stack))?);
            Ok(())
        };
        table.set(name, function(raw, meter, body)?)?;
    }
    Ok(table)
}
