//! The command line: parses the arguments, runs one command, and turns its outcome into an exit status.
//!
//! Each command has a short file under `commands/`, which loads a scenario, calls a study and prints what
//! `output` makes of the results.

mod analysis_arguments;
mod commands;
mod console;
mod flags;
mod menu;
mod signals;
mod watch;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use clap::{CommandFactory, Parser, Subcommand};

use self::commands::{
    cross_check, diff, feel, list, merge, meta, new, odds, play, rate, replay, report, run, tune,
};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::output::{Styled, command_line};
use crate::scenario::Plugins;
use crate::study::Stop;

/// Exit statuses.
mod status {
    pub const DONE: u8 = 0;
    /// `--fail-on` matched, or `tune` found nothing.
    pub const FAILED: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const NOT_WRITTEN: u8 = 3;
}

#[derive(Parser)]
#[command(name = "evenhand", version, args_override_self = true, max_term_width = 100)]
#[command(about = "Finds what is unbalanced in a card game, by playing it thousands of times, AI against AI.

There are three ways to start:
  Ask a question about Amber by the Cards   evenhand run is-psyche-overpowered
  Rate a sheet of Equilibrium cards         evenhand rate cards.xlsx
  Write the rules of your own game          evenhand new script my-game.lua")]
#[command(after_help = "If you have no card sheet yet, try the built-in one:\n  evenhand rate starter-set")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play every matchup, print a summary and write the results
    #[command(after_help = "Examples:
  evenhand run is-psyche-overpowered
  evenhand run playtest --games 2M --set rules.unpaid_wound=fatal
  evenhand run equilibrium --side 4/2/1 --side 5/1/0
  evenhand run starter-roster")]
    Run(run::Arguments),
    /// Find the cards of a set that are too strong or too weak, and say what to fix first
    #[command(after_help = "Examples:
  evenhand rate starter-set
  evenhand rate cards.xlsx --fail-on overpowered
  evenhand rate cards.xlsx --watch
  evenhand rate cards.xlsx --with expansion.xlsx
  evenhand rate amber")]
    Rate(rate::Arguments),
    /// Find what good players would build from a set, and which cards are must-pick or never-picked
    #[command(after_help = "Examples:
  evenhand meta balanced-set
  evenhand meta cards.xlsx --set meta.budget=12 --fail-on must-pick,uneven
  evenhand meta cards.xlsx --with expansion.xlsx
  evenhand meta point-buy")]
    Meta(meta::Arguments),
    /// Test whether an answer holds under other rulings and strategies
    #[command(after_help = "Examples:
  evenhand cross-check is-psyche-overpowered
  evenhand cross-check light-vs-dark --no-expert --fail-on flipped")]
    CrossCheck(cross_check::Arguments),
    /// Say how the game feels: comebacks, lead changes, luck, real choices and skill
    #[command(after_help = "Examples:
  evenhand feel light-vs-dark
  evenhand feel equilibrium --side 4/1/1 --side 5/1/0 --no-expert")]
    Feel(analysis_arguments::AnalysisArguments),
    /// Take a seat yourself, against the other side's strategy
    #[command(after_help = "Examples:
  evenhand play playtest --as brenna
  evenhand play cards.xlsx --as light --game 3")]
    Play(play::Arguments),
    /// Tell one game move by move, with the line that chose each move
    #[command(after_help = "Examples:
  evenhand replay playtest --game 7
  evenhand replay results/playtest --lost-by brenna")]
    Replay(replay::Arguments),
    /// Give the exact Equilibrium odds for two stat lines
    #[command(after_help = "Example:\n  evenhand odds 4/2/1 5/1/0")]
    Odds(odds::Arguments),
    /// Compare two results: which verdicts flipped, which figures moved, and which inputs changed
    #[command(
        after_help = "Examples:\n  evenhand diff results/playtest\n  evenhand diff baseline results/cards --fail-on flipped"
    )]
    Diff(diff::Arguments),
    /// Search for the fewest edits that balance a card sheet, or that make one side fair
    #[command(
        after_help = "Examples:\n  evenhand tune starter-set\n  evenhand tune cards.xlsx --built\n  evenhand tune fair-duel"
    )]
    Tune(tune::Arguments),
    /// Join the shards of a run
    #[command(after_help = "Example:\n  evenhand merge shards/1 shards/2 --out results/whole")]
    Merge(merge::Arguments),
    /// Write a result folder's files again from its run.json, or put in place those that had to wait
    #[command(after_help = "Example:\n  evenhand report results/playtest")]
    Report(report::Arguments),
    /// Write a commented scenario or script to start from
    #[command(
        after_help = "Examples:\n  evenhand new amber my-study.toml\n  evenhand new script my-game.lua --like draft"
    )]
    New(new::Arguments),
    /// List what is built in, or print one built-in file to copy
    #[command(after_help = "Examples:\n  evenhand list\n  evenhand list amber/greedy")]
    List(list::Arguments),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  evenhand completions bash")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the program with these arguments, the first of which is its own name, and returns the exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>, plugins: &Plugins) -> u8 {
    let command = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command,
        Err(usage) => {
            drop(usage.print());
            return if usage.use_stderr() { status::BAD_INPUT } else { status::DONE };
        }
    };
    signals::survive_the_file_size_limit();
    match dispatch(command, plugins) {
        Ok(status) => status,
        Err(Stop::Cancelled) => {
            print_stderr("Stopped. No results were changed.");
            signals::exit_status()
        }
        Err(Stop::Failed(error)) => {
            let is_unwritten = matches!(error.kind(), ErrorKind::FailedWrite | ErrorKind::FileInUse);
            print_stderr(with_replay_hint(with_report_hint(error)));
            if is_unwritten { status::NOT_WRITTEN } else { status::BAD_INPUT }
        }
    }
}

