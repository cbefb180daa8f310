//! `evenhand cross-check`: runs `study::cross_check`, which tests whether a scenario's answer survives
//! changes such as other strategies, prints the summary and applies `--fail-on`.

use clap::{Args, ValueEnum};

use crate::cli::analysis_arguments::AnalysisArguments;
use crate::cli::{print_stderr, status};
use crate::output;
use crate::scenario::Plugins;
use crate::stats::Holds;
use crate::study::{self, Stop};
use crate::wording::listed;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    analysis: AnalysisArguments,
    /// Exit with status 1 if some change flips the answer (flipped), or leaves it too close to call (unclear)
    #[arg(long, value_name = "EFFECT,...", value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<Failure>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Failure {
    Flipped,
    Unclear,
}

pub fn cross_check(Arguments { analysis, fail_on }: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let loaded = analysis.overrides.load(&analysis.source, plugins)?;
    let (run, path, console) = analysis.destination.begin(&loaded);
    let checked = study::cross_check::cross_check(
        (&loaded.scenario, run),
        analysis.expertise(),
        (&path, &output::cross_check::FILES),
        &mut analysis.threads.runner(&console)?,
    )?;
    console.print(|| output::cross_check::text(&checked, &path))?;
    for failure in fail_on {
        let (holds, verb) = match failure {
            Failure::Flipped => (Holds::No, "flips"),
            Failure::Unclear => (Holds::Unclear, "is too close to call"),
        };
        let changes = listed(checked.checks_with(holds).map(|check| &check.change), "and", 8);
        if !changes.is_empty() {
            print_stderr(format_args!("--fail-on: the answer {verb} with {changes}"));
            return Ok(status::FAILED);
        }
    }
    Ok(status::DONE)
}
