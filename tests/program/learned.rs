//! `expert`, `exploiter` and `otherwise`, on little practice. `cargo bench -- learned` measures their strength.

use std::fs;

use crate::support::{Desk, in_project, says};

const AMBER: &str = "playtest --set strategy=expert --set params.practice=150 --games 400";
const EQUILIBRIUM: &str = "showcase --set strategy=expert --set params.practice=100 --games 200";

fn case(name: &str) -> String {
    fs::read_to_string(in_project("tests/cases").join(name)).unwrap()
}

#[test]
fn expert_wins_the_forced_wins() {
    // These take the usual practice, so the benchmark has the other eight.
    for number in [1, 2] {
        let desk = Desk::with(&case(&format!("best-play/best-play-{number:02}.toml")));
        let matchup = desk.matchup("s.toml --games 48 --set sides.first.strategy=expert");
        assert!(matchup.number("a_wins") >= 0.9 * 48.0, "{number}: {matchup:?}");
    }
}

#[test]
fn the_same_bytes_on_any_threads_in_shards_and_from_kept_players() {
    for study in [AMBER, EQUILIBRIUM] {
        let desk = Desk::new();
        desk.ok(&format!("run {study} --threads 1 --out one"));
        desk.ok(&format!("run {study} --threads 3 --out three"));
        desk.assert_same_csv("one", "three");
        for shard in 1..=3 {
            desk.ok(&format!("run {study} --shard {shard}/3 --out s{shard}"));
        }
        desk.ok("merge s1 s2 s3 --out merged");
        desk.assert_same_csv("one", "merged");
        desk.ok(&format!("run {study} --games 50 --out grown"));
        desk.ok(&format!("run {study} --out grown"));
        desk.assert_same_csv("one", "grown");
    }
}

#[test]
fn players_practise_again_only_when_their_course_changes() {
    let desk = Desk::new();
    let kept_after = |more: &str| {
        desk.ok(&format!("run {AMBER} {more} --out r"));
        let file = desk.path("r/.evenhand-players.zip");
        (file.metadata().unwrap().modified().unwrap(), fs::read(file).unwrap())
    };
    let first = kept_after("");
    assert!(first == kept_after("--games 800"));
    assert!(first.1 != kept_after("--set rules.opening=far --fresh").1);
}

#[test]
fn replay_needs_no_kept_players_and_tells_what_they_expect() {
    let desk = Desk::new();
    desk.ok(&format!("run {AMBER} --out r"));
    let told = desk.ok("replay r --game 7");
    says(&told, &["[as it learned; expects "]);
    desk.write("r/.evenhand-players.zip", "damaged");
    assert_eq!(told, desk.ok("replay r --game 7"));
}

#[test]
fn released_players_stay_as_they_are() {
    let desk = Desk::new();
    let signature = |study: &str| {
        let matchup = desk.matchup(&format!("{study} --fresh"));
        ["a_wins", "b_wins", "length_mean"].map(|column| matchup.text(column).to_owned()).join(" ")
    };
    let exploiter =
        "playtest --games 400 --set sides.vaxalon.strategy=exploiter --set sides.vaxalon.params.practice=300";
    assert_eq!(
        [AMBER, EQUILIBRIUM, exploiter].map(signature),
        ["100 99 62.277500", "46 100 23.695000", "186 124 39.035000"]
    );
}

#[test]
fn an_exploiter_finds_the_pause_and_the_summary_says_so() {
    let desk = Desk::with(&case("pause-exploit.toml"));
    let summary = desk.ok("run s.toml --games 800 --set sides.pauser.strategy=exploiter --set sides.pauser.params.practice=4000 --out r");
    assert!(desk.rows("r/matchups.csv")[0].number("a_score") > 0.9);
    says(
        &summary,
        &["pauser learned to call where its opponent would press", "replay r --matchup 1 --lost-by trusting"],
    );
    desk.ok("replay r --matchup 1 --lost-by trusting");
}

