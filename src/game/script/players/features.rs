//! The features that a learned player gets of a script's game: all that its seat may know, and nothing else.
//!
//! A Lua state can't be copied, so a move is encoded as it is offered and not by what comes of it. It is
//! compared with the numbers and cards that are likely to matter to it, since a small network is slow to
//! learn to subtract.

use super::facts::number_for_lists;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::parts::Visibility;
use crate::game::script::declaration::script::{INPUT_COUNT, Script};
use crate::game::script::referee::state::State;
use crate::game::script::table::event::Event;
use crate::game::script::table::feature_layout::{MAX_COMPARED, STEPS, TEXTS};
use crate::game::script::table::question::OfferedMove;
use crate::game::script::table::setup::Setup;
use crate::game::{
    FeatureSink, Features, Learnable, Move, MoveSet, MoveValues, Outcome, Seat, TrainingSpec, View,
    WideMoves, mix,
};

/// The most inputs of a position that can be other than 0. This leaves room for a move's.
const MAX_POSITION_FEATURES: usize = 190;
/// A player who makes more choices than this in one turn is going round in circles, and then moves at random.
const MAX_CHOICES_PER_TURN: u32 = 500;

/// Writes features to consecutive inputs. A value of `None` takes up its inputs too, and leaves them 0.
struct InputWriter<'a> {
    features: &'a mut Features,
    /// The first input of the next feature.
    next: usize,
    /// How many more inputs may be set. Any after that are left 0.
    room: usize,
}

impl InputWriter<'_> {
    fn set(&mut self, offset: usize, value: f32) {
        if value != 0.0 && self.room > 0 {
            self.features.add((self.next + offset) % INPUT_COUNT, value);
            self.room -= 1;
        }
    }

    fn one_hot(&mut self, case: Option<usize>, cases: usize) {
        if let Some(case) = case {
            self.set(case % cases, 1.0);
        }
        self.next += cases;
    }

    fn numeric(&mut self, value: f32) {
        self.set(0, value.clamp(-4.0, 4.0));
        self.next += 1;
    }

    /// Encodes a number on the two nearest buckets, and also as a plain value, which carries over to amounts
    /// that the network has never met.
    fn amount(&mut self, amount: Option<i32>) {
        if let Some(amount) = amount {
            let amount = amount as f32;
            let scaled =
                if amount > 8.0 { 12.0 * (amount / 8.0).sqrt().sqrt() - 4.0 } else { amount.max(-4.0) };
            let step = (scaled + 4.0).min(STEPS as f32 - 1.0);
            self.set(step as usize, 1.0 - step.fract());
            self.set(step as usize + 1, step.fract());
            self.set(STEPS, scaled.min(40.0) / 8.0);
            self.set(STEPS + 1, if amount.abs() > 8.0 { (amount / 32.0).clamp(-4.0, 4.0) } else { 0.0 });
        }
        self.next += STEPS + 2;
    }

    /// Encodes by how much the first number exceeds the second.
    fn difference(&mut self, of: Option<(i32, i32)>) {
        let difference = of.map(|(one, other)| one.saturating_sub(other));
        self.one_hot(difference.map(|difference| (difference.clamp(-4, 4) + 4) as usize), 9);
        self.numeric(
            difference
                .filter(|difference| difference.abs() > 4)
                .map_or(0.0, |difference| difference as f32 / 16.0),
        );
    }
}

/// Encodes what one seat knows of a game.
struct ObservationEncoder<'a> {
    setup: &'a Setup,
    state: &'a State,
    declared: &'a Declaration,
    seat: Seat,
}

impl<'a> ObservationEncoder<'a> {
    fn new(setup: &'a Setup, state: &'a State, seat: Seat) -> Self {
        Self { setup, state, declared: &setup.script.declared, seat }
    }

    fn value(&self, card: usize, field: usize) -> i32 {
        self.setup.value(&self.state.position, self.seat, card, field)
    }

    fn printed(&self, card: usize) -> usize {
        self.state.position.cards[card].printed.into()
    }

    /// The declared numbers that the seat sees, its own first, each with whether it holds a word.
    fn numbers(&self) -> impl Iterator<Item = (usize, bool)> {
        self.setup.layout.numbers[self.seat].iter().copied()
    }

    /// All piles, the seat's own first.
    fn piles(&self) -> impl Iterator<Item = usize> {
        (0..self.declared.piles.len()).map(|pile| self.declared.piles.relative_to(self.seat, pile))
    }

    fn count(&self, pile: usize) -> i32 {
        self.state.position.piles[pile].len() as i32
    }

    fn each_number(&self, inputs: &mut InputWriter) {
        for (number, is_a_word) in self.numbers() {
            let value = self.state.position.numbers[number];
            if is_a_word { inputs.one_hot(Some(value as usize), STEPS) } else { inputs.amount(Some(value)) }
        }
    }

