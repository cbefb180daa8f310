//! The arguments that `cross-check` and `feel` share.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::{Loaded, Overrides, Threads};
use crate::error::Result;
use crate::input::{limits, text};
use crate::scenario::Plugins;
use crate::study::Expertise;
use crate::wording::thousands;

#[derive(Args)]
pub struct Inquiry {
    /// A scenario, as for `run`
    #[arg(value_name = "SCENARIO")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    practice: PracticeFlag,
    /// Leave out `expert`, whose practice takes most of the time
    #[arg(long, conflicts_with = "practice")]
    no_expert: bool,
    /// Where the results go [default: results/SCENARIO-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,
}

#[derive(Args)]
#[group(skip)]
pub struct PracticeFlag {
    /// The games that the `expert` which this command brings in practises for; fewer is quicker and weaker
    #[arg(id = "practice", long = "practice", value_name = "N", value_parser = practice_games)]
    pub games: Option<u64>,
}

impl Inquiry {
    /// The scenario, the folder for its results, and a console that Ctrl-C cancels.
    pub fn begin(&self, plugins: &Plugins) -> Result<(Loaded, PathBuf, Console)> {
        let loaded = self.overrides.load(&self.source, plugins)?;
        let console = Console::catching_signals(self.quiet);
        console.begin_job(&loaded.name, &loaded.scenario.notes);
        let path = self.out.clone().unwrap_or_else(|| loaded.default_folder());
        Ok((loaded, path, console))
    }

    pub fn expertise(&self) -> Expertise {
        Expertise { is_wanted: !self.no_expert, practice: self.practice.games }
    }
}

fn practice_games(typed: &str) -> Result<u64, String> {
    let games = text::count(typed).filter(|games| (1..=limits::PRACTICE as u128).contains(games));
    games.map(|games| games as u64).ok_or_else(|| {
        format!("write a whole number from 1 to {}, such as 5000 or 5k", thousands(limits::PRACTICE))
    })
}
