//! Scenarios with known answers from an independent implementation. Each ends in lines such as
//! `# expect a_wins 0.4..0.5`, about means for one game. Where it lists `length`, all else must be 0.

use std::collections::HashMap;
use std::fs;

use crate::support::{Desk, in_project};

fn check(folder: &str, count: usize) {
    let cases: Vec<_> = fs::read_dir(in_project("tests/cases").join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(cases.len(), count);
    for case in cases {
        let text = fs::read_to_string(&case).unwrap();
        let desk = Desk::with(&text);
        let matchup = desk.matchup("s.toml");
        let games = matchup.number("games");
        let counts = ["a_wins", "b_wins", "draws", "unfinished", "starter_wins"];
        let mut seen: HashMap<String, f64> =
            counts.map(|name| (name.to_owned(), matchup.number(name) / games)).into();
        seen.insert("length".into(), matchup.number("length_mean"));
        for row in desk.rows("last/events.csv") {
            seen.insert(format!("{}.{}", row.text("side"), row.text("event")), row.number("count") / games);
        }
        assert!(text.contains("# expect "));
        for (figure, range) in text.lines().filter_map(|line| line.strip_prefix("# expect ")?.split_once(' '))
        {
            let (low, high) = range.split_once("..").unwrap_or((range, range));
            let [low, high]: [f64; 2] = [low, high].map(|bound| bound.parse().unwrap());
            let value = seen.remove(figure).unwrap();
            assert!(
                (low - 1e-6..=high + 1e-6).contains(&value),
                "{case:?}: {figure} is {value}, not {range}"
            );
        }
        assert!(
            seen.contains_key("length") || seen.values().all(|&value| value == 0.0),
            "{case:?}: {seen:?}"
        );
    }
}

#[test]
fn amber() {
    check("amber", 42);
}

#[test]
fn equilibrium() {
    check("equilibrium", 42);
}

#[test]
fn best_play() {
    check("best-play", 10);
}

#[test]
fn cards() {
    check("cards", 47);
}

#[test]
fn more_cards() {
    check("more-cards", 110);
}
