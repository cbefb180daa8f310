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
        let undealt = side.deck.iter().filter(|_| setup.pools[seat].is_empty());
        let of_all = CardType {
            noun: "card".to_owned(),
            heading: DECK.to_owned(),
            dealt: setup.rules.deck_size.filter(|_| self.is_dealt_at_start(setup, seat)).unwrap_or(0),
            rule: DECK_SIZE.to_owned(),
            undealt: undealt.map(|&card| setup.cards.name(card).to_owned()).collect(),
        };
        let name = if setup.sides[0].deck == setup.sides[1].deck && name == "first" { "all" } else { name };
        let cards = setup.pools[seat].iter().map(card).collect();
        Pool { name: name.to_owned(), types: vec![of_all], cards, stats: Vec::new() }
    }

    fn for_each_copy(&self, setup: &Setup, end: &State, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        setup.for_each_copy(&end.position, seat, visit);
    }

    fn is_dealt_at_start(&self, setup: &Setup, seat: Seat) -> bool {
        setup.deals_to(seat)
    }

    fn prepare_forced_deals(&self, _: &mut Setup) {}

    fn force_deal(&self, setup: &Setup, start: &mut State, seat: Seat, forced_deal: &ForcedDeal) {
        if let ForcedDeal::Team(team) = forced_deal {
            let mut decks = std::mem::take(&mut start.decks);
            decks[seat] = team.iter().map(|&card| setup.pools[seat].keys()[card]).collect();
            *start = State::new(setup, start.starter, decks);
        }
    }
}
