//! Tests of `results.xlsx` and `tuned.xlsx`, which are read back with calamine.

use std::fs;

use calamine::{Data, Reader, Xlsx, open_workbook};

use crate::support::Desk;

const NAMES: [&str; 8] = ["4/1/1", "007", "1e5", "TRUE", "=1+1", "Éowyn", "7", "-x"];
const RUN: &str = "run playtest --games 20 --out o";
const FEEL: &str = "feel playtest --games 20 --no-expert --out o";

fn open(desk: &Desk, name: &str) -> Xlsx<std::io::BufReader<fs::File>> {
    open_workbook(desk.path(name)).unwrap()
}

fn tabs(desk: &Desk) -> Vec<String> {
    open(desk, "o/results.xlsx").sheet_names()
}

/// The cells of a tab under one heading.
fn column(desk: &Desk, workbook: &str, tab: &str, heading: &str) -> Vec<Data> {
    let cells = open(desk, workbook).worksheet_range(tab).unwrap();
    let index = cells.rows().next().unwrap().iter().position(|cell| cell == heading).unwrap();
    cells.rows().skip(1).map(|row| row[index].clone()).collect()
}

/// What the tab of contents says about a file.
fn note_on(desk: &Desk, file: &str) -> String {
    let [files, notes] = ["file", "note"].map(|heading| column(desk, "o/results.xlsx", "contents", heading));
    notes[files.iter().position(|name| name == file).unwrap()].to_string()
}

/// Checks that the workbook has a tab for each CSV file but those `left_out`, with the same cells.
#[track_caller]
fn assert_true_to_the_csv_files(desk: &Desk, left_out: &[&str]) {
    let mut files = desk.files("o", ".csv");
    files.retain(|name, _| !left_out.contains(&name.as_str()));
    let names: Vec<_> = files.keys().map(|name| name.trim_end_matches(".csv")).collect();
    assert_eq!(tabs(desk)[1..], names);
    let mut workbook = open(desk, "o/results.xlsx");
    for (name, text) in names.iter().zip(files.values()) {
        let tab = workbook.worksheet_range(name).unwrap();
        let records: Vec<_> = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .into_records()
            .collect();
        assert_eq!(tab.height(), records.len(), "{name}");
        for (cells, record) in tab.rows().zip(records) {
            let record = record.unwrap();
            assert_eq!(cells.len(), record.len(), "{name}");
            for (cell, written) in cells.iter().zip(&record) {
                match cell {
                    Data::Float(number) => assert_eq!(Ok(*number), written.parse(), "{name}"),
                    _ => assert_eq!(cell.to_string(), written.trim_start_matches('\''), "{name}"),
                }
            }
        }
    }
    for file in left_out {
        assert!(note_on(desk, file).starts_with("Left out: "), "{file}");
    }
}

fn sheet_of_awkward_names() -> String {
    let rows = NAMES
        .iter()
        .zip(0..)
        .map(|(name, index)| format!("{name},{},1,{}\n", 3 + index % 3, [2, -2][index % 2]));
    format!("name,attack,defense,morale\n{}", rows.collect::<String>())
}

#[test]
fn names_stay_text_and_numbers_are_numbers() {
    let desk = Desk::new();
    desk.write("cards.csv", sheet_of_awkward_names());
    desk.ok("rate cards.csv --set strategy=greedy --set rules.fielded=1 --games 200 --games-csv --out o");
    assert_true_to_the_csv_files(&desk, &["games.csv"]);
    let cards = column(&desk, "o/results.xlsx", "ratings", "card");
    for name in NAMES {
        assert!(cards.contains(&Data::String(name.into())), "{name} is not in {cards:?}");
    }
    for heading in ["games", "worth"] {
        let cells = column(&desk, "o/results.xlsx", "ratings", heading);
        assert!(cells.iter().all(|cell| matches!(cell, Data::Float(_))), "{cells:?}");
    }
}

