//! Replaces several files of a folder together: all of them, or none.
//!
//! The plan is saved first. Where a file can't be replaced, as on Windows while Excel has it open, or where the
//! program is killed, the new files wait under their staged names, and the next command puts them in place.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::Fingerprint;
use super::{STAGED, is_in_the_way, retry};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::study::Monitor;

pub const PLAN: &str = ".evenhand-staged-plan.json";

#[derive(Serialize, Deserialize)]
pub struct Replacement {
    pub files: Vec<Replaced>,
    /// Why a file that is in the way is kept.
    pub kept_because: String,
}

#[derive(Serialize, Deserialize)]
pub struct Replaced {
    pub name: String,
    /// The new file's name until then; `None` where the old one only goes.
    pub staged: Option<String>,
    /// The contents that may be lost.
    pub ours: Vec<Fingerprint>,
}

impl Replacement {
    /// The one that was begun in this folder and not finished.
    pub fn waiting_in(folder: &Path) -> Option<Self> {
        let plan: Self = serde_json::from_slice(&fs::read(folder.join(PLAN)).ok()?).ok()?;
        let is_in_the_folder = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
        let is_sound = |file: &Replaced| file.staged.iter().chain([&file.name]).all(is_in_the_folder);
        plan.files.iter().all(is_sound).then_some(plan)
    }

    pub fn carry_out(&self, folder: &Path, monitor: &dyn Monitor) -> Result<()> {
        let (mut renames, mut outdated, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for Replaced { name, staged, ours } in &self.files {
            let (path, staged) = (folder.join(name), staged.as_ref().map(|staged| folder.join(staged)));
            let is_done = staged.as_ref().is_some_and(|staged| !staged.exists());
            if !is_done && is_in_the_way(&path) {
                let mut aside = folder.join(format!("{STAGED}old-{name}"));
                if Fingerprint::of_file(&path).is_some_and(|found| ours.contains(&found)) {
                    outdated.push(aside.clone());
                } else {
                    aside = kept_name(&path);
                    warnings.push(kept_warning(&path, &self.kept_because, &aside));
                }
                renames.push((name, path.clone(), aside));
            }
            renames.extend(staged.filter(|_| !is_done).map(|staged| (name, staged, path)));
        }
        for (done, (name, from, to)) in renames.iter().enumerate() {
            if let Err(cause) = retry::rename(from, to) {
                for (_, from, to) in renames[..done].iter().rev() {
                    drop(retry::rename(to, from));
                }
                return Err(in_use(&folder.join(name), &cause));
            }
        }
        for path in outdated.iter().chain([&folder.join(PLAN)]) {
            drop(retry::remove_file(path));
        }
        warnings.iter().for_each(|warning| monitor.warn(warning));
        Ok(())
    }
}

fn in_use(path: &Path, cause: &io::Error) -> Error {
    Place::File(path.into())
        .error(format!("this file can't be replaced: {cause}"))
        .note("nothing is lost: the folder shows the earlier results, and the new ones are waiting in it")
        .of_kind(ErrorKind::FileInUse)
}

/// As `cards.kept-1.csv` for `cards.csv`.
pub fn kept_name(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default().display();
    let mut names = (1u64..).map(|number| path.with_extension(format!("kept-{number}.{ending}")));
    names.find(|kept| kept.symlink_metadata().is_err()).expect("a folder's names are finite")
}

pub fn kept_warning(path: &Path, because: &str, kept: &Path) -> String {
    format!("{} {because}, so it is kept as {}", path.display(), kept.display())
}
