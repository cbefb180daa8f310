//! Plays variants of the tuned side, and judges them as `run` would.
//!
//! The search screens many variants on few games, and confirms the finalists on a fresh seed with the
//! scenario's full number of games. Both fill in the [`VariantFigures`] of each variant.

use std::collections::HashSet;

use super::{Evidence, TriedVariant};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::mix;
use crate::results::{scores, z_for_edges};
use crate::scenario::{Aim, Change, Matchup, ReadyMatchup, Scenario};
use crate::stats::{self, Lengths, SideStanding, Tally, Verdict};
use crate::study::{Runner, Stop};

/// Variants are played this many matchups at a time, which bounds the memory.
const MATCHUPS_AT_ONCE: usize = 4_000;

/// Whether a variant meets the aim, and if not, why.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VariantOutcome {
    #[default]
    Passes,
    /// The side has this verdict, which the aim rules out.
    Fails(Verdict),
    /// The median game is shorter than `tune.length` allows.
    TooShort,
    /// The median game is longer than `tune.length` allows.
    TooLong,
    /// The variant would pass, but it unbalances the side in [`VariantFigures::unbalances`].
    Unbalances,
}

/// How a variant did at its worst sweep point.
#[derive(Clone, Copy, Default)]
pub struct VariantFigures {
    /// The side's games at all sweep points together.
    pub games: u64,
    /// The side's win rate, in which draws count half.
    pub score: f64,
    /// Half the width of the win rate's confidence interval.
    pub half_width: f64,
    /// The win rate that counts as fair.
    pub par: f64,
    pub median_length: u32,
    pub outcome: VariantOutcome,
    /// Whether the variant passes by enough that a run on yet another seed should agree.
    pub passes_with_room: bool,
    /// How far the variant is from the aim, with penalties for stalled games and a wrong length. Lower is
    /// better.
    pub distance: f64,
    /// A sweep point and a side there that was balanced before the change, and is not with it.
    pub unbalances: Option<(usize, usize)>,
}

/// Plays and judges the variants of one side.
pub struct VariantJudge<'a> {
    scenario: &'a Scenario,
    /// The side's position at each sweep point.
    positions: Vec<usize>,
    /// The matchups that the side plays in, at all sweep points.
    own_matchups: Vec<Matchup>,
    /// For each sweep point, the tally of each matchup, with `None` for those that the side plays in. The
    /// other matchups may set the side's baseline. They are played once, before the first variant.
    other_tallies: Vec<Vec<Option<Tally>>>,
    /// Each sweep point and side that is balanced without any change. A fair variant must not unbalance them.
    balanced_at_first: HashSet<(usize, usize)>,
}

/// How the sides stand at one sweep point, with one variant of the tuned side.
struct PointStandings {
    point: usize,
    standings: Vec<SideStanding>,
    /// The median length of the tuned side's games.
    median_length: u32,
}

/// Each sweep point and side whose standing is wanted.
fn sides_where(
    points: &[PointStandings],
    is_wanted: &impl Fn(&SideStanding) -> bool,
) -> impl Iterator<Item = (usize, usize)> {
    points.iter().flat_map(move |at| {
        at.standings.iter().filter(move |it| is_wanted(it)).map(|standing| (at.point, standing.side))
    })
}

/// The games that each matchup of a stage plays.
#[derive(Clone, Copy)]
struct Sampling {
    seed: u64,
    games: u64,
    precision: Option<f64>,
}

impl Sampling {
    fn work(self, ready: ReadyMatchup) -> MatchupWork {
        MatchupWork::new(ReadyMatchup { seed: self.seed, ..ready }, 0..self.games)
    }
}

impl<'a> VariantJudge<'a> {
    pub fn new(scenario: &'a Scenario, positions: Vec<usize>) -> Self {
        let is_own = |matchup: &Matchup| scenario.spec.plays_in(*matchup, positions[matchup.point]);
        let own_matchups = scenario.spec.matchups().filter(is_own).collect();
        Self {
            scenario,
            positions,
            own_matchups,
            other_tallies: Vec::new(),
            balanced_at_first: HashSet::new(),
        }
    }

    /// The seed that confirms the finalists. It differs from the scenario's seed, because
    /// the best of many close variants looks better than it is on the seed that it was picked on.
    pub fn last_seed(&self) -> u64 {
        mix(self.scenario.spec.seed) % 1_000_000_000
    }

