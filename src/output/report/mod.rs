//! `report.html`: one page that opens offline, with no script. maud escapes all text, in SVG too.

mod cards;
pub mod chart;
mod counts;
pub mod diff;
mod heat_map;
mod inputs;
mod lengths;
mod scores;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::{self, Answer, Note};
use crate::results::Results;
use crate::wording::{counted, sets_direction};

pub fn page(results: &Results) -> String {
    let (run, outline) = (&results.run, results.outline());
    let charts = [
        scores::section,
        heat_map::section,
        lengths::section,
        sweep::section,
        cards::section,
        counts::events,
        counts::lines,
    ];
    let Answer { headline, detail } = Answer::new(results);
    let body = html! {
        header {
            @if !outline.about.is_empty() { p.question { (outline.about) } }
            h1 { (headline) }
            @for sentence in detail.into_iter().chain(summary::findings(results)) { p { (sentence) } }
            p.aside {
                (run.name) ": " (counted(run.games_played(), "game")) " in "
                (counted(results.matchups.len(), "matchup")) "."
            }
            @for note in &run.notes { p.note { (note) } }
            @for it in summary::notes(results, None) { (note(&it)) }
            (note(&summary::basis(results)))
        }
        @if run.games_played() > 0 {
            @for chart in charts.iter().filter_map(|chart| chart(results)) { (chart) }
        }
        (inputs::rules(results))
        (inputs::command(results))
    };
    frame(&run.name, body)
}

pub fn note(note: &Note) -> Markup {
    html! { p.note { (note.text) @if let Some(command) = &note.command { code { (command) } } } }
}

/// A whole page, with the styles that every command's page shares.
pub fn frame(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) " · evenhand" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string().replace(sets_direction, "")
}

pub fn section(id: &str, heading: &str, how_to_read: &str, body: Markup) -> Markup {
    html! { section id=(id) { h2 { (heading) } p.aside { (how_to_read) } (body) } }
}

/// All of `sorted`, or else `most` from its two ends.
pub fn extremes<T>(mut sorted: Vec<T>, most: usize) -> Vec<T> {
    if sorted.len() > most {
        sorted.drain(most / 2..sorted.len() - most / 2);
    }
    sorted
}

/// Says where the rest is, if not all is shown.
pub fn rest_in(file: &str, shown: usize, all: usize, noun: &str) -> Markup {
    html! {
        @if shown < all {
            p.aside { "This shows " (shown) " of " (counted(all, noun)) "; " (file) " has them all." }
        }
    }
}
