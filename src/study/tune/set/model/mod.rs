//! Forecasts where every card would stand with other versions of some cards, and finds the best choice of
//! versions.
//!
//! The model plays no games. It takes the measured effects of single edits to add up, and scores each choice
//! with a loss in points of edits: the edits themselves, plus a penalty for each imbalance that remains.
//! `descent` minimises that loss.

mod descent;

use indexmap::IndexMap;

use super::cards::CardVersion;
use super::harm::Baseline;
use super::survey::{CardStanding, Survey};
use crate::stats::median;

/// What a tuning mode tells the model: what cards are measured against, and what each imbalance costs.
/// Costs are in points of edits, and edges are shares of games won.
#[derive(Clone, Copy)]
pub struct ModelSettings {
    reference: Reference,
    /// An edge within this share of the margin leaves room for noise, and is not worth an edit.
    safe_share: f64,
    /// The cost of each unit by which a card's edge lies beyond the margin.
    beyond_the_margin: f64,
    /// The cost of moving a card by the margin or more, which upsets the other cards in ways that don't add
    /// up.
    large_shift: f64,
    /// The further cost of each unit by which the pools are uneven.
    uneven_pools: f64,
}

/// What the cards of a group are measured against.
#[derive(Clone, Copy, PartialEq)]
enum Reference {
    /// The group's median card.
    Median,
    /// The line between the cards that players take and the cards that they leave.
    PickLine,
    /// Nothing: an edit to one card is taken to move no other.
    None,
}

impl ModelSettings {
    /// For cards or sides that all get played.
    pub const AGAINST_THE_MEDIAN: Self = Self {
        reference: Reference::Median,
        safe_share: SAFE_SHARE,
        beyond_the_margin: 15.0,
        large_shift: 0.0,
        uneven_pools: 0.0,
    };

    /// For cards that are rated by experiment.
    pub const EACH_BY_ITSELF: Self = Self { reference: Reference::None, ..Self::AGAINST_THE_MEDIAN };

    /// For cards that players choose among. Such games have more noise. The best build with a never-picked
    /// card hardly uses that card, so a step shows less than it does. And uneven pools hide the cards'
    /// imbalances.
    pub const AGAINST_THE_PICK_LINE: Self = Self {
        reference: Reference::PickLine,
        safe_share: 0.3,
        beyond_the_margin: 100.0,
        large_shift: 2.0,
        uneven_pools: 400.0,
    };
}

/// The share of the margin within which an edge is usually not worth an edit.
const SAFE_SHARE: f64 = 0.6;
/// [`ModelSettings::beyond_the_margin`] for a game in which one step may do little, so that a fix takes many.
const BEYOND_THE_MARGIN_WITH_FINE_STEPS: f64 = 200.0;
/// The points of edits that it is worth to bring one card from the margin to safety.
pub const COST_AT_THE_MARGIN: f64 = 6.0;
/// Uneven pools cost as much as this many cards with the same edge.
const POOLS_WEIGHT: f64 = 2.0;
/// The cost of leaving a card worse off than it was as written, in points of edits. No gain elsewhere
/// outweighs it.
const HARM: f64 = 1e4;
/// A card that is not edited may always drift by this share of the margin, as fixing another card moves the
/// median.
const DRIFT: f64 = 0.2;
/// The most cards in a group whose median a few edits can move.
const SMALL_GROUP: usize = 20;

/// One version of a card that the model may choose.
#[derive(Clone)]
pub struct Candidate {
    pub version: CardVersion,
    /// The points of edits between the card as written and this version.
    pub points: u32,
    /// How much the win rate moves at each of the card's standings, compared with the surveyed version.
    pub shifts: Vec<f64>,
    /// Whether the shifts were measured on many games of this very version, and are not a first look or a
    /// guess.
    pub is_checked: bool,
}

