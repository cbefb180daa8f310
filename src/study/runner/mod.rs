//! The [`Runner`], through which every study gets its games played: tallied, recorded one by one, timed or
//! narrated. It trains learned players when they are first needed, reports progress and stops when cancelled.
//! A *job* is the work that one time estimate covers, and a *stage* is one named step of it.

pub mod clock;
pub mod forecast;
mod journal;
pub mod monitor;
mod tasks;
mod training;

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use super::{Monitor, Stop};
use crate::engine::{Engine, MatchupWork, Snapshot};
use crate::error::Result;
use crate::playing::{GameRecord, Transcript};
use crate::scenario::ReadyMatchup;
use crate::stats::Tally;
use clock::{Bound, Clock, Estimate, Forecast};
use journal::Journal;
use tasks::{TaskNews, Tasks};
use training::PlayerStore;

/// The threads, progress clock and trained players that a command's studies share.
pub struct Runner<'a> {
    engine: Engine,
    pub monitor: &'a dyn Monitor,
    clock: Clock,
    players: PlayerStore,
    journal: Option<Journal>,
}

impl<'a> Runner<'a> {
    /// With `threads` of `None`, uses one thread for each core.
    pub fn new(threads: Option<usize>, monitor: &'a dyn Monitor) -> Result<Self> {
        Ok(Self {
            engine: Engine::new(threads)?,
            monitor,
            clock: Clock::default(),
            players: PlayerStore::default(),
            journal: None,
        })
    }

    pub fn threads(&self) -> usize {
        self.engine.threads()
    }

    /// Says how many games the stages to come hold in all, so that the time left is that of the whole job.
    pub(super) fn begin_job(&mut self, games: u64, bound: Bound) {
        self.clock = Clock::for_job(games, bound, self.clock.forecast);
    }

    /// Says how long the rest of the command will take, training included. This stands in for the estimate
    /// from the pace so far, until its time runs out or it is replaced.
    pub(super) fn set_forecast(&mut self, time_left: Option<Estimate>) {
        self.clock.forecast = time_left.map(Forecast::from_now);
    }

    /// Says that `games` games remain, and that the speed so far does not predict theirs.
    pub(super) fn change_pace(&mut self, games: u64) {
        self.clock.change_pace(games);
    }

    /// The games that the job has played, and the time that they took.
    pub(super) fn effort(&self) -> (u64, Duration) {
        (self.clock.games_played, self.clock.time_spent)
    }

    /// Like [`Self::play`], but keeps little more than the outcomes, so that the tallies and the journal stay
    /// small.
    pub(super) fn play_for_scores(
        &mut self,
        stage: &str,
        mut work: Vec<MatchupWork>,
    ) -> Result<Vec<Tally>, Stop> {
        for matchup in &mut work {
            matchup.trim = outcomes_only;
        }
        self.play(stage, work, None)
    }

    /// Like [`Self::play`], but calls `save` many times a second with a snapshot of the games so far. Its
    /// second argument is true on the last call of a cancelled study.
    pub(super) fn play_and_save(
        &mut self,
        stage: &str,
        work: Vec<MatchupWork>,
        precision: Option<f64>,
        mut save: impl FnMut(&Snapshot, bool) -> Result<()>,
    ) -> Result<Vec<Tally>, Stop> {
        self.monitor.stop_if_cancelled()?;
        self.train(work.iter().map(|matchup| &matchup.ready))?;
        let played = work.iter().map(|matchup| matchup.done.games).sum();
        let planned = work.iter().map(|matchup| matchup.games.end - matchup.games.start).sum();
        let stage = self.clock.begin(stage, played, planned);
        self.monitor.progress(&self.clock.progress(&stage, played, planned));
        let ending = self.engine.play(work, precision, |snapshot| {
            self.monitor.progress(&self.clock.progress(&stage, snapshot.played, snapshot.planned));
            let is_cancelled = self.monitor.is_cancelled();
            match save(snapshot, is_cancelled) {
                Err(error) => ControlFlow::Break(Stop::Failed(error)),
                Ok(()) if is_cancelled => ControlFlow::Break(Stop::Cancelled),
                Ok(()) => ControlFlow::Continue(()),
            }
        });
        let tallies = match ending? {
            ControlFlow::Continue(tallies) => tallies,
            ControlFlow::Break(stop) => return Err(stop),
        };
        self.clock.end(&stage, tallies.iter().map(|tally| tally.games).sum());
        Ok(tallies)
    }

    /// Plays one stage and passes each game's record to `take`, in order and a batch at a time, with the
    /// matchup's index in `work`. `take` may end the stage early with a value, which is returned.
    pub(super) fn record<Found>(
        &mut self,
        stage: &str,
        work: &[(ReadyMatchup, Range<u64>)],
        mut take: impl FnMut(usize, &[GameRecord]) -> ControlFlow<Found>,
    ) -> Result<Option<Found>, Stop> {
        self.train(work.iter().filter(|(_, games)| !games.is_empty()).map(|(ready, _)| ready))?;
        let mut played = 0;
        let planned = work.iter().map(|(_, games)| games.end - games.start).sum();
        let stage = self.clock.begin(stage, played, planned);
        self.monitor.progress(&self.clock.progress(&stage, played, planned));
        let ending = work.iter().enumerate().try_for_each(|(position, (ready, games))| {
            let found = self.engine.record(ready, games.clone(), |records| {
                if self.monitor.is_cancelled() {
                    return ControlFlow::Break(Err(Stop::Cancelled));
                }
                played += records.len() as u64;
                self.monitor.progress(&self.clock.progress(&stage, played, planned));
                take(position, records).map_break(Ok)
            });
            found.unwrap_or_else(|error| ControlFlow::Break(Err(error.into())))
        });
        self.clock.end(&stage, played);
        ending.break_value().transpose()
    }

    /// Plays the games to time them. Gives up with `None` once they have taken longer than `timeout`.
    pub(super) fn time(
        &mut self,
        work: Vec<MatchupWork>,
        timeout: Duration,
    ) -> Result<Option<Duration>, Stop> {
        self.train(work.iter().map(|matchup| &matchup.ready))?;
        let started = Instant::now();
        let ending = self.engine.play(work, None, |_| {
            let gives_up = started.elapsed() > timeout || self.monitor.is_cancelled();
            if gives_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.monitor.stop_if_cancelled()?;
        Ok(ending?.is_continue().then(|| started.elapsed()))
    }

    /// Plays one game with a narrator.
    pub(super) fn narrate(&mut self, ready: &ReadyMatchup, game: u64) -> Result<Transcript, Stop> {
        self.train_for(ready, game)?;
        Ok(ready.narrate(game))
    }

    /// Runs one stage as `count` numbered [`Tasks`], which play `games` games in all. Returns their results
    /// in order.
    pub(super) fn run_tasks<T: Send + Sync>(
        &mut self,
        stage: &str,
        count: usize,
        games: u64,
        work: impl Fn(usize, &dyn Fn() -> bool) -> Option<T> + Sync,
    ) -> Result<Vec<T>, Stop> {
        let results = Tasks { stage, count, games, news: &TaskNews::default() }.run(
            &self.engine,
            self.monitor,
            &mut self.clock,
            work,
        );
        results.into_iter().collect::<Option<_>>().ok_or(Stop::Cancelled)
    }
}

/// A tally without its details and cards, overall and for each learned player.
fn outcomes_only(mut tally: Tally) -> Tally {
    for side in tally.sides.iter_mut() {
        side.cards.clear();
    }
    tally.by_player = tally.by_player.into_iter().map(outcomes_only).collect();
    tally.without_details()
}
