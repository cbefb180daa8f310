//! The options of one `choose`, as moves.

use super::position::Position;
use crate::game::{Move, MoveSet, Seat, WideMoves};

#[derive(Default)]
pub struct Question {
    pub seat: Seat,
    pub decision: usize,
    /// Where the player knows that card.
    pub about: Option<usize>,
    pub legal: WideMoves,
    /// The moves after the words.
    pub offers: Vec<OfferedMove>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OfferedMove {
    Word(usize),
    Number(i32),
    /// It stands for its equals too.
    Card(usize),
    /// All the cards on offer that the player can't see in this pile.
    Unseen(usize),
}

pub const MAX_OFFERS: usize = WideMoves::ALL - WideMoves::WORDS;

impl Question {
    /// `None` where they come to too many moves. `options` has no [`OfferedMove::Unseen`].
    pub fn fill(
        &mut self,
        (seat, decision): (Seat, usize),
        options: &[OfferedMove],
        about: Option<usize>,
        position: &Position,
    ) -> Option<()> {
        (self.seat, self.decision, self.legal) = (seat, decision, WideMoves::NONE);
        self.about = about.filter(|&card| hiding_place(position, seat, card).is_none());
        self.offers.clear();
        for &option in options {
            let offer = match option {
                OfferedMove::Word(word) => {
                    self.legal |= WideMoves::only(Move::word(word));
                    continue;
                }
                OfferedMove::Card(card) => {
                    hiding_place(position, seat, card).map_or(option, OfferedMove::Unseen)
                }
                _ => option,
            };
            if !self.offers.iter().any(|&earlier| are_one_move(earlier, offer, position)) {
                (self.offers.len() < MAX_OFFERS).then_some(())?;
                self.legal |= WideMoves::only(Move::word(WideMoves::WORDS + self.offers.len()));
                self.offers.push(offer);
            }
        }
        Some(())
    }

    pub fn offer(&self, choice: Move) -> OfferedMove {
        let after_the_words = choice.number().checked_sub(WideMoves::WORDS);
        after_the_words.map_or(OfferedMove::Word(choice.number()), |place| self.offers[place])
    }
}

/// A card in no pile is one that the script holds out to the player.
pub fn hiding_place(position: &Position, seat: Seat, card: usize) -> Option<usize> {
    position.cards[card].pile.filter(|_| !position.knows(seat, card))
}

fn are_one_move(one: OfferedMove, other: OfferedMove, position: &Position) -> bool {
    let (OfferedMove::Card(one), OfferedMove::Card(other)) = (one, other) else { return one == other };
    let [first, second] = [one, other].map(|card| &position.cards[card]);
    (first.printed, first.pile) == (second.printed, second.pile)
        && position.marks(one) == position.marks(other)
}
