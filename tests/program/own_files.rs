//! Checks that no command destroys a file of the user's, even one that has the name of a result file, and
//! that files which are open or cannot be written are reported correctly.

use std::fs;

use crate::support::{Desk, in_project, says};

const RECORD: &str = ".evenhand-files.json";
const TUNE: &str = "tune fair-duel --games 20 --set tune.budget=0 --out o";
const RATE: &str = "rate starter-set --games 20 --set strategy=greedy --out o";
const TUNE_A_SET: &str = "tune starter-set --set strategy=greedy --games 3 --set margin=1 --out o";
const CROSS_CHECK: &str = "cross-check playtest --games 20 --no-expert --out o";
const FEEL: &str = "feel playtest --games 20 --no-expert --out o";
const META: &str = "meta point-buy --games 2 --set sides.{build}.buy.budget=2 --out o";
const RUN: &str = "run playtest --games 20 --games-csv --out o";

/// Every command that writes to `o`, after one that fills it. A new command belongs here; the names of its
/// files are found by running it.
const WRITERS: [(&str, &str); 13] = [
    (RUN, "run playtest --games 30 --games-csv --out o"),
    (RUN, "run playtest --games 30 --games-csv --fresh --out o"),
    (RUN, "run playtest --games 20 --games-csv --resume --out o"),
    (RUN, "run playtest --games 30 --out o"),
    (RUN, "report o"),
    (RUN, "merge shard --fresh --out o"),
    (TUNE, TUNE),
    (CROSS_CHECK, CROSS_CHECK),
    (FEEL, FEEL),
    (META, META),
    (RATE, RATE),
    (RATE, RUN),
    (TUNE_A_SET, TUNE_A_SET),
];

