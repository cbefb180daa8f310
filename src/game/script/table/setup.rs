//! One matchup of a script: its rules and sides, who sits where, what is dealt, and where the cards start.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::feature_layout::FeatureLayout;
use super::position::Position;
use super::side::Side;
use crate::game::script::declaration::cards::{Catalogue, StartingPile};
use crate::game::script::declaration::rules::{RecordedTable, Rules};
use crate::game::script::declaration::script::Script;
use crate::game::script::declaration::{DECK, hash};
use crate::game::{BySeat, Rng, Seat, TableShape};

/// All that the games of one matchup share.
pub struct Setup {
    pub script: Script,
    pub cards: Arc<Catalogue>,
    pub rules: Rules,
    /// The side in seat A, and then its field.
    pub sides: Vec<Side>,
    /// The cards that each side may be dealt, with their copies.
    pools: Vec<IndexMap<u16, u32>>,
    pub layout: FeatureLayout,
    /// Each player's pile `deck`, as seat A's, if players have one.
    deck: Option<usize>,
    /// Each copy that starts in the middle, with its pile.
    shared_cards: Vec<(u16, usize)>,
    /// Equal for setups whose games can be played in the same Lua state.
    pub fingerprint: u128,
}

/// What is settled before a game's script runs.
#[derive(Clone, Default)]
pub struct Opening {
    pub first_player: Seat,
    /// Each seat's side, as a position in [`Setup::sides`].
    pub sides: BySeat<usize>,
    /// Each seat's deck as it was dealt.
    pub decks: BySeat<Vec<u16>>,
}

impl Setup {
    pub fn new(script: &Script, rules: &Rules, sides: &[&Side]) -> Self {
        let sides = if rules.table.is_cooperative { &sides[..1] } else { sides };
        let cards = sides[0].cards.clone();
        let declared = &script.declared;
        let pools = sides
            .iter()
            .map(|side| if rules.deals_from(&side.deck) { side.copies() } else { IndexMap::new() });
        let shared_pile = |start| match start {
            StartingPile::Middle(pile) => Some(pile),
            StartingPile::Deck => declared.piles.find(None, DECK),
            StartingPile::Player(_) => None,
        };
        let shared = cards.copies(|start| shared_pile(start).is_some());
        let in_force: Vec<_> = rules.values.entries().map(|(key, _, value)| (key, value.to_toml())).collect();
        Self {
            fingerprint: hash((&declared.code.source.name, script.fingerprint, cards.fingerprint, in_force)),
            layout: FeatureLayout::new(declared, &cards, rules.table),
            deck: declared.piles.find(Some(Seat::A), DECK),
            shared_cards: shared.filter_map(|card| Some((card, shared_pile(cards[card].start)?))).collect(),
            pools: pools.collect(),
            rules: rules.clone(),
            sides: sides.iter().copied().cloned().collect(),
            script: script.clone(),
            cards,
        }
    }

    /// The position in [`Self::sides`] of the side that sits in this seat in every game, if one does.
    pub fn fixed_side(&self, seat: Seat) -> Option<usize> {
        if seat == Seat::A { Some(0) } else { (self.sides.len() <= 2).then(|| self.sides.len() - 1) }
    }

    /// The cards that the seat may be dealt, with their copies. A seat has none if its side varies.
    pub fn pool(&self, seat: Seat) -> Option<&IndexMap<u16, u32>> {
        self.fixed_side(seat).map(|side| &self.pools[side])
    }

    /// Whether the side's deck is larger than `deck_size`, so that each game deals a part of it.
    pub fn deals_to(&self, side: usize) -> bool {
        self.rules.deals_from(&self.sides[side].deck)
    }

    /// Seats the sides and deals their decks for one game.
    pub fn opening(&self, first_player: Seat, rng: &mut Rng) -> Opening {
        let mut opening = Opening::default();
        self.redraw(&mut opening, first_player, rng);
        opening
    }

