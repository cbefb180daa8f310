//! What each seat knows of the cards: those that it sees, and those that it has followed out of sight.
//!
//! The rule is that what a seat remembers must not depend on anything that it can't see. Forgetting counts
//! too: if a seat forgot a card only when a secret die moved it, then still remembering the card would give
//! the die away. So everybody sees *that* a card moves from one pile to another, but where the script *could*
//! have picked the card in secret, the seat forgets the same things whichever card it was.

use std::borrow::Cow;

use super::Position;
use crate::game::Seat;

/// What a seat remembers of a card that it can't see.
#[derive(Clone, Copy, Default, PartialEq)]
enum Memory {
    #[default]
    Nothing,
    /// The seat knows which pile holds the card, but not where in the pile.
    Pile,
    /// The seat knows exactly where the card lies.
    Place,
}

/// How a card has been mixed with others since the last question. A pile that is mixed in the open is mixed
/// face down: a card that leaves it before the next question is not seen.
#[derive(Clone, Copy, Default, PartialEq)]
enum Mixing {
    #[default]
    None,
    Shuffled,
    /// The script changed the pile's order by itself, after a die was rolled. See [`OwnShuffle`].
    ByTheScript,
}

/// What the seats know of one card.
#[derive(Clone, Copy, Default)]
pub struct CardKnowledge {
    memory: [Memory; 2],
    mixing: Mixing,
}

/// What the seats know besides, and what has happened in secret.
#[derive(Default)]
pub struct Knowledge {
    /// A die has been rolled since the last question, so whatever the script does may depend on it.
    has_rolled: bool,
    /// Some card's [`Mixing`] is set.
    has_mixed: bool,
    /// Some card's memory has been [`Memory::Pile`] in this game. Most games never need to look for one.
    has_lost_order: bool,
    /// For each seat, the cards out of its sight that it has just picked or been shown. It knows when these
    /// move.
    singled_out: [Vec<usize>; 2],
    handovers: [Option<Handover>; 2],
}

/// An unbroken series of secret moves from one pile to another. If it empties the first pile, the seat knows
/// again where the cards are that it forgot on the way.
struct Handover {
    piles: [Option<usize>; 2],
    forgotten: Vec<usize>,
}

/// A script mixed cards that a seat knows with code of its own, and they are out of that seat's sight.
///
/// This can't be played fairly. A mix that happens to leave the order unchanged can't be noticed, so in just
/// those games the seat would go on knowing the order. The script has to call `shuffle`.
pub struct OwnShuffle {
    pub pile: usize,
}

/// A card that has just moved. The script may yet turn it face down, so who saw it arrive is settled later.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub card: usize,
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// For each seat, whether it can't tell which card of the pile was taken.
    is_secret: [bool; 2],
    /// For each seat, whether it saw the card in a pile that the script had just mixed by itself.
    was_mixed_in_sight: [bool; 2],
    emptied_its_pile: bool,
}

impl Position {
    fn is_in_sight(&self, seat: Seat, card: usize, pile: Option<usize>) -> bool {
        let is_face_up = || self.face_down.is_none_or(|mark| self.marks(card)[mark] == 0);
        let pile = pile.map(|pile| &self.access[pile]);
        pile.is_some_and(|pile| pile.is_seen_by[seat] && (pile.owner == Some(seat) || is_face_up()))
    }

    fn sees(&self, seat: Seat, card: usize) -> bool {
        self.is_in_sight(seat, card, self.cards[card].pile)
    }

    fn memory(&self, seat: Seat, card: usize) -> Memory {
        self.cards[card].knowledge.memory[seat]
    }

    fn remember(&mut self, seat: Seat, card: usize, memory: Memory) {
        self.cards[card].knowledge.memory[seat] = memory;
        self.knowledge.has_lost_order |= memory == Memory::Pile;
    }

    /// Whether `seat` sees the card, or remembers that it lies in its pile.
    pub fn knows(&self, seat: Seat, card: usize) -> bool {
        self.memory(seat, card) != Memory::Nothing || self.sees(seat, card)
    }

    /// The cards of a pile that `seat` knows but doesn't see.
    fn remembered_in(&self, seat: Seat, pile: usize) -> impl Iterator<Item = usize> {
        let cards = self.piles[pile].iter().copied();
        cards.filter(move |&card| self.memory(seat, card) != Memory::Nothing && !self.sees(seat, card))
    }

    fn has_lost_the_order(&self, seat: Seat, pile: usize) -> bool {
        self.knowledge.has_lost_order
            && self.remembered_in(seat, pile).any(|card| self.memory(seat, card) == Memory::Pile)
    }

