//! File operations that wait for another program to let go of a file.
//!
//! On Windows a file can't be renamed, replaced or removed while a virus scanner, an indexer or a backup has it
//! open, which is usually for a moment just after it was written. Other systems need no second attempt.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

/// The pauses between attempts, in milliseconds.
const PAUSES: &[u64] = if cfg!(windows) { &[10, 20, 50, 100, 200, 400, 600, 600] } else { &[] };

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    with_retries(|| fs::rename(from, to))
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    with_retries(|| fs::remove_file(path))
}

pub fn open(path: &Path) -> io::Result<File> {
    with_retries(|| File::open(path))
}

fn with_retries<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for &pause in PAUSES {
        match attempt() {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}
