//! A cache of the games that each pair of builds has played during `meta`'s search. The search asks for a
//! number of games of a pair, and only the missing ones are played, so no game is played twice.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::mix;
use crate::scenario::{Build, BuildSpace};
use crate::stats::fit::ObservedBuild;
use crate::stats::{MatchupSide, ResultCounts, Tally};
use crate::study::{Runner, Stop};

/// The most matchups that are held in memory at once.
const MATCHUPS_AT_ONCE: usize = 4_000;
/// A pair that already has this fraction of the games asked for plays no more. Shares drift from round to
/// round, and would otherwise cause many tiny batches.
const NEARLY_ENOUGH: f64 = 0.75;

/// A mixed strategy: builds with their shares, which add up to 1, the largest first.
pub type Mix = Vec<(Build, f64)>;

/// Two builds that meet, seen from one of them. The same build is side a, whichever build asks.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    /// The two builds, by side.
    builds: [&'a [usize]; 2],
    /// The side taken by the build from which the pair is seen.
    pub side: MatchupSide,
    /// A hash of the pair, which is the same from either side.
    pub key: u64,
    /// Whether a build meets itself, so that its win rate is exactly ½.
    pub is_a_mirror: bool,
}

/// A hash of a build's cards.
pub fn fingerprint(build: &[usize]) -> u64 {
    build.iter().fold(0, |hash, &card| mix(hash ^ card as u64))
}

impl<'a> Pairing<'a> {
    /// Pairs `own`, a build of `pool`, with `other`, a build of the opposing pool.
    pub fn new(building: &BuildSpace, pool: usize, own: &'a [usize], other: &'a [usize]) -> Self {
        let is_one_pool = building.pools.len() == 1;
        let side = MatchupSide::A.other_if(pool == 1 || is_one_pool && own > other);
        let builds = if side == MatchupSide::A { [own, other] } else { [other, own] };
        let key = mix(mix(fingerprint(builds[0])).rotate_left(1) ^ fingerprint(builds[1]));
        Self { builds, side, key, is_a_mirror: is_one_pool && own == other }
    }
}

/// Plays the given range of games of each pair, on a random stream of the pair's own, and passes each tally
/// to `take` with the pair's key. `stage` is the label for the progress display.
pub fn play(
    (building, seed): (&BuildSpace, u64),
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
        for ((pairing, _), tally) in games.iter().zip(tallies) {
            take(pairing.key, tally);
        }
    }
    Ok(())
}

/// The results so far of each pair of builds, under one lineup of strategies.
pub struct PayoffCache {
    pub building: BuildSpace,
    seed: u64,
    /// Side a's results, by [`Pairing::key`].
    games: FxHashMap<u64, ResultCounts>,
}

/// A build's win rate against a build or a mix. The games may have had a part in choosing the build, so the
/// figure is good for ranking, but not for reporting.
#[derive(Clone, Copy)]
pub struct Score {
    pub value: f64,
    /// The effective sample size: the number of games of one pair that would be as precise.
    pub games: f64,
}

impl Score {
    /// An upper bound on the standard error.
    pub fn standard_error(self) -> f64 {
        0.5 / self.games.sqrt()
    }
}

impl PayoffCache {
    pub fn new(building: BuildSpace, seed: u64) -> Self {
        Self { building, seed, games: FxHashMap::default() }
    }

    /// Brings each pair up to about the number of games wanted, and returns whether any had to play. Each
    /// item of `wanted` is a pool, a build of it, an opposing build, and a number of games.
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
                // Each side starts as often as the other.
                let end = (games.ceil() as u64).next_multiple_of(2);
                let (_, games) = due.entry(pairing.key).or_insert((pairing, played..end));
                games.end = games.end.max(end);
            }
        }
        let due: Vec<_> = due.into_values().collect();
        play((&self.building, self.seed), stage, &due, runner, |key, tally| {
            let games = self.games.entry(key).or_default();
            *games = *games + ResultCounts::of(&tally, MatchupSide::A);
        })?;
        Ok(!due.is_empty())
    }

    /// Brings each of `builds` up to about `games` games against the mix `rivals`, divided by its shares.
    pub fn play_against_mix<'a>(
        &mut self,
        stage: &str,
        (pool, rivals): (usize, &'a Mix),
        builds: impl IntoIterator<Item = &'a Build>,
        games: u64,
        runner: &mut Runner,
    ) -> Result<(), Stop> {
        let against = |own| rivals.iter().map(move |(other, share)| (pool, own, other, share * games as f64));
        self.top_up(stage, builds.into_iter().flat_map(against), runner)?;
        Ok(())
    }

    /// The win rate of `own` against `other`, or `None` if they have not met.
    pub fn between(&self, pool: usize, own: &[usize], other: &[usize]) -> Option<Score> {
        let pairing = Pairing::new(&self.building, pool, own, other);
        if pairing.is_a_mirror {
            return Some(Score { value: 0.5, games: 1e12 });
        }
        let played = *self.games.get(&pairing.key)?;
        let games = played.count() as f64;
        let of_a = played.wins() / games;
        Some(Score { value: if pairing.side == MatchupSide::A { of_a } else { 1.0 - of_a }, games })
    }

    /// The win rate of `build` against a mix, or `None` if it has not met every build of the mix.
    pub fn score(&self, (pool, rivals): (usize, &Mix), build: &[usize]) -> Option<Score> {
        let mut value = 0.0;
        let mut noise = 0.0;
        for (other, share) in rivals {
            let met = self.between(pool, build, other)?;
            value += share * met.value;
            noise += share * share / met.games;
        }
        Some(Score { value, games: (1.0 / noise).min(1e6) })
    }

    /// The win rates of those of `builds` that have met the mix, as data for the regression.
    pub fn observed<'a>(
        &self,
        against: (usize, &Mix),
        builds: impl IntoIterator<Item = &'a Build>,
    ) -> Vec<ObservedBuild<'a>> {
        let observed = |build: &'a Build| {
            self.score(against, build).map(|Score { value, games }| ObservedBuild {
                build,
                score: value,
                games,
            })
        };
        builds.into_iter().filter_map(observed).collect()
    }
}
