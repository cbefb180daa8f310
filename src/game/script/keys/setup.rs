//! One matchup of a script: what is dealt, and where the cards start.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Side;
use super::cards::{Catalogue, Start, TABLE};
use super::rules::{DECK_SIZE, RECORD, Rules};
use crate::game::script::declaration::DECK;
use crate::game::script::players::senses::InputLayout;
use crate::game::script::position::Position;
use crate::game::script::{RANDOM, Script, State, hash};
use crate::game::set::{CardType, Pool, PoolCard, Trial};
use crate::game::{Dealt, Rng, Seat};
use crate::input::{Node, Table, Value, toml_key};

pub struct Setup {
    pub script: Script,
    pub cards: Arc<Catalogue>,
    pub rules: Rules,
    pub sides: [Side; 2],
    /// At the start.
    pub numbers: Vec<i32>,
    /// The cards that a seat may be dealt or may gain, with their copies.
    pub pools: [IndexMap<u16, u32>; 2],
    pub layout: InputLayout,
    /// Equal for setups that can share their Lua.
    pub fingerprint: u128,
}

impl Setup {
    pub fn new(script: Script, rules: &Rules, sides: [&Side; 2]) -> Self {
        let (cards, declared) = (sides[0].cards.clone(), script.declared);
        let shared = declared.numbers[2 * declared.numbers.for_a_player..].iter().map(|number| number.start);
        let pools = sides.map(|side| {
            let gained =
                cards.in_play().filter(|_| rules.counts_gained_cards).map(|it| (it, cards[it].copies));
            if rules.deals_from(&side.deck) { side.copies() } else { gained.collect() }
        });
        let in_force: Vec<_> = rules.values.entries().map(|(key, _, value)| (key, value.to_toml())).collect();
        Self {
            fingerprint: hash((&declared.source.name, script.fingerprint, cards.fingerprint, in_force)),
            layout: InputLayout::new(declared, &cards),
            numbers: sides.iter().flat_map(|side| side.numbers.clone()).chain(shared).collect(),
            rules: rules.clone(),
            sides: sides.map(Side::clone),
            script,
            cards,
            pools,
        }
    }

    /// In listed order.
    pub fn deal(&self, seat: Seat, rng: &mut Rng) -> Vec<u16> {
        let mut deck = self.sides[seat].deck.clone();
        while self.rules.deals_from(&deck) {
            deck.remove(rng.below(deck.len() as u32) as usize);
        }
        deck
    }

    /// Each copy, and its pile.
    pub fn opening_cards(&self, decks: &[Vec<u16>; 2]) -> Vec<(u16, usize)> {
        let (piles, mut cards) = (&self.script.declared.piles, Vec::new());
        let pile_of = |owner: Option<Seat>, card: u16| match (self.cards[card].start, owner) {
            (Start::Player(pile), Some(seat)) => Some(piles.from(seat, pile)),
            (Start::Middle(pile), None) => Some(pile),
            _ => None,
        };
        for seat in Seat::BOTH {
            cards.extend(
                piles
                    .find(Some(seat), DECK)
                    .iter()
                    .flat_map(|&pile| decks[seat].iter().map(move |&it| (it, pile))),
            );
            cards.extend(
                self.sides[seat].placed.iter().filter_map(|&it| Some((it, pile_of(Some(seat), it)?))),
            );
        }
        let shared_deck = piles.find(None, DECK);
        let shared = self.cards.copies(|start| {
            matches!(start, Start::Middle(_)) || start == Start::Deck && shared_deck.is_some()
        });
        cards.extend(shared.filter_map(|card| Some((card, pile_of(None, card).or(shared_deck)?))));
        cards
    }

    /// A field of a card, or after those a mark.
    pub fn value(&self, position: &Position, card: usize, field: usize) -> i32 {
        let printed = &self.cards[position.cards[card].printed].values;
        printed.get(field).copied().unwrap_or_else(|| position.marks(card)[field - printed.len()])
    }

    /// Visits each of a seat's copies with its place in the pool, and whether that seat ever chose it.
    pub fn for_each_copy(&self, position: &Position, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        let deck =
            self.script.declared.piles.find(Some(seat), DECK).filter(|_| Decks.is_at_the_start(self, seat));
        for card in
            position.cards.iter().filter(|it| deck.map_or(it.was_gained[seat], |deck| it.first_pile == deck))
        {
            if let Some(place) = self.pools[seat].get_index_of(&card.printed) {
                visit(place, card.was_chosen[seat]);
            }
        }
    }

