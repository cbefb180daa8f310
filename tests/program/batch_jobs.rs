//! Tests of long, unattended runs: shards and `merge`, signals and `--resume`, folder locks and failed
//! writes. No saved game may be lost, and no file overwritten by accident.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::running::{Running, wait_for};
use crate::support::{Desk, says};

const ENDLESS: &str = "run playtest --games 1e11 --threads 1 --quiet --out o";

fn saved_games(desk: &Desk, checkpoint: &str) -> u64 {
    let run: Value = serde_json::from_str(&desk.read(checkpoint)).unwrap();
    assert_eq!(run["complete"], false);
    run["tallies"].as_array().unwrap().iter().map(|tally| tally["games"].as_u64().unwrap()).sum()
}

/// Finished results in `o`, which `check` must leave as they are.
fn with_old_results(check: impl FnOnce(&Desk)) {
    let desk = Desk::new();
    desk.ok("run playtest --games 100 --out o");
    let old = desk.files("o", "");
    check(&desk);
    assert!(old.iter().all(|(name, text)| desk.contents(&format!("o/{name}")) == *text));
}

#[test]
fn shards_merged_in_any_order_give_the_bytes_of_one_run() {
    let desk = Desk::new();
    for run in ["is-psyche-overpowered --games 1001", "light-vs-dark --games 2"] {
        desk.ok(&format!("run {run} --out whole"));
        (1..=3).for_each(|shard| drop(desk.ok(&format!("run {run} --shard {shard}/3 --out {shard}"))));
        for order in ["1 2 3", "3 1 2", "2 3 1"] {
            desk.ok(&format!("merge {order} --out merged"));
            desk.assert_same_csv("whole", "merged");
        }
    }
}

