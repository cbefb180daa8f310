//! Equilibrium's static [`Description`]: the names of its decisions, events and built-in priority lists, and
//! the phrases that reports use for it. Code that doesn't know the game reads these.

use std::borrow::Cow;

use super::cards::team::Team;
use super::table::sets;
use crate::game::description::built_in_lists;
use crate::game::{Conventions, Decision, Description, Move};

/// The index of each decision in [`DESCRIPTION`].
pub mod decision {
    pub const PREPARE: usize = 0;
    pub const REACT: usize = 1;
    pub const DECLARE: usize = 2;
}

/// The index of each counted event in [`DESCRIPTION`].
pub mod event {
    pub const ROLL: usize = 0;
    pub const WOUND: usize = 1;
    pub const KNOCKOUT: usize = 2;
    pub const ADVANTAGE: usize = 3;
    pub const ABILITY: usize = 4;
    pub const COUNTER: usize = 5;
    pub const WIN_MORALE: usize = 6;
    pub const WIN_KNOCKOUT: usize = 7;
}

/// The move that plays nothing, in the decisions `prepare` and `react`.
pub const PASS: Move = Move::word(0);
/// The move that names no enemy, in the decision `declare`.
pub const HOLD: Move = Move::word(0);

pub const DESCRIPTION: &Description = &Description {
    name: "equilibrium",
    conventions: Conventions::BUILT_IN,
    slowdown_factor: 1,
    decisions: Cow::Borrowed(&[
        Decision::of_moves("prepare", "play", &["pass"], &["pass"]),
        Decision::of_moves("react", "play", &["pass"], &["pass"]),
        Decision::of_moves("declare", "name an enemy", &["hold"], &["any"]),
    ]),
    groups: sets::TEAM,
    highest_index: sets::SLOTS,
    events: Cow::Borrowed(&[
        "roll",
        "wound",
        "knockout",
        "advantage",
        "ability",
        "counter",
        "win_morale",
        "win_knockout",
    ]),
    endings: &[(event::WIN_MORALE, "morale"), (event::WIN_KNOCKOUT, "a knockout")],
    length_unit: "turn",
    length_key: "max_turns",
    side_keys: Cow::Borrowed(&Team::KEYS),
    alternative_keys: &[["combatants", "team"]],
    priority_lists: built_in_lists!("equilibrium": "greedy", "morale-rush", "focus-fire", "cautious", "random"),
    best_list: "cautious",
    template: include_str!("../../../scenarios/templates/equilibrium.toml"),
    quick_rules: "",
    quick_example: "--side 4/2/1 --side 5/1/0",
    change_notation: "",
    hopeless_advice: ("nobody left standing had an attack above an enemy's defense", "rules.wound_on=meet"),
    unused_cards_note: Some((
        event::ADVANTAGE,
        "No Advantages were dealt, and each team was copies of one Combatant.",
    )),
};
