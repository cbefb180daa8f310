//! A script's cards, from its own list, from sheets or from the scenario.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use indexmap::{IndexMap, IndexSet};

use super::flags;
use crate::error::{Error, Errors, Place, Result};
use crate::game::Seat;
use crate::game::script::declaration::{DECK, Declaration, WHOLE};
use crate::game::script::hash;
use crate::input::sheet::HIDDEN;
use crate::input::{Node, Table, Value, limits, text};
use crate::wording::suggestion;

pub const TABLE: &str = "card";
pub const COPIES: &str = "copies";
pub const PILE: &str = "pile";
/// Lists compare texts as numbers, which start far from any that a card would have.
const FIRST_TEXT: i32 = 1 << 30;

/// The names that a script's cards bring to its lists.
#[derive(Clone, Default)]
pub struct Vocabulary {
    /// As the script spells them. The first is `name`.
    pub fields: IndexMap<String, Form>,
    pub texts: IndexSet<String>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Form {
    Number,
    Text,
    /// Such as a rank that is 7 or "K".
    Either,
    /// True or false to the script, and 1 or 0 to the players.
    Flag,
}

impl Hash for Vocabulary {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.fields.as_slice(), self.texts.as_slice()).hash(hasher);
    }
}

impl Vocabulary {
    /// Of the script's own words and cards.
    pub fn of(declared: &Declaration) -> Result<Self> {
        let mut own = Self::default();
        own.fields.insert("name".to_owned(), Form::Text);
        own.texts.extend(declared.numbers.iter().flat_map(|number| number.words.clone()));
        own.texts.extend(declared.decisions.iter().flat_map(|it| it.words).map(|word| word.to_string()));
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
                _ if are_flags(&cells) => Form::Flag,
                0 => Form::Number,
                _ if texts == cells.len() => Form::Text,
                _ => Form::Either,
            };
            own.fields.insert(key.to_owned(), form);
        }
        let cards = Node::new_table(declared.cards.clone(), &declared.play_at);
        Ok(Catalogue::read(declared, &own, Some(&cards))?.vocabulary)
    }

    pub fn number_of(&self, text: &str) -> i32 {
        self.texts.get_index_of(text).map_or(0, |position| FIRST_TEXT + position as i32)
    }

    /// `None` for a number.
    pub fn text(&self, field: usize, value: i32) -> Option<&str> {
        match value {
            FIRST_TEXT.. => Some(&self.texts[(value - FIRST_TEXT) as usize]),
            _ => (self.fields[field] == Form::Text).then_some(""),
        }
    }

    fn add_text(&mut self, text: &str) -> i32 {
        if text.is_empty() { 0 } else { FIRST_TEXT + self.texts.insert_full(text.to_owned()).0 as i32 }
    }

    fn field(&self, key: &str) -> Option<usize> {
        self.fields.get_index_of(key).or(self.fields.keys().position(|it| it.eq_ignore_ascii_case(key)))
    }

    /// Takes up the fields that only a sheet or the scenario has. One is a number where most of its cells are.
    fn add_fields(&mut self, declared: &Declaration, cards: &Table) {
        for column in declared.schema.columns.iter().filter(|it| it.key != COPIES) {
            let cells = entries_of(cards).filter(|(key, ..)| key.eq_ignore_ascii_case(column.key));
            let mut cells: Vec<&Node> = cells.map(|(.., cell)| cell).collect();
            // The flag `hidden` is no field: it marks a row that the sheet leaves out.
            cells.retain(|cell| column.key != HIDDEN || !matches!(cell.value, Value::Flag(_)));
            if self.field(column.key).is_some() || cells.is_empty() {
                continue;
            }
            let numbers = cells.iter().filter(|cell| cell.number().is_some()).count();
            let form = match numbers {
                _ if are_flags(&cells) => Form::Flag,
                _ if 2 * numbers >= cells.len() => Form::Number,
                _ => Form::Text,
            };
            self.fields.insert(column.key.to_owned(), form);
        }
    }
}

/// Whether a field is a flag: some card says true or false, and those cards are not outnumbered by cards that say
/// something that can't be a flag. The cards in the minority get the error.
fn are_flags(cells: &[&Node]) -> bool {
    let flags = cells.iter().filter(|cell| matches!(cell.value, Value::Flag(_))).count();
    flags > 0 && flags >= cells.iter().filter(|cell| flags::read(cell).is_none()).count()
}

/// The error for a flag named `hidden`.
pub fn hidden_is_taken(at: &Place) -> Error {
    at.error("a flag can't be named `hidden`, which marks a card that is left out of play")
        .help("call it something else, such as `concealed`")
}

/// Every key of every card.
pub fn entries_of(cards: &Table) -> impl Iterator<Item = (&str, &Place, &Node)> {
    cards.entries().filter_map(|(name, _, card)| card.table(name).ok()).flat_map(Table::entries)
}

#[derive(Default)]
pub struct Catalogue {
    printed: IndexMap<String, Printed>,
    pub vocabulary: Vocabulary,
    /// As they were given.
    pub keys: Table,
    pub fingerprint: u128,
}

/// What all copies of a card have in common.
#[derive(Hash)]
pub struct Printed {
    /// One for each field.
    pub values: Vec<i32>,
    pub copies: u32,
    pub start: Start,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Start {
    Deck,
    /// Each player has its copies in this pile, as seat a's is numbered.
    Player(usize),
    Middle(usize),
}

impl Index<u16> for Catalogue {
    type Output = Printed;

