//! Updates each seat's memory as the game goes on: at dice, questions and shuffles, and as cards move.
//! `knowledge` has the rule that all of this keeps to.

use super::knowledge::Memory;
use super::{Origin, Position};
use crate::game::script::table::history::MovedCard;
use crate::game::{Seat, Seats};

/// What has lately happened out of one seat's sight.
#[derive(Default)]
pub struct Secrets {
    /// A die or another seat's choice has come since this seat last chose or was shown a card.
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
    /// Whether the script has just created the card.
    pub is_new: bool,
    pub(super) is_a_draw: bool,
    /// The seats that can't tell which card of a pile out of their sight was taken.
    pub(super) is_secret: Seats,
    /// The seats that saw the card before it moved.
    pub(super) was_seen: Seats,
    pub(super) emptied_its_pile: bool,
}

impl Position {
    /// Whether a die has been rolled since the last question.
    pub fn has_rolled(&self) -> bool {
        self.so_far.has_rolled
    }

    /// Whether what the script does to a pile now may depend on something that `seat` doesn't know.
    pub(super) fn may_be_secret(&self, seat: Seat, pile: usize) -> bool {
        self.access[pile].owner.is_some_and(|owner| owner != seat)
            || self.table.seats().any(|other| other != seat && self.choices[other] > 0)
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
        (self.so_far.has_rolled, self.so_far.has_had_a_secret) = (true, true);
        for seat in self.table.seats() {
            self.secrets[seat].doubts_open_cards = true;
            self.note_a_secret_from(seat);
        }
    }

    fn note_a_secret_from(&mut self, seat: Seat) {
        self.secrets[seat].is_pending = true;
        self.secrets[seat].singled_out.clear();
        if self.so_far.has_loose_cards {
            for card in self.cards.iter_mut().filter(|card| card.pile.is_none()) {
                card.memory[seat] = Memory::Nothing;
            }
        }
    }

    /// Lets every seat look at the table again, before a question. Where all the cards that are missing from an open pile
    /// went to one place, a seat knows that they are there.
    pub fn look_at_the_table(&mut self) {
        self.so_far.has_rolled = false;
        for seat in self.table.seats() {
            let secrets = &mut self.secrets[seat];
            secrets.doubts_open_cards = false;
            if std::mem::take(&mut secrets.has_lost_the_doubtful) || secrets.doubtful.is_empty() {
                secrets.doubtful.clear();
                continue;
            }
            let doubtful = std::mem::take(&mut secrets.doubtful);
            for arrival in doubtful.iter().filter(|arrival| arrival.to.is_some()) {
                if doubtful.iter().all(|other| other.from != arrival.from || other.to == arrival.to) {
                    self.recall(seat, arrival.card);
                }
            }
        }
    }

    /// Notes that `seat` is about to choose, which will be a secret from the other seats.
    pub fn note_question(&mut self, seat: Seat) {
        self.choices[seat] += 1;
        self.so_far.has_had_a_secret = true;
        self.secrets[seat].is_pending = false;
        for other in self.table.seats().filter(|&other| other != seat) {
            self.note_a_secret_from(other);
        }
    }

    /// Notes that a card is among the options of `seat`. A card in no pile is held out for the seat to see.
    pub fn note_option(&mut self, seat: Seat, card: usize) {
        if self.cards[card].pile.is_none() {
            self.so_far.has_loose_cards = true;
            self.remember(seat, card, Memory::Place);
            self.memorise_marks(seat, card);
        }
    }

