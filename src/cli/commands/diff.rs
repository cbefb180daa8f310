//! `evenhand diff`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::{say, status};
use crate::output;
use crate::results::{self, Results, open_finished, open_previous};
use crate::study::{Folder, Stop};

#[derive(Args)]
pub struct Arguments {
    /// The old result folder; or the only one, to compare it with the results that its last run replaced
    #[arg(value_name = "OLD")]
    first: PathBuf,
    /// The new result folder
    #[arg(value_name = "NEW")]
    second: Option<PathBuf>,
    /// Also write a before-and-after page, diff.html, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with status 1 if any side or rated card moved
    #[arg(long, value_name = "moved", value_parser = ["moved"], ignore_case = true)]
    fail_on: Option<String>,
}

pub fn diff(arguments: &Arguments) -> Result<u8, Stop> {
    let first = open_finished(&arguments.first)?;
    let [old, new] = match &arguments.second {
        Some(second) => [first, open_finished(second)?],
        None => [open_previous(&arguments.first)?, first],
    }
    .map(Results::new);
    let diff = results::diff::diff(&old, &new);
    if let Some(folder) = &arguments.out {
        let (files, console) = (output::diff::files(), Console::catching_signals(false));
        let mut folder = Folder::claim_for(folder, &files, &[], &console)?;
        folder.publish_unless_cancelled(folder.stage_all(&files, &diff)?)?;
    }
    say(output::diff::text(&diff, arguments.out.as_deref()))?;
    Ok(if arguments.fail_on.is_some() && diff.has_any_moved() { status::FAILED } else { status::DONE })
}
