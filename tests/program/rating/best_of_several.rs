//! The best of several must not be flattered by the luck that made it the best.

use crate::support::{Desk, says};

/// Eight identical Combatants with this morale, which decides their pool.
fn clones(name: &str, morale: i32) -> String {
    (1..=8).map(|number| format!("{name} {number},4,1,1,{morale}\n")).collect()
}

fn desk_with(rows: &str) -> Desk {
    let desk = Desk::new();
    desk.write("set.csv", format!("name,attack,defense,rerolls,morale\n{rows}"));
    desk
}

/// The score of each best pick that the page names, over 30 seeds.
fn best_picks(desk: &Desk) -> Vec<f64> {
    let mut scores = Vec::new();
    for seed in 1..=30 {
        desk.ok(&format!("rate set.csv --set strategy=greedy --games 1000 --seed {seed} --quiet --out o"));
        let (summary, teams) = (desk.page_text("o/report.html"), desk.rows("o/teams.csv"));
        for (pick, of_pool) in summary.split("The best team").skip(1).zip(teams.chunks(6)) {
            let percent = pick.split(" wins ").nth(1).unwrap().split('%').next().unwrap();
            let score = percent.parse::<f64>().unwrap() / 100.0;
            assert!((score - of_pool[0].number("score")).abs() < 0.001, "{summary}");
            scores.push(score);
        }
    }
    scores
}

/// Each mean has a standard error of under 1.5 points. The highest of the six scores would average about 59%.
#[test]
fn the_best_pick_of_identical_cards_scores_a_half_on_average() {
    for (rows, pools) in [(clones("Tree", 0), 1), (clones("Sun", 2) + &clones("Moon", -2), 2)] {
        let scores = best_picks(&desk_with(&rows));
        assert_eq!(scores.len(), 30 * pools);
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        assert!((mean - 0.5).abs() < 0.035, "{mean}");
    }
}

#[test]
fn a_pair_of_identical_cards_that_was_lucky_is_no_combo() {
    let desk = Desk::new();
    let trees = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak", "Pine", "Yew"];
    let rows = trees.map(|name| format!("{name},4,2,1,0\n")).concat();
    desk.write("set.csv", format!("name,attack,defense,rerolls,morale\n{rows}"));
    desk.ok("rate set.csv --set strategy=greedy --games 4000 --seed 25 --out o");
    says(&desk.page_text("o/report.html"), &["No combo stands out"]);
    assert!(desk.rows("o/pairs.csv")[0].number("synergy_low") > 0.0, "this seed has no lucky pair");
}

#[test]
fn the_luckiest_card_of_a_few_games_of_amber_is_not_called_the_strongest() {
    let summary = Desk::new().ok("rate amber --set strategy=random --games 10");
    says(&summary, &["No card is clearly stronger than another."]);
}
