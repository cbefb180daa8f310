//! The main loop of `meta`'s search, the double oracle algorithm. It solves the matrix game among a small set
//! of builds for a mix (a mixed strategy) of each pool, adds the best responses to those mixes, and repeats
//! until no response gains. `best_response.rs` finds the responses, and `cards.rs` repeats that for each
//! card.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::best_response::{BestResponseQuery, sort_key};
use super::effort::{Effort, max_exhaustive_builds};
use super::neighbours::Prediction;
use super::payoff_cache::{Mix, PayoffCache};
use crate::error::{Error, Result};
use crate::game::{Rng, mix};
use crate::scenario::{Build, BuildConstraint, BuildSpace, RunSpec};
use crate::stats::mixes;
use crate::study::{Runner, Stop};

/// The most rounds of adding best responses in one call of [`DoubleOracle::converge`].
const MAX_ROUNDS: usize = 30;
/// The most of those rounds that may be sweeps, which look at the whole pool and not just near the mix.
const MAX_SWEEPS: usize = 4;
/// The most times that every card is tried, if doing so keeps turning up builds that belong in a mix.
const MAX_PASSES: usize = 3;
/// The number of builds outside a pool's mix that stay in the matrix game.
const RESERVES: usize = 10;
/// The most times that one round solves the matrix game, playing more games of the builds in each solution.
const MAX_SOLUTIONS: usize = 6;
/// Builds within the margin of the best share a mix, with the margin clamped to these bounds. If noise chose
/// among such builds, the verdicts on the other pool's cards would be random.
const SPREADS: [f64; 2] = [0.02, 0.05];
/// A build with a smaller share than this is dropped from the mix.
const MIN_SHARE: f64 = 0.015;
/// The most neighbours that are tried in one step of hill climbing.
const MAX_NEIGHBOURS: usize = 256;
/// The number of random builds to try in search of one that the rules allow.
const DRAWS_FOR_A_FIRST_BUILD: usize = 1_000;

/// The state of a search for each pool's mix.
pub struct DoubleOracle {
    /// The games played with the scenario's own strategy, on which the search's choices rest.
    pub payoffs: PayoffCache,
    /// The games played with a quicker proxy strategy, which only thin out the candidates. `None` if the
    /// scenario's own strategy is quick enough.
    pub proxy_payoffs: Option<PayoffCache>,
    pub pools: Vec<PoolSearch>,
    /// The pairs of builds that the experts train on, each by side.
    pub training_matchups: Vec<[Build; 2]>,
    /// Whether the learned players that the search begins with also search and judge, so that none train.
    pub keeps_its_players: bool,
    /// The scenario's `margin`, as a fraction of win rate.
    pub margin: f64,
    pub rng: Rng,
}

/// What the search has found about one pool.
#[derive(Default)]
pub struct PoolSearch {
    pub mix: Mix,
    /// Every build that was a good response, or the best with or without some card.
    pub known: IndexSet<Build>,
    /// The builds that are in the matrix game.
    pub active: IndexSet<Build>,
    /// Every legal build, or `None` if there are too many to enumerate.
    pub all_builds: Option<Vec<Build>>,
    /// The fingerprints of the builds that have been candidates.
    pub tried: FxHashSet<u64>,
    /// A regression of win rate on cards, from the last sweep of a pool that is too large to enumerate.
    pub prediction: Option<Prediction>,
}

impl DoubleOracle {
    /// Starts each pool's mix with one random build. `proxy` names the priority list that thins out
    /// candidates.
    pub fn new(building: &BuildSpace, proxy: Option<&str>, spec: &RunSpec) -> Result<Self> {
        let margin = spec.judging.margin;
        let seed = spec.seed;
        let mut rng = Rng::from_seed(mix(seed));
        let mut pools = Vec::new();
        for pool in building.pools.iter() {
            let mut all = pool.enumerate(max_exhaustive_builds(spec));
            if let Some(all) = &mut all {
                all.retain(|build| building.is_possible(build));
            }
            let sampled =
                (0..DRAWS_FOR_A_FIRST_BUILD).filter_map(|_| pool.sample(BuildConstraint::Any, &mut rng));
            let first =
                sampled.chain(all.iter().flatten().cloned()).find(|build| building.is_possible(build));
            let first = first.ok_or_else(|| {
                Error::new("no build was found that the rules allow")
                    .help("offer changes that can all be made together")
            })?;
            let mix = vec![(first.clone(), 1.0)];
            let known = IndexSet::from([first]);
            pools.push(PoolSearch {
                mix,
                active: known.clone(),
                known,
                all_builds: all,
                ..PoolSearch::default()
            });
        }
        let lineup = proxy.map(|list| building.ready.lineup.with_list_for_all(list)).transpose()?;
        let proxy_strategy = lineup.map(|lineup| PayoffCache::new(building.with_lineup(lineup), mix(seed)));
        Ok(Self {
            payoffs: PayoffCache::new(building.clone(), seed),
            proxy_payoffs: proxy_strategy,
            pools,
            training_matchups: Vec::new(),
            keeps_its_players: false,
            margin,
            rng,
        })
    }

