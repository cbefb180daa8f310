//! A buffer of training samples, each a position's features with the score that a network should give it.
//!
//! Samples are gathered from many games and trained on in random order. The samples of one game are so alike
//! that, in order, the network would fit only the latest game.

use std::ops::Range;

use super::network::Network;
use crate::game::Rng;

/// The samples that are waiting to be trained on. All their features are stored end to end in two vectors.
#[derive(Default)]
pub struct SampleBuffer {
    binary_features: Vec<u16>,
    numeric_features: Vec<(u16, f32)>,
    samples: Vec<Sample>,
}

/// One sample: the ranges of its features in the buffer's vectors, and its target score from 0 to 1.
struct Sample {
    binary_features: Range<usize>,
    numeric_features: Range<usize>,
    target: f32,
}

impl SampleBuffer {
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// Adds a sample with a target of ½, and returns its index for [`Self::set_target`].
    pub fn add(&mut self, binary: &[u16], numeric: &[(u16, f32)]) -> usize {
        let (binary_features, numeric_features) = (self.binary_features.len(), self.numeric_features.len());
        self.binary_features.extend_from_slice(binary);
        self.numeric_features.extend_from_slice(numeric);
        self.samples.push(Sample {
            binary_features: binary_features..self.binary_features.len(),
            numeric_features: numeric_features..self.numeric_features.len(),
            target: 0.5,
        });
        self.samples.len() - 1
    }

    pub fn set_target(&mut self, sample: usize, target: f32) {
        self.samples[sample].target = target;
    }

    /// Shuffles the samples, runs one pass of stochastic gradient descent over them, and then empties the buffer.
    pub fn train_and_clear(&mut self, network: &mut Network, learning_rate: f32, rng: &mut Rng) {
        for last in 1..self.samples.len() {
            self.samples.swap(last, rng.below(last as u32 + 1) as usize);
        }
        for Sample { binary_features, numeric_features, target } in &self.samples {
            network.learn(
                &self.binary_features[binary_features.clone()],
                &self.numeric_features[numeric_features.clone()],
                *target,
                learning_rate,
            );
        }
        self.binary_features.clear();
        self.numeric_features.clear();
        self.samples.clear();
    }
}
