//! The mean length of a game in each setting, when house rules are swept.

use super::pooled;
use super::sides::point_label;
use crate::results::Results;
use crate::stats::{Interval, Lengths, SortByFloat, corrected_z};

/// With more settings than this, only the longest and the shortest are named.
const MAX_SETTINGS: usize = 4;

/// The mean length in each setting. `None` unless house rules are swept.
pub fn mean_lengths(results: &Results) -> Option<Vec<Interval>> {
    let spec = results.spec();
    if spec.points.len() == 1 || !spec.axes.iter().any(|axis| axis.starts_with("house_rules")) {
        return None;
    }
    // The longest and the shortest of many lie apart by luck alone, so their interval must hold for all settings.
    let z = corrected_z(if spec.points.len() > MAX_SETTINGS { spec.points.len() } else { 1 });
    let mean = |lengths: &Lengths| {
        let (value, sd) = lengths.mean_and_sd()?;
        let error = z * sd / (lengths.games() as f64).sqrt();
        Some(Interval { value, low: value - error, high: value + error })
    };
    pooled::lengths_by_point(results).iter().map(mean).collect()
}

/// The widest margin of error of some mean lengths, rounded up, such as `±0.15`.
pub fn margin_of_error(means: &[Interval]) -> String {
    let widest = means.iter().map(|mean| mean.half_width()).fold(0.0, f64::max);
    format!("±{:.2}", (100.0 * widest).ceil().max(1.0) / 100.0)
}

/// A finding that compares the settings' mean lengths.
pub fn under_house_rules(results: &Results) -> Option<String> {
    let means = mean_lengths(results)?;
    let mut named: Vec<(usize, f64)> = means.iter().map(|mean| mean.value).enumerate().collect();
    let mut which = "";
    if named.len() > MAX_SETTINGS {
        named.sort_highest_first(|(_, mean)| *mean);
        named.drain(1..named.len() - 1);
        which = ", at its longest and shortest,";
    }
    let each: Vec<String> = named
        .iter()
        .map(|&(point, mean)| format!("{mean:.2} with {}", point_label(results, point)))
        .collect();
    Some(format!(
        "The mean length in {}s ({}){which} is {}.",
        results.spec().game.length_unit,
        margin_of_error(&means),
        each.join("; ")
    ))
}
