//! A folder that a study writes to: its lock, and replacing its files without losing any.
//!
//! Only a file that is byte for byte as we wrote it is ever replaced. An input, or a file that was never
//! ours, is refused before the first game. Anything else that is in the way is kept under another name.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::written::{Fingerprint, Hashing, RECORD, Written};
use super::{Monitor, Stop};
use crate::error::{Error, Place, Result};

pub const LOCK: &str = ".evenhand.lock";
pub const STAGED: &str = ".evenhand-staged-";

/// A file that is made from a study's results.
pub struct ResultFile<T> {
    pub name: &'static str,
    pub write: fn(&T, &mut dyn Write) -> io::Result<()>,
}

/// Where a file came from, as far as can be told without the record, which older versions didn't keep.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It is just as we wrote it.
    Ours,
    /// We wrote a file of this name, but it may have changed since.
    OnceOurs,
    Foreign,
}

/// What a study asks of a folder.
pub struct Claim<'a> {
    pub path: &'a Path,
    /// The files that it may write.
    pub names: Vec<&'a str>,
    /// The files that it reads.
    pub inputs: &'a [PathBuf],
}

/// A folder that this process holds the lock on.
pub struct Folder<'a> {
    pub path: PathBuf,
    monitor: &'a dyn Monitor,
    inputs: Vec<PathBuf>,
    record: Written,
    /// The contents that may be replaced.
    ours: HashMap<String, Fingerprint>,
    _lock: File,
}

/// Files that are written in full under other names, to be renamed together. Dropping it removes them.
#[derive(Default)]
pub struct Staging(Vec<StagedFile>);

struct StagedFile {
    name: String,
    temporary: TempPath,
    fingerprint: Fingerprint,
}

impl<'a> Folder<'a> {
    /// Makes the folder if need be, and takes its lock. `recognise` is asked about each file in the way that
    /// the record doesn't vouch for; for a name that we have never written without a record, it is `Foreign`.
    pub fn claim(
        claim: &Claim,
        recognise: impl Fn(&str, &Written) -> Origin,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let path = claim.path;
        let inputs: Vec<PathBuf> = claim.inputs.iter().flat_map(|input| input.canonicalize()).collect();
        if !path.join(LOCK).exists() {
            // So that not even a lock is left behind in a folder that isn't ours.
            survey(claim, &inputs, &recognise)?;
        }
        let lock = lock(path, monitor)?;
        let (record, ours) = survey(claim, &inputs, &recognise)?;
        Ok(Self { path: path.to_owned(), monitor, inputs, record, ours, _lock: lock })
    }

    /// [`Self::claim`], for files that we have never written without a record.
    pub fn claim_for<T>(
        path: &Path,
        files: &[ResultFile<T>],
        inputs: &[PathBuf],
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let names = files.iter().map(|file| file.name).collect();
        Self::claim(&Claim { path, names, inputs }, |_, _| Origin::Foreign, monitor)
    }

    pub fn stage(
        &self,
        staging: &mut Staging,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let stage = || {
            if path.is_dir() {
                return Err(io::Error::other("a folder of that name is in the way"));
            }
            // Made by `File`, as tempfile's own would be readable by their owner alone.
            let staged =
                tempfile::Builder::new().prefix(STAGED).make_in(&self.path, |path| File::create_new(path))?;
            let mut out = BufWriter::with_capacity(1 << 16, Hashing::new(staged.as_file()));
            write(&mut out)?;
            let fingerprint = out.into_inner()?.fingerprint();
            staged.as_file().sync_all()?;
            Ok(StagedFile { name: name.to_owned(), temporary: staged.into_temp_path(), fingerprint })
        };
        staging.0.push(stage().map_err(|cause| Error::writing(&path, cause))?);
        Ok(())
    }

    /// Stages all of `files`, even after the study was cancelled.
    pub fn stage_all<T>(&self, files: &[ResultFile<T>], results: &T) -> Result<Staging> {
        let mut staging = Staging::default();
        for file in files {
            self.stage(&mut staging, file.name, |out| (file.write)(results, out))?;
        }
        Ok(staging)
    }

    /// [`Self::publish`], unless the study was cancelled while the files were being made.
    pub fn publish_unless_cancelled(&mut self, staging: Staging) -> Result<(), Stop> {
        self.monitor.stop_if_cancelled()?;
        Ok(self.publish(staging)?)
    }

    /// Puts the staged files in place, in their order, and records them as ours.
    pub fn publish(&mut self, mut staging: Staging) -> Result<()> {
        let staged = staging.0.iter().map(|file| (file.name.clone(), file.fingerprint.clone()));
        self.record.files.extend(staged);
        self.stage(&mut staging, RECORD, |out| self.record.write(out))?;
        // The record goes first: after a crash between renames, no file of ours is taken for a stranger's.
        staging.0.rotate_right(1);
        self.publish_unrecorded(staging)
    }

