//! `expert` on games whose best play is known exactly, and what a run says when its training is cut short.

use std::fs;

use crate::support::{Desk, in_project, says};

pub(super) const WARNING: &str = "Warning: Don't trust this result: expert has not learned this game";

/// With the scripts of `tests/cases/solved` and `tests/cases/tables` on it.
fn desk() -> Desk {
    let desk = Desk::new();
    for folder in ["tests/cases/solved", "tests/cases/tables"] {
        for case in fs::read_dir(in_project(folder)).unwrap().map(Result::unwrap) {
            desk.write(case.file_name().to_str().unwrap(), fs::read(case.path()).unwrap());
        }
    }
    desk
}

/// Runs a script into the folder `o`. Its expert must pass the test, and the summary must say so in figures.
#[track_caller]
fn learned(arguments: &str, practice: u64) -> Desk {
    let desk = desk();
    let summary = desk.ok(&format!("run {arguments} --set params.practice={practice} --games 20k --out o"));
    assert!(!summary.contains("Don't trust"), "{summary}");
    says(&summary, &["expert trained on", "An exploiter gains"]);
    // "Over 99%" is a bound, and no figure.
    desk.assert_numbers_are_in_csv(&summary.replace("ver 99%", ""));
    desk
}

/// The first rows of a file must have these scores.
#[track_caller]
fn assert_scores(desk: &Desk, file: &str, exact: &[f64], tolerance: f64) {
    let rows = desk.rows(file);
    for (position, exact) in exact.iter().enumerate() {
        let seen = rows[position].number("score");
        assert!((seen - exact).abs() <= tolerance, "row {position} has {seen}, not {exact}");
    }
}

#[test]
fn the_first_player_in_kuhn_poker_has_the_true_value() {
    let desk = learned("kuhn.lua", 10_000);
    assert_scores(&desk, "o/seats.csv", &[0.5 - 1.0 / 72.0], 0.02);
    says(&desk.read("o/report.html"), &["How expert learned", "after 10,000 games"]);
}

#[test]
fn a_bell_that_was_rung_a_turn_ago_is_remembered() {
    assert_scores(&learned("echo.lua --set rules.resign=1", 4_000), "o/seats.csv", &[0.0], 0.02);
}

#[test]
fn tic_tac_toe_is_a_draw() {
    let desk = learned("tic-tac-toe.lua", 60_000);
    assert_scores(&desk, "o/seats.csv", &[0.5], 0.03);
    let matchup = desk.rows("o/matchups.csv").remove(0);
    assert!(matchup.number("draws") > 0.9 * matchup.number("games"), "{matchup:?}");
}

#[test]
fn weighted_rock_paper_scissors_is_mixed_so_that_no_throw_beats_it() {
    let rows = learned("rps.lua", 40_000).rows("o/events.csv");
    let share = |throw| rows.iter().find(|row| row.text("event") == throw).unwrap().number("per_game");
    let [rock, paper, scissors] = ["rock", "paper", "scissors"].map(share);
    // The points that each throw gains against this mix. Against the true mix, all three are 0.
    let gains = [50.0 * scissors - 25.0 * paper, 25.0 * rock - 5.0 * scissors, 5.0 * paper - 50.0 * rock];
    assert!(gains.iter().all(|&gain| gain < 2.0), "{gains:?} against {rock}, {paper}, {scissors}");
}

#[test]
fn the_smuggler_gets_through_as_often_as_the_best_mix_does() {
    assert_scores(&learned("smuggler.lua", 10_000), "o/seats.csv", &[0.34], 0.02);
}

#[test]
fn the_first_player_wins_at_sticks_unless_the_heap_is_a_multiple_of_four() {
    for (sticks, exact) in [(13, 1.0), (12, 0.0)] {
        let desk = learned(&format!("sticks.lua --set rules.sticks={sticks}"), 6_000);
        assert_scores(&desk, "o/seats.csv", &[exact], 0.02);
    }
}

