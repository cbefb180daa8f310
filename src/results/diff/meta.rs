//! What moved between two results of `meta`.

use super::{MovedCards, are_played_alike};
use crate::results::edits::Edits;
use crate::results::inputs::{self, Difference};
use crate::results::kept_meta::KeptMeta;
use crate::stats::Interval;

pub struct MetaDiff<'a> {
    pub old: &'a KeptMeta,
    pub new: &'a KeptMeta,
    pub inputs: Vec<Difference>,
    pub edits: Edits,
    pub cards: MovedCards<'a>,
}

impl<'a> MetaDiff<'a> {
    pub fn new(old: &'a KeptMeta, new: &'a KeptMeta) -> Self {
        let (edits, inputs) = (Edits::between_metas(old, new), inputs::differences(&old.run, &new.run));
        Self { old, new, inputs, cards: MovedCards::of_metas([old, new], &edits), edits }
    }

    pub fn is_played_alike(&self) -> bool {
        are_played_alike([self.old, self.new].map(|meta| &meta.run.outline))
    }

    /// The first pool, with its old score and its new, where that moved beyond noise.
    pub fn moved_score(&self) -> Option<(&str, [Interval; 2])> {
        let ((was, old), (pool, new)) = self.old.score.as_ref().zip(self.new.score.as_ref())?;
        let [old, new] = [old.interval(), new.interval()];
        (was == pool && new.less(old).excludes_zero()).then_some((pool, [old, new]))
    }

    pub fn has_any_moved(&self) -> bool {
        self.cards.has_any_moved() || self.moved_score().is_some()
    }
}
