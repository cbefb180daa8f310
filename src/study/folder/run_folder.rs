//! The folder of a run: unfinished work, checkpoints, and the run that a new one replaces.
//!
//! Finished results are never touched until new ones are whole. So a checkpoint is `run.json` only in a
//! folder that has no finished run, and `unfinished.json` beside one.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{Claim, Staging};
use crate::error::{Place, Result};
use crate::playing::GameRecord;
use crate::results::{self, PREVIOUS, RUN, Results, Run, UNFINISHED};
use crate::scenario::Scenario;
use crate::study::{Folder, Monitor, ResultFile, Runner, Stop};
use crate::wording::counted;

/// The files that a run writes besides `run.json`. The `output` module supplies them, so that studies need
/// not know any file's format.
pub struct RunFiles {
    /// The files that every run writes.
    pub always: &'static [ResultFile<Results>],
    /// The further files of a run, which depend on its game and on whether it rates cards.
    pub further: fn(&Run) -> Vec<&'static ResultFile<Results>>,
    /// The name of `games.csv`, which has a row for each game, and the writer of its header.
    pub games: ResultFile<Results>,
    /// Writes the rows of `games.csv` for some games of the matchup with the given index.
    pub game_rows: fn(&Results, usize, &[GameRecord], &mut dyn Write) -> io::Result<()>,
}

impl RunFiles {
    fn names(&self, with_games: bool) -> impl Iterator<Item = &'static str> {
        self.always.iter().map(|file| file.name).chain(with_games.then_some(self.games.name))
    }

    /// Stages the files that depend on whether the run rates cards.
    pub(in crate::study) fn stage_further(
        &self,
        (folder, staging): (&Folder, &mut Staging),
        results: &Results,
    ) -> Result<()> {
        for file in (self.further)(&results.run) {
            folder.stage(staging, file.name, |out| (file.write)(results, out))?;
        }
        Ok(())
    }

    /// Stages `games.csv` by playing the counted games again, so that memory doesn't grow with their number.
    pub(in crate::study) fn stage_games(
        &self,
        (folder, staging): (&Folder, &mut Staging),
        results: &Results,
        scenario: &Scenario,
        runner: &mut Runner,
    ) -> Result<(), Stop> {
        let work: Vec<_> = results
            .tallies()
            .map(|(matchup, tally)| (scenario.ready_matchup(matchup), 0..tally.games))
            .collect();
        let mut stop = None;
        let staged = folder.stage(staging, self.games.name, |out| {
            (self.games.write)(results, out)?;
            let failed_write = runner.record(self.games.name, &work, |position, records| {
                let written = (self.game_rows)(results, position, records, out);
                written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            match failed_write {
                Ok(failure) => failure.map_or(Ok(()), Err),
                Err(reason) => {
                    stop = Some(reason);
                    Err(io::ErrorKind::Interrupted.into())
                }
            }
        });
        match stop {
            Some(reason) => Err(reason),
            None => Ok(staged?),
        }
    }
}

/// What to do about unfinished work in the folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    /// Begin from the first game. An unfinished run that has any games is refused, so that it is not lost by accident.
    Start,
    /// Go on from the games that were saved (`--resume`).
    Resume,
    /// Throw the unfinished work away (`--fresh`).
    Fresh,
}

/// A folder that is claimed for one run, and what earlier runs have left in it.
pub struct RunFolder<'a> {
    pub folder: Folder<'a>,
    pub files: &'a RunFiles,
    /// False for a run that is begun afresh if it is stopped, as under `--watch`.
    pub keeps_checkpoints: bool,
    has_finished_run: bool,
    /// Whether an earlier run in the folder was asked for `games.csv`.
    has_games_csv: bool,
    /// Whether the latest checkpoint was missed, in which case the user has been warned already.
    has_missed_checkpoint: bool,
    /// The further files of the run that is in the folder.
    earlier_further_files: Vec<&'static str>,
}

impl<'a> RunFolder<'a> {
    /// Takes the folder for `run`. On [`Intent::Resume`], `run` gets the games that were played already.
    pub fn claim(
        path: &Path,
        run: &mut Run,
        intent: Intent,
        inputs: &[PathBuf],
        files: &'a RunFiles,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let names = [RUN, PREVIOUS, UNFINISHED].into_iter().chain(files.names(run.games_csv));
        let names = names.chain((files.further)(run).into_iter().map(|file| file.name)).collect();
        let folder = Folder::claim(&Claim { path, names, inputs }, monitor)?;
        let stored = |name: &str| match results::open(&path.join(name)) {
            Err(_) if intent == Intent::Fresh => Ok(None),
            opened => opened,
        };
        let main = stored(RUN)?;
        let beside = stored(UNFINISHED)?;
        let has_finished_run = main.as_ref().is_some_and(|run| run.complete);
        let has_games_csv = [&main, &beside].into_iter().flatten().any(|run| run.games_csv);
        let earlier_further_files = main.iter().flat_map(files.further).map(|file| file.name).collect();
        if let Some(latest) = beside.or(main) {
            reconcile_with_latest(latest, run, intent, &Place::whole(path.display()))?;
        }
        Ok(Self {
            folder,
            files,
            keeps_checkpoints: true,
            has_finished_run,
            has_games_csv,
            has_missed_checkpoint: false,
            earlier_further_files,
        })
    }

