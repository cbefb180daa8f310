//! The benchmarks behind `docs/performance.md`, which run the real program and time it from outside.
//!
//! `cargo bench` prints every figure, and `cargo bench -- WORD` only the parts whose name contains that word.
//! Most figures are ratios of two measurements that are made back to back, so that they depend little on the
//! machine.

mod commands;
mod learned;
mod measure;
mod scripts;

use std::process::Command;

use measure::{Bench, PROGRAM, Run, median};

const AMBER: &str = "benches/workloads/amber.toml";
const EQUILIBRIUM: &str = "benches/workloads/equilibrium.toml";
const ROUND_ROBIN: &str = "benches/workloads/round-robin.toml";

/// A group of measurements, which prints its own figures.
type Part = fn(&Bench);

fn main() {
    let parts: [(&str, Part); 13] = [
        ("earlier", earlier),
        ("yardstick", yardstick),
        ("threads", threads),
        ("strategies", strategies),
        ("search", search),
        ("round robin", round_robin),
        ("built-in", built_in),
        ("learned", learned::learned),
        ("scripts", scripts::scripts),
        ("commands", commands::at_two_sizes),
        ("waits", commands::as_typed),
        ("memory and scale", memory_and_scale),
        ("refusals", refusals),
    ];
    let bench = Bench::new();
    let wanted = measure::words_asked_for().next();
    for (name, part) in
        parts.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|word| name.contains(word)))
    {
        println!("\n{name}");
        part(&bench);
    }
}

/// Measures `ours` and `theirs` back to back several times, and prints the medians of their ratio and of
/// each.
fn compare(label: &str, unit: &str, ours: impl Fn() -> f64, theirs: impl Fn() -> f64) {
    let pairs: Vec<(f64, f64)> = (0..measure::REPEATS).map(|_| (ours(), theirs())).collect();
    let middle = |figure: fn(&(f64, f64)) -> f64| median(pairs.iter().map(figure));
    let (ratio, ours, theirs) =
        (middle(|pair| pair.0 / pair.1), middle(|pair| pair.0), middle(|pair| pair.1));
    println!("  {label:<52} {ratio:>7.3}   ({ours:.0} against {theirs:.0} {unit})");
}

/// Compares processor time with the earlier build of evenhand that the `EARLIER` variable names.
fn earlier(bench: &Bench) {
    let Ok(earlier) = std::env::var("EARLIER") else {
        return println!("  not measured: set EARLIER to the path of an earlier evenhand");
    };
    for command in [
        "run showcase --games 40k --threads 1",
        "run light-vs-dark --games 200k --threads 1",
        "rate starter-set --threads 2",
    ] {
        let time = |program| 1_000.0 * bench.processor_seconds(program, command);
        compare(&format!("{command}, earlier against now"), "ms", || time(&earlier), || time(PROGRAM));
    }
}

/// Compares games a second with `benches/peers/yardstick.rs`, a stand-alone simulator of the two workloads.
fn yardstick(bench: &Bench) {
    let yardstick = bench.build_yardstick();
    for (game, workload, games) in [("amber", AMBER, "1000000"), ("equilibrium", EQUILIBRIUM, "6000000")] {
        let run = format!("run {workload} --games {games} --threads 1");
        let count: f64 = games.parse().unwrap();
        let ours = || count / bench.processor_seconds(PROGRAM, &run);
        let theirs = || count / measure::processor_seconds(Command::new(&yardstick).args([game, games]));
        compare(&format!("{game} against the yardstick"), "games/s", ours, theirs);
    }
}

/// Measures the speed-up from one thread to two.
fn threads(bench: &Bench) {
    for (game, workload, games) in [("amber", AMBER, "1M"), ("equilibrium", EQUILIBRIUM, "6M")] {
        let on = |threads| bench.run(&format!("{workload} --games {games}"), threads).games_per_second();
        compare(&format!("{game}, two threads against one"), "games/s", || on(2), || on(1));
    }
}

