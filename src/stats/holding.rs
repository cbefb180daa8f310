//! Whether a verdict survives a change.

use super::{Interval, Judging, Sample, Standing, Verdict};

/// In the order of how much a reader should care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    No,
    Unclear,
    Yes,
}

impl Holds {
    /// `after` are the verdicts still possible under the change, and `before` those of each standing that it
    /// is compared with.
    pub fn of(before: &[Vec<Verdict>], after: &[Verdict]) -> Self {
        if before.iter().flatten().all(|verdict| !after.contains(verdict)) {
            Self::No
        } else if after.len() == 1 && before.iter().any(|possible| possible == after) {
            Self::Yes
        } else {
            Self::Unclear
        }
    }

    pub fn name(self) -> &'static str {
        ["no", "unclear", "yes"][self as usize]
    }
}

impl Judging {
    /// The verdicts that endless games might yet give. `z` is for the share of games with a winner.
    pub fn possible_verdicts(self, standing: &Standing, z: f64) -> Vec<Verdict> {
        let Standing { edge, decided, games, .. } = *standing;
        let with_a_winner = Sample::new((decided * games as f64).round() as u64, 0, games);
        let decided = with_a_winner.score(z).unwrap_or(Interval::exactly(decided));
        let may_be_judged = decided.high >= self.decided;
        let verdicts = [
            (Verdict::Overpowered, may_be_judged && edge.high > self.margin),
            (Verdict::Underpowered, may_be_judged && edge.low < -self.margin),
            (Verdict::Balanced, may_be_judged && edge.low <= self.margin && edge.high >= -self.margin),
            (Verdict::Stalled, decided.low < self.decided),
        ];
        verdicts.into_iter().filter(|(_, is_possible)| *is_possible).map(|(verdict, _)| verdict).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is an edge's bounds, and the share of 1,000 games that had a winner.
    fn holds(before: (f64, f64, f64), after: (f64, f64, f64)) -> Holds {
        let judging = Judging { margin: 0.05, decided: 0.5 };
        let [before, after] = [before, after].map(|(low, high, decided)| {
            let edge = Interval { value: low.midpoint(high), low, high };
            let verdict = judging.verdict(decided, edge);
            let standing = Standing { side: 0, games: 1_000, decided, score: edge, par: 0.5, edge, verdict };
            judging.possible_verdicts(&standing, 3.0)
        });
        Holds::of(&[before], &after)
    }

    #[test]
    fn an_answer_flips_only_where_no_verdict_fits_both() {
        let (balanced, near_the_margin) = ((-0.01, 0.01, 1.0), (0.04, 0.06, 1.0));
        assert_eq!(holds(balanced, (-0.04, 0.04, 0.9)), Holds::Yes);
        assert_eq!(holds(balanced, (0.06, 0.2, 1.0)), Holds::No);
        assert_eq!(holds(balanced, near_the_margin), Holds::Unclear);
        assert_eq!(holds(near_the_margin, (0.06, 0.2, 1.0)), Holds::Unclear);
        assert_eq!(holds(near_the_margin, (-0.2, -0.06, 1.0)), Holds::No);
        assert_eq!(holds(balanced, (-0.01, 0.01, 0.3)), Holds::No);
        assert_eq!(holds(balanced, (-0.01, 0.01, 0.49)), Holds::Unclear);
    }
}
