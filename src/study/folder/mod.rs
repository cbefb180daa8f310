//! The folder that a study writes to: its lock, and replacing its files without losing any.
//!
//! A study claims the folder before its first game, stages each result under a temporary name, and then
//! publishes them all together. Only a file that is byte for byte as the manifest lists it is ever replaced.
//! An input, or a file that the manifest does not list, is refused at the claim. Anything else that is in the
//! way is kept under another name.

pub mod manifest;
pub mod replacement;
pub mod result_writer;
mod retry;
pub mod run_folder;
pub mod stored_players;
pub mod workbook;

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{Monitor, Stop};
use crate::error::{Error, Place, Result};
use crate::results::{self, RUN, UNFINISHED};
use manifest::{Fingerprint, HashingWriter, MANIFEST_FILE, Manifest};
use replacement::{PLAN_FILE, ReplacedFile, Replacement, kept_name, kept_warning};
use result_writer::{ResultWriter, TableShape};
use stored_players::remove_spare_players;
use workbook::{CsvFile, WORKBOOK, is_csv};

pub const LOCK_FILE: &str = ".evenhand.lock";
/// The start of the name of every staged file.
pub const STAGED_PREFIX: &str = ".evenhand-staged-";
/// The usual reason, in a warning, for keeping a file under another name.
const MAY_BE_EDITED: &str = "may hold changes of yours";

/// A file that is made from a study's results.
pub struct ResultFile<T> {
    pub name: &'static str,
    pub write: fn(&T, &mut ResultWriter) -> io::Result<()>,
}

/// What a study asks of a folder.
pub struct Claim<'a> {
    pub path: &'a Path,
    /// The names of the files that the study may write. A CSV file brings the workbook with it.
    pub names: Vec<&'a str>,
    /// The files that the study reads, which must not be replaced.
    pub inputs: &'a [PathBuf],
}

/// A result folder that this process holds the lock on. Dropping it releases the lock.
pub struct Folder<'a> {
    pub path: PathBuf,
    monitor: &'a dyn Monitor,
    /// The study's inputs, as canonical paths.
    inputs: Vec<PathBuf>,
    manifest: Manifest,
    /// Contents that may be replaced besides those in the manifest, such as a checkpoint's, by file name.
    ours: HashMap<String, Fingerprint>,
    _lock: File,
}

/// Files that are written in full under temporary names, to be renamed together. Dropping it removes them.
#[derive(Default)]
pub struct Staging {
    files: Vec<StagedFile>,
    /// Files that do not belong with the new results, and are removed when those are published.
    pub retired: Vec<&'static str>,
    /// If set, the files that are replaced are all kept under other names, and this is the reason that the
    /// warning gives.
    pub reason_to_keep_replaced: Option<&'static str>,
}

/// A complete file under a temporary name, with the `name` that it will get.
struct StagedFile {
    name: String,
    temporary: TempPath,
    fingerprint: Fingerprint,
    shape: Option<TableShape>,
}

impl<'a> Folder<'a> {
    /// Makes the folder if need be, and takes its lock. Refuses a folder in which a claimed name belongs to an
    /// input, or to a file that the manifest does not list.
    pub fn claim(claim: &Claim, monitor: &'a dyn Monitor) -> Result<Self> {
        let path = claim.path;
        let inputs: Vec<PathBuf> = claim.inputs.iter().flat_map(|input| input.canonicalize()).collect();
        if !path.join(LOCK_FILE).exists() {
            // So that not even a lock is left behind in a folder that isn't ours.
            check_claim(claim, &inputs)?;
        }
        let lock = lock(path, monitor)?;
        if let Some(waiting) = Replacement::waiting_in(path) {
            waiting.carry_out(path, monitor)?;
            monitor.warn(&format!("the results that were waiting in {} are now in place", path.display()));
        }
        remove_staged(path)?;
        let (manifest, ours) = check_claim(claim, &inputs)?;
        Ok(Self { path: path.to_owned(), monitor, inputs, manifest, ours, _lock: lock })
    }

    /// Claims a folder for the names of `files`, as [`Self::claim`] does.
    pub fn claim_for<T>(
        path: &Path,
        files: &[ResultFile<T>],
        inputs: &[PathBuf],
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let names = files.iter().map(|file| file.name).collect();
        Self::claim(&Claim { path, names, inputs }, monitor)
    }

