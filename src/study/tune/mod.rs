//! The searches of `evenhand tune`. They know no game's rules.
//!
//! This module looks for the change that makes one side fair, or strongest: `variants` lists changes, `judge`
//! plays them, and `search` picks among them. The [`set`] module looks for edits that balance a whole sheet.

mod judge;
mod search;
pub mod set;
mod tuned_scenario;
mod variants;

use std::path::Path;

use super::Estimate;
use super::runner::forecast::forecast;
use super::{Folder, Intent, ResultFile, Runner, Stop, skill};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::input::Node;
use crate::results::Run;
use crate::scenario::{Aim, Change, RunSpec, Scenario};
use crate::stats::Verdict;
use crate::wording;
use judge::VariantJudge;
pub use judge::{VariantFigures, VariantOutcome};
use search::SideSearch;
use variants::VariantGenerator;

/// One variant of the tuned side, and how it did.
pub struct TriedVariant {
    pub change: Change,
    /// The price of the change, in the units of `tune.budget`.
    pub cost: f64,
    /// The figures count no games if the search was stopped before this variant was played.
    pub figures: VariantFigures,
    pub evidence: Evidence,
}

/// Which games a variant's figures come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The figures are from the seed that the finalists were picked on.
    Screened,
    /// The figures are from the last run, on a fresh seed.
    Confirmed,
    /// The search was stopped while this variant was being played.
    Interrupted,
}

/// The result of tuning one side.
pub struct TunedSide {
    pub spec: RunSpec,
    /// The tuned side's name.
    pub side: String,
    pub aim: Aim,
    /// Every variant that was tried, the cheapest first. The first is the side unchanged.
    pub tries: Vec<TriedVariant>,
    /// Positions in `tries`, the best first.
    pub best: Vec<usize>,
    /// The scenario's keys with the best change made.
    pub keys: Node,
    /// Whether every variant was tried, up to the highest cost that the search reached.
    pub was_exhaustive: bool,
    /// Whether the search ran to its end without being cancelled.
    pub is_complete: bool,
    /// The seed of the last run, which confirmed the finalists.
    pub last_seed: u64,
}

impl TunedSide {
    /// The best variant, which is the nearest miss if none passed.
    pub fn winner(&self) -> &TriedVariant {
        &self.tries[self.best[0]]
    }

    /// Whether the search is complete and its best variant meets the aim.
    pub fn succeeded(&self) -> bool {
        self.is_complete && self.winner().figures.outcome == VariantOutcome::Passes
    }
}

/// A search for a change to one side, whose input has been checked.
pub struct SideTuner<'a> {
    scenario: &'a Scenario,
    side: String,
    search: SideSearch<'a>,
}

impl<'a> SideTuner<'a> {
    pub fn new(scenario: &'a Scenario) -> Result<Self> {
        let (side, positions) = find_side(scenario)?;
        let variants = VariantGenerator::new(scenario, &positions)?;
        Ok(Self {
            scenario,
            side,
            search: SideSearch::new(scenario, variants, VariantJudge::new(scenario, positions)),
        })
    }

    /// Searches, and writes `files` into the folder at `path`. If the search is cancelled, the files hold the
    /// variants so far. `asked` identifies the search, so that only the same search can be resumed.
    pub fn run(
        self,
        asked: &Run,
        (path, intent): (&Path, Intent),
        files: &[ResultFile<TunedSide>],
        runner: &mut Runner,
    ) -> Result<TunedSide, Stop> {
        let mut folder = Folder::claim_for(path, files, &self.scenario.inputs, runner.monitor)?;
        runner.begin_search((path, intent), asked)?;
        let tuned = self.search(runner)?;
        publish(&mut folder, files, &tuned, tuned.is_complete, runner)?;
        Ok(tuned)
    }

    /// The tuned side's name.
    pub fn side(&self) -> &str {
        &self.side
    }

