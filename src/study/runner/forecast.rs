//! Estimates how long some matchups will take, by timing a few of their games.
//!
//! `--dry-run` prints the estimate, and the progress bar uses it for a job that mixes fast and slow
//! strategies.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::MatchupWork;
use crate::study::{Bound, Estimate, Runner, Stop};

/// The most matchups that are timed in each group of like pace.
const SAMPLED_MATCHUPS: usize = 16;
/// A sample is large enough once it has this many games and has taken this long.
const MIN_SAMPLE: (u64, Duration) = (50, Duration::from_millis(40));
/// After a sample that takes this long, a larger one would keep the user waiting.
const LONG_SAMPLE: Duration = Duration::from_millis(600);
/// A sample is abandoned after this long, and gives only a lower bound.
const SAMPLE_TIMEOUT: Duration = Duration::from_secs(5);

/// Groups matchups by the order of magnitude of their batch size, slowest first. A priority list and `search`
/// differ in pace by thousands of times, so they are timed apart.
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

/// Estimates the time for all the games that are left in `work`.
pub fn forecast(runner: &mut Runner, work: &[MatchupWork], bound: Bound) -> Result<Estimate, Stop> {
    let mut whole = Estimate { seconds: 0.0, bound };
    // The fastest first, as games that were given up on keep their threads busy.
    for group in group_by_pace(work).values().rev() {
        let game = time_a_game(runner, group)?;
        whole.seconds += game.seconds * group.iter().map(|matchup| matchup.games_left() as f64).sum::<f64>();
        if game.bound == Bound::AtLeast {
            return Ok(Estimate { bound: Bound::AtLeast, ..whole });
        }
    }
    Ok(whole)
}

/// Estimates the time for one game of a group, by tripling a sample until it is large enough.
fn time_a_game(runner: &mut Runner, group: &[&MatchupWork]) -> Result<Estimate, Stop> {
    let count = group.len().min(SAMPLED_MATCHUPS);
    let sampled: Vec<&MatchupWork> = (0..count).map(|step| group[step * group.len() / count]).collect();
    let most = sampled.iter().map(|matchup| matchup.games_left()).max().unwrap_or(1);
    // A large set takes long to lay out for each batch. So a lone matchup is timed in one batch a thread, and
    // until more games take more time.
    let copies = if count == 1 { (runner.threads() as u64).min(most) } else { 1 };
    let most = most / copies;
    let mut games_each = (runner.threads().div_ceil(count * copies as usize) as u64).min(most);
    let mut last_time = Duration::MAX;
    loop {
        let sample = (0..copies).flat_map(|copy| {
            sampled.iter().map(move |matchup| MatchupWork {
                uses_full_batches: count == 1,
                ..MatchupWork::new(matchup.ready.clone(), copy * games_each..(copy + 1) * games_each)
            })
        });
        let games = games_each * copies * count as u64;
        let per_game = |time: Duration, bound| Estimate { seconds: time.as_secs_f64() / games as f64, bound };
        let is_enough =
            |time: Duration| games >= MIN_SAMPLE.0 && time >= MIN_SAMPLE.1 && time / 2 >= last_time;
        match runner.time(sample.collect(), SAMPLE_TIMEOUT)? {
            None => return Ok(per_game(SAMPLE_TIMEOUT, Bound::AtLeast)),
            Some(time) if games_each == most || time >= LONG_SAMPLE || is_enough(time) => {
                return Ok(per_game(time, Bound::About));
            }
            Some(time) => {
                games_each = (games_each * 3).min(most);
                last_time = time;
            }
        }
    }
}
