//! A Lua that reaches nothing outside itself and stops at the limits, and its errors as ours.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::debug::{Debug, HookTriggers};
use mlua::{Function, Lua, LuaOptions, StdLib, Table, Value, VmState};

use super::calls;
use super::clock::TurnClock;
use crate::error::{Error, ErrorKind, Place, Source};
use crate::game::Halt;
use crate::game::script::syntax::{Syntax, stray_character};
use crate::input::limits;
use crate::wording::{closest, thousands};

/// What Lua's messages call the script.
const SCRIPT: &str = "script";
const STEPS_PER_LOOK: u32 = 200;
const LEFT_OUT: [&str; 13] = [
    "io",
    "os",
    "require",
    "load",
    "loadfile",
    "loadstring",
    "dofile",
    "package",
    "debug",
    "coroutine",
    "collectgarbage",
    "rawset",
    "utf8",
];
const ENDLESS: &str = "look for a loop that never ends, or that should call turn()";

/// Why Lua was broken off.
pub enum Interruption {
    Halt(Halt),
    Mistake(Error),
    /// The script did something wrong to a pile, on some line before the one where that was noticed.
    BadPile(Error),
    /// Lua raised it, and it has yet to be put in our words.
    Lua(mlua::Error),
}

impl From<Error> for Interruption {
    fn from(mistake: Error) -> Self {
        Self::Mistake(mistake)
    }
}

impl From<mlua::Error> for Interruption {
    fn from(error: mlua::Error) -> Self {
        Self::Lua(error)
    }
}

/// What one turn has used up.
pub struct Meter {
    source: Arc<Source>,
    steps: Cell<u64>,
    calls: Cell<u64>,
    /// The steps of the game's earlier turns.
    earlier_steps: Cell<u64>,
    pub clock: TurnClock,
    /// Once it is set, no `pcall` catches anything.
    stop: RefCell<Option<Interruption>>,
    /// The latest, where lines are traced.
    line: Cell<Option<usize>>,
}

impl Meter {
    pub fn begin_turn(&self) {
        self.earlier_steps.update(|earlier| earlier + self.steps.take());
        self.calls.set(0);
        self.clock.begin_turn();
    }

    /// The steps of Lua since [`Sandbox::run`] last began.
    pub fn steps_in_all(&self) -> u64 {
        self.earlier_steps.get() + self.steps.get()
    }

    /// Counts choices, dice, and cards that are moved, shuffled or shown, toward the turn's limit.
    pub fn count_actions(&self, actions: usize) -> Result<(), Error> {
        self.calls.update(|calls| calls + actions as u64);
        if self.calls.get() > limits::SCRIPT_CALLS {
            return Err(over_the_limit(limits::SCRIPT_CALLS, "choices, dice, moved cards and lines said"));
        }
        Ok(())
    }

    fn count_steps(&self) -> Result<(), Error> {
        self.steps.update(|steps| steps + u64::from(STEPS_PER_LOOK));
        if self.steps.get() > limits::SCRIPT_STEPS {
            Err(over_the_limit(limits::SCRIPT_STEPS, "steps"))
        } else if self.clock.read_if_due().is_some_and(|time| time.as_secs() >= limits::SCRIPT_SECONDS) {
            Err(over_the_limit(limits::SCRIPT_SECONDS, "seconds of processor time"))
        } else {
            Ok(())
        }
    }

    /// The error that unwinds Lua. The first reason stands.
    pub fn break_off(&self, lua: &Lua, stop: Interruption) -> mlua::Error {
        let stop = match stop {
            Interruption::Lua(error) => Interruption::Mistake(self.in_our_words(&error)),
            other => other,
        };
        self.stop.borrow_mut().get_or_insert_with(|| match stop {
            Interruption::Mistake(mistake) => Interruption::Mistake(self.at(mistake, current_line(lua))),
            Interruption::BadPile(error) => Interruption::BadPile(self.at(error, current_line(lua))),
            other => other,
        });
        mlua::Error::runtime("the game was broken off")
    }

    /// Points an error at a line of the script, unless it has a place already.
    pub fn at(&self, mistake: Error, line: Option<usize>) -> Error {
        let mut start = 0;
        for (text, number) in self.source.text.split_inclusive('\n').zip(1..) {
            if Some(number) == line {
                let code = start + text.len() - text.trim_start().len()..start + text.trim_end().len();
                return mistake.at(&Place::Span(self.source.clone(), code.start.min(code.end)..code.end));
            }
            start += text.len();
        }
        mistake
    }

