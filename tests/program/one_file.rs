//! A scenario with cards but no sides of its own must be, in every command, the dealt game that `rate` plays.

use crate::support::{Desk, says};

const SCENARIO: &str = "game = 'equilibrium'\ncards = 'starter-set'\nstrategy = 'greedy'\ngames = 400\n\
    house_rules.rage = { trigger = 'always', effect = 'allies attack +1' }";

/// Checks that `run` counts the very games that `rate` does.
#[track_caller]
fn run_agrees_with_rate(desk: &Desk, flags: &str) {
    desk.ok(&format!("run s.toml {flags} --out ran"));
    desk.ok(&format!("rate s.toml {flags} --out rated"));
    assert_eq!(desk.read("ran/lengths.csv"), desk.read("rated/lengths.csv"));
}

#[test]
fn a_sheet_with_house_rules_works_in_every_command() {
    let desk = Desk::with(SCENARIO);
    run_agrees_with_rate(&desk, "--set sides.dark.mistakes=0.5");
    run_agrees_with_rate(&desk, "");
    let game = desk.ok("replay rated --game 3");
    assert_eq!([desk.ok("replay s.toml --game 3"), desk.ok("replay ran --game 3")], [game.clone(), game]);
    for command in ["feel", "cross-check"] {
        says(&desk.ok(&format!("{command} s.toml --no-expert")), &["with the house rule rage"]);
    }
    says(&desk.ok("play s.toml --as dark"), &["You are dark, against light"]);

    desk.ok("run s.toml --set sweep.house_rules.rage.enabled=[true,false] --out swept");
    assert_eq!(desk.column("swept/matchups.csv", "a"), ["light", "light"]);
}

#[test]
fn a_script_with_a_sheet_needs_no_sides() {
    let desk = Desk::with("game = 'tollgate.lua'\ncards = 'tollgate-set'\nstrategy = 'random'\ngames = 100");
    run_agrees_with_rate(&desk, "");
    desk.ok("feel s.toml --no-expert");
}

#[test]
fn sides_of_ones_own_are_never_replaced() {
    let desk = Desk::with(SCENARIO);
    desk.ok("run s.toml --set sides.light.team=9/3/1 --set sides.dark.team=1/0/0 --out o");
    assert_eq!(desk.column("o/matchups.csv", "b_wins"), ["0"]);
    desk.refused("run s.toml --set sides.light.team=9/3/1", &["two or more sides"]);
    desk.refused("run s.toml --set sides.mine.mistakes=0.1", &["two or more sides"]);
}

#[test]
fn feel_deals_a_sheet_and_ranks_a_roster() {
    let desk = Desk::with("game = 'equilibrium'\ncards = 'starter-set'");
    for (source, folder) in [("starter-set", "sheet"), ("s.toml", "scenario"), ("starter-roster", "roster")] {
        desk.ok(&format!("feel {source} --set strategy=greedy --games 40 --no-expert --out {folder}"));
    }
    desk.assert_same_csv("sheet", "scenario");
    assert_eq!(desk.column("sheet/feel.csv", "b"), ["dark"]);
    assert!(desk.rows("roster/feel.csv").len() > 1);
}
