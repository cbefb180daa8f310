//! The summary: the answer in words, then the figures, then what the designer should know.

mod answer;
mod basis;
mod cards;
mod learned;
mod lopsided;
mod notes;
mod picks;
mod stalls;
mod table;

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::files::PAGE;
use super::format::{capitalised, told_apart, whole_percent, wrapped};
use super::pooled;
use crate::game::Seat;
use crate::results::Results;
use crate::scenario::Outline;
use crate::stats::{Standing, Verdict};
use crate::wording::counted;
pub use answer::{Answer, answer};
pub use basis::{basis, game_played, players, rests_on};
pub use cards::lifts_by_side;
pub use notes::{Note, no_winner, notes, on_a_shard};
pub use stalls::Stalls;

/// The lines of a new terminal window on Windows. The table gives way to keep the summary within them.
const SCREEN_HEIGHT: usize = 30;

pub fn text(results: &Results, folder: &Path) -> String {
    compose(results, folder, Some(SCREEN_HEIGHT))
}

/// With no row of the table left out.
pub fn text_in_full(results: &Results, folder: &Path) -> String {
    compose(results, folder, None)
}

fn compose(results: &Results, folder: &Path, height: Option<usize>) -> String {
    let Answer { headline, detail } = Answer::new(results);
    let above: Vec<String> = [headline].into_iter().chain(detail.as_deref().map(wrapped)).collect();

    let mut below: Vec<String> =
        lengths(results).into_iter().chain(findings(results)).map(|it| wrapped(&it)).collect();
    below.extend(input_notes(&results.run.notes));
    let labelled = notes(results, Some(folder)).into_iter().map(|note| ("Try", note));
    for (label, note) in labelled.chain([("Check", basis(results))]) {
        below.push(wrapped(&note.text));
        below.extend(note.command.map(|command| format!("  {label}: {command}")));
    }
    below.push(format!("Charts: {}", folder.join(PAGE).display()));

    let [above, below] = [above, below].map(|lines| lines.join("\n"));
    let room = height.map(|height| height.saturating_sub(above.lines().count() + below.lines().count() + 2));
    let parts = [above, table::lines(results, folder, room).join("\n"), below];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// What the table doesn't show: which sides players would pick, and which cards matter most.
pub fn findings(results: &Results) -> impl Iterator<Item = String> {
    picks::picks(results).into_iter().chain(cards::strongest_and_weakest(results))
}

/// What was skipped or left alone in the input, as much of it as leaves room for the answer.
pub fn input_notes(notes: &[String]) -> impl Iterator<Item = String> {
    const MOST: usize = 6;
    let more = (notes.len() > MOST).then(|| {
        format!("… and {} on the input; --dry-run lists them all.", counted(notes.len() - MOST, "more note"))
    });
    notes.iter().take(MOST).map(|note| wrapped(&format!("Note: {note}"))).chain(more)
}

/// The last lines of a summary: the notes on the input, those on the answer, and where the page is.
pub fn closing(on_the_input: &[String], notes: Vec<Note>, page: &Path) -> Vec<String> {
    let mut lines: Vec<String> = input_notes(on_the_input).collect();
    for note in notes {
        lines.push(wrapped(&note.text));
        lines.extend(note.command.map(|command| format!("  Try: {command}")));
    }
    lines.push(format!("Charts: {}", page.display()));
    lines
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
            " The starter gets {} of the wins.",
            whole_percent(pooled::sum(results, |tally| tally.starter_wins) / decided)
        );
    }
    Some(text)
}

/// The sides' names, cut to a width but so that no two look alike.
struct Names<'a>(HashMap<&'a str, String>);

impl<'a> Names<'a> {
    fn new(results: &'a Results, most: usize) -> Self {
        let sides = results.outline().points.iter().flat_map(|point| &point.sides);
        Self(told_apart(sides.map(|side| side.name.as_str()), most))
    }

    fn of(&self, name: &str) -> &str {
        &self.0[name]
    }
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
    if outline.points.len() == 1 {
        labelled(outline, point, 0..outline.axes.len())
    } else {
        varying_values(outline, point)
    }
}

/// The same, with only the values that set the point apart. Empty where it is the only one.
pub fn varying_values(outline: &Outline, point: usize) -> String {
    let varies = |&axis: &usize| {
        outline.points.iter().any(|other| other.values[axis] != outline.points[0].values[axis])
    };
    labelled(outline, point, (0..outline.axes.len()).filter(varies))
}

fn labelled(outline: &Outline, point: usize, axes: impl Iterator<Item = usize>) -> String {
    let labels = axes.map(|axis| value_label(&outline.axes[axis], &outline.points[point].values[axis]));
    labels.collect::<Vec<_>>().join(", ")
}

/// A sentence, which says where it holds if there is a sweep.
fn at_point(results: &Results, point: usize, clause: &str) -> String {
    match results.points.len() {
        1 => format!("{}.", capitalised(clause)),
        _ => format!("With {}, {clause}.", point_label(results, point)),
    }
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
