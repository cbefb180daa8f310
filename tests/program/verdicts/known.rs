//! Small inputs whose answer is known without playing, and that are easy to get confidently wrong.

use std::fs;

use crate::rating::{accused, row_of};
use crate::support::{Desk, Row, in_project, says};

const HEADER: &str = "name,kind,attack,defense,rerolls,morale,effect,trigger,copies\n";

fn desk_with(case: &str) -> Desk {
    let desk = Desk::new();
    desk.write(case, fs::read(in_project("tests/data/verdicts").join(case)).unwrap());
    desk
}

/// `set.csv`, with four Combatants that have these cells after their names, and more rows.
fn four_of(cells: &str, rows: &str) -> Desk {
    let (desk, four) = (Desk::new(), (1..=4).map(|number| format!("Soldier {number},,{cells}\n")));
    desk.write("set.csv", format!("{HEADER}{}{rows}", four.collect::<String>()));
    desk
}

fn rating(desk: &Desk, card: &str) -> Row {
    row_of(desk.rows("o/ratings.csv"), "card", card)
}

#[track_caller]
fn assert_alike([a, b]: [Row; 2], figure: &str) {
    let noise = |row: &Row| row.number(&format!("{figure}_high")) - row.number(figure);
    assert!((a.number(figure) - b.number(figure)).abs() < noise(&a).hypot(noise(&b)), "{a:?}\n{b:?}");
}

#[test]
fn a_card_is_worth_no_more_for_having_copies() {
    let desk = desk_with("copies.csv");
    desk.ok("rate copies.csv --set strategy=cautious --games 20k --out o");
    assert_alike(["Dart", "Needle"].map(|card| rating(&desk, card)), "worth");

    // Nor is a Combatant, even one that every deal has, nor in the lifts of `run`.
    let desk = Desk::new();
    desk.write("set.csv", format!("{HEADER}Ogre,,6,1,1,1,,,9\nTroll,,6,1,1,1,,,1\nImp,,3,1,1,1,,,2\n"));
    desk.write("s.toml", "game = 'equilibrium'\ncards = 'set.csv'\nrules.fielded = 4\nsides.a.combatants = 'all'\nsides.b.team = '5/1/1'");
    desk.ok("run s.toml --games 20k --out o");
    assert_alike(["Ogre", "Troll"].map(|card| row_of(desk.rows("o/cards.csv"), "card", card)), "lift");
}

#[test]
fn a_rout_comes_first_and_its_cards_are_rated_where_they_have_a_say() {
    let desk = desk_with("rout.csv");
    let rate = "rate rout.csv --set strategy=greedy --games 3000";
    let summary = desk.ok(&format!("{rate} --out o"));
    says(&summary, &["Fix the pools first: light wins 100.0%"]);
    says(&summary, &["in its own pool against itself", "Strengthen Straw man next"]);
    assert_eq!(accused(&desk, "o"), ["Paladin overpowered", "Squire underpowered", "Straw man underpowered"]);
    (1..=2).for_each(|shard| drop(desk.ok(&format!("{rate} --shard {shard}/2 --out s{shard}"))));
    desk.ok("merge s1 s2 --out merged");
    desk.assert_same_csv("o", "merged");
    says(&desk.ok("rate rout.csv --set params.practice=200 --games 1000"), &["Strengthen Straw man next"]);

    let ran = desk.run("tune rout.csv --set strategy=greedy --games 1500 --set tune.budget=0");
    assert!(ran.status == 1 && ran.out.contains("\n\nThe pools are still not even."), "{}", ran.out);
    says(&ran.out, &["Straw man -", "light wins 100.0%"]);
}

#[test]
fn no_card_is_balanced_where_the_starter_always_wins() {
    let desk = four_of("4,1,1,1,lead +10,,", "Straw man,,0,0,0,1,lead +10,,\n");
    let summary = desk.ok("rate set.csv --set strategy=greedy --games 8000 --out o");
    says(&summary, &["Fix the turn order first: the first player wins 100.0%."]);
    assert_eq!(desk.column("o/ratings.csv", "verdict"), ["unclear"; 5]);
}

