//! The tables in the summary of a rating by experiment: one of the picked cards, and one of the dealt cards.

use crate::output::answer::TextTable;
use crate::output::format::{plus_minus, points, shorten_distinctly, whole_percent};
use crate::results::tested::{Basis, TestedCard, TestedSet};
use crate::stats::Interval;
use crate::wording::thousands;

/// The lines that a table's headings, its footer and the count of the rows left out take.
const FRAME_HEIGHT: usize = 5;

/// A column of estimates: its heading, and each card's figure.
type Column = (&'static str, fn(&TestedCard) -> Option<Interval>);

const OF_PICKED_CARDS: [Column; 3] = [
    ("banned", |card| Some(card.pick?.banned)),
    ("forced", |card| Some(card.pick?.forced)),
    ("gain", |card| card.worth),
];
const OF_DEALT_CARDS: [Column; 2] = [("gain", |card| card.worth), ("vs. median", |card| card.edge)];

/// The most urgent cards, as many as fit in `room` lines.
pub fn all(tested: &TestedSet, room: usize) -> Vec<TextTable> {
    let kinds =
        [Basis::Picked, Basis::Dealt].into_iter().filter(|&it| tested.with_basis(it).next().is_some());
    let rows = (room / kinds.clone().count().max(1)).saturating_sub(FRAME_HEIGHT).max(1);
    kinds.map(|basis| table(tested, basis, rows)).collect()
}

fn table(tested: &TestedSet, basis: Basis, most_rows: usize) -> TextTable {
    let all: Vec<_> = tested.with_basis(basis).collect();
    let shown = &all[..if all.len() - 1 <= most_rows { all.len() } else { most_rows }];
    let tolerance = (tested.margin * 1_000.0).round() / 10.0;
    let is_picked = basis == Basis::Picked;
    let (columns, footer) = if is_picked {
        let footer = format!(
            "banned, forced: the change in win rate if a player may not take the card, or must at the first offer.\n\
             gain is forced minus banned. The ban of a must-pick costs more than {tolerance} points."
        );
        (&OF_PICKED_CARDS[..], footer)
    } else {
        let footer = format!(
            "gain: the points of win rate that drawing the card adds, in place of another card.\n\
             A balanced card is within {tolerance} points of the median card."
        );
        (&OF_DEALT_CARDS[..], footer)
    };

    let mut headings = vec![format!("{} card", basis.name())];
    headings.extend(is_picked.then(|| "taken when\noffered".to_owned()));
    headings.extend(columns.iter().map(|(heading, figure)| {
        let widest = shown.iter().filter_map(|card| Some(figure(card)?.half_width())).fold(0.0, f64::max);
        format!("{heading}\n({})", plus_minus(widest))
    }));
    let alignment = format!("<{}<", ">".repeat(headings.len() - 1));
    let headings: Vec<&str> = headings.iter().map(String::as_str).chain(["verdict"]).collect();
    let mut table = TextTable { footer: Some(footer), ..TextTable::new(&headings, &alignment, []) };

    let names = shorten_distinctly(shown.iter().map(|card| card.card.name.as_str()), 28);
    for card in shown {
        let mut row =
            vec![names[card.card.name.as_str()].clone() + if card.card.is_new { " (new)" } else { "" }];
        row.extend(card.pick.map(|pick| whole_percent(pick.take_rate.value)));
        row.extend(
            columns.iter().map(|(_, figure)| figure(card).map(|it| points(it.value)).unwrap_or_default()),
        );
        row.push(
            card.verdict_word().unwrap_or_default().to_owned()
                + if card.is_staple { " (staple)" } else { "" },
        );
        match card.verdict.filter(|_| !card.is_staple) {
            Some(verdict) => table.push_with_verdict(row, headings.len() - 1, verdict),
            None => table.rows.push(row),
        }
    }
    if let more @ 1.. = all.len() - shown.len() {
        table.rows.push(vec![format!("… and {} more in the report", thousands(more))]);
    }
    table
}
