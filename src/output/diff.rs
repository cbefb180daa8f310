//! The summary, page and figures of `evenhand diff`: which verdicts flipped, each win rate and rating before and
//! after, and the inputs that changed. A figure has *moved* if its change is larger than its margin of error.

mod brief;
mod cards;
pub mod meta;
mod sides;

use std::path::Path;

use indexmap::IndexSet;
use maud::{Markup, html};

use super::answer::{
    Answer, Figure, Highlight, NextStep, Note, assumptions, section, strategy_names, what_was_played,
    write_figures,
};
use super::answer_of;
use super::format::{MARGIN_OF_ERROR, plus_minus, points};
use crate::output::Styled;
use crate::results::Difference;
use crate::results::diff::{Diff, Flip, MovedCards};
use crate::results::edits::CardEdits;
use crate::scenario::RunSpec;
use crate::stats::Interval;
use crate::study::ResultFile;
use crate::wording::{counted, listed, shortened, thousands};
pub use brief::summary_with_changes;
pub(super) use brief::{brief_html, with_changes};

const PAGE: &str = "diff.html";
const MAX_NAMED_FLIPS: usize = 3;
/// The most lines that a summary gives to the inputs that changed.
const MAX_INPUTS: usize = 4;
/// The most characters of one changed input in a summary.
const MAX_INPUT_LENGTH: usize = 160;

pub fn files<'a>() -> [ResultFile<Diff<'a>>; 2] {
    [
        ResultFile { name: PAGE, write: |diff, out| answer(diff).page(out) },
        ResultFile { name: "diff-summary.csv", write: |diff, out| write_figures(&figures(diff), out) },
    ]
}

/// The terminal summary. `folder` is where the page was written, if it was.
pub fn text(diff: &Diff, folder: Option<&Path>) -> Styled {
    answer(diff).text(folder.map(|folder| folder.join(PAGE)).as_deref())
}

fn answer<'a>(diff: &'a Diff) -> Answer<'a> {
    let new = &diff.new.run;
    let charts = || vec![cards_chart(diff), sides::chart_of_all(diff), Some(inputs_section(&inputs(diff)))];
    let table = |room| match &diff.cards {
        Some(cards) => cards::table(cards, &diff.edits, room),
        None => sides::table(diff, room),
    };
    let unmatched = diff.cards.as_ref().and_then(unmatched_cards);
    let only_in = [("Only before", &diff.only_old), ("Only after", &diff.only_new)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(label, names)| Highlight::new(label, listed(names, "and", 6)));
    let highlights = sides::pools_line(diff).into_iter().chain(unmatched).chain(only_in);
    let headlines = [("Before", diff.old), ("After", diff.new)]
        .map(|(when, results)| format!("{when}: {}", answer_of(results, None, false).headline));
    let compared = diff.compared + diff.cards.as_ref().map_or(0, |cards| cards.compared);
    Answer {
        title: format!("{}, before and after", new.name),
        warnings: warnings(diff),
        played: what_was_played(&new.name, "", new.games_played(), &new.spec),
        tables: Some(Box::new(move |room| table(room).into_iter().collect())),
        charts: Some(Box::new(charts)),
        highlights: highlights.chain(changed_inputs(&inputs(diff))).collect(),
        findings: headlines.into(),
        notes: vec![Note::new(assumptions(&new.spec))],
        ..conclusion(&diff.flips(), movement(diff), diff.has_any_moved(), compared)
    }
    .doubted(&new.spec)
}

/// The headline, details and next step of any comparison. `movement` is a sentence on what moved, and `compared` is
/// the number of figures that both results have.
fn conclusion(flips: &IndexSet<Flip>, movement: String, has_moved: bool, compared: usize) -> Answer<'static> {
    let (headline, detail, next) = match flips.len() {
        0 if compared == 0 => {
            let next = NextStep::advice("Compare two results of the same scenario or sheet.");
            return Answer { headline: movement, next: Some(next), ..Answer::default() };
        }
        0 => {
            let next = if has_moved {
                "Check that you meant what moved. If not, undo the change."
            } else {
                "Nothing needs doing. To see smaller changes, play both with more games."
            };
            (movement, "No verdict flipped from one definite answer to another.".to_owned(), next)
        }
        count => (
            format!("{} flipped: {}.", counted(count, "verdict"), named_flips(flips)),
            movement,
            "If you meant this, keep the new folder to compare with next time. If not, undo the change.",
        ),
    };
    Answer {
        headline,
        details: vec![detail, MARGIN_OF_ERROR.to_owned()],
        next: Some(NextStep::advice(next)),
        ..Answer::default()
    }
}

