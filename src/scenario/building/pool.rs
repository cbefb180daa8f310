//! The builds that one pool allows, given the sizes of its parts, the cards' copies and the budget.
//! `study/meta/` asks a [`BuildPool`] for all of its builds, for a random one, or for those that are one swap
//! away from another.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use crate::game::Rng;
use crate::game::builds::{BuildPart, Offer};
use crate::scenario::in_millionths;
use crate::stats::SortByFloat;

/// The cards of a build, as indexes into [`BuildPool::cards`] in ascending order, with one entry for each
/// copy.
pub type Build = Vec<usize>;

/// The number of random cards to try adding to a build, before listing all the cards that fit.
const REJECTION_TRIES: usize = 8;

/// The cards that one side may build from, and the rules that a build must keep to.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildPool {
    pub name: String,
    /// The lists that a build fills, such as a team and a hand. Their offers have been moved to `cards`.
    pub parts: Vec<BuildPart>,
    /// Each different card once, part by part.
    pub cards: Vec<BuildCard>,
    /// The indexes of the cards that come from an expansion, in ascending order.
    pub new_cards: Vec<usize>,
    /// Whether a build is any number of cards, bought until nothing more is affordable. Otherwise it fills
    /// each part exactly.
    pub is_bought: bool,
    /// The most that a build may cost, in whole millionths so that sums compare exactly. It is infinite if
    /// there is no budget.
    budget: f64,
    /// For each part, the indexes of its cards in order of price.
    cheapest_first: Vec<Vec<usize>>,
}

/// One card of a pool.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildCard {
    pub offer: Offer,
    /// The index of the card's part in [`BuildPool::parts`].
    pub part: usize,
    /// The card's index among the offers of its part, as the game listed them.
    pub position: usize,
    /// The card's cost in whole millionths, or 0 if it has none.
    price: f64,
}

/// A constraint on the builds that a search considers. Cards are indexes into [`BuildPool::cards`].
#[derive(Clone, Copy)]
pub enum BuildConstraint<'a> {
    Any,
    With(usize),
    Without(usize),
    /// The build holds none of these cards, which must be in ascending order.
    WithoutAny(&'a [usize]),
    /// The build is any but this one.
    OtherThan(&'a [usize]),
}

impl BuildConstraint<'_> {
    pub fn allows(self, build: &[usize]) -> bool {
        match self {
            Self::Any => true,
            Self::With(card) => copies_held(build, card) > 0,
            Self::Without(card) => copies_held(build, card) == 0,
            Self::WithoutAny(_) => build.iter().all(|&card| self.may_add(card)),
            Self::OtherThan(other) => build != other,
        }
    }

    /// Whether the constraint lets a build hold this card.
    fn may_add(self, card: usize) -> bool {
        match self {
            Self::Without(barred) => barred != card,
            Self::WithoutAny(barred) => barred.binary_search(&card).is_err(),
            _ => true,
        }
    }
}

/// The copies of a card among cards that are in ascending order.
fn copies_held(cards: &[usize], card: usize) -> usize {
    cards[cards.partition_point(|&other| other < card)..].iter().take_while(|&&other| other == card).count()
}

impl BuildPool {
    /// Makes a pool from the game's parts. Offers of one name are merged, and a part with too few cards
    /// shrinks.
    pub fn new(name: &str, mut parts: Vec<BuildPart>, budget: Option<f64>, is_bought: bool) -> Self {
        let exact = |cost: f64| (in_millionths(cost.abs()) as f64).copysign(cost);
        let mut by_name: IndexMap<(usize, String), BuildCard> = IndexMap::new();
        for (part, BuildPart { offers, size, .. }) in parts.iter_mut().enumerate() {
            let offers = std::mem::take(offers);
            *size = offers.iter().map(|offer| offer.copies as usize).sum::<usize>().min(*size);
            for (position, offer) in
                offers.into_iter().enumerate().filter(|(_, offer)| offer.copies > 0 && *size > 0)
            {
                let copies = offer.copies;
                let price = exact(offer.cost.unwrap_or(0.0));
                let known =
                    by_name.entry((part, offer.name.clone())).and_modify(|card| card.offer.copies += copies);
                known.or_insert(BuildCard { offer, part, position, price });
            }
        }
        let cards: Vec<BuildCard> = by_name.into_values().collect();
        let mut by_price: Vec<usize> = (0..cards.len()).collect();
        by_price.sort_lowest_first(|&card| cards[card].price);
        let of_a_part = |part| by_price.iter().copied().filter(|&card| cards[card].part == part).collect();
        let cheapest_first = (0..parts.len()).map(of_a_part).collect();
        let budget = budget.map_or(f64::INFINITY, exact);
        Self { name: name.to_owned(), parts, cards, new_cards: Vec::new(), is_bought, budget, cheapest_first }
    }

