//! Whether going first is fair in duels. Where the sides are identical, nothing else can be unfair, so this is the answer of
//! the run.

use crate::playing::Starter;
use crate::results::Results;
use crate::stats::{Interval, Verdict};

/// How the first player fares in one setting.
pub struct FirstPlayer {
    pub win_rate: Interval,
    /// The verdict that a side with this win rate would get.
    pub verdict: Verdict,
}

/// How the first player fares in each setting. `None` if some matchup has no games, and unless the games are duels.
pub fn by_setting(results: &Results) -> Option<Vec<FirstPlayer>> {
    if results.spec().is_at_a_table() {
        return None;
    }
    let first_seats = results.seats().iter().map(|seats| seats.standings.first());
    first_seats
        .map(|seat| seat.map(|seat| FirstPlayer { win_rate: seat.score, verdict: seat.verdict }))
        .collect()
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

/// How the first player fares in each setting, if that is the answer of the run. It is not where too few games
/// have a winner.
pub fn as_the_answer(results: &Results) -> Option<Vec<FirstPlayer>> {
    let settings = results.are_sides_identical().then(|| by_setting(results))??;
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
