//! What a list yielded in recent situations, by their digest.

use crate::game::{FewMoves, Move, MoveSet, Rng, mix};
use crate::strategy::Chosen;

const ENTRIES: usize = 1024;
/// So many clashes, and each doubling of that, make it try another multiplier.
const PATIENCE: u64 = 64;
/// No game's digest has every bit set.
const VACANT: u64 = u64::MAX;

pub struct Memo {
    /// Made when the first answer is kept: `meta` seats millions of lists that never keep one.
    entries: Option<Box<[(u64, Remembered); ENTRIES]>>,
    /// Scatters the digests over the entries.
    multiplier: u64,
    clashes: u64,
}

/// The moves that tie for best, which all have one index.
#[derive(Clone, Copy)]
pub struct Remembered {
    reason: u16,
    first: Move,
    /// As bits; none where there is no tie.
    tied_groups: u8,
}

impl Remembered {
    pub fn new(ties: impl MoveSet, reason: u16) -> Self {
        let first = ties.first();
        let tied_groups = if ties.has_several() { ties.groups_at(first.index()) } else { 0 };
        Self { reason, first, tied_groups }
    }

    #[inline]
    pub fn pick(self, rng: &mut Rng) -> Chosen {
        let choice = match self.tied_groups {
            0 => self.first,
            groups => Move::pick(self.first.index(), groups, rng),
        };
        Chosen { choice, reason: self.reason }
    }
}

impl Default for Memo {
    fn default() -> Self {
        Self { entries: None, multiplier: 0x9e37_79b9_7f4a_7c15, clashes: 0 }
    }
}

impl Memo {
    pub fn recall(&self, digest: u64) -> Option<Remembered> {
        self.at(self.home(digest), digest)
    }

    pub fn recall_displaced(&self, digest: u64) -> Option<Remembered> {
        self.at(self.home(digest) ^ 1, digest)
    }

    /// An answer that was in its place moves next door.
    pub fn keep(&mut self, digest: u64, answer: Remembered) {
        let home = self.home(digest);
        let vacant = (VACANT, Remembered::new(FewMoves::NONE, 0));
        let entries = self.entries.get_or_insert_with(|| Box::new([vacant; ENTRIES]));
        let displaced = std::mem::replace(&mut entries[home], (digest, answer));
        if displaced.0 == VACANT {
            return;
        }
        entries[home ^ 1] = displaced;
        self.clashes += 1;
        // Most lists meet so few situations that some multiplier gives each a home of its own.
        if self.clashes >= PATIENCE && self.clashes.is_power_of_two() {
            self.multiplier = mix(self.multiplier) | 1;
            entries.fill(vacant);
        }
    }

    fn home(&self, digest: u64) -> usize {
        (digest.wrapping_mul(self.multiplier) >> (64 - ENTRIES.ilog2())) as usize
    }

    fn at(&self, place: usize, digest: u64) -> Option<Remembered> {
        let (kept, answer) = self.entries.as_ref()?[place];
        (kept == digest).then_some(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_memo_may_forget_but_never_misremembers() {
        let (mut memo, mut rng, mut recalled) = (Memo::default(), Rng::from_seed(1), 0);
        for _ in 0..50_000 {
            let reason = rng.below(2 * ENTRIES as u32) as u16;
            let digest = mix(reason.into()) >> 1;
            if let Some(answer) = memo.recall(digest).or(memo.recall_displaced(digest)) {
                assert_eq!(answer.reason, reason);
                recalled += 1;
            } else {
                memo.keep(digest, Remembered::new(FewMoves::NONE, reason));
            }
        }
        assert!(recalled > 10_000 && memo.clashes > 4 * PATIENCE);
    }
}