    /// A scenario whose every game is this one, as far as it went.
    pub fn scenario_of(&self, state: &State) -> String {
        let (declared, at) = (self.script.declared, &self.script.declared.play_at);
        let text = |text: &str| Node::new_text(text, at);
        let list = |items: Vec<Node>| text("").with(Value::List(items.into()));
        let path = std::path::Path::new(&declared.source.name);
        let path = path.canonicalize().unwrap_or(path.to_owned());
        let mut keys = Table::default();
        for (key, value) in
            [("game", &*path.to_string_lossy()), ("strategy", RANDOM), ("starter", state.starter.letter())]
        {
            keys.insert(key, text(value));
        }
        let mut rules = self.rules.values.clone();
        // One more, so that a game that broke off at once has a record too.
        let steps = state.record.iter().chain([&0]).map(|&step| text("").with(Value::Whole(step.into())));
        rules.insert(RECORD, list(steps.collect()));
        keys.insert("rules", Node::new_table(rules, at));
        for (seat, side) in Seat::BOTH.into_iter().zip(&self.sides) {
            let is_a_twin = seat == Seat::B && side.name == self.sides[0].name;
            let name = format!("{}{}", side.name, if is_a_twin { " again" } else { "" });
            let mut set = |key: &str, value| keys.set(&["sides", &name, key], value);
            set(
                "change",
                list(
                    side.changes_from(&Side::usual(self.script, &self.cards))
                        .iter()
                        .map(|it| text(it))
                        .collect(),
                ),
            );
            if declared.piles.find(Some(seat), DECK).is_some() {
                set(DECK, list(state.decks[seat].iter().map(|&card| text(self.cards.name(card))).collect()));
            }
            let numbers =
                declared.numbers.iter().zip(&side.numbers).filter(|(part, value)| part.start != **value);
            numbers.for_each(|(part, &value)| set(&part.name, text(&part.shown(value))));
        }
        keys.insert("cards", list(Vec::new()));
        keys.insert(TABLE, Node::new_table(self.cards.keys.clone(), at));
        keys.entries().map(|(key, _, value)| format!("{} = {}\n", toml_key(key), value.to_toml())).collect()
    }
}

pub struct Decks;

impl Dealt<Script> for Decks {
    fn pool(&self, setup: &Setup, seat: Seat, side: &Side, name: &str) -> Pool {
        let card = |(&card, &copies): (&u16, &u32)| PoolCard {
            name: setup.cards.name(card).to_owned(),
            of_type: 0,
            copies,
            details: setup.cards.details(card),
            is_playable: true,
            ..PoolCard::default()
        };
        let undealt = side.deck.iter().filter(|_| setup.pools[seat].is_empty());
        let of_all = CardType {
            noun: "card".to_owned(),
            heading: DECK.to_owned(),
            dealt: setup.rules.deck_size.filter(|_| self.is_at_the_start(setup, seat)).unwrap_or(0),
            rule: DECK_SIZE.to_owned(),
            undealt: undealt.map(|&card| setup.cards.name(card).to_owned()).collect(),
        };
        let name = if setup.sides[0].deck == setup.sides[1].deck && name == "first" { "all" } else { name };
        let cards = setup.pools[seat].iter().map(card).collect();
        Pool { name: name.to_owned(), types: vec![of_all], cards, stats: Vec::new() }
    }

    fn for_each_copy(&self, setup: &Setup, end: &State, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        setup.for_each_copy(&end.position, seat, visit);
    }

    fn is_at_the_start(&self, setup: &Setup, seat: Seat) -> bool {
        setup.rules.deals_from(&setup.sides[seat].deck)
    }

    fn prepare_trials(&self, _: &mut Setup) {}

    fn tamper(&self, setup: &Setup, start: &mut State, seat: Seat, trial: &Trial) {
        if let Trial::Team(team) = trial {
            let mut decks = std::mem::take(&mut start.decks);
            decks[seat] = team.iter().map(|&card| setup.pools[seat].keys()[card]).collect();
            *start = State::new(setup, start.starter, decks);
        }
    }
}
