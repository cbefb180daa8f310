//! Facts: the named numbers, such as `my.psyche.count`, that strategies can read from a position.
//!
//! A game lists its names as [`FactEntry`]s, which priority lists are compiled against, and evaluates them
//! through [`Readable`].

use std::convert::Infallible;

use super::{Game, MAX_GROUPS, Move, MoveSet, MoveValues, Seat};
use crate::expression::FactReference;

/// A name that the lines of a priority list may use. `F` is the game's type of fact.
pub struct FactEntry<F> {
    pub name: String,
    pub meaning: FactMeaning<F>,
    /// Whether the name is true or false, rather than a number.
    pub is_condition: bool,
    /// The decisions in which the name may be used, with one bit for each decision.
    pub decisions: u32,
}

impl<F> FactEntry<F> {
    pub fn is_known_in(&self, decision: usize) -> bool {
        self.decisions >> decision & 1 == 1
    }
}

/// What a name in a priority list stands for.
#[derive(Clone)]
pub enum FactMeaning<F> {
    Constant(i64),
    /// The index of the move that is being tested.
    Index,
    /// The group of the move that is being tested.
    Group,
    /// A fact that is read from the position.
    Read(FactReference<F>),
}

/// A game's type of fact. Every item other than [`Self::value`] is an optimization, and must agree with it.
pub trait Readable<G: Game>: Copy + PartialEq + Send + Sync {
    /// The fact, if any, that is so slow to compute that a strategy should get it once for all moves, with
    /// [`Self::by_move`].
    const COSTLY: Option<Self> = None;
    /// How to summarize a position so that a strategy can cache its choices, if the game has a way.
    const DIGEST: Option<Digest<G>> = None;

    /// The fact's value as `seat` knows it. `tested` matters only to a fact that differs between moves.
    fn value(self, setup: &G::Setup, state: &G::State, seat: Seat, tested: Move) -> i64;

    /// The value for each group of moves, of a fact that is the same within a group. Only the entries of
    /// groups that have a legal move are meaningful.
    fn by_group(self, setup: &G::Setup, state: &G::State, seat: Seat) -> [i64; MAX_GROUPS];

    /// Writes the value of the [`Self::COSTLY`] fact for each of `moves` to `into`.
    fn by_move(self, setup: &G::Setup, state: &G::State, seat: Seat, moves: G::Moves, into: &mut MoveValues) {
        for tested in moves.moves() {
            into[tested] = self.value(setup, state, seat, tested) as i32;
        }
    }
}

/// A summary of a position in 64 bits that determines the legal moves and every fact. A priority list uses
/// the digest as the key of a cache of its choices.
pub struct Digest<G: Game> {
    /// Whether, in this setup, the digest determines every question, and each question's moves all have one
    /// index.
    pub is_usable: fn(&G::Setup) -> bool,
    /// The bits of the digest that matter to a strategy that reads only these facts.
    pub mask: fn(&[G::Fact]) -> u64,
    /// Computes the digest for a seat, keeping only the bits in the given mask.
    pub bits: fn(&G::State, Seat, u64) -> u64,
}

/// The type of fact for a game that has no facts.
impl<G: Game> Readable<G> for Infallible {
    fn value(self, _: &G::Setup, _: &G::State, _: Seat, _: Move) -> i64 {
        match self {}
    }

    fn by_group(self, _: &G::Setup, _: &G::State, _: Seat) -> [i64; MAX_GROUPS] {
        match self {}
    }
}
