//! From the matchups of one sweep point to each side's score, edge and verdict.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Interval, PLAYERS, Sample, Tally, Z95, median};
use crate::game::Seat;

/// How a side stands next to par.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Its edge is surely above the margin.
    Overpowered,
    /// Its edge is surely below minus the margin.
    Underpowered,
    /// Too few of its games had a winner to judge it by.
    Stalled,
    /// The games leave it open whether its edge is within the margin.
    Unclear,
    /// Its edge is surely within the margin.
    Balanced,
}

impl Verdict {
    pub(crate) const ALL: [Self; 5] =
        [Self::Overpowered, Self::Underpowered, Self::Stalled, Self::Unclear, Self::Balanced];

    pub(crate) fn is_off(self) -> bool {
        matches!(self, Self::Overpowered | Self::Underpowered)
    }

    /// The word in `standings.csv`, such as `"balanced"`.
    pub fn name(self) -> &'static str {
        ["overpowered", "underpowered", "stalled", "unclear", "balanced"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Par {
    Score(f64),
    /// The median score of these sides.
    Sides(Vec<usize>),
}

impl Par {
    /// How many comparisons judging `ranked` sides takes.
    pub fn comparisons(&self, ranked: usize) -> usize {
        match self {
            Self::Score(_) => ranked,
            Self::Sides(makers) => {
                makers.len() * (makers.len() - 1) / 2 + makers.len() * (ranked - makers.len())
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judging {
    pub margin: f64,
    /// The least share of a side's games that must have a winner.
    pub decided: f64,
}

impl Judging {
    pub fn verdict(self, decided: f64, edge: Interval) -> Verdict {
        if decided < self.decided {
            Verdict::Stalled
        } else if edge.low > self.margin {
            Verdict::Overpowered
        } else if edge.high < -self.margin {
            Verdict::Underpowered
        } else if edge.low >= -self.margin && edge.high <= self.margin {
            Verdict::Balanced
        } else {
            Verdict::Unclear
        }
    }
}

/// One matchup, as one of its sides sees it.
#[derive(Clone, Copy)]
pub struct MatchupScore {
    pub opponent: usize,
    pub sample: Sample,
    pub games: u64,
    pub decided: u64,
    /// Where a side is learned, the score of each of its players.
    pub by_player: Option<[f64; PLAYERS]>,
}

impl MatchupScore {
    /// `starters` is as for [`Tally::sample`].
    pub fn of(tally: &Tally, seat: Seat, opponent: usize, starters: u64) -> Self {
        Self {
            opponent,
            sample: tally.sample(seat, starters),
            games: tally.games,
            decided: tally.games - tally.undecided(),
            by_player: tally.scores_by_player(seat),
        }
    }
}

#[derive(Clone, Debug)]
pub struct SideStanding {
    pub side: usize,
    pub games: u64,
    /// The share of its games that had a winner.
    pub decided: f64,
    pub score: Interval,
    pub par: f64,
    pub edge: Interval,
    pub verdict: Verdict,
}

/// A side's score over its matchups. `None` where one has no games.
pub fn mean_score(scores: &[MatchupScore], z: f64) -> Option<Interval> {
    let sampled = sampled_mean(scores, z)?;
    Some(
        mean_by_player(scores)
            .map_or(sampled, |by_player| sampled.with_spread(&by_player, z).within_0_and_1()),
    )
}

/// The sum of some matchups' scores, each times its weight, with all of its noise. Each panel is the same sum from
/// other learned players, and this is their mean.
pub fn weighted_sum(panels: &[Vec<(f64, MatchupScore)>], z: f64) -> Interval {
    let of_a_term =
        |(weight, met): &(f64, MatchupScore)| Some((weight / panels.len() as f64, met.sample.score(z)?));
    let of_a_player = |terms: &[(f64, MatchupScore)], player: usize| {
        terms.iter().filter_map(|(weight, met)| Some(weight * met.by_player?[player])).sum()
    };
    let by_player =
        panels.iter().flat_map(|terms| (0..PLAYERS).map(move |player| of_a_player(terms, player)));
    Interval::combine(panels.iter().flatten().filter_map(of_a_term))
        .with_spread(&by_player.collect::<Vec<f64>>(), z)
}

/// One player's faults run through all of its matchups, so they are averaged first and the spread taken last.
fn mean_by_player(scores: &[MatchupScore]) -> Option<[f64; PLAYERS]> {
    scores.iter().find(|met| met.by_player.is_some())?;
    let of = |met: &MatchupScore, player: usize| met.by_player.map_or(0.0, |by_player| by_player[player]);
    // The other matchups add the same to each, which has no bearing on a spread.
    Some(std::array::from_fn(|player| {
        scores.iter().map(|met| of(met, player)).sum::<f64>() / scores.len() as f64
    }))
}

/// With the noise of the dice alone.
fn sampled_mean(scores: &[MatchupScore], z: f64) -> Option<Interval> {
    let weight = 1.0 / scores.len() as f64;
    let terms: Option<Vec<_>> = scores.iter().map(|met| Some((weight, met.sample.score(z)?))).collect();
    terms.map(Interval::combine)
}

/// A standing for each side with matchups in `by_side`, which lists them in the order of the opponents.
/// `z` is for the edges. `None` where a matchup has no games.
pub fn standings(
    by_side: &[Vec<MatchupScore>],
    par: &Par,
    judging: Judging,
    z: f64,
) -> Option<Vec<SideStanding>> {
    let wide: Vec<Interval> = by_side.iter().map(|scores| sampled_mean(scores, z)).collect::<Option<_>>()?;
    let shared = |side: usize, other: usize| {
        let found = by_side[side].binary_search_by_key(&other, |met| met.opponent).ok()?;
        by_side[side][found].sample.score(z)
    };
    let difference = |side: usize, other: usize| match shared(side, other).zip(shared(other, side)) {
        _ if side == other => Interval::exactly(0.0),
        None => Interval::combine([(1.0, wide[side]), (-1.0, wide[other])]),
        // Their own matchup is in both scores, so it counts once, at double weight.
        Some((mine, theirs)) => {
            let weight = 1.0 / by_side[side].len() as f64;
            Interval::combine([
                (1.0, wide[side].without(weight, mine)),
                (-1.0, wide[other].without(weight, theirs)),
                (2.0 * weight, mine),
                (-weight, Interval::exactly(1.0)),
            ])
        }
    };
    let by_player: Vec<_> = by_side.iter().map(|scores| mean_by_player(scores)).collect();
    let with_spread = |difference: Interval, side: usize, other: Option<usize>| match [
        by_player[side],
        other.and_then(|other| by_player[other]),
    ] {
        [None, None] => difference,
        both => {
            let [mine, theirs] = both.map(Option::unwrap_or_default);
            difference.with_spread(&std::array::from_fn::<_, PLAYERS, _>(|it| mine[it] - theirs[it]), z)
        }
    };
    let par_score = match par {
        Par::Score(score) => *score,
        Par::Sides(makers) => median(makers.iter().map(|&maker| wide[maker].value)),
    };
    let standing = |(side, scores): (usize, &Vec<MatchupScore>)| {
        let differences: Vec<Interval> = match par {
            Par::Score(score) => {
                vec![with_spread(
                    Interval::combine([(1.0, wide[side]), (-1.0, Interval::exactly(*score))]),
                    side,
                    None,
                )]
            }
            Par::Sides(makers) => {
                makers.iter().map(|&maker| with_spread(difference(side, maker), side, Some(maker))).collect()
            }
        };
        let edge = Interval::median(&differences)?;
        let games = scores.iter().map(|met| met.games).sum();
        let decided = scores.iter().map(|met| met.decided).sum::<u64>() as f64 / games as f64;
        let score = mean_score(scores, Z95)?;
        Some(SideStanding {
            side,
            games,
            decided,
            score,
            par: par_score,
            edge,
            verdict: judging.verdict(decided, edge),
        })
    };
    by_side.iter().enumerate().filter(|(_, scores)| !scores.is_empty()).map(standing).collect()
}
