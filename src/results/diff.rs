//! Compares two runs: which inputs differ, which sides and cards moved by more than noise, and whose verdicts
//! flipped. `diff` prints
//! the whole comparison, and `--watch` and a repeated `rate` print it in brief.

mod cards;
mod flips;
mod meta;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::edits::CardEdits;
use super::inputs::{self, Difference};
use super::{Results, SEAT_NAMES};
use crate::scenario::RunSpec;
use crate::stats::{self, Interval, MatchupScore, SideStanding, SortByFloat, Verdict};
pub use cards::{MovedCard, MovedCards};
pub use flips::Flip;
pub use meta::MetaDiff;

/// What differs between an old run and a new one.
pub struct Diff<'a> {
    pub old: &'a Results,
    pub new: &'a Results,
    /// The keys whose values differ.
    pub inputs: Vec<Difference>,
    pub edits: CardEdits,
    /// How the cards moved, where both runs rate dealt cards.
    pub cards: Option<MovedCards<'a>>,
    /// How many standings the two runs have in common.
    pub compared: usize,
    /// The sides whose scores changed by more than noise, the largest change first.
    pub moved: Vec<SideChange<'a>>,
    /// The sides whose scores did not, the largest change first.
    pub steady: Vec<SideChange<'a>>,
    /// The largest half-width among the changes that did not count as a move.
    pub noise: f64,
    /// The labels of the standings that only the old run has.
    pub only_old: Vec<String>,
    /// The labels of the standings that only the new run has.
    pub only_new: Vec<String>,
}

/// One side's standing in both runs, whether or not it moved.
pub struct SideChange<'a> {
    /// The side's name, with its sweep point where that is needed to tell it apart.
    pub label: String,
    /// Whether the side is a card that was edited.
    pub is_edited: bool,
    pub old: &'a SideStanding,
    pub new: &'a SideStanding,
    /// The new score minus the old. The intervals hold for all compared sides together.
    pub change: Interval,
    /// Whether the side went from one definite verdict to another.
    pub has_flipped: bool,
}

/// One standing of one run, with the name of its side or seat.
struct ComparedRow<'a> {
    name: &'a str,
    label: String,
    /// The matchups that the standing was worked out from.
    scores: &'a [MatchupScore],
    standing: &'a SideStanding,
}

impl Diff<'_> {
    /// Whether any side or card moved by more than noise.
    pub fn has_any_moved(&self) -> bool {
        !self.moved.is_empty() || self.cards.as_ref().is_some_and(MovedCards::has_any_moved)
    }

    /// The cards and then the sides that went from one definite verdict to another.
    pub fn flips(&self) -> IndexSet<Flip<'_>> {
        let sides = self.moved.iter().chain(&self.steady).filter(|side| side.has_flipped);
        let of_sides = sides.map(|side| Flip {
            name: &side.label,
            old: side.old.verdict.name(),
            new: side.new.verdict.name(),
        });
        self.cards.iter().flat_map(MovedCards::flips).chain(of_sides).collect()
    }

    /// Whether both runs were played by strategies of the same names.
    pub fn has_same_strategies(&self) -> bool {
        have_same_strategies([self.old, self.new].map(Results::spec))
    }
}

fn have_same_strategies(both: [&RunSpec; 2]) -> bool {
    let [old, new] =
        both.map(|spec| spec.strategies_in_play().iter().map(|it| &it.name).collect::<BTreeSet<_>>());
    old == new
}

/// Compares two runs under one strategy, so that no move is only a change of strategy. Returns `None` where
/// the runs have no strategy in common, or nothing to compare.
pub fn like_for_like<'a>(old: &'a Results, new: &'a Results) -> Option<Diff<'a>> {
    if old.run.command_name() != new.run.command_name() || old.spec().game.name != new.spec().game.name {
        return None;
    }
    let mut diff = diff(old, new);
    if !diff.has_same_strategies() {
        diff.cards = Some(MovedCards::new([old, new], &diff.edits, Some(cards::shared_list([old, new])?))?);
        diff.inputs.retain(|it| !it.is_strategy_key());
        diff.compared = 0;
        diff.moved.clear();
        diff.steady.clear();
    }
    let compared = diff.cards.as_ref().map_or(diff.compared, |cards| cards.compared);
    (compared > 0).then_some(diff)
}