    /// Does the same as [`Self::opening`], but overwrites an earlier one.
    pub fn redraw(&self, opening: &mut Opening, first_player: Seat, rng: &mut Rng) {
        if let Some(recorded) = &self.rules.recorded_table {
            return self.restore(opening, recorded);
        }
        opening.first_player = first_player;
        opening.sides = self.seating(rng);
        for seat in self.rules.table.seats() {
            let deck = &mut opening.decks[seat];
            deck.clone_from(&self.sides[opening.sides[seat]].deck);
            while self.rules.deals_from(deck) {
                deck.remove(rng.below(deck.len() as u32) as usize);
            }
        }
    }

    /// Fills the other seats from the field. No side gets a second seat until every side of the field has one.
    fn seating(&self, rng: &mut Rng) -> BySeat<usize> {
        let mut sides = Seat::ALL.map(|seat| self.fixed_side(seat).unwrap_or(0));
        if self.fixed_side(Seat::B).is_none() {
            let others = &mut sides[1..self.rules.table.players];
            let mut waiting = Vec::new();
            for place in 0..others.len() {
                if waiting.is_empty() {
                    waiting.extend(1..self.sides.len());
                }
                others[place] = waiting.swap_remove(rng.below(waiting.len() as u32) as usize);
                others.swap(place, rng.below(place as u32 + 1) as usize);
            }
        }
        sides
    }

    /// Sets up a recorded game. Whatever doesn't fit the scenario is left out.
    fn restore(&self, opening: &mut Opening, recorded: &RecordedTable) {
        opening.first_player = self.rules.table.after(Seat::A, recorded.first_player);
        for (seat, (side, deck)) in self.rules.table.seats().zip(&recorded.seats) {
            opening.sides[seat] = side % self.sides.len();
            opening.decks[seat] = deck.iter().copied().filter(|&card| card < self.cards.len()).collect();
        }
    }

    /// What the script and the narration call the player in a seat.
    pub fn player_name(&self, opening: &Opening, seat: Seat) -> Cow<'_, str> {
        let names = opening.sides.map(|side| self.sides[side].name.as_str());
        match self.rules.table {
            TableShape::DUEL => names[seat].into(),
            table => table.player_name(names, opening.first_player, seat).into(),
        }
    }

    /// The seat's pile `deck`, if players have one.
    pub fn deck_of(&self, seat: Seat) -> Option<usize> {
        self.deck.map(|deck| self.script.declared.piles.counterpart(deck, seat))
    }

    /// Visits every copy of a card that a game starts with, and the pile that it starts in.
    pub fn for_each_opening_card(&self, opening: &Opening, mut visit: impl FnMut(u16, usize)) {
        for seat in self.rules.table.seats() {
            if let Some(pile) = self.deck_of(seat) {
                opening.decks[seat].iter().for_each(|&card| visit(card, pile));
            }
            for &card in &self.sides[opening.sides[seat]].placed {
                if let StartingPile::Player(pile) = self.cards[card].start {
                    visit(card, self.script.declared.piles.counterpart(pile, seat));
                }
            }
        }
        self.shared_cards.iter().for_each(|&(card, pile)| visit(card, pile));
    }

    /// The value of one field of a card. The card's marks are numbered after its fields.
    #[inline]
    pub fn value(&self, position: &Position, seat: Seat, card: usize, field: usize) -> i32 {
        let printed = &self.cards[position.cards[card].printed].values;
        printed.get(field).copied().unwrap_or_else(|| position.marks_for(seat, card)[field - printed.len()])
    }

    /// Visits each copy that the seat was dealt, with its place in the pool and whether the
    /// seat ever chose it.
    pub fn for_each_copy(&self, position: &Position, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        let Some(side) = self.fixed_side(seat).filter(|&side| !self.pools[side].is_empty()) else { return };
        let deck = self.deck_of(seat);
        for card in position.cards.iter().filter(|card| card.first_pile == deck) {
            if let Some(place) = self.pools[side].get_index_of(&card.printed) {
                visit(place, card.was_chosen.contains(seat));
            }
        }
    }
}