    /// Encodes a card's numbers, marks and texts.
    fn card_summary(&self, card: Option<usize>, inputs: &mut InputWriter) {
        for &(field, size) in &self.setup.layout.amounts {
            inputs.numeric(card.map_or(0.0, |card| self.value(card, field) as f32 / size));
        }
        self.card_texts(card, inputs);
    }

    fn card_texts(&self, card: Option<usize>, inputs: &mut InputWriter) {
        for (_, places) in &self.setup.layout.texts {
            inputs.one_hot(card.map(|card| places[self.printed(card)]), TEXTS);
        }
    }

    /// The known card that stands out in a pile: the one that was laid last in an open pile, or the one that
    /// will be drawn next from a hidden pile. A pile that only this seat sees has none.
    fn top(&self, pile: usize) -> Option<usize> {
        let (part, mut known) = (&self.declared.piles[pile], self.state.position.placed_in(self.seat, pile));
        match part.visibility {
            Visibility::Open => known.next_back(),
            _ if part.is_seen_by(self.seat) => None,
            _ => known.next(),
        }
    }

    /// Compares the option with each card that it may be an answer to: one that was led or shown, or that
    /// tops a shared pile.
    fn encode_as_answer(&self, offer: OfferedMove, inputs: &mut InputWriter) {
        let layout = &self.setup.layout;
        let card = offer.card();
        for pile in layout.to_answer.iter().map(|&pile| self.declared.piles.relative_to(self.seat, pile)) {
            let part = &self.declared.piles[pile];
            let stands_out =
                part.owner.is_none() || part.visibility != Visibility::Open || self.count(pile) == 1;
            let is_on_offer = card.is_some_and(|card| self.state.position.cards[card].pile == Some(pile));
            let other = self.top(pile).filter(|_| stands_out && !is_on_offer);
            let for_a_word = other.filter(|_| matches!(offer, OfferedMove::Word(_)));
            self.card_summary(for_a_word, inputs);
            inputs.one_hot(for_a_word.map(|card| self.printed(card)), usize::from(self.setup.cards.len()));
            for field in [0].into_iter().chain(layout.texts.iter().map(|(field, _)| *field)) {
                let is_the_same = |(card, other)| self.value(card, field) == self.value(other, field);
                inputs.one_hot(card.zip(other).map(is_the_same).map(usize::from), 2);
            }
            for &(field, _) in &layout.amounts {
                let own = offer.number().or(card.map(|card| self.value(card, field)));
                inputs.difference(own.zip(other.map(|other| self.value(other, field))));
            }
        }
    }

    fn encode_position(&self, inputs: &mut InputWriter) {
        let (position, declared) = (&self.state.position, self.declared);
        inputs.one_hot(Some(usize::from(self.state.starter == self.seat)), 2);
        inputs.numeric(position.turn as f32 / self.setup.rules.max_turns as f32);
        inputs.amount(Some(position.turn as i32));
        self.each_number(inputs);
        for (mine, _) in self.numbers().take(declared.numbers.per_player).filter(|(_, is_a_word)| !is_a_word)
        {
            let theirs = declared
                .numbers
                .opposite(mine)
                .filter(|&theirs| declared.numbers[theirs].visibility == Visibility::Open);
            inputs.difference(theirs.map(|theirs| (position.numbers[mine], position.numbers[theirs])));
        }
        for pile in self.piles() {
            inputs.amount(Some(self.count(pile)));
            let theirs =
                declared.piles.opposite(pile).filter(|_| declared.piles[pile].owner == Some(self.seat));
            inputs.difference(theirs.map(|theirs| (self.count(pile), self.count(theirs))));
            let known = position.known_in(self.seat, pile);
            for &(field, size) in &self.setup.layout.amounts {
                let values = known.clone().map(|card| self.value(card, field) as f32 / size);
                let (total, high) =
                    values.fold((0.0, 0f32), |(total, high), value| (total + value, high.max(value)));
                inputs.numeric(total / 2.0);
                inputs.numeric(high);
            }
            self.card_summary(self.top(pile), inputs);
        }
        for pile in self.piles() {
            for card in position.known_in(self.seat, pile) {
                inputs.set(self.printed(card), 1.0);
            }
            inputs.next += usize::from(self.setup.cards.len());
        }
    }

