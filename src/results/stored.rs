//! Opens the runs that a result folder holds: the latest, the one that it replaced, and a checkpoint. This
//! module only reads; `study::folder` writes the files.

use std::fs;
use std::io;
use std::path::Path;

use super::{Run, Shard};
use crate::error::{Place, Result};

/// The folder's finished run, or its checkpoint where it has no finished run.
pub const RUN: &str = "run.json";
/// The finished run that the one in `run.json` replaced.
pub const PREVIOUS: &str = "previous.json";
/// The checkpoint of a new run, in a folder that also holds a finished one.
pub const UNFINISHED: &str = "unfinished.json";

/// Reads a whole file. Returns `None` where it doesn't exist.
pub(super) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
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

/// Reads the run in a file, finished or not. Returns `None` where the file doesn't exist.
pub fn open(path: &Path) -> Result<Option<Run>> {
    read_if_there(path)?.map(|bytes| Run::parse(&bytes, &Place::whole(path.display()))).transpose()
}

/// Reads a folder's run. It is an error if the folder has none, or only an unfinished one.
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

/// Reads the run that the folder's latest run replaced. It is an error if there is none.
pub fn open_previous(folder: &Path) -> Result<Run> {
    open(&folder.join(PREVIOUS))?.ok_or_else(|| {
        Place::whole(folder.display())
            .error("there are no earlier results here to compare with")
            .help("run into this folder a second time, or name two folders: evenhand diff OLD NEW")
    })
}