/// Compares the speed of each built-in priority list with that of its game's plain workload.
fn strategies(bench: &Bench) {
    let pace = |run: &str| bench.run(run, 1).steps_per_second();
    for list in measure::priority_lists("amber") {
        let ours = || pace(&format!("playtest --games 200k --set strategy={list}"));
        compare(&format!("{list} against the Amber workload"), "rounds/s", ours, || {
            pace(&format!("{AMBER} --games 300k"))
        });
    }
    let plain = || pace(&format!("{EQUILIBRIUM} --games 1M"));
    for list in measure::priority_lists("equilibrium") {
        let ours = || pace(&format!("light-vs-dark --games 50k --set strategy={list}"));
        let label = format!("{list}, starter cards, against the workload");
        compare(&label, "turns/s", ours, plain);
    }
    compare(
        "greedy, showcase cards, against the workload",
        "turns/s",
        || pace("showcase --games 10k"),
        plain,
    );
}

/// Measures the games and playouts a second of the `search` strategy.
fn search(bench: &Bench) {
    const PLAYOUTS: f64 = 200.0;
    let report = |label: &str, run: &str, side: &str| {
        let run = format!("{run} --set sides.{side}.strategy=search");
        let runs: Vec<Run> = (0..measure::REPEATS).map(|_| bench.run(&run, 1)).collect();
        let games = median(runs.iter().map(Run::games_per_second));
        let playouts =
            median(runs.iter().map(|run| run.decisions(|name| name == side) * PLAYOUTS / run.seconds));
        println!("  {label:<52} {games:.0} games/s, {playouts:.0} playouts/s");
    };
    // Search makes no playouts in a deadlock, which would inflate this figure. Fatal wounds rule deadlocks
    // out.
    let playtest = "playtest --games 60 --set strategy=suit-counter";
    report("amber, against suit-counter", playtest, "vaxalon");
    report("the same, with no deadlocks", &format!("{playtest} --set rules.unpaid_wound=fatal"), "vaxalon");
    report("equilibrium, starter cards, against greedy", "light-vs-dark --games 60", "light");
}

/// Compares many short matchups with one long one, to show the overhead of each matchup.
fn round_robin(bench: &Bench) {
    let long = || bench.run(&format!("{EQUILIBRIUM} --games 10M"), 2).steps_per_second();
    let peak = std::cell::Cell::new(0.0f64);
    let many = || {
        let run = bench.run(ROUND_ROBIN, 2);
        peak.set(peak.get().max(run.megabytes));
        run.steps_per_second()
    };
    compare("100 Combatants against one long matchup", "turns/s", many, long);
    println!("  {:<52} {:.0} MB", "its peak memory", peak.get());
}

/// Compares a built-in scenario with as many games of the plain workload.
fn built_in(bench: &Bench) {
    let games = bench.run("is-psyche-overpowered", 2).games;
    let time = |run: &str| 1_000.0 * bench.run(run, 2).seconds;
    let label = "is-psyche-overpowered against as many workload games";
    compare(label, "ms", || time("is-psyche-overpowered"), || time(&format!("{AMBER} --games {games}")));
}

/// Measures how memory and time grow with the number of games, and time with the number of matchups.
fn memory_and_scale(bench: &Bench) {
    for games in ["1M", "10M", "100M"] {
        let run = bench.run(&format!("{AMBER} --games {games}"), 2);
        println!(
            "  {:<52} {:.1} MB, {:.1} s",
            format!("the Amber workload, {games} games"),
            run.megabytes,
            run.seconds
        );
    }
    let time = |points: u32| {
        let run = format!("stat-lines --games 1000 --set sweep.rules.max_turns=101..{}", 100 + points);
        1_000.0 * bench.run(&run, 2).seconds
    };
    compare("42,000 matchups against 4,200", "ms", || time(2_000), || time(200));
}

/// Measures how quickly a scenario that is far beyond the limits is refused.
fn refusals(bench: &Bench) {
    for set in ["sweep.rules.max_pauses=1..1000000000", "sides.x{n}.each.n=1..1000000000"] {
        let seconds = bench.seconds_to_refuse(&["run", "playtest", "--set", set]);
        println!("  {set:<52} {:.0} ms", 1_000.0 * seconds);
    }
}
