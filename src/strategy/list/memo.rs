//! A direct-mapped cache of a priority list's answers. The key is the game's digest of a position: the few
//! bits that determine the legal moves and every fact that the list reads. `run` looks here before it
//! executes any line.

use crate::game::{FewMoves, Move, MoveSet, Rng};
use crate::strategy::ChosenMove;

const ENTRIES: usize = 1024;
/// The multiplier of Fibonacci hashing, which scatters the digests over the entries.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// The digest of an empty entry. No game's digest has every bit set.
const VACANT: u64 = u64::MAX;

/// A fixed-size cache from digests to answers.
#[derive(Default)]
pub struct Memo {
    /// Allocated on the first insertion, because `meta` seats millions of lists that never cache an answer.
    entries: Option<Box<[(u64, CachedAnswer); ENTRIES]>>,
}

/// The moves that tie for best, which all have one index, and the reason of the line that chose them.
#[derive(Clone, Copy)]
pub struct CachedAnswer {
    reason: u16,
    first: Move,
    /// The groups of the tied moves, as bits. This is 0 where there is no tie.
    tied_groups: u8,
}

impl CachedAnswer {
    pub fn new(ties: impl MoveSet, reason: u16) -> Self {
        let first = ties.first();
        let tied_groups = if ties.has_several() { ties.groups_at(first.index()) } else { 0 };
        Self { reason, first, tied_groups }
    }

    /// Draws one of the tied moves. Where there is no tie, no random number is used.
    #[inline]
    pub fn pick(self, rng: &mut Rng) -> ChosenMove {
        let choice = match self.tied_groups {
            0 => self.first,
            groups => Move::pick(self.first.index(), groups, rng),
        };
        ChosenMove { choice, reason: self.reason }
    }
}

impl Memo {
    pub fn get(&self, digest: u64) -> Option<CachedAnswer> {
        let (stored_digest, answer) = self.entries.as_ref()?[slot_of(digest)];
        (stored_digest == digest).then_some(answer)
    }

    /// Stores an answer, and evicts any other answer in its slot.
    pub fn insert(&mut self, digest: u64, answer: CachedAnswer) {
        let vacant = (VACANT, CachedAnswer::new(FewMoves::NONE, 0));
        self.entries.get_or_insert_with(|| Box::new([vacant; ENTRIES]))[slot_of(digest)] = (digest, answer);
    }
}

fn slot_of(digest: u64) -> usize {
    (digest.wrapping_mul(MULTIPLIER) >> (64 - ENTRIES.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mix;

    #[test]
    fn a_full_memo_evicts_entries_but_never_returns_a_wrong_answer() {
        let mut memo = Memo::default();
        let mut rng = Rng::from_seed(1);
        let mut hits = 0;
        for _ in 0..50_000 {
            let reason = rng.below(2 * ENTRIES as u32) as u16;
            let digest = mix(reason.into()) >> 1;
            if let Some(answer) = memo.get(digest) {
                assert_eq!(answer.reason, reason);
                hits += 1;
            } else {
                memo.insert(digest, CachedAnswer::new(FewMoves::NONE, reason));
            }
        }
        // A cache with room for every answer would miss each only once, so more misses show evictions.
        assert!(hits > 10_000 && 50_000 - hits > 4 * ENTRIES);
    }
}
