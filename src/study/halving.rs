//! Successive halving: finds the best few of many candidates without playing many games of the poor ones.
//! Each round drops the worse half and doubles the games. The caller supplies the measurement.

use crate::stats::SortByFloat;

/// The schedule of a successive-halving search.
pub struct Halving {
    /// The number of candidates that are left at the end.
    pub finalists: usize,
    /// The games for each candidate in the first round.
    pub first_games: u64,
    /// The most games for each candidate in any round.
    pub max_games: u64,
}

/// One round: how many candidates play how many games each, and how many of them go on.
#[derive(Debug, PartialEq)]
struct Round {
    candidates: usize,
    games: u64,
    kept: usize,
    is_last: bool,
}

impl Halving {
    /// Keeps the better half and doubles the games, until only the finalists are left; the best comes first.
    /// `measure` plays each of some candidates so many games, and returns their losses, where lower is better.
    pub fn run<T, E>(
        &self,
        mut pool: Vec<T>,
        mut measure: impl FnMut(&[T], u64) -> Result<Vec<f64>, E>,
    ) -> Result<Vec<T>, E> {
        for round in self.rounds(pool.len()) {
            let mut ranked: Vec<(f64, T)> = measure(&pool, round.games)?.into_iter().zip(pool).collect();
            ranked.sort_lowest_first(|(loss, _)| *loss);
            pool = ranked.into_iter().take(round.kept).map(|(_, candidate)| candidate).collect();
        }
        Ok(pool)
    }

    /// The games of all the rounds together.
    pub fn games(&self, candidates: usize) -> f64 {
        self.rounds(candidates).map(|round| round.candidates as f64 * round.games as f64).sum()
    }

    fn rounds(&self, candidates: usize) -> impl Iterator<Item = Round> {
        let round = |candidates: usize, games: u64| {
            let is_last = candidates <= 2 * self.finalists || games >= self.max_games;
            let kept = if is_last { self.finalists } else { candidates.div_ceil(2) };
            Round { candidates, games: games.min(self.max_games), kept, is_last }
        };
        std::iter::successors(Some(round(candidates, self.first_games)), move |last| {
            (!last.is_last).then(|| round(last.kept, 2 * last.games))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_finds_the_best_candidates_in_the_predicted_number_of_games() {
        let halving = Halving { finalists: 2, first_games: 10, max_games: 35 };
        let mut rounds = Vec::new();
        let best = halving.run((0..21).collect(), |pool: &[i32], games| {
            rounds.push((pool.len(), games));
            Ok::<_, ()>(pool.iter().map(|&candidate| (f64::from(candidate) - 13.2).abs()).collect())
        });
        assert_eq!(best, Ok(vec![13, 14]));
        assert_eq!(rounds, [(21, 10), (11, 20), (6, 35)]);
        assert_eq!(halving.games(21), 640.0);
    }
}