#[test]
fn a_habit_of_one_list_is_named_and_gets_no_fix() {
    let desk = desk_with("twin.csv");
    let summary = desk.ok("rate twin.csv --set strategy=cautious --games 50k --out o");
    assert_eq!(
        ["verdict", "holds"].map(|it| rating(&desk, "Lucky").text(it).to_owned()),
        ["underpowered", "no"]
    );
    assert_eq!(rating(&desk, "Soldier 1").text("holds"), "yes");
    says(&summary, &["may need no fix. Lucky is too weak", "other strategies disagree", "strategy=expert"]);
    says(&desk.page_text("o/report.html"), &["with greedy", "only from a habit of one strategy"]);
    assert!(!summary.contains("evenhand tune"));
    says(
        &desk.ok("tune twin.csv --set strategy=cautious --games 50k --out t"),
        &["No edit is needed", "Lucky: other strategies disagree", "strategy=expert"],
    );
    assert_eq!(desk.read("t/tuned.csv"), desk.read("twin.csv"));
}

#[test]
fn a_habit_of_the_designers_own_list_is_named_too() {
    let desk = four_of("4,1,1,1,,,", "Sleeper,,1,1,1,1,self attack +3,declared,\n");
    desk.write("idle.toml", "declare = ['highest odds']");
    says(
        &desk.ok("rate set.csv --set strategy=idle.toml --games 5000 --out o"),
        &["may need no fix. Sleeper"],
    );
    assert_eq!(rating(&desk, "Sleeper").text("holds"), "no");
}

#[test]
fn a_drawback_that_is_only_a_choice_is_owned_up_to() {
    let desk = desk_with("drawback.csv");
    let ran = desk.run("run drawback.csv --dry-run");
    says(&ran.out, &["you may use it: this Combatant takes a wound"]);
    says(&ran.err, &["Doomed only harms its own side", "can't be trusted"]);
    says(
        &desk.ok("rate drawback.csv --set strategy=greedy --games 8000"),
        &["only while nobody takes its drawback"],
    );

    let rows = "Coward,,4,1,1,1,lead -3,,\nGift,active,,,,0,enemy attack +2; enemies heal,,\n\
                Bargain,active,,,,0,ally attack +2; ally wound,,\nBribe,active,,,,2,enemy heal,,\nAim,active,,,,0,ally hit_on -1,,\n";
    let ran = four_of("4,1,1,1,,,", rows).run("rate set.csv --set strategy=greedy --dry-run");
    says(&ran.err, &["The effect of Coward and Gift only harms"]);
}

#[test]
fn a_clause_that_ends_unused_or_misses_its_duration_gets_a_note() {
    let rows = "Lurker,,4,1,1,1,self hide,end,\nRager,,4,1,1,1,self attack +1,hurt,\n\
                Patient,,4,1,1,1,self attack +1 for 2 turns,hurt,\nEager,,4,1,1,1,self attack +1,declared,\n\
                Relic,active,,,,0,ally attack +2; ally defense +1 for good,,\n\
                Salve,active,,,,0,ally heal; ally defense +1 for good,,\n";
    let ran = four_of("4,1,1,1,,,", rows).run("rate set.csv --set strategy=greedy --dry-run");
    says(&ran.err, &["A clause of Lurker and Rager comes too late", "The duration of Relic holds only"]);
}

#[test]
fn tune_blames_no_effect_on_too_few_games() {
    let desk = four_of("4,1,1,1,,,", "Titan,,9,3,1,1,,,\n");
    let ran = desk.run("tune set.csv --set strategy=greedy --set tune.budget=1 --games 4k");
    says(&ran.out, &["Titan: no edit clearly helped, but so few games may hide a fix", "--games 40000"]);
}

