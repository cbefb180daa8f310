//! The options of one `choose`, as the moves that a strategy picks from. A decision's words are the first
//! moves, and the numbers and cards on offer follow them.

use super::position::Position;
use crate::game::{Move, MoveSet, Seat, WideMoves};

/// One choice that a player is asked to make.
#[derive(Default)]
pub struct Question {
    pub seat: Seat,
    pub decision: usize,
    /// The card that the question is about, if there is one and the player knows it.
    pub about: Option<usize>,
    pub legal: WideMoves,
    /// What each move after the words stands for.
    pub offers: Vec<OfferedMove>,
}

/// What one move of a question stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum OfferedMove {
    /// A position among the decision's words.
    Word(usize),
    Number(i32),
    /// This card, and every equal copy in the same pile.
    Card(usize),
    Player(Seat),
    /// All the cards on offer in this pile that the player can't pick out, because it doesn't know where each lies.
    Unseen(usize),
}

impl OfferedMove {
    pub fn card(self) -> Option<usize> {
        if let Self::Card(card) = self { Some(card) } else { None }
    }

    pub fn player(self) -> Option<Seat> {
        if let Self::Player(seat) = self { Some(seat) } else { None }
    }

    pub fn number(self) -> Option<i32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

/// The most numbers, cards and players that one question can offer.
pub const MAX_OFFERS: usize = WideMoves::CAPACITY - WideMoves::WORDS;

impl Question {
    /// Overwrites this question with a new one, in which options that the player can't tell apart are one
    /// move. Returns `None` if there are too many moves. `options` holds no [`OfferedMove::Unseen`].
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
        // A card can't repeat an earlier option unless its bit is set here, which spares most of the search.
        let mut cards_so_far = 0_u64;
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
            let bit = offer.card().map_or(1, |card| 1 << (position.cards[card].printed % 64));
            let may_repeat = cards_so_far & bit != 0;
            cards_so_far |= bit;
            if !may_repeat || !self.offers.iter().any(|&earlier| are_one_move(earlier, offer, seat, position))
            {
                if self.offers.len() == MAX_OFFERS {
                    return None;
                }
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

/// The pile that a card lies in, if `seat` can't tell which card it is. A card in no pile is one that the script
/// holds out to the player.
pub fn hiding_place(position: &Position, seat: Seat, card: usize) -> Option<usize> {
    position.cards[card].pile.filter(|_| !position.knows_the_place(seat, card))
}

fn are_one_move(one: OfferedMove, other: OfferedMove, seat: Seat, position: &Position) -> bool {
    let (OfferedMove::Card(one), OfferedMove::Card(other)) = (one, other) else { return one == other };
    let [first, second] = [one, other].map(|card| &position.cards[card]);
    (first.printed, first.pile) == (second.printed, second.pile)
        && position.marks_for(seat, one).iter().eq(position.marks_for(seat, other))
}
