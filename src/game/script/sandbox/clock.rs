//! The processor time that one turn of a script takes.
//!
//! A turn's real limit is counted in steps of Lua, which are the same on every machine. But a few steps, such
//! as joining two huge texts, can each take milliseconds. This clock is the last resort against a loop of
//! those. It counts the processor time of the thread, so a busy machine can't make a valid script fail.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Reading the processor time is a system call, so it is read only this often.
const READ_EVERY: Duration = Duration::from_millis(50);

/// Measures a turn from the first reading that falls inside it. Nearly all turns are too short to be
/// measured.
pub struct TurnClock {
    next_reading: Cell<Instant>,
    /// The thread's processor time at the turn's first reading, plus the time that players have taken since.
    start: Cell<Option<Duration>>,
}

impl TurnClock {
    pub fn new() -> Self {
        Self { next_reading: Cell::new(Instant::now()), start: Cell::default() }
    }

    pub fn begin_turn(&self) {
        self.start.set(None);
    }

    /// The processor time that the turn has taken, if a reading is due.
    pub fn read_if_due(&self) -> Option<Duration> {
        let now = Instant::now();
        if now < self.next_reading.get() {
            return None;
        }
        self.next_reading.set(now + READ_EVERY);
        let used = processor_time();
        let start = self.start.get().unwrap_or(used);
        self.start.set(Some(start));
        Some(used.saturating_sub(start))
    }

    /// Runs `action` without charging its time to the turn.
    pub fn paused<T>(&self, action: impl FnOnce() -> T) -> T {
        let Some(start) = self.start.get() else { return action() };
        let before = processor_time();
        let result = action();
        self.start.set(Some(start + processor_time().saturating_sub(before)));
        result
    }
}

fn processor_time() -> Duration {
    ThreadTime::now().as_duration()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_is_not_charged_to_the_turn() {
        let clock = TurnClock::new();
        assert_eq!(clock.read_if_due(), Some(Duration::ZERO));
        std::thread::sleep(4 * READ_EVERY);
        assert!(clock.read_if_due().unwrap() < READ_EVERY);
    }
}
