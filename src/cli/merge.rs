//! `evenhand merge`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::FailOn;
use crate::output;
use crate::study::{self, Intent, Stop};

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

pub fn merge(arguments: &Arguments) -> Result<u8, Stop> {
    let (out, console) = (&arguments.out, Console::catching_signals(arguments.quiet));
    let intent = if arguments.fresh { Intent::Fresh } else { Intent::Start };
    let results = study::merge::merge(&arguments.shards, (out, intent), &output::RUN_FILES, &console)?;
    console.say(|| output::summary::text(&results, out))?;
    Ok(arguments.fail_on.status(&results))
}
