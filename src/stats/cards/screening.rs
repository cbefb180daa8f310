//! Picks the pairs that are worth counting, in a pool that has too many to count them all.
//!
//! It works from each game's hand, one card at a time, so its memory follows the games and not the pairs. Shards
//! must pick alike, so it uses only arithmetic that rounds alike on every processor.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::stats::{Deals, Games, Held};

/// What one seat was dealt in one game.
pub struct Hand {
    /// In rising order.
    pub cards: SmallVec<[Held; 8]>,
    pub half_points: usize,
}

/// Each with its lower card first.
pub type CardPairs = FxHashSet<[usize; 2]>;

impl Hand {
    pub fn pairs(&self) -> impl Iterator<Item = [Held; 2]> {
        let cards = &self.cards;
        (0..cards.len())
            .flat_map(move |first| cards[first + 1..].iter().map(move |&second| [cards[first], second]))
    }
}

/// Those whose score lies the most standard errors from what their two cards would score apart.
pub fn clearest_pairs(hands: &[&Hand], card_count: usize, most: usize) -> CardPairs {
    let (mut all, mut alone) = (Games::default(), vec![Games::default(); card_count]);
    let mut holding: Vec<Vec<&Hand>> = vec![Vec::new(); card_count];
    for hand in hands {
        all.0[hand.half_points] += 1;
        for held in &hand.cards {
            alone[held.card()].0[hand.half_points] += 1;
            holding[held.card()].push(hand);
        }
    }
    let odds = |games: Games| games.sample().smoothed() / (1.0 - games.sample().smoothed());
    let (mut found, mut together) = (Vec::new(), vec![Games::default(); card_count]);
    let keep_the_clearest = |found: &mut Vec<(f64, [usize; 2])>| {
        if found.len() > most {
            found.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            found.truncate(most);
        }
    };
    for (first, hands) in holding.iter().enumerate() {
        let seconds = || {
            let cards =
                hands.iter().flat_map(|hand| hand.cards.iter().map(|held| (held.card(), hand.half_points)));
            cards.filter(|&(second, _)| second > first)
        };
        seconds().for_each(|(second, half_points)| together[second].0[half_points] += 1);
        for (second, _) in seconds() {
            let games = std::mem::take(&mut together[second]);
            if games.count() > 0 {
                let expected_odds = odds(alone[first]) * odds(alone[second]) / odds(all);
                let (expected, count) = (expected_odds / (1.0 + expected_odds), games.count() as f64);
                let gap = games.0[2] as f64 + games.0[1] as f64 / 2.0 - count * expected;
                found.push((gap * gap / (count * expected * (1.0 - expected)), [first, second]));
            }
        }
        if found.len() > 2 * most {
            keep_the_clearest(&mut found);
        }
    }
    keep_the_clearest(&mut found);
    found.into_iter().map(|(_, cards)| cards).collect()
}

impl Deals {
    /// Counts the `wanted` pairs of these hands.
    pub fn add_pairs(&mut self, hands: &[Hand], wanted: &CardPairs) {
        for hand in hands {
            for [first, second] in hand.pairs().filter(|pair| wanted.contains(&pair.map(Held::card))) {
                self.pairs.entry(first).or_default().entry(second).or_default().0[hand.half_points] += 1;
            }
        }
    }
}
