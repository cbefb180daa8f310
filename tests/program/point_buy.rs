//! Tests of a side's `buy` key, which expands a budget and a price list into one side for each possible
//! build.

use crate::support::{Desk, says};

fn scenario(buy: &str) -> Desk {
    Desk::with(&format!("game = 'amber'\ngames = 20\nrules.shuffle = [8]\n[sides.'{{build}}'.buy]\n{buy}"))
}

#[test]
fn builds_play_the_same_as_equivalent_sides_written_by_hand() {
    let desk = scenario("changes = { 'psyche +7' = 1, 'warfare +5' = 2 }\nbudget = 3");
    desk.ok("run s.toml --out bought");
    desk.write(
        "t.toml",
        "game = 'amber'\ngames = 20\nrules.shuffle = [8]\n\
         sides.'3 × psyche +7'.change = 'psyche +7; psyche +7; psyche +7'\n\
         sides.'psyche +7 & warfare +5'.change = 'psyche +7; warfare +5'",
    );
    desk.ok("run t.toml --out written");
    assert_eq!(desk.read("bought/matchups.csv"), desk.read("written/matchups.csv"));
}

#[test]
fn too_many_builds_are_sampled_and_the_summary_says_so() {
    let desk = scenario("changes = ['psyche +{n}', 'warfare +{n}']\neach.n = '2..6'\nbudget = 4\ntries = 6");
    // Four picks from ten, with repeats: 13 choose 4.
    says(&desk.ok("run s.toml --out r"), &["allows 715 builds", "6 of them"]);
    assert_eq!(desk.rows("r/matchups.csv").len(), 15);
    desk.ok("replay r --matchup 15 --game 0");
}

#[test]
fn builds_that_cannot_be_made_are_left_out() {
    let desk = scenario("changes = ['psyche -2', 'warfare -2', 'strength +9']\nbudget = 2");
    says(&desk.ok("run s.toml --out r"), &["left out 2 builds"]);
    assert_eq!(desk.rows("r/matchups.csv").len(), 6);
}

#[test]
fn bad_price_lists_are_refused() {
    for (buy, phrase) in [
        ("changes = ['psyche +7']\ncost = 4", "a budget of 3 buys nothing"),
        ("changes = ['psyche +7', 'warfare +7']\nbudget = 1e9", "purchases in one build"),
        ("changes = { 'psyche +7' = 1 }\ncost = 2", "has its own prices"),
        ("changes = { 'psyche +7' = 1, 'warfare +7' = 0 }", "a number above 0"),
        ("changes = ['psyhce +7', 'warfare +7']", "psyhce"),
        ("budget = 2", "changes"),
    ] {
        scenario(buy).refused("run s.toml", &[phrase, "s.toml"]);
    }
    let unnamed = Desk::with("game = 'amber'\nsides.hero.buy.changes = ['psyche +7', 'warfare +7']");
    unnamed.refused("run s.toml", &["put {build} into the name"]);
}
