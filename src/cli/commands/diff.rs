//! `evenhand diff`: compares two stored results, prints what changed and optionally writes a before-and-after
//! page. No games are played.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::console::Console;
use crate::cli::{print_stderr, print_stdout, status};
use crate::error::{Error, Place};
use crate::output;
use crate::results::diff::MetaDiff;
use crate::results::stored_meta::{META, PREVIOUS_META, StoredMeta};
use crate::results::{self, PREVIOUS, RUN, Results, open_finished, open_previous};
use crate::study::{Folder, ResultFile, Stop};
use crate::wording::listed;

#[derive(Args)]
pub struct Arguments {
    /// The old result folder. Given alone, its latest results are compared with the ones that they replaced
    #[arg(value_name = "OLD")]
    first: PathBuf,
    /// The new result folder
    #[arg(value_name = "NEW")]
    second: Option<PathBuf>,
    /// Also write a before-and-after page and its figures into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with status 1 if a side or card went from one definite verdict to another (flipped), or changed by more than its margin of error (moved)
    #[arg(long, value_name = "CHANGE,...", value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<Failure>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Failure {
    Flipped,
    Moved,
}

/// A folder may hold both a run and a result of `meta`. Each kind is compared if it has an old and a new
/// result.
pub fn diff(arguments: &Arguments) -> Result<u8, Stop> {
    let Arguments { first, second, out, .. } = arguments;
    let [old, new] = arguments.paths(META, PREVIOUS_META).map(|path| StoredMeta::open(&path));
    let metas = old?.zip(new?);
    let (mut has_moved, mut compared, mut flips) = (false, 0, Vec::new());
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
        compared += diff.compared + diff.cards.as_ref().map_or(0, |cards| cards.compared);
        flips.extend(diff.flips().iter().map(ToString::to_string));
    }
    if let Some((old, new)) = &metas {
        let diff = MetaDiff::new(old, new);
        arguments.write(&output::diff::meta::files(), &diff)?;
        print_stdout(output::diff::meta::text(&diff, out.as_deref()))?;
        has_moved |= diff.has_any_moved();
        compared += diff.cards.compared;
        flips.extend(diff.flips().iter().map(ToString::to_string));
    }
    if arguments.fail_on.contains(&Failure::Flipped) {
        if !flips.is_empty() {
            print_stderr(format_args!("--fail-on: {}", listed(flips, "and", 8)));
            return Ok(status::FAILED);
        }
        // A check that can never fail must not pass in silence.
        if compared == 0 {
            return Err(Error::new("these results have no side or card in common, so no verdict could flip")
                .help("make a new baseline from the same scenario or sheet")
                .into());
        }
    }
    Ok(if arguments.fail_on.contains(&Failure::Moved) && has_moved { status::FAILED } else { status::DONE })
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
