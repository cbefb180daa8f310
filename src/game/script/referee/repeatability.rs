//! Checks that a script's games depend only on their dice and choices.
//!
//! The sandbox removes every source of chance that it can, but not all: the length `#` of a table with gaps
//! depends on where its keys happen to lie in memory. So a sample of finished games is played again from its
//! record in a fresh Lua state, and a script whose games come out differently is refused.
//!
//! The sample has two parts. Some random games come first, so that a short run is checked as well as a long one.
//! Then a small share of the run's own games follows, since good strategies reach places that random ones don't.

use std::cell::RefCell;

use super::Referee;
use super::absent_host::AbsentHost;
use super::state::State;
use super::tables::Tables;
use crate::error::{Error, ErrorKind, Result};
use crate::game::script::declaration::script::Script;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::setup::Setup;
use crate::game::{Flow, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, View};

// Work is counted in steps of Lua, so that the sample doesn't depend on the machine's load.

/// The work of the random games: about a thousand of a tiny game, or fifty of a small card game.
const RANDOM_GAMES_WORK: i64 = 1_000_000;
/// The number of fresh states that share the random games. Two states may happen to agree.
const RANDOM_GAMES_STATES: i64 = 12;
/// Checking the run's own games takes one part in so many of the work of playing them.
const SHARE: i64 = 100;
/// What making a fresh Lua state costs.
const STATE_COST: i64 = 100_000;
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

/// Plays a finished game again, if it falls in the sample.
pub fn check(setup: &Setup, played: &State, outcome: Outcome) -> Result<()> {
    let cost = cost_of(played);
    SAMPLER.with_borrow_mut(|sampler| {
        if sampler.script != setup.script.fingerprint {
            *sampler = Sampler { script: setup.script.fingerprint, budget: STATE_COST, fresh: None };
            if cost < RANDOM_GAMES_WORK {
                check_random_games(setup)?;
            }
        }
        sampler.budget += (cost / SHARE).max(1);
        let (tables, games_left) = match sampler.fresh.take() {
            Some(fresh) if fresh.0.fingerprint == setup.fingerprint => fresh,
            _ if sampler.budget < STATE_COST => return Ok(()),
            _ => {
                sampler.budget -= STATE_COST;
                (fresh_state(setup, &mut Rng::from_seed(played.digest))?, GAMES_PER_STATE)
            }
        };
        sampler.budget -= cost;
        play_again(&tables, setup, played, outcome)?;
        if games_left > 1 && sampler.budget > -RANDOM_GAMES_WORK {
            sampler.fresh = Some((tables, games_left - 1));
        }
        Ok(())
    })
}

fn cost_of(played: &State) -> i64 {
    played.steps.max(played.hooked_steps) as i64
}

/// A new Lua state, in which the cards will lie at irregular addresses. Otherwise the allocator would space them
/// evenly in every state. `pairs` would then visit a table that has cards as keys in nearly the same order each
/// time, and a script that depends on that order would go unnoticed.
fn fresh_state(setup: &Setup, rng: &mut Rng) -> Result<Tables> {
    let mut scatter = || -> Result<Tables, Interruption> {
        let tables = Tables::new(setup, false)?;
        let lua = &tables.sandbox.raw.lua;
        let fillers = lua.create_table()?;
        for _ in 0..256 {
            let filler = lua.create_table()?;
            if rng.below(2) == 0 {
                fillers.raw_push(filler)?;
            }
        }
        lua.set_named_registry_value("fillers", fillers)?;
        lua.gc_collect()?;
        Ok(tables)
    };
    scatter().map_err(Interruption::into_error)
}

/// Plays random games in a series of fresh states, and each game again in the state before.
fn check_random_games(setup: &Setup) -> Result<()> {
    let mut host = RandomHost(Rng::from_seed(0));
    let mut previous = fresh_state(setup, &mut host.0)?;
    let mut work = 0;
    for share in 1..=RANDOM_GAMES_STATES {
        let tables = fresh_state(setup, &mut host.0)?;
        while work < share * RANDOM_GAMES_WORK / RANDOM_GAMES_STATES {
            let mut state = State::new(setup, setup.opening(Seat::A, &mut host.0));
            match Referee::play(&tables, setup, &mut state, &mut host) {
                Ok(outcome) | Err(Interruption::Halt(Halt::Over(outcome))) => {
                    work += cost_of(&state);
                    play_again(&previous, setup, &state, outcome)?;
                }
                // An error that only random play meets is no fault of this run.
                Err(_) => return Ok(()),
            }
        }
        if work >= RANDOM_GAMES_WORK {
            break;
        }
        previous = tables;
    }
    Ok(())
}

/// Plays every seat at random.
struct RandomHost(Rng);

impl Observer<Script> for RandomHost {}

impl Host<Script> for RandomHost {
    fn ask(&mut self, view: View<Script>) -> Flow<Move> {
        Ok(view.legal.pick(&mut self.0))
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.0
    }
}

fn play_again(tables: &Tables, setup: &Setup, played: &State, outcome: Outcome) -> Result<()> {
    let mut again = State::new(setup, played.opening.clone());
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
