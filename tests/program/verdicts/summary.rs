//! What a summary says beyond the verdicts, and what it says that it rests on.

use crate::support::summaries::{headline, hints};
use crate::support::{Desk, says, shipped_scenarios};

#[test]
fn every_shipped_scenario_has_a_short_summary_whose_numbers_are_in_its_csv_files() {
    let desk = Desk::new();
    let of_scripts = ["tollgate --set strategy=random", "amber-as-a-script"].map(String::from);
    let sheets = ["starter-set", "starter-roster"].map(String::from);
    for name in shipped_scenarios().into_iter().chain(of_scripts).chain(sheets) {
        let summary = desk.ok(&format!("run {name} --games 100 --out o"));
        assert!(summary.lines().count() <= 30 && headline(&summary).ends_with('.'), "{summary}");
        assert!(
            summary.lines().all(|line| line.chars().count() <= 100 || line.contains("evenhand ")),
            "{summary}"
        );
        assert_eq!(summary.lines().filter(|line| line.starts_with("Next ")).count(), 1, "{summary}");
        desk.assert_numbers_are_in_csv(&summary);
        says(&desk.page_text("o/report.html"), &["This rests on ", &format!("evenhand cross-check {name}")]);
    }
    says(
        &desk.unabridged("run playtest --games 20 --set sides.brenna.strategy=random"),
        &["how greedy and random play."],
    );
}

#[test]
fn the_headline_answers_whether_a_strategy_pays() {
    let summary = Desk::new().ok("run does-pause-abuse-pay --games 2k");
    assert_eq!(headline(&summary), "No: pause-abuse wins less often than the baseline in all 12 settings.");
}

#[test]
fn pick_rates_are_given_only_where_they_are_more_than_noise() {
    // Each side beats the next in nine games of ten, so the three are picked equally often.
    let cycle = "return { player = { kind = 0 }, decisions = {}, play = function(me, foe)
        turn()
        local beats = (foe.kind - me.kind) % 3 == 1
        return (roll(10) <= 9) == beats and me or foe
    end }";
    let desk = Desk::new();
    desk.write("s.lua", cycle);
    let run = "run s.lua --side standard --side 'kind +1' --side 'kind +2' --set strategy=random";
    says(&desk.unabridged(&format!("{run} --games 3000")), &["would pick", "(33%)"]);
    let near_twins = "run equilibrium --side 5/1/1 --side 6/1/0 --side 4/1/2 --games 2k";
    for noisy in [&format!("{run} --games 20"), near_twins] {
        let summary = desk.unabridged(&format!("{noisy} --out o"));
        for text in [summary, desk.page_text("o/report.html")] {
            says(&text, &["games can't tell"]);
            assert!(!text.contains("would pick"), "{text}");
        }
    }
}

#[test]
fn the_grid_of_a_round_robin_has_the_win_rates_of_its_matchups() {
    let desk = Desk::new();
    let summary = desk.ok("run equilibrium --side 4/1/0 --side 5/2/1 --side 5/1/1 --games 500 --out o");
    let rows: Vec<Vec<&str>> = summary.lines().map(|line| line.split_whitespace().collect()).collect();
    let row =
        |name: &str| rows.iter().find(|row| row.first() == Some(&name) && row.len() == 7).expect(&summary);
    for matchup in desk.rows("o/matchups.csv") {
        let column = row("side").iter().position(|name| *name == matchup.text("b")).unwrap();
        assert_eq!(row(matchup.text("a"))[column], format!("{:.0}%", 100.0 * matchup.number("a_score")));
    }
}

#[test]
fn only_a_ranking_of_combatants_says_that_no_advantages_were_dealt() {
    let desk = Desk::new();
    says(&desk.ok("run starter-set --games 20"), &["No Advantages were dealt", "evenhand rate starter-set"]);
    assert!(!desk.ok("run starter-roster light-vs-dark --games 20").contains("Advantages"));
}

