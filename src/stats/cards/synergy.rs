//! Measures the synergy of each pair of cards for `rate`: what a side scores with both, beyond what each adds
//! alone.
//!
//! A pair's games are split four ways: with both cards, with only the first, with only the second, and with
//! neither. The last three predict the score with both if the cards didn't interact, by adding log odds.

use std::collections::BTreeSet;

use crate::game::set::Pool;
use crate::stats::{HeldCard, Interval, PoolGames, ResultCounts, SortByFloat, corrected_z};

/// The spillover of at most this many of the clearest combos is removed from the other pairs' figures.
const MAX_COMBOS: usize = 12;
/// With four cards of a type or fewer, a combo of two can't be told from a combo of the other two.
const MIN_CARDS_OF_A_TYPE: usize = 5;

/// Two cards that were dealt together, and their synergy.
pub struct Pair {
    /// The cards' positions in the pool, the lower first.
    pub cards: [usize; 2],
    /// The number of games in which the side had both cards.
    pub games: u64,
    /// `None` where one of the four kinds of game never occurred, or the type has too few cards.
    pub synergy: Option<Interval>,
}

impl Pair {
    /// The synergy as a sort key, with an unknown one lowest.
    pub fn sort_key(&self) -> f64 {
        self.synergy.map_or(f64::MIN, |synergy| synergy.value)
    }
}

/// The pairs of the pool's cards that were dealt together at least once.
pub fn dealt_pairs(pool: &Pool, games: &PoolGames) -> BTreeSet<[usize; 2]> {
    let pairs = games.deals.pairs.iter();
    let pairs = pairs.flat_map(|(first, seconds)| seconds.keys().map(|second| [first.card(), second.card()]));
    pairs.filter(|cards| cards.iter().all(|&card| card < pool.cards.len())).collect()
}

/// Every pair that was dealt, the highest synergy first. The intervals are corrected for all these pairs, and
/// for `other_pairs` more in other pools.
pub fn pairs(pool: &Pool, games: &PoolGames, other_pairs: usize) -> Vec<Pair> {
    let dealt = dealt_pairs(pool, games);
    let z = corrected_z(dealt.len() + other_pairs);
    let sizes: Vec<usize> =
        (0..pool.types.len()).map(|of_type| pool.cards_of_type(of_type).count()).collect();
    let pair = |cards: [usize; 2]| {
        let types = cards.map(|card| pool.cards[card].of_type);
        let is_identifiable = types[0] != types[1] || sizes[types[0]] >= MIN_CARDS_OF_A_TYPE;
        Pair {
            cards,
            games: games_with_both(games, cards).count(),
            synergy: games.estimate(z, |games| synergy(games, cards, z)).filter(|_| is_identifiable),
        }
    };
    let mut pairs: Vec<Pair> = dealt.into_iter().map(pair).collect();
    remove_spillover(&DealProbabilities::new(pool), &mut pairs);
    pairs.sort_highest_first(|it| it.sort_key());
    pairs
}

/// The games in which the side had at least one copy of each of the two cards.
fn games_with_both(games: &PoolGames, [a, b]: [usize; 2]) -> ResultCounts {
    let ways = [(false, false), (false, true), (true, false), (true, true)];
    let each = ways.map(|(of_a, of_b)| games.deals.with_both(HeldCard::new(a, of_a), HeldCard::new(b, of_b)));
    each.into_iter().fold(ResultCounts::default(), |sum, games| sum + games)
}

/// One pair's synergy, with an interval by the delta method. Only games with exactly one copy count as having
/// a card, because a second copy of a strong card would pass for a combo.
fn synergy(games: &PoolGames, [a, b]: [usize; 2], z: f64) -> Option<Interval> {
    let deals = &games.deals;
    let [[one_a, more_a], [one_b, more_b]] =
        [a, b].map(|card| [false, true].map(|more| HeldCard::new(card, more)));
    let both = deals.with_both(one_a, one_b);
    let only_a = deals.with(one_a) - both - deals.with_both(one_a, more_b);
    let only_b = deals.with(one_b) - both - deals.with_both(more_a, one_b);
    let neither = games.all + games_with_both(games, [a, b]) - deals.with_any(a) - deals.with_any(b);

    // Log odds are added in place of scores, since two strong cards can't score over 100%.
    let apart = [(1.0, only_a), (1.0, only_b), (-1.0, neither)];
    let log_odds = |games: ResultCounts| (games.sample().smoothed() / (1.0 - games.sample().smoothed())).ln();
    let expected =
        1.0 / (1.0 + (-apart.iter().map(|&(sign, games)| sign * log_odds(games)).sum::<f64>()).exp());
    let mut terms = vec![(1.0, both.score(z)?), (-1.0, Interval::exactly(expected))];
    for (sign, games) in apart {
        let (score, smoothed) = (games.score(z)?, games.sample().smoothed());
        let slope = sign * expected * (1.0 - expected) / (smoothed * (1.0 - smoothed));
        terms.extend([(-slope, score), (slope, Interval::exactly(score.value))]);
    }
    Some(Interval::combine(terms))
}

