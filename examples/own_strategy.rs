//! An Amber strategy written in Rust, set against a built-in list:
//!
//!     cargo run --release --example own_strategy

use std::process::ExitCode;

use evenhand::{Choice, Evenhand, Rng, Situation, Strategy};

/// Attacks in the suit in which it has the largest share of the cards. A list can't divide.
struct LargestShare;

impl Strategy for LargestShare {
    fn choose<'a>(&self, situation: &Situation<'a>, rng: &mut Rng) -> Choice<'a> {
        let attack = situation.fact("attack").unwrap_or(0);
        let worth = |choice: &Choice| {
            let fact = |name| choice.fact(name).unwrap_or(0);
            match (situation.decision(), choice.word()) {
                (_, Some("stop")) => 2 * fact("deadlocked"),
                (_, Some(word)) => {
                    i64::from(["press", "veto", "fight"].contains(&word)) - i64::from(word == "decline")
                }
                ("attack", _) => {
                    let mine = fact("my.suit.count");
                    1_000 * mine / (mine + fact("their.suit.count")) + fact("card")
                }
                ("defend", _) if fact("card") > attack => 100 - fact("card"),
                _ => 10 - fact("card"),
            }
        };
        // Ties go by lot. To take the first would favour one suit, and invent an imbalance.
        let best = situation.choices().iter().map(worth).max();
        let tied: Vec<&Choice> =
            situation.choices().iter().filter(|choice| Some(worth(choice)) == best).collect();
        *tied[rng.below(tied.len() as u32) as usize]
    }
}

fn main() -> ExitCode {
    let program = Evenhand::new().with_strategy("largest-share", LargestShare);
    let study =
        "run playtest --games 20k --set sides.brenna.strategy=largest-share --out results/own-strategy";
    program.run(study.split(' ')).into()
}
