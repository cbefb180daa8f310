//! Renders an [`Answer`] as a self-contained HTML page, which opens offline and can be read without scripts.
//! maud escapes all text, in SVG too.

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Answer, NextStep, Note};
use crate::wording::{counted, is_bidi_control};

const RELOAD_SECONDS: u32 = 2;

impl Answer<'_> {
    pub fn page(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_page(None, out)
    }

    /// Writes the page for `--watch`, which reloads itself and shows `news` at the top.
    pub fn watched_page(&self, news: Markup, out: &mut dyn Write) -> io::Result<()> {
        self.write_page(Some(news), out)
    }

    fn write_page(&self, news: Option<Markup>, out: &mut dyn Write) -> io::Result<()> {
        let charts =
            html! { @for chart in self.charts.iter().flat_map(|charts| charts()).flatten() { (chart) } };
        let scripts = if charts.0.contains("<script") { "; script-src 'unsafe-inline'" } else { "" };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content={ "default-src 'none'; style-src 'unsafe-inline'" (scripts) };
                    @if news.is_some() { meta http-equiv="refresh" content=(RELOAD_SECONDS); }
                    title { (self.title) " · evenhand" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    @for warning in self.all_warnings() { p.warning { b { "Warning: " } (warning) } }
                    @if let Some(news) = news { aside.news { (news) } }
                    (self.header())
                    (charts)
                }
            }
        };
        out.write_all(page.into_string().replace(is_bidi_control, "").as_bytes())
    }

    /// The top of the page: what the summary says but for its table, with the findings and notes folded away.
    fn header(&self) -> Markup {
        let folded = self.findings.len() + self.notes.len();
        html! {
            header {
                @for line in [&self.played, &self.question] { @if !line.is_empty() { p.question { (line) } } }
                h1 { (self.headline) }
                @for paragraph in &self.details { p { (paragraph) } }
                dl.highlights {
                    @for highlight in &self.highlights { dt { (highlight.label) } dd { (highlight.text) } }
                    @if let Some(NextStep { text, command }) = &self.next {
                        dt { "Next" } dd { (text) @if let Some(command) = command { " " code { (command) } } }
                    }
                }
                @if folded + self.input_notes.len() > 0 {
                    details {
                        summary { "More findings, and what this rests on" }
                        @for finding in &self.findings { p { (finding) } }
                        @for note in self.minor_input_notes() { p.note { (note) } }
                        @for Note { text, command } in &self.notes {
                            p.note { (text) @if let Some(command) = command { code { (command) } } }
                        }
                    }
                }
            }
        }
    }
}

pub fn section(id: &str, heading: &str, how_to_read: &str, body: Markup) -> Markup {
    html! { section id=(id) { h2 { (heading) } p.aside { (how_to_read) } (body) } }
}

/// Returns all of `sorted` if it has at most `most` items, or else `most / 2` items from each end.
pub fn extremes<T>(mut sorted: Vec<T>, most: usize) -> Vec<T> {
    if sorted.len() > most {
        sorted.drain(most / 2..sorted.len() - most / 2);
    }
    sorted
}

/// A line that names the file with all the rows, if a chart shows only some. Empty otherwise.
pub fn truncation_note(file: &str, shown: usize, all: usize, noun: &str) -> Markup {
    html! {
        @if shown < all {
            p.aside { "This shows " (shown) " of " (counted(all, noun)) "; " (file) " has them all." }
        }
    }
}
