//! Walks through the ways that an effect's chances could fall, in place of rolling them.
//!
//! Each chance has a luck from 0 to 1, of which a fate knows only a span. Asking about a point inside the
//! span splits the fate in two. The same chance has the same luck with the play and without it, so a play
//! that changes nothing gains exactly nothing.

use smallvec::SmallVec;

use crate::game::Watcher;
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::rules::actions::Chance;

/// Beyond so many fates, a chance falls the likelier way.
const MOST_FATES: usize = 32;

/// A play's height on the stack, and how many chances it has met before.
type Occasion = (usize, usize);

#[derive(Clone, Default)]
struct Fate(SmallVec<[(Occasion, f64, f64); 1]>);

#[derive(Default)]
pub struct Fates {
    current: Fate,
    untried: SmallVec<[Fate; 1]>,
    splits: usize,
    occasion: Occasion,
}

impl Fates {
    pub fn likelihood(&self) -> f64 {
        self.current.0.iter().map(|(_, low, high)| high - low).product()
    }

    pub fn try_another(&mut self) -> bool {
        self.untried.pop().map(|fate| self.current = fate).is_some()
    }
}

impl Watcher<Equilibrium> for Fates {}

impl Chance for Fates {
    fn begin(&mut self, height: usize) {
        self.occasion = (height, 0);
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.occasion.1 += 1;
        let spans = &mut self.current.0;
        let known = spans.iter().position(|(occasion, ..)| *occasion == self.occasion).unwrap_or_else(|| {
            spans.push((self.occasion, 0.0, 1.0));
            spans.len() - 1
        });
        let (_, low, high) = spans[known];
        if chance <= low || chance >= high || self.splits + 1 == MOST_FATES {
            return chance > (low + high) / 2.0;
        }
        self.splits += 1;
        let mut otherwise = self.current.clone();
        (self.current.0[known].2, otherwise.0[known].1) = (chance, chance);
        self.untried.push(otherwise);
        true
    }

    /// Cards drawn and discarded are only counted, so it makes no difference which they are.
    fn below(&mut self, _: u32) -> u32 {
        0
    }
}