#[test]
fn draws_are_told_from_endless_games() {
    let desk = Desk::new();
    for (sides, words, label) in [
        ("--side 20/0/9 --side 21/0/9", "too few games with a winner", "stalled (draws)"),
        ("--side 1/5/0 --side 1/6/0", "too many endless games", "stalled (endless)"),
    ] {
        says(&desk.ok(&format!("run equilibrium {sides} --games 500 --out o")), &[words, label]);
        says(&desk.read("o/report.html"), &[words, label]);
        assert_eq!(desk.column("o/standings.csv", "verdict"), ["stalled", "stalled"]);
    }
}

#[test]
fn holding_is_named_where_it_drives_the_length() {
    let (desk, run) = (Desk::new(), "run equilibrium --side 4/1/1 --side 5/1/0 --games 500");
    let waiting = desk.unabridged(&format!("{run} --set strategy=cautious"));
    says(&waiting, &["within 8 turns", "Holding drives the length"]);
    let one_waits = "run equilibrium --side 4/2/1 --side 5/1/0 --games 500 --set strategy=cautious";
    for prompt in [hints(&waiting).into_iter().find(|it| it.ends_with("patience=1")).unwrap(), run, one_waits]
    {
        let summary = desk.unabridged(prompt);
        assert!(!summary.contains("Holding") && !summary.contains("within 8 turns"), "{summary}");
    }
}

#[test]
fn a_wide_sweep_names_where_each_side_does_best_and_worst() {
    let sides = "sides.a = {}\nsides.b.team = '4/1/1'\nsides.c.team = '5/1/0'";
    let sweep = "[sweep]\nsides.a.team = ['4/1/1', '3/1/0', '5/2/1']\nrules.max_turns = [1, 2, 100]";
    let summary =
        Desk::with(&format!("game = 'equilibrium'\ngames = 1000\n{sides}\n{sweep}")).ok("run s.toml");
    let of_a: Vec<&str> = summary.lines().skip_while(|line| !line.starts_with("a   ")).take(2).collect();
    says(of_a[0], &["with a.team = 5/2/1, max_turns = 100"]);
    says(of_a[1], &["with a.team = 3/1/0, max_turns = 100"]);
}

#[test]
fn long_names_that_start_alike_are_told_apart() {
    let name = "Knight of the Most Noble and Most Ancient Order of the {colour} Rose";
    let sides = format!(
        "[sides.'{name}']\neach.colour = ['Red', 'White', 'Black']\nteam = '4/1/1'\n[sides.Squire]\nteam = '4/1/0'"
    );
    let summary = Desk::with(&format!("game = 'equilibrium'\ngames = 20\n{sides}")).ok("run s.toml");
    says(&summary, &["of the Red", "of the White", "of the Black"]);
}

#[test]
fn the_strongest_and_weakest_cards_are_named_only_beyond_noise() {
    let with = |stats: [(u8, u8); 4]| {
        let card = |(name, (attack, defense))| {
            format!("{name} = {{ attack = {attack}, defense = {defense}, rerolls = 1 }}\n")
        };
        let cards: String = ["ant", "bee", "cat", "dog"].into_iter().zip(stats).map(card).collect();
        let sides = "sides.a.combatants = 'all'\nsides.b.combatants = 'all'";
        Desk::with(&format!("game = 'equilibrium'\ngames = 3000\n{sides}\n[combatants]\n{cards}"))
            .unabridged("run s.toml")
    };
    says(&with([(4, 1), (1, 0), (7, 2), (4, 1)]), &["card to be dealt is cat (+", "the worst is bee (-"]);
    says(&with([(4, 1); 4]), &["No card that was dealt stands out"]);
}

#[test]
fn a_round_robin_says_who_dominates_and_what_a_balanced_score_hides() {
    let desk = Desk::new();
    let ladder = desk.unabridged("run equilibrium --side 6/3/1 --side 5/2/1 --side 4/1/0 --games 2k");
    says(
        &ladder,
        &["6/3/1 beats every other side.", "always pick it", "5/2/1 is balanced overall, but wins"],
    );
    says(&ladder, &["against 6/3/1 and", "In 3 of 3 matchups"]);
    let twins = desk.unabridged("run equilibrium --side 5/1/1 --side 6/1/0 --side 4/1/2 --games 2k");
    says(&twins, &["No side clearly beats every other"]);
    assert!(!twins.contains("lopsided"), "{twins}");

    let decks = "--side 'warfare +10; warfare +10' --side standard --side 'warfare -9; warfare -10'";
    says(
        &desk.unabridged(&format!("run amber {decks} --games 1k")),
        &["standard is balanced overall, but wins"],
    );
}

