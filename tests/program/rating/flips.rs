//! `diff BASELINE NEW --fail-on flipped`, as a nightly job uses it.

use super::{desk_with, row_of};
use crate::support::{Desk, says};

const RATE: &str = "rate set.csv --set strategy=greedy --set rules.hand=0 --games 20k --quiet";
const RUN: &str = "run s.toml --quiet";
const CHECK: &str = "diff baseline new --fail-on flipped";
const TWINS: &str =
    "game = 'equilibrium'\nstrategy = 'greedy'\nsides.a.team = '4/1/1'\nsides.b.team = '4/1/1'";

fn verdict(desk: &Desk, folder: &str, card: &str) -> String {
    row_of(desk.rows(&format!("{folder}/ratings.csv")), "card", card).text("verdict").to_owned()
}

fn edit(desk: &Desk, from: &str, to: &str) {
    let sheet = desk.read("set.csv");
    assert!(sheet.contains(from));
    desk.write("set.csv", sheet.replace(from, to));
}

/// So few games leave the twins `balanced` on some seeds and `unclear` on others.
#[test]
fn twins_do_not_flip_from_one_seed_to_another() {
    let desk = Desk::with(TWINS);
    desk.ok(&format!("{RUN} --games 5000 --out baseline"));
    assert_eq!(desk.column("baseline/standings.csv", "verdict"), ["balanced"; 2]);
    let mut verdicts = Vec::new();
    for seed in 2..14 {
        desk.ok(&format!("{RUN} --games 600 --seed {seed} --out new"));
        says(&desk.ok(CHECK), &["No verdict flipped"]);
        desk.ok("diff new baseline --fail-on flipped");
        verdicts.extend(desk.column("new/standings.csv", "verdict"));
    }
    assert!(
        ["balanced", "unclear"].iter().all(|wanted| verdicts.iter().any(|it| it == wanted)),
        "{verdicts:?}"
    );

    let desk = desk_with("");
    desk.ok(&format!("{RATE} --out baseline"));
    desk.ok(&format!("{RATE} --seed 2 --out new"));
    says(&desk.ok(CHECK), &["No verdict flipped"]);
}

#[test]
fn a_move_that_changes_no_verdict_passes() {
    let desk = Desk::with(TWINS);
    desk.ok(&format!("{RUN} --games 3000 --set 'edits.a=attack +1' --out baseline"));
    desk.ok(&format!("{RUN} --games 3000 --set 'edits.a=attack +4' --out new"));
    assert_eq!(desk.run("diff baseline new --fail-on moved").status, 1);
    says(&desk.ok(CHECK), &["clearly moved", "No verdict flipped"]);
}

#[test]
fn a_side_that_flips_is_named() {
    let desk = Desk::with(TWINS);
    desk.ok(&format!("{RUN} --games 3000 --out baseline"));
    desk.ok(&format!("{RUN} --games 3000 --set 'edits.a=attack +2' --out new"));
    let flips = ["a went from balanced to overpowered", "b went from balanced to underpowered"];
    let ran = desk.run(CHECK);
    says(&ran.out, &flips);
    ran.failed(1, &flips);
    desk.ok("diff baseline new");
}

#[test]
fn a_real_change_fails_every_night_until_the_baseline_is_renewed() {
    let desk = desk_with("");
    desk.ok(&format!("{RATE} --out baseline"));
    assert_eq!(verdict(&desk, "baseline", "Sun 2"), "balanced");
    edit(&desk, "Sun 2,,4,1", "Sun 2,,4,2");
    for night in 2..4 {
        desk.ok(&format!("{RATE} --seed {night} --out new"));
        let ran = desk.run(CHECK);
        says(&ran.out, &["flipped: Sun 2 went from balanced to overpowered"]);
        ran.failed(1, &["--fail-on: Sun 2 went from balanced to overpowered"]);
    }
    desk.ok(&format!("{RATE} --out baseline"));
    desk.ok(CHECK);
}

#[test]
fn a_card_that_is_in_only_one_result_is_named_and_is_no_flip() {
    // A card with no morale is in both pools, so they stay even.
    let desk = desk_with("Titan,,6,2,1,0,,,,,\n");
    desk.ok(&format!("{RATE} --out baseline"));
    edit(&desk, "Titan", "Giant");
    desk.ok(&format!("{RATE} --out new"));
    assert_eq!([verdict(&desk, "baseline", "Titan"), verdict(&desk, "new", "Giant")], ["overpowered"; 2]);
    says(&desk.ok(CHECK), &["No verdict flipped", "Added: Giant", "Removed: Titan"]);
}

#[test]
fn results_with_nothing_in_common_do_not_pass() {
    let desk = Desk::with(TWINS);
    desk.ok(&format!("{RUN} --games 100 --out baseline"));
    desk.ok("run playtest --games 100 --out new");
    desk.refused(CHECK, &["no side or card in common", "a new baseline"]);
}
