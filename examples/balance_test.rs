//! A designer's own test, which fails when a change to the cards unbalances the game:
//!
//!     cargo test --example balance_test
//!
//! In a project of your own, the test goes in `tests/balance.rs`, and `Study::load("duel.toml")` reads the
//! scenario from a file.

use evenhand::{Error, Study};

const DUEL: &str = r#"
game = "amber"
games = 10_000
rules.shuffle = [8]

# One is a little stronger in the mind, and the other in the arm.
sides.fiona.change = "psyche +7"
sides.gerard.change = "strength +7"
"#;

fn main() -> Result<(), Error> {
    println!("{}", Study::parse(DUEL)?.run()?.answer());
    Ok(())
}

#[test]
fn fiona_is_balanced_however_she_is_played() -> Result<(), Error> {
    for strategy in ["greedy", "suit-counter"] {
        let findings = Study::parse(DUEL)?.set("strategy", strategy)?.run()?;
        assert_eq!(findings.side("fiona")?.verdict, evenhand::Verdict::Balanced, "{}", findings.answer());
    }
    Ok(())
}
