//! What a command has to say, as one value. [`Answer::text`] puts it on a terminal, and [`Answer::page`] on a page.

mod basis;
pub mod chart;
mod page;
pub mod sortable;
mod text;

use maud::Markup;

pub use basis::{players, rests_on, rests_on_the_rules, skill};
pub use page::{extremes, rest_in, section};

#[derive(Default)]
pub struct Answer<'a> {
    /// For the page's tab.
    pub title: String,
    /// What the page shows above the headline.
    pub question: String,
    pub headline: String,
    pub details: Vec<String>,
    /// The terminal's figures, given the lines that the rest leaves it on a screen.
    pub tables: Option<Box<dyn Fn(usize) -> Vec<TextTable> + 'a>>,
    /// The page's figures. They are drawn only for a page.
    pub charts: Option<Box<dyn Fn() -> Vec<Option<Markup>> + 'a>>,
    /// What the figures don't show.
    pub findings: Vec<String>,
    /// What was skipped or left alone in the input.
    pub on_the_input: &'a [String],
    /// What to know before trusting the answer. The last is what it rests on.
    pub notes: Vec<Note>,
    /// The page folds the findings and the notes away, so that its charts come first.
    pub leads_with_charts: bool,
}

pub struct Note {
    pub text: String,
    /// The next thing to type, after the word that leads up to it.
    pub remedy: Option<(&'static str, String)>,
}

#[derive(Default)]
pub struct TextTable {
    pub caption: Option<String>,
    pub rows: Vec<Vec<String>>,
    /// A `<` or a `>` for each column.
    pub alignment: String,
    pub footer: Option<String>,
}

impl Note {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), remedy: None }
    }

    /// With no command where we know of no remedy that is not in force already.
    pub fn trying(text: impl Into<String>, command: Option<String>) -> Self {
        Self { text: text.into(), remedy: command.map(|command| ("Try", command)) }
    }
}

impl TextTable {
    pub fn new(headings: &[&str], alignment: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let headings = headings.iter().map(|heading| heading.to_string()).collect();
        Self {
            rows: [headings].into_iter().chain(rows).collect(),
            alignment: alignment.into(),
            ..Self::default()
        }
    }
}
