//! `evenhand report`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::{say, status};
use crate::engine::Engine;
use crate::error::Result;
use crate::output;
use crate::results::{Folder, GAMES_CSV, RUN, Results, open_finished};
use crate::scenario::Plugins;

#[derive(Args)]
pub struct Arguments {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
}

pub fn report(arguments: &Arguments, plugins: &Plugins) -> Result<u8> {
    let path = &arguments.folder;
    // A folder without results is refused before a lock is left in it; one with them is read under the lock.
    let folder = path.join(RUN).exists().then(|| Folder::lock(path)).transpose()?;
    let results = Results::new(open_finished(path)?);
    if let Some(folder) = folder {
        let mut staging = folder.staging();
        output::stage_results(&mut staging, &results)?;
        if results.run.games_csv && !path.join(GAMES_CSV).exists() {
            let scenario = results.run.scenario(&path.join(RUN), plugins)?;
            output::stage_games(&mut staging, &results, &scenario, &Engine::new(None)?, |_| {
                ControlFlow::Continue(())
            })?;
        }
        staging.commit()?;
    }
    if !arguments.quiet {
        say(output::summary::text(&results, path))?;
    }
    Ok(status::DONE)
}