    /// A pile in an order that `seat` may be told. Where the seat has lost the true order, the cards that it
    /// remembers come before the unknown ones, in the catalogue's order.
    pub fn pile_for(&self, seat: Seat, pile: usize) -> Cow<'_, [usize]> {
        let cards = &self.piles[pile];
        if !self.has_lost_the_order(seat, pile) {
            return Cow::Borrowed(cards);
        }
        let mut unseen: Vec<usize> = cards.iter().copied().filter(|&card| !self.sees(seat, card)).collect();
        unseen.sort_by_key(|&card| (!self.knows(seat, card), self.cards[card].printed, self.marks(card)));
        let mut unseen = unseen.into_iter();
        cards
            .iter()
            .filter_map(|&card| if self.sees(seat, card) { Some(card) } else { unseen.next() })
            .collect()
    }

    /// The cards of a pile that `seat` knows, in the order of [`Self::pile_for`].
    pub fn known_in(&self, seat: Seat, pile: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let cards = self.pile_for(seat, pile);
        (0..cards.len()).map(move |place| cards[place]).filter(move |&card| self.knows(seat, card))
    }

    /// Whether a die has been rolled since the last question.
    pub fn has_rolled(&self) -> bool {
        self.knowledge.has_rolled
    }

    /// Notes a die. Nobody sees its face.
    pub fn note_roll(&mut self) {
        self.knowledge.has_rolled = true;
        self.knowledge.singled_out.iter_mut().for_each(Vec::clear);
    }

    /// Notes that `seat` is about to choose. The players look at the table again, and the choice will be a
    /// secret.
    pub fn note_question(&mut self, seat: Seat) {
        self.knowledge.has_rolled = false;
        self.knowledge.singled_out[seat.other()].clear();
        if std::mem::take(&mut self.knowledge.has_mixed) {
            for card in &mut self.cards {
                card.knowledge.mixing = Mixing::None;
            }
        }
    }

    /// Notes that `seat` has picked a card.
    pub fn note_choice(&mut self, seat: Seat, card: usize) {
        self.cards[card].was_chosen[seat] = true;
        if !self.sees(seat, card) {
            self.knowledge.singled_out[seat].push(card);
        }
    }

    /// Lets `seat` see a card where it lies.
    pub fn show(&mut self, seat: Seat, card: usize) {
        let pile = self.cards[card].pile;
        let is_the_only_one =
            pile.is_none_or(|pile| self.remembered_in(seat, pile).all(|other| other == card));
        self.knowledge.singled_out[seat].clear();
        if is_the_only_one {
            self.knowledge.singled_out[seat].push(card);
        }
        self.knowledge.handovers[seat] = None;
        // A card that the seat remembered without its place may be this very one.
        if let Some(pile) = pile {
            self.forget_an_equal_copy(seat, card, pile);
        }
        self.remember(seat, card, Memory::Place);
    }

    /// Makes both seats lose track of cards that have been shuffled.
    pub fn note_shuffle(&mut self, cards: &[usize]) {
        self.lose_track_of(cards);
        self.mark_as_mixed(cards, Mixing::Shuffled);
    }

    /// Makes both seats lose track of a pile that has been sorted. After a die, a sort may well be a shuffle.
    pub fn note_sort(&mut self, pile: usize) {
        let cards = std::mem::take(&mut self.piles[pile]);
        if self.knowledge.has_rolled {
            self.note_shuffle(&cards);
        } else {
            self.lose_track_of(&cards);
        }
        self.piles[pile] = cards;
    }

    fn lose_track_of(&mut self, cards: &[usize]) {
        self.knowledge.handovers = [None, None];
        for &card in cards {
            self.cards[card].knowledge.memory = [Memory::Nothing; 2];
        }
    }

    fn mark_as_mixed(&mut self, cards: &[usize], mixing: Mixing) {
        self.knowledge.has_mixed = true;
        for &card in cards {
            self.cards[card].knowledge.mixing = mixing;
        }
    }

    /// `seat` goes on knowing which cards are in the pile, but not where.
    fn lose_the_order(&mut self, seat: Seat, pile: usize) {
        for card in self.remembered_in(seat, pile).collect::<Vec<_>>() {
            self.remember(seat, card, Memory::Pile);
        }
    }

    /// `seat` has just seen a card that it didn't know. If it remembers an equal one somewhere in `pile`,
    /// then it must take the two for the same.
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

    /// Works out what each seat notices as a card leaves its pile.
    pub(super) fn watch_departure(&mut self, card: usize, to: Option<usize>, is_a_draw: bool) -> Arrival {
        let from = self.cards[card].pile;
        let mixing = std::mem::take(&mut self.cards[card].knowledge.mixing);
        let emptied_its_pile = from.is_some_and(|from| self.piles[from].len() == 1);
        let mut arrival = Arrival {
            card,
            from,
            to,
            is_secret: [false; 2],
            was_mixed_in_sight: [false; 2],
            emptied_its_pile,
        };
        let Some(from) = from else { return arrival };
        for seat in Seat::BOTH {
            if self.sees(seat, card) {
                let memory = match mixing {
                    // Picking cards with a die, one by one, is a way to shuffle them.
                    Mixing::None if self.knowledge.has_rolled && !is_a_draw => Memory::Pile,
                    Mixing::None => Memory::Place,
                    Mixing::Shuffled | Mixing::ByTheScript => Memory::Nothing,
                };
                self.cards[card].knowledge.memory[seat] = memory;
                arrival.was_mixed_in_sight[seat] = mixing == Mixing::ByTheScript;
            } else if is_a_draw {
                let handover = self.knowledge.handovers[seat].as_ref();
                arrival.is_secret[seat] = self.has_lost_the_order(seat, from)
                    || handover.is_some_and(|it| it.piles == [Some(from), to]);
            } else {
                let singled_out = &mut self.knowledge.singled_out[seat];
                arrival.is_secret[seat] = !singled_out.contains(&card);
                singled_out.retain(|&other| other != card);
                if arrival.is_secret[seat] || self.memory(seat, card) != Memory::Place {
                    self.lose_the_order(seat, from);
                }
            }
        }
        arrival
    }

    /// Works out what each seat knows once a moved card lies still. `later` are the cards that have moved
    /// since, and are not settled yet. Returns, for each seat, whether it can name the card that moved.
    pub fn settle(&mut self, arrival: Arrival, later: &[Arrival]) -> Result<[bool; 2], OwnShuffle> {
        let Arrival { card, from, .. } = arrival;
        for seat in Seat::BOTH {
            let handover = self.knowledge.handovers[seat].take();
            let secret_source = from.filter(|_| arrival.is_secret[seat]);
            if self.sees(seat, card) {
                if let Some(from) = secret_source {
                    self.forget_an_equal_copy(seat, card, from);
                }
                self.remember(seat, card, Memory::Place);
            } else if let Some(from) = secret_source {
                self.lose_a_secret_card(seat, arrival, from, later, handover);
            } else if let Some(pile) = from.filter(|_| arrival.was_mixed_in_sight[seat]) {
                return Err(OwnShuffle { pile });
            } else {
                self.knowledge.has_lost_order |= self.memory(seat, card) == Memory::Pile;
            }
        }
        Ok(Seat::BOTH.map(|seat| self.memory(seat, card) == Memory::Place))
    }

    /// A card has left `from` for somewhere out of sight, and it could be any of those that `seat` remembered
    /// there.
    fn lose_a_secret_card(
        &mut self,
        seat: Seat,
        arrival: Arrival,
        from: usize,
        later: &[Arrival],
        handover: Option<Handover>,
    ) {
        let piles = [arrival.from, arrival.to];
        if arrival.from == arrival.to {
            return self.lose_the_order(seat, from);
        }
        let mut forgotten = handover.filter(|it| it.piles == piles).map_or(Vec::new(), |it| it.forgotten);
        let gone_since = later.iter().filter(|it| it.from == arrival.from && it.is_secret[seat]);
        let candidates =
            self.remembered_in(seat, from).chain([arrival.card]).chain(gone_since.map(|it| it.card));
        for card in candidates.collect::<Vec<_>>() {
            if self.memory(seat, card) != Memory::Nothing {
                self.remember(seat, card, Memory::Nothing);
                forgotten.push(card);
            }
        }
        if arrival.emptied_its_pile {
            for card in forgotten {
                self.remember(seat, card, Memory::Pile);
            }
        } else if !forgotten.is_empty() {
            self.knowledge.handovers[seat] = Some(Handover { piles, forgotten });
        }
    }

    /// Works out what the seats still know after the script has changed a pile by itself, from `before` to
    /// what it is.
    pub(super) fn watch_rearrangement(
        &mut self,
        pile: usize,
        before: &[usize],
        is_a_new_table: bool,
    ) -> Result<(), OwnShuffle> {
        let after = self.piles[pile].clone();
        let is_only_reordered =
            !is_a_new_table && before.len() == after.len() && before.iter().all(|card| after.contains(card));
        if self.knowledge.has_rolled && is_only_reordered {
            if Seat::BOTH.into_iter().any(|seat| self.remembered_in(seat, pile).next().is_some()) {
                return Err(OwnShuffle { pile });
            }
            let is_unmixed = |card: &usize| self.cards[*card].knowledge.mixing == Mixing::None;
            let unmixed: Vec<usize> = after.into_iter().filter(is_unmixed).collect();
            self.mark_as_mixed(&unmixed, Mixing::ByTheScript);
        } else if self.knowledge.has_rolled {
            self.lose_track_of(before);
            self.note_shuffle(&after);
        } else {
            let mut rest = after.iter();
            if !before.iter().all(|card| rest.any(|other| other == card)) {
                self.lose_track_of(before);
            }
            let added: Vec<usize> = after.into_iter().filter(|card| !before.contains(card)).collect();
            self.lose_track_of(&added);
            for seat in Seat::BOTH.into_iter().filter(|_| !added.is_empty()) {
                self.lose_the_order(seat, pile);
            }
        }
        Ok(())
    }
}
