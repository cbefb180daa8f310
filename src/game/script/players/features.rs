//! The features that a learned player gets of a script's game: all that its seat may know, and nothing else.
//!
//! Each input is named by a [`Key`], which is a hash of what it stands for. So a game has as many inputs as it needs, and
//! none is dropped. Players are counted from the choosing seat on, so that what is learned in one seat holds in all.
//!
//! A Lua state can't be copied, so a move is encoded as it is offered and not by what comes of it. It is
//! compared with the numbers and cards that are likely to matter to it, since a small network is slow to
//! learn to subtract.

use smallvec::{SmallVec, smallvec};

use super::facts::number_or_text;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::parts::{Parts, Visibility};
use crate::game::script::declaration::script::Script;
use crate::game::script::referee::state::State;
use crate::game::script::table::event::Event;
use crate::game::script::table::feature_layout::SeenPart;
use crate::game::script::table::position::Position;
use crate::game::script::table::question::OfferedMove;
use crate::game::script::table::setup::Setup;
use crate::game::{
    FeatureSink, Features, Key, Learnable, Move, MoveSet, MoveValues, Outcome, Seat, TableShape,
    TrainingSpec, View, WideMoves, mix,
};

/// A player who makes more choices than this in one turn is going round in circles, and then moves at random.
const MAX_CHOICES_PER_TURN: u32 = 500;
/// The order of a pile is encoded for this many cards at each end that matters.
const ORDERED_CARDS: usize = 3;

/// The first part of each key, which says what kind of thing the input is about.
#[derive(Clone, Copy)]
enum Topic {
    TurnOrder,
    Turn,
    Number,
    Lead,
    Count,
    PileLead,
    Known,
    Total,
    High,
    Top,
    Bottom,
    Held,
    EarlierNumber,
    MovedCard,
    OwnChoice,
    Option,
    Fact,
    About,
    Answer,
    Pile,
    Field,
    Extreme,
    Beaten,
    AgainstFact,
}

impl Topic {
    /// The key of this topic for the position.
    fn key(self) -> Key {
        Key::ROOT.and(self as usize)
    }

    /// The key of this topic for one kind of option.
    fn of(self, option: Key) -> Key {
        option.and(self as usize)
    }
}

/// Working memory for counting the cards of one pile. All of it is 0 in between.
struct CardCounts {
    /// The copies of each printed card, and a bit for each that has any.
    copies: SmallVec<[u32; 128]>,
    present: SmallVec<[u64; 2]>,
    /// The total and the highest value of each amount.
    sums: SmallVec<[(i64, i32); 16]>,
}

/// Encodes what one seat knows of a game.
struct ObservationEncoder<'a> {
    setup: &'a Setup,
    state: &'a State,
    position: &'a Position,
    declared: &'a Declaration,
    table: TableShape,
    seat: Seat,
    features: &'a mut Features,
}

impl<'a> ObservationEncoder<'a> {
    fn new(setup: &'a Setup, state: &'a State, seat: Seat, features: &'a mut Features) -> Self {
        let (declared, table) = (&setup.script.declared, setup.rules.table);
        Self { setup, state, position: &state.position, declared, table, seat, features }
    }

    #[inline(always)]
    fn flag(&mut self, key: Key) {
        self.features.add(key, 1.0);
    }

    /// Encodes a value that is about 1 in size, and flattens a much larger one.
    #[inline(always)]
    fn numeric(&mut self, key: Key, value: f32) {
        let flattened = || (std::f32::consts::SQRT_2 * (2.0 * value.abs()).sqrt().sqrt()).copysign(value);
        self.features.add(key, if value.abs() <= 2.0 { value } else { flattened() });
    }

