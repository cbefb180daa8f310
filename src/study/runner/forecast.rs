//! Estimates how long some matchups will take, by timing a few of their games.
//!
//! `--dry-run` prints the estimate, and the progress bar uses it for a job that mixes fast and slow
//! strategies.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::MatchupWork;
use crate::study::{Bound, Estimate, Runner, Stop};

/// The most matchups that are timed in each group of similar speed.
const SAMPLED_MATCHUPS: usize = 16;
/// The fewest games in a sample that is large enough.
const MIN_SAMPLE_GAMES: u64 = 50;
/// The shortest time for a sample that is large enough.
const MIN_SAMPLE_TIME: Duration = Duration::from_millis(40);
/// After a sample that takes this long, a larger one would keep the user waiting.
const LONG_SAMPLE: Duration = Duration::from_millis(600);
/// A sample is abandoned after this long, and gives only a lower bound.
const SAMPLE_TIMEOUT: Duration = Duration::from_secs(5);

/// Groups matchups by the order of magnitude of their batch size, which is smaller for slower games. The
/// slowest group comes first. A priority list is thousands of times as fast as `search`, so they are timed
/// apart.
fn group_by_pace(work: &[MatchupWork]) -> BTreeMap<u32, Vec<&MatchupWork>> {
    let mut groups: BTreeMap<u32, Vec<_>> = BTreeMap::new();
    for matchup in work.iter().filter(|matchup| matchup.games_left() > 0) {
        groups.entry(matchup.ready.batch_size().ilog10()).or_default().push(matchup);
    }
    groups
}

/// Whether a forecast is worth its cost: the paces differ so much that the first matchups would mislead about
/// the rest, and the job is long compared with timing it.
pub fn is_worth_making(work: &[MatchupWork]) -> bool {
    let groups = group_by_pace(work);
    let Some(((slowest, slow), (fastest, _))) = groups.first_key_value().zip(groups.last_key_value()) else {
        return false;
    };
    fastest - slowest >= 2 && slow.iter().map(|matchup| matchup.games_left()).sum::<u64>() >= 2_000
}

/// The result of some timing, or `None` if a game failed. The job itself then reports the error, from a game
/// that can be replayed.
pub fn unless_failed<T>(timed: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match timed {
        Err(Stop::Failed(_)) => Ok(None),
        timed => timed.map(Some),
    }
}

/// Estimates the time for all the games that are left in `work`.
pub fn forecast(runner: &mut Runner, work: &[MatchupWork], bound: Bound) -> Result<Estimate, Stop> {
    let mut total = Estimate { seconds: 0.0, bound };
    // The fastest group is timed first, because a sample that times out keeps its threads busy.
    for group in group_by_pace(work).values().rev() {
        let game = time_a_game(runner, group)?;
        total.seconds += game.seconds * group.iter().map(|matchup| matchup.games_left() as f64).sum::<f64>();
        if game.bound == Bound::AtLeast {
            return Ok(Estimate { bound: Bound::AtLeast, ..total });
        }
    }
    Ok(total)
}

/// Estimates the time for one game of a group, by tripling a sample until it is large enough.
fn time_a_game(runner: &mut Runner, group: &[&MatchupWork]) -> Result<Estimate, Stop> {
    let count = group.len().min(SAMPLED_MATCHUPS);
    let sampled: Vec<&MatchupWork> = (0..count).map(|step| group[step * group.len() / count]).collect();
    let most_games_left = sampled.iter().map(|matchup| matchup.games_left()).max().unwrap_or(1);
    // Each batch has a fixed cost, which is high for a large set of cards. So a lone matchup is timed as one
    // job for each thread, in batches that don't shrink.
    let jobs_per_matchup = if count == 1 { (runner.threads() as u64).min(most_games_left) } else { 1 };
    let max_games_per_job = most_games_left / jobs_per_matchup;
    let mut games_per_job =
        (runner.threads().div_ceil(count * jobs_per_matchup as usize) as u64).min(max_games_per_job);
    let (mut last_time, mut is_warm) = (Duration::MAX, false);
    loop {
        let sample = (0..jobs_per_matchup).flat_map(|job| {
            sampled.iter().map(move |matchup| MatchupWork {
                uses_full_batches: count == 1,
                ..MatchupWork::new(matchup.ready.clone(), job * games_per_job..(job + 1) * games_per_job)
            })
        });
        let games = games_per_job * jobs_per_matchup * count as u64;
        let per_game = |time: Duration, bound| Estimate { seconds: time.as_secs_f64() / games as f64, bound };
        // Until tripling the games at least doubles the time, the time is mostly fixed costs.
        let is_enough =
            |time: Duration| games >= MIN_SAMPLE_GAMES && time >= MIN_SAMPLE_TIME && time / 2 >= last_time;
        match runner.time(sample.collect(), SAMPLE_TIMEOUT)? {
            None => return Ok(per_game(SAMPLE_TIMEOUT, Bound::AtLeast)),
            // A script's first game on each thread is far slower than the rest, so the first sample is played twice.
            Some(_) if !is_warm => is_warm = true,
            Some(time) if games_per_job == max_games_per_job || time >= LONG_SAMPLE || is_enough(time) => {
                return Ok(per_game(time, Bound::About));
            }
            Some(time) => {
                games_per_job = (games_per_job * 3).min(max_games_per_job);
                last_time = time;
            }
        }
    }
}
