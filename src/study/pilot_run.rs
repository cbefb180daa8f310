//! The pilot run of `rate`, which chooses what to play besides the dealt games: the teams that look best, an
//! extra point of each stat, other priority lists for a second opinion, and, if the pools are very uneven,
//! each pool against itself (a mirror). In a large set it also chooses the pairs of cards to count. The pilot
//! run has seeds of its own, and every shard plays it in full. So all shards make the same choices, and no
//! team's or pair's score comes from the games that picked or ranked it.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Runner, Stop};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::mix;
use crate::game::script::{BRIEF_EXPERT, RANDOM};
use crate::game::set::{ForcedDeal, Pool};
use crate::playing::{DealMode, GAMES_PER_FORCED_GAME, PairCounting};
use crate::results::rated::{ONE_SIDED_EDGE, RatedPool, SetRating};
use crate::scenario::{Matchup, RatingSpec, ReadyMatchup, RunSpec, Scenario, StrategySpec};
use crate::stats::screening::{self, CardPairs, Hand};
use crate::stats::{ENSEMBLE_SIZE, MatchupSide, ResultCounts, SortByFloat, Tally, picks};
use crate::strategy::Reason;

/// The number of promising teams that are played for each pool.
const TEAMS_PER_POOL: usize = 6;
const MAX_PILOT_GAMES: u64 = 500_000;
/// Enough games to predict most one-sided matchups.
const PREVIEW_GAMES: u64 = 400;
/// The time that a priority list takes for a game, as a rough fraction of a learned player's.
const PRIORITY_LIST_TIME_SHARE: f64 = 0.35;
/// Where learned players judge, a second opinion plays one game for this many of theirs.
const GAMES_PER_OPINION_GAME: u64 = 3;
/// A second opinion plays at least this many games, or else as many as the scenario's own strategy.
const MIN_OPINION_GAMES: u64 = 10_000;
/// A preview this many standard errors from being one-sided leaves no doubt about what the pilot would show.
const SURE_ERRORS: f64 = 5.0;

/// The number of dealt games in the pilot run.
pub fn pilot_games(scenario: &Scenario) -> u64 {
    scenario.spec.games.div_ceil(5).min(MAX_PILOT_GAMES)
}

/// The number of games, shared among the teams, that are played to rank them.
fn ranking_games(scenario: &Scenario) -> u64 {
    pilot_games(scenario).div_ceil(2)
}

/// The number of games that [`plan_full_rating`] plays of one matchup: the pilot games, and those that rank
/// the teams.
pub fn planning_games(scenario: &Scenario) -> u64 {
    pilot_games(scenario) + ranking_games(scenario)
}

/// The built-in priority lists that give a second opinion on the scenario's own strategy, without `random`. A
/// script that has none gets a briefly trained expert.
pub fn second_opinion_lists(scenario: &Scenario) -> Result<Vec<&'static str>> {
    let own = scenario.spec.strategies_in_play();
    let lists = scenario.game.priority_lists.iter().map(|(name, _)| *name);
    let others: Vec<_> =
        lists.filter(|list| *list != RANDOM && own.iter().any(|strategy| strategy.name != *list)).collect();
    let needs_a_brief_expert = others.is_empty() && !scenario.game.conventions.has_built_in_lists;
    Ok(if needs_a_brief_expert { vec![BRIEF_EXPERT] } else { others })
}

/// The priority list to screen many candidates with. `None` if the scenario's own strategies are fast enough.
pub fn proxy_strategy(scenario: &Scenario) -> Option<&'static str> {
    // A priority list may defer to a learned player, which would have to be trained again for every edit.
    let is_quick = |strategy: &StrategySpec| {
        strategy.practice.is_none() && strategy.reasons.iter().any(Reason::is_written_line)
    };
    (!scenario.spec.strategies.iter().all(is_quick)).then_some(scenario.game.best_list)
}

