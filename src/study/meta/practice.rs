//! Has the experts practise on the builds that contend.
//!
//! Experts who know only dealt games each misplay a strong build in a way of their own, and by more than the margin.

use indexmap::IndexSet;

use super::effort::Effort;
use super::search::DoubleOracle;
use crate::error::Result;
use crate::game::mix;
use crate::scenario::{Build, BuildPool, Building, Outline, Wish};
use crate::study::{Runner, Stop};

const MATCHUPS: usize = 500;

impl DoubleOracle {
    /// For each pool, the best build with each card and without.
    pub fn contenders(&mut self, effort: Effort, runner: &mut Runner) -> Result<Vec<Vec<Build>>, Stop> {
        // The warm-up has tried the cards of any other.
        if self.pools.iter().all(|pool| pool.all.is_some()) {
            self.try_each_card(effort, false, runner)?;
        }
        let of_a_pool = |(pool, cards): (usize, &BuildPool)| {
            let best: IndexSet<Build> = cards.wishes().filter_map(|wish| self.best(pool, wish)).collect();
            best.into_iter().collect()
        };
        Ok(self.building().pools.iter().enumerate().map(of_a_pool).collect())
    }

    /// The judge must not have played yet.
    pub fn set_the_course(&mut self, outline: &Outline, contenders: &[Vec<Build>]) -> Result<()> {
        let pools = [0, self.building().rival(0)];
        self.course = (0..MATCHUPS).map(|_| pools.map(|pool| self.draw(pool, &contenders[pool]))).collect();
        self.judge.building = self.building().practising_on(outline, &self.course)?;
        Ok(())
    }

    /// The pools with the players who judge as panel `number`. A search favours the builds that its own learned
    /// players happen to play well or to meet badly, so every panel trains afresh, on a seed of its own.
    pub fn panel(&self, outline: &Outline, number: u64) -> Result<Building> {
        let outline = Outline { seed: mix(mix(outline.seed) ^ number), ..outline.clone() };
        if self.building().needs_a_course() {
            self.building().practising_on(&outline, &self.course)
        } else {
            self.building().retrained(&outline)
        }
    }

    /// Some are any build at all, as the stand-in may have misjudged the cards.
    fn draw(&mut self, pool: usize, contenders: &[Build]) -> Build {
        let mix = &self.pools[pool].mix;
        let drawn = match self.rng.below(6) {
            0 => self.judge.building.pools[pool].by_lot(Wish::Any, &mut self.rng),
            1 | 2 => Some(mix[self.rng.below(mix.len() as u32) as usize].0.clone()),
            _ => contenders.get(self.rng.below(contenders.len().max(1) as u32) as usize).cloned(),
        };
        drawn.unwrap_or_else(|| mix[0].0.clone())
    }
}
