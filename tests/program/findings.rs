//! Checks the figures in `docs/findings.md` that come from priority lists, by repeating their runs with fewer
//! games and another seed.

use crate::support::{Desk, Row};

const PAGE: &str = include_str!("../../docs/findings.md");

/// The rows of `standings.csv` and of `matchups.csv`.
fn run(arguments: &str) -> (Vec<Row>, Vec<Row>) {
    let desk = Desk::new();
    desk.ok(&format!("run {arguments} --seed 7 --out r"));
    (desk.rows("r/standings.csv"), desk.rows("r/matchups.csv"))
}

fn of<'a>(rows: &'a [Row], side: &'a str) -> impl Iterator<Item = &'a Row> {
    rows.iter().filter(move |row| row.text("side") == side)
}

fn score(rows: &[Row], side: &str) -> f64 {
    of(rows, side).next().unwrap().number("score")
}

/// The percentages that follow `lead_in` on the page must be these, give or take the shorter run's noise.
#[track_caller]
fn check(lead_in: &str, shares: &[f64], games: f64) {
    let flat = PAGE.split_whitespace().collect::<Vec<_>>().join(" ");
    let (_, rest) = flat.split_once(lead_in).expect(lead_in);
    let stated = rest.split(' ').filter_map(|word| word.split_once('%')?.0.parse::<f64>().ok());
    let stated: Vec<f64> = stated.take(shares.len()).collect();
    assert_eq!(stated.len(), shares.len());
    for (stated, share) in stated.iter().zip(shares) {
        let noise = 3.3 * (share * (1.0 - share) / games).sqrt() + 0.005;
        assert!((stated / 100.0 - share).abs() < noise, "after `{lead_in}`: {stated}%, but {share}");
    }
}

#[test]
fn the_findings_on_psyche_hold() {
    for list in ["greedy", "suit-counter"] {
        let (rows, _) = run(&format!("is-psyche-overpowered --games 8k --set strategy={list}"));
        check(
            &format!("| `{list}` |"),
            &["psyche", "strength", "warfare"].map(|side| score(&rows, side)),
            8e3,
        );
    }
    let rules = PAGE.split_once("| ruling | psyche | baseline |").unwrap().1.split("\n\n").next().unwrap();
    let rules: Vec<&str> = rules.lines().filter_map(|line| line.split('`').nth(1)).collect();
    assert_eq!(rules.len(), 9);
    for rule in rules {
        let (rows, _) = run(&format!(
            "is-psyche-overpowered --games 5k --set strategy=suit-counter --set 'rules.{rule}'"
        ));
        check(&format!("| `{rule}` |"), &[score(&rows, "psyche"), rows[0].number("par")], 5e3);
    }
}

#[test]
fn the_findings_on_pauses_and_games_without_a_winner_hold() {
    let (rows, _) = run("pause-exploit --games 4k");
    let lead_ins = [
        "`trusting` | | --- | --- | --- | | the defaults |",
        "56.4% | | `unpaid_wound",
        "| fatal, and `max_pauses = 2` |",
        "| fatal, and `max_pauses = 0` |",
    ];
    for (point, lead_in) in lead_ins.into_iter().enumerate() {
        check(lead_in, &[rows[point].number("score"), rows[point + 4].number("score")], 4e3);
    }
    let (_, trusting) = run(
        "does-pause-abuse-pay --games 4k --set sides.opponent.strategy=trusting --set 'rules={ shuffle = [8] }'",
    );
    check(
        "its win rate is only",
        &[trusting[0].number("a_score"), trusting[0].number("unfinished") / 4e3],
        4e3,
    );
    let (rows, _) = run("playtest --games 8k");
    check("deals of the eights, or", &[1.0 - rows[0].number("decided")], 8e3);
}

#[test]
fn the_findings_on_extra_cards_and_builds_hold() {
    for (card, change) in [
        ("endurance 2", "endurance +2"),
        ("endurance 10", "endurance +10"),
        ("psyche 2", "psyche +2"),
        ("psyche 10", "psyche +10"),
    ] {
        let duel = format!("amber --side '{change}' --side standard --games 5k --set strategy=suit-counter");
        let under =
            |wounds: &str| run(&format!("{duel} --set rules.unpaid_wound={wounds}")).1[0].number("a_score");
        check(&format!("| {card} |"), &["ignored", "fatal"].map(under), 5e3);
    }
    let (rows, _) = run("point-buy --games 400");
    let builds = ["6 × endurance +7", "3 × psyche +7", "psyche +7 & warfare +7 & strength +7"];
    check("nothing but hearts", &builds.map(|build| score(&rows, build)), 7_600.0);
}

#[test]
fn the_findings_on_equilibrium_hold() {
    let (rows, _) = run("stat-values --games 20k");
    for (point, line) in ["3/1/0 +2", "4/1/1 +3", "5/2/1 +3"].into_iter().enumerate() {
        let with = |side| of(&rows, side).nth(point).unwrap().number("score");
        check(&format!("| {line} |"), &["defense +1", "attack +1", "rerolls +1", "morale +1"].map(with), 2e4);
    }
    let (rows, _) = run("stat-lines --games 5k");
    check("4/3/0 wins", &[score(&rows, "4/3/0"), score(&rows, "6/1/0")], 3e4);
    let starter_wins = |row: &Row| row.number("starter_wins") / (row.number("a_wins") + row.number("b_wins"));
    let (_, games) = run("light-vs-dark --games 8k");
    check(
        "With the starter set, the first player wins",
        &[starter_wins(&games[0]), games[0].number("a_score")],
        7e3,
    );
    let (_, games) = run("equilibrium --side 4/2/1 --side 7/1/1 --games 20k");
    check("a team of 7/1/1,", &[games[0].number("a_score")], 2e4);
}