/// The counted games for each game of a second opinion. The verdicts of learned players don't rest on second
/// opinions. Their margins of error also include the spread between them, so a priority list is about as
/// precise in fewer games.
pub fn games_per_opinion_game(spec: &RunSpec) -> u64 {
    let most = if spec.has_only_learned_players() { GAMES_PER_OPINION_GAME } else { 1 };
    (spec.games / MIN_OPINION_GAMES).clamp(1, most)
}

/// Adds to `ready` the same matchup as played by each of [`second_opinion_lists`].
pub fn with_second_opinions(scenario: &Scenario, ready: ReadyMatchup) -> Result<ReadyMatchup> {
    let opinions = second_opinion_lists(scenario)?.into_iter().map(|list| Ok((list, ready.played_by(list)?)));
    let games_per_opinion_game = games_per_opinion_game(&scenario.spec);
    Ok(ReadyMatchup { opinions: opinions.collect::<Result<_>>()?, games_per_opinion_game, ..ready })
}

/// The matchup of the pools against each other, or of the one pool at a table.
fn pools_matchup(scenario: &Scenario) -> ReadyMatchup {
    let sides = if scenario.spec.is_at_a_table() { [0, 0] } else { [0, 1] };
    scenario.ready_matchup(Matchup { point: 0, sides })
}

/// Adds to `ready` each pool's matchup against itself. Adds none if either can't be made, as when an
/// exploiter would have to meet itself.
pub fn with_mirrors(scenario: &Scenario, ready: ReadyMatchup) -> ReadyMatchup {
    let mirror =
        |side| Ok(ReadyMatchup { lineup: ready.lineup.mirrored(&scenario.spec, side)?, ..ready.clone() });
    ReadyMatchup { mirrors: (0..2).map(mirror).collect::<Result<_>>().unwrap_or_default(), ..ready }
}

/// Plays the first `games` pilot games of `ready`, on a seed that the counted games do not use.
fn play_pilot(games: u64, ready: ReadyMatchup, runner: &mut Runner) -> Result<Tally, Stop> {
    let reseeded = ReadyMatchup { seed: mix(ready.seed), ..ready };
    Ok(runner.play("a first look", vec![MatchupWork::new(reseeded, 0..games)], None)?.remove(0))
}

/// The first pool's win rate minus ½.
fn pool_edge(tally: &Tally) -> f64 {
    ResultCounts::of(tally, MatchupSide::A).sample().smoothed() - 0.5
}

/// The matchup of the pools, with mirrors added if the pilot games show that one pool crushes the other.
pub fn with_mirrors_if_one_sided(scenario: &Scenario, rating: &RatingSpec, pilot: &Tally) -> ReadyMatchup {
    let ready = pools_matchup(scenario);
    if rating.pools.len() == 2 && pool_edge(pilot).abs() > ONE_SIDED_EDGE {
        with_mirrors(scenario, ready)
    } else {
        ready
    }
}

/// The mirrors that `rate` is likely to play, judged from a few fast games. Used only for time estimates.
pub fn likely_mirrors(
    scenario: &Scenario,
    rating: &RatingSpec,
    runner: &mut Runner,
) -> Result<Vec<ReadyMatchup>, Stop> {
    let own = pools_matchup(scenario);
    let ready = proxy_strategy(scenario).map_or(Ok(own.clone()), |list| own.played_by(list))?;
    if rating.pools.len() < 2 || !ready.learners().is_empty() {
        return Ok(Vec::new());
    }
    match runner.play(
        "a first look",
        vec![MatchupWork::new(ready, 0..PREVIEW_GAMES.min(pilot_games(scenario)))],
        None,
    ) {
        Ok(preview) => Ok(with_mirrors_if_one_sided(scenario, rating, &preview[0]).mirrors),
        // A script's error is reported later, from the counted games.
        Err(Stop::Failed(_)) => Ok(Vec::new()),
        Err(cancelled) => Err(cancelled),
    }
}

