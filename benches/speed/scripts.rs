//! Measures the overhead of running a designer's Lua script.
//!
//! Each script is played by `random`, and compared with the same text in the same Lua with none of our
//! checks.

use std::time::Instant;

use crate::compare;
use crate::measure::Bench;

/// Prints each script's speed against bare Lua, its speed-up on two threads, and its memory.
pub fn scripts(bench: &Bench) {
    for (script, games) in [
        ("tests/cases/scripts/pig.lua", 20_000),
        ("tests/cases/scripts/fifteen.lua", 50_000),
        ("tests/cases/scripts/skirmish.lua", 15_000),
        ("scenarios/amber.lua", 3_000),
    ] {
        let name = script.rsplit('/').next().unwrap();
        let on = |threads: u32, games: u32| {
            bench.run(&format!("{script} --set strategy=random --games {games}"), threads)
        };
        let text = std::fs::read_to_string(script).unwrap();
        let bare = || {
            let (lua, started) = (mlua::Lua::new(), Instant::now());
            let length: f64 = lua.load(include_str!("../peers/bare.lua")).call((&*text, games)).unwrap();
            f64::from(games) * length / started.elapsed().as_secs_f64()
        };
        let pace = |threads| on(threads, games).steps_per_second();
        compare(&format!("{name} against bare Lua"), "turns/s", || pace(1), bare);
        compare(&format!("{name}, two threads against one"), "turns/s", || pace(2), || pace(1));
        let [usual, tenfold] = [games, 10 * games].map(|games| on(2, games).megabytes);
        println!(
            "  {:<52} {usual:.0} MB; {tenfold:.0} MB",
            format!("{name}, {games} games; ten times as many")
        );
    }
}
