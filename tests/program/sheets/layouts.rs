//! Sheets with more in them than cards: headings, totals, deck lists and prose.

use super::{CLEAN, ranked, results};
use crate::support::{Desk, says};

const NAMES: [&str; 3] = ["Zoë", "Hound", "Wall"];

#[test]
fn what_is_not_a_card_is_skipped_with_a_note() {
    let with_kinds = "name,subtype,type,attack,defense,rerolls,morale\n\
        Zoë,Active,Combatant,4,1,1,3\nHound,Beast,Combatant,5,1,0,-3\nWall,,Combatant,3,2,2,0\n";
    let sheets: [(String, &[&str]); 10] = [
        (
            CLEAN.replace("Zoë", "LIGHT,,,,\nZoë").replace("Wall", "OTHERS\nWall"),
            &["heading: LIGHT and OTHERS"],
        ),
        (format!("{CLEAN}Total,12,4,3,0"), &["summary of other rows", "Total"]),
        (format!("{CLEAN}\nAverage:,4,1.33,1,0\nMedian,4,1,1,0\nStd dev,0.8,0.5,0.8,2.4"), &["3 rows were"]),
        (format!("{CLEAN}Max,5,2,2,3\nMin,3,1,0,-3\nCount,3,3,3,3"), &["Max, Min and Count"]),
        (CLEAN.replace("Wall", "Light total,9,2,1,0\nOTHERS\nWall"), &["not ranked: Light total"]),
        (CLEAN.replace("Zoë", "Mean,4,1,1,0\nZoë"), &["not ranked: Mean"]),
        (format!("{CLEAN}\nCard,Qty\nZoë,2\n"), &["the list under `Card` and `Qty` (row 6) was skipped"]),
        (CLEAN.replace("name,attack,defense,rerolls,morale", "Name,Dice,,,Morale\n,AV,DV,RRV,"), &[]),
        (CLEAN.replace("name,attack,defense,rerolls,morale", "Name,Dice,,,\n,AV,DV,RRV,Morale"), &[]),
        (with_kinds.into(), &["`type` and `subtype` could mean the same; `type` was read"]),
    ];
    let desk = Desk::new();
    let clean = results(&desk, "cards.csv", CLEAN);
    for (sheet, phrases) in sheets {
        assert_eq!(results(&desk, "cards.csv", &sheet), clean, "{sheet}");
        ranked(&desk, "cards.csv", phrases);
    }
}

#[test]
fn a_card_may_be_named_like_a_summary_or_a_header() {
    let desk = Desk::new();
    desk.write("cards.csv", format!("{CLEAN}Max,5,1,0,0\nTotal Eclipse,4,1,1,1\nAverage,9,1,1,1"));
    let sides = ranked(&desk, "cards.csv", &["played, though named like a summary: Average"]);
    assert_eq!(sides[3..], ["Max", "Total Eclipse", "Average"]);
    desk.write(
        "cards.csv",
        "name,kind,stats,effect,trigger\nDefense,reactive,,counter,advantage\nRange,combatant,4/1/1,,\nB,,4/1/0,,",
    );
    assert_eq!(ranked(&desk, "cards.csv", &[]), ["Range", "B"]);
}

#[test]
fn prose_without_an_effect_gets_a_note() {
    let desk = Desk::new();
    let rows = "A,4,1,Heals a friend,,Old\nB,4,1,Heals,ally heal,\nC,5,1,Flies,,\nD,5,1,-,,Brave";
    desk.write("cards.csv", format!("name,attack,defense,Ability,effect,Flavor text\n{rows}"));
    ranked(
        &desk,
        "cards.csv",
        &["2 cards were played without an ability", "`Ability` is prose", ": A and C."],
    );
}

#[test]
fn all_errors_come_at_once_in_the_order_of_the_sheet() {
    let desk = Desk::new();
    let header = "name,kind,attack,defense,morale,effect,trigger";
    let rows = "A,,4,1,0,ally hael,\nB,,four,,0,enemy wuond,\nC,reactive,,,9999,ally heal,roled\nA,,4,1,,,";
    desk.write("cards.csv", format!("{header}\n{rows}"));
    let told = desk.run("run cards.csv").err;
    let cells: Vec<&str> = told.split(", cell ").skip(1).map(|rest| &rest[..2]).collect();
    assert_eq!(cells, ["F2", "C3", "D3", "F3", "E4", "G4", "A5", "A2"], "{told}");

    let rows: String = (0..25).map(|row| format!("c{row},,101,1,,,\n")).collect();
    desk.write("cards.csv", format!("{header}\n{rows}"));
    let told = desk.run("run cards.csv").err;
    assert_eq!(told.matches("error: ").count(), 20);
    says(&told, &["C21", "the first 20 of 25 errors"]);

    desk.write("cards.csv", CLEAN.replace("attack", "Atack"));
    assert_eq!(desk.run("run cards.csv").err.matches("error: ").count(), 1);
}

#[test]
fn a_name_is_found_however_its_accents_are_composed() {
    let (desk, composed, apart) = (Desk::new(), "Zoë", "Zoe\u{308}");
    for (written, typed) in [(composed, apart), (apart, composed)] {
        desk.write("cards.csv", CLEAN.replace(composed, written));
        let flags = format!("--set combatants.{typed}.defense=2 --set 'edits.{typed}={typed} attack +2'");
        says(&desk.ok(&format!("run cards.csv --dry-run {flags}")), &[&format!("{written} (6/2/1 +3)")]);
        assert_eq!(
            ranked(&desk, &format!("cards.csv --set ask={typed}"), &[]),
            [written, NAMES[1], NAMES[2]]
        );
    }
    desk.write("cards.csv", CLEAN.replace("Wall", "St. Reed"));
    desk.refused("run cards.csv --set 'combatants.St. Reed.defense=2'", &["combatants.\"St. Reed\""]);
}
