//! Judges the set as `rate` or `meta` does, edits it with a quick list, and judges it again.
//!
//! The list only measures how far an edit moves a card. Where the card should move to comes from the judging, so
//! that no edit follows a habit of the list.

use std::collections::HashSet;

use super::built;
use super::cards::{TunableCard, TunableCards, Version};
use super::harm::{Baseline, Harm};
use super::model::{AT_THE_MARGIN, Candidate, Model};
use super::probe::{Probe, Prober};
use super::survey::Survey;
use crate::game::mix;
use crate::stats::SortByFloat;
use crate::study::{Bound, Runner, Stop, meta, pilot_run};

/// How often the set is judged at most, and how many rounds of edits may lie between.
const JUDGINGS: u64 = 3;
const ROUNDS: u64 = 3;
/// Players answer each round of edits with other builds, so there every round is judged.
const JUDGINGS_IF_BUILT: u64 = 6;
/// How often in a round the model's choice is checked, and made anew.
const CHECKS: usize = 4;
/// A smaller gain, in points of edits, may be noise.
const WORTHWHILE: f64 = 0.5;
/// Steps are combined in up to threes, from at most this many.
const STEPS_COMBINED: usize = 10;
/// Of versions whose moves differ by less than this, only the cheapest is kept.
const GRAIN: f64 = 0.01;

/// An edit that moves its card by less than this share of the margin is not made.
const LEAST_MOVE: f64 = 0.2;

/// The games of each matchup.
struct StageGames {
    survey: u64,
    step: u64,
    check: u64,
}

pub struct SetSearch<'a> {
    cards: &'a TunableCards<'a>,
    budget: f64,
    effort: StageGames,
    /// Plays the single cards, where the scenario's own strategy is too slow to.
    pub proxy_strategy: Option<&'static str>,
    /// Each version of the set so far; the first is as written.
    pub tried: Vec<TriedSet>,
    /// The cards whose edits were taken back, because they left some card worse off.
    pub withdrawn: HashSet<usize>,
}

pub struct TriedSet {
    pub versions: Vec<Version>,
    pub survey: Survey,
    pub loss: f64,
    /// The cards that are worse off than they were as written.
    pub harms: Vec<Harm>,
    /// That it was judged on. `None` where its survey is only foretold.
    pub seed: Option<u64>,
}

impl<'a> SetSearch<'a> {
    pub fn new(cards: &'a TunableCards, budget: f64) -> Self {
        let spec = &cards.scenario.spec;
        // A side plays several matchups, and a card is dealt in only some games of one.
        let shares = match cards.game.deals() {
            _ if cards.building.is_some() => [1, 20, 4],
            // A slow game allows few games, but its probes still need some hundreds each.
            true if cards.scenario.game.is_slow() => [4, 60, 15],
            true => [3, 300, 25],
            false => [1, 20, 2],
        };
        let [survey, step, check] = shares.map(|share| spec.games.div_ceil(share));
        let proxy_strategy = pilot_run::proxy_strategy(cards.scenario);
        Self {
            cards,
            budget,
            effort: StageGames { survey, step, check },
            proxy_strategy,
            tried: Vec::new(),
            withdrawn: HashSet::new(),
        }
    }

    /// Leaves the best version last among those tried, judged on games that had no part in choosing it.
    pub fn run(&mut self, runner: &mut Runner) -> Result<(), Stop> {
        let (spec, is_built) = (&self.cards.scenario.spec, self.cards.building.is_some());
        let (judgings, bound) = if is_built {
            (JUDGINGS_IF_BUILT, meta::estimate_bound(spec))
        } else {
            (JUDGINGS, Bound::AtMost)
        };
        runner.begin_job(self.most_games(), bound, None);
        let mut judged = self.judge(self.cards.as_written(), spec.seed, false, runner)?;
        for number in 1..judgings {
            let Some(edited) = self.edit(judged, mix(self.fresh_seed(number)), runner)? else { break };
            judged = self.judge(edited, self.fresh_seed(number), false, runner)?;
        }
        let best = self.best(|tried| tried.seed.is_some()).expect("one was judged").versions.clone();
        // The best of several versions looks better than it is on the games that it was picked on.
        let is_the_last = best == self.tried[judged].versions;
        self.tried.truncate(judged + 1);
        if is_built || !is_the_last {
            self.judge(best, self.fresh_seed(judgings), true, runner)?;
        }
        self.withdraw_harmful_edits(judgings + 1, runner)
    }

