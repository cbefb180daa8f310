//! Plays other versions of single cards, with the rest of the set as it stands.

use indexmap::IndexMap;

use super::built;
use super::cards::{TunableCards, Version};
use super::survey::{Spot, Survey};
use crate::engine::MatchupWork;
use crate::playing::DealMode;
use crate::scenario::{Lineup, ReadyMatchup};
use crate::stats::{CardTally, MatchupSide, ResultCounts};
use crate::study::{Runner, Stop};

/// So many scenarios are held in memory at once.
const PROBES_AT_ONCE: usize = 64;

/// A position in [`TunableCards::all`], and a version of that card.
pub type Probe = (usize, Version);

#[derive(Clone, Copy)]
pub struct Prober<'a> {
    pub cards: &'a TunableCards<'a>,
    pub versions: &'a [Version],
    pub survey: &'a Survey,
    /// Plays in place of the scenario's own strategy.
    pub list: Option<&'a str>,
    /// Where players build, the learned players of this lineup play in place of either.
    pub experts: Option<&'a dyn Lineup>,
    pub seed: u64,
}

/// The games that show how a card does at one of its standings, each with its side and share of the games.
pub type ProbeGames = Vec<(ReadyMatchup, MatchupSide, f64)>;

impl Prober<'_> {
    /// For each probe, how much the score moves at each of its card's standings. `None` for a version that the
    /// game refuses, or that stalls it.
    pub fn probe(
        &self,
        stage: &str,
        probes: &[Probe],
        games: u64,
        runner: &mut Runner,
    ) -> Result<Vec<Option<Vec<f64>>>, Stop> {
        // Each card as it stands plays the same games, so that an edit that changes few of them shows little noise.
        let unchanged: IndexMap<_, _> =
            probes.iter().map(|(card, _)| (*card, self.versions[*card].clone())).collect();
        let all: Vec<Probe> = unchanged.clone().into_iter().chain(probes.iter().cloned()).collect();
        let mut played = Vec::new();
        for probes in all.chunks(PROBES_AT_ONCE) {
            played.extend(self.play(stage, probes, games, runner)?);
        }
        let (before, after) = played.split_at(unchanged.len());
        let moves = |((card, _), after): (&Probe, &Option<Vec<ResultCounts>>)| {
            let both = before[unchanged.get_index_of(card)?].as_ref()?.iter().zip(after.as_ref()?);
            let moved = |(before, after): (&ResultCounts, &ResultCounts)| {
                let stalls = after.decided() < self.cards.scenario.spec.judging.decided;
                (!stalls).then(|| after.sample().smoothed() - before.sample().smoothed())
            };
            both.map(moved).collect()
        };
        Ok(probes.iter().zip(after).map(moves).collect())
    }

    fn play(
        &self,
        stage: &str,
        probes: &[Probe],
        games: u64,
        runner: &mut Runner,
    ) -> Result<Vec<Option<Vec<ResultCounts>>>, Stop> {
        let plans: Vec<_> = probes.iter().map(|(card, version)| self.plans(*card, version)).collect();
        // Games of their own for each size of probe, so that a second look is a fresh one.
        let work = plans.iter().flatten().flatten().flatten().map(|(it, _, share)| {
            MatchupWork::new(it.clone(), games..games + (share * games as f64).ceil() as u64)
        });
        // A card that may be gained in play can't be insisted on: only some of the games have it.
        let may_be_gained = self.cards.scenario.game.conventions.cards_can_be_gained_in_play;
        let work = work.collect();
        let tallies =
            if may_be_gained { runner.play(stage, work, None) } else { runner.play_for_scores(stage, work) };
        let mut tallies = tallies?.into_iter();
        let mut games_of = |plan: &ProbeGames, name: &str| {
            let each = plan.iter().zip(&mut tallies).map(|((ready, side, _), tally)| match ready.dealing {
                DealMode::Holding(..) if may_be_gained => {
                    tally.sides[*side].cards.get(name).map(CardTally::dealt).unwrap_or_default()
                }
                _ => ResultCounts::of(&tally, *side),
            });
            each.fold(ResultCounts::default(), |sum, games| sum + games)
        };
        let of_a_probe = |(plans, (card, _)): (&Option<Vec<ProbeGames>>, &Probe)| {
            Some(plans.as_ref()?.iter().map(|plan| games_of(plan, &self.cards.all[*card].name)).collect())
        };
        Ok(plans.iter().zip(probes).map(of_a_probe).collect())
    }

    fn plans(&self, card: usize, version: &Version) -> Option<Vec<ProbeGames>> {
        let mut versions = self.versions.to_vec();
        versions[card].clone_from(version);
        let scenario = self.cards.scenario_with(&versions, self.seed).ok()?;
        let matchups = Survey::matchups(&scenario, self.list, self.survey.is_mirrored).ok()?;
        let dealt = |ready: &ReadyMatchup, matchup_side: MatchupSide, dealing| ReadyMatchup {
            dealing,
            ..ready.mirrors.get(matchup_side as usize).unwrap_or(ready).clone()
        };
        let with_the_card = |ready: &ReadyMatchup, spot: Spot| match spot {
            Spot::DealtAlone(matchup_side, number) => Some((
                dealt(ready, matchup_side, DealMode::HoldingAlone(matchup_side, number)),
                matchup_side,
                1.0,
            )),
            Spot::Dealt(matchup_side, number) => {
                Some((dealt(ready, matchup_side, DealMode::Holding(matchup_side, number)), matchup_side, 1.0))
            }
            Spot::Side(side) => Some((
                ready.clone(),
                MatchupSide::BOTH.into_iter().find(|&matchup_side| ready.sides[matchup_side] == side)?,
                1.0,
            )),
            Spot::Built { .. } => None,
        };
        let pools = || {
            let with_experts = |experts| scenario.lineups[0].with_learners_of(experts);
            self.experts.map_or_else(|| matchups[0].lineup.clone(), with_experts)
        };
        let plan = |spot: Spot| match (spot, self.cards.building.zip(self.survey.metagame.as_ref())) {
            (Spot::Built { pool, pick, .. }, Some((building, metagame))) => {
                built::plan(&building.with_lineup(pools()), metagame, (pool, pick), self.seed).ok()
            }
            _ => Some(matchups.iter().filter_map(|ready| with_the_card(ready, spot)).collect()),
        };
        self.survey.standings.iter().filter(|it| it.card == card).map(|it| plan(it.spot)).collect()
    }
}
