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
    let (summary, diff) = (desk.ok(RATE), desk.ok("diff o --out d"));
    for text in [&summary, &diff] {
        says(text, &["Sun 2 rose by", "defense 1 → 2", "cost 3 → 4", "No other card clearly moved"]);
    }
    says(&summary, &["Moon 3 in dark: cost 3 → 4 (none clear"]);
    says(row_of(&diff, "Sun 2"), &["(edited) light", "→ overpowered"]);
    says(row_of(&diff, "Moon 3"), &["none clear"]);
    says(&desk.read("d/diff.html"), &["What moved", "light: defense 1 → 2"]);
}

#[test]
fn another_seed_moves_no_card_and_an_edit_moves_its_partner() {
    let desk = desk_with("Rider,,4,1,1,2,,,rider,,3\nSteed,,4,1,1,2,rider allies morale +1,always,,,3\n");
    let rate = format!("{RATE} --set rules.fielded=4 --set rules.goal=50");
    desk.ok(&rate);
    for seed in 2..4 {
        assert!(!desk.ok(&format!("{rate} --seed {seed}")).contains("Since"));
        says(&desk.ok("diff o --fail-on moved"), &["Nothing clearly moved: 14 ratings compared"]);
    }
    edit(&desk, "morale +1", "defense +9");
    let moved = desk.ok(&rate);
    says(&moved, &["Steed in light: effect rider allies morale +1 → rider allies defense +9"]);
    says(row_of(&moved, "Also moved"), &["Rider in light (+", "→ overpowered"]);
    assert_eq!(desk.run("diff o --fail-on moved").status, 1);
}

#[test]
fn ratings_by_two_strategies_are_compared_under_one() {
    let desk = desk_with("");
    desk.ok(&format!("{RATE} --set strategy=random"));
    edit(&desk, "Sun 6,,4,1,1,+2,,,,,3\n", "Newcomer,,2,1,0,+2,,,,,3\n");
    let moved = desk.ok(RATE);
    says(&moved, &["as greedy played both: Newcomer is new to light, and is underpowered"]);
    says(&moved, &["Newcomer in light: added", "Sun 6 in light: removed", "No other card clearly moved"]);
    says(&desk.ok("diff o"), &["played by random and the new by greedy"]);
}

#[test]
fn many_edits_fit_in_one_summary_with_one_next_step() {
    let desk = desk_with("");
    desk.ok(RATE);
    for (number, stats) in (1..).zip(["7,2", "1,0", "6,2", "2,0", "4,1"]) {
        edit(&desk, &format!("Sun {number},,4,1"), &format!("Sun {number},,{stats}"));
        edit(&desk, &format!("Moon {number},,4,1"), &format!("Moon {number},,{stats}"));
    }
    let summary = desk.ok(&format!("{RATE} --seed 2"));
    says(&summary, &["Since the last rating", "Too strong", "Too weak", "… and 6 more", "seed: 1 → 2"]);
    for text in [summary, desk.ok("diff o")] {
        assert!(text.lines().count() <= 30, "{text}");
        assert_eq!(text.lines().filter(|line| line.starts_with("Next ")).count(), 1, "{text}");
    }
}