    /// Whether a matchup stops as soon as its win rate is known closely enough.
    pub fn has_precision(&self) -> bool {
        self.scenario.spec.precision.is_some()
    }

    /// The games of a whole search, given the games of `screening` for each of the side's matchups, and the
    /// number of variants that are `confirmed`.
    pub fn games_for(&self, screening: f64, confirmed: usize) -> u64 {
        let spec = &self.scenario.spec;
        let own = self.own_matchups.len();
        let in_full = confirmed * own + spec.matchups().count() - own;
        (screening * own as f64 + in_full as f64 * spec.games as f64) as u64
    }

    /// Plays `games` of each matchup for the variants at the positions in `pool`, and returns their distances
    /// from the aim.
    pub fn screen(
        &mut self,
        runner: &mut Runner,
        stage: &str,
        tries: &mut [TriedVariant],
        pool: &[usize],
        games: u64,
    ) -> Result<Vec<f64>, Stop> {
        let sampling = Sampling { seed: self.scenario.spec.seed, games, precision: None };
        self.measure(runner, stage, tries, pool, sampling, Evidence::Screened)?;
        let figures = pool.iter().map(|&variant| &tries[variant].figures);
        // A variant that unbalances a side can't be kept, so it must not crowd out one that can.
        Ok(figures.map(|it| it.distance + if it.unbalances.is_some() { 1.0 } else { 0.0 }).collect())
    }

    /// Plays the variants at the positions in `pool` in full, on the last seed.
    pub fn confirm(
        &mut self,
        runner: &mut Runner,
        tries: &mut [TriedVariant],
        pool: &[usize],
    ) -> Result<(), Stop> {
        self.measure(runner, "checking the finalists", tries, pool, self.last_run(), Evidence::Confirmed)
    }

    fn last_run(&self) -> Sampling {
        let spec = &self.scenario.spec;
        Sampling { seed: self.last_seed(), games: spec.games, precision: spec.precision }
    }

    fn measure(
        &mut self,
        runner: &mut Runner,
        stage: &str,
        tries: &mut [TriedVariant],
        pool: &[usize],
        sampling: Sampling,
        evidence: Evidence,
    ) -> Result<(), Stop> {
        for &variant in pool {
            tries[variant].evidence = Evidence::Interrupted;
        }
        if self.other_tallies.is_empty() {
            self.play_other_matchups(runner)?;
        }
        let each = self.own_matchups.len();
        for variants in pool.chunks(MATCHUPS_AT_ONCE.div_ceil(each)) {
            let mut work = Vec::new();
            for &variant in variants {
                work.extend(self.matchups_with(&tries[variant].change)?.map(|ready| sampling.work(ready)));
            }
            let tallies = runner.play(stage, work, sampling.precision)?;
            for (&variant, own) in variants.iter().zip(tallies.chunks(each)) {
                let points = self.standings(own);
                if variant == 0 && evidence == Evidence::Confirmed && self.scenario.tuning.aim == Aim::Fair {
                    self.balanced_at_first =
                        sides_where(&points, &|it| it.verdict == Verdict::Balanced).collect();
                }
                tries[variant].figures = self.figures(&points, evidence);
            }
        }
        for &variant in pool {
            tries[variant].evidence = evidence;
        }
        Ok(())
    }

    /// The side's own matchups, with the change made to it.
    fn matchups_with(&self, change: &Change) -> Result<impl Iterator<Item = ReadyMatchup>> {
        let lineups = self.scenario.lineups.iter().zip(&self.positions);
        let lineups: Vec<_> =
            lineups.map(|(lineup, &side)| lineup.changed(side, change)).collect::<Result<_>>()?;
        Ok(self.own_matchups.iter().map(move |&matchup| ReadyMatchup {
            lineup: lineups[matchup.point].clone(),
            ..self.scenario.ready_matchup(matchup)
        }))
    }

    fn play_other_matchups(&mut self, runner: &mut Runner) -> Result<(), Stop> {
        let spec = &self.scenario.spec;
        let sampling = self.last_run();
        let is_other = |matchup: &Matchup| !spec.plays_in(*matchup, self.positions[matchup.point]);
        let work = spec
            .matchups()
            .filter(is_other)
            .map(|matchup| sampling.work(self.scenario.ready_matchup(matchup)));
        let mut tallies = runner.play("the other sides", work.collect(), sampling.precision)?.into_iter();
        self.other_tallies = vec![Vec::new(); spec.points.len()];
        for matchup in spec.matchups() {
            self.other_tallies[matchup.point].push(if is_other(&matchup) { tallies.next() } else { None });
        }
        Ok(())
    }

