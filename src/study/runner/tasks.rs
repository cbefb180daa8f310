//! Spreads work that cannot be split into batches of games, such as one player's training, over the threads.
//! The runner uses it for such stages, with the usual progress reports and cancellation.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::clock::Clock;
use crate::engine::Engine;
use crate::study::Monitor;

/// A stage that consists of `count` independent tasks, numbered from 0.
pub struct Tasks<'a> {
    pub stage: &'a str,
    pub count: usize,
    /// The games of all the tasks together, for the progress report.
    pub games: u64,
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
            monitor.progress(&clock.progress(&stage, played.load(Relaxed), self.games));
            is_cancelled.store(monitor.is_cancelled(), Relaxed);
        });
        clock.end(&stage, played.into_inner());
        slots.into_iter().map(|(_, slot)| slot.into_inner()).collect()
    }
}
