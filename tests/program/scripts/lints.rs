//! Slips in a script or in its cards are refused, and sound scripts that look like them are not.

use rust_xlsxwriter::Workbook;

use crate::support::{Desk, says};

const RUN: &str = "run s.lua --set strategy=random --games 4 --threads 1 --out o";
const CARDS: &str = r#"{ name = "Ant", kind = "bug", power = 1, flying = true }, { name = "Cat", kind = "pet" },
    { name = "Elm", kind = "tree", power = 3, flying = false }"#;

/// A script that runs `body`, on line 7, for each `card` of each player `p`.
fn script(cards: &str, body: &str) -> String {
    format!(
        r#"return {{
  player = {{ life = 5, deck = "hidden", hand = "own" }}, middle = {{ phase = {{ "day", "night" }} }},
  marks = {{ wounds = 0 }}, rules = {{ goal = 3, fast = false }},
  decisions = {{ go = {{ "left", "right" }} }}, events = {{ "hit" }},
  play = function(me, foe, middle)
    turn() for _, p in ipairs({{ me, foe }}) do for _, card in ipairs(p.deck) do
      {body}
    end end
    return roll(2) == 1 and me or foe
  end,
  cards = {{ {cards} }},
}}
"#
    )
}

/// A script that counts a hit for each card that passes `test`.
fn counting(cards: &str, test: &str) -> String {
    script(cards, &format!("if {test} then count(p, 'hit') end"))
}

/// The hits of one side in one game.
#[track_caller]
fn hits(desk: &Desk, flags: &str) -> f64 {
    desk.ok(&format!("{RUN} {flags}"));
    desk.rows("o/events.csv").first().map_or(0.0, |row| row.number("count") / 4.0)
}

#[test]
fn a_test_that_can_only_come_out_one_way_is_refused() {
    let desk = Desk::new();
    for (test, phrase) in [
        ("not card.power == 0", "write `not (card.power == 0)`"),
        ("not card.kind == 'pet'", "`not` applies to `card.kind` alone"),
        ("not p == me", "`not` applies to `p` alone"),
        ("card.kind == 'pet' or 'tree'", "or card.kind == 'tree'"),
        ("card.power == 1 or 2 or 3", "always true"),
        ("card.kind ~= 'pet' and 'tree'", "`'tree'` on its own"),
        ("card.kind == ('pet' or 'tree')", "is always 'pet'"),
        ("p == me or foe", "or p == foe"),
        ("turn == 3", "call it"),
        ("card.power", "write `card.power > 0`"),
        ("card['power']", "is a number"),
        ("not card.wounds", "is a number"),
        ("card.power or card.wounds > 0", "`card.power` is a number"),
        ("me.life and foe.life > 0", "`me.life` is a number"),
        ("card.kind", "is a text"),
        ("rules.goal", "is a number"),
        ("#p.hand", "is a number"),
        ("me.life % 2", "is a number"),
        ("roll(2)", "is a number"),
        ("not p.hand", "write `#p.hand`"),
        ("choose(p, 'go', 'left', 'right')", "is a text"),
        ("p.hand == 0", "write `#p.hand`"),
        ("0 < p.hand", "write `#p.hand`"),
        ("p.hand == {}", "write `#p.hand == 0`"),
        ("card.power == '1'", "without quotes"),
        ("card.kind == 0", "is a text"),
        ("card.power == true", "is a number"),
        ("card.power ~= nil", "never nil"),
        ("card.flying == nil", "never nil"),
        ("card.flying == 1", "write `if card.flying then`"),
        ("card.flying == 'yes'", "write `if card.flying then`"),
        ("card.flying ~= ''", "write `if card.flying then`"),
        ("card.flying and card.flying == 'x'", "is a flag"),
        ("tostring(card.flying) == 'TRUE'", "is a flag"),
        ("({ yes = true })[card.flying]", "[true] and [false]"),
        ("rules.fast == 0", "true or false"),
        ("card == 'Ant'", "`card.name`"),
        ("card.power == card.wounds == 0", "join two comparisons"),
        ("card.name == 'ant'", "did you mean `Ant`?"),
        ("card.kind == 'tre'", "did you mean `tree`?"),
        ("middle.phase == 'nigth'", "did you mean `night`?"),
        ("choose(p, 'go', 'left', 'right') == 'Left'", "did you mean `left`?"),
        ("card.kind == 'pet' and card.kind == 'bug'", "never true"),
        ("card.kind ~= 'pet' or card.kind ~= 'bug'", "always true"),
        ("me.life >= 1 or me.life <= 5", "always true"),
        ("me.life > me.life", "with itself"),
        ("#p.hand < 0", "never below 0"),
        ("roll(6) > 6", "from 1 to 6"),
        ("math.random() < 50", "always true"),
        ("(card.power or 1) > 0", "such as Cat"),
    ] {
        desk.write("s.lua", counting(CARDS, test));
        desk.refused(RUN, &["s.lua:7", phrase]);
    }
}

