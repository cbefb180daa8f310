//! Repeats the best-response search with each card required, and with each card banned. A card's verdict
//! compares those two builds with the mix, so a build that the main search missed would give a false verdict.

use indexmap::IndexSet;

use super::effort::{Effort, share_of_a_card};
use super::replies::Quest;
use super::search::DoubleOracle;
use crate::scenario::{Build, Wish};
use crate::study::{Runner, Stop};

/// The neighbours tried in a hill-climbing step that looks for combos, for each card of a small set.
const WIDE: f64 = 4_000.0;
/// The neighbours tried in any other hill-climbing step.
const NARROW: usize = 48;
/// The number of random builds among a search's starting points.
const STARTS_BY_LOT: usize = 8;

impl DoubleOracle {
    /// Adds the best build for each constraint to its pool's known builds. With `is_wide`, each search takes
    /// one very wide step, which tries the other cards beside the required one and so finds combos.
    pub fn try_each_card(&mut self, effort: Effort, is_wide: bool, runner: &mut Runner) -> Result<(), Stop> {
        let building = self.building().clone();
        let effort = if is_wide { effort } else { effort.for_one_card(&building) };
        let wide = [effort.candidates((WIDE * share_of_a_card(&building)) as usize)];
        let narrow = [effort.candidates(NARROW); 3];
        for (pool, cards) in building.pools.iter().enumerate() {
            let is_enumerated = self.pools[pool].all.is_some();
            let steps: &[usize] = match (is_wide, is_enumerated) {
                (true, true) => continue,
                (true, false) => &wide,
                (false, true) if self.stand_in.is_none() => &[],
                (false, _) => &narrow,
            };
            let value = self.value(pool);
            let margin = self.margin;
            let mix = self.pools[pool].mix.clone();
            for wish in cards.wishes().chain((mix.len() == 1).then(|| Wish::OtherThan(&mix[0].0))) {
                let query = Quest {
                    stage: "trying each card",
                    pool,
                    wish,
                    effort,
                    floor: value - 2.0 * margin,
                    steps,
                };
                if self.reaches(query, value - margin / 4.0, runner)? {
                    continue;
                }
                let starts = self.starts(query);
                let best = self.reply(query, starts, runner)?;
                self.pools[pool].known.extend(best.into_iter().next());
                if !is_wide && !self.reaches(query, value - margin, runner)? {
                    self.try_the_plainest(query, runner)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the best known build that meets the query's constraint has a win rate of at least `threshold`.
    /// A build that seems to gets more games first, since it may only have been lucky.
    fn reaches(&mut self, query: Quest, threshold: f64, runner: &mut Runner) -> Result<bool, Stop> {
        let Quest { stage, pool, wish, effort, .. } = query;
        while let Some(build) = self.best(pool, wish).filter(|build| self.score(pool, build) >= threshold) {
            let against = (pool, &self.pools[self.building().rival(pool)].mix);
            self.judge.meet(stage, against, [&build], effort.most, runner)?;
            if self.score(pool, &build) >= threshold {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives more games to the builds that are one swap away from the mix's main build. A race can drop the
    /// best build by bad luck, so this is done before a card is left looking must-pick or never-picked.
    fn try_the_plainest(&mut self, query: Quest, runner: &mut Runner) -> Result<(), Stop> {
        let Quest { stage, pool, wish, effort, .. } = query;
        let building = &self.judge.building;
        let first = &self.pools[pool].mix[0].0;
        let mut neighbours = building.pools[pool].neighbours(first, wish, &mut self.rng);
        neighbours.retain(|build| building.is_possible(build));
        let games = (effort.most * 3 / neighbours.len().max(3) as u64).max(effort.first);
        let against = (pool, &self.pools[building.rival(pool)].mix);
        self.judge.meet(stage, against, &neighbours, games, runner)?;
        let best = self.ranked(pool, neighbours.into_iter()).into_iter().next();
        self.pools[pool].known.extend(best);
        Ok(())
    }

    /// The candidates that a constrained search starts from: every allowed build if the pool is enumerated,
    /// and otherwise neighbours of the mix, known builds and a few random ones.
    fn starts(&mut self, Quest { pool, wish, effort, .. }: Quest) -> IndexSet<Build> {
        if let Some(all) = &self.pools[pool].all {
            return all.iter().filter(|build| wish.allows(build)).cloned().collect();
        }
        let near = self.near_the_mix(pool, wish);
        let mut starts = self.most_promising(pool, near, effort.candidates(2 * NARROW));
        starts.extend(self.pools[pool].known.iter().filter(|build| wish.allows(build)).cloned());
        let cards = &self.judge.building.pools[pool];
        starts
            .extend((0..effort.candidates(STARTS_BY_LOT)).filter_map(|_| cards.by_lot(wish, &mut self.rng)));
        starts
    }

    /// The best known build that meets a constraint, if one has met the opposing mix.
    pub fn best(&self, pool: usize, constraint: Wish) -> Option<Build> {
        let meeting = self.pools[pool].known.iter().filter(|build| constraint.allows(build));
        self.ranked(pool, meeting.cloned()).into_iter().next()
    }
}
