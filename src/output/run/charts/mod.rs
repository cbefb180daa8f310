//! The charts on the page of `run`. Each is a function of the results, and returns `None` if it does not
//! apply.

mod counts;
pub mod heat_map;
pub mod inputs;
mod lengths;
mod scores;
mod sweep;

use maud::Markup;

use super::seats;
use crate::output::choices;
use crate::results::Results;

pub(super) fn all(results: &Results) -> Vec<Option<Markup>> {
    let charts = [
        scores::scores,
        seats::chart,
        heat_map::heat_map,
        lengths::lengths,
        sweep::sweep,
        scores::lifts,
        choices::chart,
        counts::events,
        counts::lines,
    ];
    let charts = charts.iter().filter(|_| results.run.games_played() > 0).map(|chart| chart(results));
    charts.chain([Some(inputs::rules(results)), Some(inputs::to_repeat(results))]).collect()
}
