//! `evenhand run`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::flags::{FailOn, Loaded, Overrides, Threads};
use super::progress::Bar;
use super::signals::Signals;
use super::{remark, say, status};
use crate::engine::{Engine, MatchupWork};
use crate::error::{Error, Result};
use crate::output;
use crate::results::{Folder, Intent, Results, Run, Shard};
use crate::scenario::{Plugins, Scenario};
use crate::wording::{counted, thousands};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Arguments {
    /// A scenario's path or built-in name; a game's name, with --side; or a card sheet, to rank its Combatants
    #[arg(required = true, value_name = "SCENARIO")]
    sources: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Where the results go; with several scenarios, into a folder each [default: results/SCENARIO-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
    /// Check the scenario and show what would be played, without playing or writing anything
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
    #[command(flatten)]
    fail_on: FailOn,
}

/// Every scenario is read and every folder claimed before the first game, so that a slip in the last doesn't
/// show only in the morning.
pub fn run(arguments: &Arguments, plugins: &Plugins) -> Result<u8> {
    let loaded: Vec<Loaded> =
        arguments.sources.iter().map(|source| arguments.load(source, plugins)).collect::<Result<_>>()?;
    if let Some((_, twice)) = loaded
        .iter()
        .enumerate()
        .find(|(position, later)| loaded[..*position].iter().any(|it| it.name == later.name))
    {
        return Err(Error::new(format!(
            "two of these scenarios are named `{}`, and would share a folder",
            twice.name
        ))
        .help("rename one, or run them one at a time with --out"));
    }
    if arguments.dry_run {
        return loaded
            .iter()
            .try_for_each(|it| say(output::plan::text(&it.name, &it.scenario.outline)))
            .map(|()| status::DONE);
    }

    let (signals, engine) = (Signals::catch(), arguments.threads.engine()?);
    let intent = if arguments.resume {
        Intent::Resume
    } else if arguments.fresh {
        Intent::Fresh
    } else {
        Intent::Start
    };
    let claim = |loaded: &Loaded| {
        let shard = arguments.shard.unwrap_or(Shard::WHOLE);
        let mut run =
            Run::new(&loaded.name, loaded.command.clone(), &loaded.scenario, shard, arguments.games_csv);
        Ok((Folder::claim(&arguments.folder(loaded), &mut run, intent)?, run))
    };
    let claimed: Vec<(Folder, Run)> = loaded.iter().map(claim).collect::<Result<_>>()?;
    let mut worst = status::DONE;
    for (position, (loaded, (folder, run))) in loaded.iter().zip(claimed).enumerate() {
        let mut session = Session {
            quiet: arguments.quiet,
            scenario: &loaded.scenario,
            folder: &folder,
            engine: &engine,
            signals: &signals,
            has_saved_games: run.games_played() > 0,
        };
        let results = match session.play_and_publish(run) {
            Ok(results) => results,
            Err(Stop::Failure(error)) => return Err(error),
            Err(Stop::Signal(status)) => {
                remark(format_args!(
                    "Stopped. The games so far are saved in {}: give the same command with --resume to finish.",
                    folder.path.display()
                ));
                return Ok(status);
            }
        };
        if !arguments.quiet {
            let heading = if arguments.sources.len() > 1 {
                format!("{}== {}\n", if position > 0 { "\n" } else { "" }, loaded.name)
            } else {
                String::new()
            };
            say(heading + &output::summary::text(&results, &folder.path))?;
        }
        worst = worst.max(arguments.fail_on.status(&results));
    }
    Ok(worst)
}

impl Arguments {
    fn load(&self, source: &str, plugins: &Plugins) -> Result<Loaded> {
        let loaded = self.overrides.load(source, plugins)?;
        if self.shard.is_some() && self.games_csv {
            return Err(Error::new("--shard can't go with --games-csv").help("drop one of the two"));
        }
        if self.shard.is_some() && loaded.scenario.outline.precision.is_some() {
            return Err(Error::new("--shard can't go with `precision`: no shard could know when to stop")
                .help("remove `precision`, and set `games`"));
        }
        if !self.quiet {
            loaded.remark_on_input();
        }
        Ok(loaded)
    }

    fn folder(&self, loaded: &Loaded) -> PathBuf {
        match (&self.out, self.shard) {
            (Some(out), _) if self.sources.len() == 1 => out.clone(),
            (Some(out), _) => out.join(&loaded.name),
            (None, Some(Shard { number, of })) => {
                loaded.default_folder().join(format!("shard-{number}-of-{of}"))
            }
            (None, None) => loaded.default_folder(),
        }
    }
}

enum Stop {
    /// With its exit status.
    Signal(u8),
    Failure(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failure(error)
    }
}

/// One scenario on its way into its folder.
struct Session<'a> {
    quiet: bool,
    scenario: &'a Scenario,
    folder: &'a Folder,
    engine: &'a Engine,
    signals: &'a Signals,
    /// The checkpoint is worth keeping after a failure.
    has_saved_games: bool,
}