    pub fn card_name(&self, card: usize) -> &str {
        &self.cards[card].offer.name
    }

    /// Applies `of` to each card of a build, and groups the results by part.
    pub fn by_part<'a, T>(&'a self, build: &[usize], of: impl Fn(&'a BuildCard) -> T) -> Vec<Vec<T>> {
        let mut parts: Vec<Vec<T>> = self.parts.iter().map(|_| Vec::new()).collect();
        for &card in build {
            let card = &self.cards[card];
            parts[card.part].push(of(card));
        }
        parts
    }

    pub fn names(&self, build: &[usize]) -> Vec<Vec<&str>> {
        self.by_part(build, |card| card.offer.name.as_str())
    }

    /// Whether the other cards are too few to fill the card's part, whatever they cost.
    pub fn is_in_every_build(&self, card: usize) -> bool {
        let part = self.cards[card].part;
        let others = self.cheapest_first[part].iter().filter(|&&other| other != card);
        let size = self.parts[part].size;
        !self.is_bought
            && others.take(size).map(|&other| self.cards[other].offer.copies as usize).sum::<usize>() < size
    }

    /// The cards that a player may take or leave.
    pub fn choices(&self) -> impl Iterator<Item = usize> {
        (0..self.cards.len()).filter(|&card| !self.is_in_every_build(card))
    }

