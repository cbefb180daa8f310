//! Tests of `tune`, for one side and for whole sheets, against faults that are planted on purpose.

mod effort;
mod harm;
mod resume;
mod summary;

use crate::rating::{accused, desk_with};
use crate::support::{Desk, says};

/// Two equal teams, but for a point of defense that is planted on side a.
const TEAMS: &str = "game = 'equilibrium'\ngames = 20000\nask = 'a'\n[sides.b]\ncombatants = ['4/1/1 +2', '5/1/0 +3']\n[sides.a]\nlike = 'b'\nchange = 'defense +1'\n";

#[test]
fn a_planted_change_is_undone_at_the_least_cost_in_both_games() {
    let decks = "game = 'amber'\ngames = 10000\nask = 'a'\nrules.shuffle = [8]\nsides.a.change = 'warfare +9'\nsides.b = {}";
    for scenario in [decks, TEAMS] {
        let desk = Desk::with(scenario);
        let summary = desk.ok("tune s.toml --out t");
        says(&summary, &["a is balanced after the change", "the smallest found", "tried everything"]);
        desk.assert_numbers_are_in_folder(&summary, "t");
        assert_eq!(desk.rows("t/tune.csv")[0].text("outcome"), "overpowered");
        assert_eq!(desk.read("s.toml"), scenario);
        desk.ok("run t/tuned.toml --seed 77 --out o");
        assert_eq!(desk.column("o/standings.csv", "verdict"), ["balanced", "balanced"]);
    }
}

#[test]
fn without_a_fair_variant_tune_shows_the_nearest_miss_and_exits_1() {
    let desk = Desk::with(TEAMS);
    let ran =
        desk.run("tune s.toml --set 'tune.changes=[\"rerolls -1\", \"attack +1\"]' --set tune.budget=2");
    assert_eq!(ran.status, 1);
    says(
        &ran.out,
        &[
            "No change was found that balances a",
            "The nearest miss is \"rerolls -1\", with which it is overpowered",
            "only the team's first Combatant",
            "--set tune.budget=3",
        ],
    );
    desk.assert_numbers_are_in_folder(&ran.out, "results/s");
    let ran = desk.run("tune s.toml --set tune.length=30..40 --set tune.budget=1");
    assert_eq!(ran.status, 1);
    says(&ran.out, &["too short"]);
}

#[test]
fn the_strongest_variant_spends_the_budget_on_what_helps() {
    let desk = Desk::with(&format!(
        "{TEAMS}[tune]\naim = 'strongest'\nbudget = 2\nchanges = ['attack +1', 'attack -1', 'defense -1']"
    ));
    says(
        &desk.ok("tune s.toml"),
        &["The strongest a found has the change \"attack +1; attack +1\", at a cost of 2"],
    );
}

const SET: &str = "tune set.csv --set strategy=greedy --games 60k --out t";

#[test]
fn planted_imbalances_in_a_sheet_are_fixed_and_nothing_else_is_touched() {
    let desk = desk_with("Titan,,4,2,1,2,,,,,3\nSurge,active,,,,-1,\"ally  attack +4\",,,,2\n");
    let sheet = format!("My set\r\n\r\n{}", desk.read("set.csv").replace(',', ";").replace('\n', "\r\n"));
    desk.write("set.csv", &sheet);
    says(
        &desk.ok(&format!("{SET} --games 90k")),
        &["Every card is balanced after", "Titan", "played by the strategy greedy"],
    );
    let edits = desk.rows("t/edits.csv");
    assert!(edits.iter().all(|edit| ["Titan", "Surge"].contains(&edit.text("card"))), "{edits:?}");
    let (tuned, untouched) =
        (desk.read("t/tuned.csv"), sheet["My set\r\n\r\n".len()..].split("Titan").next().unwrap());
    assert!(tuned.starts_with(untouched) && tuned.ends_with(";;;;2\r\n"), "{tuned}");
    says(&desk.read("t/tuned.html"), &["Before and after", "Titan"]);
    desk.ok("rate t/tuned.csv --set strategy=greedy --games 30k --seed 77 --out o");
    assert_eq!(accused(&desk, "o"), [""; 0]);
    assert_eq!(desk.read("set.csv"), sheet);
}

#[test]
fn a_card_that_is_locked_or_has_no_number_is_named_and_tune_exits_1() {
    let desk = desk_with("Titan,,4,2,1,2,,,,,\nDoom,active,,,,0,enemies wound,,,,\n");
    let ran = desk.run(&format!(
        "{SET} --games 15k --set 'tune.lock=[\"Titan\", \"effect\", \"morale\"]' --set tune.budget=2"
    ));
    assert_eq!(ran.status, 1);
    says(
        &ran.out,
        &["Doom: there is no number to change", "Titan: every number that could change is locked"],
    );
    desk.assert_numbers_are_in_csv(&ran.out);
    let edits = desk.rows("t/edits.csv");
    assert!(
        edits
            .iter()
            .all(|edit| edit.text("card") != "Titan" && !["effect", "morale"].contains(&edit.text("key")))
    );
    assert!(edits.iter().map(|edit| edit.number("points")).sum::<f64>() <= 2.0);
    desk.refused(&format!("{SET} --set tune.lock=Titen"), &["`Titen` is neither", "did you mean `Titan`?"]);
    desk.refused(&format!("{SET} --set tune.aim=strongest"), &["`aim` is for tuning one side"]);
}

