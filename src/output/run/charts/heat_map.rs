//! The heat map of win rates on the page of `run`: side against side in a round robin, or side by sweep point
//! against a fixed opponent. The page of `meta` draws its builds with the same [`grid`].

use std::collections::HashMap;
use std::fmt::Write;

use maud::{Markup, html};

use crate::output::answer::chart::{self, svg_percent};
use crate::output::answer::{section, truncation_note};
use crate::output::format::percent;
use crate::output::run::sides::{point_label, profiles};
use crate::results::Results;
use crate::stats::{SortByFloat, Z95};

/// The scores at which one shade gives way to the next.
const SHADES_FROM: [f64; 8] = [0.2, 0.35, 0.45, 0.48, 0.52, 0.55, 0.65, 0.8];
/// The most columns that fit a phone with a number in each cell.
const MAX_WITH_FIGURES: usize = 12;
/// The most rows or columns that get a label each. A larger grid is drawn as a plain picture.
const MAX_WITH_LABELS: usize = 60;
const MAX_GRIDS: usize = 4;

struct HeatMap {
    rows: Vec<String>,
    /// `None` where the columns are the same sides as the rows.
    columns: Option<Vec<String>>,
    scores: Vec<Vec<Option<f64>>>,
}

pub fn heat_map(results: &Results) -> Option<Markup> {
    let (first, points) = (&results.spec().points[0], results.points.len());
    let (how_to_read, body) = match first.against {
        // The shades centre on 50%, which is no baseline at a table.
        _ if first.table.is_some() => return None,
        None if first.sides.len() > 2 => {
            let shown = points.min(if first.sides.len() > MAX_WITH_FIGURES { 1 } else { MAX_GRIDS });
            let grids = html! {
                @for point in 0..shown {
                    @if points > 1 { h3 { (point_label(results, point)) } }
                    (round_robin(results, point).draw())
                }
                (truncation_note("matchups.csv", shown, points, "setting"))
            };
            (
                "The win rate of each row against each column, in percent. The strongest side is first."
                    .to_owned(),
                grids,
            )
        }
        Some(against) if points > 1 && first.ranked_count() > 1 => (
            format!(
                "Each side's win rate against {} at each setting, in percent.",
                first.sides[against].name
            ),
            by_point(results).draw(),
        ),
        _ => return None,
    };
    Some(section("matchups", "Who beats whom", &how_to_read, html! { (body) (colour_key()) }))
}

/// Draws each row's score against each column, with a colour key. `rows` and `columns` name the sides.
/// If `columns` is `None`, the sides in `rows` head the columns too.
pub fn grid(rows: Vec<String>, columns: Option<Vec<String>>, scores: Vec<Vec<Option<f64>>>) -> Markup {
    html! { (HeatMap { rows, columns, scores }.draw()) (colour_key()) }
}

fn round_robin(results: &Results, point: usize) -> HeatMap {
    let (sides, at_point) = (&results.spec().points[point].sides, &results.points[point]);
    let mut standings: Vec<_> = at_point.standings.iter().collect();
    standings.sort_highest_first(|standing| standing.score.value);
    let score = |side: usize, opponent: usize| {
        let scores = &at_point.scores[side];
        let found = scores.binary_search_by_key(&opponent, |met| met.opponent).ok()?;
        Some(scores[found].sample.score(Z95)?.value)
    };
    HeatMap {
        rows: standings.iter().map(|standing| sides[standing.side].name.clone()).collect(),
        columns: None,
        scores: standings
            .iter()
            .map(|row| standings.iter().map(|column| score(row.side, column.side)).collect())
            .collect(),
    }
}

fn by_point(results: &Results) -> HeatMap {
    let (profiles, points) = (profiles(results), 0..results.points.len());
    let scores = profiles.iter().map(|profile| {
        let at: HashMap<usize, f64> =
            profile.standings.iter().map(|(point, standing)| (*point, standing.score.value)).collect();
        points.clone().map(|point| at.get(&point).copied()).collect()
    });
    HeatMap {
        rows: profiles.iter().map(|profile| profile.name.to_owned()).collect(),
        columns: Some(points.clone().map(|point| point_label(results, point)).collect()),
        scores: scores.collect(),
    }
}

