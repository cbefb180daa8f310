//! One side of a script's game: the cards and numbers that a player starts with.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::game::Seat;
use crate::game::script::declaration::DECK;
use crate::game::script::declaration::cards::{Catalogue, StartingPile};
use crate::game::script::declaration::script::Script;

/// The cards and numbers that one player brings to a game.
#[derive(Clone)]
pub struct Side {
    pub script: Script,
    pub cards: Arc<Catalogue>,
    pub name: String,
    /// Each copy in the side's deck, before any deal.
    pub deck: Vec<u16>,
    /// Each copy of the cards that start in another of the side's piles.
    pub placed: Vec<u16>,
    /// The starting value of each of a player's numbers.
    pub numbers: Vec<i32>,
}

impl Side {
    /// The side as the script and its cards define it, before any key changes it.
    pub fn standard(script: &Script, cards: &Arc<Catalogue>) -> Self {
        let has_a_deck = script.declared.piles.find(Some(Seat::A), DECK).is_some();
        Self {
            script: script.clone(),
            cards: cards.clone(),
            name: String::new(),
            deck: cards.copies(|start| has_a_deck && start == StartingPile::Deck).collect(),
            placed: cards.copies(|start| matches!(start, StartingPile::Player(_))).collect(),
            numbers: script.declared.player_numbers().iter().map(|number| number.start).collect(),
        }
    }

    /// The edits, such as "Troll +1", that turn the `placed` cards of `other` into this side's.
    pub fn changes_from(&self, other: &Self) -> Vec<String> {
        let copies = |side: &Self, card| side.placed.iter().filter(|&&placed| placed == card).count() as i64;
        let edits = (0..self.cards.len()).map(|card| (card, copies(self, card) - copies(other, card)));
        edits
            .filter(|(_, by)| *by != 0)
            .map(|(card, by)| format!("{} {by:+}", self.cards.name(card)))
            .collect()
    }

    /// The number of copies of each card in the deck, in listed order.
    pub fn copies(&self) -> IndexMap<u16, u32> {
        let mut copies = IndexMap::new();
        for &card in &self.deck {
            *copies.entry(card).or_default() += 1;
        }
        copies
    }
}
