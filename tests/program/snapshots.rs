//! Whole summaries, errors and help pages, so that any change in what users read shows up as a diff.
//!
//! The expected texts are in `snapshots/`. After a change that is meant, read the diffs and accept them with
//! `INSTA_UPDATE=always cargo test --test program snapshots`.

use crate::support::Desk;

/// Runs the commands in turn, and compares what the last one prints with the snapshot `name`. Where it writes
/// results, each number that it prints must be in one of its CSV files.
#[track_caller]
fn snapshot(desk: &Desk, name: &str, commands: &[&str]) {
    let (last, earlier) = commands.split_last().unwrap();
    for command in earlier {
        desk.ok(command);
    }
    let ran = desk.run(last);
    // A command that succeeds uses standard error only for progress and timing.
    let errors = if ran.status >= 2 { &*ran.err } else { "" };
    let text = format!("$ evenhand {last}\n{}{errors}[exit status {}]", ran.out, ran.status);
    let text = if cfg!(windows) { text.replace('\\', "/").replace("evenhand.exe", "evenhand") } else { text };
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
    if ran.out.contains("\nReport  ") {
        desk.assert_numbers_are_in_csv(&ran.out);
    }
}

/// A test for each `name: commands`, on a desk that has the files of [`desk_with_inputs`].
macro_rules! snapshots {
    ($($name:ident: $($command:literal)then+;)*) => {$(
        #[test]
        fn $name() {
            snapshot(&desk_with_inputs(), stringify!($name), &[$($command),+]);
        }
    )*};
}

fn desk_with_inputs() -> Desk {
    let desk = Desk::new();
    desk.write(
        "cards.csv",
        "name,type,attack,defense,rerolls,cost,effect,text\n\
         Ogre,Combatant,6,2,1,3,,\nKnight,Combatant,4,1,1,3,,\nArcher,Combatant,4,1,1,3,,\n\
         Monk,Combatant,4,1,1,2,,\nScout,Combatant,4,1,0,2,,\nPage,Combatant,2,0,0,1,,\n\
         Banner,Active,,,,1,ally attack +1,Give an ally +1 attack.\nWall,Active,,,,1,ally defense +1,\n\
         Cheer,Active,,,,1,ally rerolls +1,\nFeint,Active,,,,1,enemy attack -1,\n\
         Blessing,Active,,,,2,allies attack +1,\n",
    );
    desk.write(
        "small.csv",
        "name,attack,defense,rerolls,morale,text\n\
         Titan,4,2,1,2,Blocks two hits.\nKnight,4,1,1,2,\nMonk,4,1,1,2,\nArcher,4,1,1,2,\nScout,4,1,1,2,\n\
         Imp,2,1,1,-2,Small and quick.\nGhoul,4,1,1,-2,\nWitch,4,1,1,-2,\nWolf,4,1,1,-2,\nShade,4,1,1,-2,\n",
    );
    desk.write("new.csv", "name,type,attack,defense,rerolls\nDragon,Combatant,6,3,2\n");
    desk.write(
        "bad.csv",
        "name,type,attack,defense,effect\nOgre,Combatant,six,2,\nWall,Active,,,ally defence ++1\n",
    );
    desk.write("typo.toml", "game = 'amber'\n[rules]\nopenning = 'far'\n[sides.a]\n[sides.b]\n");
    desk.write("typo.lua", "return {\n  player = { life = 3 },\n  decisions = {},\n  play = function(me)\n    if me.life then return me end\n  end,\n}\n");
    desk
}

