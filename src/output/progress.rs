//! The wording for speed and time: the text of the progress bar, time estimates, and the line that says how
//! many games were played.

use std::time::Duration;

use super::format::points;
use crate::study::{Bound, Estimate, Progress};
use crate::wording::{counted, thousands};

/// An estimate in words, such as `about 20 hours`. Uses the largest unit of which there are two or more.
pub fn duration(estimate: Estimate) -> String {
    let units = [("year", 31_557_600.0), ("day", 86_400.0), ("hour", 3_600.0), ("minute", 60.0)];
    let (unit, length) =
        units.into_iter().find(|(_, length)| estimate.seconds >= 2.0 * length).unwrap_or(("second", 1.0));
    let count = estimate.seconds / length;
    let (bound, count) = match estimate.bound {
        Bound::About => ("about", count.round()),
        Bound::AtMost => ("at most", count.ceil()),
        Bound::AtLeast => ("at least", count.floor()),
    };
    format!("{bound} {}", counted(count.max(1.0) as u64, unit))
}

/// What follows the game count on the progress bar: what training has gained lately, the speed and the time left.
/// Empty until one of them is known.
pub fn pace(progress: &Progress) -> String {
    let rate = progress.games_a_second.filter(|rate| *rate >= 1.0);
    let rate = rate.map(|rate| format!(", {} a second", thousands(rate as u64)));
    let left = progress.time_left.map(|left| format!(", {} left", duration(left)));
    let gain = progress.latest_gain.map(|gain| format!(", latest gain {}", points(gain)));
    gain.into_iter().chain(rate).chain(left).collect()
}

/// The line that says how many games a job played, and how fast.
pub fn effort(games: u64, time: Duration) -> String {
    let seconds = time.as_secs_f64();
    let rate = thousands((games as f64 / seconds) as u64);
    format!("Played {} in {seconds:.2} s ({rate} a second).", counted(games, "game"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_rounded_to_its_safe_side() {
        let text = |seconds, bound| duration(Estimate { seconds, bound });
        assert_eq!(text(20.4 * 3_600.0, Bound::About), "about 20 hours");
        assert_eq!(text(130.0, Bound::AtMost), "at most 3 minutes");
        assert_eq!(text(2.9 * 86_400.0, Bound::AtLeast), "at least 2 days");
        assert_eq!(text(0.1, Bound::About), "about 1 second");
    }

    #[test]
    fn an_unknown_pace_is_not_shown() {
        let (time_spent, games_a_second, time_left) = (Duration::ZERO, None, None);
        assert_eq!(
            pace(&Progress {
                stage: "",
                played: 0,
                planned: 9,
                time_spent,
                games_a_second,
                time_left,
                latest_gain: None
            }),
            ""
        );
    }
}
