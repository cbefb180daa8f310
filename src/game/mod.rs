//! What a game is, and a folder for each game.
//!
//! [`Game`] is the rules in motion; [`Design`] is the keys that users type. The rules are written once, as
//! a loop that asks a [`Host`] for each decision, and `run`, `replay` and `search` each bring a host.

pub mod amber;
mod design;
pub mod equilibrium;
mod moves;
mod rng;
mod senses;
mod stepping;
#[cfg(test)]
pub mod testing;
mod view;

use std::ops::{Index, IndexMut};

use crate::expression::Reading;
pub use design::{Caution, Design, Sheet, set};
pub use moves::{FewMoves, MOST_GROUPS, ManyMoves, Move, MoveSet, MoveValues};
pub use rng::{Rng, StreamKey, mix};
pub use senses::{Case, Mind, Senses, Sensing};
pub use stepping::{Stop, step};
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

/// One kind of choice that a strategy makes.
pub struct Decision {
    pub name: &'static str,
    pub words: &'static [&'static str],
    /// Whether it has moves besides its words.
    pub has_moves: bool,
    /// What making one of those is called, such as "play a card".
    pub move_verb: &'static str,
    /// Whether its moves can lie in several groups at once.
    pub spans_groups: bool,
    /// The lines that decide where none of a strategy's own does. The last always yields.
    pub default: &'static [&'static str],
}

impl Decision {
    pub fn is_yes_or_no(&self) -> bool {
        !self.has_moves && self.words.len() == 2
    }
}

/// A name that strategy lines may use.
pub struct FactEntry<F> {
    pub name: String,
    pub meaning: Meaning<F>,
    pub is_condition: bool,
    /// The decisions that can know it, as bits.
    pub decisions: u32,
}

impl<F> FactEntry<F> {
    pub fn is_known_in(&self, decision: usize) -> bool {
        self.decisions >> decision & 1 == 1
    }
}

#[derive(Clone)]
pub enum Meaning<F> {
    Constant(i64),
    /// The index or the group of the move under test.
    Index,
    Group,
    Read(Reading<F>),
}

pub const MOST_DECISIONS: usize = u32::BITS as usize;
pub const MOST_EVENTS: usize = 16;

