//! Round by round: survey the set, play each card's single steps, let the model choose versions, check those
//! that it chose, and make them.

use std::collections::HashSet;

use super::cards::{Card, Cards, Version};
use super::model::{Candidate, Model};
use super::survey::{Prober, Survey, survey};
use crate::game::mix;
use crate::study::{Bound, Runner, Stop};

const ROUNDS: u64 = 7;
/// How often in a round the model's choice is checked, and made anew.
const CHECKS: usize = 4;
/// A smaller gain, in points of edits, may be noise.
const WORTHWHILE: f64 = 0.5;
/// Steps are combined in up to threes, from at most this many.
const STEPS_COMBINED: usize = 10;
/// Of versions whose moves differ by less than this, only the cheapest is kept.
const GRAIN: f64 = 0.01;

/// The games of each matchup.
struct Effort {
    survey: u64,
    step: u64,
    check: u64,
}

pub struct Search<'a> {
    cards: &'a Cards<'a>,
    budget: f64,
    effort: Effort,
    /// Plays the single cards, where the scenario's own strategy is too slow to.
    pub stand_in: Option<&'static str>,
    /// Each version of the set so far with its survey and its loss; the first is as written.
    pub surveyed: Vec<(Vec<Version>, Survey, f64)>,
}

impl<'a> Search<'a> {
    pub fn new(cards: &'a Cards, budget: f64) -> Self {
        let outline = &cards.scenario.outline;
        // A side plays several matchups, and a card is dealt in only some games of one.
        let shares = if cards.game.deals() { [3, 300, 50] } else { [1, 20, 2] };
        let [survey, step, check] = shares.map(|share| outline.games.div_ceil(share));
        let are_lists =
            outline.strategies.iter().all(|it| it.reasons.iter().any(|reason| reason.is_written_line()));
        // A list may hand over to a learned player, which would practise anew for every edit.
        let practises = outline.matchups().any(|it| !cards.scenario.lineups[0].learners(it.sides).is_empty());
        let stand_in = (!are_lists || practises).then(|| cards.game.best_list());
        Self { cards, budget, effort: Effort { survey, step, check }, stand_in, surveyed: Vec::new() }
    }

    pub fn run(&mut self, runner: &mut Runner) -> Result<(), Stop> {
        runner.begin_job(self.most_games(), Bound::AtMost, None);
        let (cards, outline) = (self.cards, &self.cards.scenario.outline);
        let mut versions = cards.as_written();
        for round in 1..=ROUNDS {
            let (stage, seed) = (format!("round {round}"), mix(outline.seed ^ mix(round)));
            let mut survey_with = |strategy| {
                survey(
                    (cards, &cards.scenario_with(&versions, strategy)?),
                    &stage,
                    (seed, self.effort.survey),
                    runner,
                )
            };
            let found = survey_with(None)?;
            let loss = self.model(&found).loss_as_surveyed(cards.points(&versions));
            let by_stand_in = self.stand_in.map(|strategy| survey_with(Some(strategy))).transpose();
            self.surveyed.push((versions.clone(), found, loss));
            if loss <= WORTHWHILE || round == ROUNDS {
                break;
            }
            let (found, by_stand_in) = (&self.surveyed[self.surveyed.len() - 1].1, by_stand_in?);
            let survey = by_stand_in.as_ref().unwrap_or(found);
            let prober =
                Prober { cards, versions: &versions, survey, strategy: self.stand_in, seed: mix(seed) };
            match self.improve(&stage, &self.model(found), &prober, runner)? {
                Some(better) => versions = better,
                None => break,
            }
        }
        Ok(())
    }

    fn model<'s>(&self, survey: &'s Survey) -> Model<'s> {
        Model::new(survey, self.cards.scenario.outline.judging.margin, self.budget)
    }

    /// With the last run, if every round is played.
    fn most_games(&self) -> u64 {
        let (outline, Effort { survey, step, check }) = (&self.cards.scenario.outline, &self.effort);
        let (matchups, cards) = (outline.matchups().count() as u64, self.cards.all.len() as u64);
        let steps: usize =
            self.cards.all.iter().map(|card| card.neighbours(&card.as_written(), 1).len()).sum();
        let probes = (2 * steps as u64 * step + cards * CHECKS as u64 * check / 2)
            * (2 * matchups).div_ceil(cards.max(2));
        matchups * (outline.games + ROUNDS * survey) + (ROUNDS - 1) * probes
    }

    fn improve(
        &self,
        round: &str,
        model: &Model,
        prober: &Prober,
        runner: &mut Runner,
    ) -> Result<Option<Vec<Version>>, Stop> {
        let mut candidates = self.candidates(round, model, prober, runner)?;
        for _ in 0..CHECKS {
            let choice = model.best(&candidates);
            let chosen =
                choice.iter().enumerate().map(|(card, &position)| (card, &candidates[card][position]));
            let unchecked: Vec<_> = chosen
                .filter(|(_, it)| !it.is_checked)
                .map(|(card, it)| (card, it.version.clone()))
                .collect();
            if unchecked.is_empty() {
                break;
            }
            let moves =
                prober.probe(&format!("{round}: checking edits"), &unchecked, self.effort.check, runner)?;
            for ((card, _), moves) in unchecked.into_iter().zip(moves) {
                let guess = candidates[card].remove(choice[card]);
                candidates[card].extend(moves.map(|moves| Candidate { moves, is_checked: true, ..guess }));
            }
        }
        candidates.iter_mut().for_each(|of_a_card| of_a_card.retain(|candidate| candidate.is_checked));
        let choice = model.best(&candidates);
        let gain =
            model.loss_as_surveyed(self.cards.points(prober.versions)) - model.loss_of(&candidates, &choice);
        let versions =
            candidates.iter().zip(choice).map(|(of_a_card, position)| of_a_card[position].version.clone());
        Ok((gain > WORTHWHILE).then(|| versions.collect()))
    }

    /// For each card: the version that stands, and then the others.
    fn candidates(
        &self,
        round: &str,
        model: &Model,
        prober: &Prober,
        runner: &mut Runner,
    ) -> Result<Vec<Vec<Candidate>>, Stop> {
        let standings = |card: usize| prober.survey.standings.iter().filter(|it| it.card == card).count();
        let in_play = (0..self.cards.all.len()).filter(|&card| standings(card) > 0);
        let (astray, safe): (Vec<usize>, Vec<usize>) = in_play.partition(|&card| model.is_astray(card));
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
            let moves = prober.probe(&format!("{round}: trying edits"), &probes, games, runner)?;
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
            let (card, version): (&Card, &Version) = (&self.cards.all[number], &prober.versions[number]);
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

/// The version that stands, its single steps, and guesses at two and three of those together.
fn combined(card: &Card, standing: Candidate, mut steps: Vec<Candidate>) -> Vec<Candidate> {
    steps.sort_by(|a, b| a.moves[0].total_cmp(&b.moves[0]));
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
