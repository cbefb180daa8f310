//! Measures how fast the strategy `random` plays a designer's Lua script.
//!
//! Four games are compared with the same games in OpenSpiel's C++. Two larger ones have no such peer.

use std::process::Command;

use crate::compare;
use crate::measure::{Bench, PROGRAM, REPEATS, median};

pub fn scripts(bench: &Bench) {
    for (game, games) in
        [("pig", 50_000), ("kuhn_poker", 500_000), ("leduc_poker", 400_000), ("goofspiel", 50_000)]
    {
        against_open_spiel(bench, game, games);
    }
    for (script, games) in [("tests/cases/scripts/skirmish.lua", 30_000), ("scenarios/amber.lua", 10_000)] {
        on_its_own(bench, script, games);
    }
}

/// The arguments of `run` that play a script at random.
fn at_random(script: &str, games: u32) -> String {
    format!("{script} --set strategy=random --games {games}")
}

/// The games that one thread plays in a second of processor time.
fn games_per_second(bench: &Bench, script: &str, games: u32) -> f64 {
    f64::from(games)
        / bench.processor_seconds(PROGRAM, &format!("run {} --threads 1", at_random(script, games)))
}

/// Compares the script in `benches/workloads/` with OpenSpiel's game of the same name. The two win rates show
/// that the rules agree.
fn against_open_spiel(bench: &Bench, game: &str, games: u32) {
    let script = format!("benches/workloads/{game}.lua");
    let ours = || games_per_second(bench, &script, games);
    let Some((_, their_win_rate)) = open_spiel(game, games) else {
        return println!("  {game:<52} {:.0} games/s; to compare, `pip install open_spiel`", ours());
    };
    compare(&format!("{game} against OpenSpiel"), "games/s", ours, || open_spiel(game, games).unwrap().0);
    let our_win_rate = bench.run(&at_random(&script, games), 1).first_player_win_rate;
    println!("  {:<52} {our_win_rate:.3} against {their_win_rate:.3}", "the first player's win rate");
}

/// OpenSpiel's games a second and its first player's win rate, or `None` if it is not installed.
fn open_spiel(game: &str, games: u32) -> Option<(f64, f64)> {
    let arguments = ["benches/peers/open_spiel_rate.py", game, &games.to_string()];
    let printed = String::from_utf8(Command::new("python3").args(arguments).output().ok()?.stdout).ok()?;
    let (speed, win_rate) = printed.trim().split_once(' ')?;
    speed.parse().ok().zip(win_rate.parse().ok())
}

/// Prints a script's speed, its speed-up on two threads, and its memory.
fn on_its_own(bench: &Bench, script: &str, games: u32) {
    let name = script.rsplit('/').next().unwrap();
    let speed = median((0..REPEATS).map(|_| games_per_second(bench, script, games)));
    println!("  {name:<52} {speed:.0} games/s");
    let on = |threads: u32, games: u32| bench.run(&at_random(script, games), threads);
    let pace = |threads| on(threads, games).games_per_second();
    compare(&format!("{name}, two threads against one"), "games/s", || pace(2), || pace(1));
    let [usual, tenfold] = [games, 10 * games].map(|games| on(2, games).megabytes);
    println!("  {:<52} {usual:.0} MB; {tenfold:.0} MB", format!("{name}, {games} games; ten times as many"));
}
