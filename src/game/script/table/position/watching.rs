//! Updates each seat's memory as the game goes on: at dice, questions and shuffles, and as cards move.
//! `knowledge` has the rule that all of this keeps to.

use super::Position;
use super::knowledge::Memory;
use crate::game::Seat;

/// What has lately happened out of one seat's sight.
#[derive(Default)]
pub struct Secrets {
    /// A die or the other seat's choice has come since this seat last chose or was shown a card.
    is_pending: bool,
    /// Since the last question, a die or a shuffle may have mixed the cards that this seat sees. Open cards are mixed
    /// face down, so the seat can't name one that goes out of sight.
    doubts_open_cards: bool,
    /// The cards that went out of sight in that way. At the next question the seat sees which are missing.
    doubtful: Vec<Arrival>,
    /// Whether the doubtful cards have moved on or been mixed with others, so that the missing ones could be anywhere.
    has_lost_the_doubtful: bool,
    /// The cards out of sight that the seat has just picked or been shown. It knows when these move.
    singled_out: Vec<usize>,
    handover: Option<Handover>,
}

/// An unbroken series of secret moves from one pile to another. If it empties the first pile, the seat knows again where
/// the cards are that it forgot on the way.
struct Handover {
    piles: [Option<usize>; 2],
    forgotten: Vec<usize>,
}

/// A card that has just moved. The script may yet turn it face down, so who saw it arrive is settled later.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub card: usize,
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// For each seat, whether it can't tell which card of a pile out of its sight was taken.
    is_secret: [bool; 2],
    emptied_its_pile: bool,
}

impl Position {
    /// Whether a die has been rolled since the last question.
    pub fn has_rolled(&self) -> bool {
        self.has_rolled
    }

    /// Whether what the script does to a pile now may depend on something that `seat` doesn't know.
    pub(super) fn may_be_secret(&self, seat: Seat, pile: usize) -> bool {
        self.access[pile].owner == Some(seat.other())
            || self.choices[seat.other()] > 0
            || self.has_a_pending_secret(seat)
    }

    pub(super) fn has_a_pending_secret(&self, seat: Seat) -> bool {
        self.secrets[seat].is_pending
    }

    pub(super) fn has_singled_out(&self, seat: Seat, card: usize) -> bool {
        self.secrets[seat].singled_out.contains(&card)
    }

    /// Notes a die. Nobody sees its face.
    pub fn note_roll(&mut self) {
        self.has_rolled = true;
        for seat in Seat::BOTH {
            self.secrets[seat].doubts_open_cards = true;
            self.note_a_secret_from(seat);
        }
    }

    fn note_a_secret_from(&mut self, seat: Seat) {
        self.secrets[seat].is_pending = true;
        self.secrets[seat].singled_out.clear();
        if self.has_loose_cards {
            for card in self.cards.iter_mut().filter(|card| card.pile.is_none()) {
                card.memory[seat] = Memory::Nothing;
            }
        }
    }

    /// Lets both seats look at the table again, before a question. Where all the cards that are missing from an open pile
    /// went to one place, a seat knows that they are there.
    pub fn look_at_the_table(&mut self) {
        self.has_rolled = false;
        for seat in Seat::BOTH {
            let secrets = &mut self.secrets[seat];
            secrets.doubts_open_cards = false;
            let doubtful = std::mem::take(&mut secrets.doubtful);
            if std::mem::take(&mut secrets.has_lost_the_doubtful) {
                continue;
            }
            for arrival in doubtful.iter().filter(|arrival| arrival.to.is_some()) {
                if doubtful.iter().all(|other| other.from != arrival.from || other.to == arrival.to) {
                    self.remember(seat, arrival.card, Memory::Pile);
                }
            }
        }
    }

    /// Notes that `seat` is about to choose, which will be a secret from the other seat.
    pub fn note_question(&mut self, seat: Seat) {
        self.secrets[seat].is_pending = false;
        self.note_a_secret_from(seat.other());
    }

