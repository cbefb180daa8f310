//! Plays a version of the set, to see where each card stands; and plays other versions of single cards.
//!
//! In a game that deals, a card stands in each pool that has it. In any other it is a side of its own.

use super::cards::{Cards, Version};
use crate::engine::MatchupWork;
use crate::game::Seat;
use crate::playing::{Dealing, Pairs};
use crate::results::rated::Rated;
use crate::results::{Results, Run, Shard};
use crate::scenario::{Matchup, Rating, ReadyMatchup, Scenario};
use crate::stats::{Games, Interval, PoolGames, Tally, Verdict, Z95};
use crate::study::{Runner, Stop};

/// So many scenarios are held in memory at once.
const PROBES_AT_ONCE: usize = 64;

#[derive(Clone)]
pub struct Survey {
    pub standings: Vec<Standing>,
    /// The two pools' names, and the first one's score with its verdict.
    pub evenness: Option<([String; 2], Interval, Verdict)>,
}

/// One card among those that it is judged against.
#[derive(Clone)]
pub struct Standing {
    /// A position in [`Cards::all`].
    pub card: usize,
    pub name: String,
    /// Such as `light Combatants`; empty where all are judged together.
    pub group: String,
    pub edge: Interval,
    pub verdict: Verdict,
    /// Of the games that have it.
    pub score: f64,
    /// How far its edge moves with that score, but for what the rest of its group gives up.
    pub leverage: f64,
    /// How far the first pool's score moves with it.
    pub tilt: f64,
    spot: Spot,
}

#[derive(Clone, Copy)]
enum Spot {
    Dealt(Seat, usize),
    Side(usize),
}

pub fn survey(
    (cards, scenario): (&Cards, &Scenario),
    stage: &str,
    (seed, games): (u64, u64),
    runner: &mut Runner,
) -> Result<Survey, Stop> {
    let rating = Rating::of(scenario);
    let dealing =
        if rating.pools.is_empty() { Dealing::Plain } else { Dealing::Rated([].into(), Pairs::none()) };
    let ready = |matchup| ReadyMatchup { seed, dealing: dealing.clone(), ..scenario.ready(matchup) };
    let work = scenario.outline.matchups().map(|matchup| MatchupWork::new(ready(matchup), 0..games));
    let tallies = runner.play(stage, work.collect(), None)?;
    Ok(if rating.pools.is_empty() {
        of_sides(cards, scenario, tallies)
    } else {
        of_pools(cards, scenario, &rating, &tallies[0])
    })
}

fn position(cards: &Cards, name: &str) -> Option<usize> {
    cards.all.iter().position(|card| card.name == name)
}

fn of_sides(cards: &Cards, scenario: &Scenario, tallies: Vec<Tally>) -> Survey {
    let mut run = Run::new("", Vec::new(), scenario, Shard::WHOLE, false);
    run.record(tallies, true);
    let results = Results::new(run);
    let standings = results.standings().filter_map(|(_, name, standing)| {
        Some(Standing {
            card: position(cards, name)?,
            name: name.to_owned(),
            group: String::new(),
            edge: standing.edge,
            verdict: standing.verdict,
            score: standing.score.value,
            leverage: 1.0,
            tilt: 0.0,
            spot: Spot::Side(standing.side),
        })
    });
    Survey { standings: standings.collect(), evenness: None }
}

