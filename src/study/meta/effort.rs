//! How many games each step of the search may take. All of it follows the scenario's `games`.

use crate::scenario::{Building, Outline};

/// Past so many `games`, the search grows only with their root: a scenario may ask for a great many, for `run`.
const AMPLE_GAMES: u64 = 20_000;
/// With fewer `games`, a first round can't get shorter, as a candidate meets every build of a mix. So fewer enter it.
const GAMES_FOR_FULL_BREADTH: f64 = 10_000.0;
const LEAST_CANDIDATES: usize = 6;
const GAMES_FOR_A_PANEL: u64 = 6_000;
const MOST_PANELS: u64 = 8;
/// With more cards than this, each gets less.
const AMPLE_CARDS: usize = 40;

#[derive(Clone, Copy)]
pub struct Effort {
    /// For each candidate in the first round of a race, at least.
    pub first: u64,
    /// For the winner of a race, and for all the candidates of one round together where they are few.
    pub most: u64,
    /// The share of the usual number of candidates that are tried.
    breadth: f64,
}

impl Effort {
    pub fn of(outline: &Outline) -> Self {
        let games = outline.games.min((outline.games * AMPLE_GAMES).isqrt());
        let breadth = (games as f64 / GAMES_FOR_FULL_BREADTH).min(1.0);
        Self { first: games / 500, most: games * 2 / 5, breadth }.times(1.0)
    }

    pub fn candidates(self, usual: usize) -> usize {
        ((usual as f64 * self.breadth) as usize).max(LEAST_CANDIDATES)
    }

    fn times(self, share: f64) -> Self {
        let scaled = |games: u64| ((games as f64 * share) as u64).max(2);
        Self { first: scaled(self.first), most: scaled(self.most), ..self }
    }

    /// For the first rounds, whose replies gain much.
    pub fn rough(self) -> Self {
        Self { first: self.times(0.4).first, ..self.times(0.2) }
    }

    pub fn for_one_card(self, building: &Building) -> Self {
        let share = share_of_a_card(building);
        Self { first: self.times(share.max(0.4)).first, ..self.times(share / 2.0) }
    }

    /// A reply that seems to gain less than this is not worth another round, or may be noise.
    pub fn least_gain(self, margin: f64) -> f64 {
        (margin / 5.0).clamp(0.0, 0.02).max(1.0 / (self.most as f64).sqrt())
    }
}

/// A pool with more builds than this is not tried in full.
pub fn most_tried_in_full(outline: &Outline) -> usize {
    outline.games.clamp(100, 5_000) as usize
}

/// How many sets of learned players judge. One set disagrees on a single matchup by about half the margin, and no number
/// of games narrows that.
pub fn panels(building: &Building, outline: &Outline) -> u64 {
    if building.needs_a_course() { (outline.games / GAMES_FOR_A_PANEL).clamp(1, MOST_PANELS) } else { 1 }
}

fn cards(building: &Building) -> usize {
    building.pools.iter().map(|pool| pool.cards.len()).sum()
}

pub fn share_of_a_card(building: &Building) -> f64 {
    (AMPLE_CARDS as f64 / cards(building) as f64).min(1.0)
}

/// Roughly the games of a whole study: a search can't know how many rounds it will take.
pub fn games_in_all(building: &Building, outline: &Outline) -> u64 {
    let effort = Effort::of(outline);
    let of_pools = building.pools.iter().map(|pool| {
        let cards = pool.cards.len() as u64;
        let search = match pool.all(most_tried_in_full(outline)).map(|all| all.len() as u64) {
            Some(builds) => 9 * builds * (effort.first + 5) + effort.most * builds.isqrt() / 2,
            None => cards * effort.candidates(1_000) as u64 * (effort.first + 20),
        };
        search
            + outline.games * (2 + cards.min(2 * AMPLE_CARDS as u64) / 2) * (1 + panels(building, outline))
                / 2
    });
    of_pools.sum()
}
