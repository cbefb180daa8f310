//! The study behind `evenhand run` and `evenhand rate`: plays every matchup of a scenario. [`ClaimedRun`]
//! plays into a result folder, with checkpoints; [`in_memory`] writes nothing; [`estimate`] only predicts the
//! time.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::folder::run_folder::RunFolder;
use super::{Bound, Estimate, Intent, Monitor, RunFiles, Runner, Stop, pilot_run, runner::forecast, skill};
use crate::engine::MatchupWork;
use crate::error::{ErrorKind, Result};
use crate::playing::GAMES_PER_FORCED_GAME;
use crate::results::{Results, Run};
use crate::scenario::{RatingSpec, ReadyMatchup, Scenario};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

/// The games of `run` that are yet to be played.
fn remaining_work(scenario: &Scenario, run: &Run) -> Vec<MatchupWork> {
    let work = ready_matchups(scenario, run).into_iter().zip(&run.tallies);
    work.map(|(ready, done)| MatchupWork { done: done.clone(), ..MatchupWork::new(ready, run.games()) })
        .collect()
}

/// The matchups of `run`, with the experiments of a rating that makes any.
pub(super) fn ready_matchups(scenario: &Scenario, run: &Run) -> Vec<ReadyMatchup> {
    if is_by_experiment(run) {
        return vec![scenario.matchup_with_experiments()];
    }
    scenario.spec.matchups().map(|matchup| scenario.ready_matchup(matchup)).collect()
}

pub(super) fn is_by_experiment(run: &Run) -> bool {
    run.rating.as_ref().is_some_and(|rating| rating.experiments.is_some())
}

/// Whether other strategies play the games too. Experiments take too many games to repeat them.
fn has_second_opinions(run: &Run) -> bool {
    run.rating.is_some() && !is_by_experiment(run)
}

/// The rating's settings, if `run` rates cards by dealing them at random.
fn dealt_rating(run: &Run) -> Option<&RatingSpec> {
    run.rating.as_ref().filter(|rating| rating.is_of_dealt_games())
}

/// With a target precision the run may stop early, so its time estimate is only an upper bound.
fn estimate_bound(run: &Run) -> Bound {
    if run.spec.precision.is_some() { Bound::AtMost } else { Bound::About }
}

/// How long `run` would take, from timing a few of its games.
pub fn estimate(scenario: &Scenario, run: &Run, runner: &mut Runner) -> Result<Estimate, Stop> {
    let mut work = remaining_work(scenario, run);
    let mut bound = estimate_bound(run);
    if let Some(rating) = dealt_rating(run) {
        let mirrors = pilot_run::likely_mirrors(scenario, rating, runner)?;
        // A matchup that is one-sided for the proxy strategy may not be so for a stronger one.
        if !mirrors.is_empty() && pilot_run::proxy_strategy(scenario).is_some() {
            bound = Bound::AtMost;
        }
        work.extend(mirrors.into_iter().map(|mirror| MatchupWork::new(mirror, run.games())));
    }
    let mut opinions = Vec::new();
    for list in pilot_run::second_opinion_lists(scenario)?.into_iter().filter(|_| has_second_opinions(run)) {
        for matchup in &work {
            let games = matchup.games_left() / pilot_run::games_per_opinion_game(&scenario.spec);
            opinions.push(MatchupWork::new(matchup.ready.played_by(list)?, 0..games));
        }
    }
    let opinions = forecast::forecast(runner, &opinions, bound)?;
    let training = runner.estimate_training(&work)?;
    let once = forecast::forecast(runner, &work, bound)?;
    // games.csv plays every game again.
    let mut times = if run.games_csv { 2.0 } else { 1.0 };
    if dealt_rating(run).is_some() {
        let games = (run.games().end - run.games().start).max(1);
        times +=
            1.0 / GAMES_PER_FORCED_GAME as f64 + pilot_run::planning_games(scenario) as f64 / games as f64;
    }
    Ok(Estimate { seconds: training + times * once.seconds + opinions.seconds, ..once })
}

/// Plays `run` and writes nothing.
pub fn in_memory(scenario: &Scenario, mut run: Run, runner: &mut Runner) -> Result<Results, Stop> {
    run.spec = skill::spec_with_skill(scenario, runner)?;
    runner.begin_job(0, estimate_bound(&run));
    let mut work = remaining_work(scenario, &run);
    if let Some(rating) = dealt_rating(&run) {
        work[0].ready = pilot_run::plan_verdicts_only(scenario, rating, runner)?;
    }
    let tallies = runner.play(&run.name, work, scenario.spec.precision)?;
    run.record(tallies, true);
    Ok(Results::new(run))
}

/// A run that holds the lock on its result folder and is ready to be played.
pub struct ClaimedRun<'a> {
    scenario: &'a Scenario,
    run: Run,
    folder: RunFolder<'a>,
}

/// What [`ClaimedRun::finish`] returns.
pub struct Finished {
    pub results: Results,
    /// How many games this attempt added to the tallies, and how long it played. The time includes the games that
    /// `rate` plays besides the counted ones. `None` where all the games were played before.
    pub effort: Option<(u64, Duration)>,
}

impl<'a> ClaimedRun<'a> {
    /// Claims the folder at `path`, and takes up its checkpoint if `intent` is to resume. `inputs` are the
    /// files that must not be replaced.
    pub fn new(
        scenario: &'a Scenario,
        mut run: Run,
        (path, intent): (&Path, Intent),
        inputs: &[PathBuf],
        files: &'a RunFiles,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let folder = RunFolder::claim(path, &mut run, intent, inputs, files, monitor)?;
        Ok(Self { scenario, run, folder })
    }