/// An additive model of how edits would move the cards and the pools of one survey.
pub struct EditModel<'a> {
    survey: &'a Survey,
    margin: f64,
    budget: f64,
    settings: ModelSettings,
    /// The cards that are judged against each other, as positions in the survey's standings.
    groups: Vec<Vec<usize>>,
    /// For each standing, how the shifts of a candidate bear on it.
    responses: Vec<Response>,
    /// For each standing, its edge before any further edit.
    edges: Vec<f64>,
    /// For each standing, the limits that keep its card from being worse off. Empty where there is no
    /// baseline.
    limits: Vec<Limits>,
    /// [`Self::worth_to_the_pool`] of all the groups, before any further edit.
    worth_as_surveyed: f64,
}

/// How one standing responds to an edit of its card.
struct Response {
    /// Which of a candidate's shifts belongs to this standing.
    index: usize,
    /// How far the standing's edge moves when that shift is 1.
    slope: f64,
}

/// How far from 0 one standing's edge may end.
struct Limits {
    /// The measured edge less the model's own edge, which leaves out what the priority lists disagree on.
    offset: f64,
    if_edited: f64,
    if_unedited: f64,
}

/// What one group of cards adds to a forecast.
struct GroupPart {
    loss: f64,
    /// See [`EditModel::worth_to_the_pool`].
    worth_to_the_pool: f64,
}

/// For each card, a position among its candidates.
type Selection = Vec<usize>;

impl<'a> EditModel<'a> {
    /// `budget` is the most points of edits that a choice may have.
    pub fn new(survey: &'a Survey, settings: ModelSettings, margin: f64, budget: f64) -> Self {
        let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for (position, standing) in survey.standings.iter().enumerate() {
            groups.entry(&standing.group).or_default().push(position);
        }
        let responses = survey.standings.iter().enumerate().map(|(position, standing)| {
            let earlier =
                survey.standings[..position].iter().filter(|other| other.card == standing.card).count();
            // What one card gains, the others of its group lose between them.
            let size = groups[&*standing.group].len().max(2) as f64;
            let moves_alone = survey.is_of_an_expansion || settings.reference != Reference::Median;
            Response {
                index: earlier,
                slope: standing.edge_sensitivity * if moves_alone { 1.0 } else { size / (size - 1.0) },
            }
        });
        // With few games, a narrow margin would have the model chase noise.
        let noise = survey.standings.iter().map(|standing| standing.imbalance.edge.half_width());
        let margin = margin.max(median(noise.chain([0.0])));
        let mut model = Self {
            survey,
            margin,
            budget,
            settings,
            responses: responses.collect(),
            edges: survey.standings.iter().map(|standing| standing.imbalance.to_fix).collect(),
            limits: Vec::new(),
            worth_as_surveyed: 0.0,
            groups: groups.into_values().collect(),
        };
        // The edges of the last card taken and of the first one left both include the gap between the two, so
        // each side of the pick line gives up half of that gap.
        for group in model.groups.clone() {
            let Some([taken, left]) =
                model.edges_at_pick_line(&group, group.iter().map(|&it| model.edges[it]))
            else {
                continue;
            };
            let gap = taken.min(-left).max(0.0);
            for standing in group {
                model.edges[standing] -= (gap / 2.0).copysign(model.edges[standing]);
            }
        }
        model.worth_as_surveyed = model.groups.iter().map(|it| model.worth_to_the_pool(it, &|_| 0.0)).sum();
        model
    }

