//! Runs the scenarios in `tests/cases/`, whose answers are known from an independent implementation. Each
//! ends in lines such as `# expect a_wins 0.4..0.5`, which give the range of a mean per game. Where a case of
//! a built-in game lists `length`, every figure that it does not list must be 0.

use std::collections::HashMap;
use std::fs;

use crate::support::{Desk, in_project};

/// With one game in `fewer`, a range widens as the noise does.
fn check(folder: &str, count: usize, fewer: u32) {
    let cases: Vec<_> = fs::read_dir(in_project("tests/cases").join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "toml")
        .collect();
    assert_eq!(cases.len(), count);
    for case in cases {
        let text = fs::read_to_string(&case).unwrap();
        let desk = Desk::new();
        let asked =
            text.lines().find_map(|line| line.strip_prefix("games = ")?.replace('_', "").parse::<u32>().ok());
        let games =
            asked.filter(|_| fewer > 1).map_or(String::new(), |games| format!("--games {}", games / fewer));
        let matchup = desk.matchup(&format!("{} {games}", shlex::try_quote(case.to_str().unwrap()).unwrap()));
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
                (value - (low + high) / 2.0).abs() <= (high - low) / 2.0 * f64::from(fewer).sqrt() + 1e-6,
                "{case:?}: {figure} is {value}, not {range}"
            );
        }
        assert!(
            seen.contains_key("length") || folder == "scripts" || seen.values().all(|&value| value == 0.0),
            "{case:?}: {seen:?}"
        );
    }
}

#[test]
fn amber_cases_give_the_expected_means() {
    check("amber", 42, 1);
}

#[test]
fn equilibrium_cases_give_the_expected_means() {
    check("equilibrium", 42, 1);
}

#[test]
fn best_play_cases_give_the_expected_means() {
    check("best-play", 10, 1);
}

#[test]
fn card_cases_give_the_expected_means() {
    check("cards", 47, 1);
}

#[test]
fn more_card_cases_give_the_expected_means() {
    check("more-cards", 110, 1);
}

#[test]
fn script_cases_give_the_expected_means() {
    check("scripts", 3, 16);
}
