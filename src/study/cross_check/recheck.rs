//! Plays and judges one change at one sweep point.
//!
//! After each look, `cross_check` calls [`Recheck::judge`], which compares each side's standing with its
//! standing in the scenario as given, and says whether more games are needed.

use super::changes::Variant;
use crate::engine::MatchupWork;
use crate::results::{self, Results};
use crate::scenario::{Matchup, Scenario};
use crate::stats::{self, Holds, Interval, MatchupOutcome, SideStanding, Tally, VerdictThresholds};

/// Matchups of learned agents stop at the scenario's number of games divided by this. Those agents are slow,
/// and more games would not narrow the spread between them.
const LEARNED_GAMES_DIVISOR: u64 = 6;

/// The games that have been played so far at one sweep point.
pub struct PointTallies<'a> {
    scenario: &'a Scenario,
    pub point: usize,
    /// One tally for each matchup of the point.
    pub tallies: Vec<Tally>,
}

impl<'a> PointTallies<'a> {
    pub fn new(scenario: &'a Scenario, point: usize) -> Self {
        let tallies = scenario.spec.points[point].pairs().map(|_| Tally::default()).collect();
        Self { scenario, point, tallies }
    }

    /// The work that brings each matchup up to `games` games.
    pub fn work(&self, games: u64) -> impl Iterator<Item = MatchupWork> {
        let pairs = self.scenario.spec.points[self.point].pairs();
        pairs.zip(&self.tallies).map(move |(sides, done)| {
            let ready = self.scenario.ready_matchup(Matchup { point: self.point, sides });
            MatchupWork { done: done.clone(), ..MatchupWork::new(ready, 0..games) }
        })
    }

    /// Whether each side has won as many games of each length here as in `other`. Games without a winner are
    /// left out, because a rule that nobody uses can still put off the end of a deadlock.
    pub fn has_the_same_wins_as(&self, other: &Self) -> bool {
        let wins = |tally: &Tally| {
            let by_length = tally.lengths.0.iter().map(|(length, counts)| {
                (
                    *length,
                    [MatchupOutcome::AWins, MatchupOutcome::BWins].map(|outcome| counts[outcome as usize]),
                )
            });
            by_length.filter(|(_, wins)| *wins != [0; 2]).collect::<Vec<_>>()
        };
        self.tallies.iter().map(wins).eq(other.tallies.iter().map(wins))
    }
}

/// How one side stands under one change, at one sweep point.
pub struct Finding {
    pub side: String,
    /// The index of the sweep point in the changed scenario.
    pub point: usize,
    pub standing: SideStanding,
    /// The side's edge over its baseline under the change, minus its edge in the scenario as given.
    pub effect: Interval,
    /// Whether the side's verdict survives the change.
    pub holds: Holds,
    /// False if the games had the same wins as those of the scenario as given.
    pub came_into_play: bool,
}

/// The state of the sequential test of one variant at one of its sweep points.
pub struct Recheck<'a> {
    pub variant: &'a Variant,
    pub played: PointTallies<'a>,
    /// The sweep point of the given scenario whose wins this one has matched at every look so far. `None`
    /// once they differ, or if there is no single point to compare with.
    pub twin: Option<usize>,
    /// The findings of the latest look.
    pub findings: Vec<Finding>,
    /// Whether this point needs no more games.
    pub is_settled: bool,
}

impl<'a> Recheck<'a> {
    pub fn new(variant: &'a Variant, point: usize) -> Self {
        let twin = if let [only] = variant.original_points[point][..] { Some(only) } else { None };
        let played = PointTallies::new(&variant.scenario, point);
        Self { variant, played, twin, findings: Vec::new(), is_settled: false }
    }

    /// Updates `findings` and `is_settled` from the games so far. `subject` is the only side to judge, if
    /// there is one, and `z` is the critical value of the intervals.
    pub fn judge(&mut self, given: &Results, subject: Option<&str>, z: f64) {
        let spec = &self.variant.scenario.spec;
        let point = self.played.point;
        let originals = &self.variant.original_points[point];
        let is_withheld = originals.iter().any(|&original| given.spec().lacks_skill_at(original));
        let judging = VerdictThresholds { is_withheld, ..spec.judging };
        let scores = results::scores(spec, point, &self.played.tallies);
        let standings = stats::standings(&scores, &spec.points[point].par, judging, z).unwrap_or_default();
        self.findings = Vec::new();
        self.is_settled = true;
        for standing in standings {
            let side = spec.points[point].sides[standing.side].name.as_str();
            let as_given = |&original: &usize| {
                let position = given.spec().points[original].side_named(side)?;
                given.points[original].standings.iter().find(|given_standing| given_standing.side == position)
            };
            let before: Vec<&SideStanding> = originals.iter().filter_map(as_given).collect();
            if before.is_empty() || subject.is_some_and(|subject| subject != side) {
                continue;
            }
            let possible = judging.judge_standing(&standing, z).possible;
            let possible_before: Vec<_> = before
                .iter()
                .map(|given_standing| judging.judge_standing(given_standing, z).possible)
                .collect();
            self.is_settled &= possible.len() == 1 || is_withheld;
            let minus_mean_before =
                before.iter().map(|given_standing| (-1.0 / before.len() as f64, given_standing.edge));
            let effect = match self.twin {
                Some(_) => Interval::exactly(0.0),
                None => Interval::combine(minus_mean_before.chain([(1.0, standing.edge)])),
            };
            let came_into_play = self.twin.is_none();
            // Games that match their twin's keep the given verdict, though there are fewer here and their
            // interval is wider.
            let holds =
                Holds::of(&possible_before, if came_into_play { &possible } else { &possible_before[0] });
            self.findings.push(Finding { side: side.into(), point, standing, effect, holds, came_into_play });
        }
        // Without chance, more games would tell nothing more.
        self.is_settled |= self.played.tallies.iter().all(|tally| tally.with_chance == 0);
        let has_had_its_share =
            |tally: &Tally| !tally.by_player.is_empty() && tally.games >= spec.games / LEARNED_GAMES_DIVISOR;
        self.is_settled |= self.played.tallies.iter().any(has_had_its_share);
    }
}
