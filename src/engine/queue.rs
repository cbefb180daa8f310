//! Hands out batches of games, and adds up what comes back in the games' order.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::MatchupWork;
use crate::error::{Error, Result};
use crate::scenario::ReadyMatchup;
use crate::stats::{Tally, stopping};

pub struct Batch {
    pub ready: ReadyMatchup,
    pub games: Range<u64>,
    job: usize,
}

struct Work {
    job: MatchupWork,
    /// Those not yet handed out, up to the next test of precision.
    unclaimed: Range<u64>,
    /// Batches that came back before an earlier one, by their first game.
    early: BTreeMap<u64, Tally>,
}

pub struct Queue {
    work: Vec<Work>,
    /// The jobs that have unclaimed games.
    open: VecDeque<usize>,
    unfinished: usize,
    precision: Option<f64>,
    threads: usize,
    /// It ends all the work.
    mistake: Option<Error>,
    pub played: u64,
    pub planned: u64,
}

impl Queue {
    pub fn new(jobs: Vec<MatchupWork>, precision: Option<f64>, threads: usize) -> Self {
        let played = jobs.iter().map(|job| job.done.games).sum();
        let planned = jobs.iter().map(|job| job.games.end - job.games.start).sum();
        let work: Vec<Work> =
            jobs.into_iter().map(|job| Work { job, unclaimed: 0..0, early: BTreeMap::new() }).collect();
        let mut queue = Self {
            unfinished: work.len(),
            work,
            open: VecDeque::new(),
            precision,
            threads,
            mistake: None,
            played,
            planned,
        };
        (0..queue.work.len()).rev().for_each(|job| queue.go_on_or_finish(job));
        queue
    }

    fn go_on_or_finish(&mut self, number: usize) {
        let Work { job, unclaimed, .. } = &mut self.work[number];
        let cap = job.games.end - job.games.start;
        if stopping::is_finished(&job.done, cap, self.precision) {
            self.unfinished -= 1;
            self.planned -= cap - job.done.games;
        } else {
            let until =
                if self.precision.is_some() { stopping::next_test(job.done.games).min(cap) } else { cap };
            *unclaimed = job.games.start + job.done.games..job.games.start + until;
            self.open.push_front(number);
        }
    }

    pub fn claim(&mut self) -> Option<Batch> {
        let job = *self.open.front()?;
        let Work { job: MatchupWork { ready, keeps_whole_batches, .. }, unclaimed, .. } = &mut self.work[job];
        let (left, largest) = (unclaimed.end - unclaimed.start, ready.batch_size());
        // Batches shrink toward the end, so that no thread is left to finish alone.
        let is_near_the_end = self.open.len() < 2 * self.threads;
        let share = if is_near_the_end && !*keeps_whole_batches {
            (left / (2 * self.threads as u64)).max(largest.div_ceil(100))
        } else {
            left
        };
        let games = unclaimed.start..unclaimed.start + share.min(largest).min(left);
        unclaimed.start = games.end;
        if unclaimed.is_empty() {
            self.open.pop_front();
        }
        Some(Batch { ready: ready.clone(), games, job })
    }

    /// Returns whether anyone who waits has something to wake for.
    pub fn hand_in(&mut self, batch: Batch, tally: Result<Tally>) -> bool {
        if self.is_over() {
            return false;
        }
        let Ok(tally) = tally.map_err(|mistake| self.mistake = Some(mistake)) else {
            self.call_off();
            return true;
        };
        let was_idle = self.open.is_empty();
        self.played += tally.games;
        let Work { job, unclaimed, early } = &mut self.work[batch.job];
        early.insert(batch.games.start, tally);
        while let Some(next) = early.remove(&(job.games.start + job.done.games)) {
            job.done.add(&next);
        }
        if job.games.start + job.done.games == unclaimed.end {
            *early = BTreeMap::new();
            self.go_on_or_finish(batch.job);
        }
        self.is_over() || was_idle && !self.open.is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.unfinished == 0
    }

    pub fn call_off(&mut self) {
        self.unfinished = 0;
    }

    pub fn tallies(&self) -> Vec<Tally> {
        self.work.iter().map(|work| work.job.done.clone()).collect()
    }

    pub fn take_tallies(&mut self) -> Result<Vec<Tally>> {
        self.mistake.take().map_or_else(|| Ok(self.work.drain(..).map(|work| work.job.done).collect()), Err)
    }
}
