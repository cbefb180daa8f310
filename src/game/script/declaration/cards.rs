//! Reads a script's cards, from its own list, from sheets or from the scenario, into a [`Catalogue`]. Every
//! field is stored as an `i32`, so that priority lists and learned players handle numbers, flags and texts
//! alike.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use indexmap::{IndexMap, IndexSet};

use super::fields::{self, FieldValue};
use super::{DECK, Declaration, NUMBER_RANGE, flags, hash};
use crate::error::{Error, Errors, Place, Result};
use crate::game::Seat;
use crate::input::sheet::HIDDEN;
use crate::input::{Node, Table, Value, limits, text};
use crate::wording::suggestion;

/// The scenario table that holds the cards, as in `[card.Rat]`.
pub const TABLE: &str = "card";
pub const COPIES: &str = "copies";
/// The field that names the pile in which a card starts.
pub const PILE: &str = "pile";
/// A text is stored as this number plus its position in the vocabulary, far above any number that a card may
/// have. The empty text is 0.
const FIRST_TEXT: i32 = 1 << 30;

/// The fields and texts that a script's cards have, which its priority lists may name.
#[derive(Clone, Default)]
pub struct Vocabulary {
    /// The type of each field, by its name as the script spells it. The first field is `name`.
    pub fields: IndexMap<String, FieldType>,
    /// Every text on a card, and every word that the script declares.
    pub texts: IndexSet<String>,
}

/// The type of a field.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum FieldType {
    Number,
    Text,
    /// A number on some cards and a text on others, such as a rank that is 7 or "K".
    NumberOrText,
    /// True or false to the script, and 1 or 0 to the players.
    Flag,
    /// One of the functions that `fields` lists, or nil. It is stored as the text of the function's name.
    Effect,
}

impl Hash for Vocabulary {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.fields.as_slice(), self.texts.as_slice()).hash(hasher);
    }
}

impl Vocabulary {
    /// The vocabulary of the script's own words and cards, before any sheet is read.
    pub fn of(declared: &Declaration) -> Result<Self> {
        let mut own = Self::default();
        own.fields.insert("name".to_owned(), FieldType::Text);
        own.texts.extend(
            [Some(Seat::A), None]
                .into_iter()
                .flat_map(|owner| declared.numbers.owned_by(owner))
                .flat_map(|number| number.words.clone()),
        );
        own.texts.extend(
            declared.decisions.iter().flat_map(|decision| decision.words.iter()).map(|word| word.to_string()),
        );
        match &declared.fields {
            Some(fields) => {
                own.fields.extend(fields.iter().map(|(key, field)| (key.clone(), field.field_type())));
                own.texts.extend(fields.values().flat_map(|field| field.choices()).cloned());
            }
            None => own.add_own_fields(declared)?,
        }
        let cards = Node::new_table(declared.cards.clone(), &declared.play_at);
        Ok(Catalogue::read(declared, &own, Some(&cards))?.vocabulary)
    }

    /// Adds the fields of the script's own cards, each with the type that its values suggest.
    fn add_own_fields(&mut self, declared: &Declaration) -> Result<()> {
        let mut cells: IndexMap<&str, Vec<&Node>> = IndexMap::new();
        for (key, at, value) in entries_of(&declared.cards).filter(|(key, ..)| *key != COPIES) {
            if declared.marks.iter().any(|(mark, _)| mark.eq_ignore_ascii_case(key)) {
                let remedy = "rename one, and let `play` copy the field into the mark";
                return Err(at.error(format!("`{key}` is both a card's field and a mark")).help(remedy));
            }
            if key == HIDDEN && matches!(value.value, Value::Flag(_)) {
                return Err(hidden_is_taken(at));
            }
            cells.entry(key).or_default().push(value);
        }
        for (key, cells) in cells {
            let texts = cells.iter().filter(|cell| matches!(cell.value, Value::Text(_))).count();
            let form = match texts {
                _ if are_flags(&cells) => FieldType::Flag,
                0 => FieldType::Number,
                _ if texts == cells.len() => FieldType::Text,
                _ => FieldType::NumberOrText,
            };
            self.fields.insert(key.to_owned(), form);
        }
        Ok(())
    }

    /// The number that stands for a text, or 0 for an unknown text.
    pub fn number_of(&self, text: &str) -> i32 {
        self.texts.get_index_of(text).map_or(0, |position| FIRST_TEXT + position as i32)
    }

