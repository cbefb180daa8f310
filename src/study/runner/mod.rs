//! The one place where studies get games played: counted, recorded one by one, timed or told.

pub mod clock;
pub mod forecast;
mod journal;
pub mod monitor;
mod practice;
mod tasks;

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use super::{Monitor, Stop};
use crate::engine::{Engine, MatchupWork, Snapshot};
use crate::error::Result;
use crate::playing::{Record, Transcript};
use crate::scenario::ReadyMatchup;
use crate::stats::Tally;
use clock::{Bound, Clock, Estimate};
use journal::Journal;
use practice::PlayerStore;
use tasks::Tasks;

pub struct Runner<'a> {
    engine: Engine,
    pub monitor: &'a dyn Monitor,
    clock: Clock,
    players: PlayerStore,
    journal: Option<Journal>,
}

impl<'a> Runner<'a> {
    /// One thread for each core, by default.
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
    pub(super) fn begin_job(&mut self, games: u64, bound: Bound, forecast: Option<Estimate>) {
        self.clock = Clock::for_job(games, bound, forecast);
    }

    /// The job has so many `games` to come, and the pace of those so far says nothing of them.
    pub(super) fn change_pace(&mut self, games: u64) {
        self.clock.change_pace(games);
    }

    /// The games that the job has played, and the time that they took.
    pub(super) fn effort(&self) -> (u64, Duration) {
        (self.clock.games_played, self.clock.time_spent)
    }

    /// Plays one stage, and returns a tally for each matchup.
    pub(super) fn play(
        &mut self,
        stage: &str,
        work: Vec<MatchupWork>,
        precision: Option<f64>,
    ) -> Result<Vec<Tally>, Stop> {
        self.play_and_keep(stage, work, precision, |_| {})
    }

    /// [`Self::play`], with little but the outcomes, so that a journal stays small.
    pub(super) fn play_for_scores(
        &mut self,
        stage: &str,
        work: Vec<MatchupWork>,
    ) -> Result<Vec<Tally>, Stop> {
        self.play_and_keep(stage, work, None, |tally| {
            *tally = std::mem::take(tally).in_brief();
            tally.sides.iter_mut().for_each(|side| side.cards.clear());
        })
    }

    /// [`Self::play`], with a look at the games so far many times a second. `save` is also told whether this
    /// is the last look, because the study is cancelled.
    pub(super) fn play_and_save(
        &mut self,
        stage: &str,
        work: Vec<MatchupWork>,
        precision: Option<f64>,
        mut save: impl FnMut(&Snapshot, bool) -> Result<()>,
    ) -> Result<Vec<Tally>, Stop> {
        self.monitor.stop_if_cancelled()?;
        self.practise(work.iter().map(|it| &it.ready))?;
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

    /// Plays one stage for each game's own figures. `take` gets them in order, a stretch at a time, with the
    /// matchup's position in `work`; it may end the stage with what it has found.
    pub(super) fn record<Found>(
        &mut self,
        stage: &str,
        work: &[(ReadyMatchup, Range<u64>)],
        mut take: impl FnMut(usize, &[Record]) -> ControlFlow<Found>,
    ) -> Result<Option<Found>, Stop> {
        self.practise(work.iter().filter(|(_, games)| !games.is_empty()).map(|(ready, _)| ready))?;
        let (mut played, planned) = (0, work.iter().map(|(_, games)| games.end - games.start).sum());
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
            found.unwrap_or_else(|mistake| ControlFlow::Break(Err(mistake.into())))
        });
        self.clock.end(&stage, played);
        ending.break_value().transpose()
    }

    /// How long these games take; `None` where that is more than `patience`.
    pub(super) fn time(
        &mut self,
        work: Vec<MatchupWork>,
        patience: Duration,
    ) -> Result<Option<Duration>, Stop> {
        self.practise(work.iter().map(|it| &it.ready))?;
        let started = Instant::now();
        let ending = self.engine.play(work, None, |_| {
            let gives_up = started.elapsed() > patience || self.monitor.is_cancelled();
            if gives_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.monitor.stop_if_cancelled()?;
        Ok(ending?.is_continue().then(|| started.elapsed()))
    }

    /// Plays one game with a narrator.
    pub(super) fn tell(&mut self, ready: &ReadyMatchup, game: u64) -> Result<Transcript, Stop> {
        self.practise_for(ready, game)?;
        Ok(ready.tell(game))
    }

    /// Plays one stage as numbered [`Tasks`].
    pub(super) fn share_out<T: Send + Sync>(
        &mut self,
        stage: &str,
        count: usize,
        games: u64,
        work: impl Fn(usize, &dyn Fn() -> bool) -> Option<T> + Sync,
    ) -> Result<Vec<T>, Stop> {
        let results =
            Tasks { stage, count, games }.share_out(&self.engine, self.monitor, &mut self.clock, work);
        results.into_iter().collect::<Option<_>>().ok_or(Stop::Cancelled)
    }
}
