//! The tuning mode for cards that are dealt at random from pools, which judges a sheet as `rate` does.
//!
//! A card has a standing in each pool that holds it, against the median card of its type there. An edit is
//! measured on games in which the card is forced into the deal.

use super::{Judging, Mode, Schedule};
use crate::engine::MatchupWork;
use crate::playing::DealMode;
use crate::results::rated::SetRating;
use crate::scenario::{RatingSpec, ReadyMatchup, Scenario};
use crate::stats::MatchupSide;
use crate::study::tune::set::cards::TunableCards;
use crate::study::tune::set::forecast::Workloads;
use crate::study::tune::set::model::ModelSettings;
use crate::study::tune::set::probe::{ProbeGames, Prober};
use crate::study::tune::set::survey::{CardLocation, CardStanding, Imbalance, Survey};
use crate::study::{Runner, Stop, pilot_run};

/// [`steering_games`] cuts the scenario's `games` to no fewer than this.
const MIN_STEERING_GAMES: u64 = 150_000;

/// The mode for cards that are dealt.
pub struct Dealt {
    /// For each pool, whether a probed card is kept from the opponent. An edit to a card that both sides hold
    /// shows less in the win rate, and a slow game can't spare the games to make up for that.
    probes_alone: [bool; 2],
}

impl Dealt {
    pub fn new(scenario: &Scenario) -> Self {
        let pools = if scenario.game.is_slow() && !scenario.spec.is_at_a_table() {
            scenario.lineups[0].pools()
        } else {
            None
        };
        Self { probes_alone: pools.map_or([false; 2], |pools| pools.map(|pool| pool.types[0].dealt > 0)) }
    }

    /// Plays the matchups, of which the first is the pools against each other, and rates the cards.
    fn survey(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        stage: &str,
        matchups: Vec<ReadyMatchup>,
        games: u64,
        runner: &mut Runner,
    ) -> Result<Survey, Stop> {
        let work = matchups.into_iter().map(|ready| MatchupWork::new(ready, 0..games));
        let tallies = runner.play(stage, work.collect(), None)?;
        let rating = RatingSpec::for_scenario(scenario);
        let rated = SetRating::new(&rating, &tallies[0], &scenario.spec);
        let names = || [0, 1].map(|pool| rated.pools[pool].pool.name.clone());
        Ok(Survey {
            standings: self.standings(cards, &rated),
            pool_balance: rated
                .evenness
                .as_ref()
                .map(|pools| (names(), Imbalance::new(pools, rated.is_by_experts))),
            is_mirrored: rated.is_mirrored,
            dominant_first_player_score: rated.one_sided_starter_score,
            is_of_an_expansion: rated.has_new_cards(),
            ..Survey::default()
        })
    }

    fn standings(&self, cards: &TunableCards, rated: &SetRating) -> Vec<CardStanding> {
        // Where one pool crushes the other, a gain in a pool's games against itself shows less between the
        // pools.
        let damping = match &rated.evenness {
            Some(pools) if rated.is_mirrored => 1.0 - 4.0 * pools.edge.value.powi(2),
            _ => 1.0,
        };
        let mut standings = Vec::new();
        for (pool, own) in rated.pools.iter().enumerate() {
            for (position, (card, worth)) in own.pool.cards.iter().zip(&own.ratings).enumerate() {
                let (Some(row), Some(judgement)) = (cards.position(&card.name), &worth.judgement) else {
                    continue;
                };
                let dealt_share = worth.games as f64 / own.games.all.count() as f64;
                // A change to a card that the opponent may hold too shows less in the win rate.
                let is_shared = rated.is_mirrored
                    || rated.pools.iter().all(|it| it.pool.cards.iter().any(|other| other.name == card.name));
                let unshared = match rated.table {
                    // Partners who hold the card gain from the change too.
                    Some(table) if table.is_cooperative => 1.0 + (table.players - 1) as f64 * dealt_share,
                    _ if is_shared && !self.probes_alone[pool] => (1.0 - dealt_share).max(0.2),
                    _ => 1.0,
                };
                let copies_held = own.games.by_copies(position).mean_held();
                standings.push(CardStanding {
                    card: row,
                    name: card.name.clone(),
                    group: format!("{}: {}s", own.pool.name, own.pool.noun(position)),
                    imbalance: Imbalance::new(judgement, rated.is_by_experts),
                    has_an_optional_drawback: card.has_an_optional_drawback,
                    edge_sensitivity: 1.0 / (copies_held * unshared),
                    pool_sensitivity: damping * if pool == 0 { dealt_share } else { -dealt_share },
                    is_taken: false,
                    location: CardLocation { pool, position },
                });
            }
        }
        standings
    }
}