    /// The position in [`Self::texts`] of the text that a value stands for, if it stands for one.
    pub fn position_of_text(value: i32) -> Option<usize> {
        (value >= FIRST_TEXT).then(|| (value - FIRST_TEXT) as usize)
    }

    /// The text that a field's value stands for, or `None` for a number or a flag. For an effect it is the
    /// function's name, which is empty if the card has none.
    pub fn text(&self, field: usize, value: i32) -> Option<&str> {
        match value {
            FIRST_TEXT.. => Some(&self.texts[(value - FIRST_TEXT) as usize]),
            _ => matches!(self.fields[field], FieldType::Text | FieldType::Effect).then_some(""),
        }
    }

    fn add_text(&mut self, text: &str) -> i32 {
        if text.is_empty() { 0 } else { FIRST_TEXT + self.texts.insert_full(text.to_owned()).0 as i32 }
    }

    /// The number that is stored for a value of a declared field.
    fn add_value(&mut self, value: FieldValue) -> i32 {
        match value {
            FieldValue::Number(number) => number,
            FieldValue::Text(text) => self.add_text(&text),
        }
    }

    /// The position of a field. The exact spelling is preferred to one in another letter case.
    fn field(&self, key: &str) -> Option<usize> {
        self.fields.get_index_of(key).or(self.fields.keys().position(|field| field.eq_ignore_ascii_case(key)))
    }

    /// Adds the fields that only a sheet or the scenario has. Such a field is a number if at least half of
    /// its cells are.
    fn add_fields(&mut self, declared: &Declaration, cards: &Table) {
        for column in declared.schema.columns.iter().filter(|column| column.key != COPIES) {
            let cells = entries_of(cards).filter(|(key, ..)| key.eq_ignore_ascii_case(column.key));
            let mut cells: Vec<&Node> = cells.map(|(.., cell)| cell).collect();
            // The flag `hidden` is no field: it marks a row that the sheet leaves out.
            cells.retain(|cell| column.key != HIDDEN || !matches!(cell.value, Value::Flag(_)));
            if self.field(column.key).is_some() || cells.is_empty() {
                continue;
            }
            let numbers = cells.iter().filter(|cell| cell.number().is_some()).count();
            let form = match numbers {
                _ if are_flags(&cells) => FieldType::Flag,
                _ if 2 * numbers >= cells.len() => FieldType::Number,
                _ => FieldType::Text,
            };
            self.fields.insert(column.key.to_owned(), form);
        }
    }
}

/// Whether a field is a flag: some card says true or false, and those cards are not outnumbered by cards that
/// say something that can't be a flag. The cards in the minority get the error.
fn are_flags(cells: &[&Node]) -> bool {
    let flags = cells.iter().filter(|cell| matches!(cell.value, Value::Flag(_))).count();
    flags > 0 && flags >= cells.iter().filter(|cell| flags::read(cell).is_none()).count()
}

/// The error for a flag named `hidden`.
pub fn hidden_is_taken(at: &Place) -> Error {
    at.error("a flag can't be named `hidden`, which marks a card that is left out of play")
        .help("call it something else, such as `concealed`")
}

/// Every key of every card, with its place and its value.
pub fn entries_of(cards: &Table) -> impl Iterator<Item = (&str, &Place, &Node)> {
    cards.entries().filter_map(|(name, _, card)| card.table(name).ok()).flat_map(Table::entries)
}

/// All cards of a scenario. A card is known by its position here.
#[derive(Default)]
pub struct Catalogue {
    printed: IndexMap<String, PrintedCard>,
    pub vocabulary: Vocabulary,
    /// The cards as they were given, with the place of each value.
    pub keys: Table,
    /// Equal for two catalogues only if their cards and vocabularies are equal.
    pub fingerprint: u128,
}

/// What all copies of a card have in common.
#[derive(Hash)]
pub struct PrintedCard {
    /// The value of each field of the vocabulary.
    pub values: Vec<i32>,
    pub copies: u32,
    pub start: StartingPile,
}

/// Where the copies of a card lie when a game begins.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum StartingPile {
    /// In each pile named `deck`.
    Deck,
    /// In one pile of each player, given by the position of seat a's pile.
    Player(usize),
    /// In the pile of the middle at this position.
    Middle(usize),
}