    /// Notes that a card is among the options of `seat`. A card in no pile is held out for the seat to see.
    pub fn note_option(&mut self, seat: Seat, card: usize) {
        if self.cards[card].pile.is_none() {
            self.has_loose_cards = true;
            self.remember(seat, card, Memory::Place);
            self.memorise_marks(seat, card);
        }
    }

    /// Notes that `seat` has picked a card.
    pub fn note_choice(&mut self, seat: Seat, card: usize) {
        self.cards[card].was_chosen[seat] = true;
        if !self.sees(seat, card) {
            self.secrets[seat].singled_out.push(card);
        }
    }

    /// Lets `seat` see a card where it lies.
    pub fn show(&mut self, seat: Seat, card: usize) {
        let pile = self.cards[card].pile;
        let is_the_only_one =
            pile.is_none_or(|pile| self.remembered_in(seat, pile).all(|other| other == card));
        let secrets = &mut self.secrets[seat];
        secrets.is_pending = false;
        secrets.handover = None;
        secrets.singled_out.clear();
        secrets.singled_out.extend(is_the_only_one.then_some(card));
        self.lose_the_doubtful_in(seat, pile);
        match pile {
            Some(pile) => self.forget_an_equal_copy(seat, card, pile),
            None => self.has_loose_cards = true,
        }
        self.remember(seat, card, Memory::Place);
        self.memorise_marks(seat, card);
    }

    /// Makes both seats lose track of cards that have been shuffled.
    pub fn note_shuffle(&mut self, cards: &[usize]) {
        for seat in Seat::BOTH {
            self.secrets[seat].handover = None;
            for &card in cards {
                if self.sees(seat, card) {
                    self.secrets[seat].doubts_open_cards = true;
                } else {
                    self.lose_the_doubtful_in(seat, self.cards[card].pile);
                }
                self.remember(seat, card, Memory::Nothing);
            }
        }
    }

    /// Makes both seats lose the order of a pile that has been sorted.
    pub fn note_sort(&mut self, pile: usize) {
        for seat in Seat::BOTH {
            self.lose_the_order(seat, pile);
        }
    }

    /// `seat` goes on knowing which cards are in the pile, but not where. After a die that goes for the cards in sight too,
    /// which may be turned face down next.
    pub(super) fn lose_the_order(&mut self, seat: Seat, pile: usize) {
        for place in 0..self.piles[pile].len() {
            let card = self.piles[pile][place];
            if self.memory(seat, card) == Memory::Place && (self.has_rolled || !self.sees(seat, card)) {
                self.remember(seat, card, Memory::Pile);
            }
        }
    }

    /// Something has happened to a pile that the seat can't follow card by card.
    pub(super) fn lose_the_doubtful_in(&mut self, seat: Seat, pile: Option<usize>) {
        let secrets = &mut self.secrets[seat];
        secrets.has_lost_the_doubtful |= secrets.doubtful.iter().any(|it| it.to == pile || it.from == pile);
    }

    /// The script has changed a pile by itself, so no series of moves leads through it any more.
    pub(super) fn interrupt_moves(&mut self, seat: Seat, pile: usize) {
        self.secrets[seat].handover = None;
        self.lose_the_doubtful_in(seat, Some(pile));
    }

    /// `seat` has just seen a card that it didn't know. If it remembers an equal one somewhere in `pile`, then it must take
    /// the two for the same.
    fn forget_an_equal_copy(&mut self, seat: Seat, card: usize, pile: usize) {
        if self.memory(seat, card) != Memory::Nothing {
            return;
        }
        let is_equal = |&other: &usize| {
            self.cards[other].printed == self.cards[card].printed && self.memory(seat, other) == Memory::Pile
        };
        let copy = self.remembered_in(seat, pile).find(is_equal);
        if let Some(copy) = copy {
            self.remember(seat, copy, Memory::Nothing);
        }
    }

