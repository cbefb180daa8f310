//! Games for one to six players: exact answers, the field, targets of cooperative games, and every command at a table.

use evenhand::{Study, Verdict};

use crate::support::summaries::headline;
use crate::support::{Desk, Row, in_project, says};

const CASES: [&str; 5] = ["race.lua", "truel.lua", "summit.lua", "signal.lua", "factions.toml"];
const RANDOM: &str = "--set strategy=random";
const CAMPER: &str =
    "--set strategy=camper --set 'strategies.camper.go=[\"camp if my.climbed >= 10\", \"climb\"]'";

/// Each player adds a die to the power of two dealt cards, and the highest totals win. A team must reach a goal.
const BRAWL: &str = r#"return {
  players = { 2, 6 },
  rules = { deck_size = 2 },
  player = { deck = "own", bonus = 0 },
  cards = {
    { name = "Giant", power = 5 }, { name = "Ant", power = 1 }, { name = "Bee", power = 1 },
    { name = "Cat", power = 1 }, { name = "Dog", power = 1 }, { name = "Eel", power = 1 },
  },
  events = { "rolls" },
  play = function(players)
    turn()
    local best, winners = 0, {}
    for _, player in ipairs(players) do
      local total = player.bonus + roll(12)
      count(player, "rolls")
      for _, card in ipairs(player.deck) do total = total + card.power end
      if total > best then best, winners = total, {} end
      if total == best then table.insert(winners, player) end
    end
    return winners
  end,
}"#;

fn desk() -> Desk {
    let desk = Desk::new();
    for name in CASES {
        desk.write(name, std::fs::read(in_project(&format!("tests/cases/tables/{name}"))).unwrap());
    }
    desk.write("brawl.lua", BRAWL);
    let together = BRAWL.replace("{ 2, 6 },", "{ 1, 4 }, cooperative = true,");
    desk.write("together.lua", together.replace("return winners", "return #winners > 0 and best > 13"));
    desk
}

/// Each row's win rate must be within twice its margin of error, which is four standard errors, of its exact value.
#[track_caller]
fn assert_scores(rows: &[Row], exact: &[f64]) {
    assert_eq!(rows.len(), exact.len());
    for (row, exact) in rows.iter().zip(exact) {
        let width = row.number("score_high") - row.number("score_low");
        assert!((row.number("score") - exact).abs() <= width && width < 0.04, "{exact}: {row:?}");
    }
}

#[test]
fn the_seats_of_a_race_have_their_exact_win_rates_at_each_player_count() {
    let desk = desk();
    let summary =
        desk.ok(&format!("run race.lua {RANDOM} --games 6000 --set sweep.rules.players=[2,4,6] --out o"));
    assert_eq!(headline(&summary), "Seat 1 is favoured at every player count.");
    desk.assert_numbers_are_in_csv(&summary);
    let seats = desk.rows("o/seats.csv");
    assert_scores(&seats[2..6], &[0.3890, 0.2696, 0.1950, 0.1464]);
    assert_scores(&seats[6..], &[0.2994, 0.2195, 0.1659, 0.1289, 0.1027, 0.0837]);
    assert_eq!(desk.column("o/standings.csv", "par"), ["0.500000", "0.250000", "0.166667"]);
    assert_eq!(desk.column("o/matchups.csv", "b"), ["field"; 3]);
    says(&desk.page_text("o/report.html"), &["Win rates by seat", "seat 6"]);
}

#[test]
fn shared_wins_make_a_finished_round_fair() {
    let desk = desk();
    let run =
        format!("run race.lua {RANDOM} --games 6000 --set rules.players=4 --out o --fail-on overpowered");
    desk.run(&run).failed(1, &["seat 1 is overpowered"]);
    let summary = desk.ok(&format!("{run} --set rules.finish_the_round=true"));
    assert_eq!(headline(&summary), "Every seat is fair.");
    desk.assert_numbers_are_in_csv(&summary);
    let seats = desk.rows("o/seats.csv");
    assert_scores(&seats, &[0.25; 4]);
    assert!((seats.iter().map(|seat| seat.number("score")).sum::<f64>() - 1.0).abs() < 1e-5);
}

