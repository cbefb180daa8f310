//! Tests of Equilibrium's `[house_rules]`, which add effects to every game, and of the rule key `die`.

use crate::support::{Desk, says};

/// Nobody can wound, so only a house rule can end it.
const STALEMATE: &str =
    "game = 'equilibrium'\ngames = 2\nrules.max_turns = 9\nsides.a.team = '1/1/0'\nsides.b.team = '1/2/0'\n";

#[test]
fn one_command_adds_a_house_rule_and_sweeps_it() {
    let desk = Desk::with(STALEMATE);
    let flags = "--set house_rules.rot.trigger=end --set 'house_rules.rot.effect=allies wound' --set 'sweep.house_rules.rot.enabled=[false, true]'";
    let printed = desk.unabridged(&format!("run s.toml {flags} --out o"))
        + &desk.ok(&format!("run s.toml {flags} --dry-run"));
    says(
        &printed,
        &[
            "rot: A house rule for each side, switched off here. At the end of a turn: each of your Combatants takes a wound.",
        ],
    );
    says(&printed, &["The mean length in turns (±0.01) is 9.00 with", "rot off; 2.00 with rot on"]);
    says(&printed, &["of Equilibrium with the house rule rot", "each with the house rule rot"]);
    let lengths: Vec<f64> = desk.rows("o/matchups.csv").iter().map(|row| row.number("length_mean")).collect();
    assert_eq!(lengths, [9.0, 2.0]);
    says(&desk.read("o/report.html"), &["house_rules.rot", "off or allies wound, on end"]);
}

#[test]
fn rules_that_undo_each_other_still_end_each_turn() {
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 2\nrules.max_turns = 50\nsides.a.combatants = ['Ghost', 'Wall']\nsides.b.like = 'a'
        combatants.Ghost = { attack = 0, defense = 1, trigger = 'fallen', effect = 'must: self revive; self wound', trigger2 = 'fallen', effect2 = 'must: self revive' }
        combatants.Wall = { attack = 0, defense = 9 }
        house_rules.bane = { trigger = 'start', effect = 'allies wound if target.defense == 1; lead +0 in 100 turns' }",
    );
    assert_eq!(desk.matchup("s.toml").number("length_mean"), 50.0);
    // From turn 2 on, the Ghost falls once a turn and plays both of its abilities.
    let events = desk.rows("last/events.csv");
    assert_eq!(
        events.iter().find(|row| row.text("event") == "ability").unwrap().number("count"),
        2.0 * 49.0 * 2.0
    );
}

#[test]
fn a_misuse_is_refused_with_a_remedy() {
    let faults = [
        ("house_rules.r.effect = 'self wound'", "write `allies`"),
        ("house_rules.r.effect = 'foes wound'", "write `enemies`"),
        ("house_rules.r.effect = 'other allies heal'", "drop `other`"),
        ("house_rules.r.effect = 'enemy wound'", "write `enemies`"),
        ("house_rules.r.effect = 'lead +(self.attack)'", "write `target.attack`"),
        ("house_rules.r = { trigger = 'slew', effect = 'lead +1' }", "write `scored`"),
        ("house_rules.r = { trigger = 'advantage', effect = 'counter' }", "another trigger"),
        ("house_rules.r.trigger = 'end'", "needs `effect`"),
        ("house_rules.effect = 'draw 1'", "needs a name"),
        ("house_rules.r1.effect = 'draw 1'\nhouse_rules.r2.effect = 'drew 1'", "did you mean `draw`"),
        ("rules.die = 4", "a lower `hit_on`"),
        ("rules.die = 21", "2 to 20"),
    ];
    for (keys, remedy) in faults {
        Desk::with(&format!("{STALEMATE}{keys}")).refused("run s.toml", &["s.toml:", remedy]);
    }
}

#[test]
fn odds_uses_the_die_rule() {
    // One die that hits on 4 of its 10 faces, and two that must both hit.
    says(&Desk::new().ok("odds 1/1/0 2/0/0 --set rules.die=10 --set rules.hit_on=7"), &["40.0%", "16.0%"]);
}
