//! `expert`, `exploiter` and `otherwise`, on little practice. `cargo bench -- learned` measures their strength.

use std::fs;
use std::io::{Cursor, Write};

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Desk, in_project, says};

const AMBER: &str = "playtest --set strategy=expert --set params.practice=150 --games 400";
const EQUILIBRIUM: &str = "showcase --set strategy=expert --set params.practice=100 --games 200";
/// Every ability and card here only harms its owner.
const DRAWBACKS: &str = "game = 'equilibrium'\ngames = 400\nstrategy = 'expert'\nparams.practice = 300\n\
    sides.a = { combatants = 'all', advantages = 'all' }\nsides.b = { combatants = 'all', advantages = 'all' }\n\
    advantages.Gift = { kind = 'active', effect = 'enemy attack +2; ally hit_on +1' }\n\
    [combatants]\nSoldier = { attack = 4, defense = 1, rerolls = 1, morale = 1, copies = 2 }\n\
    Doomed = { attack = 6, defense = 1, morale = 1, effect = 'self wound', trigger = 'end' }\n\
    Gloomy = { attack = 4, defense = 1, morale = 1, effect = 'lead -3' }";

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
fn a_stored_player_is_used_if_it_has_this_methods_tag_or_none() {
    let desk = Desk::new();
    desk.ok(&format!("run {AMBER} --out r"));
    let trained = desk.ok("replay r --game 0");
    let file = "r/.evenhand-players.zip";
    let mut stored = zip::ZipArchive::new(Cursor::new(fs::read(desk.path(file)).unwrap())).unwrap();
    let name_and_size = |position| {
        let player = stored.by_index(position).unwrap();
        (player.name().unwrap().into_owned(), player.size() as usize)
    };
    let players: Vec<(String, usize)> = (0..8).map(name_and_size).collect();
    let run: serde_json::Value = serde_json::from_str(&desk.read("r/run.json")).unwrap();
    let own_tag = format!("td-lambda-{}/", run["learner_revision"].as_str().unwrap());

    // Players whose weights are all 0 play another game, which shows whether they were loaded.
    let replay_with_blank_players = |tag: &str, missing_bytes: usize| {
        let mut archive = zip::ZipWriter::new(fs::File::create(desk.path(file)).unwrap());
        for (name, size) in &players {
            let key = name.strip_prefix(&own_tag).unwrap();
            archive.start_file(format!("{tag}{key}"), zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(&vec![0; size - missing_bytes]).unwrap();
        }
        archive.finish().unwrap();
        desk.ok("replay r --game 0")
    };
    let blank = replay_with_blank_players(&own_tag, 0);
    assert_ne!(blank, trained);
    assert_eq!(replay_with_blank_players("", 0), blank);
    assert_eq!(replay_with_blank_players("another-method/", 0), trained);
    assert_eq!(replay_with_blank_players(&own_tag, 2), trained);
}

#[test]
fn the_revision_changes_with_the_learner() {
    let desk = Desk::with(DRAWBACKS);
    let exploiter = format!(
        "{AMBER} --set rules.unpaid_wound=fatal --set 'sides.vaxalon={{ strategy = \"exploiter\", params.practice = 100 }}'"
    );
    desk.write("skirmish.lua", case("scripts/skirmish.lua"));
    // Each learner's revision, with a hash of some of its games.
    for (studies, revision, hash) in [
        (&[AMBER, EQUILIBRIUM, "s.toml", &exploiter][..], "d3ff0caa", "23bbb5e3"),
        (&["skirmish.lua --set params.practice=100 --games 200"], "ac2", "54b4a213"),
    ] {
        let signature = |study: &&str| {
            let matchup = desk.matchup(&format!("{study} --fresh"));
            ["a_wins", "b_wins", "length_mean"].map(|column| matchup.text(column).to_owned()).join(" ")
        };
        let signatures: Vec<String> = studies.iter().map(signature).collect();
        let run: serde_json::Value = serde_json::from_str(&desk.read("last/run.json")).unwrap();
        assert_eq!(
            (
                run["learner_revision"].as_str(),
                &*format!("{:08x}", xxh3_64(signatures.join(" ").as_bytes()) >> 32)
            ),
            (Some(revision), hash),
            "learned players have changed: see \"Tests\" in docs/architecture.md before you change the revision"
        );
    }
}

/// A copy of a folder that the first release wrote, as `old`.
fn with_the_first_learners(folder: &str) -> Desk {
    let desk = Desk::new();
    for entry in
        fs::read_dir(in_project("tests/data/first-learner").join(folder)).unwrap().map(Result::unwrap)
    {
        desk.write(&format!("old/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    desk
}

#[test]
fn a_folder_of_the_first_learner_opens_but_must_be_run_again_to_replay() {
    for game in ["amber", "equilibrium"] {
        let desk = with_the_first_learners(game);
        desk.ok("report old");
        assert!(desk.path("old/matchups.csv").exists());
        desk.ok("diff old old");
        for which in ["--game 3", "--longest"] {
            desk.refused(&format!("replay old {which}"), &["can't be replayed", "run the scenario again"]);
        }
    }
}

#[test]
fn report_says_that_it_cannot_list_the_games_of_the_first_learner() {
    let desk = with_the_first_learners("amber");
    let ran = desk.run("report old");
    assert_eq!(ran.status, 0, "{}", ran.err);
    says(&ran.err, &["games.csv can't be written again", "run the scenario again"]);
    assert!(desk.path("old/matchups.csv").exists() && !desk.path("old/games.csv").exists());
}

#[test]
fn a_new_run_takes_no_players_from_an_earlier_learner() {
    let desk = with_the_first_learners("equilibrium");
    let counted = desk.rows("old/games.csv");
    // Only the stored players stay, so that the new results may take the folder.
    for file in ["old/run.json", "old/games.csv"] {
        fs::remove_file(desk.path(file)).unwrap();
    }
    for folder in ["old", "new"] {
        desk.ok(&format!(
            "run showcase --set strategy=expert --set params.practice=1 --games 32 --games-csv --out {folder}"
        ));
    }
    assert_eq!(desk.rows("old/games.csv"), desk.rows("new/games.csv"));
    assert_ne!(desk.rows("old/games.csv"), counted);
}

#[test]
fn games_of_different_learners_are_never_counted_together() {
    let desk = with_the_first_learners("shard");
    let run = "run playtest --set strategy=expert --set params.practice=1 --games 32";
    desk.ok(&format!("{run} --shard 2/2 --out new"));
    desk.refused("merge old new --out merged", &["the first difference is"]);
    desk.write(
        "old/run.json",
        desk.read("old/run.json").replace(r#""complete":true"#, r#""complete":false"#),
    );
    desk.refused(&format!("{run} --shard 1/2 --resume --out old"), &["the first difference is"]);

    desk.ok(&format!("{run} --shard 1/2 --out other"));
    let altered = desk.read("other/run.json").replace(r#""learner_revision":""#, r#""learner_revision":"x"#);
    desk.write("other/run.json", altered);
    desk.refused("merge other new --out merged", &["the first difference is the learner"]);
    desk.refused("replay other --game 0", &["can't be replayed", "run the scenario again"]);
}

#[test]
fn an_expert_fights_and_plays_nothing_that_only_harms_it() {
    let desk = Desk::with(DRAWBACKS);
    for rules in ["", "--set rules.max_turns=30", "--set rules.battles=one-way"] {
        let matchup = desk.matchup(&format!("s.toml {rules} --fresh"));
        assert!(matchup.number("unfinished") <= 0.03 * 400.0, "{rules}: {matchup:?}");
        let plays = desk.rows("last/events.csv");
        let plays: Vec<_> =
            plays.iter().filter(|row| ["ability", "advantage"].contains(&row.text("event"))).collect();
        assert!(plays.len() == 4 && plays.iter().all(|row| row.number("count") == 0.0), "{plays:?}");
    }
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
    let summary = desk.unabridged("run playtest --games 12k --set sides.vaxalon.strategy=expert --set sides.vaxalon.params.practice=100 --set margin=0.02 --out r");
    let matchup = &desk.rows("r/matchups.csv")[0];
    let by_dice_alone = 2.0 * 1.96 * (0.25f64 / 12_000.0).sqrt();
    assert!(matchup.number("a_score_high") - matchup.number("a_score_low") > 2.0 * by_dice_alone);
    says(&summary, &["copies of a strategy disagree", "practice=400"]);
}

#[test]
fn a_list_hands_over_only_where_no_line_applies() {
    let desk = Desk::with(
        "game = 'amber'\ngames = 200\nstrategy = 'steady'\nparams.practice = 50\nrules.shuffle = [8]\n\
         sides.a = {}\nsides.b = {}\nstrategies.steady = { pause = ['press'], otherwise = 'expert' }",
    );
    let summary = desk.unabridged("run s.toml --out r");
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

#[test]
fn an_expert_who_is_not_behind_stops_pausing_once_a_conflict_drags() {
    // With so little practice it would pause at random.
    let desk = Desk::new();
    desk.ok("run playtest --set strategy=expert --set params.practice=1 --set rules.max_rounds=16 --games 16 --out r");
    let (mut early, mut late) = (0, 0);
    for game in 0..16 {
        let told: serde_json::Value =
            serde_json::from_str(&desk.ok(&format!("replay r --game {game} --json"))).unwrap();
        let mut attacks = 0;
        for step in told["steps"].as_array().unwrap() {
            attacks += u32::from(step["decision"] == "attack");
            let calls = step["decision"] == "pause" && step["text"].as_str().unwrap().contains("calls");
            if calls && step["expected_score"].as_f64().is_some_and(|score| score >= 0.45) {
                *(if attacks > 8 { &mut late } else { &mut early }) += 1;
            }
        }
    }
    assert!(early > 5 && late == 0, "{early} and {late}");
}
