//! The error type that the whole program uses. An [`Error`] has a cause, the [`Place`] in the user's input
//! that it points at, and a remedy, and is shown in the style of a compiler's diagnostic. [`Errors`] collects
//! several, so that a reader can report every problem in a file at once.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indexmap::IndexSet;

use crate::wording::{counted, shortened};

/// The most errors that are printed together. Any more are only counted.
const ERRORS_SHOWN: usize = 20;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The text of a file or of a command-line flag.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The folder that paths written in this text are relative to.
    pub folder: PathBuf,
    pub origin: Origin,
}

/// Where a text came from, in the cases that deserve a note to the user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Ordinary,
    /// A file that is not Unicode, with the name of the encoding that was guessed for it.
    LegacyEncoding(&'static str),
    /// An assignment to one key that overrides the scenario, as `--set` makes.
    Assignment,
}

impl Source {
    /// A text that doesn't come from a file, so its paths are relative to the working directory.
    pub fn in_memory(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), folder: PathBuf::new(), origin: Origin::Ordinary }
    }
}

/// Where a value was written.
#[derive(Clone, Debug)]
pub enum Place {
    /// A range of bytes in a text.
    Span(Arc<Source>, Range<usize>),
    /// A cell of a spreadsheet. Rows and columns count from 0.
    Cell { sheet: Arc<str>, row: u32, column: u32 },
    /// A whole file on disk.
    File(Arc<Path>),
    /// The whole of something else, such as a flag or a spreadsheet's tab, by its name.
    Whole(Arc<str>),
}

impl Place {
    pub fn whole(name: impl fmt::Display) -> Self {
        Self::Whole(name.to_string().into())
    }

    /// The path, if the place is a whole file.
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Whether `other` is this same value, or a part of it.
    pub fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Span(source, span), Self::Span(other, part)) => {
                Arc::ptr_eq(source, other) && span.start <= part.start && part.end <= span.end
            }
            (Self::Cell { .. }, Self::Cell { .. }) => self.to_string() == other.to_string(),
            _ => false,
        }
    }

    pub fn origin(&self) -> Origin {
        if let Self::Span(source, _) = self { source.origin } else { Origin::Ordinary }
    }

    /// The folder that a path written at this place is relative to.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Span(source, _) => &source.folder,
            _ => Path::new(""),
        }
    }

    /// A new error that points at this place.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(cause).at(self)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Span(source, span) => write!(f, "{}:{}", source.name, line_of(&source.text, span.start).0),
            Self::Cell { sheet, row, column } => {
                write!(f, "{sheet}, cell {}{} (row {1})", column_letters(*column), row + 1)
            }
            Self::File(path) => path.display().fmt(f),
            Self::Whole(name) => f.write_str(name),
        }
    }
}

/// A spreadsheet's name for a column that is counted from 0: `A` to `Z`, then `AA` and so on.
pub fn column_letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}

/// The line that holds byte `offset`: its number, counted from 1, and its range of bytes.
fn line_of(text: &str, offset: usize) -> (usize, Range<usize>) {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let end = before.len() + after.iter().position(|&byte| byte == b'\n').unwrap_or(after.len());
    (1 + before.iter().filter(|&&byte| byte == b'\n').count(), start..end)
}

/// An error for the user to read. The details are boxed to keep every `Result` small.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    cause: String,
    place: Option<Place>,
    remedy: Option<String>,
    context: Vec<String>,
    kind: ErrorKind,
    /// After an error in a script, the TOML of a scenario that replays the game in which it happened.
    replay_scenario: Option<String>,
    /// Other errors that were found while reading the same input.
    others: Vec<Error>,
}

