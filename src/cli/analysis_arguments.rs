//! The arguments that `cross-check` and `feel` share. Both analyse one scenario, and bring in `expert` to do
//! so.

use clap::Args;

use super::flags::{Destination, Overrides, Threads};
use crate::input::{limits, text};
use crate::study::ExpertOptions;
use crate::wording::thousands;

#[derive(Args)]
pub struct AnalysisArguments {
    /// A scenario's path or built-in name, a card sheet, a script, or a game's name with --side
    #[arg(value_name = "SCENARIO")]
    pub source: String,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    practice: TrainingFlag,
    /// Don't bring in `expert`, whose training takes most of the time; the scenario's own strategy still plays
    #[arg(long, conflicts_with = "practice")]
    no_expert: bool,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
#[group(skip)]
pub struct TrainingFlag {
    /// Training games for the `expert` that this command brings in; with fewer it is quicker and weaker
    #[arg(id = "practice", long = "practice", value_name = "N", value_parser = parse_training_games)]
    pub games: Option<u64>,
}

impl AnalysisArguments {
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
