//! Tests of scenario files: families of sides, sweeps, `--set`, the forms in which editors save them, and
//! their error messages.

use crate::support::{Desk, says};

const DUEL: &str = "game = \"amber\"\ngames = 500\n[rules]\nshuffle = [8]\nopening = \"near\"\n[sides.corwin]\npsyche = \"2-10 10\"\nstrategy = \"lists/low.toml\"\n[sides.eric]\n";
const LIST: &str = "attack = [\"lowest card if card > their.suit.high\", \"lowest card\"]\n";

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn matchups_are_numbered_by_sweep_point_and_then_by_pair() {
    let sides = "[sides.x]\n[sides.y]\nlike = 'x'\n[sides.z]";
    let desk = Desk::with(&format!(
        "game = 'amber'\ngames = 2\n{sides}\n[sweep]\nrules.shuffle = [[8], [7, 8]]\nrules.max_pauses = '1..2'"
    ));
    desk.ok("run s.toml --out o");
    let rows = desk.rows("o/matchups.csv");
    let label = |number: usize| {
        ["a", "b", "rules.shuffle", "rules.max_pauses"].map(|column| rows[number].text(column)).join(" ")
    };
    assert_eq!(
        [0, 1, 2, 3, 11].map(label),
        ["x y [8] 1", "x z [8] 1", "y z [8] 1", "x y [8] 2", "y z [7, 8] 2"]
    );
}

#[test]
fn the_set_flag_applies_before_the_keys_each_like_and_change() {
    let desk = Desk::with(
        "game = 'amber'\n[sides.base]\n[sides.'plus {r}']\neach.r = [3, 4]\nlike = 'base'\nchange = 'psyche +{r}; hearts -2'",
    );
    let plan = desk.ok("run s.toml --dry-run --set sides.base.psyche=9");
    says(&plan, &["3 matchups", "plus 4 greedy psyche 4 9; warfare 2-10; strength 2-10; endurance 3-10"]);
    assert!(!desk.path("results").exists());
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let forms: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| [b"# Caf\xe9\n", text.as_bytes()].concat(),
        |text| text.replace("2-10 10", "2–10, 10").into(),
        |text| {
            text.replace("amber", "Amber")
                .replace("near", "NEAR")
                .replace("opening", "Opening")
                .replace("attack", "Attack")
                .into()
        },
        |text| text.replace("lists/", "lists\\\\").into(),
    ];
    let desk = Desk::new();
    for (number, form) in forms.iter().enumerate() {
        desk.write("studies/s.toml", form(DUEL));
        desk.write("studies/lists/low.toml", form(LIST));
        desk.ok(&format!("run studies/s.toml --out o{number}"));
        desk.assert_same_csv("o0", &format!("o{number}"));
    }
}

#[test]
fn errors_name_the_file_the_line_the_cause_and_the_remedy() {
    let slips: [(&str, &str, &[&str]); 10] = [
        ("shuffle", "shufle", &["s.toml:4", "did you mean `shuffle`"]),
        ("\"near\"", "\"naer\"", &["s.toml:5", "did you mean `near`"]),
        ("\"near\"", "“near”", &["s.toml:5", "curly quotes", "straight quotes"]),
        ("2-10 10", "2-11", &["s.toml:7", "no rank 11", "2 to 10"]),
        ("lists/low.toml", "gredy", &["s.toml:8", "did you mean `greedy`"]),
        ("lists/low", "lists/high", &["s.toml:8", "there is no file", "relative to the scenario"]),
        ("games = 500", "against = 'erik'", &["s.toml:2", "did you mean `eric`"]),
        ("[sides.eric]", "[sides.eric]\nparams.bait = 3", &["s.toml:10", "no param `bait`"]),
        ("[sides.eric]", "[sides.eric]\n[sweep]\nseed = [1, 2]", &["s.toml:11", "can't be swept"]),
        ("[sides.eric]", "[sides.\"er\\tic\"]", &["s.toml:9", "control character"]),
    ];
    let desk = Desk::new();
    desk.write("lists/low.toml", LIST);
    for (right, wrong, phrases) in slips {
        desk.write("s.toml", DUEL.replace(right, wrong));
        desk.refused("run s.toml", phrases);
    }
    desk.write("s.toml", DUEL);
    desk.write("lists/low.toml", LIST.replace("high", "hihg"));
    desk.refused("run playtest s.toml", &["low.toml:1", "did you mean `their.suit.high`"]);
    assert!(!desk.path("results").exists());
}

#[test]
fn names_stay_text_in_csv_and_are_never_used_as_paths() {
    let desk = Desk::with(
        "game = 'amber'\ngames = 2\n[sides]\n'=1+1' = {}\n'@home' = {}\n'-5' = {}\n'../a, \"b\"' = {}",
    );
    desk.ok("run s.toml --out o");
    assert_eq!(desk.column("o/standings.csv", "side"), ["'=1+1", "'@home", "-5", "../a, \"b\""]);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn the_set_flag_reports_when_it_adds_a_side() {
    let desk = Desk::with("game = 'amber'\n[sides.corwin]\n[sides.'St. \"Ace\" Lee']");
    let told = |flags: &str| {
        let ran = desk.run(&format!("run s.toml --games 2 --out o {flags}"));
        ran.out + &ran.err
    };
    says(&told("--set sides.zzz.strategy=random"), &["no side `zzz`, so --set added it"]);
    assert_eq!(desk.rows("o/standings.csv").len(), 3);
    assert!(!told("--set sides.corwin.strategy=random").contains("added"));
    let plan = desk.ok(r#"run s.toml --dry-run --set 'edits."St. \"Ace\" Lee"=psyche -2'"#);
    says(&plan, &["Lee greedy psyche 3-10"]);
    for path in ["edits.St. Ace=psyche -2", "sides.St. Ace.psyche=2"] {
        desk.refused(&format!("run s.toml --set '{path}'"), &["needs quotes", r#""St. \"Ace\" Lee""#]);
    }
}

#[test]
fn a_file_that_is_not_utf_8_gets_a_note() {
    let desk = Desk::new();
    desk.write("s.toml", [b"# Caf\xe9\n", DUEL.as_bytes()].concat());
    desk.write("lists/low.toml", [b"# Caf\xe9\n", LIST.as_bytes()].concat());
    let ran = desk.run("run s.toml --dry-run");
    says(&(ran.out + &ran.err), &["s.toml is not UTF-8", "low.toml is not UTF-8"]);
}
