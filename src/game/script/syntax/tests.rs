//! The rewritten text of a script must do just what the script does as it is written.

use mlua::{Function, Lua};

use super::Code;
use crate::error::Source;

/// Bodies of `play`, each with something that the rewriting could get wrong.
const BODIES: [&str; 16] = [
    "local s = 0 for i, x in ipairs({ 5, 6, false, 8, nil, 9 }) do s = s + i i = 99 end return s",
    "local s = '' for _, _ in ipairs { 'a', 'b' } do s = s .. _ end return s",
    "local t, n = { 1 }, 0 for _, x in ipairs(t) do n = n + 1 if x < 99 then t[#t + 1] = x + 1 end end return n",
    "local n = 0 for _, x in ipairs({ 1, 2, 3 }) do if x == 2 then goto skip end n = n + x ::skip:: end return n",
    "local f = {} for i, x in ipairs({ 7, 8 }) do f[i] = function() return i + x end end return f[1]() * f[2]()",
    "for _, a in ipairs({ { 1, 2 }, { 3 } }) do for _, b in ipairs(a) do if b == 3 then return #a end end end",
    "local ipairs = pairs local n = 0 for _, x in ipairs({ a = 4 }) do n = n + x end return n",
    "local n = 0 for _, x in -- a comment\nipairs({ 1, 2 }) -- another\ndo n = n + x end return n",
    "local t, x = {}, 4 table.insert(t, x) table.insert(t, 1, 9) table.insert(t, 'z');(t)[1] = 2 return table.concat(t)",
    "local t = {} local function add() t[#t + 1] = 1 return 2 end table.insert(t, add()) return table.concat(t)",
    "local table = { insert = function(t, x) t.got = x end } local t = {} table.insert(t, 3) return t.got",
    "local a = { power = {} } local b = a a.power[1], b.power = 5, 6 return a.power",
    "local n = 0 repeat local m = n + 1 n = m until m == 900 while n > 3 do n = n - 2 end return n",
    "local u = {} u[4] = 1 local n = #u u[#u + 1] = 2 return n",
    "Card = {} function Card.power() return 3 end return Card.power()",
    "return #cards + cards[2].rank",
];

/// Runs `play` of a chunk that is called with these arguments after its globals.
fn result(text: &str, helpers: &str) -> String {
    let lua = Lua::new();
    let chunk = lua.load(text).into_function().unwrap();
    let run: Function =
        lua.load(format!("return tostring((...)(_G, {helpers}).play())")).into_function().unwrap();
    run.call(chunk).unwrap()
}

fn rewritten(script: &str) -> String {
    let code = Code::new(Source::in_memory("s.lua", script));
    code.syntax().reporting_text(script, ["ipairs", "table"].into_iter(), &["power"]).unwrap()
}

fn with_cards(body: &str) -> String {
    format!(
        "local cards = {{}}\nfor rank = 1, 3 do\n table.insert(cards, {{ rank = rank,\n }})\nend\n\
         return {{ cards = cards, events = {{ 'a',\n 'b' }}, play = function() {body} end }}"
    )
}

#[test]
fn a_rewritten_script_gives_the_same_result_on_the_same_lines() {
    let same = "function(it) return it end";
    for script in BODIES.map(with_cards) {
        let text = rewritten(&script);
        let expected = result(&format!("local _ENV = ...; {script}"), "nil");
        assert_eq!(result(&text, &[same; 3].join(", ")), expected, "{text}");
        assert_eq!(text.lines().count(), script.lines().count(), "{text}");
    }
}

#[test]
fn the_list_of_cards_is_left_out_unless_the_game_reads_it() {
    assert!(!rewritten(&with_cards("return 1")).contains("rank = rank"));
    assert!(rewritten(&with_cards("return #cards")).contains("rank = rank"));
}

#[test]
fn every_kind_of_endless_loop_reports_its_rounds() {
    for body in [
        "while true do end",
        "repeat until false",
        "for _ = 1, math.huge do end",
        "for _ in function() return 1 end do end",
        "local t = { 1 } for _, x in ipairs(t) do t[#t + 1] = x end",
        "::again:: goto again",
        "local function again() return again() end again()",
        "local t = setmetatable({}, { __index = function(t, n) return n < 99 and (t[n + 1] or t[n + 1]) end }) return t[1]",
    ] {
        let script = with_cards(&format!("return select(2, pcall(function() {body} end))"));
        let helpers =
            "function() error('noticed', 0) end, function(it) return it end, function(it) return it end";
        assert_eq!(result(&rewritten(&script), helpers), "noticed", "{body}");
    }
}
