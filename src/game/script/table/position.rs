//! Where everything in a script's game lies: the numbers, the piles, and each card's marks.
//!
//! The referee keeps a [`Position`] in step with the script's Lua tables, and strategies read only the
//! position. What each seat knows of the cards is worked out in [`knowledge`].

mod knowledge;
mod rearranging;
#[cfg(test)]
mod tests;
mod watching;

use super::setup::Setup;
use crate::game::Seat;
use crate::game::script::declaration::parts::Part;
use knowledge::Memory;
pub use rearranging::{ChangedPile, SecretReordering};
pub use watching::Arrival;
use watching::Secrets;

/// The whole state of the table, secrets included. A card is an index into `cards`, and a pile an index into
/// `piles`.
pub struct Position {
    /// Who owns and who sees each pile. This and the next two fields are copied from the declaration, so that
    /// a position needs no share in the script.
    access: Vec<PileAccess>,
    marks_per_card: usize,
    /// Which mark turns a card face down, if the script has one.
    face_down: Option<usize>,
    pub turn: u32,
    /// The value of each declared number. A number that holds a word has that word's index.
    pub numbers: Vec<i32>,
    /// The cards of each declared pile, the top first.
    pub piles: Vec<Vec<usize>>,
    pub cards: Vec<CardCopy>,
    /// Every mark of the first card, then every mark of the second, and so on.
    marks: Vec<i32>,
    /// How many choices with several options each seat has made in this turn.
    pub choices: [u32; 2],
    /// For each seat, the marks as they were when it last saw each card.
    seen_marks: [Vec<i32>; 2],
    secrets: [Secrets; 2],
    /// Whether a die has been rolled since the last question.
    has_rolled: bool,
    /// Whether a seat has lost the order of any pile in this game. Most games never need to look for that.
    has_lost_an_order: bool,
    /// Whether any card has been outside every pile in this game.
    has_loose_cards: bool,
    /// Whether a card lay in two places when the piles were last read from the script.
    may_hold_a_card_twice: bool,
}

/// Whose a pile is, and who sees its cards.
struct PileAccess {
    owner: Option<Seat>,
    is_seen_by: [bool; 2],
}

impl PileAccess {
    fn of(pile: &Part) -> Self {
        Self { owner: pile.owner, is_seen_by: Seat::BOTH.map(|seat| pile.is_seen_by(seat)) }
    }
}

/// One physical copy of a card.
#[derive(Clone, Copy)]
pub struct CardCopy {
    /// Which card of the catalogue it is.
    pub printed: u16,
    /// `None` while the script holds the card outside every pile.
    pub pile: Option<usize>,
    /// The pile that it started the game in.
    pub first_pile: usize,
    /// For each seat, whether the card has entered one of that seat's piles other than its first pile.
    pub was_gained: [bool; 2],
    /// For each seat, whether that seat has picked the card in any choice.
    pub was_chosen: [bool; 2],
    memory: [Memory; 2],
}

impl Position {
    /// The position before `play` is called, with these decks dealt.
    pub fn opening(setup: &Setup, decks: &[Vec<u16>; 2]) -> Self {
        let declared = &setup.script.declared;
        let mut piles = vec![Vec::new(); declared.piles.len()];
        let mut cards = Vec::new();
        for (printed, pile) in setup.opening_cards(decks) {
            piles[pile].push(cards.len());
            cards.push(CardCopy {
                printed,
                pile: Some(pile),
                first_pile: pile,
                was_gained: [false; 2],
                was_chosen: [false; 2],
                memory: [Memory::Nothing; 2],
            });
        }
        let marks: Vec<i32> = cards.iter().flat_map(|_| &declared.marks).map(|(_, start)| *start).collect();
        Self {
            access: declared.piles.iter().map(PileAccess::of).collect(),
            marks_per_card: declared.marks.len(),
            face_down: declared.face_down,
            turn: 0,
            numbers: setup.numbers.clone(),
            seen_marks: [marks.clone(), marks.clone()],
            marks,
            piles,
            cards,
            choices: [0; 2],
            secrets: Default::default(),
            has_rolled: false,
            has_lost_an_order: false,
            has_loose_cards: false,
            may_hold_a_card_twice: false,
        }
    }

    pub fn marks(&self, card: usize) -> &[i32] {
        &self.marks[card * self.marks_per_card..][..self.marks_per_card]
    }

    pub fn set_mark(&mut self, card: usize, mark: usize, value: i32) {
        let index = card * self.marks_per_card + mark;
        if self.face_down == Some(mark) && self.marks[index] != value {
            for seat in Seat::BOTH {
                if self.sees(seat, card) {
                    self.memorise_marks(seat, card);
                }
                // Everybody sees which way up a card lies.
                self.seen_marks[seat][index] = value;
            }
        }
        self.marks[index] = value;
    }

    /// Moves a card to the end of a pile, or with `None` out of every pile. `is_a_draw` says that it was
    /// taken from the top, and not picked by the script. Pass the result to [`Self::settle`].
    pub fn move_card(&mut self, card: usize, to: Option<usize>, is_a_draw: bool) -> Arrival {
        let arrival = self.watch_departure(card, to, is_a_draw);
        if let Some(from) = arrival.from {
            self.piles[from].retain(|&other| other != card);
        }
        if let Some(to) = to {
            self.piles[to].push(card);
        }
        self.put(card, to);
        arrival
    }

    /// Works out each card's pile from the piles' cards. Between two choices a card may lie in two piles, as
    /// it does halfway through `deck = discard; discard = {}`; it then counts as lying in the first.
    fn find_the_cards(&mut self) {
        for card in &mut self.cards {
            card.pile = None;
        }
        self.may_hold_a_card_twice = false;
        for pile in 0..self.piles.len() {
            for place in 0..self.piles[pile].len() {
                let card = self.piles[pile][place];
                match self.cards[card].pile {
                    None => self.put(card, Some(pile)),
                    Some(_) => self.may_hold_a_card_twice = true,
                }
            }
        }
    }

    /// A card that lies in two places, with both its piles. They are the same pile if it holds the card
    /// twice.
    pub fn card_in_two_places(&mut self) -> Option<(usize, [usize; 2])> {
        if !self.may_hold_a_card_twice {
            return None;
        }
        self.find_the_cards();
        let mut first_pile = vec![None; self.cards.len()];
        for (pile, cards) in self.piles.iter().enumerate() {
            for &card in cards {
                if let Some(other) = first_pile[card].replace(pile) {
                    return Some((card, [other, pile]));
                }
            }
        }
        None
    }

    fn put(&mut self, card: usize, pile: Option<usize>) {
        let card = &mut self.cards[card];
        card.pile = pile;
        let other_pile = pile.filter(|&pile| pile != card.first_pile);
        if let Some(seat) = other_pile.and_then(|pile| self.access[pile].owner) {
            card.was_gained[seat] = true;
        }
    }
}
