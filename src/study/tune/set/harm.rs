//! The rule that tuning leaves no card worse off than it was as written.
//!
//! The model plans edits within the limits that [`Baseline`] sets. Its forecasts can be wrong, so the search
//! also checks each judged sheet against the baseline, and withdraws the edits that are to blame for any
//! harm.

use super::survey::{CardStanding, Survey};
use crate::stats::{SortByFloat, Verdict};

/// How the cards stood before any edit.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    pub survey: &'a Survey,
    /// How far from its baseline a card may be and still count as balanced.
    pub margin: f64,
}

/// A card that is worse off after the edits. Cards are positions in the sheet.
pub struct Harm {
    pub card: usize,
    /// The edited cards that may be the cause, the likeliest first. There is at least one.
    pub suspects: Vec<usize>,
}

impl Baseline<'_> {
    /// How far from 0 a card's edge may be before the card counts as worse off. An edited card may end
    /// anywhere within the margin, or no farther out than it began. Any other card may also differ by the
    /// noise of the two surveys.
    pub fn limit(&self, standing: &CardStanding, is_edited: bool) -> f64 {
        let before = self.survey.matching_standing(standing).map(|before| before.imbalance.edge);
        if is_edited {
            return before.map_or(self.margin, |before| before.value.abs().max(self.margin));
        }
        match before {
            // An edge that was hidden at first, and grows afterward, was there all along.
            Some(before) if !self.survey.hides_edges() => {
                let noise = before.half_width().hypot(standing.imbalance.edge.half_width());
                (before.value.abs() + noise).max(self.margin)
            }
            _ => f64::INFINITY,
        }
    }

    /// The cards that are worse off in `after`, a survey of the sheet in which the cards of `edited` were
    /// changed.
    pub fn harms(&self, after: &Survey, edited: &[usize]) -> Vec<Harm> {
        let worse_off = after.standings.iter().filter(|it| self.is_worse_off(it, edited.contains(&it.card)));
        worse_off
            .map(|standing| Harm { card: standing.card, suspects: self.suspects(standing, after, edited) })
            .filter(|harm| !harm.suspects.is_empty())
            .collect()
    }

    fn is_worse_off(&self, standing: &CardStanding, is_edited: bool) -> bool {
        let was_balanced = self
            .survey
            .matching_standing(standing)
            .is_some_and(|before| before.imbalance.verdict == Verdict::Balanced);
        let is_unbalanced = !matches!(standing.imbalance.verdict, Verdict::Balanced | Verdict::Unclear);
        (was_balanced && is_unbalanced)
            || standing.imbalance.edge.value.abs() > self.limit(standing, is_edited)
    }

    fn was_within_the_margin(&self, standing: &CardStanding) -> bool {
        self.survey
            .matching_standing(standing)
            .is_some_and(|before| before.imbalance.edge.value.abs() <= self.margin)
    }

    /// An edited card is its own suspect. For any other card, the edits in its group come first, since they
    /// move the median that it is judged against, and among those the edits to cards that needed none.
    fn suspects(&self, harmed: &CardStanding, after: &Survey, edited: &[usize]) -> Vec<usize> {
        if edited.contains(&harmed.card) {
            return vec![harmed.card];
        }
        let mut suspects: Vec<_> = after.standings.iter().filter(|it| edited.contains(&it.card)).collect();
        if !self.was_within_the_margin(harmed) {
            // Fixing one card lets another card's old fault decide more games. The fix is not to blame for
            // that fault.
            suspects.retain(|it| it.group == harmed.group && self.was_within_the_margin(it));
        }
        suspects.sort_highest_first(|it| {
            let before = self.survey.matching_standing(it).map_or(0.0, |before| before.imbalance.edge.value);
            (it.imbalance.edge.value - before).abs()
        });
        suspects.sort_by_key(|it| (it.group != harmed.group, !self.was_within_the_margin(it)));
        suspects.iter().map(|it| it.card).collect()
    }
}
