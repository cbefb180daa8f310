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
use crate::playing::Record;
use crate::results::{self, PREVIOUS, RUN, Results, Run, UNFINISHED};
use crate::scenario::Scenario;
use crate::study::{Folder, Monitor, ResultFile, Runner, Stop};
use crate::wording::counted;

/// What a run writes besides `run.json`.
pub struct RunFiles {
    pub always: &'static [ResultFile<Results>],
    /// Those that `rate` adds.
    pub rated: fn(&Run) -> &'static [ResultFile<Results>],
    /// The header of the file that has a row for each game.
    pub games: ResultFile<Results>,
    /// Its rows for some games of the matchup at a position.
    pub game_rows: fn(&Results, usize, &[Record], &mut dyn Write) -> io::Result<()>,
}

impl RunFiles {
    fn names(&self, with_games: bool) -> impl Iterator<Item = &'static str> {
        self.always.iter().map(|file| file.name).chain(with_games.then_some(self.games.name))
    }

    pub(in crate::study) fn stage_rated(
        &self,
        (folder, staging): (&Folder, &mut Staging),
        results: &Results,
    ) -> Result<()> {
        let mut files = (self.rated)(&results.run).iter();
        files.try_for_each(|file| folder.stage(staging, file.name, |out| (file.write)(results, out)))
    }

    /// Plays the counted games again for their rows, so that memory doesn't grow with them.
    pub(in crate::study) fn stage_games(
        &self,
        (folder, staging): (&Folder, &mut Staging),
        results: &Results,
        scenario: &Scenario,
        runner: &mut Runner,
    ) -> Result<(), Stop> {
        let work: Vec<_> =
            results.tallies().map(|(matchup, tally)| (scenario.ready(matchup), 0..tally.games)).collect();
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
        stop.map_or(staged.map_err(Stop::Failed), Err)
    }
}

/// What to do about unfinished work.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Start,
    Resume,
    Fresh,
}

pub struct RunFolder<'a> {
    pub folder: Folder<'a>,
    pub files: &'a RunFiles,
    pub keeps_checkpoints: bool,
    has_finished_run: bool,
    has_games_csv: bool,
    /// Whether the latest checkpoint was missed, in which case the user has been warned already.
    has_missed_checkpoint: bool,
    /// The files that `rate` added to the runs that are here.
    earlier_ratings: Vec<&'static str>,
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
        let names = names.chain((files.rated)(run).iter().map(|file| file.name)).collect();
        let folder = Folder::claim(&Claim { path, names, inputs }, monitor)?;
        let stored = |name: &str| match results::open(&path.join(name)) {
            Err(_) if intent == Intent::Fresh => Ok(None),
            opened => opened,
        };
        let (main, beside) = (stored(RUN)?, stored(UNFINISHED)?);
        let has_finished_run = main.as_ref().is_some_and(|run| run.complete);
        let has_games_csv = [&main, &beside].into_iter().flatten().any(|run| run.games_csv);
        let earlier_ratings = main.iter().flat_map(files.rated).map(|file| file.name).collect();
        if let Some(latest) = beside.or(main) {
            follow(latest, run, intent, &Place::whole(path.display()))?;
        }
        Ok(Self {
            folder,
            files,
            keeps_checkpoints: true,
            has_finished_run,
            has_games_csv,
            has_missed_checkpoint: false,
            earlier_ratings,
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
        let file = self.folder.staged(self.checkpoint_name(), |out| run.write(out))?;
        self.folder.put_checkpoint_in_place(file)
    }

    /// Saves a checkpoint before any game is played. A folder that can't be written to is an error, but an
    /// earlier checkpoint that another program has open gets only a warning.
    pub fn first_checkpoint(&mut self, run: &Run) -> Result<()> {
        if self.keeps_checkpoints {
            let file = self.folder.staged(self.checkpoint_name(), |out| run.write(out))?;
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

    /// For a checkpoint that holds nothing worth resuming.
    pub fn drop_checkpoint(&mut self) {
        self.folder.remove_if_ours(self.checkpoint_name());
    }

    /// Puts the staged files and `run.json` in place, and takes away those of earlier runs that this one lacks.
    pub fn finish(&mut self, mut staging: Staging, results: &Results, keep_replaced: bool) -> Result<()> {
        let (folder, run) = (&mut self.folder, &results.run);
        let rated = (self.files.rated)(run);
        self.files.stage_rated((folder, &mut staging), results)?;
        if self.has_finished_run && keep_replaced {
            let replaced = folder.path.join(RUN);
            folder
                .stage(&mut staging, PREVIOUS, |out| io::copy(&mut File::open(&replaced)?, out).map(drop))?;
        }
        folder.stage(&mut staging, RUN, |out| run.write(out))?;
        staging.retired.extend((self.has_games_csv && !run.games_csv).then_some(self.files.games.name));
        let is_stale = |name: &&str| rated.iter().all(|file| file.name != *name);
        staging.retired.extend(self.earlier_ratings.iter().copied().filter(is_stale).chain([UNFINISHED]));
        folder.publish(staging)
    }
}

/// Whether `run` may follow the `latest` in its folder, and with which of its games.
fn follow(latest: Run, run: &mut Run, intent: Intent, at: &Place) -> Result<()> {
    let shard = (latest.shard != run.shard).then(|| format!("the shard: {} → {}", latest.shard, run.shard));
    let mismatch = results::first_mismatch(&latest, run);
    let is_a_sibling = mismatch.is_none() && shard.is_some() && latest.shard.of == run.shard.of;
    match (intent, mismatch.or(shard)) {
        (Intent::Start | Intent::Resume, _) if is_a_sibling && latest.complete => Err(at
            .error(format!("this folder holds shard {} of the same run", latest.shard))
            .help("give each shard its own --out, or add --fresh to replace it")),
        (Intent::Start, _) if !latest.complete => Err(at
            .error(format!(
                "this folder holds an unfinished run, with {} played",
                counted(latest.games_played(), "game")
            ))
            .help("add --resume to finish it, or --fresh to throw it away")),
        (Intent::Resume, None) => {
            run.record(latest.tallies, latest.complete);
            Ok(())
        }
        (Intent::Resume, Some(difference)) if !latest.complete => Err(at
            .error(format!("the unfinished run here is not this one; the first difference is {difference}"))
            .help("give the scenario and flags that it began with, or --fresh to throw it away")),
        _ => Ok(()),
    }
}