#[test]
fn a_script_alone_plays_its_fewest_players_and_offers_the_rest() {
    let desk = desk();
    let summary = desk.ok("run race.lua --games 500 --out o");
    says(&summary, &["That was with 2 players", "--set sweep.rules.players=2..6"]);
    assert!(!summary.contains("Warning"), "{summary}");
    assert_eq!(desk.column("o/seats.csv", "seat"), ["1", "2"]);
}

#[test]
fn the_truel_has_its_exact_win_rates_when_all_shoot_at_the_best_shot() {
    let desk = desk();
    let list = "--set strategy=mine --set 'strategies.mine.shoot=[\"highest player.aim\"]'";
    let summary = desk.ok(&format!("run truel.lua {list} --games 6000 --out o"));
    says(headline(&summary), &["Seat 2 is favoured"]);
    assert_scores(&desk.rows("o/seats.csv"), &[0.2583, 0.6437, 0.0980]);
}

#[test]
fn each_faction_has_its_exact_win_rate_against_the_field() {
    let desk = desk();
    let summary = desk.ok("run factions.toml --games 12000 --out o");
    says(headline(&summary), &["flying is overpowered"]);
    desk.assert_numbers_are_in_csv(&summary);
    assert_scores(&desk.rows("o/standings.csv"), &[0.1468, 0.2041, 0.2775, 0.7049]);
    assert_eq!(desk.column("o/standings.csv", "par"), ["0.333333"; 4]);
    assert_eq!(desk.column("o/standings.csv", "elo"), [""; 4]);
    assert_eq!(desk.column("o/matchups.csv", "b"), ["field"; 4]);

    desk.ok("run factions.toml --games 3000 --set against=plain --out o");
    assert_eq!(desk.column("o/matchups.csv", "b"), ["plain"; 3]);
    assert!(desk.rows("o/standings.csv").iter().all(|side| side.number("score_low") > 1.0 / 3.0));
}

#[test]
fn twins_are_balanced_although_their_seats_are_not() {
    let desk = desk();
    desk.write(
        "s.toml",
        "game = 'race.lua'\nstrategy = 'random'\nrules.players = 5\nsides.'{n}'.each.n = ['x', 'y', 'z']",
    );
    desk.ok("run s.toml --games 5000 --out o");
    assert_scores(&desk.rows("o/standings.csv"), &[0.2; 3]);
    assert_eq!(desk.column("o/standings.csv", "verdict"), ["balanced"; 3]);
}

#[test]
fn a_team_that_always_wins_scores_exactly_its_share() {
    let desk = Desk::new();
    let play = "function(players) roll(2) return { table.unpack(players, 1, rules.team) } end";
    desk.write("team.lua", format!("return {{ players = 6, rules = {{ team = 1 }}, play = {play} }}"));
    desk.ok(&format!("run team.lua {RANDOM} --games 600 --set sweep.rules.team=1..6 --out o"));
    for seat in desk.rows("o/seats.csv") {
        let team = seat.number("rules.team");
        let share = if seat.number("seat") <= team { 1.0 / team } else { 0.0 };
        assert_eq!(seat.text("score"), format!("{share:.6}"));
    }
    assert_eq!(desk.column("o/standings.csv", "score"), ["0.166667"; 6]);
    assert_eq!(desk.column("o/standings.csv", "decided"), ["1.000000"; 6]);
}

#[test]
fn cooperative_games_have_their_exact_win_rates() {
    let desk = desk();
    let summary = desk.ok(&format!("run summit.lua {CAMPER} --games 6000 --set par=0.6 --out o"));
    says(headline(&summary), &["The game is too hard", "(target 55–65%)"]);
    desk.assert_numbers_are_in_csv(&summary);
    assert_scores(&desk.rows("o/standings.csv"), &[0.4367]);
    assert_eq!(desk.column("o/standings.csv", "verdict"), ["underpowered"]);
    assert!(!desk.path("o/seats.csv").exists());

    let summary = desk.ok(&format!("run signal.lua {RANDOM} --games 6000 --set rules.lamp=false --out o"));
    says(headline(&summary), &["The game is on target"]);
    assert_scores(&desk.rows("o/standings.csv"), &[0.5]);
}

