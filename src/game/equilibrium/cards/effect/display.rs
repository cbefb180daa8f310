//! Prints an effect in the card language, as a designer would type it.
//!
//! Card listings and replays show this form. `words.rs` gives the plain English form.

use std::fmt;

use super::{Action, Amount, Clause, Duration, Effect, Filter, Subject, WHO_WORDS, words};
use crate::wording::counted;

/// Prints the effect in a form that parses back to the same effect.
impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let limits = [
            self.must.then(|| "must".to_owned()),
            self.uses.map(words::uses_in_words),
            (self.spend > 0).then(|| format!("spend {}", self.spend)),
            self.condition.as_ref().map(|condition| format!("if {}", condition.text)),
        ];
        let limits: Vec<String> = limits.into_iter().flatten().collect();
        if !limits.is_empty() {
            write!(f, "{}: ", limits.join(", "))?;
        }
        f.write_str(&self.clauses.iter().map(Clause::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Subject { who, filter }) = &self.subject {
            if let Some(word) = filter.word() {
                write!(f, "{word} ")?;
            }
            write!(f, "{} ", WHO_WORDS[*who as usize].0)?;
        }
        f.write_str(self.action.verb())?;
        match &self.action {
            Action::Change(_, amount) | Action::Lead(amount) => write!(f, " {}", amount.text_with_sign())?,
            Action::Strike(amount) | Action::Draw(amount) | Action::Discard(amount) => {
                write!(f, " {amount}")?
            }
            Action::Health(more) => write!(f, " {more:+}")?,
            _ => {}
        }
        if let Some(duration) = self.duration {
            write!(f, " {duration}")?;
        }
        if let Some(turns) = self.delay {
            write!(f, " in {}", counted(turns, "turn"))?;
        }
        if let Some(condition) = &self.condition {
            write!(f, " if {}", condition.text)?;
        }
        Ok(())
    }
}

impl Filter {
    /// The filter as it is typed, or `None` where no word stands before the [`super::Who`].
    pub(super) fn word(&self) -> Option<&str> {
        match self {
            Self::Any => None,
            Self::Other => Some("other"),
            Self::Wounded => Some("wounded"),
            Self::Tag { name, .. } => Some(name),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(amount) => write!(f, "{amount}"),
            Self::Computed { number, .. } => write!(f, "({})", number.text),
        }
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Turns(turns) => write!(f, "for {}", counted(turns, "turn")),
            Self::ForGood => f.write_str("for good"),
        }
    }
}

impl Clause {
    /// The action and duration as they are typed, with `amount` in place of the written amount.
    pub fn text_with_amount(&self, amount: i32) -> String {
        let amount = match self.action {
            Action::Change(..) | Action::Lead(_) => format!(" {amount:+}"),
            _ => self.action.amount().map_or(String::new(), |_| format!(" {amount}")),
        };
        let duration = self.duration.map_or(String::new(), |duration| format!(" {duration}"));
        format!("{}{amount}{duration}", self.action.verb())
    }
}

impl Amount {
    /// The amount as it is typed, with a leading `+` or `-`.
    fn text_with_sign(&self) -> String {
        match self {
            Self::Fixed(amount) => format!("{amount:+}"),
            Self::Computed { sign, .. } => format!("{}{self}", if *sign < 0 { '-' } else { '+' }),
        }
    }
}