#[test]
fn a_slip_is_followed_through_variables_tables_and_functions() {
    let desk = Desk::new();
    for body in [
        "local strength = card.power if strength then end",
        "local left = 3 while left do left = left - 1 end",
        "repeat until p.hand == 0",
        "local die = roll(6) if die == 0 then end",
        "function is_over() return me.life <= 0 end if is_over then end",
        "local bonus = card.power and 1 or 0",
        "local is_alive = card.kind == 'pet' or 'tree'",
        "local function is_strong(c) return not not c.power end is_strong(card)",
        "local function says_yes(cell) return cell == 'yes' end says_yes(card.flying)",
        "local function size(pile) return #pile end if size(p.hand) then end",
        "local list = {} table.insert(list, card) if list[1].power then end",
        "local effects = { bug = function(c) if c.power then end end } effects.bug(card)",
        "local c = choose(p, 'go', p.deck, 'left') if c ~= 'left' and c.power then end",
        "if me.life > 3 then elseif me.life > 3 then end",
        "if me.life > 0 then ; end ;; if card.power then end",
    ] {
        desk.write("s.lua", script(CARDS, body));
        desk.refused(RUN, &["s.lua:7", "help:"]);
    }
}

#[test]
fn sound_lua_gets_neither_an_error_nor_a_note() {
    let desk = Desk::new();
    for body in [
        "while true do break end while 1 do break end repeat until true if false then end while turn() do break end",
        "local a, b, c = card.power or 0, card.flying and 1 or 0, card.flying and card.power or 0",
        "local word = card.kind == 'pet' and 'left' or 'right' choose(p, 'go', word, me.life ~= 1 and 'left')",
        "local own = { power = false, hand = 0, kind = 3 } if own.power or own.hand == 0 or own.kind == 3 then end",
        "local seen = {} if not seen[card.name] then seen[card.name] = 1 end if seen.power then end",
        "do local card = { flying = 'yes' } if card.flying == 'yes' or card.power then end end",
        "if card.power and card.power > 0 or p.hand and #p.hand > 0 then end",
        "if card.power ~= nil and card.power > 0 then end local x = card.power and card.power * 2 or 0",
        "if card.flying == true or card.flying == 'yes' then end",
        "local die = roll(6) if die >= 1 and die <= 3 then elseif die <= 6 then end",
        "local function top(pile) if not pile then pile = p.deck end return pile[1] end top(p.hand)",
        "local best for n = 1, 3 do if not best or n > best then best = n end end if best == nil then end",
        "local function take(n) if not n then n = 1 end return n end take(2) take(card.power)",
        "local function find(n) if n > 1 then return n end end if find(card.power) then end",
        "local LIMIT, MODE, LOUD = 10, 'a', false if LIMIT and MODE == 'b' and LOUD == 2 then end",
        "if not card.flying == rules.fast or not (card.power == 0) or (not p.hand[1]) == true then end",
        "if p.hand[1] and rules.deck_size and rules.fast and card and me.name == 'first' then end",
        "if roll(6) == 6 and roll(6) == 5 or me.life >= 0 and me.life <= 0 or roll(2) == roll(2) then end",
        "local c = choose(p, 'go', p.hand) if c then end if c == nil then end",
        "local function f(...) local a = ... if a then end end f(1) pcall(function(x) if x then end end, 1)",
        "local t = setmetatable({}, { __add = function() return false end }) if t + 1 then end",
        "local function two() return 1, nil end local a, b = two() if b then end",
        "if total then total = total + 1 else total = 0 end goto done ::done::",
        "say('if card.power then “so”') --[==[ if card.power then ]==]",
    ] {
        desk.write("s.lua", script(CARDS, body));
        let said = desk.ok(RUN);
        assert!(!said.contains("s.lua, line") && !said.contains("not checked"), "{body}\n{said}");
    }
}

