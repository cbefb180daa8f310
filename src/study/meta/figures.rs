//! Measures the builds that `meta`'s search chose, on fresh games with freshly trained players. The search's
//! own games favour the builds that were lucky in them, so no reported figure comes from those. The result is
//! a [`Metagame`], with an interval on every figure.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::best_response::sort_key;
use super::effort::budget_share_per_card;
use super::payoff_cache::{self, Mix, Pairing};
use super::search::DoubleOracle;
use super::verdicts::{Doubt, FoundBuild, Metagame, MixMember, Pick, PickVerdict, PoolMeta};
use crate::game::mix;
use crate::scenario::{Build, BuildConstraint, BuildSpace, RunSpec};
use crate::stats::mixes::MixCovariance;
use crate::stats::{ENSEMBLE_SIZE, Interval, MatchupScore, MatchupSide, Z95, corrected_z, weighted_sum};
use crate::study::{Runner, Stop};

/// A build whose win rate seemed a distance `d` from the margin gets this number over `d²` games, which is
/// ample to tell on which side it lies.
const GAMES_AT_A_DISTANCE: f64 = 20.0;

/// The results of the fresh games.
struct FreshGames<'a> {
    building: &'a BuildSpace,
    /// For each panel of learned players, side a's results by [`Pairing::key`].
    scores: Vec<HashMap<u64, MatchupScore>>,
    /// Whether chance played a part in any game.
    has_chance: bool,
}

/// One term of a figure: a weight, times the win rate of the first build against the second.
type WeightedPair<'a> = (f64, &'a Build, &'a Build);

/// The terms of `weight` times a build's win rate against a mix.
fn against<'a>(weight: f64, build: &'a Build, rivals: &'a Mix) -> impl Iterator<Item = WeightedPair<'a>> {
    rivals.iter().map(move |(other, share)| (weight * share, build, other))
}

/// The terms of `sign` times one mix's win rate against another.
fn between<'a>(sign: f64, own: &'a Mix, rivals: &'a Mix) -> impl Iterator<Item = WeightedPair<'a>> {
    own.iter().flat_map(move |(build, share)| against(sign * share, build, rivals))
}

/// The builds that a pool's figures are about, besides its mix.
struct JudgedBuilds {
    /// The best response to the opposing mix.
    best_response: Build,
    /// If the mix is a single build, the best other build.
    runner_up: Option<Build>,
    /// `best_response`, `runner_up`, and the best build for each of the pool's constraints.
    all: IndexSet<Build>,
}

impl JudgedBuilds {
    fn of(search: &DoubleOracle, pool: usize) -> Self {
        let mix = &search.pools[pool].mix;
        let best_response = search.best_known(pool, BuildConstraint::Any).unwrap_or_else(|| mix[0].0.clone());
        let runner_up =
            search.best_known(pool, BuildConstraint::OtherThan(&mix[0].0)).filter(|_| mix.len() == 1);
        let best = search.best_for_each_constraint(pool).into_iter();
        Self {
            all: best.chain([best_response.clone()]).chain(runner_up.clone()).collect(),
            best_response,
            runner_up,
        }
    }
}

