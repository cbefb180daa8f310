//! `tune --resume`.

use std::fs;

use super::TEAMS;
use crate::rating::desk_with;
use crate::support::Desk;
use crate::support::running::{Running, wait_for};

const JOURNAL: &str = "o/.evenhand-search.jsonl";

/// Once so many stages are over.
fn stop(desk: &Desk, tune: &str, stages: usize, signal: &str) -> Option<i32> {
    let running = Running::start(desk, &format!("{tune} --resume --quiet --threads 1 --out o"), JOURNAL);
    wait_for(|| fs::read(desk.path(JOURNAL)).unwrap().iter().filter(|it| **it == b'\n').count() > stages);
    running.end(signal)
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn a_search_that_was_stopped_and_killed_ends_as_an_unbroken_one() {
    let desk = desk_with("Titan,,4,2,1,2,,,,,\n");
    let tune = "tune set.csv --set strategy=greedy --set rules.hand=0 --games 15k";
    desk.run(&format!("{tune} --quiet --out whole"));
    assert_eq!(stop(&desk, tune, 2, "INT"), Some(130));
    desk.refused(&format!("{tune} --seed 2 --resume --out o"), &["not this one", "seed: 1 → 2"]);
    assert_eq!(stop(&desk, tune, 5, "KILL"), None);
    // A count that was damaged would still add up.
    let (begun, last) = desk
        .read(JOURNAL)
        .rsplit_once("\"starter_wins\":")
        .map(|(a, b)| (a.to_owned(), b.to_owned()))
        .unwrap();
    desk.write(JOURNAL, format!("{begun}\"starter_wins\":1{last}"));
    desk.run(&format!("{tune} --resume --quiet --out o"));
    assert_eq!(desk.column("o/edits.csv", "card"), ["Titan"]);
    assert!(desk.read("o/tuned.html") == desk.read("whole/tuned.html") && !desk.path(JOURNAL).exists());
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn a_search_of_either_kind_can_be_stopped_while_a_script_is_trained_on() {
    let desk = Desk::new();
    desk.ok("new script g.lua");
    desk.write("s.toml", "game = 'g.lua'\nstrategy = 'expert'\nsides = { a = {}, b = {} }\ntune.side = 'a'");
    for tune in ["tune s.toml", "tune g.lua"] {
        let tune = format!("{tune} --set params.practice=1000000 --out o");
        assert_eq!(Running::start(&desk, &tune, JOURNAL).end("INT"), Some(130), "{tune}");
        fs::remove_dir_all(desk.path("o")).unwrap();
    }
}

#[test]
fn the_learned_players_of_a_search_are_kept() {
    let desk = Desk::with(TEAMS);
    desk.run("tune s.toml --set strategy=expert --set params.practice=20 --games 50 --set tune.budget=0 --quiet --out o");
    assert!(desk.path("o/.evenhand-spare-players.zip").exists());
}
