//! What waiting clauses are worth: what they would do in their turn if nothing else happened first, and less the
//! longer they wait.

use super::fate::Fates;
use super::of_an_ending;
use super::stakes::{LATER_TURNS, Stakes};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::rules::actions::Chance;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{State, Step};
use crate::game::equilibrium::rules::waiting::WaitingClause;
use crate::game::{Halt, Seat};

/// Each turn beyond [`LATER_TURNS`] counts this share of the one before.
const FADING: f64 = 0.6;

/// The worth to `seat` of the clauses that a play makes wait, less that of those which it ends.
#[inline(never)]
pub fn gain(setup: &Setup, [without, with]: [&State; 2], seat: Seat) -> f64 {
    let (mut ended, mut begun) = (without.waiting.clone(), Vec::new());
    for clause in &with.waiting {
        match ended.iter().position(|it| it == clause) {
            Some(same) => _ = ended.remove(same),
            None => begun.push(*clause),
        }
    }
    worth(setup, with, begun, seat) - worth(setup, without, ended, seat)
}

fn worth(setup: &Setup, now: &State, mut clauses: Vec<WaitingClause>, seat: Seat) -> f64 {
    clauses.retain(|clause| clause.due <= setup.rules.max_turns);
    if clauses.is_empty() {
        return 0.0;
    }
    clauses.sort_by_key(|clause| clause.due);
    let (mut fates, mut expected) = (Fates::default(), 0.0);
    loop {
        let worth = worth_under(&mut fates, setup, now, &clauses, seat);
        expected += fates.likelihood() * worth;
        if !fates.try_another() {
            return expected;
        }
    }
}

/// Under one way for the strikes among them to fall.
fn worth_under(fates: &mut Fates, setup: &Setup, now: &State, clauses: &[WaitingClause], seat: Seat) -> f64 {
    let (mut state, mut worth) = (now.clone(), 0.0);
    fates.begin(0);
    for &clause in clauses {
        if state.turn < clause.due {
            (state.turn, state.step) = (clause.due - 1, Step::Plays(Timing::Preparation));
            state.reset(setup, &setup.has, fates);
        }
        let (before, weight) = (state.clone(), weight(clause.due - now.turn));
        if let Err(Halt::Over(outcome)) = state.come_due(setup, fates, clause) {
            return worth + weight * of_an_ending(outcome, seat) as f64;
        }
        worth += weight * Stakes::new(before.outlook(setup), seat).of_everything(state.outlook(setup), false);
    }
    worth
}

fn weight(turns_ahead: u32) -> f64 {
    let listed = LATER_TURNS.len().min(turns_ahead as usize);
    (listed..turns_ahead as usize).fold(LATER_TURNS[listed - 1], |weight, _| weight * FADING)
}
