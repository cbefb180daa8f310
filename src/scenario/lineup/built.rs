//! Operations on a lineup whose first two sides are pools of cards that players build from. `meta` and
//! `tune --built` use [`PoolLineup`] to put a chosen build in place of each pool, and to train experts on
//! builds.

use std::any::Any;
use std::sync::Arc;

use super::learners::{PointSides, TrainingPlanner};
use super::{ReadySide, TypedLineup};
use crate::error::Result;
use crate::game::GameConfig;
use crate::game::builds::BuildPart;
use crate::scenario::{Lineup, RunSpec};

/// Each side's build, in the form that [`Buildable::build_side`](crate::game::builds::Buildable::build_side) takes: for
/// each part, the index of each chosen card among the part's offers.
pub type ChosenCards = [Vec<Vec<usize>>; 2];

/// The part of [`Lineup`] that treats the first two sides as pools. It is only for a game that is
/// [`Buildable`](crate::game::builds::Buildable).
pub trait PoolLineup {
    /// The parts that a build from this pool consists of, each with the cards on offer.
    fn parts(&self, side: usize) -> Vec<BuildPart>;
    /// The side keys and values that a build takes from its pool, and that its cards alone would not imply.
    fn inherited_keys(&self, side: usize) -> Vec<(&'static str, &'static str)>;
    /// The side keys that list the cards of this build of a pool, each with a name for every copy.
    fn card_lists(&self, side: usize, chosen: &[Vec<usize>]) -> Vec<(&'static str, Vec<String>)>;
    /// Whether this build of a pool, when written out by its cards' names, needs this edit of the pool too.
    fn needs_edit(&self, side: usize, chosen: &[Vec<usize>], edit: &str) -> Result<bool>;
    /// A lineup of the two chosen builds. It keeps the pools' learned players.
    fn with_builds(&self, chosen: ChosenCards) -> Arc<dyn Lineup>;
    /// Whether at least one pool has a learned strategy and neither has an exploiter, whose training is tied
    /// to its opponent.
    fn is_played_by_experts(&self) -> bool;
    /// The same pools, with new experts that train on these pairs of builds in place of dealt games.
    fn with_experts_trained_on(&self, spec: &RunSpec, matchups: Vec<ChosenCards>) -> Result<Arc<dyn Lineup>>;
    /// The same sides, with learned players who train afresh on the matchups and the seed of `spec`.
    fn retrained(&self, spec: &RunSpec) -> Result<Arc<dyn Lineup>>;
    /// This lineup with the learned players of `unedited`, the same pools before an edit, so that they need
    /// not train again.
    fn with_learners_of(&self, unedited: &dyn Lineup) -> Arc<dyn Lineup>;
}

impl<G: GameConfig> PoolLineup for TypedLineup<G> {
    fn parts(&self, side: usize) -> Vec<BuildPart> {
        self.game.buildable().map_or(Vec::new(), |game| game.parts(&self.rules, &self.ready_sides[side].side))
    }

    fn inherited_keys(&self, side: usize) -> Vec<(&'static str, &'static str)> {
        self.game.buildable().map_or(Vec::new(), |game| game.inherited_keys(&self.ready_sides[side].side))
    }

    fn card_lists(&self, side: usize, chosen: &[Vec<usize>]) -> Vec<(&'static str, Vec<String>)> {
        let buildable = self.game.buildable().expect("the pools have parts");
        buildable.card_lists(&buildable.build_side(&self.ready_sides[side].side, chosen))
    }

    fn needs_edit(&self, side: usize, chosen: &[Vec<usize>], edit: &str) -> Result<bool> {
        let buildable = self.game.buildable().expect("the pools have parts");
        buildable.needs_edit(&self.ready_sides[side].side, chosen, edit)
    }

    fn with_builds(&self, chosen: ChosenCards) -> Arc<dyn Lineup> {
        self.with_sides_and_learners(self.built_sides(chosen).collect(), self.learners.clone())
    }

    fn is_played_by_experts(&self) -> bool {
        let learned = || self.ready_sides[..2].iter().filter_map(|pool| pool.player.strategy.as_learned());
        learned().next().is_some() && learned().all(|strategy| !strategy.is_exploiter)
    }

    fn with_experts_trained_on(&self, spec: &RunSpec, matchups: Vec<ChosenCards>) -> Result<Arc<dyn Lineup>> {
        let pairs: Vec<[usize; 2]> = (0..matchups.len()).map(|index| [2 * index, 2 * index + 1]).collect();
        let sides: Vec<_> = matchups.into_iter().flat_map(|chosen| self.built_sides(chosen)).collect();
        let point_sides = PointSides { point: &spec.points[0], rules: &self.rules, sides: &sides };
        let mut planner = TrainingPlanner::new(&self.game, spec, None).for_built_sides();
        let mut learners = (*self.learners).clone();
        let learned = [0, 1].map(|pool| self.ready_sides[pool].player.strategy.as_learned());
        for (learner, expert) in learners.entry([0, 1]).or_default().iter_mut().zip(learned) {
            *learner = expert
                .map(|strategy| planner.expert(&point_sides, pairs.clone(), strategy.training_length))
                .transpose()?;
        }
        Ok(self.with_sides_and_learners(self.ready_sides.clone(), Arc::new(learners)))
    }

    fn retrained(&self, spec: &RunSpec) -> Result<Arc<dyn Lineup>> {
        let at = PointSides { point: &spec.points[0], rules: &self.rules, sides: &self.ready_sides };
        let learners = TrainingPlanner::new(&self.game, spec, None).assign(&at)?;
        Ok(self.with_sides_and_learners(self.ready_sides.clone(), Arc::new(learners)))
    }

    fn with_learners_of(&self, unedited: &dyn Lineup) -> Arc<dyn Lineup> {
        let unedited: &Self = (unedited as &dyn Any).downcast_ref().expect("an edit keeps the game");
        self.with_sides_and_learners(self.ready_sides.clone(), unedited.learners.clone())
    }
}

impl<G: GameConfig> TypedLineup<G> {
    fn built_sides(&self, chosen: ChosenCards) -> impl Iterator<Item = Arc<ReadySide<G>>> {
        let buildable = self.game.buildable().expect("the pools have parts");
        self.ready_sides.iter().zip(chosen).map(move |(pool, chosen)| {
            let side = buildable.build_side(&pool.side, &chosen);
            Arc::new(ReadySide { name: pool.name.clone(), side, player: pool.player.clone() })
        })
    }
}
