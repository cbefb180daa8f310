//! `tuned.csv` is safe to open, and reads back as the cards that were tuned.

use rust_xlsxwriter::Format;
use serde_json::Value;

use super::workbook;
use crate::support::{Desk, in_project};

const ROSTER: &str = "roster.csv";
const HEADER: &str = "name,attack,defense,rerolls,morale";

/// Tunes a sheet with no edits allowed, checks that `tuned.csv` holds the same visible cards, and returns it.
#[track_caller]
fn tuned(name: &str, sheet: impl AsRef<[u8]>) -> String {
    let desk = Desk::new();
    desk.write(name, sheet);
    let quick = if name == ROSTER { "" } else { "--set rules.fielded=1 --set strategy=greedy" };
    let ran = desk.run(&format!("tune {name} --games 3 --set margin=1 --set tune.budget=0 {quick} --out t"));
    assert!(ran.status <= 1, "{}", ran.err);
    let [before, after] = [name, "t/tuned.csv"].map(|sheet| {
        desk.ok(&format!("run {sheet} --games 1 --out o"));
        let mut run: Value = serde_json::from_str(&desk.read("o/run.json")).unwrap();
        let mut tables = run["files"]["sheets"][sheet].take();
        for cards in tables.as_object_mut().unwrap().values_mut() {
            cards.as_object_mut().unwrap().retain(|_, card| sheet != name || card["hidden"] != true);
        }
        tables
    });
    assert_eq!(before, after);
    desk.read("t/tuned.csv")
}

#[test]
fn rows_above_the_headers_are_left_out() {
    for name in ["titled-tabs.xlsx", "row-above-header.xlsx"] {
        let tuned = tuned(name, std::fs::read(in_project("tests/data").join(name)).unwrap());
        assert_eq!((tuned.lines().next(), tuned.lines().count()), (Some(HEADER), 9), "{tuned}");
    }
}

#[test]
fn totals_lists_and_hidden_tabs_are_left_out_and_differing_headers_stay() {
    let combatants = format!("{HEADER}\nLIGHT\nA,4,1,1,2\nB,2,,0,2\nC,5,1,0,-2\nD,3,1,0,-2\nTotal,14,5,1,0");
    let old = "name,attack,defense\nTitan,9,3";
    let mut book =
        workbook(&[&combatants, "Advantage,effect,kind\nMend,ally heal,active", "Card,Qty\nA,2", old]);
    let first = book.worksheet_from_index(0).unwrap();
    first.merge_range(5, 2, 5, 3, "2", &Format::new()).unwrap();
    book.worksheet_from_index(3).unwrap().set_hidden(true);
    let rows = [
        HEADER,
        "A,4,1,1,2",
        "B,2,2,0,2",
        "C,5,1,0,-2",
        "D,3,1,0,-2",
        "name,effect,kind,,",
        "Mend,ally heal,active,,",
    ];
    assert_eq!(tuned("a.xlsx", book.save_to_buffer().unwrap()), rows.map(|row| format!(",{row}\n")).concat());
    assert!(!tuned("a.csv", combatants.replace("2,,0", "2,2,0")).contains("Total"));
}

#[test]
fn no_cell_becomes_a_formula_or_a_date() {
    let cards = format!(
        "{HEADER},@art\n=HYPERLINK(A1),4,1,1,+2,-x\n'Tis,4,1,1,2,1/2\nMay 5,4,1,1,-2,\n007x,4,1,1,-2,\n"
    );
    let from_text = tuned("a.csv", &cards);
    let safe = format!(
        "{HEADER},'@art\n'=HYPERLINK(A1),4,1,1,+2,'-x\n'Tis,4,1,1,2,'1/2\n'May 5,4,1,1,-2,\n007x,4,1,1,-2,\n"
    );
    assert_eq!([&from_text, &tuned("a.csv", &from_text)], [&safe; 2]);
    assert!(tuned("a.xlsx", workbook(&[&cards]).save_to_buffer().unwrap()).contains(",'=HYPERLINK(A1),"));
    let roster = tuned(ROSTER, "name,psyche,warfare,strength,endurance\nAda,2-10,2..9,5,\nBo,,,,\n");
    assert!(roster.contains("Ada,'2-10,2..9,5,\n"), "{roster}");
}