#[test]
fn a_team_agrees_on_a_signal() {
    // One member may hit on a signal late. In a short training, that counts as still improving.
    assert_scores(&learned("signal.lua", 160_000), "o/standings.csv", &[1.0], 0.05);
}

#[test]
fn a_team_finds_a_win_that_random_moves_never_reach() {
    assert_scores(&learned("vigil.lua", 10_000), "o/standings.csv", &[1.0], 0.05);
}

#[test]
fn a_game_whose_only_win_is_never_found_is_not_called_too_hard() {
    let desk = desk();
    // The safe opens to one code in 9^12, which a player who knew it would type every time.
    desk.write(
        "safe.lua",
        "return { players = 1, cooperative = true, decisions = { key = { 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i' } },
           play = function(players)
             local typed = ''
             for _ = 1, 12 do
               turn()
               typed = typed .. choose(players[1], 'key', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i')
             end
             return typed == 'hedgebadfaci'
           end }",
    );
    let summary = desk.ok("run safe.lua --set params.practice=500 --games 1000 --out o");
    assert!(summary.starts_with(WARNING), "{summary}");
    says(&summary, &["either nobody can or it has not found the way"]);
    assert_eq!(desk.column("o/standings.csv", "verdict"), ["unclear"]);
}

#[test]
fn a_climber_nears_the_best_chance_of_the_summit() {
    assert_scores(&learned("summit.lua", 30_000), "o/standings.csv", &[0.6986], 0.03);
}

#[test]
fn the_weakest_of_three_duellists_fires_in_the_air() {
    assert_scores(&learned("truel.lua", 10_000), "o/seats.csv", &[0.3391, 0.5209, 0.1400], 0.03);
}

#[test]
fn a_training_that_is_cut_short_gives_no_verdict() {
    let desk = desk();
    let run = "run echo.lua --set rules.resign=1 --set params.practice=5 --games 4000 --out o";
    let summary = desk.ok(&format!("{run} --fail-on overpowered,underpowered,balanced,stalled"));
    assert!(summary.starts_with(WARNING), "{summary}");
    says(&summary, &["There is no verdict", "Raise params.practice", "Follow the warning above"]);
    desk.assert_numbers_are_in_csv(&summary);
    for file in ["o/seats.csv", "o/standings.csv"] {
        assert!(desk.column(file, "verdict").iter().all(|verdict| verdict == "unclear"), "{file}");
    }
    assert_eq!(desk.run(&format!("{run} --fail-on unclear")).status, 1);
    for command in ["report o", "diff o o"] {
        assert!(desk.ok(command).starts_with(WARNING), "{command}");
    }
    let study = evenhand::Study::load(desk.path("echo.lua")).unwrap();
    let findings = study.set("params.practice", 5).unwrap().set("games", 400).unwrap().run().unwrap();
    assert!(findings.seats().iter().all(|seat| seat.verdict == evenhand::Verdict::Unclear));
    says(findings.answer(), &["There is no verdict"]);
}

#[test]
fn each_setting_of_a_sweep_rests_on_its_own_training() {
    let desk = desk();
    let summary = desk.ok("run echo.lua --set 'sweep.params.practice=[5, 4000]' --games 4000 --out o");
    assert!(summary.starts_with("Warning: Don't trust the result at params.practice = 5:"), "{summary}");
    assert_eq!(desk.column("o/seats.csv", "verdict"), ["unclear", "unclear", "underpowered", "overpowered"]);
}

#[test]
fn threads_and_stored_players_change_no_byte() {
    let desk = desk();
    let files = |threads: u32, out: &str| {
        desk.ok(&format!(
            "run kuhn.lua --set params.practice=500 --games 400 --threads {threads} --out {out}"
        ));
        [".csv", "report.html"].map(|ending| desk.files(out, ending))
    };
    let first = files(1, "one");
    assert!(first == files(2, "two"));
    assert!(first == files(2, "one"));
}
