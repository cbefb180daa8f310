//! Measures single edits: plays another version of one card, with the rest of the sheet as it stands.
//!
//! The search calls [`Prober::probe`] for many edits at once, and hands the measured shifts to the model. The
//! tuning mode says which games show a card's strength.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::cards::{CardVersion, TunableCards};
use super::modes::{Mode, Schedule};
use super::survey::{CardStanding, Survey};
use crate::engine::MatchupWork;
use crate::playing::DealMode;
use crate::scenario::{Lineup, ReadyMatchup, Scenario};
use crate::stats::{MatchupSide, ResultCounts};
use crate::study::{Runner, Stop, pilot_run};

/// The most probes that are played together. Each holds a scenario in memory.
const PROBES_AT_ONCE: usize = 64;

/// A position in [`TunableCards::all`], and a version of that card.
pub type Probe = (usize, CardVersion);

/// Measures edits to one version of the sheet.
#[derive(Clone, Copy)]
pub struct Prober<'a> {
    pub cards: &'a TunableCards<'a>,
    pub mode: &'a dyn Mode,
    pub schedule: &'a Schedule,
    /// Each card's version in the sheet that the edits are made to.
    pub versions: &'a [CardVersion],
    /// The survey of that sheet.
    pub survey: &'a Survey,
    /// A quick priority list that plays in place of the scenario's own strategy.
    pub proxy_strategy: Option<&'a str>,
    /// Where players build, a lineup whose learned players play in place of any other strategy.
    pub experts: Option<&'a dyn Lineup>,
    pub seed: u64,
}

/// The matchups that show how a card does at one of its standings. Each comes with the side whose wins count
/// for the card, and with its share of the probe's games.
pub type ProbeGames = Vec<(ReadyMatchup, MatchupSide, f64)>;

/// A scenario's matchups, with `list` in place of its own strategy. With `is_mirrored`, each pool also meets
/// itself.
pub fn proxy_matchups(
    scenario: &Scenario,
    list: Option<&str>,
    is_mirrored: bool,
) -> Result<Vec<ReadyMatchup>, Stop> {
    let mut matchups = Vec::new();
    for mut ready in scenario.spec.matchups().map(|matchup| scenario.ready_matchup(matchup)) {
        if let Some(list) = list {
            ready = ready.played_by(list)?;
        }
        matchups.push(if is_mirrored { pilot_run::with_mirrors(scenario, ready) } else { ready });
    }
    Ok(matchups)
}

/// How closely an edit is looked at. A closer look serves wherever a rougher one is asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub enum Look {
    /// The first look at an edit to a balanced card.
    Glance,
    /// The first look at an edit to an unbalanced card.
    First,
    /// The look at an edit that the model chose.
    Check,
}

impl Look {
    /// The games of each matchup.
    pub fn games(self, schedule: &Schedule) -> u64 {
        match self {
            Self::Glance => schedule.step_games,
            Self::First => 2 * schedule.step_games,
            Self::Check => schedule.check_games,
        }
    }

    fn stage(self) -> &'static str {
        if self == Self::Check { "checking edits" } else { "trying edits" }
    }
}

/// How much an edit moves the win rate at each of its card's standings. It is `None` for a version that the
/// game refuses, or that stalls the games.
pub type Shifts = Option<Vec<f64>>;

/// What the games of one probe show at one standing.
#[derive(Clone, Copy)]
struct Reading {
    /// The win rate with the card or, where the games are experiments, the card's worth.
    score: f64,
    /// The share of the games that had a winner.
    decided: f64,
}

/// What probes have measured so far. An edit does about the same after other cards have changed, so a later
/// round need not measure it again.
#[derive(Default)]
pub struct Measurements {
    /// The closest look at each edit, by the probe and the version that the card had before it.
    edits: HashMap<(Probe, CardVersion), (Look, Shifts)>,
    /// The results of each unedited card in the games of the current round.
    unedited: HashMap<(usize, Look), Option<Vec<Reading>>>,
    /// The survey of the sheet in which the first of `edits` were measured.
    survey: Survey,
}

impl Measurements {
    /// Prepares for probes of a newly surveyed sheet, and forgets the edits if they would act differently
    /// there.
    pub fn begin_round(&mut self, survey: &Survey) {
        self.unedited.clear();
        let is_the_same_card = |(a, b): (&CardStanding, &CardStanding)| a.card == b.card;
        // Where players build, an edit is measured in the builds of one survey.
        let still_hold = survey.metagame.is_none()
            && survey.is_as_sensitive_as(&self.survey)
            && survey.standings.len() == self.survey.standings.len()
            && survey.standings.iter().zip(&self.survey.standings).all(is_the_same_card);
        if !still_hold {
            self.edits.clear();
            self.survey = survey.clone();
        }
    }