#[test]
fn an_unclear_verdict_still_says_what_its_interval_rules_out() {
    let sides = "sides.a.team = '4/1/0'\nsides.b.team = '4/1/1'\nsides.c.team = '4/1/1'";
    let desk = Desk::with(&format!(
        "game = 'equilibrium'\nabout = 'Is a overpowered?'\nask = 'a'\npar = ['b', 'c']\ngames = 2000\n{sides}"
    ));
    desk.ok("run s.toml --out o");
    let edge = desk.rows("o/standings.csv")[0].number("edge");
    let summary = desk.ok(&format!("run s.toml --set margin={}", edge.abs()));
    assert!(
        headline(&summary).starts_with("No: a is not overpowered, and may be a little weak"),
        "{summary}"
    );
}

#[test]
fn sides_that_differ_only_in_play_win_and_lose() {
    let (desk, run) = (Desk::new(), "run playtest --games 500 --set sides.vaxalon.strategy=suit-counter");
    let summary = desk.ok(run);
    assert!(headline(&summary).starts_with("The strategy suit-counter wins against greedy."), "{summary}");
    assert!(
        !summary.contains("powered") && !desk.page_text("results/playtest/report.html").contains("powered")
    );
    for other_cause in ["'edits.vaxalon=psyche +2'", "starter=a"] {
        says(&desk.ok(&format!("{run} --set {other_cause}")), &["vaxalon is overpowered"]);
    }
}

#[test]
fn rate_tune_and_diff_have_the_same_words_for_the_pools() {
    let (desk, flags) = (Desk::new(), "showcase-set --set strategy=greedy --games 1000");
    desk.ok(&format!("rate {flags} --out a"));
    says(
        &desk.ok(&format!("rate {flags} --out b --set 'edits.dark=defense +2'")),
        &["The pools are not even"],
    );
    says(&desk.ok("diff a b --out d"), &["diff.html"]);
    let page = desk.read("d/diff.html");
    assert!(
        page.contains("<small>not even</small>") && page.contains("After: 1 card is unbalanced"),
        "{page}"
    );
    says(
        &desk.run(&format!("tune {flags} --set tune.budget=0")).out,
        &["The pools are still not even", "light wins"],
    );
}

#[test]
fn precision_counts_the_spread_between_learned_players() {
    let run = "run light-vs-dark --set sides.light.strategy=expert --set sides.light.params.practice=20";
    let desk = Desk::new();
    let summary = desk.unabridged(&format!("{run} --precision 0.02 --out o"));
    let row = desk.rows("o/matchups.csv").remove(0);
    let is_reached = row.number("a_score_high") - row.number("a_score_low") <= 0.04001;
    assert!(row.number("games") > 3_000.0 && row.number("games") < 30_000.0, "{row:?}");
    assert_eq!(
        summary.replace('\n', " ").contains("a precision of ±0.02 was not reached"),
        !is_reached,
        "{summary}"
    );
}

#[test]
fn games_without_a_winner_are_told_by_rate_and_of_an_exploiter() {
    let desk = Desk::new();
    desk.ok("rate starter-set --set strategy=greedy --games 500 --out rated");
    says(
        &desk.page_text("rated/report.html"),
        &["% of games had no winner", "The game played was Equilibrium."],
    );
    let exploiter = "--set sides.vaxalon.strategy=exploiter --set sides.vaxalon.params.practice=50";
    says(
        &desk.unabridged(&format!("run playtest {exploiter} --set rules.max_rounds=10 --games 100")),
        &["vaxalon stalls"],
    );
}
