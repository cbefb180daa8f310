//! A quick, rough answer that `--watch` shows while the full one is being played. A priority list takes the
//! place of a slow strategy. The games run for a fixed time rather than a fixed number, so the answer is not
//! repeatable and is never stored.

use std::time::{Duration, Instant};

use super::run::{is_by_experiment, ready_matchups};
use super::{Bound, Runner, Stop, pilot_run};
use crate::engine::MatchupWork;
use crate::game::script::RANDOM;
use crate::playing::{DealMode, PairCounting};
use crate::results::{Results, Run, Shard};
use crate::scenario::{ReadyMatchup, Scenario};
use crate::stats::Tally;

const STAGE: &str = "a first answer";
const PLAYING_TIME: Duration = Duration::from_millis(1_200);
/// The games of the first batch, over all matchups. They show the speed, and whether the pools are one-sided.
const FIRST_GAMES: u64 = 1_000;
const FIRST_GAMES_WITH_EXPERIMENTS: u64 = 60;

/// Plays a rough version of `run`. Returns `None` if its strategies are slow and no priority list can replace
/// them.
pub fn first_answer(scenario: &Scenario, run: &Run, runner: &mut Runner) -> Result<Option<Results>, Stop> {
    let started = Instant::now();
    let with_a_list = pilot_run::proxy_strategy(scenario).and_then(|list| played_by(scenario, list));
    let scenario = with_a_list.as_ref().unwrap_or(scenario);
    if pilot_run::proxy_strategy(scenario).is_some() {
        return Ok(None);
    }
    runner.begin_job(0, Bound::AtMost);
    let mut matchups = ready_matchups(scenario, run);
    let first_games = if is_by_experiment(run) { FIRST_GAMES_WITH_EXPERIMENTS } else { FIRST_GAMES };
    let mut games = (first_games / matchups.len() as u64).max(2).min(scenario.spec.games);
    let mut tallies = vec![Tally::default(); matchups.len()];
    if let Some(rating) = run.rating.as_ref().filter(|rating| rating.is_of_dealt_games()) {
        let look = runner.play(STAGE, vec![MatchupWork::new(matchups.remove(0), 0..FIRST_GAMES)], None)?;
        matchups = vec![without_pairs(pilot_run::with_mirrors_if_one_sided(scenario, rating, &look[0]))];
    }
    loop {
        let work = matchups.iter().zip(tallies);
        let work =
            work.map(|(ready, done)| MatchupWork { done, ..MatchupWork::new(ready.clone(), 0..games) });
        tallies = runner.play(STAGE, work.collect(), None)?;
        let growth = PLAYING_TIME.div_duration_f64(started.elapsed()).min(4.0);
        if growth < 1.2 || games == scenario.spec.games {
            break;
        }
        // An even number, so that each side starts as often.
        games = ((games as f64 * growth / 2.0).ceil() as u64 * 2).min(scenario.spec.games);
    }
    let mut first = Run::new(&run.name, run.command.clone(), scenario, Shard::WHOLE, false);
    first.rating.clone_from(&run.rating);
    first.record(tallies, false);
    Ok(Some(Results::new(first)))
}

/// The scenario with `list` in place of its one strategy. `None` if `list` is `random`, or if there are
/// several strategies, because comparing them is then the question.
fn played_by(scenario: &Scenario, list: &str) -> Option<Scenario> {
    let can_stand_in = scenario.spec.strategies_in_play().len() == 1 && list != RANDOM;
    if !can_stand_in {
        return None;
    }
    scenario.varied(|document| document.set_strategy_of_all_sides(list)).ok()
}

/// Makes `ready` and its mirrors count single cards only, with no pairs and no forced deals.
fn without_pairs(ready: ReadyMatchup) -> ReadyMatchup {
    ReadyMatchup {
        dealing: DealMode::Rated([].into(), PairCounting::Only(Default::default())),
        mirrors: ready.mirrors.into_iter().map(without_pairs).collect(),
        ..ready
    }
}
