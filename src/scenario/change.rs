//! Some edits to a side, read once, for code that doesn't know the game's type.

use std::any::Any;
use std::sync::Arc;

use crate::error::Result;
use crate::game::Design;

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
    pub fn read<G: Design>(text: &str) -> Result<Self> {
        let mut change = Self::default();
        for edit in text.split(';').filter(|edit| !edit.trim().is_empty()) {
            change = change.then(&Self::of::<G>(G::read_edit(edit)?));
        }
        Ok(Self { text: text.to_owned(), ..change })
    }

    pub fn of<G: Design>(edit: G::Edit) -> Self {
        Self { text: edit.to_string(), caveat: G::caveat(&edit), edits: vec![Arc::new(edit)] }
    }

    pub fn then(&self, next: &Self) -> Self {
        let separator = if self.text.is_empty() { "" } else { "; " };
        Self {
            text: format!("{}{separator}{}", self.text, next.text),
            caveat: self.caveat.or(next.caveat),
            edits: [&self.edits[..], &next.edits].concat(),
        }
    }

    pub fn make<G: Design>(&self, side: &mut G::Side) -> Result<()> {
        let mut edits = self.edits.iter().map(|edit| edit.downcast_ref().expect("a scenario has one game"));
        edits.try_for_each(|edit| G::edit(side, edit))
    }
}
