//! `evenhand run`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::console::Console;
use crate::cli::flags::{FailOn, Loaded, Overrides, Threads};
use crate::cli::watch::{SourceReader, watch};
use crate::cli::{say, signals, status};
use crate::error::{Error, Result};
use crate::input::text;
use crate::output;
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

/// Every scenario is read and every folder claimed before the first game, so that a slip in the last doesn't
/// show only in the morning.
fn play(loaded: &[Loaded], options: &Options, plugins: &Plugins) -> Result<u8, Stop> {
    loaded.iter().try_for_each(|it| options.check(it))?;
    let is_one_of_several = loaded.len() > 1;
    check_that_folders_differ(loaded)?;
    if options.dry_run {
        return dry_run(options, loaded);
    }

    let console = Console::catching_signals(options.quiet);
    let mut runner = options.threads.runner(&console)?;
    let inputs: Vec<PathBuf> = loaded.iter().flat_map(|it| it.scenario.inputs.iter().cloned()).collect();
    let mut claimed = Vec::new();
    for it in loaded {
        let (run, into) = (options.run(it), (&*options.folder(it, is_one_of_several), options.intent()));
        claimed.push(ClaimedRun::new(&it.scenario, run, into, &inputs, &output::RUN_FILES, &console)?);
    }
    let mut worst = status::DONE;
    for (position, (loaded, claimed)) in loaded.iter().zip(claimed).enumerate() {
        let path = options.folder(loaded, is_one_of_several);
        console.begin_job(&loaded.name, &loaded.scenario.notes);
        let Finished { results, effort } = match claimed.finish(&mut runner) {
            Err(Stop::Cancelled) => {
                console.alert(format_args!(
                    "Stopped. The games so far are saved in {}: give the same command with --resume to finish.",
                    path.display()
                ));
                return Ok(signals::status());
            }
            finished => finished?,
        };
        if let Some((games, time)) = effort {
            console.remark(output::progress::effort(games, time));
        }
        if is_one_of_several {
            console.say(|| format!("{}== {}", if position > 0 { "\n" } else { "" }, loaded.name))?;
        }
        console.say(|| output::summary_of(&results, &path, false))?;
        if loaded.rating.is_some() && effort.is_some() && !options.quiet {
            say_what_moved(&results, &path)?;
        }
        if loaded.has_a_set_to_rate(plugins) {
            console.say(|| output::pointer_to_rate(&loaded.command[0]))?;
        }
        worst = worst.max(options.fail_on.status(&results));
    }
    Ok(worst)
}

/// Where the results replaced a rating of the same set, and that tells anything.
fn say_what_moved(results: &Results, folder: &Path) -> Result<()> {
    let Ok(earlier) = open_previous(folder).map(Results::new) else { return Ok(()) };
    let diff = like_for_like(&earlier, results).filter(|it| !it.edits.0.is_empty() || it.has_any_moved());
    diff.map_or(Ok(()), |diff| say(format_args!("\n{}", output::diff::in_brief(&diff, "the last rating"))))
}

/// On every system alike, so that a command that works here works on Windows and on a Mac.
fn check_that_folders_differ(loaded: &[Loaded]) -> Result<()> {
    let mut names = HashMap::new();
    for Loaded { name, .. } in loaded {
        let folder = text::composed(name).trim_end_matches(['.', ' ']).to_lowercase();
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

fn dry_run(options: &Options, loaded: &[Loaded]) -> Result<u8, Stop> {
    let console = Console::new(options.quiet);
    let mut runner = options.threads.runner(&console)?;
    for it in loaded {
        console.mention(&it.scenario.notes);
        let estimate = study::run::estimate(&it.scenario, &options.run(it), &mut runner)?;
        say(output::plan::text(&it.name, &it.scenario, it.rating.as_ref(), estimate, runner.threads()))?;
    }
    Ok(status::DONE)
}

impl Options {
    pub fn run(&self, loaded: &Loaded) -> Run {
        loaded.run(self.shard.unwrap_or(Shard::WHOLE), self.games_csv)
    }

    pub fn intent(&self) -> Intent {
        match (self.resume, self.fresh) {
            (true, _) => Intent::Resume,
            (_, true) => Intent::Fresh,
            _ => Intent::Start,
        }
    }

    fn check(&self, loaded: &Loaded) -> Result<()> {
        if self.shard.is_some() && self.games_csv {
            return Err(Error::new("--shard can't go with --games-csv").help("drop one of the two"));
        }
        if self.shard.is_some() && loaded.scenario.outline.precision.is_some() {
            return Err(Error::new("--shard can't go with `precision`: no shard could know when to stop")
                .help("remove `precision`, and set `games`"));
        }
        Ok(())
    }

    pub fn folder(&self, loaded: &Loaded, is_one_of_several: bool) -> PathBuf {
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
