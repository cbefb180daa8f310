//! The brief form of a diff, which goes inside the summary of a command that replaced earlier results: one
//! sentence under the headline, and a few labelled lines.

use std::collections::HashSet;
use std::path::Path;

use maud::{Markup, html};

use super::{cards, cards_chart, changes_to_other_keys, inputs, movement, sides, under_one_label, warnings};
use crate::input::text::normalize_name;
use crate::output::answer::{Answer, Highlight};
use crate::output::{PAGE, Styled, answer_of};
use crate::results::Difference;
use crate::results::diff::{Diff, MovedCard, MovedCards};
use crate::results::edits::CardEdits;

/// The most lines under each label.
const MAX_LINES: usize = 2;
/// A summary's own table gives up lines to the changes, down to this height.
const MIN_TABLE_HEIGHT: usize = 8;

/// The summary of the new results, with what moved. `since` names the earlier results.
pub fn summary_with_changes(diff: &Diff, since: &str, folder: &Path) -> Styled {
    with_changes(answer_of(diff.new, Some(folder), false), diff, since).text(Some(&folder.join(PAGE)))
}

/// Adds what moved to the answer of the new results.
pub fn with_changes<'a>(mut answer: Answer<'a>, diff: &Diff, since: &str) -> Answer<'a> {
    let lines = match &diff.cards {
        Some(cards) => lines_on_cards(cards, &diff.edits, sides::pools_line(diff), &diff.inputs),
        None => {
            let sides: Vec<_> =
                sides::notable(diff).iter().map(|side| sides::in_a_line(diff, side)).collect();
            let changed = under_one_label("Changed", &inputs(diff), MAX_LINES);
            changed.into_iter().chain(under_one_label("Effect", &sides, MAX_LINES)).collect()
        }
    };
    answer.warnings.extend(warnings(diff));
    add_changes(answer, opening(diff, since), lines)
}

/// Puts `opening` under the headline, and `lines` in the place of the answer's own highlights, which its page has.
pub(super) fn add_changes(mut answer: Answer<'_>, opening: String, lines: Vec<Highlight>) -> Answer<'_> {
    let given_up = lines.len();
    answer.details.push(opening);
    answer.highlights = lines;
    if let Some(tables) = answer.tables.take() {
        let smaller =
            move |room: usize| tables(room.saturating_sub(given_up).max(MIN_TABLE_HEIGHT).min(room));
        answer.tables = Some(Box::new(smaller));
    }
    answer
}

/// The edited cards with what came of each edit, the other inputs that changed, and what else moved.
pub(super) fn lines_on_cards(
    cards: &MovedCards,
    edits: &CardEdits,
    pools: Option<Highlight>,
    inputs: &[Difference],
) -> Vec<Highlight> {
    let with_outcome = |card: &MovedCard| {
        let pool = if cards.has_several_pools { format!(" in {}", card.pool) } else { String::new() };
        match edits.of(card.name) {
            Some(edit) => {
                format!("{}{pool}: {} ({})", card.name, cards::in_words(edit), cards::outcome(card))
            }
            None => format!("{}{pool} ({})", card.name, cards::outcome(card)),
        }
    };
    let rated: HashSet<_> = cards.edited.iter().map(|card| normalize_name(card.name)).collect();
    let unrated = edits.0.iter().filter(|(name, _)| !rated.contains(name.as_str()));
    let unrated = unrated.map(|(name, edit)| format!("{name}: {} (not rated)", cards::in_words(edit)));
    let edited: Vec<_> = cards.edited.iter().map(with_outcome).chain(unrated).collect();
    let others: Vec<_> = cards.others.iter().map(with_outcome).collect();
    let mut lines = under_one_label("Edited", &edited, MAX_LINES);
    lines.extend(under_one_label("Changed", &changes_to_other_keys(inputs).collect::<Vec<_>>(), 1));
    lines.extend(under_one_label(if edited.is_empty() { "Moved" } else { "Also moved" }, &others, MAX_LINES));
    lines.extend(cards::no_other_moved(cards).map(|sentence| Highlight::new("Elsewhere", sentence)));
    lines.extend(pools);
    lines
}

/// The brief form as HTML, with a chart in place of the labelled lines.
pub fn brief_html(diff: &Diff, since: &str) -> Markup {
    html! {
        p { b { (opening(diff, since)) } }
        @for warning in warnings(diff) { p.note { (warning) } }
        @if let Some(chart) = cards_chart(diff).or_else(|| sides::chart(diff, [("", sides::notable(diff))])) { (chart) }
    }
}

fn opening(diff: &Diff, since: &str) -> String {
    let strategy = diff.cards.as_ref().and_then(|cards| cards.compared_under);
    let strategy = strategy.map_or(String::new(), |name| format!(", as {name} played both"));
    format!("Since {since}{strategy}: {}", movement(diff))
}
