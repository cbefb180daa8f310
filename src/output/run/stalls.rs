//! Why a side is stalled. Draws and endless games get one verdict, but call for different remedies.

use std::collections::HashMap;

use super::sides::Profile;
use crate::game::Outcome;
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{SideStanding, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stall {
    Draws,
    Endless,
}

/// For each sweep point and side, how many more of its games were unfinished than drawn.
pub struct Stalls(HashMap<(usize, usize), i64>, Subject);

impl Stalls {
    pub fn new(results: &Results) -> Self {
        let mut surplus = HashMap::new();
        for (matchup, tally) in results.tallies() {
            for side in matchup.sides {
                *surplus.entry((matchup.point, side)).or_default() +=
                    tally.count(Outcome::Unfinished) as i64 - tally.count(Outcome::Draw) as i64;
            }
        }
        Self(surplus, Subject::of(results))
    }

    /// The commoner cause, over the points at which the side is stalled.
    pub fn of(&self, profile: &Profile) -> Stall {
        self.over(&profile.standings)
    }

    fn over(&self, standings: &[(usize, &SideStanding)]) -> Stall {
        let stalled = standings.iter().filter(|(_, standing)| standing.verdict == Verdict::Stalled);
        let surplus: i64 = stalled.filter_map(|(point, standing)| self.0.get(&(*point, standing.side))).sum();
        if surplus > 0 { Stall::Endless } else { Stall::Draws }
    }

    /// The verdict that these standings share, as a table shows it.
    pub fn label(&self, verdict: Verdict, standings: &[(usize, &SideStanding)]) -> &'static str {
        match (verdict, self.over(standings)) {
            (Verdict::Stalled, Stall::Draws) => "stalled (draws)",
            (Verdict::Stalled, Stall::Endless) => "stalled (endless)",
            _ => self.1.label(verdict),
        }
    }
}