    /// Takes edits back and judges again, until the last sheet leaves no card worse off. Each pass takes back at least
    /// one edit, and blames twice as many for each harmed card as the pass before.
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

    fn fresh_seed(&self, number: u64) -> u64 {
        mix(self.cards.scenario.spec.seed ^ mix(number)) % 1_000_000_000
    }

    pub fn best(&self, may_be_it: fn(&&TriedSet) -> bool) -> Option<&TriedSet> {
        self.tried.iter().filter(may_be_it).min_by(|a, b| a.loss.total_cmp(&b.loss))
    }

    /// Returns its position among those tried.
    fn judge(
        &mut self,
        versions: Vec<Version>,
        seed: u64,
        is_final: bool,
        runner: &mut Runner,
    ) -> Result<usize, Stop> {
        let scenario = self.cards.scenario_with(&versions, seed)?;
        let survey = match self.cards.building {
            Some(building) => built::judge((self.cards, building), &scenario, is_final, runner)?,
            None => Survey::judge(self.cards, &scenario, runner)?,
        };
        Ok(self.keep(versions, survey, Some(seed)))
    }

    fn keep(&mut self, versions: Vec<Version>, survey: Survey, seed: Option<u64>) -> usize {
        let edited = self.cards.edited(&versions);
        let mut harms = self.baseline().map_or_else(Vec::new, |baseline| baseline.harms(&survey, &edited));
        // A forecast is too noisy to show what happened to the cards that were not edited.
        harms.retain(|harm| seed.is_some() || edited.contains(&harm.card));
        let loss = self.model(&survey).loss_as_surveyed(self.cards.points(&versions))
            + AT_THE_MARGIN * harms.len() as f64;
        self.tried.push(TriedSet { versions, survey, loss, harms, seed });
        self.tried.len() - 1
    }

    /// `None` where no edit helps the version at `judged`.
    fn edit(&mut self, judged: usize, seed: u64, runner: &mut Runner) -> Result<Option<Vec<Version>>, Stop> {
        let (cards, list, is_mirrored) =
            (self.cards, self.proxy_strategy, self.tried[judged].survey.is_mirrored);
        let (mut latest, mut start, games) = (judged, None, self.effort.survey);
        let quick_survey = |versions: &[Version], runner: &mut Runner| {
            let scenario = cards.scenario_with(versions, seed)?;
            let matchups = Survey::matchups(&scenario, list, is_mirrored)?;
            Survey::play((cards, &scenario), "surveying edits", matchups, games, runner)
        };
        for round in 1..=ROUNDS {
            let TriedSet { versions, survey, loss, .. } = &self.tried[latest];
            if loss - f64::from(cards.points(versions)) <= WORTHWHILE {
                break;
            }
            let prober = Prober { cards, versions, survey, list, experts: None, seed: mix(seed ^ round) };
            let Some(better) = self.improve(&self.model(survey), &prober, runner)? else { break };
            if cards.building.is_some() {
                return Ok(Some(better));
            }
            let from = match &start {
                Some(start) => start,
                None => start.insert(quick_survey(versions, runner)?),
            };
            // In a script's few games, the noise on all the other cards would outweigh a fix.
            let may_move = |card: usize| !self.is_slow() || better[card] != self.tried[judged].versions[card];
            let foretold = self.tried[judged].survey.shifted(from, &quick_survey(&better, runner)?, may_move);
            latest = self.keep(better, foretold, None);
        }
        // A sheet that harms a card can't be kept, so any way on from it is better.
        let first = judged + usize::from(!self.tried[judged].harms.is_empty());
        let best = self.tried[first..].iter().min_by(|a, b| a.loss.total_cmp(&b.loss));
        Ok(best.filter(|best| best.versions != self.tried[judged].versions).map(|best| best.versions.clone()))
    }

    fn is_slow(&self) -> bool {
        self.cards.scenario.game.is_slow()
    }

