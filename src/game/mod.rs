//! The interface between a game and the rest of the program, and a folder for each game.
//!
//! [`Game`] plays the rules, and [`GameConfig`] reads the keys that users type. A game's rules are written
//! once, as a loop that asks a [`Host`] for each decision; `run`, `replay`, `play` and `search` each supply
//! their own host. `nim.rs` is the smallest complete example.

mod abilities;
pub mod amber;
mod config;
mod conventions;
mod description;
pub mod equilibrium;
mod facts;
mod features;
mod moves;
#[cfg(test)]
pub mod nim;
mod rng;
pub mod script;
mod seats;
mod stepping;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod view;

use std::convert::Infallible;

use crate::error::Error;
pub use abilities::{
    Learnable, PerfectInformation, Searchable, Secrecy, Showable, ShownPosition, TrainingSpec,
};
pub use config::{Caution, DealControl, GameConfig, Sheet, SheetSupport, SideEdit, builds, experiments, set};
pub use conventions::Conventions;
pub use description::{Decision, Description, MAX_DECISIONS};
pub use facts::{Digest, FactEntry, FactMeaning, Readable};
pub use features::{Category, FeatureSink, FeatureWriter, Features, Key};
pub use moves::{FewMoves, MAX_GROUPS, ManyMoves, Move, MoveSet, MoveValues, WideMoves};
pub use rng::{Rng, StreamKey, mix};
pub use seats::{BySeat, MAX_SEATS, Outcome, Seat, SeatNames, Seats, TableShape};
pub use stepping::{StepResult, step};
pub use view::View;

/// Why the rules' loop stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Over(Outcome),
    /// The host gave no answer. Playing the state again asks the same question.
    Waiting,
}

/// What each step of the rules returns, so that `?` leaves the loop.
pub type Flow<T = ()> = Result<T, Halt>;

/// A game's rules: how it starts, how it is played, and how it is narrated. Methods take the game as a value
/// so that a game, such as a script, can be loaded while the program runs. A clone is cheap, but the loops
/// that play only ever borrow the game.
pub trait Game: Clone + Send + Sync + 'static {
    /// All that is fixed before a matchup's first game. All players know it.
    type Setup: Send + Sync;
    /// Everything that changes during one game, including hidden information.
    type State;
    /// The bit set that is large enough for the game's moves.
    type Moves: MoveSet;
    /// What priority lists can read from a position.
    type Fact: Readable<Self>;
    /// Something that happens in a game, other than a move, and that a replay narrates. Counted events are
    /// separate: see [`Observer::count`].
    type Event<'a>: Copy;

    /// Whether the game implements [`Self::option_count`] and the two methods after it, so that choices are counted.
    const NAMES_ITS_OPTIONS: bool = false;

    /// The game that a setup belongs to.
    fn of(setup: &Self::Setup) -> &Self;
    fn description(&self) -> &Description;
    /// Sets up a new game, including any deal.
    fn start(setup: &Self::Setup, first_player: Seat, rng: &mut Rng) -> Self::State;
    /// Plays on from `state` until the game is over or the host gives no answer.
    fn play(setup: &Self::Setup, state: &mut Self::State, host: &mut impl Host<Self>) -> Halt;
    /// The length of the game so far, in the [`Description::length_unit`].
    fn length(state: &Self::State) -> u32;
    /// Describes a move that is about to be made, or returns `None` if the move isn't worth a line. `names`
    /// holds the sides' names, by seat.
    fn narrate_move(
        setup: &Self::Setup,
        state: &Self::State,
        played: PlayedMove,
        names: SeatNames,
    ) -> Option<String>;
    /// Describes an event for a replay.
    fn narrate(
        setup: &Self::Setup,
        state: &Self::State,
        event: Self::Event<'_>,
        names: SeatNames,
    ) -> Narration;

    /// Does the same as [`Self::start`], but overwrites the state of an earlier game with the same setup,
    /// which a game may be able to do faster.
    #[inline(always)]
    fn restart(setup: &Self::Setup, state: &mut Self::State, first_player: Seat, rng: &mut Rng) {
        *state = Self::start(setup, first_player, rng);
    }

    /// How many play the setup's games, and whether they play together.
    #[inline(always)]
    fn table(_setup: &Self::Setup) -> TableShape {
        TableShape::DUEL
    }

    /// The position, among the sides that [`GameConfig::setup`] was given, of the side that sits in `seat`.
    #[inline(always)]
    fn side_in(_state: &Self::State, seat: Seat) -> usize {
        seat as usize
    }

    /// The seat that goes first in a game that [`Self::start`] was asked to begin with `asked`. Only a recorded game
    /// has a first player of its own.
    fn first_seat(_state: &Self::State, asked: Seat) -> Seat {
        asked
    }

    /// The lines that describe the starting position in a replay.
    fn narrate_start(_setup: &Self::Setup, _state: &Self::State, _names: SeatNames) -> Vec<String> {
        Vec::new()
    }

    /// Every name that the game offers to priority lists.
    fn facts(&self) -> Vec<FactEntry<Self::Fact>> {
        Vec::new()
    }

    /// Removes and returns the error that ended the game early. Only a user's script can fail in this way.
    #[inline(always)]
    fn take_error(_setup: &Self::Setup, _state: &mut Self::State) -> Option<Error> {
        None
    }

    /// Roughly the time that the rules have taken in this game, as the number of inputs that a network in training takes
    /// in meanwhile. It is the same on every machine. Rules that are written in Rust take next to none.
    fn work(_state: &Self::State) -> u64 {
        0
    }

    /// Whether it is known that nobody can win any more, whatever is chosen.
    fn is_hopeless(_setup: &Self::Setup, _state: &Self::State) -> bool {
        false
    }

    /// The name and number of copies of each card that chance may deal to `seat`.
    fn dealable_cards(_setup: &Self::Setup, _seat: Seat) -> Vec<(String, u32)> {
        Vec::new()
    }

    /// Calls the visitor once for each distinct card that the seat was dealt. Its arguments are the card's
    /// position in [`Self::dealable_cards`], the number of copies dealt, and whether any copy was played.
    fn for_each_dealt(_: &Self::Setup, _: &Self::State, _: Seat, _visit: impl FnMut(usize, u32, bool)) {}

    /// How many different options a decision can have.
    fn option_count(_setup: &Self::Setup) -> usize {
        0
    }

    /// Visits each legal move of the question that is being asked, with the number of its option. An option, such as a
    /// card, has the same number in every question.
    fn for_each_option(_setup: &Self::Setup, _state: &Self::State, _visit: impl FnMut(Move, usize)) {}

    fn option_name(_setup: &Self::Setup, _decision: usize, _option: usize) -> String {
        String::new()
    }

    /// This method and the three after it each return an optional ability, or `None` if the game lacks it.
    fn perfect_information(&self) -> Option<&'static dyn PerfectInformation<Self>> {
        None
    }

    fn searchable(&self) -> Option<&'static dyn Searchable<Self>> {
        None
    }

    fn showable(&self) -> Option<&'static dyn Showable<Self>> {
        None
    }

    fn learnable(&self) -> Option<&impl Learnable<Self>> {
        // `impl Trait` needs a concrete type even for `None`.
        None::<&Infallible>
    }
}

