//! Trains `meta`'s experts on the builds that are in contention, both those who search and those who judge.
//!
//! Experts that have trained only on dealt games each misplay a strong build in their own way, and by more
//! than the margin. So the proxy strategy searches first, and the experts train on what it found.

use super::effort::Effort;
use super::search::DoubleOracle;
use crate::error::Result;
use crate::game::mix;
use crate::scenario::{Build, BuildConstraint, BuildSpace, RunSpec};
use crate::study::{Runner, Stop};

/// The number of pairs of builds that the experts train on.
const TRAINING_MATCHUPS: usize = 500;

impl DoubleOracle {
    /// For each pool, the best build found with each card and the best without it.
    pub fn contenders(&mut self, effort: Effort, runner: &mut Runner) -> Result<Vec<Vec<Build>>, Stop> {
        // If some pool is too large to enumerate, the warm-up has already tried each card.
        if self.pools.iter().all(|pool| pool.all_builds.is_some()) {
            self.try_each_card(effort, false, runner)?;
        }
        Ok((0..self.pools.len()).map(|pool| Vec::from_iter(self.best_for_each_constraint(pool))).collect())
    }

    /// Samples the matchups to train on, and gives the search experts that train on them. The main payoff
    /// cache must not have played any game yet.
    pub fn plan_training(&mut self, spec: &RunSpec, contenders: &[Vec<Build>]) -> Result<()> {
        let pools = [0, self.building().rival(0)];
        self.training_matchups = (0..TRAINING_MATCHUPS)
            .map(|_| pools.map(|pool| self.sample_training_build(pool, &contenders[pool])))
            .collect();
        self.payoffs.building = self.building().trained_on(spec, &self.training_matchups)?;
        Ok(())
    }

    /// The pools with the players who judge as panel `number`. A search favours the builds that its own
    /// learned players happen to play well or to meet badly, so every panel trains afresh, on a seed of its
    /// own.
    pub fn panel(&self, spec: &RunSpec, number: u64) -> Result<BuildSpace> {
        let spec = RunSpec { seed: mix(mix(spec.seed) ^ number), ..spec.clone() };
        if self.keeps_its_players {
            Ok(self.building().clone())
        } else if self.building().needs_training_on_builds() {
            self.building().trained_on(&spec, &self.training_matchups)
        } else {
            self.building().retrained(&spec)
        }
    }

    /// Samples a build to train on: half are contenders and a third are from the mix. The rest are any legal
    /// build, in case the proxy strategy has misjudged the cards.
    fn sample_training_build(&mut self, pool: usize, contenders: &[Build]) -> Build {
        let mix = &self.pools[pool].mix;
        let drawn = match self.rng.below(6) {
            0 => self.payoffs.building.pools[pool].sample(BuildConstraint::Any, &mut self.rng),
            1 | 2 => Some(mix[self.rng.below(mix.len() as u32) as usize].0.clone()),
            _ => contenders.get(self.rng.below(contenders.len().max(1) as u32) as usize).cloned(),
        };
        drawn.unwrap_or_else(|| mix[0].0.clone())
    }
}
