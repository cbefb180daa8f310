//! `evenhand replay`: finds one game of a scenario or a stored run with `study::replay`, and prints it move
//! by move as text or JSON.

use std::path::Path;

use clap::{ArgGroup, Args};

use crate::cli::console::Console;
use crate::cli::flags::{Overrides, Threads};
use crate::cli::{print_stderr, status};
use crate::error::{Error, Result};
use crate::output;
use crate::results::{RUN, Run, open_finished};
use crate::scenario::{Plugins, Scenario};
use crate::study::replay::WantedGame;
use crate::study::{self, Stop};

#[derive(Args)]
#[command(group(ArgGroup::new("which").required(true).args(["game", "lost_by", "longest", "drawn"])))]
pub struct Arguments {
    /// A scenario, as for `run`, or a result folder
    source: String,
    /// The matchup's number in matchups.csv [default: 1, or the first that has such a game]
    #[arg(long, value_name = "K")]
    matchup: Option<usize>,
    /// The game's number, counted from 0
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The first game that this side lost
    #[arg(long, value_name = "SIDE", allow_hyphen_values = true)]
    lost_by: Option<String>,
    /// The longest game
    #[arg(long)]
    longest: bool,
    /// The first game that was a draw
    #[arg(long)]
    drawn: bool,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
}

pub fn replay(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let (scenario, run) = arguments.load(plugins)?;
    let console = Console::new(false);
    console.begin_job(&arguments.source, &[]);
    let runner = &mut arguments.threads.runner(&console)?;
    runner.use_players_from(Path::new(&arguments.source));
    let replay =
        study::replay::replay(&scenario, run.as_ref(), arguments.matchup, arguments.wanted(), runner)?;
    console.print(|| {
        if arguments.json { output::replay::json(&replay) } else { output::replay::text(&replay) }
    })?;
    replay.transcript.ending?;
    Ok(status::DONE)
}

impl Arguments {
    /// Loads the scenario, along with the stored run if the source is a result folder.
    fn load(&self, plugins: &Plugins) -> Result<(Scenario, Option<Run>)> {
        let folder = Path::new(&self.source);
        if !folder.join(RUN).exists() {
            return Ok((self.overrides.load(&self.source, plugins)?.scenario, None));
        }
        if self.overrides != Overrides::default() {
            return Err(Error::new(
                "a result folder is replayed as it was run, so it takes no flags that change the scenario",
            )
            .help("drop them, or name the scenario in place of the folder"));
        }
        let run = open_finished(folder)?;
        if run.program_version != env!("CARGO_PKG_VERSION") {
            print_stderr(format_args!(
                "note: version {} counted these games, and this one may play them otherwise",
                run.program_version
            ));
        }
        Ok((run.scenario(&folder.join(RUN), plugins)?, Some(run)))
    }

    fn wanted(&self) -> WantedGame<'_> {
        match (self.game, &self.lost_by) {
            (Some(game), _) => WantedGame::Numbered(game),
            (_, Some(side)) => WantedGame::LostBy(side),
            _ if self.drawn => WantedGame::Drawn,
            _ => WantedGame::Longest,
        }
    }
}
