//! A lineup whose first two sides are pools, with a build in place of each.

use std::sync::Arc;

use super::{ReadySide, TypedLineup};
use crate::game::Design;
use crate::game::builds::Part;
use crate::scenario::Lineup;

/// Only for a game that is [`Buildable`](crate::game::builds::Buildable).
pub trait OfPools {
    fn parts(&self, side: usize) -> Vec<Part>;
    fn inherited_keys(&self, side: usize) -> Vec<(&'static str, &'static str)>;
    /// Its learned players are those who practised on the pools.
    fn built(&self, chosen: [Vec<Vec<usize>>; 2]) -> Arc<dyn Lineup>;
}

impl<G: Design> OfPools for TypedLineup<G> {
    fn parts(&self, side: usize) -> Vec<Part> {
        self.game.buildable().map_or(Vec::new(), |it| it.parts(&self.rules, &self.ready_sides[side].side))
    }

    fn inherited_keys(&self, side: usize) -> Vec<(&'static str, &'static str)> {
        self.game.buildable().map_or(Vec::new(), |it| it.inherited_keys(&self.ready_sides[side].side))
    }

    fn built(&self, chosen: [Vec<Vec<usize>>; 2]) -> Arc<dyn Lineup> {
        let buildable = self.game.buildable().expect("the pools have parts");
        let sides = self.ready_sides.iter().zip(chosen).map(|(pool, chosen)| {
            let side = buildable.built(&pool.side, &chosen);
            Arc::new(ReadySide { name: pool.name.clone(), side, player: pool.player.clone() })
        });
        self.with(sides.collect(), self.learners.clone())
    }
}
