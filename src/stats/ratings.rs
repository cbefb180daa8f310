//! Elo and Nash, for sweep points at which every pair of sides met.

use super::{MatchupScore, Z95};

#[derive(Clone, Debug)]
pub struct Ratings {
    pub elo: f64,
    /// How often the side is picked when players pick well.
    pub nash: f64,
    pub best_against: usize,
    pub worst_against: usize,
}

type Matrix = Vec<Vec<f64>>;

/// `None` where a matchup has no games.
pub fn rate(by_side: &[Vec<MatchupScore>]) -> Option<Vec<Ratings>> {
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
    let typical_error = (squared_errors / (sides * (sides - 1)) as f64).sqrt();
    let (elo, nash) = (elo(&smoothed), nash(&advantage, (5.0 * typical_error).max(0.002)));
    let ratings = |side: usize| {
        let opponents = || by_side[side].iter().map(|met| met.opponent);
        let by_score = |a: &usize, b: &usize| advantage[side][*a].total_cmp(&advantage[side][*b]);
        let (best_against, worst_against) =
            (opponents().rev().max_by(by_score)?, opponents().min_by(by_score)?);
        Some(Ratings { elo: elo[side], nash: nash[side], best_against, worst_against })
    };
    (0..sides).map(ratings).collect()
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