/// The work of a rating with `counted` counted games, in units of one pilot game. It includes the pilot run,
/// forced deals, second opinions, mirrors and the mirrors' training.
pub fn equivalent_games(
    scenario: &Scenario,
    rating: &RatingSpec,
    counted: u64,
    runner: &mut Runner,
) -> Result<u64, Stop> {
    let mirrors = likely_mirrors(scenario, rating, runner)?;
    let training_games: u64 = mirrors
        .iter()
        .flat_map(|mirror| mirror.learners().pop())
        .map(|learner| learner.length().games())
        .sum();
    let share = if proxy_strategy(scenario).is_some() { PRIORITY_LIST_TIME_SHARE } else { 1.0 };
    let games_of_each = counted / games_per_opinion_game(&scenario.spec);
    let opinions = (games_of_each as f64 * second_opinion_lists(scenario)?.len() as f64 * share) as u64;
    let per_matchup = planning_games(scenario) + counted + counted / GAMES_PER_FORCED_GAME + opinions;
    Ok((1 + mirrors.len() as u64) * per_matchup + training_games * ENSEMBLE_SIZE as u64)
}

/// Returns the matchup on which `rate` judges single cards and the pools, without second opinions. Only as
/// much of the pilot is played as shows whether `rate` would add mirrors.
pub fn plan_verdicts_only(
    scenario: &Scenario,
    rating: &RatingSpec,
    runner: &mut Runner,
) -> Result<ReadyMatchup, Stop> {
    if rating.pools.len() < 2 {
        return Ok(pools_matchup(scenario));
    }
    let games = pilot_games(scenario);
    let mut tally = play_pilot(games.min(PREVIEW_GAMES), pools_matchup(scenario), runner)?;
    let distance = (pool_edge(&tally).abs() - ONE_SIDED_EDGE).abs();
    if tally.games < games && distance < SURE_ERRORS * 0.5 / (tally.games as f64).sqrt() {
        tally = play_pilot(games, pools_matchup(scenario), runner)?;
    }
    Ok(with_mirrors_if_one_sided(scenario, rating, &tally))
}

/// Runs the pilot, and returns the matchup on which `rate` also measures pairs, teams and the value of each
/// stat.
pub fn plan_full_rating(
    scenario: &Scenario,
    rating: &RatingSpec,
    runner: &mut Runner,
) -> Result<ReadyMatchup, Stop> {
    let pools_in_play = rating.pools_with_sides().collect();
    let (mut tally, pairs) =
        play_pilot_with_pairs(scenario, rating, &pools_matchup(scenario), pools_in_play, runner)?;
    let mut ready = with_mirrors_if_one_sided(scenario, rating, &tally);
    let mut pairs_by_mirror = Vec::new();
    for (mirror, pool) in ready.mirrors.iter().zip(&rating.pools) {
        let (own_tally, own_pairs) =
            play_pilot_with_pairs(scenario, rating, mirror, vec![(pool, &MatchupSide::BOTH)], runner)?;
        tally.mirrors.push(own_tally);
        pairs_by_mirror.push(own_pairs);
    }

    let pilot_rating = SetRating::new(rating, &tally, &scenario.spec);
    if ready.mirrors.is_empty() {
        let pools_in_play: Vec<_> = MatchupSide::BOTH.into_iter().zip(&pilot_rating.pools).collect();
        ready.dealing =
            DealMode::Rated(choose_forced_deals(scenario, &ready, &pools_in_play, runner)?.into(), pairs);
    } else {
        for ((mirror, pairs), pool) in ready.mirrors.iter_mut().zip(pairs_by_mirror).zip(&pilot_rating.pools)
        {
            let forced_deals = choose_forced_deals(scenario, mirror, &[(MatchupSide::A, pool)], runner)?;
            mirror.dealing = DealMode::Rated(forced_deals.into(), pairs);
        }
    }
    Ok(with_second_opinions(scenario, ready)?)
}