    pub fn building(&self) -> &BuildSpace {
        &self.payoffs.building
    }

    /// Runs the whole search. Afterward each pool has its mix, and knows the best build found with each card
    /// and without it.
    pub fn run(&mut self, spec: &RunSpec, runner: &mut Runner) -> Result<(), Stop> {
        let effort = Effort::of(spec);
        let needs_training = !self.keeps_its_players && self.building().needs_training_on_builds();
        // During the warm-up the proxy strategy's cache takes the place of the main one.
        let judge = self.proxy_payoffs.take().map(|proxy| std::mem::replace(&mut self.payoffs, proxy));
        self.warm_up(effort.rough(), runner)?;
        let contenders = needs_training.then(|| self.contenders(effort.rough(), runner)).transpose()?;
        self.proxy_payoffs = judge.map(|judge| std::mem::replace(&mut self.payoffs, judge));
        if let Some(contenders) = contenders {
            self.plan_training(spec, &contenders)?;
        }
        for pass in 1..=MAX_PASSES {
            self.converge(effort, runner)?;
            self.try_each_card(effort, false, runner)?;
            if pass == MAX_PASSES || !self.activate_known_builds(effort, runner)? {
                break;
            }
        }
        Ok(())
    }

    /// A rough first search, while there is much to gain. The caller lets the proxy strategy decide here, if
    /// there is one.
    fn warm_up(&mut self, effort: Effort, runner: &mut Runner) -> Result<(), Stop> {
        self.converge(effort, runner)?;
        // Hill climbing finds a pair of cards that are useless apart only if it is made to keep one of them.
        if self.pools.iter().any(|pool| pool.all_builds.is_none()) {
            self.try_each_card(effort, true, runner)?;
            if self.activate_known_builds(effort, runner)? {
                self.converge(effort, runner)?;
            }
        }
        Ok(())
    }

    /// Adds best responses from near the mixes while they gain, and then from a sweep of the whole pools,
    /// until a sweep finds none.
    fn converge(&mut self, effort: Effort, runner: &mut Runner) -> Result<(), Stop> {
        self.solve(effort, runner)?;
        let mut sweeps = 0;
        let mut is_a_sweep = self.pools.iter().all(|pool| pool.known.len() == 1);
        for _ in 0..MAX_ROUNDS {
            sweeps += usize::from(is_a_sweep);
            let has_grown = self.add_best_responses(effort, is_a_sweep, runner)?;
            if has_grown {
                self.solve(effort, runner)?;
            } else if is_a_sweep || sweeps == MAX_SWEEPS {
                break;
            }
            is_a_sweep = !has_grown;
        }
        Ok(())
    }

    /// Seeks a best response for each pool, adds those that gain to the matrix game, and returns whether any
    /// did.
    fn add_best_responses(
        &mut self,
        effort: Effort,
        is_a_sweep: bool,
        runner: &mut Runner,
    ) -> Result<bool, Stop> {
        let mut has_grown = false;
        for pool in 0..self.pools.len() {
            let floor = self.value(pool) + effort.min_gain(self.margin);
            let steps = [effort.candidates(MAX_NEIGHBOURS); 2];
            let query = BestResponseQuery {
                stage: "seeking replies",
                pool,
                constraint: BuildConstraint::Any,
                effort,
                floor,
                steps: &steps,
            };
            let starts = if is_a_sweep {
                self.sweep(query, runner)?
            } else {
                let mut starts = self.near_the_mix(pool, BuildConstraint::Any, steps[0]);
                starts.extend(self.pools[pool].known.iter().cloned());
                starts
            };
            for build in self.best_responses(query, starts, runner)? {
                if self.score(pool, &build) > floor {
                    self.pools[pool].active.insert(build.clone());
                    has_grown = true;
                }
                self.pools[pool].known.insert(build);
            }
        }
        Ok(has_grown)
    }

    /// How far a build's win rate may trail the best while it still shares the mix.
    fn spread(&self) -> f64 {
        self.margin.clamp(SPREADS[0], SPREADS[1])
    }

