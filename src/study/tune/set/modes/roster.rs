//! The tuning mode for a roster, in which each row of the sheet is one side, such as an Amber character.
//!
//! It judges the sheet as `run` does, by a round robin of the sides. An edit is measured on the edited side's
//! matchups.

use super::{Judging, Mode, Schedule};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::results::{Results, Run, Shard};
use crate::scenario::{ReadyMatchup, Scenario};
use crate::stats::MatchupSide;
use crate::study::tune::set::cards::TunableCards;
use crate::study::tune::set::model::ModelSettings;
use crate::study::tune::set::probe::{ProbeGames, Prober};
use crate::study::tune::set::survey::{CardLocation, CardStanding, Imbalance, Survey};
use crate::study::{Runner, Stop};

/// The mode for a sheet whose rows are sides.
pub struct Roster;

impl Roster {
    /// Fails if no row of the sheet is a side, since no edit could then be judged.
    pub fn new(cards: &TunableCards) -> Result<Self> {
        let sides = &cards.scenario.spec.points[0].sides;
        if !sides.iter().any(|side| cards.position(&side.name).is_some()) {
            return Err(cards
                .scenario
                .keys
                .at
                .error("no side is named after a row of the sheet")
                .help("give `tune` the sheet itself, or name a side with --set tune.side=NAME"));
        }
        Ok(Self)
    }
}

impl Mode for Roster {
    fn command(&self) -> &'static str {
        "run"
    }

    fn row_noun(&self) -> &'static str {
        "side"
    }

    fn schedule(&self, scenario: &Scenario) -> Schedule {
        let games = scenario.spec.games;
        let [survey_games, step_games, check_games] = [1, 20, 2].map(|divisor| games.div_ceil(divisor));
        Schedule::with_quick_surveys(scenario, survey_games, step_games, check_games)
    }

    fn model_settings(&self) -> ModelSettings {
        ModelSettings::AGAINST_THE_MEDIAN
    }

    fn judge(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        _judging: Judging,
        runner: &mut Runner,
    ) -> Result<Survey, Stop> {
        let matchups = scenario.spec.matchups().map(|matchup| scenario.ready_matchup(matchup)).collect();
        let survey = survey(cards, scenario, "judging", matchups, scenario.spec.games, runner)?;
        Ok(survey.with_the_players_of(scenario))
    }

    fn quick_survey(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        matchups: Vec<ReadyMatchup>,
        games: u64,
        runner: &mut Runner,
    ) -> Result<Option<Survey>, Stop> {
        survey(cards, scenario, "surveying edits", matchups, games, runner).map(Some)
    }

    fn probe_games(
        &self,
        _prober: &Prober,
        _scenario: &Scenario,
        matchups: &[ReadyMatchup],
        location: CardLocation,
    ) -> Option<ProbeGames> {
        let with_the_side = |ready: &ReadyMatchup| {
            let side = MatchupSide::BOTH.into_iter().find(|&side| ready.sides[side] == location.position)?;
            Some((ready.clone(), side, 1.0))
        };
        Some(matchups.iter().filter_map(with_the_side).collect())
    }
}

/// Plays the round robin, and gives a standing to each side that is a row of the sheet.
fn survey(
    cards: &TunableCards,
    scenario: &Scenario,
    stage: &str,
    matchups: Vec<ReadyMatchup>,
    games: u64,
    runner: &mut Runner,
) -> Result<Survey, Stop> {
    let work = matchups.into_iter().map(|ready| MatchupWork::new(ready, 0..games));
    let mut run = Run::new("", Vec::new(), scenario, Shard::WHOLE, false);
    run.record(runner.play(stage, work.collect(), None)?, true);
    let results = Results::new(run);
    let standings =
        results.standings().zip(results.judgements()).filter_map(|((_, name, standing), judgement)| {
            Some(CardStanding {
                card: cards.position(name)?,
                name: name.to_owned(),
                group: String::new(),
                imbalance: Imbalance::new(&judgement, false),
                has_an_optional_drawback: false,
                edge_sensitivity: 1.0,
                pool_sensitivity: 0.0,
                is_taken: false,
                location: CardLocation { pool: 0, position: standing.side },
            })
        });
    Ok(Survey {
        standings: standings.collect(),
        is_of_an_expansion: !scenario.new_sheets().is_empty(),
        ..Survey::default()
    })
}