impl Session<'_> {
    fn play_and_publish(&mut self, mut run: Run) -> Result<Results, Stop> {
        let was_finished = run.complete;
        if !was_finished {
            // Also shows, before any game is played, whether the folder can be written to.
            self.folder.checkpoint(&run)?;
            self.play(&mut run)?;
        }
        let results = Results::new(run);
        let published = self.publish(&results, was_finished);
        match &published {
            Err(Stop::Failure(_)) if !self.has_saved_games => self.folder.drop_checkpoint(),
            Err(_) if !was_finished => drop(self.folder.checkpoint(&results.run.as_checkpoint())),
            _ => {}
        }
        published.map(|()| results)
    }

    fn play(&mut self, run: &mut Run) -> Result<(), Stop> {
        let matchups = self.scenario.outline.matchups().zip(&run.tallies);
        let jobs = matchups
            .map(|(matchup, done)| MatchupWork {
                ready: self.scenario.ready(matchup),
                games: run.games(),
                done: done.clone(),
            })
            .collect();
        let (name, resumed_games, started) = (run.name.clone(), run.games_played(), Instant::now());
        let (bar, mut last_saved) = (Bar::new(self.quiet, &name, 0), started);
        let played = self.engine.play(jobs, self.scenario.outline.precision, |progress| {
            bar.show(&name, progress);
            let signal = self.signals.status();
            if signal.is_some() || last_saved.elapsed() >= CHECKPOINT_EVERY {
                last_saved = Instant::now();
                run.record(progress.tallies(), false);
                if let Err(error) = self.folder.checkpoint(run) {
                    return ControlFlow::Break(Stop::Failure(error));
                }
                self.has_saved_games = true;
            }
            signal.map_or(ControlFlow::Continue(()), |status| ControlFlow::Break(Stop::Signal(status)))
        });
        drop(bar);
        match played {
            ControlFlow::Continue(tallies) => run.record(tallies, true),
            ControlFlow::Break(stop) => return Err(stop),
        }
        if !self.quiet {
            let (games, seconds) = (run.games_played() - resumed_games, started.elapsed().as_secs_f64());
            remark(format_args!(
                "Played {} in {seconds:.2} s ({} a second).",
                counted(games, "game"),
                thousands((games as f64 / seconds) as u64)
            ));
        }
        Ok(())
    }

    fn publish(&self, results: &Results, was_finished: bool) -> Result<(), Stop> {
        let mut staging = self.folder.staging();
        output::stage_results(&mut staging, results)?;
        if results.run.games_csv {
            // This plays every game again, so save them first.
            if !was_finished {
                self.folder.checkpoint(&results.run.as_checkpoint())?;
            }
            let bar = Bar::new(self.quiet, "games.csv", results.run.games_played());
            let staged = output::stage_games(&mut staging, results, self.scenario, self.engine, |games| {
                bar.advance(games);
                if self.signals.status().is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            staged.map_err(|error| self.signals.status().map_or(Stop::Failure(error), Stop::Signal))?;
        }
        Ok(self.folder.finish(staging, &results.run, !was_finished)?)
    }
}