/// Plays the pilot games of `ready`, and counts the cards and pairs that are dealt. Returns the tally, and
/// which pairs the counted games should count.
fn play_pilot_with_pairs(
    scenario: &Scenario,
    rating: &RatingSpec,
    ready: &ReadyMatchup,
    pools_in_play: Vec<(&Pool, &[MatchupSide])>,
    runner: &mut Runner,
) -> Result<(Tally, PairCounting), Stop> {
    let hands = Arc::<Mutex<[Vec<Hand>; 2]>>::default();
    let mut pairs =
        if rating.most_pairs.is_some() { PairCounting::Deferred(hands.clone()) } else { PairCounting::All };
    let dealing = DealMode::Rated([].into(), pairs.clone());
    let mut tally = play_pilot(pilot_games(scenario), ReadyMatchup { dealing, ..ready.clone() }, runner)?;
    if let Some(most) = rating.most_pairs {
        let hands = hands.lock().unwrap_or_else(PoisonError::into_inner);
        pairs = PairCounting::Only(count_the_clearest_pairs(&hands, pools_in_play, most, &mut tally).into());
    }
    Ok((tally, pairs))
}

/// Chooses the deals to force on the pools in play. First come the teams that the pilot's ratings favour,
/// ranked by playing them, and then one extra point of each stat. The results keep this order, so the best
/// team is chosen before the games that measure it.
fn choose_forced_deals(
    scenario: &Scenario,
    ready: &ReadyMatchup,
    pools_in_play: &[(MatchupSide, &RatedPool)],
    runner: &mut Runner,
) -> Result<Vec<(MatchupSide, ForcedDeal)>, Stop> {
    let mut forced_deals = Vec::new();
    for &(side, rated) in pools_in_play {
        let teams = picks::best_teams(&rated.pool, &rated.ratings, &rated.pairs, TEAMS_PER_POOL);
        forced_deals.extend(
            teams.into_iter().filter(|team| !team.is_empty()).map(|team| (side, ForcedDeal::Team(team))),
        );
    }
    if !forced_deals.is_empty() {
        let dealing = DealMode::Teams(forced_deals.clone().into());
        let reseeded = ReadyMatchup { seed: mix(mix(ready.seed)), dealing, ..ready.clone() };
        let work = vec![MatchupWork::new(reseeded, 0..ranking_games(scenario))];
        let tally = runner.play("ranking teams", work, None)?.remove(0);
        forced_deals.sort_highest_first(|(side, team)| {
            let games = tally.sides[*side].deals.as_ref().map(|deals| deals.of_forced_deal(team));
            games.unwrap_or_default().sample().smoothed()
        });
    }
    for &(side, rated) in pools_in_play {
        forced_deals.extend((0..rated.pool.stats.len()).map(|stat| (side, ForcedDeal::Point(stat))));
    }
    Ok(forced_deals)
}

/// Chooses up to `most` pairs of each pool with the clearest synergy, and adds their counts to `tally`.
/// Returns the chosen pairs by side.
fn count_the_clearest_pairs(
    hands: &[Vec<Hand>; 2],
    pools_in_play: Vec<(&Pool, &[MatchupSide])>,
    most: usize,
    tally: &mut Tally,
) -> [CardPairs; 2] {
    let mut by_side = <[CardPairs; 2]>::default();
    for (pool, sides) in pools_in_play {
        let of_pool: Vec<&Hand> = sides.iter().flat_map(|&side| &hands[side]).collect();
        let clearest = screening::clearest_pairs(&of_pool, pool.cards.len(), most);
        for &side in sides {
            tally.sides[side].deals.get_or_insert_default().add_pairs(&hands[side], &clearest);
            by_side[side].clone_from(&clearest);
        }
    }
    by_side
}