fn of_pools(cards: &Cards, scenario: &Scenario, rating: &Rating, tally: &Tally) -> Survey {
    let rated = Rated::new(rating, tally, scenario.outline.judging);
    let mut standings = Vec::new();
    for ((pool, seats), rated) in rating.seated().zip(&rated.pools) {
        let games = PoolGames::new(pool, tally, &seats[..1]);
        for (number, (card, worth)) in pool.cards.iter().zip(&rated.worths).enumerate() {
            let dealt = games.deals.with_any(number);
            let (Some(position), Some(edge), Some(score)) =
                (position(cards, &card.name), worth.edge, dealt.score(Z95))
            else {
                continue;
            };
            let share = dealt.count() as f64 / tally.games as f64;
            // A change to a card that the opponent may hold too shows less in the score.
            let is_shared =
                rating.pools.iter().all(|pool| pool.cards.iter().any(|other| other.name == card.name));
            standings.push(Standing {
                card: position,
                name: card.name.clone(),
                group: format!("{}: {}s", pool.name, pool.noun(number)),
                edge,
                verdict: worth.verdict,
                score: score.value,
                leverage: if is_shared { 1.0 / (1.0 - share).max(0.2) } else { 1.0 },
                tilt: if seats[0] == Seat::A { share } else { -share },
                spot: Spot::Dealt(seats[0], number),
            });
        }
    }
    let names = || [0, 1].map(|pool| rating.pools[pool].name.clone());
    Survey { standings, evenness: rated.evenness.map(|(score, verdict)| (names(), score, verdict)) }
}

/// Plays versions of single cards, with the rest of the set as it stands.
pub struct Prober<'a> {
    pub cards: &'a Cards<'a>,
    pub versions: &'a [Version],
    /// Of those versions, played as the probes are.
    pub survey: &'a Survey,
    pub strategy: Option<&'a str>,
    pub seed: u64,
}

impl Prober<'_> {
    /// For each probe, how much the score moves at each of its card's standings. `None` for a version that the
    /// game refuses, or that stalls it.
    pub fn probe(
        &self,
        stage: &str,
        probes: &[(usize, Version)],
        games: u64,
        runner: &mut Runner,
    ) -> Result<Vec<Option<Vec<f64>>>, Stop> {
        let mut moves = Vec::new();
        for probes in probes.chunks(PROBES_AT_ONCE) {
            let plans: Vec<_> = probes.iter().map(|(card, version)| self.plan(*card, version)).collect();
            let matchups = plans.iter().flatten().flatten().flat_map(|(_, matchups)| matchups);
            // Games of their own for each size of probe, so that a second look is a fresh one.
            let work = matchups.map(|(ready, _)| MatchupWork::new(ready.clone(), games..2 * games));
            let mut tallies = runner.play(stage, work.collect(), None)?.into_iter();
            for plan in plans {
                let mut moved = |(standing, matchups): &Plan| {
                    let each =
                        matchups.iter().zip(&mut tallies).map(|((_, seat), tally)| Games::of(&tally, *seat));
                    let games = each.fold(Games::default(), |sum, games| sum + games);
                    let stalls = games.decided() < self.cards.scenario.outline.judging.decided;
                    Some(games.score(Z95).filter(|_| !stalls)?.value - standing.score)
                };
                let each: Option<Vec<Option<f64>>> = plan.map(|plan| plan.iter().map(&mut moved).collect());
                moves.push(each.and_then(|each| each.into_iter().collect()));
            }
        }
        Ok(moves)
    }

    fn plan(&self, card: usize, version: &Version) -> Option<Vec<Plan<'_>>> {
        let mut versions = self.versions.to_vec();
        versions[card].clone_from(version);
        let scenario = self.cards.scenario_with(&versions, self.strategy).ok()?;
        let ready =
            |matchup: Matchup, dealing| ReadyMatchup { seed: self.seed, dealing, ..scenario.ready(matchup) };
        let with_the_card = |matchup: Matchup, spot: Spot| match spot {
            Spot::Dealt(seat, number) => Some((ready(matchup, Dealing::Holding(seat, number)), seat)),
            Spot::Side(side) => {
                let seat = Seat::BOTH.into_iter().find(|&seat| matchup.sides[seat] == side)?;
                Some((ready(matchup, Dealing::Plain), seat))
            }
        };
        let standings = self.survey.standings.iter().filter(|standing| standing.card == card);
        let matchups =
            |spot| scenario.outline.matchups().filter_map(|matchup| with_the_card(matchup, spot)).collect();
        Some(standings.map(|standing| (standing, matchups(standing.spot))).collect())
    }
}

/// The games that show how a card does at one of its standings, each with its seat.
type Plan<'a> = (&'a Standing, Vec<(ReadyMatchup, Seat)>);
