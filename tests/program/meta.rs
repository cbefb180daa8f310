//! Tests of `evenhand meta` and `tune --built`, on card sets that are designed so that the right answer is
//! known without playing.

use crate::support::{Desk, says};

const HEADER: &str = "name,kind,attack,defense,rerolls,morale,effect,trigger,tags,copies,cost\n";
pub const QUICK: &str = "--set strategy=greedy --games 4k --out o";

pub fn desk_with(rows: &str) -> Desk {
    let desk = Desk::new();
    desk.write("set.csv", format!("{HEADER}{rows}"));
    desk
}

/// So many like Combatants, whose morale has this sign.
pub fn twins(name: &str, count: usize, sign: &str) -> String {
    (1..=count).map(|number| format!("{name} {number},,4,1,1,{sign}2,,,,,2\n")).collect()
}

/// Each card that is not playable, with its verdict.
pub fn accused(desk: &Desk, folder: &str) -> Vec<String> {
    let rows = desk.rows(&format!("{folder}/picks.csv"));
    let off = rows.iter().filter(|row| row.text("verdict") != "playable");
    off.map(|row| format!("{} {}", row.text("card"), row.text("verdict"))).collect()
}

#[test]
fn a_cycle_of_three_builds_is_found() {
    let beater =
        |name: &str, beaten: &str| format!("{name},,4,1,1,2,{beaten} enemies attack -2,always,{name},,\n");
    let cycle = [beater("rock", "scissors"), beater("paper", "rock"), beater("scissors", "paper")].concat();
    let desk = desk_with(&(cycle + "Peasant,,2,1,0,2,,,,,\n"));
    let summary = desk.ok(&format!("meta set.csv --set rules.fielded=1 {QUICK}"));
    says(&summary, &["The 3 best builds counter each other.", "Peasant is never-picked."]);
    says(&desk.page_text("o/meta.html"), &["The search tried all 4 builds.", "how greedy plays"]);
    let mix = desk.rows("o/meta.csv");
    assert!(
        mix.len() == 3 && mix.iter().all(|row| (row.number("share") - 1.0 / 3.0).abs() < 0.04),
        "{mix:?}"
    );
    let label =
        |name| format!("build {}", 1 + mix.iter().position(|row| row.text("combatants") == name).unwrap());
    let of_rock = summary.lines().find(|line| line.starts_with(&label("rock"))).unwrap();
    assert!(of_rock.find(&label("scissors")).unwrap() < of_rock.find(&label("paper")).unwrap(), "{summary}");
    assert_eq!(accused(&desk, "o"), ["Peasant never-picked"]);
    assert!(desk.read("o/meta.html").contains("Who beats whom"));
}

#[test]
fn must_pick_and_never_picked_cards_are_found_and_identical_cards_are_not_flagged() {
    let tricks: String =
        (1..=2).map(|number| format!("Trick {number},active,,,,0,ally attack +3,,,,\n")).collect();
    let others = "=Titan,,7,1,2,2,,,,,\nOgre,,7,1,2,-2,,,,,\nBlank,active,,,,1,ally morale +0,,,,\n";
    let desk = desk_with(&[&twins("Sun", 3, "+"), &twins("Moon", 3, "-"), &tricks, others].concat());
    let meta = format!("meta set.csv --set rules.hand=1 {QUICK}");
    says(
        &desk.ok(&format!("{meta} --threads 1")),
        &[" are even: ", "=Titan and Ogre are must-pick, and Blank is never-picked."],
    );
    says(&desk.page_text("o/meta.html"), &["tried all 30 builds"]);
    assert_eq!(accused(&desk, "o"), ["'=Titan must-pick", "Blank never-picked", "Ogre must-pick"]);

    let figures = desk.rows("o/meta-summary.csv");
    let figure = |name: &str, subject: &str| {
        figures
            .iter()
            .find(|row| row.text("figure") == name && row.text("subject") == subject)
            .unwrap()
            .number("value")
    };
    assert!((figure("win_rate", "light") + figure("win_rate", "dark") - 1.0).abs() < 1e-5);
    assert!(
        figure("need", "Ogre") > 0.05
            && figure("need", "Blank") < -0.05
            && figure("cards", "must-pick") == 2.0
    );

    // `run` agrees with the figure of a build against the other mix.
    desk.ok("run o/builds.toml --games 4k --out r");
    let (mixes, matchups) = (desk.rows("o/meta.csv"), desk.rows("r/matchups.csv"));
    let dark = mixes.iter().filter(|row| row.text("pool") == "dark").zip(1..).map(|(row, number)| {
        let met =
            matchups.iter().find(|it| it.text("a") == "light 1" && it.text("b") == format!("dark {number}"));
        row.number("share") * met.unwrap().number("a_score")
    });
    assert!((dark.sum::<f64>() - mixes[0].number("score")).abs() < 0.04);

    let failed = desk.run(&format!("{meta} --threads 3 --out p --quiet --fail-on must-pick,uneven"));
    failed.failed(1, &["--fail-on: =Titan is must-pick and Ogre is must-pick"]);
    assert!(desk.files("o", "v") == desk.files("p", "v") && desk.files("o", "ml") == desk.files("p", "ml"));
}

