//! Lets Amber's rosters be read as sheets and tuned. A character's tunable parameters are its numbers of
//! copies of each card, suit by suit and rank by rank.

use super::deck::{self, SUIT_KEYS};
use super::roster;
use crate::error::{Place, Result};
use crate::game::amber::Amber;
use crate::game::amber::cards::{MAX_COPIES, Pile, RANKS, SUITS};
use crate::game::amber::setup::Deck;
use crate::game::set::TunableParameter;
use crate::game::{GameConfig, Sheet, SheetSupport};
use crate::input::sheet::{self, Schema};
use crate::input::{Fields, Node, Table};

/// The deck that a character's keys describe, or `None` if they are invalid.
fn deck_of(character: &Table) -> Option<Deck> {
    let keys = Node::new_table(character.clone(), &Place::whole("a character"));
    deck::read(&Fields::new(&keys, "a character", &SUIT_KEYS).ok()?, deck::standard()).ok()
}

impl SheetSupport for Amber {
    fn schema(&self) -> &Schema {
        &roster::SCHEMA
    }

    fn read(&self, name: &str, bytes: &[u8], _: &Table) -> Result<Sheet> {
        sheet::read(name, bytes, self.schema(), |tables| Amber.read_cards(tables).map(drop))
    }

    fn tunable_parameters(&self, character: &Table) -> Vec<TunableParameter> {
        let of_suit = |(key, pile): (&'static str, Pile)| {
            RANKS.map(move |rank| TunableParameter {
                key,
                value: pile.copies(rank) as i32,
                step: 1,
                allowed: 0..=MAX_COPIES as i32,
            })
        };
        SUITS.into_iter().zip(deck_of(character).into_iter().flatten()).flat_map(of_suit).collect()
    }

    fn changed_keys(&self, character: &Table, values: &[i32]) -> Vec<(&'static str, String)> {
        let mut changed = Vec::new();
        let suits = SUITS.into_iter().zip(deck_of(character).into_iter().flatten());
        for ((key, written), copies) in suits.zip(values.chunks(RANKS.count())) {
            let mut pile = Pile::default();
            for (rank, &count) in RANKS.zip(copies) {
                for _ in 0..count {
                    pile.add(rank);
                }
            }
            if pile != written {
                changed.push((key, cell(pile)));
            }
        }
        changed
    }
}

/// Writes a pile for a sheet's cell: one of each rank and then the extra copies, as in `2-10 3 7`.
fn cell(pile: Pile) -> String {
    let mut firsts = Pile::default();
    for rank in RANKS.filter(|&rank| pile.copies(rank) > 0) {
        firsts.add(rank);
    }
    let extras = RANKS.flat_map(|rank| (1..pile.copies(rank)).map(move |_| format!(" {rank}")));
    let ranks = firsts.describe() + &extras.collect::<String>();
    // A spreadsheet would turn a lone `3-10` into a date.
    if ranks.contains(' ') { ranks } else { ranks.replace('-', "..") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suit_is_written_as_a_designer_would_and_never_like_a_date() {
        let standard = Table::default();
        let mut copies: Vec<i32> =
            Amber.tunable_parameters(&standard).iter().map(|parameter| parameter.value).collect();
        (copies[0], copies[9 + 1], copies[9 + 5]) = (0, 2, 3);
        assert_eq!(
            Amber.changed_keys(&standard, &copies),
            [("psyche", "3..10".into()), ("warfare", "2-10 3 7 7".into())]
        );
    }
}
