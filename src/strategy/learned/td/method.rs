//! The hyperparameters of training, with a set of values for each kind of game. `TdTrainer` chooses the
//! set. Changing any value changes the trained networks, and so the learner's `REVISION`.

use super::Net;
use crate::game::{Game, Rng};

/// The settings of TD(λ) training. A pair of values is a linear schedule, from the start of training to its
/// end.
#[derive(Clone, Copy)]
pub struct Method {
    /// The input weights start uniformly distributed within ± this value.
    spread: f32,
    /// The step size of gradient descent.
    rate: [f32; 2],
    /// The probability of an exploring move, chosen at random (ε-greedy exploration).
    trials: [f32; 2],
    /// The most noise that is added to each move's expected score during training, in an even position. The
    /// noise makes the network try all of the moves that are close to the best.
    pub close_in_practice: f32,
    /// The most noise that is added to each move's expected score after training, in an even position.
    pub close: f32,
    /// The λ of TD(λ): how far a move is judged by later results, and not by the next position alone.
    pub lambda: f32,
    /// The number of passes over each batch of samples. A script's games cost far more than learning from
    /// them, so scripts get more passes.
    pub passes: u32,
    /// The share of games that stop as soon as a seat expects more than [`Self::EARLY_STOP_SCORE`]. The other
    /// games are played out, which keeps such expectations calibrated.
    pub cut_short: f64,
    /// The fraction by which each move shrinks a later result toward a draw, so that the network prefers to
    /// win soon and to lose late.
    pub impatience: f32,
    /// A game that may stop early also stops once a seat has made more than this many moves.
    pub most_moves: usize,
    /// A game that takes more work than this counts as several games, which bounds the training time of long
    /// games. Work is roughly the number of features evaluated.
    pub work_per_game: u64,
}

impl Method {
    /// The expected score above which a game counts as decided.
    pub const SURE: f32 = 0.9;

    /// The hyperparameters of `expert` for a game. A game of perfect information gets its own, because it is
    /// long, varies only through exploration, and is decided well before its end.
    pub fn of(game: &impl Game) -> Self {
        if game.open().is_some() {
            Self {
                spread: 0.05,
                rate: [0.04, 0.0005],
                trials: [0.07, 0.02],
                close_in_practice: 0.05,
                close: 0.0,
                lambda: 0.85,
                passes: 1,
                cut_short: 0.8,
                impatience: 0.002,
                most_moves: 110,
                work_per_game: 90_000,
            }
        } else if !game.description().conventions.has_own_hyperparameters {
            Self {
                spread: 0.05,
                rate: [0.02, 0.0005],
                trials: [0.1, 0.02],
                close_in_practice: 0.0,
                close: 0.0,
                lambda: 0.9,
                passes: 2,
                cut_short: 0.0,
                impatience: 0.0,
                most_moves: usize::MAX,
                work_per_game: 2_500,
            }
        } else {
            Self {
                spread: 0.15,
                rate: [0.08, 0.002],
                trials: [0.15, 0.02],
                close_in_practice: 0.1,
                close: 0.0,
                lambda: 0.7,
                passes: 1,
                cut_short: 0.0,
                impatience: 0.0,
                most_moves: usize::MAX,
                work_per_game: u64::MAX,
            }
        }
    }

    /// Adjusts the hyperparameters for `exploiter`. Preferring to lose late leads an exploiter to ways of not
    /// losing at all, and it must play long games out to find those.
    pub fn for_an_exploiter(self, game: &impl Game) -> Self {
        let is_limited = game.description().conventions.training_is_scaled_by_work;
        let work_per_game = if is_limited { self.work_per_game } else { u64::MAX };
        Self { close_in_practice: 0.0, impatience: 0.003, most_moves: usize::MAX, work_per_game, ..self }
    }

    /// Adds move noise for sides that are built from a pool, which meet the same few positions game after
    /// game. If each network always settled a close choice in its own way, the members of the ensemble would
    /// disagree on a matchup twice as much.
    pub fn for_built_sides(self) -> Self {
        Self { close_in_practice: 0.05, close: 0.05, ..self }
    }

    pub fn untaught(self, inputs: usize, rng: &mut Rng) -> Net {
        Net::new(inputs, self.spread, rng)
    }

    /// The learning rate at `progress`, which runs from 0 to 1 over the whole training.
    pub fn rate(self, progress: f32) -> f32 {
        between(self.rate, progress)
    }

    /// The exploration rate at `progress`, which runs from 0 to 1 over the whole training.
    pub fn trials(self, progress: f32) -> f64 {
        between(self.trials, progress).into()
    }
}

fn between([first, last]: [f32; 2], progress: f32) -> f32 {
    first + (last - first) * progress
}