    fn checkpoint_name(&self) -> &'static str {
        if self.has_finished_run { UNFINISHED } else { RUN }
    }

    /// Saves the games so far, for a run that is stopping and would otherwise lose them.
    pub fn checkpoint(&mut self, run: &Run) -> Result<()> {
        if !self.keeps_checkpoints {
            return Ok(());
        }
        let file = self.folder.write_staged(self.checkpoint_name(), |out| run.write(out))?;
        self.folder.put_checkpoint_in_place(file)
    }

    /// Saves a checkpoint before any game is played. A folder that can't be written to is an error, but an
    /// earlier checkpoint that another program has open gets only a warning.
    pub fn first_checkpoint(&mut self, run: &Run) -> Result<()> {
        if self.keeps_checkpoints {
            let file = self.folder.write_staged(self.checkpoint_name(), |out| run.write(out))?;
            let outcome = self.folder.put_checkpoint_in_place(file);
            self.warn_if_missed(outcome);
        }
        Ok(())
    }

    /// Saves the games so far, for a run that goes on whether or not that works. Returns whether it worked.
    pub fn checkpoint_or_warn(&mut self, run: &Run) -> bool {
        let outcome = self.checkpoint(run);
        self.warn_if_missed(outcome);
        !self.has_missed_checkpoint
    }

    /// Warns of the first of several missed checkpoints in a row.
    fn warn_if_missed(&mut self, outcome: Result<()>) {
        if let Err(error) = &outcome
            && !self.has_missed_checkpoint
        {
            self.folder.monitor.warn(&format!(
                "a checkpoint was missed ({}). The run goes on, and tries again every few seconds",
                error.cause()
            ));
        }
        self.has_missed_checkpoint = outcome.is_err();
    }

    /// Removes a checkpoint that holds nothing worth resuming.
    pub fn drop_checkpoint(&mut self) {
        self.folder.remove_if_ours(self.checkpoint_name());
    }

    /// Puts the staged files and `run.json` in place, and removes the files of earlier runs that this run
    /// lacks. With `keep_replaced`, the earlier `run.json` becomes `previous.json`, for `diff`.
    pub fn finish(&mut self, mut staging: Staging, results: &Results, keep_replaced: bool) -> Result<()> {
        let (folder, run) = (&mut self.folder, &results.run);
        let further = (self.files.further)(run);
        self.files.stage_further((folder, &mut staging), results)?;
        if self.has_finished_run && keep_replaced {
            let replaced = folder.path.join(RUN);
            folder
                .stage(&mut staging, PREVIOUS, |out| io::copy(&mut File::open(&replaced)?, out).map(drop))?;
        }
        folder.stage(&mut staging, RUN, |out| run.write(out))?;
        if self.has_games_csv && !run.games_csv {
            staging.retired.push(self.files.games.name);
        }
        let is_stale = |name: &&str| further.iter().all(|file| file.name != *name);
        staging
            .retired
            .extend(self.earlier_further_files.iter().copied().filter(is_stale).chain([UNFINISHED]));
        folder.publish(staging)
    }
}

/// Checks that `run` may follow the `latest` run in its folder, and gives it the saved games if it resumes
/// that run.
fn reconcile_with_latest(latest: Run, run: &mut Run, intent: Intent, at: &Place) -> Result<()> {
    let shard = (latest.shard != run.shard).then(|| format!("the shard: {} → {}", latest.shard, run.shard));
    let mismatch = results::first_mismatch(&latest, run);
    let is_a_sibling = mismatch.is_none() && shard.is_some() && latest.shard.of == run.shard.of;
    match (intent, mismatch.or(shard)) {
        (Intent::Start | Intent::Resume, _) if is_a_sibling && latest.complete => Err(at
            .error(format!("this folder holds shard {} of the same run", latest.shard))
            .help("give each shard its own --out, or add --fresh to replace it")),
        (Intent::Start, _) if !latest.complete && latest.games_played() > 0 => Err(at
            .error(format!(
                "this folder holds an unfinished run, with {} played",
                counted(latest.games_played(), "game")
            ))
            .help("add --resume to finish it, or --fresh to throw it away")),
        (Intent::Resume, None) => {
            run.resume_from(latest);
            Ok(())
        }
        (Intent::Resume, Some(difference)) if !latest.complete => Err(at
            .error(format!("the unfinished run here is not this one; the first difference is {difference}"))
            .help("give the scenario and flags that it began with, or --fresh to throw it away")),
        _ => Ok(()),
    }
}
