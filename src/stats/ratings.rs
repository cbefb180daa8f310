//! Elo and Nash, for sweep points at which every pair of sides met.

use super::{Interval, MatchupScore, Z95};

#[derive(Clone, Debug)]
pub struct Ratings {
    pub elo: f64,
    /// How often the side is picked when players pick well.
    pub nash: f64,
    pub best_against: usize,
    pub worst_against: usize,
}

type Matrix = Vec<Vec<f64>>;

/// A mix is never sharpened beyond this.
const LOWEST_TEMPERATURE: f64 = 0.002;

/// Each side's score against each other.
struct Payoffs {
    smoothed: Matrix,
    /// Less ½.
    advantage: Matrix,
    typical_error: f64,
}

impl Payoffs {
    fn new(by_side: &[Vec<MatchupScore>]) -> Option<Self> {
        let sides = by_side.len();
        let (mut smoothed, mut advantage) = (vec![vec![0.5; sides]; sides], vec![vec![0.0; sides]; sides]);
        let mut squared_errors = 0.0;
        for (side, scores) in by_side.iter().enumerate() {
            for met in scores {
                let score = met.sample.score(Z95)?;
                smoothed[side][met.opponent] = met.sample.smoothed().clamp(0.001, 0.999);
                advantage[side][met.opponent] = score.value - 0.5;
                squared_errors += (score.half_width() / Z95).powi(2);
            }
        }
        Some(Self {
            smoothed,
            advantage,
            typical_error: (squared_errors / (sides * (sides - 1)) as f64).sqrt(),
        })
    }

    /// As it would be with this much noise in a matchup.
    fn mix(&self, error: f64) -> Vec<f64> {
        nash(&self.advantage, (5.0 * error).max(LOWEST_TEMPERATURE))
    }

    /// The side that does best against a mix, with its score less ½.
    fn best_reply(&self, mix: &[f64], error: f64) -> (usize, Interval) {
        let against = |row: &Vec<f64>| row.iter().zip(mix).map(|(entry, share)| entry * share).sum::<f64>();
        let replies = self.advantage.iter().map(against).enumerate();
        let (side, value) = replies.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are sides");
        let noise = Z95 * error * mix.iter().map(|share| share * share).sum::<f64>().sqrt();
        (side, Interval { value, low: value - noise, high: value + noise })
    }
}

/// Noise blurs the mix toward poor sides, and then a good one beats it.
pub struct BeatenMix {
    pub by: usize,
    /// How many times as many games would mend that; `None` where no number would.
    pub more_games: Option<u64>,
}

/// `None` where surely no side beats the mix of [`rate`] by more than `margin`.
pub fn beaten_mix(by_side: &[Vec<MatchupScore>], ratings: &[Ratings], margin: f64) -> Option<BeatenMix> {
    let (payoffs, mix) = (Payoffs::new(by_side)?, ratings.iter().map(|it| it.nash).collect::<Vec<_>>());
    let (by, edge) = payoffs.best_reply(&mix, payoffs.typical_error);
    if edge.high <= margin {
        return None;
    }
    // With a fifth to spare, since the next games will differ.
    let more_games = [2, 5, 10, 20, 50, 100, 1_000, 10_000].into_iter().find(|&times| {
        let error = payoffs.typical_error / (times as f64).sqrt();
        payoffs.best_reply(&payoffs.mix(error), error).1.high <= 0.8 * margin
    });
    Some(BeatenMix { by, more_games })
}

/// `None` where a matchup has no games.
pub fn rate(by_side: &[Vec<MatchupScore>]) -> Option<Vec<Ratings>> {
    let payoffs @ Payoffs { smoothed, advantage, typical_error } = &Payoffs::new(by_side)?;
    let (elo, nash) = (elo(smoothed), payoffs.mix(*typical_error));
    let ratings = |side: usize| {
        let opponents = || by_side[side].iter().map(|met| met.opponent);
        let by_score = |a: &usize, b: &usize| advantage[side][*a].total_cmp(&advantage[side][*b]);
        let (best_against, worst_against) =
            (opponents().rev().max_by(by_score)?, opponents().min_by(by_score)?);
        Some(Ratings { elo: elo[side], nash: nash[side], best_against, worst_against })
    };
    (0..by_side.len()).map(ratings).collect()
}

/// The ratings at which each side's expected scores add up to its real ones.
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

/// Solves x = softmax(Ax / temperature). An exact solver would split twins 100 to 0 on noise.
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
        let holds = next.iter().zip(&logits).all(|(next, now)| (next - now).abs() < 1e-8 * temperature);
        logits = next;
        if holds {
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