    /// The number of variants that the search may try, besides the side as it is.
    pub fn variant_count(&self) -> usize {
        self.search.variants.count_by_cost.iter().sum::<usize>().saturating_sub(1)
    }

    /// Estimates how long [`Self::run`] would take, by timing a few games. The search can't be run afterward,
    /// because this spoils its learned players.
    pub fn estimate(self, runner: &mut Runner) -> Result<Estimate, Stop> {
        let spec = &self.scenario.spec;
        let games = self.search.most_games().div_ceil(spec.matchups().count() as u64);
        let work =
            spec.matchups().map(|matchup| MatchupWork::new(self.scenario.ready_matchup(matchup), 0..games));
        let work: Vec<MatchupWork> = work.collect();
        let training = runner.estimate_training(&work)?;
        let playing = forecast(runner, &work, self.search.bound())?;
        Ok(Estimate { seconds: training + playing.seconds, ..playing })
    }

    fn search(self, runner: &mut Runner) -> Result<TunedSide, Stop> {
        let Self { scenario, side, mut search } = self;
        let spec = skill::spec_with_skill(scenario, runner)?;
        let (finalists, is_complete) = match search.run(runner) {
            Ok(finalists) => (finalists, true),
            Err(Stop::Cancelled) => {
                let is_measured = |&variant: &usize| variant == 0 || search.tries[variant].figures.games > 0;
                ((0..search.tries.len()).filter(is_measured).collect(), false)
            }
            Err(failure) => return Err(failure),
        };
        let best = search.best_of(finalists);
        for tried in search.tries.iter_mut().filter(|_| spec.lacks_skill()) {
            tried.figures.outcome = VariantOutcome::Fails(Verdict::Unclear);
        }
        Ok(TunedSide {
            keys: tuned_scenario::with_change(scenario, &side, &search.tries[best[0]].change.text)?,
            spec,
            side,
            aim: scenario.tuning.aim,
            best,
            was_exhaustive: !search.variants.left_some_out,
            is_complete,
            last_seed: search.judge.last_seed(),
            tries: search.tries,
        })
    }
}

/// Writes a search's files. A search that was cut short keeps the files of an earlier search beside its own.
fn publish<T>(
    folder: &mut Folder,
    files: &[ResultFile<T>],
    tuned: &T,
    is_complete: bool,
    runner: &mut Runner,
) -> Result<()> {
    let mut staging = folder.stage_all(files, tuned)?;
    staging.reason_to_keep_replaced = (!is_complete).then_some("is from an earlier search");
    folder.publish(staging)?;
    // The journal goes last, so that a search whose files could not be written can still be resumed.
    if is_complete {
        runner.end_search();
    }
    Ok(())
}

/// The tuned side's name, and its position at each sweep point.
fn find_side(scenario: &Scenario) -> Result<(String, Vec<usize>)> {
    let tuning = &scenario.tuning;
    let named = tuning.side.as_ref().ok_or_else(|| {
        tuning
            .at
            .error("`tune` needs to know which side may change")
            .help("add side = \"NAME\" under [tune], or give --set tune.side=NAME")
    })?;
    if let Some(lock) = &tuning.lock {
        return Err(lock
            .at
            .error("`lock` is for balancing a whole sheet, and this tunes one side")
            .help("list what may change under `changes`"));
    }
    let name = named.name("side")?;
    let positions = scenario.spec.points.iter().map(|point| match point.side_named(&name) {
        None => Err(named
            .at
            .error(format!("`{name}` is not a side"))
            .help(wording::suggestion(&name, point.sides.iter().map(|side| side.name.as_str())))),
        side if side == point.against => Err(named
            .at
            .error(format!("`{name}` is the `against` side, which gets no verdict"))
            .help("tune another side, or change `against`")),
        Some(side) => Ok(side),
    });
    let positions = positions.collect::<Result<_>>()?;
    Ok((name, positions))
}
