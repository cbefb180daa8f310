//! Tests of large pools: `rate` with too many pairs of cards to count them all, and `meta` with too many swaps
//! to try them all.

use crate::rating::desk_with;
use crate::support::says;

#[test]
fn the_clearest_pairs_are_kept_and_every_shard_keeps_the_same_ones() {
    let fillers: String =
        (0..200).map(|card| format!("Card {card},active,,,,1,ally attack +1,,,,\n")).collect();
    let desk = desk_with(&format!(
        "{fillers}Rider,,4,1,1,2,,,rider,,\nSteed,,4,1,1,2,rider allies defense +2,always,,,\n"
    ));
    let rate = "rate set.csv --set strategy=greedy --games 30k";
    says(&desk.ok(&format!("{rate} --out o")), &["Top combo Rider + Steed, +"]);
    says(&desk.page_text("o/report.html"), &["too many pairs", "10,000 pairs"]);
    let pools = desk.column("o/pairs.csv", "pool");
    let count = |pool| pools.iter().filter(|it| *it == pool).count();
    assert!((9_500..=10_000).contains(&count("light")) && count("dark") == 66, "{}", pools.len());
    assert_eq!(desk.rows("o/teams.csv")[0].text("combatants"), "Rider; Steed");

    desk.ok(&format!("{rate} --shard 1/2 --threads 1 --out a"));
    desk.ok(&format!("{rate} --shard 2/2 --out b"));
    desk.ok("merge a b --out whole");
    desk.assert_same_csv("o", "whole");
}

#[test]
fn meta_finds_the_best_card_among_more_neighbours_than_it_can_try() {
    let fillers: String = (0..300).map(|card| format!("Card {card},,4,1,1,2,,,,,\n")).collect();
    let desk = desk_with(&format!("{fillers}Titan,,6,3,1,2,,,,,\n"));
    desk.ok("meta set.csv --set strategy=greedy --set rules.hand=0 --games 300 --out o");
    let picks = desk.rows("o/picks.csv");
    let needed = picks.iter().filter(|row| row.text("verdict") == "must-pick").map(|row| row.text("card"));
    assert_eq!(needed.collect::<Vec<_>>(), ["Titan"]);
}
