//! Moves, and sets of moves stored as bits, so that a priority list can filter all legal moves at once.
//!
//! A move is an *index* and a *group*: a rank and a suit, or a card and its target. Index 0 holds the
//! decision's *words*, which are fixed options such as `pass`. The four groups of one index share a nibble,
//! so finding "the highest card" is one bit scan.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Not};

use super::Rng;
use crate::expression::TestedMove;

/// The number of groups that each index has room for.
pub const MAX_GROUPS: usize = 4;

/// One option in a decision: an index and a group, packed as the move's bit position in a [`MoveSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

impl Move {
    pub const fn new(index: usize, group: usize) -> Self {
        Self((index * MAX_GROUPS + group) as u32)
    }

    /// The move for the word at this position in [`Decision::words`](super::Decision::words).
    pub const fn word(number: usize) -> Self {
        Self::new(0, number)
    }

    /// Picks a move of `index` uniformly from the groups whose bits are set in `groups`.
    pub fn pick(index: usize, groups: u8, rng: &mut Rng) -> Self {
        Self::new(index, rng.one_of_four(groups))
    }

    pub const fn index(self) -> usize {
        self.0 as usize / MAX_GROUPS
    }

    pub const fn group(self) -> usize {
        self.0 as usize % MAX_GROUPS
    }

    /// The move's bit position in a set. For a word, that is also its position among the decision's words.
    pub const fn number(self) -> usize {
        self.0 as usize
    }

    /// Whether the move is a word, in a set with room for only four words. [`MoveSet::is_word`] is right for
    /// every type of set.
    pub const fn is_word(self) -> bool {
        self.index() == 0
    }
}

/// An integer for each move of a set of up to 128 moves.
pub struct MoveValues([i32; 128]);

impl Default for MoveValues {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Index<Move> for MoveValues {
    type Output = i32;

    fn index(&self, choice: Move) -> &i32 {
        &self.0[choice.0 as usize % self.0.len()]
    }
}

impl IndexMut<Move> for MoveValues {
    fn index_mut(&mut self, choice: Move) -> &mut i32 {
        &mut self.0[choice.0 as usize % self.0.len()]
    }
}

impl From<Move> for TestedMove {
    fn from(tested: Move) -> Self {
        Self { index: tested.index() as i64, group: tested.group() as i64 }
    }
}

/// A set of moves, stored as bits and ordered by index and then by group. A game chooses the smallest
/// implementation that holds its moves.
pub trait MoveSet:
    Copy
    + Eq
    + Debug
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    /// The empty set.
    const NONE: Self;
    /// How many of the lowest indexes hold words.
    const WORD_INDEXES: usize = 1;

    /// The set that holds just `choice`.
    fn only(choice: Move) -> Self;
    /// Every move that is lower than `choice`.
    fn before(choice: Move) -> Self;
    /// Every move in `group`, at any index.
    fn of_group(group: usize) -> Self;
    /// The moves of `index` in the groups whose bits are set.
    fn of_index(index: usize, groups: u8) -> Self;
    /// The groups that hold a move of `index`, as bits.
    fn groups_at(self, index: usize) -> u8;
    fn count(self) -> u32;
    /// The lowest move. For an empty set, the result is an arbitrary move.
    fn first(self) -> Move;
    /// The highest move. For an empty set, the result is an arbitrary move.
    fn last(self) -> Move;
    fn without_first(self) -> Self;
    /// The move with `position` others below it.
    fn nth(self, position: u32) -> Move;
    /// Returns this set if `keep` is true, and the empty set if not. The small sets do so without a branch.
    fn when(self, keep: bool) -> Self;

    fn is_word(choice: Move) -> bool {
        choice.index() < Self::WORD_INDEXES
    }

    #[inline]
    fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Whether the set holds at least two moves, so that there is a real choice.
    #[inline]
    fn has_several(self) -> bool {
        !self.without_first().is_empty()
    }

    #[inline]
    fn contains(self, choice: Move) -> bool {
        !(self & Self::only(choice)).is_empty()
    }