/// Compares two runs as they were played. Standings are matched by the side's name and the sweep's values.
pub fn diff<'a>(old: &'a Results, new: &'a Results) -> Diff<'a> {
    let (old_rows, new_rows) = (rows(old, new), rows(new, old));
    let common: Vec<(&ComparedRow, &ComparedRow)> =
        new_rows.iter().filter_map(|(key, new)| Some((old_rows.get(key)?, new))).collect();
    let edits = CardEdits::between(&old.run, &new.run);
    let z = stats::corrected_z(common.len());
    let score = |row: &ComparedRow| stats::mean_score(row.scores, z);
    let is_definite = |results: &Results, row: &ComparedRow| {
        row.standing.verdict != Verdict::Unclear
            && flips::is_definite(&results.spec().judging.judge_standing(row.standing, z))
    };
    let compare = |&(before, after): &(&ComparedRow<'a>, &ComparedRow<'a>)| {
        let change = Interval::combine([(1.0, score(after)?), (-1.0, score(before)?)]);
        let is_edited = edits.of(after.name).is_some();
        Some(SideChange {
            label: after.label.clone(),
            is_edited,
            old: before.standing,
            new: after.standing,
            change,
            has_flipped: before.standing.verdict != after.standing.verdict
                && is_definite(old, before)
                && is_definite(new, after),
        })
    };
    let mut all: Vec<SideChange> = common.iter().filter_map(compare).collect();
    all.sort_highest_first(|it| it.change.value.abs());
    let (moved, steady): (Vec<_>, Vec<_>) = all.into_iter().partition(|row| row.change.excludes_zero());
    let noise = steady.iter().map(|row| row.change.half_width()).fold(0.0, f64::max);
    let only_in = |these: &Rows, those: &Rows| {
        these.iter().filter(|(key, _)| !those.contains_key(*key)).map(|(_, row)| row.label.clone()).collect()
    };
    Diff {
        old,
        new,
        inputs: inputs::differences(&old.run, &new.run),
        cards: MovedCards::new([old, new], &edits, None),
        edits,
        compared: common.len(),
        moved,
        steady,
        noise,
        only_old: only_in(&old_rows, &new_rows),
        only_new: only_in(&new_rows, &old_rows),
    }
}

/// A run's standings, keyed by the side's name and by each swept key with its value.
type Rows<'a> = IndexMap<(&'a str, Vec<(&'a String, &'a String)>), ComparedRow<'a>>;

/// The standings of the sides of `results`, or of its seats, keyed for matching with those of `other`.
/// A swept key that has only one value,
/// and that `other` doesn't sweep, is left out so that it doesn't prevent a match.
fn rows<'a>(results: &'a Results, other: &Results) -> Rows<'a> {
    let spec = results.spec();
    let tells_apart = |(axis, name): (usize, &String)| {
        other.spec().axes.contains(name)
            || spec.points.iter().any(|point| point.values[axis] != spec.points[0].values[axis])
    };
    let is_in_key: Vec<bool> = spec.axes.iter().enumerate().map(tells_apart).collect();
    let row = |point: usize, name: &'a str, standing: &'a SideStanding, scores: &'a [MatchupScore]| {
        let values = spec.axes.iter().zip(&spec.points[point].values).zip(&is_in_key);
        let mut values: Vec<_> = values.filter_map(|(value, is_in_key)| is_in_key.then_some(value)).collect();
        values.sort();
        let label = if values.is_empty() {
            name.to_owned()
        } else {
            format!("{name} at {}", spec.describe_point(point))
        };
        ((name, values), ComparedRow { name, label, scores, standing })
    };
    let is_about_seats = results.is_about_seats();
    let sides = results.standings().filter(|_| !is_about_seats).map(|(point, name, standing)| {
        row(point, name, standing, &results.points[point].scores[standing.side])
    });
    let mut rows: Rows = sides.collect();
    if is_about_seats {
        rows.extend(results.seat_standings().map(|(point, standing)| {
            row(point, SEAT_NAMES[standing.side], standing, &results.seats()[point].scores[standing.side])
        }));
    }
    rows
}
