//! The one place where studies get games played: counted, recorded one by one, timed or told.

pub mod clock;
pub mod forecast;
mod journal;
pub mod monitor;
pub mod practice;
pub mod tasks;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Monitor, Stop};
use crate::engine::{Engine, MatchupWork, Snapshot};
use crate::error::{Error, Result};
use crate::playing::{Record, Transcript};
use crate::scenario::ReadyMatchup;
use crate::stats::{PLAYERS, Tally, player_of};
use clock::{Bound, Clock, Estimate};
use journal::Journal;
use practice::{GamesAfter, PlayerStore};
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

    /// Takes up the learned players that are kept in a folder, and keeps there those that practise from now on.
    /// The folder must be claimed.
    pub(super) fn keep_players_in(&mut self, folder: &Path) {
        self.players = PlayerStore::look_in(folder, true);
    }

    /// For when a run's results are in place, or else waiting to be.
    pub(super) fn keep_players_with_the_run(&self, is_in_place: bool) {
        self.players.keep_with_the_run(is_in_place, self.monitor);
    }

    /// [`Self::keep_players_in`], with nothing written.
    pub fn use_players_from(&mut self, folder: &Path) {
        self.players = PlayerStore::look_in(folder, false);
    }

    /// Has every learned player of these matchups practise, unless it has. Each way of playing does this first.
    pub(super) fn practise<'m>(
        &mut self,
        matchups: impl Iterator<Item = &'m ReadyMatchup>,
    ) -> Result<(), Stop> {
        self.make_ready(&matchups.collect::<Vec<_>>(), 0..PLAYERS, GamesAfter::UNKNOWN)
    }

    /// [`Self::practise`], where the time left can cover the games that follow.
    pub(super) fn practise_before(
        &mut self,
        work: &[MatchupWork],
        games: u64,
        bound: Bound,
    ) -> Result<(), Stop> {
        let matchups: Vec<_> = work.iter().map(|it| &it.ready).collect();
        // Games without a learned player go at another pace.
        let are_alike = matchups.iter().all(|ready| !ready.learners().is_empty());
        let after = if are_alike { GamesAfter { games, bound } } else { GamesAfter::UNKNOWN };
        self.make_ready(&matchups, 0..PLAYERS, after)
    }

    fn make_ready(
        &mut self,
        matchups: &[&ReadyMatchup],
        players: Range<usize>,
        after: GamesAfter,
    ) -> Result<(), Stop> {
        self.players.make_ready(
            matchups.iter().copied(),
            players.clone(),
            after,
            &self.engine,
            self.monitor,
        )?;
        let mut learners = matchups.iter().flat_map(|ready| ready.lineup.learners(ready.sides));
        if learners.any(|learner| players.clone().any(|player| learner.slot(player).get().is_none())) {
            let cause = "these games need the learned players that an earlier evenhand kept in this folder, and they \
                are missing or damaged; this one learns otherwise, so it can't make them again";
            Err(Error::new(cause)
                .help("restore the folder's .evenhand-players.zip from a copy, or run the scenario again"))?;
        }
        Ok(())
    }

    /// The seconds of practice that are still to come. Only for a dry run: the players are spoilt for real games.
    pub(super) fn time_practice(&self, work: &[MatchupWork]) -> Result<f64, Stop> {
        PlayerStore::time_practice(work.iter().map(|it| &it.ready), 0..PLAYERS, self.threads())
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

    /// [`Self::practise`], for only the players of one game.
    pub(super) fn practise_for(&mut self, ready: &ReadyMatchup, game: u64) -> Result<(), Stop> {
        self.monitor.stop_if_cancelled()?;
        let player = player_of(game);
        self.make_ready(&[ready], player..player + 1, GamesAfter::UNKNOWN)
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
