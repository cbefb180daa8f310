//! `evenhand report`: rewrites a result folder's files from its `run.json` and prints the summary. It first
//! puts in place any files that an earlier command left waiting because they were open in another program.

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::status;
use crate::output;
use crate::scenario::Plugins;
use crate::study::{self, Folder, Stop};
use crate::wording::listed;

#[derive(Args)]
pub struct Arguments {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
    /// Print every row of the table, and the findings and notes of the page
    #[arg(long, conflicts_with = "quiet")]
    all: bool,
}

pub fn report(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let (path, console) = (&arguments.folder, Console::catching_signals(arguments.quiet));
    let placed = Folder::finish_waiting(path, &console)?;
    if !placed.is_empty() && !placed.iter().any(|name| name == output::PAGE) {
        console.print(|| format!("Now in place in {}: {}.", path.display(), listed(&placed, "and", 8)))?;
        return Ok(status::DONE);
    }
    let results = study::report::report(path, plugins, &output::RUN_FILES, &console)?;
    console.print(|| output::summary_of(&results, path, arguments.all))?;
    Ok(status::DONE)
}