/// The verdicts of learned players stand alone, so no edit depends on what other strategies make of them.
fn needs_second_opinions(scenario: &Scenario) -> bool {
    !scenario.spec.has_only_learned_players()
}

/// What takes the place of the scenario's `games` in the stages that only steer the search. With learned players, more
/// games would not help there, because the error that comes from the players is larger than that from chance.
fn steering_games(scenario: &Scenario) -> u64 {
    let games = scenario.spec.games;
    if scenario.spec.has_learned_players() { (games / 2).max(MIN_STEERING_GAMES).min(games) } else { games }
}

impl Mode for Dealt {
    fn command(&self) -> &'static str {
        "rate"
    }

    fn schedule(&self, scenario: &Scenario) -> Schedule {
        let (games, steering) = (scenario.spec.games, steering_games(scenario));
        // A slow game allows few games, but its probes still need some hundreds each.
        let [survey, step, check] = if scenario.game.is_slow() { [4, 60, 15] } else { [3, 300, 25] };
        let schedule = Schedule::with_quick_surveys(
            scenario,
            steering.div_ceil(survey),
            games.div_ceil(step),
            steering.div_ceil(check),
        );
        let lists = pilot_run::second_opinion_lists(scenario).map_or(0, |lists| lists.len() as u64);
        let opinion_games = if needs_second_opinions(scenario) { lists * games } else { 0 };
        let mut workloads = Workloads::with_games(schedule.workloads.first.games, opinion_games);
        workloads.later.games = steering;
        Schedule { workloads, ..schedule }
    }

    fn model_settings(&self) -> ModelSettings {
        ModelSettings::AGAINST_THE_MEDIAN
    }

    fn judge(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        judging: Judging,
        runner: &mut Runner,
    ) -> Result<Survey, Stop> {
        let mut matchup =
            pilot_run::plan_verdicts_only(scenario, &RatingSpec::for_scenario(scenario), runner)?;
        if needs_second_opinions(scenario) {
            matchup = pilot_run::with_second_opinions(scenario, matchup)?;
        }
        let games = if judging == Judging::WithEarlierPlayers {
            steering_games(scenario)
        } else {
            scenario.spec.games
        };
        let survey = self.survey(cards, scenario, "judging", vec![matchup], games, runner)?;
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
        self.survey(cards, scenario, "surveying edits", matchups, games, runner).map(Some)
    }

    fn probe_games(
        &self,
        _prober: &Prober,
        _scenario: &Scenario,
        matchups: &[ReadyMatchup],
        CardLocation { pool, position }: CardLocation,
    ) -> Option<ProbeGames> {
        let side = MatchupSide::BOTH[pool];
        let with_the_card = |ready: &ReadyMatchup| {
            let dealing = if self.probes_alone[pool] {
                DealMode::HoldingAlone(side, position)
            } else {
                DealMode::Holding(side, position)
            };
            // Where the cards are judged in their own pool against itself, they are probed there too.
            let ready = ready.mirrors.get(pool).unwrap_or(ready).clone();
            (ReadyMatchup { dealing, ..ready }, side, 1.0)
        };
        Some(matchups.iter().map(with_the_card).collect())
    }
}
