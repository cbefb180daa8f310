//! Labels for the sides and settings of a run, and each side's results across the sweep. The headline,
//! table and charts share them.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::output::format::{capitalised, percent, plus_minus, shorten_distinctly};
use crate::results::Results;
use crate::scenario::RunSpec;
use crate::stats::{Interval, SideStanding, SortByFloat, Verdict};

/// The sides' names, shortened to a width in such a way that no two look alike.
pub struct ShortNames<'a>(HashMap<&'a str, String>);

impl<'a> ShortNames<'a> {
    pub fn new(results: &'a Results, most: usize) -> Self {
        let sides = results.spec().all_sides();
        Self(shorten_distinctly(sides.map(|side| side.name.as_str()), most))
    }

    pub fn of(&self, name: &str) -> &str {
        &self.0[name]
    }
}

/// One side's standings across the sweep.
pub struct Profile<'a> {
    pub name: &'a str,
    /// The index of each setting at which the side played, with its standing there.
    pub standings: Vec<(usize, &'a SideStanding)>,
}

impl Profile<'_> {
    pub fn mean_score(&self) -> f64 {
        self.standings.iter().map(|(_, standing)| standing.score.value).sum::<f64>()
            / self.standings.len() as f64
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        Verdict::ALL
            .into_iter()
            .filter(|&verdict| self.standings.iter().any(|(_, standing)| standing.verdict == verdict))
            .collect()
    }

    /// The side's overall verdict. It is unclear if a clear verdict holds at only some points, and `None` if
    /// two clear verdicts differ.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.verdicts().as_slice() {
            [only] => Some(*only),
            two @ [_, _] if two.contains(&Verdict::Unclear) => Some(Verdict::Unclear),
            _ => None,
        }
    }
}

/// The profile of each side, with the highest mean win rate first.
pub fn profiles(results: &Results) -> Vec<Profile<'_>> {
    let mut by_name: IndexMap<&str, Vec<_>> = IndexMap::new();
    for (point, name, standing) in results.standings() {
        by_name.entry(name).or_default().push((point, standing));
    }
    let mut profiles: Vec<Profile> =
        by_name.into_iter().map(|(name, standings)| Profile { name, standings }).collect();
    profiles.sort_highest_first(|profile| profile.mean_score());
    profiles
}

/// The side that the answer is about: the one named by `ask`, the only ranked side, or the stronger of two
/// that play duels.
pub fn subject<'a, 'b>(results: &Results, profiles: &'b [Profile<'a>]) -> Option<&'b Profile<'a>> {
    let spec = results.spec();
    match spec.asked_side() {
        Some(ask) => profiles.iter().find(|profile| profile.name == ask),
        None => profiles.first().filter(|_| {
            profiles.len() == 1
                || profiles.len() == 2 && spec.points[0].against.is_none() && !spec.is_at_a_table()
        }),
    }
}

/// How many sides played, in any setting.
pub fn count(results: &Results) -> usize {
    results.spec().all_sides().map(|side| &side.name).collect::<IndexSet<_>>().len()
}

/// The lowest and the highest win rate that count as balanced around `baseline`.
pub fn target(results: &Results, baseline: f64) -> [f64; 2] {
    let tolerance = results.spec().judging.margin;
    [baseline - tolerance, baseline + tolerance].map(|bound| bound.clamp(0.0, 1.0))
}

/// The [`target`] as a range, such as `45–55%`.
pub fn target_in_words(results: &Results, baseline: f64) -> String {
    let [low, high] = target(results, baseline).map(|bound| (bound * 1e4).round() / 100.0);
    format!("{low}–{high}%")
}

/// A win rate as in `55.1% ±0.4`.
pub fn with_margin_of_error(win_rate: Interval) -> String {
    format!("{} {}", percent(win_rate.value), plus_minus(win_rate.half_width()))
}

/// A setting's label: the values that vary, or all its values if it is the only point.
pub fn point_label(results: &Results, point: usize) -> String {
    let spec = results.spec();
    if spec.points.len() == 1 {
        labelled(spec, point, 0..spec.axes.len())
    } else {
        varying_values(spec, point)
    }
}

/// The values that set a setting apart from the others. Empty if it is the only point.
pub fn varying_values(spec: &RunSpec, point: usize) -> String {
    let varies =
        |&axis: &usize| spec.points.iter().any(|other| other.values[axis] != spec.points[0].values[axis]);
    labelled(spec, point, (0..spec.axes.len()).filter(varies))
}

fn labelled(spec: &RunSpec, point: usize, axes: impl Iterator<Item = usize>) -> String {
    let labels = axes.map(|axis| value_label(&spec.axes[axis], &spec.points[point].values[axis]));
    labels.collect::<Vec<_>>().join(", ")
}

/// Makes a sentence of `clause`. If there is a sweep, the sentence names the point at which the clause holds.
pub fn at_point(results: &Results, point: usize, clause: &str) -> String {
    match results.points.len() {
        1 => format!("{}.", capitalised(clause)),
        _ => format!("With {}, {clause}.", point_label(results, point)),
    }
}

/// The label of one value of a swept key, such as `hit_on = 4`.
pub fn value_label(axis: &str, value: &str) -> String {
    match value.strip_prefix("{ ").and_then(|table| table.strip_suffix(" }")) {
        Some(table) => table.replace('"', ""),
        None if value == "{}" => format!("{axis} as given"),
        None if axis == "strategy" => value.to_owned(),
        None if let Some(side) =
            axis.strip_prefix("sides.").and_then(|rest| rest.strip_suffix(".strategy")) =>
        {
            format!("{side} playing {value}")
        }
        None if let Some(rule) =
            axis.strip_prefix("house_rules.").and_then(|rest| rest.strip_suffix(".enabled")) =>
        {
            format!("{rule} {}", if value == "true" { "on" } else { "off" })
        }
        None if value.is_empty() => format!("no {}", axis.rsplit('.').next().unwrap_or(axis)),
        None => match axis.split_once('.') {
            // A rule, a side or a card is known by its name alone.
            Some((table, name)) if !["params", "strategies", "edits"].contains(&table) => {
                format!("{name} = {value}")
            }
            _ => format!("{axis} = {value}"),
        },
    }
}
