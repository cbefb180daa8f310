//! `--watch`.

use std::fs::{self, File};
use std::thread::sleep;
use std::time::Duration;

use super::desk_with;
use crate::support::running::{Running, wait_for};
use crate::support::{Desk, says};

const RELOADS: &str = "http-equiv=\"refresh\"";

struct Watching<'a> {
    desk: &'a Desk,
    running: Running,
    /// How much of what it printed has been read.
    read: usize,
}

impl<'a> Watching<'a> {
    fn start(desk: &'a Desk, arguments: &str) -> Self {
        let log = File::create(desk.path("log")).unwrap();
        let mut command = desk.command(&format!("{arguments} --watch --out o"));
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { desk, running: Running(child), read: 0 }
    }

    /// What it prints from here up to `end`.
    fn until(&mut self, end: &str) -> String {
        let unread =
            || String::from_utf8_lossy(&fs::read(self.desk.path("log")).unwrap()[self.read..]).into_owned();
        wait_for(|| unread().contains(end));
        let text = unread().split_inclusive(end).next().unwrap().to_owned();
        self.read += text.len();
        text
    }
}

/// As Excel does: the old file goes before the new one takes its name.
fn save_by_rename(desk: &Desk, name: &str, text: &str) {
    desk.write("A1B2C3", text);
    fs::rename(desk.path(name), desk.path("old.tmp")).unwrap();
    fs::rename(desk.path("A1B2C3"), desk.path(name)).unwrap();
}