    /// For files that can be recognised without the record, such as checkpoints.
    pub fn publish_unrecorded(&mut self, staging: Staging) -> Result<()> {
        for file in &staging.0 {
            if !self.is_ours(&file.name) && !self.holds(&file.name, &file.fingerprint) {
                self.keep(&file.name, "may hold changes of yours")?;
            }
        }
        for StagedFile { name, temporary, fingerprint } in staging.0 {
            let path = self.path.join(&name);
            temporary.persist(&path).map_err(|failure| Error::writing(&path, failure.error))?;
            self.ours.insert(name, fingerprint);
        }
        // Makes the renames last through a power cut, on systems where a folder can be opened.
        drop(File::open(&self.path).and_then(|folder| folder.sync_all()));
        Ok(())
    }

    /// Takes away a file that no longer belongs with the results.
    pub fn retire(&mut self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if is_among(&path, &self.inputs) {
            Ok(())
        } else if self.is_ours(name) {
            fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))
        } else {
            self.keep(name, "may hold changes of yours")
        }
    }

    /// Renames any file of this name, as `cards.csv` to `cards.kept-1.csv`, and tells the user.
    pub fn keep(&self, name: &str, because: &str) -> Result<()> {
        let path = self.path.join(name);
        if !is_in_the_way(&path) {
            return Ok(());
        }
        let ending = path.extension().unwrap_or_default().display();
        let mut names = (1u64..).map(|number| path.with_extension(format!("kept-{number}.{ending}")));
        let kept = names.find(|kept| kept.symlink_metadata().is_err()).expect("a folder's names are finite");
        fs::rename(&path, &kept).map_err(|cause| Error::writing(&kept, cause))?;
        self.monitor.warn(&format!("{} {because}, so it is kept as {}", path.display(), kept.display()));
        Ok(())
    }

    fn is_ours(&self, name: &str) -> bool {
        let known = self.ours.get(name).or(self.record.files.get(name));
        known.is_some_and(|fingerprint| self.holds(name, fingerprint))
    }

    fn holds(&self, name: &str, fingerprint: &Fingerprint) -> bool {
        Fingerprint::of_file(&self.path.join(name)).as_ref() == Some(fingerprint)
    }
}

fn is_in_the_way(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_dir())
}

fn is_among(path: &Path, canonical: &[PathBuf]) -> bool {
    path.canonicalize().is_ok_and(|path| canonical.contains(&path))
}

/// The folder's record, and those of the claimed files that are as we wrote them.
fn survey(
    claim: &Claim,
    inputs: &[PathBuf],
    recognise: impl Fn(&str, &Written) -> Origin,
) -> Result<(Written, HashMap<String, Fingerprint>)> {
    let mut ours = HashMap::new();
    let record = Written::read(claim.path);
    if record.is_some() {
        ours.extend(Fingerprint::of_file(&claim.path.join(RECORD)).map(|found| (RECORD.to_owned(), found)));
    }
    let record = record.unwrap_or_default();
    for &name in &claim.names {
        let path = claim.path.join(name);
        if !is_in_the_way(&path) {
            continue;
        }
        let at = Place::whole(path.display());
        if is_among(&path, inputs) {
            return Err(at
                .error("this file is an input, and would be overwritten by the results")
                .help("give --out another folder, or rename the file"));
        }
        let found = Fingerprint::of_file(&path);
        let is_as_recorded = found.is_some() && found.as_ref() == record.files.get(name);
        match if is_as_recorded { Origin::Ours } else { recognise(name, &record) } {
            Origin::Ours => ours.extend(found.map(|found| (name.to_owned(), found))),
            Origin::Foreign if !record.lists(name) => {
                return Err(at
                    .error("evenhand did not write this file, and won't overwrite it")
                    .help("move it away, or give --out another folder"));
            }
            Origin::OnceOurs | Origin::Foreign => {}
        }
    }
    Ok((record, ours))
}

fn lock(path: &Path, monitor: &dyn Monitor) -> Result<File> {
    let failed = |cause: io::Error| Error::writing(path, cause);
    fs::create_dir_all(path).map_err(failed)?;
    // Windows can't lock a handle that is open only for appending.
    let lock = File::options().read(true).write(true).create(true).truncate(false).open(path.join(LOCK));
    let lock = lock.map_err(failed)?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            return Err(Place::whole(path.display())
                .error("this folder is locked: another evenhand is writing to it")
                .help("wait for it to finish, or give --out another folder"));
        }
        // Some network file systems have no locks, and batch jobs run on them.
        Err(TryLockError::Error(cause)) => monitor.warn(&format!(
            "{} can't be locked ({cause}), so see that no other evenhand writes to it",
            path.display()
        )),
    }
    // What a killed study had staged.
    for entry in fs::read_dir(path).map_err(failed)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGED) {
            drop(fs::remove_file(entry.path()));
        }
    }
    Ok(lock)
}
