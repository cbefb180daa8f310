//! Seeks the best reply to a mix: races some candidates, and climbs from the winner a swap at a time.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::effort::Effort;
use super::ledger::{Ledger, Mix, Score, fingerprint};
use super::search::DoubleOracle;
use crate::game::mix;
use crate::scenario::{Build, Wish};
use crate::stats::fit::Fit;
use crate::study::halving::Halving;
use crate::study::{Runner, Stop};

const FINALISTS: usize = 2;
/// So many go on from the stand-in's games to the judge's, at the usual effort, with the best that it has met.
const SHORTLIST: usize = 24;
const FAVOURITES: usize = 6;
/// So many errors from its score, a build is taken to be out of the race.
const OUT_OF_REACH: f64 = 2.5;
/// Of a pool that is too large to try in full, a sweep tries so many builds by lot, and races so many in all.
const SAMPLE: usize = 2_000;
const RACED: usize = 256;
/// From so many of those it climbs by the fit.
const CLIMBS_BY_THE_FIT: usize = 12;

#[derive(Clone, Copy)]
pub struct Quest<'a> {
    pub stage: &'a str,
    pub pool: usize,
    pub wish: Wish<'a>,
    pub effort: Effort,
    /// It matters little which is best of the builds that score less than this.
    pub floor: f64,
    /// For each step of the climb, the most neighbours that are tried.
    pub steps: &'a [usize],
}

impl DoubleOracle {
    /// The best builds found, the best first. There are none where no build meets the wish.
    pub fn reply(
        &mut self,
        quest: Quest,
        starts: IndexSet<Build>,
        runner: &mut Runner,
    ) -> Result<Vec<Build>, Stop> {
        let pool = quest.pool;
        let known =
            self.ranked(pool, self.pools[pool].known.iter().filter(|it| quest.wish.allows(it)).cloned());
        let mut best = self.race(quest, starts, &known[..known.len().min(FAVOURITES)], runner)?;
        for &most in quest.steps {
            let Some(from) = best.first() else { break };
            let near = self.judge.building.pools[pool].neighbours(from, quest.wish, &mut self.rng);
            let next = self.race(quest, self.most_promising(pool, near, most), &best, runner)?;
            let gain = self.score(pool, &next[0]) - self.score(pool, from);
            let has_moved = !best.contains(&next[0]) && gain > quest.effort.least_gain(self.margin) / 2.0;
            best = next;
            if !has_moved {
                break;
            }
        }
        let against = (pool, &self.pools[self.building().rival(pool)].mix);
        let hopeful = hopeful(&self.judge, against, &best, quest.floor);
        self.judge.meet(quest.stage, against, hopeful, quest.effort.most, runner)?;
        Ok(self.ranked(pool, best.into_iter()))
    }

    /// The stand-in thins out the candidates, and the judge picks from the rest and the favourites.
    fn race(
        &mut self,
        quest: Quest,
        mut candidates: IndexSet<Build>,
        favourites: &[Build],
        runner: &mut Runner,
    ) -> Result<Vec<Build>, Stop> {
        candidates.retain(|build| quest.wish.allows(build) && self.building().is_possible(build));
        self.pools[quest.pool].tried.extend(candidates.iter().map(|build| fingerprint(build)));
        let rivals = &self.pools[self.building().rival(quest.pool)].mix;
        let shortlist = SHORTLIST.min(FINALISTS + (quest.effort.most / 100) as usize);
        if let Some(quick) = self.stand_in.as_mut().filter(|_| candidates.len() > 2 * shortlist) {
            let all = candidates.into_iter().collect();
            let halving = Halving {
                finalists: shortlist,
                first_games: quest.effort.first,
                most_games: quest.effort.most,
            };
            candidates = halve(&halving, quick, (Quest { floor: 0.0, ..quest }, rivals), all, runner)?
                .into_iter()
                .collect();
        }
        candidates.extend(favourites.iter().cloned());
        let first_games = quest.effort.first.max(quest.effort.most / 2 / candidates.len().max(1) as u64);
        let halving = Halving { finalists: FINALISTS, first_games, most_games: quest.effort.most };
        halve(&halving, &mut self.judge, (quest, rivals), candidates.into_iter().collect(), runner)
    }

