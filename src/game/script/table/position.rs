//! Where everything in a script's game lies: the numbers, the piles, and each card's marks.
//!
//! The referee keeps a [`Position`] in step with the script's Lua tables, and strategies read only the
//! position. What each seat knows of the cards is worked out in [`knowledge`].

mod holdings;
mod knowledge;
mod rearranging;
#[cfg(test)]
mod tests;
mod watching;

use std::ops::Range;

use super::history::History;
use super::setup::{Opening, Setup};
use crate::game::{BySeat, Seat, Seats, TableShape};
use knowledge::Memory;
pub use rearranging::{ChangedPile, SecretReordering};
pub use watching::Arrival;
use watching::Secrets;

/// The whole state of the table, secrets included. A card is an index into `cards`, and a pile an index into
/// `piles`.
#[derive(Default)]
pub struct Position {
    /// This and the next four fields are copied from the setup, so that a position needs no share in the script.
    table: TableShape,
    access: Vec<PileAccess>,
    piles_by_seat: BySeat<Range<usize>>,
    /// The value that each mark starts at.
    first_marks: Vec<i32>,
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
    pub choices: BySeat<u32>,
    pub history: History,
    /// For each seat, the marks as they were when it last saw each card.
    seen_marks: BySeat<Vec<i32>>,
    secrets: BySeat<Secrets>,
    so_far: SoFar,
}

/// What has happened in the game so far. Most of these spare most games some work.
#[derive(Default)]
struct SoFar {
    /// Whether a die has been rolled since the last question.
    has_rolled: bool,
    /// Whether there has been any die or question.
    has_had_a_secret: bool,
    has_shuffled: bool,
    /// Whether any card has been outside every pile.
    has_loose_cards: bool,
    /// Whether a player has got a card that was not its own.
    has_changed_hands: bool,
    /// Whether a card lay in two places when the piles were last read from the script.
    may_hold_a_card_twice: bool,
}

/// Whose a pile is, and who sees its cards.
struct PileAccess {
    owner: Option<Seat>,
    is_seen_by: Seats,
}

/// One physical copy of a card.
#[derive(Clone, Copy, Default)]
pub struct CardCopy {
    /// Which card of the catalogue it is.
    pub printed: u16,
    /// `None` while the script holds the card outside every pile.
    pub pile: Option<usize>,
    /// The pile that it started the game in. `None` for a card that the script has created.
    pub first_pile: Option<usize>,
    pub origin: Origin,
    /// The seats that have picked the card in any choice.
    pub was_chosen: Seats,
    /// The seats that know which player has the card. See `holdings`.
    is_accounted: Seats,
    memory: BySeat<Memory>,
}

/// Whether a card has been shuffled in the pile that it started in, and how it first left that pile.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Unshuffled,
    Shuffled,
    LeftUnshuffled,
    /// After a shuffle, the card went straight to a pile of this seat, and nobody had chosen it.
    DrawnBy(Seat),
    /// After a shuffle, the card left in any other way.
    LeftShuffled,
}

impl CardCopy {
    /// Notes that the card lies outside the pile that it started in. `holder` is the seat that has it.
    #[inline]
    fn note_departure(&mut self, holder: Option<Seat>) {
        self.origin = match (self.origin, holder) {
            (Origin::Unshuffled, _) => Origin::LeftUnshuffled,
            (Origin::Shuffled, Some(seat)) if self.was_chosen == Seats::NONE => Origin::DrawnBy(seat),
            (Origin::Shuffled, _) => Origin::LeftShuffled,
            (origin, _) => origin,
        };
    }
}

impl Position {
    /// The position before `play` is called.
    pub fn new(setup: &Setup, opening: &Opening) -> Self {
        let (declared, table) = (&setup.script.declared, setup.rules.table);
        let access = declared.piles.at(table).iter().map(|pile| PileAccess {
            owner: pile.owner,
            is_seen_by: table.seats().filter(|&seat| pile.is_seen_by(seat)).collect(),
        });
        let mut position = Self {
            table,
            piles: vec![Vec::new(); access.len()],
            access: access.collect(),
            piles_by_seat: Seat::ALL.map(|seat| declared.piles.of(Some(seat))),
            first_marks: declared.marks.iter().map(|(_, start)| *start).collect(),
            face_down: declared.face_down,
            ..Self::default()
        };
        position.reset(setup, opening);
        position
    }

    /// Goes back to the position before `play` is called, for another game of the same setup.
    pub fn reset(&mut self, setup: &Setup, opening: &Opening) {
        (self.turn, self.choices, self.so_far) = Default::default();
        self.numbers.clear();
        self.numbers.extend(setup.script.declared.numbers.owned_by(None).iter().map(|number| number.start));
        self.piles.iter_mut().for_each(Vec::clear);
        self.cards.clear();
        self.history.clear();
        setup.for_each_opening_card(opening, |printed, pile| {
            let PileAccess { owner, is_seen_by } = self.access[pile];
            let mut card = CardCopy {
                printed,
                pile: Some(pile),
                first_pile: Some(pile),
                is_accounted: is_seen_by,
                ..CardCopy::default()
            };
            // A player knows which cards it starts with.
            if let Some(owner) = owner.filter(|&owner| !is_seen_by.contains(owner)) {
                card.memory[owner] = Memory::Pile;
                card.is_accounted.set(owner, true);
            }
            self.piles[pile].push(self.cards.len());
            self.cards.push(card);
        });
        self.marks.clear();
        self.marks.extend(self.first_marks.iter().cycle().take(self.cards.len() * self.first_marks.len()));
        for seat in self.table.seats() {
            self.numbers.extend(&setup.sides[opening.sides[seat]].numbers);
            self.seen_marks[seat].clone_from(&self.marks);
            self.secrets[seat] = Secrets::default();
        }
    }

