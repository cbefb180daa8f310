//! Works out what each card should cost, on the scale of the designer's own `cost` column.
//!
//! A Theil-Sen line relates the cards' edges to their costs, and a fair cost is read off that line. The costs
//! give a scale only where costlier cards are clearly stronger. `rate` fits one line for each card type of
//! each pool.

use std::collections::BTreeMap;

use float_ord::FloatOrd;

use crate::stats::{Interval, median};

/// Slopes are taken among this many cards at most, as the number of pairs grows with the square.
const MAX_COMPARED: usize = 300;
/// The z of a one-sided test at the 5% level.
const ONE_SIDED_Z: f64 = 1.645;
/// Fewer cards than this may lie along a line by chance.
const MIN_CARDS_ALONG_A_LINE: usize = 5;

/// The line along which edge rises with cost, among the cards of one type. The line rests on medians, so a
/// mispriced card doesn't move it.
pub struct CostScale {
    edge_at_no_cost: f64,
    edge_per_cost: f64,
}

impl CostScale {
    /// Fits the line to each card's `(cost, edge)`. Returns `None` where the costs give no scale: the line
    /// rises by no more than `margin` from the cheapest card to the costliest, or the rise may be chance.
    pub fn fit(cards: &[(f64, f64)], margin: f64) -> Option<Self> {
        let step = cards.len().div_ceil(MAX_COMPARED).max(1);
        let compared: Vec<(f64, f64)> = cards.iter().copied().step_by(step).collect();
        let mut slopes = Vec::new();
        for (cost, edge) in &compared {
            let costlier = compared.iter().filter(|(other, _)| other > cost);
            slopes.extend(costlier.map(|(other_cost, other_edge)| (other_edge - edge) / (other_cost - cost)));
        }
        if slopes.is_empty() {
            return None;
        }
        let edge_per_cost = median(slopes.iter().copied());
        let edge_at_no_cost = median(cards.iter().map(|(cost, edge)| edge - edge_per_cost * cost));
        let scale = Self { edge_at_no_cost, edge_per_cost };

        let costs = || cards.iter().map(|(cost, _)| *cost);
        let rise = edge_per_cost * (costs().fold(f64::MIN, f64::max) - costs().fold(f64::MAX, f64::min));
        let is_clear = passes_kendalls_test(&compared, &slopes) || scale.fits_closely(&compared, rise);
        (rise.is_finite() && rise > margin && is_clear).then_some(scale)
    }

    /// Whether four cards in five, with three or more different costs, lie within an eighth of the `rise` of
    /// the line. Among a handful of cards, one that is mispriced would hide even an exact scale from
    /// Kendall's test.
    fn fits_closely(&self, cards: &[(f64, f64)], rise: f64) -> bool {
        let is_close = |(cost, edge): &(f64, f64)| (edge - self.edge_bought_by(*cost)).abs() <= rise / 8.0;
        let close: Vec<(f64, f64)> = cards.iter().copied().filter(is_close).collect();
        close.len() >= MIN_CARDS_ALONG_A_LINE
            && 5 * close.len() >= 4 * cards.len()
            && count_by_cost(&close).len() >= 3
    }

    fn edge_bought_by(&self, cost: f64) -> f64 {
        self.edge_at_no_cost + self.edge_per_cost * cost
    }

    /// The cost that buys this edge; 0 for a card that is too weak even when it is free.
    pub fn fair_cost(&self, edge: f64) -> f64 {
        ((edge - self.edge_at_no_cost) / self.edge_per_cost).max(0.0)
    }

    /// Whether a card's edge is surely more than `margin` from the edge that its cost buys. A free card is
    /// never too costly.
    pub fn is_mispriced(&self, cost: f64, edge: Interval, margin: f64) -> bool {
        let bought = self.edge_bought_by(cost);
        edge.low > bought + margin || (cost > 0.0 && edge.high < bought - margin)
    }
}

/// Kendall's rank test: whether the costlier card is the stronger in more pairs than chance explains.
/// `slopes` has one slope for each pair of `cards` whose costs differ.
fn passes_kendalls_test(cards: &[(f64, f64)], slopes: &[f64]) -> bool {
    let rising = slopes.iter().filter(|slope| **slope > 0.0).count() as f64;
    let falling = slopes.iter().filter(|slope| **slope < 0.0).count() as f64;
    let variance_among = |count: usize| (count * (count - 1) * (2 * count + 5)) as f64 / 18.0;
    let within_ties: f64 = count_by_cost(cards).into_values().map(variance_among).sum();
    // The 1 is the continuity correction.
    rising - falling - 1.0 > ONE_SIDED_Z * (variance_among(cards.len()) - within_ties).sqrt()
}

fn count_by_cost(cards: &[(f64, f64)]) -> BTreeMap<FloatOrd<f64>, usize> {
    let mut counts = BTreeMap::new();
    for (cost, _) in cards {
        *counts.entry(FloatOrd(*cost)).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;

    const ON_A_LINE: [(f64, f64); 5] = [(1.0, -0.08), (2.0, -0.04), (3.0, 0.0), (4.0, 0.04), (5.0, 0.08)];

    #[test]
    fn one_mispriced_card_moves_no_other_price() {
        let cards = [&ON_A_LINE[..], &[(1.0, 0.12)]].concat();
        let scale = CostScale::fit(&cards, 0.05).unwrap();
        for (&(cost, edge), fair_cost) in cards.iter().zip([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]) {
            assert!((scale.fair_cost(edge) - fair_cost).abs() < 1e-9);
            assert_eq!(scale.is_mispriced(cost, Interval::exactly(edge), 0.05), cost != fair_cost);
        }
    }

    #[test]
    fn a_card_that_is_too_weak_for_any_cost_should_be_free() {
        let scale = CostScale::fit(&ON_A_LINE, 0.05).unwrap();
        assert_eq!(scale.fair_cost(-0.4), 0.0);
        assert_eq!(
            [0.0, 1.0].map(|cost| scale.is_mispriced(cost, Interval::exactly(-0.4), 0.05)),
            [false, true]
        );
    }

    #[test]
    fn equal_costs_and_costs_that_fall_with_strength_give_no_scale() {
        assert!(CostScale::fit(&[], 0.05).is_none());
        assert!(CostScale::fit(&ON_A_LINE.map(|(_, edge)| (4.0, edge)), 0.05).is_none());
        assert!(CostScale::fit(&ON_A_LINE.map(|(cost, edge)| (cost, -edge)), 0.05).is_none());
    }

    #[test]
    fn random_costs_seldom_give_a_scale_and_rough_ones_nearly_always_do() {
        let mut rng = Rng::from_seed(1);
        let mut scales_in_1000 = |count: usize, edge_per_cost: f64| {
            let has_a_scale = |_: &u32| {
                let card = |_| {
                    let cost = f64::from(1 + rng.below(6));
                    (cost, edge_per_cost * cost + 0.2 * rng.unit_interval())
                };
                CostScale::fit(&(0..count).map(card).collect::<Vec<_>>(), 0.05).is_some()
            };
            (0..1_000).filter(has_a_scale).count()
        };
        for count in [3, 5, 7, 12, 30] {
            assert!(scales_in_1000(count, 0.0) < 75, "{count}");
        }
        assert!(scales_in_1000(20, 0.04) > 950);
    }
}
