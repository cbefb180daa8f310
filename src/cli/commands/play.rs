//! `evenhand play`.

use std::io::{self, BufRead, IsTerminal, Write};

use clap::Args;

use crate::cli::console::Console;
use crate::cli::flags::Overrides;
use crate::cli::inquiry::PracticeFlag;
use crate::cli::status;
use crate::error::{Error, Result};
use crate::input::text;
use crate::output::{self, play as words};
use crate::playing::{News, Question};
use crate::scenario::Plugins;
use crate::study::play::{Person, Reply, Seating};
use crate::study::{self, Runner, Stop};

#[derive(Args)]
pub struct Arguments {
    /// A scenario, as for `run`
    #[arg(value_name = "SCENARIO")]
    source: String,
    /// The side that you play
    #[arg(long = "as", value_name = "SIDE", allow_hyphen_values = true)]
    own_side: String,
    /// The matchup's number in matchups.csv [default: the first with your side]
    #[arg(long, value_name = "K")]
    matchup: Option<usize>,
    /// The game's number, which settles the deal and the starter
    #[arg(long, value_name = "N", default_value_t = 0)]
    game: u64,
    #[command(flatten)]
    practice: PracticeFlag,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn play(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let loaded = arguments.overrides.load(&arguments.source, plugins)?;
    let outline = &loaded.scenario.outline;
    let seating = Seating::find(outline, &arguments.own_side, arguments.matchup, arguments.game)?;
    let console = Console::new(false);
    console.mention(&loaded.scenario.notes);
    console.say(|| words::welcome(outline, seating))?;
    let runner = &mut Runner::new(Some(1), &console)?;
    runner.use_players_from(&loaded.default_folder());
    let terminal = &mut Terminal { console: &console, position: Vec::new() };
    let ending = study::play::play(&loaded.scenario, seating, arguments.practice.games, terminal, runner)?;
    let ending =
        ending.map(|(outcome, length)| output::replay::ending(outline, seating.matchup, outcome, length));
    console.say(|| format!("\n{}", ending.as_deref().unwrap_or(words::LEFT)))?;
    Ok(status::DONE)
}

struct Terminal<'a> {
    console: &'a Console,
    /// As it was last shown.
    position: Vec<String>,
}

impl Terminal<'_> {
    /// `None` at the end of the input.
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
    fn hear(&mut self, news: News) -> Result<()> {
        self.console.say(|| words::news(&news))?;
        if let News::Position(position) = news {
            self.position = position;
        }
        Ok(())
    }

    fn ask(&mut self, question: &Question) -> Result<Reply> {
        if self.position != question.position {
            self.hear(News::Position(question.position.clone()))?;
        }
        self.console.say(|| words::moves(&question.moves))?;
        self.reply(question)
    }

    fn reply(&mut self, question: &Question) -> Result<Reply> {
        let moves = question.moves.len();
        while let Some(typed) = self.read_line()? {
            match text::plain(&typed).as_str() {
                "?" => return Ok(Reply::Advice),
                "undo" | "u" => return Ok(Reply::Undo),
                "quit" | "q" | "exit" => return Ok(Reply::Quit),
                "" | "help" => self.console.say(|| words::HELP.to_owned())?,
                number => match number.trim_end_matches([')', '.']).parse::<usize>() {
                    Ok(number) if (1..=moves).contains(&number) => return Ok(Reply::Move(number - 1)),
                    _ => self.console.say(|| words::not_understood(&typed, moves))?,
                },
            }
        }
        Ok(Reply::Quit)
    }

    fn hear_advice(&mut self, question: &Question, scores: &[f32]) -> Result<()> {
        self.console.say(|| words::advice(&question.moves, scores))
    }

    fn hear_undone(&mut self, undone: Option<&str>) -> Result<()> {
        self.position.clear();
        self.console.say(|| words::undone(undone))
    }
}
