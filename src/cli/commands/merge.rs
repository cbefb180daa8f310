//! `evenhand merge`: joins the result folders of a run's shards with `study::merge`, and prints the summary
//! of the whole run.

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::flags::FailOn;
use crate::error::{Place, Result};
use crate::output;
use crate::study::{self, Intent, Stop};

#[derive(Args)]
pub struct Arguments {
    /// Each shard's result folder, in any order; `*` and `?` work in any shell
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where the joined results go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
    /// Throw away any unfinished run in that folder
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    fail_on: FailOn,
}

pub fn merge(arguments: &Arguments) -> Result<u8, Stop> {
    let out = &arguments.out;
    let console = Console::catching_signals(arguments.quiet);
    let intent = if arguments.fresh { Intent::Fresh } else { Intent::Start };
    let results =
        study::merge::merge(&expand_globs(&arguments.shards)?, (out, intent), &output::RUN_FILES, &console)?;
    console.print(|| output::summary_of(&results, out, false))?;
    Ok(arguments.fail_on.status(&results))
}

/// Expands `*` and `?` in the folder names, because cmd and PowerShell pass `shards/*` on as it was typed.
fn expand_globs(given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for path in given {
        let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists()) else {
            folders.push(path.clone());
            continue;
        };
        let refusal =
            |cause: String| Place::whole(pattern).error(cause).help("name each shard's result folder");
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let found = glob::glob_with(pattern, options).map_err(|error| refusal(error.msg.into()))?;
        let mut found: Vec<PathBuf> =
            found.collect::<Result<_, _>>().map_err(|error| refusal(error.to_string()))?;
        found.retain(|path| path.is_dir());
        if found.is_empty() {
            return Err(refusal("no folder matches this pattern".into()));
        }
        folders.append(&mut found);
    }
    Ok(folders)
}
