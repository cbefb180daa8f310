//! Predicts a build's score from the scores of other builds, by a ridge regression of the log odds on cards
//! and pairs of cards. `meta` uses the predictions to choose which builds are worth playing.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The ridge penalties for a card's effect and for a pair's. Each is one over the effect's prior variance.
const RIDGES: [f64; 2] = [1.0, 40.0];
/// The passes of coordinate descent over the cards alone, and again over the cards and pairs.
const SWEEPS: usize = 16;
/// A larger build has too many pairs to tell apart, so only its single cards are fitted.
const MAX_CARDS_FOR_PAIRS: usize = 8;
/// Takes the place of the second card in the term for a single card.
const NO_SECOND_CARD: usize = usize::MAX;

/// A build, as its cards' positions, with the score that it got in a number of games.
pub struct ObservedBuild<'a> {
    pub build: &'a [usize],
    pub score: f64,
    pub games: f64,
}

/// A fitted model of a build's log odds: an intercept, plus an effect for each card and each pair.
pub struct BuildModel {
    intercept: f64,
    effects: IndexMap<[usize; 2], f64, FxBuildHasher>,
}

impl ObservedBuild<'_> {
    /// The score as if one more game had been drawn, which keeps it off 0 and 1.
    fn smoothed(&self) -> f64 {
        (self.score * self.games + 0.5) / (self.games + 1.0)
    }

    pub fn log_odds(&self) -> f64 {
        (self.smoothed() / (1.0 - self.smoothed())).ln()
    }

    /// The inverse of the variance of the log odds.
    fn weight(&self) -> f64 {
        self.games * self.smoothed() * (1.0 - self.smoothed())
    }
}

/// A build's terms in the regression: each copy of a card, and each pair of copies.
fn terms(build: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let paired = if build.len() <= MAX_CARDS_FOR_PAIRS { build } else { &[] };
    let pairs = paired.iter().enumerate().flat_map(move |(at, &a)| paired[..at].iter().map(move |&b| [a, b]));
    build.iter().map(|&card| [card, NO_SECOND_CARD]).chain(pairs)
}

impl BuildModel {
    /// Fits the model by weighted least squares with ridge penalties, using coordinate descent.
    pub fn fit(observed: &[ObservedBuild]) -> Self {
        let weights: Vec<f64> = observed.iter().map(ObservedBuild::weight).collect();
        let sum: f64 = observed.iter().zip(&weights).map(|(it, weight)| it.log_odds() * weight).sum();
        let intercept = sum / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let mut residuals: Vec<f64> = observed.iter().map(|it| it.log_odds() - intercept).collect();
        let mut rows_of: IndexMap<[usize; 2], Vec<usize>, FxBuildHasher> = IndexMap::default();
        for (row, observation) in observed.iter().enumerate() {
            for term in terms(observation.build) {
                rows_of.entry(term).or_default().push(row);
            }
        }
        let mut effects = vec![0.0; rows_of.len()];
        // The cards are fitted first. Otherwise the pairs would absorb the cards' effects, and give them back
        // only slowly.
        for sweep in 0..2 * SWEEPS {
            for ((term, rows), effect) in rows_of.iter().zip(&mut effects) {
                let is_a_pair = term[1] != NO_SECOND_CARD;
                if is_a_pair && sweep < SWEEPS {
                    continue;
                }
                let ridge = RIDGES[usize::from(is_a_pair)];
                let mut gradient = -ridge * *effect;
                let mut curvature = ridge;
                // A build with several copies of a card has its row listed once for each.
                for same in rows.chunk_by(|a, b| a == b) {
                    let (row, times) = (same[0], same.len() as f64);
                    gradient += times * weights[row] * residuals[row];
                    curvature += times * times * weights[row];
                }
                *effect += gradient / curvature;
                for &row in rows {
                    residuals[row] -= gradient / curvature;
                }
            }
        }
        Self { intercept, effects: rows_of.into_keys().zip(effects).collect() }
    }

    /// What one copy of a card adds to a build's log odds, apart from its pairs.
    pub fn effect_of(&self, card: usize) -> f64 {
        self.effects.get(&[card, NO_SECOND_CARD]).copied().unwrap_or(0.0)
    }

    /// The predicted log odds of a build's score. Cards and pairs that were never observed add nothing.
    pub fn log_odds(&self, build: &[usize]) -> f64 {
        self.intercept + terms(build).filter_map(|term| self.effects.get(&term)).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;

    #[test]
    fn the_fit_predicts_planted_effects_better_than_a_builds_own_games() {
        let truth = |build: &[usize]| {
            let combo = f64::from(build.contains(&0) && build.contains(&1));
            build.iter().map(|&card| 0.1 * card as f64 - 0.55).sum::<f64>() + 0.6 * combo
        };
        let every = (0u32..1 << 12).filter(|cards| cards.count_ones() == 4);
        let builds: Vec<Vec<usize>> =
            every.map(|cards| (0..12).filter(|it| cards >> it & 1 == 1).collect()).collect();
        let mut rng = Rng::from_seed(1);
        let observed = builds.iter().map(|build| {
            let wins = (0..100).filter(|_| rng.unit_interval() * (1.0 + (-truth(build)).exp()) < 1.0).count();
            ObservedBuild { build, score: wins as f64 / 100.0, games: 100.0 }
        });
        let observed: Vec<ObservedBuild> = observed.collect();
        let fit = BuildModel::fit(&observed);
        let error = |of: &dyn Fn(&ObservedBuild) -> f64| {
            observed.iter().map(|it| (of(it) - truth(it.build)).abs()).sum::<f64>() / builds.len() as f64
        };
        assert!(error(&|it| fit.log_odds(it.build)) < error(&|it| it.log_odds()) / 2.0);
        assert!((fit.log_odds(&[0, 1, 10, 11]) - truth(&[0, 1, 10, 11])).abs() < 0.2);
    }
}
