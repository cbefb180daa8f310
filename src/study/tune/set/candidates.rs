//! One round of edits to a sheet: lists other versions of each card, measures them, and lets the model
//! choose.
//!
//! Every single step is probed on few games, and sums of steps are guessed from those. The versions that the
//! model chooses are then probed on more games, and the model chooses again. The search runs one or more such
//! rounds between two judgings.

use std::collections::HashSet;

use super::cards::{CardVersion, TunableCard};
use super::model::{Candidate, EditModel};
use super::modes::Schedule;
use super::probe::{Look, Measurements, Probe, Prober};
use super::steps;
use crate::stats::SortByFloat;
use crate::study::{Runner, Stop};

/// How often in a round the model's choice is checked on more games, and made again.
const CHECKS: usize = 4;
/// The least gain that is worth a round, in points of edits. A smaller gain may be noise.
pub const MIN_GAIN: f64 = 0.5;
/// About how many of a card's single steps are added to others, to make guesses at two and three steps.
const STEPS_COMBINED: usize = 10;
/// Among guesses whose shifts in win rate differ by less than this, only the cheapest is kept.
const SHIFT_RESOLUTION: f64 = 0.01;
/// An edit that moves its card by less than this share of the margin is not made.
const MIN_SHIFT_SHARE: f64 = 0.2;

/// About two standard errors of an edit's effect on a win rate, once the edit has been checked.
pub fn check_noise(schedule: &Schedule) -> f64 {
    2.0 * steps::standard_error(schedule.check_games)
}

/// Returns a version of each card that together improve on the prober's sheet, or `None` if no edit helps.
pub fn improve(
    model: &EditModel,
    prober: &Prober,
    known: &mut Measurements,
    runner: &mut Runner,
) -> Result<Option<Vec<CardVersion>>, Stop> {
    known.begin_round(prober.survey);
    let mut candidates = first_candidates(model, prober, known, runner)?;
    let mut checked: HashSet<Probe> = prober.versions.iter().cloned().enumerate().collect();
    let least_shift =
        check_noise(prober.schedule).max(MIN_SHIFT_SHARE * prober.cards.scenario.spec.judging.margin);
    // In a built side a priority list misjudges an edit by as much as the margin, and the rounds would
    // oscillate. So the experts who judged, if there are any, do the checking.
    let checker = Prober { experts: prober.survey.experts.as_deref(), ..*prober };
    for _ in 0..CHECKS {
        let mut probes = Vec::new();
        for (card, position) in model.best(&candidates).into_iter().enumerate() {
            if position == 0 {
                continue;
            }
            let chosen = &candidates[card][position].version;
            for version in prober.cards.all[card].smaller_edits(chosen).into_iter().chain([chosen.clone()]) {
                if checked.insert((card, version.clone())) {
                    probes.push((card, version));
                }
            }
        }
        if probes.is_empty() {
            break;
        }
        let shifts = checker.probe(Look::Check, &probes, known, runner)?;
        for ((card, version), moves) in probes.into_iter().zip(shifts) {
            candidates[card].retain(|guess| guess.version != version);
            if let Some(moves) = moves {
                let points = prober.cards.all[card].points(&version);
                candidates[card].push(Candidate { version, points, shifts: moves, is_checked: true });
            }
        }
        for of_a_card in &mut candidates {
            drop_ineffective(of_a_card, least_shift);
        }
    }
    for of_a_card in &mut candidates {
        of_a_card.retain(|candidate| candidate.is_checked);
    }
    let choice = model.best(&candidates);
    let gain = model.loss_of(&candidates, &vec![0; choice.len()]) - model.loss_of(&candidates, &choice);
    let versions =
        candidates.iter().zip(choice).map(|(of_a_card, position)| of_a_card[position].version.clone());
    Ok((gain > MIN_GAIN).then(|| versions.collect()))
}

