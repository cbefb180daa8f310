//! A result folder: who may write to it, checkpoints, and replacing its files without losing any.
//!
//! Finished results are never touched until new ones are whole. So a checkpoint is `run.json` only in a
//! folder that has no finished run, and `unfinished.json` beside one.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Shard;
use super::{Run, inputs};
use crate::error::{Error, Place, Result};
use crate::wording::counted;

pub const RUN: &str = "run.json";
const PREVIOUS: &str = "previous.json";
const UNFINISHED: &str = "unfinished.json";
const LOCK: &str = ".evenhand.lock";
const STAGED: &str = ".evenhand-staged-";
pub const GAMES_CSV: &str = "games.csv";
/// What every finished run writes besides `run.json`.
const ALWAYS_WRITTEN: [&str; 7] =
    ["matchups.csv", "lengths.csv", "events.csv", "lines.csv", "standings.csv", "cards.csv", "report.html"];

/// What to do about unfinished work.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Start,
    Resume,
    Fresh,
}

/// A folder that this process holds the lock on.
pub struct Folder {
    pub path: PathBuf,
    has_finished_run: bool,
    has_our_games_csv: bool,
    _lock: File,
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(cause) => Err(Place::whole(path.display())
            .error(format!("can't be read: {cause}"))
            .help("check the folder and its permissions")),
    }
}

fn open(path: &Path) -> Result<Option<Run>> {
    read_if_there(path)?.map(|bytes| Run::parse(&bytes, &Place::whole(path.display()))).transpose()
}

pub fn open_finished(folder: &Path) -> Result<Run> {
    let at = Place::whole(folder.display());
    match open(&folder.join(RUN))? {
        Some(run) if run.complete => Ok(run),
        Some(run) => {
            let what = if run.shard == Shard::WHOLE {
                "this run".to_owned()
            } else {
                format!("shard {}", run.shard)
            };
            Err(at
                .error(format!("{what} is unfinished"))
                .help("finish it: give its command again with --resume"))
        }
        None => Err(at
            .error(format!("this is not a result folder: it has no {RUN}"))
            .help("name the folder that `run` wrote, such as results/playtest")),
    }
}

/// The results that the folder's last run replaced.
pub fn open_previous(folder: &Path) -> Result<Run> {
    open(&folder.join(PREVIOUS))?.ok_or_else(|| {
        Place::whole(folder.display())
            .error("there are no earlier results here to compare with")
            .help("run into this folder a second time, or name two folders: evenhand diff OLD NEW")
    })
}

pub fn not_ours(path: &Path) -> Error {
    Place::whole(path.display())
        .error("evenhand did not write this file, and won't overwrite it")
        .help("move it away, or give --out another folder")
}