    /// The constraints whose best builds the verdicts rest on: with and without each card, and without any
    /// new card.
    pub fn constraints(&self) -> impl Iterator<Item = BuildConstraint<'_>> {
        self.choices()
            .flat_map(|card| [BuildConstraint::With(card), BuildConstraint::Without(card)])
            .chain(self.without_new_cards())
    }

    /// The constraint that bans every card of the expansion, or `None` if the pool has no such card.
    pub fn without_new_cards(&self) -> Option<BuildConstraint<'_>> {
        (!self.new_cards.is_empty()).then_some(BuildConstraint::WithoutAny(&self.new_cards))
    }

    /// The cost of the cheapest complete build that holds `cards` and adds only cards that pass `may_add`, or
    /// `None` if there is no such build.
    fn min_cost(&self, cards: &[usize], may_add: impl Fn(usize) -> bool) -> Option<f64> {
        let mut cost: f64 = cards.iter().map(|&card| self.cards[card].price).sum();
        if self.is_bought {
            return Some(cost);
        }
        for (part, cheapest_first) in self.cheapest_first.iter().enumerate() {
            let taken = cards.iter().filter(|&&card| self.cards[card].part == part).count();
            let mut room = self.parts[part].size.checked_sub(taken)?;
            let mut fillers = cheapest_first.iter().filter(|&&card| may_add(card));
            while room > 0 {
                let card = *fillers.next()?;
                let added = room.min(self.cards[card].offer.copies as usize - copies_held(cards, card));
                room -= added;
                cost += added as f64 * self.cards[card].price;
            }
        }
        Some(cost)
    }

    /// The cost of the cheapest build, in the user's units, if even that is over the budget.
    pub fn min_cost_over_budget(&self) -> Option<f64> {
        self.min_cost(&[], |_| true).filter(|cost| *cost > self.budget).map(|cost| cost / 1e6)
    }

    /// Whether the pool has more copies of `card` than `cards` hold.
    pub fn has_a_spare_copy(&self, cards: &[usize], card: usize) -> bool {
        copies_held(cards, card) < self.cards[card].offer.copies as usize
    }

    /// `cards` with `card` added, or `None` if the result can't be completed to a legal build.
    fn with_card(&self, cards: &[usize], card: usize, may_add: impl Fn(usize) -> bool) -> Option<Build> {
        if !self.has_a_spare_copy(cards, card) || !may_add(card) {
            return None;
        }
        let mut more = cards.to_vec();
        more.insert(cards.partition_point(|&other| other < card), card);
        (self.min_cost(&more, may_add)? <= self.budget).then_some(more)
    }

    /// Whether `cards` are a complete build.
    fn is_complete(&self, cards: &[usize]) -> bool {
        if self.is_bought {
            self.cheapest_first[0].first().is_none_or(|&card| self.with_card(cards, card, |_| true).is_none())
        } else {
            cards.len() == self.parts.iter().map(|part| part.size).sum::<usize>()
        }
    }

    /// Every build, or `None` if there are more than `most`.
    pub fn enumerate(&self, most: usize) -> Option<Vec<Build>> {
        let mut all = Vec::new();
        let mut partial_builds = vec![Build::new()];
        while let Some(cards) = partial_builds.pop() {
            if !self.is_complete(&cards) {
                let next = (cards.last().copied().unwrap_or(0)..self.cards.len()).rev();
                partial_builds
                    .extend(next.filter_map(|card| self.with_card(&cards, card, |other| other >= card)));
            } else if all.len() < most {
                all.push(cards);
            } else {
                return None;
            }
        }
        Some(all)
    }

    /// A random build that meets the constraint, or `None` if this attempt finds none.
    pub fn sample(&self, constraint: BuildConstraint, rng: &mut Rng) -> Option<Build> {
        let start = if let BuildConstraint::With(card) = constraint {
            self.with_card(&[], card, |_| true)?
        } else {
            Build::new()
        };
        self.complete_at_random(start, constraint, rng)
    }

    /// Adds random cards to `cards` until they are a complete build, if they can be one that meets the
    /// constraint.
    fn complete_at_random(
        &self,
        mut cards: Build,
        constraint: BuildConstraint,
        rng: &mut Rng,
    ) -> Option<Build> {
        while !self.is_complete(&cards) {
            let with = |card: usize| self.with_card(&cards, card, |other| constraint.may_add(other));
            let drawn = (0..REJECTION_TRIES).find_map(|_| with(rng.below(self.cards.len() as u32) as usize));
            cards = drawn.or_else(|| {
                let fitting: Vec<Build> = (0..self.cards.len()).filter_map(with).collect();
                fitting.get(rng.below(fitting.len() as u32) as usize).cloned()
            })?;
        }
        constraint.allows(&cards).then_some(cards)
    }

    /// The swaps that may turn `build` into one that meets the constraint: each card that may go out, with
    /// the cards that may come in for it.
    pub fn swaps(&self, build: &[usize], constraint: BuildConstraint) -> Vec<(usize, Cow<'_, [usize]>)> {
        let is_met = constraint.allows(build);
        let swaps_of = |same: &[usize]| {
            let (out, part) = (same[0], self.cards[same[0]].part);
            let incoming = match constraint {
                BuildConstraint::With(wanted) if wanted == out && same.len() == 1 => None,
                BuildConstraint::With(wanted) if !is_met => {
                    (self.cards[wanted].part == part).then(|| vec![wanted].into())
                }
                BuildConstraint::Without(_) | BuildConstraint::WithoutAny(_)
                    if !is_met && constraint.may_add(out) =>
                {
                    None
                }
                _ => Some(Cow::from(&self.cheapest_first[part])),
            };
            Some((out, incoming?))
        };
        build.chunk_by(|a, b| a == b).filter_map(swaps_of).collect()
    }

    /// The builds that meet the constraint and differ from `build` by one of `swaps`, which are each a card
    /// that goes out and a card that comes in. If the budget does not allow a swap, further cards are removed
    /// at random to pay for it.
    pub fn after_swaps(
        &self,
        build: &[usize],
        swaps: impl IntoIterator<Item = (usize, usize)>,
        constraint: BuildConstraint,
        rng: &mut Rng,
    ) -> IndexSet<Build> {
        let mut neighbours = IndexSet::new();
        for (out, card) in swaps.into_iter().filter(|&(out, card)| card != out && constraint.may_add(card)) {
            let mut rest = build.to_vec();
            rest.remove(build.partition_point(|&other| other < out));
            rest.retain(|&card| constraint.may_add(card));
            neighbours.extend(self.swap_in(rest, card, constraint, rng));
        }
        neighbours.shift_remove(build);
        neighbours
    }

    /// All the builds that meet the constraint and differ from `build` by one swapped card.
    pub fn neighbours(&self, build: &[usize], constraint: BuildConstraint, rng: &mut Rng) -> IndexSet<Build> {
        let swaps = self.swaps(build, constraint);
        let all = swaps.iter().flat_map(|(out, incoming)| incoming.iter().map(|&card| (*out, card)));
        self.after_swaps(build, all, constraint, rng)
    }

    /// Adds `card` to the partial build `rest`, removing random cards until it fits, and then completes the
    /// build.
    fn swap_in(
        &self,
        mut rest: Build,
        card: usize,
        constraint: BuildConstraint,
        rng: &mut Rng,
    ) -> Option<Build> {
        if !self.has_a_spare_copy(&rest, card) {
            return None;
        }
        loop {
            if let Some(cards) = self.with_card(&rest, card, |other| constraint.may_add(other)) {
                return self.complete_at_random(cards, constraint, rng);
            }
            let spare = (0..rest.len())
                .filter(|&at| !matches!(constraint, BuildConstraint::With(wanted) if wanted == rest[at]));
            let spare: Vec<usize> = spare.collect();
            rest.remove(*spare.get(rng.below(spare.len() as u32) as usize)?);
        }
    }
}
