//! Searches again with each card forced or barred, since a missed build would give it a false verdict.

use indexmap::IndexSet;

use super::effort::{Effort, share_of_a_card};
use super::replies::Quest;
use super::search::DoubleOracle;
use crate::scenario::{Build, Wish};
use crate::study::{Runner, Stop};

/// The neighbours of a step that looks for combos, for a card of a small set; and of any other step.
const WIDE: f64 = 4_000.0;
const NARROW: usize = 48;
const STARTS_BY_LOT: usize = 8;

impl DoubleOracle {
    /// Where `is_wide`, each climb first tries every other card beside the one that it keeps.
    pub fn try_each_card(&mut self, effort: Effort, is_wide: bool, runner: &mut Runner) -> Result<(), Stop> {
        let building = self.building().clone();
        let effort = if is_wide { effort } else { effort.for_one_card(&building) };
        let wide = [effort.candidates((WIDE * share_of_a_card(&building)) as usize)];
        let narrow = [effort.candidates(NARROW); 3];
        for (pool, cards) in building.pools.iter().enumerate() {
            let is_listed = self.pools[pool].all.is_some();
            let steps: &[usize] = match (is_wide, is_listed) {
                (true, true) => continue,
                (true, false) => &wide,
                (false, true) if self.stand_in.is_none() => &[],
                (false, _) => &narrow,
            };
            let (value, margin, mix) = (self.value(pool), self.margin, self.pools[pool].mix.clone());
            for wish in cards.wishes().chain((mix.len() == 1).then(|| Wish::OtherThan(&mix[0].0))) {
                let quest = Quest {
                    stage: "trying each card",
                    pool,
                    wish,
                    effort,
                    floor: value - 2.0 * margin,
                    steps,
                };
                if self.reaches(quest, value - margin / 4.0, runner)? {
                    continue;
                }
                let starts = self.starts(quest);
                let best = self.reply(quest, starts, runner)?;
                self.pools[pool].known.extend(best.into_iter().next());
                if !is_wide && !self.reaches(quest, value - margin, runner)? {
                    self.try_the_plainest(quest, runner)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the best known build for a wish scores so much. One that seems to may only have had a few lucky games.
    fn reaches(&mut self, quest: Quest, bar: f64, runner: &mut Runner) -> Result<bool, Stop> {
        let Quest { stage, pool, wish, effort, .. } = quest;
        while let Some(build) = self.best(pool, wish).filter(|build| self.score(pool, build) >= bar) {
            let against = (pool, &self.pools[self.building().rival(pool)].mix);
            self.judge.meet(stage, against, [&build], effort.most, runner)?;
            if self.score(pool, &build) >= bar {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A race can drop the best build by bad luck. So before a card is accused, the builds that are one swap from the
    /// mix's first get a longer look.
    fn try_the_plainest(&mut self, quest: Quest, runner: &mut Runner) -> Result<(), Stop> {
        let Quest { stage, pool, wish, effort, .. } = quest;
        let (building, first) = (&self.judge.building, &self.pools[pool].mix[0].0);
        let mut plainest = building.pools[pool].neighbours(first, wish, &mut self.rng);
        plainest.retain(|build| building.is_possible(build));
        let games = (effort.most * 3 / plainest.len().max(3) as u64).max(effort.first);
        let against = (pool, &self.pools[building.rival(pool)].mix);
        self.judge.meet(stage, against, &plainest, games, runner)?;
        let best = self.ranked(pool, plainest.into_iter()).into_iter().next();
        self.pools[pool].known.extend(best);
        Ok(())
    }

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

    /// The best of the known builds that meet the wish.
    pub fn best(&self, pool: usize, wish: Wish) -> Option<Build> {
        let meeting = self.pools[pool].known.iter().filter(|build| wish.allows(build));
        self.ranked(pool, meeting.cloned()).into_iter().next()
    }
}
