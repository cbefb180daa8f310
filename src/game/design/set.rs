//! What a game tells `rate` and `tune` about a set of cards.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The cards that one side is dealt from. It is stored with the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: String,
    pub types: Vec<CardType>,
    /// In the order of [`Game::dealable`](crate::game::Game::dealable).
    pub cards: Vec<PoolCard>,
    /// The stats that a [`Trial::Point`] can raise.
    pub stats: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardType {
    /// Such as `Combatant`.
    pub noun: String,
    /// What a side's cards of this type are called, such as `hand`.
    pub heading: String,
    /// How many a side is dealt.
    pub dealt: usize,
    /// The rule key that sets that number.
    pub rule: String,
    /// Its cards, where there are too few for the deal to leave any out.
    pub undealt: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PoolCard {
    pub name: String,
    /// A position in [`Pool::types`].
    pub of_type: usize,
    pub copies: u32,
    /// Its stats and effect, as they could be typed.
    pub details: String,
    pub in_words: String,
    /// It is played, or has an ability that is used.
    pub is_playable: bool,
    /// Its effect only harms its side, and its player is free to leave that unused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_an_optional_drawback: bool,
    /// From the sheet's `cost` column, which no rule reads.
    pub cost: Option<f64>,
    /// It comes from an expansion. A game leaves this false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
    /// What it does in its designer's own words, from the sheet. A game leaves this out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Pool {
    /// The numbers of the cards of one type.
    pub fn of_type(&self, of_type: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.cards.len()).filter(move |&card| self.cards[card].of_type == of_type)
    }

    /// The cards of one type whose median is par: the old ones, so that no expansion moves it. Where all are new,
    /// all.
    pub fn par_makers(&self, of_type: usize) -> impl Iterator<Item = usize> + Clone {
        let are_all_new = self.of_type(of_type).all(|card| self.cards[card].is_new);
        self.of_type(of_type).filter(move |&card| are_all_new || !self.cards[card].is_new)
    }

    pub fn noun(&self, card: usize) -> &str {
        &self.types[self.cards[card].of_type].noun
    }

    /// For each type, a team's cards, with those that every team has.
    pub fn names_by_type(&self, team: &[usize]) -> Vec<Vec<&str>> {
        let mut names: Vec<Vec<&str>> = self
            .types
            .iter()
            .map(|it| it.undealt.iter().filter(|_| it.dealt > 0).map(String::as_str).collect())
            .collect();
        for card in team.iter().map(|&card| &self.cards[card]) {
            names[card.of_type].push(&card.name);
        }
        names
    }

    /// Whether every position points at something, as those of a damaged file may not.
    pub fn is_sound(&self) -> bool {
        !self.types.is_empty() && self.cards.iter().all(|card| card.of_type < self.types.len())
    }
}

/// A deal that is tampered with, to see what comes of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    /// The side gets just these cards, which are in rising order.
    Team(Vec<usize>),
    /// One of its cards has a point more of this one of [`Pool::stats`].
    Point(usize),
}

/// A number on a card that `tune` may change.
#[derive(Clone, Debug)]
pub struct Dial {
    /// The card's key that holds it.
    pub key: &'static str,
    pub value: i32,
    /// What counts as one point of edit.
    pub step: i32,
    pub allowed: RangeInclusive<i32>,
}
