//! `--watch`.

use std::fs::{self, File};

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
fn it_follows_a_rename_and_a_broken_sheet_and_leaves_the_files_of_a_plain_run() {
    let (desk, rate) = (desk_with(""), "rate set.csv --set strategy=greedy --set rules.hand=0 --games 6k");
    let (sheet, mut watching) = (desk.read("set.csv"), Watching::start(&desk, rate));
    says(&watching.until("Ctrl-C stops."), &["A first answer", "The full answer", "Watching set.csv"]);
    says(&desk.read("o/report.html"), &[RELOADS]);

    save_by_rename(&desk, "set.csv", &sheet.replace("Sun 2,,4,1", "Sun 2,,4,2"));
    for answer in ["The full answer", "Ctrl-C stops."] {
        says(
            &watching.until(answer),
            &["under greedy: Sun 2 moved by +", "is now overpowered", "defense 1 → 2"],
        );
    }
    says(&desk.read("o/report.html"), &[RELOADS, "What moved"]);

    desk.write("set.csv", sheet.replace("Sun 2,,4,1", "Sun 2,,<b>,1"));
    says(&watching.until("Ctrl-C stops."), &["set.csv, cell C3", "Mend that and save"]);
    says(&desk.read("o/report.html"), &[RELOADS, "cell C3", "&lt;b&gt;", "from before your last save"]);
    desk.write("set.csv", &sheet);
    says(&watching.until("Ctrl-C stops."), &["Sun 2 moved by -", "it was overpowered"]);

    assert_eq!(watching.running.end("INT"), Some(130));
    desk.ok(&format!("{rate} --out plain"));
    let [mut watched, mut plain] = ["o", "plain"].map(|folder| desk.files(folder, ""));
    assert!(watched.remove("previous.json").is_some());
    [&mut watched, &mut plain].into_iter().for_each(|files| drop(files.remove(".evenhand-files.json")));
    assert!(watched == plain, "{:?}", watched.keys());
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
    says(&watching.until("The full one follows."), &["from 6,000 games of cautious"]);
    desk.write("set.csv", sheet.replace("Sun 2,,4,1", "Sun 2,,4,2"));
    let moved = watching.until("defense 1 → 2");
    says(&moved, &["under cautious: Sun 2 moved by +"]);
    assert!(!moved.contains("The full answer"));

    assert_eq!(watching.running.end("TERM"), Some(143));
    says(&desk.read("log"), &["Stopped before any full answer"]);
    assert!(desk.files("o", "").keys().all(|name| name.starts_with(".evenhand")));
}

#[test]
fn run_shows_the_edited_side() {
    let desk = Desk::new();
    desk.write("r.csv", "name,psyche,warfare,strength,endurance\nAda,,,,\nBo,,,,\nCy,,,,\n");
    let mut watching = Watching::start(&desk, "run r.csv --games 1000");
    watching.until("Ctrl-C stops.");
    save_by_rename(&desk, "r.csv", &desk.read("r.csv").replace("Bo,,,,", "Bo,,2-10 9 9 10,,"));
    says(&watching.until("The full answer"), &["Bo moved most", "→ overpowered", "characters.Bo.warfare"]);
}

#[test]
fn what_no_save_could_mend_is_refused() {
    let desk = desk_with("");
    desk.refused("rate starter-set --watch", &["reads no file", "evenhand list"]);
    desk.refused("rate sett.csv --watch", &["there is no file sett.csv"]);
    desk.refused("rate set.csv starter-set --watch", &["takes one scenario"]);
    desk.refused("rate set.csv --watch --shard 1/2", &["cannot be used with"]);
    desk.write("o/report.html", "mine");
    desk.refused("rate set.csv --watch --out o", &["no record of writing this file"]);
    assert_eq!(desk.read("o/report.html"), "mine");
}
