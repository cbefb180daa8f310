//! Other ways to play a lineup's sides than the scenario's own: with a person as one side for `play`, with
//! value tracking for `feel`, or with other strategies for second opinions and mirror matches.

use std::sync::Arc;

use super::learners::{PointSides, TrainingPlanner};
use super::{ReadySide, TypedLineup};
use crate::error::Result;
use crate::game::GameConfig;
use crate::game::script::BRIEF_EXPERT;
use crate::playing::{Ending, Guest, TypedMatchup, ValueTracking};
use crate::scenario::strategies::built_in_list;
use crate::scenario::{Lineup, ReadyMatchup, RunSpec};
use crate::stats::MatchupSide;
use crate::stats::feel::FeelTally;
use crate::strategy::learned::{LearnedStrategy, Trainable, TrainingLength};
use crate::strategy::{CompiledStrategy, Player};

/// The part of [`Lineup`] that plays the same sides with other players, or under observation.
pub trait LineupVariants {
    /// Plays the game with number `game`, with `guest` choosing for `side`. Returns `None` if the guest left.
    fn play_with_guest(
        &self,
        ready: &ReadyMatchup,
        game: u64,
        side: MatchupSide,
        guest: &mut dyn Guest,
    ) -> Result<Option<Ending>>;
    /// Plays one ensemble member's share of the games, and tracks the expected score through each game.
    /// Returns `None` if it was told to stop.
    fn track_values(&self, ready: &ReadyMatchup, tracking: ValueTracking) -> Result<Option<FeelTally>>;
    /// The same sides, all played by `expert`. If `training_games` is `None`, the expert trains as long as
    /// one that is already in the lineup, or else for the game's default.
    fn with_experts(
        &self,
        spec: &RunSpec,
        point: usize,
        training_games: Option<u64>,
    ) -> Result<Arc<dyn Lineup>>;
    /// The learner of one side of a matchup, if that side's strategy is learned.
    fn learner_of(&self, sides: [usize; 2], side: MatchupSide) -> Option<Arc<dyn Trainable>>;
    /// A copy of the lineup, in which the learned players of `side` play both sides of this matchup.
    fn with_players_of(&self, sides: [usize; 2], side: MatchupSide) -> Result<Arc<dyn Lineup>>;
    /// The same sides, with one of them played by the named built-in priority list.
    fn with_list(&self, side: usize, name: &str) -> Result<Arc<dyn Lineup>>;
    /// A lineup of two sides: side a of this matchup as it is, and a copy that plays the named built-in priority list.
    fn with_a_copy_playing(&self, sides: [usize; 2], name: &str) -> Result<Arc<dyn Lineup>>;
    /// The same sides, all played by the named built-in priority list, or by [`BRIEF_EXPERT`].
    fn with_list_for_all(&self, name: &str) -> Result<Arc<dyn Lineup>>;
    /// A lineup in which one side meets itself. A learned strategy trains afresh for that matchup.
    fn mirrored(&self, spec: &RunSpec, side: usize) -> Result<Arc<dyn Lineup>>;
}

impl<G: GameConfig> LineupVariants for TypedLineup<G> {
    fn play_with_guest(
        &self,
        ready: &ReadyMatchup,
        game: u64,
        side: MatchupSide,
        guest: &mut dyn Guest,
    ) -> Result<Option<Ending>> {
        self.typed_matchup(ready).for_game(game).play_with_guest(game, side, guest)
    }

    fn track_values(&self, ready: &ReadyMatchup, tracking: ValueTracking) -> Result<Option<FeelTally>> {
        TypedMatchup { ensemble_member: tracking.ensemble_member, ..self.typed_matchup(ready) }
            .track_values(tracking)
    }

