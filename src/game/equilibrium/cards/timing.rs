//! The triggers that a card can have, and the windows of a turn in which they are played.
//!
//! The card reader turns a `trigger` key into a [`Timing`], and the rules offer the card when that window
//! opens. `docs/cards.md` says when each window does.

use crate::error::Error;
use crate::input::Node;

/// The values of the `trigger` key.
pub const TRIGGERS: [(&str, Timing); 14] = [
    ("start", Timing::Start),
    ("declared", Timing::Declared),
    ("rolled", Timing::Rolled),
    ("rerolled", Timing::Rerolled),
    ("wounded", Timing::Wounded),
    ("hurt", Timing::Hurt),
    ("scored", Timing::Scored),
    ("slew", Timing::Slew),
    ("dodged", Timing::Dodged),
    ("fallen", Timing::Fallen),
    ("ally_fallen", Timing::AllyFallen),
    ("end", Timing::End),
    ("advantage", Timing::Advantage),
    ("always", Timing::Always),
];

/// When a play can be made: in the window of a trigger, or else in Preparation.
///
/// The discriminants are part of the hash by which stored learned players are looked up, so keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    Declared,
    Rolled,
    Rerolled,
    Wounded,
    Scored,
    Dodged,
    Fallen,
    End,
    /// In answer to an Advantage of the opponent's, before that Advantage resolves.
    Advantage,
    /// The effect is never played, and applies for as long as its owner stands.
    Always,
    /// The timing of a card that has no trigger.
    Preparation,
    Start,
    // The remaining triggers are for abilities only, and are played in the window of another trigger.
    Hurt,
    Slew,
    AllyFallen,
}

/// The number of timings that are their own [`Timing::window`]. They come first in the enum.
pub const WINDOW_COUNT: usize = Timing::Hurt as usize;

impl Timing {
    /// The window in which a card with this timing is played.
    pub fn window(self) -> Self {
        match self {
            Self::Hurt => Self::Wounded,
            Self::Slew => Self::Scored,
            Self::AllyFallen => Self::Fallen,
            own => own,
        }
    }

    /// Whether this trigger is played in the window of another trigger.
    pub fn shares_a_window(self) -> bool {
        self as usize >= WINDOW_COUNT
    }

    /// The trigger as a designer types it, or `None` for Preparation.
    pub fn trigger(self) -> Option<&'static str> {
        TRIGGERS.iter().find(|(_, timing)| *timing == self).map(|(word, _)| *word)
    }
}

/// Returns an error if only a Combatant's ability can have this trigger. Call it for an Advantage or a house
/// rule.
pub fn ability_only_trigger_error(trigger: &Node) -> Option<Error> {
    let timing = trigger.choice("trigger", &TRIGGERS).ok().filter(|timing| timing.shares_a_window())?;
    let cause = format!("only a Combatant's ability can have the trigger `{}`", timing.trigger()?);
    Some(
        trigger
            .at
            .error(cause)
            .help(format!("write `{}`, which opens the same window", timing.window().trigger()?)),
    )
}
