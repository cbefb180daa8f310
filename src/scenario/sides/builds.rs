//! Expands a side's `buy` into builds. A build is one way to spend a budget on a price list until nothing
//! more is affordable, and each build becomes a side. Where there are too many builds, a uniform sample is
//! taken.

use std::collections::BTreeSet;

use super::each::CardNameLookup;
use crate::error::Result;
use crate::game::Rng;
use crate::input::{Fields, Node, limits};
use crate::scenario::tuning::{self, PricedChange};
use crate::wording::with_repeats_counted;

const KEYS: [&str; 5] = ["changes", "each", "cost", "budget", "tries"];
const DEFAULT_TRIES: i64 = 40;

/// One build: the changes that were bought, and a name that lists them.
pub struct BoughtSide {
    /// The purchases in words, such as `2 × psyche +7 & warfare +5`.
    pub name: String,
    pub changes: Vec<Node>,
}

/// The builds that one `buy` gives.
pub struct Builds {
    /// The builds that become sides: all of them, or a sample.
    pub selected: Vec<BoughtSide>,
    /// How many builds the budget allows. This is a float because the count can be too large for an integer.
    pub count: f64,
}

/// The contents of a `buy` table: the changes on offer, and the budget.
pub struct PriceList {
    pub steps: Vec<PricedChange>,
    pub budget: f64,
    /// The most builds to turn into sides.
    tries: usize,
}

impl PriceList {
    /// Reads a `buy` and lists its builds. Where there are more than `tries`, a uniform sample is drawn with
    /// `seed`.
    pub fn read(buy: &Node, card_names: CardNameLookup) -> Result<Self> {
        let fields = Fields::new(buy, "`buy`", &KEYS)?;
        let mut steps =
            tuning::read_steps(&fields, fields.required("changes", "[\"psyche +7\"]")?, card_names)?;
        // A change that uses only some of the names of `each` comes out many times.
        let mut seen = BTreeSet::new();
        steps.retain(|step| seen.insert(step.change.clone()));
        let budget = tuning::read_budget(&fields)?;
        let tries = fields.integer("tries", 1..=limits::SIDES as i64, DEFAULT_TRIES)? as usize;
        if steps.iter().all(|step| step.cost > budget) {
            return Err(buy.at.error(format!("a budget of {budget} buys nothing")).help("raise `budget`"));
        }
        Ok(Self { steps, budget, tries })
    }
}

impl Builds {
    /// Where there are more than `tries`, each has the same chance of being taken.
    pub fn read(buy: &Node, card_names: CardNameLookup, seed: u64) -> Result<Self> {
        let PriceList { steps, budget, tries } = PriceList::read(buy, card_names)?;
        let costs: Vec<f64> = steps.iter().map(|step| step.cost).collect();
        let index = BasketIndex::new(&costs, budget).map_err(|error| error.at(&buy.at))?;
        let mut baskets = BTreeSet::new();
        if index.count() <= tries as f64 {
            baskets.extend((0..index.count() as usize).map(|number| index.basket(number as f64)));
        }
        let mut rng = Rng::from_seed(seed);
        while (baskets.len() as f64) < index.count().min(tries as f64) {
            baskets.insert(index.basket((rng.unit_interval() * index.count()).floor()));
        }
        Ok(Self {
            selected: baskets.iter().map(|basket| bought_side(basket, &steps)).collect(),
            count: index.count(),
        })
    }
}

fn bought_side(basket: &[usize], steps: &[PricedChange]) -> BoughtSide {
    let changes = basket.iter().map(|&step| Node::new_text(&steps[step].change, &steps[step].at));
    let bought: Vec<&str> = basket.iter().map(|&step| steps[step].change.as_str()).collect();
    BoughtSide { name: with_repeats_counted(&bought).join(" & "), changes: changes.collect() }
}

/// Counts the baskets (multisets of items that use up the budget) by dynamic programming, and finds a basket
/// by its number. So a sample can be drawn without listing every basket.
struct BasketIndex {
    /// Each item's price. Prices and the budget are in units of the prices' greatest common divisor.
    prices: Vec<usize>,
    budget: usize,
    /// `ways[item][left]` is the number of ways to finish a basket with `left` money, buying only from `item`
    /// onward.
    ways: Vec<Vec<f64>>,
}

impl BasketIndex {
    fn new(costs: &[f64], budget: f64) -> Result<Self> {
        let unit = costs.iter().map(|&cost| tuning::in_millionths(cost)).fold(0, greatest_common_divisor);
        let in_units = |cost: f64| (tuning::in_millionths(cost) / unit) as usize;
        let prices: Vec<usize> = costs.iter().copied().map(in_units).collect();
        let budget = in_units(budget);
        let cheapest = prices.iter().copied().min().unwrap_or(1);
        limits::check(budget / cheapest, limits::PURCHASES, "purchases in one build")
            .map_err(|error| error.help("lower `budget`"))?;
        limits::check((budget as u128 + 1) * prices.len() as u128, limits::CELLS, "sums of prices")
            .map_err(|error| error.help("round the prices, or offer fewer changes"))?;
        let mut ways = vec![(0..=budget).map(|left| f64::from(left < cheapest)).collect::<Vec<_>>()];
        for &price in prices.iter().rev() {
            let mut with_item = ways[ways.len() - 1].clone();
            for left in price..=budget {
                with_item[left] += with_item[left - price];
            }
            ways.push(with_item);
        }
        ways.reverse();
        Ok(Self { prices, budget, ways })
    }

    fn count(&self) -> f64 {
        self.ways[0][self.budget]
    }

    /// The items of the basket with this number, which runs from 0 to below [`Self::count`], in ascending
    /// order.
    fn basket(&self, mut number: f64) -> Vec<usize> {
        let mut basket = Vec::new();
        let mut left = self.budget;
        for (item, &price) in self.prices.iter().enumerate() {
            while let Some(after) = left.checked_sub(price) {
                // Huge counts are rounded, so a number can run past the last basket.
                if number >= self.ways[item][after] && self.ways[item + 1][left] > 0.0 {
                    number -= self.ways[item][after];
                    break;
                }
                basket.push(item);
                left = after;
            }
        }
        basket
    }
}

fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baskets_are_those_that_brute_force_finds() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..200 {
            let costs: Vec<f64> = (0..=rng.below(3)).map(|_| f64::from(2 + rng.below(7)) / 2.0).collect();
            let budget = f64::from(4 + rng.below(5));
            let cheapest = costs.iter().copied().fold(9.0, f64::min);
            let every = (0..9usize.pow(costs.len() as u32)).map(|number| {
                let times = |item: usize| number / 9usize.pow(item as u32) % 9;
                (0..costs.len()).flat_map(|item| vec![item; times(item)]).collect::<Vec<_>>()
            });
            let left = |basket: &Vec<usize>| budget - basket.iter().map(|&item| costs[item]).sum::<f64>();
            let spent: BTreeSet<_> = every.filter(|basket| (0.0..cheapest).contains(&left(basket))).collect();
            let index = BasketIndex::new(&costs, budget).unwrap();
            assert_eq!(index.count(), spent.len() as f64);
            assert_eq!(
                (0..spent.len()).map(|number| index.basket(number as f64)).collect::<BTreeSet<_>>(),
                spent
            );
        }
    }
}
