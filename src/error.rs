//! The one error type: a cause, the place that it points at, and a remedy.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indexmap::IndexSet;

use crate::wording::{counted, shortened};

const ERRORS_SHOWN: usize = 20;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The text of a file or of a command-line flag.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// What the paths written in this text are relative to.
    pub folder: PathBuf,
    pub origin: Origin,
}

/// What is worth a note about where a text came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Ordinary,
    /// A file that is not UTF-8, and so may be garbled.
    Windows1252,
    /// One key, laid over a scenario.
    Assignment,
}

impl Source {
    /// A text that is no file, so its paths are relative to the working directory.
    pub fn loose(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), folder: PathBuf::new(), origin: Origin::Ordinary }
    }
}

/// Where a value was written.
#[derive(Clone, Debug)]
pub enum Place {
    Span(Arc<Source>, Range<usize>),
    /// Rows and columns count from 0.
    Cell {
        sheet: Arc<str>,
        row: u32,
        column: u32,
    },
    /// All of a file on disk.
    File(Arc<Path>),
    /// All of anything else, such as a flag or a tab.
    Whole(Arc<str>),
}

impl Place {
    pub fn whole(name: impl fmt::Display) -> Self {
        Self::Whole(name.to_string().into())
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Whether `other` is this very value or a part of it.
    pub fn holds(&self, other: &Self) -> bool {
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

    pub fn folder(&self) -> &Path {
        match self {
            Self::Span(source, _) => &source.folder,
            _ => Path::new(""),
        }
    }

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

pub fn column_letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}

/// The number and extent of the line that holds byte `offset`.
fn line_of(text: &str, offset: usize) -> (usize, Range<usize>) {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let end = before.len() + after.iter().position(|&byte| byte == b'\n').unwrap_or(after.len());
    (1 + before.iter().filter(|&&byte| byte == b'\n').count(), start..end)
}

#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    cause: String,
    place: Option<Place>,
    remedy: Option<String>,
    context: Vec<String>,
    kind: ErrorKind,
    /// A scenario that plays the game in which a script went wrong.
    game: Option<String>,
    /// Others that were found in the same reading.
    further: Vec<Error>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ErrorKind {
    #[default]
    BadInput,
    /// A change that is well formed, but that this side can't take.
    ImpossibleChange,
    FailedWrite,
    /// The results are written, but wait for the file at this error's place to be closed.
    FileInUse,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    /// A failure to write results, which has its own exit status.
    pub fn writing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("could not write {}: {cause}", path.display()))
            .of_kind(ErrorKind::FailedWrite)
            .help("free some space, or give --out a folder that you may write to; earlier results are whole")
    }

    /// Points at `place`, unless a more exact place is known already.
    pub fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    pub fn help(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Says which side, card or sweep point was being read.
    pub fn note(mut self, context: impl Into<String>) -> Self {
        self.0.context.push(context.into());
        self
    }

    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub fn in_game(mut self, scenario: String) -> Self {
        self.0.game = Some(scenario);
        self
    }

    pub fn game(&self) -> Option<&str> {
        self.0.game.as_deref()
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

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
        let further = &self.0.further;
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

/// Gathers errors, so that one round of editing can mend them all.
#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    pub fn push(&mut self, mut error: Error) {
        let further = std::mem::take(&mut error.0.further);
        self.0.push(error);
        self.0.extend(further);
    }

    /// The value, or else `None` with the error gathered.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One error that shows them all: each once, and those of a tab from top to bottom.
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
        first.0.further = errors.collect();
        Err(first)
    }
}

impl Extend<Error> for Errors {
    fn extend<T: IntoIterator<Item = Error>>(&mut self, errors: T) {
        errors.into_iter().for_each(|error| self.push(error));
    }
}

impl IntoIterator for Errors {
    type Item = Error;
    type IntoIter = std::vec::IntoIter<Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

fn printable(text: &str) -> String {
    shortened(text, 600).replace(char::is_control, "\u{fffd}")
}

/// The line with the span marked, where it is short enough to be worth showing.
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