pub trait Game: Sized + Send + Sync + 'static {
    /// All that is fixed before a matchup's first game. Both players know it.
    type Setup: Send + Sync;
    type State: Clone;
    type Moves: MoveSet;
    type Fact: Copy + PartialEq + Send + Sync;
    /// Something that a replay tells.
    type Happening<'a>: Copy;

    const NAME: &'static str;
    const DECISIONS: &'static [Decision];
    const EVENTS: &'static [&'static str];
    const GROUPS: usize;
    const HIGHEST_INDEX: usize;
    /// Whether, once set up, the game has no chance and nothing hidden, so that it can be solved exactly.
    const IS_OPEN: bool;
    /// How many inputs [`Self::sense`] and [`Self::sense_move`] have between them.
    const INPUTS: usize;
    /// Whether [`Self::sense_move`] only adds to [`Self::sense`], where by default it takes its place.
    const SENSES_MOVES_APART: bool = false;
    /// A fact that is so slow to work out that a strategy should ask for it once, for all its moves.
    const COSTLY_FACT: Option<Self::Fact> = None;

    fn start(setup: &Self::Setup, starter: Seat, rng: &mut Rng) -> Self::State;
    /// The same, in place of an earlier game of this setup.
    #[inline(always)]
    fn start_again(setup: &Self::Setup, state: &mut Self::State, starter: Seat, rng: &mut Rng) {
        *state = Self::start(setup, starter, rng);
    }
    /// Plays on from `state` until the game is over or the host gives no answer.
    fn play(setup: &Self::Setup, state: &mut Self::State, host: &mut impl Host<Self>) -> Halt;
    fn length(state: &Self::State) -> u32;
    /// Whether nobody can win any more, whatever is chosen.
    fn is_hopeless(setup: &Self::Setup, state: &Self::State) -> bool;

    fn facts() -> Vec<FactEntry<Self::Fact>>;
    /// A fact as `seat` knows it. `tested` matters only to a fact that varies.
    fn fact(setup: &Self::Setup, state: &Self::State, seat: Seat, fact: Self::Fact, tested: Move) -> i64;
    /// A fact that doesn't vary within a group, for each group that has a legal move.
    fn fact_by_group(
        setup: &Self::Setup,
        state: &Self::State,
        seat: Seat,
        fact: Self::Fact,
    ) -> [i64; MOST_GROUPS];

    fn costly_fact(_: &Self::Setup, _: &Self::State, _: Seat, _moves: Self::Moves, _values: &mut MoveValues) {
    }

    /// Whether every question is so simple that a few bits settle the legal moves and every fact, and the
    /// moves all have one index.
    fn has_digests(_setup: &Self::Setup) -> bool {
        false
    }
    /// Those of the bits that are in `mask`, for a strategy to remember its answers by.
    fn digest(_state: &Self::State, _seat: Seat, _mask: u64) -> u64 {
        0
    }
    /// The bits of a digest that matter to a strategy that reads only these facts.
    fn digest_mask(_facts: &[Self::Fact]) -> u64 {
        u64::MAX
    }

    /// The position as `seat` sees it, for a learned player. It says what is so, and not what that is worth.
    fn sense(setup: &Self::Setup, state: &Self::State, seat: Seat, mind: &mut impl Mind);
    /// A move of `seat`'s, or else the outcome where that move settles it. By default that is the position that
    /// it leads to, which suits only a game that [`Self::IS_OPEN`]. `costly` has [`Self::COSTLY_FACT`].
    #[inline(always)]
    fn sense_move(
        setup: &Self::Setup,
        state: &Self::State,
        seat: Seat,
        choice: Move,
        _costly: &MoveValues,
        mind: &mut impl Mind,
    ) -> Option<Outcome> {
        let mut after = state.clone();
        match step::<Self>(setup, &mut after, choice) {
            Stop::Over(outcome) => return Some(outcome),
            Stop::Asking(..) => Self::sense(setup, &after, seat, mind),
        }
        None
    }

    /// The legal moves that `expert` leaves out: those that only harm it, or only drag the game out. Never all of them.
    fn shunned(
        _view: View<Self>,
        _state: &Self::State,
        _costly: &MoveValues,
        _is_behind: bool,
    ) -> Self::Moves {
        Self::Moves::NONE
    }

    /// The state with all that `seat` can't see drawn again.
    fn redeal(setup: &Self::Setup, state: &Self::State, seat: Seat, rng: &mut Rng) -> Self::State;
    /// Equal for states with the same future. Only a game that [`Self::IS_OPEN`] needs it.
    fn fingerprint(_state: &Self::State) -> u64 {
        0
    }

    /// The cards that chance may deal to `seat`: each one's name, and its copies.
    fn dealable(setup: &Self::Setup, seat: Seat) -> Vec<(String, u32)>;
    /// Visits each of those that it was dealt, once, with how many copies and whether any was played.
    fn for_each_dealt(
        setup: &Self::Setup,
        state: &Self::State,
        seat: Seat,
        visit: impl FnMut(usize, u32, bool),
    );

    fn tell_start(setup: &Self::Setup, state: &Self::State, names: [&str; 2]) -> Vec<String>;
    /// `None` for a move that is not worth a line.
    fn tell_move(
        setup: &Self::Setup,
        state: &Self::State,
        played: Played,
        names: [&str; 2],
    ) -> Option<String>;
    fn tell(
        setup: &Self::Setup,
        state: &Self::State,
        happening: Self::Happening<'_>,
        names: [&str; 2],
    ) -> Narration;
    /// Whether it begins a round or a turn.
    fn is_a_beginning(happening: Self::Happening<'_>) -> bool;

    /// The events that count a win, each with the words for that way of winning.
    const ENDINGS: &'static [(usize, &'static str)];
    /// The decision whose moves both sides make in secret, and then show together.
    const SEALED_DECISION: Option<usize> = None;

    /// All that `seat` may see of the position.
    fn tell_position(setup: &Self::Setup, state: &Self::State, seat: Seat, names: [&str; 2]) -> Vec<String>;
    /// What `seat` is told in place of a happening that it may not see.
    fn conceal(_happening: Self::Happening<'_>, _seat: Seat, _names: [&str; 2]) -> Option<String> {
        None
    }
    /// Whether telling the opponent of this move would give away something hidden.
    fn betrays_a_secret(_decision: usize, _choice: Move) -> bool {
        false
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
macro_rules! with_fast_bit_instructions {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2+avx2"))]
        $function
    };
}
pub(crate) use with_fast_bit_instructions;
