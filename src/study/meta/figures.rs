//! Plays the builds that the search chose again, on games that had no part in choosing them.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::effort::share_of_a_card;
use super::ledger::{self, Mix, Pairing};
use super::replies::rank;
use super::search::DoubleOracle;
use super::verdicts::{Doubt, Found, Metagame, Pick, PickVerdict, PoolMeta, Share};
use crate::game::{Seat, mix};
use crate::scenario::{Build, Building, Outline, Wish};
use crate::stats::mixes::Swing;
use crate::stats::{Interval, MatchupScore, PLAYERS, Z95, corrected_z, weighted_sum};
use crate::study::{Runner, Stop};

/// A build that seemed so far from the margin gets this over the distance squared in games, which is ample to tell.
const GAMES_AT_A_DISTANCE: f64 = 20.0;

struct FreshGames<'a> {
    building: &'a Building,
    /// For each panel: of seat a, by the pair's key.
    scores: Vec<HashMap<u64, MatchupScore>>,
    has_chance: bool,
}

/// A build's games against another, with the weight that they have in a figure.
type WeightedPair<'a> = (f64, &'a Build, &'a Build);

fn against<'a>(weight: f64, build: &'a Build, rivals: &'a Mix) -> impl Iterator<Item = WeightedPair<'a>> {
    rivals.iter().map(move |(other, share)| (weight * share, build, other))
}

fn between<'a>(sign: f64, own: &'a Mix, rivals: &'a Mix) -> impl Iterator<Item = WeightedPair<'a>> {
    own.iter().flat_map(move |(build, share)| against(sign * share, build, rivals))
}

/// The builds that a pool's figures are about, besides its mix.
struct JudgedBuilds {
    reply: Build,
    runner_up: Option<Build>,
    /// Those two, and the best for each of the pool's wishes.
    all: IndexSet<Build>,
}

impl JudgedBuilds {
    fn of(search: &DoubleOracle, pool: usize) -> Self {
        let (cards, mix) = (&search.building().pools[pool], &search.pools[pool].mix);
        let reply = search.best(pool, Wish::Any).unwrap_or_else(|| mix[0].0.clone());
        let runner_up = search.best(pool, Wish::OtherThan(&mix[0].0)).filter(|_| mix.len() == 1);
        let best = cards.wishes().filter_map(|wish| search.best(pool, wish));
        Self { all: best.chain([reply.clone()]).chain(runner_up.clone()).collect(), reply, runner_up }
    }
}

impl<'a> FreshGames<'a> {
    fn play(
        search: &'a DoubleOracle,
        chosen: &[JudgedBuilds],
        outline: &Outline,
        panels: u64,
        runner: &mut Runner,
    ) -> Result<Self, Stop> {
        let (building, games) = (search.building(), outline.games as f64);
        let most = 2.0 * games * share_of_a_card(building).sqrt();
        let mut due: IndexMap<u64, (Pairing, _)> = IndexMap::new();
        for (pool, chosen) in chosen.iter().enumerate() {
            let bar = search.value(pool) - outline.judging.margin;
            // The search's games say how close a call it is, so that these are never stopped on a verdict.
            let games_for = |build| {
                (GAMES_AT_A_DISTANCE / (search.score(pool, build) - bar).powi(2)).clamp(most / 16.0, most)
            };
            let main = search.pools[pool]
                .mix
                .iter()
                .map(|(build, _)| (build, games / 2.0))
                .chain([(&chosen.reply, games)]);
            for (build, games) in main.chain(chosen.all.iter().map(|build| (build, games_for(build)))) {
                for (games, own, other) in against(games, build, search.against(pool).1) {
                    // Each learned player gets as many, with each starter.
                    let games =
                        ((games / (panels as f64).sqrt()).ceil() as u64).next_multiple_of(2 * PLAYERS as u64);
                    let pairing = Pairing::new(building, pool, own, other);
                    let (_, due) = due.entry(pairing.key).or_insert((pairing, 0..games));
                    due.end = due.end.max(games);
                }
            }
        }
        let due: Vec<_> = due.into_values().collect();
        let mut fresh = Self { building, scores: Vec::new(), has_chance: false };
        for panel in 0..panels {
            let (seed, mut scores) = (mix(mix(outline.seed)) ^ panel, HashMap::new());
            ledger::play((&search.panel(outline, panel)?, seed), "judging", &due, runner, |key, tally| {
                scores.insert(key, MatchupScore::of(&tally, Seat::A, 0, outline.starter.distinct_games()));
                fresh.has_chance |= tally.with_chance > 0;
            })?;
            fresh.scores.push(scores);
        }
        Ok(fresh)
    }

