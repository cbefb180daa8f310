//! Tests of `evenhand feel`, mostly on games whose figures can be worked out exactly.

use crate::support::{Desk, Row, says};

#[track_caller]
fn holds(row: &Row, column: &str, exact: f64) {
    let [low, high] = ["low", "high"].map(|end| row.number(&format!("{column}_{end}")));
    assert!((low..=high).contains(&exact) && high - low < 0.05, "{column}: {exact} and {low} to {high}");
}

#[test]
fn a_duel_of_equals_has_the_exact_comebacks_and_no_deal_luck() {
    let desk = Desk::new();
    let summary =
        desk.ok("feel equilibrium --side 4/1/1 --side 4/1/1 --set rules.fielded=1 --no-expert --out o");
    let row = desk.rows("o/feel.csv").remove(0);
    // Two hits from four dice and a reroll. When next anyone is wounded, it is one side alone or both.
    let wound = 131.0 / 243.0;
    let (alone, both) = ((1.0 - wound) / (2.0 - wound), wound / (2.0 - wound));
    let decided = 1.0 - (both + 2.0 * alone * alone) * both;
    // A comeback is to be wounded first, to draw level, and to win.
    let comebacks = 2.0 * alone * alone * alone / decided;
    assert!((0.079..0.080).contains(&comebacks));
    holds(&row, "comebacks", comebacks);
    holds(&row, "lead_changes", comebacks * decided);
    holds(&row, "deal_luck", 0.0);
    assert!(row.number("deal_luck") < 0.001 && row.number("calibration_error") < 0.01);
    assert_eq!(row.text("real_choices"), "");
    says(&summary, &["comebacks are rare.", "Morale decides no game", "Advantage (never)"]);
}

#[test]
fn deal_luck_is_1_when_the_deal_decides_every_game() {
    // Every die hits, so the side that is dealt the attacker wins, unless both are.
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 20_000\nrules = { fielded = 1, hit_on = 1, max_turns = 5 }\n\
         combatants.Wolf = { attack = 3, defense = 1 }\ncombatants.Lamb = { attack = 1, defense = 1 }\n\
         sides.a.combatants = 'all'\nsides.b.combatants = 'all'",
    );
    desk.ok("feel s.toml --no-expert --out o");
    let row = desk.rows("o/feel.csv").remove(0);
    for (column, exact) in [("deal_luck", 1.0), ("comebacks", 0.0), ("decided_at", 0.0)] {
        holds(&row, column, exact);
    }
}

#[test]
fn the_sample_games_end_as_they_do_in_replay() {
    let desk = Desk::new();
    desk.ok("feel light-vs-dark --games 2k --practice 300 --out o");
    let page = desk.read("o/feel.html");
    for game in 0..4 {
        let told = desk.ok(&format!("replay light-vs-dark --game {game}"));
        let ending = match told.lines().last().unwrap().split(' ').next().unwrap() {
            "light" => "light wins",
            "dark" => "light loses",
            _ => "no winner",
        };
        says(&page, &[&format!("game {game}: {ending}")]);
    }
    let row = desk.rows("o/feel.csv").remove(0);
    assert!(row.number("skill_random") > row.number("skill_greedy"));
    assert!((0.01..1.0).contains(&row.number("real_choices")));
}

#[test]
fn the_summary_reports_a_poor_fit_and_games_without_winners() {
    let desk = Desk::new();
    says(
        &desk.ok("feel playtest --games 50 --no-expert"),
        &["Warning:", "too few games", "Play more games: evenhand feel playtest"],
    );
    let summary = desk.ok("feel equilibrium --side 1/5/0 --side 1/6/0 --games 50 --no-expert --out o");
    says(&summary, &["No game had a winner."]);
    assert_eq!(desk.column("o/feel.csv", "comebacks"), [""]);
}

#[test]
fn one_decision_in_three_is_real_where_only_the_last_can_change_the_outcome() {
    // Nobody can wound, so both declarations of turn 1 are idle. In turn 2, side a wins or passes.
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 400\nstarter = 'b'\nrules = { fielded = 1, max_turns = 2 }\n\
         advantages.Coup = { kind = 'active', effect = 'if turn == 2: lead +10' }\n\
         sides.a = { team = '1/5/0', advantages = ['Coup'] }\nsides.b.team = '1/5/0'",
    );
    desk.ok("feel s.toml --practice 6000 --out o");
    holds(&desk.rows("o/feel.csv")[0], "real_choices", 0.333333);
}

#[test]
fn the_interval_of_decided_at_contains_the_value_from_a_far_better_fit() {
    let desk = Desk::new();
    // From fits to 200,000 games, on two seeds.
    let better = 0.923;
    for seed in 1..=2 {
        desk.ok(&format!("feel light-vs-dark --games 24k --seed {seed} --no-expert --out o"));
        let row = desk.rows("o/feel.csv").remove(0);
        assert!((row.number("decided_at_low")..row.number("decided_at_high")).contains(&better), "{row:?}");
    }
}

#[test]
fn delayed_effects_get_real_figures() {
    let desk = Desk::new();
    desk.ok(
        "feel light-vs-dark --set cards=omens-set --set strategy=cautious --games 2000 --no-expert --out o",
    );
    let row = desk.rows("o/feel.csv").remove(0);
    assert!(row.number("comebacks") > 0.1 && row.number("decided_at") > 0.7, "{row:?}");
    assert!(row.number("calibration_error") < 0.15, "{row:?}");
}

#[test]
fn a_delayed_effect_that_changes_nothing_leaves_the_exact_comebacks() {
    // The duel of equals, in which a clause comes due as each turn begins.
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 40_000\nrules.fielded = 1\nsides.a.team = 'Seer'\nsides.b.team = 'Seer'\n\
         combatants.Seer = { attack = 4, defense = 1, rerolls = 1, trigger = 'end', effect = 'must: draw 1 in 1 turn' }",
    );
    desk.ok("feel s.toml --no-expert --out o");
    holds(&desk.rows("o/feel.csv")[0], "comebacks", 0.0795);
}
