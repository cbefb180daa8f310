//! What moved between two ratings.

use super::desk_with;
use crate::support::{Desk, says};

const RATE: &str = "rate set.csv --set strategy=greedy --set rules.hand=0 --games 12k --out o";

fn edit(desk: &Desk, from: &str, to: &str) {
    let sheet = desk.read("set.csv");
    assert!(sheet.contains(from));
    desk.write("set.csv", sheet.replace(from, to));
}

fn row_of<'a>(text: &'a str, card: &str) -> &'a str {
    text.lines().rfind(|line| line.starts_with(card)).expect(text)
}

#[test]
fn an_edited_card_is_shown_before_and_after_though_it_did_not_move() {
    let desk = desk_with("");
    assert!(!desk.ok(RATE).contains("Since"));
    edit(&desk, "Sun 2,,4,1,1", "Sun 2,,4,2,1");
    edit(&desk, "Moon 3,,4,1,1,-2,,,,,3", "Moon 3,,4,1,1,-2,,,,,4");
    for text in [desk.ok(RATE), desk.ok("diff o --out d")] {
        says(&text, &["Of 2 edited cards, Sun 2 moved by +", "Sun 2: defense 1 → 2", "Moon 3: cost 3 → 4"]);
        says(&text, &["No other card moved"]);
        says(row_of(&text, "Sun 2"), &["edited light", "→ overpowered"]);
        says(row_of(&text, "Moon 3"), &["within noise"]);
    }
    says(&desk.read("d/diff.html"), &["What moved", "light: defense 1 → 2"]);
}

#[test]
fn another_seed_moves_no_card_and_an_edit_moves_its_partner() {
    let desk = desk_with("Rider,,4,1,1,2,,,rider,,3\nSteed,,4,1,1,2,rider allies morale +1,always,,,3\n");
    let rate = format!("{RATE} --set rules.fielded=4 --set rules.goal=50");
    desk.ok(&rate);
    for seed in 2..4 {
        assert!(!desk.ok(&format!("{rate} --seed {seed}")).contains("Since"));
        says(&desk.ok("diff o --fail-on moved"), &["Nothing moved beyond noise: 14 ratings compared"]);
    }
    edit(&desk, "morale +1", "defense +9");
    let moved = desk.ok(&rate);
    says(&moved, &["Steed: effect rider allies morale +1 → rider allies defense +9"]);
    assert!(
        row_of(&moved, "Rider").ends_with("→ overpowered") && !row_of(&moved, "Rider").contains("edited")
    );
    assert_eq!(desk.run("diff o --fail-on moved").status, 1);
}

#[test]
fn ratings_by_two_strategies_are_compared_under_one() {
    let desk = desk_with("");
    desk.ok(&format!("{RATE} --set strategy=random"));
    edit(&desk, "Sun 6,,4,1,1,+2,,,,,3\n", "Newcomer,,2,1,0,+2,,,,,3\n");
    let moved = desk.ok(RATE);
    says(&moved, &["under greedy: Of 2 edited cards, Newcomer is new to light, and is underpowered"]);
    says(row_of(&moved, "Newcomer"), &["Newcomer added light"]);
    says(&moved, &["Added: Newcomer", "Removed: Sun 6", "No other card moved"]);
    says(&desk.ok("diff o"), &["played by random and the new by greedy"]);
}
