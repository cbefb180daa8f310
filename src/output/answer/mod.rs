//! The [`Answer`]: everything that a command has to say, as one value. Each command's output module builds
//! one. [`Answer::text`] renders it for a terminal and [`Answer::page`] as HTML, so the two always agree.

mod basis;
pub mod chart;
mod figures;
mod page;
mod skill;
pub mod sortable;
mod table;
mod text;

use maud::Markup;

use crate::input::sheet::undermines_the_result;
pub use basis::{
    assumptions, game_and_strategies, rule_assumptions, strategy_names, what_was_played, with_house_rules,
};
pub use figures::{Figure, write_figures};
pub use page::{extremes, section, truncation_note};
pub use skill::{headline_without_verdicts, skill, skill_warning, training_figures};
pub use table::TextTable;

/// The content of a summary and its page, in the order in which it is shown. The summary ends with `next`; the
/// findings and notes are for the page.
#[derive(Default)]
pub struct Answer<'a> {
    /// The title in the browser's tab.
    pub title: String,
    /// Reasons not to trust the answer. They come before everything else.
    pub warnings: Vec<String>,
    /// One line on what was played, from [`what_was_played`].
    pub played: String,
    /// The designer's own question or description, which the page shows above the headline.
    pub question: String,
    /// The answer itself, in a sentence or two.
    pub headline: String,
    /// A line or two under the headline, such as how sure the answer is.
    pub details: Vec<String>,
    /// Builds the terminal's tables, given the number of lines that they may take together.
    pub tables: Option<Box<dyn Fn(usize) -> Vec<TextTable> + 'a>>,
    /// Builds the page's charts, where `None` is a chart that does not apply. Called only when a page is
    /// written.
    pub charts: Option<Box<dyn Fn() -> Vec<Option<Markup>> + 'a>>,
    /// The few things that a designer should know besides, the most important first.
    pub highlights: Vec<Highlight>,
    /// Whether the highlights are part of the answer, so that only the tables shrink in a summary that is too tall.
    pub keeps_every_highlight: bool,
    /// Notes on what was skipped or ignored in the input.
    pub input_notes: &'a [String],
    pub next: Option<NextStep>,
    /// Further findings, as paragraphs.
    pub findings: Vec<String>,
    /// Caveats and the method. The last note states the assumptions.
    pub notes: Vec<Note>,
    /// Whether the summary has no limit on its height, and also gives the findings and notes, as for `report --all`.
    pub is_unabridged: bool,
}

/// A labelled line, such as `Length   Half of the games end within 12 turns.`
pub struct Highlight {
    /// A word or two, of at most 11 characters.
    pub label: &'static str,
    pub text: String,
}

/// The one thing that a designer should do next.
pub struct NextStep {
    /// What to do and why. Before a command it ends with a colon, as in `To fix these cards:`.
    pub text: String,
    pub command: Option<String>,
}

/// A caveat on an answer.
pub struct Note {
    pub text: String,
    /// A command that looks further into the matter.
    pub command: Option<String>,
}

impl Answer<'_> {
    /// The warnings, with those notes on the input that undermine the answer.
    fn all_warnings(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter().chain(self.input_notes.iter().filter(|note| undermines_the_result(note)))
    }

    /// The notes on the input that are not among [`Self::all_warnings`].
    fn minor_input_notes(&self) -> Vec<&String> {
        self.input_notes.iter().filter(|note| !undermines_the_result(note)).collect()
    }
}

impl Highlight {
    pub fn new(label: &'static str, text: impl Into<String>) -> Self {
        Self { label, text: text.into() }
    }
}

impl NextStep {
    /// A step that is a command to type.
    pub fn run(text: impl Into<String>, command: String) -> Self {
        Self { text: text.into(), command: Some(command) }
    }

    /// A step that the designer takes by hand.
    pub fn advice(text: impl Into<String>) -> Self {
        Self { text: text.into(), command: None }
    }
}

impl Note {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), command: None }
    }

    /// A note that suggests `command`. Pass `None` if every known remedy is already in use.
    pub fn with_suggestion(text: impl Into<String>, command: Option<String>) -> Self {
        Self { text: text.into(), command }
    }
}
