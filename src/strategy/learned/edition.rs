//! Which code taught a player. It is part of a stored player's key, and `run.json` records it.

use std::fmt;

/// A hash of the players that a little practice gives, and of their games. A test works it out again, so it
/// changes whenever they do.
pub const REVISION: &str = "d3ff0caa";

/// The program's version, `+` and the revision. The first release had no revision.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Edition(String);

impl Edition {
    pub fn current() -> Self {
        Self::new(env!("CARGO_PKG_VERSION"), Some(REVISION))
    }

    pub fn new(version: &str, revision: Option<&str>) -> Self {
        Self(revision.map_or(version.to_owned(), |revision| format!("{version}+{revision}")))
    }

    fn revision(&self) -> Option<&str> {
        self.0.rsplit_once('+').map(|(_, revision)| revision)
    }

    /// Whether practice would give the same players again.
    pub fn can_practise(&self) -> bool {
        self.revision() == Some(REVISION)
    }

    /// Its experts make the move that their network scores highest, whatever that is.
    pub fn is_first(&self) -> bool {
        self.revision().is_none()
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
