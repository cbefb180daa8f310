//! The summary: the answer in words, then the figures, then what the designer should know.

mod answer;
mod notes;
mod table;

use std::path::Path;

use indexmap::IndexMap;

use super::files::PAGE;
use super::format::{whole_percent, wrapped};
use super::pooled;
use crate::game::Seat;
use crate::results::Results;
use crate::stats::{Standing, Verdict};
use crate::wording::counted;
pub use answer::answer;
pub use notes::notes;

pub fn text(results: &Results, folder: &Path) -> String {
    let mut lines = vec![answer(results), String::new()];
    lines.extend(table::lines(results));
    lines.push(String::new());
    lines.extend(lengths(results).as_deref().map(wrapped));
    lines.extend(input_notes(&results.run.notes));
    for note in notes(results, Some(folder)) {
        lines.push(wrapped(&note.text));
        lines.extend(note.command.map(|command| format!("  Try: {command}")));
    }
    lines.push(format!("Charts: {}", folder.join(PAGE).display()));
    lines.join("\n")
}

/// What was skipped or left alone in the input, as much of it as leaves room for the answer.
pub fn input_notes(notes: &[String]) -> impl Iterator<Item = String> {
    const MOST: usize = 6;
    let more = (notes.len() > MOST).then(|| {
        format!("… and {} on the input; --dry-run lists them all.", counted(notes.len() - MOST, "more note"))
    });
    notes.iter().take(MOST).map(|note| wrapped(&format!("Note: {note}"))).chain(more)
}

/// How long games last, and how the starter fares.
pub fn lengths(results: &Results) -> Option<String> {
    let lengths = pooled::lengths(results);
    let median = counted(lengths.percentile(50)?, &results.outline().game.length_unit);
    let mut text =
        format!("Half the games end within {median}, and nine in ten within {}.", lengths.percentile(90)?);
    let decided = pooled::sum(results, |tally| tally.wins(Seat::A) + tally.wins(Seat::B));
    if decided > 0.0 {
        text += &format!(
            " The starter wins {} of those decided.",
            whole_percent(pooled::sum(results, |tally| tally.starter_wins) / decided)
        );
    }
    Some(text)
}

/// One side's standings at every sweep point that it is at.
pub struct Profile<'a> {
    pub name: &'a str,
    pub standings: Vec<(usize, &'a Standing)>,
}

impl Profile<'_> {
    pub fn mean_score(&self) -> f64 {
        self.standings.iter().map(|(_, standing)| standing.score.value).sum::<f64>()
            / self.standings.len() as f64
    }

    fn verdicts(&self) -> Vec<Verdict> {
        Verdict::ALL
            .into_iter()
            .filter(|&verdict| self.standings.iter().any(|(_, standing)| standing.verdict == verdict))
            .collect()
    }

    /// The verdict that holds at every point. One that is clear at only some is unclear; `None` where two
    /// clear verdicts differ.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.verdicts().as_slice() {
            [only] => Some(*only),
            two @ [_, _] if two.contains(&Verdict::Unclear) => Some(Verdict::Unclear),
            _ => None,
        }
    }
}

/// The strongest first.
pub fn profiles(results: &Results) -> Vec<Profile<'_>> {
    let mut by_name: IndexMap<&str, Vec<_>> = IndexMap::new();
    results
        .standings()
        .for_each(|(point, name, standing)| by_name.entry(name).or_default().push((point, standing)));
    let mut profiles: Vec<Profile> =
        by_name.into_iter().map(|(name, standings)| Profile { name, standings }).collect();
    profiles.sort_by(|a, b| b.mean_score().total_cmp(&a.mean_score()));
    profiles
}

/// The side that the answer is about, where it is about one.
pub fn subject<'a, 'b>(results: &Results, profiles: &'b [Profile<'a>]) -> Option<&'b Profile<'a>> {
    let outline = results.outline();
    match &outline.ask {
        Some(ask) => profiles.iter().find(|profile| profile.name == ask),
        None => profiles
            .first()
            .filter(|_| profiles.len() == 1 || profiles.len() == 2 && outline.points[0].against.is_none()),
    }
}

/// A point by its values alone where that is clear enough, and else with their keys.
pub fn point_label(results: &Results, point: usize) -> String {
    let outline = results.outline();
    let varying = (0..outline.axes.len()).filter(|&axis| {
        outline.points.len() == 1
            || outline.points.iter().any(|other| other.values[axis] != outline.points[0].values[axis])
    });
    let labels = varying.map(|axis| value_label(&outline.axes[axis], &outline.points[point].values[axis]));
    labels.collect::<Vec<_>>().join(", ")
}

pub fn value_label(axis: &str, value: &str) -> String {
    match value.strip_prefix("{ ").and_then(|table| table.strip_suffix(" }")) {
        Some(table) => table.replace('"', ""),
        None if value == "{}" => format!("{axis} as given"),
        None if axis == "strategy" => value.to_owned(),
        None if let Some(side) = axis.strip_prefix("sides.").and_then(|it| it.strip_suffix(".strategy")) => {
            format!("{side} playing {value}")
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
