//! A designer's own game, in Lua.

mod commands;
mod fields;
mod genres;
mod holdings;
mod knowledge;
mod lints;
mod mistakes;
mod retries;
mod slips;
mod solved;

use std::fs;

use crate::support::{Desk, in_project, says};

/// With the scripts and scenarios of `tests/cases/scripts` on it.
fn desk_with_the_cases() -> Desk {
    let desk = Desk::new();
    for case in fs::read_dir(in_project("tests/cases/scripts")).unwrap().map(Result::unwrap) {
        desk.write(case.file_name().to_str().unwrap(), fs::read(case.path()).unwrap());
    }
    desk
}

/// A script whose `play` begins with `body`, on line 7.
fn script(body: &str) -> String {
    format!(
        r#"return {{
  player = {{ score = 0, deck = "hidden", hand = "own" }},
  cards = {{ {{ name = "Rat", power = 1, copies = 3 }}, {{ name = "Troll", power = 4 }} }},
  decisions = {{ go = {{ "left", "right" }} }},
  events = {{ "seen" }},
  play = function(me, foe, middle)
    {body}
  end,
}}
"#
    )
}

const AT_RANDOM: &str = "--set strategy=random --games 400";

#[test]
fn amber_as_a_script_agrees_with_the_built_in_game() {
    let desk = Desk::with(
        "game = 'amber'\nrules.shuffle = [8]\ngames = 100_000
        sides = { greedy.strategy = 'greedy', thrifty.strategy = 'thrifty' }
        [strategies.thrifty]
        attack = ['lowest card']
        defend = ['lowest card if card >= attack', 'lowest card']",
    );
    let [built_in, scripted] = ["s.toml", "amber-as-a-script --games 2000"].map(|it| desk.matchup(it));
    for column in ["a_wins", "b_wins", "draws", "unfinished", "starter_wins"] {
        let [exact, seen] = [&built_in, &scripted].map(|row| row.number(column) / row.number("games"));
        let noise = (exact * (1.0 - exact) / 2000.0).sqrt();
        assert!((exact - seen).abs() <= 4.0 * noise + 0.001, "{column}: {seen}, not {exact}");
    }
    let [exact, seen] = [&built_in, &scripted].map(|row| row.number("length_mean"));
    assert!((seen / exact - 1.0).abs() < 0.08, "{seen}, not {exact}");
    assert!(fs::read_to_string(in_project("scenarios/amber.lua")).unwrap().lines().count() < 200);
}

#[test]
fn nothing_that_differs_from_run_to_run_reaches_a_game() {
    let desk = Desk::new();
    let body = r#"games_so_far = (games_so_far or 0) + 1
    string.seen, math.seen = (string.seen or 0) + 1, (math.seen or 0) + 1
    local sum, keys, ties = games_so_far + string.seen + math.seen, { [me] = 1, [foe] = 2, [true] = 3 }, {}
    for letter in string.gmatch("qwertyuiopasdfgh", ".") do keys[letter] = roll(9) end
    for _, card in ipairs(me.deck) do keys[card] = roll(9) end
    for _, value in pairs(keys) do sum = (sum * 3 + value) % 1009 end
    for place = 1, 300 do ties[place] = { place, place > 290 and 0 or roll(2) } end
    table.sort(ties, function(a, b) return a[2] < b[2] end)
    local text = tostring({}) .. tostring(print) .. string.format("%s", me) .. ties[150][1]
    for place = 1, #text do sum = (sum * 3 + text:byte(place)) % 1009 end
    for _ = 0, sum % 50 do turn() end
    return math.random() < 0.5 and me or foe"#;
    desk.write("s.lua", script(body));
    for (threads, folder) in [(1, "one"), (3, "three"), (3, "again")] {
        desk.ok(&format!("run s.lua --set strategy=random --games 1200 --threads {threads} --out {folder}"));
    }
    desk.assert_same_csv("one", "three");
    desk.assert_same_csv("one", "again");
    assert!(desk.rows("one/lengths.csv").len() > 40);
}

#[test]
fn a_seed_gives_the_same_games_in_every_release() {
    let row = desk_with_the_cases().matchup("skirmish.toml --games 500");
    assert_eq!([row.text("a_wins"), row.text("length_mean")], ["79", "11.526000"]);
}

#[test]
fn a_script_as_editors_save_it_plays_the_same_games() {
    let (desk, text) =
        (Desk::new(), script("turn() return choose(me, 'go', 'left', 'right') == 'left' and me or foe"));
    let in_utf_16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut rows =
        [text.clone().into_bytes(), format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), in_utf_16]
            .map(|bytes| {
                desk.write("s.lua", bytes);
                desk.matchup(&format!("s.lua {AT_RANDOM}"))
            })
            .into_iter();
    let clean = rows.next().unwrap();
    assert!(rows.all(|row| row == clean));
}

#[test]
fn results_hold_their_script_and_shards_add_up() {
    let desk = desk_with_the_cases();
    desk.ok("run pig.toml --games 300 --set sweep.rules.goal=[20,30] --out whole");
    for shard in 1..=2 {
        desk.ok(&format!(
            "run pig.toml --games 300 --set sweep.rules.goal=[20,30] --shard {shard}/2 --out s{shard}"
        ));
    }
    let told = desk.ok("replay whole --game 7");
    says(&told, &["A d6 shows", "go: roll", "has"]);
    fs::remove_file(desk.path("pig.lua")).unwrap();
    desk.ok("merge s1 s2 --out merged --quiet");
    desk.assert_same_csv("whole", "merged");
    assert_eq!(desk.ok("replay whole --game 7"), told);
    assert!(desk.column("whole/events.csv", "event").iter().all(|event| event == "bust"));
}

#[test]
fn with_sides_alike_the_headline_is_about_going_first() {
    let desk = Desk::new();
    for (wins, headline) in
        [(8, "is too big an advantage"), (5, "Going first is fair"), (2, "too big a handicap")]
    {
        desk.write("s.lua", script(&format!("turn() return roll(10) <= {wins} and me or foe")));
        says(
            &desk.ok("run s.lua --set strategy=random --games 3000"),
            &[headline, "The sides are identical"],
        );
    }
    desk.write("s.lua", script("turn() return me"));
    let without_chance = desk.ok("run s.lua --set strategy=random --games 3000");
    says(&without_chance, &["Warning: Nothing was random", "too close to call"]);
    let unlike = desk.ok("run s.lua --side standard --side 'score +1' --set strategy=random --games 100");
    assert!(!unlike.contains("identical"));
}

#[test]
fn a_sheet_takes_the_place_of_the_cards_as_designers_keep_it() {
    let (desk, sheet) = (Desk::new(), fs::read_to_string(in_project("scenarios/tollgate-set.csv")).unwrap());
    let run = |sheet: &str| {
        desk.write("cards.csv", sheet);
        desk.run(&format!("run tollgate.lua --set cards=cards.csv {AT_RANDOM} --out o"))
    };
    let games = |sheet: &str| (run(sheet).status, desk.read("o/matchups.csv"));
    assert_eq!(
        games(&sheet),
        games(&format!("My cards\n\n{}Total,,32,30,25,3,21,\n", sheet.replace("cost", "Cost")))
    );
    run(&sheet.replacen("wagon", "Wagon", 1)).failed(2, &["cards.csv", "has both \"Wagon\" and \"wagon\""]);
    run(&sheet.replacen(",1,2,0,", ",1 coin,2,0,", 1)).failed(2, &["cards.csv", "`cost`"]);
}