#[test]
fn a_doubtful_test_gets_a_note() {
    let desk = Desk::new();
    for (body, note) in [
        ("if card.kind == 'dragon' then end", "line 7: no card's `kind` is \"dragon\""),
        ("pcall(function(c) if c.power then end end, card)", "line 7: it seems that `c.power` is a number"),
        ("while true do break say('never') end", "was not checked"),
    ] {
        desk.write("s.lua", script(CARDS, body));
        says(&desk.ok(RUN), &[note]);
    }
}

#[test]
fn the_deepest_and_longest_lua_still_runs() {
    let desk = Desk::new();
    for body in [
        format!("local x = {}1{}", "(".repeat(180), ")".repeat(180)),
        format!("local x = {}{}", "{".repeat(180), "}".repeat(180)),
        format!("{}{}", "local function f() ".repeat(90), "end ".repeat(90)),
        format!("{}{}", "if me.life > 0 then ".repeat(180), "end ".repeat(180)),
        format!("local x = 1{}", "+1".repeat(100_000)),
        format!("local x = rules.fast{}", " or rules.fast".repeat(5_000)),
    ] {
        desk.write("s.lua", script(CARDS, &body));
        assert!(!desk.ok(RUN).contains("not checked"));
    }
}

#[test]
fn a_global_that_nothing_sets_is_refused_though_a_key_has_its_name() {
    let desk = Desk::new();
    desk.write("s.lua", script(CARDS, "if power then end"));
    desk.refused(RUN, &["s.lua:7", "`power` has no value here"]);
}

#[test]
fn an_error_in_what_the_script_returns_points_at_its_own_line() {
    let desk = Desk::new();
    desk.write(
        "s.lua",
        script("{ name = 'Ant', power = 1 },\n{ power = 1.5,\nname = 'Bee' }", "local power = 1"),
    );
    desk.refused(RUN, &["s.lua:12", "whole number"]);
}

#[test]
fn results_of_a_script_that_a_lint_refuses_still_open() {
    let desk = Desk::new();
    desk.write("s.lua", counting(CARDS, "card.power ~= 99"));
    desk.ok(RUN);
    desk.write("o/run.json", desk.read("o/run.json").replace("card.power ~= 99", "card.power"));
    for command in ["report o", "diff o o", "replay o --game 0"] {
        desk.ok(command);
    }
}

