//! How long each member of an ensemble trains.

use std::hash::{Hash, Hasher};

use super::training;
use crate::error::Result;
use crate::game::Game;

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

    pub fn divided_by(self, divisor: u64) -> Self {
        match self {
            Self::Exactly(games) => Self::Exactly(games.div_ceil(divisor)),
            Self::AtMost(games) => Self::AtMost(games.div_ceil(divisor)),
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