    /// Encodes a number on the two nearest buckets, which are each whole number up to 8 and then ever wider. It is
    /// also encoded as a plain value, which carries over to amounts that the network has never met.
    fn amount(&mut self, key: Key, amount: i32) {
        let size = amount.unsigned_abs() as f32;
        let scaled = if size > 8.0 { 12.0 * (size / 8.0).sqrt().sqrt() - 4.0 } else { size };
        let (buckets, step) = (key.and(usize::from(amount < 0)), scaled as usize);
        self.features.add(buckets.and(step), 1.0 - (scaled - step as f32));
        self.features.add(buckets.and(step + 1), scaled - step as f32);
        self.numeric(key.and(2), (scaled / 8.0).copysign(amount as f32));
        if size > 8.0 {
            self.numeric(key.and(3), amount as f32 / 32.0);
        }
    }

    /// Encodes by how much the first number exceeds the second, up to 4 either way.
    #[inline(always)]
    fn comparison(&mut self, key: Key, one: i32, other: i32) {
        self.flag(key.and((one.saturating_sub(other).clamp(-4, 4) + 4) as usize));
    }

    /// Encodes a [`Self::comparison`], and also the size of a larger difference.
    fn difference(&mut self, key: Key, one: i32, other: i32) {
        self.comparison(key, one, other);
        if one.abs_diff(other) > 4 {
            self.numeric(key.and(9), one.saturating_sub(other) as f32 / 16.0);
        }
    }

    #[inline(always)]
    fn value(&self, card: usize, field: usize) -> i32 {
        self.setup.value(self.position, self.seat, card, field)
    }

    #[inline(always)]
    fn printed(&self, card: usize) -> usize {
        self.position.cards[card].printed.into()
    }

    #[inline(always)]
    fn count(&self, pile: usize) -> i32 {
        self.position.piles[pile].len() as i32
    }

    /// The number that a part would have if the choosing seat were seat A.
    fn relative(&self, parts: &Parts, part: usize) -> usize {
        let place = |owner| Seat::ALL[self.table.places_after(self.seat, owner)];
        parts[part].owner.map_or(part, |owner| parts.counterpart(part, place(owner)))
    }

    fn relative_pile(&self, pile: Option<usize>) -> usize {
        pile.map_or(0, |pile| 1 + self.relative(&self.declared.piles, pile))
    }

