//! The counts that `rate` keeps besides a plain [`Tally`]: a side's results with each card, with each pair of
//! cards, and in each forced deal. [`PoolGames`] gathers them for one pool, and the card statistics are
//! worked out from that.

use std::collections::BTreeMap;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::game::set::{ForcedDeal, Pool};
use crate::stats::{ByCopies, CardTally, Copies, Interval, MatchupSide, ResultCounts, Tally};

/// A card in a deal, and whether the side had one copy of it or several. It is stored as twice the card's
/// position in the pool, plus 1 for several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HeldCard(u32);

impl HeldCard {
    pub fn new(card: usize, has_several: bool) -> Self {
        Self(2 * card as u32 + u32::from(has_several))
    }

    /// The card's position in the pool.
    pub fn card(self) -> usize {
        self.0 as usize / 2
    }
}

/// One side's results by what it was dealt. Cards and pairs that never occurred have no entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deals {
    /// The results with each card.
    pub held: BTreeMap<HeldCard, ResultCounts>,
    /// For each card's position, the number of games in which the card was played or its ability used.
    pub used: BTreeMap<u32, u64>,
    /// The results with each pair of cards, keyed first by the lower card.
    pub pairs: BTreeMap<HeldCard, BTreeMap<HeldCard, ResultCounts>>,
    /// The results of each forced deal. These games are played in addition to the tally's own. The teams come
    /// in the order in which the pilot run ranked them.
    #[serde(rename = "trials")]
    pub forced_deals: Vec<(ForcedDeal, ResultCounts)>,
}

impl Deals {
    pub fn add(&mut self, other: &Self) {
        fn add_each<K: Ord + Copy, V: Add<Output = V> + Copy + Default>(
            sums: &mut BTreeMap<K, V>,
            counts: &BTreeMap<K, V>,
        ) {
            for (key, count) in counts {
                let sum = sums.entry(*key).or_default();
                *sum = *sum + *count;
            }
        }
        add_each(&mut self.held, &other.held);
        add_each(&mut self.used, &other.used);
        for (first, seconds) in &other.pairs {
            add_each(self.pairs.entry(*first).or_default(), seconds);
        }
        for (forced_deal, games) in &other.forced_deals {
            match self.forced_deals.iter_mut().find(|(known, _)| known == forced_deal) {
                Some((_, sum)) => *sum = *sum + *games,
                None => self.forced_deals.push((forced_deal.clone(), *games)),
            }
        }
    }

    /// The games in which the side held a card in just this way.
    pub fn with(&self, held: HeldCard) -> ResultCounts {
        self.held.get(&held).copied().unwrap_or_default()
    }

    /// The games in which the side had at least one copy of a card.
    pub fn with_any(&self, card: usize) -> ResultCounts {
        self.with(HeldCard::new(card, false)) + self.with(HeldCard::new(card, true))
    }

    /// The games in which the side held both cards. `first` must be the lower.
    pub fn with_both(&self, first: HeldCard, second: HeldCard) -> ResultCounts {
        self.pairs.get(&first).and_then(|seconds| seconds.get(&second)).copied().unwrap_or_default()
    }

    pub fn of_forced_deal(&self, wanted: &ForcedDeal) -> ResultCounts {
        self.forced_deals
            .iter()
            .find(|(forced_deal, _)| forced_deal == wanted)
            .map_or(ResultCounts::default(), |(_, games)| *games)
    }
}

/// The counts for one pool, added up over the sides that were dealt from it.
#[derive(Default)]
pub struct PoolGames {
    /// The results of all the pool's games.
    pub all: ResultCounts,
    /// The results with each card, in the pool's order.
    pub cards: Vec<CardTally>,
    pub deals: Deals,
    /// The same counts for each player of the ensemble, where a side is learned.
    pub by_player: Vec<PoolGames>,
}

impl PoolGames {
    pub fn new(pool: &Pool, tally: &Tally, sides: &[MatchupSide]) -> Self {
        let by_player = tally.by_player.iter().map(|own| Self::new(pool, own, sides)).collect();
        let mut games =
            Self { by_player, cards: vec![CardTally::default(); pool.cards.len()], ..Self::default() };
        for &matchup_side in sides {
            let side = &tally.sides[matchup_side];
            games.all = games.all + ResultCounts::of(tally, matchup_side);
            if let Some(deals) = &side.deals {
                games.deals.add(deals);
            }
            for (sum, card) in games.cards.iter_mut().zip(&pool.cards) {
                if let Some(counts) = side.cards.get(&card.name) {
                    sum.add(counts);
                }
            }
        }
        // Stored results may record only that a side held several copies. That is taken as two, the usual
        // number.
        for (number, card) in pool.cards.iter().enumerate().filter(|(_, card)| card.copies > 1) {
            let several = vec![games.deals.with(HeldCard::new(number, true))];
            games.cards[number].copies.get_or_insert_with(|| Copies { listed: card.copies, several }.into());
        }
        games
    }

    pub fn by_copies(&self, card: usize) -> ByCopies {
        ByCopies::new(self.all, &self.cards[card])
    }

    /// A figure whose interval includes the spread between learned players, as in [`Tally::estimate`].
    pub fn estimate(&self, z: f64, figure: impl Fn(&Self) -> Option<Interval>) -> Option<Interval> {
        let by_player: Vec<f64> = self.by_player.iter().filter_map(|own| Some(figure(own)?.value)).collect();
        Some(figure(self)?.with_spread(&by_player, z))
    }
}