/// Probes each parameter, and returns each card's candidates. A card's first candidate is its current version.
fn first_candidates(
    model: &EditModel,
    prober: &Prober,
    known: &mut Measurements,
    runner: &mut Runner,
) -> Result<Vec<Vec<Candidate>>, Stop> {
    let cards = &prober.cards.all;
    let steps = steps::probe_steps(model, prober, known, runner)?;
    let of_a_card = |(card, steps): (usize, Vec<Candidate>)| {
        let version = prober.versions[card].clone();
        let points = cards[card].points(&version);
        let current = Candidate {
            version,
            points,
            shifts: vec![0.0; prober.survey.standing_count(card)],
            is_checked: true,
        };
        with_combined_steps(&cards[card], current, steps)
    };
    Ok(steps.into_iter().enumerate().map(of_a_card).collect())
}

/// Drops each checked version whose shifts are within `least_shift` of those of a smaller edit. The smaller
/// edit must itself be kept, or a row of small steps would each be dropped for the one before. The current
/// version always stays.
fn drop_ineffective(candidates: &mut Vec<Candidate>, least_shift: f64) {
    let mut checked: Vec<&Candidate> = candidates.iter().filter(|candidate| candidate.is_checked).collect();
    checked.sort_by_key(|candidate| candidate.points);
    let mut kept: Vec<&Candidate> = Vec::new();
    let mut dropped = HashSet::new();
    for candidate in checked {
        let is_alike = |other: &Candidate| {
            candidate.shifts.iter().zip(&other.shifts).all(|(a, b)| (a - b).abs() < least_shift)
        };
        let adds_nothing = kept.iter().any(|other| other.points < candidate.points && is_alike(other));
        if adds_nothing && candidate.version != candidates[0].version {
            dropped.insert(candidate.version.clone());
        } else {
            kept.push(candidate);
        }
    }
    candidates.retain(|candidate| !dropped.contains(&candidate.version));
}

/// The current version, its single steps, and guesses at two and three steps together, whose shifts are taken
/// to add up.
fn with_combined_steps(card: &TunableCard, current: Candidate, mut steps: Vec<Candidate>) -> Vec<Candidate> {
    steps.sort_lowest_first(|step| step.shifts[0]);
    // The steps that are added are spread evenly over the range of shifts, and include all that undo an
    // earlier edit.
    let stride = steps.len().div_ceil(STEPS_COMBINED).max(1);
    let is_added =
        |(position, step): &(usize, &Candidate)| position % stride == 0 || step.points < current.points;
    let added: Vec<&Candidate> = steps.iter().enumerate().filter(is_added).map(|(_, step)| step).collect();
    let sum = |first: &Candidate, step: &Candidate| {
        let changes = step.version.iter().zip(&current.version).map(|(to, from)| to - from);
        let version: CardVersion =
            first.version.iter().zip(changes).map(|(value, change)| value + change).collect();
        let moves = first.shifts.iter().zip(&step.shifts).map(|(a, b)| a + b).collect();
        card.allows(&version).then(|| Candidate {
            points: card.points(&version),
            version,
            shifts: moves,
            is_checked: false,
        })
    };
    let mut seen: HashSet<CardVersion> =
        steps.iter().chain([&current]).map(|step| step.version.clone()).collect();
    let mut guesses = Vec::new();
    let mut latest = steps.clone();
    for _ in 0..2 {
        latest = latest.iter().flat_map(|first| added.iter().filter_map(|step| sum(first, step))).collect();
        latest.retain(|guess| seen.insert(guess.version.clone()));
        guesses.extend_from_slice(&latest);
    }
    guesses.sort_by_key(|guess| guess.points);
    let mut rounded_shifts = HashSet::new();
    guesses.retain(|guess| {
        rounded_shifts.insert(
            guess.shifts.iter().map(|shift| (shift / SHIFT_RESOLUTION).round() as i64).collect::<Vec<_>>(),
        )
    });
    [current].into_iter().chain(steps).chain(guesses).collect()
}