    /// Notes that `seat` has picked a card.
    pub fn note_choice(&mut self, seat: Seat, card: usize) {
        self.cards[card].was_chosen.set(seat, true);
        // A card that is picked blind could be any that the seat remembers in that pile.
        let is_one_of_several =
            |pile| !self.knows_the_place(seat, card) && self.has_lost_the_order(seat, pile);
        if !self.sees(seat, card) && !self.cards[card].pile.is_some_and(is_one_of_several) {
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
        self.so_far.has_loose_cards |= pile.is_none();
        self.watch_a_reveal(seat, card);
        self.memorise_marks(seat, card);
    }

    /// `seat` gets to see a card where it lies.
    pub(super) fn watch_a_reveal(&mut self, seat: Seat, card: usize) {
        let pile = self.cards[card].pile;
        if let Some(pile) = pile {
            self.forget_an_equal_copy(seat, card, pile);
        }
        self.remember(seat, card, Memory::Place);
        self.account_for(seat, card, pile, false);
    }

    /// `seat` works out which pile holds a card that it had lost track of.
    fn recall(&mut self, seat: Seat, card: usize) {
        self.remember(seat, card, Memory::Pile);
        self.cards[card].is_accounted.set(seat, true);
    }

    /// Works out who knows a new card, before it goes to the pile `to`. During play a secret may have picked it, so then
    /// only those who see it arrive will know it. `is_named_in_the_script` says that no shuffle can have picked it.
    pub(super) fn watch_creation(&mut self, card: usize, to: Option<usize>, is_named_in_the_script: bool) {
        let is_plain = !self.so_far.has_had_a_secret && (is_named_in_the_script || !self.so_far.has_shuffled);
        for seat in self.table.seats() {
            if self.turn == 0 && (is_plain || self.holder_of(to) == Some(seat)) {
                self.remember(seat, card, Memory::Place);
            }
        }
    }

    /// Where all the cards of an open pile have gone face down to one place, a seat knows that they are there.
    #[inline]
    pub(super) fn watch_a_pile_empty(&mut self, last: Arrival) {
        for seat in self.table.seats().filter(|_| last.emptied_its_pile && last.to.is_some()) {
            let Secrets { doubtful, has_lost_the_doubtful, .. } = &mut self.secrets[seat];
            if !doubtful.is_empty()
                && !*has_lost_the_doubtful
                && doubtful.iter().all(|other| other.from != last.from || other.to == last.to)
            {
                for arrival in doubtful.extract_if(.., |other| other.from == last.from).collect::<Vec<_>>() {
                    self.recall(seat, arrival.card);
                }
            }
        }
    }

    /// Makes every seat forget where these cards lie in their piles, if it can't see them.
    pub fn forget_places(&mut self, cards: impl Iterator<Item = usize>) {
        for card in cards {
            let is_seen = self.seats_that_see(card);
            for seat in self.table.seats().filter(|&seat| !is_seen.contains(seat)) {
                if self.memory(seat, card) == Memory::Place {
                    self.remember(seat, card, Memory::Pile);
                }
            }
        }
    }

    /// Takes in the new order of a shuffled pile, whose cards each seat goes on knowing. With `None`, the cards were in a
    /// list of the script's own, and every seat loses track of them.
    pub fn note_shuffle(&mut self, pile: Option<usize>, cards: impl Iterator<Item = usize> + Clone) {
        self.so_far.has_shuffled = true;
        if let Some(pile) = pile {
            self.piles[pile].clear();
            self.piles[pile].extend(cards.clone());
            for card in cards.clone() {
                if self.cards[card].origin == Origin::Unshuffled {
                    self.cards[card].origin = Origin::Shuffled;
                }
            }
        }
        for seat in self.table.seats() {
            self.secrets[seat].handover = None;
            for card in cards.clone() {
                if self.sees(seat, card) {
                    self.secrets[seat].doubts_open_cards = true;
                } else {
                    self.lose_the_doubtful_in(seat, self.cards[card].pile);
                }
                let is_known = pile.is_some() && self.knows(seat, card);
                self.remember(seat, card, if is_known { Memory::Pile } else { Memory::Nothing });
            }
        }
    }

    /// Makes every seat lose the order of a pile that has been sorted.
    pub fn note_sort(&mut self, pile: usize) {
        for seat in self.table.seats() {
            self.lose_the_order(seat, pile);
        }
    }

    /// `seat` goes on knowing which cards are in the pile, but not where. After a die that goes for the cards in sight too,
    /// which may be turned face down next.
    pub(super) fn lose_the_order(&mut self, seat: Seat, pile: usize) {
        if !self.has_rolled() && self.sees_all_of(seat, pile) {
            return;
        }
        for place in 0..self.piles[pile].len() {
            let card = self.piles[pile][place];
            if self.memory(seat, card) == Memory::Place && (self.has_rolled() || !self.sees(seat, card)) {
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
        let was_seen = self.seats_that_see(card);
        let mut arrival = Arrival {
            card,
            from,
            to,
            is_new: false,
            is_a_draw,
            is_secret: Seats::NONE,
            was_seen,
            emptied_its_pile,
        };
        self.so_far.has_loose_cards |= to.is_none();
        let Some(from) = from else { return arrival };
        for seat in self.table.seats() {
            if was_seen.contains(seat) {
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
                arrival
                    .is_secret
                    .set(seat, could_be_another || handover.is_some_and(|it| it.piles == [Some(from), to]));
                continue;
            }
            let is_singled_out = self.has_singled_out(seat, card);
            self.secrets[seat].singled_out.retain(|&other| other != card);
            arrival
                .is_secret
                .set(seat, !is_singled_out && (could_be_another || self.may_be_secret(seat, from)));
            if arrival.is_secret.contains(seat) || is_singled_out && !is_placed {
                self.lose_the_order(seat, from);
            }
        }
        arrival
    }

    /// Works out what each seat knows once a moved card lies still. `later` are the cards that have moved since, and are not
    /// settled yet. Returns the seats that can name the card that moved.
    pub fn settle(&mut self, arrival: Arrival, later: &[Arrival]) -> Seats {
        let Arrival { card, from, .. } = arrival;
        for seat in self.table.seats() {
            let handover = self.secrets[seat].handover.take();
            let secret_source = from.filter(|_| arrival.is_secret.contains(seat));
            if self.sees(seat, card) {
                if let Some(from) = secret_source {
                    self.forget_an_equal_copy(seat, card, from);
                }
                self.secrets[seat].doubtful.retain(|doubtful| doubtful.card != card);
                self.remember(seat, card, Memory::Place);
            } else if let Some(from) = secret_source {
                self.lose_a_secret_card(seat, arrival, from, later, handover);
            }
            self.account_for(seat, card, from, arrival.was_seen.contains(seat));
        }
        let is_known: Seats =
            self.table.seats().filter(|&seat| self.memory(seat, card) == Memory::Place).collect();
        if !arrival.is_a_draw {
            let (turn, printed) = (self.turn, self.cards[card].printed);
            // Open cards that a die may have mixed are moved face down.
            let can_follow =
                |&seat: &Seat| !(arrival.was_seen.contains(seat) && self.secrets[seat].doubts_open_cards);
            let is_known = is_known.iter().filter(can_follow).collect();
            self.history.note_move(MovedCard { turn, printed, from, to: arrival.to, is_known });
        }
        is_known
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
        let gone_since = later.iter().filter(|it| it.from == arrival.from && it.is_secret.contains(seat));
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
                self.recall(seat, card);
            }
        } else if !forgotten.is_empty() {
            self.secrets[seat].handover = Some(Handover { piles, forgotten });
        }
    }
}
