//! A script is someone else's code, and may be wrong.

use super::{AT_RANDOM, script};
use crate::support::{Desk, says};

#[track_caller]
fn refuse_each(cases: &[(&str, &str)]) {
    let desk = Desk::new();
    for (body, cause) in cases {
        desk.write("s.lua", script(body));
        desk.refused(&format!("run s.lua {AT_RANDOM} --threads 1"), &[cause, "s.lua:7", "help:"]);
    }
}

#[test]
fn a_mistake_names_its_line_and_its_remedy() {
    refuse_each(&[
        ("move(me.deck[1], me.hand, foe.hand)", "the card Rat is not in `hand`"),
        ("choose(me, 'go', 'left', 'rihgt')", "did you mean `right`?"),
        ("choose(me, 'og', 'left')", "not declared in `decisions`"),
        ("count(me, 'scene')", "not declared in `events`"),
        ("me.scroe = 1", "did you mean `score`?"),
        ("return me.deck[1].powr", "did you mean `power`?"),
        ("me.deck[1].power = 2", "is printed on the card"),
        ("return mee", "`mee` has no value here"),
        ("return me.hand[1].power", "something here has no value"),
        ("if me.score != 1 then end", "\"not equal\" is ~="),
        ("me.score = 1 / 2 choose(me, 'go', 'left', 'right')", "must be a whole number"),
        ("move(me.deck[1], me.deck, table)", "it needs a pile"),
        ("draw(me.deck, { me, foe })", "it needs a pile"),
        ("shuffle(middle)", "the whole of `middle`"),
        ("table.remove(me.deck, 1.5)", "needs a whole number as its position"),
        ("table.insert(me.hand, me.deck[1], me.deck[2], me.deck[3])", "adds one value at a time"),
        ("math.random(0.5, 2.5)", "needs one or two whole numbers"),
        ("roll(2, 6)", "roll(6) + roll(6)"),
        ("shuffle(me.deck, foe.deck)", "was given more than it takes"),
        ("count(me, 'seen', -1)", "0 or more"),
        ("choose(me, 'go', { left = true })", "not a list"),
        ("table.insert(me.deck, me.deck[1])\n\nturn()", "is in the pile `deck` twice"),
        ("foe.hand = me.deck\n\nchoose(me, 'go', 'left', 'right')", "is in two piles at once"),
        ("me.hand[3] = table.remove(me.deck)\n\nturn()", "has a gap"),
        (
            "for i = 1, #me.deck do local c = me.deck[i] if c then move(c, me.deck, me.hand) end end",
            "this loop skips cards",
        ),
        ("for _ in ipairs(me) do end", "needs a pile or a list"),
        ("table.insert(middle, me.deck[1])", "stands where a pile or a list should"),
        (
            "draw(me.deck, me.hand, 2) show(foe, me.hand[1]) if choose(me, 'go', 1, 2) == 2 then \
             me.hand[1], me.hand[2] = me.hand[2], me.hand[1] end",
            "call shuffle(pile) first",
        ),
        ("create('Rta', me.hand)", "did you mean `Rat`?"),
        ("create(me.deck[1], me.hand)", "a card's name first"),
        ("local key = 'pow' .. 'er' me.deck[1][key] = 2", "is printed on the card"),
        ("for _ in pairs({ [{}] = 1, [{}] = 2 }) do end", "no fixed order"),
    ]);
}

#[test]
fn a_script_reaches_nothing_outside() {
    let calls = [
        "io.open('s.lua')",
        "os.time()",
        "require('os')",
        "load('return 1')",
        "dofile('s.lua')",
        "debug.sethook()",
    ];
    refuse_each(&calls.map(|call| (call, "no files, clock, system or other code")));
}

#[test]
fn a_script_meets_limits_that_it_cannot_catch() {
    refuse_each(&[
        ("while true do pcall(function() while true do end end) end", "one turn goes on too long"),
        ("while true do pcall(roll, 6) end", "the limit is 100,000 choices"),
        ("pcall(string.rep, 'x', 1 << 30)", "the limit is 64 MiB"),
        (
            "pcall(function() local t = {} for n = 1, 1e9 do t[n] = ('x'):rep(999) .. n end end)",
            "the limit is 64 MiB",
        ),
        ("local function f() return 1 + f() end pcall(f)", "calls itself without end"),
        ("while true do turn() for _ = 1, 999 do create('Rat', me.hand) end end", "the limit is 10,000"),
        (
            "local t = { me.deck[1] } for n = 2, 1 << 21 do t[n] = t[1] end \
          local function f() for _, _ in ipairs(t) do f() end end pcall(f)",
            "the limit is 64 MiB",
        ),
        ("local function f() pcall(f) end f()", "calls go too deep"),
        ("pcall(string.find, ('a'):rep(200), ('a*'):rep(20) .. 'b')", "this pattern takes too long"),
    ]);
}

#[test]
fn a_turn_may_take_most_of_the_steps_that_are_allowed() {
    let desk = Desk::new();
    desk.write("s.lua", script("local x = 0 for _ = 1, 24000000 do x = x + 1 end"));
    desk.ok("replay s.lua --set strategy=random --game 0");
}

#[test]
fn a_game_that_never_ends_its_turns_is_unfinished() {
    let desk = Desk::new();
    desk.write("s.lua", script("while true do pcall(turn) end"));
    let row = desk.matchup(&format!("s.lua {AT_RANDOM}"));
    assert_eq!([row.number("unfinished"), row.number("length_mean")], [400.0, 200.0]);
}

#[test]
fn a_rare_mistake_can_be_replayed_and_leaves_earlier_results() {
    let desk = Desk::new();
    desk.write("s.lua", script("turn() return me"));
    desk.ok(&format!("run s.lua {AT_RANDOM} --out o"));
    let earlier = desk.files("o", "");
    let body = "turn() say('Rolling.') if choose(me, 'go', 'left', 'right') == 'left' and roll(40) == 17 then draw(me.deck) end";
    desk.write("s.lua", script(body));
    for players in ["strategy=random", "params.practice=500"] {
        let failed = desk.run(&format!("run s.lua --games 2000 --set {players} --out o"));
        let replay =
            failed.err.lines().find_map(|line| Some(line.split_once("evenhand ")?.1.to_owned())).unwrap();
        failed.failed(2, &["`draw` was given nil", "s.lua:7"]);
        let replayed = desk.run(&replay);
        says(&replayed.out, &["Rolling.", "go: left", "A d40 shows 17."]);
        replayed.failed(2, &["`draw` was given nil", "s.lua:7"]);
        assert!(earlier.iter().all(|(name, text)| desk.contents(&format!("o/{name}")) == *text));
    }
}
