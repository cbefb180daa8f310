//! What a list yielded in recent situations, by their digest.

use crate::game::{FewMoves, Move, MoveSet, Rng};
use crate::strategy::Chosen;

const ENTRIES: usize = 1024;
/// Scatters the digests over the entries.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// No game's digest has every bit set.
const VACANT: u64 = u64::MAX;

#[derive(Default)]
pub struct Memo {
    /// Made when the first answer is kept: `meta` seats millions of lists that never keep one.
    entries: Option<Box<[(u64, Remembered); ENTRIES]>>,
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

impl Memo {
    pub fn recall(&self, digest: u64) -> Option<Remembered> {
        let (kept, answer) = self.entries.as_ref()?[place(digest)];
        (kept == digest).then_some(answer)
    }

    /// In place of any other there.
    pub fn keep(&mut self, digest: u64, answer: Remembered) {
        let vacant = (VACANT, Remembered::new(FewMoves::NONE, 0));
        self.entries.get_or_insert_with(|| Box::new([vacant; ENTRIES]))[place(digest)] = (digest, answer);
    }
}

fn place(digest: u64) -> usize {
    (digest.wrapping_mul(MULTIPLIER) >> (64 - ENTRIES.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mix;

    #[test]
    fn a_crowded_memo_may_forget_but_never_misremembers() {
        let (mut memo, mut rng, mut recalled) = (Memo::default(), Rng::from_seed(1), 0);
        for _ in 0..50_000 {
            let reason = rng.below(2 * ENTRIES as u32) as u16;
            let digest = mix(reason.into()) >> 1;
            if let Some(answer) = memo.recall(digest) {
                assert_eq!(answer.reason, reason);
                recalled += 1;
            } else {
                memo.keep(digest, Remembered::new(FewMoves::NONE, reason));
            }
        }
        // With room for every answer, it would miss each only once.
        assert!(recalled > 10_000 && 50_000 - recalled > 4 * ENTRIES);
    }
}
