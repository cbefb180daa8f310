//! One change at one sweep point, played until its verdicts are clear.

use super::changes::Variant;
use crate::engine::MatchupWork;
use crate::game::Outcome;
use crate::results::{self, Results};
use crate::scenario::{Matchup, Scenario};
use crate::stats::{self, Holds, Interval, SideStanding, Tally};

/// Learned players stop at one in so many of the scenario's games. They are slow, and more games would not
/// narrow the spread between them.
const LEARNED_SHARE: u64 = 6;

/// The games of one sweep point so far.
pub struct Playing<'a> {
    scenario: &'a Scenario,
    pub point: usize,
    pub tallies: Vec<Tally>,
}

impl<'a> Playing<'a> {
    pub fn new(scenario: &'a Scenario, point: usize) -> Self {
        let tallies = scenario.outline.points[point].pairs().map(|_| Tally::default()).collect();
        Self { scenario, point, tallies }
    }

    pub fn work(&self, games: u64) -> impl Iterator<Item = MatchupWork> {
        let pairs = self.scenario.outline.points[self.point].pairs();
        pairs.zip(&self.tallies).map(move |(sides, done)| {
            let ready = self.scenario.ready(Matchup { point: self.point, sides });
            MatchupWork { done: done.clone(), ..MatchupWork::new(ready, 0..games) }
        })
    }

    /// Whether the same sides won as often after each number of rounds. Games without a winner are left out:
    /// a rule that nobody uses can still put off the end of a deadlock.
    pub fn has_the_same_wins_as(&self, other: &Self) -> bool {
        let wins = |tally: &Tally| {
            let by_length = tally.lengths.0.iter().map(|(length, counts)| {
                (*length, [Outcome::AWins, Outcome::BWins].map(|outcome| counts[outcome as usize]))
            });
            by_length.filter(|(_, wins)| *wins != [0; 2]).collect::<Vec<_>>()
        };
        self.tallies.iter().map(wins).eq(other.tallies.iter().map(wins))
    }
}

/// How one side stands under one change, at one sweep point.
pub struct Finding {
    pub side: String,
    /// Of the changed scenario.
    pub point: usize,
    pub standing: SideStanding,
    /// Its edge, less the edge that it has in the scenario as given.
    pub effect: Interval,
    pub holds: Holds,
    pub came_into_play: bool,
}

pub struct Recheck<'a> {
    pub variant: &'a Variant,
    pub playing: Playing<'a>,
    /// The given point whose games it has matched so far.
    pub twin: Option<usize>,
    pub findings: Vec<Finding>,
    pub is_settled: bool,
}

impl<'a> Recheck<'a> {
    pub fn new(variant: &'a Variant, point: usize) -> Self {
        let twin = if let [only] = variant.originals[point][..] { Some(only) } else { None };
        let playing = Playing::new(&variant.scenario, point);
        Self { variant, playing, twin, findings: Vec::new(), is_settled: false }
    }

    /// `subject` is the only side to judge, where there is one.
    pub fn judge(&mut self, given: &Results, subject: Option<&str>, z: f64) {
        let (outline, point) = (&self.variant.scenario.outline, self.playing.point);
        let (judging, originals) = (outline.judging, &self.variant.originals[point]);
        let scores = results::scores(outline, point, &self.playing.tallies);
        let standings = stats::standings(&scores, &outline.points[point].par, judging, z).unwrap_or_default();
        (self.findings, self.is_settled) = (Vec::new(), true);
        for standing in standings {
            let side = outline.points[point].sides[standing.side].name.as_str();
            let as_given = |&original: &usize| {
                let position = given.outline().points[original].side_named(side)?;
                given.points[original].standings.iter().find(|it| it.side == position)
            };
            let before: Vec<&SideStanding> = originals.iter().filter_map(as_given).collect();
            if before.is_empty() || subject.is_some_and(|subject| subject != side) {
                continue;
            }
            let possible = judging.judge_standing(&standing, z).possible;
            let possible_before: Vec<_> =
                before.iter().map(|it| judging.judge_standing(it, z).possible).collect();
            self.is_settled &= possible.len() == 1;
            let less_before = before.iter().map(|it| (-1.0 / before.len() as f64, it.edge));
            let effect = match self.twin {
                Some(_) => Interval::exactly(0.0),
                None => Interval::combine(less_before.chain([(1.0, standing.edge)])),
            };
            let came_into_play = self.twin.is_none();
            // The same games have the same verdict, though their interval is wider here.
            let holds =
                Holds::of(&possible_before, if came_into_play { &possible } else { &possible_before[0] });
            self.findings.push(Finding { side: side.into(), point, standing, effect, holds, came_into_play });
        }
        // Without chance, more games would tell nothing more.
        self.is_settled |= self.playing.tallies.iter().all(|tally| tally.with_chance == 0);
        let has_had_its_share =
            |tally: &Tally| !tally.by_player.is_empty() && tally.games >= outline.games / LEARNED_SHARE;
        self.is_settled |= self.playing.tallies.iter().any(has_had_its_share);
    }
}
