//! Sheets, scenarios and scripts in legacy encodings keep their names, and get a note.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
};

use crate::support::{Desk, says};

/// The second byte of ソ and of 功 is a backslash, which must not escape the quote after it.
static NAMES: [(&Encoding, [&str; 2]); 8] = [
    (WINDOWS_1252, ["Épée légère", "Zoë la sorcière"]),
    (WINDOWS_1250, ["Żołnierz królowej", "Książę ciemności"]),
    (WINDOWS_1251, ["Рыцарь", "Волк"]),
    (WINDOWS_1253, ["Ιππότης", "Μαύρος λύκος"]),
    (SHIFT_JIS, ["黒い騎士", "魔法使いのピカソ"]),
    (GBK, ["勇敢的剑士", "来自东方的黑龙"]),
    (BIG5, ["黑暗騎士", "龍的武功"]),
    (EUC_KR, ["검은 기사", "마법사"]),
];

/// Saves `template` as `file` in each encoding, with names in place of `FIRST` and `SECOND`. The results must
/// be those of the same text in UTF-8, and `table` must hold both names.
fn assert_read_as_in_utf_8(file: &str, template: &str, flags: &str, table: &str) {
    for (encoding, [first, second]) in NAMES {
        let desk = Desk::new();
        let text = template.replace("FIRST", first).replace("SECOND", second);
        desk.write(file, &text);
        let summary = desk.ok(&format!("run {file} {flags} --games 20 --out unicode"));
        assert!(!summary.contains("UTF-8"), "{summary}");

        desk.write(file, encoding.encode(&text).0);
        let summary = desk.ok(&format!("run {file} {flags} --games 20 --out legacy"));
        says(&summary, &[&format!("{file} is not UTF-8, and was read as {}", encoding.name())]);
        says(&desk.read(&format!("legacy/{table}")), &[first, second]);
        desk.assert_same_csv("unicode", "legacy");
    }
}

#[test]
fn a_sheet_keeps_its_names() {
    let sheet = "name,attack,defense\nFIRST,4,1\nSECOND,5,1\n";
    assert_read_as_in_utf_8("cards.csv", sheet, "--set strategy=greedy", "matchups.csv");
}

#[test]
fn a_scenario_keeps_its_names() {
    let scenario = "game = 'amber'\n[sides.\"FIRST\"]\n[sides.\"SECOND\"]\n";
    assert_read_as_in_utf_8("duel.toml", scenario, "", "matchups.csv");
}

#[test]
fn a_script_keeps_its_names() {
    let script = r#"return {
        player = { score = 0 },
        decisions = { go = { "left", "right" } },
        events = { "FIRST", "SECOND" },
        play = function(me, foe)
            count(me, "FIRST")
            count(foe, "SECOND")
            turn()
            return choose(me, "go", "left", "right") == "left" and me or foe
        end,
    }"#;
    let flags = "--set strategy=random";
    assert_read_as_in_utf_8("game.lua", script, flags, "events.csv");
}

#[test]
fn utf_16_without_a_byte_order_mark_is_refused() {
    let desk = Desk::new();
    desk.write("s.toml", "game = 'amber'".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    desk.refused("run s.toml", &["s.toml", "save it as UTF-8"]);
}