    /// The declared numbers that the seat sees.
    fn numbers(&self) -> &'a [SeenPart] {
        &self.setup.layout.numbers[self.seat]
    }

    fn piles(&self) -> &'a [SeenPart] {
        &self.setup.layout.piles[self.seat]
    }

    fn is_a_word(&self, number: usize) -> bool {
        !self.declared.numbers[number].words.is_empty()
    }

    fn number(&mut self, key: Key, number: usize) {
        let value = self.position.numbers[number];
        if self.is_a_word(number) { self.flag(key.and(value as usize)) } else { self.amount(key, value) }
    }

    /// Encodes which card this is, and its numbers, marks and texts.
    fn card(&mut self, key: Key, card: usize) {
        self.flag(key.and(0).and(self.printed(card)));
        for &(field, size) in &self.setup.layout.amounts {
            self.numeric(key.and(field), self.value(card, field) as f32 / size);
        }
        self.texts(key, card);
    }

    fn texts(&mut self, key: Key, card: usize) {
        for &field in &self.setup.layout.texts {
            self.flag(key.and(field).and(self.value(card, field) as usize));
        }
    }

    /// Encodes how many of each card there are, and the total of each amount. The order of the cards, which may be
    /// secret, makes no difference. Marks are left out unless `has_marks`.
    fn cards(
        &mut self,
        key: Key,
        cards: impl Iterator<Item = usize>,
        has_marks: bool,
        counts: &mut CardCounts,
    ) {
        let (setup, position) = (self.setup, self.position);
        let (amounts, first_mark) =
            (&setup.layout.amounts, setup.layout.amounts.len() - self.declared.marks.len());
        let CardCounts { copies, present, sums } = counts;
        let mut card_count = 0;
        cards.for_each(|card| {
            let printed = usize::from(position.cards[card].printed);
            copies[printed] += 1;
            present[printed / 64] |= 1 << (printed % 64);
            card_count += 1;
            if has_marks && first_mark < amounts.len() {
                for ((total, high), &mark) in
                    sums[first_mark..].iter_mut().zip(position.marks_for(self.seat, card))
                {
                    (*total, *high) = (*total + i64::from(mark), mark.max(*high));
                }
            }
        });
        if card_count == 0 {
            return;
        }
        for (word, bits) in present.iter_mut().enumerate() {
            while *bits != 0 {
                let printed = 64 * word + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let (count, values) =
                    (std::mem::take(&mut copies[printed]), &setup.cards[printed as u16].values);
                self.numeric(Topic::Known.of(key).and(printed), 0.5 + count as f32 / 4.0);
                for ((total, high), &(field, _)) in sums.iter_mut().zip(&amounts[..first_mark]) {
                    (*total, *high) =
                        (*total + i64::from(values[field]) * i64::from(count), values[field].max(*high));
                }
            }
        }
        for (sum, &(field, size)) in sums.iter_mut().zip(amounts) {
            let (total, high) = std::mem::take(sum);
            if total != 0 || high != 0 {
                self.numeric(Topic::Total.of(key).and(field), total as f32 / size / 2.0);
                self.numeric(
                    Topic::High.of(key).and(field),
                    if card_count <= 8 { high as f32 / size } else { 0.0 },
                );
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

    /// Encodes the cards at both ends of a pile, as far as the seat knows their places.
    fn order(&mut self, relative: usize, pile: usize) {
        let (position, part) = (self.position, &self.declared.piles[pile]);
        let cards = &position.piles[pile];
        // The order of a hand hardly ever matters.
        if part.visibility == Visibility::Own && part.is_seen_by(self.seat) {
            return;
        }
        for depth in 0..ORDERED_CARDS.min(cards.len()) {
            for (end, card) in [(Topic::Top, cards[depth]), (Topic::Bottom, cards[cards.len() - 1 - depth])] {
                if position.knows_the_place(self.seat, card) {
                    self.flag(end.key().and(relative).and(depth).and(self.printed(card)));
                }
            }
        }
    }

    fn encode_position(&mut self) {
        let (position, numbers, piles) = (self.position, &self.declared.numbers, &self.declared.piles);
        self.flag(
            Topic::TurnOrder.key().and(self.table.places_after(self.state.opening.first_player, self.seat)),
        );
        self.numeric(Topic::Turn.key(), position.turn as f32 / self.setup.rules.max_turns as f32);
        self.amount(Topic::Turn.key(), position.turn as i32);
        let others = self.table.in_turn_order(self.seat).skip(1).collect::<SmallVec<[Seat; 6]>>();
        let others = others.iter().copied();
        let printed_cards = usize::from(self.setup.cards.len());
        let counts = &mut CardCounts {
            copies: smallvec![0; printed_cards],
            present: smallvec![0; printed_cards.div_ceil(64)],
            sums: smallvec![(0, 0); self.setup.layout.amounts.len()],
        };
        for &SeenPart { part: number, relative, .. } in self.numbers() {
            self.number(Topic::Number.key().and(relative), number);
            let is_mine =
                numbers[number].owner == Some(self.seat) && numbers[number].visibility == Visibility::Open;
            let theirs = others.clone().map(|other| position.numbers[numbers.counterpart(number, other)]);
            if let Some(highest) = theirs.max().filter(|_| is_mine && !self.is_a_word(number)) {
                self.difference(Topic::Lead.key().and(relative), position.numbers[number], highest);
            }
        }
        for &SeenPart { part: pile, relative, .. } in self.piles() {
            self.amount(Topic::Count.key().and(relative), self.count(pile));
            let theirs = others.clone().map(|other| self.count(piles.counterpart(pile, other)));
            if let Some(most) = theirs.max().filter(|_| piles[pile].owner == Some(self.seat)) {
                self.difference(Topic::PileLead.key().and(relative), self.count(pile), most);
            }
            self.cards(Topic::Pile.key().and(relative), position.known_in(self.seat, pile), true, counts);
            self.order(relative, pile);
        }
        let seat = self.seat;
        for (relative, holder) in self.table.in_turn_order(self.seat).enumerate() {
            // What a player has gained may lie in any of its piles, and matters wherever it lies.
            let is_wanted = |&card: &usize| position.has_changed_hands() || !position.knows(seat, card);
            self.cards(
                Topic::Held.key().and(relative),
                position.held_by(self.seat, holder).filter(is_wanted),
                false,
                counts,
            );
        }
        self.encode_history();
    }

    /// Encodes how the numbers changed, which cards were moved and what the seat chose, in the last few turns.
    fn encode_history(&mut self) {
        let (position, seat) = (self.position, self.seat);
        let mut later = &position.numbers[..];
        for (age, earlier) in position.history.numbers().enumerate() {
            for &SeenPart { part: number, relative, .. } in
                self.numbers().iter().filter(|it| earlier[it.part] != later[it.part])
            {
                let key = Topic::EarlierNumber.key().and(age).and(relative);
                if self.is_a_word(number) {
                    self.flag(key.and(earlier[number] as usize));
                } else {
                    self.flag(key.and(later[number].saturating_sub(earlier[number]).clamp(-20, 20) as usize));
                }
            }
            later = earlier;
        }
        let age_of = |turn: u32| {
            Some((position.turn - turn) as usize).filter(|&age| age < position.turns_remembered())
        };
        for moved in position.history.moves().filter(|moved| moved.is_known.contains(seat)) {
            if let Some(age) = age_of(moved.turn) {
                let piles = Topic::MovedCard
                    .key()
                    .and(self.relative_pile(moved.from))
                    .and(self.relative_pile(moved.to));
                self.flag(piles.and(age).and(moved.printed.into()));
            }
        }
        for (order, choice) in
            position.history.choices(seat).enumerate().filter(|(_, it)| age_of(it.turn).is_some())
        {
            let key = Topic::OwnChoice.key().and(order).and(usize::from(choice.turn == position.turn));
            self.flag(self.identity(key.and(choice.decision), choice.offer));
        }
    }

    /// A key for which option this is.
    fn identity(&self, key: Key, offer: OfferedMove) -> Key {
        match offer {
            OfferedMove::Word(word) => key.and(0).and(word),
            OfferedMove::Number(number) => key.and(1).and(number as usize),
            OfferedMove::Card(card) => key.and(2).and(self.printed(card)),
            OfferedMove::Player(seat) => key.and(3).and(self.table.places_after(self.seat, seat)),
            OfferedMove::Unseen(pile) => key.and(4).and(self.relative_pile(Some(pile))),
        }
    }

    fn encode_move(&mut self, choice: Move) {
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
}

impl Learnable<Script> for Script {
    fn training_spec(&self) -> &TrainingSpec {
        &self.training
    }

    fn encode_position(&self, setup: &Setup, state: &State, seat: Seat, sink: &mut impl FeatureSink) {
        ObservationEncoder::new(setup, state, seat, sink.features()).encode_position();
    }

    fn encode_move(
        &self,
        view: View<Self>,
        state: &State,
        choice: Move,
        _: &MoveValues,
        sink: &mut impl FeatureSink,
    ) -> Option<Outcome> {
        ObservationEncoder::new(view.setup, state, view.seat, sink.features()).encode_move(choice);
        None
    }

    fn masked_moves(&self, view: View<Self>, state: &State, _: &MoveValues, _: bool) -> WideMoves {
        let choices = state.position.choices[view.seat];
        if choices <= MAX_CHOICES_PER_TURN {
            return WideMoves::NONE;
        }
        let pick = mix(choices.into()) % u64::from(view.legal.count());
        view.legal & !WideMoves::only(view.legal.nth(pick as u32))
    }

    fn starts_a_turn(&self, event: Event) -> bool {
        matches!(event, Event::Turn)
    }
}
