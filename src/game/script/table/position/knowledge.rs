//! What each seat knows of the cards: those that it sees, and those that it has followed out of sight.
//!
//! The rule is that what a seat remembers must not depend on anything that it can't see. Forgetting counts
//! too: if a seat forgot a card only when a secret die moved it, then still remembering the card would give
//! the die away. So everybody sees *that* a card moves from one pile to another, but where the script *could*
//! have picked the card in secret, the seat forgets the same things whichever card it was.
//!
//! This file holds the memory and the ways to read it. `watching` updates it as cards move.

use std::borrow::Cow;

use super::Position;
use crate::game::{Seat, Seats};

/// What a seat remembers of a card that it can't see.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Memory {
    #[default]
    Nothing,
    /// The seat knows which pile holds the card, but not where in the pile.
    Pile,
    /// The seat knows exactly where the card lies.
    Place,
}

impl Position {
    /// The seats that see the card where it lies.
    #[inline]
    pub(super) fn seats_that_see(&self, card: usize) -> Seats {
        let Some(pile) = self.cards[card].pile.map(|pile| &self.access[pile]) else { return Seats::NONE };
        if self.face_down.is_none_or(|mark| self.marks(card)[mark] == 0) {
            return pile.is_seen_by;
        }
        pile.owner.filter(|&owner| pile.is_seen_by.contains(owner)).map_or(Seats::NONE, Seats::only)
    }

    #[inline]
    pub(super) fn sees(&self, seat: Seat, card: usize) -> bool {
        self.seats_that_see(card).contains(seat)
    }

    /// Whether the seat is sure to see every card that the pile may hold.
    #[inline]
    pub(super) fn sees_all_of(&self, seat: Seat, pile: usize) -> bool {
        self.face_down.is_none() && self.access[pile].is_seen_by.contains(seat)
    }

    pub(super) fn memory(&self, seat: Seat, card: usize) -> Memory {
        self.cards[card].memory[seat]
    }

    pub(super) fn remember(&mut self, seat: Seat, card: usize, memory: Memory) {
        self.cards[card].memory[seat] = memory;
    }

    /// Whether `seat` sees the card, or remembers that it lies in its pile.
    #[inline]
    pub fn knows(&self, seat: Seat, card: usize) -> bool {
        self.memory(seat, card) != Memory::Nothing || self.sees(seat, card)
    }

    /// Whether `seat` sees the card, or remembers just where it lies.
    #[inline]
    pub fn knows_the_place(&self, seat: Seat, card: usize) -> bool {
        self.memory(seat, card) == Memory::Place || self.sees(seat, card)
    }

    /// The cards of a pile that `seat` knows but doesn't see.
    pub(super) fn remembered_in(&self, seat: Seat, pile: usize) -> impl Iterator<Item = usize> {
        let cards = self.piles[pile].iter().copied();
        cards.filter(move |&card| self.memory(seat, card) != Memory::Nothing && !self.sees(seat, card))
    }

    /// Whether `seat` remembers a card in the pile without knowing where.
    pub(super) fn has_lost_the_order(&self, seat: Seat, pile: usize) -> bool {
        self.piles[pile].iter().any(|&card| self.memory(seat, card) == Memory::Pile && !self.sees(seat, card))
    }

    /// A pile in an order that `seat` may be told. The cards that it remembers without their places take the last of
    /// the places that it can't account for, in the catalogue's order.
    pub fn pile_for(&self, seat: Seat, pile: usize) -> Cow<'_, [usize]> {
        let cards = &self.piles[pile];
        if !self.has_lost_the_order(seat, pile) {
            return Cow::Borrowed(cards);
        }
        let mut unplaced: Vec<usize> =
            cards.iter().copied().filter(|&card| !self.knows_the_place(seat, card)).collect();
        unplaced.sort_by_key(|&card| {
            (self.knows(seat, card), self.cards[card].printed, self.marks_for(seat, card))
        });
        let mut unplaced = unplaced.into_iter();
        let at_the_place_of =
            |&card| if self.knows_the_place(seat, card) { Some(card) } else { unplaced.next() };
        cards.iter().filter_map(at_the_place_of).collect()
    }

    /// The cards of a pile that `seat` knows, in an order that it may not be told.
    pub fn known_in(&self, seat: Seat, pile: usize) -> impl Iterator<Item = usize> + Clone {
        let sees_all = self.sees_all_of(seat, pile);
        self.piles[pile].iter().copied().filter(move |&card| sees_all || self.knows(seat, card))
    }

    /// The cards of a pile whose places `seat` knows, from the top. That includes a card for which only one place is left.
    pub fn placed_in(&self, seat: Seat, pile: usize) -> impl DoubleEndedIterator<Item = usize> {
        let cards = self.piles[pile].iter().copied();
        let has_one_free_place =
            cards.clone().filter(|&card| !self.knows_the_place(seat, card)).take(2).count() == 1;
        cards.filter(move |&card| {
            self.knows_the_place(seat, card) || has_one_free_place && self.knows(seat, card)
        })
    }

    /// A card's marks as `seat` last saw them.
    pub fn marks_for(&self, seat: Seat, card: usize) -> &[i32] {
        if self.sees(seat, card) {
            return self.marks(card);
        }
        &self.seen_marks[seat][self.marks_of(card)]
    }

    /// Lets `seat` remember a card's marks as they are now.
    pub(super) fn memorise_marks(&mut self, seat: Seat, card: usize) {
        let range = self.marks_of(card);
        for mark in range {
            self.seen_marks[seat][mark] = self.marks[mark];
        }
    }
}
