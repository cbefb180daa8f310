//! Gives each learned strategy in a scenario its training plan. No training happens here.
//!
//! At a sweep point, all experts with the same `practice` share one learner, which trains on their matchups.
//! An exploiter has one learner for each opponent. Identical plans share a learner too, even across sweep
//! points.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexMap;
use xxhash_rust::xxh3::Xxh3;

use super::{ReadySide, sides_in_play};
use crate::error::{Error, Result};
use crate::game::{GameConfig, StreamKey, mix};
use crate::input::limits;
use crate::playing::Starter;
use crate::playing::seating::seat_of;
use crate::scenario::spec::{RunSpec, SweepPoint};
use crate::scenario::strategies::built_in_list;
use crate::stats::MatchupSide;
use crate::strategy::learned::{
    Learner, LearnerVersion, Trainable, Trainer, TrainingLength, TrainingOpponents, TrainingPlan, revision,
    trainer_for, training,
};
use crate::strategy::{CompiledStrategy, EXPERT, EXPLOITER, Player};

/// The most matchups that an expert trains on. From a larger round robin it takes an evenly spaced sample.
const MAX_TRAINING_MATCHUPS: usize = 1_000;

/// The learner of each side, by the indexes of a matchup's sides. A side without a learned strategy has
/// `None`.
pub type Learners<G> = HashMap<[usize; 2], [Option<Arc<Learner<G>>>; 2]>;

/// Makes the learners of a scenario, and reuses a learner wherever two training plans are identical.
pub struct TrainingPlanner<G: GameConfig> {
    game: G,
    version: LearnerVersion,
    trainer: Arc<dyn Trainer<G>>,
    seed: u64,
    starter: Starter,
    /// The learners made so far, by their plans' cache keys.
    by_key: HashMap<u128, Arc<Learner<G>>>,
    learner_count: usize,
}

/// The rules and sides of the sweep point that learners are being made for.
pub struct PointSides<'a, G: GameConfig> {
    pub point: &'a SweepPoint,
    pub rules: &'a Arc<G::Rules>,
    pub sides: &'a [Arc<ReadySide<G>>],
}

impl<G: GameConfig> TrainingPlanner<G> {
    /// `version` is the learner's version in a stored run. `None` stands for this program's own.
    pub fn new(game: &G, spec: &RunSpec, version: Option<LearnerVersion>) -> Self {
        Self {
            game: game.clone(),
            version: version.unwrap_or_else(|| LearnerVersion::current(game.description().conventions)),
            trainer: trainer_for(game, false),
            seed: spec.seed,
            starter: spec.starter,
            by_key: HashMap::new(),
            learner_count: 0,
        }
    }

    /// Switches to the hyperparameters for sides that are built from a pool.
    pub fn for_built_sides(self) -> Self {
        Self { trainer: trainer_for(&self.game, true), ..self }
    }

    /// Gives a learner to every side with a learned strategy, in each matchup of one sweep point. Experts
    /// come first, because an exploiter may train against one.
    pub fn assign(&mut self, point_sides: &PointSides<G>) -> Result<Learners<G>> {
        let learned = |side: usize| point_sides.sides[side].player.strategy.as_learned();
        let mut learners = Learners::new();
        if (0..point_sides.sides.len()).all(|side| learned(side).is_none()) {
            return Ok(learners);
        }
        let all_sides = || {
            point_sides
                .point
                .pairs()
                .flat_map(|pair| MatchupSide::BOTH.map(|matchup_side| (pair, matchup_side)))
        };
        let mut experts: IndexMap<TrainingLength, Vec<([usize; 2], MatchupSide)>> = IndexMap::new();
        for (pair, matchup_side) in all_sides() {
            if let Some(expert) = learned(pair[matchup_side]).filter(|strategy| !strategy.is_exploiter) {
                experts.entry(expert.training_length).or_default().push((pair, matchup_side));
            }
        }
        for (length, sides) in experts {
            let mut pairs: Vec<[usize; 2]> = sides.iter().map(|(pair, _)| *pair).collect();
            pairs.dedup();
            let pairs = pairs.iter().copied().step_by(pairs.len().div_ceil(MAX_TRAINING_MATCHUPS)).collect();
            let learner = self.expert(point_sides, pairs, length)?;
            for (pair, matchup_side) in sides {
                learners.entry(pair).or_default()[matchup_side] = Some(learner.clone());
            }
        }
        for (pair, matchup_side) in all_sides() {
            if let Some(exploiter) = learned(pair[matchup_side]).filter(|strategy| strategy.is_exploiter) {
                let their_learner = learners.get(&pair).and_then(|both| both[matchup_side.other()].clone());
                let learner = self.exploiter(
                    point_sides,
                    pair,
                    matchup_side,
                    exploiter.training_length,
                    their_learner,
                )?;
                learners.entry(pair).or_default()[matchup_side] = Some(learner);
            }
        }
        Ok(learners)
    }

