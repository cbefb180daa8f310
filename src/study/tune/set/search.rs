//! The loop that tunes a sheet: judge it, edit it, and judge it again.
//!
//! The tuning mode does the judging, with the scenario's own strategy. A quick priority list only measures
//! how far an edit moves a card. Where the card should move to comes from the judging, so that no edit
//! follows a habit of the list.

use std::collections::HashSet;

use super::candidates::{self, MIN_GAIN};
use super::cards::{CardVersion, TunableCards};
use super::forecast::{Paces, Workload};
use super::harm::{Baseline, Harm};
use super::model::{COST_AT_THE_MARGIN, EditModel};
use super::modes::{Judging, Mode, Schedule};
use super::probe::{Measurements, Prober, proxy_matchups};
use super::survey::Survey;
use crate::game::mix;
use crate::study::{Bound, Runner, Stop, pilot_run};

/// The search ends after this many judgings in a row that are no better than the best.
const MAX_SETBACKS: u32 = 2;

/// The state of one search for edits to a sheet.
pub struct SetSearch<'a> {
    pub cards: &'a TunableCards<'a>,
    mode: &'a dyn Mode,
    schedule: Schedule,
    /// The most points of edits.
    budget: f64,
    /// The priority list that tries single edits, where the scenario's own strategy is too slow for that.
    pub proxy_strategy: Option<&'static str>,
    /// Each version of the sheet so far. The first is the sheet as written.
    pub tried: Vec<TriedSet>,
    /// The cards whose edits were taken back, because they left some card worse off.
    pub withdrawn: HashSet<usize>,
}

/// One version of the sheet, and how balanced it is.
#[derive(Clone)]
pub struct TriedSet {
    /// The version of each card.
    pub versions: Vec<CardVersion>,
    pub survey: Survey,
    /// The cost of the edits and of the imbalances that remain, in points of edits. Lower is better.
    pub loss: f64,
    /// The cards that are worse off than they were as written.
    pub harms: Vec<Harm>,
    /// The seed that the sheet was judged on. It is `None` where the survey is only a forecast.
    pub seed: Option<u64>,
    /// Whether the survey is the one that the mode's command would give on that seed.
    is_fit_to_report: bool,
}

impl<'a> SetSearch<'a> {
    pub fn new(cards: &'a TunableCards, mode: &'a dyn Mode, budget: f64) -> Self {
        Self {
            cards,
            mode,
            schedule: mode.schedule(cards.scenario),
            budget,
            proxy_strategy: pilot_run::proxy_strategy(cards.scenario),
            tried: Vec::new(),
            withdrawn: HashSet::new(),
        }
    }

    /// Searches, and leaves the best version last in `tried`, judged on games that had no part in choosing
    /// it. `paces` serve to estimate the time left.
    pub fn run(&mut self, paces: Option<&Paces>, runner: &mut Runner) -> Result<(), Stop> {
        let whole = Workload::of_a_search(self.cards, &self.schedule);
        runner.begin_job(whole.games + whole.quick_games, Bound::About);
        let seed = self.cards.scenario.spec.seed;
        let mut judged = self.judge(self.cards.as_written(), seed, Judging::Usual, runner)?;
        let mut known = Measurements::default();
        let (mut best, mut setbacks) = (judged, 0);
        for number in 1..self.schedule.judgings {
            let model = self.model(&self.tried[judged].survey);
            let unbalanced: HashSet<usize> =
                (0..self.cards.all.len()).filter(|&card| model.needs_an_edit(card)).collect();
            let left = Workload::after_judgings(number, unbalanced.len(), self.cards, &self.schedule);
            runner.set_forecast(paces.map(|paces| paces.time_for(left)));
            // Noise may have hidden the fix for a card that is still unbalanced.
            known.forget(|card| unbalanced.contains(&card));
            let seed = self.fresh_seed(number);
            let Some(edited) = self.edit(judged, mix(seed), &mut known, runner)? else { break };
            judged = self.judge(edited, seed, Judging::WithEarlierPlayers, runner)?;
            let is_better = self.tried[judged].loss < self.tried[best].loss;
            (best, setbacks) = if is_better { (judged, 0) } else { (best, setbacks + 1) };
            if setbacks == MAX_SETBACKS {
                break;
            }
        }
        self.tried.truncate(judged + 1);
        runner.set_forecast(paces.map(|paces| paces.time_for(self.schedule.workloads.last)));
        self.confirm(best, runner)
    }

