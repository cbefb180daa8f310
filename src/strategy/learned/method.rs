//! The settings of practice. Each pair is for its start and for its end.

use super::Net;
use crate::game::{Game, Rng};

#[derive(Clone, Copy)]
pub struct Method {
    /// Of the weights before any practice.
    spread: f32,
    /// How fast it learns.
    rate: [f32; 2],
    /// How often it tries a move at random.
    trials: [f32; 2],
    /// In practice it draws by lot among moves that are this close at an expected score of ½, and so meets them all.
    pub close_in_practice: f32,
    /// The same, afterward.
    pub close: f32,
    /// How far a move is judged by what came later, and not by the next position alone.
    pub lambda: f32,
    /// How often it goes through each batch of moves. A script's games cost far more than learning from them.
    pub passes: u32,
    /// The share of games that end as soon as a seat expects [`Self::SURE`]. The rest keep that expectation honest.
    pub cut_short: f64,
    /// How far each move draws a later result toward a draw, so that it would rather win soon and lose late.
    pub impatience: f32,
    /// A game that may be cut short also ends once a seat has made so many moves.
    pub most_moves: usize,
    /// A game that takes more work counts as several, so that long games lengthen practice only so far.
    pub work_per_game: u64,
}

impl Method {
    pub const SURE: f32 = 0.9;

    /// Without chance a game is long, varies only by trials, and is settled well before its end.
    pub fn of(game: impl Game) -> Self {
        if game.open().is_some() {
            Self {
                spread: 0.05,
                rate: [0.04, 0.0005],
                trials: [0.07, 0.02],
                close_in_practice: 0.05,
                close: 0.0,
                lambda: 0.85,
                passes: 1,
                cut_short: 0.8,
                impatience: 0.002,
                most_moves: 110,
                work_per_game: 90_000,
            }
        } else if game.description().is_a_script {
            Self {
                spread: 0.05,
                rate: [0.02, 0.0005],
                trials: [0.1, 0.02],
                close_in_practice: 0.0,
                close: 0.0,
                lambda: 0.9,
                passes: 2,
                cut_short: 0.0,
                impatience: 0.0,
                most_moves: usize::MAX,
                work_per_game: 2_500,
            }
        } else {
            Self {
                spread: 0.15,
                rate: [0.08, 0.002],
                trials: [0.15, 0.02],
                close_in_practice: 0.1,
                close: 0.0,
                lambda: 0.7,
                passes: 1,
                cut_short: 0.0,
                impatience: 0.0,
                most_moves: usize::MAX,
                work_per_game: u64::MAX,
            }
        }
    }

    /// Losing late leads an exploiter to ways of not losing at all, which it must play out to find.
    pub fn for_an_exploiter(self, game: impl Game) -> Self {
        let work_per_game = if game.description().is_a_script { self.work_per_game } else { u64::MAX };
        Self { close_in_practice: 0.0, impatience: 0.003, most_moves: usize::MAX, work_per_game, ..self }
    }

    /// Built sides meet the same few positions game after game. If each player always settled a close choice in its own
    /// way, they would disagree on a matchup twice as much.
    pub fn for_built_sides(self) -> Self {
        Self { close_in_practice: 0.05, close: 0.05, ..self }
    }

    pub fn untaught(self, inputs: usize, rng: &mut Rng) -> Net {
        Net::new(inputs, self.spread, rng)
    }

    /// `progress` runs from 0 to 1 over the whole practice.
    pub fn rate(self, progress: f32) -> f32 {
        between(self.rate, progress)
    }

    pub fn trials(self, progress: f32) -> f64 {
        between(self.trials, progress).into()
    }
}

fn between([first, last]: [f32; 2], progress: f32) -> f32 {
    first + (last - first) * progress
}
