//! The double oracle: solves a small set of builds, adds the best replies to its mixes, and goes on until none gains.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::effort::{Effort, most_tried_in_full};
use super::ledger::{Ledger, Mix};
use super::replies::{Quest, rank};
use crate::error::{Error, Result};
use crate::game::{Rng, mix};
use crate::scenario::{Build, Building, Outline, Wish};
use crate::stats::fit::Fit;
use crate::stats::mixes;
use crate::study::{Runner, Stop};

const MOST_ROUNDS: usize = 30;
const MOST_SWEEPS: usize = 4;
/// How often the cards are tried, where that keeps turning up builds that belong in a mix.
const MOST_PASSES: usize = 3;
/// Besides its mix, so many builds of a pool are solved for.
const RESERVES: usize = 10;
/// How often a round plays more games of the builds that a solution brought in.
const MOST_SOLUTIONS: usize = 6;
/// Builds within the margin of the best share a mix, but for these bounds. Were noise to choose among them, the
/// verdicts on the other pool's cards would be by lot.
const SPREADS: [f64; 2] = [0.02, 0.05];
const LEAST_SHARE: f64 = 0.015;
const MOST_NEIGHBOURS: usize = 256;
const DRAWS_FOR_A_FIRST_BUILD: usize = 1_000;

pub struct DoubleOracle {
    /// Its games decide.
    pub judge: Ledger,
    /// Its games thin out the candidates.
    pub stand_in: Option<Ledger>,
    pub pools: Vec<PoolSearch>,
    /// The builds that the experts practise, by seat.
    pub course: Vec<[Build; 2]>,
    pub margin: f64,
    pub rng: Rng,
}

#[derive(Default)]
pub struct PoolSearch {
    pub mix: Mix,
    /// Each build that was a good reply, or the best with or without some card.
    pub known: IndexSet<Build>,
    /// Those that are solved for.
    pub active: IndexSet<Build>,
    /// Where there are few enough.
    pub all: Option<Vec<Build>>,
    /// Their fingerprints.
    pub tried: FxHashSet<u64>,
    /// From the last sweep of a pool that is too large to try in full.
    pub fit: Option<Fit>,
}

impl DoubleOracle {
    pub fn new(building: &Building, stand_in: Option<&str>, outline: &Outline) -> Result<Self> {
        let (margin, seed) = (outline.judging.margin, outline.seed);
        let (mut rng, mut pools) = (Rng::from_seed(mix(seed)), Vec::new());
        for pool in building.pools.iter() {
            let mut all = pool.all(most_tried_in_full(outline));
            all.iter_mut().for_each(|all| all.retain(|build| building.is_possible(build)));
            let by_lot = (0..DRAWS_FOR_A_FIRST_BUILD).filter_map(|_| pool.by_lot(Wish::Any, &mut rng));
            let first = by_lot.chain(all.iter().flatten().cloned()).find(|build| building.is_possible(build));
            let first = first.ok_or_else(|| {
                Error::new("no build was found that the rules allow")
                    .help("offer changes that can all be made together")
            })?;
            let (mix, known) = (vec![(first.clone(), 1.0)], IndexSet::from([first]));
            pools.push(PoolSearch { mix, active: known.clone(), known, all, ..PoolSearch::default() });
        }
        let lineup = stand_in.map(|list| building.ready.lineup.with_lists(list)).transpose()?;
        let stand_in = lineup.map(|lineup| Ledger::new(building.in_lineup(lineup), mix(seed)));
        Ok(Self {
            judge: Ledger::new(building.clone(), seed),
            stand_in,
            pools,
            course: Vec::new(),
            margin,
            rng,
        })
    }

    pub fn building(&self) -> &Building {
        &self.judge.building
    }

    /// Afterward each pool knows the best build that was found with each card, and without.
    pub fn run(&mut self, outline: &Outline, runner: &mut Runner) -> Result<(), Stop> {
        let effort = Effort::of(outline);
        let needs_a_course = self.building().needs_a_course();
        let judge = self.stand_in.take().map(|quick| std::mem::replace(&mut self.judge, quick));
        self.warm_up(effort.rough(), runner)?;
        let contenders = needs_a_course.then(|| self.contenders(effort.rough(), runner)).transpose()?;
        self.stand_in = judge.map(|judge| std::mem::replace(&mut self.judge, judge));
        if let Some(contenders) = contenders {
            self.set_the_course(outline, &contenders)?;
        }
        for pass in 1..=MOST_PASSES {
            self.settle(effort, runner)?;
            self.try_each_card(effort, false, runner)?;
            if pass == MOST_PASSES || !self.admit_the_known(effort, runner)? {
                break;
            }
        }
        Ok(())
    }

    /// The stand-in judges, while there is much to gain.
    fn warm_up(&mut self, effort: Effort, runner: &mut Runner) -> Result<(), Stop> {
        self.settle(effort, runner)?;
        // No climb finds two cards that are useless apart, unless it is made to keep one of them.
        if self.pools.iter().any(|pool| pool.all.is_none()) {
            self.try_each_card(effort, true, runner)?;
            if self.admit_the_known(effort, runner)? {
                self.settle(effort, runner)?;
            }
        }
        Ok(())
    }

