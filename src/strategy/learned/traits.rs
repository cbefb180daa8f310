//! The traits that a learning method implements. They are all that the rest of the program knows of one.
//!
//! A [`Trainer`] turns a training plan into a [`Model`], which can be stored and which all threads share. The
//! model gives a [`Policy`] to each seat that plays with it, and the policy chooses the moves.

use std::any::Any;
use std::sync::Arc;

use super::{Gain, TrainingLength, TrainingPlan, TrainingReport};
use crate::error::Result;
use crate::game::{Game, Move, Rng, View};

/// Follows one member's training.
#[derive(Clone, Copy)]
pub struct TrainingWatcher<'a> {
    /// Called once for each game, as the training's length counts them. Training stops if this returns `false`.
    pub keep_going: &'a dyn Fn() -> bool,
    /// Called with the score that the player has gained, each time that it is compared with its earlier self.
    pub note_gain: &'a dyn Fn(f64),
}

impl<'a> TrainingWatcher<'a> {
    /// A watcher that takes no interest in the gains.
    pub fn new(keep_going: &'a dyn Fn() -> bool) -> Self {
        Self { keep_going, note_gain: &|_| {} }
    }
}

/// One learning method, with its hyperparameters for one game.
pub trait Trainer<G: Game>: Send + Sync {
    /// The method's name, which tags its stored players. It must not change once it is released.
    fn method_name(&self) -> &'static str;

    /// A part of an expert's cache key. It must differ between two trainers of this method that would train
    /// different models from one plan.
    fn settings_key(&self) -> u128;

    /// Trains one member of the plan's ensemble for `length`, which gives an untrained model for 0 games. The same
    /// arguments must give the same model on every processor. The result is `None` if the watcher stops it.
    fn train(
        &self,
        plan: &TrainingPlan<G>,
        member: usize,
        length: TrainingLength,
        watcher: TrainingWatcher,
    ) -> Result<Option<Box<dyn Model<G>>>>;

    /// Trains an exploiter briefly against the plan's trained `ensemble`, starting from the member with this number, and
    /// returns how much more it scores than that member. Returns `None` if the method has no such test, or once
    /// `keep_going` returns `false`.
    fn exploit(
        &self,
        _plan: &TrainingPlan<G>,
        _ensemble: &[&dyn Model<G>],
        _member: usize,
        _keep_going: &dyn Fn() -> bool,
    ) -> Result<Option<Gain>> {
        Ok(None)
    }

    /// How often [`Self::exploit`] calls `keep_going`, for a member whose [`TrainingReport::work`] was `work`.
    fn exploiter_games(&self, _work: u64) -> u64 {
        0
    }

    /// Reads what [`Model::to_bytes`] wrote. Returns `None` if the bytes are not a model of this method.
    fn load(&self, bytes: &[u8]) -> Option<Box<dyn Model<G>>>;
}

/// What training gives: the weights of one learned player. A model never changes.
pub trait Model<G: Game>: Any + Send + Sync {
    /// A policy with fresh working memory, which plays as `exploiter` or else as `expert`.
    fn policy(&self, is_exploiter: bool) -> Box<dyn Policy<G> + '_>;

    /// Serializes the model. Once loaded again, it must play exactly the same games.
    fn to_bytes(&self) -> Vec<u8>;

    /// How its training went, if the method keeps track of that.
    fn report(&self) -> Option<&TrainingReport> {
        None
    }
}

/// A [`Model`] at work in one seat. Its working memory may only save time: a game must be the same whatever
/// was played before it. It is asked at every decision, so it should reuse its buffers.
pub trait Policy<G: Game> {
    /// Returns a legal move. A stochastic policy
    /// draws only from `rng`, and calls [`Rng::note_chance`] where a draw could change the move.
    fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Move;

    /// The score from 0 to 1 that the policy expects from its latest choice.
    fn expected_score(&self) -> f32;

    /// Returns each legal move with its expected score from 0 to 1, for advice in `play` and for `feel`.
    fn evaluate(&mut self, view: View<G>) -> &[(Move, f32)];
}

/// A shared [`Model`] with its game's type erased, for the studies that store models and pass them on.
#[derive(Clone)]
pub struct AnyModel(Arc<dyn ErasedModel>);

/// What can be done with a model without knowing its game.
trait ErasedModel: Any + Send + Sync {
    fn bytes(&self) -> Vec<u8>;
    fn training_report(&self) -> Option<&TrainingReport>;
}

impl<G: Game> ErasedModel for Box<dyn Model<G>> {
    fn bytes(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn training_report(&self) -> Option<&TrainingReport> {
        self.report()
    }
}

impl AnyModel {
    pub fn new<G: Game>(model: Box<dyn Model<G>>) -> Self {
        Self(Arc::new(model))
    }

    /// The model with its type restored. `G` must be the game that the model was made for.
    pub fn for_game<G: Game>(&self) -> &dyn Model<G> {
        let erased: &dyn Any = &*self.0;
        erased.downcast_ref::<Box<dyn Model<G>>>().expect("a model plays only its own game").as_ref()
    }

    /// See [`Model::report`].
    pub fn report(&self) -> Option<&TrainingReport> {
        self.0.training_report()
    }

    /// See [`Model::to_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.bytes()
    }
}