    /// At most so many: those that the fit likes best, and as many by lot, for what it can't foresee.
    pub fn most_promising(&self, pool: usize, builds: IndexSet<Build>, most: usize) -> IndexSet<Build> {
        let mut builds: Vec<Build> = builds.into_iter().collect();
        if builds.len() > most {
            let by_the_fit = self.pools[pool].fit.as_ref().map_or(0, |fit| {
                builds.sort_by_cached_key(|build| Reverse(rank(fit.log_odds(build))));
                most / 2
            });
            let lot = self.rng.fork().bits();
            builds[by_the_fit..].sort_by_cached_key(|build| mix(fingerprint(build) ^ lot));
        }
        builds.into_iter().take(most).collect()
    }

    /// Every build of the pool; or else the best of many by lot, and what the fit makes of their scores.
    pub fn sweep(&mut self, quest: Quest, runner: &mut Runner) -> Result<IndexSet<Build>, Stop> {
        if let Some(all) = &self.pools[quest.pool].all {
            return Ok(all.iter().cloned().collect());
        }
        let (pool, building) = (quest.pool, self.building().clone());
        let (cards, near) = (&building.pools[pool], self.near_the_mix(pool, Wish::Any));
        let [sampled, raced] = [SAMPLE, RACED].map(|usual| quest.effort.candidates(usual));
        let mut sample = self.most_promising(pool, near, sampled);
        sample.extend((0..sampled).filter_map(|_| cards.by_lot(Wish::Any, &mut self.rng)));
        sample.retain(|build| building.is_possible(build));
        self.pools[pool].tried.extend(sample.iter().map(|build| fingerprint(build)));
        let against = (pool, &self.pools[building.rival(pool)].mix);
        let quickest = self.stand_in.as_mut().unwrap_or(&mut self.judge);
        quickest.meet(quest.stage, against, &sample, quest.effort.first, runner)?;
        let mut observed = quickest.observed(against, &sample);
        let fit = Fit::of(&observed);
        observed.sort_by_cached_key(|it| Reverse(rank(it.score)));
        let mut best: IndexSet<Build> = observed.iter().take(raced / 2).map(|it| it.build.to_vec()).collect();
        observed.sort_by_cached_key(|it| Reverse(rank(fit.log_odds(it.build))));
        best.extend(observed.iter().take(raced / 2).map(|it| it.build.to_vec()));
        for mut build in observed.iter().take(CLIMBS_BY_THE_FIT).map(|it| it.build.to_vec()) {
            let by_the_fit = |build: &Build| rank(fit.log_odds(build));
            while let Some(next) =
                cards.neighbours(&build, Wish::Any, &mut self.rng).into_iter().max_by_key(by_the_fit)
                && by_the_fit(&next) > by_the_fit(&build)
            {
                runner.monitor.stop_if_cancelled()?;
                best.insert(next.clone());
                build = next;
            }
        }
        self.pools[pool].fit = Some(fit);
        Ok(best)
    }

    pub fn near_the_mix(&mut self, pool: usize, wish: Wish) -> IndexSet<Build> {
        let cards = &self.judge.building.pools[pool];
        self.pools[pool]
            .mix
            .iter()
            .flat_map(|(build, _)| cards.neighbours(build, wish, &mut self.rng))
            .collect()
    }
}

/// A key to sort by.
pub fn rank(value: f64) -> i64 {
    (value * 1e12) as i64
}

fn halve(
    halving: &Halving,
    ledger: &mut Ledger,
    (quest, rivals): (Quest, &Mix),
    candidates: Vec<Build>,
    runner: &mut Runner,
) -> Result<Vec<Build>, Stop> {
    let against = (quest.pool, rivals);
    halving.run(candidates, |builds, games| {
        // Even hopeless builds get a few games, so that a climb can start from far down.
        let floor = if games > 8 * quest.effort.first { quest.floor } else { 0.0 };
        ledger.meet(quest.stage, against, hopeful(ledger, against, builds, floor), games, runner)?;
        Ok(builds
            .iter()
            .map(|build| -ledger.score(against, build).map_or(0.0, |score| score.value))
            .collect())
    })
}

/// Those that may yet be the best, and above the floor.
fn hopeful<'a>(ledger: &Ledger, against: (usize, &Mix), builds: &'a [Build], floor: f64) -> Vec<&'a Build> {
    let scores: Vec<Option<Score>> = builds.iter().map(|build| ledger.score(against, build)).collect();
    let bar = scores.iter().flatten().map(|it| it.value - OUT_OF_REACH * it.error()).fold(floor, f64::max);
    let is_hopeful =
        |score: &Option<Score>| score.is_none_or(|it| it.value + OUT_OF_REACH * it.error() >= bar);
    builds.iter().zip(scores).filter(|(_, score)| is_hopeful(score)).map(|(build, _)| build).collect()
}
