//! The whole program, on a game that has only the core.

use std::fs;

use crate::api::Unwatched;
use crate::results::{RUN, open_finished};
use crate::study::replay::Wanted;
use crate::{Evenhand, Study, output, study};

const NIM: &str = "game = 'nim'\ngames = 100\nstarter = 'a'\nstrategies.bold.take = ['three', 'two']
sides.bold = { stones = 4, strategy = 'bold' }\nsides.meek.stones = 5";

#[test]
fn run_and_replay_play_nim() {
    let desk = tempfile::tempdir().unwrap();
    let [scenario, out] = ["nim.toml", "out"].map(|name| desk.path().join(name));
    fs::write(&scenario, NIM).unwrap();
    let command = ["run", scenario.to_str().unwrap(), "--quiet", "--out", out.to_str().unwrap()];
    assert_eq!(Evenhand::new().run(command), 0);

    // Of 9 stones they take 3, 1, 3, 1 and 1.
    let run = open_finished(&out).unwrap();
    assert_eq!(run.tallies[0].count(crate::game::Outcome::AWins), 100);
    let scenario = run.scenario(&out.join(RUN), &Default::default()).unwrap();
    let runner = &mut study::Runner::new(Some(1), &Unwatched).unwrap();
    let replay = study::replay::replay(&scenario, Some(&run), None, Wanted::Longest, runner).ok().unwrap();
    let text = output::replay::text(&replay);
    assert!(
        ["bold takes 3 of 9", "meek takes 1 of 6", "bold takes 1 of 1"].iter().all(|it| text.contains(it)),
        "{text}"
    );
}

#[test]
fn what_a_game_lacks_is_named() {
    for (key, value, lacks) in [
        ("strategy", "search", "way to look ahead"),
        ("strategy", "expert", "learned players"),
        ("strategies.bold.otherwise", "expert", "learned players"),
        ("cards", "starter-set", "card sheets"),
        ("edits.meek", "stones +1", "changes"),
    ] {
        let error =
            Study::parse(NIM).and_then(|study| study.set(key, value)?.run()).err().unwrap().to_string();
        assert!(error.contains(&format!("nim has no {lacks}")), "{error}");
    }
}
