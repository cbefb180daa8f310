//! What a learned strategy trains on, and the ensemble of networks that the training gives.
//!
//! `scenario` makes a [`TrainingPlan`] for each learned strategy and wraps it in a [`Learner`]. A study
//! trains the learner's networks in parallel through [`Trainable`], or loads them from a cache, before it
//! plays.

use std::sync::{Arc, OnceLock};

use super::practice::Trainer;
use super::{Method, Net};
use crate::error::Result;
use crate::game::{Game, Seat, mix};
use crate::stats::PLAYERS;
use crate::strategy::{Player, SeatedPlayer};

/// How many training games are played before a new matchup, opponent and seat are drawn.
const GAMES_AT_A_SITTING: u64 = 4;

/// Everything that determines how a learned strategy's networks are trained.
pub struct Course<G: Game> {
    pub method: Method,
    /// The number of input features.
    pub inputs: usize,
    /// The cache key. Two plans have the same key only if they train the same networks. `None` means that
    /// this can't be guaranteed, so the networks are not cached.
    pub key: Option<u128>,
    pub seed: u64,
    /// The training games for each member of the ensemble.
    pub games: u64,
    /// Builds the matchups to train on. They are set up only when training starts.
    pub setups: Box<dyn Fn() -> Vec<G::Setup> + Send + Sync>,
    /// The first player of the even-numbered games, and of the odd-numbered games.
    pub starters: [Seat; 2],
    pub sparring: Sparring<G>,
}

/// The opponents that a network trains against.
pub enum Sparring<G: Game> {
    /// For `expert`: the network takes either seat, against one of these players at random. `None` stands for
    /// self-play.
    Partners(Vec<Option<Player<G>>>),
    /// For `exploiter`: the network always takes this seat, against this player. The learner is the
    /// opponent's own, if the opponent is learned too.
    Opponent(Seat, Player<G>, Option<Arc<Learner<G>>>),
}

/// A training plan, and the ensemble of independently trained networks that it gives. Each network is trained
/// at most once.
pub struct Learner<G: Game> {
    course: Course<G>,
    nets: [OnceLock<Arc<Net>>; PLAYERS],
}

/// One trained member of a [`Learner`]'s ensemble.
#[derive(Clone, Copy)]
pub struct Practised<'a> {
    pub net: &'a Net,
    /// The noise to play with. See [`Hyperparameters::move_noise`].
    pub close: f32,
}

/// A [`Learner`] with its game's type erased, for the code that caches networks and spreads training over
/// threads.
pub trait Practice: Send + Sync {
    /// The cache key. See [`TrainingPlan::key`].
    fn key(&self) -> Option<u128>;
    /// The planned number of training games for each member of the ensemble.
    fn games(&self) -> u64;
    /// Whether training needs another learner's networks, which should therefore be trained first.
    fn has_a_learned_opponent(&self) -> bool;
    /// The cell that holds one member's network, once that has been trained or loaded.
    fn slot(&self, member: usize) -> &OnceLock<Arc<Net>>;
    /// Trains and returns one member's network, without storing it. `keep_going` is called after each game.
    /// Returns `None` if that call returns `false`, or if `games` is 0.
    fn practise(&self, member: usize, games: u64, keep_going: &dyn Fn() -> bool) -> Result<Option<Net>>;
}

impl<G: Game> Learner<G> {
    pub fn new(plan: Course<G>) -> Self {
        Self { course: plan, nets: Default::default() }
    }

    /// Returns one member of the ensemble, and trains it first if that hasn't been done. A study trains its
    /// learners beforehand on every core, so only other callers wait here.
    pub fn player(&self, member: usize) -> Practised<'_> {
        let train =
            || self.practise(member, self.course.games, &|| true).ok().flatten().expect("it can be learned");
        Practised {
            net: self.nets[member].get_or_init(|| Arc::new(train())),
            close: self.course.method.close,
        }
    }
}

impl<G: Game> Practice for Learner<G> {
    fn key(&self) -> Option<u128> {
        self.course.key
    }

    fn games(&self) -> u64 {
        self.course.games
    }

    fn has_a_learned_opponent(&self) -> bool {
        matches!(self.course.sparring, Sparring::Opponent(.., Some(_)))
    }

    fn slot(&self, member: usize) -> &OnceLock<Arc<Net>> {
        &self.nets[member]
    }

    fn practise(&self, member: usize, games: u64, keep_going: &dyn Fn() -> bool) -> Result<Option<Net>> {
        if games == 0 {
            return Ok(None);
        }
        let Course { method: hyperparameters, inputs, seed, setups, starters, sparring: opponents, .. } =
            &self.course;
        let is_exploiter = matches!(opponents, Sparring::Opponent(..));
        let setups = setups();
        let mut trainer =
            Trainer::new(*hyperparameters, *inputs, mix(mix(*seed) ^ member as u64), is_exploiter);
        let (own_seat, partners): (_, Vec<_>) = match opponents {
            Sparring::Partners(partners) => (
                None,
                partners.iter().map(|partner| partner.as_ref().map(|partner| (partner, None))).collect(),
            ),
            Sparring::Opponent(seat, opponent, learner) => {
                (Some(*seat), vec![Some((opponent, learner.as_ref().map(|learner| learner.player(member))))])
            }
        };
        // A list's memo holds for one matchup and seat, so the partner is seated afresh for each pairing.
        let sit_down = |(partner, model)| SeatedPlayer::new(partner, model, None);
        let mut counted = 0;
        while counted < games {
            let setup = &setups[trainer.one_of(setups.len())];
            // Against a single opponent, training settles early on a few lines of play. So an exploiter
            // starts with self-play, and phases that out over the first half of its games.
            let is_warming_up = is_exploiter && trainer.happens(1.0 - 2.0 * counted as f64 / games as f64);
            let mut partner =
                partners[trainer.one_of(partners.len())].filter(|_| !is_warming_up).map(sit_down);
            let seat = own_seat.unwrap_or(Seat::BOTH[trainer.one_of(2)]).other();
            for game in 0..GAMES_AT_A_SITTING.min(games - counted) {
                let starter = starters[game as usize % 2];
                let progress = counted as f32 / games as f32;
                let partner = partner.as_mut().map(|partner| (seat, partner));
                let counts_as =
                    trainer.practise::<G>(setup, starter, partner, progress)?.min(games - counted);
                counted += counts_as;
                if !(0..counts_as).all(|_| keep_going()) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(trainer.finish()))
    }
}
