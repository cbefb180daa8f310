//! Cards, piles, and the cards of one fighter. A card is the [`Move`] of its rank and suit.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use crate::game::{FewMoves, Move, MoveSet};

pub const SUITS: [&str; 4] = ["psyche", "warfare", "strength", "endurance"];
pub const ATTACK_SUITS: usize = 3;
pub const ENDURANCE: usize = 3;
pub const RANKS: RangeInclusive<usize> = 2..=10;
pub const MOST_COPIES: u32 = 7;

/// Different cards.
pub type CardSet = FewMoves;

pub fn name(card: Move) -> String {
    format!("{} {}", SUITS[card.group()], card.index())
}

/// The cards of one suit. A nibble for each rank holds its copies, which a shuffle can raise to 14. The
/// count lies below those and the total above, so that one addition keeps all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pile(u64);

const TOTAL_SHIFT: usize = 48;

/// The pile of a single card, by rank.
const ONE_CARD: [u64; 16] = {
    let (mut piles, mut rank) = ([0; 16], *RANKS.start());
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
    pub fn count_from(self, rank: usize) -> u32 {
        const EACH_BYTE: u64 = 0x01_0101_0101;
        let ranks = (self.0 & ((1 << TOTAL_SHIFT) - 1)) >> (4 * rank.max(*RANKS.start()));
        let in_pairs = (ranks & (0x0f * EACH_BYTE)) + (ranks >> 4 & (0x0f * EACH_BYTE));
        (in_pairs.wrapping_mul(EACH_BYTE) >> 32) as u8 as u32
    }

    /// The ranks that it has, as bits.
    pub fn rank_bits(self) -> u16 {
        let copies = self.0 & ((1 << TOTAL_SHIFT) - (1 << 8));
        let held = (copies | copies >> 1 | copies >> 2 | copies >> 3) & 0x1111_1111_1111_1111;
        let in_pairs = (held | held >> 3) & 0x0303_0303_0303_0303;
        let in_fours = (in_pairs | in_pairs >> 6) & 0x000f_000f_000f_000f;
        (in_fours.wrapping_mul(0x0001_0010_0100_1000) >> 48) as u16
    }

    pub fn total(self) -> u32 {
        (self.0 >> TOTAL_SHIFT) as u32
    }

    /// Each card's rank, lowest first.
    pub fn ranks(self) -> impl Iterator<Item = usize> {
        RANKS.flat_map(move |rank| std::iter::repeat_n(rank, self.copies(rank) as usize))
    }

    /// As a scenario would list it, such as `2-7 9 10 10`.
    pub fn describe(self) -> String {
        let ranks: Vec<usize> = self.ranks().collect();
        let runs = ranks.chunk_by(|low, high| low + 1 == *high).map(|run| match run {
            [first, _, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
        });
        if ranks.is_empty() { "none".to_owned() } else { runs.collect::<Vec<_>>().join(" ") }
    }
}

pub fn describe(piles: &[Pile]) -> String {
    let suits = SUITS.iter().zip(piles).map(|(suit, pile)| format!("{suit} {}", pile.describe()));
    suits.collect::<Vec<_>>().join("; ")
}

/// The piles hold the copies; the sets mirror them, so that the legal moves are one `&` away.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fighter {
    pub ready_piles: [Pile; 4],
    /// Ready and pocket together.
    pub owned_piles: [Pile; 4],
    pub ready: CardSet,
    pub pocket: CardSet,
    pub dealt: CardSet,
    /// Flipped, or played and no longer in the pocket.
    left_the_pocket: CardSet,
}

impl Fighter {
    pub fn deal(&mut self, card: Move) {
        self.ready_piles[card.group()].add(card.index());
        self.owned_piles[card.group()].add(card.index());
        self.ready |= CardSet::only(card);
        self.dealt |= CardSet::only(card);
    }

    #[inline]
    fn take(&mut self, card: Move) {
        let pile = &mut self.ready_piles[card.group()];
        pile.remove(card.index());
        self.ready.remove_if(card, pile.copies(card.index()) == 0);
    }

    #[inline]
    pub fn play(&mut self, card: Move) {
        self.take(card);
        self.pocket |= CardSet::only(card);
    }

    #[inline]
    pub fn flip(&mut self, rank: usize) {
        self.take(Move::new(rank, ENDURANCE));
        self.owned_piles[ENDURANCE].remove(rank);
        self.left_the_pocket |= CardSet::only(Move::new(rank, ENDURANCE));
    }

    pub fn forfeit(&mut self, card: Move) {
        self.owned_piles[card.group()].remove(card.index());
        self.left_the_pocket |= CardSet::only(card);
        self.pocket.remove_if(card, self.pocket_pile(card.group()).copies(card.index()) == 0);
    }

    pub fn empty_pocket(&mut self) {
        self.ready_piles = self.owned_piles;
        self.left_the_pocket |= self.pocket;
        self.ready |= std::mem::take(&mut self.pocket);
    }

    pub fn hearts(&self) -> CardSet {
        self.ready & CardSet::of_group(ENDURANCE)
    }

    /// Played or flipped at some time in this conflict.
    pub fn played(&self) -> CardSet {
        self.pocket | self.left_the_pocket
    }

    pub fn pocket_pile(&self, suit: usize) -> Pile {
        Pile(self.owned_piles[suit].0 - self.ready_piles[suit].0)
    }
}

/// Only the piles bear on the rest of the conflict.
impl Hash for Fighter {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.ready_piles
            .iter()
            .chain(&self.owned_piles[..ATTACK_SUITS])
            .for_each(|pile| hasher.write_u64(pile.0));
    }
}
