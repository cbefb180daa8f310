//! Solves the zero-sum game in which each of two players picks from its own choices, such as builds. `meta`
//! uses the equilibrium mixes as its pick rates.
//!
//! The game is regularised: each player pays a small quadratic penalty for putting its weight on few choices.
//! That makes the equilibrium unique, so identical choices share evenly where an exact solver would split
//! them on noise. Unlike a softmax, it leaves poor choices at exactly 0.

const MAX_STEPS: usize = 20_000;
/// Between two choices that nothing tells apart, this share of a mix may change hands from one search to the
/// next.
const PRIOR_SHARE_DEVIATION: f64 = 0.4;
/// A mix might pass for as good as another if the opponent gains only this much more against it.
const EDGE_TOLERANCE: f64 = 0.02;

/// Returns the row player's mix and the column player's, found by the projected extragradient method.
///
/// `scores` are the row player's. `spread` is the weight of the penalty: a choice that trails the best by
/// `spread` gets no share, and no choice beats a mix by more than a quarter of `spread`.
pub fn solve(scores: &[Vec<f64>], spread: f64) -> [Vec<f64>; 2] {
    let (rows, columns) = (scores.len(), scores[0].len());
    let losses = (0..columns).map(|column| scores.iter().map(|row| 1.0 - row[column]).collect());
    let payoffs = [scores.to_vec(), losses.collect()];
    let rate = 0.9 / (lipschitz_bound(scores) + spread);
    let step = |from: &[Vec<f64>; 2], seen: &[Vec<f64>; 2]| {
        [0, 1].map(|player| {
            let moved = payoffs[player].iter().enumerate().map(|(choice, row)| {
                let score: f64 = row.iter().zip(&seen[1 - player]).map(|(score, share)| score * share).sum();
                from[player][choice] + rate * (score - spread * seen[player][choice])
            });
            project_onto_simplex(moved.collect())
        })
    };
    let mut mixes = [rows, columns].map(|count| vec![1.0 / count as f64; count]);
    for _ in 0..MAX_STEPS {
        let next = step(&mixes, &step(&mixes, &mixes));
        let moves =
            next.iter().flatten().zip(mixes.iter().flatten()).map(|(next, current)| (next - current).abs());
        let has_converged = moves.fold(0.0, f64::max) < 1e-5 * rate;
        mixes = next;
        if has_converged {
            break;
        }
    }
    mixes
}

/// How far a choice's score may trail that of a mix with these shares, and still get a share.
pub fn slack(shares: impl Iterator<Item = f64>, spread: f64) -> f64 {
    spread * shares.map(|share| share * share).sum::<f64>()
}

/// The uncertainty of a mix, as the covariance matrix of its shares.
pub struct MixCovariance(Vec<Vec<f64>>);

impl MixCovariance {
    /// The covariance of a mix with these `shares`.
    ///
    /// Each of the `constraints` holds the edges of one of the opponent's choices against each choice of this
    /// mix. The shares can vary only in ways that leave the opponent's choices about level, so each
    /// constraint is taken in as an observation, as in a Kalman filter.
    pub fn of(shares: &[f64], constraints: impl Iterator<Item = Vec<f64>>) -> Self {
        let row = |(i, a): (usize, &f64)| {
            shares
                .iter()
                .enumerate()
                .map(|(j, b)| {
                    4.0 * PRIOR_SHARE_DEVIATION
                        * PRIOR_SHARE_DEVIATION
                        * a
                        * (f64::from(u8::from(i == j)) - b)
                })
                .collect()
        };
        let mut swing = Self(shares.iter().enumerate().map(row).collect());
        for constraint in constraints {
            let along: Vec<f64> = swing.0.iter().map(|row| dot(row, &constraint)).collect();
            let variance = dot(&along, &constraint) + EDGE_TOLERANCE * EDGE_TOLERANCE;
            for (row, a) in swing.0.iter_mut().zip(&along) {
                for (cell, b) in row.iter_mut().zip(&along) {
                    *cell -= a * b / variance;
                }
            }
        }
        swing
    }