    fn in_our_words(&self, error: &mlua::Error) -> Error {
        let whole = match error {
            mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message.clone(),
            other => other.to_string(),
        };
        let line =
            whole.split(&format!("{SCRIPT}:")).skip(1).find_map(|it| it.split(':').next()?.parse().ok());
        let first = whole.lines().next().unwrap_or_default();
        let is_placed = first.starts_with(&format!("{SCRIPT}:")) || first.starts_with("sandbox:");
        let cause = first.split_once(": ").filter(|_| is_placed).map_or(first, |(_, cause)| cause);
        let mistake = if whole.contains("not enough memory") {
            let most = limits::SCRIPT_BYTES / limits::MIB;
            Error::new(format!("the script needs too much memory: the limit is {most} MiB"))
                .of_kind(ErrorKind::ScriptLimit)
                .help("look for a text or a table that grows without end, or a function that calls itself without end")
        } else if cause.contains("stack overflow") {
            Error::new("the script's calls go too deep: the limit is 200 through Lua's library")
                .of_kind(ErrorKind::ScriptLimit)
                .help("look for a function that calls itself without end")
        } else if matches!(error, mlua::Error::SyntaxError { .. }) {
            if let Some(error) = line.and_then(|line| stray_character(&self.source, line)) {
                return error;
            }
            Error::new(format!("Lua can't read this: {cause}")).help(
                "look here and above for a missing `end`, `then`, `do`, comma or bracket; \"equal\" is == and \"not equal\" is ~=",
            )
        } else {
            Error::new(cause).help(remedy_for(cause))
        };
        let last_line = self.source.text.trim_end().lines().count();
        self.at(mistake, line.or(self.line.get()).map(|line| line.min(last_line)))
    }
}

fn over_the_limit(most: u64, what: &str) -> Error {
    Error::new(format!("one turn goes on too long: the limit is {} {what}", thousands(most)))
        .of_kind(ErrorKind::ScriptLimit)
        .help(ENDLESS)
}

/// The line of the script that is running, or that called the sandbox's code that is running.
fn current_line(lua: &Lua) -> Option<usize> {
    (0..).map_while(|level| lua.inspect_stack(level, line_in_the_script)).flatten().next()
}

fn line_in_the_script(frame: &Debug) -> Option<usize> {
    frame.current_line().filter(|_| frame.source().short_src.is_some_and(|name| name == SCRIPT))
}

fn remedy_for(cause: &str) -> &'static str {
    if LEFT_OUT.iter().any(|name| cause.contains(&format!("global '{name}'"))) {
        "a script has `string`, `table` and `math`, but no files, clock, system or other code"
    } else if cause.contains("global 'middle'") {
        "write play = function(me, foe, middle), and hand `middle` on to each function that uses it"
    } else if cause.contains("index a number") {
        "this is a number, and no card or player. `draw` gives how many cards it moved: the top card is `pile[1]`"
    } else if cause.contains("string") && !cause.contains("nil") && cause.starts_with("attempt to") {
        "a text stands where a number should. If it is a card's field, keep only whole numbers in that column"
    } else if cause.contains("nil") {
        "something here has no value: check its spelling, and that it is set above. `choose` gives nil where \
         there is no option, and so does the first card of an empty pile"
    } else {
        "mend this line, and run it again"
    }
}

pub struct Sandbox {
    pub lua: Lua,
    pub meter: Rc<Meter>,
    /// Gives cards and players an order as keys.
    pub ranks: Table,
    /// Each card's fields.
    pub printed: Table,
    /// For each pile in turn, its owner's table and its key there.
    pub piles: Table,
    pub script: Function,
    /// These two are in `sandbox.lua`.
    pub load_game: Function,
    pub work_out: Function,
}

impl Sandbox {
    /// With `is_traced` it is slower, but knows the line on which memory ran out.
    pub fn new(source: &Arc<Source>, is_traced: bool) -> Result<Self, Error> {
        let meter = Rc::new(Meter {
            source: source.clone(),
            steps: Cell::default(),
            calls: Cell::default(),
            earlier_steps: Cell::default(),
            clock: TurnClock::new(),
            stop: RefCell::default(),
            line: Cell::default(),
        });
        Self::with(meter.clone(), is_traced).map_err(|error| meter.in_our_words(&error))
    }