    /// Iterates over the moves, lowest first.
    fn moves(mut self) -> impl Iterator<Item = Move> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let next = self.first();
            self = self.without_first();
            Some(next)
        })
    }

    /// The moves for which `keep` returns true.
    #[inline(always)]
    fn filter(mut self, mut keep: impl FnMut(Move) -> bool) -> Self {
        let mut kept = Self::NONE;
        while !self.is_empty() {
            let rest = self.without_first();
            kept |= (self & !rest).when(keep(self.first()));
            self = rest;
        }
        kept
    }

    /// The moves that tie for the highest `value`.
    #[inline(always)]
    fn highest_by(mut self, value: impl Fn(Move) -> i64) -> Self {
        let (mut best, mut ties) = (i64::MIN, Self::NONE);
        while !self.is_empty() {
            let (rest, value) = (self.without_first(), value(self.first()));
            ties = ties.when(value <= best) | (self & !rest).when(value >= best);
            (self, best) = (rest, best.max(value));
        }
        ties
    }

    /// Picks a move uniformly from a set that is not empty.
    #[inline(always)]
    fn pick(self, rng: &mut Rng) -> Move {
        self.nth(rng.below(self.count()))
    }

    /// Picks uniformly among the set's moves of one index, which is quicker than [`Self::pick`].
    #[inline]
    fn pick_at(self, index: usize, rng: &mut Rng) -> Move {
        Move::pick(index, self.groups_at(index), rng)
    }
}

/// `NTH_BIT[byte][n]` is the place of the byte's nth set bit.
static NTH_BIT: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut position) = (byte, 0);
        while rest != 0 {
            table[byte][position] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            position += 1;
        }
        byte += 1;
    }
    table
};

/// Finds the set bit that has `position` set bits below it (broadword select). The bits of all eight bytes
/// are counted at once to find the right byte, so there is no branch to mispredict.
#[inline(always)]
fn nth_bit(bits: u64, position: u32) -> u32 {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let pairs = bits - ((bits >> 1) & (0x55 * EACH_BYTE));
    let nibbles = (pairs & (0x33 * EACH_BYTE)) + ((pairs >> 2) & (0x33 * EACH_BYTE));
    let running_counts = ((nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)).wrapping_mul(EACH_BYTE);
    let passed = ((u64::from(position) | 0x80) * EACH_BYTE - running_counts) & (0x80 * EACH_BYTE);
    let skipped = passed.count_ones() * 8 % 64;
    let within = position - u32::from((running_counts << 8 >> skipped) as u8);
    skipped + u32::from(NTH_BIT[usize::from((bits >> skipped) as u8)][within as usize % 8])
}

/// Implements `&`, `|`, `!`, `&=` and `|=` for a newtype over an integer.
macro_rules! set_operators {
    ($set:ident) => {
        impl std::ops::BitAnd for $set {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::ops::BitOr for $set {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::Not for $set {
            type Output = Self;

            fn not(self) -> Self {
                Self(!self.0)
            }
        }

        impl std::ops::BitAndAssign for $set {
            fn bitand_assign(&mut self, other: Self) {
                self.0 &= other.0;
            }
        }

        impl std::ops::BitOrAssign for $set {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}
pub(super) use set_operators;

/// Defines a [`MoveSet`] that is stored in one unsigned integer.
macro_rules! move_set {
    ($(#[$doc:meta])* $set:ident($bits:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $set($bits);

        set_operators!($set);

        impl MoveSet for $set {
            const NONE: Self = Self(0);

            fn only(choice: Move) -> Self {
                Self(1 << choice.0)
            }

            fn before(choice: Move) -> Self {
                Self((1 << choice.0) - 1)
            }

            fn of_group(group: usize) -> Self {
                Self((<$bits>::MAX / 0b1111) << group)
            }

            fn of_index(index: usize, groups: u8) -> Self {
                Self(<$bits>::from(groups) << (index * MAX_GROUPS))
            }

            fn groups_at(self, index: usize) -> u8 {
                (self.0 >> (index * MAX_GROUPS)) as u8 & 0b1111
            }

            fn count(self) -> u32 {
                self.0.count_ones()
            }

            fn first(self) -> Move {
                Move(self.0.trailing_zeros() % <$bits>::BITS)
            }

            #[inline]
            fn last(self) -> Move {
                Move((self.0 | 1).ilog2())
            }

            fn without_first(self) -> Self {
                Self(self.0 & self.0.wrapping_sub(1))
            }

            #[inline(always)]
            fn nth(self, position: u32) -> Move {
                let (low, high) = (self.0 as u64, (self.0 as u128 >> 64) as u64);
                match position.checked_sub(low.count_ones()) {
                    Some(beyond) if high != 0 => Move(64 + nth_bit(high, beyond)),
                    _ => Move(nth_bit(low, position)),
                }
            }

            fn when(self, keep: bool) -> Self {
                Self(self.0 & <$bits>::from(keep).wrapping_neg())
            }
        }
    };
}

move_set! {
    /// A set of up to 4 words and moves with indexes from 1 to 15.
    FewMoves(u64)
}
impl FewMoves {
    /// Removes `choice`, which must be in the set, if `condition` is true. There is no branch.
    pub fn remove_if(&mut self, choice: Move, condition: bool) {
        self.0 ^= u64::from(condition) << choice.0;
    }
}

move_set! {
    /// A set of up to 4 words and moves with indexes from 1 to 31.
    ManyMoves(u128)
}

/// A set of up to 32 words and 480 other moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WideMoves([u64; 8]);

impl WideMoves {
    /// The number of word moves that the set has room for.
    pub const WORDS: usize = Self::WORD_INDEXES * MAX_GROUPS;
    /// The number of moves that the set has room for, words included.
    pub const CAPACITY: usize = 512;

    /// The set whose `u64` at position `chunk` is `bits`, and whose other bits are clear.
    fn from_chunk(chunk: usize, bits: u64) -> Self {
        let mut set = Self::NONE;
        set.0[chunk] = bits;
        set
    }

    /// The position of the first `u64` that is not zero, or 0 for an empty set.
    fn first_nonzero_chunk(&self) -> usize {
        self.0.iter().position(|&bits| bits != 0).unwrap_or(0)
    }
}

impl BitAnd for WideMoves {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|chunk| self.0[chunk] & other.0[chunk]))
    }
}

impl BitOr for WideMoves {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|chunk| self.0[chunk] | other.0[chunk]))
    }
}