#[test]
fn a_price_counts_the_effects_that_read_the_stat() {
    let desk = desk_with("stat-price.csv");
    let readers = four_of("4,1,1,1,self hits +(3 * self.rerolls - 3),always,", "");
    for (desk, sheet, card, stat) in
        [(desk, "stat-price.csv", "Bard 1", "attack"), (readers, "set.csv", "Soldier 1", "rerolls")]
    {
        desk.ok(&format!("rate {sheet} --set strategy=greedy --games 20k --out o"));
        let sides = format!("sides.a = {{ team = '{card}', change = '{stat} +1' }}\nsides.b.team = '{card}'");
        desk.write("s.toml", format!("game = 'equilibrium'\ncards = '{sheet}'\n{sides}"));
        let gain = desk.matchup("s.toml --games 20k").number("a_score") - 0.5;
        let price = row_of(desk.rows("o/prices.csv"), "stat", stat);
        assert!(gain > 0.15 && (price.number("worth") - gain).abs() < 0.025, "{gain} {price:?}");
    }
}

#[test]
fn a_mix_that_one_of_its_sides_beats_is_not_given() {
    let summary = desk_with("mix.toml").unabridged("run mix.toml --games 100");
    says(&summary, &["can't tell which sides players should pick", "may beat the best picks so far"]);
    assert!(!summary.contains("who want to win"));

    let (desk, run) = (Desk::new(), "run equilibrium --side 6/1/1 --side 5/1/1 --side 4/1/1 --games");
    let few = desk.unabridged(&format!("{run} 20")).replace('\n', " ");
    let games =
        few.split("To tell takes about ").nth(1).expect(&few).split(' ').next().unwrap().replace(',', "");
    says(&desk.ok(&format!("{run} {games}")), &["6/1/1 beats every other side"]);
}

#[test]
fn a_column_of_pools_is_read_only_where_it_has_no_other_word() {
    let pools = |header: &str, words: [&str; 7]| {
        let (desk, cards) =
            (Desk::new(), ('A'..).zip(words).map(|(name, word)| format!("{name},4,1,0,{word}\n")));
        desk.write("set.csv", format!("name,attack,defense,morale,{header}\n{}", cards.collect::<String>()));
        let summary = desk.ok("rate set.csv --set strategy=greedy --games 20 --out o");
        desk.ok("replay o --game 0");
        let mut pools: Vec<_> = desk
            .rows("o/ratings.csv")
            .iter()
            .map(|it| it.text("pool")[..1].to_owned() + it.text("card"))
            .collect();
        pools.sort();
        (pools.join(" "), summary)
    };
    for header in ["pool", "Faction", "side", "ALIGNMENT"] {
        let (pools, summary) = pools(header, ["light", " Light", "dark", "DARK", "both", "", "-"]);
        assert_eq!(pools, "dC dD dE dF dG lA lB lE lF lG");
        assert!(!summary.contains("were not used"), "{summary}");
    }
    let (pools, summary) = pools("faction", ["light", "elves", "dark", "dark", "both", "", ""]);
    assert_eq!(pools, "aA aB aC aD aE aF aG");
    says(&summary, &["`faction` is not read", "`light`, `dark` or `both`"]);

    let desk = Desk::new();
    desk.write("set.csv", "name,attack,defense,morale,side,pool\nA,4,1,2,dark,light\n");
    desk.refused("rate set.csv", &["puts `A` in another pool"]);
    desk.write("set.csv", "name,attack,defense,morale,side\nA,4,1,2,dark\nB,4,1,-2,dark\n");
    says(&desk.ok("run set.csv --games 10"), &["The morale of A scores for the opponent"]);
}

#[test]
fn an_edit_that_moves_nothing_is_not_made() {
    // Doom's only number is in a clause that never applies.
    let blanks: String = (1..=11).map(|number| format!("Blank {number},active,,,,0,,,\n")).collect();
    let desk =
        four_of("4,1,1,1,,,", &format!("Doom,active,,,,0,enemy wound; lead +1 if turn > 500,,\n{blanks}"));
    assert_eq!(desk.run("tune set.csv --set strategy=greedy --games 15k --out t").status, 1);
    assert_eq!(desk.read("t/tuned.csv"), desk.read("set.csv"));
}
