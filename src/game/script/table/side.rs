//! One side of a script's game: the cards and numbers that a player starts with.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::game::Seat;
use crate::game::script::declaration::DECK;
use crate::game::script::declaration::cards::{Catalogue, StartingPile};
use crate::game::script::declaration::script::Script;

#[derive(Clone)]
pub struct Side {
    pub script: Script,
    pub cards: Arc<Catalogue>,
    pub name: String,
    /// Before any deal.
    pub deck: Vec<u16>,
    /// Those that start in another of its piles.
    pub placed: Vec<u16>,
    pub numbers: Vec<i32>,
}

impl Side {
    pub fn standard(script: Script, cards: &Arc<Catalogue>) -> Self {
        let has_a_deck = script.declared.piles.find(Some(Seat::A), DECK).is_some();
        Self {
            script,
            cards: cards.clone(),
            name: String::new(),
            deck: cards.copies(|start| has_a_deck && start == StartingPile::Deck).collect(),
            placed: cards.copies(|start| matches!(start, StartingPile::Player(_))).collect(),
            numbers: script.declared.player_numbers().iter().map(|number| number.start).collect(),
        }
    }

    /// In the cards that don't start in its deck.
    pub fn changes_from(&self, other: &Self) -> Vec<String> {
        let copies = |side: &Self, card| side.placed.iter().filter(|&&it| it == card).count() as i64;
        let edits = (0..self.cards.len()).map(|card| (card, copies(self, card) - copies(other, card)));
        edits
            .filter(|(_, by)| *by != 0)
            .map(|(card, by)| format!("{} {by:+}", self.cards.name(card)))
            .collect()
    }

    /// Of each card in its deck, in listed order.
    pub fn copies(&self) -> IndexMap<u16, u32> {
        let mut copies = IndexMap::new();
        self.deck.iter().for_each(|&card| *copies.entry(card).or_default() += 1);
        copies
    }
}