    /// `None` until the sheet as written has been judged.
    fn baseline(&self) -> Option<Baseline<'_>> {
        let margin = self.cards.scenario.spec.judging.margin;
        self.tried.first().map(|as_written| Baseline { survey: &as_written.survey, margin })
    }

    fn model<'s>(&self, survey: &'s Survey) -> Model<'s> {
        let model = Model::new(survey, self.cards.scenario.spec.judging.margin, self.budget)
            .with_fine_dials(self.cards.scenario.game.conventions.has_fine_card_numbers);
        match self.baseline() {
            Some(baseline) => model.with_baseline(baseline),
            None => model,
        }
    }

    /// In how far an edit is seen to move its card.
    fn noise(&self) -> f64 {
        2.0 * (0.5 / self.effort.check as f64).sqrt()
    }

    /// Whether noise could hide an edit that fixes an unbalanced card. Such an edit moves the card by the margin or more.
    pub fn may_miss_a_fix(&self) -> bool {
        self.noise() > self.cards.scenario.spec.judging.margin
    }

    /// If every round is played.
    fn most_games(&self) -> u64 {
        let (spec, StageGames { survey, step, check }) = (&self.cards.scenario.spec, &self.effort);
        let (matchups, cards) = (spec.matchups().count() as u64, self.cards.all.len() as u64);
        let steps: usize =
            self.cards.all.iter().map(|card| card.neighbours(&card.as_written(), 1).len()).sum();
        let probes = (2 * steps as u64 * step + cards * CHECKS as u64 * check / 2)
            * (2 * matchups).div_ceil(cards.max(2));
        if let Some(building) = self.cards.building {
            return JUDGINGS_IF_BUILT * (meta::estimated_games(building, spec) + probes);
        }
        let judging = matchups * spec.games + pilot_run::pilot_games(self.cards.scenario);
        JUDGINGS * judging + (JUDGINGS - 1) * ROUNDS * (matchups * survey + probes)
    }

    fn improve(
        &self,
        model: &Model,
        prober: &Prober,
        runner: &mut Runner,
    ) -> Result<Option<Vec<Version>>, Stop> {
        let mut candidates = self.candidates(model, prober, runner)?;
        let mut checked: HashSet<Probe> = prober.versions.iter().cloned().enumerate().collect();
        let least_move = self.noise().max(LEAST_MOVE * self.cards.scenario.spec.judging.margin);
        // In a built side a list misjudges an edit by as much as the margin, and the rounds would swing to and fro.
        let checker = Prober { experts: prober.survey.experts.as_deref(), ..*prober };
        for _ in 0..CHECKS {
            let mut probes = Vec::new();
            for (card, position) in model.best(&candidates).into_iter().enumerate().filter(|(_, it)| *it > 0)
            {
                let chosen = &candidates[card][position].version;
                let with_smaller =
                    self.cards.all[card].smaller_edits(chosen).into_iter().chain([chosen.clone()]);
                probes
                    .extend(with_smaller.map(|it| (card, it)).filter(|probe| checked.insert(probe.clone())));
            }
            if probes.is_empty() {
                break;
            }
            let moves = checker.probe("checking edits", &probes, self.effort.check, runner)?;
            for ((card, version), moves) in probes.into_iter().zip(moves) {
                let points = self.cards.all[card].points(&version);
                candidates[card].retain(|guess| guess.version != version);
                candidates[card].extend(moves.map(|moves| Candidate {
                    version,
                    points,
                    moves,
                    is_checked: true,
                }));
            }
            candidates.iter_mut().for_each(|of_a_card| drop_the_idle(of_a_card, least_move));
        }
        candidates.iter_mut().for_each(|of_a_card| of_a_card.retain(|candidate| candidate.is_checked));
        let choice = model.best(&candidates);
        let gain = model.loss_of(&candidates, &vec![0; choice.len()]) - model.loss_of(&candidates, &choice);
        let versions =
            candidates.iter().zip(choice).map(|(of_a_card, position)| of_a_card[position].version.clone());
        Ok((gain > WORTHWHILE).then(|| versions.collect()))
    }

    /// For each card: the version that stands, and then the others.
    fn candidates(
        &self,
        model: &Model,
        prober: &Prober,
        runner: &mut Runner,
    ) -> Result<Vec<Vec<Candidate>>, Stop> {
        let standings = |card: usize| prober.survey.standings.iter().filter(|it| it.card == card).count();
        let in_play = (0..self.cards.all.len()).filter(|&card| standings(card) > 0 && !model.must_stay(card));
        let (astray, mut safe): (Vec<usize>, Vec<usize>) = in_play.partition(|&card| model.is_astray(card));
        safe.retain(|_| !self.is_slow() || prober.survey.evenness.is_some());
        let mut steps = vec![Vec::new(); self.cards.all.len()];
        // A card that is off gets a closer look, and strides too: a weak dial shows nothing in one step.
        for (cards, strides, games) in
            [(safe, &[1][..], self.effort.step), (astray, &[1, 3], 2 * self.effort.step)]
        {
            let mut probes = Vec::new();
            for card in cards {
                let turned = strides
                    .iter()
                    .flat_map(|&stride| self.cards.all[card].neighbours(&prober.versions[card], stride));
                probes.extend(turned.map(|version| (card, version)));
            }
            let moves = prober.probe("trying edits", &probes, games, runner)?;
            for ((card, version), moves) in probes.into_iter().zip(moves) {
                let points = self.cards.all[card].points(&version);
                steps[card].extend(moves.map(|moves| Candidate {
                    version,
                    points,
                    moves,
                    is_checked: false,
                }));
            }
        }
        let of_a_card = |(number, steps)| {
            let (card, version): (&TunableCard, &Version) =
                (&self.cards.all[number], &prober.versions[number]);
            let moves = vec![0.0; standings(number)];
            combined(
                card,
                Candidate { version: version.clone(), points: card.points(version), moves, is_checked: true },
                steps,
            )
        };
        Ok(steps.into_iter().enumerate().map(of_a_card).collect())
    }
}

