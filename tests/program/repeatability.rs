//! Checks that one scenario and one seed always give the same games: at any thread count, in a replay, and as
//! in released versions.

use std::collections::HashSet;
use std::fs;

use serde_json::Value;

use crate::support::{Desk, in_project};

#[test]
fn result_files_are_identical_at_any_thread_count() {
    let desk = Desk::new();
    let runs = [
        "amber-strategies --games 3001 --games-csv",
        "light-vs-dark --games 9001",
        "stat-lines --precision 0.008",
        "playtest --games 6 --set strategy=search --set params.playouts=10",
    ];
    for run in runs {
        for threads in [1, 2, 7] {
            desk.ok(&format!("run {run} --threads {threads} --out t{threads}"));
        }
        desk.assert_same_csv("t1", "t2");
        desk.assert_same_csv("t1", "t7");
    }
}

#[test]
fn seeds_1_and_2_share_no_games() {
    let desk = Desk::new();
    let story = |(seed, game)| {
        desk.ok(&format!("replay playtest --seed {seed} --game {game}"))
            .split_once('\n')
            .unwrap()
            .1
            .to_owned()
    };
    let stories: HashSet<String> = (0..40).flat_map(|game| [(1, game), (2, game)]).map(story).collect();
    assert_eq!(stories.len(), 80);
}

#[test]
fn replayed_games_add_up_to_the_tally() {
    let desk = Desk::new();
    for run in [
        "playtest --set mistakes=0.1",
        "light-vs-dark",
        "equilibrium --side 4/1/1 --side 5/1/0",
        "light-vs-dark --set strategy=search --set params.playouts=10",
    ] {
        let matchup = desk.matchup(&format!("{run} --games 25 --games-csv"));
        let replays: Vec<Value> = (0..25)
            .map(|game| serde_json::from_str(&desk.ok(&format!("replay last --game {game} --json"))).unwrap())
            .collect();
        for (replay, row) in replays.iter().zip(desk.rows("last/games.csv")) {
            assert_eq!(
                (&replay["outcome"], replay["length"].as_f64()),
                (&row.text("outcome").into(), Some(row.number("length")))
            );
        }
        assert_eq!(
            replays.iter().filter(|it| it["outcome"] == "a_wins").count() as f64,
            matchup.number("a_wins")
        );
        for row in desk.rows("last/events.csv") {
            let seat = if row.text("side") == matchup.text("a") { "a" } else { "b" };
            let count: f64 =
                replays.iter().map(|it| it["events"][seat][row.text("event")].as_f64().unwrap()).sum();
            assert_eq!(count, row.number("count"), "{row:?}");
        }
    }
}

#[test]
fn adding_a_side_or_pinning_a_point_changes_no_other_matchup() {
    let desk = Desk::new();
    let counts = |flags: &str| -> HashSet<[String; 5]> {
        desk.matchup(&format!("is-psyche-overpowered --games 500 {flags}"));
        let columns = ["a", "strategy", "a_wins", "draws", "length_mean"];
        desk.rows("last/matchups.csv")
            .iter()
            .map(|row| columns.map(|column| row.text(column).to_owned()))
            .collect()
    };
    let (usual, more, pinned) =
        (counts(""), counts("--set 'sides.extra.change=warfare +2'"), counts("--set strategy=pause-abuse"));
    assert!(pinned.is_subset(&usual) && usual.is_subset(&more));
    assert_eq!([pinned.len(), usual.len(), more.len()], [4, 16, 20]);
}

/// A speed-up must leave these alone. They change only when the draws change on purpose.
#[test]
fn the_bench_signature_holds() {
    let desk = Desk::new();
    let signature = |game: &str| {
        let row = desk.matchup(&format!(
            "'{}' --games 20k",
            in_project(&format!("benches/workloads/{game}.toml")).display()
        ));
        ["a_wins", "b_wins", "draws", "length_mean"].map(|column| row.text(column).to_owned()).join(" ")
    };
    assert_eq!(
        [signature("amber"), signature("equilibrium")],
        ["3229 12146 4495 43.152850", "1875 16867 1258 3.082550"]
    );
}

/// The figures are those of version 0.1.0: wins, losses, draws, the mean length and the sum of all events.
#[test]
fn seeded_play_with_cards_gives_the_released_games() {
    let desk = Desk::new();
    let released = [
        ("random --games 2000", "817 968 215 3.810500 69324"),
        ("greedy --games 2000", "879 896 225 4.406500 79540"),
        ("cautious --games 2000", "920 855 225 7.779500 81820"),
        ("focus-fire --games 2000", "850 916 234 4.421500 79767"),
        ("morale-rush --games 2000", "848 911 241 4.084000 80294"),
        ("search --games 20 --set params.playouts=10", "13 6 1 6.900000 801"),
    ];
    for (flags, figures) in released {
        let row = desk.matchup(&format!("light-vs-dark --set strategy={flags}"));
        let counts = ["a_wins", "b_wins", "draws", "length_mean"].map(|column| row.text(column)).join(" ");
        let events: f64 = desk.rows("last/events.csv").iter().map(|row| row.number("count")).sum();
        assert_eq!(format!("{counts} {events}"), figures, "{flags}");
    }
}

/// Never make these folders again: they stand for what users have stored.
#[test]
fn result_folders_of_format_1_still_open() {
    for game in ["amber", "equilibrium"] {
        let desk = Desk::new();
        for entry in fs::read_dir(in_project("tests/data/format-1").join(game)).unwrap().map(Result::unwrap) {
            desk.write(&format!("stored/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
        desk.write("opened/run.json", desk.read("stored/run.json"));
        desk.ok("report opened");
        for name in desk.files("stored", ".csv").keys() {
            let [stored, opened] = ["stored", "opened"].map(|folder| desk.rows(&format!("{folder}/{name}")));
            assert_eq!(stored.len(), opened.len());
            for (stored, opened) in stored.iter().zip(opened) {
                assert!(
                    stored.0.iter().all(|(column, cell)| opened.text(column) == cell),
                    "{name}: {stored:?}"
                );
            }
        }
        desk.ok("diff stored opened --fail-on moved");
        desk.ok("replay opened --longest");
        desk.ok("run stored/scenario.toml --out again");
    }
}
