//! `evenhand meta`: runs `study::meta`, which finds the builds that players would pick from a card set.
//! Prints the summary and what changed since the folder's last result, and applies `--fail-on`.

use clap::{Args, ValueEnum};
use indexmap::IndexSet;

use crate::cli::console::Console;
use crate::cli::flags::{Destination, Overrides, Threads};
use crate::cli::{print_stderr, print_stdout, status};
use crate::output;
use crate::scenario::Plugins;
use crate::study::meta::{Doubt, Metagame, PickVerdict};
use crate::study::{self, Stop};
use crate::wording::listed;

#[derive(Args)]
pub struct Arguments {
    /// A card sheet, a scenario with cards, or a point-buy scenario
    #[arg(value_name = "SHEET")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    destination: Destination,
    /// Check the input, count its builds and say roughly how long the search would take; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Exit with status 1 if a card gets one of these verdicts, or the pools are uneven or stalled
    #[arg(long, value_name = "VERDICT,...", value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<Failure>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Failure {
    MustPick,
    NeverPicked,
    Unclear,
    Uneven,
    Stalled,
}

pub fn meta(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let found = arguments.overrides.find_set(&arguments.source)?;
    let typed = found.document.keys.to_json();
    let (loaded, building) = found.load_building(plugins)?;
    let (name, scenario) = (&loaded.name, &loaded.scenario);
    if arguments.dry_run {
        let console = Console::new(arguments.destination.quiet);
        let mut runner = arguments.threads.runner(&console)?;
        console.print_notes(&scenario.notes);
        let estimate = study::meta::estimate(scenario, &building, &mut runner)?;
        print_stdout(output::meta::plan(name, scenario, &building, estimate, runner.threads()))?;
        return Ok(status::DONE);
    }
    let (mut run, path, console) = arguments.destination.begin(&loaded);
    // Store the keys as the user wrote them: loading has removed `buy`, and `diff` must see the prices.
    run.scenario = typed;
    let asked = (scenario, &building, run);
    let runner = &mut arguments.threads.runner(&console)?;
    let meta = study::meta::meta(asked, (&path, &output::meta::FILES), runner)?;
    console.eprint(output::progress::effort(meta.effort.0, meta.effort.1));
    console.print(|| output::meta::text(&meta, &path))?;
    let failed: IndexSet<String> =
        arguments.fail_on.iter().flat_map(|failure| failure.found_in(&meta.metagame)).collect();
    if failed.is_empty() {
        return Ok(status::DONE);
    }
    print_stderr(format_args!("--fail-on: {}", listed(failed, "and", 8)));
    Ok(status::FAILED)
}

impl Failure {
    /// A phrase for each finding in `metagame` that counts as this kind of failure.
    fn found_in(self, metagame: &Metagame) -> Vec<String> {
        let cards = |verdict: PickVerdict| {
            let picks = metagame.picks().filter(|(_, pick)| pick.verdict == verdict);
            picks.map(|(pool, pick)| format!("{} is {}", pool.card_name(pick.card), verdict.name())).collect()
        };
        let phrase_if = |holds: bool, text: &str| if holds { vec![text.to_owned()] } else { Vec::new() };
        match self {
            Self::MustPick => cards(PickVerdict::MustPick),
            Self::NeverPicked => cards(PickVerdict::NeverPicked),
            Self::Unclear => cards(PickVerdict::Unclear),
            Self::Uneven => phrase_if(
                metagame.evenness.is_some_and(|(_, verdict)| verdict.is_unbalanced()),
                "the pools are uneven",
            ),
            Self::Stalled => phrase_if(metagame.doubt == Some(Doubt::Stalled), "the games are stalled"),
        }
    }
}
