//! The games that pairs of builds have played. A search adds to them, so none is played twice.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::{Seat, mix};
use crate::scenario::{Build, Building};
use crate::stats::fit::Observed;
use crate::stats::{Games, Tally};
use crate::study::{Runner, Stop};

/// So many matchups are held in memory at once.
const MATCHUPS_AT_ONCE: usize = 4_000;
/// Shares drift from round to round, and a pair with this much of the games asked for is left as it is.
const NEARLY_ENOUGH: f64 = 0.75;

/// Builds with their shares, the largest first.
pub type Mix = Vec<(Build, f64)>;

/// Two builds that meet, seen from one of them.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    /// By seat.
    builds: [&'a [usize]; 2],
    pub seat: Seat,
    /// The same from either side.
    pub key: u64,
    /// A build meets itself, so it scores just ½.
    pub is_a_mirror: bool,
}

pub fn fingerprint(build: &[usize]) -> u64 {
    build.iter().fold(0, |hash, &card| mix(hash ^ card as u64))
}

impl<'a> Pairing<'a> {
    pub fn new(building: &Building, pool: usize, own: &'a [usize], other: &'a [usize]) -> Self {
        let is_one_pool = building.pools.len() == 1;
        let seat = Seat::A.or_other(pool == 1 || is_one_pool && own > other);
        let builds = if seat == Seat::A { [own, other] } else { [other, own] };
        let key = mix(mix(fingerprint(builds[0])).rotate_left(1) ^ fingerprint(builds[1]));
        Self { builds, seat, key, is_a_mirror: is_one_pool && own == other }
    }
}

/// Plays these games of each pair, on a stream of its own, and hands over each tally with the pair's key.
pub fn play(
    (building, seed): (&Building, u64),
    stage: &str,
    games: &[(Pairing, Range<u64>)],
    runner: &mut Runner,
    mut take: impl FnMut(u64, Tally),
) -> Result<(), Stop> {
    for games in games.chunks(MATCHUPS_AT_ONCE) {
        let work = games.iter().map(|(pairing, games)| {
            Ok(MatchupWork::new(building.matchup(pairing.builds, mix(seed) ^ pairing.key)?, games.clone()))
        });
        let tallies = runner.play_for_scores(stage, work.collect::<Result<_>>()?)?;
        games.iter().zip(tallies).for_each(|((pairing, _), tally)| take(pairing.key, tally));
    }
    Ok(())
}

pub struct Ledger {
    pub building: Building,
    seed: u64,
    /// Of seat a, by the pair's key.
    games: FxHashMap<u64, Games>,
}

/// A build's score against a mix, from games that may have had a part in picking it.
#[derive(Clone, Copy)]
pub struct Score {
    pub value: f64,
    /// As evidence, it is worth so many games.
    pub games: f64,
}

impl Score {
    /// At most.
    pub fn error(self) -> f64 {
        0.5 / self.games.sqrt()
    }
}

impl Ledger {
    pub fn new(building: Building, seed: u64) -> Self {
        Self { building, seed, games: FxHashMap::default() }
    }

    /// Brings each pair up to about so many games. Returns whether any had to play.
    pub fn top_up<'a>(
        &mut self,
        stage: &str,
        wanted: impl Iterator<Item = (usize, &'a Build, &'a Build, f64)>,
        runner: &mut Runner,
    ) -> Result<bool, Stop> {
        let mut due: IndexMap<u64, (Pairing, Range<u64>)> = IndexMap::new();
        for (pool, own, other, games) in wanted {
            let pairing = Pairing::new(&self.building, pool, own, other);
            let played = self.games.get(&pairing.key).map_or(0, |games| games.count());
            if !pairing.is_a_mirror && (played as f64) < NEARLY_ENOUGH * games {
                // Each seat starts as often as the other.
                let end = (games.ceil() as u64).next_multiple_of(2);
                let (_, games) = due.entry(pairing.key).or_insert((pairing, played..end));
                games.end = games.end.max(end);
            }
        }
        let due: Vec<_> = due.into_values().collect();
        play((&self.building, self.seed), stage, &due, runner, |key, tally| {
            let games = self.games.entry(key).or_default();
            *games = *games + Games::of(&tally, Seat::A);
        })?;
        Ok(!due.is_empty())
    }

    /// Brings each build up to about so many games against a mix.
    pub fn meet<'a>(
        &mut self,
        stage: &str,
        (pool, rivals): (usize, &'a Mix),
        builds: impl IntoIterator<Item = &'a Build>,
        games: u64,
        runner: &mut Runner,
    ) -> Result<(), Stop> {
        let against = |own| rivals.iter().map(move |(other, share)| (pool, own, other, share * games as f64));
        self.top_up(stage, builds.into_iter().flat_map(against), runner).map(drop)
    }

    /// `None` where they have not met.
    pub fn between(&self, pool: usize, own: &[usize], other: &[usize]) -> Option<Score> {
        let pairing = Pairing::new(&self.building, pool, own, other);
        if pairing.is_a_mirror {
            return Some(Score { value: 0.5, games: 1e12 });
        }
        let played @ Games([_, undecided, wins]) = *self.games.get(&pairing.key)?;
        let games = played.count() as f64;
        let of_a = (wins as f64 + undecided as f64 / 2.0) / games;
        Some(Score { value: if pairing.seat == Seat::A { of_a } else { 1.0 - of_a }, games })
    }

    /// `None` where it has not met all of them.
    pub fn score(&self, (pool, rivals): (usize, &Mix), build: &[usize]) -> Option<Score> {
        let (mut value, mut noise) = (0.0, 0.0);
        for (other, share) in rivals {
            let met = self.between(pool, build, other)?;
            (value, noise) = (value + share * met.value, noise + share * share / met.games);
        }
        Some(Score { value, games: (1.0 / noise).min(1e6) })
    }

    pub fn observed<'a>(
        &self,
        against: (usize, &Mix),
        builds: impl IntoIterator<Item = &'a Build>,
    ) -> Vec<Observed<'a>> {
        let observed = |build: &'a Build| {
            self.score(against, build).map(|Score { value, games }| Observed { build, score: value, games })
        };
        builds.into_iter().filter_map(observed).collect()
    }
}
