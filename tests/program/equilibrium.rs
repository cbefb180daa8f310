//! Tests of Equilibrium through the program: simulated results against exact odds, and how cards are played
//! and narrated.

use crate::support::{Desk, in_project, says};

#[test]
fn odds_gives_the_wound_chance_of_both_sides() {
    says(&Desk::new().ok("odds 4/2/1 5/1/0"), &["53.9% 21.0%"]);
}

#[test]
fn simulated_duels_agree_with_the_exact_odds() {
    let desk = Desk::new();
    let odds = desk.ok("odds '4/2/1 +5' '5/1/0 -2' --set rules.goal=5");
    let line = odds.lines().find(|line| line.starts_with("wins a duel")).unwrap();
    let exact: Vec<f64> = line.split(' ').filter_map(|word| word.strip_suffix('%')?.parse().ok()).collect();
    let row = desk.matchup("equilibrium --side '4/2/1 +5' --side '5/1/0 -2' --set rules.goal=5 --set rules.fielded=1 --games 400k");
    for (exact, column) in exact.iter().zip(["a_win_rate", "b_win_rate"]) {
        assert!((exact / 100.0 - row.number(column)).abs() < 0.003, "{odds}{row:?}");
    }
    assert_eq!(exact.len(), 2);
}

#[test]
fn the_speed_workload_agrees_with_its_markov_chain() {
    let row = Desk::new()
        .matchup(&format!("'{}' --games 500k", in_project("benches/workloads/equilibrium.toml").display()));
    for (column, exact) in [("a_win_rate", 0.094044), ("b_win_rate", 0.842748)] {
        assert!((row.number(column) - exact).abs() < 0.002, "{row:?}");
    }
    assert!((row.number("length_mean") - 3.07354).abs() < 0.008);
}

#[test]
fn the_summary_explains_teams_that_cannot_wound_each_other() {
    let summary = Desk::new().ok("run equilibrium --side 2/2/5 --side 2/3/0 --games 100");
    says(&summary, &["stalled", "can never wound", "whatever the rerolls"]);
}

#[test]
fn greedy_plays_useful_cards_well_and_keeps_the_harmful_one() {
    let hands = [
        [
            "'active'\neffect = 'ally attack +3'",
            "'reactive'\ntrigger = 'rolled'\neffect = 'ally defense +1'",
            "'reactive'\ntrigger = 'wounded'\neffect = 'ally heal'",
            "'active'\neffect = 'ally wound'",
        ],
        [
            "'passive'\nturns = 2\neffect = 'enemies defense -1'",
            "'reactive'\ntrigger = 'rolled'\neffect = 'ally hits +1'",
            "'reactive'\ntrigger = 'declared'\neffect = 'enemy attack -2'",
            "'passive'\nturns = 3\neffect = 'allies attack -2'",
        ],
    ];
    for hand in hands {
        let cards: String = hand
            .iter()
            .zip(1..)
            .map(|(keys, number)| format!("[advantages.c{number}]\nkind = {keys}\n"))
            .collect();
        let sides = "[sides.greedy]\nteam = '4/1/1 +2'\nadvantages = 'all'\n[sides.other]\nlike = 'greedy'";
        let lists = "[strategies.never]\ndeclare = ['highest odds']\n[strategies.blind]\nprepare = ['any']\nreact = ['any']\ndeclare = ['highest odds']";
        let desk = Desk::with(&format!("game = 'equilibrium'\ngames = 10000\n{sides}\n{lists}\n{cards}"));
        for other in ["never", "blind", "random"] {
            let score =
                desk.matchup(&format!("s.toml --set sides.other.strategy={other}")).number("a_score_low");
            assert!(score >= 0.62, "{other}: {score}");
        }
        desk.matchup("s.toml --set rules.hand=3");
        let cards = desk.rows("last/cards.csv");
        let harmful = cards.iter().find(|row| row.text("card") == "c4").unwrap();
        assert!(harmful.number("play_rate") == 0.0 && harmful.number("lift_high") < 0.0, "{harmful:?}");
    }
}

#[test]
fn a_countered_counter_reads_clearly() {
    let desk = Desk::with(&std::fs::read_to_string(in_project("tests/data/countered-counter.toml")).unwrap());
    assert_eq!(
        desk.ok("replay s.toml --game 0"),
        std::fs::read_to_string(in_project("tests/data/countered-counter.txt")).unwrap()
    );
}