/// Removes the spillover of true combos from the other pairs' synergies, the clearest combo first.
///
/// Cards compete for places in a deal, so a combo is dealt more often in the games that lack some other pair.
/// That would make the other pair look like a combo too.
fn remove_spillover(chances: &DealProbabilities, pairs: &mut [Pair]) {
    let mut taken = Vec::new();
    while taken.len() < MAX_COMBOS {
        let clear = pairs.iter().enumerate().filter(|(position, _)| !taken.contains(position));
        let clear = clear.filter_map(|(position, pair)| Some((position, pair.synergy?)));
        let clearness = |synergy: &Interval| synergy.low.max(-synergy.high);
        let clearest = clear.max_by(|a, b| clearness(&a.1).total_cmp(&clearness(&b.1)));
        let Some((position, size)) = clearest.filter(|(_, synergy)| synergy.excludes_zero()) else { break };
        let combo = pairs[position].cards;
        for pair in pairs.iter_mut().filter(|pair| pair.cards != combo) {
            let spill = chances.spillover(combo, pair.cards);
            pair.synergy = pair.synergy.map(|synergy| Interval::combine([(1.0, synergy), (-spill, size)]));
        }
        taken.push(position);
    }
}

/// Works out the probabilities of cards in a deal from one pool.
struct DealProbabilities<'a> {
    pool: &'a Pool,
    copies_by_type: Vec<f64>,
}

impl<'a> DealProbabilities<'a> {
    fn new(pool: &'a Pool) -> Self {
        let copies =
            |of_type| pool.cards_of_type(of_type).map(|card| f64::from(pool.cards[card].copies)).sum();
        Self { pool, copies_by_type: (0..pool.types.len()).map(copies).collect() }
    }

    /// The share of a combo's synergy that shows in another pair's measured synergy.
    fn spillover(&self, combo: [usize; 2], pair: [usize; 2]) -> f64 {
        let given = |has: [bool; 2]| self.probability_of_both(combo, pair, has);
        given([true, true]) - given([true, false]) - given([false, true]) + given([false, false])
    }

    /// The probability that a deal has both `wanted` cards, given that it has one copy or none of each
    /// `known` card, as `has` says.
    fn probability_of_both(&self, wanted: [usize; 2], known: [usize; 2], has: [bool; 2]) -> f64 {
        if (0..2).any(|i| wanted.contains(&known[i]) && !has[i]) {
            return 0.0;
        }
        let open = || wanted.into_iter().filter(|card| !known.contains(card));
        let without = |cards: &[usize]| -> f64 {
            (0..self.pool.types.len())
                .map(|of_type| self.probability_of_none(of_type, cards, known, has))
                .product()
        };
        match open().collect::<Vec<_>>()[..] {
            [a, b] => 1.0 - without(&[a]) - without(&[b]) + without(&[a, b]),
            [a] => 1.0 - without(&[a]),
            _ => 1.0,
        }
    }

    /// The hypergeometric probability that the remaining places of one type get none of `cards`, given the
    /// same `known` cards as [`Self::probability_of_both`].
    fn probability_of_none(&self, of_type: usize, cards: &[usize], known: [usize; 2], has: [bool; 2]) -> f64 {
        let is_of_type = |card: usize| self.pool.cards[card].of_type == of_type;
        let copies = |cards: &[usize]| -> f64 {
            cards
                .iter()
                .filter(|&&card| is_of_type(card))
                .map(|&card| f64::from(self.pool.cards[card].copies))
                .sum()
        };
        let filled = (0..2).filter(|&i| has[i] && is_of_type(known[i])).count();
        let pile = self.copies_by_type[of_type] - copies(&known);
        let unwanted = copies(cards);
        let places = if unwanted > 0.0 { self.pool.types[of_type].dealt.saturating_sub(filled) } else { 0 };
        (0..places).map(|dealt| (1.0 - unwanted / (pile - dealt as f64).max(1.0)).max(0.0)).product()
    }
}
