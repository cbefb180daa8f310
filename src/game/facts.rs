//! What strategies can know of a position.

use std::convert::Infallible;

use super::{Game, MOST_GROUPS, Move, MoveSet, MoveValues, Seat};
use crate::expression::Reading;

/// A name that strategy lines may use.
pub struct FactEntry<F> {
    pub name: String,
    pub meaning: Meaning<F>,
    pub is_condition: bool,
    /// The decisions that can know it, as bits.
    pub decisions: u32,
}

impl<F> FactEntry<F> {
    pub fn is_known_in(&self, decision: usize) -> bool {
        self.decisions >> decision & 1 == 1
    }
}

#[derive(Clone)]
pub enum Meaning<F> {
    Constant(i64),
    /// The index or the group of the move under test.
    Index,
    Group,
    Read(Reading<F>),
}

/// A game's type of fact. All but [`Self::value`] is there to save time, and must agree with it.
pub trait Readable<G: Game>: Copy + PartialEq + Send + Sync {
    /// One that is so slow to work out that a strategy should ask for it once, for all its moves.
    const COSTLY: Option<Self> = None;
    const DIGEST: Option<Digest<G>> = None;

    /// As `seat` knows it. `tested` matters only to a fact that varies.
    fn value(self, setup: &G::Setup, state: &G::State, seat: Seat, tested: Move) -> i64;

    /// Of one that doesn't vary within a group, for each group that has a legal move.
    fn by_group(self, setup: &G::Setup, state: &G::State, seat: Seat) -> [i64; MOST_GROUPS];

    /// Of the costly one.
    fn by_move(self, setup: &G::Setup, state: &G::State, seat: Seat, moves: G::Moves, into: &mut MoveValues) {
        moves.moves().for_each(|tested| into[tested] = self.value(setup, state, seat, tested) as i32);
    }
}

/// A few bits that settle the legal moves and every fact, for a strategy to remember its answers by.
pub struct Digest<G: Game> {
    /// Whether every question is that simple, and its moves all have one index.
    pub applies: fn(&G::Setup) -> bool,
    /// The bits that matter to a strategy that reads only these facts.
    pub mask: fn(&[G::Fact]) -> u64,
    /// Those of the bits that are in a mask.
    pub bits: fn(&G::State, Seat, u64) -> u64,
}

/// For a game with no facts.
impl<G: Game> Readable<G> for Infallible {
    fn value(self, _: &G::Setup, _: &G::State, _: Seat, _: Move) -> i64 {
        match self {}
    }

    fn by_group(self, _: &G::Setup, _: &G::State, _: Seat) -> [i64; MOST_GROUPS] {
        match self {}
    }
}