    /// Turns checkpoints off, for a run that will be started afresh if it is stopped.
    pub fn without_checkpoints(mut self) -> Self {
        self.folder.keeps_checkpoints = false;
        self
    }

    /// Plays what is left and writes the files. If it is cancelled, the games so far are saved.
    pub fn finish(self, runner: &mut Runner) -> Result<Finished, Stop> {
        let finished = self.play_and_publish(runner);
        runner.set_forecast(None);
        finished
    }

    fn play_and_publish(mut self, runner: &mut Runner) -> Result<Finished, Stop> {
        runner.keep_players_in(&self.folder.folder.path);
        let was_finished = self.run.complete;
        let resumed_games = self.run.games_played();
        let mut has_saved_games = resumed_games > 0;
        if was_finished {
            runner.begin_job(0, Bound::About);
        } else {
            // Also shows, before any game is played, whether the folder can be written to.
            self.folder.first_checkpoint(&self.run)?;
            let played = self.play(runner);
            // A script with an error has to change, so its games can never go on. A limit leaves the saved games.
            if let Err(Stop::Failed(error)) = &played {
                let is_in_the_script =
                    error.replay_scenario().is_some() || error.kind() == ErrorKind::Unrepeatable;
                let may_go_on = error.kind() == ErrorKind::ScriptLimit && self.run.games_played() > 0;
                if is_in_the_script && !may_go_on {
                    self.folder.drop_checkpoint();
                }
            }
            has_saved_games |= played?;
        }
        let (_, time) = runner.effort();
        let effort = (!was_finished).then(|| (self.run.games_played() - resumed_games, time));
        let Self { scenario, run, mut folder } = self;
        let results = Results::new(run);
        let published = publish(&mut folder, &results, scenario, was_finished, runner);
        match &published {
            Ok(()) if !was_finished => runner.keep_players_with_the_run(true),
            Err(Stop::Failed(error)) if error.kind() == ErrorKind::FileInUse => {
                runner.keep_players_with_the_run(false)
            }
            Err(Stop::Failed(_)) if !has_saved_games => folder.drop_checkpoint(),
            Err(_) if !was_finished => drop(folder.checkpoint(&results.run.as_checkpoint())),
            _ => {}
        }
        published.map(|()| Finished { results, effort })
    }

    /// Plays the remaining games into `self.run`. Returns whether a checkpoint was saved on the way.
    fn play(&mut self, runner: &mut Runner) -> Result<bool, Stop> {
        let Self { scenario, run, folder } = self;
        let mut work = remaining_work(scenario, run);
        let left: u64 = work.iter().map(MatchupWork::games_left).sum();
        let again = if run.games_csv { left + run.games_played() } else { 0 };
        // Where a long game counts as several, the pace of training says nothing about the games after it.
        if !scenario.game.conventions.has_a_tuned_learner && runner.must_train_for(&work) {
            let whole = forecast::unless_failed(estimate(&scenario.varied(|_| Ok(()))?, run, runner))?;
            runner.set_forecast(whole);
        }
        let games = dealt_rating(run)
            .map_or(Ok(left), |rating| pilot_run::equivalent_games(scenario, rating, left, runner))?;
        runner.train_before(&work, games + again, estimate_bound(run))?;
        run.spec = skill::spec_with_skill(scenario, runner)?;
        if forecast::is_worth_making(&work) {
            let whole = estimate(scenario, run, runner)?;
            runner.set_forecast(Some(whole));
        }
        runner.begin_job(games + again, estimate_bound(run));
        if let Some(rating) = dealt_rating(run) {
            work[0].ready = pilot_run::plan_full_rating(scenario, rating, runner)?;
            runner.change_pace(left + again);
        } else if has_second_opinions(run) {
            for matchup in &mut work {
                matchup.ready = pilot_run::with_second_opinions(scenario, matchup.ready.clone())?;
            }
        }

        let name = run.name.clone();
        let mut last_saved = Instant::now();
        let mut has_saved = false;
        let tallies = runner.play_and_save(&name, work, scenario.spec.precision, |snapshot, is_last| {
            if is_last || last_saved.elapsed() >= CHECKPOINT_EVERY {
                run.record(snapshot.tallies(), false);
                if is_last {
                    folder.checkpoint(run)?;
                } else {
                    has_saved |= folder.checkpoint_or_warn(run);
                }
                last_saved = Instant::now();
            }
            Ok(())
        })?;
        run.record(tallies, true);
        Ok(has_saved)
    }
}

/// Writes the result files and puts them in place. `was_finished` means that this attempt played no new
/// games.
fn publish(
    folder: &mut RunFolder,
    results: &Results,
    scenario: &Scenario,
    was_finished: bool,
    runner: &mut Runner,
) -> Result<(), Stop> {
    let mut staging = folder.folder.stage_all(folder.files.always, results)?;
    if results.run.games_csv {
        // This plays every game again, so save them first.
        if !was_finished {
            folder.checkpoint_or_warn(&results.run.as_checkpoint());
        }
        folder.files.stage_games((&folder.folder, &mut staging), results, scenario, runner)?;
    }
    Ok(folder.finish(staging, results, !was_finished)?)
}
