//! Compares two results of `meta`: which inputs differ, which cards moved, and whether the gap between the
//! pools changed. `diff` and a repeated `meta` print this.

use indexmap::IndexSet;

use super::{Flip, MovedCards, have_same_strategies};
use crate::results::edits::CardEdits;
use crate::results::inputs::{self, Difference};
use crate::results::stored_meta::StoredMeta;
use crate::stats::{Interval, Verdict};

/// What differs between an old result of `meta` and a new one.
pub struct MetaDiff<'a> {
    pub old: &'a StoredMeta,
    pub new: &'a StoredMeta,
    pub inputs: Vec<Difference>,
    pub edits: CardEdits,
    pub cards: MovedCards<'a>,
}

impl<'a> MetaDiff<'a> {
    pub fn new(old: &'a StoredMeta, new: &'a StoredMeta) -> Self {
        let edits = CardEdits::between_metas(old, new);
        let inputs = inputs::differences(&old.run, &new.run);
        Self { old, new, inputs, cards: MovedCards::of_metas([old, new], &edits), edits }
    }

    /// Whether both results were played by strategies of the same names.
    pub fn has_same_strategies(&self) -> bool {
        have_same_strategies([self.old, self.new].map(|meta| &meta.run.spec))
    }

    /// The first pool's name with its old score and its new one, where that score changed by more than noise.
    pub fn moved_score(&self) -> Option<(&str, [Interval; 2])> {
        let ((old_pool, old), (pool, new)) = self.old.score.as_ref().zip(self.new.score.as_ref())?;
        let [old, new] = [old.interval(), new.interval()];
        (old_pool == pool && new.minus(old).excludes_zero()).then_some((pool, [old, new]))
    }

    /// The cards, and then the first pool, that went from one definite verdict to another.
    pub fn flips(&self) -> IndexSet<Flip<'a>> {
        self.cards.flips().chain(self.pool_flip()).collect()
    }

    /// `meta.json` doesn't say how many games had a winner, so the pools are judged by their win rate alone.
    fn pool_flip(&self) -> Option<Flip<'a>> {
        let judged = |meta: &'a StoredMeta| {
            let (pool, score) = meta.score.as_ref()?;
            let verdict = meta.run.spec.judging_at(0).verdict(1.0, score.interval().shifted(-0.5));
            (verdict != Verdict::Unclear).then_some((pool, verdict.name()))
        };
        let ((old_pool, old), (name, new)) = judged(self.old).zip(judged(self.new))?;
        (old_pool == name && old != new).then_some(Flip { name, old, new })
    }

    pub fn has_any_moved(&self) -> bool {
        self.cards.has_any_moved() || self.moved_score().is_some()
    }
}