    pub fn begin_turn(&mut self) {
        self.turn += 1;
        self.choices = BySeat::default();
        let turns = self.turns_remembered();
        self.history.note_turn(&self.numbers, turns);
    }

    /// How many turns a player recalls, counting this one: a whole round, and at least two earlier turns.
    pub fn turns_remembered(&self) -> usize {
        self.table.players.max(2) + 1
    }

    /// Whether a player has got a card that was not its own.
    pub fn has_changed_hands(&self) -> bool {
        self.so_far.has_changed_hands
    }

    /// Adds a new copy of a card at the end of a pile, or with `None` outside every pile. Pass the result to
    /// [`Self::settle`].
    pub fn create(&mut self, setup: &Setup, printed: u16, to: Option<usize>) -> Arrival {
        let card = self.cards.len();
        self.cards.push(CardCopy { printed, ..CardCopy::default() });
        self.marks.extend(&self.first_marks);
        for seat in self.table.seats() {
            self.seen_marks[seat].extend(&self.first_marks);
        }
        self.watch_creation(card, to, setup.script.declared.code.syntax().creates_only_by_literal);
        Arrival { is_new: true, ..self.move_card(card, to, false) }
    }

    #[inline]
    pub fn marks(&self, card: usize) -> &[i32] {
        &self.marks[self.marks_of(card)]
    }

    /// Where a card's marks are in `marks` and in `seen_marks`.
    #[inline]
    fn marks_of(&self, card: usize) -> Range<usize> {
        card * self.first_marks.len()..(card + 1) * self.first_marks.len()
    }

    pub fn set_mark(&mut self, card: usize, mark: usize, value: i32) {
        let index = self.marks_of(card).start + mark;
        if self.face_down != Some(mark) || self.marks[index] == value {
            self.marks[index] = value;
            return;
        }
        let saw_it = self.seats_that_see(card);
        for seat in self.table.seats() {
            if saw_it.contains(seat) {
                self.memorise_marks(seat, card);
            }
            // Everybody sees which way up a card lies.
            self.seen_marks[seat][index] = value;
        }
        self.marks[index] = value;
        for seat in self.seats_that_see(card).iter().filter(|&seat| !saw_it.contains(seat)) {
            self.watch_a_reveal(seat, card);
        }
    }

    /// Moves a card to the end of a pile, or with `None` out of every pile. `is_a_draw` says that it was
    /// taken from the top, and not picked by the script. Pass the result to [`Self::settle`].
    #[inline]
    pub fn move_card(&mut self, card: usize, to: Option<usize>, is_a_draw: bool) -> Arrival {
        let arrival = self.watch_departure(card, to, is_a_draw);
        if let Some(from) = arrival.from.map(|from| &mut self.piles[from])
            && let Some(place) = from.iter().position(|&other| other == card)
        {
            from.remove(place);
        }
        if let Some(to) = to {
            self.piles[to].push(card);
        }
        self.put(card, to);
        self.watch_a_pile_empty(arrival);
        arrival
    }

    /// Works out each card's pile from the piles' cards. Between two choices a card may lie in two piles, as
    /// it does halfway through `deck = discard; discard = {}`; it then counts as lying in the first.
    fn find_the_cards(&mut self) {
        for card in &mut self.cards {
            card.pile = None;
        }
        self.so_far.may_hold_a_card_twice = false;
        for pile in 0..self.piles.len() {
            for place in 0..self.piles[pile].len() {
                let card = self.piles[pile][place];
                match self.cards[card].pile {
                    None => self.put(card, Some(pile)),
                    Some(_) => self.so_far.may_hold_a_card_twice = true,
                }
            }
        }
        for card in self.cards.iter_mut().filter(|card| card.pile.is_none()) {
            card.note_departure(None);
        }
    }

    /// A card that lies in two places, with both its piles. They are the same pile if it holds the card
    /// twice.
    pub fn card_in_two_places(&mut self) -> Option<(usize, [usize; 2])> {
        if !self.so_far.may_hold_a_card_twice {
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

    #[inline]
    fn put(&mut self, card: usize, pile: Option<usize>) {
        let first_pile = self.cards[card].first_pile;
        self.cards[card].pile = pile;
        if pile != first_pile {
            let holder = self.holder_of(pile);
            self.cards[card].note_departure(holder);
            self.so_far.has_changed_hands |= holder.is_some() && self.holder_of(first_pile) != holder;
        }
    }
}
