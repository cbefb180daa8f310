//! Sums over all of a run's matchups, such as game lengths and the use of each priority list's lines. The
//! findings, notes and charts of `run` share them.

use crate::results::Results;
use crate::stats::{Lengths, MatchupSide, Tally};
use crate::strategy::Reason;

pub fn lengths(results: &Results) -> Lengths {
    let mut lengths = Lengths::default();
    for tally in &results.run.tallies {
        lengths.add(&tally.lengths);
    }
    lengths
}

/// The game lengths at each sweep point.
pub fn lengths_by_point(results: &Results) -> Vec<Lengths> {
    let mut lengths = vec![Lengths::default(); results.points.len()];
    for (matchup, tally) in results.tallies() {
        lengths[matchup.point].add(&tally.lengths);
    }
    lengths
}

pub fn sum(results: &Results, count: impl Fn(&Tally) -> u64) -> f64 {
    results.run.tallies.iter().map(|tally| count(tally) as f64).sum()
}

/// For each strategy, how many moves each of its [`Reason`]s chose. Empty for a strategy that never played.
pub fn fired(results: &Results) -> Vec<Vec<u64>> {
    let spec = results.spec();
    let mut fired = vec![Vec::new(); spec.strategies.len()];
    for (matchup, tally) in results.tallies() {
        for side in MatchupSide::BOTH {
            let sums: &mut Vec<u64> = &mut fired[spec.sides(matchup)[side].strategy];
            sums.resize(sums.len().max(tally.sides[side].lines.len()), 0);
            for (sum, count) in sums.iter_mut().zip(&tally.sides[side].lines) {
                *sum = sum.saturating_add(*count);
            }
        }
    }
    fired
}

/// How often one line of a strategy chose the move.
pub struct LineUse<'a> {
    pub reason: &'a Reason,
    pub fired: u64,
    /// The line's share of the times that its kind of decision was made. `None` if that never came up.
    pub share: Option<f64>,
}

/// The use of each reason, grouped by kind of decision: the written lines, the default, and then random
/// moves.
pub fn uses<'a>(reasons: &'a [Reason], fired: &[u64]) -> Vec<LineUse<'a>> {
    let counted = || {
        reasons
            .iter()
            .enumerate()
            .map(|(position, reason)| (reason, fired.get(position).copied().unwrap_or(0)))
    };
    let mut uses = Vec::with_capacity(reasons.len());
    for mistake in counted().filter(|(reason, _)| reason.line == Reason::RANDOM_MOVE) {
        let own = || {
            counted().filter(|(reason, _)| {
                reason.decision == mistake.0.decision && reason.line != Reason::RANDOM_MOVE
            })
        };
        let made: f64 = own().chain([mistake]).map(|(_, fired)| fired as f64).sum();
        uses.extend(own().chain([mistake]).map(|(reason, fired)| LineUse {
            reason,
            fired,
            share: (made > 0.0).then(|| fired as f64 / made),
        }));
    }
    uses
}