    /// How all sides stand at each sweep point, given the tallies of the tuned side's own matchups.
    fn standings(&self, own: &[Tally]) -> Vec<PointStandings> {
        let spec = &self.scenario.spec;
        let z = z_for_edges(spec);
        let mut own = own.iter();
        let at_each_point = self.other_tallies.iter().enumerate().filter_map(|(point, others)| {
            let mut lengths = Lengths::default();
            let tallies = others.iter().filter_map(|other| {
                other.as_ref().or_else(|| own.next().inspect(|tally| lengths.add(&tally.lengths)))
            });
            let standings =
                stats::standings(&scores(spec, point, tallies), &spec.points[point].par, spec.judging, z)?;
            Some(PointStandings { point, standings, median_length: lengths.percentile(50)? })
        });
        at_each_point.collect()
    }

    fn figures(&self, points: &[PointStandings], evidence: Evidence) -> VariantFigures {
        let at_each_point = points.iter().filter_map(|PointStandings { point, standings, median_length }| {
            let standing = standings.iter().find(|standing| standing.side == self.positions[*point])?;
            Some(self.figures_at_a_point(standing, *median_length))
        });
        let all: Vec<VariantFigures> = at_each_point.collect();
        let badness =
            |figures: &&VariantFigures| (figures.outcome != VariantOutcome::Passes, figures.distance);
        let worst =
            all.iter().reduce(|worst, next| if badness(&next) > badness(&worst) { next } else { worst });
        let worst = worst.copied().unwrap_or_default();
        // Screening plays too few games to go by the estimate alone.
        let is_unbalanced = |standing: &SideStanding| match standing.verdict {
            Verdict::Balanced => false,
            Verdict::Unclear => {
                evidence == Evidence::Confirmed
                    && standing.edge.value.abs() > self.scenario.spec.judging.margin
            }
            _ => true,
        };
        let unbalances =
            sides_where(points, &is_unbalanced).find(|side| self.balanced_at_first.contains(side));
        VariantFigures {
            games: all.iter().map(|figures| figures.games).sum(),
            outcome: match worst.outcome {
                VariantOutcome::Passes if unbalances.is_some() => VariantOutcome::Unbalances,
                finding => finding,
            },
            unbalances,
            passes_with_room: unbalances.is_none() && all.iter().all(|figures| figures.passes_with_room),
            distance: all.iter().map(|figures| figures.distance).fold(f64::MIN, f64::max),
            ..worst
        }
    }

    fn figures_at_a_point(&self, standing: &SideStanding, median_length: u32) -> VariantFigures {
        let tuning = &self.scenario.tuning;
        let margin = self.scenario.spec.judging.margin;
        let length = i64::from(median_length);
        let nearest =
            tuning.length.as_ref().map_or(length, |window| length.clamp(*window.start(), *window.end()));
        let finding = match standing.verdict {
            Verdict::Stalled => VariantOutcome::Fails(Verdict::Stalled),
            verdict if verdict != Verdict::Balanced && tuning.aim == Aim::Fair => {
                VariantOutcome::Fails(verdict)
            }
            _ if length < nearest => VariantOutcome::TooShort,
            _ if length > nearest => VariantOutcome::TooLong,
            _ => VariantOutcome::Passes,
        };
        let (from_aim, has_room, failing) = match tuning.aim {
            Aim::Fair => (
                standing.edge.value.abs(),
                standing.edge.value.abs() + 2.0 * standing.edge.half_width() <= margin,
                margin,
            ),
            Aim::Strongest => (1.0 - standing.score.value, true, 1.0),
        };
        // These penalties rank a stalled variant last, and one of the wrong length behind all that pass.
        let stall = if standing.verdict == Verdict::Stalled { 3.0 - standing.decided } else { 0.0 };
        let miss = if length == nearest {
            0.0
        } else {
            failing + length.abs_diff(nearest) as f64 / (2.0 * length.max(nearest).max(1) as f64)
        };
        VariantFigures {
            games: standing.games,
            score: standing.score.value,
            half_width: standing.score.half_width(),
            par: standing.par,
            median_length,
            outcome: finding,
            passes_with_room: finding == VariantOutcome::Passes && has_room,
            distance: from_aim + stall + miss,
            unbalances: None,
        }
    }
}