/// Adds to the error for a file that is in use the `report` command that puts the waiting results in place.
fn with_report_hint(error: Error) -> Error {
    let in_use = error.place().and_then(Place::file).filter(|_| error.kind() == ErrorKind::FileInUse);
    let Some(folder) = in_use.and_then(Path::parent) else { return error };
    let report = command_line(["report", &folder.to_string_lossy()]);
    error.help(format!("if it is open in Excel or another program, close it, then `{report}`"))
}

/// Adds to a script's error the command that replays the game in which it came up. A training game or a
/// forced deal has no number to replay it by, so the game is saved to a temporary file with its dice and
/// choices.
fn with_replay_hint(error: Error) -> Error {
    let save = |game: &str| {
        let mut file = tempfile::Builder::new().prefix("evenhand-mistake-").suffix(".toml").tempfile()?;
        file.write_all(game.as_bytes())?;
        Ok::<_, io::Error>(file.keep()?.1)
    };
    let Some(Ok(path)) = error.replay_scenario().map(save) else { return error };
    error.note(format!(
        "to see that game: {}",
        command_line(["replay", &path.to_string_lossy(), "--game", "0"])
    ))
}

fn dispatch(command: Command, plugins: &Plugins) -> Result<u8, Stop> {
    Ok(match command {
        Command::Run(arguments) => run::run(&arguments, plugins)?,
        Command::Rate(arguments) => rate::rate(&arguments, plugins)?,
        Command::Meta(arguments) => meta::meta(&arguments, plugins)?,
        Command::CrossCheck(arguments) => cross_check::cross_check(&arguments, plugins)?,
        Command::Feel(arguments) => feel::feel(&arguments, plugins)?,
        Command::Play(arguments) => play::play(&arguments, plugins)?,
        Command::Replay(arguments) => replay::replay(&arguments, plugins)?,
        Command::Odds(arguments) => odds::odds(&arguments)?,
        Command::Diff(arguments) => diff::diff(&arguments)?,
        Command::Tune(arguments) => tune::tune(&arguments, plugins)?,
        Command::Merge(arguments) => merge::merge(&arguments)?,
        Command::Report(arguments) => report::report(&arguments, plugins)?,
        Command::New(arguments) => new::new(&arguments)?,
        Command::List(arguments) => list::list(&arguments, plugins)?,
        Command::Completions { shell } => {
            // Into memory first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "evenhand", &mut script);
            print_stdout(String::from_utf8_lossy(&script).trim_end())?;
            status::DONE
        }
    })
}

/// Prints a line to standard output. A closed pipe, as after `| head`, is not an error.
fn print_stdout(text: impl Into<Styled>) -> Result<()> {
    match writeln!(anstream::stdout(), "{}", text.into()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::write_failed("standard output".as_ref(), cause)
                .help("free some space where it is sent, or send it elsewhere; any result files are whole"))
        }
        _ => Ok(()),
    }
}

/// Prints a line to standard error.
fn print_stderr(text: impl Display) {
    drop(writeln!(anstream::stderr(), "{}", Styled::diagnostic(&text.to_string())));
}
