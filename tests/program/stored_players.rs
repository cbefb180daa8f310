//! The learned players that a result folder keeps.

use std::fs::{self, File};
use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::Desk;

const OF_THE_RUN: &str = "o/.evenhand-players.zip";
const SPARE: &str = "o/.evenhand-spare-players.zip";
const RATE: &str = "rate starter-set --games 40 --set params.practice=20 --out o";
const FEEL: &str = "feel light-vs-dark --games 40 --practice 30 --out o";

/// Practice always ends in writing one of these files.
fn stored(desk: &Desk) -> impl PartialEq + use<> {
    [OF_THE_RUN, SPARE].map(|name| {
        let path = desk.path(name);
        path.metadata().ok().map(|found| (found.modified().unwrap(), fs::read(path).unwrap()))
    })
}

fn count(desk: &Desk, file: &str) -> usize {
    zip::ZipArchive::new(File::open(desk.path(file)).unwrap()).unwrap().len()
}

#[test]
fn commands_in_one_folder_keep_each_others_players() {
    let desk = Desk::new();
    desk.ok(RATE);
    desk.ok(FEEL);
    let before = stored(&desk);
    desk.ok(RATE);
    desk.ok(FEEL);
    assert!(before == stored(&desk));

    let counts = || [OF_THE_RUN, SPARE].map(|file| count(&desk, file));
    let [of_rate, of_feel] = counts();
    desk.ok("run playtest --games 20 --out o");
    assert!(!desk.path(OF_THE_RUN).exists());
    assert_eq!(count(&desk, SPARE), of_rate + of_feel);
    desk.ok(RATE);
    assert_eq!(counts(), [of_rate, of_feel]);
}

#[test]
fn the_oldest_spare_players_give_way_and_those_of_the_run_never() {
    let desk = Desk::new();
    desk.ok(RATE);
    let needed = fs::read(desk.path(OF_THE_RUN)).unwrap();
    let mut spare = zip::ZipWriter::new(File::create(desk.path(SPARE)).unwrap());
    for age in 0..80 {
        let whole = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        spare.start_file(age.to_string(), whole).unwrap();
        spare.write_all(&vec![0; 500_000]).unwrap();
    }
    spare.finish().unwrap();
    desk.ok(FEEL);
    assert!((32_000_000..33_000_000).contains(&desk.path(SPARE).metadata().unwrap().len()));
    let spare = zip::ZipArchive::new(File::open(desk.path(SPARE)).unwrap()).unwrap();
    assert_eq!(["0", "79"].map(|age| spare.index_for_name(age)), [Some(8), None]);
    assert!(needed == fs::read(desk.path(OF_THE_RUN)).unwrap());
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn a_command_that_is_stopped_in_practice_evicts_nobody() {
    let desk = Desk::new();
    desk.ok(RATE);
    let before = stored(&desk);
    fs::remove_file(desk.path("o/.evenhand.lock")).unwrap();
    let ran = desk.shell(&format!(
        "set -m; evenhand {FEEL} --practice 100M --threads 1 &
         until [ -e o/.evenhand.lock ]; do kill -0 $!; sleep 0.05; done; kill -INT $!; wait $!"
    ));
    ran.failed(130, &["No results were changed"]);
    desk.ok(RATE);
    assert!(before == stored(&desk));
}
