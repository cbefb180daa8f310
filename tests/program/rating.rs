//! Tests of `evenhand rate`, mostly on sets of identical cards with a known strong card, weak card or combo
//! added.

mod best_of_several;
mod costs;
mod edits;
mod expansions;
mod flips;
mod watch;

use crate::support::{Desk, Row, says};

const HEADER: &str = "name,kind,attack,defense,rerolls,morale,effect,trigger,tags,copies,cost\n";
const QUICK: &str = "--set strategy=greedy --games 30k";

/// Six like Combatants and six like Advantages, whose morale has this sign.
pub fn equal_pool(name: &str, sign: &str) -> String {
    let combatants = (1..=6).map(|number| format!("{name} {number},,4,1,1,{sign}2,,,,,3\n"));
    let advantages =
        (1..=6).map(|number| format!("{name} trick {number},active,,,,{sign}1,ally attack +1,,,,2\n"));
    combatants.chain(advantages).collect()
}

pub fn desk_with(rows: &str) -> Desk {
    let desk = Desk::new();
    desk.write("set.csv", format!("{HEADER}{}{}{rows}", equal_pool("Sun", "+"), equal_pool("Moon", "-")));
    desk
}

/// Each card that is neither balanced nor unclear, with its verdict.
pub fn accused(desk: &Desk, folder: &str) -> Vec<String> {
    let rows = desk.rows(&format!("{folder}/ratings.csv"));
    let off = rows.iter().filter(|row| !["balanced", "unclear"].contains(&row.text("verdict")));
    off.map(|row| format!("{} {}", row.text("card"), row.text("verdict"))).collect()
}

pub fn row_of(rows: Vec<Row>, column: &str, wanted: &str) -> Row {
    rows.into_iter().find(|row| row.text(column) == wanted).unwrap()
}

#[test]
fn equal_cards_are_not_called_unbalanced() {
    let desk = desk_with("");
    let summary =
        desk.ok(&format!("rate set.csv {QUICK} --games 60k --out o --fail-on overpowered,underpowered"));
    says(&summary, &["Every card is balanced.", "The pools are even", "Nothing needs a fix", "tags"]);
    says(&desk.page_text("o/report.html"), &["No combo stands out", "There are no fair costs, as"]);
    for row in desk.rows("o/ratings.csv") {
        assert!(row.number("worth_low") < 0.0 && 0.0 < row.number("worth_high"), "{row:?}");
    }
    let pairs = desk.rows("o/pairs.csv");
    assert_eq!(pairs.len(), 2 * 66);
    assert!(pairs.iter().all(|row| row.number("synergy_low") < 0.0 && 0.0 < row.number("synergy_high")));
}

#[test]
fn a_strong_card_and_a_weak_one_are_found_and_are_no_combo() {
    let desk = desk_with("Titan,,6,1,2,2,,,,3,3\nPeasant,,2,1,0,-2,,,,,3\n");
    let summary = desk.ok(&format!("rate set.csv {QUICK} --out o"));
    assert_eq!(accused(&desk, "o"), ["Titan overpowered", "Peasant underpowered"]);
    says(&summary, &["2 cards are unbalanced", "Too strong Titan", "Too weak Peasant", "are not even"]);
    says(&desk.page_text("o/report.html"), &["No combo stands out"]);
    let titan = row_of(desk.rows("o/ratings.csv"), "card", "Titan");
    assert_eq!(titan.text("worth"), row_of(desk.rows("o/cards.csv"), "card", "Titan").text("lift"));
    assert_eq!(
        titan.text("score_dealt"),
        row_of(desk.rows("o/cards.csv"), "card", "Titan").text("score_dealt")
    );
    says(&summary, &[&format!("Titan light Combatant {:.1}%", 100.0 * titan.number("score_dealt"))]);
    assert_eq!(titan.text("holds"), "yes");
    assert_eq!(desk.rows("o/teams.csv")[0].text("combatants"), "Titan; Titan");
    says(&desk.read("o/report.html"), &["Titan", "6/1/2 +2", "ally attack +1"]);
}

#[test]
fn a_combo_is_named_and_no_other_pair() {
    let desk = desk_with("Rider,,4,1,1,2,,,rider,,3\nSteed,,4,1,1,2,rider allies defense +1,always,,,3\n");
    let summary = desk.ok(&format!("rate set.csv {QUICK} --games 60k --out o"));
    says(&summary, &["Top combo Rider + Steed, +"]);
    let pairs = desk.rows("o/pairs.csv");
    assert_eq!([pairs[0].text("card_a"), pairs[0].text("card_b")], ["Rider", "Steed"]);
    assert!(pairs[1..].iter().all(|row| row.number("synergy_low") < 0.0), "{:?}", pairs[1]);
    let best = &desk.rows("o/teams.csv")[0];
    assert_eq!(best.text("combatants"), "Rider; Steed");

    // Every other team scores a half, so the synergy is what this one scores over that.
    let fixed = "game = 'equilibrium'\ncards = 'set.csv'\nsides.light = { combatants = ['Rider', 'Steed'], advantages = 'all' }\n\
                 sides.dark = { combatants = 'all', advantages = 'all', alignment = 'dark' }";
    desk.write("s.toml", fixed);
    let score = desk.matchup("s.toml --games 20k").number("a_score");
    assert!((pairs[0].number("synergy") - (score - 0.5)).abs() < 0.03, "{score} {:?}", pairs[0]);
    assert!((best.number("score") - score).abs() < 0.03, "{score} {best:?}");
}