    /// Puts in place the files that an earlier command had to leave waiting, and gives their names.
    pub fn finish_waiting(path: &Path, monitor: &dyn Monitor) -> Result<Vec<String>> {
        if !path.join(PLAN_FILE).exists() {
            return Ok(Vec::new());
        }
        let _lock = lock(path, monitor)?;
        let Some(waiting) = Replacement::waiting_in(path) else { return Ok(Vec::new()) };
        waiting.carry_out(path, monitor)?;
        let new =
            waiting.files.into_iter().filter(|file| file.staged.is_some() && file.name != MANIFEST_FILE);
        Ok(new.map(|file| file.name).collect())
    }

    /// Writes one file under a temporary name, and adds it to `staging`.
    pub fn stage(
        &self,
        staging: &mut Staging,
        name: &str,
        write: impl FnMut(&mut ResultWriter) -> io::Result<()>,
    ) -> Result<()> {
        staging.files.push(self.write_staged(name, write)?);
        Ok(())
    }

    /// Writes one file under a temporary name, and syncs it to disk. On a full disk the spare players are
    /// removed to make room, and `write` is called again.
    fn write_staged(
        &self,
        name: &str,
        mut write: impl FnMut(&mut ResultWriter) -> io::Result<()>,
    ) -> Result<StagedFile> {
        let path = self.path.join(name);
        let mut stage = || {
            if path.is_dir() {
                return Err(io::Error::other("a folder of that name is in the way"));
            }
            let staged = create_staged_file(&self.path)?;
            let mut out = BufWriter::with_capacity(1 << 16, HashingWriter::new(staged.as_file()));
            let mut writer = ResultWriter::new(&mut out);
            write(&mut writer)?;
            let shape = writer.shape;
            let fingerprint = out.into_inner()?.fingerprint();
            staged.as_file().sync_all()?;
            Ok(StagedFile { name: name.to_owned(), temporary: staged.into_temp_path(), fingerprint, shape })
        };
        let staged = stage().or_else(|cause| match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded if remove_spare_players(&self.path) => {
                stage()
            }
            _ => Err(cause),
        });
        staged.map_err(|cause| Error::write_failed(&path, cause))
    }

    /// Stages all of `files`, even after the study was cancelled.
    pub fn stage_all<T>(&self, files: &[ResultFile<T>], results: &T) -> Result<Staging> {
        let mut staging = Staging::default();
        for file in files {
            self.stage(&mut staging, file.name, |out| (file.write)(results, out))?;
        }
        Ok(staging)
    }

    /// Publishes the staged files, unless the study was cancelled while they were being made.
    pub fn publish_unless_cancelled(&mut self, staging: Staging) -> Result<(), Stop> {
        self.monitor.stop_if_cancelled()?;
        Ok(self.publish(staging)?)
    }

    /// Puts the staged files in place, all or none, and lists them in the manifest. If that changes a CSV file,
    /// the workbook is replaced along with it.
    pub fn publish(&mut self, staging: Staging) -> Result<()> {
        let Staging { mut files, mut retired, reason_to_keep_replaced } = staging;
        let mut manifest = self.manifest.clone();
        retired.retain(|name| !is_among(&self.path.join(name), &self.inputs));
        for file in &mut files {
            manifest.record(&file.name, &file.fingerprint, file.shape.take());
        }
        if files.iter().any(|file| is_csv(&file.name)) {
            let workbook = self.stage_workbook(&manifest, &files, &retired)?;
            manifest.record(WORKBOOK, &workbook.fingerprint, None);
            files.push(workbook);
        }
        files.insert(0, self.write_staged(MANIFEST_FILE, |out| manifest.write(out))?);

        let replaced = files.iter().map(|file| ReplacedFile {
            name: file.name.clone(),
            staged: file.temporary.file_name().map(|name| name.to_string_lossy().into_owned()),
            ours: match reason_to_keep_replaced {
                Some(_) if ![MANIFEST_FILE, WORKBOOK].contains(&&*file.name) => Vec::new(),
                _ => self.ours(&file.name).chain([file.fingerprint.clone()]).collect(),
            },
        });
        let retired = retired.into_iter().map(|name| ReplacedFile {
            name: name.to_owned(),
            staged: None,
            ours: self.ours(name).collect(),
        });
        let replacement = Replacement {
            files: replaced.chain(retired).collect(),
            kept_because: reason_to_keep_replaced.unwrap_or(MAY_BE_EDITED).to_owned(),
        };
        self.put_in_place(
            self.write_staged(PLAN_FILE, |out| Ok(serde_json::to_writer(out, &replacement)?))?,
        )?;
        // With the plan saved, the staged files must outlast a failure, for the next command to put in place.
        for file in &mut files {
            file.temporary.disable_cleanup(true);
        }
        replacement.carry_out(&self.path, self.monitor)?;
        self.sync();
        self.ours.extend(files.into_iter().map(|file| (file.name, file.fingerprint)));
        self.manifest = manifest;
        Ok(())
    }

    /// Stages the workbook of the CSV files that the folder will hold once `staged` is published.
    fn stage_workbook(
        &self,
        manifest: &Manifest,
        staged: &[StagedFile],
        retired: &[&str],
    ) -> Result<StagedFile> {
        let listed =
            manifest.files.iter().filter(|(name, _)| is_csv(name) && !retired.contains(&name.as_str()));
        let files = listed.map(|(name, fingerprint)| {
            let staged = staged.iter().find(|file| file.name == *name);
            let path = staged.map_or_else(|| self.path.join(name), |file| file.temporary.to_path_buf());
            CsvFile { name, path, fingerprint, shape: manifest.tables.get(name) }
        });
        let files: Vec<_> = files.filter(|file| file.path.is_file()).collect();
        self.write_staged(WORKBOOK, |out| workbook::write_results(&files, out))
    }

    /// Puts a checkpoint in place by a single rename, without listing it in the manifest.
    fn put_checkpoint_in_place(&mut self, file: StagedFile) -> Result<()> {
        let path = self.path.join(&file.name);
        if is_in_the_way(&path) && !self.is_ours(&file.name) {
            let kept = kept_name(&path);
            retry::rename(&path, &kept).map_err(|cause| Error::write_failed(&path, cause))?;
            self.monitor.warn(&kept_warning(&path, MAY_BE_EDITED, &kept));
        }
        self.put_in_place(file)
    }

    /// Removes a file, but only if it is byte for byte as this program wrote it.
    pub fn remove_if_ours(&self, name: &str) {
        if self.is_ours(name) {
            drop(retry::remove_file(&self.path.join(name)));
        }
    }

    /// Renames one staged file over whatever has its name.
    fn put_in_place(&mut self, StagedFile { name, temporary, fingerprint, .. }: StagedFile) -> Result<()> {
        let path = self.path.join(&name);
        persist(temporary, &path).map_err(|cause| Error::write_failed(&path, cause))?;
        self.ours.insert(name, fingerprint);
        self.sync();
        Ok(())
    }

    /// Makes renames last through a power cut, on systems where a folder can be opened.
    fn sync(&self) {
        drop(File::open(&self.path).and_then(|folder| folder.sync_all()));
    }

    /// The fingerprints of the contents that this program may have given the file.
    fn ours(&self, name: &str) -> impl Iterator<Item = Fingerprint> {
        self.ours.get(name).into_iter().chain(self.manifest.files.get(name)).cloned()
    }

    fn is_ours(&self, name: &str) -> bool {
        Fingerprint::of_file(&self.path.join(name))
            .is_some_and(|found| self.ours(name).any(|ours| ours == found))
    }
}