#[test]
fn a_column_of_flags_is_true_and_false() {
    let desk = Desk::new();
    desk.write("s.lua", counting("", "card.flying"));
    let sheet =
        |yes: &str, no: &str| format!("name,art,flying\nCrow,c,{yes}\nToad,t,{no}\nMole,m,\nBat,b,{yes}\n");
    let pairs =
        [("TRUE", "FALSE"), ("Yes", "no"), ("X", ""), ("x", "-"), ("✔\u{fe0f}", ""), ("✓", "✗"), ("y", "0")];
    for (yes, no) in pairs {
        desk.write("cards.csv", sheet(yes, no));
        assert_eq!(hits(&desk, "--set cards=cards.csv"), 2.0, "{yes} and {no}");
    }
    assert_eq!(hits(&desk, "--set cards=cards.csv --set card.Mole.flying=true"), 3.0);
    assert_eq!(hits(&desk, "--set cards=cards.csv --set card.Bat.flying=no"), 1.0);
    desk.refused(&format!("{RUN} --set cards=cards.csv --set card.Bat.flying=2"), &["true or false"]);

    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet();
    tab.write_column(0, 0, ["name", "Crow", "Toad", "Mole"]).unwrap().write(0, 1, "Flying").unwrap();
    tab.write_column(1, 1, [true, false, false]).unwrap();
    desk.write("cards.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(hits(&desk, "--set cards=cards.xlsx"), 1.0);

    for (yes, no, phrase) in [("1", "0", "is a number"), ("yes", "maybe", "\"yes\" and \"maybe\"")] {
        desk.write("cards.csv", sheet(yes, no));
        desk.refused(&format!("{RUN} --set cards=cards.csv"), &["s.lua:7", phrase]);
    }
}

#[test]
fn the_scripts_own_cards_decide_whether_a_field_is_a_flag() {
    let desk = Desk::new();
    desk.write("s.lua", counting(CARDS, "card.flying"));
    assert_eq!(hits(&desk, ""), 1.0);
    assert_eq!(hits(&desk, "--set card.Cat.flying=true"), 2.0);
    desk.write("cards.csv", "name,flying\nCrow,1\nToad,0\nBat,1\n");
    assert_eq!(hits(&desk, "--set cards=cards.csv"), 2.0);

    desk.write("s.lua", counting("{ name = 'Ant', flying = 'yes' }", "card.flying == 'yes'"));
    desk.write("cards.csv", "name,flying\nCrow,yes\nToad,no\nBat,yes\n");
    assert_eq!(hits(&desk, "--set cards=cards.csv"), 2.0);
}

#[test]
fn a_priority_list_sees_a_flag_as_0_or_1() {
    let desk = Desk::with(
        "game = 's.lua'\ngames = 4\nstrategy = 's'\nstrategies.s.go = ['highest card.flying']\nsides = { a = {}, b = {} }",
    );
    desk.write(
        "s.lua",
        counting(CARDS, "choose(p, 'go', p.deck).name == 'Ant'").replace("\"hidden\"", "\"open\""),
    );
    desk.ok("run s.toml --out o");
    assert_eq!(desk.rows("o/events.csv")[0].number("count"), 12.0);
}

#[test]
fn tune_writes_flags_back_and_cannot_change_them() {
    let desk = Desk::new();
    let sheet = "name,power,flying,hidden\nCrow,1,TRUE,2\nToad,1,FALSE,\nBoar,3,0,\nMole,2,1,\n";
    desk.write("cards.csv", sheet);
    desk.write("s.lua", counting("", "card.flying and card.power > 0"));
    let tune = "tune s.lua --set cards=cards.csv --set rules.deck_size=2 --set strategy=random --games 40 \
        --set margin=1 --set tune.budget=0 --out t";
    assert!(desk.run(tune).status <= 1);
    assert_eq!(desk.read("t/tuned.csv"), sheet);
    desk.refused(&format!("{tune} --set tune.lock=flying"), &["neither a card nor a key that could change"]);
}

#[test]
fn a_row_with_any_cell_besides_its_name_is_a_card() {
    let desk = Desk::new();
    desk.write("s.lua", counting("", "card.points >= 0"));
    let rows = "LANDS,,\nField,1,\nMill,,-\n---,---,---\nTower,4,3\nKeep,6,5\nTotal,11,";
    desk.write("cards.csv", format!("name,price,points\n{rows}\n"));
    assert_eq!(hits(&desk, "--set cards=cards.csv"), 4.0);
}

#[test]
fn a_field_or_a_card_that_is_spelt_differently_is_refused() {
    let desk = Desk::new();
    let with_bee =
        |key: &str| counting(&format!("{CARDS},\n{{ name = 'Bee', {key} = 2 }}"), "card.power > 0");
    for (key, meant) in [("powr", "power"), ("Power", "power"), ("pwr", "power"), ("copy", "copies")] {
        desk.write("s.lua", with_bee(key));
        desk.refused(RUN, &["s.lua:13", &format!("did you mean `{meant}`?")]);
    }
    desk.write("s.lua", with_bee("price"));
    assert_eq!(hits(&desk, ""), 2.0);
    desk.refused(&format!("{RUN} --set card.Cat.powr=1"), &["did you mean `power`?"]);
    desk.refused(&format!("{RUN} --set card.cat.power=1"), &["did you mean `Cat`?"]);

    desk.write("cards.csv", "name,kind,Powr\nAnt,bug,1\n");
    desk.refused(&format!("{RUN} --set cards=cards.csv"), &["cell C1", "did you mean `power`?"]);
    desk.write("s.lua", counting("", "card.power > 0"));
    desk.write("cards.csv", "name,copies,power\nAnt,1,1\nname,copies,Power pts\nBee,1,2\n");
    desk.refused(&format!("{RUN} --set cards=cards.csv"), &["cell C3", "did you mean `power`?"]);
}

#[test]
fn a_word_processors_character_is_named() {
    let desk = Desk::new();
    for (body, name) in [
        ("say(“Hello”)", "curly quote “ (U+201C)"),
        ("say(\"Hello”)", "curly quote ”"),
        ("say(`Hello`)", "quote ` (U+0060)"),
        ("say('Hello’)", "curly quote ’"),
        ("local t = { \"a”, \"b”, \"c\" }", "curly quote ”"),
        ("say('Zoë’s') local\u{a0}x = 1", "a no-break space (U+00A0)"),
        ("\u{200b}say('a')", "an invisible character"),
        ("me.life = me.life – 1", "type - for a minus"),
        ("— a comment", "-- to begin a comment"),
        ("if me.life ≤ 0 then end", "type <="),
        ("local café = 1", "the letter é"),
        ("if me.life = 1 then say('“é”') end -- ’", "\"equal\" is =="),
    ] {
        desk.write("s.lua", script(CARDS, body));
        desk.refused(RUN, &["s.lua:7", name]);
    }
}

/// A script for three, with a fact and a `play` that has these parameters and this body.
fn for_three(fact: &str, parameters: &str, body: &str) -> String {
    format!(
        r#"return {{
  players = 3, player = {{ life = 5, hand = "own" }}, middle = {{ pot = 0 }}, decisions = {{ aim = {{ "air" }} }},
  facts = {{ lead = function(me, others, middle, option) {fact} end }},
  play = function({parameters}) turn() {body} end,
}}"#
    )
}