#[test]
fn the_value_of_a_stat_matches_the_gain_from_changing_it() {
    let desk = desk_with("");
    desk.ok("rate set.csv --set strategy=greedy --games 80k --set rules.hand=0 --out o");
    for price in desk.rows("o/prices.csv").iter().filter(|row| row.text("pool") == "dark") {
        let step = if price.text("stat") == "morale" { "-1" } else { "+1" };
        desk.write("s.toml", format!(
            "game = 'equilibrium'\nsides.a = {{ team = '4/1/1 -2', change = '{} {step}' }}\nsides.b.team = '4/1/1 +2'",
            price.text("stat")
        ));
        let gain = desk.matchup("s.toml --games 50k").number("a_score") - 0.5;
        assert!((price.number("worth") - gain).abs() < 0.035, "{gain} {price:?}");
    }
}

#[test]
fn fail_on_catches_an_overpowered_advantage_on_every_repeated_run() {
    let desk = desk_with("Doom,active,,,,-1,enemies wound,,,,\n");
    for _night in 0..3 {
        let ran = desk.run("rate set.csv --set strategy=greedy --games 5000 --quiet --fail-on overpowered");
        ran.failed(1, &["--fail-on: Doom is overpowered"]);
    }
}

#[test]
fn an_ability_that_is_never_used_gets_a_note() {
    let desk = desk_with("Sleeper,,4,1,1,2,if turn > 500: ally heal,,,,\nBusy,,4,1,1,2,self attack +1,,,,\n");
    says(
        &desk.ok("rate set.csv --set strategy=greedy --games 3000 --out o"),
        &["The effect of Sleeper was never played"],
    );
    let rate_of = |card| row_of(desk.rows("o/ratings.csv"), "card", card).text("play_rate").to_owned();
    assert_eq!(["Sleeper", "Sun 1"].map(rate_of), ["0.000000", ""]);
    assert!(rate_of("Busy").parse::<f64>().unwrap() > 0.5);
}

#[test]
fn shards_threads_and_the_folder_give_the_same_files() {
    let desk = Desk::new();
    let rate = "rate showcase-set --set strategy=greedy --games 1001";
    desk.ok(&format!("{rate} --out whole --threads 1"));
    (1..=3).for_each(|shard| drop(desk.ok(&format!("{rate} --shard {shard}/3 --out s{shard}"))));
    says(&desk.ok("merge s3 s1 s2 --out merged"), &["when dealt"]);
    std::fs::remove_file(desk.path("merged/pairs.csv")).unwrap();
    says(&desk.ok("report merged"), &["when dealt"]);
    desk.assert_same_csv("whole", "merged");
    assert_eq!(desk.rows("merged/teams.csv").len(), 12);
    says(&desk.ok("replay whole --game 3"), &["light", "dark"]);

    desk.ok("run starter-set --games 10 --out whole");
    assert!(!desk.path("whole/ratings.csv").exists());
}

#[test]
fn the_reported_number_of_games_is_the_number_requested() {
    let desk = desk_with("");
    for (flags, played) in [("--games 600 --out a", "600"), ("--games 600 --shard 2/3 --out b", "200")] {
        let ran = desk.run(&format!("rate set.csv --set strategy=greedy {flags}"));
        says(&ran.err, &[&format!("Played {played} games")]);
    }
}

#[test]
fn report_all_prints_every_card() {
    let desk = desk_with("");
    desk.write("new.csv", format!("{HEADER}Star,,4,1,1,2,,,,,3\n"));
    for flags in ["", "--with new.csv"] {
        desk.ok(&format!("rate set.csv {flags} --set strategy=greedy --games 200 --out o"));
        says(&desk.ok("report o"), &["more in the report"]);
        let summary = desk.ok("report o --all");
        assert!(!summary.contains("more in the report"), "{summary}");
        for card in desk.column("o/ratings.csv", "card") {
            assert!(summary.contains(&format!("\n  {card} ")), "{card}: {summary}");
        }
    }
}