    /// A briefly trained expert for a script, which may have no priority list to use in a search or for a
    /// second opinion. Returns `None` for a game with built-in lists.
    pub fn brief_expert(&mut self, point_sides: &PointSides<G>) -> Result<Option<Arc<Learner<G>>>> {
        if self.game.description().conventions.has_built_in_lists {
            return Ok(None);
        }
        let mut lengths = point_sides
            .sides
            .iter()
            .filter_map(|ready| Some(ready.player.strategy.as_learned()?.training_length));
        let length = lengths.next().unwrap_or(TrainingLength::usual(&self.game, false)?).brief();
        // This learner trains only if it is used, so it doesn't count toward the limit on learners.
        let mut separate = Self {
            game: self.game.clone(),
            by_key: HashMap::new(),
            learner_count: 0,
            version: self.version.clone(),
            trainer: self.trainer.clone(),
            ..*self
        };
        let pairs = point_sides.point.pairs().take(MAX_TRAINING_MATCHUPS).collect();
        separate
            .learner(point_sides, pairs, length, mix(self.seed), Some(0), training_opponents(&self.game)?)
            .map(Some)
    }

    /// The learner for an expert that trains on these pairs of sides.
    pub fn expert(
        &mut self,
        point_sides: &PointSides<G>,
        pairs: Vec<[usize; 2]>,
        length: TrainingLength,
    ) -> Result<Arc<Learner<G>>> {
        let settings_key = self.trainer.settings_key();
        self.learner(
            point_sides,
            pairs,
            length,
            self.seed,
            Some(settings_key),
            training_opponents(&self.game)?,
        )
    }

    /// The learner for an exploiter as one side of one matchup. `their_learner` is the opponent's, if the
    /// opponent is learned.
    fn exploiter(
        &mut self,
        point_sides: &PointSides<G>,
        pair: [usize; 2],
        matchup_side: MatchupSide,
        length: TrainingLength,
        their_learner: Option<Arc<Learner<G>>>,
    ) -> Result<Arc<Learner<G>>> {
        let names = pair.map(|side| point_sides.sides[side].name.as_str());
        if let Some(table) = point_sides.point.table {
            let name = names[matchup_side];
            if table.is_cooperative {
                return Err(Error::new(format!(
                    "`{name}` is `{EXPLOITER}`, and a cooperative game has no opponent to exploit"
                ))
                .help(format!("use `{EXPERT}`")));
            } else if pair[0] == pair[1] || matchup_side == MatchupSide::B {
                return Err(Error::new(format!(
                    "`{name}` is `{EXPLOITER}`, which takes one seat and learns to beat one side in all the others"
                ))
                .help(format!("name that other side with `against`, or use `{EXPERT}`")));
            }
        }
        let other = pair[matchup_side.other()];
        let opponent = &point_sides.sides[other].player;
        if opponent.strategy.as_learned().is_some_and(|strategy| strategy.is_exploiter) {
            return Err(Error::new(format!(
                "`{}` and `{}` are both `{EXPLOITER}`, so neither has an opponent to train against",
                names[0], names[1]
            ))
            .help(format!(
                "give it to one side alone, with sides.NAME.strategy, or use `{EXPERT}` for both"
            )));
        }
        // A Rust strategy's code may change between runs, so models trained against one get no cache key.
        let opponent_key = (!matches!(*opponent.strategy, CompiledStrategy::Plugin(_))).then(|| {
            let their_plan_key = their_learner.as_ref().map(|learner| learner.key());
            hash((
                seat_of(matchup_side),
                opponent.strategy.reasons(&self.game),
                opponent.strategy.settings(),
                opponent.random_move_rate.to_bits(),
                their_plan_key,
            ))
        });
        let opponents = TrainingOpponents::Fixed(seat_of(matchup_side), opponent.clone(), their_learner);
        self.learner(
            point_sides,
            vec![pair],
            length,
            StreamKey::new(self.seed, names).into(),
            opponent_key,
            opponents,
        )
    }

