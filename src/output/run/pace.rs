//! The finding of `run` that compares the mean length of a game between sweep points, when house rules are
//! swept.

use super::pooled;
use super::sides::point_label;
use crate::results::Results;
use crate::stats::{SortByFloat, corrected_z};

/// With more sweep points than this, only the longest and the shortest are named.
const MAX_POINTS: usize = 4;

pub fn under_house_rules(results: &Results) -> Option<String> {
    let spec = results.spec();
    if spec.points.len() == 1 || !spec.axes.iter().any(|axis| axis.starts_with("house_rules")) {
        return None;
    }
    // The longest and the shortest of many lie apart by luck alone, so their interval must hold for all the points.
    let z = corrected_z(if spec.points.len() > MAX_POINTS { spec.points.len() } else { 1 });
    let mut means = Vec::new();
    let mut widest = 0.0;
    for (point, lengths) in pooled::lengths_by_point(results).iter().enumerate() {
        let (mean, sd) = lengths.mean_and_sd()?;
        means.push((mean, point));
        widest = f64::max(widest, z * sd / (lengths.games() as f64).sqrt());
    }
    let mut which = "";
    if means.len() > MAX_POINTS {
        means.sort_highest_first(|(mean, _)| *mean);
        means.drain(1..means.len() - 1);
        which = ", at its longest and shortest";
    }
    let each: Vec<String> = means
        .iter()
        .map(|&(mean, point)| format!("{mean:.2} with {}", point_label(results, point)))
        .collect();
    Some(format!(
        "The mean length in {}s{which} (±{:.2}) is {}.",
        spec.game.length_unit,
        widest.max(0.01),
        each.join("; ")
    ))
}