#[test]
fn each_difficulty_is_judged_by_its_own_target() {
    let desk = desk();
    let sweep = format!("run summit.lua {CAMPER} --games 4000 --set sweep.rules.days=[1,3,9] --out o");
    let summary = desk.ok(&format!("{sweep} --set 'par={{ 1 = 0.3, 3 = 0.44, 9 = 0.6 }}'"));
    assert_eq!(headline(&summary), "The game is too easy with days = 9, and too hard with days = 1.");
    desk.assert_numbers_are_in_csv(&summary);
    desk.refused(&format!("{sweep} --set 'par={{ 1 = 0.3, 3 = 0.44 }}'"), &["no target", "rules.days = 9"]);

    let sides = "sides.easy.height = 23\nsides.normal = {}\npar = { easy = 0.8, normal = 0.44 }";
    desk.write("s.toml", format!("game = 'summit.lua'\n{sides}"));
    let summary = desk.ok(&format!("run s.toml {CAMPER} --games 4000 --out o"));
    says(&summary, &["The game is too easy with easy.", "It is on target with normal."]);
    assert_eq!(desk.column("o/standings.csv", "par"), ["0.800000", "0.440000"]);
    desk.refused("run s.toml --set against=easy", &["a cooperative game has no opponent"]);
}

#[test]
fn threads_shards_and_resuming_give_the_same_bytes_at_a_table_of_four() {
    let desk = desk();
    let run =
        "run factions.toml --set rules.players=4 --set rules.finish_the_round=true --games 1001 --quiet";
    desk.ok(&format!("{run} --threads 1 --out whole"));
    desk.ok(&format!("{run} --threads 3 --out threads"));
    for shard in 1..=3 {
        desk.ok(&format!("{run} --shard {shard}/3 --out shard-{shard}"));
    }
    desk.ok("merge shard-1 shard-2 shard-3 --out merged");
    // The first shard's games are the first games of the run, so it can stand in for a checkpoint.
    let mut checkpoint: serde_json::Value = serde_json::from_str(&desk.read("shard-1/run.json")).unwrap();
    checkpoint["complete"] = false.into();
    checkpoint["shard"] =
        serde_json::from_str::<serde_json::Value>(&desk.read("whole/run.json")).unwrap()["shard"].take();
    desk.ok(&format!("{run} --games 1 --out resumed").replace("--games 1001 ", ""));
    desk.write("resumed/unfinished.json", checkpoint.to_string());
    desk.ok(&format!("{run} --resume --out resumed"));
    for folder in ["threads", "merged", "resumed"] {
        desk.assert_same_csv("whole", folder);
    }
}

#[test]
fn each_game_is_listed_and_replayed_as_it_was_counted() {
    let desk = desk();
    desk.ok("run factions.toml --set rules.finish_the_round=true --games 90 --games-csv --out o");
    let games = desk.rows("o/games.csv");
    let mean = games[..90].iter().map(|game| game.number("a_score")).sum::<f64>() / 90.0;
    assert!((mean - desk.rows("o/standings.csv")[0].number("score")).abs() < 1e-5);
    for game in &games {
        let seats: Vec<&str> = game.text("seats").split("; ").collect();
        assert_eq!(game.number("a_seat"), game.number("game") % 3.0 + 1.0);
        assert_eq!(seats[game.number("a_seat") as usize - 1], game.text("a"));
        assert!(seats[0] != seats[1] && seats[1] != seats[2] && seats[0] != seats[2]);
    }
    let tie = games.iter().find(|game| game.text("winners").len() == 4).unwrap();
    let seats: Vec<&str> = tie.text("seats").split("; ").collect();
    let winners: Vec<&str> =
        tie.text("winners").split("; ").map(|it| seats[it.parse::<usize>().unwrap() - 1]).collect();
    let replay = desk.ok(&format!("replay o --matchup {} --game {}", tie.text("matchup"), tie.text("game")));
    says(&replay, &["against the field", &format!("{} share the win", winners.join(" and "))]);
    assert!(!desk.ok("replay o --lost-by flying").contains("flying wins"));
}

#[test]
fn events_are_counted_for_one_player_or_for_the_whole_team() {
    let desk = desk();
    for (script, rolls) in [("brawl.lua", "1.000000"), ("together.lua", "3.000000")] {
        desk.ok(&format!("run {script} {RANDOM} --set rules.players=3 --games 30 --out o"));
        let events = desk.rows("o/events.csv");
        let rolls_per_game =
            events.iter().filter(|row| row.text("event") == "rolls").map(|row| row.text("per_game"));
        assert_eq!(rolls_per_game.collect::<Vec<_>>(), [rolls]);
    }
}