    /// Returns the learner for a plan, and makes one unless an identical plan has one already.
    /// `opponents_key` is the opponents' part of the cache key, and `None` means that the plan can't be
    /// cached.
    fn learner(
        &mut self,
        point_sides: &PointSides<G>,
        pairs: Vec<[usize; 2]>,
        length: TrainingLength,
        seed: u64,
        opponents_key: Option<u128>,
        opponents: TrainingOpponents<G>,
    ) -> Result<Arc<Learner<G>>> {
        let game = self.game.clone();
        // There is nothing to learn in a game without choices.
        let length =
            if game.description().decisions.is_empty() { TrainingLength::Exactly(1) } else { length };
        let starters = [0, 1].map(|number| self.starter.first_seat(number));
        let rules = point_sides.rules.clone();
        let sides = point_sides.sides.to_vec();
        let identities: Vec<u128> = sides.iter().map(|ready| hash(G::identity(&ready.side))).collect();
        let in_play: Vec<Vec<usize>> =
            pairs.into_iter().map(|pair| sides_in_play(pair, sides.len(), point_sides.point.table)).collect();
        let matchups: Vec<Vec<u128>> =
            in_play.iter().map(|playing| playing.iter().map(|&side| identities[side]).collect()).collect();
        let key = opponents_key.map(|opponents| {
            hash((
                &self.version,
                game.description().name,
                &point_sides.point.rules,
                matchups,
                length,
                seed,
                starters,
                opponents,
            ))
        });
        if let Some(learner) = key.and_then(|key| self.by_key.get(&key)) {
            return Ok(learner.clone());
        }
        self.learner_count += 1;
        limits::check(self.learner_count, limits::TRAINING_PLANS, "separate trainings")
            .map_err(|error| error.help("sweep fewer values, or let an exploiter meet fewer opponents"))?;
        let setups = Box::new(move || {
            let setup = |playing: &Vec<usize>| {
                game.setup(&rules, &playing.iter().map(|&side| &sides[side].side).collect::<Vec<_>>())
            };
            in_play.iter().map(setup).collect()
        });
        let learner = Arc::new(Learner::new(TrainingPlan {
            trainer: self.trainer.clone(),
            revision: revision(self.game.description().conventions),
            inputs: training(&self.game)?.input_count,
            key,
            seed,
            length,
            setups,
            starters,
            opponents,
        }));
        if let Some(key) = key {
            self.by_key.insert(key, learner.clone());
        }
        Ok(learner)
    }
}

/// The opponents that `expert` trains against in this game, each repeated in proportion to its share.
fn training_opponents<G: GameConfig>(game: &G) -> Result<TrainingOpponents<G>> {
    let player = |name: &str| Ok(Player { strategy: built_in_list(game, name)?, random_move_rate: 0.0 });
    let names = training(game)?.opponents.iter().flat_map(|&(name, share)| std::iter::repeat_n(name, share));
    Ok(TrainingOpponents::Pool(names.map(|name| name.map(player).transpose()).collect::<Result<_>>()?))
}

/// A 128-bit XXH3 hash. The keys of stored models are made with it, so it must not change.
pub(in crate::scenario) fn hash(value: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
