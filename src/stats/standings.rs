//! Works out each side's score, edge and verdict from the matchups of one sweep point. These are the rows of
//! `standings.csv`. A side's score is the mean over its matchups, and its edge is that score minus par.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ENSEMBLE_SIZE, Interval, MatchupSide, ResultCounts, Sample, Tally, Z95, median};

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
    /// The games leave it open whether its edge is within the margin, or their players have not learned the game.
    Unclear,
    /// Its edge is surely within the margin.
    Balanced,
}

impl Verdict {
    /// Every verdict, in the order of how much a reader should care.
    pub(crate) const ALL: [Self; 5] =
        [Self::Overpowered, Self::Underpowered, Self::Stalled, Self::Unclear, Self::Balanced];

    /// Whether the verdict is overpowered or underpowered.
    pub(crate) fn is_unbalanced(self) -> bool {
        matches!(self, Self::Overpowered | Self::Underpowered)
    }

    /// The word in `standings.csv`, such as `"balanced"`.
    pub fn name(self) -> &'static str {
        ["overpowered", "underpowered", "stalled", "unclear", "balanced"][self as usize]
    }

    /// The word for a card that players pick, which is overpowered if they can't do without it.
    pub(crate) fn name_for_a_pick(self) -> &'static str {
        ["must-pick", "never-picked", "stalled", "unclear", "playable"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The baseline that a side's score is compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Par {
    /// A fixed score.
    Score(f64),
    /// The median score of the sides at these positions.
    Sides(Vec<usize>),
    /// An equal share of the wins among this many players.
    EqualShare(usize),
    /// A fixed score for each side, in the order of the sides.
    BySide(Vec<f64>),
}

impl Par {
    /// How many comparisons it takes to judge `ranked` sides, for Bonferroni's correction.
    pub fn comparisons(&self, ranked: usize) -> usize {
        match self {
            Self::Score(_) | Self::EqualShare(_) | Self::BySide(_) => ranked,
            Self::Sides(baseline_sides) => {
                baseline_sides.len() * (baseline_sides.len() - 1) / 2
                    + baseline_sides.len() * (ranked - baseline_sides.len())
            }
        }
    }
}

/// The thresholds that turn an edge into a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VerdictThresholds {
    /// The largest edge, either way, that counts as balanced.
    pub margin: f64,
    /// The least share of a side's games that must have a winner.
    pub decided: f64,
    /// Whether every verdict is unclear, because the players have not learned the game.
    #[serde(skip)]
    pub is_withheld: bool,
}

