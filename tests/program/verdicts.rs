//! Tests of the verdicts of `run`, of how its summary words them, and of `diff`.

mod known;
mod summary;

use crate::support::summaries::{headline, hints};
use crate::support::{Desk, says};

const EQUALS: &str =
    "game = 'equilibrium'\ngames = 20000\n[sides.'equal {n}']\neach.n = '1..3'\nteam = '4/1/1 +2'\n";

#[test]
fn verdicts_tell_a_far_stronger_team_from_three_equal_ones() {
    let desk = Desk::with(&format!("{EQUALS}[sides.giant]\nteam = '8/3/1 +2'"));
    assert_eq!(headline(&desk.ok("run s.toml --out o")), "giant is overpowered. 3 sides are balanced.");
    assert_eq!(
        desk.column("o/standings.csv", "verdict"),
        ["balanced", "balanced", "balanced", "overpowered"]
    );
    assert_eq!(desk.column("o/standings.csv", "n"), ["1", "2", "3", ""]);
    assert!(desk.rows("o/standings.csv")[3].number("nash") > 0.99);
    desk.run("run s.toml --out o --fail-on overpowered,stalled").failed(1, &["giant is overpowered"]);
    desk.ok("run s.toml --out o --fail-on overpowered --set 'ask=equal 1'");
}

#[test]
fn a_lone_ranked_side_is_judged_against_one_half() {
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 5000\nagainst = 'b'\nsides.a.team = '4/2/1'\nsides.b.team = '5/1/0'",
    );
    desk.ok("run s.toml --out o");
    let [standing] = &desk.rows("o/standings.csv")[..] else { panic!() };
    assert!(standing.number("score") > 0.85);
    assert_eq!((standing.number("par"), standing.text("verdict")), (0.5, "overpowered"));
}

#[test]
fn twenty_games_give_an_unclear_verdict() {
    let desk = Desk::with(EQUALS);
    says(
        &desk.unabridged("run s.toml --games 20 --set 'edits.equal 1=morale +1' --out o"),
        &["All 3 sides are too close to call", "too few games", "--games 10000"],
    );
}

#[test]
fn a_side_on_the_margin_is_better_but_gets_no_verdict() {
    let summary = Desk::new().ok("run equilibrium --side 5/1/1 --side 4/1/1 --games 2000 --set margin=0.135");
    says(
        &summary,
        &["5/1/1 is better than 4/1/1", "Whether that is still balanced (target 36.5–63.5%) is too close"],
    );
}

#[test]
fn no_cell_is_nan_and_no_interval_empty_at_the_extremes() {
    let desk = Desk::new();
    for sides in [
        "--side 9/9/0 --side 1/0/0",
        "--side 1/0/0 --side 9/9/0",
        "--side 1/1/0 --side 1/2/0",
        "--side 9/0/9 --side 9/0/8 --set rules.hit_on=1",
    ] {
        let matchup = desk.matchup(&format!("equilibrium {sides} --games 1000"));
        assert!(desk.files("last", "").values().all(|text| !text.contains("NaN") && !text.contains(",inf")));
        let standing = desk.rows("last/standings.csv").remove(0);
        for (row, figure) in [
            (&matchup, "a_win"),
            (&matchup, "b_win"),
            (&matchup, "a_score"),
            (&standing, "score"),
            (&standing, "edge"),
        ] {
            assert!(row.number(&format!("{figure}_low")) < row.number(&format!("{figure}_high")), "{row:?}");
        }
    }
}

#[test]
fn precision_stops_early_and_says_when_the_cap_came_first() {
    let desk = Desk::with(EQUALS);
    let [stopped, sooner] =
        ["--precision 0.02", "--games 1000"].map(|flag| desk.matchup(&format!("s.toml {flag}")));
    assert_eq!(stopped.number("games"), 2_000.0);
    let [stopped, sooner] =
        [stopped, sooner].map(|row| row.number("a_score_high") - row.number("a_score_low"));
    assert!(stopped <= 0.04 && sooner > 0.04);
    says(&desk.unabridged("run s.toml --precision 0.001"), &["The limit of 20,000 games came before"]);
}

#[test]
fn a_verdict_that_differs_along_the_sweep_says_what_it_depends_on() {
    let sweep = "[sweep]\nrules.max_turns = [50, 100]\nsides.a.team = ['4/1/1', '6/2/1']";
    let desk = Desk::with(&format!(
        "game = 'equilibrium'\ngames = 5000\nask = 'a'\nsides.a = {{}}\nsides.b.team = '4/1/1'\n{sweep}"
    ));
    assert!(
        headline(&desk.ok("run s.toml")).starts_with("It depends on sides.a.team: a can be overpowered or")
    );
}

