//! Tests of the small commands, such as `list`, `new` and `replay`, and of what all commands share: help, dry
//! runs and output to a pipe.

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

#[test]
fn a_dry_run_says_how_long_the_games_would_take() {
    let desk = Desk::new();
    // Only units that no machine could change are checked.
    says(
        &desk.ok("run playtest --dry-run --games 10 --threads 1"),
        &["takes under a minute here, on 1 thread."],
    );
    says(&desk.ok("run stat-lines --dry-run --games 1e12 --precision 0.001"), &["That takes at most "]);
    let huge = "run playtest --dry-run --games 1e12 --threads 1 --set params.playouts=10";
    says(&desk.ok(&format!("{huge} --set strategy=search")), &[" years here"]);
    assert!(!desk.path("results").exists());
}

#[test]
fn run_json_grows_with_the_cards_dealt_and_not_with_the_pool() {
    let cards: String = (0..300)
        .map(|card| format!("c{card} = {{ kind = 'active', effect = 'ally attack +1' }}\n"))
        .collect();
    let desk = Desk::with(&format!(
        "game = 'equilibrium'\ngames = 2\n[sides.'s{{n}}']\neach.n = '1..12'\nteam = '4/1/1'\n\
         advantages = 'all'\n[advantages]\n{cards}"
    ));
    desk.ok("run s.toml --out whole");
    // Listing each of 300 cards for both sides of 66 matchups would take over 2 MB.
    assert!(desk.read("whole/run.json").len() < 400_000);
    assert_eq!(desk.rows("whole/cards.csv").len(), 66 * 2 * 300);
    (1..=2).for_each(|shard| drop(desk.ok(&format!("run s.toml --shard {shard}/2 --out {shard}"))));
    desk.ok("merge 1 2 --out merged");
    desk.assert_same_csv("whole", "merged");
}

#[test]
fn a_closed_pipe_is_not_an_error_and_a_pipe_gets_no_progress_bar() {
    let desk = Desk::new();
    for (arguments, lines_of_timing) in [("run playtest --games 50k", 1), ("completions zsh", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = crate::support::Ran::of(desk.command(arguments).stdout(writer));
        assert_eq!((ran.status, ran.err.lines().count()), (0, lines_of_timing), "{}", ran.err);
    }
}
