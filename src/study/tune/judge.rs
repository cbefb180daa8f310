//! Plays variants of the tuned side, and judges them as `run` would.

use super::{Evidence, Try};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::mix;
use crate::results::{scores, z_for_edges};
use crate::scenario::{Aim, Change, Matchup, ReadyMatchup, Scenario};
use crate::stats::{self, Lengths, SideStanding, Tally, Verdict};
use crate::study::{Runner, Stop};

/// Variants are played this many matchups at a time, which bounds the memory.
const MATCHUPS_AT_ONCE: usize = 4_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fitness {
    #[default]
    Passes,
    Fails(Verdict),
    TooShort,
    TooLong,
}

/// A variant at its worst sweep point.
#[derive(Clone, Copy, Default)]
pub struct VariantFigures {
    pub games: u64,
    pub score: f64,
    pub half_width: f64,
    pub par: f64,
    pub median_length: u32,
    pub finding: Fitness,
    /// It passes by enough that a run on yet another seed should agree.
    pub passes_with_room: bool,
    /// From the aim; lower is better.
    pub distance: f64,
}

pub struct Judge<'a> {
    scenario: &'a Scenario,
    positions: Vec<usize>,
    own_matchups: Vec<Matchup>,
    /// By sweep point, the matchups that the side is not in, which may set its par. They are played once,
    /// before the first variant.
    others: Vec<Vec<Option<Tally>>>,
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

impl<'a> Judge<'a> {
    pub fn new(scenario: &'a Scenario, positions: Vec<usize>) -> Self {
        let is_own = |matchup: &Matchup| matchup.sides.contains(&positions[matchup.point]);
        let own_matchups = scenario.spec.matchups().filter(is_own).collect();
        Self { scenario, positions, own_matchups, others: Vec::new() }
    }

    /// The best of many close variants looks better than it is on the seed that it was picked on.
    pub fn last_seed(&self) -> u64 {
        mix(self.scenario.spec.seed) % 1_000_000_000
    }

    pub fn has_precision(&self) -> bool {
        self.scenario.spec.precision.is_some()
    }

    /// The games in all, where screening takes so many for each of the side's matchups, and so many
    /// variants are confirmed.
    pub fn games_for(&self, screening: f64, confirmed: usize) -> u64 {
        let (spec, own) = (&self.scenario.spec, self.own_matchups.len());
        let in_full = confirmed * own + spec.matchups().count() - own;
        (screening * own as f64 + in_full as f64 * spec.games as f64) as u64
    }

    /// Returns each variant's distance from the aim.
    pub fn screen(
        &mut self,
        runner: &mut Runner,
        stage: &str,
        tries: &mut [Try],
        pool: &[usize],
        games: u64,
    ) -> Result<Vec<f64>, Stop> {
        let sampling = Sampling { seed: self.scenario.spec.seed, games, precision: None };
        self.measure(runner, stage, tries, pool, sampling, Evidence::Screened)?;
        Ok(pool.iter().map(|&variant| tries[variant].figures.distance).collect())
    }

    pub fn confirm(&mut self, runner: &mut Runner, tries: &mut [Try], pool: &[usize]) -> Result<(), Stop> {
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
        tries: &mut [Try],
        pool: &[usize],
        sampling: Sampling,
        evidence: Evidence,
    ) -> Result<(), Stop> {
        pool.iter().for_each(|&variant| tries[variant].evidence = Evidence::Interrupted);
        if self.others.is_empty() {
            self.play_the_others(runner)?;
        }
        let each = self.own_matchups.len();
        for variants in pool.chunks(MATCHUPS_AT_ONCE.div_ceil(each)) {
            let mut work = Vec::new();
            for &variant in variants {
                work.extend(self.matchups_with(&tries[variant].change)?.map(|ready| sampling.work(ready)));
            }
            let tallies = runner.play(stage, work, sampling.precision)?;
            for (&variant, own) in variants.iter().zip(tallies.chunks(each)) {
                tries[variant].figures = self.figures(own);
            }
        }
        pool.iter().for_each(|&variant| tries[variant].evidence = evidence);
        Ok(())
    }

