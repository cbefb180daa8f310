//! The loop that tunes a sheet: judge it, edit it, and judge it again.
//!
//! The tuning mode does the judging, with the scenario's own strategy. A quick priority list only measures
//! how far an edit moves a card. Where the card should move to comes from the judging, so that no edit
//! follows a habit of the list.

use std::collections::HashSet;

use super::candidates::{self, CHECKS, MIN_GAIN};
use super::cards::{CardVersion, TunableCards};
use super::harm::{Baseline, Harm};
use super::model::{COST_AT_THE_MARGIN, EditModel};
use super::modes::{Mode, Schedule};
use super::probe::{Prober, proxy_matchups};
use super::survey::Survey;
use crate::game::mix;
use crate::study::{Runner, Stop, pilot_run};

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
    /// it.
    pub fn run(&mut self, runner: &mut Runner) -> Result<(), Stop> {
        let judgings = self.schedule.judgings;
        runner.begin_job(self.most_games(), self.schedule.bound, None);
        let mut judged = self.judge(self.cards.as_written(), self.cards.scenario.spec.seed, false, runner)?;
        for number in 1..judgings {
            let Some(edited) = self.edit(judged, mix(self.fresh_seed(number)), runner)? else { break };
            judged = self.judge(edited, self.fresh_seed(number), false, runner)?;
        }
        let best = self.best(|tried| tried.seed.is_some()).expect("one was judged").versions.clone();
        // The best of several versions looks better than it is on the games that it was picked on.
        let is_the_last = best == self.tried[judged].versions;
        self.tried.truncate(judged + 1);
        if self.schedule.has_a_fuller_final_judging || !is_the_last {
            self.judge(best, self.fresh_seed(judgings), true, runner)?;
        }
        self.withdraw_harmful_edits(judgings + 1, runner)
    }

    /// Takes edits back and judges again, until the last sheet leaves no card worse off. Each pass takes back
    /// at least one edit, and blames twice as many for each harmed card as the pass before.
    fn withdraw_harmful_edits(&mut self, mut seed_number: u64, runner: &mut Runner) -> Result<(), Stop> {
        let (first, mut blamed) = (self.tried.len() - 1, 1);
        let mut last = first;
        while !self.tried[last].harms.is_empty() {
            let mut versions = self.tried[last].versions.clone();
            for &card in self.tried[last].harms.iter().flat_map(|harm| harm.suspects.iter().take(blamed)) {
                versions[card] = self.cards.all[card].as_written();
                self.withdrawn.insert(card);
            }
            last = self.judge(versions, self.fresh_seed(seed_number), true, runner)?;
            seed_number += 1;
            blamed *= 2;
        }
        // What is left may be worse than an earlier sheet that did no harm, such as the sheet as written.
        let harmless = self.best(|tried| tried.seed.is_some() && tried.harms.is_empty());
        let harmless = harmless.expect("the last sheet does no harm").versions.clone();
        if last > first && harmless != self.tried[last].versions {
            let again = self.judge(harmless, self.fresh_seed(seed_number), true, runner)?;
            if !self.tried[again].harms.is_empty() {
                self.tried.pop();
            }
        }
        Ok(())
    }

    /// The seed of a later judging. It is short enough for a user to type.
    fn fresh_seed(&self, number: u64) -> u64 {
        mix(self.cards.scenario.spec.seed ^ mix(number)) % 1_000_000_000
    }

    /// The eligible version with the least loss.
    pub fn best(&self, is_eligible: fn(&&TriedSet) -> bool) -> Option<&TriedSet> {
        self.tried.iter().filter(is_eligible).min_by(|a, b| a.loss.total_cmp(&b.loss))
    }

    /// Judges a version of the sheet, and returns its position in `tried`.
    fn judge(
        &mut self,
        versions: Vec<CardVersion>,
        seed: u64,
        is_final: bool,
        runner: &mut Runner,
    ) -> Result<usize, Stop> {
        let scenario = self.cards.scenario_with(&versions, seed)?;
        let survey = self.mode.judge(self.cards, &scenario, is_final, runner)?;
        Ok(self.record(versions, survey, Some(seed)))
    }

    /// Adds a version of the sheet to `tried`, and returns its position there.
    fn record(&mut self, versions: Vec<CardVersion>, survey: Survey, seed: Option<u64>) -> usize {
        let edited = self.cards.edited(&versions);
        let mut harms = self.baseline().map_or_else(Vec::new, |baseline| baseline.harms(&survey, &edited));
        // A forecast is too noisy to show what happened to the cards that were not edited.
        harms.retain(|harm| seed.is_some() || edited.contains(&harm.card));
        let loss = self.model(&survey).loss_as_surveyed(self.cards.points(&versions))
            + COST_AT_THE_MARGIN * harms.len() as f64;
        self.tried.push(TriedSet { versions, survey, loss, harms, seed });
        self.tried.len() - 1
    }

    /// Makes rounds of edits to the version at `judged` in `tried`, and returns the version to judge next.
    /// Returns `None` if no edit helps. Each round after the first starts from a forecast, made with quick
    /// surveys.
    fn edit(
        &mut self,
        judged: usize,
        seed: u64,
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
                versions,
                survey,
                proxy_strategy: list,
                experts: None,
                seed: mix(seed ^ round),
            };
            let Some(better) = candidates::improve(&self.model(survey), &prober, &self.schedule, runner)?
            else {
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
    fn baseline(&self) -> Option<Baseline<'_>> {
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

    /// About how many games the search plays if it needs every round. It serves only to estimate the time
    /// left.
    fn most_games(&self) -> u64 {
        let Schedule { judgings, rounds, judging_games, survey_games, step_games, check_games, .. } =
            self.schedule;
        let matchups = self.cards.scenario.spec.matchups().count() as u64;
        let cards = self.cards.all.len() as u64;
        let steps: usize =
            self.cards.all.iter().map(|card| card.neighbours(&card.as_written(), 1).len()).sum();
        let matchups_of_a_card = (2 * matchups).div_ceil(cards.max(2));
        let probe_games =
            (2 * steps as u64 * step_games + cards * CHECKS as u64 * check_games / 2) * matchups_of_a_card;
        judgings * judging_games + (judgings - 1) * rounds * (matchups * survey_games + probe_games)
    }
}
