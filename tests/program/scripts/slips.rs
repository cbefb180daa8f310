//! Scripts that plain Lua would silently misread. Each gets the right result, or an error that names its line.

use std::fs;

use super::{AT_RANDOM, script};
use crate::support::{Desk, in_project, says};

/// How often each side counted the script's one event, in each of the 400 games of [`AT_RANDOM`].
fn counts_per_game(desk: &Desk, arguments: &str) -> Vec<f64> {
    desk.ok(&format!("run {arguments} {AT_RANDOM} --out o"));
    desk.rows("o/events.csv").iter().map(|row| row.number("count") / 400.0).collect()
}

/// What the two sides count in all, in each game of a script whose `play` is `body`.
fn count_of(body: &str) -> f64 {
    let desk = Desk::new();
    desk.write("s.lua", script(body));
    counts_per_game(&desk, "s.lua").iter().sum()
}

#[test]
fn each_case_gives_what_is_right() {
    let (desk, folder) = (Desk::new(), in_project("tests/cases/slips"));
    for file in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        desk.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let cases: toml::Table = desk.read("cases.toml").parse().unwrap();
    for (name, right) in cases {
        let sheet = format!("{name}.csv");
        let cards = if desk.path(&sheet).exists() { format!("--set cards={sheet}") } else { String::new() };
        let arguments = format!("{name}.lua {cards}");
        if let Some(hits) = right.get("hit") {
            assert_eq!(counts_per_game(&desk, &arguments), [hits.as_integer().unwrap() as f64; 2], "{name}");
        } else if let Some(line) = right.get("refused") {
            desk.refused(&format!("run {arguments} {AT_RANDOM}"), &[&format!("{name}.lua:{line}"), "help:"]);
        } else {
            let row = desk.matchup(&format!("{arguments} --games 4000 --set params.practice=1000"));
            let score = row.number("starter_wins") / row.number("games");
            assert!((score - right["first_player"].as_float().unwrap()).abs() < 0.03, "{name}: {score}");
        }
    }
}

#[test]
fn an_unrepeatable_script_is_refused_however_few_its_games() {
    let desk = Desk::new();
    desk.write("s.lua", fs::read(in_project("tests/cases/slips/unrepeatable.lua")).unwrap());
    for seed in 1..=5 {
        desk.refused(
            &format!("run s.lua --set strategy=random --games 2 --seed {seed}"),
            &["two different games"],
        );
    }
}

#[test]
fn a_loop_visits_the_cards_that_were_there_when_it_began() {
    for (body, visits) in [
        ("for _, c in pairs(me.deck) do move(c, me.deck, me.hand) count(me, 'seen') end", 4.0),
        ("for _, c in ipairs(me.deck) do move(c, me.deck, me.deck) count(me, 'seen') end", 4.0),
        (
            "draw(me.deck, me.hand, 2) for _ in ipairs(me.hand) do draw(me.deck, me.hand) count(me, 'seen') end",
            2.0,
        ),
        (
            "local t = {} draw(me.deck, t, 3) for _, c in ipairs(t) do move(c, t, me.hand) count(me, 'seen') end",
            3.0,
        ),
        (
            "for i, c in ipairs(me.deck) do if i <= 3 then move(c, me.deck, me.hand) end end count(me, 'seen', #me.hand)",
            3.0,
        ),
        // The three Rats leave and the Troll stays, however the loop names a card's position.
        (
            "for i, c in ipairs(me.deck) do if c.power == 1 then move(me.deck[i], me.deck, me.hand) end end
            count(me, 'seen', #me.hand + 10 * me.deck[1].power)",
            43.0,
        ),
        (
            "local function take(at) table.insert(me.hand, table.remove(me.deck, at)) end
            for i, c in pairs(me.deck) do if c.power == 1 then take(i) end if #me.hand == 3 then break end end
            count(me, 'seen', #me.hand + 10 * me.deck[1].power)",
            43.0,
        ),
        (
            "for i = 1, 4 do if i == 2 then move(me.deck[i], me.deck, me.hand) break end end count(me, 'seen', #me.hand)",
            1.0,
        ),
        // A list of the script's own still works as a queue.
        (
            "local q = { me.deck[1] } for i in ipairs(q) do q[i + 1] = me.deck[i + 1] count(me, 'seen') end",
            4.0,
        ),
    ] {
        assert_eq!(count_of(body), visits, "{body}");
    }
}

#[test]
fn a_column_is_a_flag_only_where_it_can_be_one() {
    let desk = Desk::new();
    let body = "for _, c in ipairs(me.deck) do if c.flying or c.axis == 'y' then count(me, 'seen') end end";
    desk.write("s.lua", script(body));
    desk.write("cards.csv", "name,power,Flying?,axis\nAnt,1,,x\nBee,2,,y\nCat,3,,x\n");
    assert_eq!(counts_per_game(&desk, "s.lua --set cards=cards.csv").iter().sum::<f64>(), 1.0);
}

#[test]
fn no_option_and_no_count_is_dropped() {
    assert_eq!(count_of("count(me, 'seen', 0) count(foe, 'seen', 7)"), 7.0);
    assert_eq!(count_of("count(me, 'seen', choose(me, 'go', { nil, nil, 3, nil }))"), 3.0);
}

#[test]
fn each_die_and_moved_card_counts_once_toward_the_limit() {
    let desk = Desk::new();
    let body = "for _ = 1, 33000 do roll(6) move(me.deck[1], me.deck, me.deck) draw(me.deck, me.deck) count(me, 'seen') end";
    desk.write("s.lua", script(body));
    desk.ok("run s.lua --set strategy=random --games 2");
}

#[test]
fn an_ordinary_pattern_is_not_refused() {
    let body = r#"local a, _, _, d = ("Oathbound Squire, light, Combatant, 4 coins"):match("^(.-), (.-), (.-), (.*)$")
        local row = ("a long cell of text, "):rep(11) .. "last"
        local cells = { row:match(("(.-), "):rep(11) .. "(.*)") }
        local _, swaps = row:gsub("%f[%w](.-) (.-) (.-) (.-) (.-),", "")
        count(me, 'seen', #a + #d + #cells + swaps)"#;
    assert_eq!(count_of(body), f64::from(16 + 7 + 12 + 11));
}

#[test]
fn half_a_letter_can_be_said() {
    let desk = Desk::new();
    desk.write("s.lua", script("turn() say(('Éowyn'):sub(1, 1), 'rides', 3) return me"));
    says(&desk.ok("replay s.lua --game 0 --set strategy=random"), &["\u{fffd} rides 3"]);
}
