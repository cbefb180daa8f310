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
use crate::game::Seat;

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
    /// Whether `seat` sees the card where it lies.
    pub(super) fn sees(&self, seat: Seat, card: usize) -> bool {
        let is_face_up = || self.face_down.is_none_or(|mark| self.marks(card)[mark] == 0);
        let pile = self.cards[card].pile.map(|pile| &self.access[pile]);
        pile.is_some_and(|pile| pile.is_seen_by[seat] && (pile.owner == Some(seat) || is_face_up()))
    }

    pub(super) fn memory(&self, seat: Seat, card: usize) -> Memory {
        self.cards[card].memory[seat]
    }

    pub(super) fn remember(&mut self, seat: Seat, card: usize, memory: Memory) {
        self.cards[card].memory[seat] = memory;
        self.has_lost_an_order |= memory == Memory::Pile;
    }

    /// Whether `seat` sees the card, or remembers that it lies in its pile.
    pub fn knows(&self, seat: Seat, card: usize) -> bool {
        self.memory(seat, card) != Memory::Nothing || self.sees(seat, card)
    }

    fn knows_the_place(&self, seat: Seat, card: usize) -> bool {
        self.memory(seat, card) == Memory::Place || self.sees(seat, card)
    }

    /// The cards of a pile that `seat` knows but doesn't see.
    pub(super) fn remembered_in(&self, seat: Seat, pile: usize) -> impl Iterator<Item = usize> {
        let cards = self.piles[pile].iter().copied();
        cards.filter(move |&card| self.memory(seat, card) != Memory::Nothing && !self.sees(seat, card))
    }

    /// Whether `seat` remembers a card in the pile without knowing where.
    pub(super) fn has_lost_the_order(&self, seat: Seat, pile: usize) -> bool {
        self.has_lost_an_order
            && self.remembered_in(seat, pile).any(|card| self.memory(seat, card) == Memory::Pile)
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

    /// The cards of a pile that `seat` knows, in the order of [`Self::pile_for`].
    pub fn known_in(&self, seat: Seat, pile: usize) -> impl Iterator<Item = usize> + Clone {
        let cards = self.pile_for(seat, pile);
        (0..cards.len()).map(move |place| cards[place]).filter(move |&card| self.knows(seat, card))
    }

    /// The cards of a pile whose places `seat` knows, from the top. That includes a card for which only one place is left.
    pub fn placed_in(&self, seat: Seat, pile: usize) -> impl DoubleEndedIterator<Item = usize> {
        let cards = self.piles[pile].iter().copied();
        let has_one_free_place = self.has_lost_an_order
            && cards.clone().filter(|&card| !self.knows_the_place(seat, card)).count() == 1;
        cards.filter(move |&card| {
            self.knows_the_place(seat, card) || has_one_free_place && self.knows(seat, card)
        })
    }

    /// A card's marks as `seat` last saw them.
    pub fn marks_for(&self, seat: Seat, card: usize) -> &[i32] {
        if self.sees(seat, card) {
            return self.marks(card);
        }
        &self.seen_marks[seat][card * self.marks_per_card..][..self.marks_per_card]
    }

    /// Lets `seat` remember a card's marks as they are now.
    pub(super) fn memorise_marks(&mut self, seat: Seat, card: usize) {
        let range = card * self.marks_per_card..(card + 1) * self.marks_per_card;
        self.seen_marks[seat][range.clone()].copy_from_slice(&self.marks[range]);
    }
}
