//! The first look at the edits to each card, one parameter at a time.
//!
//! Every parameter is probed a step up and a step down. An unbalanced card then takes ever longer strides in
//! the directions that may fix it, because a weak parameter shows nothing in one step, and a card that wins
//! nearly every game shows nothing in several. The shifts between two strides are guessed.

use super::cards::Direction;
use super::model::{Candidate, EditModel};
use super::probe::{Look, Measurements, Probe, Prober};
use crate::study::{Runner, Stop};

/// The strides that an unbalanced card may take, in steps.
const STRIDES: [i32; 4] = [1, 3, 9, 27];
/// The longest stride for a card that is not far off.
const SHORT_STRIDE: i32 = 3;
/// A card is far off if its edge is more than this many times the margin.
const FAR_OFF: f64 = 2.0;

/// One card's way along one direction, as far as it has been probed.
struct Walk {
    card: usize,
    direction: Direction,
    /// The steps of the latest probe, and the shifts that it measured.
    steps: i32,
    shifts: Vec<f64>,
}

/// The shift that would fix a card's worst standing.
struct Goal {
    /// Which of the card's shifts belongs to that standing.
    index: usize,
    shift: f64,
    is_far_off: bool,
}

impl Goal {
    fn of(prober: &Prober, card: usize) -> Self {
        let standings = prober.survey.standings.iter().filter(|standing| standing.card == card).enumerate();
        let worst =
            standings.max_by(|(_, a), (_, b)| a.imbalance.to_fix.abs().total_cmp(&b.imbalance.to_fix.abs()));
        let (index, standing) = worst.expect("a probed card has a standing");
        let edge = standing.imbalance.to_fix;
        let is_far_off = edge.abs() > FAR_OFF * prober.cards.scenario.spec.judging.margin;
        Self { index, shift: -edge / standing.edge_sensitivity, is_far_off }
    }

    /// How far a walk has moved the win rate toward the goal.
    fn progress(&self, walk: &Walk) -> f64 {
        walk.shifts[self.index] * self.shift.signum()
    }
}

/// The cards whose edits are worth probing: those that need no edit themselves, and those that do.
fn cards_to_probe(model: &EditModel, prober: &Prober) -> [Vec<usize>; 2] {
    let in_play = (0..prober.cards.all.len())
        .filter(|&card| prober.survey.standing_count(card) > 0 && !model.must_not_be_edited(card));
    let (unbalanced, mut balanced): (Vec<usize>, Vec<usize>) =
        in_play.partition(|&card| model.needs_an_edit(card));
    // A slow game can't afford to probe its balanced cards, unless they may be needed to even two pools.
    let can_afford = !prober.cards.scenario.game.is_slow() || prober.survey.pool_balance.is_some();
    balanced.retain(|&card| can_afford && model.may_help_others(card));
    [balanced, unbalanced]
}

/// For each card of the sheet, the versions that differ in one parameter, with their measured or guessed
/// shifts.
pub fn probe_steps(
    model: &EditModel,
    prober: &Prober,
    known: &mut Measurements,
    runner: &mut Runner,
) -> Result<Vec<Vec<Candidate>>, Stop> {
    let [balanced, unbalanced] = cards_to_probe(model, prober);
    let mut candidates = vec![Vec::new(); prober.cards.all.len()];
    for (cards, look, strides) in
        [(balanced, Look::Glance, &STRIDES[..1]), (unbalanced, Look::First, &STRIDES)]
    {
        let mut walks = Vec::new();
        for card in cards {
            let shifts = vec![0.0; prober.survey.standing_count(card)];
            let start = |direction| Walk { card, direction, steps: 0, shifts: shifts.clone() };
            walks.extend(prober.cards.all[card].directions().map(start));
        }
        for &stride in strides {
            if stride > 1 {
                walks = worth_going_on(prober, walks, stride);
            }
            walks = go_on(prober, (walks, stride), look, &mut candidates, known, runner)?;
        }
    }
    Ok(candidates)
}

/// Probes each walk at `stride` steps, or at the end of its parameter's range, and adds a candidate for each
/// step on the way. Returns the walks that got there.
fn go_on(
    prober: &Prober,
    (mut walks, stride): (Vec<Walk>, i32),
    look: Look,
    candidates: &mut [Vec<Candidate>],
    known: &mut Measurements,
    runner: &mut Runner,
) -> Result<Vec<Walk>, Stop> {
    let cards = &prober.cards.all;
    let end_of = |walk: &Walk| cards[walk.card].room(&prober.versions[walk.card], walk.direction).min(stride);
    let version_at =
        |walk: &Walk, steps| cards[walk.card].stepped(&prober.versions[walk.card], walk.direction, steps);
    walks.retain(|walk| end_of(walk) > walk.steps);
    let probes: Vec<Probe> = walks.iter().map(|walk| (walk.card, version_at(walk, end_of(walk)))).collect();
    let mut arrived = Vec::new();
    for (walk, shifts) in walks.into_iter().zip(prober.probe(look, &probes, known, runner)?) {
        let (Some(shifts), end) = (shifts, end_of(&walk)) else { continue };
        for steps in walk.steps + 1..=end {
            let share = f64::from(steps - walk.steps) / f64::from(end - walk.steps);
            let between = walk.shifts.iter().zip(&shifts).map(|(from, to)| from + share * (to - from));
            let version = version_at(&walk, steps);
            let points = cards[walk.card].points(&version);
            candidates[walk.card].push(Candidate {
                version,
                points,
                shifts: between.collect(),
                is_checked: false,
            });
        }
        arrived.push(Walk { steps: end, shifts, ..walk });
    }
    Ok(arrived)
}

/// Drops the walks that have gone far enough, and those that seem to lead the wrong way. The walks must be
/// grouped by card and by parameter.
fn worth_going_on(prober: &Prober, walks: Vec<Walk>, stride: i32) -> Vec<Walk> {
    let noise = standard_error(Look::First.games(prober.schedule));
    let mut is_kept = Vec::new();
    for both_ways in walks.chunk_by(|a, b| (a.card, a.direction.parameter) == (b.card, b.direction.parameter))
    {
        let goal = Goal::of(prober, both_ways[0].card);
        let best = both_ways.iter().fold(0.0, |best, walk| goal.progress(walk).max(best));
        let is_promising = |walk| (best - noise..goal.shift.abs() + noise).contains(&goal.progress(walk));
        is_kept.extend(
            both_ways.iter().map(|walk| is_promising(walk) && (stride <= SHORT_STRIDE || goal.is_far_off)),
        );
    }
    walks.into_iter().zip(is_kept).filter_map(|(walk, is_kept)| is_kept.then_some(walk)).collect()
}

/// An upper bound on the standard error of an edit's effect on a win rate, after this many games.
pub fn standard_error(games: u64) -> f64 {
    (0.5 / games as f64).sqrt()
}
