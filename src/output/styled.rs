//! Text for the terminal, in colour. `cli` prints it through `anstream`, which drops the colours where the output is
//! not a terminal or `NO_COLOR` is set.

use std::fmt;
use std::ops::{Add, AddAssign};

use anstyle::{AnsiColor, Style};

use crate::stats::Verdict;
use crate::wording::sanitize_for_terminal;

pub const HEADLINE: Style = Style::new().bold();
pub const LABEL: Style = AnsiColor::Cyan.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
/// For what is only context: what was played, and a table's headings.
pub const FAINT: Style = Style::new().dimmed();

/// The colour of a verdict, which is the one that the pages give it.
pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Overpowered => AnsiColor::Red.on_default(),
        Verdict::Underpowered => AnsiColor::BrightBlue.on_default(),
        Verdict::Balanced => AnsiColor::Green.on_default(),
        Verdict::Stalled => AnsiColor::Yellow.on_default(),
        Verdict::Unclear => FAINT,
    }
}

/// Text whose only escape codes are our own. Every way to make one removes the control characters of its input, so a
/// card's name can't steer the terminal.
#[derive(Clone, Default)]
pub struct Styled(String);

impl Styled {
    pub fn new(style: Style, text: &str) -> Self {
        Self(format!("{style}{}{style:#}", sanitize_for_terminal(text)))
    }

    /// The pieces with `separator` between them.
    pub fn join(pieces: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        Self(pieces.into_iter().map(|piece| piece.0).collect::<Vec<_>>().join(separator))
    }

    /// An error or a warning as cargo would colour it, with its opening word in bold.
    pub fn diagnostic(text: &str) -> Self {
        let line = |line: &str| match line.split_once(':') {
            Some(("error", rest)) => Self::new(ERROR, "error") + Self::new(HEADLINE, &format!(":{rest}")),
            Some(("warning", rest)) => Self::new(WARNING, "warning") + format!(":{rest}"),
            _ => line.into(),
        };
        Self::join(text.split('\n').map(line), "\n")
    }
}

impl From<&str> for Styled {
    fn from(text: &str) -> Self {
        Self(sanitize_for_terminal(text))
    }
}

impl From<String> for Styled {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Styled>> AddAssign<T> for Styled {
    fn add_assign(&mut self, more: T) {
        self.0 += &more.into().0;
    }
}

impl<T: Into<Styled>> Add<T> for Styled {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self += more;
        self
    }
}

impl fmt::Display for Styled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
