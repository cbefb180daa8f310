//! Positions with the scores that a network should give them. They are gathered from many games and taught in
//! random order, since those of one game are so alike that the network would learn only the latest.

use std::ops::Range;

use super::net::Net;
use crate::game::{Rng, Senses};

#[derive(Default)]
pub struct Lessons {
    marks: Vec<u16>,
    measures: Vec<(u16, f32)>,
    lessons: Vec<Lesson>,
}

struct Lesson {
    marks: Range<usize>,
    measures: Range<usize>,
    target: f32,
}

impl Lessons {
    pub fn len(&self) -> usize {
        self.lessons.len()
    }

    /// Returns its number, by which it gets its target.
    pub fn add(&mut self, senses: &Senses) -> usize {
        let (marks, measures) = (self.marks.len(), self.measures.len());
        self.marks.extend_from_slice(senses.marks());
        self.measures.extend_from_slice(senses.measures());
        self.lessons.push(Lesson {
            marks: marks..self.marks.len(),
            measures: measures..self.measures.len(),
            target: 0.5,
        });
        self.lessons.len() - 1
    }

    pub fn set_target(&mut self, lesson: usize, target: f32) {
        self.lessons[lesson].target = target;
    }

    /// Teaches them all, and forgets them.
    pub fn teach(&mut self, net: &mut Net, rate: f32, passes: u32, rng: &mut Rng) {
        for _ in 0..passes {
            for last in 1..self.lessons.len() {
                self.lessons.swap(last, rng.below(last as u32 + 1) as usize);
            }
            for Lesson { marks, measures, target } in &self.lessons {
                net.learn(&self.marks[marks.clone()], &self.measures[measures.clone()], *target, rate);
            }
        }
        self.marks.clear();
        self.measures.clear();
        self.lessons.clear();
    }
}
