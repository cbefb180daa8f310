//! Takes in what a script has done to its piles by itself, with `table.insert`, `table.remove` or an assignment, and works
//! out what each seat still knows. Only the piles before and after are known, and not the steps between.

use super::Position;
use super::knowledge::Memory;
use crate::game::Seat;

/// A pile that is not as the position has it.
pub struct ChangedPile {
    pub pile: usize,
    pub cards: Vec<usize>,
    /// Whether the script replaced the pile's Lua table.
    pub is_a_new_table: bool,
}

/// A script changed the order of cards that a seat remembers, out of its sight and perhaps by a secret.
///
/// This can't be played fairly. Where the secret leaves the order unchanged, nothing can be noticed. So the seat would go on
/// knowing the order in just those games, and could tell the secret from whether it still knew.
pub struct SecretReordering {
    pub pile: usize,
}

impl Position {
    /// Takes in a new order of the same cards in one pile.
    pub fn reorder(&mut self, pile: usize, cards: Vec<usize>) -> Result<(), SecretReordering> {
        let is_in_the_open = |&card: &usize| self.seats_that_see(card).count() == self.table.players;
        if self.has_rolled() || !cards.iter().all(is_in_the_open) {
            return self.rearrange(vec![ChangedPile { pile, cards, is_a_new_table: false }]);
        }
        self.piles[pile] = cards;
        Ok(())
    }

    pub fn rearrange(&mut self, mut changes: Vec<ChangedPile>) -> Result<(), SecretReordering> {
        let earlier: Vec<_> =
            (0..self.cards.len()).map(|card| (self.cards[card].pile, self.seats_that_see(card))).collect();
        for change in &changes {
            let left: Vec<usize> =
                self.piles[change.pile].iter().copied().filter(|card| !change.cards.contains(card)).collect();
            for seat in self.table.seats() {
                self.watch_cards_leave(seat, change.pile, &left);
            }
        }
        // From here on, each change holds its pile's earlier cards.
        for change in &mut changes {
            std::mem::swap(&mut self.piles[change.pile], &mut change.cards);
        }
        self.find_the_cards();
        self.so_far.has_loose_cards |= self.cards.iter().any(|card| card.pile.is_none());
        for ChangedPile { pile, cards: before, is_a_new_table } in changes {
            let has_new_cards = self.piles[pile].iter().any(|card| !before.contains(card));
            let displaced = displaced(&before, &self.piles[pile]);
            for seat in self.table.seats() {
                let may_be_secret = self.may_be_secret(seat, pile);
                if is_a_new_table && may_be_secret
                    || has_new_cards && (self.has_rolled() || self.has_a_pending_secret(seat))
                {
                    self.lose_the_order(seat, pile);
                }
                let is_followed = |&card: &usize| {
                    self.memory(seat, card) == Memory::Place
                        && !self.sees(seat, card)
                        && !self.has_singled_out(seat, card)
                };
                if may_be_secret && displaced.iter().any(is_followed) {
                    return Err(SecretReordering { pile });
                }
                if self.has_rolled() && displaced.iter().any(|&card| self.sees(seat, card)) {
                    self.lose_the_order(seat, pile);
                }
            }
        }
        for (card, (from, saw_it)) in earlier.into_iter().enumerate() {
            if from != self.cards[card].pile {
                for seat in self.table.seats() {
                    self.account_for(seat, card, from, saw_it.contains(seat));
                }
            }
        }
        Ok(())
    }

    fn watch_cards_leave(&mut self, seat: Seat, pile: usize, left: &[usize]) {
        self.interrupt_moves(seat, pile);
        let is_secret = self.may_be_secret(seat, pile) || self.has_lost_the_order(seat, pile);
        if is_secret && left.iter().any(|&card| !self.sees(seat, card) && !self.has_singled_out(seat, card)) {
            for card in self.remembered_in(seat, pile).collect::<Vec<_>>() {
                self.remember(seat, card, Memory::Nothing);
            }
        }
        for &card in left {
            if self.sees(seat, card) {
                self.watch_an_open_card_leave(seat, card);
            }
        }
    }
}

/// The cards that are in both lists, and have other neighbours on both sides. Putting the top card at the bottom shifts
/// every card, but displaces only that one.
fn displaced(before: &[usize], after: &[usize]) -> Vec<usize> {
    let shared = |cards: &[usize], others: &[usize]| -> Vec<usize> {
        cards.iter().copied().filter(|card| others.contains(card)).collect()
    };
    let (before, after) = (shared(before, after), shared(after, before));
    let neighbours = |cards: &[usize], card: usize| {
        let place = cards.iter().position(|&other| other == card).unwrap_or_default();
        [cards.get(place.wrapping_sub(1)).copied(), cards.get(place + 1).copied()]
    };
    let has_moved = |&card: &usize| {
        let (old, new) = (neighbours(&before, card), neighbours(&after, card));
        old[0] != new[0] && old[1] != new[1]
    };
    if before == after { Vec::new() } else { after.iter().copied().filter(has_moved).collect() }
}