#[test]
fn a_workbook_with_stat_lines_comes_back_as_one_sheet() {
    let (desk, mut book) = (Desk::new(), rust_xlsxwriter::Workbook::new());
    for (title, morale) in [("Sun", "+2"), ("Moon", "-2")] {
        let tab = book.add_worksheet().set_name(title).unwrap();
        tab.write_row(0, 0, ["name", "stats", "lore"]).unwrap();
        for row in 1..=5 {
            let line = format!("4/{}/1 {morale}", if (title, row) == ("Moon", 5) { 2 } else { 1 });
            tab.write_row(row, 0, [&format!("{title} {row}"), &line, "=Éowyn, \"bold\""]).unwrap();
        }
    }
    book.save(desk.path("set.xlsx")).unwrap();
    desk.ok("tune set.xlsx --set strategy=cautious --games 60k --out t");
    assert_eq!(desk.read("t/edits.csv"), "card,key,before,after,points\nMoon 5,defense,2,1,1\n");
    assert!(desk.read("t/tuned.csv").ends_with("Moon 5,'4/1/1 -2,\"'=Éowyn, \"\"bold\"\"\"\n"));
    says(&desk.ok("rate t/tuned.csv --set strategy=cautious --games 60k"), &["Every card is balanced."]);
}

#[test]
fn params_without_a_strategy_go_to_the_best_priority_list() {
    let ran = Desk::new().run("tune starter-set --games 3 --set margin=1 --set params.patience=2");
    says(&ran.out, &["played by the strategy cautious"]);
}

#[test]
fn a_journal_that_is_empty_or_torn_is_begun_again() {
    let (desk, tune) = (Desk::with(TEAMS), "tune s.toml --games 2000 --set tune.budget=1 --quiet");
    let status = desk.run(&format!("{tune} --out whole")).status;
    desk.run(&format!("{tune} --out o"));
    for journal in ["", "{\"program\":\"evenh", "{\"program\":\0\0\0\0\n\0\0"] {
        std::fs::remove_file(desk.path("o/tune.csv")).unwrap();
        desk.write("o/.evenhand-search.jsonl", journal);
        let ran = desk.run(&format!("{tune} --resume --out o"));
        assert_eq!(ran.status, status, "{}", ran.err);
        assert_eq!(desk.read("o/tune.csv"), desk.read("whole/tune.csv"));
    }
}

#[test]
fn a_roster_is_evened_out() {
    let desk = Desk::new();
    desk.write("r.csv", "name,psyche,warfare,strength,endurance\nAda\nBo,,,,\nCy,,,,\nDee,,2-10 9,,\n");
    let summary = desk.ok("tune r.csv --games 4000 --out t");
    says(&summary, &["Every side is balanced after 1 one-step edit to 1 side", "vs. baseline"]);
    desk.assert_numbers_are_in_csv(&summary);
    desk.ok("run t/tuned.csv --seed 77 --games 4000 --out o");
    assert_eq!(desk.column("o/standings.csv", "verdict"), ["balanced"; 4]);
}

#[test]
fn equal_cards_get_no_edits_however_few_the_games() {
    let desk = desk_with("");
    for seed in 1..=3 {
        let ran = desk.run(&format!("{SET} --games 1500 --seed {seed}"));
        assert_eq!((ran.status, desk.read("t/tuned.csv")), (1, desk.read("set.csv")));
        says(&ran.out, &["No edit was made", "until more games are played", "--games 15000"]);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix signals")]
fn an_interrupted_search_of_a_sheet_saves_its_best_edits() {
    let (desk, rows) = (Desk::new(), (0..12).map(|it| format!("Card {it},,2-10{},,\n", " 9".repeat(it % 3))));
    desk.write("set.csv", format!("name,psyche,warfare,strength,endurance\n{}", rows.collect::<String>()));
    // The journal has a third line only after the first survey, and long before the end.
    let ran = desk.shell(
        "set -m; evenhand tune set.csv --games 1500 --threads 1 --out t 2> log &
         until sed -n 3p t/.evenhand-search.jsonl 2> /dev/null | grep -q .; do kill -0 $!; sleep 0.05; done; kill -INT $!; wait $!",
    );
    assert_eq!(ran.status, 130);
    says(&desk.read("log"), &["Stopped. The best sheet so far"]);
    says(&desk.read("t/tuned.html"), &["not confirmed"]);
    assert_eq!(desk.rows("t/tuned.csv").len(), 12);
}
