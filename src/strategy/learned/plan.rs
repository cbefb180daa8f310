//! What a learned strategy trains on, and the ensemble of models that the training gives.
//!
//! `scenario` makes a [`TrainingPlan`] for each learned strategy and wraps it in a [`Learner`]. A study
//! trains the learner's models in parallel through [`Trainable`], or loads them from a cache, before it
//! plays.

use std::sync::{Arc, OnceLock};

use super::{AnyModel, Gain, Model, Trainer, TrainingLength, TrainingReport, TrainingWatcher};
use crate::error::Result;
use crate::game::{Game, Seat};
use crate::stats::ENSEMBLE_SIZE;
use crate::strategy::Player;

/// Everything that determines how a learned strategy's models are trained.
pub struct TrainingPlan<G: Game> {
    /// The learning method, with its hyperparameters.
    pub trainer: Arc<dyn Trainer<G>>,
    /// The method's revision, which tags its stored players.
    pub revision: &'static str,
    /// The number of input features.
    pub inputs: usize,
    /// The cache key. Two plans have the same key only if they train the same models. `None` means that
    /// this can't be guaranteed, so the models are not cached.
    pub key: Option<u128>,
    pub seed: u64,
    pub length: TrainingLength,
    /// Builds the matchups to train on. They are set up only when training starts.
    pub setups: Box<dyn Fn() -> Vec<G::Setup> + Send + Sync>,
    /// The first player of the even-numbered games, and of the odd-numbered games.
    pub starters: [Seat; 2],
    pub opponents: TrainingOpponents<G>,
}

/// The opponents that a model trains against.
pub enum TrainingOpponents<G: Game> {
    /// For `expert`: the model takes either seat, against one of these players at random. `None` stands for
    /// self-play.
    Pool(Vec<Option<Player<G>>>),
    /// For `exploiter`: the model always takes this seat, against this player. The learner is the
    /// opponent's own, if the opponent is learned too.
    Fixed(Seat, Player<G>, Option<Arc<Learner<G>>>),
}

/// A training plan, and the ensemble of independently trained models that it gives. Each model is trained
/// at most once.
pub struct Learner<G: Game> {
    plan: TrainingPlan<G>,
    models: [OnceLock<AnyModel>; ENSEMBLE_SIZE],
}

/// A [`Learner`] with its game's type erased, for the code that caches models and spreads training over
/// threads.
pub trait Trainable: Send + Sync {
    /// The cache key. See [`TrainingPlan::key`].
    fn key(&self) -> Option<u128>;
    /// The name that one member is stored under: the method and its revision, a slash, and then the cache key
    /// and the member's number. Returns `None` if the plan has no cache key.
    fn stored_name(&self, member: usize) -> Option<String>;
    /// How long each member of the ensemble is to train.
    fn length(&self) -> TrainingLength;
    /// Whether training needs another learner's models, which should therefore be trained first.
    fn has_a_learned_opponent(&self) -> bool;
    /// The cell that holds one member's model, once that has been trained or loaded.
    fn model_slot(&self, member: usize) -> &OnceLock<AnyModel>;
    /// Trains and returns one member's model, without storing it. Returns `None` if the watcher stops it.
    fn train(
        &self,
        member: usize,
        length: TrainingLength,
        watcher: TrainingWatcher,
    ) -> Result<Option<AnyModel>>;
    /// See [`Trainer::exploit`]. Every member must have its model.
    fn exploit(&self, member: usize, keep_going: &dyn Fn() -> bool) -> Result<Option<Gain>>;
    /// See [`Trainer::exploiter_games`].
    fn exploiter_games(&self, work: u64) -> u64;
    /// How the training went of each member that has its model.
    fn reports(&self) -> Vec<TrainingReport>;
    /// Reads a stored model. Returns `None` if the bytes are not a model of this learner's method.
    fn load(&self, bytes: &[u8]) -> Option<AnyModel>;
}

impl<G: Game> Learner<G> {
    pub fn new(plan: TrainingPlan<G>) -> Self {
        Self { plan, models: Default::default() }
    }

    /// Returns one member of the ensemble, and trains it first if that hasn't been done. A study trains its
    /// learners beforehand on every core, so only other callers wait here.
    pub fn model(&self, member: usize) -> &dyn Model<G> {
        let watcher = TrainingWatcher::new(&|| true);
        let train =
            || self.train(member, self.plan.length, watcher).ok().flatten().expect("it can be learned");
        self.models[member].get_or_init(train).for_game()
    }
}

impl<G: Game> Trainable for Learner<G> {
    fn key(&self) -> Option<u128> {
        self.plan.key
    }

    fn stored_name(&self, member: usize) -> Option<String> {
        let method = self.plan.trainer.method_name();
        self.plan.key.map(|key| format!("{method}-{}/{key:032x}-{member}", self.plan.revision))
    }

    fn length(&self) -> TrainingLength {
        self.plan.length
    }

    fn has_a_learned_opponent(&self) -> bool {
        matches!(self.plan.opponents, TrainingOpponents::Fixed(.., Some(_)))
    }

    fn model_slot(&self, member: usize) -> &OnceLock<AnyModel> {
        &self.models[member]
    }

    fn train(
        &self,
        member: usize,
        length: TrainingLength,
        watcher: TrainingWatcher,
    ) -> Result<Option<AnyModel>> {
        Ok(self.plan.trainer.train(&self.plan, member, length, watcher)?.map(AnyModel::new))
    }

    fn exploit(&self, member: usize, keep_going: &dyn Fn() -> bool) -> Result<Option<Gain>> {
        let ensemble: Vec<_> = (0..ENSEMBLE_SIZE).map(|member| self.model(member)).collect();
        self.plan.trainer.exploit(&self.plan, &ensemble, member, keep_going)
    }

    fn exploiter_games(&self, work: u64) -> u64 {
        self.plan.trainer.exploiter_games(work)
    }

    fn reports(&self) -> Vec<TrainingReport> {
        self.models.iter().filter_map(|model| model.get()?.report().cloned()).collect()
    }

    fn load(&self, bytes: &[u8]) -> Option<AnyModel> {
        self.plan.trainer.load(bytes).map(AnyModel::new)
    }
}
