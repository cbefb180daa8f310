//! Where everything lies, and what each seat knows of that.

use super::declaration::Declaration;
use super::keys::setup::Setup;
use crate::game::Seat;

pub struct Position {
    declared: &'static Declaration,
    pub turn: u32,
    /// For one that holds a word, the word's position.
    pub numbers: Vec<i32>,
    /// Positions in `cards`, the top first.
    pub piles: Vec<Vec<usize>>,
    pub cards: Vec<CardCopy>,
    /// Card by card.
    marks: Vec<i32>,
    /// Each seat's real choices in this turn.
    pub choices: [u32; 2],
}

/// One copy.
#[derive(Clone, Copy)]
pub struct CardCopy {
    /// A position in the catalogue.
    pub printed: u16,
    pub pile: Option<usize>,
    pub first_pile: usize,
    /// Each seat can follow it even where it lies out of sight.
    pub is_known: [bool; 2],
    /// It has entered another of that seat's piles.
    pub was_gained: [bool; 2],
    pub was_chosen: [bool; 2],
}

/// A card that has moved. A script may yet turn it face down, so who saw it arrive is settled later.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub card: usize,
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// That seat can't tell which card of its pile it was.
    is_secret: [bool; 2],
}

impl Position {
    pub fn opening(setup: &Setup, decks: &[Vec<u16>; 2]) -> Self {
        let declared = setup.script.declared;
        let (mut piles, mut cards) = (vec![Vec::new(); declared.piles.len()], Vec::new());
        for (printed, pile) in setup.opening_cards(decks) {
            piles[pile].push(cards.len());
            let [is_known, was_gained, was_chosen] = [[false; 2]; 3];
            cards.push(CardCopy {
                printed,
                pile: Some(pile),
                first_pile: pile,
                is_known,
                was_gained,
                was_chosen,
            });
        }
        let marks = cards.iter().flat_map(|_| &declared.marks).map(|(_, start)| *start).collect();
        Self { declared, turn: 0, numbers: setup.numbers.clone(), piles, cards, marks, choices: [0; 2] }
    }

    pub fn marks(&self, card: usize) -> &[i32] {
        &self.marks[card * self.declared.marks.len()..][..self.declared.marks.len()]
    }

    pub fn set_mark(&mut self, card: usize, mark: usize, value: i32) {
        self.marks[card * self.declared.marks.len() + mark] = value;
    }

    fn is_in_sight(&self, seat: Seat, card: usize, pile: Option<usize>) -> bool {
        let is_face_up = || self.declared.face_down.is_none_or(|mark| self.marks(card)[mark] == 0);
        let pile = pile.map(|pile| &self.declared.piles[pile]);
        pile.is_some_and(|pile| pile.is_seen_by(seat) && (pile.owner == Some(seat) || is_face_up()))
    }

    pub fn knows(&self, seat: Seat, card: usize) -> bool {
        self.cards[card].is_known[seat] || self.is_in_sight(seat, card, self.cards[card].pile)
    }

    pub fn known_in(&self, seat: Seat, pile: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.piles[pile].iter().copied().filter(move |&card| self.knows(seat, card))
    }

    /// A list that is no pile is `None`. Unless the card `was_on_top`, a choice may have picked it.
    pub fn move_card(&mut self, card: usize, to: Option<usize>, was_on_top: bool) -> Arrival {
        let from = self.cards[card].pile;
        let is_secret = Seat::BOTH.map(|seat| {
            let was_in_sight = self.is_in_sight(seat, card, from);
            self.cards[card].is_known[seat] |= was_in_sight;
            let had_others = from.is_some_and(|from| self.piles[from].len() > 1);
            !was_in_sight && !was_on_top && had_others && self.choices[seat.other()] > 0
        });
        from.into_iter().for_each(|from| self.piles[from].retain(|&other| other != card));
        to.into_iter().for_each(|to| self.piles[to].push(card));
        self.put(card, to);
        Arrival { card, from, to, is_secret }
    }

    /// Returns which seats know the card now.
    pub fn settle(&mut self, Arrival { card, from, to, is_secret }: Arrival) -> [bool; 2] {
        Seat::BOTH.map(|seat| {
            if self.is_in_sight(seat, card, to) {
                self.cards[card].is_known[seat] = true;
            } else if is_secret[seat] {
                let left = from.map_or(&[][..], |from| &self.piles[from]);
                left.iter().chain([&card]).for_each(|&card| self.cards[card].is_known[seat] = false);
            }
            self.cards[card].is_known[seat]
        })
    }

    pub fn lose_track_of(&mut self, card: usize) {
        self.cards[card].is_known = [false; 2];
    }

    /// For a pile that the script has changed by itself. Unless cards were only added, they may have been mixed.
    pub fn rearrange(&mut self, pile: usize, cards: &[usize]) {
        let before = std::mem::replace(&mut self.piles[pile], cards.to_vec());
        let mut now = cards.iter();
        if !before.iter().all(|card| now.any(|other| other == card)) {
            before.into_iter().for_each(|card| self.lose_track_of(card));
        }
    }

    /// After [`Self::rearrange`]. A card that is in two piles lies in the more open one.
    pub fn find_the_cards(&mut self) {
        self.cards.iter_mut().for_each(|card| card.pile = None);
        let piles = &self.declared.piles;
        for pile in 0..piles.len() {
            for place in 0..self.piles[pile].len() {
                let card = self.piles[pile][place];
                if self.cards[card].pile.is_none_or(|other| piles[other].sight < piles[pile].sight) {
                    self.put(card, Some(pile));
                }
            }
        }
    }

    fn put(&mut self, card: usize, pile: Option<usize>) {
        let card = &mut self.cards[card];
        card.pile = pile;
        let gainer =
            pile.filter(|&pile| pile != card.first_pile).and_then(|it| self.declared.piles[it].owner);
        gainer.into_iter().for_each(|seat| card.was_gained[seat] = true);
    }
}