    /// `seat` watches a card that it sees leave its pile. Returns whether it can follow the card.
    pub(super) fn watch_an_open_card_leave(&mut self, seat: Seat, card: usize) -> bool {
        let can_follow = !self.secrets[seat].doubts_open_cards;
        self.remember(seat, card, if can_follow { Memory::Place } else { Memory::Nothing });
        self.memorise_marks(seat, card);
        can_follow
    }

    /// Works out what each seat notices as a card leaves its pile.
    pub(super) fn watch_departure(&mut self, card: usize, to: Option<usize>, is_a_draw: bool) -> Arrival {
        let from = self.cards[card].pile;
        let emptied_its_pile = from.is_some_and(|from| self.piles[from].len() == 1);
        let mut arrival = Arrival { card, from, to, is_secret: [false; 2], emptied_its_pile };
        self.has_loose_cards |= to.is_none();
        let Some(from) = from else { return arrival };
        for seat in Seat::BOTH {
            if self.sees(seat, card) {
                if !self.watch_an_open_card_leave(seat, card) {
                    self.secrets[seat].doubtful.push(arrival);
                }
                continue;
            }
            self.lose_the_doubtful_in(seat, Some(from));
            let is_placed = self.memory(seat, card) == Memory::Place;
            let could_be_another = !is_placed && self.has_lost_the_order(seat, from);
            if is_a_draw {
                let handover = self.secrets[seat].handover.as_ref();
                arrival.is_secret[seat] =
                    could_be_another || handover.is_some_and(|it| it.piles == [Some(from), to]);
                continue;
            }
            let is_singled_out = self.has_singled_out(seat, card);
            self.secrets[seat].singled_out.retain(|&other| other != card);
            arrival.is_secret[seat] = !is_singled_out && (could_be_another || self.may_be_secret(seat, from));
            if arrival.is_secret[seat] || is_singled_out && !is_placed {
                self.lose_the_order(seat, from);
            }
        }
        arrival
    }

    /// Works out what each seat knows once a moved card lies still. `later` are the cards that have moved since, and are not
    /// settled yet. Returns, for each seat, whether it can name the card that moved.
    pub fn settle(&mut self, arrival: Arrival, later: &[Arrival]) -> [bool; 2] {
        let Arrival { card, from, .. } = arrival;
        for seat in Seat::BOTH {
            let handover = self.secrets[seat].handover.take();
            let secret_source = from.filter(|_| arrival.is_secret[seat]);
            if self.sees(seat, card) {
                if let Some(from) = secret_source {
                    self.forget_an_equal_copy(seat, card, from);
                }
                self.secrets[seat].doubtful.retain(|doubtful| doubtful.card != card);
                self.remember(seat, card, Memory::Place);
            } else if let Some(from) = secret_source {
                self.lose_a_secret_card(seat, arrival, from, later, handover);
            }
        }
        Seat::BOTH.map(|seat| self.memory(seat, card) == Memory::Place)
    }

    /// A card has left `from` for somewhere out of sight, and it could be any that `seat` remembered there without its place.
    fn lose_a_secret_card(
        &mut self,
        seat: Seat,
        arrival: Arrival,
        from: usize,
        later: &[Arrival],
        handover: Option<Handover>,
    ) {
        if arrival.from == arrival.to {
            return;
        }
        let piles = [arrival.from, arrival.to];
        let mut forgotten = handover.filter(|it| it.piles == piles).map_or(Vec::new(), |it| it.forgotten);
        let gone_since = later.iter().filter(|it| it.from == arrival.from && it.is_secret[seat]);
        let candidates =
            self.remembered_in(seat, from).chain([arrival.card]).chain(gone_since.map(|it| it.card));
        for card in candidates.collect::<Vec<_>>() {
            if self.memory(seat, card) == Memory::Pile {
                self.remember(seat, card, Memory::Nothing);
                forgotten.push(card);
            }
        }
        if arrival.emptied_its_pile {
            for card in forgotten {
                self.remember(seat, card, Memory::Pile);
            }
        } else if !forgotten.is_empty() {
            self.secrets[seat].handover = Some(Handover { piles, forgotten });
        }
    }
}
