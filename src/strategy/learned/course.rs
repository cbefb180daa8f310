//! What a learned strategy practises on, and the players that come of it.

use std::sync::{Arc, OnceLock};

use super::practice::Trainer;
use super::{Method, Net};
use crate::error::Result;
use crate::game::{Game, Seat, mix};
use crate::stats::PLAYERS;
use crate::strategy::{Player, SeatedPlayer};

const GAMES_AT_A_SITTING: u64 = 4;

pub struct Course<G: Game> {
    pub method: Method,
    pub inputs: usize,
    /// Equal for two courses only where they give the same players. `None` where that can't be told.
    pub key: Option<u128>,
    pub seed: u64,
    /// For each player. It is 0 for those of another edition, who can only be taken from a result folder.
    pub games: u64,
    /// The matchups to practise, which are set up only when they are needed.
    pub setups: Box<dyn Fn() -> Vec<G::Setup> + Send + Sync>,
    /// Who starts the even games, and the odd ones.
    pub starters: [Seat; 2],
    pub sparring: Sparring<G>,
}

pub enum Sparring<G: Game> {
    /// In either seat, against one of these by lot; against itself where that is `None`.
    Partners(Vec<Option<Player<G>>>),
    /// Always in this seat, against this player, who may be learned too.
    Opponent(Seat, Player<G>, Option<Arc<Learner<G>>>),
}

pub struct Learner<G: Game> {
    course: Course<G>,
    nets: [OnceLock<Arc<Net>>; PLAYERS],
}

/// One of a [`Learner`]'s players.
#[derive(Clone, Copy)]
pub struct Practised<'a> {
    pub net: &'a Net,
    /// As [`Method::close`].
    pub close: f32,
}

/// A [`Learner`] without its game's type, for whoever spreads practice over threads.
pub trait Practice: Send + Sync {
    fn key(&self) -> Option<u128>;
    fn games(&self) -> u64;
    fn has_a_learned_opponent(&self) -> bool;
    fn slot(&self, player: usize) -> &OnceLock<Arc<Net>>;
    /// `None` where `carry_on`, which is asked after each game, said no, or where there are no games.
    fn practise(&self, player: usize, games: u64, carry_on: &dyn Fn() -> bool) -> Result<Option<Net>>;
}

impl<G: Game> Learner<G> {
    pub fn new(course: Course<G>) -> Self {
        Self { course, nets: Default::default() }
    }

    /// A study has its learners practise beforehand, on every core. Anyone else waits for that here.
    pub fn player(&self, player: usize) -> Practised<'_> {
        let practise =
            || self.practise(player, self.course.games, &|| true).ok().flatten().expect("it can be learned");
        Practised {
            net: self.nets[player].get_or_init(|| Arc::new(practise())),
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

    fn slot(&self, player: usize) -> &OnceLock<Arc<Net>> {
        &self.nets[player]
    }

    fn practise(&self, player: usize, games: u64, carry_on: &dyn Fn() -> bool) -> Result<Option<Net>> {
        if games == 0 {
            return Ok(None);
        }
        let Course { method, inputs, seed, setups, starters, sparring, .. } = &self.course;
        let exploits = matches!(sparring, Sparring::Opponent(..));
        let (setups, mut trainer) =
            (setups(), Trainer::new(*method, *inputs, mix(mix(*seed) ^ player as u64), exploits));
        let (own_seat, partners): (_, Vec<_>) = match sparring {
            Sparring::Partners(partners) => {
                (None, partners.iter().map(|it| it.as_ref().map(|it| (it, None))).collect())
            }
            Sparring::Opponent(seat, opponent, learner) => {
                (Some(*seat), vec![Some((opponent, learner.as_ref().map(|it| it.player(player))))])
            }
        };
        // A list remembers its answers for one matchup and seat, so it sits down afresh with each.
        let sit_down = |(player, practised)| SeatedPlayer::new(player, practised, None);
        let mut counted = 0;
        while counted < games {
            let setup = &setups[trainer.one_of(setups.len())];
            // Against one opponent alone it settles early on a few lines, so it begins against itself.
            let is_warming_up = exploits && trainer.happens(1.0 - 2.0 * counted as f64 / games as f64);
            let mut partner =
                partners[trainer.one_of(partners.len())].filter(|_| !is_warming_up).map(sit_down);
            let seat = own_seat.unwrap_or(Seat::BOTH[trainer.one_of(2)]).other();
            for game in 0..GAMES_AT_A_SITTING.min(games - counted) {
                let (starter, progress) = (starters[game as usize % 2], counted as f32 / games as f32);
                let partner = partner.as_mut().map(|it| (seat, it));
                let counts_as =
                    trainer.practise::<G>(setup, starter, partner, progress)?.min(games - counted);
                counted += counts_as;
                if !(0..counts_as).all(|_| carry_on()) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(trainer.finish()))
    }
}
