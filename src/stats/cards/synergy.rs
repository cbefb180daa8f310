//! What two cards score together beyond what each brings alone.
//!
//! A pair's games are split four ways: both cards, only the one, only the other, and neither. The last three
//! say what the first would score if the two had nothing to do with each other.

use std::collections::BTreeSet;

use crate::game::set::Pool;
use crate::stats::{Games, Held, Interval, PoolGames, SortByFigure, corrected_z};

/// How many of the clearest combos are taken out of the other pairs' figures.
const MOST_COMBOS: usize = 12;
/// With four cards of a type or fewer, a combo of two can't be told from a combo of the others.
const FEWEST_OF_A_TYPE: usize = 5;

pub struct Pair {
    /// The lower number first.
    pub cards: [usize; 2],
    pub games: u64,
    /// `None` where some of the four ways never occurred.
    pub synergy: Option<Interval>,
}

impl Pair {
    /// Its synergy, to sort by; an unknown one comes lowest.
    pub fn rank(&self) -> f64 {
        self.synergy.map_or(f64::MIN, |synergy| synergy.value)
    }
}

/// The pairs that were dealt at all.
pub fn dealt_pairs(pool: &Pool, games: &PoolGames) -> BTreeSet<[usize; 2]> {
    let pairs = games.deals.pairs.iter();
    let pairs = pairs.flat_map(|(first, seconds)| seconds.keys().map(|second| [first.card(), second.card()]));
    pairs.filter(|cards| cards.iter().all(|&card| card < pool.cards.len())).collect()
}

/// The highest synergy first. The intervals hold together with those of `other_pairs` more.
pub fn pairs(pool: &Pool, games: &PoolGames, other_pairs: usize) -> Vec<Pair> {
    let dealt = dealt_pairs(pool, games);
    let z = corrected_z(dealt.len() + other_pairs);
    let sizes: Vec<usize> = (0..pool.types.len()).map(|of_type| pool.of_type(of_type).count()).collect();
    let pair = |cards: [usize; 2]| {
        let types = cards.map(|card| pool.cards[card].of_type);
        let can_be_told = types[0] != types[1] || sizes[types[0]] >= FEWEST_OF_A_TYPE;
        Pair {
            cards,
            games: with_any_of_both(games, cards).count(),
            synergy: games.estimate(z, |games| synergy(games, cards, z)).filter(|_| can_be_told),
        }
    };
    let mut pairs: Vec<Pair> = dealt.into_iter().map(pair).collect();
    take_out_spill(&Chances::new(pool), &mut pairs);
    pairs.sort_highest_first(|it| it.rank());
    pairs
}

fn with_any_of_both(games: &PoolGames, [a, b]: [usize; 2]) -> Games {
    let ways = [(false, false), (false, true), (true, false), (true, true)];
    let each = ways.map(|(of_a, of_b)| games.deals.with_both(Held::new(a, of_a), Held::new(b, of_b)));
    each.into_iter().fold(Games::default(), |sum, games| sum + games)
}

/// Only games with one copy count as having a card: a second copy of a strong card would pass for a combo.
fn synergy(games: &PoolGames, [a, b]: [usize; 2], z: f64) -> Option<Interval> {
    let deals = &games.deals;
    let [[one_a, more_a], [one_b, more_b]] =
        [a, b].map(|card| [false, true].map(|more| Held::new(card, more)));
    let both = deals.with_both(one_a, one_b);
    let only_a = deals.with(one_a) - both - deals.with_both(one_a, more_b);
    let only_b = deals.with(one_b) - both - deals.with_both(more_a, one_b);
    let neither = games.all + with_any_of_both(games, [a, b]) - deals.with_any(a) - deals.with_any(b);

    // Odds multiply, and scores don't add: two strong cards can't score over 100%.
    let apart = [(1.0, only_a), (1.0, only_b), (-1.0, neither)];
    let log_odds = |games: Games| (games.sample().smoothed() / (1.0 - games.sample().smoothed())).ln();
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

/// A combo is dealt more often where another pair is not, which would make that pair look like one too. So
/// the clearest is taken out of all the others, and then the next.
fn take_out_spill(chances: &Chances, pairs: &mut [Pair]) {
    let mut taken = Vec::new();
    while taken.len() < MOST_COMBOS {
        let clear = pairs.iter().enumerate().filter(|(position, _)| !taken.contains(position));
        let clear = clear.filter_map(|(position, pair)| Some((position, pair.synergy?)));
        let clearness = |synergy: &Interval| synergy.low.max(-synergy.high);
        let clearest = clear.max_by(|a, b| clearness(&a.1).total_cmp(&clearness(&b.1)));
        let Some((position, size)) = clearest.filter(|(_, synergy)| synergy.excludes_zero()) else { break };
        let combo = pairs[position].cards;
        for pair in pairs.iter_mut().filter(|pair| pair.cards != combo) {
            let spill = chances.spill(combo, pair.cards);
            pair.synergy = pair.synergy.map(|synergy| Interval::combine([(1.0, synergy), (-spill, size)]));
        }
        taken.push(position);
    }
}

/// The chances of a deal.
struct Chances<'a> {
    pool: &'a Pool,
    copies_by_type: Vec<f64>,
}

impl<'a> Chances<'a> {
    fn new(pool: &'a Pool) -> Self {
        let copies = |of_type| pool.of_type(of_type).map(|card| f64::from(pool.cards[card].copies)).sum();
        Self { pool, copies_by_type: (0..pool.types.len()).map(copies).collect() }
    }

    /// How much of a combo's synergy shows in a pair's.
    fn spill(&self, combo: [usize; 2], pair: [usize; 2]) -> f64 {
        let given = |has: [bool; 2]| self.of_both(combo, pair, has);
        given([true, true]) - given([true, false]) - given([false, true]) + given([false, false])
    }

    /// The chance of both `wanted` cards, in a deal that has one copy or none of each `known` card.
    fn of_both(&self, wanted: [usize; 2], known: [usize; 2], has: [bool; 2]) -> f64 {
        if (0..2).any(|it| wanted.contains(&known[it]) && !has[it]) {
            return 0.0;
        }
        let open = || wanted.into_iter().filter(|card| !known.contains(card));
        let without = |cards: &[usize]| -> f64 {
            (0..self.pool.types.len()).map(|of_type| self.of_none(of_type, cards, known, has)).product()
        };
        match open().collect::<Vec<_>>()[..] {
            [a, b] => 1.0 - without(&[a]) - without(&[b]) + without(&[a, b]),
            [a] => 1.0 - without(&[a]),
            _ => 1.0,
        }
    }

    /// The chance that the open places of one type get none of `cards`.
    fn of_none(&self, of_type: usize, cards: &[usize], known: [usize; 2], has: [bool; 2]) -> f64 {
        let is_of_type = |card: usize| self.pool.cards[card].of_type == of_type;
        let copies = |cards: &[usize]| -> f64 {
            cards
                .iter()
                .filter(|&&card| is_of_type(card))
                .map(|&card| f64::from(self.pool.cards[card].copies))
                .sum()
        };
        let filled = (0..2).filter(|&it| has[it] && is_of_type(known[it])).count();
        let (pile, unwanted) = (self.copies_by_type[of_type] - copies(&known), copies(cards));
        let places = if unwanted > 0.0 { self.pool.types[of_type].dealt.saturating_sub(filled) } else { 0 };
        (0..places).map(|dealt| (1.0 - unwanted / (pile - dealt as f64).max(1.0)).max(0.0)).product()
    }
}
