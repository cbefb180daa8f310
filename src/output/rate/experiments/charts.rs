//! The charts on the page of a rating by experiment, and its table of every card.

use maud::{Markup, html};

use crate::output::answer::chart::{Dot, Series, Unit, dot_plot};
use crate::output::answer::sortable::{self, ColumnKind, TableCell, TableColumn};
use crate::output::answer::{extremes, section, truncation_note};
use crate::output::format::{plus_minus, points, whole_percent};
use crate::output::rate::cards::{name, text};
use crate::results::tested::{TestedCard, TestedSet};
use crate::stats::{Interval, SortByFloat};

const MAX_DRAWN: usize = 200;
const MAX_ROWS: usize = 1_000;

pub fn all(tested: &TestedSet) -> Vec<Option<Markup>> {
    let band = plus_minus(tested.margin);
    let banned = format!(
        "The change in the win rate of a player who may not take the card, in the games where it is offered. Each line is \
         the margin of error. A card is a must-pick if its whole line lies to the left of the band of {band} points."
    );
    let forced = "The change in the win rate of a player who must take the card at the first offer. If a whole line lies \
        above 0, the players have missed that card. A card that is good only late in a game loses here.";
    let dealt = format!(
        "The points of win rate that drawing a card adds, beyond the median card. A card is balanced if its whole line \
         lies inside the band of {band} points."
    );
    vec![
        plot(tested, ["banned", "Doing without each card", &banned], |card| Some(card.pick?.banned)),
        plot(tested, ["forced", "Taking each card at the first offer", forced], |card| {
            Some(card.pick?.forced)
        }),
        plot(tested, ["edges", "Each dealt card against the median", &dealt], |card| card.edge),
        Some(table(tested)),
    ]
}

/// A section that draws one figure of every card that has it.
fn plot(
    tested: &TestedSet,
    [id, heading, how_to_read]: [&str; 3],
    figure: fn(&TestedCard) -> Option<Interval>,
) -> Option<Markup> {
    let dot = |card: &TestedCard| {
        let dot = Dot { label: name(&card.card), ..Dot::new("", "", figure(card)?) };
        Some(match card.is_staple {
            true => dot.with_verdict(Series::PLAIN, "staple"),
            false => dot.with_verdict(Series::Verdict(card.verdict?), card.verdict_word()?),
        })
    };
    let mut dots: Vec<_> = tested.cards.iter().filter_map(dot).collect();
    dots.sort_highest_first(|dot| dot.estimate.value);
    let (count, dots) = (dots.len(), extremes(dots, MAX_DRAWN));
    let rest = truncation_note("ratings.csv", dots.len(), count, "rating");
    (count > 0).then(|| {
        let plot = dot_plot(Unit::Points, Some(tested.margin), vec![(String::new(), dots)]);
        section(id, heading, how_to_read, html! { (plot) (rest) })
    })
}

fn table(tested: &TestedSet) -> Markup {
    let column = |heading, kind, is_minor| TableColumn { heading, kind, is_minor };
    let columns = [
        column("card", ColumnKind::Text, false),
        column("basis", ColumnKind::Choice, true),
        column("taken when offered", ColumnKind::Number, true),
        column("banned", ColumnKind::Number, true),
        column("forced", ColumnKind::Number, true),
        column("gain", ColumnKind::Number, false),
        column("vs. median", ColumnKind::Number, true),
        column("verdict", ColumnKind::Choice, false),
    ];
    let in_points = |figure: Option<Interval>| TableCell::number(figure.map(|it| it.value), points);
    let row = |card: &TestedCard| {
        [
            TableCell {
                value: card.card.name.clone(),
                shown: html! { b { (name(&card.card)) } (text(&card.card)) },
            },
            TableCell::text(card.basis.name()),
            TableCell::number(card.pick.map(|pick| pick.take_rate.value), whole_percent),
            in_points(card.pick.map(|pick| pick.banned)),
            in_points(card.pick.map(|pick| pick.forced)),
            in_points(card.worth),
            in_points(card.edge),
            TableCell::text(card.verdict_word().unwrap_or("not rated")),
        ]
    };
    let rows: Vec<_> = tested.cards.iter().take(MAX_ROWS).map(row).collect();
    let how_to_read = "The most urgent cards come first. Click a heading to sort. A picked card's gain is forced minus \
                       banned, and a dealt card's is what drawing it adds. Both are in points of win rate.";
    let rest = truncation_note("ratings.csv", rows.len(), tested.cards.len(), "rating");
    section("cards", "Every card", how_to_read, html! { (sortable::table(&columns, &rows)) (rest) })
}