fn named_flips(flips: &IndexSet<Flip>) -> String {
    let mut named: Vec<_> = flips.iter().take(MAX_NAMED_FLIPS).map(ToString::to_string).collect();
    if let more @ 1.. = flips.len() - named.len() {
        named.push(format!("and {} more", thousands(more)));
    }
    named.join("; ")
}

/// A sentence or two on what moved most.
fn movement(diff: &Diff) -> String {
    if let Some(sentence) = diff.cards.as_ref().and_then(cards::movement) {
        return sentence;
    }
    let win_rates = counted(diff.compared, "win rate");
    match (diff.moved.first(), diff.cards.as_ref().filter(|cards| cards.compared > 0)) {
        (Some(most), _) => moved_most(diff.moved.len(), &win_rates, &most.label, most.change),
        (None, Some(cards)) => no_card_moved(cards),
        _ if diff.compared == 0 => {
            "Nothing can be compared: these results have no side in common in the same setting.".to_owned()
        }
        _ => nothing_moved(&win_rates, diff.noise),
    }
}

/// `compared` is a count with its noun, such as `4 win rates`.
fn moved_most(moved: usize, compared: &str, name: &str, change: Interval) -> String {
    let largest = if moved > 1 { "The largest move: " } else { "" };
    format!("{} of {compared} clearly moved. {largest}{name} {}.", thousands(moved), rose_or_fell(change))
}

/// Words such as `fell by 32.5 points (±6.2)`.
fn rose_or_fell(change: Interval) -> String {
    let verb = if change.value > 0.0 { "rose" } else { "fell" };
    format!("{verb} by {:.1} points ({})", 100.0 * change.value.abs(), plus_minus(change.half_width()))
}

fn no_card_moved(cards: &MovedCards) -> String {
    nothing_moved(&counted(cards.compared, cards::noun(cards)), cards.noise)
}

fn nothing_moved(compared: &str, noise: f64) -> String {
    format!("Nothing clearly moved: {compared} compared, each to within {} points.", plus_minus(noise))
}

/// A change as a table cell. One that chance could explain gets no figure.
fn with_margin_of_error(change: Interval) -> String {
    if change.excludes_zero() {
        format!("{} {}", points(change.value), plus_minus(change.half_width()))
    } else {
        "none clear".to_owned()
    }
}

/// The rows that fit in `room` lines, and a line that counts the rest, which takes one of those lines.
fn rows_that_fit<T>(rows: &[T], room: usize) -> (&[T], Option<String>) {
    if rows.len() <= room.max(1) {
        return (rows, None);
    }
    let (shown, rest) = rows.split_at(room.saturating_sub(1).max(1));
    (shown, Some(format!("… and {} more, on the page that --out writes.", thousands(rest.len()))))
}

fn different_strategies_warning(both: [&RunSpec; 2]) -> String {
    let [old, new] = both.map(strategy_names);
    format!("The old games were played by {old} and the new by {new}. That alone can move any figure.")
}

/// A warning if the expert of the old games had not learned the game.
fn unskilled_before(old: &RunSpec) -> Option<String> {
    let warning = "Don't trust this comparison: in the old games, expert had not learned the game. That alone can move any figure.";
    old.lacks_skill().then(|| warning.to_owned())
}

/// Warnings about causes other than an edit that can move a figure.
fn warnings(diff: &Diff) -> Vec<String> {
    unskilled_before(diff.old.spec()).into_iter().chain(warnings_on_cards(diff)).collect()
}

