//! Tests of Amber through the program: results that follow from its rules, such as symmetry between suits,
//! and the behaviour of its built-in priority lists.

use crate::support::{Desk, says};

const LISTS: [&str; 5] = ["greedy", "reversal-fishing", "pause-abuse", "suit-counter", "random"];

#[test]
fn decks_with_equal_suit_counts_have_no_winner_and_the_summary_says_why() {
    let desk = Desk::with(
        "game = 'amber'\ngames = 2000\n[sides.low]\npsyche = '2 2 2'\n[sides.high]\npsyche = '10 10 10'",
    );
    for list in LISTS {
        let summary = desk.ok(&format!("run s.toml --out o --set strategy={list}"));
        let row = &desk.rows("o/matchups.csv")[0];
        assert_eq!(row.number("a_wins") + row.number("b_wins"), 0.0);
        assert_eq!(desk.column("o/standings.csv", "verdict"), ["stalled", "stalled"]);
        says(&summary, &["stalled", "equal suit counts", "--set rules.unpaid_wound=fatal"]);
    }
    assert!(desk.matchup("s.toml --set rules.unpaid_wound=fatal").number("b_wins") > 1_000.0);
}

#[test]
fn psyche_and_strength_are_mirror_images() {
    let desk = Desk::new();
    for list in LISTS {
        let [first, mirrored] = [("psyche", "strength", "far"), ("strength", "psyche", "touching")].map(
            |(one, other, opening)| {
                let rules = format!("--set strategy={list} --set rules.opening={opening} --games 30k");
                let row =
                    desk.matchup(&format!("amber --side '{one} +7' --side '{other} +3; {one} -9' {rules}"));
                let attacks = desk
                    .rows("last/events.csv")
                    .into_iter()
                    .find(|row| row.text("event") == format!("attack_{one}"));
                [
                    row.number("a_score"),
                    row.number("length_mean") / 100.0,
                    attacks.unwrap().number("per_game") / 50.0,
                ]
            },
        );
        assert!(
            first.iter().zip(mirrored).all(|(a, b)| (a - b).abs() < 0.015),
            "{list}: {first:?}, {mirrored:?}"
        );
    }
}

#[test]
fn changing_a_shuffled_rank_gives_no_advantage_and_gets_a_note() {
    let desk = Desk::new();
    let score = |change| {
        desk.matchup(&format!("amber --side '{change}' --side standard --games 30k")).number("a_score")
    };
    let (eight, seven) = (score("endurance +8"), score("endurance +7"));
    assert!((0.60..0.68).contains(&eight) && (0.49..0.53).contains(&seven), "{eight}, {seven}");
    says(
        &desk.unabridged("run amber --side 'endurance +8' --side standard --games 100"),
        &["shuffled and dealt again", "rules.shuffle="],
    );
}

#[test]
fn a_deterministic_matchup_counts_as_only_two_games() {
    let decks = "[sides.a]\npsyche = '4 9 10'\nwarfare = ''\nstrength = ''\n[sides.b]\npsyche = '5'\nwarfare = ''\nstrength = ''";
    let desk = Desk::with(&format!("game = 'amber'\nrules.opening = 'far'\n{decks}"));
    says(&desk.ok("run s.toml --games 5000 --out o"), &["unclear", "Warning: Nothing was random"]);
    let (many, two) = (desk.rows("o/matchups.csv").remove(0), desk.matchup("s.toml --games 2"));
    assert_eq!(many.number("a_wins"), 5_000.0);
    assert_eq!(many.text("a_score_low"), two.text("a_score_low"));
}

#[test]
fn built_in_priority_lists_play_as_their_names_say() {
    let desk = Desk::new();
    desk.ok("run amber-strategies --games 4000 --out o");
    let events = desk.rows("o/events.csv");
    let rate = |side: &str, event: &str, of: &[&str]| {
        let count = |events_wanted: &[&str]| -> f64 {
            let rows = events
                .iter()
                .filter(|row| row.text("side") == side && events_wanted.contains(&row.text("event")));
            rows.map(|row| row.number("count")).sum()
        };
        count(&[event]) / count(of)
    };
    let attacks = ["attack_psyche", "attack_warfare", "attack_strength"];
    assert!(rate("pause-abuse", "pause_call", &attacks) > 2.0 * rate("greedy", "pause_call", &attacks));
    let answers = ["reversal", "parry", "partial_defeat"];
    assert!(rate("reversal-fishing", "reversal", &answers) > 1.2 * rate("greedy", "reversal", &answers));
    let matchups = desk.rows("o/matchups.csv");
    let score = |row: &crate::support::Row| match (row.text("a"), row.text("b")) {
        ("suit-counter", _) => Some(row.number("a_score")),
        (_, "suit-counter") => Some(1.0 - row.number("a_score")),
        _ => None,
    };
    assert_eq!(matchups.iter().filter_map(score).filter(|score| *score > 0.6).count(), 4);
}

#[test]
fn random_moves_and_chance_lines_occur_at_their_stated_rates() {
    let list = "[strategies.s]\nattack = ['highest card if chance(p)', 'lowest card if chance(50) and chance(card * 0 + 50)']\nparams.p = 1";
    let desk = Desk::with(&format!(
        "game = 'amber'\ngames = 3000\n[sides.a]\nstrategy = 's'\nparams.p = 30\nmistakes = 0.2\n[sides.b]\n{list}"
    ));
    desk.ok("run s.toml --out o");
    let lines = desk.rows("o/lines.csv");
    let shares = lines
        .iter()
        .filter(|row| row.text("side") == "a" && row.text("decision") == "attack")
        .map(|row| row.number("share"));
    let expected = [0.8 * 0.3, 0.8 * 0.7 * 0.25, 0.8 * 0.7 * 0.75, 0.2];
    assert_eq!(shares.zip(expected).filter(|(share, expected)| (share - expected).abs() < 0.01).count(), 4);
}

#[test]
fn the_last_line_of_a_long_list_is_counted_like_the_only_one() {
    let fired = |idle_lines: usize| {
        let idle = "'any if round > 999', ".repeat(idle_lines);
        let desk = Desk::with(&format!(
            "game = 'amber'\ngames = 200\nsides.a.strategy = 's'\nsides.b = {{}}\nstrategies.s.attack = [{idle}'lowest card']"
        ));
        desk.ok("run s.toml --out o");
        let lines = desk.rows("o/lines.csv");
        lines.iter().find(|row| row.text("side") == "a" && row.number("fired") > 0.0).unwrap().number("fired")
    };
    assert_eq!([fired(63), fired(64), fired(200)], [fired(0); 3]);
}

#[test]
fn heart_drain_makes_pauses_pay_where_nobody_vetoes() {
    let desk = Desk::with(include_str!("../cases/pause-exploit.toml"));
    let score = |more: &str| {
        desk.matchup(&format!("s.toml --games 2000 --set sides.pauser.strategy=heart-drain {more}"))
            .number("a_score")
    };
    assert!(score("") > 0.9 && score("--set rules.max_pauses=0") < 0.6);
}