    /// The standard deviation that this uncertainty gives an edge against the mix. `edges` has the edge
    /// against each of the mix's choices.
    pub fn edge_deviation(&self, edges: &[f64]) -> f64 {
        self.0.iter().zip(edges).map(|(row, edge)| edge * dot(row, edges)).sum::<f64>().max(0.0).sqrt()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A Lipschitz bound on how fast one player's gradient changes with the other's mix: the Frobenius norm of
/// the scores, centred by rows and by columns. It limits the solver's step size.
fn lipschitz_bound(scores: &[Vec<f64>]) -> f64 {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let row_means: Vec<f64> = scores.iter().map(|row| mean(row)).collect();
    let mut squares = 0.0;
    for column in 0..scores[0].len() {
        let rest: Vec<f64> = scores.iter().zip(&row_means).map(|(row, mean)| row[column] - mean).collect();
        let middle = mean(&rest);
        squares += rest.iter().map(|it| (it - middle) * (it - middle)).sum::<f64>();
    }
    squares.sqrt()
}

/// Projects the weights onto the probability simplex, by Michelot's algorithm: gives the nearest shares that
/// are 0 or more and add up to 1.
fn project_onto_simplex(mut weights: Vec<f64>) -> Vec<f64> {
    let mut threshold = f64::MIN;
    let mut kept = usize::MAX;
    loop {
        let above = weights.iter().filter(|weight| **weight > threshold);
        let (sum, count) = above.fold((0.0, 0), |(sum, count), weight| (sum + weight, count + 1));
        if count >= kept {
            for weight in &mut weights {
                *weight = (*weight - threshold).max(0.0);
            }
            return weights;
        }
        threshold = (sum - 1.0) / count as f64;
        kept = count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;

    const SPREAD: f64 = 0.02;

    #[test]
    fn the_mixes_match_a_game_solved_by_hand() {
        // The first two rows and columns have the value 0.5 at (2/3, 1/3) and (1/2, 1/2); the others are
        // worse.
        let [rows, columns] = solve(&[vec![0.7, 0.3, 0.9], vec![0.1, 0.9, 0.6], vec![0.3, 0.4, 0.2]], SPREAD);
        for (found, exact) in rows.iter().chain(&columns).zip([2.0 / 3.0, 1.0 / 3.0, 0.0, 0.5, 0.5, 0.0]) {
            assert!((found - exact).abs() < 0.01, "{rows:?} {columns:?}");
        }
        assert_eq!((rows[2], columns[2]), (0.0, 0.0));
    }

    #[test]
    fn shares_swing_only_where_no_choice_of_the_opponent_would_gain_by_it() {
        // Were 0.4 of the mix to go from one choice to the other, this edge would move by 0.4 × 0.1.
        let moves = |constraint: [f64; 2]| {
            MixCovariance::of(&[0.5; 2], [constraint.to_vec()].into_iter()).edge_deviation(&[0.0, 0.1])
        };
        assert!((moves([0.0; 2]) - 0.04).abs() < 1e-9);
        // But this constraint allows only 0.02 / 0.8 of it to go.
        assert!((moves([0.4, -0.4]) - 0.0025).abs() < 1e-4);
    }

    #[test]
    fn twins_share_evenly_despite_noise() {
        let [rows, _] = solve(&[vec![0.601], vec![0.599], vec![0.55]], SPREAD);
        assert!((rows[0] - 0.55).abs() < 0.01 && rows[2] == 0.0, "{rows:?}");
    }

    #[test]
    fn a_choice_gets_a_share_just_where_it_trails_the_mix_by_less_than_the_slack() {
        // The first two take 0.7 and 0.3, and their mix scores 0.594.
        let least = 0.594 - slack([0.7, 0.3].into_iter(), 0.05);
        let share_at = |score| solve(&[vec![0.6], vec![0.58], vec![score]], 0.05)[0][2];
        assert!(share_at(least - 0.001) == 0.0 && share_at(least + 0.001) > 0.0);
    }

    #[test]
    fn no_choice_gains_much_against_the_mixes_of_any_game() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..40 {
            let (rows, columns) = (1 + rng.below(9) as usize, 1 + rng.below(9) as usize);
            let scores: Vec<Vec<f64>> =
                (0..rows).map(|_| (0..columns).map(|_| rng.unit_interval()).collect()).collect();
            let [x, y] = solve(&scores, SPREAD);
            let best = (0..rows).map(|i| (0..columns).map(|j| scores[i][j] * y[j]).sum()).fold(0.0, f64::max);
            let least =
                (0..columns).map(|j| (0..rows).map(|i| scores[i][j] * x[i]).sum()).fold(1.0, f64::min);
            assert!(best - least < SPREAD / 2.0 + 1e-3, "{scores:?}");
        }
    }
}