    /// Forgets the edits of the chosen cards, so that they are measured on fresh games.
    pub fn forget(&mut self, is_chosen: impl Fn(usize) -> bool) {
        self.edits.retain(|((card, _), _), _| !is_chosen(*card));
    }
}

impl Prober<'_> {
    /// The shifts of each probe. Games are played only for those that `known` lacks.
    pub fn probe(
        &self,
        look: Look,
        probes: &[Probe],
        known: &mut Measurements,
        runner: &mut Runner,
    ) -> Result<Vec<Shifts>, Stop> {
        let key = |probe: &Probe| (probe.clone(), self.versions[probe.0].clone());
        let is_new = |probe: &&Probe| known.edits.get(&key(probe)).is_none_or(|(closest, _)| *closest < look);
        let edits: Vec<Probe> = probes.iter().filter(is_new).cloned().collect();
        // Each card as it stands plays the same games (common random numbers), so that an edit that changes
        // few of those games shows little noise.
        let cards =
            edits.iter().map(|(card, _)| *card).filter(|&card| !known.unedited.contains_key(&(card, look)));
        let unedited: IndexSet<Probe> = cards.map(|card| (card, self.versions[card].clone())).collect();
        let all: Vec<Probe> = unedited.iter().chain(&edits).cloned().collect();
        let mut played = Vec::new();
        for probes in all.chunks(PROBES_AT_ONCE) {
            played.extend(self.play(look.stage(), probes, look.games(self.schedule), runner)?);
        }
        let mut played = played.into_iter();
        known.unedited.extend(unedited.iter().map(|(card, _)| (*card, look)).zip(&mut played));
        let shift = |(before, after): (&Reading, Reading)| {
            let stalls = after.decided < self.cards.scenario.spec.judging.decided;
            (!stalls).then_some(after.score - before.score)
        };
        for (probe, after) in edits.iter().zip(played) {
            let both = known.unedited[&(probe.0, look)].as_ref().zip(after);
            let shifts = both.and_then(|(before, after)| before.iter().zip(after).map(shift).collect());
            known.edits.insert(key(probe), (look, shifts));
        }
        Ok(probes.iter().map(|probe| known.edits[&key(probe)].1.clone()).collect())
    }

    /// For each probe, a reading at each of its card's standings.
    fn play(
        &self,
        stage: &str,
        probes: &[Probe],
        games: u64,
        runner: &mut Runner,
    ) -> Result<Vec<Option<Vec<Reading>>>, Stop> {
        let plans: Vec<_> = probes.iter().map(|(card, version)| self.plans(*card, version)).collect();
        let mut work = Vec::new();
        for plan in plans.iter().flatten().flatten() {
            for (ready, _, share) in plan {
                // The game numbers start at `games`, so that a second, larger look at an edit plays fresh
                // games.
                work.push(MatchupWork::new(
                    ready.clone(),
                    games..games + (share * games as f64).ceil() as u64,
                ));
            }
        }
        let mut tallies = runner.play_for_scores(stage, work)?.into_iter();
        let mut reading_of = |plan: &ProbeGames| {
            let (mut results, mut worth) = (ResultCounts::default(), None);
            for ((ready, side, _), tally) in plan.iter().zip(&mut tallies) {
                results = results + ResultCounts::of(&tally, *side);
                if let (DealMode::Experiments(Some(card)), Some(experiments)) =
                    (&ready.dealing, &tally.experiments)
                {
                    let counts = experiments.cards[*card];
                    let differences = if counts.offered() > 0 { counts.worth } else { counts.drawn };
                    worth = Some(differences.mean(0.0).map_or(0.0, |mean| mean.value));
                }
            }
            Reading { score: worth.unwrap_or(results.sample().smoothed()), decided: results.decided() }
        };
        Ok(plans.iter().map(|plans| Some(plans.as_ref()?.iter().map(&mut reading_of).collect())).collect())
    }

    /// The games to play for each of a card's standings. Returns `None` if the game refuses this version of
    /// the card.
    fn plans(&self, card: usize, version: &CardVersion) -> Option<Vec<ProbeGames>> {
        let mut versions = self.versions.to_vec();
        versions[card].clone_from(version);
        let scenario = self.cards.scenario_with(&versions, self.seed).ok()?;
        let matchups = proxy_matchups(&scenario, self.proxy_strategy, self.survey.is_mirrored).ok()?;
        let standings = self.survey.standings.iter().filter(|standing| standing.card == card);
        standings
            .map(|standing| self.mode.probe_games(self, &scenario, &matchups, standing.location))
            .collect()
    }
}
