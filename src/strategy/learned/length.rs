//! How long each member of an ensemble trains.

use std::hash::{Hash, Hasher};

use super::training;
use crate::error::Result;
use crate::game::Game;

/// For estimates of the time: under a cap, a player is taken to train for this many games, or for this share of the cap
/// if that is more.
const USUAL_GAMES: f64 = 32_000.0;
const USUAL_LEAST_SHARE: f64 = 0.15;
/// A brief training has a tenth of the games. Most trainings end far below their cap, so it has a fortieth of a cap.
const BRIEF_DIVISOR: u64 = 10;
const BRIEF_CAP_DIVISOR: u64 = 40;

/// The length of one member's training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrainingLength {
    /// This many games, as `params.practice` and `--practice` ask.
    Exactly(u64),
    /// Until the player stops improving, but at most this many games. A long game counts as several.
    AtMost(u64),
}

impl TrainingLength {
    /// How long `expert` or `exploiter` trains in this game, where the user doesn't say.
    pub fn usual<G: Game>(game: &G, is_exploiter: bool) -> Result<Self> {
        let games = training(game)?.default_training_games[usize::from(is_exploiter)] as u64;
        let is_fixed = game.description().conventions.has_a_tuned_learner;
        Ok(if is_fixed { Self::Exactly(games) } else { Self::AtMost(games) })
    }

    /// The number of games, or the cap.
    pub fn games(self) -> u64 {
        let (Self::Exactly(games) | Self::AtMost(games)) = self;
        games
    }

    pub fn is_a_cap(self) -> bool {
        matches!(self, Self::AtMost(_))
    }

    /// The length for the briefly trained expert that stands in for an expert of this length.
    pub fn brief(self) -> Self {
        match self {
            Self::Exactly(games) => Self::Exactly(games.div_ceil(BRIEF_DIVISOR)),
            Self::AtMost(games) => Self::AtMost(games.div_ceil(BRIEF_CAP_DIVISOR)),
        }
    }

    /// The games that the training is likely to count as, where each game that it plays counts as `weight` games.
    pub fn likely_work(self, weight: f64) -> f64 {
        match self {
            Self::Exactly(games) => games as f64 * weight,
            Self::AtMost(cap) => (USUAL_GAMES * weight).clamp(USUAL_LEAST_SHARE * cap as f64, cap as f64),
        }
    }
}

/// An exact length hashes as its number alone, because the keys of stored players are made that way.
impl Hash for TrainingLength {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.games().hash(state);
        if self.is_a_cap() {
            "at most".hash(state);
        }
    }
}