#[test]
fn a_single_pool_plays_itself_and_too_small_a_pool_is_refused() {
    let desk = Desk::new();
    desk.write("set.csv", format!("{HEADER}{}Titan,,6,1,2,2,,,,,\n", equal_pool("Sun", "")));
    says(&desk.ok(&format!("rate set.csv {QUICK} --out o")), &["Weaken Titan first"]);
    says(&desk.page_text("o/report.html"), &["one pool"]);
    assert_eq!(
        (accused(&desk, "o"), desk.column("o/ratings.csv", "pool")),
        (vec!["Titan overpowered".into()], vec!["light".into(); 13])
    );
    says(
        &desk.ok("rate set.csv --set strategy=greedy --games 10 --set rules.hand=6"),
        &["too few Advantages", "rules.hand=5"],
    );

    desk.write("two.csv", "name,attack,defense\nA,4,1\nB,5,1\n");
    desk.refused("rate two.csv", &["two.csv", "too small to deal from", "rules.fielded=1"]);
    desk.refused("rate starter-set --set 'sweep.rules.goal=[8,9]'", &["pin each swept key"]);
    desk.refused("rate starter-roster", &["rank them with `run`"]);
}

#[test]
fn a_scenario_keeps_its_own_pools_and_run_suggests_rate() {
    let desk = desk_with("");
    desk.write("s.toml", "game = 'equilibrium'\ncards = 'set.csv'\nstrategy = 'greedy'\ngames = 100\n\
        sides.elves.combatants = ['Sun 1', 'Sun 2', 'Sun 3']\nsides.orcs.combatants = ['Sun 4', 'Sun 5', 'Sun 6']");
    desk.ok("rate s.toml --out o");
    assert_eq!(desk.column("o/ratings.csv", "pool"), [["elves"; 3], ["orcs"; 3]].concat());
    says(&desk.ok("rate rank-combatants --games 100 --set strategy=greedy"), &["set aside", "against dark"]);
    says(&desk.ok("run set.csv --games 10"), &["evenhand rate set.csv"]);
}

#[test]
fn in_amber_each_card_is_rated_against_the_standard_deck() {
    let desk = Desk::new();
    says(
        &desk.ok("rate amber --set strategy=suit-counter --games 3000 --out o"),
        &["psyche +", "The 8s are shuffled"],
    );
    let card = |name| row_of(desk.rows("o/ratings.csv"), "card", name);
    assert!((card("psyche +7").number("worth") - 0.23).abs() < 0.03);
    assert_eq!(["psyche +7", "warfare +2"].map(|name| card(name).text("holds").to_owned()), ["yes", "yes"]);
    assert!(card("endurance +7").number("worth").abs() < 0.03);
    assert!(card("warfare -2").text("note").is_empty() && !card("warfare -8").text("note").is_empty());
}

#[test]
fn the_balanced_set_is_balanced_and_the_starter_set_is_not() {
    let desk = Desk::new();
    desk.ok("rate balanced-set starter-set --set strategy=cautious --games 40k --seed 5 --out o");
    assert!(desk.rows("o/balanced-set/ratings.csv").iter().all(|row| row.number("edge").abs() < 0.05));
    assert_eq!(accused(&desk, "o/starter-set")[0], "Oathbound Squire overpowered");
}

#[test]
fn expert_plays_unless_told_otherwise_and_its_shards_add_up() {
    let desk = desk_with("Titan,,6,2,2,2,,,,,\n");
    let rate = "rate set.csv --set params.practice=300 --games 2000";
    says(&desk.ok(&format!("{rate} --out whole")), &["Weaken Titan first", "played by the strategy expert"]);
    (1..=2).for_each(|shard| drop(desk.ok(&format!("{rate} --shard {shard}/2 --out s{shard}"))));
    desk.ok("merge s1 s2 --out merged");
    desk.assert_same_csv("whole", "merged");

    let ran = desk.run("tune set.csv --set params.practice=300 --games 3000");
    says(&ran.out, &["played by the strategy expert"]);
    says(&desk.page_text("results/set/tuned.html"), &["Single edits were tried with cautious"]);
}

#[test]
fn second_opinions_on_experts_play_fewer_games_and_shards_still_add_up() {
    let desk = desk_with("Titan,,4,2,1,2,,,,,\n");
    let rate = "rate set.csv --set params.practice=100 --set rules.hand=0 --games 20k";
    desk.ok(&format!("{rate} --out o"));
    let run: serde_json::Value = serde_json::from_str(&desk.read("o/run.json")).unwrap();
    let tally = &run["tallies"][0];
    assert_eq!([&tally["games"], &tally["opinions"]["greedy"]["games"]], [20_000, 10_000]);
    for shard in 1..=3 {
        desk.ok(&format!("{rate} --shard {shard}/3 --out {shard}"));
    }
    desk.ok("merge 1 2 3 --out whole");
    desk.assert_same_csv("o", "whole");
}