/// A move that is about to be made, with its context, for narration.
#[derive(Clone, Copy)]
pub struct PlayedMove {
    pub seat: Seat,
    /// A position in [`Description::decisions`].
    pub decision: usize,
    pub choice: Move,
    /// Whether this was the only legal move.
    pub was_forced: bool,
}

/// One line of a replay.
pub enum Narration {
    /// A line that starts a round or a turn.
    Heading(String),
    Line(String),
}

/// Receives what happens in a game. Every method does nothing by default, so what an observer ignores costs
/// no time.
pub trait Observer<G: Game> {
    /// Records that a counted event happened to `seat`. `event` is a position in [`Description::events`].
    fn count(&mut self, _seat: Seat, _event: usize, _times: u64) {}

    /// Receives an event that can be narrated.
    fn observe(&mut self, _setup: &G::Setup, _state: &G::State, _event: G::Event<'_>) {}

    /// Whether [`Self::observe`] does anything. If not, a game can skip the work of finding out what
    /// happened.
    fn is_observing(&self) -> bool {
        false
    }
}

impl<G: Game> Observer<G> for () {}

/// What a game's rules loop talks to: the host makes every seat's choices and supplies the random numbers.
pub trait Host<G: Game>: Observer<G> {
    /// Returns one of the legal moves, or [`Halt::Waiting`] to pause the game. The rules ask even when only
    /// one move is legal.
    fn ask(&mut self, view: View<G>) -> Flow<Move>;
    fn rng(&mut self) -> &mut Rng;
}

/// Compiles a function a second time for processors with bit-counting instructions, and picks a version at
/// run time. Only code that is inlined into the function gains, which is why the large steps of the rules and
/// of priority lists are `#[inline(always)]`. To save build time, unit tests get only the version without the
/// bit-counting instructions. The tests in `tests/program/` run the faster version.
macro_rules! with_fast_bit_instructions {
    ($function:item) => {
        #[cfg_attr(not(test), multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2+avx2")))]
        $function
    };
}
pub(crate) use with_fast_bit_instructions;