impl Index<u16> for Catalogue {
    type Output = PrintedCard;

    fn index(&self, card: u16) -> &PrintedCard {
        &self.printed[usize::from(card)]
    }
}

impl Catalogue {
    /// Reads the table `card`, with all of its errors. `known` is the vocabulary so far, which the cards may
    /// extend.
    pub fn read(declared: &Declaration, known: &Vocabulary, cards: Option<&Node>) -> Result<Self> {
        let keys = cards.map(|cards| cards.table(TABLE).cloned()).transpose()?.unwrap_or_default();
        let mut vocabulary = known.clone();
        let mut printed = IndexMap::new();
        let mut errors = Errors::default();
        vocabulary.add_fields(declared, &keys);
        for (name, _, card) in keys.entries() {
            let read = read_card(declared, &mut vocabulary, name, card);
            let read = errors.keep(read.map_err(|error| error.note(format!("in the card `{name}`"))));
            printed.extend(read.map(|card| (name.to_owned(), card)));
        }
        errors.into_result()?;
        let count = printed.values().map(|card| u64::from(card.copies.max(1))).sum::<u64>();
        limits::check(count, limits::DRAW_PILE, "cards, counting copies").map_err(|error| {
            error.at(cards.map_or(&declared.play_at, |cards| &cards.at)).help("use fewer")
        })?;
        Ok(Self { fingerprint: hash((printed.as_slice(), &vocabulary)), printed, vocabulary, keys })
    }

    pub fn len(&self) -> u16 {
        self.printed.len() as u16
    }

    pub fn name(&self, card: u16) -> &str {
        self.printed.get_index(card.into()).map_or("", |(name, _)| name)
    }

    pub fn find(&self, name: &str) -> Result<u16> {
        let names = || self.printed.keys().map(String::as_str);
        let found = names().position(|known| text::same_name(known, name));
        let unknown = || Error::new(format!("there is no card `{name}`")).help(suggestion(name, names()));
        Ok(found.ok_or_else(unknown)? as u16)
    }

    /// A card's value for `key`, or `None` if no field of that name holds numbers.
    pub fn number(&self, card: u16, key: &str) -> Option<i32> {
        let field =
            self.vocabulary.field(key).filter(|&field| self.vocabulary.fields[field] == FieldType::Number)?;
        Some(self[card].values[field])
    }

    /// The different texts in one field.
    pub fn texts(&self, field: usize) -> IndexSet<&str> {
        let texts = self.printed.values().filter_map(|card| self.vocabulary.text(field, card.values[field]));
        texts.filter(|text| !text.is_empty()).collect()
    }

    /// The name of the first card in play that was given no value for the field `key`.
    pub fn first_without(&self, key: &str) -> Option<&str> {
        let lacks_it = |name: &&str| {
            let card = self.keys.get(name).and_then(|card| card.table(name).ok());
            card.is_some_and(|card| card.keys().all(|given| !given.eq_ignore_ascii_case(key)))
        };
        self.in_play().map(|card| self.name(card)).find(lacks_it).filter(|_| key != "name")
    }

    /// The cards that have at least one copy.
    pub fn in_play(&self) -> impl Iterator<Item = u16> {
        (0..self.len()).filter(|&card| self[card].copies > 0)
    }

    /// Each copy of the cards whose start passes `starts_so`, in listed order.
    pub fn copies(&self, starts_so: impl Fn(StartingPile) -> bool) -> impl Iterator<Item = u16> {
        let cards = self.in_play().filter(move |&card| starts_so(self[card].start));
        cards.flat_map(|card| std::iter::repeat_n(card, self[card].copies as usize))
    }

    /// The cards' names, joined by commas.
    pub fn list(&self, cards: &[u16]) -> String {
        cards.iter().map(|&card| self.name(card)).collect::<Vec<_>>().join(", ")
    }

    /// A card's filled fields for display, such as `creature, cost 1, power 2, flying`.
    pub fn details(&self, card: u16) -> String {
        let fields = self.vocabulary.fields.keys().zip(&self[card].values).enumerate().skip(1);
        let filled = fields.filter(|(_, (key, value))| **value != 0 && *key != PILE);
        let said = filled.map(|(field, (key, &value))| match self.vocabulary.text(field, value) {
            Some(name) if self.vocabulary.fields[field] == FieldType::Effect => format!("{key} {name}"),
            Some(text) => text.to_owned(),
            None if self.vocabulary.fields[field] == FieldType::Flag => key.clone(),
            None => format!("{key} {value}"),
        });
        said.collect::<Vec<_>>().join(", ")
    }
}

