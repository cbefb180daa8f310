//! Feeds damaged scenarios, strategies, effects, scripts, sheets and results to their readers, none of which
//! may panic.

use std::fs;

use evenhand::fuzzing;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{in_project, shipped_scenarios};

const SCRAPS: &[&str] = &[
    "",
    "0",
    "-1",
    "7",
    "99999999999999999999",
    "1e9",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    ",",
    ";",
    ".",
    "..",
    "=",
    "\n",
    "/",
    "-",
    "+",
    "*",
    " not ",
    " if ",
    "−",
    "“",
    "é",
    "語",
    "\u{feff}",
    "\0",
    "null",
    "{suit}",
];

fn read(file: &str) -> String {
    fs::read_to_string(in_project(file)).unwrap()
}

/// Feeds `reader` the samples with a few spans cut, doubled or replaced.
fn mangle(samples: &[impl ToString], cases: u32, reader: fn(&[u8])) {
    let samples: Vec<String> = samples.iter().map(ToString::to_string).collect();
    let edit = (any::<Index>(), 0..6usize, prop::option::weighted(0.8, select(SCRAPS)));
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(
        &(select(samples), prop::collection::vec(edit, 1..4)),
        |(sample, edits)| {
            let mut bytes = sample.into_bytes();
            for (at, length, scrap) in edits {
                let start = at.index(bytes.len() + 1);
                let span = start..bytes.len().min(start + length);
                let replacement = scrap.map_or(bytes[span.clone()].repeat(2), Vec::from);
                bytes.splice(span, replacement);
            }
            reader(&bytes);
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn mangled_scenarios_cause_no_panic() {
    let built_in = shipped_scenarios().into_iter().chain(
        ["amber-as-a-script", "tollgate", "templates/amber", "templates/equilibrium"].map(String::from),
    );
    let scenarios: Vec<String> = built_in.map(|name| read(&format!("scenarios/{name}.toml"))).collect();
    mangle(&scenarios, 3_000, fuzzing::scenario);
}

#[test]
fn mangled_strategy_lines_cause_no_panic() {
    let lines = [
        "lowest card * 3 - min(bait, their.suit.high) if not (card > 4 or chance(30)) and round != 2",
        "agree if my.pocket.high >= -their.pocket.total * 2",
        "highest odds * (2 + target.wounded) - risk if named == 0",
    ];
    mangle(&lines, 1_500, fuzzing::strategy_line);
}

#[test]
fn mangled_effects_and_other_texts_cause_no_panic() {
    let texts = [
        "ally attack +2; ally defense -1; enemies wound",
        "3 times, if lead < 0: self revive; knight allies shield for 2 turns if chance(50); draw (my.hand)",
        "other allies hit_on -(min(turn, 2)) if foe.wounded == 1; self health +1; self taunt",
        "foes strike (self.attack); lead -(lead); discard 1; dispel; silence; ally morale +1 for good",
        "+3/-2",
        "5/1/0 -3",
        "2-8 10 10",
        "psyche +7; hearts -2",
        "c morale -1",
        "sides.\"a.b\".psyche=[2, 3]",
    ];
    mangle(&texts, 1_500, fuzzing::card_text);
}

#[test]
fn arbitrary_raw_calls_leave_lua_sound() {
    let mut state = 1_u64;
    let mut byte = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 56) as u8
    };
    for _ in 0..300 {
        fuzzing::raw_lua(&std::iter::repeat_with(&mut byte).take(2_000).collect::<Vec<_>>());
    }
}

#[test]
fn mangled_scripts_cause_no_panic() {
    mangle(&["scenarios/templates/duel.lua", "scenarios/amber.lua"].map(read), 600, fuzzing::script);
}

#[test]
fn mangled_sheets_cause_no_panic() {
    mangle(
        &[read("scenarios/starter-set.csv").as_str(), "sep=;\nname;stats;qty\n\"A; B\";4/2/1 +2;2\n"],
        3_000,
        fuzzing::sheet,
    );
}

#[test]
fn mangled_results_cause_no_panic() {
    let stored = ["amber", "equilibrium"].map(|game| read(&format!("tests/data/format-1/{game}/run.json")));
    mangle(&stored, 3_000, fuzzing::run_json);
}
