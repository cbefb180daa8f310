//! The search for the best variant of one side.
//!
//! Variants are tried cost by cost. Within a cost, successive halving picks a few finalists. Only the
//! finalists' figures from a last run on another seed are trusted.

use std::cmp::Ordering;

use super::judge::VariantJudge;
use super::variants::VariantGenerator;
use super::{Evidence, TriedVariant, VariantFigures, VariantOutcome};
use crate::scenario::{Aim, Scenario};
use crate::study::halving::Halving;
use crate::study::{Bound, Runner, Stop};
use crate::wording::counted;

/// The games of each matchup in the first round of successive halving.
const FIRST_GAMES: u64 = 500;
/// How many variants each successive halving keeps, and how many the summary shows.
const FINALISTS: usize = 5;

/// The state of one search for a change to a side.
pub struct SideSearch<'a> {
    pub variants: VariantGenerator<'a>,
    pub judge: VariantJudge<'a>,
    /// Every variant so far. The first is the side unchanged.
    pub tries: Vec<TriedVariant>,
    /// Whether the aim is a fair side, and not the strongest.
    seeks_fair: bool,
    /// Picks the finalists among the variants of one cost.
    within_a_cost: Halving,
    /// Picks among the finalists of all costs, where the aim is the strongest side.
    across_costs: Halving,
}

impl<'a> SideSearch<'a> {
    pub fn new(scenario: &'a Scenario, variants: VariantGenerator<'a>, judge: VariantJudge<'a>) -> Self {
        let halving =
            |first_games| Halving { finalists: FINALISTS, first_games, max_games: scenario.spec.games };
        Self {
            variants,
            judge,
            tries: Vec::new(),
            seeks_fair: scenario.tuning.aim == Aim::Fair,
            within_a_cost: halving(FIRST_GAMES),
            across_costs: halving(16 * FIRST_GAMES),
        }
    }

    /// Returns the finalists, as positions in `tries`.
    pub fn run(&mut self, runner: &mut Runner) -> Result<Vec<usize>, Stop> {
        runner.begin_job(self.most_games(), self.bound());
        let Self { variants, judge, tries, .. } = self;
        let mut finalists = Vec::new();
        while let Some((cost, changes)) = variants.next_cost(&|variant| tries[variant].figures.distance) {
            let first = tries.len();
            let untried = |change| TriedVariant {
                change,
                cost,
                figures: VariantFigures::default(),
                evidence: Evidence::Screened,
            };
            tries.extend(changes.into_iter().map(untried));
            let survivors = self.within_a_cost.run((first..tries.len()).collect(), |pool, games| {
                judge.screen(
                    runner,
                    &format!("cost {cost}: {}", counted(pool.len(), "variant")),
                    tries,
                    pool,
                    games,
                )
            })?;
            finalists.extend(&survivors);
            if self.seeks_fair {
                judge.confirm(runner, tries, &survivors)?;
                if survivors.iter().any(|&variant| tries[variant].figures.passes_with_room) {
                    break;
                }
            }
        }
        if !self.seeks_fair {
            finalists = self.across_costs.run(finalists, |pool, games| {
                let stage = format!("the best of each cost: {}", counted(pool.len(), "variant"));
                judge.screen(runner, &stage, tries, pool, games)
            })?;
            finalists.retain(|&variant| variant != 0);
            finalists.push(0);
            judge.confirm(runner, tries, &finalists)?;
        }
        Ok(finalists)
    }

    /// Whether the search is likely to play all of [`Self::most_games`], or may end early.
    pub fn bound(&self) -> Bound {
        if self.seeks_fair || self.judge.has_precision() { Bound::AtMost } else { Bound::About }
    }

    /// The games of the whole search, if it tries every cost.
    pub fn most_games(&self) -> u64 {
        let counts = &self.variants.count_by_cost;
        let survivors: usize = counts.iter().map(|&count| count.min(FINALISTS)).sum();
        let screening: f64 = counts.iter().map(|&count| self.within_a_cost.games(count)).sum();
        let (last_screening, confirmed) = if self.seeks_fair {
            (0.0, survivors)
        } else {
            (self.across_costs.games(survivors), FINALISTS + 1)
        };
        self.judge.games_for(screening + last_screening, confirmed)
    }

    /// The best few of these positions in `tries`, the best first. Only a variant that was confirmed can be
    /// said to pass.
    pub fn best_of(&self, mut candidates: Vec<usize>) -> Vec<usize> {
        let rank = |variant: usize| {
            let TriedVariant { cost, figures, evidence, .. } = &self.tries[variant];
            let passes = *evidence == Evidence::Confirmed && figures.outcome == VariantOutcome::Passes;
            let cost = if self.seeks_fair && passes { *cost } else { 0.0 };
            (
                figures.unbalances.is_some(),
                !(passes && figures.passes_with_room),
                !passes,
                cost,
                figures.distance,
            )
        };
        candidates.sort_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal));
        candidates.truncate(FINALISTS);
        candidates
    }
}
