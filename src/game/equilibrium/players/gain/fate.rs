//! Enumerates the outcomes of an effect's chance events, so that `gain` can take an expectation without
//! rolling.
//!
//! Each chance event stands for a uniform draw from 0 to 1, of which a branch knows only an interval. A
//! probability inside that interval splits the branch in two. An event has the same draw with the play and
//! without it (common random numbers), so a play that changes nothing gains exactly nothing.

use smallvec::SmallVec;

use crate::game::Watcher;
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::rules::actions::Chance;

/// The limit on branches. Beyond it, each chance event takes its likelier outcome.
const MOST_FATES: usize = 32;

/// Identifies a chance event by its play's height on the stack and its position among that play's chance
/// events.
type Occasion = (usize, usize);

/// One way for the chance events to fall: for each event met so far, the low and high ends of its draw.
#[derive(Clone, Default)]
struct Fate(SmallVec<[(Occasion, f64, f64); 1]>);

/// A depth-first walk over the branches, which stands in for the dice while plays resolve.
///
/// The caller resolves the plays once, weighs the result by [`Self::probability`], and repeats while
/// [`Self::next_branch`] returns true.
#[derive(Default)]
pub struct Fates {
    current: Fate,
    untried: SmallVec<[Fate; 1]>,
    splits: usize,
    /// The chance event that was met last.
    occasion: Occasion,
}

impl Fates {
    /// The probability of the current branch.
    pub fn likelihood(&self) -> f64 {
        self.current.0.iter().map(|(_, low, high)| high - low).product()
    }

    /// Moves on to an untried branch, and returns false if none is left.
    pub fn try_another(&mut self) -> bool {
        let Some(branch) = self.untried.pop() else { return false };
        self.current = branch;
        true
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
        self.current.0[known].2 = chance;
        otherwise.0[known].1 = chance;
        self.untried.push(otherwise);
        true
    }

    /// Cards drawn and discarded are only counted, so it makes no difference which they are.
    fn below(&mut self, _: u32) -> u32 {
        0
    }
}
