//! Plays one game of a script to its end, and turns whatever went wrong into an error that points at a line.

use super::absent_host::AbsentHost;
use super::state::State;
use super::tables::{Tables, cache};
use super::{Referee, repeatability};
use crate::game::script::declaration::script::Script;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::setup::Setup;
use crate::game::{Halt, Host, Outcome};

/// Plays a game until it ends or waits for an answer. An error is left in the state, and ends the game as
/// unfinished.
pub fn play(setup: &Setup, state: &mut State, host: &mut dyn Host<Script>) -> Halt {
    let played =
        cache::for_games(setup).and_then(|tables| match Referee::play(&tables, setup, state, host) {
            Err(Interruption::Halt(Halt::Over(outcome))) => Ok(outcome),
            played => played,
        });
    let error = match played {
        // One of the script's facts has left an error.
        Ok(outcome) if state.error.get_mut().is_some() => return Halt::Over(outcome),
        Ok(outcome) => match repeatability::check(setup, state, outcome) {
            Ok(()) => return Halt::Over(outcome),
            Err(error) => error,
        },
        Err(Interruption::Halt(halt)) => return halt,
        Err(Interruption::BadPile(error)) => match traced(setup, state) {
            Some(Interruption::BadPile(placed)) => placed,
            _ => error,
        },
        Err(stop) => match stop.into_error() {
            // Lua's messages that begin in this way name a variable, which may be one of the rewritten text's.
            error if error.place().is_some() && !error.cause().starts_with("attempt to") => error,
            error => match traced(setup, state) {
                Some(Interruption::Error(placed)) if placed.kind() == error.kind() => placed,
                _ => error,
            },
        },
    };
    state.error.replace(Some(error.at(&setup.script.declared.play_at)));
    Halt::Over(Outcome::Unfinished)
}

/// Plays the game again line by line and as it is written, which is slow, to find the line and the words of its error.
fn traced(setup: &Setup, state: &mut State) -> Option<Interruption> {
    state.is_waiting = true;
    Referee::play(&Tables::new(setup, true).ok()?, setup, state, &mut AbsentHost::new()).err()
}