#[test]
fn it_follows_a_rename_and_a_broken_sheet() {
    let (desk, rate) = (desk_with(""), "rate set.csv --set strategy=greedy --set rules.hand=0 --games 6k");
    let (sheet, mut watching) = (desk.read("set.csv"), Watching::start(&desk, rate));
    says(&watching.until("Ctrl-C stops."), &["A quick first answer", "The full answer", "Watching set.csv"]);
    says(&desk.read("o/report.html"), &[RELOADS]);

    save_by_rename(&desk, "set.csv", &sheet.replace("Sun 2,,4,1", "Sun 2,,4,2"));
    for answer in ["The full answer", "Ctrl-C stops."] {
        says(&watching.until(answer), &["answer: Sun 2 rose by", "is now overpowered", "defense 1 → 2"]);
    }
    says(&desk.read("o/report.html"), &[RELOADS, "What moved"]);

    desk.write("set.csv", sheet.replace("Sun 2,,4,1", "Sun 2,,<b>,1"));
    says(&watching.until("Ctrl-C stops."), &["set.csv, cell C3", "Fix this and save"]);
    says(&desk.read("o/report.html"), &[RELOADS, "cell C3", "&lt;b&gt;", "from before your last save"]);
    desk.write("set.csv", &sheet);
    says(&watching.until("Ctrl-C stops."), &["Sun 2 fell by", "It was overpowered"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn every_signal_to_stop_leaves_the_files_of_a_plain_run() {
    let (desk, rate) = (desk_with(""), "rate set.csv --set strategy=greedy --set rules.hand=0 --games 500");
    desk.ok(&format!("{rate} --out plain"));
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129), ("QUIT", 131)] {
        let mut watching = Watching::start(&desk, rate);
        watching.until("Ctrl-C stops.");
        says(&desk.read("o/report.html"), &[RELOADS]);
        assert_eq!(watching.running.end(signal), Some(status));
        assert!(desk.files("o", "") == desk.files("plain", ""), "{signal}");
        fs::remove_dir_all(desk.path("o")).unwrap();
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn a_watch_that_is_stopped_before_a_full_answer_leaves_no_page() {
    let desk = desk_with("");
    let mut watching =
        Watching::start(&desk, "rate set.csv --games 500 --set params.practice=9000000 --threads 1");
    watching.until("The full one follows.");
    wait_for(|| desk.path("o/report.html").exists());
    assert_eq!(watching.running.end("TERM"), Some(143));
    says(&desk.read("log"), &["Stopped before any full answer"]);
    assert!(desk.files("o", "").keys().all(|name| name.starts_with(".evenhand")));
}

const ROSTER: &str = "name,psyche,warfare,strength,endurance\nAda,2-10,,,\nBo,,,,\n";

#[test]
fn a_save_that_changes_no_card_starts_no_run() {
    // The first run is over by the time of the saves, and the second is still being played.
    for (games, started) in [("100", "Ctrl-C stops."), ("1e11", "The full one follows.")] {
        let desk = Desk::new();
        desk.write("r.csv", ROSTER);
        let mut watching = Watching::start(&desk, &format!("run r.csv --games {games} --threads 1"));
        watching.until(started);
        for same_cards in [ROSTER, &ROSTER.replace('\n', "\r\n")] {
            save_by_rename(&desk, "r.csv", same_cards);
            sleep(Duration::from_millis(600));
        }
        desk.write("r.csv", ROSTER.replace("Bo,", "Cyrus,"));
        wait_for(|| desk.read("log").contains("Cyrus"));
        assert_eq!(desk.read("log").matches("== Saved").count(), 1, "{}", desk.read("log"));
    }
}

#[test]
fn a_save_that_keeps_the_size_and_the_time_is_seen() {
    let desk = Desk::new();
    desk.write("r.csv", ROSTER);
    let mut watching = Watching::start(&desk, "run r.csv --games 100");
    watching.until("Ctrl-C stops.");
    desk.write("edited", ROSTER.replace("Bo,", "Cy,"));
    let time = desk.path("r.csv").metadata().unwrap().modified().unwrap();
    File::options().write(true).open(desk.path("edited")).unwrap().set_modified(time).unwrap();
    // Windows can't replace the file in the moment that the program reads it.
    wait_for(|| fs::rename(desk.path("edited"), desk.path("r.csv")).is_ok());
    says(&watching.until("Ctrl-C stops."), &["Saved r.csv", "Cy"]);
}

#[test]
fn a_save_starts_a_long_run_afresh_and_a_list_stands_in_for_the_expert() {
    let desk = desk_with("");
    desk.write(
        "s.toml",
        "game = 'equilibrium'\ncards = 'set.csv'\nrules.hand = 0\nparams.practice = 9_000_000",
    );
    let sheet = desk.read("set.csv");
    desk.write("set.csv", sheet.replace("Sun 2,,4", "Sun 2,,?"));
    let mut watching = Watching::start(&desk, "rate s.toml --games 6k");
    says(&watching.until("Ctrl-C stops."), &["cell C3", "Watching s.toml and set.csv"]);
    desk.write("set.csv", &sheet);
    says(&watching.until("the strategy cautious"), &["The full one follows.", "6,000 games"]);
    desk.write("set.csv", sheet.replace("Sun 2,,4,1", "Sun 2,,4,2"));
    let moved = watching.until("defense 1 → 2");
    says(&moved, &["Since the last answer: Sun 2 rose by"]);
    assert!(!moved.contains("The full answer"));
}

#[test]
fn run_shows_the_edited_side() {
    let desk = Desk::new();
    desk.write("r.csv", "name,psyche,warfare,strength,endurance\nAda,,,,\nBo,,,,\nCy,,,,\n");
    let mut watching = Watching::start(&desk, "run r.csv --games 1000");
    watching.until("Ctrl-C stops.");
    save_by_rename(&desk, "r.csv", &desk.read("r.csv").replace("Bo,,,,", "Bo,,2-10 9 9 10,,"));
    says(&watching.until("The full answer"), &["Bo rose by", "→ overpowered", "characters.Bo.warfare"]);
}

#[test]
fn what_no_save_could_fix_is_refused() {
    let desk = desk_with("");
    desk.refused("rate starter-set --watch", &["reads no file", "evenhand list"]);
    desk.refused("rate sett.csv --watch", &["there is no file sett.csv"]);
    desk.refused("rate set.csv starter-set --watch", &["takes one scenario"]);
    desk.refused("rate set.csv --watch --shard 1/2", &["cannot be used with"]);
    desk.write("o/report.html", "mine");
    desk.refused("rate set.csv --watch --out o", &["no record of writing this file"]);
    assert_eq!(desk.read("o/report.html"), "mine");
}
