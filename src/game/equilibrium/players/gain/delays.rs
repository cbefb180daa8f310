//! The part of `gain` that comes from waiting clauses, which are those that end `in N turns`.
//!
//! A waiting clause is worth what it would do in its turn if nothing else happened first, discounted by how
//! long it waits.

use super::chance_outcomes::ChanceOutcomes;
use super::outcome_value;
use super::stakes::{LATER_TURN_WEIGHTS, Stakes};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::rules::actions::ChanceSource;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{State, Step};
use crate::game::equilibrium::rules::waiting::WaitingClause;
use crate::game::{Halt, Seat};

/// Each turn beyond [`LATER_TURN_WEIGHTS`] counts this share of the one before.
const LATE_TURN_DISCOUNT: f64 = 0.6;

/// The value to `seat` of the clauses that a play makes wait, minus that of the waiting clauses which it
/// ends. The two states are those without and with the play.
#[inline(never)]
pub fn gain(setup: &Setup, [without, with]: [&State; 2], seat: Seat) -> f64 {
    let shared = without.waiting.iter().zip(&with.waiting).take_while(|(old, new)| old == new).count();
    let mut ended = without.waiting[shared..].to_vec();
    let mut begun = Vec::new();
    for clause in &with.waiting[shared..] {
        match ended.iter().position(|earlier| earlier == clause) {
            Some(same) => _ = ended.remove(same),
            None => begun.push(*clause),
        }
    }
    expected_value(setup, with, begun, seat) - expected_value(setup, without, ended, seat)
}

/// The expected value of `clauses` to `seat`. A clause that is due after the last turn counts for nothing.
fn expected_value(setup: &Setup, now: &State, mut clauses: Vec<WaitingClause>, seat: Seat) -> f64 {
    clauses.retain(|clause| clause.due <= setup.rules.max_turns);
    if clauses.is_empty() {
        return 0.0;
    }
    clauses.sort_by_key(|clause| clause.due);
    let mut outcomes = ChanceOutcomes::default();
    let mut expected = 0.0;
    loop {
        let value = value_in_branch(&mut outcomes, setup, now, &clauses, seat);
        expected += outcomes.probability() * value;
        if !outcomes.next_branch() {
            return expected;
        }
    }
}

/// The value of `clauses`, which are sorted by when they are due, in the current branch of `outcomes`.
fn value_in_branch(
    outcomes: &mut ChanceOutcomes,
    setup: &Setup,
    now: &State,
    clauses: &[WaitingClause],
    seat: Seat,
) -> f64 {
    let mut state = now.clone();
    let mut value = 0.0;
    outcomes.begin(0);
    for &clause in clauses {
        if state.turn < clause.due {
            // Skip ahead to the Reset that begins the clause's turn.
            (state.turn, state.step) = (clause.due - 1, Step::Plays(Timing::Preparation));
            state.reset(setup, &setup.has, outcomes);
        }
        let before = state.clone();
        let weight = turn_weight(clause.due - now.turn);
        if let Err(Halt::Over(outcome)) = state.apply_due_clause(setup, outcomes, clause) {
            return value + weight * outcome_value(outcome, seat) as f64;
        }
        value += weight
            * Stakes::new(before.effective_board(setup), seat)
                .total_gain(state.effective_board(setup), false);
    }
    value
}

/// The discount for something that happens `turns_ahead` turns from now, which must be at least 1.
fn turn_weight(turns_ahead: u32) -> f64 {
    let listed = LATER_TURN_WEIGHTS.len().min(turns_ahead as usize);
    (listed..turns_ahead as usize)
        .fold(LATER_TURN_WEIGHTS[listed - 1], |weight, _| weight * LATE_TURN_DISCOUNT)
}
