//! What being dealt each card does to a side's score.

use maud::{Markup, html};

use super::chart::{self, Scale};
use super::{extremes, rest_in};
use crate::output::format::points;
use crate::output::summary::{lifts_by_side, point_label};
use crate::results::Results;

const MOST_SIDES: usize = 4;
const MOST_CARDS: usize = 60;

pub fn section(results: &Results) -> Option<Markup> {
    let mut sides = lifts_by_side(results);
    let (all_sides, all_lifts) = (sides.len(), sides.iter().map(|(_, lifts)| lifts.len()).sum());
    sides.sort_by_key(|(name, _)| results.outline().ask.as_deref() != Some(name));
    let sides: Vec<_> =
        sides.into_iter().take(MOST_SIDES).map(|(name, lifts)| (name, extremes(lifts, MOST_CARDS))).collect();
    let shown = || sides.iter().flat_map(|(_, lifts)| lifts);
    let scale = Scale::covering(shown().flat_map(|(_, lift)| [lift.low, lift.high, 0.0]), 0.01);
    let rows = html! {
        (scale.axis(|lift| format!("{:+.0}", lift * 100.0).replace("+0", "0")))
        @for (name, lifts) in &sides {
            h3 { (name) }
            @for (card, lift) in lifts {
                (chart::row(
                    html! { (card) },
                    html! { (scale.grid()) (scale.upright("par", 0.0)) (scale.estimate(*lift, 0)) },
                    html! { (points(lift.value)) },
                ))
            }
        }
    };
    let place =
        if results.points.len() > 1 { format!(", at {}", point_label(results, 0)) } else { String::new() };
    let how_to_read =
        format!("A side's score when it is dealt the card, less its score when it is not, in points{place}.");
    let body = html! { (chart::rows(rows)) (rest_in("cards.csv", shown().count(), all_lifts, "lift")) };
    (all_sides > 0).then(|| super::section("cards", "Card lifts", &how_to_read, body))
}
