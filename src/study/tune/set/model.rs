//! Foretells where every card would stand with other versions of some, and finds the best choice of versions.
//! It plays no games, and takes the versions' effects to add up.

use indexmap::IndexMap;

use super::cards::Version;
use super::harm::Baseline;
use super::survey::{Spot, Survey};
use crate::stats::{SortByFloat, median};

/// What faults are worth, in points of edits.
#[derive(Clone, Copy)]
struct Weights {
    /// An edge within this share of the margin leaves room for noise, and is not worth an edit.
    safe: f64,
    /// To bring a card that stays off closer by a whole score.
    beyond_the_margin: f64,
    /// More for moving a card by the margin or over, which upsets the rest in ways that don't add up.
    upset: f64,
    /// More for a whole score between the pools.
    uneven: f64,
}

const DEALT: Weights = Weights { safe: 0.6, beyond_the_margin: 15.0, upset: 0.0, uneven: 0.0 };
/// Built games have more noise. The best build with a dead card hardly uses it, so a step shows less than it does. And
/// uneven pools hide the cards' faults.
const BUILT: Weights = Weights { safe: 0.3, beyond_the_margin: 100.0, upset: 2.0, uneven: 400.0 };
/// [`Weights::beyond_the_margin`], where one step may do little, and a fix takes many.
const WITH_FINE_DIALS: f64 = 200.0;
/// The points of edits that it is worth to bring one card from the margin to safety.
pub const AT_THE_MARGIN: f64 = 6.0;
/// Uneven pools count as this many cards.
const EVENNESS: f64 = 2.0;
/// The cost of leaving a card worse off than it was as written, in points of edits. No gain elsewhere outweighs it.
const HARM: f64 = 1e4;
/// A card that is not edited may always drift by this share of the margin, as fixing another card moves the median.
const DRIFT: f64 = 0.2;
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
    weights: Weights,
    /// Positions in the survey's standings.
    groups: Vec<Vec<usize>>,
    /// For each standing: which of its card's it is, and how far its edge moves with its score.
    places: Vec<(usize, f64)>,
    /// For each standing, how it stands to the others of its group.
    edges: Vec<f64>,
    /// For each standing, the limits that keep its card from being worse off. Empty where there is no baseline.
    limits: Vec<Limits>,
}

/// How far from 0 one standing's edge may end.
struct Limits {
    /// The measured edge less the model's own edge, which leaves out what the lists disagree on.
    offset: f64,
    if_edited: f64,
    if_unedited: f64,
}