impl<'a> FreshGames<'a> {
    /// Plays each mix's builds and each chosen build against the opposing mix, once for each panel.
    fn play(
        search: &'a DoubleOracle,
        chosen: &[JudgedBuilds],
        spec: &RunSpec,
        panels: u64,
        runner: &mut Runner,
    ) -> Result<Self, Stop> {
        let building = search.building();
        let games = spec.games as f64;
        let most = 2.0 * games * budget_share_per_card(building).sqrt();
        let mut due: IndexMap<u64, (Pairing, _)> = IndexMap::new();
        for (pool, chosen) in chosen.iter().enumerate() {
            let threshold = search.value(pool) - spec.judging.margin;
            // The number of fresh games is fixed in advance, from how close the search's games were. Stopping
            // once a verdict looked clear would bias it.
            let games_for = |build| {
                (GAMES_AT_A_DISTANCE / (search.score(pool, build) - threshold).powi(2))
                    .clamp(most / 16.0, most)
            };
            let main = search.pools[pool]
                .mix
                .iter()
                .map(|(build, _)| (build, games / 2.0))
                .chain([(&chosen.best_response, games)]);
            for (build, games) in main.chain(chosen.all.iter().map(|build| (build, games_for(build)))) {
                for (games, own, other) in against(games, build, search.against(pool).1) {
                    // Each learned player gets the same number of games with each first player.
                    let games = ((games / (panels as f64).sqrt()).ceil() as u64)
                        .next_multiple_of(2 * ENSEMBLE_SIZE as u64);
                    let pairing = Pairing::new(building, pool, own, other);
                    let (_, due) = due.entry(pairing.key).or_insert((pairing, 0..games));
                    due.end = due.end.max(games);
                }
            }
        }
        let due: Vec<_> = due.into_values().collect();
        let mut fresh = Self { building, scores: Vec::new(), has_chance: false };
        for panel in 0..panels {
            let seed = mix(mix(spec.seed)) ^ panel;
            let mut scores = HashMap::new();
            payoff_cache::play(
                (&search.panel(spec, panel)?, seed),
                "judging",
                &due,
                runner,
                |key, tally| {
                    scores.insert(
                        key,
                        MatchupScore::of(&tally, MatchupSide::A, 0, spec.starter.distinct_games()),
                    );
                    fresh.has_chance |= tally.with_chance > 0;
                },
            )?;
            fresh.scores.push(scores);
        }
        Ok(fresh)
    }

