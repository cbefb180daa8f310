//! The facts that priority lists and Rust strategies may read of a script's game, such as `my.hand.count` or
//! `card.power`. Their names come from what the script declares.

use indexmap::IndexMap;

use crate::expression;
use crate::expression::{FactReference, Varies};
use crate::game::script::declaration::script::Script;
use crate::game::script::referee::state::State;
use crate::game::script::table::question::OfferedMove;
use crate::game::script::table::setup::Setup;
use crate::game::{FactEntry, FactMeaning, MAX_GROUPS, Move, Readable, Seat};

/// One fact. A card's marks count as fields, after its printed ones.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Turn,
    /// Something that a player or the middle has.
    Of(Whose, Reading),
    /// The number that the tested move offers.
    OfferedNumber,
    /// A field of the card that the tested move offers.
    OfferedCard(usize),
    /// Whether the tested move offers the player who is choosing.
    OffersMe,
    /// A field of the card that the question is about.
    About(usize),
    /// One of the script's `facts`.
    Own(usize),
}

/// Whose numbers and piles a fact reads, as the choosing player would put it.
#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    /// The choosing player's, or the middle's.
    Mine,
    Next,
    Previous,
    /// The player that the tested move offers.
    Offered,
    /// Every other player, summed up.
    Others(Measure),
}

/// What a fact reads of one owner. A player's numbers and piles are numbered as seat A's.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Number(usize),
    Count(Cards),
    /// The number of known cards whose name is the text with this number.
    Named(Cards, i32),
    /// One field, summed up over the cards that the player knows.
    Field(Cards, usize, Measure),
}

/// Some of one owner's cards.
#[derive(Clone, Copy, PartialEq)]
pub enum Cards {
    Pile(usize),
    /// Every card that the choosing player knows to be in one of a player's piles.
    All,
}

/// How several numbers are made into one.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Total,
    High,
    Low,
    First,
    Last,
}

/// Only the first three make sense for things that have no order.
const MEASURES: [(&str, Measure); 5] = [
    ("total", Measure::Total),
    ("high", Measure::High),
    ("low", Measure::Low),
    ("first", Measure::First),
    ("last", Measure::Last),
];

impl Measure {
    /// Gives 0 if there are no values.
    fn of(self, mut values: impl Iterator<Item = i64>) -> i64 {
        let measured = match self {
            Self::Total => Some(values.sum::<i64>().clamp(i32::MIN.into(), i32::MAX.into())),
            Self::High => values.max(),
            Self::Low => values.min(),
            Self::First => values.next(),
            Self::Last => values.last(),
        };
        measured.unwrap_or(0)
    }
}

impl Reading {
    /// The value for the player in the seat `owner`, or for the middle, as `seat` knows it.
    fn value(self, setup: &Setup, state: &State, seat: Seat, owner: Seat) -> i64 {
        let (declared, position) = (&setup.script.declared, &state.position);
        let own = |pile| declared.piles.counterpart(pile, owner);
        let value =
            |card, field| i64::from(setup.script.text_for_lists(setup.value(position, seat, card, field)));
        let count = |count: usize| count as i64;
        match self {
            Self::Number(number) => {
                let number = declared.numbers.counterpart(number, owner);
                let is_seen = declared.numbers[number].is_seen_by(seat);
                if is_seen {
                    setup.script.text_for_lists(number_or_text(setup, state, number)).into()
                } else {
                    0
                }
            }
            Self::Count(Cards::Pile(pile)) => count(position.piles[own(pile)].len()),
            Self::Count(Cards::All) => count(position.held_by(seat, owner).count()),
            Self::Named(cards, name) => {
                let is_named = |&card: &usize| setup.value(position, seat, card, 0) == name;
                count(match cards {
                    Cards::Pile(pile) => position.known_in(seat, own(pile)).filter(is_named).count(),
                    Cards::All => position.held_by(seat, owner).filter(is_named).count(),
                })
            }
            Self::Field(Cards::Pile(pile), field, measure @ (Measure::First | Measure::Last)) => {
                measure.of(position.placed_in(seat, own(pile)).map(|card| value(card, field)))
            }
            Self::Field(Cards::Pile(pile), field, measure) => {
                measure.of(position.known_in(seat, own(pile)).map(|card| value(card, field)))
            }
            Self::Field(Cards::All, field, measure) => {
                // The seat can't say which copy a card is that it has lost track of, nor so what marks it has.
                let is_printed = field < setup.cards.vocabulary.fields.len();
                let cards =
                    position.held_by(seat, owner).filter(|&card| is_printed || position.knows(seat, card));
                measure.of(cards.map(|card| value(card, field)))
            }
        }
    }
}