/// The kinds of error that callers treat differently, for example by exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ErrorKind {
    #[default]
    BadInput,
    /// An edit that is well formed, but that can't be made to this side.
    ImpossibleChange,
    /// A script went past a limit on its steps, memory or processor time.
    ScriptLimit,
    /// A script's game came out differently when it was played again, so no replay can show the fault.
    Unrepeatable,
    /// The results could not be written.
    FailedWrite,
    /// The results are written, but can't replace the file at this error's place until another program closes
    /// it.
    FileInUse,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    /// The error for a failure to write results, which has its own exit status.
    pub fn write_failed(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("could not write {}: {cause}", path.display()))
            .of_kind(ErrorKind::FailedWrite)
            .help("free some space, or give --out a folder that you may write to; earlier results are whole")
    }

    /// Points at `place`, unless a more exact place is known already.
    pub fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Sets the remedy, which tells the user what to do. Any earlier remedy is replaced.
    pub fn help(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Adds a line of context, such as which side, card or sweep point was being read.
    pub fn note(mut self, context: impl Into<String>) -> Self {
        self.0.context.push(context.into());
        self
    }

    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Attaches the TOML of a scenario that replays the game in which a script failed.
    pub fn with_replay_scenario(mut self, scenario: String) -> Self {
        self.0.replay_scenario = Some(scenario);
        self
    }

    /// The TOML of a scenario that replays the failed game, if one was attached.
    pub fn replay_scenario(&self) -> Option<&str> {
        self.0.replay_scenario.as_deref()
    }

    /// What went wrong, without the place or the remedy.
    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// Formats this error alone, without the others that were found with it.
    fn render(&self) -> String {
        let Details { cause, place, remedy, context, .. } = &*self.0;
        let title = |text: String| Group::with_title(Level::ERROR.primary_title(shortened(&text, 600)));
        let mut report = match place {
            Some(Place::Span(source, span)) => match excerpt(source, span) {
                Some(snippet) => title(cause.clone()).element(snippet),
                None => title(format!("{}:{}: {cause}", source.name, line_of(&source.text, span.start).0)),
            },
            Some(place) => title(format!("{place}: {cause}")),
            None => title(cause.clone()),
        };
        report = report.elements(context.iter().map(|note| Level::NOTE.message(printable(note))));
        report = report.elements(remedy.iter().map(|remedy| Level::HELP.message(printable(remedy))));
        Renderer::plain().render(&[report])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let further = &self.0.others;
        f.write_str(&self.render())?;
        for error in further.iter().take(ERRORS_SHOWN - 1) {
            write!(f, "\n\n{}", error.render())?;
        }
        match 1 + further.len() {
            1 => Ok(()),
            count @ ..=ERRORS_SHOWN => write!(f, "\n\n{} in all.", counted(count, "error")),
            count => write!(f, "\n\nThese are the first {ERRORS_SHOWN} of {}.", counted(count, "error")),
        }
    }
}

impl std::error::Error for Error {}

/// Collects errors, so that the user can fix them all in one round of editing.
#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    pub fn push(&mut self, mut error: Error) {
        let further = std::mem::take(&mut error.0.others);
        self.0.push(error);
        self.0.extend(further);
    }

    /// Returns the value of a result, or collects its error and returns `None`.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.push(error);
                None
            }
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns `Ok` if nothing was collected, and otherwise one error that shows them all. Duplicates are
    /// dropped, and the errors in a spreadsheet's tab are sorted from top to bottom.
    pub fn into_result(mut self) -> Result<()> {
        let mut tabs = IndexSet::new();
        self.0.sort_by_cached_key(|error| match error.place() {
            Some(Place::Cell { sheet, row, column }) => {
                Some((tabs.insert_full(sheet.clone()).0, *row, *column))
            }
            _ => None,
        });
        let mut seen = HashSet::new();
        self.0.retain(|error| seen.insert((error.place().map(Place::to_string), error.0.cause.clone())));
        let mut errors = self.0.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.others = errors.collect();
        Err(first)
    }
}

impl Extend<Error> for Errors {
    fn extend<T: IntoIterator<Item = Error>>(&mut self, errors: T) {
        for error in errors {
            self.push(error);
        }
    }
}

impl IntoIterator for Errors {
    type Item = Error;
    type IntoIter = std::vec::IntoIter<Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Shortens a text and replaces its control characters, so that it is safe to print.
fn printable(text: &str) -> String {
    shortened(text, 600).replace(char::is_control, "\u{fffd}")
}

/// The source line with the span underlined, or `None` if the line is empty or too long to show.
fn excerpt<'a>(
    source: &'a Source,
    span: &Range<usize>,
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let (number, extent) = line_of(&source.text, span.start);
    let line = source.text[extent.clone()].trim_end_matches('\r');
    let within = |offset: usize| offset.saturating_sub(extent.start).min(line.len());
    let mark = within(span.start)..within(span.end);
    line.get(mark.clone()).filter(|_| !line.is_empty() && line.len() <= 300)?;
    Some(
        Snippet::source(line)
            .line_start(number)
            .path(&source.name)
            .annotation(AnnotationKind::Primary.span(mark)),
    )
}
