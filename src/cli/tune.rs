//! `evenhand tune`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{Overrides, Threads};
use super::progress::Bar;
use super::{say, status};
use crate::error::{Place, Result};
use crate::output::tune::{self as output, FILES, TUNED_TOML};
use crate::results::{Folder, not_ours};
use crate::scenario::Plugins;

#[derive(Args)]
pub struct Arguments {
    /// A scenario's path or built-in name, or a game's name with --side
    #[arg(value_name = "SCENARIO")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Where tune.csv and tuned.toml go [default: results/SCENARIO-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
}

pub fn tune(arguments: &Arguments, plugins: &Plugins) -> Result<u8> {
    let loaded = arguments.overrides.load(&arguments.source, plugins)?;
    let tuner = crate::study::tune::Tuner::new(&loaded.scenario)?;
    if !arguments.quiet {
        loaded.remark_on_input();
    }
    let path = arguments.out.clone().unwrap_or_else(|| loaded.default_folder());
    check_nothing_is_lost(&path, Path::new(&arguments.source))?;
    let (folder, engine) = (Folder::lock(&path)?, arguments.threads.engine()?);

    let bar = Bar::new(arguments.quiet, "", 0);
    let tuned = tuner.run(&engine, &mut |stage, progress| bar.show(stage, progress))?;
    drop(bar);
    let mut staging = folder.staging();
    output::stage(&mut staging, &tuned, &loaded.scenario)?;
    staging.commit()?;
    if !arguments.quiet {
        say(output::text(&tuned, &loaded.scenario, &path))?;
    }
    Ok(if tuned.succeeded() { status::DONE } else { status::FAILED })
}

fn check_nothing_is_lost(folder: &Path, source: &Path) -> Result<()> {
    let tuned = folder.join(TUNED_TOML);
    if tuned.canonicalize().is_ok_and(|tuned| source.canonicalize().is_ok_and(|source| source == tuned)) {
        return Err(Place::whole(tuned.display())
            .error("this is the scenario being tuned, and would be overwritten")
            .help("give --out another folder"));
    }
    let is_foreign = |&(name, start): &(&str, &str)| {
        fs::read(folder.join(name)).is_ok_and(|bytes| !bytes.starts_with(start.as_bytes()))
    };
    FILES.into_iter().find(is_foreign).map_or(Ok(()), |(name, _)| Err(not_ours(&folder.join(name))))
}
