//! Estimates one seat's expected score from a position, whichever strategies play. The `feel` command fits an
//! estimator by TD(λ) to games that it only watches.

use super::hyperparameters::Hyperparameters;
use super::network::{MAX_INPUTS, Network};
use super::samples::SampleBuffer;
use crate::game::{Features, Game, Rng};

/// The λ of TD(λ): how much a position's target depends on later results, rather than on the next estimate
/// alone.
const LAMBDA: f32 = 0.7;

/// One seat's value network, and the samples that it is yet to be trained on.
pub struct ValueEstimator {
    hyperparameters: Hyperparameters,
    network: Network,
    samples: SampleBuffer,
}

impl ValueEstimator {
    /// An untrained estimator for a game with this number of numbered inputs. A game without any has inputs with keys.
    pub fn new(game: &impl Game, inputs: usize, rng: &mut Rng) -> Self {
        let hyperparameters = Hyperparameters::for_an_estimator(game);
        let inputs = if inputs == 0 { MAX_INPUTS } else { inputs };
        Self {
            hyperparameters,
            network: hyperparameters.untrained_network(inputs, rng),
            samples: SampleBuffer::default(),
        }
    }

    /// The expected score, from 0 to 1, of the position with these features.
    pub fn estimate(&self, features: &Features) -> f32 {
        self.network.forward(&mut self.network.hidden_bias(), features.binary(), &features.folded(MAX_INPUTS))
    }

    /// Keeps a position of the current game as a training sample.
    pub fn add_sample(&mut self, features: &Features) {
        self.samples.add(features.binary(), &features.folded(MAX_INPUTS));
    }

    /// The number of samples that are waiting to be trained on.
    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    /// Sets the TD(λ) targets of the samples from the game that has just ended with `final_score`.
    /// `estimates` holds the estimates that were made for those samples.
    pub fn set_targets(&mut self, estimates: impl DoubleEndedIterator<Item = f32>, final_score: f32) {
        let mut target = final_score;
        for (sample, estimate) in (0..self.samples.len()).rev().zip(estimates.rev()) {
            self.samples.set_target(sample, target);
            target = LAMBDA * target + (1.0 - LAMBDA) * estimate;
        }
    }

    /// Trains on the waiting samples once, and drops them. `progress` runs from 0 to 1 over the whole fit.
    pub fn train(&mut self, progress: f32, rng: &mut Rng) {
        self.samples.train_and_clear(&mut self.network, self.hyperparameters.learning_rate(progress), rng);
    }
}