    /// Judges the version at `chosen` in `tried` for the report. Takes edits back and judges again, until the
    /// last sheet leaves no card worse off. Each pass takes back at least one edit, and blames twice as many
    /// for each harmed card as the pass before.
    fn confirm(&mut self, mut chosen: usize, runner: &mut Runner) -> Result<(), Stop> {
        let mut blamed = 1;
        for number in self.schedule.judgings.. {
            let seed = self.fresh_seed(number);
            // An edited sheet that does no harm and is better already beats taking still more edits back.
            let harmless = self.best_harmless();
            let has_a_way_out = blamed > 1
                && self.cards.points(&self.tried[harmless].versions) > 0
                && self.tried[harmless].loss < self.tried[chosen].loss;
            if !self.tried[chosen].harms.is_empty() && !has_a_way_out {
                let mut versions = self.tried[chosen].versions.clone();
                for &card in
                    self.tried[chosen].harms.iter().flat_map(|harm| harm.suspects.iter().take(blamed))
                {
                    versions[card] = self.cards.all[card].as_written();
                    self.withdrawn.insert(card);
                }
                blamed = blamed.saturating_mul(2);
                let is_as_written = versions == self.tried[0].versions;
                chosen = if is_as_written {
                    0
                } else {
                    self.judge(versions, seed, Judging::WithEarlierPlayers, runner)?
                };
                continue;
            }
            // What is left may be worse than an earlier sheet that did no harm, such as the sheet as written.
            let best = &self.tried[if blamed > 1 { harmless } else { chosen }];
            // The best of several versions looks better than it is on the games that it was picked on.
            let last = self.tried.last().expect("one was judged");
            if best.versions == last.versions && last.is_fit_to_report {
                break;
            }
            if best.versions == self.tried[0].versions && self.tried[0].is_fit_to_report {
                self.tried.push(self.tried[0].clone());
                break;
            }
            chosen = self.judge(best.versions.clone(), seed, Judging::Final, runner)?;
        }
        Ok(())
    }

    /// The position in `tried` of the best version that no judging has found to leave a card worse off.
    fn best_harmless(&self) -> usize {
        let judged = || self.tried.iter().enumerate().filter(|(_, tried)| tried.seed.is_some());
        let does_harm = |versions: &[CardVersion]| {
            judged().any(|(_, tried)| tried.versions == versions && !tried.harms.is_empty())
        };
        let harmless = judged().filter(|(_, tried)| !does_harm(&tried.versions));
        harmless
            .min_by(|(_, a), (_, b)| a.loss.total_cmp(&b.loss))
            .expect("the sheet as written does no harm")
            .0
    }

    /// The seed of a later judging. It is short enough for a user to type.
    fn fresh_seed(&self, number: u64) -> u64 {
        mix(self.cards.scenario.spec.seed ^ mix(number)) % 1_000_000_000
    }

    /// The best version so far that seems to do no harm, whether it was judged or only forecast.
    pub fn best_so_far(&self) -> Option<&TriedSet> {
        self.tried.iter().filter(|tried| tried.harms.is_empty()).min_by(|a, b| a.loss.total_cmp(&b.loss))
    }

    /// Judges a version of the sheet, and returns its position in `tried`. Where earlier players are asked for
    /// and the last judging has none to lend, the judging is a usual one.
    fn judge(
        &mut self,
        versions: Vec<CardVersion>,
        seed: u64,
        mut judging: Judging,
        runner: &mut Runner,
    ) -> Result<usize, Stop> {
        let mut scenario = self.cards.scenario_with(&versions, seed)?;
        if judging == Judging::WithEarlierPlayers {
            match self.tried.last().and_then(|last| last.survey.reusable_experts()) {
                Some(experts) => scenario.lineups[0] = scenario.lineups[0].with_learners_of(experts),
                None => judging = Judging::Usual,
            }
        }
        let survey = self.mode.judge(self.cards, &scenario, judging, runner)?;
        let position = self.record(versions, survey, Some(seed));
        self.tried[position].is_fit_to_report = judging == Judging::Final
            || judging == Judging::Usual && !self.schedule.has_a_fuller_final_judging;
        Ok(position)
    }