    /// Makes each point of edits cheaper, if the game's numbers may be on so fine a scale that a fix takes
    /// many steps.
    pub fn with_fine_steps(mut self, has_them: bool) -> Self {
        if has_them {
            self.settings.beyond_the_margin = BEYOND_THE_MARGIN_WITH_FINE_STEPS;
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
            let measured = standing.imbalance.edge.value;
            Limits {
                offset: measured - modelled,
                if_edited: baseline.planning_limit(standing),
                if_unedited: baseline.limit(standing, false).max(measured.abs() + DRIFT * self.margin),
            }
        });
        self.limits = limits.collect();
        self
    }

    /// The edges of the last card that players take from a group, and of the first card that they leave.
    /// Returns `None` where the group has no pick line of its own.
    fn edges_at_pick_line(&self, group: &[usize], edges: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
        if self.settings.reference != Reference::PickLine || group.len() < 2 || self.survey.is_of_an_expansion
        {
            return None;
        }
        let taken = self.taken_count(group).clamp(1, group.len() - 1);
        let edges = highest(taken + 1, edges);
        Some([edges[taken - 1], edges[taken]])
    }

    /// How many cards of a group players take.
    fn taken_count(&self, group: &[usize]) -> usize {
        group.iter().filter(|&&standing| self.survey.standings[standing].is_taken).count()
    }

    /// What a group adds to the first pool's win rate, where `moved` gives the shift of each standing. Only a
    /// difference between two such figures means anything. Players who build take whichever cards are now the best.
    fn worth_to_the_pool(&self, group: &[usize], moved: &impl Fn(usize) -> f64) -> f64 {
        let standings = &self.survey.standings;
        if self.settings.reference != Reference::PickLine {
            return group.iter().map(|&it| standings[it].pool_sensitivity * moved(it)).sum();
        }
        let edges = group.iter().map(|&it| self.edge(it, moved(it)));
        // An expansion's group lacks the old cards, which stay at the line.
        let worth: f64 = if self.survey.is_of_an_expansion {
            edges.map(|edge| edge.max(0.0)).sum()
        } else {
            highest(self.taken_count(group), edges).iter().sum()
        };
        standings[group[0]].pool_sensitivity * worth
    }

    /// Whether bringing a card to its baseline would leave the pools farther apart, and by more than
    /// `margin`.
    pub fn would_part_the_pools(&self, card: usize, margin: f64) -> bool {
        let Some((_, pools)) = &self.survey.pool_balance else { return false };
        let shift = |standing: &CardStanding| match self.settings.reference {
            Reference::Median | Reference::None => {
                -standing.pool_sensitivity * standing.imbalance.edge.value / standing.edge_sensitivity
            }
            // A card that players leave out adds nothing to its pool until it is better than one that they
            // take.
            Reference::PickLine => -standing.pool_sensitivity * standing.imbalance.edge.value.max(0.0),
        };
        let shift: f64 =
            self.survey.standings.iter().filter(|standing| standing.card == card).map(shift).sum();
        (pools.edge.value + shift).abs() > pools.edge.value.abs().max(margin)
    }

    /// Whether a card is far enough from its baseline to be worth an edit.
    pub fn needs_an_edit(&self, card: usize) -> bool {
        self.survey.standings.iter().any(|it| it.card == card && self.penalty(it.imbalance.to_fix) > 0.0)
    }

    /// Whether an edit to a balanced card could help: by moving the median of a small group, or by evening
    /// the pools.
    pub fn may_help_others(&self, card: usize) -> bool {
        let holds_it = |group: &Vec<usize>| group.iter().any(|&it| self.survey.standings[it].card == card);
        self.survey.pool_balance.as_ref().is_some_and(|(_, pools)| self.penalty(pools.to_fix) > 0.0)
            || self.settings.reference != Reference::None
                && self.groups.iter().filter(|group| group.len() <= SMALL_GROUP).any(holds_it)
    }

    /// Whether a card's edge is no ground for an edit: the priority lists dispute it, or the card was played
    /// without its drawback, and no other standing of the card is unbalanced.
    pub fn must_not_be_edited(&self, card: usize) -> bool {
        let standings = self.survey.standings.iter().filter(|it| it.card == card);
        let (doubted, trusted): (Vec<_>, Vec<_>) =
            standings.partition(|it| it.imbalance.is_disputed || it.has_an_optional_drawback);
        !doubted.is_empty() && trusted.iter().all(|it| !it.imbalance.verdict.is_unbalanced())
    }

    /// The loss of the sheet as it was surveyed, given the points of edits that it has already. Lower is
    /// better.
    pub fn loss_as_surveyed(&self, points: u32) -> f64 {
        let parts: Vec<_> = self.groups.iter().map(|group| self.part(group, |_| 0.0, |_, _| 0.0)).collect();
        self.loss(points, &parts)
    }

    /// The forecast loss of the sheet with the chosen candidate for each card.
    pub fn loss_of(&self, candidates: &[Vec<Candidate>], choice: &[usize]) -> f64 {
        self.loss(points_of(candidates, choice), &self.parts_of(candidates, choice))
    }

    fn parts_of(&self, candidates: &[Vec<Candidate>], choice: &[usize]) -> Vec<GroupPart> {
        self.groups.iter().map(|group| self.part_of(group, candidates, choice)).collect()
    }

    /// One group's part in the forecast, with the chosen candidate for each card.
    fn part_of(&self, group: &[usize], candidates: &[Vec<Candidate>], choice: &[usize]) -> GroupPart {
        let chosen = |standing: usize| {
            let card = self.survey.standings[standing].card;
            &candidates[card][choice[card]]
        };
        // A card pays for a large shift once, at its first standing.
        let large_shift = |standing: usize| {
            if self.responses[standing].index > 0 {
                return 0.0;
            }
            let farthest = chosen(standing).shifts.iter().fold(0.0, |farthest, it| it.abs().max(farthest));
            self.settings.large_shift * (farthest / self.margin.max(1e-6)).min(1.0)
        };
        let harm = |standing: usize, edge: f64| {
            let Some(limits) = self.limits.get(standing) else { return 0.0 };
            let limit = if chosen(standing).points > 0 { limits.if_edited } else { limits.if_unedited };
            let excess = (edge + limits.offset).abs() - limit;
            if excess > 0.0 { HARM * (1.0 + excess) } else { 0.0 }
        };
        let moved = |standing: usize| chosen(standing).shifts[self.responses[standing].index];
        self.part(group, moved, |standing, edge| large_shift(standing) + harm(standing, edge))
    }

    /// `moved` gives the shift in a standing's win rate, and `further_cost` any further cost of a standing with its
    /// new edge.
    fn part(
        &self,
        group: &[usize],
        moved: impl Fn(usize) -> f64,
        further_cost: impl Fn(usize, f64) -> f64,
    ) -> GroupPart {
        let edges = self.edges_in(group, &moved);
        GroupPart {
            loss: edges.map(|(standing, edge)| self.penalty(edge) + further_cost(standing, edge)).sum(),
            worth_to_the_pool: self.worth_to_the_pool(group, &moved),
        }
    }

    /// The loss of a sheet with this many points of edits, whose groups have these parts.
    fn loss(&self, points: u32, parts: &[GroupPart]) -> f64 {
        let mut loss = if f64::from(points) > self.budget { 1e9 } else { 1.0 } * f64::from(points);
        loss += parts.iter().map(|part| part.loss).sum::<f64>();
        if let Some((_, fault)) = &self.survey.pool_balance {
            let edge = fault.to_fix + self.pool_shift(parts);
            loss += POOLS_WEIGHT * self.penalty(edge);
            loss += self.settings.uneven_pools * (edge.abs() - SAFE_SHARE * self.margin).max(0.0);
        }
        loss
    }

    /// How far the first pool's win rate has moved since the survey, if the groups have these parts.
    fn pool_shift(&self, parts: &[GroupPart]) -> f64 {
        parts.iter().map(|part| part.worth_to_the_pool).sum::<f64>() - self.worth_as_surveyed
    }

    /// Each standing of a group, with its edge from where the group's median, or its line, lies after the
    /// moves.
    fn edges_in(&self, group: &[usize], moved: &impl Fn(usize) -> f64) -> impl Iterator<Item = (usize, f64)> {
        let edges = group.iter().map(|&standing| self.edge(standing, moved(standing)));
        let is_fixed = self.survey.is_of_an_expansion || self.settings.reference == Reference::None;
        let [above, below] = self
            .edges_at_pick_line(group, edges.clone())
            .unwrap_or_else(|| [if is_fixed { 0.0 } else { median(edges.clone()) }; 2]);
        let from_the_line =
            move |edge: f64| if edge - below >= above - edge { edge - below } else { edge - above };
        group.iter().copied().zip(edges.map(from_the_line))
    }

    /// A standing's edge after a shift in its win rate, measured from where the baseline lay in the survey.
    fn edge(&self, standing: usize, moved: f64) -> f64 {
        self.edges[standing] + self.responses[standing].slope * moved
    }

    /// The cost of an edge. It is 0 in the safe part of the margin, and rises to [`COST_AT_THE_MARGIN`] at
    /// the margin.
    fn penalty(&self, edge: f64) -> f64 {
        let ModelSettings { safe_share, beyond_the_margin, .. } = self.settings;
        let toward_the_margin = (edge.abs() / self.margin.max(1e-6) - safe_share) / (1.0 - safe_share);
        COST_AT_THE_MARGIN * toward_the_margin.clamp(0.0, 1.0)
            + beyond_the_margin * (edge.abs() - self.margin).max(0.0)
    }
}

