//! Giving a command again must keep the warning that the players learned nothing.

use super::script;
use super::solved::WARNING;
use crate::support::{Desk, says};

/// With a script in which one word always wins, which a single game is too few to learn.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.lua", script("return choose(me, 'go', 'left', 'right') == 'left' and me or foe"));
    desk
}

#[test]
fn resuming_a_finished_run_or_rating_gives_the_same_bytes() {
    for command in ["run s.lua", "rate s.lua --set rules.deck_size=2"] {
        let desk = desk();
        let command = format!("{command} --set params.practice=1 --games 200 --out o");
        let files = || [".csv", ".html", "run.json"].map(|ending| desk.files("o", ending));
        let (summary, before) = (desk.ok(&command), files());
        says(&summary, &[WARNING]);
        assert_eq!(desk.ok(&format!("{command} --resume")), summary);
        assert!(files() == before);
    }
}

#[test]
fn retried_shards_merge_into_the_same_bytes_as_a_whole_run() {
    let desk = desk();
    let run = "run s.lua --set params.practice=1 --games 200";
    desk.ok(&format!("{run} --out whole"));
    for shard in [1, 2, 1, 2] {
        desk.ok(&format!("{run} --shard {shard}/2 --resume --out s{shard}"));
    }
    says(&desk.ok("merge s1 s2 --out merged"), &[WARNING]);
    for ending in [".csv", ".html", "run.json"] {
        assert!(desk.files("whole", ending) == desk.files("merged", ending), "{ending}");
    }
}

#[test]
fn feel_gives_no_verdict_on_games_that_have_no_turns() {
    let desk = desk();
    let summary = desk.ok("feel s.lua --set strategy=random --games 200 --no-expert --out o");
    assert!(summary.contains("\nThese games never begin a turn"), "{summary}");
    assert_eq!(desk.column("o/feel.csv", "decided_at"), [""]);
}