/// For each card, a position among its candidates.
type Selection = Vec<usize>;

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
            let moves_alone = survey.is_of_new_cards || survey.metagame.is_some();
            (earlier, standing.leverage * if moves_alone { 1.0 } else { size / (size - 1.0) })
        });
        // With few games, a narrow margin would have it chase noise.
        let noise = survey.standings.iter().map(|standing| standing.fault.edge.half_width());
        let margin = margin.max(median(noise.chain([0.0])));
        let (places, edges) =
            (places.collect(), survey.standings.iter().map(|it| it.fault.to_mend).collect());
        let mut model = Self {
            survey,
            margin,
            budget,
            weights: if survey.metagame.is_some() { BUILT } else { DEALT },
            places,
            edges,
            limits: Vec::new(),
            groups: groups.into_values().collect(),
        };
        // The edges of the last card taken and of the first one left both hold the gap between the two.
        for group in model.groups.clone() {
            let Some([taken, left]) = model.across_the_line(&group, group.iter().map(|&it| model.edges[it]))
            else {
                continue;
            };
            let gap = taken.min(-left).max(0.0);
            group.iter().for_each(|&it| model.edges[it] -= (gap / 2.0).copysign(model.edges[it]));
        }
        model
    }

    pub fn with_fine_dials(mut self, has_them: bool) -> Self {
        if has_them {
            self.weights.beyond_the_margin = WITH_FINE_DIALS;
        }
        self
    }

    /// Makes [`Self::best`] choose no edits that leave a card worse off than it is in the baseline.
    pub fn with_baseline(mut self, baseline: Baseline) -> Self {
        let mut modelled = vec![0.0; self.edges.len()];
        for group in &self.groups {
            for (standing, edge) in self.edges_in(group, &|_| 0.0) {
                modelled[standing] = edge;
            }
        }
        let limits = self.survey.standings.iter().zip(modelled).map(|(standing, modelled)| {
            let measured = standing.fault.edge.value;
            Limits {
                offset: measured - modelled,
                if_edited: baseline.limit(standing, true),
                if_unedited: baseline.limit(standing, false).max(measured.abs() + DRIFT * self.margin),
            }
        });
        self.limits = limits.collect();
        self
    }

    /// Where players build: the edges of the last card that they take from a group, and of the first that they leave.
    fn across_the_line(&self, group: &[usize], edges: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
        self.survey.metagame.as_ref().filter(|_| group.len() > 1 && !self.survey.is_of_new_cards)?;
        let (taken, edges) = (self.taken(group).clamp(1, group.len() - 1), highest_first(edges));
        Some([edges[taken - 1], edges[taken]])
    }

    fn taken(&self, group: &[usize]) -> usize {
        let is_taken =
            |it: &&usize| matches!(self.survey.standings[**it].spot, Spot::Built { is_taken: true, .. });
        group.iter().filter(is_taken).count()
    }

    /// How far the first pool's score moves. Players who build take whichever cards of a group are now the best.
    fn tilt(&self, moved: &dyn Fn(usize) -> f64) -> f64 {
        let standings = &self.survey.standings;
        if self.survey.metagame.is_none() {
            return standings.iter().enumerate().map(|(position, it)| it.tilt * moved(position)).sum();
        }
        let of_a_group = |group: &Vec<usize>| {
            let worth = |moved: &dyn Fn(usize) -> f64| {
                let edges = highest_first(group.iter().map(|&it| self.edge(it, moved(it))));
                // An expansion's group lacks the old cards, which stay at the line.
                if self.survey.is_of_new_cards {
                    return edges.iter().map(|edge| edge.max(0.0)).sum();
                }
                edges[..self.taken(group)].iter().sum::<f64>()
            };
            standings[group[0]].tilt * (worth(moved) - worth(&|_| 0.0))
        };
        self.groups.iter().map(of_a_group).sum()
    }

    pub fn is_astray(&self, card: usize) -> bool {
        self.survey.standings.iter().any(|it| it.card == card && self.penalty(it.fault.to_mend) > 0.0)
    }

    /// Its edge is no ground for an edit.
    pub fn must_stay(&self, card: usize) -> bool {
        let standings = self.survey.standings.iter().filter(|it| it.card == card);
        let (doubted, trusted): (Vec<_>, Vec<_>) =
            standings.partition(|it| it.fault.is_disputed || it.has_an_optional_drawback);
        !doubted.is_empty() && trusted.iter().all(|it| !it.fault.verdict.is_unbalanced())
    }

    /// Of the set as it was surveyed, in points of edits. Lower is better.
    pub fn loss_as_surveyed(&self, points: u32) -> f64 {
        self.loss(points, |_| 0.0, |_, _| 0.0)
    }

    pub fn loss_of(&self, candidates: &[Vec<Candidate>], choice: &[usize]) -> f64 {
        let chosen = |card: usize| &candidates[card][choice[card]];
        let points = (0..choice.len()).map(|card| chosen(card).points).sum();
        let moved = |it: usize| chosen(self.survey.standings[it].card).moves[self.places[it].0];
        let upset = |card| {
            let farthest = chosen(card).moves.iter().fold(0.0, |farthest, it| it.abs().max(farthest));
            self.weights.upset * (farthest / self.margin.max(1e-6)).min(1.0)
        };
        let harm = |standing: usize, edge: f64| {
            let Some(limits) = self.limits.get(standing) else { return 0.0 };
            let is_edited = chosen(self.survey.standings[standing].card).points > 0;
            let limit = if is_edited { limits.if_edited } else { limits.if_unedited };
            let excess = (edge + limits.offset).abs() - limit;
            if excess > 0.0 { HARM * (1.0 + excess) } else { 0.0 }
        };
        self.loss(points, moved, harm) + (0..choice.len()).map(upset).sum::<f64>()
    }

    /// `moved` gives the move in a standing's score, and `harm` any further cost of a standing's new edge.
    fn loss(&self, points: u32, moved: impl Fn(usize) -> f64, harm: impl Fn(usize, f64) -> f64) -> f64 {
        let mut loss = if f64::from(points) > self.budget { 1e9 } else { 1.0 } * f64::from(points);
        for group in &self.groups {
            let edges = self.edges_in(group, &moved);
            loss += edges.map(|(standing, edge)| self.penalty(edge) + harm(standing, edge)).sum::<f64>();
        }
        if let Some((_, fault)) = &self.survey.evenness {
            let edge = fault.to_mend + self.tilt(&moved);
            loss += EVENNESS * self.penalty(edge);
            loss += self.weights.uneven * (edge.abs() - DEALT.safe * self.margin).max(0.0);
        }
        loss
    }

    /// Each standing of a group, with its edge from where the group's median, or its line, lies after the moves.
    fn edges_in(&self, group: &[usize], moved: &impl Fn(usize) -> f64) -> impl Iterator<Item = (usize, f64)> {
        let edges = group.iter().map(|&standing| self.edge(standing, moved(standing)));
        let [above, below] = self
            .across_the_line(group, edges.clone())
            .unwrap_or_else(|| [if self.survey.is_of_new_cards { 0.0 } else { median(edges.clone()) }; 2]);
        let from_the_line =
            move |edge: f64| if edge - below >= above - edge { edge - below } else { edge - above };
        group.iter().copied().zip(edges.map(from_the_line))
    }

    /// From the median as it was surveyed.
    fn edge(&self, standing: usize, moved: f64) -> f64 {
        self.edges[standing] + self.places[standing].1 * moved
    }

    fn penalty(&self, edge: f64) -> f64 {
        let Weights { safe, beyond_the_margin, .. } = self.weights;
        let toward_the_margin = (edge.abs() / self.margin.max(1e-6) - safe) / (1.0 - safe);
        AT_THE_MARGIN * toward_the_margin.clamp(0.0, 1.0)
            + beyond_the_margin * (edge.abs() - self.margin).max(0.0)
    }

    /// Each card's first candidate must be the version that was surveyed.
    pub fn best(&self, candidates: &[Vec<Candidate>]) -> Selection {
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
        mut choice: Selection,
        group: &[usize],
        middle: f64,
    ) -> Selection {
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
    fn descend(&self, candidates: &[Vec<Candidate>], mut choice: Selection) -> (f64, Selection) {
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

fn highest_first(edges: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut edges: Vec<f64> = edges.collect();
    edges.sort_highest_first(|it| *it);
    edges
}

#[cfg(test)]
mod tests {
    use super::super::survey::{CardStanding, Fault};
    use super::*;
    use crate::game::Rng;
    use crate::stats::{Interval, Verdict};
    use crate::study::meta::Metagame;

    fn fault(edge: f64) -> Fault {
        Fault { edge: Interval::exactly(edge), verdict: Verdict::Unclear, to_mend: edge, is_disputed: false }
    }

    /// One group, in which a move in a card's score is the same move in its edge.
    fn survey(edges: &[f64]) -> Survey {
        let standing = |(card, &edge)| CardStanding {
            card,
            name: String::new(),
            group: String::new(),
            fault: fault(edge),
            has_an_optional_drawback: false,
            leverage: 1.0 - 1.0 / edges.len() as f64,
            tilt: 0.25,
            spot: Spot::Side(card),
        };
        Survey {
            standings: edges.iter().enumerate().map(standing).collect(),
            evenness: None,
            is_mirrored: false,
            dominant_first_player_score: None,
            is_of_new_cards: false,
            metagame: None,
            experts: None,
        }
    }

    /// As written, and then each edit by its points and its move.
    fn versions(edits: &[(u32, f64)]) -> Vec<Candidate> {
        let candidate =
            |&(points, by)| Candidate { version: Vec::new(), points, moves: vec![by], is_checked: true };
        [(0, 0.0)].iter().chain(edits).map(candidate).collect()
    }

    #[test]
    fn only_the_card_that_is_off_is_edited_by_the_least_that_will_do_within_the_budget() {
        let survey = survey(&[0.0, 0.01, -0.01, 0.0, 0.12]);
        let candidates = vec![versions(&[(1, -0.05), (2, -0.10), (3, -0.12), (1, 0.05)]); 5];
        assert_eq!(Model::new(&survey, 0.05, f64::INFINITY).best(&candidates), [0, 0, 0, 0, 2]);
        assert_eq!(Model::new(&survey, 0.05, 0.5).best(&candidates), [0; 5]);
    }

    #[test]
    fn the_median_moves_to_the_cards_that_cannot() {
        let survey = survey(&[0.1, 0.1, 0.0, 0.0, 0.0]);
        let (fixed, free) = (versions(&[]), versions(&[(1, 0.1)]));
        let candidates = [fixed.clone(), fixed, free.clone(), free.clone(), free];
        assert_eq!(Model::new(&survey, 0.05, f64::INFINITY).best(&candidates), [0, 0, 1, 1, 1]);
    }

    #[test]
    fn uneven_pools_are_evened_by_edits_that_keep_the_cards_balanced() {
        let uneven = Survey { evenness: Some((Default::default(), fault(0.045))), ..survey(&[0.0; 5]) };
        let candidates = vec![versions(&[(1, -0.028), (1, -0.2)]); 5];
        let choice = Model::new(&uneven, 0.05, f64::INFINITY).best(&candidates);
        assert!(choice.iter().sum::<usize>() >= 2 && !choice.contains(&2), "{choice:?}");
    }

    #[test]
    fn no_card_is_unbalanced_to_even_the_pools() {
        let uneven = Survey { evenness: Some((Default::default(), fault(0.06))), ..survey(&[0.0; 5]) };
        let candidates = vec![versions(&[(1, -0.15)]); 5];
        let model = Model::new(&uneven, 0.05, f64::INFINITY);
        assert_ne!(model.best(&candidates), [0; 5]);
        assert_eq!(model.with_baseline(Baseline { survey: &uneven, margin: 0.05 }).best(&candidates), [0; 5]);
    }

    /// Players take the first card.
    fn built(edges: &[f64]) -> Survey {
        let mut built = survey(edges);
        for (pick, it) in built.standings.iter_mut().enumerate() {
            (it.leverage, it.tilt, it.spot) = (1.0, 1.0, Spot::Built { pool: 0, pick, is_taken: pick == 0 });
        }
        let (pools, evenness, doubt) = Default::default();
        built.metagame = Some(Metagame { pools, evenness, decided: 1.0, panels: 1, has_chance: true, doubt });
        built
    }

    #[test]
    fn a_dead_card_is_moved_though_no_edit_is_seen_to_mend_it() {
        let candidates = [versions(&[]), versions(&[]), versions(&[(3, 0.08)])];
        assert_eq!(Model::new(&built(&[0.0, 0.0, -0.24]), 0.05, f64::INFINITY).best(&candidates), [0, 0, 1]);
    }

    #[test]
    fn even_built_pools_are_not_given_up_to_revive_one_card() {
        let even = Survey { evenness: Some((Default::default(), fault(0.03))), ..built(&[0.0, 0.0, -0.25]) };
        // It would leave light at 57.5%, and the two others just within the margin.
        let candidates = [versions(&[]), versions(&[]), versions(&[(1, 0.295)])];
        assert_eq!(Model::new(&even, 0.05, f64::INFINITY).best(&candidates), [0; 3]);
    }

    #[test]
    fn an_edit_tilts_built_pools_only_as_far_as_players_would_take_the_card() {
        let built = built(&[0.04, -0.04, -0.1]);
        let model = Model::new(&built, 0.05, f64::INFINITY);
        // The second card is 0.04 behind the first, and the third 0.1.
        for (card, by, tilt) in [(0, 0.03, 0.03), (0, -0.2, -0.04), (2, 0.09, 0.0), (2, 0.15, 0.05)] {
            let found = model.tilt(&|it| if it == card { by } else { 0.0 });
            assert!((found - tilt).abs() < 1e-9, "{card} by {by}: {found}");
        }
    }

    #[test]
    fn the_choice_is_nearly_always_as_good_as_brute_force_finds() {
        let (mut rng, mut misses) = (Rng::from_seed(1), 0);
        for _ in 0..200 {
            let mut within = |reach: f64| reach * (2.0 * rng.unit_interval() - 1.0);
            let survey = survey(&[(); 5].map(|()| within(0.1)));
            let candidates = [(); 5].map(|()| versions(&[(1, within(0.08)), (2, within(0.15))]));
            let model = Model::new(&survey, 0.05, f64::INFINITY);
            let choices =
                (0..3usize.pow(5)).map(|all| [0, 1, 2, 3, 4].map(|card| all / 3usize.pow(card) % 3));
            let least = choices.map(|choice| model.loss_of(&candidates, &choice)).fold(f64::MAX, f64::min);
            let found = model.loss_of(&candidates, &model.best(&candidates));
            assert!(found <= model.loss_as_surveyed(0));
            misses += u32::from(found > least + 1.0);
        }
        assert!(misses <= 10, "{misses}");
    }
}
