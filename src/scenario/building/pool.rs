//! The builds that one pool allows: all of them, one by lot, or those a swap away from another.

use indexmap::{IndexMap, IndexSet};

use crate::game::Rng;
use crate::game::builds::{BuildPart, Offer};
use crate::scenario::in_millionths;
use crate::stats::SortByFigure;

/// Positions in [`BuildPool::cards`], rising, one for each copy.
pub type Build = Vec<usize>;

/// A card is drawn by lot so often before all that would fit are listed.
const BLIND_DRAWS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct BuildPool {
    pub name: String,
    /// Their offers have moved to `cards`.
    pub parts: Vec<BuildPart>,
    /// Part by part.
    pub cards: Vec<BuildCard>,
    /// Those of an expansion, rising.
    pub new_cards: Vec<usize>,
    /// A build is any number of cards, bought until nothing more is affordable.
    pub is_bought: bool,
    /// As the cards' prices, in whole millionths, so that sums compare exactly.
    budget: f64,
    cheapest_first: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BuildCard {
    pub offer: Offer,
    pub part: usize,
    /// Among its part's offers, as the game gave them.
    pub position: usize,
    price: f64,
}

/// What a search asks of a build.
#[derive(Clone, Copy)]
pub enum Wish<'a> {
    Any,
    With(usize),
    Without(usize),
    /// These are rising.
    WithoutAny(&'a [usize]),
    OtherThan(&'a [usize]),
}

impl Wish<'_> {
    pub fn allows(self, build: &[usize]) -> bool {
        match self {
            Self::Any => true,
            Self::With(card) => build.contains(&card),
            Self::Without(_) | Self::WithoutAny(_) => build.iter().all(|&card| self.may_add(card)),
            Self::OtherThan(other) => build != other,
        }
    }

    fn may_add(self, card: usize) -> bool {
        match self {
            Self::Without(barred) => barred != card,
            Self::WithoutAny(barred) => barred.binary_search(&card).is_err(),
            _ => true,
        }
    }
}

impl BuildPool {
    pub fn new(name: &str, mut parts: Vec<BuildPart>, budget: Option<f64>, is_bought: bool) -> Self {
        let exact = |cost: f64| (in_millionths(cost.abs()) as f64).copysign(cost);
        let mut by_name: IndexMap<(usize, String), BuildCard> = IndexMap::new();
        for (part, BuildPart { offers, size, .. }) in parts.iter_mut().enumerate() {
            let offers = std::mem::take(offers);
            *size = offers.iter().map(|offer| offer.copies as usize).sum::<usize>().min(*size);
            for (position, offer) in
                offers.into_iter().enumerate().filter(|(_, it)| it.copies > 0 && *size > 0)
            {
                let (copies, price) = (offer.copies, exact(offer.cost.unwrap_or(0.0)));
                let known =
                    by_name.entry((part, offer.name.clone())).and_modify(|it| it.offer.copies += copies);
                known.or_insert(BuildCard { offer, part, position, price });
            }
        }
        let cards: Vec<BuildCard> = by_name.into_values().collect();
        let mut by_price: Vec<usize> = (0..cards.len()).collect();
        by_price.sort_lowest_first(|&it| cards[it].price);
        let of_a_part = |part| by_price.iter().copied().filter(|&card| cards[card].part == part).collect();
        let (cheapest_first, budget) =
            ((0..parts.len()).map(of_a_part).collect(), budget.map_or(f64::INFINITY, exact));
        Self { name: name.to_owned(), parts, cards, new_cards: Vec::new(), is_bought, budget, cheapest_first }
    }

    pub fn card_name(&self, card: usize) -> &str {
        &self.cards[card].offer.name
    }

    /// For each part, something of each of a build's cards.
    pub fn by_part<'a, T>(&'a self, build: &[usize], of: impl Fn(&'a BuildCard) -> T) -> Vec<Vec<T>> {
        let mut parts: Vec<Vec<T>> = self.parts.iter().map(|_| Vec::new()).collect();
        build.iter().map(|&card| &self.cards[card]).for_each(|card| parts[card.part].push(of(card)));
        parts
    }

    pub fn names(&self, build: &[usize]) -> Vec<Vec<&str>> {
        self.by_part(build, |card| card.offer.name.as_str())
    }

    /// The other cards are too few to fill its part, whatever they cost.
    pub fn is_in_every_build(&self, card: usize) -> bool {
        let part = self.cards[card].part;
        let others = self.cheapest_first[part].iter().filter(|&&other| other != card);
        !self.is_bought
            && others.map(|&it| self.cards[it].offer.copies as usize).sum::<usize>() < self.parts[part].size
    }

    /// The cards that a player may take or leave.
    pub fn choices(&self) -> impl Iterator<Item = usize> {
        (0..self.cards.len()).filter(|&card| !self.is_in_every_build(card))
    }

    /// Those whose best builds the verdicts rest on.
    pub fn wishes(&self) -> impl Iterator<Item = Wish<'_>> {
        self.choices().flat_map(|card| [Wish::With(card), Wish::Without(card)]).chain(self.only_old())
    }

    /// Where it has new cards.
    pub fn only_old(&self) -> Option<Wish<'_>> {
        (!self.new_cards.is_empty()).then_some(Wish::WithoutAny(&self.new_cards))
    }

    /// The cost of the cheapest build that adds to these cards only those that it `may_add`.
    fn least_cost(&self, cards: &[usize], may_add: impl Fn(usize) -> bool) -> Option<f64> {
        let held = |card: usize| cards.iter().filter(|&&it| it == card).count();
        let mut cost: f64 = cards.iter().map(|&card| self.cards[card].price).sum();
        for (part, cheapest_first) in self.cheapest_first.iter().enumerate().filter(|_| !self.is_bought) {
            let taken = cards.iter().filter(|&&card| self.cards[card].part == part).count();
            let mut room = self.parts[part].size.checked_sub(taken)?;
            let mut fillers = cheapest_first.iter().filter(|&&card| may_add(card));
            while room > 0 {
                let card = *fillers.next()?;
                let added = room.min(self.cards[card].offer.copies as usize - held(card));
                (room, cost) = (room - added, cost + added as f64 * self.cards[card].price);
            }
        }
        Some(cost)
    }

    /// What the cheapest build costs, where that is past the budget.
    pub fn cost_out_of_reach(&self) -> Option<f64> {
        self.least_cost(&[], |_| true).filter(|cost| *cost > self.budget).map(|cost| cost / 1e6)
    }

    /// These cards and one more, if a build can still be made of them.
    fn adding(&self, cards: &[usize], card: usize, may_add: impl Fn(usize) -> bool) -> Option<Build> {
        let has_a_copy =
            cards.iter().filter(|&&it| it == card).count() < self.cards[card].offer.copies as usize;
        let mut more = (has_a_copy && may_add(card)).then(|| cards.to_vec())?;
        more.insert(cards.partition_point(|&it| it < card), card);
        (self.least_cost(&more, may_add)? <= self.budget).then_some(more)
    }

    fn is_whole(&self, cards: &[usize]) -> bool {
        if self.is_bought {
            self.cheapest_first[0].first().is_none_or(|&card| self.adding(cards, card, |_| true).is_none())
        } else {
            cards.len() == self.parts.iter().map(|part| part.size).sum::<usize>()
        }
    }

    /// Every build, unless there are more than `most`.
    pub fn all(&self, most: usize) -> Option<Vec<Build>> {
        let (mut all, mut begun) = (Vec::new(), vec![Build::new()]);
        while let Some(cards) = begun.pop() {
            if !self.is_whole(&cards) {
                let next = (cards.last().copied().unwrap_or(0)..self.cards.len()).rev();
                begun.extend(next.filter_map(|card| self.adding(&cards, card, |other| other >= card)));
            } else if all.len() < most {
                all.push(cards);
            } else {
                return None;
            }
        }
        Some(all)
    }

    pub fn by_lot(&self, wish: Wish, rng: &mut Rng) -> Option<Build> {
        let start =
            if let Wish::With(card) = wish { self.adding(&[], card, |_| true)? } else { Build::new() };
        self.filled_up(start, wish, rng)
    }

    fn filled_up(&self, mut cards: Build, wish: Wish, rng: &mut Rng) -> Option<Build> {
        while !self.is_whole(&cards) {
            let with = |card: usize| self.adding(&cards, card, |other| wish.may_add(other));
            let drawn = (0..BLIND_DRAWS).find_map(|_| with(rng.below(self.cards.len() as u32) as usize));
            cards = drawn.or_else(|| {
                let fitting: Vec<Build> = (0..self.cards.len()).filter_map(with).collect();
                fitting.get(rng.below(fitting.len() as u32) as usize).cloned()
            })?;
        }
        wish.allows(&cards).then_some(cards)
    }

    /// The builds that meet the wish with one card swapped for another. Where the budget calls for it, more make
    /// way by lot.
    pub fn neighbours(&self, build: &[usize], wish: Wish, rng: &mut Rng) -> IndexSet<Build> {
        let wanted = if let Wish::With(card) = wish { Some(card) } else { None };
        let (mut neighbours, is_met) = (IndexSet::new(), wish.allows(build));
        for same in build.chunk_by(|a, b| a == b) {
            let out = same[0];
            if !is_met && wish.may_add(out) && matches!(wish, Wish::Without(_) | Wish::WithoutAny(_))
                || wanted == Some(out) && same.len() == 1
            {
                continue;
            }
            let mut rest = build.to_vec();
            rest.remove(build.partition_point(|&it| it < out));
            rest.retain(|&card| wish.may_add(card));
            for &card in &self.cheapest_first[self.cards[out].part] {
                if card != out && wish.may_add(card) && wanted.is_none_or(|wanted| is_met || wanted == card) {
                    neighbours.extend(self.making_way(rest.clone(), card, wish, rng));
                }
            }
        }
        neighbours.shift_remove(build);
        neighbours
    }

    fn making_way(&self, mut rest: Build, card: usize, wish: Wish, rng: &mut Rng) -> Option<Build> {
        if rest.iter().filter(|&&it| it == card).count() >= self.cards[card].offer.copies as usize {
            return None;
        }
        loop {
            if let Some(cards) = self.adding(&rest, card, |other| wish.may_add(other)) {
                return self.filled_up(cards, wish, rng);
            }
            let spare =
                (0..rest.len()).filter(|&at| !matches!(wish, Wish::With(wanted) if wanted == rest[at]));
            let spare: Vec<usize> = spare.collect();
            rest.remove(*spare.get(rng.below(spare.len() as u32) as usize)?);
        }
    }
}
