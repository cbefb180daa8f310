//! Runs a script in Lua.

mod calls;
mod clock;
mod glance;
mod referee;
mod repeatability;
mod returned;
mod sandbox;
mod tables;

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::LocalKey;

use mlua::{Table, Value};

use super::keys::setup::Setup;
use super::position::Position;
use super::question::OfferedMove;
use super::{Script, State};
use crate::error::Error;
use crate::game::{Flow, Halt, Host, Move, MoveSet, Outcome, Rng, View, Watcher};
use referee::Referee;
pub use returned::{FUNCTION, returned_by};
use sandbox::Interruption;
use tables::{Tables, whole};

/// For a name that is either misspelt or missing.
fn or_else(suggestion: &str, remedy: &str) -> String {
    format!("{suggestion}{} {remedy}", if suggestion.ends_with('?') { " If not," } else { "; or" })
}

type Kept = RefCell<Option<Rc<Tables>>>;

thread_local! {
    static FOR_GAMES: Kept = const { RefCell::new(None) };
    /// The script's facts run in a Lua of their own, where no variable can hold a secret of the game.
    static FOR_FACTS: Kept = const { RefCell::new(None) };
}

fn tables_for(setup: &Setup, kept: &'static LocalKey<Kept>) -> Result<Rc<Tables>, Interruption> {
    kept.with_borrow_mut(|kept| match kept {
        Some(tables) if tables.fingerprint == setup.fingerprint => Ok(tables.clone()),
        _ => Ok(kept.insert(Rc::new(Tables::new(setup, false)?)).clone()),
    })
}

/// A mistake is left in the state, and ends the game as unfinished.
pub fn play(setup: &Setup, state: &mut State, host: &mut dyn Host<Script>) -> Halt {
    let played = tables_for(setup, &FOR_GAMES).and_then(|tables| {
        let outcome = match Referee::play(&tables, setup, state, host) {
            Ok(outcome) | Err(Interruption::Halt(Halt::Over(outcome))) => outcome,
            Err(stop) => return Err(stop),
        };
        Ok((outcome, tables.sandbox.meter.steps_in_all()))
    });
    let error = match played {
        // One of the script's facts has left an error.
        Ok((outcome, _)) if state.mistake.get_mut().is_some() => return Halt::Over(outcome),
        Ok((outcome, steps)) => match repeatability::check(setup, state, outcome, steps) {
            Ok(()) => return Halt::Over(outcome),
            Err(error) => error,
        },
        Err(Interruption::Halt(halt)) => return halt,
        Err(Interruption::BadPile(error)) => match traced(setup, state) {
            Some(Interruption::BadPile(placed)) => placed,
            _ => error,
        },
        Err(stop) => match as_a_mistake(stop) {
            error if error.place().is_some() => error,
            error => match traced(setup, state) {
                Some(Interruption::Mistake(placed)) => placed,
                _ => error,
            },
        },
    };
    state.mistake.replace(Some(error.at(&setup.script.declared.play_at)));
    Halt::Over(Outcome::Unfinished)
}

fn as_a_mistake(stop: Interruption) -> Error {
    match stop {
        Interruption::Mistake(mistake) | Interruption::BadPile(mistake) => mistake,
        Interruption::Lua(error) => Error::new(error.to_string()),
        Interruption::Halt(_) => unreachable!("only a game in play is halted"),
    }
}

/// Plays the game again line by line, which is slow, to find the line of its error.
fn traced(setup: &Setup, state: &mut State) -> Option<Interruption> {
    state.is_waiting = true;
    Referee::play(&Tables::new(setup, true).ok()?, setup, state, &mut Absent::new()).err()
}

/// The host of a game that is played again from its record. It answers no question.
struct Absent(Rng);

impl Absent {
    fn new() -> Self {
        Self(Rng::from_seed(0))
    }
}

impl Watcher<Script> for Absent {}

impl Host<Script> for Absent {
    fn ask(&mut self, _: View<Script>) -> Flow<Move> {
        Err(Halt::Waiting)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.0
    }
}

/// The script's `facts`, for one game and one seat.
pub struct Facts {
    tables: Rc<Tables>,
    functions: Table,
    names: Table,
}

impl Facts {
    pub fn load(setup: &Setup) -> Result<Self, Error> {
        let tables = tables_for(setup, &FOR_FACTS).map_err(as_a_mistake)?;
        let names = setup.script.declared.facts.iter().map(String::as_str);
        let load = || Ok((tables.load()?.get("facts")?, tables.sandbox.lua.create_sequence_from(names)?));
        let (functions, names) = tables.sandbox.run(load).map_err(as_a_mistake)?;
        Ok(Self { tables, functions, names })
    }

    /// For each legal move of the state's question, each fact.
    pub fn work_out(&self, setup: &Setup, state: &State) -> Result<Vec<i32>, Error> {
        let Self { tables, functions, names } = self;
        let (declared, question, lua) = (setup.script.declared, &state.question, &tables.sandbox.lua);
        let position: &Position = &state.position;
        let option = |choice| match question.offer(choice) {
            OfferedMove::Word(word) => lua.pack(&tables.words[question.decision][word]),
            OfferedMove::Number(number) => lua.pack(number),
            OfferedMove::Card(card) => Ok(tables.card(card)),
            OfferedMove::Unseen(_) => lua.pack(&tables.blank),
        };
        let work_out = || {
            tables.lay_out(setup, position, Some(question.seat))?;
            let options = lua.create_sequence_from(
                question.legal.moves().map(option).collect::<mlua::Result<Vec<_>>>()?,
            )?;
            let [me, foe, middle] =
                [Some(question.seat), Some(question.seat.other()), None].map(|it| tables.owner(it));
            let values: Vec<Value> =
                tables.sandbox.work_out.call((functions, names, options, &tables.blank, me, foe, middle))?;
            let named = values.iter().zip(declared.facts.iter().cycle());
            Ok(named
                .map(|(value, name)| whole(value).ok_or_else(|| tables.not_whole(name, value)))
                .collect::<Result<_, _>>()?)
        };
        tables.sandbox.run(work_out).map_err(as_a_mistake)
    }
}