/// Creates an empty staged file. `File` creates it, because tempfile's own files are readable by their owner
/// alone.
pub fn create_staged_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(STAGED_PREFIX).make_in(folder, |path| File::create_new(path))
}

/// Renames a staged file to `path`. On Windows `TempPath::persist` would give up on a file that another program
/// has open, and on a path of 260 characters.
fn persist(mut staged: TempPath, path: &Path) -> io::Result<()> {
    retry::rename(&staged, path)?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Whether a rename to `path` would replace something: a file, or even a broken link.
pub fn is_in_the_way(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_dir())
}

fn is_among(path: &Path, canonical: &[PathBuf]) -> bool {
    path.canonicalize().is_ok_and(|path| canonical.contains(&path))
}

/// Checks that the claimed names are free to use. Returns the folder's manifest, and the fingerprints of the
/// files that are ours though the manifest does not list them: the manifest itself, and checkpoints.
fn check_claim(claim: &Claim, inputs: &[PathBuf]) -> Result<(Manifest, HashMap<String, Fingerprint>)> {
    let mut ours = HashMap::new();
    let manifest = Manifest::read(claim.path);
    if manifest.is_some() {
        ours.extend(
            Fingerprint::of_file(&claim.path.join(MANIFEST_FILE))
                .map(|found| (MANIFEST_FILE.to_owned(), found)),
        );
    }
    let has_manifest = manifest.is_some();
    let manifest = manifest.unwrap_or_default();
    let workbook = claim.names.iter().any(|name| is_csv(name)).then_some(WORKBOOK);
    for name in claim.names.iter().copied().chain(workbook) {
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
        if is_checkpoint(claim.path, name) {
            ours.extend(Fingerprint::of_file(&path).map(|found| (name.to_owned(), found)));
        } else if !manifest.lists(name) {
            let error = at
                .error("evenhand has no record of writing this file, and won't overwrite it")
                .help("move it away, or give --out another folder");
            let is_a_result_folder = claim.path.join(RUN).exists();
            return Err(if is_a_result_folder && !has_manifest {
                error.note(format!(
                    "the folder has no {MANIFEST_FILE}, which lists the files that may be replaced"
                ))
            } else {
                error
            });
        }
    }
    Ok((manifest, ours))
}

