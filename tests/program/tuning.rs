//! `tune`.

use crate::support::{Desk, says};

const TEAMS: &str = "game = 'equilibrium'\ngames = 20000\nask = 'a'\n[sides.b]\ncombatants = ['4/1/1 +2', '5/1/0 +3']\n[sides.a]\nlike = 'b'\nchange = 'defense +1'\n";

#[test]
fn a_planted_change_is_undone_as_cheaply_in_both_games() {
    let decks = "game = 'amber'\ngames = 10000\nask = 'a'\nrules.shuffle = [8]\nsides.a.change = 'warfare +9'\nsides.b = {}";
    for scenario in [decks, TEAMS] {
        let desk = Desk::with(scenario);
        says(
            &desk.ok("tune s.toml --out t"),
            &["a is balanced after the change", "at a cost of 1", "tried everything"],
        );
        assert_eq!(desk.rows("t/tune.csv")[0].text("outcome"), "overpowered");
        assert_eq!(desk.read("s.toml"), scenario);
        desk.ok("run t/tuned.toml --seed 77 --out o");
        assert_eq!(desk.column("o/standings.csv", "verdict"), ["balanced", "balanced"]);
    }
}

#[test]
fn without_a_cure_it_shows_the_nearest_miss_and_exits_1() {
    let desk = Desk::with(TEAMS);
    let ran =
        desk.run("tune s.toml --set 'tune.changes=[\"rerolls -1\", \"attack +1\"]' --set tune.budget=2");
    assert_eq!(ran.status, 1);
    says(
        &ran.out,
        &[
            "No cure was found",
            "The nearest miss is rerolls -1: overpowered",
            "only the team's first Combatant",
        ],
    );
    let ran = desk.run("tune s.toml --set tune.length=30..40 --set tune.budget=1");
    assert_eq!(ran.status, 1);
    says(&ran.out, &["too short"]);
}

#[test]
fn the_strongest_variant_spends_the_budget_on_what_helps() {
    let desk = Desk::with(&format!(
        "{TEAMS}[tune]\naim = 'strongest'\nbudget = 2\nchanges = ['attack +1', 'attack -1', 'defense -1']"
    ));
    says(&desk.ok("tune s.toml"), &["The strongest a found is attack +1; attack +1, at a cost of 2"]);
}
