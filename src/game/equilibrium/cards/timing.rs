//! The triggers, and the windows that they are played in.

use crate::error::Error;
use crate::input::Node;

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

/// When a play can be made: in a window, or else in Preparation. Stored players are found by these numbers.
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
    Advantage,
    /// Never: the effect simply holds.
    Always,
    Preparation,
    Start,
    // These share another's window.
    Hurt,
    Slew,
    AllyFallen,
}

/// How many timings are their own [`Timing::window`].
pub const WINDOWS: usize = Timing::Hurt as usize;

impl Timing {
    pub fn window(self) -> Self {
        match self {
            Self::Hurt => Self::Wounded,
            Self::Slew => Self::Scored,
            Self::AllyFallen => Self::Fallen,
            own => own,
        }
    }

    pub fn shares_a_window(self) -> bool {
        self as usize >= WINDOWS
    }

    /// As it is typed. Preparation has none.
    pub fn trigger(self) -> Option<&'static str> {
        TRIGGERS.iter().find(|(_, timing)| *timing == self).map(|(word, _)| *word)
    }
}

/// The error for a trigger that is about an ability's owner, if this is one.
pub fn refuse_without_an_owner(trigger: &Node) -> Option<Error> {
    let timing = trigger.choice("trigger", &TRIGGERS).ok().filter(|timing| timing.shares_a_window())?;
    let cause = format!("only a Combatant's ability can have the trigger `{}`", timing.trigger()?);
    Some(
        trigger
            .at
            .error(cause)
            .help(format!("write `{}`, which opens the same window", timing.window().trigger()?)),
    )
}
