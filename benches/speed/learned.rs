//! Measures how well `expert` and `exploiter` play after their usual training, and how long that training
//! takes.
//!
//! Every run uses two threads.

use crate::measure::Bench;

const AMBER: &str = "benches/workloads/amber-expert.toml";
const EQUILIBRIUM: &str = "benches/workloads/equilibrium-expert.toml";
/// An Amber scenario whose priority list never vetoes a pause, a weakness that an exploiter should find.
const PAUSE: &str = "tests/cases/pause-exploit.toml";
/// The arguments of a run that sets `exploiter` against `expert`.
const EXPLOITING: &str = "playtest --set strategy=expert --set sides.vaxalon.strategy=exploiter --games 20k";

/// Prints the learned agents' win rates against other strategies, with their training times and speed.
pub fn learned(bench: &Bench) {
    for (game, workload, list) in [("amber", AMBER, "suit-counter"), ("equilibrium", EQUILIBRIUM, "cautious")]
    {
        // Only the first run in a folder trains, so the later runs time the games alone.
        let folder = bench.folder();
        let against = |opponent: &str| {
            bench.run_in(folder.path(), &format!("{workload} --set sides.opponent.strategy={opponent}"), 2)
        };
        let (first, again) = (against(list), against(list));
        let searching = bench.run(&format!("{workload} --set sides.learner.strategy=search --games 200"), 2);
        let (ours, theirs) = (again.games_per_second(), searching.games_per_second());
        for (label, figure) in [
            (format!("{game}, expert's practice"), format!("{:.0} s", first.seconds - again.seconds)),
            (format!("against {list}"), first.score),
            ("against greedy".into(), against("greedy").score),
            ("against search".into(), against("search --games 1600").score),
            (
                "its pace against search's".into(),
                format!("{:.0}   ({ours:.0} against {theirs:.0} games/s)", ours / theirs),
            ),
        ] {
            println!("  {label:<52} {figure}");
        }
    }
    for (label, run) in [
        ("expert against cautious, balanced-set", format!("{EQUILIBRIUM} --set cards=balanced-set")),
        ("expert against cautious, showcase-set", format!("{EQUILIBRIUM} --set cards=showcase-set")),
        ("exploiter against suit-counter", format!("{AMBER} --set sides.learner.strategy=exploiter")),
        ("exploiter against expert", EXPLOITING.into()),
        ("with fatal wounds", format!("{EXPLOITING} --set rules.unpaid_wound=fatal")),
        (
            "exploiter against a list that never vetoes",
            format!("{PAUSE} --set sides.pauser.strategy=exploiter"),
        ),
    ] {
        let run = bench.run(&run, 2);
        println!("  {label:<52} {}, in {:.0} s", run.score, run.seconds);
    }
    let case = |number| {
        format!("tests/cases/best-play/best-play-{number:02}.toml --set sides.first.strategy=expert")
    };
    let won = (1..=10).filter(|&number| bench.run(&case(number), 2).score.starts_with("1.000")).count();
    println!("  {:<52} {won} of 10", "forced wins that expert wins every time");
}
