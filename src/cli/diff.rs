//! `evenhand diff`.

use std::path::PathBuf;

use clap::Args;

use super::{say, status};
use crate::error::Result;
use crate::output;
use crate::results::{self, Results, open_finished, open_previous};

#[derive(Args)]
pub struct Arguments {
    /// The old result folder; or the only one, to compare it with the results that its last run replaced
    #[arg(value_name = "OLD")]
    first: PathBuf,
    /// The new result folder
    #[arg(value_name = "NEW")]
    second: Option<PathBuf>,
    /// Exit with status 1 if any side moved
    #[arg(long, value_name = "moved", value_parser = ["moved"], ignore_case = true)]
    fail_on: Option<String>,
}

pub fn diff(arguments: &Arguments) -> Result<u8> {
    let first = open_finished(&arguments.first)?;
    let [old, new] = match &arguments.second {
        Some(second) => [first, open_finished(second)?],
        None => [open_previous(&arguments.first)?, first],
    }
    .map(Results::new);
    let diff = results::diff::diff(&old, &new);
    say(output::diff::text(&diff))?;
    Ok(if arguments.fail_on.is_some() && !diff.moved.is_empty() { status::FAILED } else { status::DONE })
}
