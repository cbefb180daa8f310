//! What a designer waits for, on two threads.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::measure::Bench;

pub fn commands(_: &Bench) {
    time(&[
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

pub fn meta(_: &Bench) {
    time(&[
        "meta balanced-set --set strategy=cautious",
        "meta starter-set",
        "meta 240-cards.csv",
        "tune starter-set --built",
    ]);
}

/// With a list and few games, as tuning the larger set would else take hours.
pub fn builds_at_scale(_: &Bench) {
    for command in ["meta", "tune --built"] {
        for cards in [24, 240] {
            time(&[&format!("{command} {cards}-cards.csv --set strategy=cautious --games 500")]);
        }
    }
}

fn time(commands: &[&str]) {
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
        let (seconds, megabytes) = (started.elapsed().as_secs_f64(), used.rusage.maxrss as f64 / 1e6);
        println!("  {arguments:<52} {seconds:.1} s, {megabytes:.0} MB");
    }
}

/// The starter set's cards over and over under new names, so that a game costs the same at any size.
fn sheet(cards: usize) -> String {
    let (header, rows) = include_str!("../../scenarios/starter-set.csv").split_once('\n').unwrap();
    let rows = rows.lines().cycle().zip(0..cards).map(|(row, number)| format!("\n{number} {row}"));
    header.to_owned() + &rows.collect::<String>()
}
