//! `evenhand tune`: decides whether the input is a whole sheet or one side, runs that search, and prints its
//! summary.
//!
//! The searches are in `study::tune`, and their summaries and files in `output::tune`.

use clap::Args;

use crate::cli::console::Console;
use crate::cli::flags::{Destination, LoadedScenario, Overrides, Threads};
use crate::cli::{print_stdout, signals, status};
use crate::error::Result;
use crate::output;
use crate::scenario::{BuildSpace, Plugins, game_of};
use crate::study::tune::SideTuner;
use crate::study::tune::set::SetTuner;
use crate::study::{Intent, Runner, Stop};

#[derive(Args)]
pub struct Arguments {
    /// A card sheet or a roster to balance. To tune one side, give a scenario that names the side, or a game's name with --side
    #[arg(value_name = "SCENARIO")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    destination: Destination,
    /// Balance a card sheet for players who build their own sides, as `meta` judges it
    #[arg(long, conflicts_with = "side")]
    built: bool,
    /// Continue a search that was stopped, or start a new one if there is none
    #[arg(long)]
    resume: bool,
    /// Check the input, and say what may change and roughly how long the search would take; write nothing
    #[arg(long, conflicts_with = "resume")]
    dry_run: bool,
}

/// Runs the command, and returns its exit status.
pub fn tune(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let Arguments { source, overrides, .. } = arguments;
    let found = (!overrides.has_sides()).then(|| overrides.find_set(source)).transpose()?;
    match found {
        Some(found) if arguments.built => {
            let at = found.document.keys.at.clone();
            let is_a_set = found.document.is_a_set_to_tune();
            match is_a_set.then(|| found.load_building(plugins)).transpose()? {
                Some((loaded, building)) if !building.pools[0].is_bought => {
                    tune_a_set(arguments, &loaded, Some(&building))
                }
                _ => Err(at
                    .error("--built balances a sheet of cards that players build their sides from, and this input is not such a sheet")
                    .help("name a card sheet, or a scenario with `cards` and no `ask`, `buy` or `tune.side`")
                    .into()),
            }
        }
        Some(mut found) if found.document.is_a_set_to_tune() => {
            let deals = game_of(&found.document.keys)?.deals();
            if deals {
                found.document.default_to_best_list_if_params_given()?;
            }
            let loaded =
                if deals { found.load_set(plugins)? } else { overrides.load_unchecked(found, plugins)? };
            tune_a_set(arguments, &loaded, None)
        }
        Some(found) => tune_a_side(arguments, &overrides.load_unchecked(found, plugins)?),
        None => tune_a_side(arguments, &overrides.load(source, plugins)?),
    }
}

fn tune_a_set(
    arguments: &Arguments,
    loaded: &LoadedScenario,
    building: Option<&BuildSpace>,
) -> Result<u8, Stop> {
    let tuner = SetTuner::new(&loaded.name, &loaded.scenario, building)?;
    if arguments.dry_run {
        return dry_run(arguments, loaded, |runner| {
            let estimate = tuner.estimate(runner)?;
            Ok(output::tune::plan::of_a_set(
                &loaded.name,
                &loaded.scenario,
                &tuner,
                estimate,
                runner.threads(),
            ))
        });
    }
    let (asked, path, console) = arguments.destination.begin(loaded);
    let runner = &mut arguments.threads.runner(&console)?;
    let tuned = match tuner.run(&asked, (&path, arguments.intent()), &output::tune::set::FILES, runner) {
        Err(Stop::Cancelled) => return Ok(stopped(&console, output::tune::stopped_at_once())),
        tuned => tuned?,
    };
    if !tuned.is_complete {
        return Ok(stopped(&console, output::tune::set::incomplete(&tuned, &path)));
    }
    console.print(|| output::tune::set::text(&tuned, &loaded.scenario, &asked, &path))?;
    Ok(if tuned.succeeded() { status::DONE } else { status::FAILED })
}

fn tune_a_side(arguments: &Arguments, loaded: &LoadedScenario) -> Result<u8, Stop> {
    let tuner = SideTuner::new(&loaded.scenario)?;
    if arguments.dry_run {
        return dry_run(arguments, loaded, |runner| {
            let (side, variants) = (tuner.side().to_owned(), tuner.variant_count());
            let estimate = tuner.estimate(runner)?;
            Ok(output::tune::plan::of_a_side(&loaded.name, &side, variants, estimate, runner.threads()))
        });
    }
    let (asked, path, console) = arguments.destination.begin(loaded);
    let runner = &mut arguments.threads.runner(&console)?;
    let tuned = match tuner.run(&asked, (&path, arguments.intent()), &output::tune::FILES, runner) {
        Err(Stop::Cancelled) => return Ok(stopped(&console, output::tune::stopped_at_once())),
        tuned => tuned?,
    };
    if !tuned.is_complete {
        return Ok(stopped(&console, output::tune::incomplete(&tuned, &path)));
    }
    console.print(|| output::tune::text(&tuned, &loaded.scenario, &asked, &path))?;
    Ok(if tuned.succeeded() { status::DONE } else { status::FAILED })
}

/// Prints the notes on the input, and the text that `plan` makes.
fn dry_run(
    arguments: &Arguments,
    loaded: &LoadedScenario,
    plan: impl FnOnce(&mut Runner) -> Result<String, Stop>,
) -> Result<u8, Stop> {
    let console = Console::new(arguments.destination.quiet);
    console.print_notes(&loaded.scenario.notes);
    print_stdout(plan(&mut arguments.threads.runner(&console)?)?)?;
    Ok(status::DONE)
}

/// Tells the user that the search was stopped, and returns the exit status for the signal that stopped it.
fn stopped(console: &Console, words: String) -> u8 {
    console.eprint_always(words);
    signals::exit_status()
}

impl Arguments {
    fn intent(&self) -> Intent {
        if self.resume { Intent::Resume } else { Intent::Start }
    }
}
