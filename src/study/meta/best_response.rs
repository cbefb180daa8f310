//! The best-response oracle of `meta`'s search. It races candidate builds against the opposing mix by
//! successive halving, and then hill-climbs from the winner, one swapped card at a time. `search.rs` and
//! `cards.rs` call it.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::effort::Effort;
use super::neighbours::Prediction;
use super::payoff_cache::{Mix, PayoffCache, Score, fingerprint};
use super::search::DoubleOracle;
use crate::scenario::{Build, BuildConstraint};
use crate::stats::fit::BuildModel;
use crate::study::halving::Halving;
use crate::study::{Runner, Stop};

/// The number of builds that a race ends with.
const FINALISTS: usize = 2;
/// The most candidates that go on from the proxy strategy's games to those of the scenario's own strategy.
const SHORTLIST: usize = 24;
/// The number of best known builds that join the first race without having to pass the proxy strategy.
const FAVOURITES: usize = 6;
/// A build's true win rate is assumed to be within this many standard errors of the measured one.
const CONTENTION_ERRORS: f64 = 2.5;
/// The number of random builds that a sweep tries, in a pool that is too large to enumerate.
const SAMPLE: usize = 2_000;
/// The number of the sampled builds that go on to the race.
const RACED: usize = 256;
/// The number of the sampled builds from which a sweep hill-climbs on the regression's prediction.
const REGRESSION_CLIMBS: usize = 12;
/// The neighbours that are wanted in one step of such a climb.
const CLIMBING_NEIGHBOURS: usize = 32;

/// A request for the best response of one pool to the opposing mix.
#[derive(Clone, Copy)]
pub struct BestResponseQuery<'a> {
    /// The label for the progress display.
    pub stage: &'a str,
    pub pool: usize,
    /// The constraint that the response must meet.
    pub constraint: BuildConstraint<'a>,
    pub effort: Effort,
    /// The win rate below which it hardly matters which build is best.
    pub floor: f64,
    /// For each step of hill climbing, the most neighbours to try.
    pub steps: &'a [usize],
}

impl DoubleOracle {
    /// Races `starts` and hill-climbs from the winner. Returns the best builds found, best first, which are
    /// none if no build meets the constraint.
    pub fn best_responses(
        &mut self,
        query: BestResponseQuery,
        starts: IndexSet<Build>,
        runner: &mut Runner,
    ) -> Result<Vec<Build>, Stop> {
        let pool = query.pool;
        let known = self.ranked(
            pool,
            self.pools[pool].known.iter().filter(|build| query.constraint.allows(build)).cloned(),
        );
        let mut best = self.race(query, starts, &known[..known.len().min(FAVOURITES)], runner)?;
        for &most in query.steps {
            let Some(from) = best.first() else { break };
            let near = self.neighbours(pool, from, query.constraint, most);
            let next = self.race(query, self.most_promising(pool, near, most), &best, runner)?;
            let gain = self.score(pool, &next[0]) - self.score(pool, from);
            let has_moved = !best.contains(&next[0]) && gain > query.effort.min_gain(self.margin) / 2.0;
            best = next;
            if !has_moved {
                break;
            }
        }
        let against = (pool, &self.pools[self.building().rival(pool)].mix);
        let hopeful = still_in_contention(&self.payoffs, against, &best, query.floor);
        self.payoffs.play_against_mix(query.stage, against, hopeful, query.effort.max_games, runner)?;
        Ok(self.ranked(pool, best.into_iter()))
    }

    /// Returns the finalists among `candidates` and `favourites`. If there are many candidates, the proxy
    /// strategy thins them out first.
    fn race(
        &mut self,
        query: BestResponseQuery,
        mut candidates: IndexSet<Build>,
        favourites: &[Build],
        runner: &mut Runner,
    ) -> Result<Vec<Build>, Stop> {
        candidates.retain(|build| query.constraint.allows(build) && self.building().is_possible(build));
        self.pools[query.pool].tried.extend(candidates.iter().map(|build| fingerprint(build)));
        let rivals = &self.pools[self.building().rival(query.pool)].mix;
        let shortlist = SHORTLIST.min(FINALISTS + (query.effort.max_games / 100) as usize);
        if let Some(proxy) = self.proxy_payoffs.as_mut().filter(|_| candidates.len() > 2 * shortlist) {
            let all = candidates.into_iter().collect();
            let halving = Halving {
                finalists: shortlist,
                first_games: query.effort.first_round_games,
                max_games: query.effort.max_games,
            };
            candidates = run_halving(
                &halving,
                proxy,
                (BestResponseQuery { floor: 0.0, ..query }, rivals),
                all,
                runner,
            )?
            .into_iter()
            .collect();
        }
        candidates.extend(favourites.iter().cloned());
        let first_games =
            query.effort.first_round_games.max(query.effort.max_games / 2 / candidates.len().max(1) as u64);
        let halving = Halving { finalists: FINALISTS, first_games, max_games: query.effort.max_games };
        run_halving(&halving, &mut self.payoffs, (query, rivals), candidates.into_iter().collect(), runner)
    }