#[test]
fn rate_finds_the_one_strong_card_at_any_table() {
    let desk = desk();
    for (script, players) in [("brawl.lua", 6), ("together.lua", 3)] {
        // A list gives the second opinion, so that no expert has to train.
        let flags = format!("{RANDOM} --set strategies.plain={{}} --set rules.players={players}");
        let summary = desk.ok(&format!("rate {script} {flags} --games 60000 --out o"));
        desk.assert_numbers_are_in_csv(&summary);
        for card in desk.rows("o/ratings.csv") {
            let verdict = if card.text("card") == "Giant" { "overpowered" } else { "balanced" };
            assert_eq!(card.text("verdict"), verdict, "{summary}");
        }
        assert_eq!(desk.ok("report o").lines().nth(2), summary.lines().nth(2));
    }
}

#[test]
fn tune_takes_away_a_factions_bonus() {
    let desk = desk();
    let sides = "sides.red = {}\nsides.green = {}\nsides.blue.bonus = 2\ntune = { side = 'blue', changes = ['bonus -1'] }";
    desk.write(
        "s.toml",
        format!("game = 'brawl.lua'\nstrategy = 'random'\nrules.players = 3\nmargin = 0.03\n{sides}"),
    );
    says(&desk.ok("tune s.toml --games 6000 --out o"), &["blue is balanced after the change"]);
    desk.ok("run o/tuned.toml --out after");
    assert_scores(&desk.rows("after/standings.csv"), &[1.0 / 3.0; 3]);
}

#[test]
fn diff_says_which_seats_moved() {
    let desk = desk();
    let run = format!("run race.lua {RANDOM} --games 3000 --set rules.players=4 --out o");
    desk.ok(&run);
    desk.ok(&format!("{run} --set rules.finish_the_round=true"));
    says(&desk.ok("diff o"), &["seat 1", "favoured → fair", "seat 4", "handicapped → fair"]);
}

#[test]
fn a_game_that_fails_at_a_table_can_be_replayed() {
    let desk = desk();
    let failing = desk.read("truel.lua").replace("target.standing = 0", "error('boom')");
    desk.write("failing.lua", failing);
    let ran = desk.run(&format!("run failing.lua {RANDOM} --set starter=b --games 30"));
    let replay = ran.err.lines().find_map(|line| line.split_once("evenhand replay ")).unwrap().1;
    let replayed = desk.run(&format!("replay {}", replay.replace('\\', "/")));
    says(&replayed.out, &["in seat 3 of 3", "player 1 starts"]);
    replayed.failed(2, &["boom"]);
}

#[test]
fn a_person_can_take_a_seat_at_a_table() {
    let out = desk().ok(&format!("play truel.lua {RANDOM} --game 1"));
    says(&out, &["in seat 2 of 3", "player 1"]);
}

#[test]
fn what_needs_two_opponents_is_refused_with_the_reason() {
    let desk = desk();
    desk.refused("meta brawl.lua --set rules.players=4", &["`meta` needs two opponents", "rules.players=2"]);
    desk.refused("feel summit.lua", &["`feel` needs two opponents", "cooperative"]);
    desk.write("mixed.lua", BRAWL.replace("{ 2, 6 }", "{ 1, 6 }"));
    desk.refused("run mixed.lua --set sweep.rules.players=1..3", &["one sweep can't have both"]);
    desk.refused("cross-check truel.lua", &["all players are alike"]);
    desk.refused("run factions.toml --set sides.plain.strategy=exploiter", &["exploiter", "`against`"]);
}

#[test]
fn the_library_gives_the_seats() {
    let study = Study::load(in_project("tests/cases/tables/factions.toml")).unwrap();
    let findings = study.set("games", 1500).unwrap().run().unwrap();
    assert_eq!(findings.side("flying").unwrap().verdict, Verdict::Overpowered);
    let seats: Vec<f64> = findings.seats().iter().map(|seat| seat.score.value).collect();
    assert!(seats.len() == 3 && seats[0] > seats[1] && seats[1] > seats[2]);
    assert!((seats.iter().sum::<f64>() - 1.0).abs() < 1e-9);
}
