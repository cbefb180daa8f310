//! Gets training started in a game where random moves nearly always lead to the same result.
//!
//! A player learns from the differences between its scores. In `amber.lua` nearly every game of random moves is drawn,
//! and a cooperative game may nearly always be lost, because a win takes the same kind of move many times over. So
//! while the scores hardly differ, each seat gets **habits**: a random liking for each option, which lasts for one game.

use super::network::Input;
use crate::game::{Rng, Seat, mix};

/// The most that a habit adds to an option's logit, or takes from it.
const STRONGEST_HABIT: f32 = 6.0;
/// There are no habits while the scores have this variance or more. A duel has it if half of its games are drawn.
const AMPLE_VARIANCE: f64 = 0.125;
/// Habits fade out by this share of the training, so that the finished player doesn't count on an opponent's.
const LAST_PROGRESS: f32 = 0.8;

/// The habits of every seat in the current game.
pub struct Habits {
    /// This changes with each game.
    seed: u64,
    strength: f32,
    games: f64,
    /// The sum of one seat's scores so far, and the sum of their squares.
    sum: f64,
    sum_of_squares: f64,
}

impl Habits {
    pub fn new(seed: u64) -> Self {
        Self { seed, strength: 0.0, games: 0.0, sum: 0.0, sum_of_squares: 0.0 }
    }

    /// What is added to the logit of the option with these inputs, of which the first says which option it is.
    pub fn liking(&self, seat: Seat, option: &[Input]) -> f32 {
        let Some(&(row, _)) = option.first().filter(|_| self.strength > 0.0) else { return 0.0 };
        let mut rng = Rng::from_seed(mix(self.seed ^ seat as u64) ^ u64::from(row));
        self.strength * (2.0 * rng.unit_interval() as f32 - 1.0)
    }

    /// Takes in one seat's score, and draws the habits for the next game. `progress` runs from 0 to 1 over the training.
    pub fn end_game(&mut self, score: f32, progress: f32) {
        let score = f64::from(score);
        self.games += 1.0;
        self.sum += score;
        self.sum_of_squares += score * score;
        let (mean, mean_square) = (self.sum / self.games, self.sum_of_squares / self.games);
        let lack = (1.0 - (mean_square - mean * mean) / AMPLE_VARIANCE).max(0.0) as f32;
        self.strength = STRONGEST_HABIT * lack * (1.0 - progress / LAST_PROGRESS).max(0.0);
        self.seed = mix(self.seed);
    }
}
