//! The features that a learned player gets of a script's game: all that its seat may know, and nothing else.
//!
//! Each input is named by a [`Key`], which is a hash of what it stands for. So a game has as many inputs as it needs, and
//! none is dropped. Players are counted from the choosing seat on, so that what is learned in one seat holds in all.
//!
//! A Lua state can't be copied, so a move is encoded as it is offered and not by what comes of it. It is
//! compared with the numbers and cards that are likely to matter to it, since a small network is slow to
//! learn to subtract.

mod option;
mod position;

use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::parts::Parts;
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
