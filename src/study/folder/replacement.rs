//! Replaces several files of a folder together: all of them, or none.
//!
//! The plan is saved first. Where a file can't be replaced, as on Windows while Excel has it open, or where the
//! program is killed, the new files wait under their staged names, and the next command puts them in place.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::Fingerprint;
use super::{STAGED_PREFIX, is_in_the_way, retry};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::study::Monitor;

/// The file that holds a [`Replacement`] from before its first rename until after its last.
pub const PLAN_FILE: &str = ".evenhand-staged-plan.json";

/// The plan for replacing several files together.
#[derive(Serialize, Deserialize)]
pub struct Replacement {
    pub files: Vec<ReplacedFile>,
    /// The reason that the warning gives when a file is kept under another name.
    pub kept_because: String,
}

/// One file of a [`Replacement`].
#[derive(Serialize, Deserialize)]
pub struct ReplacedFile {
    pub name: String,
    /// The new file's temporary name; `None` where the old file is removed and nothing takes its place.
    pub staged: Option<String>,
    /// The contents that may be overwritten. A file with any other contents is kept under another name.
    pub ours: Vec<Fingerprint>,
}

impl Replacement {
    /// The plan that was begun in this folder and not finished, if any. A plan that names a file outside the
    /// folder is ignored.
    pub fn waiting_in(folder: &Path) -> Option<Self> {
        let plan: Self = serde_json::from_slice(&fs::read(folder.join(PLAN_FILE)).ok()?).ok()?;
        let is_in_the_folder = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
        let is_sound = |file: &ReplacedFile| file.staged.iter().chain([&file.name]).all(is_in_the_folder);
        plan.files.iter().all(is_sound).then_some(plan)
    }

    /// Moves each old file aside and each new file into place, skipping those that an earlier attempt did. If
    /// a rename fails, the renames before it are undone.
    pub fn carry_out(&self, folder: &Path, monitor: &dyn Monitor) -> Result<()> {
        let mut renames = Vec::new();
        let mut outdated = Vec::new();
        let mut warnings = Vec::new();
        for ReplacedFile { name, staged, ours } in &self.files {
            let path = folder.join(name);
            let staged = staged.as_ref().map(|staged| folder.join(staged));
            let is_done = staged.as_ref().is_some_and(|staged| !staged.exists());
            if !is_done && is_in_the_way(&path) {
                let mut aside = folder.join(format!("{STAGED_PREFIX}old-{name}"));
                if Fingerprint::of_file(&path).is_some_and(|found| ours.contains(&found)) {
                    outdated.push(aside.clone());
                } else {
                    aside = kept_name(&path);
                    warnings.push(kept_warning(&path, &self.kept_because, &aside));
                }
                renames.push((name, path.clone(), aside));
            }
            if !is_done && let Some(staged) = staged {
                renames.push((name, staged, path));
            }
        }
        for (done, (name, from, to)) in renames.iter().enumerate() {
            if let Err(cause) = retry::rename(from, to) {
                for (_, from, to) in renames[..done].iter().rev() {
                    drop(retry::rename(to, from));
                }
                return Err(in_use_error(&folder.join(name), &cause));
            }
        }
        for path in outdated.iter().chain([&folder.join(PLAN_FILE)]) {
            drop(retry::remove_file(path));
        }
        for warning in &warnings {
            monitor.warn(warning);
        }
        Ok(())
    }
}

fn in_use_error(path: &Path, cause: &io::Error) -> Error {
    Place::File(path.into())
        .error(format!("this file can't be replaced: {cause}"))
        .note("nothing is lost: the folder shows the earlier results, and the new ones are waiting in it")
        .of_kind(ErrorKind::FileInUse)
}

/// The first free name for keeping a file, such as `cards.kept-1.csv` for `cards.csv`.
pub fn kept_name(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default().display();
    let mut names = (1u64..).map(|number| path.with_extension(format!("kept-{number}.{ending}")));
    names.find(|kept| kept.symlink_metadata().is_err()).expect("a folder's names are finite")
}

pub fn kept_warning(path: &Path, because: &str, kept: &Path) -> String {
    format!("{} {because}, so it is kept as {}", path.display(), kept.display())
}
