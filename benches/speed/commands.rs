//! Measures how long a designer waits for whole commands, such as `rate` and `tune`, and their peak memory.
//!
//! Each command runs once, on two threads, in a folder that holds only its inputs. A second word after the
//! part's name picks the commands that contain it, as in `cargo bench -- commands meta`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::measure::{self, Bench, PROGRAM};

/// Each command with its usual size, which takes the place of `N`. Where `&&` joins several commands, only
/// the last is timed. Priority lists play, so that the size sets the time and training does not.
const SIZED: [(&str, usize); 16] = [
    ("run light-vs-dark --games N", 200_000),
    ("run stat-lines --games 1000 --set sweep.rules.max_turns=1..N", 100),
    ("run point-buy --games N", 2_000),
    ("rate starter-set --set strategy=cautious --games N", 50_000),
    ("rate N-cards.csv --set strategy=cautious --games 100k", 24),
    ("rate amber --set strategy=suit-counter --games N", 2_000),
    ("tune N-cards.csv --set strategy=cautious --games 20k", 24),
    ("tune N-cards.csv --built --set strategy=cautious --games 200", 24),
    ("tune fair-duel --games N", 50_000),
    ("meta N-cards.csv --set strategy=cautious --games 100", 200),
    ("meta N-cards.toml --set strategy=highest --games 100", 20),
    ("cross-check is-psyche-overpowered --no-expert --games N", 10_000),
    ("feel light-vs-dark --no-expert --games N", 20_000),
    ("run light-vs-dark --games N --out o && replay o --longest", 50_000),
    ("rate N-cards.csv --set strategy=cautious --games 20k --out o && report o", 200),
    (
        "rate N-cards.csv --set strategy=cautious --games 20k --out a \
         && rate N-cards.csv --set strategy=cautious --games 20k --seed 2 --out b && diff a b",
        200,
    ),
];

/// Times each command at its usual size and at ten times that.
pub fn at_two_sizes(bench: &Bench) {
    for (template, size) in SIZED.into_iter().filter(|(template, _)| is_wanted(template)) {
        println!("  {}", template.rsplit("&& ").next().unwrap());
        for size in [size, 10 * size] {
            let folder = bench.folder();
            if template.contains("N-cards") {
                write_cards(folder.path(), size);
            }
            let commands = template.replace('N', &size.to_string());
            let waits: Vec<String> = commands.split(" && ").map(|it| wait_for(it, folder.path())).collect();
            println!("    N = {size:<46} {}", waits[waits.len() - 1]);
        }
    }
}

/// Times the commands as a designer types them. Most of them train `expert`, so this takes long.
pub fn as_typed(bench: &Bench) {
    let commands = [
        "run is-psyche-overpowered",
        "rate starter-set --set strategy=cautious",
        "rate starter-set",
        "tune starter-set",
        "meta balanced-set --set strategy=cautious",
        "meta starter-set",
        "meta 240-cards.csv",
        "tune starter-set --built",
        "cross-check is-psyche-overpowered",
        "feel light-vs-dark",
        "rate tollgate",
    ];
    for command in commands.into_iter().filter(|command| is_wanted(command)) {
        let folder = bench.folder();
        write_cards(folder.path(), 240);
        println!("  {command:<52} {}", wait_for(command, folder.path()));
    }
}

fn is_wanted(command: &str) -> bool {
    measure::words_asked_for().skip(1).all(|word| command.contains(&word))
}

/// Runs a command line, and describes its wall-clock time, its peak memory and its first estimate of the time
/// left. Only a long job gives an estimate.
fn wait_for(arguments: &str, folder: &Path) -> String {
    let mut command = Command::new(PROGRAM);
    command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::piped());
    let started = Instant::now();
    let mut child = command.env("RAYON_NUM_THREADS", "2").spawn().unwrap();
    let (mut log, mut estimate) = (String::new(), None);
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        estimate = estimate.or_else(|| Some((seconds_left(&line)?, Instant::now())));
        log += &line;
    }
    let used = child.wait4().unwrap();
    // `tune` exits 1 where a card has no number that could fix it.
    assert!(matches!(used.status.code(), Some(0 | 1)), "{arguments}: {log}");
    let error = estimate.map_or(String::new(), |(seconds, made): (f64, Instant)| {
        format!(", first estimate {:.1} times the time left", seconds / made.elapsed().as_secs_f64())
    });
    format!("{:.1} s, {:.0} MB{error}", started.elapsed().as_secs_f64(), used.rusage.maxrss as f64 / 1e6)
}

/// Reads a line such as `starter-set: about 2 minutes left.`
fn seconds_left(line: &str) -> Option<f64> {
    let mut words = line.strip_suffix(" left.")?.rsplit(' ');
    let unit = words.next()?;
    let units = [("second", 1.0), ("minute", 60.0), ("hour", 3_600.0), ("day", 86_400.0)];
    let (_, seconds) = units.into_iter().find(|(name, _)| unit.starts_with(name))?;
    Some(words.next()?.parse::<f64>().ok()? * seconds)
}

/// Writes a sheet of this many Equilibrium cards, and a script with as many cards and a scenario for it.
fn write_cards(folder: &Path, cards: usize) {
    let write =
        |ending, text: String| std::fs::write(folder.join(format!("{cards}-cards.{ending}")), text).unwrap();
    // The sheet repeats the starter set's cards under new names, so that a game costs the same at any size.
    let (header, rows) = include_str!("../../scenarios/starter-set.csv").split_once('\n').unwrap();
    let rows = rows.lines().cycle().zip(0..cards).map(|(row, number)| format!("\n{number} {row}"));
    write("csv", header.to_owned() + &rows.collect::<String>());
    let listed =
        (0..cards).map(|card| format!("{{ name = 'Card {card}', power = {}, copies = 2 }},", card % 10));
    let script = include_str!("../workloads/high-cards.lua");
    write("lua", script.replace("cards = {", &format!("cards = {{{}", listed.collect::<String>())));
    let list = "strategies.highest.play = ['highest card.power']";
    write("toml", format!("game = '{cards}-cards.lua'\nrules.deck_size = {}\n{list}", cards * 2 / 5));
}
