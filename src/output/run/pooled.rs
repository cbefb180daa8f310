//! Figures over all of a run's matchups together.

use crate::game::Seat;
use crate::results::Results;
use crate::stats::{Lengths, Tally};
use crate::strategy::Reason;

pub fn lengths(results: &Results) -> Lengths {
    let mut lengths = Lengths::default();
    results.run.tallies.iter().for_each(|tally| lengths.add(&tally.lengths));
    lengths
}

/// For each sweep point.
pub fn lengths_by_point(results: &Results) -> Vec<Lengths> {
    let mut lengths = vec![Lengths::default(); results.points.len()];
    results.tallies().for_each(|(matchup, tally)| lengths[matchup.point].add(&tally.lengths));
    lengths
}

pub fn sum(results: &Results, count: impl Fn(&Tally) -> u64) -> f64 {
    results.run.tallies.iter().map(|tally| count(tally) as f64).sum()
}

/// For each strategy, how often each of its reasons decided. Empty for one that never played.
pub fn fired(results: &Results) -> Vec<Vec<u64>> {
    let outline = results.outline();
    let mut fired = vec![Vec::new(); outline.strategies.len()];
    for (matchup, tally) in results.tallies() {
        for seat in Seat::BOTH {
            let sums: &mut Vec<u64> = &mut fired[outline.sides(matchup)[seat].strategy];
            sums.resize(sums.len().max(tally.sides[seat].lines.len()), 0);
            sums.iter_mut()
                .zip(&tally.sides[seat].lines)
                .for_each(|(sum, count)| *sum = sum.saturating_add(*count));
        }
    }
    fired
}

pub struct Use<'a> {
    pub reason: &'a Reason,
    pub fired: u64,
    /// Of the times that its decision was made; `None` where it never was.
    pub share: Option<f64>,
}

/// Decision by decision: the lines, the default, and then mistakes.
pub fn uses<'a>(reasons: &'a [Reason], fired: &[u64]) -> Vec<Use<'a>> {
    let counted = || {
        reasons
            .iter()
            .enumerate()
            .map(|(position, reason)| (reason, fired.get(position).copied().unwrap_or(0)))
    };
    let mut uses = Vec::with_capacity(reasons.len());
    for mistake in counted().filter(|(reason, _)| reason.line == Reason::MISTAKE) {
        let own = || {
            counted()
                .filter(|(reason, _)| reason.decision == mistake.0.decision && reason.line != Reason::MISTAKE)
        };
        let made: f64 = own().chain([mistake]).map(|(_, fired)| fired as f64).sum();
        uses.extend(own().chain([mistake]).map(|(reason, fired)| Use {
            reason,
            fired,
            share: (made > 0.0).then(|| fired as f64 / made),
        }));
    }
    uses
}