snapshots! {
    help: "--help";
    help_run: "run --help";
    help_rate: "rate --help";
    help_tune: "tune --help";
    help_diff: "diff --help";
    list: "list";
    odds: "odds 4/2/1 5/1/0";

    run_one_matchup: "run light-vs-dark --games 2000";
    run_a_sheet: "run cards.csv --games 500";
    run_a_shard: "run light-vs-dark --games 1000 --shard 1/2";
    run_stalled_sides: "run equilibrium --side 1/5/0 --side 1/6/0 --games 100";
    run_equal_sides_in_a_sweep: "run playtest --games 2000 --set 'sweep.rules.opening=[\"near\", \"far\"]'";
    run_a_question: "run is-psyche-overpowered --games 4000";
    run_a_round_robin: "run stat-lines --games 1000";
    run_a_sweep: "run house-rules --games 2000";
    run_two_stat_lines: "run equilibrium --side 4/2/1 --side 5/1/0 --games 2000";
    run_a_roster: "run starter-roster --games 500";
    run_equal_sides: "run tollgate.lua --set cards=tollgate-set --set strategy=random --games 1000";
    run_dry: "run showcase --dry-run --games 10 --threads 1 --set strategy=greedy";
    replay: "replay playtest --game 0";

    rate_a_sheet: "rate cards.csv --set strategy=greedy --games 4000";
    rate_an_expansion: "rate cards.csv --with new.csv --set strategy=greedy --games 4000";
    rate_a_script: "new script duel.lua" then "rate duel.lua --set strategy=random --games 4000";
    rate_with_too_little_training: "new script duel.lua" then "rate duel.lua --set params.practice=200 --games 1000";
    rate_two_pools: "rate starter-set --set strategy=cautious --games 10k";
    rate_amber: "rate amber --set strategy=suit-counter --games 300";
    rate_after_an_edit: "rate cards.csv --set strategy=greedy --games 4000"
        then "rate cards.csv --set strategy=greedy --games 4000 --set combatants.Ogre.defense=1 --out edited"
        // The figures of what moved are in the file that `diff` writes.
        then "diff results/cards edited --out results/cards"
        then "rate cards.csv --set strategy=greedy --games 4000 --set combatants.Ogre.defense=1";
    diff_of_ratings: "rate cards.csv --set strategy=greedy --games 4000 --out old"
        then "rate cards.csv --set strategy=greedy --games 4000 --set combatants.Page.attack=9 --set combatants.Page.defense=2 --out new"
        then "diff old new --fail-on flipped --out changes";
    tune_a_side: "tune fair-duel --games 2000";
    tune_a_sheet: "tune small.csv --set strategy=greedy --games 12k";
    tune_without_finding_an_edit: "tune cards.csv --set strategy=greedy --games 2000";
    tune_for_builders: "tune small.csv --built --set strategy=greedy --games 1000";
    meta: "meta cards.csv --set strategy=greedy --games 400";
    meta_of_two_pools: "meta starter-set --set strategy=greedy --games 1500";
    meta_unsettled: "meta starter-set --set strategy=greedy --games 400";
    meta_of_an_expansion: "meta cards.csv --with new.csv --set strategy=greedy --games 400";
    feel: "feel starter-set --set strategy=greedy --games 16k --no-expert";
    feel_of_a_sweep: "feel light-vs-dark --set sweep.rules.hand=[0,4] --games 400 --no-expert";
    cross_check_that_holds: "cross-check equilibrium --side 4/2/1 --side 5/1/0 --no-expert --games 2000";
    cross_check_that_flips: "cross-check equilibrium --side 4/2/0 --side 6/1/1 --no-expert --games 4000";
    cross_check: "cross-check is-psyche-overpowered --no-expert --games 2000";
    diff: "run playtest --games 2000" then "run playtest --games 2000 --set 'edits.brenna=warfare +10'" then "diff results/playtest";

    error_unknown_scenario: "run is-psyche-overpowerd";
    error_unknown_key: "run typo.toml";
    error_bad_value: "run playtest --set rules.opening=close";
    error_bad_sheet: "rate bad.csv";
    error_bad_script: "run typo.lua --set strategy=random";
    error_unknown_flag: "run playtest --gmaes 10";
    error_no_results: "report nowhere";
}
