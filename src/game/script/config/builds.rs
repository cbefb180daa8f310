//! Lets `meta` build a side of a script's game, by choosing its deck from a larger one.

use super::deals::Decks;
use super::edits::Edit;
use crate::error::Result;
use crate::game::SideEdit;
use crate::game::builds::{BuildPart, Buildable, Offer};
use crate::game::script::declaration::DECK;
use crate::game::script::declaration::rules::Rules;
use crate::game::script::declaration::script::Script;
use crate::game::script::table::side::Side;

impl Buildable<Script> for Decks {
    fn parts(&self, rules: &Rules, pool: &Side) -> Vec<BuildPart> {
        let offer = |(card, copies)| Offer {
            name: pool.cards.name(card).to_owned(),
            copies,
            cost: pool.cards.number(card, "cost").map(f64::from),
        };
        let (size, offers) =
            (rules.deck_size.unwrap_or(pool.deck.len()), pool.copies().into_iter().map(offer));
        vec![BuildPart { column: DECK, key: DECK, size, offers: offers.collect() }]
    }

    fn build_side(&self, pool: &Side, chosen: &[Vec<usize>]) -> Side {
        let cards = pool.copies();
        Side { deck: chosen[0].iter().map(|&offer| cards.keys()[offer]).collect(), ..pool.clone() }
    }

    fn card_lists(&self, build: &Side) -> Vec<(&'static str, Vec<String>)> {
        vec![(DECK, build.deck.iter().map(|&card| build.cards.name(card).to_owned()).collect())]
    }

    fn needs_edit(&self, pool: &Side, _chosen: &[Vec<usize>], edit: &str) -> Result<bool> {
        // Adding one more shows whether the name is that of a card in the deck, which the build lists itself.
        let mut probe = Side { deck: Vec::new(), ..pool.clone() };
        Edit { by: 1, ..Edit::read(edit)? }.apply(&mut probe)?;
        Ok(probe.deck.is_empty())
    }
}
