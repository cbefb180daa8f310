//! Keeps a job's time across its stages, and estimates the time that is left.
//!
//! A job is all the work of one command, and a stage is one batch of matchups within it. The `Runner` tells
//! the clock of each stage, and passes the [`Progress`] that it gives to the monitor.

use std::time::{Duration, Instant};

use crate::study::Progress;

/// The seconds of play that a rate needs. Over a shorter time it would mostly measure the cost of starting.
const MIN_SECONDS_FOR_RATE: f64 = 0.2;

/// An estimated duration, and which way it may be wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub seconds: f64,
    pub bound: Bound,
}

/// Whether an [`Estimate`] is a best guess, an upper bound or a lower bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Bound {
    #[default]
    About,
    /// The job may stop early.
    AtMost,
    /// The games were too slow to time.
    AtLeast,
}

/// The time that a job will take, from timing samples of its work. It serves where the pace so far would say
/// little about the rest.
#[derive(Clone, Copy)]
pub struct Forecast {
    whole: Estimate,
    made: Instant,
}

impl Forecast {
    pub fn from_now(whole: Estimate) -> Self {
        Self { whole, made: Instant::now() }
    }

    /// Returns `None` once the time has run out.
    fn time_left(self) -> Option<Estimate> {
        let seconds = self.whole.seconds - self.made.elapsed().as_secs_f64();
        (seconds > 0.0).then_some(Estimate { seconds, ..self.whole })
    }
}

/// The games and the time that a job has used, and the games that it has yet to play.
#[derive(Default)]
pub struct Clock {
    /// The games of the stages that have not begun.
    games_to_come: u64,
    bound: Bound,
    pub forecast: Option<Forecast>,
    /// The games of the stages that have ended.
    pub games_played: u64,
    /// The time that the stages that have ended took.
    pub time_spent: Duration,
    /// The games and the time before the last change of pace, which don't count toward the rate.
    before_pace_change: (u64, Duration),
}

/// A stage that is being played.
pub struct Stage<'a> {
    name: &'a str,
    /// The games that were played before the run was resumed, which don't count toward the rate.
    resumed_games: u64,
    started: Instant,
}

impl Clock {
    /// A clock for a job whose stages hold `games` games in all.
    pub fn for_job(games: u64, bound: Bound, forecast: Option<Forecast>) -> Self {
        Self { games_to_come: games, bound, forecast, ..Self::default() }
    }

    /// Measures the rate afresh from here, because the games to come are much slower or faster.
    pub fn change_pace(&mut self, games_to_come: u64) {
        self.games_to_come = games_to_come;
        self.before_pace_change = (self.games_played, self.time_spent);
    }

    /// Begins a stage of `planned` games, of which a resumed run has `played` some already.
    pub fn begin<'a>(&mut self, name: &'a str, played: u64, planned: u64) -> Stage<'a> {
        self.games_to_come = self.games_to_come.saturating_sub(planned - played);
        Stage { name, resumed_games: played, started: Instant::now() }
    }

    /// Takes off the games of a stage that a resumed job need not play again.
    pub fn skip(&mut self, games: u64) {
        self.games_to_come = self.games_to_come.saturating_sub(games);
    }

    /// Adds a stage that has ended, with `played` games in all, to the job's totals.
    pub fn end(&mut self, stage: &Stage, played: u64) {
        self.games_played += played - stage.resumed_games;
        self.time_spent += stage.started.elapsed();
    }

    /// The progress of a stage, with the time left for the whole job: by the forecast until that runs out,
    /// and else by the rate so far.
    pub fn progress<'a>(&self, stage: &Stage<'a>, played: u64, planned: u64) -> Progress<'a> {
        let time_spent = self.time_spent + stage.started.elapsed();
        let games = self.games_played + played - stage.resumed_games - self.before_pace_change.0;
        let seconds = (time_spent - self.before_pace_change.1).as_secs_f64();
        let games_a_second = (games > 0 && seconds >= MIN_SECONDS_FOR_RATE).then(|| games as f64 / seconds);
        let games_left = self.games_to_come as f64 + planned.saturating_sub(played) as f64;
        let by_rate = games_a_second.map(|rate| Estimate { seconds: games_left / rate, bound: self.bound });
        let time_left = self.forecast.and_then(Forecast::time_left).or(by_rate);
        Progress {
            stage: stage.name,
            played,
            planned,
            time_spent,
            games_a_second,
            time_left,
            latest_gain: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_covers_later_stages_and_is_unknown_before_a_game_ends() {
        let mut clock = Clock::for_job(1_000, Bound::AtMost, None);
        clock.time_spent = Duration::from_secs(1_000_000);
        let stage = clock.begin("resumed", 400, 700);
        assert_eq!(clock.progress(&stage, 400, 700).time_left, None);
        // 100 games took a million seconds; 200 are left in this stage, and 700 after it.
        let left = clock.progress(&stage, 500, 700).time_left.unwrap();
        assert_eq!(((left.seconds / 1e6).round(), left.bound), (9.0, Bound::AtMost));
    }

    #[test]
    fn quick_games_before_a_change_of_pace_do_not_shorten_the_time_left() {
        let mut clock = Clock::for_job(0, Bound::About, None);
        (clock.games_played, clock.time_spent) = (1_000_000, Duration::from_secs(1));
        clock.change_pace(400);
        let stage = clock.begin("slow", 0, 400);
        clock.time_spent += Duration::from_secs(1_000_000);
        assert_eq!((clock.progress(&stage, 100, 400).time_left.unwrap().seconds / 1e6).round(), 3.0);
    }
}
