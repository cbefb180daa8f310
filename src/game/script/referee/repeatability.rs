//! Checks that a script's games depend only on their dice and choices.
//!
//! The sandbox removes every source of chance that it can, but not all: the length `#` of a table with gaps
//! depends on where its keys happen to lie in memory. So a sample of finished games is played again from its
//! record in a fresh Lua state, and a script whose games come out differently is refused.

use std::cell::RefCell;

use super::Referee;
use super::absent_host::AbsentHost;
use super::state::State;
use super::tables::Tables;
use crate::error::{Error, ErrorKind, Result};
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::setup::Setup;
use crate::game::{Halt, Outcome};

// Work is counted in steps of Lua, so that the sample doesn't depend on the machine's load.

/// The work that a thread may spend on checking its first games of a script: about a hundred short ones.
const FIRST_BUDGET: i64 = 2_000_000;
/// After that, checking takes one part in so many of the work of playing.
const SHARE: i64 = 100;
/// What making a fresh Lua state costs.
const STATE_COST: i64 = 100_000;
/// What a game costs beyond its steps, for each die and choice in its record.
const RECORD_COST: i64 = 50;
const GAMES_PER_STATE: u32 = 8;

/// Decides which of one thread's games are played again.
#[derive(Default)]
struct Sampler {
    /// The fingerprint of the script that the thread is playing.
    script: u128,
    /// The work that may still be spent. It falls below 0 after a long game.
    budget: i64,
    /// The fresh state in use, and how many more games it is to play.
    fresh: Option<(Tables, u32)>,
}

thread_local!(static SAMPLER: RefCell<Sampler> = RefCell::default());

/// Plays a finished game again, if it falls in the sample. `steps` is what playing it took.
pub fn check(setup: &Setup, played: &State, outcome: Outcome, steps: u64) -> Result<()> {
    let cost = steps as i64 + RECORD_COST * (1 + played.record.len() as i64);
    SAMPLER.with_borrow_mut(|sampler| {
        if sampler.script != setup.script.fingerprint {
            *sampler = Sampler { script: setup.script.fingerprint, budget: FIRST_BUDGET, fresh: None };
        }
        sampler.budget += (cost / SHARE).max(1);
        let (tables, games_left) = match sampler.fresh.take() {
            Some(fresh) if fresh.0.fingerprint == setup.fingerprint => fresh,
            _ if sampler.budget < STATE_COST => return Ok(()),
            _ => {
                sampler.budget -= STATE_COST;
                (Tables::new(setup, false).map_err(Interruption::into_error)?, GAMES_PER_STATE)
            }
        };
        sampler.budget -= cost;
        play_again(&tables, setup, played, outcome)?;
        if games_left > 1 && sampler.budget > -FIRST_BUDGET {
            sampler.fresh = Some((tables, games_left - 1));
        }
        Ok(())
    })
}

fn play_again(tables: &Tables, setup: &Setup, played: &State, outcome: Outcome) -> Result<()> {
    let mut again = State::new(setup, played.starter, played.decks.clone());
    again.record.clone_from(&played.record);
    let second_outcome = match Referee::play(tables, setup, &mut again, &mut AbsentHost::new()) {
        Ok(outcome) | Err(Interruption::Halt(Halt::Over(outcome))) => Some(outcome),
        Err(Interruption::Halt(Halt::Waiting)) => None,
        Err(stop) => return Err(stop.into_error()),
    };
    let (first, second) = (&played.position, &again.position);
    let is_the_same = second_outcome == Some(outcome)
        && again.digest == played.digest
        && (first.turn, &first.numbers, &first.piles) == (second.turn, &second.numbers, &second.piles);
    if is_the_same {
        return Ok(());
    }
    Err(Error::new("this script played two different games with the same dice and choices")
        .of_kind(ErrorKind::Unrepeatable)
        .help(
            "look for `#`, `table.insert` or `table.unpack` on a table with gaps in its numbers, whose length Lua \
             leaves to chance. Keep each list free of gaps, or count its entries in a number",
        ))
}
