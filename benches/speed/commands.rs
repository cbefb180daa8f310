//! Measures how long a designer waits for whole commands, such as `rate` and `tune`, and their peak memory.
//!
//! Each command runs once, on two threads, in an empty folder.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::measure::Bench;

/// Times the everyday commands.
pub fn commands(_: &Bench) {
    time_commands(&[
        "rate starter-set --set strategy=cautious",
        "rate starter-set",
        "tune starter-set",
        "rate 24-cards.csv --set strategy=cautious",
        "rate 240-cards.csv --set strategy=cautious",
        "rate amber --set strategy=suit-counter",
        "tune fair-duel",
        "run point-buy",
        "cross-check is-psyche-overpowered",
        "feel light-vs-dark",
        "rate tollgate",
    ]);
}

/// Times the commands that search among builds.
pub fn meta(_: &Bench) {
    time_commands(&[
        "meta balanced-set --set strategy=cautious",
        "meta starter-set",
        "meta 240-cards.csv",
        "tune starter-set --built",
    ]);
}

/// Times the searches among builds at 24 and at 240 cards. They use a priority list and few games, as tuning
/// the larger set would otherwise take hours.
pub fn builds_at_scale(_: &Bench) {
    for command in ["meta", "tune --built"] {
        for cards in [24, 240] {
            time_commands(&[&format!("{command} {cards}-cards.csv --set strategy=cautious --games 500")]);
        }
    }
}

/// Runs each command line, and prints its wall-clock time and peak memory.
fn time_commands(commands: &[&str]) {
    for arguments in commands {
        let folder = tempfile::tempdir().unwrap();
        for cards in [24, 240] {
            std::fs::write(folder.path().join(format!("{cards}-cards.csv")), sheet(cards)).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_evenhand"));
        command.args(arguments.split(' ')).args(["--quiet", "--threads", "2"]);
        let started = Instant::now();
        let used = command
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()
            .and_then(|mut child| child.wait4())
            .unwrap();
        // `tune` exits 1 where a card has no number that could fix it.
        assert!(matches!(used.status.code(), Some(0 | 1)), "{arguments}");
        let seconds = started.elapsed().as_secs_f64();
        let megabytes = used.rusage.maxrss as f64 / 1e6;
        println!("  {arguments:<52} {seconds:.1} s, {megabytes:.0} MB");
    }
}

/// A card sheet that repeats the starter set's cards under new names, so that a game costs the same at any
/// size.
fn sheet(cards: usize) -> String {
    let (header, rows) = include_str!("../../scenarios/starter-set.csv").split_once('\n').unwrap();
    let rows = rows.lines().cycle().zip(0..cards).map(|(row, number)| format!("\n{number} {row}"));
    header.to_owned() + &rows.collect::<String>()
}
