//! A *flip* is a change from one definite verdict to another, which is what `diff --fail-on flipped` fails on.
//! Chance alone moves a verdict to or from `unclear`, so that is no flip.

use std::fmt;

use crate::stats::{Judgement, Verdict};

/// A side or a card whose verdict flipped, with the verdicts as result files spell them.
#[derive(PartialEq, Eq, Hash)]
pub struct Flip<'a> {
    pub name: &'a str,
    pub old: &'a str,
    pub new: &'a str,
}

impl fmt::Display for Flip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} went from {} to {}", self.name, self.old, self.new)
    }
}

/// Whether more games would leave the verdict as it is. `stalled` is given without a margin of error, so it is
/// definite only where the share of games with a winner is clearly too low.
pub fn is_definite(judgement: &Judgement) -> bool {
    match judgement.verdict {
        Verdict::Unclear => false,
        Verdict::Stalled => judgement.possible == [Verdict::Stalled],
        _ => true,
    }
}
