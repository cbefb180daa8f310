//! Chooses which neighbours of a build `meta`'s search looks at. A neighbour differs by one swapped card.
//!
//! A large pool gives each build thousands of neighbours, and the search wants a few of them for every card.
//! So only a sample of them is made there, or the time would grow with the square of the pool.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::best_response::sort_key;
use super::payoff_cache::fingerprint;
use super::search::DoubleOracle;
use crate::game::mix;
use crate::scenario::{Build, BuildConstraint, BuildPool};
use crate::stats::SortByFloat;
use crate::stats::fit::BuildModel;

/// A build with no more swaps than this has all of its neighbours made.
pub const FEW_SWAPS: usize = 512;

/// A regression of win rate on the cards of a pool.
pub struct Prediction {
    pub model: BuildModel,
    /// For each part of a build, its cards in order of their predicted effect.
    best_first: Vec<Vec<usize>>,
}

impl Prediction {
    pub fn new(model: BuildModel, pool: &BuildPool) -> Self {
        let mut cards: Vec<usize> = (0..pool.cards.len()).collect();
        cards.sort_highest_first(|&card| model.effect_of(card));
        let of_a_part = |part| cards.iter().copied().filter(|&card| pool.cards[card].part == part).collect();
        Self { best_first: (0..pool.parts.len()).map(of_a_part).collect(), model }
    }

    /// About `count` swaps of the worst of the `outgoing` cards for the best cards that `build` could add.
    fn best_swaps(
        &self,
        pool: &BuildPool,
        build: &[usize],
        mut outgoing: Vec<usize>,
        count: usize,
    ) -> Vec<(usize, usize)> {
        outgoing.sort_lowest_first(|&card| self.model.effect_of(card));
        outgoing.truncate(2 * count.isqrt());
        let swaps_of = |&out: &usize| {
            let incoming = self.best_first[pool.cards[out].part].iter().copied();
            let spare = incoming.filter(|&card| pool.has_a_spare_copy(build, card));
            spare.take(count.div_ceil(outgoing.len())).map(move |card| (out, card))
        };
        outgoing.iter().flat_map(swaps_of).collect()
    }
}

impl DoubleOracle {
    /// Neighbours of `build` that meet the constraint, from which `wanted` are to be chosen. If there are a
    /// great many, this gives some random ones and those that the regression favours.
    pub fn neighbours(
        &mut self,
        pool: usize,
        build: &[usize],
        constraint: BuildConstraint,
        wanted: usize,
    ) -> IndexSet<Build> {
        let (cards, rng) = (&self.payoffs.building.pools[pool], &mut self.rng);
        let swaps = cards.swaps(build, constraint);
        if swaps.iter().map(|(_, incoming)| incoming.len()).sum::<usize>() <= FEW_SWAPS.max(2 * wanted) {
            return cards.neighbours(build, constraint, rng);
        }
        let outgoing = swaps.iter().map(|(out, _)| *out).collect();
        let prediction = self.pools[pool].prediction.as_ref();
        let mut sample = prediction.map_or(Vec::new(), |it| it.best_swaps(cards, build, outgoing, wanted));
        for _ in 0..2 * wanted {
            let (out, incoming) = &swaps[rng.below(swaps.len() as u32) as usize];
            sample.push((*out, incoming[rng.below(incoming.len() as u32) as usize]));
        }
        cards.after_swaps(build, sample, constraint, rng)
    }

    /// At most `most` neighbours of the builds of the pool's mix, which meet the constraint.
    pub fn near_the_mix(&mut self, pool: usize, constraint: BuildConstraint, most: usize) -> IndexSet<Build> {
        let mix = self.pools[pool].mix.clone();
        let wanted = most.div_ceil(mix.len());
        let near =
            mix.iter().flat_map(|(build, _)| self.neighbours(pool, build, constraint, wanted)).collect();
        self.most_promising(pool, near, most)
    }

    /// At most `most` of `builds`. If there is a regression, half are those that it predicts to be best. The
    /// rest are random, to cover what it can't foresee.
    pub fn most_promising(&self, pool: usize, builds: IndexSet<Build>, most: usize) -> IndexSet<Build> {
        let mut builds: Vec<Build> = builds.into_iter().collect();
        if builds.len() > most {
            let predicted_best = self.pools[pool].prediction.as_ref().map_or(0, |prediction| {
                builds.sort_by_cached_key(|build| Reverse(sort_key(prediction.model.log_odds(build))));
                most / 2
            });
            let salt = self.rng.fork().bits();
            builds[predicted_best..].sort_by_cached_key(|build| mix(fingerprint(build) ^ salt));
        }
        builds.into_iter().take(most).collect()
    }
}