fn warnings_on_cards(diff: &Diff) -> Vec<String> {
    match [diff.old, diff.new].map(|results| (results.tested.is_some(), results.rated.is_some())) {
        [(true, _), (true, _)] if !diff.has_same_strategies() => {
            return vec![different_strategies_warning([diff.old.spec(), diff.new.spec()])];
        }
        [(true, _), (_, true)] | [(_, true), (true, _)] => {
            return vec![
                "Only one of the results rates its cards by experiment, so no card is compared.".to_owned(),
            ];
        }
        _ => {}
    }
    let Some((cards, (old, new))) =
        diff.cards.as_ref().zip(diff.old.rated.as_ref().zip(diff.new.rated.as_ref()))
    else {
        return Vec::new();
    };
    let strategies = (cards.compared_under.is_none() && !diff.has_same_strategies())
        .then(|| different_strategies_warning([diff.old.spec(), diff.new.spec()]));
    let one_sided = (old.is_mirrored != new.is_mirrored).then(|| {
        format!(
            "One pool crushes the other only {} the change, so only then was each pool rated against itself. That \
             alone can move any card.",
            if old.is_mirrored { "before" } else { "after" }
        )
    });
    strategies.into_iter().chain(one_sided).collect()
}

fn unmatched_cards(cards: &MovedCards) -> Option<Highlight> {
    let names = listed(&cards.unmatched, "and", 4);
    (!names.is_empty()).then(|| Highlight::new("Left out", format!("Only one of the results rates {names}.")))
}

/// A line for each changed input. A rated set's changes are grouped by card; other inputs are named by key
/// path.
fn inputs(diff: &Diff) -> Vec<String> {
    match diff.cards {
        Some(_) => changes_by_card(&diff.edits, &diff.inputs),
        None => diff.inputs.iter().map(ToString::to_string).collect(),
    }
}

fn changes_by_card(edits: &CardEdits, inputs: &[Difference]) -> Vec<String> {
    cards::edited(edits).into_iter().chain(changes_to_other_keys(inputs)).collect()
}

fn changes_to_other_keys(inputs: &[Difference]) -> impl Iterator<Item = String> {
    inputs.iter().filter(|input| !input.is_card_key()).map(ToString::to_string)
}

fn changed_inputs(inputs: &[String]) -> Vec<Highlight> {
    if inputs.is_empty() {
        return vec![Highlight::new("Changed", "Nothing: the inputs are the same.")];
    }
    under_one_label("Changed", inputs, MAX_INPUTS)
}

/// At most `most` labelled lines, of which only the first shows the label. The last counts any that are left out.
fn under_one_label(label: &'static str, lines: &[String], most: usize) -> Vec<Highlight> {
    let shown = lines.iter().take(most).enumerate();
    let mut shown: Vec<_> = shown
        .map(|(position, line)| {
            Highlight::new(if position == 0 { label } else { "" }, shortened(line, MAX_INPUT_LENGTH))
        })
        .collect();
    if let Some(last) = shown.last_mut().filter(|_| lines.len() > most) {
        last.text += &format!(" … and {} more", thousands(lines.len() - most));
    }
    shown
}

fn inputs_section(inputs: &[String]) -> Markup {
    let differences = html! {
        @if inputs.is_empty() { p { "The inputs are the same." } }
        @for difference in inputs { p { code { (difference) } } }
    };
    section(
        "inputs",
        "What changed",
        "Each input that differs, with its old value and its new one.",
        differences,
    )
}

fn cards_chart(diff: &Diff) -> Option<Markup> {
    cards::chart(diff.cards.as_ref()?, &diff.edits, diff.new.spec().judging.margin)
}

/// The figure for how large a change may have gone unseen: 0, give or take `noise`.
fn range_of_chance(name: &'static str, noise: f64) -> Figure {
    Figure::estimate(name, "", Interval { value: 0.0, low: -noise, high: noise })
}

fn figures(diff: &Diff) -> Vec<Figure> {
    let totals = [
        Figure::count("games", "", diff.new.run.games_played()),
        Figure::count("flips", "", diff.flips().len() as u64),
    ];
    totals.into_iter().chain(sides::figures(diff)).chain(diff.cards.iter().flat_map(cards::figures)).collect()
}
