//! The whole program, on a game that has only the core.

use crate::support::{Desk, says};

const NIM: &str = "game = 'nim'\ngames = 100\nstarter = 'a'\nstrategies.bold.take = ['three', 'two']
sides.bold = { stones = 4, strategy = 'bold' }\nsides.meek.stones = 5";

#[test]
fn run_and_replay_play_nim() {
    let desk = Desk::with(NIM);
    // Of 9 stones they take 3, 1, 3, 1 and 1.
    assert_eq!(desk.matchup("s.toml").number("a_wins"), 100.0);
    says(&desk.ok("replay last --longest"), &["bold takes 3 of 9", "meek takes 1 of 6", "bold takes 1 of 1"]);
}

#[test]
fn what_a_game_lacks_is_named() {
    for (setting, lacks) in [
        ("strategy=search", "way to look ahead"),
        ("strategy=expert", "learned players"),
        ("strategies.bold.otherwise=expert", "learned players"),
        ("cards=starter-set", "card sheets"),
        ("edits.meek=stones +1", "changes"),
    ] {
        Desk::with(NIM).refused(&format!("run s.toml --set '{setting}'"), &[&format!("nim has no {lacks}")]);
    }
}
