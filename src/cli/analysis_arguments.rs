//! The arguments that `cross-check` and `feel` share. Both analyse one scenario, and bring in `expert` to do
//! so.

use clap::Args;

use super::flags::{Destination, LoadedScenario, Overrides, Threads};
use crate::error::Result;
use crate::input::{limits, text};
use crate::scenario::Plugins;
use crate::study::ExpertOptions;
use crate::wording::thousands;

#[derive(Args)]
pub struct AnalysisArguments {
    /// A scenario, as for `run`
    #[arg(value_name = "SCENARIO")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    practice: TrainingFlag,
    /// Leave out `expert`, whose practice takes most of the time
    #[arg(long, conflicts_with = "practice")]
    no_expert: bool,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
#[group(skip)]
pub struct TrainingFlag {
    /// The games that the `expert` which this command brings in practises for; fewer is quicker and weaker
    #[arg(id = "practice", long = "practice", value_name = "N", value_parser = parse_training_games)]
    pub games: Option<u64>,
}

impl AnalysisArguments {
    pub fn load(&self, plugins: &Plugins) -> Result<LoadedScenario> {
        self.overrides.load(&self.source, plugins)
    }

    /// Whether `expert` is to be brought in, and for how many games it trains.
    pub fn expertise(&self) -> ExpertOptions {
        ExpertOptions { is_wanted: !self.no_expert, training_games: self.practice.games }
    }
}

fn parse_training_games(typed: &str) -> Result<u64, String> {
    let games = text::parse_count(typed).filter(|games| (1..=limits::TRAINING_GAMES as u128).contains(games));
    games.map(|games| games as u64).ok_or_else(|| {
        format!("write a whole number from 1 to {}, such as 5000 or 5k", thousands(limits::TRAINING_GAMES))
    })
}