#[test]
fn no_verdict_depends_on_which_of_two_equal_builds_the_other_pool_picks() {
    // Wolf and Bat are alike against Sun. Shepherd is as good as Sun against Bat, and hopeless against Wolf.
    let others =
        "Shepherd,,4,1,1,2,wolf enemies attack +4,always,,,\nWolf,,4,1,1,-2,,,wolf,,\nBat,,4,1,1,-2,,,,,\n";
    let desk = desk_with(&(twins("Sun", 1, "+") + others));
    for seed in 1..=6 {
        desk.ok(&format!("meta set.csv --set rules.fielded=1 {QUICK} --seed {seed}"));
        let picks = desk.rows("o/picks.csv");
        let of = |card| picks.iter().find(|row| row.text("card") == card).unwrap();
        assert!((of("Wolf").number("share") - 0.5).abs() < 0.35, "{seed}: {picks:?}");
        assert_ne!(of("Shepherd").text("verdict"), "playable", "{seed}");
    }
}

#[test]
fn two_cards_that_are_useless_apart_are_found_in_a_pool_too_large_to_try_in_full() {
    let combo = "Rider,,1,1,0,2,steed allies attack +9,always,rider,,\nSteed,,1,1,0,2,rider allies attack +9,always,steed,,\n";
    let desk = desk_with(&(twins("Sun", 34, "+") + combo));
    let summary = desk
        .ok(&format!("meta set.csv --set rules.fielded=3 --set rules.battles=one-way {QUICK} --games 1k"));
    says(&summary, &["too many builds to try them all"]);
    assert!(desk.column("o/meta.csv", "combatants").iter().all(|team| team.ends_with("Rider; Steed")));
    let mut off = accused(&desk, "o");
    off.retain(|it| !it.ends_with("unclear"));
    assert_eq!(off, ["Rider must-pick", "Steed must-pick"]);
}

