//! A designer's own game, written in Lua. `docs/scripts.md` says what a script may do.
//!
//! The script's Lua tables are the game. At each choice they are read into a position, which also tracks what
//! each seat knows, and players see only that. The modules are layers, and each imports only those before it:
//! `syntax`, `sandbox`, `declaration`, `lints`, `table`, `referee`, `players`, `config`.

mod config;
mod declaration;
mod lints;
mod players;
mod referee;
mod sandbox;
mod syntax;
mod table;

use super::{
    Description, FactEntry, Game, Halt, Host, Learnable, Move, Narration, PlayedMove, Rng, Seat, SeatNames,
    Showable, TableShape, WideMoves,
};
use crate::error::{Error, ErrorKind};
pub use declaration::script::{BRIEF_EXPERT, RANDOM, Script, is_a_script};
use players::facts::Fact;
use players::narration;
use referee::state::State;
#[cfg(feature = "fuzzing")]
pub use sandbox::raw::exercise::exercise as exercise_raw_lua;
use table::event::Event;
use table::setup::Setup;

/// A network in training takes in one input in about the time of this many steps of Lua.
const STEPS_PER_INPUT: u64 = 8;

impl Game for Script {
    type Setup = Setup;
    type State = State;
    type Moves = WideMoves;
    type Fact = Fact;
    type Event<'a> = Event<'a>;

    const NAMES_ITS_OPTIONS: bool = true;

    fn of(setup: &Setup) -> &Self {
        &setup.script
    }

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(setup: &Setup, first_player: Seat, rng: &mut Rng) -> State {
        State::new(setup, setup.opening(first_player, rng))
    }

    fn restart(setup: &Setup, state: &mut State, first_player: Seat, rng: &mut Rng) {
        setup.redraw(&mut state.opening, first_player, rng);
        state.restart(setup);
    }

    fn table(setup: &Setup) -> TableShape {
        setup.rules.table
    }

    fn first_seat(state: &State, _: Seat) -> Seat {
        state.opening.first_player
    }

    fn side_in(state: &State, seat: Seat) -> usize {
        state.opening.sides[seat]
    }

    fn play(setup: &Setup, state: &mut State, host: &mut impl Host<Self>) -> Halt {
        referee::run::play(setup, state, host)
    }

    fn take_error(setup: &Setup, state: &mut State) -> Option<Error> {
        let error = state.error.take()?;
        if error.kind() == ErrorKind::Unrepeatable {
            return Some(error);
        }
        let error = error.note(format!("in turn {} of a game", state.position.turn));
        let is_a_replay = !setup.rules.record.is_empty();
        Some(if is_a_replay { error } else { error.with_replay_scenario(setup.scenario_of(state)) })
    }

    fn work(state: &State) -> u64 {
        state.steps / STEPS_PER_INPUT
    }

    fn length(state: &State) -> u32 {
        state.position.turn
    }

    fn narrate_move(setup: &Setup, state: &State, played: PlayedMove, names: SeatNames) -> Option<String> {
        Some(narration::narrate_move(setup, state, played.choice, names))
    }

    fn narrate(setup: &Setup, state: &State, event: Event, names: SeatNames) -> Narration {
        narration::narrate(setup, state, event, names)
    }

    fn narrate_start(setup: &Setup, state: &State, names: SeatNames) -> Vec<String> {
        narration::narrate_start(setup, state, names)
    }

    fn facts(&self) -> Vec<FactEntry<Fact>> {
        players::facts::entries(self)
    }

    fn dealable_cards(setup: &Setup, seat: Seat) -> Vec<(String, u32)> {
        let cards = setup.pool(seat).into_iter().flatten();
        cards.map(|(&card, &copies)| (setup.cards.name(card).to_owned(), copies)).collect()
    }

    fn for_each_dealt(setup: &Setup, end: &State, seat: Seat, mut visit: impl FnMut(usize, u32, bool)) {
        let mut held = vec![(0, false); setup.pool(seat).map_or(0, |pool| pool.len())];
        setup.for_each_copy(&end.position, seat, &mut |card, was_played| {
            held[card] = (held[card].0 + 1, held[card].1 || was_played);
        });
        let held = held.into_iter().enumerate().filter(|(_, (copies, _))| *copies > 0);
        for (card, (copies, was_played)) in held {
            visit(card, copies, was_played);
        }
    }

    fn option_count(setup: &Setup) -> usize {
        setup.option_count()
    }

    #[inline]
    fn for_each_option(setup: &Setup, state: &State, visit: impl FnMut(Move, usize)) {
        setup.for_each_option(&state.question, &state.position, visit);
    }

    fn option_name(setup: &Setup, decision: usize, option: usize) -> String {
        setup.option_name(decision, option)
    }

    fn showable(&self) -> Option<&'static dyn Showable<Self>> {
        Some(&narration::TableView)
    }

    fn learnable(&self) -> Option<&impl Learnable<Self>> {
        Some(self)
    }
}