    /// Games that are in several terms count once, so what cancels in the figure cancels in its noise.
    fn sum<'b>(&self, pool: usize, terms: impl IntoIterator<Item = WeightedPair<'b>>, z: f64) -> Interval {
        let (mut sure, mut weights) = (0.0, IndexMap::<u64, f64>::new());
        for (weight, own, other) in terms {
            match Pairing::new(self.building, pool, own, other) {
                Pairing { is_a_mirror: true, .. } => sure += weight / 2.0,
                Pairing { seat: Seat::A, key, .. } => *weights.entry(key).or_default() += weight,
                Pairing { key, .. } => {
                    sure += weight;
                    *weights.entry(key).or_default() -= weight;
                }
            }
        }
        let terms =
            |scores: &HashMap<_, _>| weights.iter().map(|(key, weight)| (*weight, scores[key])).collect();
        weighted_sum(&self.scores.iter().map(terms).collect::<Vec<_>>(), z).shifted(sure)
    }

    /// A build's score less that of its own mix, against each of the rivals.
    fn edges(&self, pool: usize, build: &Build, own: &Mix, rivals: &Mix) -> Vec<f64> {
        let edge = |other| {
            let of_the_mix = own.iter().map(|(it, share)| (-share, it, other));
            self.sum(pool, of_the_mix.chain([(1.0, build, other)]), Z95).value
        };
        rivals.iter().map(|(other, _)| edge(other)).collect()
    }

    /// Of the rivals' mix. Another search may settle on other shares, and no verdict may rest on these.
    fn swing(&self, pool: usize, own: &Mix, rivals: &Mix) -> Swing {
        let shares: Vec<f64> = rivals.iter().map(|(_, share)| *share).collect();
        Swing::of(&shares, own.iter().map(|(build, _)| self.edges(pool, build, own, rivals)))
    }

    fn decided(&self, own: &Mix, rivals: &Mix) -> f64 {
        let share = |(weight, own, other): WeightedPair| {
            let met = self.scores[0][&Pairing::new(self.building, 0, own, other).key];
            weight * met.decided as f64 / met.games as f64
        };
        between(1.0, own, rivals).map(share).sum()
    }

    fn of_a_pool(&self, search: &DoubleOracle, pool: usize, chosen: &JudgedBuilds, z: f64) -> PoolMeta {
        let (own, rivals) = (&search.pools[pool], search.against(pool).1);
        let score = |build, z| self.sum(pool, against(1.0, build, rivals), z).within_0_and_1();
        let found = |build, z| Found {
            build: Build::clone(build),
            score: score(build, z),
            edge: self.sum(pool, against(1.0, build, rivals).chain(between(-1.0, &own.mix, rivals)), z),
        };
        let z_of_pairs = corrected_z(own.mix.len() * rivals.len());
        let shares = own.mix.iter().map(|(build, share)| Share {
            build: build.clone(),
            share: *share,
            score: score(build, Z95),
            against: rivals
                .iter()
                .map(|(other, _)| self.sum(pool, [(1.0, build, other)], z_of_pairs).within_0_and_1())
                .collect(),
        });
        let judged = chosen.all.iter().chain(own.mix.iter().map(|(build, _)| build));
        let swing = self.swing(pool, &own.mix, rivals);
        let allowing_for_it = |build| {
            let (found, by) = (found(build, z), swing.moves(&self.edges(pool, build, &own.mix, rivals)));
            let swung = Interval { value: 0.0, low: -by, high: by };
            Found { edge: Interval::combine([(1.0, found.edge), (1.0, swung)]), ..found }
        };
        let judged: Vec<Found> = judged.map(allowing_for_it).collect();
        // Their intervals hold together, so any one that is surely within the margin settles the matter.
        let best = |wish: Wish| {
            let merit = |it: &&Found| (it.edge.low >= -search.margin, rank(it.edge.value));
            judged.iter().filter(|it| wish.allows(&it.build)).max_by_key(merit).cloned()
        };
        let cards = &self.building.pools[pool];
        let picks = cards.choices().map(|card| Pick {
            card,
            share: own.mix.iter().filter(|(build, _)| build.contains(&card)).map(|(_, share)| share).sum(),
            best: [Wish::With(card), Wish::Without(card)].map(best),
            verdict: PickVerdict::Unclear,
        });
        PoolMeta {
            pool: cards.clone(),
            mix: shares.collect(),
            reply: found(&chosen.reply, Z95),
            runner_up: chosen.runner_up.as_ref().map(|build| found(build, Z95)),
            only_old: cards.only_old().and_then(best),
            picks: picks.collect(),
            tried: own.all.as_ref().map_or(own.tried.len(), Vec::len),
            was_exhaustive: own.all.is_some(),
        }
    }
}

pub fn judge(
    search: &DoubleOracle,
    outline: &Outline,
    panels: u64,
    runner: &mut Runner,
) -> Result<Metagame, Stop> {
    let chosen: Vec<JudgedBuilds> =
        (0..search.pools.len()).map(|pool| JudgedBuilds::of(search, pool)).collect();
    let fresh = FreshGames::play(search, &chosen, outline, panels, runner)?;
    let judged = chosen.iter().zip(&search.pools).map(|(chosen, pool)| {
        chosen.all.len() + pool.mix.iter().filter(|(build, _)| !chosen.all.contains(build)).count()
    });
    let z = corrected_z(judged.sum());
    let pools: Vec<PoolMeta> =
        chosen.iter().enumerate().map(|(pool, chosen)| fresh.of_a_pool(search, pool, chosen, z)).collect();
    let (own, rivals) = (&search.pools[0].mix, search.against(0).1);
    let (edge, decided) =
        (fresh.sum(0, between(1.0, own, rivals), Z95).shifted(-0.5), fresh.decided(own, rivals));
    // Better mixes could move the score by as much as a reply gains.
    let gain = pools.iter().fold(0.0, |most, it| it.reply.edge.value.max(most));
    let edge = Interval { low: edge.low - gain, high: edge.high + gain, ..edge };
    let mut metagame = Metagame {
        pools,
        panels,
        evenness: (chosen.len() == 2).then(|| (edge, outline.judging.verdict(decided, edge))),
        decided,
        has_chance: fresh.has_chance,
        doubt: None,
    };
    metagame.doubt = Doubt::of(&metagame, outline.judging);
    metagame.give_verdicts(outline.judging.margin);
    Ok(metagame)
}
