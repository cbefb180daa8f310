//! The list of cards from which a side's team or hand is filled, and random deals and draws from it without
//! replacement. A [`Supply`] never changes: the caller says which cards are already out of it.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::game::Rng;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::team::CardList;
use crate::game::equilibrium::table::sets::{DEALT_SLOTS, Slots};

/// A multiset of card numbers, and the slots that it fills.
pub struct Supply {
    /// The slots that the supply fills at the start of a game.
    pub slots: Slots,
    /// Each card's number, with the cumulative count of copies up to and including its own. A supply that is
    /// dealt lists each card once; any other keeps the written order.
    cumulative_copies: Vec<(u32, u32)>,
    /// Whether the slots are filled at random, because there are more cards than slots and not all are alike.
    pub is_dealt: bool,
    /// Whether any card occurs more than once.
    pub has_copies: bool,
}

impl Supply {
    /// A supply that fills up to `wanted` slots from `first_slot` on. Each card of `list` is added to `cards`
    /// if it is new, and its index there is its number.
    pub fn new(
        list: &CardList,
        first_slot: usize,
        wanted: usize,
        cards: &mut IndexSet<Arc<Card>, FxBuildHasher>,
    ) -> Self {
        let mut entries: Vec<(u32, u32)> =
            list.iter().map(|(card, copies)| (cards.insert_full(card.clone()).0 as u32, *copies)).collect();
        let total: u64 = entries.iter().map(|&(_, copies)| u64::from(copies)).sum();
        let different = entries.iter().map(|&(card, _)| card).collect::<FxHashSet<u32>>().len();
        let is_dealt = total > wanted as u64 && wanted > 0 && different > 1;
        if is_dealt {
            entries.sort_unstable();
            let same_cards = entries.chunk_by(|a, b| a.0 == b.0);
            entries = same_cards.map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum())).collect();
        }
        let running = entries.into_iter().scan(0, |so_far, (card, copies)| {
            *so_far += copies;
            Some((card, *so_far))
        });
        Self {
            slots: Slots::from_range(first_slot..first_slot + total.min(wanted as u64) as usize),
            cumulative_copies: running.collect(),
            is_dealt,
            has_copies: total > different as u64,
        }
    }

    /// The number of cards, counting every copy.
    pub fn total(&self) -> u32 {
        self.cumulative_copies.last().map_or(0, |&(_, total)| total)
    }

    /// The numbers of the supply's cards. This is meaningful only for a supply that is dealt.
    pub fn numbers(&self) -> Range<usize> {
        let first = self.cumulative_copies.first().map_or(0, |&(card, _)| card as usize);
        first..first + self.cumulative_copies.len()
    }

    /// The number of copies of each card. This is meaningful only for a supply that is dealt.
    pub fn copies(&self) -> impl Iterator<Item = u32> {
        self.cumulative_copies.iter().scan(0, |before, &(_, end)| Some(end - std::mem::replace(before, end)))
    }

    /// The card at `position` when all copies are laid out in order, and how many of its copies lie before.
    pub fn card_at(&self, position: u32) -> (u32, u32) {
        if self.cumulative_copies.len() == self.total() as usize {
            return (self.cumulative_copies[position as usize].0, 0);
        }
        let entry = self.cumulative_copies.partition_point(|&(_, end)| end <= position);
        let start = entry.checked_sub(1).map_or(0, |before| self.cumulative_copies[before].1);
        (self.cumulative_copies[entry].0, position - start)
    }

    /// Deals one more card by rejection sampling, and adds it to `out`.
    #[inline(always)]
    pub fn deal(&self, out: &mut DealtCards, rng: &mut Rng) -> u32 {
        loop {
            // The first copies of a card stand for those that are out already.
            let (card, copy) = self.card_at(rng.below(self.total()));
            if copy >= out.copies_of(card) {
                out.add(card);
                return card;
            }
        }
    }

    /// Draws one of the cards that are not in `out`, or returns `None` if none is left. Unlike
    /// [`Self::deal`], this stays quick as the supply runs low. It may reorder `out`.
    pub fn draw(&self, mut out: &mut [u32], below: impl FnOnce(u32) -> u32) -> Option<u32> {
        let left = self.total().checked_sub(out.len() as u32).filter(|&left| left > 0)?;
        let mut position = below(left);
        let mut start = 0;
        for &(card, end) in &self.cumulative_copies {
            let mut copies = end - std::mem::replace(&mut start, end);
            while copies > 0
                && let Some(gone) = out.iter().position(|&gone| gone == card)
            {
                out.swap(0, gone);
                out = &mut out[1..];
                copies -= 1;
            }
            match position.checked_sub(copies) {
                Some(beyond) => position = beyond,
                None => return Some(card),
            }
        }
        None
    }
}

/// The cards that a deal has used so far.
#[derive(Default)]
pub struct DealtCards {
    cards: [u32; DEALT_SLOTS],
    count: usize,
}

impl DealtCards {
    pub fn add(&mut self, card: u32) {
        self.cards[self.count] = card;
        self.count += 1;
    }

    fn copies_of(&self, card: u32) -> u32 {
        self.cards[..self.count].iter().filter(|&&out| out == card).count() as u32
    }
}
