//! `evenhand feel`: runs `study::feel`, which measures how each matchup feels to play, and prints the
//! summary.

use crate::cli::inquiry::Inquiry;
use crate::cli::status;
use crate::output;
use crate::scenario::Plugins;
use crate::study::{self, Stop};

pub fn feel(inquiry: &Inquiry, plugins: &Plugins) -> Result<u8, Stop> {
    let loaded = inquiry.load(plugins)?;
    let (run, path, console) = inquiry.destination.begin(&loaded);
    let into = (&*path, &output::feel::FILES[..]);
    let runner = &mut inquiry.threads.runner(&console)?;
    let feel = study::feel::feel((&loaded.scenario, run), inquiry.expertise(), into, runner)?;
    console.say(|| output::feel::text(&feel, &path))?;
    Ok(status::DONE)
}