    fn index(&self, card: u16) -> &Printed {
        &self.printed[usize::from(card)]
    }
}

impl Catalogue {
    pub fn read(declared: &Declaration, known: &Vocabulary, cards: Option<&Node>) -> Result<Self> {
        let keys = cards.map(|cards| cards.table(TABLE).cloned()).transpose()?.unwrap_or_default();
        let (mut vocabulary, mut printed, mut errors) = (known.clone(), IndexMap::new(), Errors::default());
        vocabulary.add_fields(declared, &keys);
        for (name, _, card) in keys.entries() {
            let read = read_card(declared, &mut vocabulary, name, card);
            let read = errors.keep(read.map_err(|error| error.note(format!("in the card `{name}`"))));
            printed.extend(read.map(|card| (name.to_owned(), card)));
        }
        errors.into_result()?;
        let count = printed.values().map(|card| u64::from(card.copies.max(1))).sum::<u64>();
        limits::check(count, limits::DRAW_PILE, "cards, counting copies")
            .map_err(|error| error.at(cards.map_or(&declared.play_at, |it| &it.at)).help("use fewer"))?;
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
        let found = names().position(|it| text::same_name(it, name));
        let unknown = || Error::new(format!("there is no card `{name}`")).help(suggestion(name, names()));
        Ok(found.ok_or_else(unknown)? as u16)
    }

    /// `None` where no field of that name holds numbers.
    pub fn number(&self, card: u16, key: &str) -> Option<i32> {
        let field = self.vocabulary.field(key).filter(|&it| self.vocabulary.fields[it] == Form::Number)?;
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

    pub fn in_play(&self) -> impl Iterator<Item = u16> {
        (0..self.len()).filter(|&card| self[card].copies > 0)
    }

    /// In listed order.
    pub fn copies(&self, starts_so: impl Fn(Start) -> bool) -> impl Iterator<Item = u16> {
        let cards = self.in_play().filter(move |&card| starts_so(self[card].start));
        cards.flat_map(|card| std::iter::repeat_n(card, self[card].copies as usize))
    }

    pub fn list(&self, cards: &[u16]) -> String {
        cards.iter().map(|&card| self.name(card)).collect::<Vec<_>>().join(", ")
    }

    /// Such as `creature, cost 1, power 2`.
    pub fn details(&self, card: u16) -> String {
        let fields = self.vocabulary.fields.keys().zip(&self[card].values).enumerate().skip(1);
        let filled = fields.filter(|(_, (key, value))| **value != 0 && *key != PILE);
        let said = filled.map(|(field, (key, &value))| match self.vocabulary.text(field, value) {
            Some(text) => text.to_owned(),
            None if self.vocabulary.fields[field] == Form::Flag => key.clone(),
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
) -> Result<Printed> {
    let mut printed = Printed { values: vec![0; vocabulary.fields.len()], copies: 1, start: Start::Deck };
    printed.values[0] = vocabulary.add_text(name);
    let mut is_hidden = false;
    for (key, at, node) in card.table(name)?.entries() {
        match (key, &node.value) {
            (HIDDEN, &Value::Flag(flag)) if vocabulary.field(HIDDEN).is_none() => is_hidden = flag,
            (COPIES, _) => printed.copies = node.whole(key, 0..=limits::COPIES)? as u32,
            (_, Value::List(_) | Value::Table(_)) => {
                return Err(node.mismatch(
                    key,
                    "a whole number, a text, or true or false",
                    format!("{key} = 1"),
                ));
            }
            (_, value) => {
                let known = || vocabulary.fields.keys().skip(1).map(String::as_str).chain([COPIES]);
                let unknown = || at.error(format!("no card has a `{key}`")).help(suggestion(key, known()));
                let field = vocabulary.field(key).filter(|&field| field > 0).ok_or_else(unknown)?;
                printed.values[field] = match (vocabulary.fields[field], value) {
                    (Form::Flag, _) => {
                        let mismatch = || {
                            node.mismatch(key, "true or false, as on other cards", format!("{key} = true"))
                        };
                        flags::read(node).ok_or_else(mismatch)?.into()
                    }
                    (Form::Text | Form::Either, Value::Flag(_)) => {
                        return Err(node.mismatch(
                            key,
                            "a text, as on other cards",
                            format!("{key} = \"yes\""),
                        ));
                    }
                    (Form::Text, _) | (Form::Either, Value::Text(_)) => vocabulary.add_text(&node.label()),
                    _ => node.whole(key, WHOLE)? as i32,
                };
                if key == PILE {
                    printed.start = read_start(declared, node)?;
                }
            }
        }
    }
    let has_a_deck = [Some(Seat::A), None].iter().any(|&owner| declared.piles.find(owner, DECK).is_some());
    if printed.start == Start::Deck && !has_a_deck {
        let remedy = "give `player` or `middle` a pile named `deck`, or give the card a `pile`";
        return Err(card.at.error("this card has nowhere to start").help(remedy));
    }
    Ok(Printed { copies: if is_hidden { 0 } else { printed.copies }, ..printed })
}

fn read_start(declared: &Declaration, pile: &Node) -> Result<Start> {
    let (piles, typed) = (&declared.piles, pile.label());
    let found = match typed.trim().strip_prefix("middle.") {
        _ if typed.is_empty() => Some(Start::Deck),
        Some(name) => piles.find(None, name).map(Start::Middle),
        None => piles.find(Some(Seat::A), typed.trim()).map(Start::Player),
    };
    found.ok_or_else(|| {
        let shared: Vec<String> = piles.names(None).map(|name| format!("middle.{name}")).collect();
        let known = piles.names(Some(Seat::A)).chain(shared.iter().map(String::as_str));
        pile.at.error(format!("there is no pile `{typed}`")).help(suggestion(&typed, known))
    })
}