impl Folder {
    /// Makes the folder if need be, and takes its lock.
    pub fn lock(path: &Path) -> Result<Self> {
        let failed = |cause: io::Error| Error::writing(path, cause);
        fs::create_dir_all(path).map_err(failed)?;
        let lock = File::options().create(true).append(true).open(path.join(LOCK)).map_err(failed)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Place::whole(path.display())
                    .error("this folder is locked: another evenhand is writing to it")
                    .help("wait for it to finish, or give --out another folder"));
            }
            // Some network file systems have no locks, and batch jobs run on them.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        // What a killed run had staged.
        let entries = fs::read_dir(path).map_err(failed)?.flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGED))
            .for_each(|entry| drop(fs::remove_file(entry.path())));
        Ok(Self { path: path.to_owned(), has_finished_run: false, has_our_games_csv: false, _lock: lock })
    }

    /// Takes the folder for `run`. On [`Intent::Resume`], `run` gets the games that were played already.
    pub fn claim(path: &Path, run: &mut Run, intent: Intent) -> Result<Self> {
        // Before the lock, so that nothing is left behind in a folder that isn't ours.
        check_ownership(path)?;
        let mut folder = Self::lock(path)?;
        let stored = |name: &str| {
            open(&path.join(name))
                .or_else(|error| if intent == Intent::Fresh { Ok(None) } else { Err(error) })
        };
        let (main, beside) = (stored(RUN)?, stored(UNFINISHED)?);
        folder.has_finished_run = main.as_ref().is_some_and(|run| run.complete);
        folder.has_our_games_csv = [&main, &beside].into_iter().flatten().any(|run| run.games_csv);
        if run.games_csv
            && !folder.has_our_games_csv
            && path.join(GAMES_CSV).exists()
            && (main.is_some() || intent != Intent::Fresh)
        {
            return Err(not_ours(&path.join(GAMES_CSV)));
        }
        let Some(latest) = beside.or(main) else { return Ok(folder) };
        let at = Place::whole(path.display());
        let shard =
            (latest.shard != run.shard).then(|| format!("the shard: {} → {}", latest.shard, run.shard));
        let mismatch = inputs::first_mismatch(&latest, run);
        let is_a_sibling = mismatch.is_none() && shard.is_some() && latest.shard.of == run.shard.of;
        match (intent, mismatch.or(shard)) {
            (Intent::Start | Intent::Resume, _) if is_a_sibling && latest.complete => {
                return Err(at
                    .error(format!("this folder holds shard {} of the same run", latest.shard))
                    .help("give each shard its own --out, or add --fresh to replace it"));
            }
            (Intent::Start, _) if !latest.complete => {
                return Err(at
                    .error(format!(
                        "this folder holds an unfinished run, with {} played",
                        counted(latest.games_played(), "game")
                    ))
                    .help("add --resume to finish it, or --fresh to throw it away"));
            }
            (Intent::Resume, None) => run.record(latest.tallies, latest.complete),
            (Intent::Resume, Some(difference)) if !latest.complete => {
                return Err(at
                    .error(format!(
                        "the unfinished run here is not this one; the first difference is {difference}"
                    ))
                    .help("give the scenario and flags that it began with, or --fresh to throw it away"));
            }
            _ => {}
        }
        Ok(folder)
    }

    fn checkpoint_name(&self) -> &'static str {
        if self.has_finished_run { UNFINISHED } else { RUN }
    }

    pub fn checkpoint(&self, run: &Run) -> Result<()> {
        let mut staging = self.staging();
        staging.add_run(self.checkpoint_name(), run)?;
        staging.commit()
    }

    /// For a checkpoint that holds nothing worth resuming.
    pub fn drop_checkpoint(&self) {
        drop(fs::remove_file(self.path.join(self.checkpoint_name())));
    }

    pub fn staging(&self) -> Staging<'_> {
        Staging { folder: &self.path, files: Vec::new() }
    }

    /// Puts the staged files and `run` in place. `run.json` goes last, so until then the folder counts as
    /// unfinished, and `--resume` mends a crash between two renames.
    pub fn finish(&self, mut staging: Staging, run: &Run, keep_replaced: bool) -> Result<()> {
        if self.has_finished_run && keep_replaced {
            staging.add(PREVIOUS, |out| io::copy(&mut File::open(self.path.join(RUN))?, out).map(drop))?;
        }
        staging.add_run(RUN, run)?;
        staging.commit()?;
        let stale_games = (self.has_our_games_csv && !run.games_csv).then_some(GAMES_CSV);
        for stale in stale_games
            .into_iter()
            .chain([UNFINISHED])
            .map(|name| self.path.join(name))
            .filter(|path| path.exists())
        {
            fs::remove_file(&stale).map_err(|cause| Error::writing(&stale, cause))?;
        }
        Ok(())
    }
}

/// Files of our names are ours only beside a `run.json` of ours.
fn check_ownership(folder: &Path) -> Result<()> {
    let path = folder.join(RUN);
    match read_if_there(&path)? {
        Some(bytes) if Run::is_ours(&bytes) || folder.join(LOCK).exists() => Ok(()),
        Some(_) => Err(not_ours(&path)),
        None => {
            let mut taken =
                ALWAYS_WRITTEN.iter().chain(&[PREVIOUS, UNFINISHED]).map(|name| folder.join(name));
            taken.find(|path| path.is_file()).map_or(Ok(()), |path| Err(not_ours(&path)))
        }
    }
}

/// Files that are written in full under other names, and then all renamed. Dropping it removes them.
pub struct Staging<'a> {
    folder: &'a Path,
    files: Vec<(TempPath, PathBuf)>,
}

impl Staging<'_> {
    pub fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.folder.join(name);
        let stage = || {
            if path.is_dir() {
                return Err(io::Error::other("a folder of that name is in the way"));
            }
            // Made by `File`, as tempfile's own would be readable by their owner alone.
            let staged = tempfile::Builder::new()
                .prefix(STAGED)
                .make_in(self.folder, |path| File::create_new(path))?;
            let mut out = BufWriter::with_capacity(1 << 16, staged.as_file());
            write(&mut out)?;
            out.flush()?;
            drop(out);
            staged.as_file().sync_all()?;
            Ok(staged.into_temp_path())
        };
        let staged = stage().map_err(|cause| Error::writing(&path, cause))?;
        self.files.push((staged, path));
        Ok(())
    }

    fn add_run(&mut self, name: &str, run: &Run) -> Result<()> {
        self.add(name, |out| {
            serde_json::to_writer(&mut *out, run).map_err(io::Error::from).and_then(|()| writeln!(out))
        })
    }

    pub fn commit(self) -> Result<()> {
        for (staged, path) in self.files {
            staged.persist(&path).map_err(|failure| Error::writing(&path, failure.error))?;
        }
        // Makes the renames last through a power cut, on systems where a folder can be opened.
        drop(File::open(self.folder).and_then(|folder| folder.sync_all()));
        Ok(())
    }
}
