//! Encodes one option of a question: what it is, and how it compares with the other options and with the position.

use super::{ObservationEncoder, Topic};
use crate::game::script::declaration::parts::Visibility;
use crate::game::script::players::facts::number_or_text;
use crate::game::script::table::feature_layout::SeenPart;
use crate::game::script::table::question::OfferedMove;
use crate::game::{Key, Move, Seat, TableShape};

impl ObservationEncoder<'_> {
    pub(super) fn encode_move(&mut self, choice: Move) {
        let (state, question) = (self.state, &self.state.question);
        let offer = question.offer(choice);
        let of_the_decision = Topic::Option.key().and(question.decision);
        let identity = self.identity(of_the_decision, offer);
        self.flag(identity);
        // Each word has inputs of its own. The cards share theirs, and so do the numbers and the players.
        let key = match offer {
            OfferedMove::Word(_) => identity,
            OfferedMove::Player(_) => of_the_decision.and(5),
            _ => of_the_decision.and(6),
        };
        self.flag(Topic::Option.of(key));
        let facts = state.own_facts.of(self.setup, state, choice);
        for (fact, &value) in facts.iter().enumerate() {
            self.amount(Topic::Fact.of(key).and(fact), value);
        }
        if let Some(about) = question.about {
            self.card(Topic::About.of(key), about);
        }
        self.encode_as_answer(Topic::Answer.of(key), offer);
        self.pair_with_the_position(identity, offer);
        match offer {
            OfferedMove::Word(_) => {
                for &SeenPart { part: pile, relative, .. } in self.piles() {
                    self.numeric(Topic::Count.of(key).and(relative), self.count(pile) as f32 / 8.0);
                }
            }
            OfferedMove::Number(number) => {
                self.compare(key, number, question.offers.iter().filter_map(|offer| offer.number()), facts);
            }
            OfferedMove::Card(card) => self.encode_offered_card(key, card, facts),
            OfferedMove::Player(seat) => self.encode_offered_player(key, seat),
            OfferedMove::Unseen(_) => {}
        }
    }

    /// Pairs this very option with each word on the table. A word or a number is also paired with each of the numbers, and
    /// with each card in the seat's hand. A signal means nothing until partners agree on it, so no gradient would lead the
    /// hidden units to such a pair.
    fn pair_with_the_position(&mut self, identity: Key, offer: OfferedMove) {
        let is_plain = matches!(offer, OfferedMove::Word(_) | OfferedMove::Number(_));
        for number in self.numbers().iter().filter(|number| is_plain || number.is_a_word) {
            self.number(Topic::Number.of(identity).and(number.relative), number.part);
        }
        let (position, piles) = (self.position, &self.declared.piles);
        for hand in
            piles.of(Some(self.seat)).filter(|&pile| is_plain && piles[pile].visibility == Visibility::Own)
        {
            for &card in &position.piles[hand] {
                self.flag(Topic::Known.of(identity).and(self.printed(card)));
            }
        }
    }

    fn encode_offered_card(&mut self, key: Key, card: usize, facts: &[i32]) {
        let (setup, position, question) = (self.setup, self.position, &self.state.question);
        let pile = position.cards[card].pile;
        self.flag(Topic::Pile.of(key).and(self.relative_pile(pile)));
        let holder = pile.and_then(|pile| self.declared.piles[pile].owner);
        if let Some(holder) = holder.filter(|&holder| holder != self.seat && self.table.players > 2) {
            self.encode_offered_player(key, holder);
        }
        // A card is often worth more or less for each copy that the player has already.
        if position.has_changed_hands() {
            let copies = position
                .held_by(self.seat, self.seat)
                .filter(|&held| self.printed(held) == self.printed(card));
            self.flag(Topic::Held.of(key).and(self.printed(card)).and(copies.count().min(8)));
        }
        self.texts(Topic::Field.of(key), card);
        for &field in &setup.layout.texts {
            let words = self.numbers().iter().filter(|number| number.is_a_word);
            let state = self.state;
            let words = words.map(|number| (1 + number.relative, number_or_text(setup, state, number.part)));
            for (other, text) in words.chain(question.about.map(|about| (0, self.value(about, field)))) {
                self.flag(
                    Topic::Number
                        .of(key)
                        .and(field)
                        .and(other)
                        .and(usize::from(self.value(card, field) == text)),
                );
            }
        }
        let opposite = pile.filter(|_| self.table == TableShape::DUEL).and_then(|pile| {
            Some(self.declared.piles.counterpart(pile, self.declared.piles[pile].owner?.other()))
        });
        if let Some((pile, opposite)) = pile.zip(opposite) {
            self.difference(Topic::Count.of(key), self.count(pile), self.count(opposite));
        }
        let seat = self.seat;
        for &(field, _) in &setup.layout.amounts {
            let value = move |card| setup.value(position, seat, card, field);
            let (own, key) = (value(card), Topic::Field.of(key).and(field));
            if own == 0 {
                continue;
            }
            self.compare(key, own, question.offers.iter().filter_map(|offer| offer.card()).map(value), facts);
            if let Some(pile) = opposite {
                let higher = position.known_in(seat, pile).filter(|&card| value(card) > own).count();
                self.flag(Topic::Beaten.of(key).and(higher.min(4)));
            }
        }
    }

    /// Encodes what another player has, and how that compares with the rest of the table.
    fn encode_offered_player(&mut self, key: Key, player: Seat) {
        let (position, numbers, piles) = (self.position, &self.declared.numbers, &self.declared.piles);
        for (place, number) in numbers.of(Some(player)).enumerate() {
            if numbers[number].visibility == Visibility::Open {
                self.number(Topic::Lead.of(key).and(place), number);
                let others = self.table.in_turn_order(self.seat).skip(1);
                let others = others.map(|other| position.numbers[numbers.counterpart(number, other)]);
                self.extremes(Topic::Lead.of(key).and(place), position.numbers[number], others);
            }
        }
        for (place, pile) in piles.of(Some(player)).enumerate() {
            self.amount(Topic::Known.of(key).and(place), self.count(pile));
        }
    }

    /// Encodes whether a value is the highest of `all`, and whether it is the lowest.
    fn extremes(&mut self, key: Key, own: i32, all: impl Iterator<Item = i32>) {
        let (low, high) = all.fold((own, own), |(low, high), other| (low.min(other), high.max(other)));
        self.flag(Topic::Extreme.of(key).and(usize::from(own == high) + 2 * usize::from(own == low)));
    }

    /// Encodes one number of an option, and compares it with that of `all` the options, with the numbers of the middle,
    /// the seat and the next player, with the facts, and with the card that the question is about.
    fn compare(&mut self, key: Key, own: i32, all: impl Iterator<Item = i32>, facts: &[i32]) {
        self.amount(key.and(usize::MAX), own);
        self.extremes(key, own, all);
        // Most numbers are far from any that a card has, and a comparison with those says nothing new.
        let is_close = |other: i32| other != 0 && other.abs_diff(own) <= 4;
        let compared = self.declared.numbers.at(TableShape { players: 2, ..self.table }).len();
        for &SeenPart { part: number, relative, is_a_word } in
            self.numbers().iter().take_while(|it| it.relative < compared)
        {
            if !is_a_word && is_close(self.position.numbers[number]) {
                self.comparison(Topic::Number.of(key).and(relative), own, self.position.numbers[number]);
            }
        }
        for (fact, &value) in facts.iter().enumerate() {
            self.difference(Topic::AgainstFact.of(key).and(fact), own, value);
        }
        if let Some(about) = self.state.question.about {
            for &(field, _) in &self.setup.layout.amounts {
                let other = self.value(about, field);
                if other != 0 {
                    self.comparison(Topic::About.of(key).and(field), own, other);
                }
            }
        }
    }

    /// Compares the option with each card that it may be an answer to: one that was led or shown, or that
    /// tops a shared pile.
    fn encode_as_answer(&mut self, key: Key, offer: OfferedMove) {
        let (piles, fields, card) = (&self.declared.piles, &self.setup.layout, offer.card());
        for &SeenPart { part: pile, relative, .. } in self.piles() {
            let part = &piles[pile];
            let may_be_answered =
                part.owner.is_none() || part.visibility != Visibility::Open || self.count(pile) == 1;
            let is_on_offer = || {
                self.state.question.offers.iter().any(|offer| {
                    offer.card().is_some_and(|card| self.position.cards[card].pile == Some(pile))
                })
            };
            if part.owner == Some(self.seat) || !may_be_answered || self.count(pile) == 0 || is_on_offer() {
                continue;
            }
            let Some(other) = self.standing_out(pile) else { continue };
            let key = key.and(relative);
            if let OfferedMove::Word(_) = offer {
                self.card(key, other);
                continue;
            }
            if let Some(card) = card {
                for &field in [0].iter().chain(&fields.texts) {
                    self.flag(
                        key.and(field).and(usize::from(self.value(card, field) == self.value(other, field))),
                    );
                }
            }
            for &(field, _) in &fields.amounts {
                let own = offer.number().or(card.map(|card| self.value(card, field)));
                if let Some(own) = own.filter(|&own| own != 0 || self.value(other, field) != 0) {
                    self.difference(key.and(field), own, self.value(other, field));
                }
            }
        }
    }

    /// The known card that stands out in a pile: the one that was laid last in an open pile, or the one that
    /// will be drawn next from a hidden pile.
    fn standing_out(&self, pile: usize) -> Option<usize> {
        let part = &self.declared.piles[pile];
        let mut known = self.position.piles[pile]
            .iter()
            .copied()
            .filter(|&it| self.position.knows_the_place(self.seat, it));
        if part.visibility == Visibility::Open { known.next_back() } else { known.next() }
    }
}
