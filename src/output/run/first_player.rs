//! Whether going first is fair. Where the sides are identical, nothing else can be unfair, so this is the answer of
//! the run.

use crate::playing::Starter;
use crate::results::Results;
use crate::stats::{Interval, Sample, Tally, Verdict, Z95, corrected_z};

/// How the first player fares in one setting.
pub struct FirstPlayer {
    pub win_rate: Interval,
    /// The verdict that a side with this win rate would get.
    pub verdict: Verdict,
}

/// How the first player fares in each setting. `None` if some matchup has no games.
pub fn by_setting(results: &Results) -> Option<Vec<FirstPlayer>> {
    let spec = results.spec();
    let z = corrected_z(spec.points.len());
    let mut tallies = vec![Vec::new(); spec.points.len()];
    for (matchup, tally) in results.tallies() {
        tallies[matchup.point].push(tally);
    }
    let judged = |tallies: &Vec<&Tally>| {
        let games: u64 = tallies.iter().map(|tally| tally.games).sum();
        let undecided: u64 = tallies.iter().map(|tally| tally.undecided()).sum();
        let advantage = mean_win_rate(tallies, spec.starter, z)?.shifted(-0.5);
        Some(FirstPlayer {
            win_rate: mean_win_rate(tallies, spec.starter, Z95)?,
            verdict: spec.judging.verdict(1.0 - undecided as f64 / games as f64, advantage),
        })
    };
    tallies.iter().map(judged).collect()
}

/// The first player's win rate, averaged over some matchups of one setting.
fn mean_win_rate(tallies: &[&Tally], starter: Starter, z: f64) -> Option<Interval> {
    let win_rate = |tally: &Tally| {
        let sample = Sample::new(tally.starter_wins, tally.undecided(), tally.games);
        // Games without chance only repeat each other.
        let repeats = sample.with_effective_games(starter.distinct_games().min(tally.games));
        if tally.with_chance == 0 { repeats } else { sample }.score(z)
    };
    let weight = 1.0 / tallies.len() as f64;
    let terms = tallies.iter().map(|tally| Some((weight, tally.estimate(z, win_rate)?.within_0_and_1())));
    Some(Interval::combine(terms.collect::<Option<Vec<_>>>()?))
}

/// The first player's win rate over the whole run. `None` unless the sides take turns to go first, since the
/// first player's wins could otherwise be due to its cards, and unless enough games have a winner.
pub fn overall_win_rate(results: &Results) -> Option<Interval> {
    let settings = by_setting(results).filter(|_| results.spec().starter == Starter::Alternate)?;
    settings.iter().find(|setting| setting.verdict != Verdict::Stalled)?;
    // The settings share their random numbers, so averaging them does not narrow the interval.
    let mean = |part: fn(&Interval) -> f64| {
        settings.iter().map(|setting| part(&setting.win_rate)).sum::<f64>() / settings.len() as f64
    };
    Some(Interval { value: mean(|it| it.value), low: mean(|it| it.low), high: mean(|it| it.high) })
}

/// Whether the sides have the same cards and play alike, in every setting.
pub fn are_sides_identical(results: &Results) -> bool {
    let spec = results.spec();
    let look_alike = spec.points.iter().all(|point| {
        let sides: Vec<_> = point
            .sides
            .iter()
            .map(|side| (&side.cards, side.strategy, &side.params, side.mistakes))
            .collect();
        sides.iter().all(|side| *side == sides[0])
    });
    // A game's rules may favour one side in a way that its description does not show.
    let play_differently = spec.starter == Starter::Alternate
        && results.standings().any(|(.., standing)| standing.verdict.is_unbalanced());
    look_alike && !play_differently
}

/// How the first player fares in each setting, if that is the answer of the run. It is not where too few games
/// have a winner.
pub fn as_the_answer(results: &Results) -> Option<Vec<FirstPlayer>> {
    let settings = are_sides_identical(results).then(|| by_setting(results))??;
    settings.iter().any(|setting| setting.verdict != Verdict::Stalled).then_some(settings)
}

/// What going first is, given the first player's verdict. The words can follow "is".
pub fn in_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Overpowered => "too big an advantage",
        Verdict::Underpowered => "too big a handicap",
        Verdict::Balanced => "fair",
        Verdict::Unclear | Verdict::Stalled => verdict.name(),
    }
}