impl Readable<Script> for Fact {
    fn value(self, setup: &Setup, state: &State, seat: Seat, tested: Move) -> i64 {
        let (position, question, table) = (&state.position, &state.question, setup.rules.table);
        let of = |card: Option<usize>, field| {
            card.map_or(0, |card| setup.script.text_for_lists(setup.value(position, seat, card, field)))
        };
        match self {
            Self::Turn => position.turn.into(),
            Self::Of(whose, reading) => {
                let read = |owner| reading.value(setup, state, seat, owner);
                match whose {
                    Whose::Mine => read(seat),
                    Whose::Next => read(table.after(seat, 1)),
                    Whose::Previous => read(table.after(seat, table.players - 1)),
                    Whose::Offered => question.offer(tested).player().map_or(0, read),
                    Whose::Others(measure) => measure.of(table.in_turn_order(seat).skip(1).map(read)),
                }
            }
            Self::OfferedNumber => question.offer(tested).number().unwrap_or(0).into(),
            Self::OfferedCard(field) => of(question.offer(tested).card(), field).into(),
            Self::OffersMe => (question.offer(tested) == OfferedMove::Player(seat)).into(),
            Self::About(field) => of(question.about, field).into(),
            Self::Own(fact) => {
                state.own_facts.of(setup, state, tested).get(fact).copied().unwrap_or(0).into()
            }
        }
    }

    fn by_group(self, setup: &Setup, state: &State, seat: Seat) -> [i64; MAX_GROUPS] {
        [self.value(setup, state, seat, Move::word(0)); MAX_GROUPS]
    }
}

/// The value of a declared number. A word gets the value of a card's text of the same spelling, so that the
/// two compare equal.
pub fn number_or_text(setup: &Setup, state: &State, number: usize) -> i32 {
    let value = state.position.numbers[number];
    let word = setup.script.declared.numbers[number].words.get(value as usize);
    word.map_or(value, |word| setup.cards.vocabulary.number_of(word))
}

/// A text as a priority list writes it, with `_` for each space or sign.
fn as_a_name(text: &str) -> String {
    text.replace(|character: char| !character.is_alphanumeric(), "_").to_lowercase()
}

/// The name of each field and then of each mark, with its number.
fn fields(script: &Script) -> impl Iterator<Item = (usize, &String)> {
    script.vocabulary.fields.keys().chain(script.declared.marks.iter().map(|(name, _)| name)).enumerate()
}

/// Everything that can be read of a player, or with `None` of the middle, by its name after the owner's.
fn readings(script: &Script, owner: Option<Seat>) -> Vec<(String, Reading)> {
    let (numbers, piles) = (&script.declared.numbers, &script.declared.piles);
    let mut readings: Vec<_> = numbers
        .of(owner)
        .map(|number| (numbers[number].name.to_lowercase(), Reading::Number(number)))
        .collect();
    let all = owner.filter(|_| !piles.of(owner).is_empty()).map(|_| ("all".to_owned(), Cards::All));
    for (name, cards) in
        piles.of(owner).map(|pile| (piles[pile].name.to_lowercase(), Cards::Pile(pile))).chain(all)
    {
        readings.push((format!("{name}.count"), Reading::Count(cards)));
        for (field, key) in fields(script) {
            for &(word, measure) in &MEASURES[..if cards == Cards::All { 3 } else { 5 }] {
                readings.push((
                    format!("{name}.{}.{word}", key.to_lowercase()),
                    Reading::Field(cards, field, measure),
                ));
            }
        }
        for card in &script.card_names {
            let reading = Reading::Named(cards, script.vocabulary.number_of(card));
            readings.push((format!("{name}.{}.count", as_a_name(card)), reading));
        }
    }
    readings
}

