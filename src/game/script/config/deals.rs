//! Lets `rate` see which cards each seat got in a game, and force a deal.

use crate::game::script::declaration::DECK;
use crate::game::script::declaration::rules::DECK_SIZE;
use crate::game::script::declaration::script::Script;
use crate::game::script::referee::state::State;
use crate::game::script::table::setup::Setup;
use crate::game::script::table::side::Side;
use crate::game::set::{CardType, ForcedDeal, Pool, PoolCard};
use crate::game::{DealControl, Seat};

/// The abilities that a script's game has through its decks: being dealt, and being built.
pub struct Decks;

impl DealControl<Script> for Decks {
    fn pool(&self, setup: &Setup, seat: Seat, side: &Side, name: &str) -> Pool {
        let card = |(&card, &copies): (&u16, &u32)| PoolCard {
            name: setup.cards.name(card).to_owned(),
            of_type: 0,
            copies,
            details: setup.cards.details(card),
            is_playable: true,
            ..PoolCard::default()
        };
        let pool = setup.pool(seat).cloned().unwrap_or_default();
        let undealt = side.deck.iter().filter(|_| pool.is_empty());
        let of_all = CardType {
            noun: "card".to_owned(),
            heading: DECK.to_owned(),
            dealt: setup.rules.deck_size.filter(|_| self.is_dealt_at_start(setup, seat)).unwrap_or(0),
            rule: DECK_SIZE.to_owned(),
            undealt: undealt.map(|&card| setup.cards.name(card).to_owned()).collect(),
        };
        let name = if setup.sides.iter().all(|other| other.deck == side.deck) && name == "first" {
            "all"
        } else {
            name
        };
        let cards = pool.iter().map(card).collect();
        Pool { name: name.to_owned(), types: vec![of_all], cards, stats: Vec::new() }
    }

    fn for_each_copy(&self, setup: &Setup, end: &State, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        setup.for_each_copy(&end.position, seat, visit);
    }

    fn is_dealt_at_start(&self, setup: &Setup, seat: Seat) -> bool {
        setup.fixed_side(seat).is_some_and(|side| setup.deals_to(side))
    }

    fn prepare_forced_deals(&self, _: &mut Setup) {}

    fn force_deal(&self, setup: &Setup, start: &mut State, seat: Seat, forced_deal: &ForcedDeal) {
        if let (ForcedDeal::Team(team), Some(pool)) = (forced_deal, setup.pool(seat)) {
            start.opening.decks[seat] = team.iter().map(|&card| pool.keys()[card]).collect();
            start.restart(setup);
        }
    }
}
