//! Tests of `evenhand cross-check`: it must find the changes that flip an answer, raise no false alarm, and
//! agree with `run`.

use std::collections::BTreeSet;

use crate::support::{Desk, Row, says};

fn of<'a>(rows: &'a [Row], change: &str) -> Vec<&'a Row> {
    rows.iter().filter(|row| row.text("change") == change).collect()
}

#[test]
fn the_verdict_on_psyche_depends_on_the_opening_range() {
    let desk = Desk::new();
    let ran = desk.run("cross-check is-psyche-overpowered --no-expert --fail-on flipped --out o");
    says(
        &ran.out,
        &[
            "With rules.opening=far, psyche is overpowered under suit-counter.",
            "With rules.opening=touching, psyche is underpowered under suit-counter.",
            "rules.may_decline=true made no difference to any game.",
        ],
    );
    let next = ran.suggestions().next().unwrap().strip_prefix("evenhand ").unwrap();
    assert_eq!(next, "run is-psyche-overpowered --set rules.opening=far");
    ran.failed(1, &["--fail-on", "rules.opening=far"]);

    let rows = desk.rows("o/cross-check.csv");
    let far = of(&rows, "rules.opening=far");
    let holds: Vec<_> = far.iter().map(|row| (row.text("strategy"), row.text("holds"))).collect();
    assert_eq!((holds.len(), holds[3]), (4, ("suit-counter", "no")));
    assert!(of(&rows, "rules.may_decline=true").iter().all(|row| row.text("came_into_play") == "no"));
    assert!(of(&rows, "rules.free_range=true").iter().any(|row| row.text("came_into_play") == "yes"));
    // The sweep has it already.
    assert!(of(&rows, "strategy=greedy").is_empty());
    assert!(far[3].number("games") < 100_000.0, "a clear verdict needs few games");
}

/// By symmetry every true edge is 0, and with no margin any flip is a false alarm.
#[test]
fn equal_sides_never_flip_however_many_changes_are_tried() {
    let desk = Desk::new();
    let mirror =
        "cross-check equilibrium --side 4/1/1 --side 4/1/1 --set decided=0 --no-expert --fail-on flipped";
    for seed in 1..=10 {
        desk.ok(&format!("{mirror} --games 2500 --seed {seed} --set margin=0"));
    }
    says(
        &desk.ok(&format!("{mirror},unclear")),
        &["The answer holds under every change that made a difference to the games."],
    );
}

#[test]
fn each_row_matches_a_run_with_that_change() {
    let desk = Desk::new();
    desk.ok("cross-check light-vs-dark --games 500 --practice 50 --out o");
    let rows = desk.rows("o/cross-check.csv");
    for (change, more) in
        [("rules.wound_on=meet", ""), ("mistakes=0.05", ""), ("strategy=expert", "--set params.practice=50")]
    {
        let matchup = desk.matchup(&format!("light-vs-dark --games 500 --set {change} {more}"));
        assert_eq!(of(&rows, change)[0].text("score"), matchup.text("a_score"), "{change}");
    }
}

#[test]
fn every_kind_of_source_can_be_cross_checked() {
    let desk = Desk::with(
        "game = 'equilibrium'\nstrategy = 'cautious'\nsides.a.params.patience = 2\nsides.b.team = '5/1/0'\n\
         sides.a.team = '4/1/1'\nsweep.params.patience = [1, 3]",
    );
    let sources = [
        "s.toml",
        "starter-roster --precision 0.1",
        "starter-set --seed 2",
        "amber --side standard --side 'psyche -2' --set rules.opening=far",
        "does-pause-abuse-pay",
        "amber-strategies",
    ];
    for source in sources {
        let checked = desk.ok(&format!("cross-check {source} --games 20 --no-expert --out o"));
        assert!(!checked.contains("was not tried"), "{checked}");
        let names_its_own = ["does-pause-abuse-pay", "amber-strategies"].contains(&source);
        let changes = desk.column("o/cross-check.csv", "change");
        assert_eq!(changes.contains(&"strategy=random".to_owned()), !names_its_own, "{checked}");
    }
}

#[test]
fn an_expert_that_needs_many_trainings_is_left_out() {
    let summary = Desk::new().ok("cross-check playtest --games 20 --set sweep.rules.max_rounds=[20,30,40]");
    says(&summary, &["strategy=expert was not tried", "train 3 times"]);
}

#[test]
fn any_thread_count_gives_the_same_bytes() {
    for command in ["cross-check", "feel"] {
        let desk = Desk::new();
        for threads in [1, 3] {
            let flags = format!("--games 2500 --practice 50 --threads {threads} --out {threads}");
            desk.ok(&format!("{command} light-vs-dark {flags}"));
        }
        desk.assert_same_csv("1", "3");
        assert!(desk.files("1", ".html") == desk.files("3", ".html"));
    }
}

#[test]
fn each_alternative_ruling_can_be_set_and_changes_only_that_rule() {
    for (game, expected) in [("amber", 9), ("equilibrium", 4)] {
        let desk = Desk::new();
        desk.ok(&format!("new {game} s.toml"));
        let in_force = |flags: &str| -> Vec<(String, String)> {
            desk.ok(&format!("run s.toml --games 2 --quiet --out r {flags}"));
            let run: serde_json::Value = serde_json::from_str(&desk.read("r/run.json")).unwrap();
            serde_json::from_value(run["points"][0]["rules"].clone()).unwrap()
        };
        let usual = in_force("");
        desk.ok("cross-check s.toml --games 2 --no-expert --quiet --out o");
        let changes = desk.column("o/cross-check.csv", "change");
        let others: BTreeSet<_> = changes.iter().filter_map(|it| it.strip_prefix("rules.")).collect();
        assert_eq!(others.len(), expected);
        for ruling in others {
            let changed =
                in_force(&format!("--set rules.{ruling}")).into_iter().filter(|it| !usual.contains(it));
            assert_eq!(changed.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>(), [ruling]);
        }
    }
}
