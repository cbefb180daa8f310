//! Counts what a script uses in each turn, and interrupts Lua at a limit, at an error, or when the game
//! stops.
//!
//! Lua counts its steps only through a hook, which halves its speed. So the script counts its own rounds, which are the
//! runs of a loop's or a function's body (see `syntax/rewriting.rs`), and the hook is set only for the rest of a turn
//! that has had many. Both counts are the same on every machine.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::debug::{Debug, DebugEvent, HookTriggers};
use mlua::{Lua, VmState};

use super::calls;
use super::clock::TurnClock;
use super::errors::{SCRIPT, at_line, reword};
use crate::error::{Error, ErrorKind, Source};
use crate::game::Halt;
use crate::input::limits;
use crate::wording::thousands;

/// Lua calls our hook after this many steps, which are instructions of its virtual machine.
const STEPS_PER_HOOK: u32 = 200;
/// A turn's steps are counted once it has had this many rounds.
const ROUNDS_BEFORE_HOOK: u64 = 4_096;
/// Roughly the steps of one round.
const STEPS_PER_ROUND: u64 = 10;

/// The steps that a script spends on counting one round.
const STEPS_TO_COUNT_A_ROUND: u64 = 5;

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
    Lua(Box<mlua::Error>),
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
        Self::Lua(Box::new(error))
    }
}

/// When Lua's hook is set.
#[derive(Clone, Copy, PartialEq)]
pub enum Hook {
    /// Not until the turn grows long.
    Off,
    /// For the rest of this turn.
    ThisTurn,
    /// For good, in a script that doesn't count its own rounds.
    Always,
    /// For good, and at every line too.
    Tracing,
}

/// What the current turn has used up, and why the script was interrupted, if it was.
pub struct Meter {
    source: Arc<Source>,
    hook: Cell<Hook>,
    /// The rounds of this turn that have been reported or announced.
    rounds: Cell<u64>,
    /// The steps of Lua that the hook has counted in this turn.
    steps: Cell<u64>,
    steps_at_last_report: Cell<u64>,
    /// What [`Self::count_actions`] has counted in this turn.
    actions: Cell<u64>,
    /// The steps that the hook counted in the game's earlier turns.
    earlier_steps: Cell<u64>,
    /// The rounds that the script has reported in the whole game.
    rounds_in_all: Cell<u64>,
    pub clock: TurnClock,
    /// Why the script is being interrupted. Once this is set, no `pcall` catches anything.
    pub(super) stop: RefCell<Option<Interruption>>,
    /// The line that ran last. Only a traced state sets it.
    line: Cell<Option<usize>>,
}

impl Meter {
    pub fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            hook: Cell::new(Hook::Off),
            rounds: Cell::default(),
            steps: Cell::default(),
            steps_at_last_report: Cell::default(),
            actions: Cell::default(),
            earlier_steps: Cell::default(),
            rounds_in_all: Cell::default(),
            clock: TurnClock::new(),
            stop: RefCell::default(),
            line: Cell::default(),
        }
    }

    /// Starts counting afresh, for a new game.
    pub fn reset(&self, lua: &Lua) {
        self.begin_turn(lua);
        self.earlier_steps.set(0);
        self.rounds_in_all.set(0);
    }

    /// Puts an error of Lua's in our words.
    pub fn reword(&self, error: &mlua::Error) -> Error {
        reword(&self.source, error, self.line.get())
    }

    pub fn begin_turn(&self, lua: &Lua) {
        self.earlier_steps.set(self.hooked_steps());
        self.rounds.set(0);
        self.steps.set(0);
        self.steps_at_last_report.set(0);
        self.actions.set(0);
        self.clock.begin_turn();
        if self.hook.get() == Hook::ThisTurn {
            self.hook.set(Hook::Off);
            lua.remove_global_hook();
        }
    }

    /// Roughly the steps of Lua since [`Self::reset`], judged by the script's own rounds.
    pub fn reported_steps(&self) -> u64 {
        STEPS_PER_ROUND * self.rounds_in_all.get()
    }

    /// The steps that the hook has counted since [`Self::reset`].
    pub fn hooked_steps(&self) -> u64 {
        self.earlier_steps.get() + self.steps.get()
    }

    /// Counts choices, dice, and cards that are moved, shuffled or shown, toward the turn's limit.
    #[inline]
    pub fn count_actions(&self, count: usize) -> Result<(), Error> {
        self.actions.update(|actions| actions + count as u64);
        if self.actions.get() > limits::SCRIPT_CALLS {
            return Err(over_the_limit(limits::SCRIPT_CALLS, "choices, dice, moved cards and lines said"));
        }
        Ok(())
    }

    /// Counts rounds that the script has run, and takes the steps that it spent on counting them off the turn's steps.
    pub fn count_rounds(self: &Rc<Self>, lua: &Lua, count: u64) -> Result<(), Interruption> {
        self.rounds_in_all.update(|rounds| rounds + count);
        if self.hook.get() == Hook::ThisTurn {
            // The steps that count the rounds are not the script's own. But each round has at least one that is.
            let (before, now) = (self.steps_at_last_report.get(), self.steps.get());
            self.steps.set(now.saturating_sub(STEPS_TO_COUNT_A_ROUND * count).max(before + count));
        }
        self.steps_at_last_report.set(self.steps.get());
        self.expect_rounds(lua, count)
    }

    /// Checks the limit on time, and sets the hook if the turn will have grown long after this many more rounds.
    pub fn expect_rounds(self: &Rc<Self>, lua: &Lua, count: u64) -> Result<(), Interruption> {
        self.rounds.update(|rounds| rounds.saturating_add(count));
        if self.rounds.get() >= ROUNDS_BEFORE_HOOK && self.hook.get() == Hook::Off {
            self.set_hook(lua, Hook::ThisTurn)?;
        }
        Ok(self.check_the_time()?)
    }

    /// Makes Lua report its steps, for as long as `hook` says.
    pub fn set_hook(self: &Rc<Self>, lua: &Lua, hook: Hook) -> mlua::Result<()> {
        self.hook.set(hook);
        let triggers = HookTriggers::new().every_nth_instruction(STEPS_PER_HOOK);
        let meter = self.clone();
        lua.set_global_hook(
            if hook == Hook::Tracing { triggers.every_line() } else { triggers },
            move |lua, frame| {
                if frame.event() != DebugEvent::Line {
                    meter.count_steps().map_err(|error| meter.interrupt(lua, error.into()))?;
                } else if let Some(line) = current_line(lua) {
                    meter.line.set(Some(line));
                    calls::note_line(line);
                }
                Ok(VmState::Continue)
            },
        )
    }

    /// Counts the steps since the last hook, and checks the limits on steps and on time.
    fn count_steps(&self) -> Result<(), Error> {
        self.steps.update(|steps| steps + u64::from(STEPS_PER_HOOK));
        if self.steps.get() > limits::SCRIPT_STEPS {
            return Err(over_the_limit(limits::SCRIPT_STEPS, "steps"));
        }
        self.check_the_time()
    }

    fn check_the_time(&self) -> Result<(), Error> {
        if self.clock.read_if_due().is_some_and(|time| time.as_secs() >= limits::SCRIPT_SECONDS) {
            return Err(over_the_limit(limits::SCRIPT_SECONDS, "seconds of processor time"));
        }
        Ok(())
    }

    /// Notes why the script must stop, and returns an error that unwinds Lua. The first reason stands.
    #[cold]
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

#[cold]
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