#[test]
fn merge_expands_a_glob_that_the_shell_left_unexpanded() {
    let desk = Desk::new();
    desk.ok("run playtest --games 100 --out whole");
    (1..=2).for_each(|shard| {
        drop(desk.ok(&format!("run playtest --games 100 --shard {shard}/2 --out shards/{shard}")))
    });
    desk.write("shards/log.txt", "no shard");
    desk.ok("merge shards/* --out merged");
    desk.assert_same_csv("whole", "merged");
    desk.refused("merge shard/* --out merged", &["shard/*", "no folder matches"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn a_run_resumed_after_any_signal_gives_the_bytes_of_an_unbroken_one() {
    // The high limit makes batches small, so that even a busy machine has finished one by the signal.
    let (desk, run) =
        (Desk::new(), "run is-psyche-overpowered --games 40k --set rules.max_rounds=5000 --quiet");
    desk.ok(&format!("{run} --out whole"));
    for (signal, status) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let checkpoint = format!("{signal}/run.json");
        let running = Running::start(&desk, &format!("{run} --threads 1 --out {signal}"), &checkpoint);
        std::thread::sleep(Duration::from_millis(300));
        if signal == "KILL" {
            // Held still until a checkpoint is due, so that the run can't finish first on a quick machine.
            running.signal("STOP");
            std::thread::sleep(Duration::from_secs(5));
            running.signal("CONT");
            wait_for(|| saved_games(&desk, &checkpoint) > 0);
        }
        assert_eq!(running.end(signal), status);
        assert!(saved_games(&desk, &checkpoint) > 0);
        desk.ok(&format!("{run} --resume --out {signal}"));
        desk.assert_same_csv("whole", signal);
    }
}

/// Returns once it has said how long it will take, with that line.
fn start_and_hear_the_estimate(desk: &Desk, arguments: &str) -> (Running, String) {
    let mut running = Running(desk.command(arguments).stderr(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(running.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    (running, line)
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn redirected_stderr_gets_the_time_estimate_once() {
    let desk = Desk::new();
    let (mut running, line) = start_and_hear_the_estimate(&desk, "run playtest --games 1e11 --threads 1");
    says(&line, &["playtest: about ", " left."]);
    let log = running.0.stderr.take().unwrap();
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!(running.end("TERM"), Some(143));
    let rest = std::io::read_to_string(log).unwrap();
    assert!(rest.starts_with("Stopped.") && rest.lines().count() == 1, "{rest}");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn an_interrupted_tune_writes_its_tries_and_keeps_the_earlier_ones() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let desk = Desk::new();
        desk.run("tune fair-duel --games 20 --set tune.budget=0 --out o");
        let earlier = desk.read("o/tuned.toml");
        let endless = "tune strongest-deck --games 1e11 --set tune.tries=12 --threads 1 --out o";
        let (running, line) = start_and_hear_the_estimate(&desk, endless);
        says(&line, &["strongest-deck: about ", " left."]);
        assert_eq!(running.end(signal), Some(status));

        let tries = desk.rows("o/tune.csv");
        assert!(tries.iter().any(|row| row.text("outcome") == "incomplete"));
        let measured = tries.iter().filter(|row| row.number("games") > 0.0);
        let best = measured.max_by(|a, b| a.number("score").total_cmp(&b.number("score"))).unwrap();
        says(&desk.read("o/tuned.toml"), &["incomplete", best.text("change")]);
        assert_eq!(desk.read("o/tuned.kept-1.toml"), earlier);
        desk.ok("run o/tuned.toml --games 10");
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn an_interrupted_report_leaves_no_staged_file() {
    let desk = Desk::new();
    desk.ok("run playtest --games 300k --out o");
    desk.write("o/run.json", desk.read("o/run.json").replace("\"games_csv\":false", "\"games_csv\":true"));
    let before = desk.files("o", "");
    let running = Running(desk.command("report o").stderr(Stdio::null()).spawn().unwrap());
    wait_for(|| fs::read_dir(desk.path("o")).unwrap().count() > before.len());
    assert_eq!(running.end("INT"), Some(130));
    assert!(desk.files("o", "") == before);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn an_interrupted_merge_leaves_no_staged_file() {
    with_old_results(|desk| {
        let before = desk.files("o", "").len();
        desk.ok("run playtest --games 100 --shard 1/1 --out shard");
        // The shard comes through a pipe, so that the signal finds the merge at work.
        assert_eq!(desk.shell("mkdir slow; mkfifo slow/run.json").status, 0);
        let mut running = Running(desk.command("merge slow --out o").stderr(Stdio::null()).spawn().unwrap());
        let mut pipe = fs::File::create(desk.path("slow/run.json")).unwrap();
        running.signal("TERM");
        std::io::Write::write_all(&mut pipe, desk.read("shard/run.json").as_bytes()).unwrap();
        drop(pipe);
        assert_eq!((running.0.wait().unwrap().code(), desk.files("o", "").len()), (Some(143), before));
    });
}

#[test]
fn a_second_run_is_locked_out_and_unfinished_work_is_kept() {
    with_old_results(|desk| {
        let running = Running::start(desk, ENDLESS, "o/unfinished.json");
        desk.refused("run playtest --fresh --out o", &["locked"]);
        // The first checkpoint has no games, so it would be replaced.
        let first = desk.read("o/unfinished.json");
        wait_for(|| desk.read("o/unfinished.json") != first);
        running.kill();
        let unfinished = desk.read("o/unfinished.json");
        desk.refused(ENDLESS, &["unfinished run", "--resume", "--fresh"]);
        desk.refused(&format!("{ENDLESS} --resume --seed 2"), &["not this one", "seed"]);
        assert_eq!(desk.read("o/unfinished.json"), unfinished);
    });
}

#[test]
fn a_new_run_keeps_the_previous_run_for_diff_and_removes_only_its_own_stale_files() {
    let desk = Desk::new();
    desk.ok("run playtest --games 100 --games-csv --out o");
    desk.write("o/notes.csv", "mine");
    let old = desk.read("o/run.json");
    Running::start(&desk, ENDLESS, "o/unfinished.json").kill();
    desk.ok("run playtest --games 200 --fresh --out o");
    assert_eq!([desk.read("o/previous.json"), desk.read("o/notes.csv")], [old, "mine".into()]);
    assert!(!desk.path("o/games.csv").exists() && !desk.path("o/unfinished.json").exists());
}

/// Starts an endless run, and makes its checkpoints fail from the call of `obstruct` to that of `clear`.
fn assert_run_outlives_missed_checkpoints<T>(obstruct: impl FnOnce(&Path) -> T, clear: impl FnOnce(T)) {
    let desk = Desk::new();
    let log = fs::File::create(desk.path("log")).unwrap();
    let mut running = Running(desk.command(ENDLESS).stderr(log).spawn().unwrap());
    wait_for(|| desk.path("o/run.json").exists());
    let obstacle = obstruct(&desk.path("o/run.json"));
    wait_for(|| desk.read("log").ends_with('\n'));
    says(&desk.read("log"), &["warning: a checkpoint was missed", "The run goes on"]);
    clear(obstacle);
    wait_for(|| desk.path("o/run.json").is_file() && saved_games(&desk, "o/run.json") > 0);
    assert!(running.0.try_wait().unwrap().is_none());
}

#[test]
fn a_missed_checkpoint_is_a_warning_and_the_next_is_saved() {
    let put_a_folder_in_the_way = |path: &Path| {
        fs::remove_file(path).unwrap();
        fs::create_dir(path).unwrap();
        path.to_owned()
    };
    assert_run_outlives_missed_checkpoints(put_a_folder_in_the_way, |path| fs::remove_dir(path).unwrap());
}

/// Opens a file as a virus scanner may: others can read it, but can't replace it.
#[cfg(windows)]
fn hold_open(path: &Path) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap()
}

#[cfg(windows)]
#[test]
fn a_run_goes_on_while_another_program_has_its_checkpoint_open() {
    assert_run_outlives_missed_checkpoints(hold_open, drop);
}

#[cfg(windows)]
#[test]
fn results_replace_a_file_that_another_program_has_open_for_a_moment() {
    let desk = Desk::new();
    desk.ok("run playtest --games 100 --out o");
    let held = hold_open(&desk.path("o/run.json"));
    let mut running = Running(desk.command("run playtest --games 200 --quiet --out o").spawn().unwrap());
    // run.json is replaced last, after the old standings have been moved aside.
    wait_for(|| desk.path("o/.evenhand-staged-old-standings.csv").exists());
    std::thread::sleep(Duration::from_millis(100));
    drop(held);
    assert!(running.0.wait().unwrap().success());
    assert_eq!(desk.column("o/matchups.csv", "games"), ["200"]);
}

#[test]
fn results_can_go_to_a_path_of_over_260_characters() {
    let desk = Desk::new();
    let folder = vec!["long".repeat(15); 5].join("/");
    desk.ok(&format!("run playtest --games 20 --out {folder}"));
    assert_eq!(desk.column(&format!("{folder}/matchups.csv"), "games"), ["20"]);
}

#[test]
fn files_that_evenhand_did_not_write_are_not_overwritten() {
    for name in ["matchups.csv", "run.json"] {
        let desk = Desk::new();
        desk.write(&format!("o/{name}"), "mine");
        desk.refused("run playtest --fresh --out o", &[name, "no record of writing this file"]);
        assert_eq!(desk.files("o", "").into_values().collect::<Vec<_>>(), ["mine"]);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn a_failed_write_exits_3_and_leaves_the_old_results_whole() {
    with_old_results(|desk| {
        let names = || desk.files("o", "").into_keys().collect::<Vec<_>>();
        let before = names();
        for blocks in [1, 60] {
            desk.shell(&format!("ulimit -f {blocks}; evenhand run playtest --games 5k --games-csv --out o"))
                .failed(3, &["could not write"]);
            assert_eq!(names(), before);
        }
        desk.run("run playtest --games 1e11 --out o/run.json/below").failed(3, &["could not write"]);
    });
}

#[test]
fn invalid_shards_and_merges_are_refused() {
    with_old_results(|desk| {
        let shard = |flags: &str, folder: &str| {
            drop(desk.ok(&format!("run playtest --games 100 --shard {flags} --out {folder}")))
        };
        shard("1/2", "first");
        shard("2/2", "second");
        shard("2/2 --seed 2", "reseeded");
        shard("2/2 --set rules.max_rounds=50", "altered");
        shard("2/3", "third");
        desk.write(
            "newer/run.json",
            desk.read("second/run.json").replace(env!("CARGO_PKG_VERSION"), "99.0.0"),
        );
        Running::start(desk, "run playtest --games 1e11 --shard 2/2 --out stopped", "stopped/run.json")
            .kill();
        let merges: [(&str, &[&str]); 7] = [
            ("", &["shard 2/2 is missing"]),
            ("second first", &["shard 1/2 is given twice"]),
            ("stopped", &["shard 2/2 is unfinished"]),
            ("reseeded", &["shard 2/2", "seed: 1 → 2"]),
            ("altered", &["shard 2/2", "max_rounds"]),
            ("third", &["shard 2/3", "number of shards"]),
            ("newer", &["shard 2/2", "version", "99.0.0"]),
        ];
        merges
            .iter()
            .for_each(|(others, phrases)| desk.refused(&format!("merge first {others} --out o"), phrases));
        desk.refused(
            "run playtest --games 100 --shard 2/2 --out first",
            &["holds shard 1/2 of the same run"],
        );
        shard("1/2", "o/shard-1-of-2");
        desk.refused("merge o --out joined", &["holds a whole run", "shard-*"]);
        desk.refused("run playtest --shard 1/2 --precision 0.01 --out o", &["--shard", "precision"]);
        desk.refused("run playtest --shard 1/2 --games-csv --out o", &["--shard", "--games-csv"]);
    });
}

#[test]
fn a_damaged_run_json_is_refused() {
    with_old_results(|desk| {
        let whole = desk.read("o/run.json");
        let with_more = |pointer: &str| {
            let mut run: Value = serde_json::from_str(&whole).unwrap();
            let count = run.pointer_mut(pointer).unwrap();
            *count = (count.as_u64().unwrap() + 1).into();
            run.to_string()
        };
        let damages = [
            (whole[..whole.len() / 2].to_owned(), "damaged"),
            (with_more("/tallies/0/games"), "don't add up"),
            (with_more("/tallies/0/sides/0/events/3"), "don't add up"),
            (with_more("/format_version"), "install a newer evenhand"),
        ];
        desk.write("bad/.evenhand-files.json", desk.read("o/.evenhand-files.json"));
        for (text, phrase) in damages {
            desk.write("bad/run.json", &text);
            for command in [
                "report bad",
                "replay bad --game 0",
                "diff bad o",
                "merge bad --out o",
                "run playtest --resume --out bad",
            ] {
                desk.refused(command, &["run.json", phrase]);
            }
            assert_eq!(desk.read("bad/run.json"), text);
        }
    });
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn cross_check_and_feel_stop_at_a_signal_and_leave_their_old_results() {
    for command in ["cross-check", "feel"] {
        let desk = Desk::new();
        desk.ok(&format!("{command} playtest --games 20 --no-expert --out o"));
        let before = desk.files("o", ".csv");
        for flags in ["--games 1e11 --no-expert", "--games 20 --practice 100M"] {
            fs::remove_file(desk.path("o/.evenhand.lock")).unwrap();
            let endless = format!("{command} playtest {flags} --threads 1 --out o");
            assert_eq!(Running::start(&desk, &endless, "o/.evenhand.lock").end("INT"), Some(130));
            assert_eq!(desk.files("o", ".csv"), before);
        }
    }
}