/// Drops each checked version that a smaller edit does as well as. Only one that is kept counts, or a row of small
/// steps would each be dropped for the one before. The one that stands is first, and stays.
fn drop_the_idle(candidates: &mut Vec<Candidate>, least_move: f64) {
    let mut checked: Vec<&Candidate> = candidates.iter().filter(|it| it.is_checked).collect();
    checked.sort_by_key(|it| it.points);
    let (mut kept, mut idle): (Vec<&Candidate>, HashSet<Version>) = Default::default();
    for it in checked {
        let is_alike =
            |other: &Candidate| it.moves.iter().zip(&other.moves).all(|(a, b)| (a - b).abs() < least_move);
        let is_idle = kept.iter().any(|other| other.points < it.points && is_alike(other));
        if is_idle && it.version != candidates[0].version {
            idle.insert(it.version.clone());
        } else {
            kept.push(it);
        }
    }
    candidates.retain(|it| !idle.contains(&it.version));
}

/// The version that stands, its single steps, and guesses at two and three of those together.
fn combined(card: &TunableCard, standing: Candidate, mut steps: Vec<Candidate>) -> Vec<Candidate> {
    steps.sort_lowest_first(|it| it.moves[0]);
    let stride = steps.len().div_ceil(STEPS_COMBINED).max(1);
    let is_combined =
        |(position, step): &(usize, &Candidate)| position % stride == 0 || step.points < standing.points;
    let parts: Vec<&Candidate> = steps.iter().enumerate().filter(is_combined).map(|(_, step)| step).collect();
    let then = |first: &Candidate, step: &Candidate| {
        let turns = step.version.iter().zip(&standing.version).map(|(to, from)| to - from);
        let version: Version = first.version.iter().zip(turns).map(|(value, turn)| value + turn).collect();
        let moves = first.moves.iter().zip(&step.moves).map(|(a, b)| a + b).collect();
        card.allows(&version).then(|| Candidate {
            points: card.points(&version),
            version,
            moves,
            is_checked: false,
        })
    };
    let mut seen: HashSet<Version> = steps.iter().chain([&standing]).map(|it| it.version.clone()).collect();
    let (mut guesses, mut latest) = (Vec::new(), steps.clone());
    for _ in 0..2 {
        latest = latest.iter().flat_map(|first| parts.iter().filter_map(|step| then(first, step))).collect();
        latest.retain(|guess| seen.insert(guess.version.clone()));
        guesses.extend_from_slice(&latest);
    }
    guesses.sort_by_key(|guess| guess.points);
    let mut grains = HashSet::new();
    guesses.retain(|guess| {
        grains.insert(guess.moves.iter().map(|it| (it / GRAIN).round() as i64).collect::<Vec<_>>())
    });
    [standing].into_iter().chain(steps).chain(guesses).collect()
}
