//! Counts what a script uses in each turn, and interrupts Lua at a limit, at an error, or when the game
//! stops.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use mlua::Lua;
use mlua::debug::Debug;

use super::clock::TurnClock;
use super::errors::{SCRIPT, at_line, reword};
use crate::error::{Error, ErrorKind, Source};
use crate::game::Halt;
use crate::input::limits;
use crate::wording::thousands;

/// Lua calls our hook after this many steps, which are instructions of its virtual machine.
pub const STEPS_PER_HOOK: u32 = 200;

const ENDLESS: &str = "look for a loop that never ends, or that should call turn()";

/// Why a running script was stopped.
pub enum Interruption {
    /// The game is over, or is waiting for an answer.
    Halt(Halt),
    /// The script has an error.
    Error(Error),
    /// The script did something wrong to a pile, on some line before the one where that was noticed.
    BadPile(Error),
    /// Lua raised this error, which has yet to be put in our words.
    Lua(mlua::Error),
}

impl Interruption {
    /// The error that this stands for. Panics on a halt, which only a game in play can meet.
    pub fn into_error(self) -> Error {
        match self {
            Self::Error(error) | Self::BadPile(error) => error,
            Self::Lua(error) => Error::new(error.to_string()),
            Self::Halt(_) => unreachable!("only a game in play is halted"),
        }
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<mlua::Error> for Interruption {
    fn from(error: mlua::Error) -> Self {
        Self::Lua(error)
    }
}

/// What the current turn has used up, and why the script was interrupted, if it was.
pub struct Meter {
    source: Arc<Source>,
    /// The steps of Lua in this turn.
    steps: Cell<u64>,
    /// What [`Self::count_actions`] has counted in this turn.
    actions: Cell<u64>,
    /// The steps of the game's earlier turns.
    earlier_steps: Cell<u64>,
    pub clock: TurnClock,
    /// Why the script is being interrupted. Once this is set, no `pcall` catches anything.
    pub(super) stop: RefCell<Option<Interruption>>,
    /// The line that ran last. Only a traced state sets it.
    pub(super) line: Cell<Option<usize>>,
}

impl Meter {
    pub fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            steps: Cell::default(),
            actions: Cell::default(),
            earlier_steps: Cell::default(),
            clock: TurnClock::new(),
            stop: RefCell::default(),
            line: Cell::default(),
        }
    }

    /// Starts counting afresh, for a new game.
    pub fn reset(&self) {
        self.begin_turn();
        self.earlier_steps.set(0);
    }

    /// Puts an error of Lua's in our words.
    pub fn reword(&self, error: &mlua::Error) -> Error {
        reword(&self.source, error, self.line.get())
    }

    pub fn begin_turn(&self) {
        self.earlier_steps.update(|earlier| earlier + self.steps.take());
        self.actions.set(0);
        self.clock.begin_turn();
    }

    /// The steps of Lua since [`Self::reset`].
    pub fn steps_in_all(&self) -> u64 {
        self.earlier_steps.get() + self.steps.get()
    }

    /// Counts choices, dice, and cards that are moved, shuffled or shown, toward the turn's limit.
    pub fn count_actions(&self, count: usize) -> Result<(), Error> {
        self.actions.update(|actions| actions + count as u64);
        if self.actions.get() > limits::SCRIPT_CALLS {
            return Err(over_the_limit(limits::SCRIPT_CALLS, "choices, dice, moved cards and lines said"));
        }
        Ok(())
    }

    /// Counts the steps since the last hook, and checks the limits on steps and on time.
    pub fn count_steps(&self) -> Result<(), Error> {
        self.steps.update(|steps| steps + u64::from(STEPS_PER_HOOK));
        if self.steps.get() > limits::SCRIPT_STEPS {
            Err(over_the_limit(limits::SCRIPT_STEPS, "steps"))
        } else if self.clock.read_if_due().is_some_and(|time| time.as_secs() >= limits::SCRIPT_SECONDS) {
            Err(over_the_limit(limits::SCRIPT_SECONDS, "seconds of processor time"))
        } else {
            Ok(())
        }
    }

    /// Notes why the script must stop, and returns an error that unwinds Lua. The first reason stands.
    pub fn interrupt(&self, lua: &Lua, stop: Interruption) -> mlua::Error {
        let stop = match stop {
            Interruption::Lua(error) => Interruption::Error(self.reword(&error)),
            other => other,
        };
        self.stop.borrow_mut().get_or_insert_with(|| match stop {
            Interruption::Error(error) => {
                Interruption::Error(at_line(&self.source, error, current_line(lua)))
            }
            Interruption::BadPile(error) => {
                Interruption::BadPile(at_line(&self.source, error, current_line(lua)))
            }
            other => other,
        });
        mlua::Error::runtime("the game was broken off")
    }
}

fn over_the_limit(most: u64, what: &str) -> Error {
    Error::new(format!("one turn goes on too long: the limit is {} {what}", thousands(most)))
        .of_kind(ErrorKind::ScriptLimit)
        .help(ENDLESS)
}

/// The line of the script that is running, or that called the sandbox's code that is running.
pub fn current_line(lua: &Lua) -> Option<usize> {
    (0..).map_while(|level| lua.inspect_stack(level, line_in_the_script)).flatten().next()
}

fn line_in_the_script(frame: &Debug) -> Option<usize> {
    frame.current_line().filter(|_| frame.source().short_src.is_some_and(|name| name == SCRIPT))
}
