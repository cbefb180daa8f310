//! A buffer of training samples, each a position's features with the score that a network should give it.
//!
//! Samples are gathered from many games and trained on in random order. The samples of one game are so alike
//! that, in order, the network would fit only the latest game.

use std::ops::Range;

use super::net::Net;
use crate::game::{Rng, Senses};

/// The samples that are waiting to be trained on. All their features are stored end to end in two vectors.
#[derive(Default)]
pub struct Lessons {
    marks: Vec<u16>,
    measures: Vec<(u16, f32)>,
    lessons: Vec<Lesson>,
}

/// One sample: the ranges of its features in the buffer's vectors, and its target score from 0 to 1.
struct Lesson {
    marks: Range<usize>,
    measures: Range<usize>,
    target: f32,
}

impl Lessons {
    pub fn len(&self) -> usize {
        self.lessons.len()
    }

    /// Adds a sample with a target of ½, and returns its index for [`Self::set_target`].
    pub fn add(&mut self, features: &Senses) -> usize {
        let (binary_features, numeric_features) = (self.marks.len(), self.measures.len());
        self.marks.extend_from_slice(features.marks());
        self.measures.extend_from_slice(features.measures());
        self.lessons.push(Lesson {
            marks: binary_features..self.marks.len(),
            measures: numeric_features..self.measures.len(),
            target: 0.5,
        });
        self.lessons.len() - 1
    }

    pub fn set_target(&mut self, sample: usize, target: f32) {
        self.lessons[sample].target = target;
    }

    /// Runs `epochs` passes of stochastic gradient descent over the samples, with a shuffle before each pass,
    /// and then empties the buffer.
    pub fn teach(&mut self, network: &mut Net, learning_rate: f32, epochs: u32, rng: &mut Rng) {
        for _ in 0..epochs {
            for last in 1..self.lessons.len() {
                self.lessons.swap(last, rng.below(last as u32 + 1) as usize);
            }
            for Lesson { marks: binary_features, measures: numeric_features, target } in &self.lessons {
                network.learn(
                    &self.marks[binary_features.clone()],
                    &self.measures[numeric_features.clone()],
                    *target,
                    learning_rate,
                );
            }
        }
        self.marks.clear();
        self.measures.clear();
        self.lessons.clear();
    }
}