    fn with(meter: Rc<Meter>, is_traced: bool) -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH, LuaOptions::new())?;
        lua.set_memory_limit(limits::SCRIPT_BYTES as usize)?;
        let (host, ranks, printed) = (helpers(&lua, &meter)?, lua.create_table()?, lua.create_table()?);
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
        let (load_game, work_out) = lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call(host)?;
        // Its globals are what it is called with.
        let script = lua.load(format!("local _ENV = ...; {}", meter.source.text));
        let script = script.set_name(format!("={SCRIPT}")).set_mode(ChunkMode::Text).into_function()?;

        let triggers = HookTriggers::new().every_nth_instruction(STEPS_PER_LOOK);
        let looking = meter.clone();
        lua.set_global_hook(if is_traced { triggers.every_line() } else { triggers }, move |lua, frame| {
            if is_traced && frame.event() == mlua::debug::DebugEvent::Line {
                if let Some(line) = current_line(lua) {
                    looking.line.set(Some(line));
                    calls::note_line(line);
                }
            } else {
                looking.count_steps().map_err(|mistake| looking.break_off(lua, mistake.into()))?;
            }
            Ok(VmState::Continue)
        })?;
        Ok(Self { lua, meter, ranks, printed, piles, script, load_game, work_out })
    }

    /// Runs some of the script. An error is an [`Interruption::Halt`] or an [`Interruption::Mistake`].
    pub fn run<T>(&self, action: impl FnOnce() -> Result<T, Interruption>) -> Result<T, Interruption> {
        self.meter.begin_turn();
        self.meter.earlier_steps.set(0);
        let result = action();
        match self.meter.stop.take().map_or(result, Err) {
            Err(Interruption::Lua(error)) => Err(self.meter.in_our_words(&error).into()),
            other => other,
        }
    }
}

/// What `sandbox.lua` asks of us.
fn helpers(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let [refusing, catching, missing] = [(); 3].map(|()| meter.clone());
    let refuse = move |lua: &Lua, (cause, remedy): (String, String)| {
        Err::<(), _>(refusing.break_off(lua, Error::new(cause).help(remedy).into()))
    };
    let check_catchable = move |lua: &Lua, error: Value| {
        let text = error.as_string().map(|text| text.to_string_lossy()).unwrap_or_default();
        let is_a_limit = text.contains("not enough memory") || text.contains("stack overflow");
        match error {
            _ if !is_a_limit && !error.is_error() && catching.stop.borrow().is_none() => Ok(()),
            Value::Error(error) => Err(catching.break_off(lua, Interruption::Lua(*error))),
            _ => Err(catching.break_off(lua, Interruption::Lua(mlua::Error::runtime(text)))),
        }
    };
    let missing_global = move |lua: &Lua, name: Value| {
        let name = name.as_string().map(|name| name.to_string_lossy()).unwrap_or_default();
        check_global(&missing.source.text, &name).map_err(|mistake| missing.break_off(lua, mistake.into()))
    };
    lua.create_table_from([
        ("refuse", lua.create_function(refuse)?),
        ("check_catchable", lua.create_function(check_catchable)?),
        ("missing_global", lua.create_function(missing_global)?),
    ])
}

/// Lua would read a misspelt name as nil, and `return mee` as a draw. One that is set somewhere may well be nil.
fn check_global(script: &str, name: &str) -> Result<(), Error> {
    if name == "rules" {
        return Err(
            Error::new("`rules` is not known yet").help("read it in `play`, or in a function that it calls")
        );
    }
    let syntax = Syntax::of(script);
    if name.is_empty() || LEFT_OUT.contains(&name) || syntax.may_set_global(name) {
        return Ok(());
    }
    let words = syntax.names.iter().map(String::as_str).chain(calls::NAMES).filter(|word| *word != name);
    let near =
        closest(name, words).map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
    Err(Error::new(format!("`{name}` has no value here")).help(format!(
        "{near}set it with `local` above the first function that uses it, or put a text in quotes: \"{name}\""
    )))
}
