//! What users type for a script: its rule keys, its sides and their changes.

mod builds;
pub mod cards;
pub mod flags;
pub mod rules;
pub mod setup;
pub mod sheet;

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use super::declaration::{DECK, Declaration, Part, WHOLE};
use super::{Script, leaked};
use crate::error::{Error, ErrorKind, Result};
use crate::game::builds::Buildable;
use crate::game::{Caution, Dealt, Design, Editing, Seat, Sheets};
use crate::input::{Fields, Node, Table, limits, text};
use crate::wording::{listed, suggestion};
use cards::{Catalogue, Start};
use rules::Rules;
use setup::Setup;

const RATED_SIDES: &str = "rules.count_gained_cards = true\nsides.first = {}\nsides.second = {}";

#[derive(Clone)]
pub struct Side {
    script: Script,
    cards: Arc<Catalogue>,
    pub name: String,
    /// Before any deal.
    deck: Vec<u16>,
    /// Those that start in another of its piles.
    placed: Vec<u16>,
    numbers: Vec<i32>,
}

fn of_a_player(declared: &Declaration) -> &[Part] {
    &declared.numbers[..declared.numbers.for_a_player]
}

pub fn side_keys(declared: &Declaration) -> Vec<&'static str> {
    let deck = declared.piles.find(Some(Seat::A), DECK).map(|_| DECK);
    deck.into_iter().chain(of_a_player(declared).iter().map(|it| leaked(&it.name.to_lowercase()))).collect()
}

impl Side {
    pub fn deck(&self) -> &[u16] {
        &self.deck
    }

    fn usual(script: Script, cards: &Arc<Catalogue>) -> Self {
        let has_a_deck = script.declared.piles.find(Some(Seat::A), DECK).is_some();
        Self {
            script,
            cards: cards.clone(),
            name: String::new(),
            deck: cards.copies(|start| has_a_deck && start == Start::Deck).collect(),
            placed: cards.copies(|start| matches!(start, Start::Player(_))).collect(),
            numbers: of_a_player(script.declared).iter().map(|number| number.start).collect(),
        }
    }

    fn read_deck(&self, names: &Node) -> Result<Vec<u16>> {
        limits::check(names.items().len(), limits::DRAW_PILE, "cards in a deck")
            .map_err(|error| error.at(&names.at).help("list fewer"))?;
        let read = |item: &Node| {
            let name = item.name(DECK)?;
            let card = self.cards.find(&name).map_err(|error| error.at(&item.at))?;
            if self.cards[card].start != Start::Deck {
                let cause = format!("`{name}` has a `pile`, and starts there and nowhere else");
                return Err(item.at.error(cause).help("take it out of `deck`"));
            }
            Ok(card)
        };
        names.items().iter().map(read).collect()
    }
}

impl Design for Script {
    type Rules = Rules;
    type Side = Side;
    type Cards = Arc<Catalogue>;

    fn default_rules(self) -> Rules {
        Rules::default()
    }

    fn read_rules(self, table: &Node) -> Result<Rules> {
        Rules::read(self.declared, table)
    }

    fn rules_in_force(self, rules: &Rules, _: &Table) -> Vec<(String, String)> {
        rules.values.entries().map(|(key, _, value)| (key.to_lowercase(), value.label())).collect()
    }

    fn longest_game(rules: &Rules) -> u32 {
        rules.max_turns
    }

    fn read_cards(self, tables: &Table) -> Result<Arc<Catalogue>> {
        Catalogue::read(self.declared, &self.vocabulary, tables.get(cards::TABLE)).map(Arc::new)
    }

    fn card_names(cards: &Arc<Catalogue>, _: &str) -> Vec<String> {
        cards.in_play().map(|card| cards.name(card).to_owned()).collect()
    }

    fn read_side(self, fields: &Fields, _: &Rules, cards: &Arc<Catalogue>) -> Result<Side> {
        let mut side = Side::usual(self, cards);
        if let Some(names) =
            fields.get(DECK).filter(|_| self.declared.piles.find(Some(Seat::A), DECK).is_some())
        {
            side.deck = side.read_deck(names)?;
        }
        for (value, part) in side.numbers.iter_mut().zip(of_a_player(self.declared)) {
            let Some(node) = fields.get(&part.name.to_lowercase()) else { continue };
            *value = match part.words.iter().position(|word| text::plain(word) == text::plain(&node.label()))
            {
                Some(word) => word as i32,
                None if part.words.is_empty() => node.whole(&part.name, WHOLE)? as i32,
                None => return Err(node.mismatch(&part.name, listed(&part.words, "or", 9), &part.words[0])),
            };
        }
        Ok(side)
    }

    fn name_side(side: &mut Side, name: &str) {
        name.clone_into(&mut side.name);
    }

    fn describe_side(side: &Side) -> String {
        let numbers = of_a_player(side.script.declared).iter().zip(&side.numbers);
        let changed = numbers.filter(|(part, value)| part.start != **value);
        let numbers = changed.map(|(part, &value)| format!("{} {}", part.name, part.shown(value)));
        let usual = Side::usual(side.script, &side.cards);
        let deck = (side.deck != usual.deck).then(|| side.cards.list(&side.deck));
        let all: Vec<String> = deck.into_iter().chain(side.changes_from(&usual)).chain(numbers).collect();
        if all.is_empty() { "as the script has it".to_owned() } else { all.join("; ") }
    }

    fn identity(side: &Side) -> impl Hash {
        (side.script.fingerprint, side.cards.fingerprint, &side.deck, &side.placed, &side.numbers)
    }

