//! Spreads work that can't be split into batches, such as one player's practice, over the threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::clock::Clock;
use crate::engine::Engine;
use crate::study::Monitor;

pub struct Tasks<'a> {
    pub stage: &'a str,
    pub count: usize,
    /// In all of them.
    pub games: u64,
}

impl Tasks<'_> {
    /// After each game a task asks whether to carry on, and if not it gives up with `None`.
    pub fn share_out<T: Send + Sync>(
        self,
        engine: &Engine,
        monitor: &dyn Monitor,
        clock: &mut Clock,
        work: impl Fn(usize, &dyn Fn() -> bool) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let (played, is_cancelled) = (AtomicU64::new(0), AtomicBool::new(monitor.is_cancelled()));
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
        engine.share_out(&slots, fill, || {
            monitor.progress(&clock.progress(&stage, played.load(Relaxed), self.games));
            is_cancelled.store(monitor.is_cancelled(), Relaxed);
        });
        clock.end(&stage, played.into_inner());
        slots.into_iter().map(|(_, slot)| slot.into_inner()).collect()
    }
}