    /// Candidates from the whole pool. A pool that is enumerated gives every build. For a larger one this
    /// plays a random sample, fits a regression to it, and returns the best builds by win rate and by
    /// prediction.
    pub fn sweep(&mut self, query: BestResponseQuery, runner: &mut Runner) -> Result<IndexSet<Build>, Stop> {
        if let Some(all) = &self.pools[query.pool].all_builds {
            return Ok(all.iter().cloned().collect());
        }
        let pool = query.pool;
        let building = self.building().clone();
        let cards = &building.pools[pool];
        let [sampled, raced] = [SAMPLE, RACED].map(|usual| query.effort.candidates(usual));
        let mut sample = self.near_the_mix(pool, BuildConstraint::Any, sampled);
        sample.extend((0..sampled).filter_map(|_| cards.sample(BuildConstraint::Any, &mut self.rng)));
        sample.retain(|build| building.is_possible(build));
        self.pools[pool].tried.extend(sample.iter().map(|build| fingerprint(build)));
        let against = (pool, &self.pools[building.rival(pool)].mix);
        let quickest = self.proxy_payoffs.as_mut().unwrap_or(&mut self.payoffs);
        quickest.play_against_mix(query.stage, against, &sample, query.effort.first_round_games, runner)?;
        let mut observed = quickest.observed(against, &sample);
        let fit = BuildModel::fit(&observed);
        observed.sort_by_cached_key(|sampled| Reverse(sort_key(sampled.score)));
        let mut best: IndexSet<Build> =
            observed.iter().take(raced / 2).map(|sampled| sampled.build.to_vec()).collect();
        observed.sort_by_cached_key(|sampled| Reverse(sort_key(fit.log_odds(sampled.build))));
        best.extend(observed.iter().take(raced / 2).map(|sampled| sampled.build.to_vec()));
        let starts = observed.iter().take(REGRESSION_CLIMBS).map(|sampled| sampled.build.to_vec()).collect();
        self.pools[pool].prediction = Some(Prediction::new(fit, cards));
        best.extend(self.climb_the_prediction(pool, starts, runner)?);
        Ok(best)
    }

    /// Hill-climbs on the regression's prediction from each of `starts`, and returns the builds on the way.
    fn climb_the_prediction(
        &mut self,
        pool: usize,
        starts: Vec<Build>,
        runner: &Runner,
    ) -> Result<Vec<Build>, Stop> {
        let mut visited = Vec::new();
        for mut build in starts {
            loop {
                runner.monitor.stop_if_cancelled()?;
                let near = self.neighbours(pool, &build, BuildConstraint::Any, CLIMBING_NEIGHBOURS);
                let model = &self.pools[pool].prediction.as_ref().expect("the sweep has made it").model;
                let predicted = |build: &Build| sort_key(model.log_odds(build));
                let best = near.into_iter().max_by_key(predicted);
                let Some(next) = best.filter(|next| predicted(next) > predicted(&build)) else { break };
                visited.push(next.clone());
                build = next;
            }
        }
        Ok(visited)
    }
}

/// An integer sort key for a win rate, a share or log odds.
pub fn sort_key(value: f64) -> i64 {
    (value * 1e12) as i64
}

/// Runs successive halving on `candidates` against the mix `rivals`, and returns the finalists, best first.
fn run_halving(
    halving: &Halving,
    payoffs: &mut PayoffCache,
    (query, rivals): (BestResponseQuery, &Mix),
    candidates: Vec<Build>,
    runner: &mut Runner,
) -> Result<Vec<Build>, Stop> {
    let against = (query.pool, rivals);
    halving.run(candidates, |builds, games| {
        // Even hopeless builds get a few games, so that a climb can start from far down.
        let floor = if games > 8 * query.effort.first_round_games { query.floor } else { 0.0 };
        payoffs.play_against_mix(
            query.stage,
            against,
            still_in_contention(payoffs, against, builds, floor),
            games,
            runner,
        )?;
        Ok(builds
            .iter()
            .map(|build| -payoffs.score(against, build).map_or(0.0, |score| score.value))
            .collect())
    })
}

/// The members of `builds` that could still turn out to be the best and above `floor`.
fn still_in_contention<'a>(
    payoffs: &PayoffCache,
    against: (usize, &Mix),
    builds: &'a [Build],
    floor: f64,
) -> Vec<&'a Build> {
    let scores: Vec<Option<Score>> = builds.iter().map(|build| payoffs.score(against, build)).collect();
    let threshold = scores
        .iter()
        .flatten()
        .map(|score| score.value - CONTENTION_ERRORS * score.standard_error())
        .fold(floor, f64::max);
    let is_hopeful = |score: &Option<Score>| {
        score.is_none_or(|score| score.value + CONTENTION_ERRORS * score.standard_error() >= threshold)
    };
    builds.iter().zip(scores).filter(|(_, score)| is_hopeful(score)).map(|(build, _)| build).collect()
}
