//! `evenhand run`: plays one or more scenarios into their result folders and prints a summary of each.
//! `evenhand rate` shares the flags and the code.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::console::Console;
use crate::cli::flags::{FailOn, LoadedScenario, Overrides, Threads};
use crate::cli::watch::{SourceReader, watch};
use crate::cli::{print_stdout, signals, status};
use crate::error::{Error, Result};
use crate::input::text;
use crate::output::{self, Styled};
use crate::results::diff::like_for_like;
use crate::results::{Results, Run, Shard, open_previous};
use crate::scenario::Plugins;
use crate::study::run::{ClaimedRun, Finished};
use crate::study::{self, Intent, Stop};

#[derive(Args)]
pub struct Arguments {
    /// A scenario's path or built-in name; a game's name, with --side; a roster, to rank its characters; or a card sheet, to pit its Combatants against each other (`rate` judges the whole set)
    #[arg(required = true, value_name = "SCENARIO")]
    sources: Vec<String>,
    #[command(flatten)]
    options: Options,
}

/// The flags of `run` and `rate`.
#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub threads: Threads,
    /// Where the results go; with several scenarios, into a folder each [default: results/SCENARIO-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print nothing but errors
    #[arg(long, short)]
    pub quiet: bool,
    /// Check the scenario and show what would be played and how long it would take; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also write games.csv, with a row for each game
    #[arg(long)]
    games_csv: bool,
    /// Play only part I of N, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Finish the unfinished run in the folder, or start it if there is none
    #[arg(long, conflicts_with = "fresh")]
    resume: bool,
    /// Throw away any unfinished run in the folder
    #[arg(long)]
    fresh: bool,
    /// Play again whenever an input is saved, and show what moved; Ctrl-C stops
    #[arg(long, conflicts_with_all = ["dry_run", "shard", "resume", "fail_on"])]
    watch: bool,
    #[command(flatten)]
    fail_on: FailOn,
}

pub fn run(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let Arguments { sources, options } = arguments;
    let reader =
        SourceReader { find: &|source| options.overrides.find(source), load: &|found| found.load(plugins) };
    read_and_play(sources, reader, options, plugins)
}

/// Loads each source with `reader` and plays it: once, or with `--watch` after every save.
pub fn read_and_play(
    sources: &[String],
    reader: SourceReader,
    options: &Options,
    plugins: &Plugins,
) -> Result<u8, Stop> {
    if options.watch {
        return watch(sources, reader, options);
    }
    let loaded = sources.iter().map(|source| (reader.find)(source).and_then(reader.load));
    play(&loaded.collect::<Result<Vec<_>>>()?, options, plugins)
}

/// Plays the scenarios in turn and returns the worst exit status. Every scenario is checked and every folder
/// claimed before the first game, so that an error in the last one does not show only after hours of play.
fn play(loaded: &[LoadedScenario], options: &Options, plugins: &Plugins) -> Result<u8, Stop> {
    for job in loaded {
        options.check(job)?;
    }
    let is_one_of_several = loaded.len() > 1;
    check_that_folders_differ(loaded)?;
    if options.dry_run {
        return dry_run(options, loaded);
    }

    let console = Console::catching_signals(options.quiet);
    let mut runner = options.threads.runner(&console)?;
    let inputs: Vec<PathBuf> = loaded.iter().flat_map(|job| job.scenario.inputs.iter().cloned()).collect();
    let mut claimed = Vec::new();
    for job in loaded {
        let mut run = options.run(job);
        run.is_a_set_to_rate = job.has_a_set_to_rate(plugins);
        let into = (&*options.folder(job, is_one_of_several), options.intent());
        claimed.push(ClaimedRun::new(&job.scenario, run, into, &inputs, &output::RUN_FILES, &console)?);
    }
    let mut worst = status::DONE;
    for (position, (loaded, claimed)) in loaded.iter().zip(claimed).enumerate() {
        let path = options.folder(loaded, is_one_of_several);
        console.begin_job(&loaded.name, &loaded.scenario.notes);
        let Finished { results, effort } = match claimed.finish(&mut runner) {
            Err(Stop::Cancelled) => {
                console.eprint_always(format_args!(
                    "Stopped. The games so far are saved in {}: give the same command with --resume to finish.",
                    path.display()
                ));
                return Ok(signals::exit_status());
            }
            finished => finished?,
        };
        if let Some((games, time)) = effort {
            console.eprint(output::progress::effort(games, time));
        }
        if is_one_of_several {
            console.print(|| format!("{}== {}", if position > 0 { "\n" } else { "" }, loaded.name))?;
        }
        console.print(|| summary(&results, &path, loaded.rating.is_some() && effort.is_some()))?;
        worst = worst.max(options.fail_on.status(&results));
    }
    Ok(worst)
}

