//! Estimates how long the tuning of a sheet will take, for `--dry-run` and the progress bar.
//!
//! Training, the scenario's own games and those of the quick priority list each go at a pace of their own, so
//! each is timed on a small sample. How much of each is left is a guess, since it depends on what is found.

use super::cards::TunableCards;
use super::modes::Schedule;
use super::probe::{Look, proxy_matchups};
use crate::engine::MatchupWork;
use crate::study::runner::forecast::forecast;
use crate::study::{Bound, Estimate, Runner, Stop, pilot_run};

/// The share of the cards that are taken to need an edit, until the sheet has been judged.
const USUAL_SHARE_UNBALANCED: f64 = 0.35;
/// About how many first looks an unbalanced card gets between two judgings, for each way that it can change.
const LOOKS_PER_DIRECTION: u64 = 2;
/// About how many edits to an unbalanced card are checked between two judgings.
const CHECKS_PER_CARD: u64 = 6;

/// An amount of work, by its pace.
#[derive(Clone, Copy, Default)]
pub struct Workload {
    /// How often the scenario's learned players train, if it has any.
    pub trainings: u64,
    /// The games of the scenario's own strategy.
    pub games: u64,
    /// The games of priority lists.
    pub quick_games: u64,
}

/// The work of each kind of judging in a search.
#[derive(Clone, Copy)]
pub struct Workloads {
    /// That of the sheet as written.
    pub first: Workload,
    /// That of each edited version, which only steers the search.
    pub later: Workload,
    /// That of the version that is reported.
    pub last: Workload,
}

impl Workloads {
    /// For judgings that all play these games, and of which the first and the last train.
    pub fn with_games(games: u64, quick_games: u64) -> Self {
        let [first, later, last] = [1, 0, 1].map(|trainings| Workload { trainings, games, quick_games });
        Self { first, later, last }
    }
}

impl Workload {
    /// The work of a whole search, before anything is known about the sheet.
    pub fn of_a_search(cards: &TunableCards, schedule: &Schedule) -> Self {
        let unbalanced = (cards.all.len() as f64 * USUAL_SHARE_UNBALANCED).ceil() as usize;
        let (first, rest) = (schedule.workloads.first, Self::after_judgings(1, unbalanced, cards, schedule));
        Self {
            trainings: first.trainings + rest.trainings,
            games: first.games + rest.games,
            quick_games: first.quick_games + rest.quick_games,
        }
    }

    /// The work that is likely to be left after `done` judgings, where `unbalanced` cards need an edit.
    pub fn after_judgings(done: u64, unbalanced: usize, cards: &TunableCards, schedule: &Schedule) -> Self {
        let Workloads { later, last, .. } = schedule.workloads;
        // A search often ends before it has had all of its judgings.
        let judgings = (2 * schedule.judgings.saturating_sub(done)).div_ceil(3);
        let matchups = cards.scenario.spec.matchups().count() as u64;
        let count = cards.all.len().max(2) as u64;
        let directions =
            cards.all.iter().map(|card| 2 * card.editable_keys().len() as u64).sum::<u64>() / count;
        let of_a_card = LOOKS_PER_DIRECTION * directions * Look::First.games(schedule)
            + CHECKS_PER_CARD * Look::Check.games(schedule);
        let editing = unbalanced as u64 * of_a_card * (2 * matchups).div_ceil(count)
            + (1 + schedule.rounds) * matchups * schedule.survey_games;
        Self {
            trainings: last.trainings,
            games: judgings * later.games + last.games,
            quick_games: judgings * (later.quick_games + editing) + last.quick_games,
        }
    }
}

/// The seconds that one of each kind of work takes.
pub struct Paces {
    training: f64,
    game: f64,
    quick_game: f64,
    bound: Bound,
}

impl Paces {
    /// Times a spare copy of the scenario, whose learned players hardly train.
    pub fn measure(cards: &TunableCards, runner: &mut Runner) -> Result<Self, Stop> {
        let scenario = cards.scenario.varied(|_| Ok(()))?;
        let games = scenario.spec.games;
        let work = |list| -> Result<Vec<MatchupWork>, Stop> {
            let matchups = proxy_matchups(&scenario, list, false)?;
            Ok(matchups.into_iter().map(|ready| MatchupWork::new(ready, 0..games)).collect())
        };
        let own = work(None)?;
        let training = runner.estimate_training(&own)?;
        let list = pilot_run::proxy_strategy(&scenario);
        let quick = list.map(|list| forecast(runner, &work(Some(list))?, Bound::About)).transpose()?;
        let whole = forecast(runner, &own, Bound::About)?;
        let per_game = |estimate: Estimate| estimate.seconds / (own.len() as f64 * games as f64);
        Ok(Self {
            training,
            game: per_game(whole),
            quick_game: per_game(quick.unwrap_or(whole)),
            bound: whole.bound,
        })
    }

    pub fn time_for(&self, Workload { trainings, games, quick_games }: Workload) -> Estimate {
        let playing = games as f64 * self.game + quick_games as f64 * self.quick_game;
        Estimate { seconds: trainings as f64 * self.training + playing, bound: self.bound }
    }
}
