//! Spreads work that cannot be split into batches of games, such as one player's training, over the threads.
//! The runner uses it for such stages, with the usual progress reports and cancellation.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::clock::Clock;
use crate::engine::Engine;
use crate::study::{Monitor, Progress};

/// A stage that consists of `count` independent tasks, numbered from 0.
pub struct Tasks<'a> {
    pub stage: &'a str,
    pub count: usize,
    /// The games of all the tasks together, for the progress report.
    pub games: u64,
    pub news: &'a TaskNews,
}

/// What tasks tell the progress report, besides their games.
#[derive(Default)]
pub struct TaskNews {
    /// The planned games that turned out to be needless.
    pub games_saved: AtomicU64,
    /// See [`Progress::latest_gain`].
    pub latest_gain: Mutex<Option<f64>>,
}

impl Tasks<'_> {
    /// Calls `work` in parallel with each task's number and a callback. A task calls the callback after each
    /// game, and gives up with `None` if it returns false. Returns the results in the tasks' order.
    pub fn run<T: Send + Sync>(
        self,
        engine: &Engine,
        monitor: &dyn Monitor,
        clock: &mut Clock,
        work: impl Fn(usize, &dyn Fn() -> bool) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let played = AtomicU64::new(0);
        let is_cancelled = AtomicBool::new(monitor.is_cancelled());
        let carry_on = || {
            played.fetch_add(1, Relaxed);
            !is_cancelled.load(Relaxed)
        };
        let slots: Vec<(usize, OnceLock<T>)> = (0..self.count).map(|task| (task, OnceLock::new())).collect();
        let fill = |(task, slot): &(usize, OnceLock<T>)| {
            if !is_cancelled.load(Relaxed)
                && let Some(result) = work(*task, &carry_on)
            {
                slot.get_or_init(|| result);
            }
        };
        let stage = clock.begin(self.stage, 0, self.games);
        engine.run_tasks(&slots, fill, || {
            let planned = self.games - self.news.games_saved.load(Relaxed);
            let latest_gain = *self.news.latest_gain.lock().expect("nothing panics while it holds the lock");
            monitor
                .progress(&Progress { latest_gain, ..clock.progress(&stage, played.load(Relaxed), planned) });
            is_cancelled.store(monitor.is_cancelled(), Relaxed);
        });
        clock.end(&stage, played.into_inner());
        slots.into_iter().map(|(_, slot)| slot.into_inner()).collect()
    }
}
