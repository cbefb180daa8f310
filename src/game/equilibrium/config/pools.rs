//! Tells `rate` how a set of Equilibrium cards is dealt: the pools that the set divides into, the cards that
//! a game dealt, and how to force chosen cards into a deal.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::cards::team::edit::{PRINTED_STATS, key_of};
use crate::game::equilibrium::cards::team::{CardList, Team};
use crate::game::equilibrium::cards::{Card, Catalogue};
use crate::game::equilibrium::rules::setup::{Setup, SideSetup, place_card};
use crate::game::equilibrium::rules::state::State;
use crate::game::equilibrium::rules::supply::Supply;
use crate::game::equilibrium::table::sets::{Fighter, Slots};
use crate::game::set::{CardType, ForcedDeal, Pool, PoolCard};
use crate::game::{DealControl, Seat};

/// Writes the TOML for sides that each hold every card of their alignment.
macro_rules! sides {
    ($($name:literal as $alignment:literal),*) => {
        concat!($("sides.'", $name, "' = { combatants = 'all', advantages = 'all', alignment = '", $alignment, "' }\n"),*)
    };
}

/// The TOML for the two sides that `rate` plays: light against dark, or one alignment against itself if the
/// other has no cards of its own.
pub fn sides(cards: &Catalogue) -> Result<&'static str> {
    if cards.combatants.names().next().is_none() {
        return Err(Error::new("there are no Combatants to deal from")
            .help("name a card sheet that has some, as in `evenhand rate starter-set`"));
    }
    let has_neutrals = cards.combatants.cards().any(|card| card.pool_sign() == 0);
    let is_a_pool = |sign: i32| {
        let is_own = |card: &Card| card.pool_sign() == sign;
        cards.combatants.cards().any(|card| is_own(card))
            || has_neutrals && cards.advantages.cards().any(|card| is_own(card))
    };
    Ok(match [1, -1].map(is_a_pool) {
        [true, true] => sides!("light" as "light", "dark" as "dark"),
        [true, false] => sides!("light" as "light", "light again" as "light"),
        [false, true] => sides!("dark" as "dark", "dark again" as "dark"),
        [false, false] => sides!("all" as "light", "all again" as "light"),
    })
}

/// The card number in `side` of the first card that is dealt. A pool's cards are indexed from that one.
fn first_number(side: &SideSetup) -> usize {
    side.dealt_supplies().next().map_or(0, |supply| supply.numbers().start)
}

impl DealControl<Self> for Equilibrium {
    fn pool(&self, setup: &Setup, seat: Seat, team: &Team, name: &str) -> Pool {
        let side = &setup.sides[seat];
        let stats = PRINTED_STATS.map(|stat| key_of(stat).to_owned()).to_vec();
        let mut pool = Pool { name: name.to_owned(), types: Vec::new(), cards: Vec::new(), stats };
        let mut names = side.dealable().into_iter();
        let mut add = |supply: &Supply, list: &CardList, words: [&str; 3]| {
            let numbers: Range<usize> = if supply.is_dealt { supply.numbers() } else { 0..0 };
            for (number, (name, copies)) in numbers.zip(&mut names) {
                let card = side.card(number as u32);
                pool.cards.push(PoolCard {
                    name,
                    of_type: pool.types.len(),
                    copies,
                    details: card.details(),
                    in_words: card.in_words(),
                    is_playable: card.parts().any(Card::is_playable),
                    has_an_optional_drawback: card.has_an_optional_drawback(),
                    ..PoolCard::default()
                });
            }
            let undealt =
                list.iter().filter(|_| !supply.is_dealt).map(|(card, _)| card.name.clone()).collect();
            let [noun, heading, rule] = words.map(str::to_owned);
            pool.types.push(CardType { noun, heading, dealt: supply.slots.count() as usize, rule, undealt });
        };
        add(&side.team, &team.combatants, ["Combatant", "combatants", "fielded"]);
        add(&side.hand, &team.advantages, ["Advantage", "hand", "hand"]);
        pool
    }

    fn for_each_copy(&self, setup: &Setup, end: &State, seat: Seat, visit: &mut dyn FnMut(usize, bool)) {
        let side = &setup.sides[seat];
        for slot in side.dealt_supplies().flat_map(|supply| supply.slots.iter()) {
            let (number, was_used) = end.holdings[seat].as_dealt(slot);
            visit(number as usize - first_number(side), was_used);
        }
    }

    fn prepare_forced_deals(&self, setup: &mut Setup) {
        for side in &mut setup.sides {
            side.add_raised_cards();
        }
    }

    fn force_deal(&self, setup: &Setup, start: &mut State, seat: Seat, forced_deal: &ForcedDeal) {
        let side = &setup.sides[seat];
        match forced_deal {
            ForcedDeal::Point(stat) => {
                let slot = Fighter::new(seat, 0).slot();
                start.holdings[seat].vacate(Slots::only(slot));
                place_card(start, side, seat, slot, side.raised(start.holdings[seat][slot], *stat));
            }
            ForcedDeal::Team(cards) => {
                for supply in side.dealt_supplies() {
                    start.holdings[seat].vacate(supply.slots);
                }
                for (slot, card) in side.dealt_supplies().flat_map(|supply| supply.slots.iter()).zip(cards) {
                    place_card(start, side, seat, slot, (first_number(side) + card) as u32);
                }
            }
        }
    }
}
