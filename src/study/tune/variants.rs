//! Makes the variants of a side, the cheapest first and each only once.
//!
//! A variant is a sum of the steps that `[tune]` allows. The search asks for the variants of one cost at a
//! time, and each of those is a cheaper variant with one more step. Costs are counted in millionths, so that
//! their sums are exact.

use std::collections::{BTreeSet, HashSet};

use crate::error::{ErrorKind, Result};
use crate::scenario::{Change, Scenario, in_millionths};
use crate::stats::SortByFloat;

/// Generates the variants of one side, cost by cost.
#[derive(Clone)]
pub struct VariantGenerator<'a> {
    scenario: &'a Scenario,
    /// The side's position at each sweep point.
    positions: Vec<usize>,
    /// The single steps, each with its cost.
    steps: Vec<(Change, u64)>,
    /// The costs that sums of steps can come to and that are yet to be tried.
    costs: BTreeSet<u64>,
    /// Each variant so far, with its cost.
    generated: Vec<(Change, u64)>,
    /// The side's identity at each sweep point in every variant so far, so that two ways to one deck count
    /// once.
    seen: HashSet<Vec<u128>>,
    /// Whether `tune.tries` is too few for every variant, so that each cost gets only its share of the tries.
    is_rationed: bool,
    /// Whether any variant so far was skipped for lack of tries.
    pub left_some_out: bool,
    /// About how many variants each cost will have.
    pub count_by_cost: Vec<usize>,
}

impl<'a> VariantGenerator<'a> {
    pub fn new(scenario: &'a Scenario, positions: &[usize]) -> Result<Self> {
        let tuning = &scenario.tuning;
        let (lineup, side) = (&scenario.lineups[0], positions[0]);
        let mut steps = Vec::new();
        for step in tuning.steps.iter().flatten() {
            let change = lineup.read_change(&step.change).map_err(|error| error.at(&step.at))?;
            match lineup.changed(side, &change) {
                Err(error) if error.kind() != ErrorKind::ImpossibleChange => return Err(error.at(&step.at)),
                _ => steps.push((change, in_millionths(step.cost))),
            }
        }
        if tuning.steps.is_none() {
            let smallest = lineup.smallest_changes(side).into_iter();
            steps.extend(smallest.map(|change| (change, in_millionths(tuning.default_step_cost))));
        }
        let costs = reachable_costs(&steps, in_millionths(tuning.budget), tuning.tries + 1);
        let mut variants = Self {
            scenario,
            positions: positions.to_vec(),
            steps,
            costs,
            generated: Vec::new(),
            seen: HashSet::new(),
            is_rationed: false,
            left_some_out: false,
            count_by_cost: Vec::new(),
        };
        (variants.count_by_cost, variants.is_rationed) = variants.count();
        if variants.is_rationed {
            variants.count_by_cost = variants.count().0;
        }
        Ok(variants)
    }

    /// How many variants each cost has where all are equally promising, and whether some are left out.
    fn count(&self) -> (Vec<usize>, bool) {
        let mut dry_run = self.clone();
        let costs = std::iter::from_fn(|| dry_run.next_cost(&|_| 0.0));
        (costs.map(|(_, changes)| changes.len()).collect(), dry_run.left_some_out)
    }

    /// The next cost and its variants, or `None` when no cost is left. Where not all variants can be tried,
    /// those come first that build on the earlier variants with the least `distance` from the aim.
    pub fn next_cost(&mut self, distance: &dyn Fn(usize) -> f64) -> Option<(f64, Vec<Change>)> {
        loop {
            let tries_left = self.scenario.tuning.tries - self.generated.len();
            let share =
                if self.is_rationed { tries_left.div_ceil(self.costs.len().max(1)) } else { tries_left };
            let cost = self.costs.pop_first()?;
            // All other variants build on the single steps, so each of those is tried even beyond the share.
            let first_steps = self.steps.iter().filter(|step| step.1 == cost).count();
            let changes = self.generate(cost, share.max(first_steps).min(tries_left), distance);
            self.generated.extend(changes.iter().map(|change| (change.clone(), cost)));
            if !changes.is_empty() {
                return Some((cost as f64 / 1e6, changes));
            }
            if tries_left == 0 && self.left_some_out {
                return None;
            }
        }
    }

    /// Up to `most` new variants of exactly this cost.
    fn generate(&mut self, cost: u64, most: usize, distance: &dyn Fn(usize) -> f64) -> Vec<Change> {
        let step_costs: HashSet<u64> = self.steps.iter().map(|step| step.1).collect();
        let mut parents: Vec<usize> = (0..self.generated.len())
            .filter(|&parent| step_costs.contains(&(cost - self.generated[parent].1)))
            .collect();
        parents.sort_lowest_first(|&parent| distance(parent));
        let (made, steps) = (&self.generated, &self.steps);
        let children = parents.into_iter().flat_map(|parent| {
            let (change, paid) = &made[parent];
            let fitting = steps.iter().filter(move |step| step.1 == cost - paid);
            fitting.map(move |(step, _)| change.then(step))
        });
        let mut changes = Vec::new();
        for change in (cost == 0).then(Change::default).into_iter().chain(children) {
            let lineups = self.scenario.lineups.iter().zip(&self.positions);
            let identities: Result<Vec<u128>> =
                lineups.map(|(lineup, &side)| Ok(lineup.changed(side, &change)?.identity(side))).collect();
            let Some(identities) = identities.ok().filter(|identities| !self.seen.contains(identities))
            else {
                continue;
            };
            if changes.len() == most {
                self.left_some_out = true;
                break;
            }
            self.seen.insert(identities);
            changes.push(change);
        }
        changes
    }
}

/// The lowest `most` sums of the steps' costs within the budget, 0 included.
fn reachable_costs(steps: &[(Change, u64)], budget: u64, most: usize) -> BTreeSet<u64> {
    let prices: BTreeSet<u64> = steps.iter().map(|step| step.1).collect();
    let mut reached = BTreeSet::new();
    let mut frontier = BTreeSet::from([0u64]);
    while let Some(cost) = frontier.pop_first().filter(|_| reached.len() < most) {
        reached.insert(cost);
        frontier.extend(
            prices
                .iter()
                .map(|price| cost.saturating_add(*price))
                .filter(|sum| *sum <= budget && *sum > cost),
        );
    }
    reached
}
