//! The [`Answer`]: everything that a command has to say, as one value. Each command's output module builds
//! one. [`Answer::text`] renders it for a terminal and [`Answer::page`] as HTML, so the two always agree.

mod basis;
pub mod chart;
mod page;
pub mod sortable;
mod text;

use maud::Markup;

pub use basis::{assumptions, rule_assumptions, skill, strategy_names};
pub use page::{extremes, section, truncation_note};

/// The content of a summary and its page, in the order in which it is shown.
#[derive(Default)]
pub struct Answer<'a> {
    /// The title in the browser's tab.
    pub title: String,
    /// What the page shows above the headline.
    pub question: String,
    /// The answer itself, in one sentence.
    pub headline: String,
    /// Paragraphs under the headline.
    pub details: Vec<String>,
    /// Builds the terminal's tables, given the number of lines that are left for them on a screen.
    pub tables: Option<Box<dyn Fn(usize) -> Vec<TextTable> + 'a>>,
    /// Builds the page's charts, where `None` is a chart that does not apply. Called only when a page is
    /// written.
    pub charts: Option<Box<dyn Fn() -> Vec<Option<Markup>> + 'a>>,
    /// Paragraphs on what the tables and charts do not show.
    pub findings: Vec<String>,
    /// Notes on what was skipped or ignored in the input.
    pub input_notes: &'a [String],
    /// What to know before trusting the answer. The last note states the assumptions.
    pub notes: Vec<Note>,
    /// Whether the page folds the findings and notes away, so that its charts come first.
    pub leads_with_charts: bool,
}

/// A caveat on an answer.
pub struct Note {
    pub text: String,
    /// A label such as `Try`, and the command to run next.
    pub remedy: Option<(&'static str, String)>,
}

/// A table for the terminal. The first row holds the headings.
#[derive(Default)]
pub struct TextTable {
    pub caption: Option<String>,
    pub rows: Vec<Vec<String>>,
    /// A `<` (left) or a `>` (right) for each column.
    pub alignment: String,
    pub footer: Option<String>,
}

impl Note {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), remedy: None }
    }

    /// A note that suggests `command`. Pass `None` if every known remedy is already in use.
    pub fn with_suggestion(text: impl Into<String>, command: Option<String>) -> Self {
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
