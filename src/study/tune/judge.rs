//! Plays variants of the tuned side, and judges them as `run` would.

use super::Try;
use crate::engine::{Engine, MatchupWork, Progress};
use crate::error::Result;
use crate::game::mix;
use crate::results::{scores, z_for_edges};
use crate::scenario::{Aim, Matchup, ReadyMatchup, Scenario};
use crate::stats::{self, Lengths, Standing, Tally, Verdict};

/// Variants are played this many matchups at a time, which bounds the memory.
const MATCHUPS_AT_ONCE: usize = 4_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Finding {
    #[default]
    Passes,
    Fails(Verdict),
    TooShort,
    TooLong,
}

/// A variant at its worst sweep point.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub games: u64,
    pub score: f64,
    pub half_width: f64,
    pub par: f64,
    pub median_length: u32,
    pub finding: Finding,
    /// It passes by enough that a run on yet another seed should agree.
    pub passes_with_room: bool,
    /// From the aim; lower is better.
    pub distance: f64,
}

pub struct Judge<'a> {
    scenario: &'a Scenario,
    positions: Vec<usize>,
    engine: &'a Engine,
    watch: &'a mut dyn FnMut(&str, &Progress),
    own_matchups: Vec<Matchup>,
    /// The matchups that the side is not in, which may set its par. They are played once.
    others: Vec<Vec<Option<Tally>>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        scenario: &'a Scenario,
        positions: Vec<usize>,
        engine: &'a Engine,
        watch: &'a mut dyn FnMut(&str, &Progress),
    ) -> Self {
        let outline = &scenario.outline;
        let is_own = |matchup: &Matchup| matchup.sides.contains(&positions[matchup.point]);
        let (own_matchups, others): (Vec<_>, Vec<_>) = outline.matchups().partition(is_own);
        let mut by_point = vec![Vec::new(); outline.points.len()];
        let mut judge =
            Self { scenario, positions: positions.clone(), engine, watch, own_matchups, others: Vec::new() };
        let matchups = others
            .iter()
            .map(|&matchup| ReadyMatchup { seed: judge.last_seed(), ..scenario.ready(matchup) })
            .collect();
        let mut tallies =
            judge.play(matchups, outline.games, outline.precision, "the other sides").into_iter();
        outline.matchups().for_each(|matchup| {
            by_point[matchup.point].push(if is_own(&matchup) { None } else { tallies.next() })
        });
        judge.others = by_point;
        judge
    }

    pub fn most_games(&self) -> u64 {
        self.scenario.outline.games
    }

    /// The best of many close variants looks better than it is on the seed that it was picked on.
    pub fn last_seed(&self) -> u64 {
        mix(self.scenario.outline.seed) % 1_000_000_000
    }

    pub fn screen(&mut self, tries: &mut [Try], pool: &[usize], games: u64, stage: &str) -> Result<()> {
        self.measure(tries, pool, (self.scenario.outline.seed, games.min(self.most_games()), None), stage)
    }

    pub fn confirm(&mut self, tries: &mut [Try], pool: &[usize]) -> Result<()> {
        pool.iter().for_each(|&variant| tries[variant].is_confirmed = true);
        self.measure(
            tries,
            pool,
            (self.last_seed(), self.most_games(), self.scenario.outline.precision),
            "checking the finalists",
        )
    }

    fn measure(
        &mut self,
        tries: &mut [Try],
        pool: &[usize],
        (seed, games, precision): (u64, u64, Option<f64>),
        stage: &str,
    ) -> Result<()> {
        let each = self.own_matchups.len();
        for variants in pool.chunks(MATCHUPS_AT_ONCE.div_ceil(each)) {
            let mut matchups = Vec::new();
            for &variant in variants {
                let lineups = self.scenario.lineups.iter().zip(&self.positions);
                let lineups: Vec<_> = lineups
                    .map(|(lineup, &side)| lineup.changed(side, &tries[variant].change))
                    .collect::<Result<_>>()?;
                let ready = |&matchup: &Matchup| ReadyMatchup {
                    lineup: lineups[matchup.point].clone(),
                    seed,
                    ..self.scenario.ready(matchup)
                };
                matchups.extend(self.own_matchups.iter().map(ready));
            }
            let tallies = self.play(matchups, games, precision, stage);
            variants
                .iter()
                .zip(tallies.chunks(each))
                .for_each(|(&variant, own)| tries[variant].figures = self.figures(own));
        }
        Ok(())
    }

    fn play(
        &mut self,
        matchups: Vec<ReadyMatchup>,
        games: u64,
        precision: Option<f64>,
        stage: &str,
    ) -> Vec<Tally> {
        let jobs = matchups
            .into_iter()
            .map(|ready| MatchupWork { ready, games: 0..games, done: Tally::default() })
            .collect();
        self.engine.play_through(jobs, precision, |progress| (self.watch)(stage, progress))
    }

    fn figures(&self, own: &[Tally]) -> Figures {
        let outline = &self.scenario.outline;
        let (z, mut own) = (z_for_edges(outline), own.iter());
        let at_each_point = self.others.iter().enumerate().filter_map(|(point, others)| {
            let mut lengths = Lengths::default();
            let tallies = others.iter().filter_map(|other| {
                other.as_ref().or_else(|| own.next().inspect(|tally| lengths.add(&tally.lengths)))
            });
            let standings = stats::standings(
                &scores(outline, point, tallies),
                &outline.points[point].par,
                outline.judging,
                z,
            )?;
            let standing = standings.iter().find(|standing| standing.side == self.positions[point])?;
            Some(self.figures_at_a_point(standing, lengths.percentile(50)?))
        });
        let all: Vec<Figures> = at_each_point.collect();
        let badness = |figures: &&Figures| (figures.finding != Finding::Passes, figures.distance);
        let worst =
            all.iter().reduce(|worst, next| if badness(&next) > badness(&worst) { next } else { worst });
        Figures {
            games: all.iter().map(|figures| figures.games).sum(),
            passes_with_room: all.iter().all(|figures| figures.passes_with_room),
            distance: all.iter().map(|figures| figures.distance).fold(f64::MIN, f64::max),
            ..worst.copied().unwrap_or_default()
        }
    }

    fn figures_at_a_point(&self, standing: &Standing, median_length: u32) -> Figures {
        let (tuning, margin) = (&self.scenario.tuning, self.scenario.outline.judging.margin);
        let length = i64::from(median_length);
        let nearest =
            tuning.length.as_ref().map_or(length, |window| length.clamp(*window.start(), *window.end()));
        let finding = match standing.verdict {
            Verdict::Stalled => Finding::Fails(Verdict::Stalled),
            verdict if verdict != Verdict::Balanced && tuning.aim == Aim::Fair => Finding::Fails(verdict),
            _ if length < nearest => Finding::TooShort,
            _ if length > nearest => Finding::TooLong,
            _ => Finding::Passes,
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
        Figures {
            games: standing.games,
            score: standing.score.value,
            half_width: standing.score.half_width(),
            par: standing.par,
            median_length,
            finding,
            passes_with_room: finding == Finding::Passes && has_room,
            distance: from_aim + stall + miss,
        }
    }
}
