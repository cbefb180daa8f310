//! Tells why a side is stalled, that is, has too few games with a winner to be judged. Draws and unfinished
//! games lead to the same verdict, but need different remedies, so the headline and tables name the cause.

use std::collections::HashMap;

use super::sides::Profile;
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{MatchupOutcome, SideStanding, Verdict};

/// The main cause of a stalled verdict.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum StallCause {
    Draws,
    /// The games reach the length limit.
    Endless,
}

/// For each setting and side, its unfinished games minus its drawn games; and the wording of the
/// verdicts.
pub struct Stalls(HashMap<(usize, usize), i64>, Subject);

impl Stalls {
    pub fn new(results: &Results) -> Self {
        let mut surplus = HashMap::new();
        for (matchup, tally) in results.tallies() {
            for side in matchup.sides {
                *surplus.entry((matchup.point, side)).or_default() +=
                    tally.count(MatchupOutcome::Unfinished) as i64 - tally.count(MatchupOutcome::Draw) as i64;
            }
        }
        Self(surplus, Subject::of_the_sides(results.spec()))
    }

    /// The commoner cause, over the points at which the side is stalled.
    pub fn of(&self, profile: &Profile) -> StallCause {
        self.over(&profile.standings)
    }

    fn over(&self, standings: &[(usize, &SideStanding)]) -> StallCause {
        let stalled = standings.iter().filter(|(_, standing)| standing.verdict == Verdict::Stalled);
        let surplus: i64 = stalled.filter_map(|(point, standing)| self.0.get(&(*point, standing.side))).sum();
        if surplus > 0 { StallCause::Endless } else { StallCause::Draws }
    }

    /// The verdict that these standings share, as a table shows it.
    pub fn label(&self, verdict: Verdict, standings: &[(usize, &SideStanding)]) -> &'static str {
        match (verdict, self.over(standings)) {
            (Verdict::Stalled, StallCause::Draws) => "stalled (draws)",
            (Verdict::Stalled, StallCause::Endless) => "stalled (endless)",
            _ => self.1.label(verdict),
        }
    }
}
