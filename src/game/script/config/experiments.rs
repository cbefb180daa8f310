//! Lets `rate` experiment with the cards that a script's players pick or draw.

use super::deals::Decks;
use crate::game::Seat;
use crate::game::experiments::{CardsInPlay, ExperimentControl, ShuffledCopy};
use crate::game::script::declaration::script::Script;
use crate::game::script::referee::state::State;
use crate::game::script::table::position::Origin;
use crate::game::script::table::setup::Setup;
use crate::game::set::PoolCard;

impl ExperimentControl<Script> for Decks {
    fn cards(&self, setup: &Setup) -> CardsInPlay {
        let declared = &setup.script.declared;
        let card = |card: u16| PoolCard {
            name: setup.cards.name(card).to_owned(),
            copies: setup.cards[card].copies,
            details: setup.cards.details(card),
            ..PoolCard::default()
        };
        CardsInPlay {
            cards: (0..setup.cards.len()).map(card).collect(),
            picks: declared.picks.iter().map(|&pick| declared.decisions[pick].name.to_owned()).collect(),
            settings: declared.rate.clone(),
        }
    }

    fn is_a_pick(&self, setup: &Setup, decision: usize) -> bool {
        setup.script.declared.picks.contains(&decision)
    }

    fn shuffled_copies(&self, setup: &Setup, end: &State) -> Vec<ShuffledCopy> {
        // The cards of a deck that was dealt before the game are rated by that deal.
        let dealt_deck = setup.deck_of(Seat::A).filter(|_| setup.deals_to(0));
        let copies = end.position.cards.iter().enumerate().filter_map(|(copy, card)| {
            let drawn_by = match card.origin {
                Origin::Unshuffled | Origin::LeftUnshuffled => return None,
                Origin::Shuffled | Origin::LeftShuffled => None,
                Origin::DrawnBy(seat) => Some(seat),
            };
            let pile = card.first_pile.filter(|&pile| Some(pile) != dealt_deck)?;
            Some(ShuffledCopy { copy, card: card.printed.into(), pile, drawn_by })
        });
        copies.collect()
    }

    fn swap_in_the_shuffle(&self, start: &mut State, copies: [usize; 2]) {
        start.swap = Some(copies);
    }
}
