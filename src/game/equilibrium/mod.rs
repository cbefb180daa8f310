//! Equilibrium, a card and dice game for two by Rensei Bayushi. `docs/equilibrium.md` gives the rules as they
//! are played here. This file implements [`Game`] by calling into the submodules.
//!
//! Each submodule imports only from those before it: `table` (board and dice), `cards` (the card language),
//! `rules` (a turn), `players` (what strategies see) and `config` (what users type).

mod cards;
mod config;
mod description;
mod players;
mod rules;
mod table;
#[cfg(test)]
mod tests;

use super::{
    Description, FactEntry, Game, Halt, Host, Learnable, ManyMoves, Narration, PlayedMove, Rng, Searchable,
    Seat, SeatNames, Showable,
};
use crate::error::Error;
pub use config::duel::{Duel, exact_duel};
use description::{HOLD, PASS, decision, event};
use players::{facts, narration};
use rules::setup::Setup;
use rules::state::{Event, State};

/// The game of Equilibrium. It has no data: a matchup's rules and cards are in its `Setup`.
#[derive(Clone, Copy)]
pub struct Equilibrium;

impl Game for Equilibrium {
    type Setup = Setup;
    type State = State;
    /// A play's index is its slot plus one and a declaration's is 1; the group is the target.
    type Moves = ManyMoves;
    type Fact = facts::Fact;
    type Event<'a> = Event<'a>;

    #[inline(always)]
    fn of(_: &Setup) -> &Self {
        &Self
    }

    fn description(&self) -> &Description {
        description::DESCRIPTION
    }

    fn start(setup: &Setup, starter: Seat, rng: &mut Rng) -> State {
        setup.start(starter, rng)
    }

    fn restart(setup: &Setup, state: &mut State, starter: Seat, rng: &mut Rng) {
        setup.start_again(state, starter, rng);
    }

    #[inline(always)]
    fn play(setup: &Setup, state: &mut State, host: &mut impl Host<Self>) -> Halt {
        let Err(halt) = state.play(setup, host);
        halt
    }

    #[inline(always)]
    fn take_error(setup: &Setup, state: &mut State) -> Option<Error> {
        if state.has_overflowed() { state.take_overflow(setup) } else { None }
    }

    fn length(state: &State) -> u32 {
        state.turn
    }

    fn is_hopeless(setup: &Setup, state: &State) -> bool {
        state.is_hopeless(setup)
    }

    fn facts(&self) -> Vec<FactEntry<facts::Fact>> {
        facts::all()
    }

    fn dealable_cards(setup: &Setup, seat: Seat) -> Vec<(String, u32)> {
        setup.sides[seat].dealable()
    }

    #[inline(always)]
    fn for_each_dealt(setup: &Setup, state: &State, seat: Seat, visit: impl FnMut(usize, u32, bool)) {
        if setup.has.deal {
            setup.sides[seat].for_each_dealt(&state.holdings[seat], visit);
        }
    }

    fn narrate_start(setup: &Setup, state: &State, names: SeatNames) -> Vec<String> {
        narration::Narrator { setup, state, names }.opening_lines()
    }

    fn narrate_move(setup: &Setup, state: &State, played: PlayedMove, names: SeatNames) -> Option<String> {
        narration::Narrator { setup, state, names }.narrate_move(played)
    }

    fn narrate(setup: &Setup, state: &State, event: Event, names: SeatNames) -> Narration {
        narration::Narrator { setup, state, names }.narrate_event(event)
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