#[test]
fn a_built_hand_draws_from_the_cards_that_it_left_out() {
    // Greed brings two Bolts for one place in the hand, less the chance of drawing the Blank.
    let cards = "Greed,active,,,,0,draw 3,,,,\nBlank,active,,,,0,,,,,\nBolt,active,,,,0,enemy wound,,,3,\n";
    let desk = desk_with(&(twins("Sun", 2, "+") + cards));
    desk.ok(&format!("meta set.csv --set rules.hand=1 {QUICK}"));
    assert_eq!(accused(&desk, "o"), ["Greed must-pick", "Blank never-picked", "Bolt never-picked"]);
    says(&desk.read("o/builds.toml"), &[r#"pile = ["Blank", "Bolt", "Bolt", "Bolt"]"#]);
    says(&desk.ok("replay o/builds.toml --game 0"), &["draws Bolt"]);

    let tuned = desk.run(&format!("tune set.csv --built --set rules.hand=1 {QUICK} --games 1k"));
    assert!(desk.column("o/edits.csv", "card").contains(&"Greed".to_owned()), "{}", tuned.out);
}

#[test]
fn a_house_rule_draws_each_left_out_copy_once() {
    let desk =
        desk_with("Wall,,0,1,0,0,,,,2,\nCoin,active,,,,0,lead +1,,,3,\nGem,active,,,,0,lead +2,,,2,\n");
    let rules = "--set rules.hand=2 --set rules.max_turns=8 --set house_rules.refill.trigger=start \
                 --set 'house_rules.refill.effect=draw 1'";
    desk.ok(&format!("meta set.csv {rules} {QUICK} --games 100"));
    // Whatever a side starts with, it ends up playing all five cards.
    let games = desk.matchup("o/builds.toml --games 20").number("games");
    let events = desk.rows("last/events.csv");
    assert_eq!(
        events.iter().find(|row| row.text("event") == "advantage").unwrap().number("count"),
        5.0 * games
    );
    desk.refused("run o/builds.toml --set rules.hand=1", &["lists 2 and a hand is 1", "move some"]);
}

#[test]
fn the_written_builds_have_exactly_the_edits_of_their_own_cards() {
    let desk = desk_with("Ace,,3,1,0,2,,,,2,\nBat,,4,1,0,2,,,,,\nCub,,1,1,0,2,,,,,\nImp,,4,1,0,-2,,,,2,\n");
    let described = |flags: &str| {
        desk.ok(&format!("meta set.csv --set strategy=greedy --games 400 --out o {flags}"));
        desk.ok("run o/builds.toml --games 2 --out r");
        let run: serde_json::Value = serde_json::from_str(&desk.read("r/run.json")).unwrap();
        run["points"][0]["sides"][0]["cards"].as_str().unwrap().to_owned()
    };
    for key in ["edits.light", "sides.light.change"] {
        let cards = described(&format!("--set '{key}=Cub attack -1; Ace attack -2; Bat attack +2'"));
        says(&cards, &["6/1/0"]);
        // An edit that names no card is to the pool's first Ace. It must not fall on another card.
        let cards = described(&format!("--set '{key}=attack -2'"));
        says(&cards, &["3/1/0", "4/1/0"]);
        let cards = described(&format!("--set '{key}=attack +4'"));
        says(&cards, &["7/1/0", "4/1/0"]);
    }
}

#[test]
fn a_budget_and_copies_limit_the_builds() {
    let desk = desk_with("Titan,,5,2,1,2,,,,2,5\nKnight,,4,1,1,2,,,,2,2\nSquire,,2,1,0,2,,,,1,1\n");
    says(
        &desk.ok(&format!("meta set.csv {QUICK}")),
        &["The best build dominates all others.", "`meta.budget`"],
    );
    says(&desk.page_text("o/meta.html"), &["all 5 builds"]);
    assert_eq!(desk.column("o/meta.csv", "combatants"), ["Titan; Titan"]);
    desk.ok(&format!("meta set.csv {QUICK} --set meta.budget=4"));
    says(&desk.page_text("o/meta.html"), &["The budget allows no build with Titan."]);
    assert_eq!(desk.column("o/meta.csv", "combatants"), ["Knight; Knight"]);
    says(
        &desk.ok("meta set.csv --set strategy=greedy --set meta.budget=6 --dry-run"),
        &["3 cards, and 3 builds"],
    );
    desk.refused("meta set.csv --set meta.budget=2", &["buys no build of light", "the cheapest costs 3"]);
    desk.refused("meta set.csv --set meta.budget=3", &["only one way to build"]);
    desk.refused("meta set.csv --set meta.budgt=3", &["did you mean `budget`?"]);
    desk.refused("meta starter-set --set meta.budget=3", &["no card has one", "`cost` column"]);
    desk.refused("meta amber", &["no pools to build from", "`buy`"]);
}

#[test]
fn no_card_is_called_playable_in_one_sided_or_stalled_games() {
    let desk = desk_with(&(twins("Sun", 3, "+").replace(",4,1,1,", ",9,3,2,") + &twins("Moon", 3, "-")));
    says(&desk.ok(&format!("meta set.csv {QUICK}")), &["Light crushes dark", "6 are without a verdict"]);
    let desk = desk_with(&(twins("Sun", 3, "+") + "Wall,,1,9,0,2,,,,2,\n"));
    let stalled = desk.run(&format!("meta set.csv {QUICK} --games 100 --fail-on stalled"));
    // A side without the Wall can lose, and can't win.
    says(&stalled.out, &["100% of the games have no winner", "3 are without a verdict and 1 must-pick"]);
    stalled.failed(1, &["stalled"]);
}

#[test]
fn every_way_to_spend_a_budget_is_searched() {
    // An extra card of a suit is worth far more than one taken away; `run` would try two of the builds.
    let desk = Desk::with(
        "game = 'amber'\ngames = 400\nstrategy = 'suit-counter'\nrules.shuffle = [8]\n[sides.'{build}'.buy]\n\
         changes = ['warfare +10', 'psyche -10', 'strength -10']\nbudget = 2\ntries = 2",
    );
    let summary = desk.ok("meta s.toml --out o");
    says(&summary, &["The best build dominates all others."]);
    says(&desk.page_text("o/meta.html"), &["tried all 4 builds"]);
    assert!(!summary.contains("The budget allows"));
    assert_eq!(desk.column("o/meta.csv", "build"), ["2 × warfare +10"]);
    assert_eq!(
        accused(&desk, "o"),
        ["warfare +10 must-pick", "psyche -10 never-picked", "strength -10 never-picked"]
    );
}

#[test]
fn a_priority_list_searches_and_the_expert_judges_under_the_house_rules() {
    let desk = desk_with(&(twins("Sun", 3, "+") + "Peasant,,4,1,1,2,,,peasant,,\n"));
    desk.write(
        "s.toml",
        "game = 'equilibrium'\ncards = 'set.csv'\nparams.practice = 100\n\
         house_rules.serfdom = { effect = 'peasant allies attack -3', trigger = 'always' }",
    );
    desk.ok("meta s.toml --games 12k --out o");
    says(
        &desk.page_text("o/meta.html"),
        &["first with cautious", "by 16 learned players", "how expert plays"],
    );
    assert!(accused(&desk, "o").contains(&"Peasant never-picked".to_owned()));
}

#[test]
fn the_experts_who_judge_are_not_those_who_searched() {
    // Each training stores eight players: there is the search's, and then the judges'.
    let trainings = |desk: &Desk| {
        let stored = std::fs::File::open(desk.path("o/.evenhand-spare-players.zip")).unwrap();
        zip::ZipArchive::new(stored).unwrap().len() / 8
    };
    let desk = desk_with(&twins("Sun", 3, "+"));
    desk.ok("meta set.csv --set params.practice=20 --games 200 --out o");
    assert_eq!(trainings(&desk), 2);

    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 200\nstrategy = 'expert'\nparams.practice = 20
        sides.'{build}' = { team = '4/1/1', buy = { changes = ['attack +1', 'defense +1'], budget = 1 } }",
    );
    desk.ok("meta s.toml --out o");
    assert_eq!(trainings(&desk), 2);
}

#[test]
fn players_need_a_stronger_expansion_and_not_a_reprint() {
    let desk = desk_with(&twins("Sun", 3, "+"));
    desk.write("new.csv", format!("{HEADER}{}", twins("Star", 2, "+")));
    let meta = format!("meta set.csv --with new.csv {QUICK}");
    says(&desk.ok(&meta), &["can keep up without the new cards", "Of 2 new cards, 2 are playable"]);
    assert_eq!(desk.column("o/picks.csv", "new"), ["no", "no", "no", "yes", "yes"]);

    desk.write("new.csv", format!("{HEADER}{}", twins("Star", 2, "+").replace(",4,1,1,", ",4,2,1,")));
    says(&desk.ok(&meta), &["This is power creep: players need the new cards"]);
    says(
        &desk.page_text("o/meta.html"),
        &["Star 1 (new)", "With old cards alone, a player loses", "points of win rate, using Sun "],
    );
    assert_eq!(accused(&desk, "o")[2..4], ["Sun 3 never-picked", "Star 1 must-pick"]);
}

#[test]
fn a_second_meta_and_diff_say_what_moved() {
    let (desk, meta) = (desk_with(&twins("Sun", 4, "+")), format!("meta set.csv {QUICK}"));
    desk.ok(&meta);
    desk.refused("diff o", &["no other to compare it with", "a second time"]);
    assert!(!desk.ok(&format!("{meta} --seed 2")).contains("Since"));
    says(&desk.ok("diff o --fail-on moved,flipped"), &["Nothing clearly moved: 4 cards", "seed: 1 → 2"]);

    desk.write("set.csv", desk.read("set.csv").replace("Sun 4,,4,", "Sun 4,,8,"));
    let moved = ["Sun 4 rose by", "playable → must-pick", "attack 4 → 8"];
    says(&desk.ok(&format!("{meta} --seed 2")), &moved);
    desk.run("diff o --fail-on flipped").failed(1, &["Sun 4 went from playable to must-pick"]);
    let diff = desk.run("diff o --fail-on moved --out d");
    says(&diff.out, &moved);
    assert!(diff.status == 1 && desk.read("d/meta-diff.html").contains("playable → must-pick"));

    assert!(!desk.ok(&format!("{meta} --set strategy=random --games 100")).contains("Since"));
    says(&desk.ok("diff o"), &["played by greedy and the new by random"]);
    desk.write("o/meta.json", &desk.read("o/meta.json")[..99]);
    desk.refused("diff o", &["meta.json", "damaged", "run `meta` again"]);
}

#[test]
fn tune_checks_its_edits_with_the_experts_who_judged() {
    let desk = desk_with(&(twins("Sun", 3, "+") + "Titan,,6,1,1,2,,,,,\n"));
    desk.run("tune set.csv --built --set params.practice=500 --games 3k --out o");
    says(
        &desk.page_text("o/tuned.html"),
        &["on the play of expert", "were tried with cautious", "chosen edits were checked with expert"],
    );
    assert_eq!(desk.column("o/edits.csv", "card").first().unwrap(), "Titan");
    desk.ok(&format!("meta o/tuned.csv {QUICK} --fail-on must-pick,never-picked"));
}

#[test]
fn tune_fixes_must_pick_and_never_picked_cards_and_reports_locked_stats() {
    let desk = desk_with(&(twins("Sun", 3, "+") + "Titan,,6,1,1,2,,,,,9\nPeasant,,2,1,1,2,,,,,2\n"));
    let tune = format!("tune set.csv --built {QUICK}");
    says(
        &desk.ok(&tune),
        &["Every card is playable after 4 one-step edits to 2 cards", "evenhand meta o/tuned.csv"],
    );
    assert_eq!(desk.column("o/edits.csv", "card").first().unwrap(), "Titan");
    desk.ok(&format!("meta o/tuned.csv {QUICK} --seed 9 --fail-on must-pick,never-picked,unclear"));

    let locked =
        desk.run(&format!("{tune} --set 'tune.lock=[\"attack\", \"defense\", \"rerolls\", \"morale\"]'"));
    says(&locked.out, &["Titan +", "must-pick", "Peasant -", "never-picked", "is locked"]);
    desk.assert_numbers_are_in_csv(&locked.out);
    let barred = desk.run(&format!("{tune} --set meta.budget=4 --games 1k"));
    says(&barred.out, &["Titan: the budget for a build leaves players no choice", "change a cost"]);
    assert_eq!((locked.status, barred.status), (1, 1));
    desk.refused("tune point-buy --built", &["--built balances a sheet", "no `ask`, `buy`"]);
}
