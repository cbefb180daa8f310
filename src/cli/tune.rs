//! `evenhand tune`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::{Overrides, Threads};
use super::{signals, status};
use crate::error::Result;
use crate::output;
use crate::scenario::Plugins;
use crate::study::tune::Tuner;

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
    let tuner = Tuner::new(&loaded.scenario)?;
    let path = arguments.out.clone().unwrap_or_else(|| loaded.default_folder());
    let console = Console::catching_signals(arguments.quiet);
    console.begin_job(&loaded.name, &loaded.scenario.notes);
    let tuned = tuner.run(&path, &output::tune::FILES, &mut arguments.threads.runner(&console)?)?;
    if !tuned.is_complete {
        console.alert(output::tune::incomplete(&tuned, &path));
        return Ok(signals::status());
    }
    console.say(|| output::tune::text(&tuned, &loaded.scenario, &path))?;
    Ok(if tuned.succeeded() { status::DONE } else { status::FAILED })
}
