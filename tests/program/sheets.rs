//! Card sheets, as spreadsheets save them.

mod layouts;
mod rosters;
mod tuned;
mod workbooks;

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::scenarios::utf16;
use crate::support::{Desk, in_project, says};

const CLEAN: &str = "name,attack,defense,rerolls,morale\nZoë,4,1,1,3\nHound,5,1,0,-3\nWall,3,2,2,0\n";

/// Runs a sheet, and returns its `matchups.csv`.
fn results(desk: &Desk, name: &str, sheet: impl AsRef<[u8]>) -> String {
    desk.write(name, sheet);
    desk.ok(&format!("run {name} --games 300 --out o"));
    desk.read("o/matchups.csv")
}

/// The ranked sides, in the sheet's order, once the notes are seen to hold `phrases`.
#[track_caller]
fn ranked(desk: &Desk, arguments: &str, phrases: &[&str]) -> Vec<String> {
    let ran = desk.run(&format!("run {arguments} --games 2 --out ranked"));
    assert_eq!(ran.status, 0, "{}", ran.err);
    says(&(ran.out + &ran.err), phrases);
    desk.column("ranked/standings.csv", "side")
}

/// A workbook with a tab for each comma-separated text, whose cells start at B3.
fn workbook(tabs: &[&str]) -> Workbook {
    let mut workbook = Workbook::new();
    for tab in tabs {
        let sheet = workbook.add_worksheet();
        for (line, row) in tab.lines().zip(2..) {
            for (cell, column) in line.split(',').zip(1..) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook
}

#[test]
fn every_ordinary_form_reads_as_the_clean_sheet() {
    let desk = Desk::new();
    let clean = results(&desk, "cards.csv", CLEAN);
    let texts = [
        CLEAN.replace(',', ";").replace(";3\n", ";3,0\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace("Hound,5", "Hound,5.00E+00"),
        CLEAN.replace("5,1,0,-3", "5.000000000000001,1,5.55112E-17,-2.9999999999999996"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("My cards,,,,\n,,,,\n{}\n\n", CLEAN.replace("\nWall", "\n,,,,\nWall")),
        CLEAN.replace("name,attack,defense,rerolls", " Card Name ,AV,Defence , RRV"),
        CLEAN.replace("1,3\n", "1.0,+3\n").replace('-', "−"),
        ",morale,stats,,title,qty,art\n,3,4/1/1,,Zoë,,z.png\n,-3,5/1/0,,\"Hound\",1,\n,,3/2/2,,Wall,1,\n,,9/9/9,,Cut,0,\n".to_owned(),
    ];
    for text in &texts {
        assert_eq!(results(&desk, "cards.csv", text), clean, "{text}");
    }
    says(&desk.run("run cards.csv --dry-run").err, &["columns that were not used: art"]);
    assert_eq!(results(&desk, "cards.tsv", utf16(&texts[1], u16::to_le_bytes)), clean);
    assert_eq!(results(&desk, "cards.csv", CLEAN.chars().map(|it| it as u8).collect::<Vec<_>>()), clean);
    let (first, wall) = CLEAN.split_at(CLEAN.find("Wall").unwrap());
    let tabs = [first, "Notes\nnothing here", &format!("name,atk,def,reroll,morale\n{wall}")];
    assert_eq!(results(&desk, "cards.xlsx", workbook(&tabs).save_to_buffer().unwrap()), clean);
    for name in ["cards.ods", "cards.xls"] {
        assert_eq!(results(&desk, name, std::fs::read(in_project("tests/data").join(name)).unwrap()), clean);
    }
}

#[test]
fn errors_name_the_cell_and_the_cause() {
    let ability = "name,attack,defense,effect,range\nA,4,1,ally heal,RANGE\nB,4,1,,\n";
    let faults: [(String, &[&str]); 17] = [
        (CLEAN.replace("Wall", "Hound"), &["A4", "two cards are named `Hound`"]),
        (CLEAN.replace("Hound", "#REF!"), &["A3", "spreadsheet error `#REF!`"]),
        (CLEAN.replace("attack", "Atack"), &["B1", "did you mean `attack`"]),
        (CLEAN.replace("defense", "Armor"), &["A1", "no `defense` column", "`Armor`"]),
        (CLEAN.replace("name", "Unit"), &["A1", "no `name` column among `Unit`, `attack`"]),
        ("Unit,Power\nA,4\n".into(), &["no cards", "`Unit` and `Power`"]),
        (ability.replace("RANGE", "3"), &["E2", "must be +X/-Y", "rename it"]),
        (CLEAN.replace("rerolls", "Rerols"), &["D1", "did you mean `rerolls`"]),
        (CLEAN.replace("morale", "Morale pts"), &["E1", "did you mean `morale`"]),
        (CLEAN.replace("morale", "Attack"), &["E1", "two columns have one meaning"]),
        (CLEAN.replace("Hound,5", "Hound,"), &["B3", "attack"]),
        (CLEAN.replace("Hound,5", "Hound,4.5"), &["B3", "not a whole number"]),
        (CLEAN.replace("Hound", "\"Hound"), &["A3", "unclosed quote"]),
        ("name,stats\nA,4/2/2001\nB,4/1/1\n".into(), &["B2", "date", "as Text"]),
        ("name,stats\nA,02-Apr\nB,4/1/1\n".into(), &["B2", "date", "as Text"]),
        (ability.replace("RANGE", "-1.5"), &["E2", "a number", "as Text"]),
        (ability.replace("RANGE", "").replace("heal", "hael"), &["D2", "did you mean `heal`"]),
    ];
    let desk = Desk::new();
    for (sheet, phrases) in faults {
        desk.write("cards.csv", sheet);
        desk.refused("run cards.csv", &[phrases, &["cards.csv"]].concat());
    }
    let mut dated = workbook(&["name,stats\nA,4/1/1\nB"]);
    let (date, format) =
        (ExcelDateTime::from_ymd(2001, 4, 2).unwrap(), Format::new().set_num_format("m/d/y"));
    dated.worksheet_from_index(0).unwrap().write_with_format(4, 2, &date, &format).unwrap();
    desk.write("cards.xlsx", dated.save_to_buffer().unwrap());
    desk.refused("run cards.xlsx", &["Sheet1", "C5", "date", "as Text"]);
}

#[test]
fn a_scenario_overrides_a_sheet_and_replays_without_its_file() {
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 10\ncards = 'cards.csv'\ncombatants.Wall.defense = 0\nsides.a.team = 'Wall'\nsides.b.team = 'Grave Hound'",
    );
    desk.write("cards.csv", CLEAN.replace("Hound", "Grave\u{a0}Hound"));
    desk.ok("run s.toml --out o");
    desk.refused("run s.toml --set combatants.wall.attack=5", &["no card `wall`", "did you mean `Wall`"]);
    std::fs::remove_file(desk.path("cards.csv")).unwrap();
    says(&desk.ok("replay o --game 3"), &["3/0/2"]);
}

#[test]
fn a_chance_that_is_no_percentage_gets_a_note() {
    let desk = Desk::with(
        "game = 'amber'\nstrategy = 's'\nsides = { a = {}, b = {} }\n\
         strategies.s = { params.p = 1, attack = ['any if chance(100) and not chance(5 * p)'] }",
    );
    assert!(!desk.ok("run s.toml --games 2").contains("in percent"));
    ranked(&desk, "s.toml --set params.p=-1", &["line 1 of `attack` (s.toml:4), `chance(-5)` never holds"]);
    desk.write("a.csv", "name,attack,defense,effect\nA,4,1,enemy wound if chance(500)\nB,4,1,\n");
    ranked(&desk, "a.csv", &["effect of A, `chance(500)` always holds", "from 0 to 100"]);
}

#[test]
fn direction_marks_and_escape_codes_are_never_printed() {
    let (desk, name) = (Desk::new(), "Zo\u{202e}ë");
    desk.write("a.csv", CLEAN.replace("Zoë", name).replace("morale", "morale,\u{2067}art"));
    let commands =
        ["run a.csv --games 20 --out o", "replay o --game 0", "run a.csv --set 'ask=\u{1b}[2J\u{202e}'"];
    for shown in commands
        .map(|it| desk.run(it))
        .map(|ran| ran.out + &ran.err)
        .iter()
        .chain([&desk.read("o/report.html")])
    {
        assert!(shown.contains("Zoë") && !shown.contains(['\u{202e}', '\u{2067}', '\u{1b}']), "{shown}");
    }
    assert_eq!(desk.column("o/matchups.csv", "a")[0], name);
    let json: serde_json::Value = serde_json::from_str(&desk.ok("replay o --game 0 --json")).unwrap();
    assert!(json.to_string().contains(name));
}
