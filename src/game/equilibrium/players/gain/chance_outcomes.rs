//! Enumerates the outcomes of an effect's chance events, so that `gain` can take an expectation without
//! rolling.
//!
//! Each chance event stands for a uniform draw from 0 to 1, of which a branch knows only an interval. A
//! probability inside that interval splits the branch in two. An event has the same draw with the play and
//! without it (common random numbers), so a play that changes nothing gains exactly nothing.

use smallvec::SmallVec;

use crate::game::Observer;
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::rules::actions::ChanceSource;

/// The limit on branches. Beyond it, each chance event takes its likelier outcome.
const MAX_BRANCHES: usize = 32;

/// Identifies a chance event by its play's height on the stack and its position among that play's chance
/// events.
type ChanceEventId = (usize, usize);

/// One way for the chance events to fall: for each event met so far, the low and high ends of its draw.
#[derive(Clone, Default)]
struct Branch(SmallVec<[(ChanceEventId, f64, f64); 1]>);

/// A depth-first walk over the branches, which stands in for the dice while plays resolve.
///
/// The caller resolves the plays once, weighs the result by [`Self::probability`], and repeats while
/// [`Self::next_branch`] returns true.
#[derive(Default)]
pub struct ChanceOutcomes {
    current: Branch,
    untried: SmallVec<[Branch; 1]>,
    splits: usize,
    /// The chance event that was met last.
    event: ChanceEventId,
}

impl ChanceOutcomes {
    /// The probability of the current branch.
    pub fn probability(&self) -> f64 {
        self.current.0.iter().map(|(_, low, high)| high - low).product()
    }

    /// Moves on to an untried branch, and returns false if none is left.
    pub fn next_branch(&mut self) -> bool {
        let Some(branch) = self.untried.pop() else { return false };
        self.current = branch;
        true
    }
}

impl Observer<Equilibrium> for ChanceOutcomes {}

impl ChanceSource for ChanceOutcomes {
    fn begin(&mut self, height: usize) {
        self.event = (height, 0);
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.event.1 += 1;
        let spans = &mut self.current.0;
        let known = spans.iter().position(|(occasion, ..)| *occasion == self.event).unwrap_or_else(|| {
            spans.push((self.event, 0.0, 1.0));
            spans.len() - 1
        });
        let (_, low, high) = spans[known];
        if chance <= low || chance >= high || self.splits + 1 == MAX_BRANCHES {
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
