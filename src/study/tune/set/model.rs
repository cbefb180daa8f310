//! Foretells where every card would stand with other versions of some, and finds the best choice of versions.
//! It plays no games, and takes the versions' effects to add up.

use indexmap::IndexMap;

use super::cards::Version;
use super::survey::Survey;
use crate::stats::median;

/// An edge within this share of the margin leaves room for noise, and is not worth an edit.
const SAFE: f64 = 0.6;
/// The points of edits that it is worth to bring one card from the margin to safety.
const AT_THE_MARGIN: f64 = 6.0;
/// And to bring a card that stays off closer by a whole score.
const BEYOND_THE_MARGIN: f64 = 15.0;
/// Uneven pools count as this many cards.
const EVENNESS: f64 = 2.0;
/// In a larger group no few edits can move the median.
const SMALL_GROUP: usize = 20;

#[derive(Clone)]
pub struct Candidate {
    pub version: Version,
    pub points: u32,
    /// How much the score moves at each of the card's standings.
    pub moves: Vec<f64>,
    /// Those come from many games of this very version.
    pub is_checked: bool,
}

pub struct Model<'a> {
    survey: &'a Survey,
    margin: f64,
    budget: f64,
    /// Positions in the survey's standings.
    groups: Vec<Vec<usize>>,
    /// For each standing: which of its card's it is, and how far its edge moves with its score.
    places: Vec<(usize, f64)>,
}

/// For each card, a position among its candidates.
type Choice = Vec<usize>;

impl<'a> Model<'a> {
    pub fn new(survey: &'a Survey, margin: f64, budget: f64) -> Self {
        let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for (position, standing) in survey.standings.iter().enumerate() {
            groups.entry(&standing.group).or_default().push(position);
        }
        let places = survey.standings.iter().enumerate().map(|(position, standing)| {
            let earlier =
                survey.standings[..position].iter().filter(|other| other.card == standing.card).count();
            // What one card gains, the others of its group lose between them.
            let size = groups[&*standing.group].len().max(2) as f64;
            (earlier, standing.leverage * size / (size - 1.0))
        });
        // With few games, a narrow margin would have it chase noise.
        let noise = survey.standings.iter().map(|standing| standing.edge.half_width());
        let margin = margin.max(median(noise.chain([0.0])));
        Self { survey, margin, budget, places: places.collect(), groups: groups.into_values().collect() }
    }

    pub fn is_astray(&self, card: usize) -> bool {
        self.survey.standings.iter().any(|it| it.card == card && self.penalty(it.edge.value) > 0.0)
    }

    /// Of the set as it was surveyed, in points of edits. Lower is better.
    pub fn loss_as_surveyed(&self, points: u32) -> f64 {
        self.loss(points, |_| 0.0)
    }

    pub fn loss_of(&self, candidates: &[Vec<Candidate>], choice: &[usize]) -> f64 {
        let chosen = |card: usize| &candidates[card][choice[card]];
        let points = (0..choice.len()).map(|card| chosen(card).points).sum();
        self.loss(points, |standing| {
            chosen(self.survey.standings[standing].card).moves[self.places[standing].0]
        })
    }

    /// `moved` gives the move in a standing's score.
    fn loss(&self, points: u32, moved: impl Fn(usize) -> f64) -> f64 {
        let mut loss = if f64::from(points) > self.budget { 1e9 } else { 1.0 } * f64::from(points);
        for group in &self.groups {
            let edges = group.iter().map(|&standing| self.edge(standing, moved(standing)));
            let middle = median(edges.clone());
            loss += edges.map(|edge| self.penalty(edge - middle)).sum::<f64>();
        }
        if let Some((_, score, _)) = &self.survey.evenness {
            let standings = self.survey.standings.iter().enumerate();
            let tilt: f64 = standings.map(|(position, standing)| standing.tilt * moved(position)).sum();
            loss += EVENNESS * self.penalty(score.value - 0.5 + tilt);
        }
        loss
    }

    /// From the median as it was surveyed.
    fn edge(&self, standing: usize, moved: f64) -> f64 {
        self.survey.standings[standing].edge.value + self.places[standing].1 * moved
    }

    fn penalty(&self, edge: f64) -> f64 {
        let toward_the_margin = (edge.abs() / self.margin.max(1e-6) - SAFE) / (1.0 - SAFE);
        AT_THE_MARGIN * toward_the_margin.clamp(0.0, 1.0)
            + BEYOND_THE_MARGIN * (edge.abs() - self.margin).max(0.0)
    }

    /// Each card's first candidate must be the version that was surveyed.
    pub fn best(&self, candidates: &[Vec<Candidate>]) -> Choice {
        let mut best = self.descend(candidates, vec![0; candidates.len()]);
        // No single change shows that a group would need fewer edits around another median.
        for group in &self.groups {
            let reach = if group.len() <= SMALL_GROUP { 4 } else { 0 };
            for step in -reach..=reach {
                let start =
                    self.gathered(candidates, best.1.clone(), group, f64::from(step) * self.margin / 2.0);
                let found = self.descend(candidates, start);
                best = if found.0 < best.0 { found } else { best };
            }
        }
        best.1
    }

    /// With each card of a group at its cheapest near `middle`.
    fn gathered(
        &self,
        candidates: &[Vec<Candidate>],
        mut choice: Choice,
        group: &[usize],
        middle: f64,
    ) -> Choice {
        for &standing in group {
            let card = self.survey.standings[standing].card;
            let loss = |position: &usize| {
                let Candidate { points, moves, .. } = &candidates[card][*position];
                f64::from(*points)
                    + self.penalty(self.edge(standing, moves[self.places[standing].0]) - middle)
            };
            choice[card] =
                (0..candidates[card].len()).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        }
        choice
    }

    /// Changes one card at a time while that helps.
    fn descend(&self, candidates: &[Vec<Candidate>], mut choice: Choice) -> (f64, Choice) {
        let (mut least, mut before) = (self.loss_of(candidates, &choice), f64::INFINITY);
        while least < before {
            before = least;
            for card in 0..candidates.len() {
                for position in 0..candidates[card].len() {
                    let kept = std::mem::replace(&mut choice[card], position);
                    match self.loss_of(candidates, &choice) {
                        loss if loss < least => least = loss,
                        _ => choice[card] = kept,
                    }
                }
            }
        }
        (least, choice)
    }
}
