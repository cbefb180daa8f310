//! Chooses what `rate` plays besides its dealt games: the teams that look best, a point of each stat, other
//! lists for a second opinion, and in a rout each pool against itself.
//!
//! It chooses on games of its own, which every shard plays alike. So shards play the same, and no team's score
//! comes from the games that picked it.

use super::{Runner, Stop};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::set::Trial;
use crate::game::{Seat, mix};
use crate::playing::Dealing;
use crate::results::rated::{ROUT, Rated};
use crate::scenario::{Matchup, Rating, ReadyMatchup, Scenario, game_of};
use crate::stats::{Games, Tally, picks};

/// For each pool.
const TEAMS: usize = 6;
const MOST_GAMES: u64 = 500_000;
/// The one list that is no style of play.
const RANDOM: &str = "random";

pub fn games(scenario: &Scenario) -> u64 {
    scenario.outline.games.div_ceil(5).min(MOST_GAMES)
}

/// The built-in lists that give a second opinion on the scenario's own strategy.
pub fn other_lists(scenario: &Scenario) -> Result<Vec<&'static str>> {
    let own = scenario.outline.strategies_in_play();
    let lists = game_of(&scenario.keys)?.strategies().iter().map(|(name, _)| *name);
    Ok(lists.filter(|list| *list != RANDOM && own.iter().any(|strategy| strategy.name != *list)).collect())
}

pub fn with_opinions(scenario: &Scenario, ready: ReadyMatchup) -> Result<ReadyMatchup> {
    let opinions = other_lists(scenario)?.into_iter().map(|list| Ok((list, ready.played_by(list)?)));
    Ok(ReadyMatchup { opinions: opinions.collect::<Result<_>>()?, ..ready })
}

/// The pools against each other.
pub fn dealt_games(scenario: &Scenario) -> ReadyMatchup {
    scenario.ready(Matchup { point: 0, sides: [0, 1] })
}

/// With each pool against itself too, unless an exploiter would have to meet itself.
pub fn with_mirrors(scenario: &Scenario, ready: ReadyMatchup) -> ReadyMatchup {
    let mirror =
        |side| Ok(ReadyMatchup { lineup: ready.lineup.mirrored(&scenario.outline, side)?, ..ready.clone() });
    ReadyMatchup { mirrors: (0..2).map(mirror).collect::<Result<_>>().unwrap_or_default(), ..ready }
}

/// The dealt games, with mirrors where they are needed, and what came of scouting them.
pub fn scout_pools(
    scenario: &Scenario,
    rating: &Rating,
    dealing: Dealing,
    runner: &mut Runner,
) -> Result<(ReadyMatchup, Tally), Stop> {
    let mut scouted = |ready: &ReadyMatchup| -> Result<Tally, Stop> {
        let own_games = ReadyMatchup { seed: mix(ready.seed), ..ready.clone() };
        Ok(runner
            .play("a first look", vec![MatchupWork::new(own_games, 0..games(scenario))], None)?
            .remove(0))
    };
    let mut ready = ReadyMatchup { dealing, ..dealt_games(scenario) };
    let mut tally = scouted(&ready)?;
    let score = Games::of(&tally, Seat::A).sample().smoothed();
    if rating.pools.len() == 2 && (score - 0.5).abs() > ROUT {
        ready = ReadyMatchup { dealing: Dealing::Plain, ..with_mirrors(scenario, ready) };
        tally.mirrors = ready.mirrors.iter().map(scouted).collect::<Result<_, _>>()?;
    }
    Ok((ready, tally))
}

/// All that `rate` plays, in a game that deals.
pub fn scout(scenario: &Scenario, rating: &Rating, runner: &mut Runner) -> Result<ReadyMatchup, Stop> {
    let (mut ready, tally) = scout_pools(scenario, rating, Dealing::Rated([].into()), runner)?;
    let scouted = Rated::new(rating, &tally, &scenario.outline);
    let trials = scouted.pools.iter().map(|rated| {
        let teams = picks::best_teams(&rated.pool, &rated.worths, &rated.pairs, TEAMS).into_iter();
        teams.map(Trial::Team).chain((0..rated.pool.stats.len()).map(Trial::Point))
    });
    if ready.mirrors.is_empty() {
        let seated = Seat::BOTH.into_iter().zip(trials).flat_map(|(seat, all)| all.map(move |it| (seat, it)));
        ready.dealing = Dealing::Rated(seated.collect());
    } else {
        for (mirror, trials) in ready.mirrors.iter_mut().zip(trials) {
            mirror.dealing = Dealing::Rated(trials.map(|trial| (Seat::A, trial)).collect());
        }
    }
    Ok(with_opinions(scenario, ready)?)
}
