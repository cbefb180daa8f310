//! The study behind `evenhand report`: writes a result folder's files again from its `run.json`.

use std::io;
use std::path::Path;

use super::folder::{Claim, Staging};
use super::{Folder, Monitor, ResultWriter, RunFiles, Runner, Stop};
use crate::error::Result;
use crate::results::{RUN, Results, open_finished};
use crate::scenario::Plugins;

/// Rewrites the files in the folder at `path`. Games are played only to restore a missing `games.csv`.
pub fn report(
    path: &Path,
    plugins: &Plugins,
    files: &RunFiles,
    monitor: &dyn Monitor,
) -> Result<Results, Stop> {
    // The results are opened twice: here, so that no lock file is left in a folder without results, and
    // again under the lock.
    open_finished(path)?;
    // No file name is claimed, so that a folder opens even without its manifest, the list of the files that
    // this program wrote. A file that differs from its replacement is kept under another name, unless the
    // manifest shows that this program wrote it.
    let mut folder = Folder::claim(&Claim { path, names: Vec::new(), inputs: &[] }, monitor)?;
    let results = Results::new(open_finished(path)?);
    let mut staging = folder.stage_all(files.always, &results)?;
    files.stage_further((&folder, &mut staging), &results)?;
    if results.run.games_csv && !path.join(files.games.name).exists() {
        if results.run.can_be_replayed() {
            let scenario = results.run.scenario(&path.join(RUN), plugins)?;
            let runner = &mut Runner::new(None, monitor)?;
            runner.use_players_from(path);
            files.stage_games((&folder, &mut staging), &results, &scenario, runner)?;
        } else {
            monitor.warn(&format!(
                "{} can't be written again, because another version of the learner trained its players; \
                 run the scenario again to get it",
                files.games.name
            ));
        }
    }
    folder.publish_unless_cancelled(staging)?;
    Ok(results)
}

/// A function that writes the contents of one file.
pub type Writer<'a> = &'a dyn Fn(&mut ResultWriter) -> io::Result<()>;

/// Replaces the file `name` in a result folder with what `write` writes. With `None`, removes the file if
/// this program wrote it.
pub fn replace(
    (path, name): (&Path, &'static str),
    write: Option<Writer>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut folder = Folder::claim(&Claim { path, names: vec![name], inputs: &[] }, monitor)?;
    let Some(write) = write else {
        folder.remove_if_ours(name);
        return Ok(());
    };
    let mut staging = Staging::default();
    folder.stage(&mut staging, name, write)?;
    folder.publish(staging)
}