impl Not for WideMoves {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|bits| !bits))
    }
}

impl BitAndAssign for WideMoves {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for WideMoves {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl MoveSet for WideMoves {
    const NONE: Self = Self([0; _]);
    const WORD_INDEXES: usize = 8;

    fn only(choice: Move) -> Self {
        Self::from_chunk(choice.number() / 64, 1 << (choice.0 % 64))
    }

    fn before(choice: Move) -> Self {
        Self(std::array::from_fn(|chunk| !u64::MAX.unbounded_shl(choice.0.saturating_sub(64 * chunk as u32))))
    }

    fn of_group(group: usize) -> Self {
        Self([FewMoves::of_group(group).0; _])
    }

    fn of_index(index: usize, groups: u8) -> Self {
        Self::from_chunk(index / 16, FewMoves::of_index(index % 16, groups).0)
    }

    fn groups_at(self, index: usize) -> u8 {
        FewMoves(self.0[index / 16]).groups_at(index % 16)
    }

    fn count(self) -> u32 {
        self.0.iter().map(|bits| bits.count_ones()).sum()
    }

    fn first(self) -> Move {
        let chunk = self.first_nonzero_chunk();
        Move(64 * chunk as u32 + FewMoves(self.0[chunk]).first().0)
    }

    #[inline]
    fn last(self) -> Move {
        let chunk = self.0.iter().rposition(|&bits| bits != 0).unwrap_or(0);
        Move(64 * chunk as u32 + FewMoves(self.0[chunk]).last().0)
    }

    fn without_first(mut self) -> Self {
        let chunk = self.first_nonzero_chunk();
        self.0[chunk] = FewMoves(self.0[chunk]).without_first().0;
        self
    }

    fn nth(self, mut position: u32) -> Move {
        for (chunk, bits) in (0..).zip(self.0) {
            match position.checked_sub(bits.count_ones()) {
                Some(beyond) => position = beyond,
                None => return Move(64 * chunk + nth_bit(bits, position)),
            }
        }
        self.last()
    }

    fn when(self, keep: bool) -> Self {
        if keep { self } else { Self::NONE }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nth_agrees_with_walking_the_set() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..2_000 {
            let narrow = FewMoves(rng.bits() & rng.bits());
            let wide = ManyMoves(u128::from(narrow.0) << 64 | u128::from(rng.bits()));
            assert!(narrow.moves().eq((0..narrow.count()).map(|position| narrow.nth(position))));
            assert!(wide.moves().eq((0..wide.count()).map(|position| wide.nth(position))));
            let widest = WideMoves(std::array::from_fn(|_| rng.bits() & rng.bits() & rng.bits()));
            assert!(widest.moves().eq((0..widest.count()).map(|position| widest.nth(position))));
            assert_eq!((widest & WideMoves::before(widest.last())).count(), widest.count() - 1);
        }
    }
}
