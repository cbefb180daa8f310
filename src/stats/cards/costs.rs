//! From what cards are worth to what they should cost, on the designer's own scale.

use crate::stats::{Interval, median};

/// Slopes are taken among this many cards at most, as their number grows with the square.
const MOST_COMPARED: usize = 300;
/// Where costs say nothing of worth, a card with this edge is priced at twice the median.
const EDGE_THAT_DOUBLES: f64 = 0.25;

/// How worth rises with cost among the cards of one type. It rests on medians, so a mispriced card doesn't
/// move it.
pub struct CostScale {
    edge_at_no_cost: f64,
    edge_per_cost: f64,
    /// Dearer cards are worth more, so the rate is the sheet's own.
    pub is_fitted: bool,
}

impl CostScale {
    /// `cards` are costs with edges. `None` for fewer than two.
    pub fn fit(cards: &[(f64, f64)], margin: f64) -> Option<Self> {
        cards.get(1)?;
        let compared: Vec<_> = cards.iter().step_by(cards.len().div_ceil(MOST_COMPARED)).collect();
        let mut slopes = Vec::new();
        for (cost, edge) in &compared {
            let dearer = compared.iter().filter(|(other, _)| other > cost);
            slopes.extend(dearer.map(|(other_cost, other_edge)| (other_edge - edge) / (other_cost - cost)));
        }
        let costs = || cards.iter().map(|(cost, _)| *cost);
        let span = costs().fold(f64::MIN, f64::max) - costs().fold(f64::MAX, f64::min);
        let fitted = (!slopes.is_empty()).then(|| median(slopes)).filter(|slope| slope * span > margin);
        let usual_cost = median(costs());
        let (edge_per_cost, edge_at_no_cost) = match fitted {
            Some(slope) => (slope, median(cards.iter().map(|(cost, edge)| edge - slope * cost))),
            None => {
                let slope = EDGE_THAT_DOUBLES / if usual_cost > 0.0 { usual_cost } else { 1.0 };
                (slope, median(cards.iter().map(|(_, edge)| *edge)) - slope * usual_cost)
            }
        };
        Some(Self { edge_at_no_cost, edge_per_cost, is_fitted: fitted.is_some() })
    }

    pub fn fair_cost(&self, edge: f64) -> f64 {
        (edge - self.edge_at_no_cost) / self.edge_per_cost
    }

    /// Whether a card is surely worth more or less than its cost buys, by over the margin.
    pub fn is_mispriced(&self, cost: f64, edge: Interval, margin: f64) -> bool {
        let bought = self.edge_at_no_cost + self.edge_per_cost * cost;
        edge.low > bought + margin || edge.high < bought - margin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_mispriced_card_moves_no_other_price() {
        let cards = [(1.0, -0.08), (2.0, -0.04), (3.0, 0.0), (4.0, 0.04), (5.0, 0.08), (1.0, 0.12)];
        let scale = CostScale::fit(&cards, 0.05).unwrap();
        assert_eq!(
            cards.map(|(_, edge)| (scale.fair_cost(edge) * 100.0).round()),
            [100., 200., 300., 400., 500., 600.]
        );
        let is_mispriced = cards.map(|(cost, edge)| scale.is_mispriced(cost, Interval::exactly(edge), 0.05));
        assert_eq!(is_mispriced, [false, false, false, false, false, true]);
    }

    #[test]
    fn equal_costs_still_give_a_scale() {
        let scale = CostScale::fit(&[(4.0, 0.0), (4.0, 0.0), (4.0, 0.25)], 0.05).unwrap();
        assert_eq!((scale.is_fitted, scale.fair_cost(0.0), scale.fair_cost(0.25)), (false, 4.0, 8.0));
    }
}
