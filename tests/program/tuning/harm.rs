//! `tune` leaves no card or side worse off than it found it.

use crate::support::{Desk, says};

/// Each pool has four equal Combatants, so every card is balanced. Light's have a reroll more, and win 69% of
/// the games.
fn uneven_pools(more_rows: &str) -> Desk {
    let light = (1..=4).map(|number| format!("Sun {number},4,1,1,2\n"));
    let dark = (1..=4).map(|number| format!("Moon {number},4,1,0,-2\n"));
    let rows: String = light.chain(dark).collect();
    let desk = Desk::new();
    desk.write("set.csv", format!("name,attack,defense,rerolls,morale\n{rows}{more_rows}"));
    desk
}

const TUNE: &str = "tune set.csv --set strategy=greedy --out t";
const LOCK_ALL_BUT_SUN_1: &str =
    r#"--set 'tune.lock=["Sun 2", "Sun 3", "Sun 4", "Moon 1", "Moon 2", "Moon 3", "Moon 4"]'"#;
const CONFLICT: &str = "No edits were found that give both even pools and balanced cards";

#[test]
fn a_balanced_card_is_not_ruined_to_even_the_pools() {
    let desk = uneven_pools("");
    for mode in ["--games 30k", "--built --games 2k"] {
        let ran = desk.run(&format!("{TUNE} {LOCK_ALL_BUT_SUN_1} {mode}"));
        assert_eq!((ran.status, desk.read("t/tuned.csv")), (1, desk.read("set.csv")), "{}", ran.out);
        says(&ran.out, &[CONFLICT, "strengthen the whole pool dark"]);
        desk.assert_numbers_are_in_csv(&ran.out);
        assert!(!ran.out.contains("so few"), "{}", ran.out);
    }
}

#[test]
fn a_fresh_rating_finds_no_card_worse_off_and_the_counts_are_given() {
    let desk = uneven_pools("Titan,6,2,1,2\n");
    let summary = desk.run(&format!("{TUNE} {LOCK_ALL_BUT_SUN_1} --games 30k")).out;
    says(
        &summary,
        &[
            "Before: 8 balanced, 0 too close to call, 1 unbalanced; light wins",
            "0 unbalanced; light wins",
            CONFLICT,
        ],
    );
    desk.assert_numbers_are_in_csv(&summary);
    desk.ok("rate t/tuned.csv --set strategy=greedy --games 60k --seed 77 --out after");
    assert!(desk.rows("after/ratings.csv").iter().all(|row| row.number("edge").abs() < 0.05));
}

#[test]
fn one_side_is_not_made_fair_at_the_expense_of_another() {
    // Side c is balanced only because a beats it as soundly as it beats b.
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 4000\nstrategy = 'greedy'\npar = 0.5
         tune = { side = 'a', changes = ['attack -2'], budget = 1 }
         sides.a.combatants = ['4/2/1 +2', '4/1/1 +2']
         sides.b.combatants = ['4/1/1 +2', '4/1/1 +2']
         sides.c.combatants = ['5/1/1 +2', '5/1/1 +2']",
    );
    let ran = desk.run("tune s.toml --out t");
    assert_eq!(ran.status, 1);
    says(&ran.out, &["would balance a, but it unbalances c"]);
    desk.assert_numbers_are_in_folder(&ran.out, "t");
    assert_eq!(desk.column("t/tune.csv", "outcome"), ["overpowered", "unbalances another side"]);
    desk.ok("run t/tuned.toml --seed 77 --out o");
    let standings = desk.rows("o/standings.csv");
    assert!(standings.iter().any(|row| row.text("side") == "c" && row.number("score") < 0.55));
}
