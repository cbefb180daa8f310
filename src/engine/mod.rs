//! Spreads games over threads. It knows neither game's rules, and nothing of terminals.

mod queue;

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::playing::Record;
use crate::scenario::ReadyMatchup;
use crate::stats::Tally;
use queue::Queue;

/// How often the caller gets a look at the work.
const TICK: Duration = Duration::from_millis(50);

/// A run of one matchup's games, of which those in `done` are played already.
pub struct MatchupWork {
    pub ready: ReadyMatchup,
    pub games: Range<u64>,
    pub done: Tally,
    /// Its batches don't shrink toward the end.
    pub keeps_whole_batches: bool,
}

impl MatchupWork {
    pub fn new(ready: ReadyMatchup, games: Range<u64>) -> Self {
        Self { ready, games, done: Tally::default(), keeps_whole_batches: false }
    }

    pub fn games_left(&self) -> u64 {
        self.games.end - self.games.start - self.done.games
    }
}

pub struct Engine {
    pool: rayon::ThreadPool,
}

struct Shared {
    queue: Mutex<Queue>,
    /// There are games to claim again, or there never will be.
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A look at work in hand.
pub struct Snapshot<'a> {
    pub played: u64,
    /// Falls as matchups reach their precision.
    pub planned: u64,
    shared: &'a Shared,
}

impl Snapshot<'_> {
    /// For each job, an unbroken run of games from its first.
    pub fn tallies(&self) -> Vec<Tally> {
        self.shared.lock().tallies()
    }
}

impl Engine {
    /// One thread for each core, by default.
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

    /// Plays the jobs while this thread calls `watch`. Where `watch` breaks off, batches in hand are not
    /// waited for, since one game of `search` can take minutes.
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
            self.pool.spawn(move || work(&shared));
        }
        loop {
            let waited = shared.changed.wait_timeout_while(shared.lock(), TICK, |queue| !queue.is_over());
            let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if queue.is_over() {
                return queue.take_tallies().map(ControlFlow::Continue);
            }
            let snapshot = Snapshot { played: queue.played, planned: queue.planned, shared: &shared };
            drop(queue);
            if let ControlFlow::Break(reason) = watch(&snapshot) {
                shared.lock().call_off();
                shared.changed.notify_all();
                return Ok(ControlFlow::Break(reason));
            }
        }
    }

    /// Does `work` for each task, while this thread calls `watch`.
    pub fn share_out<T: Sync>(&self, tasks: &[T], work: impl Fn(&T) + Sync, mut watch: impl FnMut()) {
        let (working, all_done) = mpsc::channel::<()>();
        self.pool.in_place_scope_fifo(|scope| {
            for task in tasks {
                let (work, working) = (&work, working.clone());
                scope.spawn_fifo(move |_| {
                    work(task);
                    drop(working);
                });
            }
            drop(working);
            while all_done.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                watch();
            }
        });
    }

    /// Plays games again for their own figures, and hands those to `take` in order, a stretch at a time.
    pub fn record<B>(
        &self,
        ready: &ReadyMatchup,
        games: Range<u64>,
        mut take: impl FnMut(&[Record]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let batch = ready.batch_size().min(2_000);
        let mut starts = games.clone().step_by(batch as usize).peekable();
        while starts.peek().is_some() {
            let wave: Vec<u64> = starts.by_ref().take(4 * self.threads().min(16)).collect();
            let record = |&start: &u64| ready.record(start..games.end.min(start + batch));
            let batches: Result<Vec<_>> = self.pool.install(|| wave.par_iter().map(record).collect());
            if let found @ ControlFlow::Break(_) = batches?.iter().try_for_each(|records| take(records)) {
                return Ok(found);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn work(shared: &Shared) {
    let mut queue = shared.lock();
    while !queue.is_over() {
        let Some(batch) = queue.claim() else {
            queue = shared.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            continue;
        };
        drop(queue);
        let tally = batch.ready.play(batch.games.clone());
        queue = shared.lock();
        if queue.hand_in(batch, tally) {
            shared.changed.notify_all();
        }
    }
}
