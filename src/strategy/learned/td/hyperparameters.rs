//! The hyperparameters of training, with a set of values for each kind of game. `TdTrainer` chooses the
//! set. Changing any value changes the trained networks, and so the learner's revision.

use super::Network;
use crate::game::{Game, Rng};

/// The settings of TD(λ) training. A pair of values is a linear schedule, from the start of training to its
/// end.
#[derive(Clone, Copy)]
pub struct Hyperparameters {
    /// The input weights start uniformly distributed within ± this value.
    initial_weight_range: f32,
    /// The step size of gradient descent.
    learning_rate: [f32; 2],
    /// The probability of an exploring move, chosen at random (ε-greedy exploration).
    exploration_rate: [f32; 2],
    /// The most noise that is added to each move's expected score during training, in an even position. The
    /// noise makes the network try all of the moves that are close to the best.
    pub training_move_noise: f32,
    /// The most noise that is added to each move's expected score after training, in an even position.
    pub move_noise: f32,
    /// The λ of TD(λ): how far a move is judged by later results, and not by the next position alone.
    pub lambda: f32,
    /// The share of games that stop as soon as a seat expects more than [`Self::EARLY_STOP_SCORE`]. The other
    /// games are played out, which keeps such expectations calibrated.
    pub early_stop_rate: f64,
    /// The fraction by which each move shrinks a later result toward a draw, so that the network prefers to
    /// win soon and to lose late.
    pub discount_toward_draw: f32,
    /// A game that may stop early also stops once a seat has made more than this many moves.
    pub max_moves: usize,
    /// A game that takes more work than this counts as several games, which bounds the training time of long
    /// games. Work is roughly the number of features evaluated.
    pub work_per_game: u64,
}

impl Hyperparameters {
    /// The expected score above which a game counts as decided.
    pub const EARLY_STOP_SCORE: f32 = 0.9;

    /// The hyperparameters of `expert` for a game. A game of perfect information gets its own, because it is
    /// long, varies only through exploration, and is decided well before its end.
    pub fn for_game(game: &impl Game) -> Self {
        if game.perfect_information().is_some() {
            Self {
                initial_weight_range: 0.05,
                learning_rate: [0.04, 0.0005],
                exploration_rate: [0.07, 0.02],
                training_move_noise: 0.05,
                move_noise: 0.0,
                lambda: 0.85,
                early_stop_rate: 0.8,
                discount_toward_draw: 0.002,
                max_moves: 110,
                work_per_game: 90_000,
            }
        } else {
            Self {
                initial_weight_range: 0.15,
                learning_rate: [0.08, 0.002],
                exploration_rate: [0.15, 0.02],
                training_move_noise: 0.1,
                move_noise: 0.0,
                lambda: 0.7,
                early_stop_rate: 0.0,
                discount_toward_draw: 0.0,
                max_moves: usize::MAX,
                work_per_game: u64::MAX,
            }
        }
    }

    /// The hyperparameters of a value network that only watches games. A game that they were not tuned for gets
    /// smaller first weights and smaller steps.
    pub fn for_an_estimator(game: &impl Game) -> Self {
        let usual = Self::for_game(game);
        if game.description().conventions.has_a_tuned_learner {
            usual
        } else {
            Self { initial_weight_range: 0.05, learning_rate: [0.02, 0.0005], ..usual }
        }
    }

    /// Adjusts the hyperparameters for `exploiter`. Preferring to lose late leads an exploiter to ways of not
    /// losing at all, and it must play long games out to find those.
    pub fn for_an_exploiter(self) -> Self {
        Self {
            training_move_noise: 0.0,
            discount_toward_draw: 0.003,
            max_moves: usize::MAX,
            work_per_game: u64::MAX,
            ..self
        }
    }

    /// Adds move noise for sides that are built from a pool, which meet the same few positions game after
    /// game. If each network always settled a close choice in its own way, the members of the ensemble would
    /// disagree on a matchup twice as much.
    pub fn for_built_sides(self) -> Self {
        Self { training_move_noise: 0.05, move_noise: 0.05, ..self }
    }

    pub fn untrained_network(self, inputs: usize, rng: &mut Rng) -> Network {
        Network::new(inputs, self.initial_weight_range, rng)
    }

    /// The learning rate at `progress`, which runs from 0 to 1 over the whole training.
    pub fn learning_rate(self, progress: f32) -> f32 {
        interpolate(self.learning_rate, progress)
    }

    /// The exploration rate at `progress`, which runs from 0 to 1 over the whole training.
    pub fn exploration_rate(self, progress: f32) -> f64 {
        interpolate(self.exploration_rate, progress).into()
    }
}

fn interpolate([first, last]: [f32; 2], progress: f32) -> f32 {
    first + (last - first) * progress
}
