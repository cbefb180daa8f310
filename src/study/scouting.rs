//! Chooses what `rate` tries besides its dealt games: the teams that look best, and a point of each stat.
//!
//! The teams are picked on games of their own, which every shard plays alike. So shards try the same teams,
//! and no team's score comes from the games that picked it.

use super::{Runner, Stop};
use crate::engine::MatchupWork;
use crate::game::mix;
use crate::game::set::Trial;
use crate::playing::Dealing;
use crate::results::rated::Rated;
use crate::scenario::{Matchup, Rating, ReadyMatchup, Scenario};
use crate::stats::picks;

/// For each pool.
const TEAMS: usize = 6;
const MOST_GAMES: u64 = 500_000;

pub fn games(scenario: &Scenario) -> u64 {
    scenario.outline.games.div_ceil(5).min(MOST_GAMES)
}

pub fn scout(scenario: &Scenario, rating: &Rating, runner: &mut Runner) -> Result<Dealing, Stop> {
    let ready = ReadyMatchup {
        seed: mix(scenario.outline.seed),
        dealing: Dealing::Rated([].into()),
        ..scenario.ready(Matchup { point: 0, sides: [0, 1] })
    };
    let tallies = runner.play("picking teams", vec![MatchupWork::new(ready, 0..games(scenario))], None)?;
    let scouted = Rated::new(rating, &tallies[0], scenario.outline.judging);
    let mut trials = Vec::new();
    for ((pool, seats), rated) in rating.seated().zip(&scouted.pools) {
        let teams = picks::best_teams(pool, &rated.worths, &rated.pairs, TEAMS).into_iter().map(Trial::Team);
        trials.extend(teams.chain((0..pool.stats.len()).map(Trial::Point)).map(|trial| (seats[0], trial)));
    }
    Ok(Dealing::Rated(trials.into()))
}