fn read_card(
    declared: &Declaration,
    vocabulary: &mut Vocabulary,
    name: &str,
    card: &Node,
) -> Result<PrintedCard> {
    let mut printed =
        PrintedCard { values: vec![0; vocabulary.fields.len()], copies: 1, start: StartingPile::Deck };
    printed.values[0] = vocabulary.add_text(name);
    let declared_fields = declared.fields.iter().flat_map(|fields| fields.values());
    for (value, field) in printed.values[1..].iter_mut().zip(declared_fields) {
        *value = vocabulary.add_value(field.default_value());
    }
    let mut is_hidden = false;
    for (key, at, node) in card.table(name)?.entries() {
        match (key, &node.value) {
            (HIDDEN, &Value::Flag(flag)) if vocabulary.field(HIDDEN).is_none() => is_hidden = flag,
            (COPIES, _) => printed.copies = node.integer(key, 0..=limits::COPIES)? as u32,
            (_, Value::List(_) | Value::Table(_)) => {
                return Err(node.type_error(
                    key,
                    "a whole number, a text, or true or false",
                    format!("{key} = 1"),
                ));
            }
            (_, value) => {
                let known = || vocabulary.fields.keys().skip(1).map(String::as_str).chain([COPIES]);
                let unknown = || match &declared.fields {
                    Some(fields) => fields::undeclared(fields, key, at),
                    None => at.error(format!("no card has a `{key}`")).help(suggestion(key, known())),
                };
                let field = vocabulary.field(key).filter(|&field| field > 0).ok_or_else(unknown)?;
                let declaration = declared.fields.as_ref().and_then(|fields| fields.get_index(field - 1));
                printed.values[field] = match (vocabulary.fields[field], value) {
                    _ if let Some((_, field)) = declaration => vocabulary.add_value(field.value(key, node)?),
                    (FieldType::Flag, _) => {
                        let mismatch = || {
                            node.type_error(key, "true or false, as on other cards", format!("{key} = true"))
                        };
                        flags::read(node).ok_or_else(mismatch)?.into()
                    }
                    (FieldType::Text | FieldType::NumberOrText, Value::Flag(_)) => {
                        return Err(node.type_error(
                            key,
                            "a text, as on other cards",
                            format!("{key} = \"yes\""),
                        ));
                    }
                    (FieldType::Text, _) | (FieldType::NumberOrText, Value::Text(_)) => {
                        vocabulary.add_text(&node.label())
                    }
                    _ => node.integer(key, NUMBER_RANGE)? as i32,
                };
                if key == PILE {
                    printed.start = read_start(declared, node)?;
                }
            }
        }
    }
    let has_a_deck = [Some(Seat::A), None].iter().any(|&owner| declared.piles.find(owner, DECK).is_some());
    let copies = if is_hidden { 0 } else { printed.copies };
    if printed.start == StartingPile::Deck && !has_a_deck && copies > 0 {
        let remedy = "give `player` or `middle` a pile named `deck`, or give the card a `pile`";
        return Err(card.at.error("this card has nowhere to start").help(remedy));
    }
    Ok(PrintedCard { copies, ..printed })
}

/// Reads a card's `pile`: a player's pile such as `hand`, or the middle's, such as `middle.market`.
fn read_start(declared: &Declaration, pile: &Node) -> Result<StartingPile> {
    let piles = &declared.piles;
    let typed = pile.label();
    let found = match typed.trim().strip_prefix("middle.") {
        _ if typed.is_empty() => Some(StartingPile::Deck),
        Some(name) => piles.find(None, name).map(StartingPile::Middle),
        None => piles.find(Some(Seat::A), typed.trim()).map(StartingPile::Player),
    };
    found.ok_or_else(|| {
        let shared: Vec<String> = piles.names(None).map(|name| format!("middle.{name}")).collect();
        let known = piles.names(Some(Seat::A)).chain(shared.iter().map(String::as_str));
        pile.at.error(format!("there is no pile `{typed}`")).help(suggestion(&typed, known))
    })
}
