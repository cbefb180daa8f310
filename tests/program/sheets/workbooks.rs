//! What only a workbook can have: tabs, formulas and merged cells.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Formula};

use super::{CLEAN, ranked, results, workbook};
use crate::limits::refused;
use crate::support::{Desk, in_project, says};

const HEADER: &str = "name,attack,defense,rerolls,morale";
const ALL_OF_MORALE_3: &str =
    "name,attack,defense,rerolls,morale\nZoë,4,1,1,3\nHound,5,1,0,3\nWall,3,2,2,3\n";

fn archive(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An `.ods` workbook in which every tab but the first is hidden. A cell or a row that starts with `<` is raw
/// XML.
fn open_document(tabs: &[&str]) -> Vec<u8> {
    let cell = |cell: &str| match cell {
        _ if cell.starts_with('<') => cell.to_owned(),
        _ => {
            format!("<table:table-cell office:value-type='string'><text:p>{cell}</text:p></table:table-cell>")
        }
    };
    let row = |line: &str| match line {
        _ if line.starts_with("<table:table-row") => line.to_owned(),
        _ => format!("<table:table-row>{}</table:table-row>", line.split(',').map(cell).collect::<String>()),
    };
    let mut content =
        "<style:style style:name='s1'><style:table-properties table:display='false'/></style:style>"
            .to_owned();
    for (number, tab) in tabs.iter().enumerate() {
        let (name, rows) = (number + 1, tab.lines().map(row).collect::<String>());
        content += &format!(
            "<table:table table:name='Sheet{name}' table:style-name='s{number}'>{rows}</table:table>"
        );
    }
    archive(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
}

/// An `.xlsb` workbook of one tab. `merged` is one merged cell's top and bottom rows, and its left and right
/// columns.
fn binary_excel(tab: &str, merged: [u32; 4]) -> Vec<u8> {
    let numbers = |numbers: &[u32]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>();
    let text = |text: &str| {
        [numbers(&[text.chars().count() as u32]), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
            .concat()
    };
    let record = |kind: u8, data: &[u8]| {
        [&[kind, 1][..1 + usize::from(kind >> 7)], &[data.len() as u8], data].concat()
    };
    let [row_header, text_cell, end_book, end_tabs, tab_name] = [0x00, 0x06, 0x84, 0x90, 0x9c];
    let [end_sheet, begin_cells, end_cells, dimensions, merge] = [0x82, 0x91, 0x92, 0x94, 0xb0];
    let mut sheet = vec![record(dimensions, &[0; 16]), record(begin_cells, &[])];
    for (line, row) in tab.lines().zip(0..) {
        sheet.push(record(row_header, &numbers(&[row])));
        let cells = line.split(',').zip(0..);
        sheet.extend(
            cells.map(|(cell, column)| record(text_cell, &[numbers(&[column, 0]), text(cell)].concat())),
        );
    }
    sheet.extend([record(end_cells, &[]), record(merge, &numbers(&merged)), record(end_sheet, &[])]);
    let named = [numbers(&[0, 1]), text("r"), text("Cards")].concat();
    let link = "<Relationships><Relationship Id='r' Target='worksheets/1.bin'/></Relationships>";
    archive(&[
        (
            "xl/workbook.bin",
            [record(tab_name, &named), record(end_tabs, &[]), record(end_book, &[])].concat(),
        ),
        ("xl/_rels/workbook.bin.rels", link.into()),
        ("xl/worksheets/1.bin", sheet.concat()),
    ])
}

/// An `.xls` fixture that was written by Python's `xlwt`.
fn old_excel(name: &str) -> Vec<u8> {
    std::fs::read(in_project("tests/data").join(name)).unwrap()
}

#[test]
fn side_tabs_are_skipped_with_a_note_and_tabs_of_cards_never_are() {
    let desk = Desk::new();
    let save = |other: &str| desk.write("cards.xlsx", workbook(&[CLEAN, other]).save_to_buffer().unwrap());
    for list in ["Card,Qty\nZoë,2", "Card,Type,Qty\nZoë,Combatant,2", "To do\nmore dragons"] {
        save(list);
        assert_eq!(ranked(&desk, "cards.xlsx", &["tab \"Sheet2\"", "was skipped"]).len(), 3);
    }
    save("Combatant,attack,defense\nRat,6,1");
    assert_eq!(ranked(&desk, "cards.xlsx", &[])[3], "Rat");
    save("Advantage,kind,effect\nMend,active,ally heal");
    says(&desk.ok("run cards.xlsx --dry-run --set 'sides.{card}.advantages=all'"), &["with Mend"]);
    save("Unit,attack,defense\nRat,6,1");
    desk.refused("run cards.xlsx", &["Sheet2", "B3", "no `name` column"]);
}

#[test]
fn cards_in_a_hidden_tab_play_only_where_they_are_named() {
    let old = "name,attack,defense\nTitan,9,3\nWall,1,1\nScrap,x,1\nGiant,500,1";
    let mut excel = workbook(&[CLEAN, old]);
    excel.worksheet_from_index(1).unwrap().set_hidden(true);
    let desk = Desk::with("game = 'equilibrium'\nsides.a.team = 'Titan'\nsides.b.combatants = 'all'");
    let clean = results(&desk, "cards.csv", CLEAN);
    let books = [
        ("xlsx", excel.save_to_buffer().unwrap()),
        ("ods", open_document(&[CLEAN, old])),
        ("xls", old_excel("hidden.xls")),
    ];
    for (format, book) in books {
        let name = format!("cards.{format}");
        assert_eq!(results(&desk, &name, book), clean, "{format}");
        ranked(&desk, &name, &["tab \"Sheet2\" is hidden"]);
        desk.ok(&format!("run s.toml --set cards={name} --games 2 --out named"));
        says(&desk.ok("replay named --game 0"), &["Titan"]);
        let plan = desk.ok(&format!("run s.toml --set cards={name} --dry-run"));
        assert_eq!(plan.matches("Titan").count(), 1, "{plan}");
    }
}

#[test]
fn a_merged_cells_value_fills_its_whole_area() {
    let desk = Desk::new();
    let clean = results(&desk, "cards.csv", ALL_OF_MORALE_3);
    let mut excel =
        workbook(&["Name,Dice\n,Attack,Defense,Rerolls\nLIGHT\nZoë,4,1,1\nHound,5,1,0\nWall,3,2,2"]);
    let merges = [
        ((2, 1, 3, 1), "Name"),
        ((2, 2, 2, 4), "Dice"),
        ((2, 5, 3, 5), "Morale"),
        ((4, 1, 4, 5), "LIGHT"),
        ((5, 5, 7, 5), "3"),
    ];
    for ((top, left, bottom, right), text) in merges {
        excel
            .worksheet_from_index(0)
            .unwrap()
            .merge_range(top, left, bottom, right, text, &Format::new())
            .unwrap();
    }
    let merged = "<table:table-cell table:number-rows-spanned='3' office:value='3'/>";
    let covered = "<table:covered-table-cell office:value='9'/>";
    let open = open_document(&[&format!("{HEADER}\nZoë,4,1,1,{merged}\nHound,5,1,0,{covered}\nWall,3,2,2")]);
    let binary = binary_excel(&format!("{HEADER}\nZoë,4,1,1,3\nHound,5,1,0\nWall,3,2,2"), [1, 3, 4, 4]);
    for (name, book) in [
        ("a.xlsx", excel.save_to_buffer().unwrap()),
        ("a.ods", open),
        ("a.xls", old_excel("merged.xls")),
        ("a.xlsb", binary),
    ] {
        assert_eq!(results(&desk, name, book), clean, "{name}");
    }
}

#[test]
fn a_formula_counts_only_with_its_saved_value() {
    let desk = Desk::new();
    let clean = results(&desk, "cards.csv", CLEAN);
    let with_result = |result: &str| {
        let mut excel = workbook(&[CLEAN]);
        let tab = excel.worksheet_from_index(0).unwrap();
        tab.set_formula_result_default(result).write(3, 4, Formula::new("=C4-3")).unwrap();
        excel.save_to_buffer().unwrap()
    };
    let open = |cell: &str| open_document(&[&CLEAN.replace("4,1,1", &format!("4,1,{cell}"))]);
    assert_eq!(results(&desk, "a.xlsx", with_result("1")), clean);
    assert_eq!(results(&desk, "a.xlsx", with_result("1.0000000000000002")), clean);
    assert_eq!(
        results(&desk, "a.ods", open("<table:table-cell table:formula='=1' office:value='1'/>")),
        clean
    );
    let books = [
        (with_result(""), "E4"),
        (with_result("0"), "E4"),
        (open("<table:table-cell table:formula='=1'/>"), "D2"),
        (old_excel("formula.xls"), "D2"),
    ];
    for (book, cell) in books {
        desk.write("a.xlsx", book);
        desk.refused("run a.xlsx", &[cell, "no saved value", "recalculate"]);
    }
    let failed = "<table:table-cell office:value='0' calcext:value-type='error'><text:p>#REF!</text:p></table:table-cell>";
    for book in [with_result("#REF!"), open(failed)] {
        desk.write("a.xlsx", book);
        desk.refused("run a.xlsx", &["spreadsheet error `#REF!`"]);
    }
}

#[test]
fn open_document_text_is_read_without_its_comments() {
    let name = "<table:table-cell office:value-type='string'><office:annotation><text:p>check</text:p>\
        </office:annotation><text:p>Tom<text:s/>&amp; <text:span>Zo&#235;</text:span></text:p></table:table-cell>";
    let twice = "<table:table-cell table:number-columns-repeated='2' office:value='1'/>";
    let desk = Desk::new();
    let heading = "<table:table-cell><text:h>Wall</text:h></table:table-cell>";
    let book =
        open_document(&[&CLEAN.replace("Zoë,4,1,1", &format!("{name},4,{twice}")).replace("Wall", heading)]);
    assert_eq!(results(&desk, "a.ods", book), results(&desk, "a.csv", CLEAN.replace("Zoë", "Tom & Zoë")));
}

#[test]
fn a_far_stray_cell_fits_under_a_memory_cap() {
    let rows = |count: u32, cells: &str| {
        format!("<table:table-row table:number-rows-repeated='{count}'>{cells}</table:table-row>")
    };
    let gap = "<table:table-cell table:number-columns-repeated='999'/>";
    let stray = rows(1, &format!("{gap}<table:table-cell office:value='1'/>"));
    let desk = Desk::new();
    desk.write("far.ods", open_document(&[&format!("{CLEAN}{}\n{stray}", rows(99_000, gap))]));
    refused(&desk, "run far.ods --set ask=nobody", &["use `Zoë`, `Hound` or `Wall`"]);
    let filled = rows(99_000, "<table:table-cell table:number-columns-repeated='999' office:value='1'/>");
    desk.write("full.ods", open_document(&[&filled]));
    refused(&desk, "run full.ods", &["filled cells", "5,000,000"]);
    desk.write("far.xls", old_excel("stray.xls"));
    refused(&desk, "run far.xls", &["16,777,216 cells", "5,000,000", "stray cell"]);
}

#[test]
fn a_workbook_that_will_not_open_is_refused_with_the_cause() {
    let whole = workbook(&[CLEAN]).save_to_buffer().unwrap();
    let books = [
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (
            archive(&[("content.xml", ""), ("META-INF/manifest.xml", "<manifest:encryption-data/>")]),
            "password",
        ),
        (
            archive(&[("encrypted-package", ""), ("META-INF/manifest.xml", "<manifest:encryption-data/>")]),
            "password",
        ),
        (archive(&[("cards.csv", CLEAN)]), "unpack it"),
        (archive(&[("Index/Document.iwa", "")]), "Numbers"),
        (archive(&[("word/document.xml", "")]), "Word"),
    ];
    let desk = Desk::new();
    for (book, cause) in books {
        desk.write("a.xlsx", book);
        desk.refused("run a.xlsx", &["a.xlsx", cause]);
    }
}
