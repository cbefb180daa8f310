//! Each command, on a script.

use super::desk_with_the_cases;
use crate::support::{Desk, Row, says};

const RUSH: &str = "game = 'skirmish.lua'\nstrategy = 'rush'
[strategies.rush]\nplay = ['highest card.cost']\ntarget = ['face']
[strategies.weenie]
play = ['lowest card.cost']
target = ['face']";

fn card(rows: Vec<Row>, name: &str) -> Row {
    rows.into_iter().find(|row| row.text("card") == name).unwrap()
}

#[test]
fn rate_finds_the_drake_and_tune_fixes_it_within_the_lock() {
    let desk = desk_with_the_cases();
    desk.write("s.toml", format!("{RUSH}\n[tune]\nlock = ['health']"));
    let summary = desk.ok("rate s.toml --games 3000 --out rated");
    says(&summary, &["Weaken Drake first"]);
    let drake = card(desk.rows("rated/ratings.csv"), "Drake");
    assert_eq!([drake.text("verdict"), drake.text("fair_cost")], ["overpowered", ""]);

    assert!(desk.run("tune s.toml --games 3000 --out tuned").status < 2);
    let edits = desk.read("tuned/edits.csv");
    assert!(edits.contains("Drake") && !edits.contains("health"), "{edits}");
    desk.ok("rate s.toml --games 3000 --set cards=tuned/tuned.csv --out again");
    assert!(card(desk.rows("again/ratings.csv"), "Drake").number("edge") < drake.number("edge") / 1.5);
    says(&desk.ok("diff rated again"), &["Drake"]);
}

#[test]
fn tune_blames_a_start_that_settles_the_game_and_its_hint_keeps_the_script() {
    let desk = Desk::new();
    let script = "return {
  rules = { deck_size = 1 }, player = { deck = 'hidden' }, decisions = { go = {} },
  cards = { { name = 'Ace', power = 1 }, { name = 'Jack', power = 1 }, { name = 'Knave', power = 1 } },
  play = function(me, foe) turn() return roll(10) > 1 and me or foe end,
}";
    desk.write("s.lua", script);
    let summary = desk.run("tune s.lua --set strategy=random --games 4000 --out o").out;
    says(&summary, &["Fix the turn order first: the first player wins", "until going first matters less"]);
    desk.assert_numbers_are_in_csv(&summary);
    says(&summary, &["evenhand rate s.lua", "--set cards=o/tuned.csv"]);
    let again = desk.run("tune s.lua --set strategy=random --games 4000 --set cards=o/tuned.csv --out p").out;
    assert!(again.contains("--set cards=p/tuned.csv") && !again.contains("cards=o/"), "{again}");
}

#[test]
fn meta_builds_decks() {
    let desk = Desk::new();
    let script = "return {
  rules = { deck_size = 2 }, player = { deck = 'hidden' }, decisions = { go = {} },
  cards = { { name = 'Ace', power = 9 }, { name = 'Jack', power = 4 }, { name = 'Knave', power = 4 }, { name = 'Dud' } },
  play = function(me, foe)
    local function might(player) return player.deck[1].power + player.deck[2].power + roll(8) end
    turn()
    return might(me) > might(foe) and me or foe
  end,
}";
    desk.write("s.lua", script);
    desk.ok("meta s.lua --set strategy=random --games 2000 --out o");
    assert!(desk.column("o/meta.csv", "deck").iter().all(|deck| deck.contains("Ace")));
    assert_eq!(desk.column("o/picks.csv", "verdict"), ["must-pick", "playable", "playable", "never-picked"]);

    // The written builds list their own decks, so an edit to the cards on offer is not made to them again.
    desk.ok("meta s.lua --set strategy=random --games 200 --set 'edits.first=Ace +1' --out e");
    assert!(!desk.read("e/builds.toml").contains("change"));
    desk.ok("run e/builds.toml --games 2 --out r");
}

#[test]
fn the_template_and_the_shipped_scripts_run_under_the_other_commands() {
    let desk = Desk::new();
    desk.ok("new script my-game.lua");
    desk.refused("new script my-game.lua", &["exists already"]);
    says(&desk.ok("list"), &["amber.lua", "tollgate"]);
    says(&desk.ok("feel my-game.lua --games 100 --practice 50 --set params.practice=50"), &["Real choices"]);
    says(
        &desk.ok("cross-check tollgate --games 100 --practice 50 --set strategy=trader"),
        &["strategy=random"],
    );
    says(
        &desk.ok("run my-game.lua --side standard --side 'life +9' --games 200 --set strategy=random"),
        &["life +9"],
    );
    desk.refused(
        &format!("run my-game.lua --side standard --side 'life {}'", i64::MIN),
        &["is not a change"],
    );
    desk.write("my-game.lua", desk.read("my-game.lua").replace("me.mana + 2", "me.mana + 3"));
    desk.ok("run my-game.lua --side standard --side 'life +9' --games 200 --set strategy=random");
    says(
        &desk.ok("diff results/my-game"),
        &["the script, in line 49: me.mana = me.mana + 2 → me.mana = me.mana + 3"],
    );
    desk.refused("run my-game.lua --set strategy=search", &["search"]);
    desk.write("moves", "1\n".repeat(10_000));
    let mut play = desk.command("play my-game.lua --as first --practice 50 --set params.practice=50");
    let played = crate::support::Ran::of(play.stdin(std::fs::File::open(desk.path("moves")).unwrap()));
    says(&played.out, &["hand: 3 unseen", "A card: second's deck → second's hand", "wins"]);
}

#[test]
fn a_list_that_stalls_disputes_no_card() {
    let desk = Desk::with(
        "game = 's.lua'\nstrategy = 'fights'
        strategies = { fights.go = ['fight'], waits.go = ['wait'] }",
    );
    let script = "local cards = { { name = 'Ace', power = 9 } }
for number = 1, 6 do table.insert(cards, { name = 'Card ' .. number, power = 1 }) end
return {
  cards = cards, player = { deck = 'hidden' }, rules = { deck_size = 2 }, decisions = { go = { 'fight', 'wait' } },
  play = function(me, foe, middle)
    local function might(player) return player.deck[1].power + player.deck[2].power + roll(6) end
    turn()
    if choose(me, 'go', 'fight', 'wait') == 'fight' then return might(me) > might(foe) and me or foe end
  end,
}";
    desk.write("s.lua", script);
    says(&desk.ok("rate s.toml --games 2000 --out o"), &["Too strong Ace"]);
    assert!(desk.column("o/ratings.csv", "holds").iter().all(|holds| holds == "unclear"));
}
