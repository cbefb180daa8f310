//! Rates the sides of a round robin, in which every pair of sides matchup: Elo ratings by the Bradley-Terry
//! model, and the Nash mix of the game in which each player picks a side. Both are columns of
//! `standings.csv`.

use super::{Interval, MatchupScore, Z95};

/// One side's ratings in a round robin.
#[derive(Clone, Debug)]
pub struct Ratings {
    /// The Elo rating. The mean over the sides is 0.
    pub elo: f64,
    /// The side's share of the Nash mix: how often it is picked when players pick well.
    pub nash: f64,
    /// The position of the opponent that this side scores most against.
    pub best_against: usize,
    /// The position of the opponent that this side scores least against.
    pub worst_against: usize,
}

type Matrix = Vec<Vec<f64>>;

/// The lowest softmax temperature for the Nash mix, however precise the scores are.
const LOWEST_TEMPERATURE: f64 = 0.002;

/// Each side's score against each other side, by the positions of the two.
struct Payoffs {
    /// The scores, kept away from 0 and 1 so that every Elo rating is finite.
    smoothed: Matrix,
    /// The scores minus ½.
    advantage: Matrix,
    /// The root mean square of the scores' standard errors.
    typical_error: f64,
}

impl Payoffs {
    /// Returns `None` where a matchup has no games.
    fn new(by_side: &[Vec<MatchupScore>]) -> Option<Self> {
        let sides = by_side.len();
        let mut smoothed = vec![vec![0.5; sides]; sides];
        let mut advantage = vec![vec![0.0; sides]; sides];
        let mut squared_errors = 0.0;
        for (side, scores) in by_side.iter().enumerate() {
            for matchup in scores {
                let score = matchup.sample.score(Z95)?;
                smoothed[side][matchup.opponent] = matchup.sample.smoothed().clamp(0.001, 0.999);
                advantage[side][matchup.opponent] = score.value - 0.5;
                squared_errors += (score.half_width() / Z95).powi(2);
            }
        }
        Some(Self {
            smoothed,
            advantage,
            typical_error: (squared_errors / (sides * (sides - 1)) as f64).sqrt(),
        })
    }

    /// The Nash mix, smoothed to suit scores that have this standard error.
    fn mix(&self, error: f64) -> Vec<f64> {
        nash(&self.advantage, (5.0 * error).max(LOWEST_TEMPERATURE))
    }

    /// The side that does best against a mix, and its score against the mix minus ½.
    fn best_response(&self, mix: &[f64], error: f64) -> (usize, Interval) {
        let against = |row: &Vec<f64>| row.iter().zip(mix).map(|(entry, share)| entry * share).sum::<f64>();
        let replies = self.advantage.iter().map(against).enumerate();
        let (side, value) = replies.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are sides");
        let noise = Z95 * error * mix.iter().map(|share| share * share).sum::<f64>().sqrt();
        (side, Interval { value, low: value - noise, high: value + noise })
    }
}

/// Evidence that a Nash mix can't be trusted. Noise blurs the mix toward weak sides, and then a strong side
/// beats it.
pub struct BeatenMix {
    /// The position of the side that does best against the mix.
    pub by: usize,
    /// How many times as many games would give a sound mix; `None` where no number would.
    pub more_games: Option<u64>,
}

/// Checks the Nash mix in `ratings`. Returns `None` where surely no side beats the mix by more than `margin`.
pub fn beaten_mix(by_side: &[Vec<MatchupScore>], ratings: &[Ratings], margin: f64) -> Option<BeatenMix> {
    let payoffs = Payoffs::new(by_side)?;
    let mix: Vec<f64> = ratings.iter().map(|side| side.nash).collect();
    let (by, edge) = payoffs.best_response(&mix, payoffs.typical_error);
    if edge.high <= margin {
        return None;
    }
    // A fifth of the margin is left to spare, since the next games will differ from these.
    let more_games = [2, 5, 10, 20, 50, 100, 1_000, 10_000].into_iter().find(|&times| {
        let error = payoffs.typical_error / (times as f64).sqrt();
        payoffs.best_response(&payoffs.mix(error), error).1.high <= 0.8 * margin
    });
    Some(BeatenMix { by, more_games })
}

/// The ratings of each side of a round robin. Returns `None` where a matchup has no games.
pub fn rate_round_robin(by_side: &[Vec<MatchupScore>]) -> Option<Vec<Ratings>> {
    let payoffs = Payoffs::new(by_side)?;
    let advantage = &payoffs.advantage;
    let elo = elo(&payoffs.smoothed);
    let nash = payoffs.mix(payoffs.typical_error);
    let ratings = |side: usize| {
        let opponents = || by_side[side].iter().map(|matchup| matchup.opponent);
        let by_score = |a: &usize, b: &usize| advantage[side][*a].total_cmp(&advantage[side][*b]);
        // In a tie, both are the first such opponent.
        let best_against = opponents().rev().max_by(by_score)?;
        let worst_against = opponents().min_by(by_score)?;
        Some(Ratings { elo: elo[side], nash: nash[side], best_against, worst_against })
    };
    (0..by_side.len()).map(ratings).collect()
}

/// Fits the Bradley-Terry model: the ratings at which each side's expected scores add up to its actual ones,
/// on the Elo scale.
pub(super) fn elo(scores: &Matrix) -> Vec<f64> {
    let mut ratings = vec![0.0f64; scores.len()];
    for _ in 0..10_000 {
        let mut largest_step = 0.0f64;
        for side in 0..scores.len() {
            let (mut surplus, mut slope) = (0.0, 0.0);
            for other in (0..scores.len()).filter(|&other| other != side) {
                let expected = 1.0 / (1.0 + (ratings[other] - ratings[side]).exp());
                surplus += scores[side][other] - expected;
                slope += expected * (1.0 - expected);
            }
            // Newton's step, kept short where the curve is flat.
            let step = (surplus / slope).clamp(-0.5, 0.5);
            ratings[side] += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < 1e-11 {
            break;
        }
    }
    let mean = ratings.iter().sum::<f64>() / ratings.len() as f64;
    ratings.iter().map(|rating| (rating - mean) * 400.0 / std::f64::consts::LN_10).collect()
}

/// Finds the logit quantal response equilibrium, x = softmax(Ax / temperature), by the extragradient method.
/// An exact Nash solver would split two identical sides 100 to 0 on noise.
pub(super) fn nash(advantage: &Matrix, temperature: f64) -> Vec<f64> {
    let rate = 1.0 / (1.0 + temperature);
    let step = |logits: &[f64], mix: &[f64]| -> Vec<f64> {
        let payoff = |row: &Vec<f64>| row.iter().zip(mix).map(|(entry, share)| entry * share).sum::<f64>();
        logits
            .iter()
            .zip(advantage)
            .map(|(logit, row)| (1.0 - rate * temperature) * logit + rate * payoff(row))
            .collect()
    };
    let mut logits = vec![0.0; advantage.len()];
    for _ in 0..100_000 {
        let next = step(&logits, &softmax(&step(&logits, &softmax(&logits))));
        let has_converged =
            next.iter().zip(&logits).all(|(next, current)| (next - current).abs() < 1e-8 * temperature);
        logits = next;
        if has_converged {
            break;
        }
    }
    softmax(&logits)
}

fn softmax(logits: &[f64]) -> Vec<f64> {
    let top = logits.iter().copied().fold(f64::MIN, f64::max);
    let weights: Vec<f64> = logits.iter().map(|logit| (logit - top).exp()).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