/// Whether a file holds an unfinished run. A checkpoint is replaced by a single rename every few seconds, so it is
/// known by its contents and not listed in the manifest.
fn is_checkpoint(folder: &Path, name: &str) -> bool {
    [RUN, UNFINISHED].contains(&name)
        && matches!(results::open(&folder.join(name)), Ok(Some(run)) if !run.complete)
}

/// Makes the folder if need be, and takes the operating system's lock on it, which lasts as long as the
/// returned file is open.
fn lock(path: &Path, monitor: &dyn Monitor) -> Result<File> {
    let failed = |cause: io::Error| Error::write_failed(path, cause);
    fs::create_dir_all(path).map_err(failed)?;
    // Windows can't lock a handle that is open only for appending.
    let lock = File::options().read(true).write(true).create(true).truncate(false).open(path.join(LOCK_FILE));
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
    Ok(lock)
}

/// Removes the staged files that a killed study left behind.
fn remove_staged(path: &Path) -> Result<()> {
    for entry in fs::read_dir(path).map_err(|cause| Error::write_failed(path, cause))?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGED_PREFIX) {
            drop(fs::remove_file(entry.path()));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::io::Write;

    use super::*;
    use crate::error::ErrorKind;
    use crate::study::Progress;

    const FILES: [ResultFile<&str>; 3] = [
        ResultFile { name: "a.txt", write },
        ResultFile { name: "b.txt", write },
        ResultFile { name: "c.txt", write },
    ];

    fn write(text: &&str, out: &mut ResultWriter) -> io::Result<()> {
        out.write_all(text.as_bytes())
    }

    #[derive(Default)]
    struct Warnings(RefCell<String>);

    impl Monitor for Warnings {
        fn progress(&self, _: &Progress) {}

        fn warn(&self, warning: &str) {
            self.0.borrow_mut().push_str(warning);
        }

        fn is_cancelled(&self) -> bool {
            false
        }
    }

    #[test]
    fn a_rename_that_fails_changes_no_file_and_loses_none() {
        let (desk, warnings) = (tempfile::tempdir().unwrap(), Warnings::default());
        let (path, read) = (desk.path(), |name| fs::read_to_string(desk.path().join(name)).unwrap());
        let claim = || Folder::claim_for(path, &FILES, &[], &warnings);
        let mut folder = claim().unwrap();
        folder.publish(folder.stage_all(&FILES[..2], &"old").unwrap()).unwrap();
        fs::write(path.join("b.txt"), "edited").unwrap();
        let staging = folder.stage_all(&FILES, &"new").unwrap();
        fs::create_dir(path.join("c.txt")).unwrap();

        assert_eq!(folder.publish(staging).unwrap_err().kind(), ErrorKind::FileInUse);
        drop(folder);
        assert_eq!(claim().err().unwrap().kind(), ErrorKind::FileInUse);
        assert_eq!(["a.txt", "b.txt"].map(read), ["old", "edited"]);
        assert_eq!(*warnings.0.borrow(), "");

        fs::remove_dir(path.join("c.txt")).unwrap();
        assert_eq!(Folder::finish_waiting(path, &warnings).unwrap(), ["a.txt", "b.txt", "c.txt"]);
        assert_eq!(["a.txt", "b.txt", "c.txt", "b.kept-1.txt"].map(read), ["new", "new", "new", "edited"]);
        assert!(warnings.0.borrow().contains("b.kept-1.txt"));
        // Those four, the manifest and the lock.
        assert_eq!(fs::read_dir(path).unwrap().count(), 6);
    }

    #[test]
    fn on_a_full_disk_only_spare_players_make_room() {
        let (desk, warnings) = (tempfile::tempdir().unwrap(), Warnings::default());
        let folder = Folder::claim_for(desk.path(), &FILES, &[], &warnings).unwrap();
        let [spare, needed] =
            [".evenhand-spare-players.zip", ".evenhand-players.zip"].map(|name| desk.path().join(name));
        for path in [&spare, &needed] {
            fs::write(path, "players").unwrap();
        }
        let fits_without = |players: &Path| {
            let write = |_: &mut ResultWriter| {
                if players.exists() { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
            };
            folder.write_staged("a.txt", write).is_ok()
        };
        assert_eq!([fits_without(&spare), fits_without(&needed), needed.exists()], [true, false, true]);
    }
}