#[test]
fn players_that_disagree_widen_the_interval_and_ask_for_practice() {
    let desk = Desk::new();
    let summary = desk.ok("run playtest --games 40k --set sides.vaxalon.strategy=expert --set sides.vaxalon.params.practice=100 --set margin=0.02 --out r");
    let matchup = &desk.rows("r/matchups.csv")[0];
    let by_dice_alone = 2.0 * 1.96 * (0.25f64 / 40_000.0).sqrt();
    assert!(matchup.number("a_score_high") - matchup.number("a_score_low") > 2.0 * by_dice_alone);
    says(&summary, &["The learned players disagree", "practice=400"]);
}

#[test]
fn a_list_hands_over_only_where_no_line_applies() {
    let desk = Desk::with(
        "game = 'amber'\ngames = 200\nstrategy = 'steady'\nparams.practice = 50\nrules.shuffle = [8]\n\
         sides.a = {}\nsides.b = {}\nstrategies.steady = { pause = ['press'], otherwise = 'expert' }",
    );
    let summary = desk.ok("run s.toml --out r");
    assert!(!summary.contains("fell through"), "{summary}");
    let fired = |decision: &str, line: &str| -> f64 {
        let rows = desk.rows("r/lines.csv");
        let rows = rows.iter().filter(|row| row.text("decision") == decision && row.text("line") == line);
        rows.map(|row| row.number("fired")).sum()
    };
    assert!(
        fired("pause", "1") > 0.0 && fired("pause", "default") == 0.0 && fired("attack", "default") > 0.0
    );
}

#[test]
fn a_users_own_expert_wins_and_two_exploiters_are_refused() {
    let desk = Desk::with(
        "game = 'amber'\ngames = 100\nstrategy = 'expert'\nsides.a = {}\nsides.b = {}\nstrategies.expert.attack = ['lowest card']",
    );
    desk.ok("run s.toml --out r");
    assert!(
        desk.read("r/lines.csv").contains("lowest card") && !desk.path("r/.evenhand-players.zip").exists()
    );
    desk.refused(
        "run playtest --set strategy=exploiter",
        &["are both `exploiter`", "give it to one side alone"],
    );
    desk.refused("run playtest --set strategy=expert --set params.practice=0", &["practice"]);
}

#[test]
fn expected_scores_match_the_exact_odds_of_a_plain_duel() {
    for lines in [["4/1/1", "3/1/0"], ["5/2/0", "4/1/1"]] {
        let desk = Desk::new();
        let odds = desk.ok(&format!("odds {} {}", lines[0], lines[1]));
        let wins = odds.lines().find(|line| line.starts_with("wins a duel")).unwrap().split_whitespace();
        let wins: Vec<f64> = wins.filter_map(|word| word.strip_suffix('%')?.parse().ok()).collect();
        let exact = 0.5 + (wins[0] - wins[1]) / 200.0;
        let [a, b] = lines.map(|line| format!("{{ combatants = ['{line}'] }}"));
        desk.write(
            "s.toml",
            format!("game = 'equilibrium'\nstrategy = 'expert'\nsides.a = {a}\nsides.b = {b}"),
        );
        desk.ok("run s.toml --set params.practice=20000 --games 16 --out r");
        // Each of the eight players, as the favourite at its first move.
        let first_expectation = |game: u32| {
            let told: serde_json::Value =
                serde_json::from_str(&desk.ok(&format!("replay r --game {game} --json"))).unwrap();
            let mut moves = told["steps"].as_array().unwrap().iter();
            moves.find(|entry| entry["side"] == "a" && entry["expected_score"].is_f64()).unwrap()["expected_score"].as_f64().unwrap()
        };
        let mean = (0..16).step_by(2).map(first_expectation).sum::<f64>() / 8.0;
        assert!((mean - exact).abs() < 0.03, "{lines:?}: {mean} against {exact}");
    }
}