    fn setup(self, rules: &Rules, sides: [&Side; 2]) -> Setup {
        Setup::new(self, rules, sides)
    }

    fn caution(rules: &Rules, sides: [&Side; 2], _: [&str; 2]) -> Option<Caution> {
        let text = "Nothing is dealt, so a card counts as a player's once it enters one of that player's piles. \
            A winner may simply get more cards, or choose better ones: a card's worth may be no cause of winning.";
        (rules.counts_gained_cards && !rules.deals_from(&sides[0].deck))
            .then(|| Caution { text: text.to_owned(), remedy: String::new() })
    }

    fn read_edit(self, text: &str) -> Result<Box<dyn Editing<Side>>> {
        let (name, amount) = text.trim().rsplit_once(' ').unwrap_or_default();
        let is_signed = amount.starts_with(|first| first == '+' || text::is_dash(first));
        let by = text::whole(amount)
            .filter(|by| is_signed && by.saturating_abs() <= limits::LITERAL)
            .ok_or_else(|| {
                Error::new(format!("`{}` is not a change", text.trim()))
                    .help("write a number or a card and a signed amount, as in \"life +2\" or \"Troll -1\"")
            })?;
        Ok(Box::new(Edit { name: name.trim().to_owned(), by }))
    }

    fn smallest_edits(side: &Side) -> Vec<Box<dyn Editing<Side>>> {
        let numbers =
            of_a_player(side.script.declared).iter().filter(|it| it.words.is_empty() && it.start != 0);
        let names = numbers.map(|it| &*it.name).chain(side.cards.in_play().map(|card| side.cards.name(card)));
        let edits = names.flat_map(|name| [1, -1].map(|by| Edit { name: name.to_owned(), by }));
        edits.filter(|edit| edit.apply(&mut side.clone()).is_ok()).map(|edit| Box::new(edit) as _).collect()
    }

    fn quick_side(text: &Node) -> Option<&'static str> {
        (text::plain(&text.label()) != "standard").then_some("change")
    }

    fn rated_sides(self, cards: &Arc<Catalogue>) -> Result<&'static str> {
        let lacking =
            || self.description.lacks("cards").help("list some under `cards`, or compare sides with `run`");
        cards.in_play().next().map(|_| RATED_SIDES).ok_or_else(lacking)
    }

    fn sheets(self) -> Option<&'static dyn Sheets> {
        Some(self.declared)
    }

    fn dealt(self) -> Option<&'static dyn Dealt<Self>> {
        Some(&setup::Decks)
    }

    fn buildable(self) -> Option<&'static dyn Buildable<Self>> {
        Some(&setup::Decks)
    }
}

impl Part {
    pub fn shown(&self, value: i32) -> String {
        self.words.get(value as usize).cloned().unwrap_or_else(|| value.to_string())
    }
}

impl Side {
    /// In the cards that don't start in its deck.
    fn changes_from(&self, other: &Self) -> Vec<String> {
        let copies = |side: &Self, card| side.placed.iter().filter(|&&it| it == card).count() as i64;
        let edits = (0..self.cards.len()).map(|card| (card, copies(self, card) - copies(other, card)));
        edits
            .filter(|(_, by)| *by != 0)
            .map(|(card, by)| format!("{} {by:+}", self.cards.name(card)))
            .collect()
    }
}

/// To a number, or to the copies of a card.
struct Edit {
    name: String,
    by: i64,
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:+}", self.name, self.by)
    }
}

impl Editing<Side> for Edit {
    fn apply(&self, side: &mut Side) -> Result<()> {
        let (declared, Self { name, by }) = (side.script.declared, self);
        let impossible = |cause: &str| {
            Error::new(format!("`{self}` {cause}")).of_kind(ErrorKind::ImpossibleChange).help("change less")
        };
        let number =
            declared.numbers.find(Some(Seat::A), name).filter(|&it| declared.numbers[it].words.is_empty());
        let card = match (side.cards.find(name), number) {
            (Ok(card), _) if number.is_none() || side.cards.name(card) == name => card,
            (_, Some(number)) => {
                let sum = Some(i64::from(side.numbers[number]) + by).filter(|sum| WHOLE.contains(sum));
                side.numbers[number] = sum.ok_or_else(|| impossible("makes too large a number"))? as i32;
                return Ok(());
            }
            _ => {
                let cards = side.cards.in_play().map(|card| side.cards.name(card));
                let remedy = suggestion(name, declared.numbers.names(Some(Seat::A)).chain(cards));
                return Err(
                    Error::new(format!("`{name}` is neither a player's number nor a card")).help(remedy)
                );
            }
        };
        let cards = match side.cards[card].start {
            Start::Deck if declared.piles.find(Some(Seat::A), DECK).is_some() => &mut side.deck,
            Start::Player(_) => &mut side.placed,
            _ => {
                let remedy = format!("change it for both, as with --set 'card.\"{name}\".copies=3'");
                return Err(
                    Error::new(format!("`{name}` starts in the middle, and is no side's")).help(remedy)
                );
            }
        };
        if cards.len() as i64 + by > limits::DRAW_PILE as i64 {
            return Err(impossible("gives the side too many cards"));
        }
        cards.extend((0..*by).map(|_| card));
        for _ in *by..0 {
            let last = cards.iter().rposition(|&held| held == card);
            cards.remove(last.ok_or_else(|| impossible("takes out more copies than the side has"))?);
        }
        Ok(())
    }
}