    /// Adds replies from near the mixes while they gain, and then from a sweep of the whole pools.
    fn settle(&mut self, effort: Effort, runner: &mut Runner) -> Result<(), Stop> {
        self.solve(effort, runner)?;
        let (mut sweeps, mut is_a_sweep) = (0, self.pools.iter().all(|pool| pool.known.len() == 1));
        for _ in 0..MOST_ROUNDS {
            sweeps += usize::from(is_a_sweep);
            let has_grown = self.grow(effort, is_a_sweep, runner)?;
            if has_grown {
                self.solve(effort, runner)?;
            } else if is_a_sweep || sweeps == MOST_SWEEPS {
                break;
            }
            is_a_sweep = !has_grown;
        }
        Ok(())
    }

    /// Returns whether some reply gains.
    fn grow(&mut self, effort: Effort, is_a_sweep: bool, runner: &mut Runner) -> Result<bool, Stop> {
        let mut has_grown = false;
        for pool in 0..self.pools.len() {
            let floor = self.value(pool) + effort.least_gain(self.margin);
            let steps = [effort.candidates(MOST_NEIGHBOURS); 2];
            let quest =
                Quest { stage: "seeking replies", pool, wish: Wish::Any, effort, floor, steps: &steps };
            let starts = if is_a_sweep {
                self.sweep(quest, runner)?
            } else {
                let near = self.near_the_mix(pool, Wish::Any);
                let mut starts = self.most_promising(pool, near, steps[0]);
                starts.extend(self.pools[pool].known.iter().cloned());
                starts
            };
            for build in self.reply(quest, starts, runner)? {
                if self.score(pool, &build) > floor {
                    self.pools[pool].active.insert(build.clone());
                    has_grown = true;
                }
                self.pools[pool].known.insert(build);
            }
        }
        Ok(has_grown)
    }

    fn spread(&self) -> f64 {
        self.margin.clamp(SPREADS[0], SPREADS[1])
    }

    /// Takes in the known builds that would get a share of their mix, though they may not gain on it.
    fn admit_the_known(&mut self, effort: Effort, runner: &mut Runner) -> Result<bool, Stop> {
        let mut has_grown = false;
        for pool in 0..self.pools.len() {
            let PoolSearch { mix, known, .. } = &self.pools[pool];
            let slack = mixes::slack(mix.iter().map(|(_, share)| *share), self.spread());
            let bar = self.value(pool) - slack + effort.least_gain(self.margin) / 2.0;
            let others = known.iter().filter(|build| mix.iter().all(|(it, _)| it != *build));
            let mut best = self.ranked(pool, others.cloned());
            best.truncate(RESERVES);
            best.retain(|build| self.score(pool, build) > bar);
            let against = (pool, &self.pools[self.building().rival(pool)].mix);
            self.judge.meet("seeking replies", against, &best, effort.most, runner)?;
            best.retain(|build| self.score(pool, build) > bar);
            has_grown |= !best.is_empty();
            self.pools[pool].active.extend(best);
        }
        Ok(has_grown)
    }

    /// A pair gets games by its builds' shares, so the solution is sought again until those that it uses have theirs.
    fn solve(&mut self, effort: Effort, runner: &mut Runner) -> Result<(), Stop> {
        let active = [0, self.building().rival(0)].map(|pool| self.pools[pool].active.clone());
        let mut shares = active.each_ref().map(|builds| vec![0.0; builds.len()]);
        for solution in 0..MOST_SOLUTIONS {
            let [rows, columns] = [0, 1].map(|side| active[side].iter().zip(&shares[side]));
            let wanted = rows.flat_map(|(own, &x)| {
                columns.clone().map(move |(other, &y)| {
                    let share = f64::max(x, y) / if x > 0.0 && y > 0.0 { 1.0 } else { 8.0 };
                    (0, own, other, (share * effort.most as f64).max(2.0 * effort.first as f64))
                })
            });
            if !self.judge.top_up("solving the mixes", wanted, runner)? && solution > 0 {
                break;
            }
            let score = |own, other| self.judge.between(0, own, other).map_or(0.5, |score| score.value);
            let scores =
                active[0].iter().map(|own| active[1].iter().map(|other| score(own, other)).collect());
            shares = mixes::solve(&scores.collect::<Vec<_>>(), self.spread());
        }
        for (pool, (builds, shares)) in self.pools.iter_mut().zip(active.into_iter().zip(shares)) {
            pool.mix = builds.into_iter().zip(shares).collect();
            pool.mix.sort_by_cached_key(|(_, share)| Reverse(rank(*share)));
            let least = LEAST_SHARE.min(pool.mix[0].1);
            pool.mix.retain(|(_, share)| *share >= least);
            let total: f64 = pool.mix.iter().map(|(_, share)| share).sum();
            pool.mix.iter_mut().for_each(|(_, share)| *share /= total);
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

    /// Against the other mix, in the judge's games so far; 0 where it has not met them all.
    pub fn score(&self, pool: usize, build: &[usize]) -> f64 {
        self.judge.score(self.against(pool), build).map_or(0.0, |score| score.value)
    }

    pub fn against(&self, pool: usize) -> (usize, &Mix) {
        (pool, &self.pools[self.building().rival(pool)].mix)
    }

    /// The score of a pool's mix.
    pub fn value(&self, pool: usize) -> f64 {
        self.pools[pool].mix.iter().map(|(build, share)| share * self.score(pool, build)).sum()
    }

    /// Those that have met the other mix, the best first. One with few games must lead by its noise.
    pub fn ranked(&self, pool: usize, builds: impl Iterator<Item = Build>) -> Vec<Build> {
        let scored = builds.filter_map(|build| Some((self.judge.score(self.against(pool), &build)?, build)));
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by_cached_key(|(score, _)| Reverse(rank(score.value - score.error())));
        scored.into_iter().map(|(_, build)| build).collect()
    }
}
