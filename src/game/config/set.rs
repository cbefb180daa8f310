//! What a game tells `rate` and `tune` about a set of cards: the pool that a side is dealt from, the deals
//! that can be forced, and the numbers that can be tuned. These types are the same for every game.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The cards that one side is dealt from. It is stored with the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: String,
    pub types: Vec<CardType>,
    /// The cards, in the order of [`Game::dealable_cards`](crate::game::Game::dealable). Other code refers to a
    /// card by its position here.
    pub cards: Vec<PoolCard>,
    /// The names of the stats that a [`ForcedDeal::Point`] can raise.
    pub stats: Vec<String>,
}

/// A type of card that is dealt separately from the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardType {
    /// What one card of this type is called, such as `Combatant`.
    pub noun: String,
    /// What a side's cards of this type are called, such as `hand`.
    pub heading: String,
    /// How many cards of this type a side is dealt.
    pub dealt: usize,
    /// The rule key that sets how many are dealt.
    pub rule: String,
    /// The names of the type's cards if there are too few for the deal to leave any out, and otherwise empty.
    pub undealt: Vec<String>,
}

/// One distinct card of a [`Pool`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PoolCard {
    pub name: String,
    /// The card's type, as a position in [`Pool::types`].
    pub of_type: usize,
    pub copies: u32,
    /// The card's stats and effect, as users could type them.
    pub details: String,
    /// What the card does, in plain English.
    pub in_words: String,
    /// Whether the card can be played, or has an ability that can be used.
    pub is_playable: bool,
    /// Whether the card's effect only harms its own side, and its player is free not to use it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_an_optional_drawback: bool,
    /// The number in the sheet's `cost` column, which no rule reads.
    pub cost: Option<f64>,
    /// Whether the card comes from an expansion. A game leaves this false, for the scenario to fill in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
    /// The designer's own description of the card, from the sheet. A game leaves this `None`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Pool {
    /// The positions of the cards of one type.
    pub fn cards_of_type(&self, of_type: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.cards.len()).filter(move |&card| self.cards[card].of_type == of_type)
    }

    /// The cards of one type whose median is the baseline. New cards are left out, so that an expansion can't
    /// move the baseline, unless every card of the type is new.
    pub fn baseline_cards(&self, of_type: usize) -> impl Iterator<Item = usize> + Clone {
        let are_all_new = self.cards_of_type(of_type).all(|card| self.cards[card].is_new);
        self.cards_of_type(of_type).filter(move |&card| are_all_new || !self.cards[card].is_new)
    }

    /// The noun for the type of a card, such as `Combatant`.
    pub fn noun(&self, card: usize) -> &str {
        &self.types[self.cards[card].of_type].noun
    }

    /// The names of a team's cards, grouped by type, including the cards that every team has.
    pub fn names_by_type(&self, team: &[usize]) -> Vec<Vec<&str>> {
        let mut names: Vec<Vec<&str>> = self
            .types
            .iter()
            .map(|card_type| {
                if card_type.dealt > 0 {
                    card_type.undealt.iter().map(String::as_str).collect()
                } else {
                    Vec::new()
                }
            })
            .collect();
        for card in team.iter().map(|&card| &self.cards[card]) {
            names[card.of_type].push(&card.name);
        }
        names
    }

    /// Whether the pool has types and every card's type exists. A damaged file may fail this check.
    pub fn is_valid(&self) -> bool {
        !self.types.is_empty() && self.cards.iter().all(|card| card.of_type < self.types.len())
    }
}

/// A change that is forced on one side's deal, to measure its effect on the win rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ForcedDeal {
    /// The side gets exactly these cards, given as ascending positions in [`Pool::cards`].
    Team(Vec<usize>),
    /// One of the side's cards gains a point in the stat at this position in [`Pool::stats`].
    Point(usize),
}

/// A number on a card that `tune` may change.
#[derive(Clone, Debug)]
pub struct TunableParameter {
    /// The card's key that holds the number.
    pub key: &'static str,
    pub value: i32,
    /// The change in the value that counts as one edit.
    pub step: i32,
    pub allowed: RangeInclusive<i32>,
}