fn shade(score: f64) -> usize {
    SHADES_FROM.partition_point(|&from| from <= score)
}

impl HeatMap {
    fn draw(&self) -> Markup {
        let columns = self.columns.as_ref().unwrap_or(&self.rows);
        match self.rows.len().max(columns.len()) {
            0 => html! {},
            1..=MAX_WITH_LABELS => self.with_labels(columns),
            _ => self.as_a_picture(columns),
        }
    }

    fn with_labels(&self, columns: &[String]) -> Markup {
        let width = 1.0 / columns.len() as f64;
        let has_figures = columns.len() <= MAX_WITH_FIGURES;
        let middle = |column: usize| svg_percent((column as f64 + 0.5) * width);
        let numbered = (0..columns.len()).step_by(columns.len().div_ceil(MAX_WITH_FIGURES));
        let heading =
            html! { @for column in numbered { text.tick x=(middle(column)) y="70%" { (column + 1) } } };
        let rows = self.rows.iter().zip(&self.scores).zip(1..).map(|((name, scores), number)| {
            let cells = html! {
                @for (column, score) in scores.iter().enumerate() {
                    @if let Some(score) = *score {
                        g class={ "shade-" (shade(score)) } {
                            title { (column + 1) ": " (percent(score)) }
                            rect x=(svg_percent(column as f64 * width)) width=(svg_percent(width)) height="100%" {}
                            @if has_figures { text x=(middle(column)) y="50%" { ((score * 100.0).round()) } }
                        }
                    }
                }
            };
            chart::row(html! { (name) @if self.columns.is_none() { " " b { "(" (number) ")" } } }, cells, html! {})
        });
        html! {
            div.rows.cells { (chart::row(html! {}, heading, html! {})) @for row in rows { (row) } }
            @if self.columns.is_some() {
                ul.legend { @for (name, number) in columns.iter().zip(1..) { li { b { (number) } (name) } } }
            }
        }
    }

    /// Draws a large grid without labels. One SVG path for each shade keeps 90,000 cells to about a megabyte.
    fn as_a_picture(&self, columns: &[String]) -> Markup {
        let mut paths = [const { String::new() }; SHADES_FROM.len() + 1];
        for (y, scores) in self.scores.iter().enumerate() {
            for (x, score) in scores.iter().enumerate().filter_map(|(x, score)| Some((x, (*score)?))) {
                // Writing to a `String` can't fail.
                let _ = write!(paths[shade(score)], "M{x} {y}h1v1h-1z");
            }
        }
        let ends = |names: &[String]| format!("from {} to {}", names[0], names[names.len() - 1]);
        html! {
            svg.picture viewBox={ "0 0 " (columns.len()) " " (self.rows.len()) }
                preserveAspectRatio="none" aria-hidden="true" {
                @for (shade, path) in paths.iter().enumerate() { path class={ "shade-" (shade) } d=(path) {} }
            }
            p.aside { "Rows run down " (ends(&self.rows)) ", and columns across " (ends(columns)) "." }
        }
    }
}

fn colour_key() -> Markup {
    let width = 1.0 / (SHADES_FROM.len() + 1) as f64;
    html! {
        svg.key aria-hidden="true" {
            @for shade in 0..=SHADES_FROM.len() {
                rect class={ "shade-" (shade) }
                    x=(svg_percent(shade as f64 * width)) width=(svg_percent(width)) height="12" {}
            }
            @for (from, shade) in SHADES_FROM.iter().zip(1..) {
                text.tick x=(svg_percent(f64::from(shade) * width)) y="26" { (chart::percent_tick(*from)) }
            }
        }
        p.aside { "Orange means that the row wins more often, and blue that it loses more often." }
    }
}