    fn matchups_with(&self, change: &Change) -> Result<impl Iterator<Item = ReadyMatchup>> {
        let lineups = self.scenario.lineups.iter().zip(&self.positions);
        let lineups: Vec<_> =
            lineups.map(|(lineup, &side)| lineup.changed(side, change)).collect::<Result<_>>()?;
        Ok(self.own_matchups.iter().map(move |&matchup| ReadyMatchup {
            lineup: lineups[matchup.point].clone(),
            ..self.scenario.ready_matchup(matchup)
        }))
    }

    fn play_the_others(&mut self, runner: &mut Runner) -> Result<(), Stop> {
        let (spec, sampling) = (&self.scenario.spec, self.last_run());
        let is_other = |matchup: &Matchup| !matchup.sides.contains(&self.positions[matchup.point]);
        let work = spec
            .matchups()
            .filter(is_other)
            .map(|matchup| sampling.work(self.scenario.ready_matchup(matchup)));
        let mut tallies = runner.play("the other sides", work.collect(), sampling.precision)?.into_iter();
        self.others = vec![Vec::new(); spec.points.len()];
        for matchup in spec.matchups() {
            self.others[matchup.point].push(if is_other(&matchup) { tallies.next() } else { None });
        }
        Ok(())
    }

    fn figures(&self, own: &[Tally]) -> VariantFigures {
        let spec = &self.scenario.spec;
        let (z, mut own) = (z_for_edges(spec), own.iter());
        let at_each_point = self.others.iter().enumerate().filter_map(|(point, others)| {
            let mut lengths = Lengths::default();
            let tallies = others.iter().filter_map(|other| {
                other.as_ref().or_else(|| own.next().inspect(|tally| lengths.add(&tally.lengths)))
            });
            let standings =
                stats::standings(&scores(spec, point, tallies), &spec.points[point].par, spec.judging, z)?;
            let standing = standings.iter().find(|standing| standing.side == self.positions[point])?;
            Some(self.figures_at_a_point(standing, lengths.percentile(50)?))
        });
        let all: Vec<VariantFigures> = at_each_point.collect();
        let badness = |figures: &&VariantFigures| (figures.finding != Fitness::Passes, figures.distance);
        let worst =
            all.iter().reduce(|worst, next| if badness(&next) > badness(&worst) { next } else { worst });
        VariantFigures {
            games: all.iter().map(|figures| figures.games).sum(),
            passes_with_room: all.iter().all(|figures| figures.passes_with_room),
            distance: all.iter().map(|figures| figures.distance).fold(f64::MIN, f64::max),
            ..worst.copied().unwrap_or_default()
        }
    }

    fn figures_at_a_point(&self, standing: &SideStanding, median_length: u32) -> VariantFigures {
        let (tuning, margin) = (&self.scenario.tuning, self.scenario.spec.judging.margin);
        let length = i64::from(median_length);
        let nearest =
            tuning.length.as_ref().map_or(length, |window| length.clamp(*window.start(), *window.end()));
        let finding = match standing.verdict {
            Verdict::Stalled => Fitness::Fails(Verdict::Stalled),
            verdict if verdict != Verdict::Balanced && tuning.aim == Aim::Fair => Fitness::Fails(verdict),
            _ if length < nearest => Fitness::TooShort,
            _ if length > nearest => Fitness::TooLong,
            _ => Fitness::Passes,
        };
        let (from_aim, has_room, failing) = match tuning.aim {
            Aim::Fair => (
                standing.edge.value.abs(),
                standing.edge.value.abs() + 2.0 * standing.edge.half_width() <= margin,
                margin,
            ),
            Aim::Strongest => (1.0 - standing.score.value, true, 1.0),
        };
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
            finding,
            passes_with_room: finding == Fitness::Passes && has_room,
            distance: from_aim + stall + miss,
        }
    }
}
