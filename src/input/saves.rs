//! Tells `--watch` when its input files may have been saved.
//!
//! Files are polled by path. That follows a program that saves by renaming, and works on network drives, which
//! send no events. A new size or time shows at once. A save that keeps both shows in a hash of the contents,
//! which is taken less often, so that the files are seldom open when another program wants to save them.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use xxhash_rust::xxh3::xxh3_128;

use super::limits;

/// The time between two looks at the files' sizes and times.
const POLL: Duration = Duration::from_millis(40);
/// The time between two looks at the files' contents.
const HASH_EVERY: Duration = Duration::from_secs(1);
/// A save is over once no file has changed for this long.
const QUIET: Duration = Duration::from_millis(150);
/// The longer wait while a file is missing: a program may take a file away before it puts the new one there.
const QUIET_WITHOUT_A_FILE: Duration = Duration::from_secs(2);

/// A file's size and modification time; `None` where there is no such file.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().filter(|found| found.is_file()).map(|found| (found.len(), found.modified().ok()))
}

/// A hash of a file's contents; `None` for a file that can't be read or is too large to be an input.
fn hash(path: &Path) -> Option<u128> {
    stamp(path).filter(|(size, _)| *size <= limits::SHEET_BYTES)?;
    Some(xxh3_128(&fs::read(path).ok()?))
}

/// One file, as it was just before it was last read.
struct WatchedFile {
    path: PathBuf,
    stamp: Stamp,
    hash: Option<u128>,
}

impl WatchedFile {
    fn has_new_stamp(&self) -> bool {
        stamp(&self.path) != self.stamp
    }

    /// A file that another program has locked for a moment does not count as changed.
    fn has_new_contents(&self) -> bool {
        hash(&self.path).is_some_and(|hash| Some(hash) != self.hash)
    }
}

/// The files that are watched, as they were just before they were last read.
pub struct WatchedFiles {
    files: Vec<WatchedFile>,
    /// When the files' contents were last found to be unchanged.
    last_hashed: Cell<Instant>,
}

impl WatchedFiles {
    /// Notes the present state of files that are about to be read.
    pub fn from_now(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let files =
            paths.into_iter().map(|path| WatchedFile { stamp: stamp(&path), hash: hash(&path), path });
        Self { files: files.collect(), last_hashed: Cell::new(Instant::now()) }
    }

    /// Every watched path, whether or not a file is there.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|file| &file.path)
    }

    /// The watched paths at which there was a file.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.stamp.is_some()).map(|file| file.path.as_path())
    }

    /// The files that have been saved, made or removed. This reads every other file.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        let changed = self.files.iter().filter(|file| file.has_new_stamp() || file.has_new_contents());
        changed.map(|file| file.path.as_path())
    }

    /// Whether any file has been saved. This is cheap enough to poll, and may see a save a second late.
    pub fn has_any_changed(&self) -> bool {
        if self.last_hashed.get().elapsed() < HASH_EVERY {
            return self.files.iter().any(WatchedFile::has_new_stamp);
        }
        let has_changed = self.changed().next().is_some();
        if !has_changed {
            self.last_hashed.set(Instant::now());
        }
        has_changed
    }

    /// Waits until a file is saved, or until `gives_up` returns true.
    pub fn wait_for_save(&self, gives_up: impl Fn() -> bool) {
        while !self.has_any_changed() && !gives_up() {
            sleep(POLL);
        }
    }

    /// Waits until a save that has begun is over, or until `gives_up` returns true.
    pub fn wait_for_quiet(&self, gives_up: impl Fn() -> bool) {
        let mut last = Vec::new();
        let mut since = Instant::now();
        while !gives_up() {
            let now: Vec<Stamp> = self.paths().map(|path| stamp(path)).collect();
            let is_one_gone =
                self.files.iter().zip(&now).any(|(file, now)| file.stamp.is_some() && now.is_none());
            let quiet = if is_one_gone { QUIET_WITHOUT_A_FILE } else { QUIET };
            if now != last {
                last = now;
                since = Instant::now();
            } else if since.elapsed() >= quiet {
                return;
            }
            sleep(POLL);
        }
    }
}
