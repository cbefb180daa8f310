//! The table in the summary: the edited cards with their figures before and after, and the cards that are still
//! unbalanced.

use indexmap::IndexSet;

use super::{SHEET, counts, edits, farthest_imbalance, noun};
use crate::output::answer::TextTable;
use crate::output::format::{plus_minus, points, shorten_distinctly};
use crate::stats::{SortByFloat, Verdict};
use crate::study::tune::set::{Survey, TunedSet};
use crate::wording::{shortened, thousands};

/// The most lines that the caption, the headings and the footer take.
const FRAME_HEIGHT: usize = 5;
const NAME_WIDTH: usize = 24;
const EDITS_WIDTH: usize = 40;

/// The name of the figure that cards are judged by, and what it means.
pub fn measure(tuned: &TunedSet) -> (&'static str, &'static str) {
    match (tuned.after.is_of_picks(), tuned.row_noun) {
        (true, _) => ("pick value", "the points of win rate gained (+) or lost (-) by picking the card"),
        (false, "side") => ("vs. baseline", "a side's win rate minus the baseline, in points"),
        _ if tuned.after.is_of_an_expansion => {
            ("vs. median", "the points of win rate that a card adds beyond the middle old card")
        }
        _ => ("vs. median", "the points of win rate that a card adds beyond the middle card"),
    }
}

/// As many cards as fit in `room` lines, the edited ones first. `None` if no card is edited or unbalanced.
pub fn of_cards(tuned: &TunedSet, room: usize) -> Option<TextTable> {
    let edited = edits::by_card(tuned);
    let mut names: Vec<&str> = edited.keys().copied().collect();
    names.sort_highest_first(|name| {
        farthest_imbalance(&tuned.before, name).map_or(0.0, |it| it.edge.value.abs())
    });
    let names: IndexSet<&str> =
        names.into_iter().chain(tuned.unfixed.iter().map(|(name, _)| &**name)).collect();
    let mut shown: Vec<(&str, Vec<String>)> = Vec::new();
    let mut height = FRAME_HEIGHT;
    for &name in &names {
        let lines = edited.get(name).map_or(vec!["none".to_owned()], |edits| lines_of(edits));
        height += lines.len();
        if height > room && !shown.is_empty() {
            break;
        }
        shown.push((name, lines));
    }
    if shown.is_empty() {
        return None;
    }
    let mut table = if edited.is_empty() { without_edits(tuned, &shown) } else { with_edits(tuned, &shown) };
    if let more @ 1.. = names.len() - shown.len() {
        table.rows.push(vec![format!("… and {} more in the report", thousands(more))]);
    }
    let (name, meaning) = measure(tuned);
    let tolerance = (tuned.spec.judging.margin * 1_000.0).round() / 10.0;
    Some(TextTable { footer: Some(format!("{name}: {meaning}. Target: within {tolerance}.")), ..table })
}

/// A card's edits on one line if they fit, and otherwise on a line each.
fn lines_of(edits: &[String]) -> Vec<String> {
    let together = edits.join(", ");
    if together.chars().count() <= EDITS_WIDTH {
        return vec![together];
    }
    edits.iter().map(|edit| shortened(edit, EDITS_WIDTH)).collect()
}

fn with_edits(tuned: &TunedSet, cards: &[(&str, Vec<String>)]) -> TextTable {
    let [before, after] = [(&tuned.before, "before"), (&tuned.after, "after")].map(|(survey, when)| {
        format!("{}\n{when} ({})", measure(tuned).0, widest_margin_of_error(survey, cards))
    });
    let mut table = TextTable::new(&[&noun(tuned), "edits", &before, &after], "<<>>", []);
    let short_names = shorten_distinctly(cards.iter().map(|(name, _)| *name), NAME_WIDTH);
    for (name, lines) in cards {
        let [(before, _), (after, verdict)] =
            [&tuned.before, &tuned.after].map(|survey| figure(survey, name));
        table.push_with_verdict(vec![short_names[name].clone(), lines[0].clone(), before, after], 3, verdict);
        table.rows.extend(lines[1..].iter().map(|line| vec![String::new(), line.clone()]));
    }
    TextTable { caption: Some(format!("The edits are made in {SHEET}, a copy of your sheet.")), ..table }
}

fn without_edits(tuned: &TunedSet, cards: &[(&str, Vec<String>)]) -> TextTable {
    let heading = format!("{} ({})", measure(tuned).0, widest_margin_of_error(&tuned.after, cards));
    let mut table = TextTable::new(&[&noun(tuned), &heading, "verdict"], "<><", []);
    let short_names = shorten_distinctly(cards.iter().map(|(name, _)| *name), NAME_WIDTH);
    for (name, _) in cards {
        let (edge, verdict) = figure(&tuned.after, name);
        let words = counts::word_for(&tuned.after, verdict);
        table.push_with_verdict(vec![short_names[name].clone(), edge, words.to_owned()], 2, verdict);
    }
    table
}

/// A card's figure in points, and its verdict.
pub fn figure(survey: &Survey, name: &str) -> (String, Verdict) {
    farthest_imbalance(survey, name)
        .map_or(("not rated".to_owned(), Verdict::Unclear), |it| (points(it.edge.value), it.verdict))
}

fn widest_margin_of_error(survey: &Survey, cards: &[(&str, Vec<String>)]) -> String {
    let imbalances = cards.iter().filter_map(|(name, _)| farthest_imbalance(survey, name));
    plus_minus(imbalances.map(|it| it.edge.half_width()).fold(0.0, f64::max))
}
