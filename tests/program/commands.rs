//! The small commands, and what all of them share.

use crate::support::{Desk, says, shipped_scenarios};

#[test]
fn every_shipped_scenario_is_listed_and_runs_by_name() {
    let (desk, names) = (Desk::new(), shipped_scenarios());
    says(&desk.ok("list"), &names.iter().map(String::as_str).collect::<Vec<_>>());
    let quiet = desk.run(&format!("run {} --games 20 --quiet --out all", names.join(" ")));
    assert_eq!((quiet.status, quiet.out, quiet.err), (0, String::new(), String::new()));
    assert!(names.iter().all(|name| desk.path(&format!("all/{name}/report.html")).exists()));
}

#[test]
fn new_writes_a_scenario_that_runs_and_overwrites_nothing() {
    let desk = Desk::new();
    for game in ["amber", "equilibrium"] {
        desk.ok(&format!("new {game}"));
        desk.ok(&format!("run my-{game}.toml --games 100"));
        desk.refused(&format!("new {game}"), &["exists already"]);
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let desk = Desk::new();
    for command in ["run", "replay", "odds", "diff", "tune", "merge", "report", "new", "list", "completions"]
    {
        says(&desk.ok(&format!("{command} --help")), &["Example", &format!("evenhand {command} ")]);
    }
    says(&desk.ok("completions bash"), &["--games-csv"]);
}

#[test]
fn replay_finds_a_lost_game_and_the_longest() {
    let desk = Desk::new();
    let longest = desk.matchup("playtest --games 2k").text("length_max").to_owned();
    for source in ["last", "playtest --games 2e3"] {
        says(&desk.ok(&format!("replay {source} --longest")), &[&format!("after {longest} rounds")]);
        says(&desk.ok(&format!("replay {source} --lost-by brenna")), &["vaxalon wins after", "[line 2: "]);
    }
    desk.refused("replay last --game 2000", &["has no game 2,000"]);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_no_fault_and_a_pipe_gets_no_progress_bar() {
    let ran = Desk::new()
        .shell("set -o pipefail; evenhand run playtest --games 50k | true; evenhand completions zsh | true");
    assert_eq!((ran.status, ran.err.lines().count()), (0, 1), "{}", ran.err);
}
