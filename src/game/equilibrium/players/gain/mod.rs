//! The `gain` fact: a heuristic value of a play, in thousandths of a win. `docs/equilibrium.md` gives its
//! weights.
//!
//! Priority lists and learned agents both read it. Most plays take the fast path in `quick`, and the rest are
//! resolved in full on a copy of the state.
//!
//! The gain is a sum of differences, each weighed by the [`Stakes`] before the play. So a play that only
//! harms its side can't come out ahead, as it could if two whole positions were valued and subtracted.

mod chance_outcomes;
mod delays;
mod differences;
mod protection;
mod quick;
mod stakes;
#[cfg(test)]
mod tests;

use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::State;
use crate::game::{Halt, ManyMoves, MoveSet, MoveValues, Outcome, Seat, with_fast_bit_instructions};
use chance_outcomes::ChanceOutcomes;
use quick::ResolvedBoard;
use stakes::Stakes;

/// The gain of a play that wins the game.
pub const WIN: i64 = 1_000;

with_fast_bit_instructions! {
    /// Writes the gain of each of `plays` into `gains`. The plays share the work of weighing the stakes.
    pub fn gains(setup: &Setup, state: &State, seat: Seat, plays: ManyMoves, gains: &mut MoveValues) {
        let effective = state.effective_board(setup);
        let mut without = ResolvedBoard::new(effective);
        let may_be_quick = without.resolve_current_stack(effective);
        let stakes = Stakes::new(EffectiveBoard { board: &without.board, ..effective }, seat);
        for choice in plays.moves() {
            let play = Play::new(effective, seat, choice);
            let quick = if may_be_quick { without.gain(effective, &stakes, play) } else { None };
            gains[choice] = quick.unwrap_or_else(|| gain_by_full_resolution(&stakes, play)) as i32;
        }
    }
}

with_fast_bit_instructions! {
    /// The expected gain of `play`, found by resolving the stack with and without it under every chance
    /// outcome. The stakes `now` are used only if the stack is empty.
    fn gain_by_full_resolution(now: &Stakes, play: Play) -> i64 {
        let EffectiveBoard { setup, state, .. } = now.effective;
        let mut outcomes = ChanceOutcomes::default();
        let mut expected = 0.0;
        loop {
            let resolve = |state: &mut State, chance: &mut ChanceOutcomes| match state.resolve_stack(setup, chance) {
                Err(Halt::Over(outcome)) => Some(outcome_value(outcome, play.seat)),
                _ => None,
            };
            let (mut resolved, once_resolved);
            let (stakes, ending_without) = if state.stack.plays().is_empty() {
                (now, None)
            } else {
                resolved = state.clone();
                let ending = resolve(&mut resolved, &mut outcomes);
                once_resolved = Stakes::new(resolved.effective_board(setup), play.seat);
                (&once_resolved, ending)
            };
            let mut with = state.clone();
            with.put_on_the_stack(setup, &mut outcomes, play);
            let gain = match (ending_without, resolve(&mut with, &mut outcomes)) {
                (None, None) => {
                    let mut gain = stakes.total_gain(with.effective_board(setup), play.is_an_advantage());
                    if setup.has.delays {
                        gain += delays::gain(setup, [stakes.effective.state, &with], play.seat);
                    }
                    clamp_short_of_a_win(gain)
                }
                (without, with) => (with.unwrap_or(0) - without.unwrap_or(0)).clamp(-WIN, WIN),
            };
            expected += outcomes.probability() * gain as f64;
            if !outcomes.next_branch() {
                return round_away_from_zero(expected);
            }
        }
    }
}

/// The value to `seat` of a finished game: [`WIN`] for a win, minus that for a loss, and otherwise 0.
fn outcome_value(outcome: Outcome, seat: Seat) -> i64 {
    (i64::from(outcome.half_points(seat)) - 1) * WIN
}

/// Rounds a gain, and keeps it strictly between those of a loss and a win.
fn clamp_short_of_a_win(gain: f64) -> i64 {
    round_away_from_zero(gain).clamp(1 - WIN, WIN - 1)
}

/// Rounds away from 0, so that `gain > 0` means "helps at all". The small offset absorbs floating-point
/// error.
fn round_away_from_zero(gain: f64) -> i64 {
    (gain.abs() - 1e-6).ceil().copysign(gain) as i64
}
