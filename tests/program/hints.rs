//! Tests of the commands that summaries suggest running next (hints), and of their notes on the input.

use crate::support::summaries::hints;
use crate::support::{Desk, says};

#[test]
fn following_hints_never_leads_back_to_the_same_command() {
    let starts = [
        "run equilibrium --side 9/5/0 --side 1/0/0 --games 200",
        "run equilibrium --side 1/5/0 --side 1/6/0 --games 200",
        "run amber --side standard --side standard --set rules.shuffle=[] --games 200",
        "run amber --side 'psyche +8' --side 'psyche -2; psyche -3; psyche -4; psyche -5' --games 200",
    ];
    let desk = Desk::new();
    for start in starts {
        let mut commands = vec![start.to_owned()];
        for _ in 0..3 {
            let mut next = Vec::new();
            for command in &commands {
                let summary = desk.unabridged(&format!("{command} --out o"));
                let sorted = |command: &str| {
                    let mut words = shlex::split(command).unwrap();
                    words.sort();
                    words
                };
                for hint in hints(&summary) {
                    assert_ne!(sorted(hint), sorted(command), "{summary}");
                    next.extend(
                        (hint.starts_with("run") && hint.contains("--games 200 ")).then(|| hint.to_owned()),
                    );
                }
            }
            commands = next;
        }
    }
    let summary = desk.unabridged("run equilibrium --side 9/5/0 --side 6/0/0 --games 2k --set mistakes=0.25");
    says(&summary, &["too near 0% or 100%"]);
    assert!(hints(&summary).iter().all(|hint| hint.starts_with("cross-check")), "{summary}");
}

#[test]
fn tune_accepts_the_training_games_that_rate_was_given() {
    let desk = crate::rating::desk_with("Titan,,9,3,1,2,,,,,\n");
    let summary = desk.ok("rate set.csv --set params.practice=200 --games 2k");
    says(&summary, &["evenhand tune set.csv --set params.practice=200"]);
}

#[test]
fn a_hint_keeps_the_expert_flags() {
    let desk = Desk::new();
    for flags in ["--no-expert", "--practice 20"] {
        for command in ["feel playtest --games 20", "cross-check light-vs-dark --games 20"] {
            let ran = desk.run(&format!("{command} {flags}"));
            let again =
                ran.suggestions().find(|hint| hint.starts_with(&format!("evenhand {}", &command[..4])));
            assert!(again.is_some_and(|hint| hint.ends_with(flags)), "{}", ran.out);
        }
    }
}

#[test]
fn a_hinted_edit_adds_to_the_edits_that_were_made() {
    let desk = Desk::with("game = 'equilibrium'\ngames = 50\nsides.a.team = '1/0/0'\nsides.b.team = '4/4/0'");
    let summary = desk.unabridged("run s.toml --set 'edits.a=attack +2'");
    says(&summary, &["a can never wound b", "edits.a=attack +2; attack +2"]);
    assert!(!desk.ok(hints(&summary)[0]).contains("can never wound"));
}

#[test]
fn notes_on_the_input_stay_with_the_results() {
    let desk = Desk::new();
    desk.write("set.csv", "name,attack,defense,rerolls,<art>\nA,4,1,1,x\nB,5,1,0,y\n");
    says(&desk.ok("run set.csv --games 20 --out o"), &["were not used", "<art>"]);
    desk.write("copy/run.json", desk.read("o/run.json"));
    says(&desk.ok("report copy"), &["were not used", "<art>"]);
    says(&desk.read("copy/report.html"), &["were not used", "&lt;art&gt;"]);
}
