//! Fair costs, which exist only where the sheet's own costs follow strength.

use super::row_of;
use crate::support::{Desk, says};

/// Rates Combatants that are given as their name, attack and cost.
fn rate(cards: &[(&str, u32, u32)]) -> (Desk, String) {
    let desk = Desk::new();
    let rows: String =
        cards.iter().map(|(name, attack, cost)| format!("{name},{attack},1,1,{cost}\n")).collect();
    desk.write("set.csv", format!("name,attack,defense,rerolls,cost\n{rows}"));
    let summary = desk.ok("rate set.csv --set strategy=greedy --games 10k --out o");
    (desk, summary)
}

#[test]
fn a_mispriced_card_gets_the_cost_of_its_twin_and_no_fair_cost_is_negative() {
    let (desk, summary) = rate(&[
        ("Page", 3, 1),
        ("Squire", 3, 1),
        ("Archer", 4, 2),
        ("Pikeman", 4, 2),
        ("Lancer", 5, 3),
        ("Ranger", 5, 3),
        ("Knight", 6, 4),
        ("Paladin", 6, 4),
        ("Bargain", 5, 1),
        ("Dud", 1, 1),
    ]);
    says(&summary, &["Mispriced Bargain costs 1, but its fair cost is"]);
    let fair_cost = |card| row_of(desk.rows("o/ratings.csv"), "card", card).number("fair_cost");
    assert!((fair_cost("Bargain") - 3.0).abs() < 0.5, "{summary}");
    assert_eq!(fair_cost("Dud"), 0.0);
}

#[test]
fn costs_that_do_not_follow_strength_give_no_fair_costs() {
    let names = ["A", "B", "C", "D", "E", "F", "G"];
    // All alike; falling with strength; and rising only because the costliest card is strong.
    for costs in [[3; 7], [7, 6, 5, 4, 3, 2, 1], [4, 1, 3, 3, 3, 3, 6]] {
        let attacks = [2, 3, 4, 4, 5, 6, 7];
        let (desk, summary) = rate(&[0, 1, 2, 3, 4, 5, 6].map(|it| (names[it], attacks[it], costs[it])));
        says(
            &desk.page_text("o/report.html"),
            &["There are no fair costs, as costlier cards are not clearly stronger."],
        );
        assert!(!summary.to_lowercase().contains("mispriced"), "{summary}");
        assert_eq!(desk.column("o/ratings.csv", "fair_cost"), [""; 7]);
    }
}
