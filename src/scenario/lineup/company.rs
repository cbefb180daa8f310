//! A lineup in other company: with a guest, with an onlooker, or with other players in its seats.

use std::sync::Arc;

use super::learners::{Courses, PointSides};
use super::{ReadySide, TypedLineup};
use crate::error::Result;
use crate::game::script::BRIEF_EXPERT;
use crate::game::{Design, Outcome, Seat};
use crate::playing::{Following, Guest, TypedMatchup};
use crate::scenario::strategies::built_in_list;
use crate::scenario::{Lineup, Outline, ReadyMatchup};
use crate::stats::feel::FeelTally;
use crate::strategy::learned::{Edition, Learned, Practice, training};
use crate::strategy::{CompiledStrategy, Player};

pub trait Company {
    fn host(
        &self,
        ready: &ReadyMatchup,
        game: u64,
        seat: Seat,
        guest: &mut dyn Guest,
    ) -> Result<Option<(Outcome, u32)>>;
    fn follow(&self, ready: &ReadyMatchup, following: Following) -> Result<Option<FeelTally>>;
    /// The same sides, all played by `expert`. By default it practises as long as an expert that is there already.
    fn with_experts(&self, outline: &Outline, point: usize, practice: Option<u64>)
    -> Result<Arc<dyn Lineup>>;
    /// The same, with one side played by a built-in list.
    fn with_list(&self, side: usize, name: &str) -> Result<Arc<dyn Lineup>>;
    /// The same, with every side played by it, or by [`BRIEF_EXPERT`].
    fn with_lists(&self, name: &str) -> Result<Arc<dyn Lineup>>;
    /// One of two sides against itself. A learned player practises for that.
    fn mirrored(&self, outline: &Outline, side: usize) -> Result<Arc<dyn Lineup>>;
}

impl<G: Design> Company for TypedLineup<G> {
    fn host(
        &self,
        ready: &ReadyMatchup,
        game: u64,
        seat: Seat,
        guest: &mut dyn Guest,
    ) -> Result<Option<(Outcome, u32)>> {
        let (typed, names) = self.typed(ready);
        typed.for_game(game).host(game, names, seat, guest)
    }

    fn follow(&self, ready: &ReadyMatchup, following: Following) -> Result<Option<FeelTally>> {
        TypedMatchup { player: following.player, ..self.typed(ready).0 }.follow(following)
    }

    fn with_experts(
        &self,
        outline: &Outline,
        point: usize,
        practice: Option<u64>,
    ) -> Result<Arc<dyn Lineup>> {
        let mut learned = self.ready_sides.iter().filter_map(|ready| ready.player.strategy.as_learned());
        let practice = practice.or(learned.find(|it| !it.exploits).map(|it| it.practice));
        let expert = expert(self.game, practice.unwrap_or(training(self.game)?.default_practice[0] as u64))?;
        let ready_sides: Vec<_> = self.ready_sides.iter().map(|it| played_by(it, expert.clone())).collect();
        self.with_new_learners(outline, point, ready_sides)
    }

    fn with_list(&self, side: usize, name: &str) -> Result<Arc<dyn Lineup>> {
        let mut ready_sides = self.ready_sides.clone();
        ready_sides[side] = played_by(&ready_sides[side], built_in_list(self.game, name)?);
        Ok(self.with(ready_sides, self.learners.clone()))
    }

    fn with_lists(&self, name: &str) -> Result<Arc<dyn Lineup>> {
        let list = match self.brief_expert.as_ref().filter(|_| name == BRIEF_EXPERT) {
            Some(learner) => expert(self.game, learner.games())?,
            None => built_in_list(self.game, name)?,
        };
        let ready_sides = self.ready_sides.iter().map(|ready| played_by(ready, list.clone())).collect();
        Ok(self.with(ready_sides, Arc::default()))
    }

    fn mirrored(&self, outline: &Outline, side: usize) -> Result<Arc<dyn Lineup>> {
        self.with_new_learners(outline, 0, vec![self.ready_sides[side].clone(); 2])
    }
}

impl<G: Design> TypedLineup<G> {
    fn with_new_learners(
        &self,
        outline: &Outline,
        point: usize,
        ready_sides: Vec<Arc<ReadySide<G>>>,
    ) -> Result<Arc<dyn Lineup>> {
        let at = PointSides { point: &outline.points[point], rules: &self.rules, sides: &ready_sides };
        let learners = Arc::new(Courses::new(self.game, outline, Edition::current()).assign(&at)?);
        Ok(self.with(ready_sides, learners))
    }
}

fn expert<G: Design>(game: G, practice: u64) -> Result<Arc<CompiledStrategy<G>>> {
    Ok(Arc::new(CompiledStrategy::Learned(
        Learned::new(game, false, practice, None, &Edition::current())?.into(),
    )))
}

fn played_by<G: Design>(ready: &ReadySide<G>, strategy: Arc<CompiledStrategy<G>>) -> Arc<ReadySide<G>> {
    let player = Player { strategy, mistakes: 0.0 };
    Arc::new(ReadySide { name: ready.name.clone(), side: ready.side.clone(), player })
}