/// Every name that the script's game offers to priority lists.
pub fn entries(script: &Script) -> Vec<FactEntry<Fact>> {
    let (declared, vocabulary) = (&script.declared, &script.vocabulary);
    // A name that the script has defined wins over one of ours.
    let mut facts: Vec<_> = declared
        .facts
        .iter()
        .enumerate()
        .map(|(fact, name)| (name.to_lowercase(), Fact::Own(fact)))
        .collect();
    facts.extend([("turn".to_owned(), Fact::Turn), ("number".to_owned(), Fact::OfferedNumber)]);
    let of_a_player = readings(script, Some(Seat::A));
    let is_public = |reading| !matches!(reading, Reading::Number(number) if !declared.numbers[number].is_seen_by(Seat::B));
    let owners = [
        ("my", Whose::Mine, true),
        ("their", Whose::Next, *declared.players.allowed.end() == 2),
        ("player", Whose::Offered, true),
        ("next", Whose::Next, declared.players.is_listed),
        ("previous", Whose::Previous, declared.players.is_listed),
    ];
    for (owner, whose, _) in owners.into_iter().filter(|(.., is_offered)| *is_offered) {
        let seen = of_a_player.iter().filter(|(_, reading)| whose == Whose::Mine || is_public(*reading));
        facts.extend(seen.map(|(name, reading)| (format!("{owner}.{name}"), Fact::Of(whose, *reading))));
    }
    for (name, reading) in
        of_a_player.iter().filter(|(_, reading)| declared.players.is_listed && is_public(*reading))
    {
        for &(word, measure) in &MEASURES[..3] {
            facts.push((format!("others.{name}.{word}"), Fact::Of(Whose::Others(measure), *reading)));
        }
    }
    let of_the_middle = readings(script, None).into_iter();
    facts.extend(
        of_the_middle.map(|(name, reading)| (format!("middle.{name}"), Fact::Of(Whose::Mine, reading))),
    );
    facts.push(("player.is_me".to_owned(), Fact::OffersMe));
    for (field, key) in fields(script) {
        let key = key.to_lowercase();
        facts.extend([
            (format!("card.{key}"), Fact::OfferedCard(field)),
            (format!("about.{key}"), Fact::About(field)),
        ]);
    }

    let mut meanings = IndexMap::with_capacity(facts.len());
    for (name, fact) in facts {
        let is_of_a_move = matches!(
            fact,
            Fact::OfferedNumber
                | Fact::OfferedCard(_)
                | Fact::OffersMe
                | Fact::Of(Whose::Offered, _)
                | Fact::Own(_)
        );
        let varies = if is_of_a_move { Varies::ByMove } else { Varies::Never };
        let range = i32::MIN.into()..=i32::MAX.into();
        meanings.entry(name).or_insert(FactMeaning::Read(FactReference { fact, varies, range }));
    }
    // A text that is a name as it stands wins over one that only becomes the same name.
    let (names, others): (Vec<_>, Vec<_>) =
        vocabulary.texts.iter().partition(|text| expression::is_name(text));
    let others = others
        .into_iter()
        .filter(|text| script.card_names.contains(*text))
        .map(|text| (as_a_name(text), text));
    for (name, text) in names.into_iter().map(|text| (text.to_lowercase(), text)).chain(others) {
        meanings
            .entry(name)
            .or_insert(FactMeaning::Constant(script.text_for_lists(vocabulary.number_of(text)).into()));
    }
    let entry = |(name, meaning)| FactEntry { name, meaning, is_condition: false, decisions: u32::MAX };
    meanings.into_iter().map(entry).collect()
}
