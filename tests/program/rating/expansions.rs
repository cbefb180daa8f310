//! `--with`.

use super::{HEADER, accused, desk_with, equal_pool, row_of};
use crate::support::{Desk, says};

const WITH: &str = "set.csv --with new.csv --set strategy=greedy --set rules.hand=0 --out o";

fn with_new(old: &str, new: &str) -> Desk {
    let desk = desk_with(old);
    desk.write("new.csv", format!("{HEADER}{new}"));
    desk
}

#[test]
fn a_point_of_attack_on_every_combatant_is_power_creep_and_does_not_move_par() {
    // They outnumber the old, so the median of all would be theirs.
    let new = [equal_pool("Star", "+"), equal_pool("Nova", "+"), equal_pool("Void", "-")].concat();
    let desk = with_new("", &new.replace(",,4,1,1", ",,5,1,1"));
    let summary = desk.ok(&format!("rate {WITH} --games 40k"));
    says(&summary, &["This is power creep: the new ", "Pushed out", "old middle card"]);
    says(&desk.page_text("o/report.html"), &["are pushed out", "Sun 1", "Moon 6"]);
    for row in desk.rows("o/ratings.csv") {
        let is_new = !row.text("card").starts_with("Sun") && !row.text("card").starts_with("Moon");
        assert_eq!(row.text("new"), if is_new { "yes" } else { "no" });
        assert_eq!(row.number("edge") > 0.05, is_new, "{row:?}");
    }
    let files = desk.files("o", "");
    ["new.csv", "set.csv"].iter().for_each(|sheet| std::fs::remove_file(desk.path(sheet)).unwrap());
    desk.ok("report o");
    desk.ok("replay o --game 1");
    assert!(files == desk.files("o", ""));
}

#[test]
fn renamed_copies_are_not_power_creep_even_of_the_strongest_card() {
    for new in [equal_pool("Star", "+") + &equal_pool("Void", "-"), "Giant,,6,1,1,2,,,,,\n".into()] {
        let summary = with_new("Titan,,6,1,1,2,,,,,\n", &new).ok(&format!("rate {WITH} --games 40k"));
        says(&summary, &["This is not power creep"]);
        assert_eq!(summary.contains("Pushed out"), new.contains("Giant"), "{summary}");
    }
}

#[test]
fn too_few_games_rule_nothing_out() {
    let summary = with_new("", "Twin,,4,1,1,2,,,,,\n").ok(&format!("rate {WITH} --games 300"));
    says(&summary, &["Power creep can't be ruled out"]);
}

#[test]
fn a_tag_of_one_sheet_works_in_the_other() {
    let (rider, steed) = ("Rider,,4,1,1,2,,,rider,,\n", "Steed,,4,1,1,2,rider allies defense +1,always,,,\n");
    for (old, new, pair) in [(rider, steed, "Rider with Steed"), (steed, rider, "Steed with Rider")] {
        let desk = with_new(old, new);
        desk.ok(&format!("rate {WITH} --games 15k"));
        says(
            &desk.page_text("o/report.html"),
            &[&format!("Combos of an old card with a new one: {pair} (+")],
        );
    }
}

#[test]
fn a_faulty_expansion_is_refused_by_name() {
    let rate = format!("rate {WITH}");
    with_new("", "Sun 1,,5,1,1,2,,,,,\n").refused(&rate, &["two cards are named `Sun 1`", "set.csv"]);
    with_new("", "Star,,five,1,1,2,,,,,\n").refused(&rate, &["new.csv, cell C2"]);
    with_new("", "Trick,active,,,,1,ally heal,,,,\n").refused(&rate, &["none of the new cards is dealt"]);
    desk_with("").refused(&rate, &["--with new.csv", "there is no file"]);
}

#[test]
fn tune_edits_only_the_new_cards_and_brings_them_to_the_old() {
    let desk =
        with_new("Peasant,,2,1,0,2,,,,,\nSerf,,2,1,0,-2,,,,,\n", "Star,,4,2,1,2,,,,,\nVoid,,4,2,1,-2,,,,,\n");
    let summary = desk.ok(&format!("tune {WITH} --games 45k"));
    says(&summary, &["Every new card is balanced after 2 one-step edits", "--with o/tuned.csv"]);
    desk.assert_numbers_are_in_csv(&summary);
    assert_eq!(desk.column("o/tuned.csv", "name"), ["Star", "Void"]);
    desk.ok(&format!("rate {WITH} --games 10k").replace("new.csv", "o/tuned.csv"));
    assert_eq!(accused(&desk, "o"), ["Peasant underpowered", "Serf underpowered"]);
    assert_eq!(row_of(desk.rows("o/ratings.csv"), "card", "Star").text("new"), "yes");
}
