//! Plays games on a pool of threads. A study hands the [`Engine`] a list of jobs and gets a [`Tally`] for
//! each, which is the same for any number of threads. The engine knows nothing of a game's rules or of
//! terminals: the caller watches progress, and may cancel, through a callback.

mod queue;

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::playing::GameRecord;
use crate::scenario::ReadyMatchup;
use crate::stats::Tally;
use queue::Queue;

/// How often the caller's `watch` callback runs.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// A job for the engine: a range of one matchup's games.
pub struct MatchupWork {
    pub ready: ReadyMatchup,
    /// The numbers of all the job's games, including any that are already played.
    pub games: Range<u64>,
    /// The tally of the games already played, which are the first ones of the range.
    pub done: Tally,
    /// Turns off the shrinking of batches toward the end of the job, for timing a sample.
    pub uses_full_batches: bool,
    /// Drops from each batch's tally what the caller has no use for, so that many jobs take little memory.
    pub trim: fn(Tally) -> Tally,
}

impl MatchupWork {
    pub fn new(ready: ReadyMatchup, games: Range<u64>) -> Self {
        Self { ready, games, done: Tally::default(), uses_full_batches: false, trim: |tally| tally }
    }

    pub fn games_left(&self) -> u64 {
        self.games.end - self.games.start - self.done.games
    }
}

/// A pool of threads that plays games.
pub struct Engine {
    pool: rayon::ThreadPool,
}

/// The state that the worker threads share with the watching thread.
struct Shared {
    queue: Mutex<Queue>,
    /// Signalled when there are games to claim again, or when the work is over.
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The progress of the jobs, as the `watch` callback sees it.
pub struct Snapshot<'a> {
    /// The number of games played so far, over all jobs.
    pub played: u64,
    /// The number of games to play in all. It falls when a matchup reaches its precision early.
    pub planned: u64,
    shared: &'a Shared,
}

impl Snapshot<'_> {
    /// For each job, the tally of its finished games from the first up to the earliest gap.
    pub fn tallies(&self) -> Vec<Tally> {
        self.shared.lock().tallies()
    }
}

impl Engine {
    /// Starts the threads. `None` gives one thread for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool = pool.map_err(|cause| {
            Error::new(format!("could not start the threads: {cause}")).help("ask for fewer with --threads")
        })?;
        Ok(Self { pool })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Plays the jobs and returns their tallies, while this thread calls `watch` at intervals. With a
    /// `precision`, a job stops early once its win rate is known that closely.
    ///
    /// If `watch` breaks, the call returns without waiting for the batches in progress, since one game of
    /// `search` can take minutes.
    pub fn play<B>(
        &self,
        jobs: Vec<MatchupWork>,
        precision: Option<f64>,
        mut watch: impl FnMut(&Snapshot) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, Vec<Tally>>> {
        let threads = self.threads();
        let shared = Arc::new(Shared {
            queue: Mutex::new(Queue::new(jobs, precision, threads)),
            changed: Condvar::new(),
        });
        for _ in 0..threads {
            let shared = shared.clone();
            self.pool.spawn(move || run_worker(&shared));
        }
        loop {
            let waited =
                shared.changed.wait_timeout_while(shared.lock(), WATCH_INTERVAL, |queue| !queue.is_over());
            let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if queue.is_over() {
                return queue.take_tallies().map(ControlFlow::Continue);
            }
            let snapshot = Snapshot { played: queue.played, planned: queue.planned, shared: &shared };
            drop(queue);
            if let ControlFlow::Break(reason) = watch(&snapshot) {
                shared.lock().cancel();
                shared.changed.notify_all();
                return Ok(ControlFlow::Break(reason));
            }
        }
    }

    /// Runs `work` on each task in parallel, while this thread calls `watch` at intervals.
    pub fn run_tasks<T: Sync>(&self, tasks: &[T], work: impl Fn(&T) + Sync, mut watch: impl FnMut()) {
        // Nothing is sent. The channel disconnects when the last task drops its sender.
        let (working, all_done) = mpsc::channel::<()>();
        self.pool.in_place_scope_fifo(|scope| {
            for task in tasks {
                let work = &work;
                let working = working.clone();
                scope.spawn_fifo(move |_| {
                    work(task);
                    drop(working);
                });
            }
            drop(working);
            while all_done.recv_timeout(WATCH_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                watch();
            }
        });
    }

    /// Plays games again to get a [`GameRecord`] of each, and passes the records to `take` in order, a batch at a
    /// time. Stops early if `take` breaks.
    pub fn record<B>(
        &self,
        ready: &ReadyMatchup,
        games: Range<u64>,
        mut take: impl FnMut(&[GameRecord]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let batch = ready.batch_size().min(2_000);
        let mut starts = games.clone().step_by(batch as usize).peekable();
        while starts.peek().is_some() {
            let wave: Vec<u64> = starts.by_ref().take(4 * self.threads().min(16)).collect();
            let record = |&start: &u64| ready.record(start..games.end.min(start + batch));
            let batches: Result<Vec<_>> = self.pool.install(|| wave.par_iter().map(record).collect());
            for records in &batches? {
                if let ControlFlow::Break(reason) = take(records) {
                    return Ok(ControlFlow::Break(reason));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The loop of one worker thread: claims a batch, plays it and submits the result, until the work is over.
fn run_worker(shared: &Shared) {
    let mut queue = shared.lock();
    while !queue.is_over() {
        let Some(batch) = queue.claim() else {
            queue = shared.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            continue;
        };
        drop(queue);
        let tally = batch.ready.play(batch.games.clone()).map(batch.trim);
        queue = shared.lock();
        if queue.submit(batch, tally) {
            shared.changed.notify_all();
        }
    }
}
