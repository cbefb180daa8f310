//! Chooses which pairs of cards `rate` counts, in a pool that has too many pairs to count them all. It
//! screens the hands of the pilot run.
//!
//! The screening goes through one card at a time, so its memory grows with the games and not with the pairs.
//! Every shard must choose the same pairs, so it uses only arithmetic that rounds alike on every processor.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::stats::{Deals, GameResult, HeldCard, ResultCounts};

/// What one side was dealt in one game, and how that game ended.
pub struct Hand {
    /// The cards, in rising order.
    pub cards: SmallVec<[HeldCard; 8]>,
    pub result: GameResult,
}

/// A set of pairs of cards, each given as two positions in the pool with the lower first.
pub type CardPairs = FxHashSet<[usize; 2]>;

impl Hand {
    /// Every pair of cards in the hand, with the lower card first.
    pub fn pairs(&self) -> impl Iterator<Item = [HeldCard; 2]> {
        let cards = &self.cards;
        (0..cards.len())
            .flat_map(move |first| cards[first + 1..].iter().map(move |&second| [cards[first], second]))
    }
}

/// The pairs whose score lies the most standard errors from what their two cards would score if they didn't
/// interact. Returns at most `limit` pairs.
pub fn clearest_pairs(hands: &[&Hand], card_count: usize, limit: usize) -> CardPairs {
    let mut all = ResultCounts::default();
    let mut alone = vec![ResultCounts::default(); card_count];
    let mut holding: Vec<Vec<&Hand>> = vec![Vec::new(); card_count];
    for hand in hands {
        all += hand.result;
        for held in &hand.cards {
            alone[held.card()] += hand.result;
            holding[held.card()].push(hand);
        }
    }
    let odds = |games: ResultCounts| games.sample().smoothed() / (1.0 - games.sample().smoothed());
    // Each pair with its squared z-score.
    let mut found = Vec::new();
    let mut together = vec![ResultCounts::default(); card_count];
    let keep_the_clearest = |found: &mut Vec<(f64, [usize; 2])>| {
        if found.len() > limit {
            found.select_nth_unstable_by(limit, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            found.truncate(limit);
        }
    };
    for (first, hands) in holding.iter().enumerate() {
        let seconds = || {
            let cards =
                hands.iter().flat_map(|hand| hand.cards.iter().map(|held| (held.card(), hand.result)));
            cards.filter(|&(second, _)| second > first)
        };
        for (second, result) in seconds() {
            together[second] += result;
        }
        // Taking each pair's counts leaves `together` empty for the next card, and scores the pair only once.
        for (second, _) in seconds() {
            let games = std::mem::take(&mut together[second]);
            if games.count() > 0 {
                let expected_odds = odds(alone[first]) * odds(alone[second]) / odds(all);
                let expected = expected_odds / (1.0 + expected_odds);
                let count = games.count() as f64;
                let gap = games.wins() - count * expected;
                found.push((gap * gap / (count * expected * (1.0 - expected)), [first, second]));
            }
        }
        if found.len() > 2 * limit {
            keep_the_clearest(&mut found);
        }
    }
    keep_the_clearest(&mut found);
    found.into_iter().map(|(_, cards)| cards).collect()
}

impl Deals {
    /// Counts the results of the `wanted` pairs in these hands.
    pub fn add_pairs(&mut self, hands: &[Hand], wanted: &CardPairs) {
        for hand in hands {
            for [first, second] in hand.pairs().filter(|pair| wanted.contains(&pair.map(HeldCard::card))) {
                *self.pairs.entry(first).or_default().entry(second).or_default() += hand.result;
            }
        }
    }
}