    fn encode_move(&self, choice: Move, features: &mut Features) {
        let (question, layout) = (&self.state.question, &self.setup.layout);
        let offer = question.offer(choice);
        let kind = if let OfferedMove::Word(word) = offer { 1 + word } else { 0 };
        let inputs = &mut InputWriter { features, next: layout.starts[question.decision][kind], room: 64 };
        inputs.numeric(1.0);
        let facts = self.state.own_facts.of(self.setup, self.state, choice);
        for fact in 0..self.declared.facts.len() {
            inputs.amount(facts.get(fact).copied());
        }
        self.card_summary(question.about, inputs);
        self.encode_as_answer(offer, inputs);
        if kind > 0 {
            self.each_number(inputs);
            for pile in self.piles() {
                inputs.numeric(self.count(pile) as f32 / 8.0);
            }
            return;
        }

        let card = offer.card();
        let pile = if let OfferedMove::Unseen(pile) = offer {
            Some(pile)
        } else {
            card.and_then(|card| self.state.position.cards[card].pile)
        };
        let cards = usize::from(self.setup.cards.len()).max(1);
        inputs.one_hot(card.map(|card| self.printed(card)), cards);
        inputs.one_hot(question.about.map(|card| self.printed(card)), cards);
        inputs.one_hot(
            pile.map(|pile| self.declared.piles.relative_to(self.seat, pile)),
            self.declared.piles.len().max(1),
        );
        let opposite = pile.and_then(|pile| self.declared.piles.opposite(pile));
        inputs.amount(opposite.map(|pile| self.count(pile)));
        inputs
            .difference(pile.zip(opposite).map(|(pile, opposite)| (self.count(pile), self.count(opposite))));
        self.card_texts(card, inputs);
        for &(field, _) in &layout.texts {
            let words = self.numbers().filter(|(_, is_a_word)| *is_a_word);
            let words = words.map(|(number, _)| Some(number_for_lists(self.setup, self.state, number)));
            for other in words.chain([question.about.map(|about| self.value(about, field))]) {
                inputs.one_hot(
                    card.zip(other).map(|(card, other)| usize::from(self.value(card, field) == other)),
                    2,
                );
            }
        }
        for field in layout.amounts.iter().map(|(field, _)| Some(*field)).chain([None]) {
            self.compare(offer, field, opposite, facts, inputs);
        }
    }

    /// Compares one field of the card on offer, or with `None` the number on offer, with the other options,
    /// the opponent's pile, the numbers, the facts, and the card that the question is about.
    fn compare(
        &self,
        offer: OfferedMove,
        field: Option<usize>,
        opposite: Option<usize>,
        facts: &[i32],
        inputs: &mut InputWriter,
    ) {
        let (question, position) = (&self.state.question, &self.state.position);
        let of = |offer: OfferedMove| match (offer, field) {
            (OfferedMove::Card(card), Some(field)) => Some(self.value(card, field)),
            (OfferedMove::Number(number), None) => Some(number),
            _ => None,
        };
        let end = inputs.next + STEPS + 2 + (3 * MAX_COMPARED + 4) * 10;
        if let Some(own) = of(offer) {
            inputs.amount(Some(own));
            let others = || question.offers.iter().filter_map(|&offer| of(offer));
            let extremes = usize::from(others().all(|other| other <= own))
                + 2 * usize::from(others().all(|other| other >= own));
            inputs.one_hot(Some(extremes), 4);
            let theirs = opposite.zip(field).map(|(pile, field)| {
                position.known_in(self.seat, pile).filter(|&card| self.value(card, field) > own).count()
                    as i32
            });
            inputs.difference(theirs.map(|higher| (higher, 0)));
            let numbers = self
                .numbers()
                .filter(|(_, is_a_word)| !is_a_word)
                .map(|(number, _)| position.numbers[number]);
            for number in numbers.take(MAX_COMPARED) {
                inputs.difference(Some((own, number)));
            }
            for &fact in facts.iter().take(MAX_COMPARED) {
                inputs.difference(Some((own, fact)));
            }
            for &(other, _) in self.setup.layout.amounts.iter().take(MAX_COMPARED) {
                inputs.difference(question.about.map(|about| (own, self.value(about, other))));
            }
        }
        inputs.next = end;
    }
}

impl Learnable<Script> for Script {
    fn training_spec(&self) -> &TrainingSpec {
        &self.training
    }

    fn encode_position(&self, setup: &Setup, state: &State, seat: Seat, sink: &mut impl FeatureSink) {
        ObservationEncoder::new(setup, state, seat).encode_position(&mut InputWriter {
            features: sink.features(),
            next: 0,
            room: MAX_POSITION_FEATURES,
        });
    }

    fn encode_move(
        &self,
        view: View<Self>,
        state: &State,
        choice: Move,
        _: &MoveValues,
        sink: &mut impl FeatureSink,
    ) -> Option<Outcome> {
        ObservationEncoder::new(view.setup, state, view.seat).encode_move(choice, sink.features());
        None
    }

    fn masked_moves(&self, view: View<Self>, state: &State, _: &MoveValues, _: bool) -> WideMoves {
        let choices = state.position.choices[view.seat];
        let pick = mix(choices.into()) % u64::from(view.legal.count());
        (view.legal & !WideMoves::only(view.legal.nth(pick as u32))).when(choices > MAX_CHOICES_PER_TURN)
    }

    fn starts_a_turn(&self, event: Event) -> bool {
        matches!(event, Event::Turn)
    }
}
