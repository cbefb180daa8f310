//! Stored runs and the figures worked out from them. A [`Run`] is the content of `run.json`: the scenario and
//! its exact tallies. [`Results`] adds the standings and ratings, and every summary, page and CSV file is
//! made from it.

mod checksum;
pub mod diff;
pub mod edits;
pub mod expansion;
mod inputs;
pub mod rated;
mod rerun;
mod run;
mod seats;
mod shard;
mod stored;
pub mod stored_meta;
pub mod tested;
mod undealt;

use std::sync::OnceLock;

use indexmap::IndexSet;

use crate::scenario::{Matchup, RunSpec};
use crate::stats::{
    self, Interval, Judgement, MatchupScore, MatchupSide, Ratings, Sample, SideStanding, Tally, Verdict, Z95,
};
pub use inputs::{Difference, first_mismatch};
use rated::SetRating;
pub use rerun::text_assignment;
pub use run::Run;
pub use seats::SEAT_NAMES;
pub use shard::Shard;
pub use stored::{PREVIOUS, RUN, UNFINISHED, open, open_finished, open_previous};
use tested::{Basis, TestedSet};

/// A run, with all the statistics that are worked out from its tallies.
pub struct Results {
    pub run: Run,
    /// The matchups, in the same order as the run's tallies.
    pub matchups: Vec<Matchup>,
    /// The figures at each sweep point.
    pub points: Vec<PointResults>,
    /// The card ratings, where the command was `rate` and the game deals cards.
    pub rated: Option<SetRating>,
    /// The card ratings, where the command was `rate` and it made experiments.
    pub tested: Option<TestedSet>,
    /// The seats at each sweep point, which are worked out when they are first needed.
    seats: OnceLock<Vec<seats::Seats>>,
}

/// The figures at one sweep point.
pub struct PointResults {
    /// Each side's matchups. The list of the `against` side is empty, as that side is not ranked.
    pub scores: Vec<Vec<MatchupScore>>,
    /// The ranked sides' standings, in the order of the sides. Empty where a shard has no games.
    pub standings: Vec<SideStanding>,
    /// Each side's Elo rating and Nash share, where every pair of sides met in duels.
    pub ratings: Option<Vec<Ratings>>,
}

/// Each ranked side's matchups at one sweep point. It takes one of the `tallies` for each of that point's
/// matchups.
pub fn scores<'a>(
    spec: &RunSpec,
    point: usize,
    tallies: impl IntoIterator<Item = &'a Tally>,
) -> Vec<Vec<MatchupScore>> {
    let point = &spec.points[point];
    let mut by_side = vec![Vec::new(); point.sides.len()];
    for (sides, tally) in point.pairs().zip(tallies) {
        for side in spec.counted_sides().iter().copied().filter(|&side| Some(sides[side]) != point.against) {
            let distinct_games = spec.starter.distinct_games();
            by_side[sides[side]].push(MatchupScore::of(tally, side, sides[side.other()], distinct_games));
        }
    }
    by_side
}

/// The z at which the intervals of all of a run's edges hold together 95% of the time.
pub fn z_for_edges(spec: &RunSpec) -> f64 {
    stats::corrected_z(spec.points.iter().map(|point| point.par.comparisons(point.ranked_count())).sum())
}

impl Results {
    pub fn new(run: Run) -> Self {
        let spec = &run.spec;
        let z = z_for_edges(spec);
        let mut tallies = run.tallies.iter();
        let points = spec.points.iter().enumerate().map(|(number, point)| {
            let scores = scores(spec, number, &mut tallies);
            let standings =
                stats::standings(&scores, &point.par, spec.judging_at(number), z).unwrap_or_default();
            let is_a_round_robin = point.against.is_none() && point.table.is_none();
            let ratings = if is_a_round_robin { stats::rate_round_robin(&scores) } else { None };
            PointResults { scores, standings, ratings }
        });
        Self {
            points: points.collect(),
            matchups: spec.matchups().collect(),
            rated: SetRating::of(&run),
            tested: TestedSet::of(&run),
            seats: OnceLock::new(),
            run,
        }
    }

    pub fn spec(&self) -> &RunSpec {
        &self.run.spec
    }

    pub fn tallies(&self) -> impl Iterator<Item = (Matchup, &Tally)> {
        self.matchups.iter().copied().zip(&self.run.tallies)
    }

    /// The names of the cards that chance deals or draws.
    pub fn dealt_cards(&self) -> IndexSet<&str> {
        if let Some(tested) = &self.tested {
            return tested.with_basis(Basis::Dealt).map(|card| card.card.name.as_str()).collect();
        }
        let sides = self.run.tallies.iter().flat_map(|tally| &tally.sides);
        sides.flat_map(|side| side.cards.keys()).map(String::as_str).collect()
    }

    /// The evidence on a side's score, in which repeats of a game without chance count only once.
    pub fn sample(&self, tally: &Tally, side: MatchupSide) -> Sample {
        tally.sample(side, self.spec().starter.distinct_games())
    }

    /// A side's win rate with shared wins and draws counting in part, and with the spread between learned players. Returns
    /// `None` without games.
    pub fn score(&self, tally: &Tally, side: MatchupSide) -> Option<Interval> {
        tally.estimate(Z95, |tally| self.sample(tally, side).score(Z95)).map(Interval::within_0_and_1)
    }

    /// The share of games that a side won, as [`Tally::wins`] counts them, with the spread between learned players. Returns `None`
    /// without games.
    pub fn win_rate(&self, tally: &Tally, side: MatchupSide) -> Option<Interval> {
        let distinct_games = self.spec().starter.distinct_games();
        let wins =
            |tally: &Tally| tally.evidence(Sample::new(tally.wins(side), 0, tally.games), distinct_games);
        tally.estimate(Z95, |tally| wins(tally).score(Z95)).map(Interval::within_0_and_1)
    }

    /// Every standing, with its sweep point and its side's name.
    pub fn standings(&self) -> impl Iterator<Item = (usize, &str, &SideStanding)> {
        self.points.iter().enumerate().flat_map(move |(point, results)| {
            let sides = &self.spec().points[point].sides;
            results
                .standings
                .iter()
                .map(move |standing| (point, sides[standing.side].name.as_str(), standing))
        })
    }

    /// A judgement for each standing of the first sweep point, with the second opinions that `rate` played.
    pub fn judgements(&self) -> Vec<Judgement> {
        let spec = self.spec();
        let tallies = &self.run.tallies;
        let z = z_for_edges(spec);
        let judged = |standings: &[SideStanding]| -> Vec<_> {
            standings.iter().map(|standing| spec.judging_at(0).judge_standing(standing, z)).collect()
        };
        let mut judgements = judged(&self.points[0].standings);
        for list in tallies[0].opinions.keys() {
            let Some(tallies) =
                tallies.iter().map(|tally| tally.opinions.get(list)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let standings = stats::standings(&scores(spec, 0, tallies), &spec.points[0].par, spec.judging, z);
            for (own, theirs) in judgements.iter_mut().zip(judged(&standings.unwrap_or_default())) {
                own.opinions.push((list.clone(), theirs));
            }
        }
        judgements
    }

    /// The first standing that has one of these verdicts, with its sweep point and its side's name. Where the
    /// scenario has `ask`, only that side counts.
    pub fn first_with_verdict(&self, verdicts: &[Verdict]) -> Option<(usize, &str, &SideStanding)> {
        let asked = self.spec().asked_side();
        let is_judged = |name: &str| asked.is_none_or(|asked| asked == name);
        self.standings().find(|(_, name, standing)| is_judged(name) && verdicts.contains(&standing.verdict))
    }
}
