//! The games that `evenhand new script --like GENRE` starts from.

use crate::support::{Desk, says};

const AT_RANDOM: &str = "--set strategy=random --games 60 --threads 1 --out o";

#[test]
fn each_genre_finishes_under_random_play_at_each_of_its_table_sizes() {
    for (genre, file, table_sizes) in [
        ("duel", "my-game.lua", &[][..]),
        ("creatures", "my-game.toml", &[]),
        ("deck-builder", "my-game.lua", &[2, 3]),
        ("draft", "my-game.lua", &[2, 3, 4, 5]),
        ("coop", "my-game.lua", &[1, 2, 3, 4]),
    ] {
        let desk = Desk::new();
        says(&desk.ok(&format!("new script --like {genre}")), &[&format!("evenhand run {file}")]);
        let flags = table_sizes.iter().map(|players| format!("--set rules.players={players}"));
        for flag in flags.chain([String::new()]) {
            let ran = desk.run(&format!("run {file} {AT_RANDOM} {flag}"));
            assert_eq!(ran.status, 0, "{genre} {flag}\n{}", ran.err);
            assert!(!(ran.out + &ran.err).contains("my-game.lua, line"), "{genre} has a likely slip");
            for row in desk.rows("o/matchups.csv") {
                assert_eq!(row.number("unfinished"), 0.0, "{genre} {flag}");
                assert!((4.0..=30.0).contains(&row.number("length_mean")), "{genre} {flag}");
            }
        }
    }
}

#[test]
fn a_genre_with_a_sheet_writes_three_files_or_none() {
    let desk = Desk::new();
    desk.write("games/it's.csv", "mine");
    desk.refused("new script \"games/it's.lua\" --like creatures", &["it's.csv", "exists already"]);
    assert_eq!(desk.files("games", "").into_values().collect::<Vec<_>>(), ["mine"]);

    desk.ok("new script \"games/Bo's duel.lua\" --like creatures");
    desk.ok(&format!("run \"games/Bo's duel.toml\" {AT_RANDOM}"));
    desk.refused(
        &format!("run \"games/Bo's duel.lua\" {AT_RANDOM}"),
        &["run the scenario that names the sheet"],
    );
}

#[test]
fn an_unknown_or_misplaced_genre_is_refused() {
    let desk = Desk::new();
    desk.refused("new script --like deckbuilder", &["did you mean `deck-builder`"]);
    desk.refused("new amber --like draft", &["only for a script"]);
}
