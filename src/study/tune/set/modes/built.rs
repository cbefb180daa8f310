//! The tuning mode of `tune --built`, for players who build their own sides. It judges a sheet as `meta`
//! does.
//!
//! Players take the best few cards of each type. So a card's edge is measured from the pick line, which lies
//! between the cards that they take and those that they leave. An edit moves a card as far as it moves the
//! best build that holds the card.

use super::{Judging, Mode, Schedule};
use crate::game::mix;
use crate::scenario::{BuildSpace, ReadyMatchup, RunSpec, Scenario};
use crate::stats::{Interval, MatchupSide, Verdict};
use crate::study::meta::{self, DoubleOracle, Metagame, Pick};
use crate::study::tune::set::cards::TunableCards;
use crate::study::tune::set::forecast::{Workload, Workloads};
use crate::study::tune::set::model::ModelSettings;
use crate::study::tune::set::probe::{ProbeGames, Prober};
use crate::study::tune::set::survey::{CardLocation, CardStanding, Imbalance, Survey};
use crate::study::{Runner, Stop, pilot_run};

/// A judging by earlier players has a third of the scenario's `games`, but is not cut to fewer than this. With fewer,
/// `meta` tries fewer builds, and may miss a card's best one.
const MIN_LATER_GAMES: u64 = 10_000;

/// The mode for cards that players build their sides from.
pub struct Built<'a> {
    pub building: &'a BuildSpace,
}

impl Mode for Built<'_> {
    fn command(&self) -> &'static str {
        "meta"
    }

    /// Players answer each round of edits with other builds, so every round is judged.
    fn schedule(&self, scenario: &Scenario) -> Schedule {
        let spec = &scenario.spec;
        let workload = |spec: &RunSpec, trainings| {
            let games = meta::estimated_games(self.building, spec);
            let own_games = if pilot_run::proxy_strategy(scenario).is_some() { games / 2 } else { 0 };
            Workload {
                trainings,
                games: own_games,
                quick_games: games + meta::setting_up_in_games(self.building, scenario),
            }
        };
        let later = if self.building.needs_training_on_builds() { &with_fewer_games(spec) } else { spec };
        let panels = meta::panel_count(self.building, spec);
        Schedule {
            judgings: 6,
            rounds: 1,
            has_a_fuller_final_judging: true,
            workloads: Workloads {
                first: workload(spec, 2),
                later: workload(later, 0),
                last: workload(spec, 1 + panels),
            },
            survey_games: 0,
            step_games: spec.games.div_ceil(20),
            check_games: spec.games.div_ceil(4),
        }
    }

    fn model_settings(&self) -> ModelSettings {
        ModelSettings::AGAINST_THE_PICK_LINE
    }

    /// Only the final verdicts need several panels of experts. One panel is enough to show where to edit.
    fn judge(
        &self,
        cards: &TunableCards,
        scenario: &Scenario,
        judging: Judging,
        runner: &mut Runner,
    ) -> Result<Survey, Stop> {
        let keeps_its_players = judging == Judging::WithEarlierPlayers;
        let spec = if keeps_its_players { &with_fewer_games(&scenario.spec) } else { &scenario.spec };
        let building = self.building.with_lineup(scenario.lineups[0].clone());
        let mut search = DoubleOracle::new(&building, pilot_run::proxy_strategy(scenario), spec)?;
        search.keeps_its_players = keeps_its_players;
        let panels = if judging == Judging::Final { meta::panel_count(&building, spec) } else { 1 };
        let metagame = meta::search_and_judge(&mut search, spec, panels, runner)?;
        let standings = (0..metagame.pools.len()).flat_map(|pool| standings_in_pool(cards, &metagame, pool));
        let names = || [0, 1].map(|pool| metagame.pools[pool].pool.name.clone());
        Ok(Survey {
            standings: standings.collect(),
            pool_balance: metagame.evenness.map(|(edge, verdict)| (names(), undisputed(edge, verdict))),
            is_of_an_expansion: metagame.has_new_cards(),
            metagame: Some(metagame),
            experts: building.needs_training_on_builds().then(|| search.building().ready.lineup.clone()),
            ..Survey::default()
        })
    }

    /// The best build with the card plays the opponent's mix of builds. If that mix holds the card too, the
    /// best build without the card plays as many games, which count for the opponent. What the edit does for
    /// the opponent then cancels out.
    fn probe_games(
        &self,
        prober: &Prober,
        scenario: &Scenario,
        matchups: &[ReadyMatchup],
        CardLocation { pool, position }: CardLocation,
    ) -> Option<ProbeGames> {
        let metagame = prober.survey.metagame.as_ref()?;
        let building = self.building.with_lineup(match prober.experts {
            Some(experts) => scenario.lineups[0].with_learners_of(experts),
            None => matchups[0].lineup.clone(),
        });
        let pick = &metagame.pools[pool].picks[position];
        let side = MatchupSide::BOTH[pool];
        let build_count = if is_on_both_sides(metagame, pool, pick) { 2 } else { 1 };
        let mut games = ProbeGames::new();
        for (own, counts_for) in pick.best.iter().flatten().take(build_count).zip([side, side.other()]) {
            for rival in &metagame.pools[metagame.rival(pool)].mix {
                let mut builds = [&own.build[..], &rival.build];
                builds.rotate_left(pool);
                let ready = building.matchup(builds, mix(prober.seed ^ games.len() as u64)).ok()?;
                games.push((ready, counts_for, rival.share));
            }
        }
        Some(games)
    }
}

/// The spec for a judging by earlier players. More games would hardly help, because the error that comes
/// from the players is larger than the error that comes from chance.
fn with_fewer_games(spec: &RunSpec) -> RunSpec {
    RunSpec { games: spec.games.div_ceil(3).max(MIN_LATER_GAMES).min(spec.games), ..spec.clone() }
}

/// `meta` asks for no second opinion, so all of an edge is to be fixed.
fn undisputed(edge: Interval, verdict: Verdict) -> Imbalance {
    Imbalance { edge, verdict, to_fix: edge.value, is_disputed: false }
}

/// A card that the builders' budget forces or bars gets no standing, since no edit would change whether it is
/// taken.
fn standings_in_pool(cards: &TunableCards, metagame: &Metagame, pool: usize) -> Vec<CardStanding> {
    let own = &metagame.pools[pool];
    let standing = |(position, pick): (usize, &Pick)| {
        let card = &own.pool.cards[pick.card];
        Some(CardStanding {
            card: cards.position(&card.offer.name)?,
            name: card.offer.name.clone(),
            group: format!("{}: {}", own.pool.name, own.pool.parts[card.part].column),
            imbalance: undisputed(pick.need()?, pick.verdict.as_rating_verdict()),
            has_an_optional_drawback: false,
            edge_sensitivity: if is_on_both_sides(metagame, pool, pick) { 2.0 } else { 1.0 },
            pool_sensitivity: if pool == 0 { 1.0 } else { -1.0 },
            is_taken: own.mix[0].build.contains(&pick.card),
            location: CardLocation { pool, position },
        })
    };
    own.picks.iter().enumerate().filter_map(standing).collect()
}

/// Whether the opponent's builds hold the card too, so that an edit to the card changes both sides.
fn is_on_both_sides(metagame: &Metagame, pool: usize, pick: &Pick) -> bool {
    let name = metagame.pools[pool].pool.card_name(pick.card);
    let rivals = &metagame.pools[metagame.rival(pool)];
    rivals.mix.iter().flat_map(|share| &share.build).any(|&card| rivals.pool.card_name(card) == name)
}
