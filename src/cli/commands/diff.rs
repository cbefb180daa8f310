//! `evenhand diff`: compares two stored results, prints what changed and optionally writes a before-and-after
//! page. No games are played.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::console::Console;
use crate::cli::{print_stdout, status};
use crate::error::Place;
use crate::output;
use crate::results::diff::MetaDiff;
use crate::results::stored_meta::{META, PREVIOUS_META, StoredMeta};
use crate::results::{self, PREVIOUS, RUN, Results, open_finished, open_previous};
use crate::study::{Folder, ResultFile, Stop};

#[derive(Args)]
pub struct Arguments {
    /// The old result folder; or the only one, to compare it with the results that its last run replaced
    #[arg(value_name = "OLD")]
    first: PathBuf,
    /// The new result folder
    #[arg(value_name = "NEW")]
    second: Option<PathBuf>,
    /// Also write a before-and-after page, diff.html or meta-diff.html, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with status 1 if any side or card moved
    #[arg(long, value_name = "moved", value_parser = ["moved"], ignore_case = true)]
    fail_on: Option<String>,
}

/// A folder may hold both a run and a result of `meta`. Each kind is compared if it has an old and a new
/// result.
pub fn diff(arguments: &Arguments) -> Result<u8, Stop> {
    let Arguments { first, second, out, .. } = arguments;
    let [old, new] = arguments.paths(META, PREVIOUS_META).map(|path| StoredMeta::open(&path));
    let metas = old?.zip(new?);
    let mut has_moved = false;
    if metas.is_none() || arguments.paths(RUN, PREVIOUS).iter().all(|path| path.exists()) {
        if let Some(folder) = [first].into_iter().chain(second).find(|folder| holds_only_a_meta(folder)) {
            return Err(Place::whole(folder.display())
                .error("this folder holds a result of `meta`, and there is no other to compare it with")
                .help("run `meta` into it a second time, or name two folders that `meta` wrote")
                .into());
        }
        let opened = open_finished(first)?;
        let [old, new] = match second {
            Some(second) => [opened, open_finished(second)?],
            None => [open_previous(first)?, opened],
        }
        .map(Results::new);
        let diff = results::diff::diff(&old, &new);
        arguments.write(&output::diff::files(), &diff)?;
        print_stdout(output::diff::text(&diff, out.as_deref()) + if metas.is_some() { "\n" } else { "" })?;
        has_moved = diff.has_any_moved();
    }
    if let Some((old, new)) = &metas {
        let diff = MetaDiff::new(old, new);
        arguments.write(&output::diff::meta::files(), &diff)?;
        print_stdout(output::diff::meta::text(&diff, out.as_deref()))?;
        has_moved |= diff.has_any_moved();
    }
    Ok(if arguments.fail_on.is_some() && has_moved { status::FAILED } else { status::DONE })
}

fn holds_only_a_meta(folder: &Path) -> bool {
    folder.join(META).exists() && !folder.join(RUN).exists()
}

impl Arguments {
    /// The paths of the old and the new result, given the file names of a folder's latest and previous
    /// results.
    fn paths(&self, latest: &str, previous: &str) -> [PathBuf; 2] {
        match &self.second {
            Some(second) => [self.first.join(latest), second.join(latest)],
            None => [self.first.join(previous), self.first.join(latest)],
        }
    }

    /// Writes the before-and-after page, if `--out` was given.
    fn write<T>(&self, files: &[ResultFile<T>], diff: &T) -> Result<(), Stop> {
        let Some(path) = &self.out else { return Ok(()) };
        let console = Console::catching_signals(false);
        let mut folder = Folder::claim_for(path, files, &[], &console)?;
        folder.publish_unless_cancelled(folder.stage_all(files, diff)?)
    }
}