    /// Adds to the matrix game the known builds that would get a share of their mix, even if they don't gain
    /// on it. Returns whether there were any.
    fn activate_known_builds(&mut self, effort: Effort, runner: &mut Runner) -> Result<bool, Stop> {
        let mut has_grown = false;
        for pool in 0..self.pools.len() {
            let PoolSearch { mix, known, .. } = &self.pools[pool];
            let slack = mixes::slack(mix.iter().map(|(_, share)| *share), self.spread());
            let threshold = self.value(pool) - slack + effort.min_gain(self.margin) / 2.0;
            let others = known.iter().filter(|build| mix.iter().all(|(member, _)| member != *build));
            let mut best = self.ranked(pool, others.cloned());
            best.truncate(RESERVES);
            best.retain(|build| self.score(pool, build) > threshold);
            let against = (pool, &self.pools[self.building().rival(pool)].mix);
            self.payoffs.play_against_mix("seeking replies", against, &best, effort.max_games, runner)?;
            best.retain(|build| self.score(pool, build) > threshold);
            has_grown |= !best.is_empty();
            self.pools[pool].active.extend(best);
        }
        Ok(has_grown)
    }

    /// Solves the matrix game for both mixes. A pair of builds gets games in proportion to their shares, so
    /// the game is solved again until every pair in the solution has enough.
    fn solve(&mut self, effort: Effort, runner: &mut Runner) -> Result<(), Stop> {
        let active = [0, self.building().rival(0)].map(|pool| self.pools[pool].active.clone());
        let mut shares = active.each_ref().map(|builds| vec![0.0; builds.len()]);
        for solution in 0..MAX_SOLUTIONS {
            let [rows, columns] = [0, 1].map(|side| active[side].iter().zip(&shares[side]));
            let wanted = rows.flat_map(|(own, &x)| {
                columns.clone().map(move |(other, &y)| {
                    let share = f64::max(x, y) / if x > 0.0 && y > 0.0 { 1.0 } else { 8.0 };
                    (
                        0,
                        own,
                        other,
                        (share * effort.max_games as f64).max(2.0 * effort.first_round_games as f64),
                    )
                })
            });
            if !self.payoffs.top_up("solving the mixes", wanted, runner)? && solution > 0 {
                break;
            }
            let score = |own, other| self.payoffs.between(0, own, other).map_or(0.5, |score| score.value);
            let scores =
                active[0].iter().map(|own| active[1].iter().map(|other| score(own, other)).collect());
            shares = mixes::solve(&scores.collect::<Vec<_>>(), self.spread());
        }
        for (pool, (builds, shares)) in self.pools.iter_mut().zip(active.into_iter().zip(shares)) {
            pool.mix = builds.into_iter().zip(shares).collect();
            pool.mix.sort_by_cached_key(|(_, share)| Reverse(sort_key(*share)));
            let least = MIN_SHARE.min(pool.mix[0].1);
            pool.mix.retain(|(_, share)| *share >= least);
            let total: f64 = pool.mix.iter().map(|(_, share)| share).sum();
            for (_, share) in &mut pool.mix {
                *share /= total;
            }
        }
        for pool in 0..self.pools.len() {
            let mut kept: IndexSet<Build> =
                self.pools[pool].mix.iter().map(|(build, _)| build.clone()).collect();
            let others = self.pools[pool].active.iter().filter(|build| !kept.contains(*build)).cloned();
            kept.extend(self.ranked(pool, others).into_iter().take(RESERVES));
            self.pools[pool].active = kept;
        }
        Ok(())
    }

    /// A build's win rate against the opposing mix in the games so far, or 0 if it has not met all of that
    /// mix.
    pub fn score(&self, pool: usize, build: &[usize]) -> f64 {
        self.payoffs.score(self.against(pool), build).map_or(0.0, |score| score.value)
    }

    /// The pool's index together with the mix that it plays against, as the payoff cache takes them.
    pub fn against(&self, pool: usize) -> (usize, &Mix) {
        (pool, &self.pools[self.building().rival(pool)].mix)
    }

    /// The win rate of a pool's mix against the opposing mix.
    pub fn value(&self, pool: usize) -> f64 {
        self.pools[pool].mix.iter().map(|(build, share)| share * self.score(pool, build)).sum()
    }

    /// The members of `builds` that have met the opposing mix, best first. They are ranked by win rate minus
    /// one standard error, so that a build with few games must lead by its noise.
    pub fn ranked(&self, pool: usize, builds: impl Iterator<Item = Build>) -> Vec<Build> {
        let scored =
            builds.filter_map(|build| Some((self.payoffs.score(self.against(pool), &build)?, build)));
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by_cached_key(|(score, _)| Reverse(sort_key(score.value - score.standard_error())));
        scored.into_iter().map(|(_, build)| build).collect()
    }
}