/// The summary of `results`. A new rating also says what moved, if it replaced a comparable rating and some card
/// was edited or moved.
fn summary(results: &Results, folder: &Path, is_a_new_rating: bool) -> Styled {
    let earlier = is_a_new_rating.then(|| open_previous(folder).ok()).flatten().map(Results::new);
    let diff = earlier.as_ref().and_then(|earlier| like_for_like(earlier, results));
    match diff.filter(|diff| !diff.edits.0.is_empty() || diff.has_any_moved()) {
        Some(diff) => output::diff::summary_with_changes(&diff, "the last rating", folder),
        None => output::summary_of(results, folder, false),
    }
}

/// Refuses scenarios whose result folders would collide. Names are compared as Windows and macOS compare
/// them, on every system, so that a command that works on one works on all.
fn check_that_folders_differ(loaded: &[LoadedScenario]) -> Result<()> {
    let mut names = HashMap::new();
    for LoadedScenario { name, .. } in loaded {
        let folder = text::normalize_name(name).trim_end_matches(['.', ' ']).to_lowercase();
        if let Some(first) = names.insert(folder, name) {
            let names = if first == name { format!("`{name}`") } else { format!("`{first}` and `{name}`") };
            let system = if first == name { "" } else { " on Windows or a Mac" };
            return Err(Error::new(format!(
                "two of these scenarios are named {names}, and would share a folder{system}"
            ))
            .help("rename one, or run them one at a time with --out"));
        }
    }
    Ok(())
}

fn dry_run(options: &Options, loaded: &[LoadedScenario]) -> Result<u8, Stop> {
    let console = Console::new(options.quiet);
    let mut runner = options.threads.runner(&console)?;
    for job in loaded {
        console.print_notes(&job.scenario.notes);
        let estimate = study::run::estimate(&job.scenario, &options.run(job), &mut runner)?;
        print_stdout(output::plan::text(
            &job.name,
            &job.scenario,
            job.rating.as_ref(),
            estimate,
            runner.threads(),
        ))?;
    }
    Ok(status::DONE)
}

impl Options {
    /// The record of the run that these flags ask for, with no games played yet.
    pub fn run(&self, loaded: &LoadedScenario) -> Run {
        loaded.run(self.shard.unwrap_or(Shard::WHOLE), self.games_csv)
    }

    /// What to do with an unfinished run in the result folder.
    pub fn intent(&self) -> Intent {
        match (self.resume, self.fresh) {
            (true, _) => Intent::Resume,
            (_, true) => Intent::Fresh,
            _ => Intent::Start,
        }
    }

    /// Refuses the flags and keys that cannot be combined with `--shard`.
    fn check(&self, loaded: &LoadedScenario) -> Result<()> {
        if self.shard.is_some() && self.games_csv {
            return Err(Error::new("--shard can't go with --games-csv").help("drop one of the two"));
        }
        if self.shard.is_some() && loaded.scenario.spec.precision.is_some() {
            return Err(Error::new("--shard can't go with `precision`: no shard could know when to stop")
                .help("remove `precision`, and set `games`"));
        }
        Ok(())
    }

    /// The result folder of one scenario.
    pub fn folder(&self, loaded: &LoadedScenario, is_one_of_several: bool) -> PathBuf {
        match (&self.out, self.shard) {
            (Some(out), _) if !is_one_of_several => out.clone(),
            (Some(out), _) => out.join(&loaded.name),
            (None, Some(Shard { number, of })) => {
                loaded.default_folder().join(format!("shard-{number}-of-{of}"))
            }
            (None, None) => loaded.default_folder(),
        }
    }
}