impl VerdictThresholds {
    /// The verdict on an edge. `decided` is the share of the games that had a winner.
    pub fn verdict(self, decided: f64, edge: Interval) -> Verdict {
        if self.is_withheld {
            Verdict::Unclear
        } else if decided < self.decided {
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
    /// The other side's position among the sweep point's sides. Against a field, it is the side's own.
    pub opponent: usize,
    pub sample: Sample,
    pub games: u64,
    /// The games that had a winner.
    pub decided: u64,
    /// Where either side is learned, the score under each player of the ensemble.
    pub by_player: Option<[f64; ENSEMBLE_SIZE]>,
}

impl MatchupScore {
    /// The matchup as `matchup_side` sees it. `distinct_games` is as for [`Tally::sample`].
    pub fn of(tally: &Tally, matchup_side: MatchupSide, opponent: usize, distinct_games: u64) -> Self {
        Self {
            opponent,
            sample: tally.sample(matchup_side, distinct_games),
            games: tally.games,
            decided: tally.games - tally.undecided(),
            by_player: tally.scores_by_player(|own| ResultCounts::of(own, matchup_side)),
        }
    }

    /// The matchup as the player with this place in turn order sees it, whichever side that is.
    pub fn of_seat(tally: &Tally, place: usize, distinct_games: u64) -> Self {
        Self {
            opponent: place,
            sample: tally.evidence(tally.results_of_seat(place).sample(), distinct_games),
            games: tally.games,
            decided: tally.games - tally.undecided(),
            by_player: tally.scores_by_player(|own| own.results_of_seat(place)),
        }
    }
}

/// How one side did at one sweep point: a row of `standings.csv`.
#[derive(Clone, Debug)]
pub struct SideStanding {
    /// The side's position among the sweep point's sides.
    pub side: usize,
    pub games: u64,
    /// The share of the side's games that had a winner.
    pub decided: f64,
    /// The mean score over the side's matchups, with a 95% interval.
    pub score: Interval,
    pub par: f64,
    /// The score minus par. The edges' intervals hold for all sides together.
    pub edge: Interval,
    pub verdict: Verdict,
}

/// A side's mean score over its matchups, with the spread between learned players. Returns `None` where a
/// matchup has no games.
pub fn mean_score(scores: &[MatchupScore], z: f64) -> Option<Interval> {
    let sampled = sampled_mean(scores, z)?;
    Some(match mean_by_player(scores) {
        Some(by_player) => sampled.with_spread(&by_player, z).within_0_and_1(),
        None => sampled,
    })
}

/// A weighted sum of matchups' scores, with the spread between learned players. Each of the `panels` lists
/// the same `(weight, matchup)` terms as played by a different ensemble, and the result is the mean over the
/// panels.
pub fn weighted_sum(panels: &[Vec<(f64, MatchupScore)>], z: f64) -> Interval {
    let weighted_term = |(weight, matchup): &(f64, MatchupScore)| {
        Some((weight / panels.len() as f64, matchup.sample.score(z)?))
    };
    let sum_for_player = |terms: &[(f64, MatchupScore)], player: usize| {
        terms.iter().filter_map(|(weight, matchup)| Some(weight * matchup.by_player?[player])).sum()
    };
    let by_player =
        panels.iter().flat_map(|terms| (0..ENSEMBLE_SIZE).map(move |player| sum_for_player(terms, player)));
    Interval::combine(panels.iter().flatten().filter_map(weighted_term))
        .with_spread(&by_player.collect::<Vec<f64>>(), z)
}

/// The mean score over the matchups for each player of the ensemble, or `None` where no side is learned. One
/// player's weaknesses run through all of its matchups, so those are averaged before the spread is taken.
fn mean_by_player(scores: &[MatchupScore]) -> Option<[f64; ENSEMBLE_SIZE]> {
    if scores.iter().all(|matchup| matchup.by_player.is_none()) {
        return None;
    }
    let score_of =
        |matchup: &MatchupScore, player: usize| matchup.by_player.map_or(0.0, |by_player| by_player[player]);
    // A matchup without learned players would add the same to every player, so it can't change the spread.
    Some(std::array::from_fn(|player| {
        scores.iter().map(|matchup| score_of(matchup, player)).sum::<f64>() / scores.len() as f64
    }))
}

/// The mean score over the matchups, with sampling noise alone.
fn sampled_mean(scores: &[MatchupScore], z: f64) -> Option<Interval> {
    let weight = 1.0 / scores.len() as f64;
    let terms: Option<Vec<_>> =
        scores.iter().map(|matchup| Some((weight, matchup.sample.score(z)?))).collect();
    terms.map(Interval::combine)
}

/// A standing for each side that has matchups in `by_side`. Each side's matchups must be sorted by opponent.
/// `z` sets the edges' intervals. Returns `None` where a matchup has no games.
pub fn standings(
    by_side: &[Vec<MatchupScore>],
    par: &Par,
    judging: VerdictThresholds,
    z: f64,
) -> Option<Vec<SideStanding>> {
    let mean_scores: Vec<Interval> =
        by_side.iter().map(|scores| sampled_mean(scores, z)).collect::<Option<_>>()?;
    let head_to_head = |side: usize, other: usize| {
        let found = by_side[side].binary_search_by_key(&other, |matchup| matchup.opponent).ok()?;
        by_side[side][found].sample.score(z)
    };
    let difference =
        |side: usize, other: usize| match head_to_head(side, other).zip(head_to_head(other, side)) {
            _ if side == other => Interval::exactly(0.0),
            None => Interval::combine([(1.0, mean_scores[side]), (-1.0, mean_scores[other])]),
            // The matchup between the two sides is in both of their scores, so it is one term with double
            // weight.
            Some((mine, theirs)) => {
                let weight = 1.0 / by_side[side].len() as f64;
                Interval::combine([
                    (1.0, mean_scores[side].without_term(weight, mine)),
                    (-1.0, mean_scores[other].without_term(weight, theirs)),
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
            difference.with_spread(
                &std::array::from_fn::<_, ENSEMBLE_SIZE, _>(|player| mine[player] - theirs[player]),
                z,
            )
        }
    };
    let pars: Vec<f64> = match par {
        Par::Score(score) => vec![*score; by_side.len()],
        Par::EqualShare(players) => vec![1.0 / *players as f64; by_side.len()],
        Par::BySide(scores) => scores.clone(),
        Par::Sides(sides) => vec![median(sides.iter().map(|&side| mean_scores[side].value)); by_side.len()],
    };
    // The edge is the median of the side's differences from each baseline side, which gives it valid bounds.
    let standing = |(side, scores): (usize, &Vec<MatchupScore>)| {
        let differences: Vec<Interval> = match par {
            Par::Score(_) | Par::EqualShare(_) | Par::BySide(_) => {
                vec![with_spread(
                    Interval::combine([(1.0, mean_scores[side]), (-1.0, Interval::exactly(pars[side]))]),
                    side,
                    None,
                )]
            }
            Par::Sides(baseline_sides) => baseline_sides
                .iter()
                .map(|&baseline_side| with_spread(difference(side, baseline_side), side, Some(baseline_side)))
                .collect(),
        };
        let edge = Interval::median(&differences)?;
        let games = scores.iter().map(|matchup| matchup.games).sum();
        let decided = scores.iter().map(|matchup| matchup.decided).sum::<u64>() as f64 / games as f64;
        let score = mean_score(scores, Z95)?;
        Some(SideStanding {
            side,
            games,
            decided,
            score,
            par: pars[side],
            edge,
            verdict: judging.verdict(decided, edge),
        })
    };
    by_side.iter().enumerate().filter(|(_, scores)| !scores.is_empty()).map(standing).collect()
}
