//! Tests of the public Rust API, which must give the same results and errors as the program.

use evenhand::{Choice, Evenhand, Rng, Situation, Strategy, Study};

use crate::support::{Desk, says};

/// As a module, so that its own test runs with the others.
#[path = "../../examples/balance_test.rs"]
#[allow(dead_code)]
mod balance_test;

#[test]
fn a_study_gives_the_same_results_as_the_program() {
    let desk = Desk::new();
    let summary = desk.unabridged("run is-psyche-overpowered --games 2000 --set rules.opening=far --out o");
    let study = Study::load("is-psyche-overpowered").unwrap().threads(1);
    let findings = study.set("games", 2_000).unwrap().set("rules.opening", "far").unwrap().run().unwrap();
    assert_eq!(crate::support::summaries::headline(&summary), findings.answer());
    says(&summary, &findings.notes().iter().map(String::as_str).collect::<Vec<_>>());

    let rows = desk.rows("o/standings.csv");
    assert_eq!(rows.len(), findings.standings().len());
    for (row, standing) in rows.iter().zip(findings.standings()) {
        assert_eq!([row.text("side"), row.text("verdict")], [&standing.side, standing.verdict.name()]);
        assert_eq!(standing.point, [("strategy".to_owned(), row.text("strategy").to_owned())]);
        let figures =
            [("score", standing.score.value), ("par", standing.par), ("edge_low", standing.edge.low)];
        assert!(figures.iter().all(|(column, figure)| (row.number(column) - figure).abs() < 2e-6), "{row:?}");
    }
    let rows = desk.rows("o/matchups.csv");
    assert_eq!(rows.len(), findings.matchups().len());
    for (row, matchup) in rows.iter().zip(findings.matchups()) {
        let counts =
            [matchup.games, matchup.wins[0], matchup.wins[1], matchup.draws].map(|count| count as f64);
        assert_eq!(["games", "a_wins", "b_wins", "draws"].map(|column| row.number(column)), counts);
    }
    says(&findings.side("psyche").unwrap_err().to_string(), &["each of 4 settings", "`set`"]);
    says(&findings.side("psyhce").unwrap_err().to_string(), &["did you mean `psyche`?"]);
}

#[test]
fn bad_input_gives_an_error_with_its_place_and_remedy() {
    let study = Study::parse("game = 'amber'\nsides.a = {}\nsides.b = {}\nrules.shufle = [8]").unwrap();
    says(&format!("{:?}", study.run().unwrap_err()), &["scenario:4", "did you mean `shuffle`?"]);
    assert!(Study::load("no-such-file.toml").is_err());
}

/// The same as [`LIST`], whose scores never tie, so that neither draws lots.
struct HighCards;

const LIST: &str = r#"
attack = ["highest card * 10 + suit"]
defend = ["highest card * 10 + suit"]
forfeit = ["highest card * 10 + suit"]
pause = ["press"]
veto = ["agree"]
"#;

impl Strategy for HighCards {
    fn choose<'a>(&self, situation: &Situation<'a>, _: &mut Rng) -> Choice<'a> {
        let worth = |choice: &&Choice| Some(choice.fact("card")? * 10 + choice.fact("suit")?);
        let word = ["press", "agree", "fight"].into_iter().find_map(|word| situation.word(word));
        word.unwrap_or_else(|| *situation.choices().iter().max_by_key(worth).unwrap())
    }
}

#[test]
fn a_rust_strategy_plays_the_same_games_as_the_equivalent_priority_list() {
    let scenario = format!(
        "game = 'amber'\ngames = 300\nrules.shuffle = [8]\nstrategy = 'list'\n\
         sides.a.change = 'psyche +7'\nsides.b = {{}}\n[strategies.list]{LIST}"
    );
    let play = |strategy: &str| {
        let study = Study::parse(&scenario).unwrap().with_strategy("rust", HighCards);
        study.set("sides.a.strategy", strategy).unwrap().run().unwrap()
    };
    let (in_rust, as_a_list, greedy) = (play("rust"), play("list"), play("greedy"));
    assert_eq!(in_rust.matchups(), as_a_list.matchups());
    assert_ne!(in_rust.matchups(), greedy.matchups());

    let desk = Desk::with(&scenario);
    let [source, out] = ["s.toml", "o"].map(|name| desk.path(name).display().to_string());
    let program = Evenhand::new().with_strategy("rust", HighCards);
    assert_eq!(program.run(["run", &source, "--set", "sides.a.strategy=rust", "-q", "--out", &out]), 0);
    assert_eq!(desk.rows("o/matchups.csv")[0].number("a_wins"), as_a_list.matchups()[0].wins[0] as f64);
}
