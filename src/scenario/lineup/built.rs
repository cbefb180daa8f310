//! A lineup whose first two sides are pools, with a build in place of each.

use std::any::Any;
use std::sync::Arc;

use super::learners::{Courses, PointSides};
use super::{ReadySide, TypedLineup};
use crate::error::Result;
use crate::game::Design;
use crate::game::builds::BuildPart;
use crate::scenario::{Lineup, Outline};
use crate::strategy::learned::Edition;

/// By seat, as [`Buildable::built`](crate::game::builds::Buildable::built) takes them.
pub type ChosenCards = [Vec<Vec<usize>>; 2];

/// Only for a game that is [`Buildable`](crate::game::builds::Buildable).
pub trait OfPools {
    fn parts(&self, side: usize) -> Vec<BuildPart>;
    fn inherited_keys(&self, side: usize) -> Vec<(&'static str, &'static str)>;
    /// It keeps the learned players.
    fn built(&self, chosen: ChosenCards) -> Arc<dyn Lineup>;
    /// Some learned player sits at the pools, and none is an exploiter, whose course is bound to its opponent.
    fn is_for_experts(&self) -> bool;
    /// The same pools, with experts who practise these matchups in place of dealt games.
    fn practising_on(&self, outline: &Outline, matchups: Vec<ChosenCards>) -> Result<Arc<dyn Lineup>>;
    /// With the learned players of the same pools before an edit, who don't practise again.
    fn with_learners_of(&self, unedited: &dyn Lineup) -> Arc<dyn Lineup>;
}

impl<G: Design> OfPools for TypedLineup<G> {
    fn parts(&self, side: usize) -> Vec<BuildPart> {
        self.game.buildable().map_or(Vec::new(), |it| it.parts(&self.rules, &self.ready_sides[side].side))
    }

    fn inherited_keys(&self, side: usize) -> Vec<(&'static str, &'static str)> {
        self.game.buildable().map_or(Vec::new(), |it| it.inherited_keys(&self.ready_sides[side].side))
    }

    fn built(&self, chosen: ChosenCards) -> Arc<dyn Lineup> {
        self.with(self.built_sides(chosen).collect(), self.learners.clone())
    }

    fn is_for_experts(&self) -> bool {
        let learned = || self.ready_sides[..2].iter().filter_map(|pool| pool.player.strategy.as_learned());
        learned().next().is_some() && learned().all(|it| !it.exploits)
    }

    fn practising_on(&self, outline: &Outline, matchups: Vec<ChosenCards>) -> Result<Arc<dyn Lineup>> {
        let pairs: Vec<[usize; 2]> = (0..matchups.len()).map(|at| [2 * at, 2 * at + 1]).collect();
        let sides: Vec<_> = matchups.into_iter().flat_map(|chosen| self.built_sides(chosen)).collect();
        let at = PointSides { point: &outline.points[0], rules: &self.rules, sides: &sides };
        let mut courses = Courses::new(self.game, outline, Edition::current()).for_built_sides();
        let mut learners = (*self.learners).clone();
        let learned = [0, 1].map(|pool| self.ready_sides[pool].player.strategy.as_learned());
        for (learner, expert) in learners.entry([0, 1]).or_default().iter_mut().zip(learned) {
            *learner = expert.map(|it| courses.expert(&at, pairs.clone(), it.practice)).transpose()?;
        }
        Ok(self.with(self.ready_sides.clone(), Arc::new(learners)))
    }

    fn with_learners_of(&self, unedited: &dyn Lineup) -> Arc<dyn Lineup> {
        let unedited: &Self = (unedited as &dyn Any).downcast_ref().expect("an edit keeps the game");
        self.with(self.ready_sides.clone(), unedited.learners.clone())
    }
}

impl<G: Design> TypedLineup<G> {
    fn built_sides(&self, chosen: ChosenCards) -> impl Iterator<Item = Arc<ReadySide<G>>> {
        let buildable = self.game.buildable().expect("the pools have parts");
        self.ready_sides.iter().zip(chosen).map(move |(pool, chosen)| {
            let side = buildable.built(&pool.side, &chosen);
            Arc::new(ReadySide { name: pool.name.clone(), side, player: pool.player.clone() })
        })
    }
}
