//! The engine's work queue. It hands out batches of games to threads, and adds up their tallies in the order
//! of the games, so that a partial result never has gaps and stopping doesn't depend on timing.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::MatchupWork;
use crate::error::{Error, Result};
use crate::scenario::ReadyMatchup;
use crate::stats::{Tally, stopping};

/// Consecutive games of one job, for one thread to play.
pub struct Batch {
    pub ready: ReadyMatchup,
    pub games: Range<u64>,
    pub trim: fn(Tally) -> Tally,
    /// The job's position in the queue's `jobs`.
    job_index: usize,
}

/// A job, and how far it has got.
struct JobState {
    job: MatchupWork,
    /// The games that are not yet handed out, up to the next test of precision.
    unclaimed: Range<u64>,
    /// The tallies of batches that finished before an earlier batch did, keyed by their first game.
    out_of_order: BTreeMap<u64, Tally>,
}

/// The state of all jobs in one call of [`Engine::play`](super::Engine::play).
pub struct Queue {
    jobs: Vec<JobState>,
    /// The positions of the jobs that have unclaimed games.
    open: VecDeque<usize>,
    /// How many jobs are not finished. Cancelling sets this to 0.
    unfinished: usize,
    /// The precision at which a job may stop early. With `None`, every job plays all of its games.
    precision: Option<f64>,
    threads: usize,
    /// The first error from any batch, which ends all the work.
    error: Option<Error>,
    /// The number of games played so far, over all jobs.
    pub played: u64,
    /// The number of games to play in all, less those that finished jobs turned out not to need.
    pub planned: u64,
}

impl Queue {
    pub fn new(jobs: Vec<MatchupWork>, precision: Option<f64>, threads: usize) -> Self {
        let played = jobs.iter().map(|job| job.done.games).sum();
        let planned = jobs.iter().map(|job| job.games.end - job.games.start).sum();
        let states: Vec<JobState> = jobs
            .into_iter()
            .map(|job| JobState { job, unclaimed: 0..0, out_of_order: BTreeMap::new() })
            .collect();
        let mut queue = Self {
            unfinished: states.len(),
            jobs: states,
            open: VecDeque::new(),
            precision,
            threads,
            error: None,
            played,
            planned,
        };
        for job_index in (0..queue.jobs.len()).rev() {
            queue.schedule_or_finish(job_index);
        }
        queue
    }

    /// Finishes a job if it has had enough games, and otherwise offers its games up to the next test of
    /// precision. No batch of the job may be in play.
    fn schedule_or_finish(&mut self, job_index: usize) {
        let JobState { job, unclaimed, .. } = &mut self.jobs[job_index];
        let max_games = job.games.end - job.games.start;
        if stopping::is_finished(&job.done, max_games, self.precision) {
            self.unfinished -= 1;
            self.planned -= max_games - job.done.games;
        } else {
            let until = if self.precision.is_some() {
                stopping::next_test(job.done.games).min(max_games)
            } else {
                max_games
            };
            *unclaimed = job.games.start + job.done.games..job.games.start + until;
            self.open.push_front(job_index);
        }
    }

    /// Takes the next batch to play. `None` means that there is none at present, though more may come.
    pub fn claim(&mut self) -> Option<Batch> {
        let job_index = *self.open.front()?;
        let JobState { job: MatchupWork { ready, uses_full_batches, trim, .. }, unclaimed, .. } =
            &mut self.jobs[job_index];
        let left = unclaimed.end - unclaimed.start;
        let largest = ready.batch_size();
        // Batches shrink toward the end, so that no thread is left to finish alone.
        let is_near_the_end = self.open.len() < 2 * self.threads;
        let wanted = if is_near_the_end && !*uses_full_batches {
            (left / (2 * self.threads as u64)).max(largest.div_ceil(100))
        } else {
            left
        };
        let games = unclaimed.start..unclaimed.start + wanted.min(largest).min(left);
        unclaimed.start = games.end;
        if unclaimed.is_empty() {
            self.open.pop_front();
        }
        Some(Batch { ready: ready.clone(), games, trim: *trim, job_index })
    }

    /// Takes the result of a batch. Returns whether waiting threads should be woken, because the work is over
    /// or there are games to claim again.
    pub fn submit(&mut self, batch: Batch, tally: Result<Tally>) -> bool {
        if self.is_over() {
            return false;
        }
        let tally = match tally {
            Ok(tally) => tally,
            Err(error) => {
                self.error = Some(error);
                self.cancel();
                return true;
            }
        };
        let was_idle = self.open.is_empty();
        self.played += tally.games;
        let JobState { job, unclaimed, out_of_order } = &mut self.jobs[batch.job_index];
        out_of_order.insert(batch.games.start, tally);
        while let Some(next) = out_of_order.remove(&(job.games.start + job.done.games)) {
            job.done.add(&next);
        }
        if job.games.start + job.done.games == unclaimed.end {
            *out_of_order = BTreeMap::new();
            self.schedule_or_finish(batch.job_index);
        }
        self.is_over() || was_idle && !self.open.is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.unfinished == 0
    }

    pub fn cancel(&mut self) {
        self.unfinished = 0;
    }

    /// For each job, the tally of its finished games from the first up to the earliest gap.
    pub fn tallies(&self) -> Vec<Tally> {
        self.jobs.iter().map(|state| state.job.done.clone()).collect()
    }

    /// Removes and returns the final tallies, or the error that ended the work.
    pub fn take_tallies(&mut self) -> Result<Vec<Tally>> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        Ok(self.jobs.drain(..).map(|state| state.job.done).collect())
    }
}