fn points_of(candidates: &[Vec<Candidate>], choice: &[usize]) -> u32 {
    candidates.iter().zip(choice).map(|(versions, &chosen)| versions[chosen].points).sum()
}

/// This many of the highest edges, the highest first. Players take few cards of a large group, so this is far quicker
/// than sorting them all.
fn highest(count: usize, edges: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut best: Vec<f64> = Vec::with_capacity(count + 1);
    for edge in edges {
        if best.len() < count || best.last().is_some_and(|&last| edge > last) {
            best.insert(best.partition_point(|&other| other >= edge), edge);
            best.truncate(count);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::super::survey::{CardLocation, Imbalance};
    use super::*;
    use crate::game::Rng;
    use crate::stats::{Interval, Verdict};

    fn dealt_model(survey: &Survey, budget: f64) -> EditModel<'_> {
        EditModel::new(survey, ModelSettings::AGAINST_THE_MEDIAN, 0.05, budget)
    }

    fn built_model(survey: &Survey) -> EditModel<'_> {
        EditModel::new(survey, ModelSettings::AGAINST_THE_PICK_LINE, 0.05, f64::INFINITY)
    }

    fn fault(edge: f64) -> Imbalance {
        Imbalance {
            edge: Interval::exactly(edge),
            verdict: Verdict::Unclear,
            to_fix: edge,
            is_disputed: false,
        }
    }

    /// One group, in which a shift in a card's win rate is the same shift in its edge.
    fn survey(edges: &[f64]) -> Survey {
        let standing = |(card, &edge)| CardStanding {
            card,
            name: String::new(),
            group: String::new(),
            imbalance: fault(edge),
            has_an_optional_drawback: false,
            edge_sensitivity: 1.0 - 1.0 / edges.len() as f64,
            pool_sensitivity: 0.25,
            is_taken: false,
            location: CardLocation { pool: 0, position: card },
        };
        Survey {
            standings: edges.iter().enumerate().map(standing).collect(),
            pool_balance: None,
            is_mirrored: false,
            dominant_first_player_score: None,
            is_of_an_expansion: false,
            has_picked_cards: false,
            metagame: None,
            experts: None,
        }
    }

    /// A card as written, and then a candidate for each edit, which is given by its points and its shift.
    fn versions(edits: &[(u32, f64)]) -> Vec<Candidate> {
        let candidate =
            |&(points, by)| Candidate { version: Vec::new(), points, shifts: vec![by], is_checked: true };
        [(0, 0.0)].iter().chain(edits).map(candidate).collect()
    }

    #[test]
    fn only_the_unbalanced_card_gets_the_smallest_edit_that_fixes_it_within_the_budget() {
        let survey = survey(&[0.0, 0.01, -0.01, 0.0, 0.12]);
        let candidates = vec![versions(&[(1, -0.05), (2, -0.10), (3, -0.12), (1, 0.05)]); 5];
        assert_eq!(dealt_model(&survey, f64::INFINITY).best(&candidates), [0, 0, 0, 0, 2]);
        assert_eq!(dealt_model(&survey, 0.5).best(&candidates), [0; 5]);
    }

    #[test]
    fn the_median_is_moved_toward_cards_that_cannot_be_edited() {
        let survey = survey(&[0.1, 0.1, 0.0, 0.0, 0.0]);
        let (fixed, free) = (versions(&[]), versions(&[(1, 0.1)]));
        let candidates = [fixed.clone(), fixed, free.clone(), free.clone(), free];
        assert_eq!(dealt_model(&survey, f64::INFINITY).best(&candidates), [0, 0, 1, 1, 1]);
    }

    #[test]
    fn uneven_pools_are_evened_by_edits_that_keep_the_cards_balanced() {
        let uneven = Survey { pool_balance: Some((Default::default(), fault(0.045))), ..survey(&[0.0; 5]) };
        let candidates = vec![versions(&[(1, -0.028), (1, -0.2)]); 5];
        let choice = dealt_model(&uneven, f64::INFINITY).best(&candidates);
        assert!(choice.iter().sum::<usize>() >= 2 && !choice.contains(&2), "{choice:?}");
    }

    #[test]
    fn no_card_is_unbalanced_to_even_the_pools() {
        let uneven = Survey { pool_balance: Some((Default::default(), fault(0.06))), ..survey(&[0.0; 5]) };
        let candidates = vec![versions(&[(1, -0.15)]); 5];
        let model = dealt_model(&uneven, f64::INFINITY);
        assert_ne!(model.best(&candidates), [0; 5]);
        assert_eq!(model.with_baseline(Baseline { survey: &uneven, margin: 0.05 }).best(&candidates), [0; 5]);
    }

    /// A survey of one group, from which players take only the first card.
    fn built(edges: &[f64]) -> Survey {
        let mut built = survey(edges);
        for standing in &mut built.standings {
            standing.edge_sensitivity = 1.0;
            standing.pool_sensitivity = 1.0;
            standing.is_taken = standing.card == 0;
        }
        built
    }

    #[test]
    fn a_never_picked_card_is_improved_even_if_no_edit_fixes_it() {
        let candidates = [versions(&[]), versions(&[]), versions(&[(3, 0.08)])];
        assert_eq!(built_model(&built(&[0.0, 0.0, -0.24])).best(&candidates), [0, 0, 1]);
    }

    #[test]
    fn even_built_pools_are_not_given_up_to_revive_one_card() {
        let even =
            Survey { pool_balance: Some((Default::default(), fault(0.03))), ..built(&[0.0, 0.0, -0.25]) };
        // It would leave light at 57.5%, and the two others just within the margin.
        let candidates = [versions(&[]), versions(&[]), versions(&[(1, 0.295)])];
        assert_eq!(built_model(&even).best(&candidates), [0; 3]);
    }

    #[test]
    fn an_edit_tilts_built_pools_only_as_far_as_players_would_take_the_card() {
        let built = built(&[0.04, -0.04, -0.1]);
        let model = built_model(&built);
        // The second card is 0.04 behind the first, and the third 0.1.
        for (card, by, tilt) in [(0, 0.03, 0.03), (0, -0.2, -0.04), (2, 0.09, 0.0), (2, 0.15, 0.05)] {
            let part = model.part(&[0, 1, 2], |it| if it == card { by } else { 0.0 }, |_, _| 0.0);
            let found = model.pool_shift(&[part]);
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
            let model = dealt_model(&survey, f64::INFINITY);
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
