//! Amber's [`Description`], and constants that name its decisions, word moves and counted events. The
//! constants are positions in the description's lists, so the two must be kept in the same order.

use std::borrow::Cow;

use super::cards;
use crate::game::description::built_in_lists;
use crate::game::{Conventions, Decision, Description};

/// Positions in [`Description::decisions`].
pub mod decision {
    pub const ATTACK: usize = 0;
    pub const DEFEND: usize = 1;
    pub const FORFEIT: usize = 2;
    pub const PAUSE: usize = 3;
    pub const VETO: usize = 4;
    pub const RESUME: usize = 5;
}

/// The word moves of the `defend`, `pause`, `veto` and `resume` decisions.
pub mod word {
    use crate::game::Move;

    pub const DECLINE: Move = Move::word(0);
    pub const CALL: Move = Move::word(0);
    pub const PRESS: Move = Move::word(1);
    pub const VETO: Move = Move::word(0);
    pub const AGREE: Move = Move::word(1);
    pub const FIGHT: Move = Move::word(0);
    pub const STOP: Move = Move::word(1);
}

/// Positions in [`Description::events`].
pub mod event {
    /// The first of three attack events. Add the suit to get the event for an attack in that suit.
    pub const ATTACK: usize = 0;
    pub const REVERSAL: usize = 3;
    pub const PARRY: usize = 4;
    pub const PARTIAL_DEFEAT: usize = 5;
    pub const MAJOR_DEFEAT: usize = 6;
    pub const COMPLETE_DEFEAT: usize = 7;
    pub const FATAL_WOUND: usize = 8;
    pub const PAUSE_CALL: usize = 9;
    pub const VETO: usize = 10;
}

pub const DESCRIPTION: &Description = &Description {
    name: "amber",
    conventions: Conventions::BUILT_IN,
    slowdown_factor: 1,
    decisions: Cow::Borrowed(&[
        Decision::of_moves("attack", "attack", &[], &["any"]),
        Decision::of_moves("defend", "answer", &["decline"], &["any"]).within_one_group(),
        Decision::of_moves("forfeit", "forfeit", &[], &["lowest card"]),
        Decision::of_words("pause", &["call", "press"], &["press"]),
        Decision::of_words("veto", &["veto", "agree"], &["agree"]),
        Decision::of_words("resume", &["fight", "stop"], &["stop if deadlocked", "fight"]),
    ]),
    groups: cards::ATTACK_SUITS,
    highest_index: *cards::RANKS.end(),
    events: Cow::Borrowed(&[
        "attack_psyche",
        "attack_warfare",
        "attack_strength",
        "reversal",
        "parry",
        "partial_defeat",
        "major_defeat",
        "complete_defeat",
        "fatal_wound",
        "pause_call",
        "veto",
    ]),
    endings: &[(event::COMPLETE_DEFEAT, "a complete defeat"), (event::FATAL_WOUND, "a fatal wound")],
    length_unit: "round",
    length_key: "max_rounds",
    side_keys: Cow::Borrowed(&[
        "character",
        "psyche",
        "warfare",
        "strength",
        "endurance",
        "diamonds",
        "spades",
        "clubs",
        "hearts",
    ]),
    alternative_keys: &[
        ["psyche", "diamonds"],
        ["warfare", "spades"],
        ["strength", "clubs"],
        ["endurance", "hearts"],
    ],
    priority_lists: built_in_lists!("amber": "greedy", "reversal-fishing", "pause-abuse", "suit-counter", "heart-drain", "random"),
    best_list: "suit-counter",
    template: include_str!("../../../scenarios/templates/amber.toml"),
    quick_rules: "shuffle = [8]",
    quick_example: "--side standard --side \"psyche +7\"",
    change_notation: "\"psyche +7\" adds the 7 of psyche to the deck, and \"psyche -7\" takes it out.",
    hopeless_advice: ("decks with equal suit counts can't produce one", "rules.unpaid_wound=fatal"),
    ..Description::BLANK
};
