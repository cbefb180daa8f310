//! Which cards each seat knows a player to have, even where it has lost track of which pile they are in. In a
//! deck-builder this is what each player has bought.
//!
//! A seat **accounts for** a card from when it knows the card, until the card could have left its holder unseen. It can't tell
//! equal copies apart, so only the number that it accounts for means anything, and not which copies those are.

use super::Position;
use crate::game::Seat;

impl Position {
    /// The cards that `seat` knows to be in one of the piles of `holder`, in an order that it may not be told.
    pub fn held_by(&self, seat: Seat, holder: Seat) -> impl Iterator<Item = usize> + Clone {
        self.cards_of(holder)
            .filter(move |&card| self.cards[card].is_accounted.contains(seat) || self.knows(seat, card))
    }

    fn cards_of(&self, holder: Seat) -> impl Iterator<Item = usize> + Clone {
        self.piles[self.piles_by_seat[holder].clone()].iter().flatten().copied()
    }

    pub(super) fn holder_of(&self, pile: Option<usize>) -> Option<Seat> {
        pile.and_then(|pile| self.access[pile].owner)
    }

    /// Brings the seat's accounts up to date for a card that has moved from the pile `from`, or has been revealed
    /// there. `was_seen` says whether the seat saw the card before.
    #[inline]
    pub(super) fn account_for(&mut self, seat: Seat, card: usize, from: Option<usize>, was_seen: bool) {
        let earlier_holder = self.holder_of(from);
        if self.knows(seat, card) {
            if let Some(holder) =
                earlier_holder.filter(|_| !was_seen && !self.cards[card].is_accounted.contains(seat))
            {
                // The seat must take this card for an equal one that it had lost track of.
                let is_equal = |&other: &usize| self.cards[other].printed == self.cards[card].printed;
                let lost =
                    self.cards_of(holder).filter(is_equal).find(|&other| self.has_lost_track(seat, other));
                if let Some(lost) = lost {
                    self.cards[lost].is_accounted.set(seat, false);
                }
            }
            self.cards[card].is_accounted.set(seat, true);
        } else if was_seen {
            self.cards[card].is_accounted.set(seat, false);
        } else if earlier_holder != self.holder_of(self.cards[card].pile) {
            self.cards[card].is_accounted.set(seat, false);
            // The card that left could be any that the seat had lost track of.
            let others = earlier_holder.into_iter().flat_map(|holder| self.cards_of(holder));
            for lost in others.filter(|&other| self.has_lost_track(seat, other)).collect::<Vec<_>>() {
                self.cards[lost].is_accounted.set(seat, false);
            }
        }
    }

    /// Whether the seat accounts for the card, but doesn't know which pile it is in.
    fn has_lost_track(&self, seat: Seat, card: usize) -> bool {
        self.cards[card].is_accounted.contains(seat) && !self.knows(seat, card)
    }
}
