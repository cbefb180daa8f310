//! One matchup of a script: its rules and sides, what is dealt, and where the cards start.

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

/// All that the games of one matchup share.
pub struct Setup {
    pub script: Script,
    pub cards: Arc<Catalogue>,
    pub rules: Rules,
    pub sides: [Side; 2],
    /// The starting value of each declared number.
    pub numbers: Vec<i32>,
    /// The cards that a seat may be dealt or may gain, with their copies.
    pub pools: [IndexMap<u16, u32>; 2],
    pub layout: FeatureLayout,
    /// Equal for setups whose games can be played in the same Lua state.
    pub fingerprint: u128,
}

impl Setup {
    pub fn new(script: &Script, rules: &Rules, sides: [&Side; 2]) -> Self {
        let cards = sides[0].cards.clone();
        let declared = &script.declared;
        let shared = declared.numbers[2 * declared.numbers.per_player..].iter().map(|number| number.start);
        let pools = sides.map(|side| {
            let gained =
                cards.in_play().filter(|_| rules.counts_gained_cards).map(|card| (card, cards[card].copies));
            if rules.deals_from(&side.deck) { side.copies() } else { gained.collect() }
        });
        let in_force: Vec<_> = rules.values.entries().map(|(key, _, value)| (key, value.to_toml())).collect();
        Self {
            fingerprint: hash((&declared.code.source.name, script.fingerprint, cards.fingerprint, in_force)),
            layout: FeatureLayout::new(declared, &cards),
            numbers: sides.iter().flat_map(|side| side.numbers.clone()).chain(shared).collect(),
            rules: rules.clone(),
            sides: sides.map(Side::clone),
            script: script.clone(),
            cards,
            pools,
        }
    }

    /// Whether the seat's deck is larger than `deck_size`, so that each game deals a part of it.
    pub fn deals_to(&self, seat: Seat) -> bool {
        self.rules.deals_from(&self.sides[seat].deck)
    }

    /// The seat's deck for one game, in listed order.
    pub fn deal(&self, seat: Seat, rng: &mut Rng) -> Vec<u16> {
        let mut deck = self.sides[seat].deck.clone();
        while self.rules.deals_from(&deck) {
            deck.remove(rng.below(deck.len() as u32) as usize);
        }
        deck
    }

    /// Every copy of a card in the game, with the pile that it starts in.
    pub fn opening_cards(&self, decks: &[Vec<u16>; 2]) -> Vec<(u16, usize)> {
        let piles = &self.script.declared.piles;
        let mut cards = Vec::new();
        for seat in Seat::BOTH {
            if let Some(pile) = piles.find(Some(seat), DECK) {
                cards.extend(decks[seat].iter().map(|&card| (card, pile)));
            }
            for &card in &self.sides[seat].placed {
                if let StartingPile::Player(pile) = self.cards[card].start {
                    cards.push((card, piles.relative_to(seat, pile)));
                }
            }
        }
        let shared_deck = piles.find(None, DECK);
        let shared_pile = |start| match start {
            StartingPile::Middle(pile) => Some(pile),
            StartingPile::Deck => shared_deck,
            StartingPile::Player(_) => None,
        };
        let shared = self.cards.copies(|start| shared_pile(start).is_some());
        cards.extend(shared.filter_map(|card| Some((card, shared_pile(self.cards[card].start)?))));
        cards
    }

    /// The value of one field of a card. The card's marks are numbered after its fields.
    pub fn value(&self, position: &Position, seat: Seat, card: usize, field: usize) -> i32 {
        let printed = &self.cards[position.cards[card].printed].values;
        printed.get(field).copied().unwrap_or_else(|| position.marks_for(seat, card)[field - printed.len()])
    }

    /// Visits each copy that the seat was dealt or has gained, with its place in the pool and whether the
    /// seat ever chose it.
    pub fn for_each_copy(&self, position: &Position, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        let deck = self.script.declared.piles.find(Some(seat), DECK).filter(|_| self.deals_to(seat));
        for card in position
            .cards
            .iter()
            .filter(|card| deck.map_or(card.was_gained[seat], |deck| card.first_pile == deck))
        {
            if let Some(place) = self.pools[seat].get_index_of(&card.printed) {
                visit(place, card.was_chosen[seat]);
            }
        }
    }
}
