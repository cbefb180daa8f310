//! The game budgets of the steps of `meta`'s search. All of them scale with the scenario's `games`. A race is
//! one run of successive halving among candidate builds.

use crate::scenario::{BuildSpace, RunSpec, Scenario};

/// Above this many `games`, the search grows only with their square root, since a scenario may ask for a
/// great many with `run` in mind.
const AMPLE_GAMES: u64 = 20_000;
/// Below this many `games`, fewer candidates enter a race. Its first round can't be made shorter instead,
/// because each candidate must meet every build of a mix.
const GAMES_FOR_FULL_BREADTH: f64 = 10_000.0;
/// A race is offered at least this many candidates, however low `games` is.
const MIN_CANDIDATES: usize = 6;
/// One more panel of learned players judges for each multiple of this in `games`.
const GAMES_PER_PANEL: u64 = 6_000;
const MAX_PANELS: u64 = 8;
/// With more cards than this, each card gets a smaller budget.
const AMPLE_CARDS: usize = 40;
/// About how many games each card of a large pool takes, however low `games` is.
const MIN_GAMES_PER_CARD: u64 = 500;
/// Each card takes many small matchups. Setting them up takes about as long as this many games of a built-in game.
const SETTING_UP_PER_CARD: u64 = 1_800;

/// The budget of one race.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The least number of games for each candidate in the first round.
    pub first_round_games: u64,
    /// The number of games for the winner, and for all the candidates of one round together if they are few.
    pub max_games: u64,
    /// The fraction of the usual number of candidates that is tried.
    breadth: f64,
}

impl Effort {
    pub fn of(spec: &RunSpec) -> Self {
        let games = spec.games.min((spec.games * AMPLE_GAMES).isqrt());
        let breadth = (games as f64 / GAMES_FOR_FULL_BREADTH).min(1.0);
        Self { first_round_games: games / 500, max_games: games * 2 / 5, breadth }.scaled(1.0)
    }

    /// The number of candidates to try at a step that tries `usual` at full effort.
    pub fn candidates(self, usual: usize) -> usize {
        ((usual as f64 * self.breadth) as usize).max(MIN_CANDIDATES)
    }

    fn scaled(self, share: f64) -> Self {
        let scaled = |games: u64| ((games as f64 * share) as u64).max(2);
        Self { first_round_games: scaled(self.first_round_games), max_games: scaled(self.max_games), ..self }
    }

    /// A smaller budget for the first rounds of the search, in which a reply gains much and is easy to spot.
    pub fn rough(self) -> Self {
        Self { first_round_games: self.scaled(0.4).first_round_games, ..self.scaled(0.2) }
    }

    /// The budget for a search with one card required or banned.
    pub fn for_one_card(self, building: &BuildSpace) -> Self {
        let share = budget_share_per_card(building);
        Self { first_round_games: self.scaled(share.max(0.4)).first_round_games, ..self.scaled(share / 2.0) }
    }

    /// The smallest gain in win rate that is worth another round. A smaller one matters too little beside
    /// `margin`, or may be noise.
    pub fn min_gain(self, margin: f64) -> f64 {
        (margin / 5.0).clamp(0.0, 0.02).max(1.0 / (self.max_games as f64).sqrt())
    }
}

/// The largest number of builds that a pool may have and still be searched exhaustively.
pub fn max_exhaustive_builds(spec: &RunSpec) -> usize {
    spec.games.clamp(100, 5_000) as usize
}

/// The number of panels that judge. A panel is one separately trained set of learned players. A single panel
/// is off by about half the margin on a matchup, and more games don't reduce that.
pub fn panel_count(building: &BuildSpace, spec: &RunSpec) -> u64 {
    if building.needs_training_on_builds() { (spec.games / GAMES_PER_PANEL).clamp(1, MAX_PANELS) } else { 1 }
}

fn cards(building: &BuildSpace) -> usize {
    building.pools.iter().map(|pool| pool.cards.len()).sum()
}

/// The fraction of the full budget that each card gets, which is below 1 in a large set.
pub fn budget_share_per_card(building: &BuildSpace) -> f64 {
    (AMPLE_CARDS as f64 / cards(building) as f64).min(1.0)
}

/// The time that a study spends on setting up its matchups, as a number of games of a priority list. For a large pool
/// with few `games`, that is most of the study's time.
pub fn setting_up_in_games(building: &BuildSpace, scenario: &Scenario) -> u64 {
    cards(building) as u64 * SETTING_UP_PER_CARD / scenario.game.slowdown_factor
}

/// A rough count of the games of a whole study. The search can't know in advance how many rounds it will
/// take.
pub fn estimated_games(building: &BuildSpace, spec: &RunSpec) -> u64 {
    let effort = Effort::of(spec);
    let games_by_pool = building.pools.iter().map(|pool| {
        let cards = pool.cards.len() as u64;
        let search = match pool.enumerate(max_exhaustive_builds(spec)).map(|all| all.len() as u64) {
            Some(builds) => {
                9 * builds * (effort.first_round_games + 5) + effort.max_games * builds.isqrt() / 2
            }
            None => {
                cards
                    * (effort.candidates(1_000) as u64 * (effort.first_round_games + 20) + MIN_GAMES_PER_CARD)
            }
        };
        search
            + spec.games * (2 + cards.min(2 * AMPLE_CARDS as u64) / 2) * (1 + panel_count(building, spec)) / 2
    });
    games_by_pool.sum()
}
