//! `evenhand play`: lets a person play one side of a game in the terminal. `study::play` runs the game; this
//! module picks the seat, prints the positions and reads the replies.

use std::io::{self, BufRead, IsTerminal, Write};

use clap::Args;

use crate::cli::analysis_arguments::TrainingFlag;
use crate::cli::console::Console;
use crate::cli::flags::{LoadedScenario, Overrides};
use crate::cli::menu::matching_moves;
use crate::cli::status;
use crate::error::{Error, Result};
use crate::game::ShownPosition;
use crate::input::text;
use crate::output::{self, play as words};
use crate::playing::{GuestQuestion, GuestUpdate};
use crate::scenario::{Document, Plugins, Scenario};
use crate::study::play::{Person, Reply, Seating};
use crate::study::{self, Runner, Stop};
use crate::wording::{closest, suggestion};

#[derive(Args)]
pub struct Arguments {
    /// A scenario, as for `run`; or a card sheet, as for `rate`
    #[arg(value_name = "SCENARIO")]
    source: String,
    /// The side that you play; with a card sheet, a pool or a Combatant [default: the first side]
    #[arg(long = "as", value_name = "SIDE", allow_hyphen_values = true)]
    own_side: Option<String>,
    /// The matchup's number in matchups.csv [default: the first with your side]
    #[arg(long, value_name = "K")]
    matchup: Option<usize>,
    /// The game's number, which settles the deal and the starter
    #[arg(long, value_name = "N", default_value_t = 0)]
    game: u64,
    #[command(flatten)]
    practice: TrainingFlag,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn play(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let (loaded, seating) = arguments.load_and_find_seat(plugins)?;
    let spec = &loaded.scenario.spec;
    let console = Console::new(false);
    console.print_notes(&loaded.scenario.notes);
    console.print(|| words::welcome(spec, seating))?;
    let runner = &mut Runner::new(Some(1), &console)?;
    runner.use_players_from(&loaded.default_folder());
    let terminal =
        &mut Terminal { console: &console, scenario: &loaded.scenario, position: ShownPosition::default() };
    let ending = study::play::play(&loaded.scenario, seating, arguments.practice.games, terminal, runner)?;
    let ending = ending.map(|ending| output::replay::ending(spec, seating.matchup, &ending));
    console.print(|| format!("\n{}", ending.as_deref().unwrap_or(words::LEFT_UNFINISHED)))?;
    Ok(status::DONE)
}

impl Arguments {
    /// Loads the source and finds the person's side: first among the sides that `run` would play, and failing
    /// that among the pools that `rate` would deal from.
    fn load_and_find_seat(&self, plugins: &Plugins) -> Result<(LoadedScenario, Seating)> {
        let Some(own_side) = &self.own_side else {
            let loaded = self.overrides.load(&self.source, plugins)?;
            let seating = Seating::as_side_a(&loaded.scenario.spec, self.matchup, self.game)?;
            return Ok((loaded, seating));
        };
        let seated = |loaded: LoadedScenario| {
            let seating = Seating::find(&loaded.scenario.spec, own_side, self.matchup, self.game)?;
            Ok((loaded, seating))
        };
        let as_for_run = self.overrides.load(&self.source, plugins);
        let first_point = |loaded: &LoadedScenario| {
            loaded.scenario.spec.points[0].sides.iter().map(|side| side.name.clone()).collect()
        };
        let sides: Vec<String> = as_for_run.as_ref().map(first_point).unwrap_or_default();
        let deals = as_for_run.as_ref().is_ok_and(|loaded| loaded.scenario.lineups[0].pools().is_some());
        let refusal = match as_for_run.and_then(seated) {
            Err(refusal) if !sides.contains(own_side) => refusal,
            found => return found,
        };
        let is_a_sheet = Document::is_a_sheet(&self.source);
        if !is_a_sheet && !sides.is_empty() {
            return Err(refusal);
        }
        let is_a_typo = closest(own_side, sides.iter().map(String::as_str)).is_some();
        match self.overrides.find_set(&self.source).and_then(|found| found.load_set(plugins)) {
            Ok(set) if set.rating.as_ref().is_some_and(|rating| !rating.is_of_sides()) => {
                let known = [first_point(&set), sides].concat();
                let is_a_pool = set.scenario.spec.points[0].side_named(own_side).is_some();
                let remedy = suggestion(own_side, known.iter().map(String::as_str));
                seated(set).map_err(|error: Error| if is_a_pool { error } else { error.help(remedy) })
            }
            Err(why_not) if deals && !is_a_typo => Err(why_not),
            _ => Err(refusal),
        }
    }
}

/// The person at the keyboard, who is reached through standard input and output.
struct Terminal<'a> {
    console: &'a Console,
    scenario: &'a Scenario,
    /// The position that was printed last, kept so that it is not printed twice in a row.
    position: ShownPosition,
}

impl Terminal<'_> {
    /// Prompts for a line and returns it trimmed, or `None` at the end of the input.
    fn read_line(&self) -> Result<Option<String>> {
        if io::stdin().is_terminal() {
            drop(write!(io::stdout(), "> ").and_then(|()| io::stdout().flush()));
        }
        let mut line = Vec::new();
        let read = io::stdin().lock().read_until(b'\n', &mut line);
        let count = read.map_err(|cause| Error::new(format!("could not read standard input: {cause}")))?;
        Ok((count > 0)
            .then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned()))
    }
}

impl Person for Terminal<'_> {
    fn show_news(&mut self, news: GuestUpdate) -> Result<()> {
        self.console.print(|| words::news(&news, self.scenario))?;
        if let GuestUpdate::Position(position) = news {
            self.position = position;
        }
        Ok(())
    }

    fn ask(&mut self, question: &GuestQuestion) -> Result<Reply> {
        if self.position != question.position {
            self.show_news(GuestUpdate::Position(question.position.clone()))?;
        }
        self.console.print(|| words::moves(&question.moves))?;
        self.reply(question)
    }

    fn reply(&mut self, question: &GuestQuestion) -> Result<Reply> {
        while let Some(typed) = self.read_line()? {
            match text::normalize_keyword(&typed).as_str() {
                "?" => return Ok(Reply::Advice),
                "undo" | "u" => return Ok(Reply::Undo),
                "quit" | "q" | "exit" => return Ok(Reply::Quit),
                "" | "help" => self.console.print(|| words::HELP.to_owned())?,
                entry => match matching_moves(&question.moves, entry, io::stdin().is_terminal())[..] {
                    [position] => return Ok(Reply::Move(position)),
                    ref fitting => {
                        self.console.print(|| words::not_understood(&typed, &question.moves, fitting))?
                    }
                },
            }
        }
        Ok(Reply::Quit)
    }

    fn show_advice(&mut self, question: &GuestQuestion, scores: &[f32]) -> Result<()> {
        self.console.print(|| words::advice(&question.moves, scores))
    }

    fn show_undone(&mut self, undone: Option<&str>) -> Result<()> {
        self.position = ShownPosition::default();
        self.console.print(|| words::undone(undone))
    }
}