#[test]
fn a_swept_number_is_a_number() {
    let desk = Desk::with(
        "game = 'equilibrium'\n[sides.a]\nteam = '4/1/1'\n[sides.b]\nteam = '5/1/0'\n[sweep]\n'sides.a.mistakes' = [0, 0.5]",
    );
    desk.ok("run s.toml --games 20 --out o");
    assert_eq!(column(&desk, "o/results.xlsx", "matchups", "sides.a.mistakes"), [0.0, 0.5].map(Data::Float));
}

#[test]
fn the_workbook_follows_every_command_that_shares_the_folder() {
    let desk = Desk::new();
    desk.ok("rate starter-set --games 20 --set strategy=greedy --out o");
    desk.ok(FEEL);
    assert!(["ratings", "feel"].iter().all(|tab| tabs(&desk).contains(&tab.to_string())));
    assert_true_to_the_csv_files(&desk, &[]);

    desk.write("o/feel.csv", "my own table\n");
    desk.ok(RUN);
    assert!(!tabs(&desk).contains(&"ratings".to_owned()));
    assert_true_to_the_csv_files(&desk, &["feel.csv"]);
    assert!(note_on(&desk, "feel.csv").contains("has been changed"));
}

#[test]
fn report_writes_the_same_bytes_again() {
    let desk = Desk::new();
    desk.ok(RUN);
    desk.ok(FEEL);
    let first = fs::read(desk.path("o/results.xlsx")).unwrap();
    fs::remove_file(desk.path("o/results.xlsx")).unwrap();
    desk.ok("report o");
    assert!(fs::read(desk.path("o/results.xlsx")).unwrap() == first);
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(first)).unwrap();
    let properties = std::io::read_to_string(archive.by_name("docProps/core.xml").unwrap()).unwrap();
    assert_eq!(properties.matches("2000-01-01T00:00:00Z").count(), 2, "{properties}");
}

#[test]
fn a_table_that_is_too_large_is_left_out_and_named() {
    let desk = Desk::with(
        "game = 'equilibrium'\n[sides.'{a}/{r}']\neach = { a = '3..12', r = '0..12' }\nteam = '{a}/1/{r}'",
    );
    desk.ok("run s.toml --games 1 --out o");
    assert_eq!(note_on(&desk, "matchups.csv"), "Left out: it has more than 100,000 cells.");
    assert!(!tabs(&desk).contains(&"matchups".to_owned()));
    assert_eq!(column(&desk, "o/results.xlsx", "standings", "side").len(), 130);
}

#[test]
fn a_tuned_workbook_is_rated_like_the_tuned_csv_file() {
    const QUICK: &str = "--set strategy=greedy --set rules.fielded=1";
    let (desk, sheet) = (Desk::new(), sheet_of_awkward_names());
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, sheet.lines().map(|line| line.split(','))).unwrap();
    book.save(desk.path("cards.xlsx")).unwrap();
    let tune = |sheet| desk.run(&format!("tune {sheet} {QUICK} --games 3 --set margin=1 --out o"));
    assert!(tune("cards.xlsx").status <= 1);
    assert_true_to_the_csv_files(&desk, &["tuned.csv"]);
    let names: Vec<_> = column(&desk, "o/tuned.xlsx", "cards", "name").iter().map(Data::to_string).collect();
    assert_eq!(names, NAMES);
    assert!(
        column(&desk, "o/tuned.xlsx", "cards", "attack").iter().all(|cell| matches!(cell, Data::Float(_)))
    );
    for format in ["csv", "xlsx"] {
        desk.ok(&format!("rate o/tuned.{format} {QUICK} --games 200 --out {format}"));
    }
    desk.assert_same_csv("csv", "xlsx");

    desk.write("cards.csv", sheet);
    tune("cards.csv");
    assert!(!desk.path("o/tuned.xlsx").exists());
}
