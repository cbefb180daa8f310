//! Amber's cards, piles of one suit, and the cards of one fighter, all packed into integers for speed. A card
//! is the [`Move`] whose index is its rank and whose group is its suit.
//!
//! A card is *ready* until it is played. It then lies in its owner's *pocket* until a pause makes it ready
//! again.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use crate::game::{FewMoves, Move, MoveSet};

pub const SUITS: [&str; 4] = ["psyche", "warfare", "strength", "endurance"];
/// The number of suits that attack and answer. They come first in [`SUITS`].
pub const ATTACK_SUITS: usize = 3;
/// The suit that pays for wounds, also called hearts.
pub const ENDURANCE: usize = 3;
pub const RANKS: RangeInclusive<usize> = 2..=10;
/// The most copies of one card that a deck may hold.
pub const MAX_COPIES: u32 = 7;

/// A set of distinct cards, which doesn't count copies.
pub type CardSet = FewMoves;

/// A card's name, such as `psyche 7`.
pub fn name(card: Move) -> String {
    format!("{} {}", SUITS[card.group()], card.index())
}

/// A multiset of cards of one suit, packed so that one addition updates all three of its parts. The low byte
/// is the number of cards. Nibble `r` is the number of copies of rank `r`, which a shuffle can raise to 14.
/// The sum of the ranks starts at bit [`TOTAL_SHIFT`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pile(u64);

const TOTAL_SHIFT: usize = 48;

/// The pile of a single card, by rank.
const ONE_CARD: [u64; 16] = {
    let mut piles = [0; 16];
    let mut rank = *RANKS.start();
    while rank <= *RANKS.end() {
        piles[rank] = 1 + (1 << (4 * rank)) + ((rank as u64) << TOTAL_SHIFT);
        rank += 1;
    }
    piles
};

impl From<Pile> for u64 {
    fn from(pile: Pile) -> u64 {
        pile.0
    }
}

impl Pile {
    pub fn add(&mut self, rank: usize) {
        self.0 += ONE_CARD[rank % 16];
    }

    pub fn remove(&mut self, rank: usize) {
        self.0 -= ONE_CARD[rank % 16];
    }

    pub fn copies(self, rank: usize) -> u32 {
        (self.0 >> (4 * rank)) as u32 & 0b1111
    }

    pub fn count(self) -> u32 {
        (self.0 as u8).into()
    }

    /// How many cards are of this rank or higher.
    #[inline]
    pub fn count_at_least(self, rank: usize) -> u32 {
        const EACH_BYTE: u64 = 0x01_0101_0101;
        let ranks = (self.0 & ((1 << TOTAL_SHIFT) - 1)) >> (4 * rank.max(*RANKS.start()));
        let in_pairs = (ranks & (0x0f * EACH_BYTE)) + (ranks >> 4 & (0x0f * EACH_BYTE));
        (in_pairs.wrapping_mul(EACH_BYTE) >> 32) as u8 as u32
    }

    /// A bit set in which bit `r` says whether the pile has a card of rank `r`.
    pub fn rank_bits(self) -> u16 {
        let copies = self.0 & ((1 << TOTAL_SHIFT) - (1 << 8));
        let held = (copies | copies >> 1 | copies >> 2 | copies >> 3) & 0x1111_1111_1111_1111;
        let in_pairs = (held | held >> 3) & 0x0303_0303_0303_0303;
        let in_fours = (in_pairs | in_pairs >> 6) & 0x000f_000f_000f_000f;
        (in_fours.wrapping_mul(0x0001_0010_0100_1000) >> 48) as u16
    }

    /// The sum of the cards' ranks.
    pub fn total(self) -> u32 {
        (self.0 >> TOTAL_SHIFT) as u32
    }

    /// Each card's rank, lowest first.
    pub fn ranks(self) -> impl Iterator<Item = usize> {
        RANKS.flat_map(move |rank| std::iter::repeat_n(rank, self.copies(rank) as usize))
    }

    /// Lists the ranks as a scenario would, such as `2-7 9 10 10`.
    pub fn describe(self) -> String {
        let ranks: Vec<usize> = self.ranks().collect();
        let runs = ranks.chunk_by(|low, high| low + 1 == *high).map(|run| match run {
            [first, _, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
        });
        if ranks.is_empty() { "none".to_owned() } else { runs.collect::<Vec<_>>().join(" ") }
    }
}

/// Lists piles suit by suit, such as `psyche 2-10; warfare none`.
pub fn describe(piles: &[Pile]) -> String {
    let suits = SUITS.iter().zip(piles).map(|(suit, pile)| format!("{suit} {}", pile.describe()));
    suits.collect::<Vec<_>>().join("; ")
}

/// One player's cards during a conflict. The piles count the copies, by suit. The sets mirror the piles, so
/// that finding the legal moves takes one `&`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fighter {
    pub ready_piles: [Pile; 4],
    /// The ready cards and the pocket together.
    pub owned_piles: [Pile; 4],
    pub ready: CardSet,
    pub pocket: CardSet,
    /// The cards that the fighter began the conflict with.
    pub dealt: CardSet,
    /// The hearts that were flipped, and the cards that were played and have since left the pocket.
    used_earlier: CardSet,
}

impl Fighter {
    /// Gives the fighter a ready card before the conflict starts.
    pub fn deal(&mut self, card: Move) {
        self.ready_piles[card.group()].add(card.index());
        self.owned_piles[card.group()].add(card.index());
        self.ready |= CardSet::only(card);
        self.dealt |= CardSet::only(card);
    }

    #[inline]
    fn remove_from_ready(&mut self, card: Move) {
        let pile = &mut self.ready_piles[card.group()];
        pile.remove(card.index());
        self.ready.remove_if(card, pile.copies(card.index()) == 0);
    }

    /// Moves a ready card to the pocket.
    #[inline]
    pub fn play(&mut self, card: Move) {
        self.remove_from_ready(card);
        self.pocket |= CardSet::only(card);
    }

    /// Spends the heart of this rank, which is then out for the rest of the conflict.
    #[inline]
    pub fn flip(&mut self, rank: usize) {
        self.remove_from_ready(Move::new(rank, ENDURANCE));
        self.owned_piles[ENDURANCE].remove(rank);
        self.used_earlier |= CardSet::only(Move::new(rank, ENDURANCE));
    }

    /// Removes a card in the pocket from the conflict.
    pub fn forfeit(&mut self, card: Move) {
        self.owned_piles[card.group()].remove(card.index());
        self.used_earlier |= CardSet::only(card);
        self.pocket.remove_if(card, self.pocket_pile(card.group()).copies(card.index()) == 0);
    }

    /// Makes every card in the pocket ready again, as a pause does.
    pub fn empty_pocket(&mut self) {
        self.ready_piles = self.owned_piles;
        self.used_earlier |= self.pocket;
        self.ready |= std::mem::take(&mut self.pocket);
    }

    /// The endurance cards that are left.
    pub fn hearts(&self) -> CardSet {
        self.ready & CardSet::of_group(ENDURANCE)
    }

    /// The cards that were played or flipped at some time in this conflict.
    pub fn played(&self) -> CardSet {
        self.pocket | self.used_earlier
    }

    pub fn pocket_pile(&self, suit: usize) -> Pile {
        Pile(self.owned_piles[suit].0 - self.ready_piles[suit].0)
    }
}

/// Hashes only the piles, since nothing else affects the rest of the conflict.
impl Hash for Fighter {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for pile in self.ready_piles.iter().chain(&self.owned_piles[..ATTACK_SUITS]) {
            hasher.write_u64(pile.0);
        }
    }
}
