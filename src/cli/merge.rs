//! `evenhand merge`.

use std::path::PathBuf;

use clap::Args;

use super::flags::FailOn;
use super::say;
use crate::error::{Place, Result};
use crate::output;
use crate::results::{self, Folder, Intent, Results};

#[derive(Args)]
pub struct Arguments {
    /// Each shard's result folder, in any order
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

pub fn merge(arguments: &Arguments) -> Result<u8> {
    let Arguments { shards, out, .. } = arguments;
    let mut run = results::merge::merge(&shards[0], &shards[1..])?;
    if shards.iter().any(|shard| shard.canonicalize().ok() == out.canonicalize().ok()) {
        return Err(Place::whole(out.display())
            .error("this folder holds one of the shards")
            .help("give --out another folder"));
    }
    let folder = Folder::claim(out, &mut run, if arguments.fresh { Intent::Fresh } else { Intent::Start })?;
    let results = Results::new(run);
    let mut staging = folder.staging();
    output::stage_results(&mut staging, &results)?;
    folder.finish(staging, &results.run, true)?;
    if !arguments.quiet {
        say(output::summary::text(&results, out))?;
    }
    Ok(arguments.fail_on.status(&results))
}
