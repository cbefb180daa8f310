//! Checks that input beyond each size limit is refused within a memory cap of 1 GiB. The benchmark, not these
//! tests, times such refusals.

use std::io::{Cursor, Write};

use crate::support::Desk;

const AMBER: &str = "game = 'amber'\nsides.a = {}\nsides.b = {}\n";
const EQUILIBRIUM: &str = "game = 'equilibrium'\nsides.a.team = '4/1/1'\nsides.b.team = '4/1/1'\n";

#[track_caller]
pub fn refused(desk: &Desk, arguments: &str, phrases: &[&str]) {
    #[cfg(target_os = "linux")]
    desk.shell(&format!("ulimit -v 1048576; evenhand {arguments}")).failed(2, phrases);
    #[cfg(not(target_os = "linux"))]
    desk.refused(arguments, phrases);
    assert!(!desk.path("results").exists());
}

#[test]
fn scenarios_past_a_limit_are_refused() {
    let line = |text: String| format!("{AMBER}strategies.s.attack = ['{text}']");
    let family = |count: u64| format!("[sides.'s{{n}}']\neach.n = '1..{count}'");
    let scenarios: [(String, &[&str]); 20] = [
        (format!("{AMBER}#{}", " ".repeat(16 << 20)), &["16 MiB"]),
        (format!("{AMBER}sides.{} = {{}}", "x".repeat(201)), &["201", "200"]),
        (format!("against = 'a'\n{AMBER}{}", family(4_999)), &["5,001", "5,000"]),
        (format!("against = 'a'\n{AMBER}{}", family(1_000_000_000)), &["1,000,000,002", "5,000"]),
        (format!("{AMBER}{}", family(299)), &["301", "300"]),
        (format!("{AMBER}sweep.rules.max_pauses = '1..10001'"), &["10,001", "10,000"]),
        (format!("{AMBER}sweep.rules.max_pauses = '1..1000000000'"), &["1,000,000,000", "10,000"]),
        (format!("{AMBER}sweep.rules.max_pauses = '1..9000'\n{}", family(2)), &["54,000", "50,000"]),
        (format!("{AMBER}games = 1_000_000_000_001"), &["1,000,000,000,001", "1,000,000,000,000"]),
        (line(format!("highest card{}", " + 1".repeat(1_024))), &["4,108", "4,096"]),
        (line(vec!["any"; 1_001].join("', '")), &["1,001", "1,000"]),
        (line(format!("highest {}card{}", "(".repeat(65), ")".repeat(65))), &["64"]),
        (line("highest card * 1000000001".into()), &["1,000,000,000"]),
        (format!("{AMBER}strategies.s.params.p = -1000000001"), &["-1,000,000,001", "1,000,000,000"]),
        (format!("{AMBER}strategy = 'search'\nparams.playouts = 1000001"), &["1,000,001", "1,000,000"]),
        (format!("{AMBER}tune.tries = 100001"), &["100,001", "100,000"]),
        (format!("{EQUILIBRIUM}sides.c.team = '101/1/1'"), &["101", "100"]),
        (format!("{EQUILIBRIUM}sides.c.team = '4/1/1 +1001'"), &["1,001", "1,000"]),
        (
            format!("{EQUILIBRIUM}advantages.x = {{ kind = 'active', effect = 'ally hits +101' }}"),
            &["101", "100"],
        ),
        (format!("{EQUILIBRIUM}advantages.x = {{ kind = 'passive', turns = 1001 }}"), &["1,001", "1,000"]),
    ];
    for (scenario, phrases) in scenarios {
        refused(&Desk::with(&scenario), "run s.toml", &[phrases, &["s.toml"]].concat());
    }
    refused(&Desk::new(), "run playtest --shard 1/10001", &["10,001", "10,000"]);
    refused(&Desk::new(), "run playtest --threads 1025", &["1,025", "1,024"]);
}

#[test]
fn sheets_past_a_limit_are_refused() {
    let rows: String = (0..100_001).map(|row| format!("c{row},4,1\n")).collect();
    let sheets: [(Vec<u8>, &[&str]); 5] = [
        (vec![b' '; (64 << 20) + 1], &["64 MiB"]),
        (format!("name,attack,defense\n{rows}").into(), &["rows", "100,000"]),
        (format!("name,attack,defense{}\n", ",x".repeat(1_022)).into(), &["1,025", "1,024"]),
        ("name,attack,defense,copies\nc,4,1,1001".into(), &["1,001", "1,000"]),
        (workbook_that_inflates_to(257 << 20), &["256 MiB"]),
    ];
    for (sheet, phrases) in sheets {
        let desk = Desk::new();
        desk.write("cards.csv", sheet);
        refused(&desk, "run cards.csv", &[phrases, &["cards.csv"]].concat());
    }
}

/// One compressed megabyte, copied as often as it takes.
fn workbook_that_inflates_to(bytes: usize) -> Vec<u8> {
    let mut seed = zip::ZipWriter::new(Cursor::new(Vec::new()));
    seed.start_file("part", zip::write::SimpleFileOptions::default()).unwrap();
    seed.write_all(&[b' '; 1 << 20]).unwrap();
    let (mut seed, mut workbook) =
        (seed.finish_into_readable().unwrap(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    for part in 0..bytes >> 20 {
        workbook.raw_copy_file_rename(seed.by_index(0).unwrap(), format!("xl/part{part}.xml")).unwrap();
    }
    workbook.finish().unwrap().into_inner()
}
