//! Some edits to a side, read once, for code that doesn't know the game's type.

use std::any::Any;
use std::sync::Arc;

use crate::error::Result;
use crate::game::{Design, Editing};

#[derive(Clone, Default)]
pub struct Change {
    /// As users would type it; empty for no change.
    pub text: String,
    /// What a reader might mistake about it.
    pub caveat: Option<&'static str>,
    edits: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Change {
    /// The edits are joined by `;`.
    pub fn read(game: impl Design, text: &str) -> Result<Self> {
        let mut change = Self::default();
        for edit in text.split(';').filter(|edit| !edit.trim().is_empty()) {
            change = change.then(&Self::of(game.read_edit(edit)?));
        }
        Ok(Self { text: text.to_owned(), ..change })
    }

    pub fn of<Side: 'static>(edit: Box<dyn Editing<Side>>) -> Self {
        Self { text: edit.to_string(), caveat: edit.caveat(), edits: vec![Arc::new(edit)] }
    }

    pub fn then(&self, next: &Self) -> Self {
        let separator = if self.text.is_empty() { "" } else { "; " };
        Self {
            text: format!("{}{separator}{}", self.text, next.text),
            caveat: self.caveat.or(next.caveat),
            edits: [&self.edits[..], &next.edits].concat(),
        }
    }

    pub fn make<Side: 'static>(&self, side: &mut Side) -> Result<()> {
        self.edits.iter().try_for_each(|edit| {
            edit.downcast_ref::<Box<dyn Editing<Side>>>().expect("a scenario has one game").apply(side)
        })
    }
}
