//! The ways in which the rows of a sheet reach a game, behind one trait.
//!
//! The search for edits is the same for every sheet. A [`Mode`] tells the search how to judge a version of
//! the sheet, which games show the effect of one edit, and how many games to spend on each. To add a mode,
//! implement the trait in a file of its own here, and return the mode from [`choose`].

mod built;
mod dealt;
mod roster;
mod tested;

use super::cards::TunableCards;
use super::forecast::Workloads;
use super::model::ModelSettings;
use super::probe::{ProbeGames, Prober};
use super::survey::{CardLocation, Survey};
use crate::error::Result;
use crate::scenario::{BuildSpace, ExperimentSpec, RatingSpec, ReadyMatchup, Scenario};
use crate::study::{Runner, Stop};

/// Everything in the tuning of a sheet that depends on how its rows reach a game.
pub trait Mode {
    /// The command that judges a sheet as this mode does, such as `rate`.
    fn command(&self) -> &'static str;

    /// What one row of the sheet is, for summaries.
    fn row_noun(&self) -> &'static str {
        "card"
    }

    /// How often the search judges the sheet, and how many games each of its stages plays.
    fn schedule(&self, scenario: &Scenario) -> Schedule;

    /// How the model weighs imbalances, and what it measures each card against.
    fn model_settings(&self) -> ModelSettings;

    /// Judges the version of the sheet that is in `scenario`, as [`Self::command`] would.
    fn judge(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        judging: Judging,
        runner: &mut Runner,
    ) -> Result<Survey, Stop>;

    /// Plays `games` of each of the scenario's `matchups`, as a cheap estimate of where the cards stand
    /// between two judgings. Returns `None` if the mode has no cheap estimate, in which case every round of
    /// edits is judged.
    fn quick_survey(
        &self,
        _cards: &TunableCards,
        _scenario: &Scenario,
        _matchups: Vec<ReadyMatchup>,
        _games: u64,
        _runner: &mut Runner,
    ) -> Result<Option<Survey>, Stop> {
        Ok(None)
    }

    /// The games that show how the card at `location` does in `scenario`, which has one card edited. `matchups`
    /// are that scenario's matchups, played by the prober's strategy. Returns `None` if the game refuses to
    /// set them up.
    fn probe_games(
        &self,
        prober: &Prober,
        scenario: &Scenario,
        matchups: &[ReadyMatchup],
        location: CardLocation,
    ) -> Option<ProbeGames>;
}

/// How thoroughly a version of the sheet is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Judging {
    /// The scenario has the learned players of an earlier judging, so none train. The search only steers by
    /// such figures.
    WithEarlierPlayers,
    /// Learned players train on this version of the sheet.
    Usual,
    /// Exactly as the mode's command judges.
    Final,
}

/// How a mode spends its games.
pub struct Schedule {
    /// The most versions of the sheet that are judged before the best is chosen, including the sheet as
    /// written.
    pub judgings: u64,
    /// The most rounds of edits between two judgings.
    pub rounds: u64,
    /// Whether a final judging is more thorough than the others, so that one is always needed.
    pub has_a_fuller_final_judging: bool,
    /// These serve only to estimate the time left.
    pub workloads: Workloads,
    /// The games of each matchup in a quick survey.
    pub survey_games: u64,
    /// The games of each matchup in the first look at a single edit.
    pub step_games: u64,
    /// The games of each matchup in the closer look at an edit that the model chose.
    pub check_games: u64,
}

impl Schedule {
    /// The schedule of a mode that has a quick survey, and so makes several rounds of edits between two judgings.
    fn with_quick_surveys(scenario: &Scenario, survey_games: u64, step_games: u64, check_games: u64) -> Self {
        let spec = &scenario.spec;
        let games = spec.matchups().count() as u64 * spec.games;
        // Learned players disagree with the priority list that forecasts, and need not train to judge again.
        // So they judge more often.
        let judgings = if spec.has_learned_players() { 4 } else { 3 };
        // A slow game's forecasts rest on so few games that a third round would only chase their noise.
        let rounds = if spec.has_learned_players() || scenario.game.is_slow() { 2 } else { 3 };
        Self {
            judgings,
            rounds,
            has_a_fuller_final_judging: false,
            workloads: Workloads::with_games(games, 0),
            survey_games,
            step_games,
            check_games,
        }
    }
}

/// The mode that fits the scenario. `building` is given where players build their own sides.
pub fn choose<'a>(cards: &TunableCards, building: Option<&'a BuildSpace>) -> Result<Box<dyn Mode + 'a>> {
    Ok(match building {
        Some(building) => Box::new(built::Built { building }),
        None if cards.game.deals() => match RatingSpec::for_scenario(cards.scenario).experiments {
            Some(spec) => Box::new(tested::Tested {
                spec: ExperimentSpec { staples: cards.scenario.staples()?, ..spec },
            }),
            None => Box::new(dealt::Dealt::new(cards.scenario)),
        },
        None => Box::new(roster::Roster::new(cards)?),
    })
}
