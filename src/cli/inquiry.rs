//! The arguments that `cross-check` and `feel` share. Both analyse one scenario, and bring in `expert` to do
//! so.

use clap::Args;

use super::flags::{Destination, Loaded, Overrides, Threads};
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
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
#[group(skip)]
pub struct PracticeFlag {
    /// The games that the `expert` which this command brings in practises for; fewer is quicker and weaker
    #[arg(id = "practice", long = "practice", value_name = "N", value_parser = practice_games)]
    pub games: Option<u64>,
}

impl Inquiry {
    pub fn load(&self, plugins: &Plugins) -> Result<Loaded> {
        self.overrides.load(&self.source, plugins)
    }

    /// Whether `expert` is to be brought in, and for how many games it trains.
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
