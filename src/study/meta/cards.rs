//! Repeats the best-response search with each card required, and with each card banned. A card's verdict
//! compares those two builds with the mix, so a build that the main search missed would give a false verdict.

use indexmap::IndexSet;

use super::best_response::BestResponseQuery;
use super::effort::{Effort, budget_share_per_card};
use super::neighbours::FEW_SWAPS;
use super::search::DoubleOracle;
use crate::scenario::{Build, BuildConstraint};
use crate::study::{Runner, Stop};

/// The neighbours tried in a hill-climbing step that looks for combos, for each card of a small set.
const WIDE_STEP: f64 = 4_000.0;
/// The neighbours tried in any other hill-climbing step.
const NARROW_STEP: usize = 48;
/// The number of random builds among a search's starting points.
const RANDOM_STARTS: usize = 8;

impl DoubleOracle {
    /// Adds the best build for each constraint to its pool's known builds. With `is_wide`, each search takes
    /// one very wide step, which tries the other cards beside the required one and so finds combos.
    pub fn try_each_card(&mut self, effort: Effort, is_wide: bool, runner: &mut Runner) -> Result<(), Stop> {
        let building = self.building().clone();
        let effort = if is_wide { effort } else { effort.for_one_card(&building) };
        let wide = [effort.candidates((WIDE_STEP * budget_share_per_card(&building)) as usize)];
        let narrow = [effort.candidates(NARROW_STEP); 3];
        for (pool, cards) in building.pools.iter().enumerate() {
            let is_enumerated = self.pools[pool].all_builds.is_some();
            let steps: &[usize] = match (is_wide, is_enumerated) {
                (true, true) => continue,
                (true, false) => &wide,
                (false, true) if self.proxy_payoffs.is_none() => &[],
                (false, _) => &narrow,
            };
            let value = self.value(pool);
            let margin = self.margin;
            let mix = self.pools[pool].mix.clone();
            let good_enough = value - margin / 4.0;
            // One such build settles the ban of every card that it lacks, so they need no ranking each.
            let mut good_builds: Vec<Build> = Vec::new();
            for constraint in
                cards.constraints().chain((mix.len() == 1).then(|| BuildConstraint::OtherThan(&mix[0].0)))
            {
                let query = BestResponseQuery {
                    stage: "trying each card",
                    pool,
                    constraint,
                    effort,
                    floor: value - 2.0 * margin,
                    steps,
                };
                let settles =
                    |build: &Build| constraint.allows(build) && self.score(pool, build) >= good_enough;
                if good_builds.iter().any(settles) {
                    continue;
                }
                if let Some(build) = self.best_that_reaches(query, good_enough, runner)? {
                    good_builds.push(build);
                    continue;
                }
                let starts = self.starting_builds(query);
                let best = self.best_responses(query, starts, runner)?;
                self.pools[pool].known.extend(best.into_iter().next());
                if !is_wide && self.best_that_reaches(query, value - margin, runner)?.is_none() {
                    self.try_single_swaps(query, runner)?;
                }
            }
        }
        Ok(())
    }

    /// The best known build that meets the query's constraint, if its win rate is at least `threshold`. A
    /// build that seems so good gets more games first, since it may only have been lucky.
    fn best_that_reaches(
        &mut self,
        query: BestResponseQuery,
        threshold: f64,
        runner: &mut Runner,
    ) -> Result<Option<Build>, Stop> {
        let BestResponseQuery { stage, pool, constraint, effort, .. } = query;
        while let Some(build) =
            self.best_known(pool, constraint).filter(|build| self.score(pool, build) >= threshold)
        {
            let against = (pool, &self.pools[self.building().rival(pool)].mix);
            self.payoffs.play_against_mix(stage, against, [&build], effort.max_games, runner)?;
            if self.score(pool, &build) >= threshold {
                return Ok(Some(build));
            }
        }
        Ok(None)
    }

    /// Gives more games to the builds that are one swap away from the mix's main build. A race can drop the
    /// best build by bad luck, so this is done before a card is left looking must-pick or never-picked.
    fn try_single_swaps(&mut self, query: BestResponseQuery, runner: &mut Runner) -> Result<(), Stop> {
        let BestResponseQuery { stage, pool, constraint, effort, .. } = query;
        let first = self.pools[pool].mix[0].0.clone();
        let mut neighbours = self.neighbours(pool, &first, constraint, effort.candidates(FEW_SWAPS / 2));
        let building = &self.payoffs.building;
        neighbours.retain(|build| building.is_possible(build));
        let games = (effort.max_games * 3 / neighbours.len().max(3) as u64).max(effort.first_round_games);
        let against = (pool, &self.pools[building.rival(pool)].mix);
        self.payoffs.play_against_mix(stage, against, &neighbours, games, runner)?;
        let best = self.ranked(pool, neighbours.into_iter()).into_iter().next();
        self.pools[pool].known.extend(best);
        Ok(())
    }

    /// The candidates that a constrained search starts from: every allowed build if the pool is enumerated,
    /// and otherwise neighbours of the mix, known builds and a few random ones.
    fn starting_builds(
        &mut self,
        BestResponseQuery { pool, constraint, effort, .. }: BestResponseQuery,
    ) -> IndexSet<Build> {
        if let Some(all) = &self.pools[pool].all_builds {
            return all.iter().filter(|build| constraint.allows(build)).cloned().collect();
        }
        let mut starts = self.near_the_mix(pool, constraint, effort.candidates(2 * NARROW_STEP));
        starts.extend(self.pools[pool].known.iter().filter(|build| constraint.allows(build)).cloned());
        let cards = &self.payoffs.building.pools[pool];
        starts.extend(
            (0..effort.candidates(RANDOM_STARTS)).filter_map(|_| cards.sample(constraint, &mut self.rng)),
        );
        starts
    }

    /// The best known build that meets a constraint, if one has met the opposing mix.
    pub fn best_known(&self, pool: usize, constraint: BuildConstraint) -> Option<Build> {
        let meeting = self.pools[pool].known.iter().filter(|build| constraint.allows(build));
        self.ranked(pool, meeting.cloned()).into_iter().next()
    }

    /// The best known build for each of the pool's constraints.
    pub fn best_for_each_constraint(&self, pool: usize) -> IndexSet<Build> {
        let ranked = self.ranked(pool, self.pools[pool].known.iter().cloned());
        let best =
            |constraint: BuildConstraint| ranked.iter().find(|build| constraint.allows(build)).cloned();
        self.building().pools[pool].constraints().filter_map(best).collect()
    }
}
