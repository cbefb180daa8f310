//! `evenhand feel`: runs `study::feel`, which measures how each matchup feels to play, and prints the
//! summary.

use crate::cli::analysis_arguments::AnalysisArguments;
use crate::cli::status;
use crate::output;
use crate::scenario::Plugins;
use crate::study::{self, Stop};

pub fn feel(analysis: &AnalysisArguments, plugins: &Plugins) -> Result<u8, Stop> {
    let loaded = analysis.overrides.load_dealing_a_sheet(&analysis.source, plugins)?;
    let (run, path, console) = analysis.destination.begin(&loaded);
    let into = (&*path, &output::feel::FILES[..]);
    let runner = &mut analysis.threads.runner(&console)?;
    let feel = study::feel::feel((&loaded.scenario, run), analysis.expertise(), into, runner)?;
    console.print(|| output::feel::text(&feel, &path))?;
    Ok(status::DONE)
}
