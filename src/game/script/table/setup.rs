//! One matchup of a script: what is dealt, and where the cards start.

use std::sync::Arc;

use indexmap::IndexMap;

use super::feature_layout::FeatureLayout;
use super::position::Position;
use super::side::Side;
use crate::game::script::declaration::cards::{Catalogue, StartingPile};
use crate::game::script::declaration::rules::Rules;
use crate::game::script::declaration::script::Script;
use crate::game::script::declaration::{DECK, hash};
use crate::game::{Rng, Seat};

pub struct Setup {
    pub script: Script,
    pub cards: Arc<Catalogue>,
    pub rules: Rules,
    pub sides: [Side; 2],
    /// At the start.
    pub numbers: Vec<i32>,
    /// The cards that a seat may be dealt or may gain, with their copies.
    pub pools: [IndexMap<u16, u32>; 2],
    pub layout: FeatureLayout,
    /// Equal for setups that can share their Lua.
    pub fingerprint: u128,
}

impl Setup {
    pub fn new(script: Script, rules: &Rules, sides: [&Side; 2]) -> Self {
        let (cards, declared) = (sides[0].cards.clone(), script.declared);
        let shared = declared.numbers[2 * declared.numbers.per_player..].iter().map(|number| number.start);
        let pools = sides.map(|side| {
            let gained =
                cards.in_play().filter(|_| rules.counts_gained_cards).map(|it| (it, cards[it].copies));
            if rules.deals_from(&side.deck) { side.copies() } else { gained.collect() }
        });
        let in_force: Vec<_> = rules.values.entries().map(|(key, _, value)| (key, value.to_toml())).collect();
        Self {
            fingerprint: hash((&declared.code.source.name, script.fingerprint, cards.fingerprint, in_force)),
            layout: FeatureLayout::new(declared, &cards),
            numbers: sides.iter().flat_map(|side| side.numbers.clone()).chain(shared).collect(),
            rules: rules.clone(),
            sides: sides.map(Side::clone),
            script,
            cards,
            pools,
        }
    }

    /// Whether the seat's deck is larger than `deck_size`, so that each game deals a part of it.
    pub fn deals_to(&self, seat: Seat) -> bool {
        self.rules.deals_from(&self.sides[seat].deck)
    }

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
            (StartingPile::Player(pile), Some(seat)) => Some(piles.relative_to(seat, pile)),
            (StartingPile::Middle(pile), None) => Some(pile),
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
            matches!(start, StartingPile::Middle(_)) || start == StartingPile::Deck && shared_deck.is_some()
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
        let deck = self.script.declared.piles.find(Some(seat), DECK).filter(|_| self.deals_to(seat));
        for card in
            position.cards.iter().filter(|it| deck.map_or(it.was_gained[seat], |deck| it.first_pile == deck))
        {
            if let Some(place) = self.pools[seat].get_index_of(&card.printed) {
                visit(place, card.was_chosen[seat]);
            }
        }
    }
}
