//! The learning method that trains a small value network by TD(λ), and plays the move that it scores highest.
//!
//! [`TdTrainer`] is the way in, and the network's type stays inside this folder. `feel` fits the same kind of
//! network to positions, through a [`ValueEstimator`].

mod estimator;
mod evaluator;
mod hyperparameters;
mod look_ahead;
mod network;
mod samples;
mod training;

use super::{Model, Policy, Trainer, TrainingLength, TrainingOpponents, TrainingPlan, TrainingWatcher};
use crate::error::Result;
use crate::game::{Game, Move, Rng, View};
pub use estimator::ValueEstimator;
use evaluator::MoveEvaluator;
use hyperparameters::Hyperparameters;
use network::Network;

/// Trains value networks for one game by TD(λ).
pub struct TdTrainer {
    /// The hyperparameters of `expert`. Those of `exploiter` are derived from them.
    hyperparameters: Hyperparameters,
}

impl TdTrainer {
    /// `has_built_sides` says whether the sides are built from a pool, as in `meta`.
    pub fn new(game: &impl Game, has_built_sides: bool) -> Self {
        let usual = Hyperparameters::for_game(game);
        Self { hyperparameters: if has_built_sides { usual.for_built_sides() } else { usual } }
    }

    fn model<G: Game>(&self, network: Network) -> Box<dyn Model<G>> {
        Box::new(TdModel { network, move_noise: self.hyperparameters.move_noise })
    }
}

impl<G: Game> Trainer<G> for TdTrainer {
    fn method_name(&self) -> &'static str {
        "td-lambda"
    }

    /// A game's trainers differ only in whether the sides are built, and the move noise shows that.
    fn settings_key(&self) -> u128 {
        self.hyperparameters.move_noise.to_bits().into()
    }

    fn train(
        &self,
        plan: &TrainingPlan<G>,
        member: usize,
        length: TrainingLength,
        watcher: TrainingWatcher,
    ) -> Result<Option<Box<dyn Model<G>>>> {
        let hyperparameters = match plan.opponents {
            TrainingOpponents::Pool(_) => self.hyperparameters,
            TrainingOpponents::Fixed(..) => self.hyperparameters.for_an_exploiter(),
        };
        let network =
            training::train_network(plan, hyperparameters, member, length.games(), watcher.keep_going)?;
        Ok(network.map(|network| self.model(network)))
    }

    fn load(&self, bytes: &[u8]) -> Option<Box<dyn Model<G>>> {
        Network::from_bytes(bytes).map(|network| self.model(network))
    }
}

/// A trained value network.
struct TdModel {
    network: Network,
    /// The noise that `expert` plays with. See [`Hyperparameters::move_noise`].
    move_noise: f32,
}

impl<G: Game> Model<G> for TdModel {
    fn policy(&self, is_exploiter: bool) -> Box<dyn Policy<G> + '_> {
        Box::new(TdPolicy {
            model: self,
            is_exploiter,
            evaluator: MoveEvaluator::default(),
            expected_score: 0.5,
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.network.to_bytes()
    }
}

/// Chooses moves by a value network's scores.
struct TdPolicy<'a> {
    model: &'a TdModel,
    /// An exploiter always makes the move that scores highest, with no masking, noise or look-ahead.
    is_exploiter: bool,
    evaluator: MoveEvaluator,
    expected_score: f32,
}

impl<G: Game> Policy<G> for TdPolicy<'_> {
    fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        let TdModel { network, move_noise } = self.model;
        let (choice, expected_score) = if self.is_exploiter {
            self.evaluator.best(network, view, rng)
        } else if *move_noise > 0.0 {
            self.evaluator.best_for_expert(network, view, *move_noise, rng)
        } else {
            look_ahead::choose(&mut self.evaluator, network, view, rng)
        };
        self.expected_score = expected_score;
        choice
    }

    fn expected_score(&self) -> f32 {
        self.expected_score
    }

    fn evaluate(&mut self, view: View<G>) -> &[(Move, f32)] {
        self.evaluator.evaluate(&self.model.network, view)
    }
}

/// A model with random weights. It responds to every input, so a leak of hidden information would show.
#[cfg(test)]
pub fn random_model<G: Game>() -> &'static dyn Model<G> {
    use std::sync::LazyLock;
    static MODEL: LazyLock<TdModel> = LazyLock::new(|| TdModel {
        network: Network::new(network::MAX_INPUTS, 0.15, &mut Rng::from_seed(1)),
        move_noise: 0.0,
    });
    &*MODEL
}