    fn with_experts(
        &self,
        spec: &RunSpec,
        point: usize,
        training_games: Option<u64>,
    ) -> Result<Arc<dyn Lineup>> {
        let mut learned = self.ready_sides.iter().filter_map(|ready| ready.player.strategy.as_learned());
        let length = training_games
            .map(TrainingLength::Exactly)
            .or(learned.find(|strategy| !strategy.is_exploiter).map(|strategy| strategy.training_length));
        let expert = expert(&self.game, length.unwrap_or(TrainingLength::usual(&self.game, false)?))?;
        let ready_sides: Vec<_> =
            self.ready_sides.iter().map(|ready| with_strategy(ready, expert.clone())).collect();
        self.with_new_learners(spec, point, ready_sides)
    }

    fn learner_of(&self, sides: [usize; 2], side: MatchupSide) -> Option<Arc<dyn Trainable>> {
        Some(self.learners.get(&sides)?[side].clone()?)
    }

    fn with_players_of(&self, sides: [usize; 2], side: MatchupSide) -> Result<Arc<dyn Lineup>> {
        let learner = self.learners[&sides][side].clone().expect("the side's strategy is learned");
        let expert = expert(&self.game, learner.length())?;
        let ready_sides = self.ready_sides.iter().map(|ready| with_strategy(ready, expert.clone())).collect();
        let learners = [(sides, [Some(learner.clone()), Some(learner)])];
        Ok(self.with_sides_and_learners(ready_sides, Arc::new(learners.into())))
    }

    fn with_list(&self, side: usize, name: &str) -> Result<Arc<dyn Lineup>> {
        let mut ready_sides = self.ready_sides.clone();
        ready_sides[side] = with_strategy(&ready_sides[side], built_in_list(&self.game, name)?);
        Ok(self.with_sides_and_learners(ready_sides, self.learners.clone()))
    }

    fn with_a_copy_playing(&self, sides: [usize; 2], name: &str) -> Result<Arc<dyn Lineup>> {
        let own = self.ready_sides[sides[0]].clone();
        let copy = with_strategy(&own, built_in_list(&self.game, name)?);
        let learner = self.learners.get(&sides).and_then(|both| both[0].clone());
        let learners = [[0, 0], [0, 1]].map(|pair| (pair, [learner.clone(), None]));
        Ok(self.with_sides_and_learners(vec![own, copy], Arc::new(learners.into())))
    }

    fn with_list_for_all(&self, name: &str) -> Result<Arc<dyn Lineup>> {
        let list = match self.brief_expert.as_ref().filter(|_| name == BRIEF_EXPERT) {
            Some(learner) => expert(&self.game, learner.length())?,
            None => built_in_list(&self.game, name)?,
        };
        let ready_sides = self.ready_sides.iter().map(|ready| with_strategy(ready, list.clone())).collect();
        Ok(self.with_sides_and_learners(ready_sides, Arc::default()))
    }

    fn mirrored(&self, spec: &RunSpec, side: usize) -> Result<Arc<dyn Lineup>> {
        self.with_new_learners(spec, 0, vec![self.ready_sides[side].clone(); 2])
    }
}

impl<G: GameConfig> TypedLineup<G> {
    /// A lineup of these sides, with new training plans for their learned strategies.
    fn with_new_learners(
        &self,
        spec: &RunSpec,
        point: usize,
        ready_sides: Vec<Arc<ReadySide<G>>>,
    ) -> Result<Arc<dyn Lineup>> {
        let point_sides = PointSides { point: &spec.points[point], rules: &self.rules, sides: &ready_sides };
        let learners = Arc::new(TrainingPlanner::new(&self.game, spec, None).assign(&point_sides)?);
        Ok(self.with_sides_and_learners(ready_sides, learners))
    }
}

fn expert<G: GameConfig>(game: &G, length: TrainingLength) -> Result<Arc<CompiledStrategy<G>>> {
    Ok(Arc::new(CompiledStrategy::Learned(LearnedStrategy::new(game, false, length, None)?.into())))
}

/// A copy of a side that plays `strategy` and makes no random moves.
fn with_strategy<G: GameConfig>(
    ready: &ReadySide<G>,
    strategy: Arc<CompiledStrategy<G>>,
) -> Arc<ReadySide<G>> {
    let player = Player { strategy, random_move_rate: 0.0 };
    Arc::new(ReadySide { name: ready.name.clone(), side: ready.side.clone(), player })
}