fn copy_folder(from: &std::path::Path, to: &std::path::Path) {
    drop(fs::remove_dir_all(to));
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

fn kept_files(desk: &Desk) -> Vec<String> {
    desk.files("o", "").into_keys().filter(|name| name.contains(".kept-")).collect()
}

#[test]
fn a_users_file_with_the_name_of_a_result_file_is_never_lost() {
    for (filler, command) in WRITERS {
        let desk = Desk::new();
        desk.ok("run playtest --games 20 --shard 1/1 --out shard");
        // Twice, for the files that only a second run leaves.
        (0..2).for_each(|_| drop(desk.run(filler)));
        assert_eq!(kept_files(&desk), [""; 0]);
        copy_folder(&desk.path("o"), &desk.path("filled"));
        let mut names: Vec<String> = desk.files("o", "").into_keys().collect();
        names.push("unfinished.json".into());
        assert!(names.len() >= 5, "{names:?}");

        for name in &names {
            for folder in ["new", "filled", "filled without a record"] {
                copy_folder(&desk.path("filled"), &desk.path("o"));
                match folder {
                    "new" => fs::remove_dir_all(desk.path("o")).unwrap(),
                    "filled" => {}
                    _ => fs::remove_file(desk.path(&format!("o/{RECORD}"))).unwrap(),
                }
                // An edit at the end leaves the file looking most like ours.
                let ours = fs::read_to_string(desk.path(&format!("o/{name}"))).unwrap_or_default();
                let mine = ours + "my own line\n";
                desk.write(&format!("o/{name}"), &mine);
                let ran = desk.run(&format!("{command} --quiet"));
                let context = format!("{name} in a folder that is {folder}, under `{command}`\n{}", ran.err);
                assert!(ran.status <= 2, "{context}");
                let now_in =
                    desk.files("o", "").into_iter().find(|(_, text)| *text == mine).expect(&context).0;
                assert!(now_in == *name || ran.err.contains(&now_in), "{context}");
            }
        }
    }
}

#[test]
fn an_input_is_refused_as_a_result_file_before_any_game() {
    let desk = Desk::new();
    desk.ok("run playtest --games 20 --out .");
    let sheet = desk.ok("list starter-set");
    desk.write("cards.csv", &sheet);
    desk.write("s.toml", desk.ok("list light-vs-dark").replace("\"starter-set\"", "\"./cards.csv\""));
    for command in ["cards.csv", "cards.csv --fresh", "s.toml"] {
        desk.refused(&format!("run {command} --games 1e11 --out ."), &["cards.csv", "is an input"]);
    }
    assert_eq!(desk.read("cards.csv"), sheet);

    desk.run(TUNE);
    desk.refused("tune o/tuned.toml --out o", &["tuned.toml", "is an input"]);
}

#[test]
fn a_changed_file_is_kept_each_time_and_the_user_is_told_where() {
    let desk = Desk::new();
    desk.ok(RUN);
    for (edit, kept) in [("first", "standings.kept-1.csv"), ("second", "standings.kept-2.csv")] {
        desk.write("o/standings.csv", edit);
        let ran = desk.run("report o --quiet");
        assert_eq!((ran.status, desk.read(&format!("o/{kept}"))), (0, edit.to_owned()));
        says(&ran.err, &["standings.csv may hold changes of yours", kept]);
        assert_eq!(desk.rows("o/standings.csv").len(), 2);
    }
}

#[test]
fn a_folder_without_a_manifest_opens_and_none_of_its_files_is_lost() {
    for game in ["amber", "equilibrium"] {
        let desk = Desk::new();
        copy_folder(&in_project("tests/data/format-1").join(game), &desk.path("o"));
        desk.write("o/standings.csv", desk.read("o/standings.csv") + "my own line\n");
        let stored = desk.files("o", "");
        for flags in ["", "--fresh", "--resume"] {
            desk.refused(&format!("run o/scenario.toml --out o {flags}"), &["no record", RECORD, "--out"]);
            assert!(desk.files("o", "") == stored);
        }

        desk.ok("diff o o");
        desk.ok("replay o --game 0");
        says(&desk.run("report o").err, &["standings.kept-1.csv"]);
        let reported = desk.files("o", "");
        assert!(reported.contains_key("report.html"));
        for (name, text) in &stored {
            assert!(reported.values().any(|found| found == text), "{name} is lost");
        }

        // The same seed plays the same games. Only the cards' gains are worked out differently.
        desk.ok("run o/scenario.toml --out again");
        let is_no_gain = |row: &&str| !row.starts_with("gain,");
        for (name, text) in desk.files("again", ".csv") {
            let is_same = text.lines().filter(is_no_gain).eq(reported[&name].lines().filter(is_no_gain));
            assert!(name == "cards.csv" || is_same, "{name} differs");
        }
        assert_eq!(desk.column("again/cards.csv", "games_dealt"), desk.column("o/cards.csv", "games_dealt"));
        assert_eq!(desk.read("again/matchups.csv"), stored["matchups.csv"]);
    }
}

#[test]
fn scenarios_whose_folders_would_collide_on_windows_are_refused() {
    let desk = Desk::new();
    ["a/Duel.toml", "b/duel.toml"].iter().for_each(|name| desk.write(name, desk.ok("list playtest")));
    desk.refused("run a/Duel.toml b/duel.toml", &["`Duel` and `duel`", "would share a folder"]);
}

#[cfg(windows)]
#[test]
fn results_wait_for_a_file_that_is_open_in_excel() {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    for (command, file) in [(RUN, "standings.csv"), (RATE, "results.xlsx"), (TUNE_A_SET, "edits.csv")] {
        let (desk, again) = (Desk::new(), format!("{command} --seed 5"));
        desk.run(&again.replace("--out o", "--out expected"));
        desk.run(command);
        let old = desk.files("o", ".csv");
        let mut as_excel = fs::File::options();
        as_excel.read(true).write(true).share_mode(FILE_SHARE_READ);
        let open = as_excel.open(desk.path("o").join(file)).unwrap();
        for command in [&again, "report o"] {
            desk.run(command).failed(3, &[file, "close it, then `evenhand report o`"]);
            assert_eq!(desk.files("o", ".csv"), old);
        }
        drop(open);
        desk.ok("report o");
        desk.assert_same_csv("o", "expected");
        assert_eq!(kept_files(&desk), [""; 0]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_standard_output_is_not_blamed_on_the_folder() {
    let ran = Desk::new().shell("evenhand run playtest --games 20 > /dev/full");
    assert!(!ran.err.contains("--out"), "{}", ran.err);
    ran.failed(3, &["standard output", "send it elsewhere"]);
}
