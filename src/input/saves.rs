//! Tells when files are saved.
//!
//! It looks each up by its path, and opens none. So it follows a program that saves by renaming, is never in that
//! program's way, and works on network drives, which send no events.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

const POLL: Duration = Duration::from_millis(40);
/// A save is over once nothing has changed for so long.
const QUIET: Duration = Duration::from_millis(150);
/// A program may take a file away before it puts the new one there.
const QUIET_WITHOUT_A_FILE: Duration = Duration::from_secs(2);

/// A file's size and time; `None` where there is no such file.
type Stamp = Option<(u64, Option<SystemTime>)>;

/// Files, as they were when they were last read.
#[derive(Default)]
pub struct Saves(Vec<(PathBuf, Stamp)>);

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().filter(|found| found.is_file()).map(|found| (found.len(), found.modified().ok()))
}

impl Saves {
    /// For files that are about to be read.
    pub fn from_now(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|(path, _)| path)
    }

    /// Those that were there.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(_, then)| then.is_some()).map(|(path, _)| path.as_path())
    }

    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(path, then)| stamp(path) != *then).map(|(path, _)| path.as_path())
    }

    pub fn has_any_changed(&self) -> bool {
        self.changed().next().is_some()
    }

    pub fn wait_for_one(&self, gives_up: impl Fn() -> bool) {
        while !self.has_any_changed() && !gives_up() {
            sleep(POLL);
        }
    }

    /// Until a save that has begun is over.
    pub fn wait_for_quiet(&self, gives_up: impl Fn() -> bool) {
        let (mut last, mut since) = (Vec::new(), Instant::now());
        while !gives_up() {
            let now: Vec<Stamp> = self.paths().map(|path| stamp(path)).collect();
            let is_one_gone = self.0.iter().zip(&now).any(|((_, then), now)| then.is_some() && now.is_none());
            if now != last {
                (last, since) = (now, Instant::now());
            } else if since.elapsed() >= if is_one_gone { QUIET_WITHOUT_A_FILE } else { QUIET } {
                return;
            }
            sleep(POLL);
        }
    }
}
