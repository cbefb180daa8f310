//! Identifies the version of the learning code that trained a model. The version is part of each cached
//! model's key, and `run.json` records it, so models and shards of different versions are never mixed.

use std::fmt;

/// A hash of the models that a short training gives, and of the games that they play. A test recomputes the
/// hash, so this constant must change whenever the learner's behaviour does.
pub const REVISION: &str = "d3ff0caa";

/// The program's version, then `+` and the learner's [`REVISION`]. The first release had no revision.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct LearnerVersion(String);

impl LearnerVersion {
    pub fn current() -> Self {
        Self::new(env!("CARGO_PKG_VERSION"), Some(REVISION))
    }

    pub fn new(version: &str, revision: Option<&str>) -> Self {
        Self(revision.map_or(version.to_owned(), |revision| format!("{version}+{revision}")))
    }

    fn revision(&self) -> Option<&str> {
        self.0.rsplit_once('+').map(|(_, revision)| revision)
    }

    /// Whether this program's training gives the same players as this version's did. If it doesn't, the
    /// games of that version can't be played again.
    pub fn can_train(&self) -> bool {
        self.revision() == Some(REVISION)
    }
}

impl fmt::Display for LearnerVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
