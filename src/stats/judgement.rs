//! Decides whether a verdict still holds when something is changed, such as a rule or the strategy.
//! `cross-check` and the second opinions of `rate` both compare verdicts this way: by the sets of verdicts
//! that the intervals still allow.

use super::{Interval, Sample, SideStanding, Verdict, VerdictThresholds};

/// Whether a verdict survives a change. The variants are in the order of how much a reader should care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    /// No verdict is possible both before and after the change.
    No,
    /// More games could show either that the verdict changed or that it didn't.
    Unclear,
    /// Only one verdict is possible, and it is the same before and after.
    Yes,
}

impl Holds {
    /// Compares the verdicts that are possible `after` a change with those that were possible `before` it.
    /// `before` has one set for each standing that the changed one is compared with.
    pub fn of(before: &[Vec<Verdict>], after: &[Verdict]) -> Self {
        if before.iter().flatten().all(|verdict| !after.contains(verdict)) {
            Self::No
        } else if after.len() == 1 && before.iter().any(|possible| possible == after) {
            Self::Yes
        } else {
            Self::Unclear
        }
    }

    /// The word in the `holds` column of a CSV file.
    pub fn name(self) -> &'static str {
        ["no", "unclear", "yes"][self as usize]
    }
}

/// A verdict, with the edge that it rests on and the verdicts that other strategies give.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub edge: Interval,
    pub verdict: Verdict,
    /// The verdicts that the intervals don't rule out, and that more games might yet give.
    pub possible: Vec<Verdict>,
    /// The second opinions: the same judgement from games of other strategies, each with the strategy's name.
    pub opinions: Vec<(String, Judgement)>,
}

impl VerdictThresholds {
    /// Judges an edge. `decided` is the share of the `games` that had a winner, and `z` sets the interval on
    /// that share.
    pub fn judge(self, edge: Interval, decided: f64, games: u64, z: f64) -> Judgement {
        let with_a_winner = Sample::new((decided * games as f64).round() as u64, 0, games);
        let bounds = with_a_winner.score(z).unwrap_or(Interval::exactly(decided));
        let may_be_judged = bounds.high >= self.decided;
        let verdicts = [
            (Verdict::Overpowered, may_be_judged && edge.high > self.margin),
            (Verdict::Underpowered, may_be_judged && edge.low < -self.margin),
            (Verdict::Balanced, may_be_judged && edge.low <= self.margin && edge.high >= -self.margin),
            (Verdict::Stalled, bounds.low < self.decided),
        ];
        let possible = verdicts
            .into_iter()
            .filter(|(_, is_possible)| *is_possible || self.is_withheld)
            .map(|(verdict, _)| verdict)
            .collect();
        Judgement { edge, verdict: self.verdict(decided, edge), possible, opinions: Vec::new() }
    }

    pub fn judge_standing(self, standing: &SideStanding, z: f64) -> Judgement {
        self.judge(standing.edge, standing.decided, standing.games, z)
    }
}

impl Judgement {
    /// Withdraws a verdict of balanced, for games so one-sided that no card can sway them. Such games shrink
    /// every edge, so a small edge proves nothing.
    pub fn in_one_sided_games(self) -> Self {
        if !self.possible.contains(&Verdict::Balanced) || self.verdict == Verdict::Stalled {
            return self;
        }
        let possible = vec![Verdict::Overpowered, Verdict::Underpowered, Verdict::Balanced];
        Self { verdict: Verdict::Unclear, possible, ..self }
    }

    /// Whether this verdict holds under one second opinion.
    fn holds_under(&self, opinion: &Self) -> Holds {
        // A strategy whose games stall tells nothing about what wins them.
        if opinion.verdict == Verdict::Stalled && self.verdict != Verdict::Stalled {
            return Holds::Unclear;
        }
        Holds::of(std::slice::from_ref(&self.possible), &opinion.possible)
    }

    /// The second opinion of the strategy with this name, if that strategy gave one.
    pub fn opinion_of(&self, strategy: Option<&str>) -> Option<&Self> {
        self.opinions.iter().find(|(name, _)| Some(name.as_str()) == strategy).map(|(_, opinion)| opinion)
    }

    /// Whether the verdict holds under every second opinion. Returns `None` without second opinions.
    pub fn holds(&self) -> Option<Holds> {
        self.opinions.iter().map(|(_, opinion)| self.holds_under(opinion)).min()
    }

    /// The name and the edge of each second opinion under which the verdict holds, or fails to, as `holds`
    /// says.
    pub fn opinions_where(&self, holds: Holds) -> impl Iterator<Item = (&str, f64)> {
        let wanted = self.opinions.iter().filter(move |(_, opinion)| self.holds_under(opinion) == holds);
        wanted.map(|(strategy, opinion)| (strategy.as_str(), opinion.edge.value))
    }

    /// The edge, moved toward 0 until no second opinion's interval says that it is too large.
    pub fn agreed_edge(&self) -> f64 {
        let allowed = |edge: f64, (_, opinion): &(String, Self)| {
            edge.clamp(opinion.edge.low.min(0.0), opinion.edge.high.max(0.0))
        };
        self.opinions.iter().fold(self.edge.value, allowed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `before` and `after` each give an edge's two bounds, and the share of 1,000 games that had a winner.
    fn holds(before: (f64, f64, f64), after: (f64, f64, f64)) -> Holds {
        let judging = VerdictThresholds { margin: 0.05, decided: 0.5, is_withheld: false };
        let [before, after] = [before, after].map(|(low, high, decided)| {
            let edge = Interval { value: low.midpoint(high), low, high };
            judging.judge(edge, decided, 1_000, 3.0).possible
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
