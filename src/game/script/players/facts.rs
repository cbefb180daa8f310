//! The facts that priority lists and Rust strategies may read of a script's game, such as `my.hand.count` or
//! `card.power`. Their names come from what the script declares.

use indexmap::IndexMap;

use crate::expression;
use crate::expression::{FactReference, Varies};
use crate::game::script::declaration::parts::Parts;
use crate::game::script::declaration::script::Script;
use crate::game::script::referee::state::State;
use crate::game::script::table::setup::Setup;
use crate::game::{FactEntry, FactMeaning, MAX_GROUPS, Move, Readable, Seat};

/// One fact. Numbers and piles are numbered as if the player sat in seat a. A card's marks count as fields,
/// after its printed ones.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Turn,
    Number(usize),
    /// The number of cards in a pile.
    Count(usize),
    /// One field, summed up over the cards of a pile that the player knows.
    Pile {
        pile: usize,
        field: usize,
        measure: PileMeasure,
    },
    /// The number that the tested move offers.
    OfferedNumber,
    /// A field of the card that the tested move offers.
    OfferedCard(usize),
    /// A field of the card that the question is about.
    About(usize),
    /// One of the script's `facts`.
    Own(usize),
}

/// How one field of several cards is made into one number.
#[derive(Clone, Copy, PartialEq)]
pub enum PileMeasure {
    Total,
    High,
    Low,
    First,
    Last,
}

const MEASURES: [(&str, PileMeasure); 5] = [
    ("total", PileMeasure::Total),
    ("high", PileMeasure::High),
    ("low", PileMeasure::Low),
    ("first", PileMeasure::First),
    ("last", PileMeasure::Last),
];

impl Readable<Script> for Fact {
    fn value(self, setup: &Setup, state: &State, seat: Seat, tested: Move) -> i64 {
        let (declared, position) = (&setup.script.declared, &state.position);
        let of = |card: Option<usize>, field| card.map_or(0, |card| setup.value(position, seat, card, field));
        let value = match self {
            Self::Turn => position.turn as i32,
            Self::Number(number) => {
                number_for_lists(setup, state, declared.numbers.relative_to(seat, number))
            }
            Self::Count(pile) => position.piles[declared.piles.relative_to(seat, pile)].len() as i32,
            Self::Pile { pile, field, measure } => {
                let pile = declared.piles.relative_to(seat, pile);
                let value = |card| setup.value(position, seat, card, field);
                let values = position.known_in(seat, pile).map(value);
                let measured = match measure {
                    PileMeasure::Total => values.reduce(i32::saturating_add),
                    PileMeasure::High => values.max(),
                    PileMeasure::Low => values.min(),
                    PileMeasure::First => position.placed_in(seat, pile).next().map(value),
                    PileMeasure::Last => position.placed_in(seat, pile).next_back().map(value),
                };
                measured.unwrap_or(0)
            }
            Self::OfferedNumber => state.question.offer(tested).number().unwrap_or(0),
            Self::OfferedCard(field) => of(state.question.offer(tested).card(), field),
            Self::About(field) => of(state.question.about, field),
            Self::Own(fact) => state.own_facts.of(setup, state, tested).get(fact).copied().unwrap_or(0),
        };
        value.into()
    }

    fn by_group(self, setup: &Setup, state: &State, seat: Seat) -> [i64; MAX_GROUPS] {
        [self.value(setup, state, seat, Move::word(0)); MAX_GROUPS]
    }
}

/// The value of a declared number. A word gets the value of a card's text of the same spelling, so that the
/// two compare equal.
pub fn number_for_lists(setup: &Setup, state: &State, number: usize) -> i32 {
    let value = state.position.numbers[number];
    let word = setup.script.declared.numbers[number].words.get(value as usize);
    word.map_or(value, |word| setup.cards.vocabulary.number_of(word))
}

/// Every name that the script's game offers to priority lists.
pub fn entries(script: &Script) -> Vec<FactEntry<Fact>> {
    let (declared, vocabulary) = (&script.declared, &script.vocabulary);
    let fields = || vocabulary.fields.keys().chain(declared.marks.iter().map(|(name, _)| name)).enumerate();
    // A name that the script has defined wins over one of ours.
    let mut facts: Vec<_> =
        declared.facts.iter().enumerate().map(|(fact, name)| (name.clone(), Fact::Own(fact))).collect();
    facts.extend([("turn".to_owned(), Fact::Turn), ("number".to_owned(), Fact::OfferedNumber)]);
    let is_seen = |&number: &usize| declared.numbers[number].is_seen_by(Seat::A);
    facts.extend(
        (0..declared.numbers.len())
            .filter(is_seen)
            .map(|number| (name_of(&declared.numbers, number), Fact::Number(number))),
    );
    for pile in 0..declared.piles.len() {
        let name = name_of(&declared.piles, pile);
        facts.push((format!("{name}.count"), Fact::Count(pile)));
        for (field, key) in fields() {
            facts.extend(MEASURES.map(|(word, measure)| {
                (format!("{name}.{key}.{word}"), Fact::Pile { pile, field, measure })
            }));
        }
    }
    for (field, key) in fields() {
        facts.extend([
            (format!("card.{key}"), Fact::OfferedCard(field)),
            (format!("about.{key}"), Fact::About(field)),
        ]);
    }

    let mut meanings = IndexMap::new();
    for (name, fact) in facts {
        let is_of_a_move = matches!(fact, Fact::OfferedNumber | Fact::OfferedCard(_) | Fact::Own(_));
        let varies = if is_of_a_move { Varies::ByMove } else { Varies::Never };
        let range = i32::MIN.into()..=i32::MAX.into();
        meanings.entry(name.to_lowercase()).or_insert(FactMeaning::Read(FactReference {
            fact,
            varies,
            range,
        }));
    }
    for text in vocabulary.texts.iter().filter(|text| expression::is_name(text)) {
        meanings
            .entry(text.to_lowercase())
            .or_insert(FactMeaning::Constant(vocabulary.number_of(text).into()));
    }
    let entry = |(name, meaning)| FactEntry { name, meaning, is_condition: false, decisions: u32::MAX };
    meanings.into_iter().map(entry).collect()
}

/// The name of a number or a pile in a priority list, such as `their.hand`.
fn name_of(parts: &Parts, part: usize) -> String {
    let whose = parts[part].owner.map_or("middle", |seat| ["my", "their"][seat]);
    format!("{whose}.{}", parts[part].name)
}