    /// Adds a version of the sheet to `tried`, and returns its position there.
    fn record(&mut self, versions: Vec<CardVersion>, survey: Survey, seed: Option<u64>) -> usize {
        let edited = self.cards.edited(&versions);
        let mut harms = self.baseline().map_or_else(Vec::new, |baseline| baseline.harms(&survey, &edited));
        // A forecast is too noisy to show what happened to the cards that were not edited.
        harms.retain(|harm| seed.is_some() || edited.contains(&harm.card));
        let loss = self.model(&survey).loss_as_surveyed(self.cards.points(&versions))
            + COST_AT_THE_MARGIN * harms.len() as f64;
        self.tried.push(TriedSet { versions, survey, loss, harms, seed, is_fit_to_report: false });
        self.tried.len() - 1
    }

    /// Makes rounds of edits to the version at `judged` in `tried`, and returns the version to judge next.
    /// Returns `None` if no edit helps. Each round after the first starts from a forecast, made with quick
    /// surveys.
    fn edit(
        &mut self,
        judged: usize,
        seed: u64,
        known: &mut Measurements,
        runner: &mut Runner,
    ) -> Result<Option<Vec<CardVersion>>, Stop> {
        let Self { cards, mode, proxy_strategy: list, .. } = *self;
        let is_mirrored = self.tried[judged].survey.is_mirrored;
        let games = self.schedule.survey_games;
        let quick_survey = |versions: &[CardVersion], runner: &mut Runner| {
            let scenario = cards.scenario_with(versions, seed)?;
            mode.quick_survey(cards, &scenario, proxy_matchups(&scenario, list, is_mirrored)?, games, runner)
        };
        let mut latest = judged;
        let mut before_the_edits = None;
        for round in 1..=self.schedule.rounds {
            let TriedSet { versions, survey, loss, .. } = &self.tried[latest];
            if loss - f64::from(cards.points(versions)) <= MIN_GAIN {
                break;
            }
            let prober = Prober {
                cards,
                mode,
                schedule: &self.schedule,
                versions,
                survey,
                proxy_strategy: list,
                experts: None,
                seed: mix(seed ^ round),
            };
            let Some(better) = candidates::improve(&self.model(survey), &prober, known, runner)? else {
                break;
            };
            if round == 1 {
                before_the_edits = quick_survey(versions, runner)?;
            }
            let (Some(before), Some(after)) = (&before_the_edits, quick_survey(&better, runner)?) else {
                return Ok(Some(better));
            };
            // A slow game plays so few games that the noise on all the other cards would outweigh a fix.
            let may_move = |card: usize| {
                !cards.scenario.game.is_slow() || better[card] != self.tried[judged].versions[card]
            };
            let forecast = self.tried[judged].survey.shifted(before, &after, may_move);
            latest = self.record(better, forecast, None);
        }
        // A sheet that harms a card can't be kept, so any way on from it is better.
        let first = if self.tried[judged].harms.is_empty() { judged } else { judged + 1 };
        let best = self.tried[first..].iter().min_by(|a, b| a.loss.total_cmp(&b.loss));
        Ok(best.filter(|best| best.versions != self.tried[judged].versions).map(|best| best.versions.clone()))
    }

    /// How far from its baseline a card may be and still count as balanced.
    pub fn margin(&self) -> f64 {
        self.cards.scenario.spec.judging.margin
    }

    /// Returns `None` until the sheet as written has been judged.
    pub fn baseline(&self) -> Option<Baseline<'_>> {
        self.tried.first().map(|as_written| Baseline { survey: &as_written.survey, margin: self.margin() })
    }

    /// The model that forecasts the effect of edits to a surveyed sheet.
    pub fn model<'s>(&self, survey: &'s Survey) -> EditModel<'s> {
        let model = EditModel::new(survey, self.mode.model_settings(), self.margin(), self.budget)
            .with_fine_steps(self.cards.scenario.game.conventions.has_fine_card_numbers);
        match self.baseline() {
            Some(baseline) => model.with_baseline(baseline),
            None => model,
        }
    }

    /// Whether the budget allows no further point of edits to a version of the sheet.
    pub fn is_budget_spent(&self, tried: &TriedSet) -> bool {
        f64::from(self.cards.points(&tried.versions) + 1) > self.budget
    }

    /// Whether noise could hide an edit that fixes an unbalanced card. Such an edit moves the card by the
    /// margin or more.
    pub fn may_miss_a_fix(&self) -> bool {
        candidates::check_noise(&self.schedule) > self.margin()
    }
}
