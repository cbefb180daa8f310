//! An edit to an Amber deck, such as `psyche +7` or `warfare -2 -3`. Users write edits in a side's `change`
//! key, and `tune` tries the smallest ones.

use std::fmt;

use super::deck::{SUIT_KEYS, add, checked_rank};
use crate::error::{Error, ErrorKind, Result};
use crate::game::amber::cards::{RANKS, SUITS};
use crate::game::amber::setup::Deck;
use crate::input::text;
use crate::wording::suggestion;

/// Cards to add to or remove from one suit, in order.
pub struct Edit {
    suit: usize,
    steps: Vec<CardChange>,
}

/// One card to add or remove, by its rank.
#[derive(Clone, Copy)]
enum CardChange {
    Add(usize),
    Remove(usize),
}

impl Edit {
    pub fn read(edit: &str) -> Result<Self> {
        let edit = text::normalize_keyword(edit);
        let malformed = || {
            Error::new(format!("`{edit}` is not a change to a deck")).help(
                "write a suit, a sign and a rank: \"psyche +7\" adds a 7, and \"warfare -2\" removes a 2",
            )
        };
        let (name, amounts) = edit.split_at(edit.find(['+', '-']).ok_or_else(malformed)?);
        let name = name.trim();
        let suit = SUIT_KEYS.iter().position(|key| *key == name).ok_or_else(|| {
            if name.contains(' ') || name.is_empty() {
                return malformed();
            }
            Error::new(format!("`{name}` is not a suit")).help(suggestion(name, SUIT_KEYS))
        })? % SUITS.len();
        let mut steps = Vec::new();
        for amount in amounts.replace("+ ", "+").replace("- ", "-").split(' ') {
            let amount = text::parse_integer(amount)
                .filter(|_| amount.starts_with(['+', '-']))
                .ok_or_else(malformed)?;
            let rank = checked_rank(amount.saturating_abs())?;
            steps.push(if amount > 0 { CardChange::Add(rank) } else { CardChange::Remove(rank) });
        }
        Ok(Self { suit, steps })
    }

    /// Every way to remove or add one card.
    pub fn smallest() -> Vec<Self> {
        let steps = || RANKS.flat_map(|rank| [CardChange::Remove(rank), CardChange::Add(rank)]);
        (0..SUITS.len()).flat_map(|suit| steps().map(move |step| Self { suit, steps: vec![step] })).collect()
    }

    /// Applies the edit. Fails if a card to remove is missing, or a card to add would pass the limit on
    /// copies.
    pub fn apply_to_deck(&self, deck: &mut Deck) -> Result<()> {
        let pile = &mut deck[self.suit];
        for step in &self.steps {
            match *step {
                CardChange::Add(rank) => add(pile, self.suit, rank)?,
                CardChange::Remove(rank) if pile.copies(rank) > 0 => pile.remove(rank),
                CardChange::Remove(rank) => {
                    return Err(Error::new(format!(
                        "this deck has no {} {rank} to remove",
                        SUITS[self.suit]
                    ))
                    .of_kind(ErrorKind::ImpossibleChange)
                    .help(format!("remove one that it has: {}", pile.describe())));
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(SUITS[self.suit])?;
        self.steps.iter().try_for_each(|step| match step {
            CardChange::Add(rank) => write!(f, " +{rank}"),
            CardChange::Remove(rank) => write!(f, " -{rank}"),
        })
    }
}
