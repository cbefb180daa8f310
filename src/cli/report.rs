//! `evenhand report`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::status;
use crate::output;
use crate::scenario::Plugins;
use crate::study::{self, Stop};

#[derive(Args)]
pub struct Arguments {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
}

pub fn report(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let (path, console) = (&arguments.folder, Console::catching_signals(arguments.quiet));
    let results = study::report::report(path, plugins, &output::RUN_FILES, &console)?;
    console.say(|| output::summary::text(&results, path))?;
    Ok(status::DONE)
}
