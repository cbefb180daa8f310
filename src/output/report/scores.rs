//! Each side's score and its interval, against the band of par.

use maud::{Markup, html};

use super::chart::{self, Scale};
use super::{extremes, rest_in};
use crate::output::format::percent;
use crate::output::rate::page::series;
use crate::output::summary::{Stalls, point_label};
use crate::results::Results;

const MOST_ROWS: usize = 300;
const MOST_GROUPS: usize = 12;

pub fn section(results: &Results) -> Option<Markup> {
    let (margin, points) = (results.outline().judging.margin, results.points.len());
    let mut standings: Vec<_> = results.standings().collect();
    let all = standings.len();
    standings.sort_by(|a, b| b.2.edge.value.total_cmp(&a.2.edge.value));
    let is_grouped = (2..=MOST_GROUPS).contains(&points) && (2 * points..=MOST_ROWS).contains(&all);
    if is_grouped {
        standings.sort_by_key(|(point, ..)| *point);
    }
    let standings = extremes(standings, MOST_ROWS);
    let reach =
        standings.iter().flat_map(|(.., it)| [it.score.low, it.score.high, it.par - margin, it.par + margin]);
    let scale = Scale::covering(reach.map(|score| score.clamp(0.0, 1.0)), 0.01);
    let is_one_side = standings.iter().all(|(_, name, _)| *name == standings[0].1);
    let label = |point: usize, name: &str| match (points > 1 && !is_grouped, is_one_side) {
        (true, true) => html! { (point_label(results, point)) },
        (true, false) => html! { (name) small { (point_label(results, point)) } },
        (false, _) => html! { (name) },
    };
    let stalls = Stalls::new(results);
    let rows = html! {
        (scale.axis(chart::percent_tick))
        @if points > 1 && is_one_side && let Some((_, name, _)) = standings.first() { h3 { (name) } }
        @for group in standings.chunk_by(|a, b| a.0 == b.0) {
            @if is_grouped { h3 { (point_label(results, group[0].0)) } }
            @for &(point, name, standing) in group {
                (chart::row(
                    label(point, name),
                    html! {
                        (scale.band(standing.par - margin, standing.par + margin))
                        (scale.grid())
                        (scale.upright("par", standing.par))
                        (scale.estimate(standing.score, series(standing.verdict)))
                    },
                    html! {
                        (percent(standing.score.value)) " "
                        span.verdict { (stalls.label(standing.verdict, &[(point, standing)])) }
                    },
                ))
            }
        }
    };
    let how_to_read = "A win counts 1, and a game without a winner ½. The line through each mark is its 95% \
                       interval, which is often narrower than the mark. The band around par counts as balanced.";
    let body = html! { (chart::rows(rows)) (rest_in("standings.csv", standings.len(), all, "score")) };
    (all > 0).then(|| super::section("scores", "Scores", how_to_read, body))
}
