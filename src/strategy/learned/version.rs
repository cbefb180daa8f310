//! Identifies the version of the learning code that trained a model. The version is part of each cached
//! model's key, and `run.json` records it, so models and shards of different versions are never mixed.

use std::fmt;

use crate::game::Conventions;

/// Names the way in which a game's learner behaves. Each method has its own, so that a change to one leaves the stored
/// results of the other as they are. A test pins some games of each, and fails when its revision must change.
pub fn revision(game: Conventions) -> &'static str {
    if game.has_a_tuned_learner { "d3ff0caa" } else { "ac2" }
}

/// The program's version, then `+` and the learner's [`revision`]. The first release had no revision.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct LearnerVersion(String);

impl LearnerVersion {
    pub fn current(game: Conventions) -> Self {
        Self::new(env!("CARGO_PKG_VERSION"), Some(revision(game)))
    }

    pub fn new(version: &str, revision: Option<&str>) -> Self {
        Self(revision.map_or(version.to_owned(), |revision| format!("{version}+{revision}")))
    }

    fn revision(&self) -> Option<&str> {
        self.0.rsplit_once('+').map(|(_, revision)| revision)
    }

    /// Whether this program's training gives the same players as this version's did. If it doesn't, the
    /// games of that version can't be played again.
    pub fn can_train(&self, game: Conventions) -> bool {
        self.revision() == Some(revision(game))
    }
}

impl fmt::Display for LearnerVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