    /// The weighted sum of some win rates, with an interval of `z` standard errors. The weights of a pair
    /// that occurs in several terms are added first, so what cancels in the figure also cancels in its noise.
    fn sum<'b>(&self, pool: usize, terms: impl IntoIterator<Item = WeightedPair<'b>>, z: f64) -> Interval {
        let mut constant = 0.0;
        let mut weights = IndexMap::<u64, f64>::new();
        for (weight, own, other) in terms {
            match Pairing::new(self.building, pool, own, other) {
                Pairing { is_a_mirror: true, .. } => constant += weight / 2.0,
                Pairing { side: MatchupSide::A, key, .. } => *weights.entry(key).or_default() += weight,
                Pairing { key, .. } => {
                    constant += weight;
                    *weights.entry(key).or_default() -= weight;
                }
            }
        }
        let terms =
            |scores: &HashMap<_, _>| weights.iter().map(|(key, weight)| (*weight, scores[key])).collect();
        weighted_sum(&self.scores.iter().map(terms).collect::<Vec<_>>(), z).shifted(constant)
    }

    /// Against each build of `rivals`, the win rate of `build` minus that of the mix `own`.
    fn edges(&self, pool: usize, build: &Build, own: &Mix, rivals: &Mix) -> Vec<f64> {
        let edge = |other| {
            let of_the_mix = own.iter().map(|(member, share)| (-share, member, other));
            self.sum(pool, of_the_mix.chain([(1.0, build, other)]), Z95).value
        };
        rivals.iter().map(|(other, _)| edge(other)).collect()
    }

    /// How far the shares of the opposing mix might plausibly differ. Another search may settle on other
    /// shares, so no verdict may depend on the exact ones.
    fn swing(&self, pool: usize, own: &Mix, rivals: &Mix) -> MixCovariance {
        let shares: Vec<f64> = rivals.iter().map(|(_, share)| *share).collect();
        MixCovariance::of(&shares, own.iter().map(|(build, _)| self.edges(pool, build, own, rivals)))
    }

    /// The fraction of the games between two mixes that had a winner.
    fn decided(&self, own: &Mix, rivals: &Mix) -> f64 {
        let share = |(weight, own, other): WeightedPair| {
            let met = self.scores[0][&Pairing::new(self.building, 0, own, other).key];
            weight * met.decided as f64 / met.games as f64
        };
        between(1.0, own, rivals).map(share).sum()
    }

    /// The figures of one pool. Its verdicts are left unclear, for [`Metagame::give_verdicts`] to fill in.
    fn pool_figures(&self, search: &DoubleOracle, pool: usize, chosen: &JudgedBuilds, z: f64) -> PoolMeta {
        let own = &search.pools[pool];
        let rivals = search.against(pool).1;
        let score = |build, z| self.sum(pool, against(1.0, build, rivals), z).within_0_and_1();
        let found = |build, z| FoundBuild {
            build: Build::clone(build),
            score: score(build, z),
            edge: self.sum(pool, against(1.0, build, rivals).chain(between(-1.0, &own.mix, rivals)), z),
        };
        let z_of_pairs = corrected_z(own.mix.len() * rivals.len());
        let shares = own.mix.iter().map(|(build, share)| MixMember {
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
        let with_swing = |build| {
            let found = found(build, z);
            let by = swing.edge_deviation(&self.edges(pool, build, &own.mix, rivals));
            let swung = Interval { value: 0.0, low: -by, high: by };
            FoundBuild { edge: Interval::combine([(1.0, found.edge), (1.0, swung)]), ..found }
        };
        let judged: Vec<FoundBuild> = judged.map(with_swing).collect();
        // The intervals hold together, so any build that is surely within the margin decides the verdict.
        let best = |constraint: BuildConstraint| {
            let merit = |candidate: &&FoundBuild| {
                (candidate.edge.low >= -search.margin, sort_key(candidate.edge.value))
            };
            judged.iter().filter(|candidate| constraint.allows(&candidate.build)).max_by_key(merit).cloned()
        };
        let cards = &self.building.pools[pool];
        let picks = cards.choices().map(|card| Pick {
            card,
            share: own.mix.iter().filter(|(build, _)| build.contains(&card)).map(|(_, share)| share).sum(),
            best: [BuildConstraint::With(card), BuildConstraint::Without(card)].map(best),
            verdict: PickVerdict::Unclear,
        });
        PoolMeta {
            pool: cards.clone(),
            mix: shares.collect(),
            best_response: found(&chosen.best_response, Z95),
            runner_up: chosen.runner_up.as_ref().map(|build| found(build, Z95)),
            without_new_cards: cards.without_new_cards().and_then(best),
            picks: picks.collect(),
            tried: own.all_builds.as_ref().map_or(own.tried.len(), Vec::len),
            was_exhaustive: own.all_builds.is_some(),
        }
    }
}

/// Plays the fresh games for a finished search, and returns every figure and verdict. The cards' intervals
/// are corrected for multiple comparisons, so that they hold together.
pub fn judge(
    search: &DoubleOracle,
    spec: &RunSpec,
    panels: u64,
    runner: &mut Runner,
) -> Result<Metagame, Stop> {
    let chosen: Vec<JudgedBuilds> =
        (0..search.pools.len()).map(|pool| JudgedBuilds::of(search, pool)).collect();
    let fresh = FreshGames::play(search, &chosen, spec, panels, runner)?;
    let judged = chosen.iter().zip(&search.pools).map(|(chosen, pool)| {
        chosen.all.len() + pool.mix.iter().filter(|(build, _)| !chosen.all.contains(build)).count()
    });
    let z = corrected_z(judged.sum());
    let pools: Vec<PoolMeta> =
        chosen.iter().enumerate().map(|(pool, chosen)| fresh.pool_figures(search, pool, chosen, z)).collect();
    let own = &search.pools[0].mix;
    let rivals = search.against(0).1;
    let edge = fresh.sum(0, between(1.0, own, rivals), Z95).shifted(-0.5);
    let decided = fresh.decided(own, rivals);
    // Better mixes could move the score by as much as a reply gains.
    let gain = pools.iter().fold(0.0, |most, pool| pool.best_response.edge.value.max(most));
    let edge = Interval { low: edge.low - gain, high: edge.high + gain, ..edge };
    let mut metagame = Metagame {
        pools,
        panels,
        evenness: (chosen.len() == 2).then(|| (edge, spec.judging.verdict(decided, edge))),
        decided,
        has_chance: fresh.has_chance,
        doubt: None,
    };
    metagame.doubt = Doubt::of(&metagame, spec.judging);
    metagame.give_verdicts(spec.judging.margin);
    if spec.lacks_skill() {
        metagame.withhold_verdicts();
    }
    Ok(metagame)
}
