//! A sequence of edits to a side, with the game's type erased. The key `change` is parsed into a [`Change`],
//! and `tune` combines changes without knowing which game they belong to.

use std::any::Any;
use std::sync::Arc;

use crate::error::Result;
use crate::game::{GameConfig, SideEdit};

/// Parsed edits that are applied to a side in order. The default changes nothing.
#[derive(Clone, Default)]
pub struct Change {
    /// The change as a user would type it, which is empty for no change.
    pub text: String,
    /// A warning about how the change could be misunderstood, from the first edit that has one.
    pub caveat: Option<&'static str>,
    /// Each edit is a `Box<dyn Editing<Side>>` for the game's type of side.
    edits: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Change {
    /// Parses edits that are separated by `;`.
    pub fn read(game: &impl GameConfig, text: &str) -> Result<Self> {
        let mut change = Self::default();
        for edit in text.split(';').filter(|edit| !edit.trim().is_empty()) {
            change = change.then(&Self::from_edit(game.read_edit(edit)?));
        }
        Ok(Self { text: text.to_owned(), ..change })
    }

    pub fn from_edit<Side: 'static>(edit: Box<dyn SideEdit<Side>>) -> Self {
        Self { text: edit.to_string(), caveat: edit.caveat(), edits: vec![Arc::new(edit)] }
    }

    /// This change followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let separator = if self.text.is_empty() { "" } else { "; " };
        Self {
            text: format!("{}{separator}{}", self.text, next.text),
            caveat: self.caveat.or(next.caveat),
            edits: [&self.edits[..], &next.edits].concat(),
        }
    }

    /// Applies the edits in order. Panics if they were read for another game.
    pub fn apply<Side: 'static>(&self, side: &mut Side) -> Result<()> {
        self.edits.iter().try_for_each(|edit| {
            edit.downcast_ref::<Box<dyn SideEdit<Side>>>().expect("a scenario has one game").apply(side)
        })
    }
}
