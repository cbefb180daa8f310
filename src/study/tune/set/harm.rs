//! The rule that tuning leaves no card worse off than it was as written.
//!
//! The model plans edits within the limits that [`Baseline`] sets. Its forecasts can be wrong, so the search
//! also checks each judged sheet against the baseline, and withdraws the edits that are to blame for any
//! harm.
//!
//! Among builders, a card that was too close to call and was not edited may end anywhere.

use super::survey::{CardStanding, Survey};
use crate::stats::{Interval, SortByFloat, Verdict};

/// An edited card is worse off once it is beyond its limit by this share of the two surveys' margin of error. That
/// margin holds for all the cards together, so this is about one and a half standard errors.
const EDITED_SHARE_OF_NOISE: f64 = 0.5;

/// How the cards stood before any edit.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    pub survey: &'a Survey,
    /// How far from its baseline a card may be and still count as balanced.
    pub margin: f64,
}

/// A card that is worse off after the edits. Cards are positions in the sheet.
#[derive(Clone)]
pub struct Harm {
    pub card: usize,
    /// The edited cards that may be the cause, the likeliest first. There is at least one.
    pub suspects: Vec<usize>,
}

impl Baseline<'_> {
    /// How far from 0 an edit may be planned to leave its card: within the margin, or no farther out than it began.
    pub fn planning_limit(&self, standing: &CardStanding) -> f64 {
        self.edge_as_written(standing).map_or(0.0, |before| before.value.abs()).max(self.margin)
    }

    /// How far from 0 a card's measured edge may be before the card counts as worse off. The edges before and after an
    /// edit both have a margin of error. The limit allows for that, so that chance alone does not undo a good edit.
    pub fn limit(&self, standing: &CardStanding, is_edited: bool) -> f64 {
        let before = self.edge_as_written(standing);
        let noise =
            before.map_or(0.0, |before| before.half_width()).hypot(standing.imbalance.edge.half_width());
        match before {
            _ if is_edited => self.planning_limit(standing) + EDITED_SHARE_OF_NOISE * noise,
            // An edge that was hidden at first, and grows afterward, was there all along.
            Some(before) if !self.survey.hides_edges() => (before.value.abs() + noise).max(self.margin),
            _ => f64::INFINITY,
        }
    }

    fn edge_as_written(&self, standing: &CardStanding) -> Option<Interval> {
        self.survey.matching_standing(standing).map(|before| before.imbalance.edge)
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
        let before = self.survey.matching_standing(standing).map(|before| before.imbalance.verdict);
        // Fixes to the rest of its group leave such a card farther from the median. Taking them back would
        // unbalance those cards in turn, until no edit was left.
        if !is_edited && before.is_some_and(Verdict::is_unbalanced) {
            return false;
        }
        let was_balanced = before == Some(Verdict::Balanced);
        let is_unbalanced = !matches!(standing.imbalance.verdict, Verdict::Balanced | Verdict::Unclear);
        // Builders answer any edit with other builds, which moves cards that had no part in it. No one edit is to blame
        // for that, so taking edits back would go on until none was left.
        let may_drift = !is_edited && self.survey.metagame.is_some();
        (was_balanced && is_unbalanced)
            || !may_drift && standing.imbalance.edge.value.abs() > self.limit(standing, is_edited)
    }

    /// Whether the card was within the margin as written.
    pub fn was_within_the_margin(&self, standing: &CardStanding) -> bool {
        self.edge_as_written(standing).is_some_and(|before| before.value.abs() <= self.margin)
    }

    /// How much nearer to its baseline a card is than it was as written.
    fn improvement(&self, standing: &CardStanding) -> f64 {
        let before = self.edge_as_written(standing).map_or(0.0, |before| before.value);
        before.abs() - standing.imbalance.edge.value.abs()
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
        if after.has_picked_cards {
            // Picked cards compete, so weakening one makes players need others more. That is no reason to take back a fix
            // that is larger than the harm.
            suspects.retain(|it| self.improvement(it) < harmed.imbalance.edge.value.abs());
        }
        suspects.sort_highest_first(|it| {
            let before = self.edge_as_written(it).map_or(0.0, |before| before.value);
            (it.imbalance.edge.value - before).abs()
        });
        suspects.sort_by_key(|it| (it.group != harmed.group, !self.was_within_the_margin(it)));
        suspects.iter().map(|it| it.card).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::survey::{CardLocation, Imbalance};
    use super::*;
    use crate::stats::VerdictThresholds;
    use crate::study::meta::Metagame;

    /// One group of cards, each measured to within a point.
    fn survey(edges: [f64; 3]) -> Survey {
        let standing = |(card, value): (usize, f64)| {
            let edge = Interval { value, low: value - 0.01, high: value + 0.01 };
            let verdict =
                VerdictThresholds { margin: 0.05, decided: 0.5, is_withheld: false }.verdict(1.0, edge);
            CardStanding {
                card,
                name: String::new(),
                group: String::new(),
                imbalance: Imbalance { edge, verdict, to_fix: value, is_disputed: false },
                has_an_optional_drawback: false,
                edge_sensitivity: 1.0,
                pool_sensitivity: 0.0,
                is_taken: false,
                location: CardLocation { pool: 0, position: card },
            }
        };
        Survey { standings: edges.into_iter().enumerate().map(standing).collect(), ..Survey::default() }
    }

    #[test]
    fn a_fix_is_blamed_for_a_new_fault_but_not_for_an_old_one_that_it_leaves_standing_out() {
        let before = survey([-0.11, -0.04, 0.0]);
        let harmed = |after, edited: &[usize]| -> Vec<usize> {
            let harms = Baseline { survey: &before, margin: 0.05 }.harms(&survey(after), edited);
            harms.iter().map(|harm| harm.card).collect()
        };
        assert_eq!(harmed([-0.14, 0.0, -0.03], &[1]), [0; 0]);
        assert_eq!(harmed([-0.14, 0.0, -0.03], &[0, 1]), [0]);
        assert_eq!(harmed([-0.11, 0.0, -0.08], &[1]), [2]);
    }

    #[test]
    fn among_builders_an_unedited_card_is_worse_off_only_if_it_turns_from_playable_to_unbalanced() {
        let metagame = Metagame {
            pools: Vec::new(),
            evenness: None,
            decided: 1.0,
            panels: 1,
            has_chance: true,
            doubt: None,
        };
        let before = Survey { metagame: Some(metagame), ..survey([-0.11, -0.045, 0.0]) };
        let baseline = Baseline { survey: &before, margin: 0.05 };
        let harms =
            [[0.0, -0.08, 0.0], [0.0, -0.045, -0.08]].map(|after| baseline.harms(&survey(after), &[0]).len());
        assert_eq!(harms, [0, 1]);
    }

    #[test]
    fn an_edit_is_not_blamed_for_a_change_that_is_within_the_noise() {
        let before = survey([-0.11, 0.0, 0.0]);
        let baseline = Baseline { survey: &before, margin: 0.05 };
        let harms = [-0.115, -0.12].map(|edge| baseline.harms(&survey([edge, 0.0, 0.0]), &[0]).len());
        assert_eq!((harms, baseline.planning_limit(&before.standings[0])), ([0, 1], 0.11));
    }
}
