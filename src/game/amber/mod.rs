//! Amber by the Cards, a duel by Vaxalon. `docs/amber.md` gives the rules as they are played here.
//!
//! This file implements [`Game`] by delegating: `conflict.rs` has the rules, `setup.rs` the deal, and
//! `config.rs` the keys that users type. One game is called a *conflict*, and each player a *fighter*.

mod abilities;
mod candidates;
mod cards;
mod config;
mod conflict;
mod description;
mod facts;
mod features;
mod narration;
mod setup;
#[cfg(test)]
mod tests;

use super::{
    Description, FactEntry, Game, Halt, Host, Learnable, MoveSet, Narration, PerfectInformation, PlayedMove,
    Rng, Searchable, Seat, SeatNames, Showable,
};
use cards::CardSet;
use conflict::{Conflict, Event};
use description::{decision, event, word};
use setup::Setup;

/// The game of Amber by the Cards.
#[derive(Clone, Copy)]
pub struct Amber;

impl Game for Amber {
    type Setup = Setup;
    type State = Conflict;
    type Moves = CardSet;
    type Fact = facts::Fact;
    type Event<'a> = Event;

    #[inline(always)]
    fn of(_: &Setup) -> &Self {
        &Self
    }

    fn description(&self) -> &Description {
        description::DESCRIPTION
    }

    #[inline(always)]
    fn start(setup: &Setup, starter: Seat, rng: &mut Rng) -> Conflict {
        setup.start(starter, rng)
    }

    #[inline(always)]
    fn play(setup: &Setup, state: &mut Conflict, host: &mut impl Host<Self>) -> Halt {
        let Err(halt) = state.play(setup, host);
        halt
    }

    fn length(state: &Conflict) -> u32 {
        state.round
    }

    fn is_hopeless(setup: &Setup, state: &Conflict) -> bool {
        state.is_deadlocked(&setup.rules)
    }

    fn facts(&self) -> Vec<FactEntry<facts::Fact>> {
        facts::all()
    }

    fn dealable_cards(setup: &Setup, _: Seat) -> Vec<(String, u32)> {
        setup.shuffled.moves().map(|card| (cards::name(card), 1)).collect()
    }

    #[inline(always)]
    fn for_each_dealt(setup: &Setup, state: &Conflict, seat: Seat, mut visit: impl FnMut(usize, u32, bool)) {
        let fighter = &state.fighters[seat];
        for card in (fighter.dealt & setup.shuffled).moves() {
            let position = (setup.shuffled & CardSet::before(card)).count();
            visit(position as usize, 1, fighter.played().contains(card));
        }
    }

    fn narrate_start(setup: &Setup, state: &Conflict, names: SeatNames) -> Vec<String> {
        narration::describe_start(setup, state, names)
    }

    fn narrate_move(_: &Setup, state: &Conflict, played: PlayedMove, names: SeatNames) -> Option<String> {
        narration::describe_move(state, played, names)
    }

    fn narrate(_: &Setup, state: &Conflict, event: Event, names: SeatNames) -> Narration {
        narration::describe_event(state, event, names)
    }

    #[inline(always)]
    fn perfect_information(&self) -> Option<&'static dyn PerfectInformation<Self>> {
        Some(&Self)
    }

    fn searchable(&self) -> Option<&'static dyn Searchable<Self>> {
        Some(&Self)
    }

    fn showable(&self) -> Option<&'static dyn Showable<Self>> {
        Some(&Self)
    }

    #[inline(always)]
    fn learnable(&self) -> Option<&impl Learnable<Self>> {
        Some(self)
    }
}
