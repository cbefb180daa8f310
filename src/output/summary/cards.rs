//! What being dealt each card does to a side's score.

use indexmap::IndexMap;

use super::at_point;
use crate::game::Seat;
use crate::output::format::{plus_minus, points};
use crate::results::Results;
use crate::stats::{Interval, Z95, corrected_z};

pub type Lifts<'a> = Vec<(&'a str, Interval)>;

pub fn strongest_and_weakest(results: &Results) -> Option<String> {
    let mut by_card: IndexMap<&str, Vec<Interval>> = IndexMap::new();
    for (card, lift) in lifts_by_side(results).into_iter().flat_map(|(_, lifts)| lifts) {
        by_card.entry(card).or_default().push(lift);
    }
    // The ends of a long list lie far apart by luck alone.
    let widening = corrected_z(by_card.len()) / Z95;
    let over_sides = |(card, lifts): (_, Vec<Interval>)| {
        let mean =
            |part: fn(Interval) -> f64| lifts.iter().copied().map(part).sum::<f64>() / lifts.len() as f64;
        // Sides share games, so their errors may not cancel.
        (card, mean(|lift| lift.value), widening * mean(Interval::half_width))
    };
    let mut cards: Vec<(&str, f64, f64)> = by_card.into_iter().map(over_sides).collect();
    cards.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [(strongest, most, above), .., (weakest, least, below)] = cards[..] else { return None };

    let finding = if most - least <= above + below {
        "no card that was dealt stands out from the noise".to_owned()
    } else {
        format!(
            "the strongest card to be dealt is {strongest} ({} points, {}), and the weakest {weakest} ({}, {})",
            points(most),
            plus_minus(above),
            points(least),
            plus_minus(below)
        )
    };
    Some(at_point(results, 0, &finding))
}

/// The mean over each side's matchups, highest first. Sweep points share their streams, so their lifts
/// can't be combined as independent: only the first point counts.
pub fn lifts_by_side(results: &Results) -> Vec<(&str, Lifts<'_>)> {
    let mut by_side: IndexMap<&str, IndexMap<&str, Vec<Interval>>> = IndexMap::new();
    for (matchup, tally) in results.tallies().take_while(|(matchup, _)| matchup.point == 0) {
        for seat in Seat::BOTH {
            for name in tally.sides[seat].cards.keys() {
                if let (.., Some(lift)) = tally.lift(seat, name) {
                    by_side
                        .entry(results.outline().names(matchup)[seat])
                        .or_default()
                        .entry(name)
                        .or_default()
                        .push(lift);
                }
            }
        }
    }
    let mean =
        |lifts: Vec<Interval>| Interval::combine(lifts.iter().map(|&lift| (1.0 / lifts.len() as f64, lift)));
    let sides = by_side.into_iter().map(|(side, cards)| {
        let mut lifts: Lifts = cards.into_iter().map(|(card, lifts)| (card, mean(lifts))).collect();
        lifts.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        (side, lifts)
    });
    sides.collect()
}
