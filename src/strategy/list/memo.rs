//! What a list yielded in recent situations, by their digest.

use crate::game::{FewMoves, Move, MoveSet, Rng};
use crate::strategy::Chosen;

const ENTRIES: usize = 1024;
/// No game's digest has every bit set.
const VACANT: u64 = u64::MAX;

pub struct Memo(Box<[(u64, Answer); ENTRIES]>);

/// The moves that tie for best, which all have one index.
#[derive(Clone, Copy)]
pub struct Answer {
    reason: u16,
    first: Move,
    /// As bits; none where there is no tie.
    tied_groups: u8,
}

impl Answer {
    pub fn new(ties: impl MoveSet, reason: u16) -> Self {
        let first = ties.first();
        let tied_groups = if ties.has_several() { ties.groups_at(first.index()) } else { 0 };
        Self { reason, first, tied_groups }
    }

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
        Self(Box::new([(VACANT, Answer::new(FewMoves::NONE, 0)); ENTRIES]))
    }
}

impl Memo {
    pub fn recall(&self, digest: u64) -> Option<Answer> {
        self.at(home(digest), digest)
    }

    pub fn recall_displaced(&self, digest: u64) -> Option<Answer> {
        self.at(home(digest) ^ 1, digest)
    }

    /// An answer that was in its place moves next door.
    pub fn keep(&mut self, digest: u64, answer: Answer) {
        let displaced = std::mem::replace(&mut self.0[home(digest)], (digest, answer));
        if displaced.0 != VACANT {
            self.0[home(digest) ^ 1] = displaced;
        }
    }

    fn at(&self, place: usize, digest: u64) -> Option<Answer> {
        let (kept, answer) = self.0[place];
        (kept == digest).then_some(answer)
    }
}

fn home(digest: u64) -> usize {
    (digest.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRIES.ilog2())) as usize
}
