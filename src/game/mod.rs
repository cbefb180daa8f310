//! What a game is, and a folder for each game.
//!
//! [`Game`] is the rules in motion; [`Design`] is the keys that users type. The rules are written once, as
//! a loop that asks a [`Host`] for each decision, and `run`, `replay` and `search` each bring a host.
//! `nim.rs` is the least that a game must give.

mod abilities;
pub mod amber;
mod description;
mod design;
pub mod equilibrium;
mod facts;
mod moves;
#[cfg(any(test, for_tests))]
pub mod nim;
mod rng;
pub mod script;
mod senses;
mod stepping;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod view;

use std::convert::Infallible;
use std::ops::{Index, IndexMut};

use crate::error::Error;
pub use abilities::{Learnable, Open, Searchable, Secrecy, Showable, ShownPosition, Training};
pub use description::{Decision, Description, MOST_DECISIONS};
pub use design::{Caution, Dealt, Design, Editing, Sheet, Sheets, builds, set};
pub use facts::{Digest, FactEntry, Meaning, Readable};
pub use moves::{FewMoves, MOST_GROUPS, ManyMoves, Move, MoveSet, MoveValues, WideMoves};
pub use rng::{Rng, StreamKey, mix};
pub use senses::{Case, Mind, Senses, Sensing};
pub use stepping::{Stepped, step};
pub use view::View;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Seat {
    #[default]
    A,
    B,
}

impl Seat {
    pub const BOTH: [Seat; 2] = [Seat::A, Seat::B];

    pub fn other(self) -> Seat {
        self.or_other(true)
    }

    pub fn or_other(self, other: bool) -> Seat {
        if (self == Seat::B) != other { Seat::B } else { Seat::A }
    }

    pub fn letter(self) -> &'static str {
        ["a", "b"][self]
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    AWins,
    BWins,
    Draw,
    Unfinished,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::AWins, Self::BWins, Self::Draw, Self::Unfinished];

    pub fn win_for(seat: Seat) -> Self {
        [Self::AWins, Self::BWins][seat]
    }

    pub fn winner(self) -> Option<Seat> {
        [Some(Seat::A), Some(Seat::B), None, None][self as usize]
    }

    /// A win is 2, a loss 0 and anything else 1.
    pub fn half_points(self, seat: Seat) -> u8 {
        [[2, 0, 1, 1], [0, 2, 1, 1]][seat][self as usize]
    }

    /// A win is 1.
    pub fn score(self, seat: Seat) -> f32 {
        f32::from(self.half_points(seat)) / 2.0
    }

    pub fn name(self) -> &'static str {
        ["a_wins", "b_wins", "draw", "unfinished"][self as usize]
    }
}

/// Why the rules' loop stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Over(Outcome),
    /// The host gave no answer. Playing the state again asks the same question.
    Waiting,
}

/// What each step of the rules returns, so that `?` leaves the loop.
pub type Flow<T = ()> = Result<T, Halt>;

/// The rules in motion. A game is a value, so that it need not be known before the program runs.
pub trait Game: Copy + Send + Sync + 'static {
    /// All that is fixed before a matchup's first game. Both players know it.
    type Setup: Send + Sync;
    type State;
    type Moves: MoveSet;
    type Fact: Readable<Self>;
    /// Something that a replay tells.
    type Happening<'a>: Copy;

    fn description(self) -> &'static Description;
    fn start(setup: &Self::Setup, starter: Seat, rng: &mut Rng) -> Self::State;
    /// Plays on from `state` until the game is over or the host gives no answer.
    fn play(setup: &Self::Setup, state: &mut Self::State, host: &mut impl Host<Self>) -> Halt;
    fn length(state: &Self::State) -> u32;
    /// `None` for a move that is not worth a line.
    fn tell_move(
        setup: &Self::Setup,
        state: &Self::State,
        played: Played,
        names: [&str; 2],
    ) -> Option<String>;
    fn tell(setup: &Self::Setup, state: &Self::State, it: Self::Happening<'_>, names: [&str; 2])
    -> Narration;

    /// [`Self::start`], in place of an earlier game of this setup.
    #[inline(always)]
    fn start_again(setup: &Self::Setup, state: &mut Self::State, starter: Seat, rng: &mut Rng) {
        *state = Self::start(setup, starter, rng);
    }

    fn tell_start(_setup: &Self::Setup, _state: &Self::State, _names: [&str; 2]) -> Vec<String> {
        Vec::new()
    }

    fn facts(self) -> Vec<FactEntry<Self::Fact>> {
        Vec::new()
    }

    /// Why the game broke off, where its rules are the user's own and have a mistake.
    #[inline(always)]
    fn take_mistake(_setup: &Self::Setup, _state: &mut Self::State) -> Option<Error> {
        None
    }

    /// Whether it is known that nobody can win any more, whatever is chosen.
    fn is_hopeless(_setup: &Self::Setup, _state: &Self::State) -> bool {
        false
    }

    /// The cards that chance may deal to `seat`: each one's name, and its copies.
    fn dealable(_setup: &Self::Setup, _seat: Seat) -> Vec<(String, u32)> {
        Vec::new()
    }

    /// Visits each of those that it was dealt, once, with how many copies and whether any was played.
    fn for_each_dealt(_: &Self::Setup, _: &Self::State, _: Seat, _visit: impl FnMut(usize, u32, bool)) {}

    fn open(self) -> Option<&'static dyn Open<Self>> {
        None
    }

    fn searchable(self) -> Option<&'static dyn Searchable<Self>> {
        None
    }

    fn showable(self) -> Option<&'static dyn Showable<Self>> {
        None
    }

    fn learnable(self) -> Option<impl Learnable<Self>> {
        None::<Infallible>
    }
}

/// A move about to be made.
#[derive(Clone, Copy)]
pub struct Played {
    pub seat: Seat,
    pub decision: usize,
    pub choice: Move,
    pub was_forced: bool,
}

pub enum Narration {
    /// Starts a round or a turn.
    Heading(String),
    Line(String),
}

/// Watches a game as much as it cares to. What it ignores compiles to nothing.
pub trait Watcher<G: Game> {
    fn count(&mut self, _seat: Seat, _event: usize, _times: u64) {}

    fn see(&mut self, _setup: &G::Setup, _state: &G::State, _happening: G::Happening<'_>) {}

    /// Whether [`Self::see`] does anything, for a game that must work to find out what has happened.
    fn sees(&self) -> bool {
        false
    }
}

impl<G: Game> Watcher<G> for () {}

/// Whoever sits at the game: makes the choices and holds the dice.
pub trait Host<G: Game>: Watcher<G> {
    /// Also asked where only one move is legal.
    fn ask(&mut self, view: View<G>) -> Flow<Move>;
    fn rng(&mut self) -> &mut Rng;
}

/// Compiles a function a second time for processors with bit-counting instructions, and picks at run time.
/// Only what is inlined into it gains, so the large steps of the rules and the lists insist on it.
/// Unit tests get the plain one alone, which is quicker to compile; the program's tests run the other.
macro_rules! with_fast_bit_instructions {
    ($function:item) => {
        #[cfg_attr(not(test), multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2+avx2")))]
        $function
    };
}
pub(crate) use with_fast_bit_instructions;
