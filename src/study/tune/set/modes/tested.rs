//! The tuning mode for cards that players pick or draw during the game, which judges a sheet by the experiments of `rate`.
//!
//! Each card stands by itself: its edge is what players lose without it or, if they never pick it, by taking it. An edit is
//! measured by the experiments with that one card. Staples and cards that the rules hand out are not edited.

use super::{Judging, Mode, Schedule};
use crate::engine::MatchupWork;
use crate::playing::DealMode;
use crate::results::tested::{Basis, Doubt, TestedCard, TestedSet};
use crate::scenario::{ExperimentSpec, ReadyMatchup, Scenario};
use crate::stats::{MatchupSide, Verdict, Z95};
use crate::study::tune::set::cards::TunableCards;
use crate::study::tune::set::forecast::Workloads;
use crate::study::tune::set::model::ModelSettings;
use crate::study::tune::set::probe::{ProbeGames, Prober};
use crate::study::tune::set::survey::{CardLocation, CardStanding, Imbalance, Survey};
use crate::study::{Runner, Stop};

/// The mode for cards that are rated by experiment.
pub struct Tested {
    pub spec: ExperimentSpec,
}

impl Tested {
    fn standing(&self, cards: &TunableCards, tested: &TestedCard, margin: f64) -> Option<CardStanding> {
        let (edge, verdict) = (tested.need()?, tested.verdict?);
        // A card that nobody takes needs a clear improvement, even if taking it costs little.
        let to_fix = if verdict == Verdict::Underpowered { edge.value.min(-margin) } else { edge.value };
        // A card of a dealt deck is probed in the games that deal it, and any other card by its experiments.
        let dealt = self.spec.dealt.as_ref().filter(|_| tested.basis == Basis::Dealt);
        let in_the_deck =
            dealt.and_then(|pool| pool.cards.iter().position(|card| card.name == tested.card.name));
        Some(CardStanding {
            card: cards.position(&tested.card.name)?,
            name: tested.card.name.clone(),
            group: String::new(),
            imbalance: Imbalance { edge, verdict, to_fix, is_disputed: false },
            has_an_optional_drawback: false,
            edge_sensitivity: 1.0,
            pool_sensitivity: 0.0,
            is_taken: false,
            location: match in_the_deck {
                Some(position) => CardLocation { pool: DEALT_DECK, position },
                None => CardLocation { pool: ALL_CARDS, position: tested.number },
            },
        })
    }
}

/// The two lists that a [`CardLocation`] can point into.
const ALL_CARDS: usize = 0;
const DEALT_DECK: usize = 1;

impl Mode for Tested {
    fn command(&self) -> &'static str {
        "rate"
    }

    /// Players answer each round of edits with other picks, so every round is judged.
    fn schedule(&self, scenario: &Scenario) -> Schedule {
        let games = scenario.spec.games;
        let schedule = Schedule::with_quick_surveys(scenario, 0, games.div_ceil(16), games.div_ceil(3));
        let workloads =
            Workloads::with_games(schedule.workloads.first.games * (2 + self.spec.cards.len() as u64), 0);
        Schedule { judgings: 4, rounds: 1, workloads, ..schedule }
    }

    fn model_settings(&self) -> ModelSettings {
        ModelSettings::EACH_BY_ITSELF
    }

    fn judge(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        _judging: Judging,
        runner: &mut Runner,
    ) -> Result<Survey, Stop> {
        let work = MatchupWork::new(scenario.matchup_with_experiments(), 0..scenario.spec.games);
        let tally = runner.play("judging", vec![work], None)?.remove(0);
        let tested = TestedSet::new(&self.spec, &tally, &scenario.spec);
        let mut judged: Vec<_> = tested.cards.iter().filter(|card| !card.is_staple).collect();
        judged.sort_by_key(|card| card.number);
        let first_player =
            tally.results_of_seat(0).score(Z95).filter(|_| tested.doubt == Some(Doubt::TurnOrder));
        let survey = Survey {
            standings: judged.iter().filter_map(|card| self.standing(cards, card, tested.margin)).collect(),
            dominant_first_player_score: first_player.map(|score| score.value),
            has_picked_cards: tested.with_basis(Basis::Picked).next().is_some(),
            ..Survey::default()
        };
        Ok(survey.with_the_players_of(scenario))
    }

    fn probe_games(
        &self,
        _prober: &Prober,
        _scenario: &Scenario,
        matchups: &[ReadyMatchup],
        CardLocation { pool, position }: CardLocation,
    ) -> Option<ProbeGames> {
        let dealing = match pool {
            DEALT_DECK => DealMode::Holding(MatchupSide::A, position),
            _ => DealMode::Experiments(Some(position)),
        };
        Some(vec![(ReadyMatchup { dealing, ..matchups[0].clone() }, MatchupSide::A, 1.0)])
    }
}