#[test]
fn slips_with_lists_of_players_are_refused() {
    let desk = Desk::new();
    for (body, phrase) in [
        ("if players[1].life then return end", "is a number"),
        ("if middle.pot then return end", "is a number"),
        ("if rules.players then return end", "is a number"),
        ("for _, p in ipairs(players) do if p.hand == 0 then return p end end", "write `#p.hand`"),
        ("if players == 3 then return end", "is a list of players"),
        ("if players.life == 3 then return end", "`players[1].life`"),
        ("if choose(players[1], 'aim', players) == 2 then return end", "is a player"),
        (
            "local p = choose(players[1], 'aim', players, 'air') if p ~= 'air' and p.life then return end",
            "is a number",
        ),
        ("local p = players[roll(3)] if p == players[1] or players[2] then return end", "always true"),
    ] {
        desk.write("s.lua", for_three("return 0", "players, middle", body));
        desk.refused(RUN, &["s.lua:4", phrase]);
    }
    desk.write("s.lua", for_three("return me.life - others.life", "players", ""));
    desk.refused(RUN, &["s.lua:3", "`others` is a list of players"]);
    desk.write("s.lua", for_three("return 0", "me, foe, middle", "return foe.life > 0 and me"));
    desk.refused(RUN, &["s.lua:4", "write `play = function(players, middle)`"]);
    desk.write("s.lua", for_three("return 0", "players", "").replace("players = 3,", ""));
    desk.refused(RUN, &["s.lua:4", "has no key `players`"]);
}

#[test]
fn sound_uses_of_lists_of_players_raise_no_alarm() {
    let desk = Desk::new();
    let fact = "return option == others[1] and me.life - others[1].life or middle.pot";
    for body in [
        "if players[4] then return players[4] end",
        "local p = choose(players[1], 'aim', players, 'air') if p ~= 'air' and p ~= players[1] then return p end",
        "local all = { table.unpack(players) } table.insert(all, 'air') if all[4] == 'air' then return end",
    ] {
        desk.write("s.lua", for_three(fact, "players, middle", body));
        let ran = desk.run(RUN);
        assert!(ran.status == 0 && !ran.out.contains("s.lua, line"), "{body}\n{}", ran.err);
    }
}