#[test]
fn every_note_gives_a_command_that_works() {
    let own = "game = 'amber'\nrules.shuffle = [8]\nsides.a.strategy = 's'\nsides.b.strategy = 'suit-counter'\nstrategies.s.attack = ['any if card > 10', 'any if card == 2']";
    let desk = Desk::with(own);
    let runs: [(&str, &[&str]); 8] = [
        (
            "s.toml --games 2000",
            &[
                "line 1 of `attack` never chose a move",
                "fell through to the default",
                "To see why a loses",
                "had no winner",
            ],
        ),
        ("playtest --games 2000 --set rules.unpaid_wound=fatal", &["going round in circles", "mistakes="]),
        ("playtest --games 2000 --set rules.max_rounds=30", &["reached `max_rounds`.", "max_rounds=150"]),
        (
            "equilibrium --side 5/1/1 --side 6/1/0 --side 3/1/1 --set against=3/1/1 --games 5000",
            &["not with 3/1/1", "par=0.5"],
        ),
        ("equilibrium --side 5/1/1 --side 4/1/1 --set margin=0.14 --precision 0.5", &["--precision 0.008"]),
        ("equilibrium --side 9/3/0 --side 4/0/0 --games 2000", &["too near 0% or 100%"]),
        ("equilibrium --side 1/1/0 --side 3/4/0 --games 200", &["can never wound"]),
        ("amber --side 'psyche +8' --side standard --games 200", &["shuffled and dealt again"]),
    ];
    for (run, phrases) in runs {
        let summary = desk.unabridged(&format!("run {run}"));
        says(&summary, phrases);
        let mut commands = hints(&summary);
        commands.retain(|command| !command.starts_with("cross-check"));
        assert!(!commands.is_empty());
        commands.iter().rev().for_each(|command| drop(desk.ok(command)));
    }
}

#[test]
fn the_summary_of_300_sides_fits_a_screen_and_the_page_5_megabytes() {
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 10\n[sides.'{a}/{d}/{r}']\neach = { a = '4..13', d = '0..2', r = '0..9' }\nteam = '{a}/{d}/{r}'",
    );
    let summary = desk.ok("run s.toml --out o");
    assert!(
        summary.lines().count() <= 30 && summary.lines().all(|line| line.chars().count() <= 100),
        "{summary}"
    );
    says(&summary, &[" more: evenhand report o --all"]);
    assert_eq!(desk.ok("report o --all").lines().filter(|line| line.contains("%   ")).count(), 300);
    assert!(desk.read("o/report.html").len() < 5_000_000);
}

#[test]
fn diff_reports_no_change_between_seeds_and_names_what_moved() {
    let desk = Desk::new();
    desk.ok("run stat-lines --games 1000 --out o");
    desk.refused("diff o", &["no earlier results"]);
    let alarms = (2..42).filter(|seed| {
        desk.ok(&format!("run stat-lines --games 1000 --seed {seed} --out o"));
        desk.run("diff o --fail-on moved").status != 0
    });
    assert!(alarms.count() <= 4);
    desk.ok("run stat-lines --games 1000 --seed 41 --set 'edits.6/1/0=defense +1' --out o");
    let ran = desk.run("diff o --fail-on moved");
    assert_eq!(ran.status, 1);
    says(&ran.out, &["6/1/0 rose by", "Changed", "defense +1"]);
    says(&desk.ok("diff o --out o"), &["diff.html"]);
    says(&desk.read("o/diff.html"), &["6/1/0 rose by", "underpowered → ", "defense +1"]);
    desk.ok("diff o --out o");
    desk.write("mine/diff.html", "mine");
    desk.refused("diff o --out mine", &["no record of writing this file"]);
}

#[test]
fn ask_finds_its_side_however_an_accent_was_typed() {
    let sides = format!("{EQUALS}[sides.'Zo\u{e9}']\nteam = '8/3/1 +2'");
    let answers = ["Zo\u{e9}", "Zoe\u{301}"].map(|ask| {
        let desk = Desk::with(&format!("ask = '{ask}'\n{sides}"));
        let run = desk.run("run s.toml --games 2000 --fail-on overpowered");
        assert_eq!(run.status, 1);
        (run.out, desk.ok("cross-check s.toml --games 2000 --no-expert --out o"))
    });
    assert_eq!(answers[0], answers[1]);
}
