//! What a game may offer beyond being played. No default shows anything, so none gives away a secret unawares.

use std::convert::Infallible;

use super::{Game, Mind, Move, MoveValues, Outcome, Rng, Seat, View};

/// Once set up, it has no chance and nothing hidden. So players may look ahead exactly.
pub trait Open<G: Game>: Sync {
    fn copy(&self, state: &G::State) -> G::State;
    /// Equal for states with the same future.
    fn fingerprint(&self, state: &G::State) -> u64;
}

/// For `search`. A state that stopped for an answer must ask the same question when it is played again.
pub trait Searchable<G: Game>: Sync {
    /// The state with all that `seat` can't see drawn again.
    fn redeal(&self, setup: &G::Setup, state: &G::State, seat: Seat, rng: &mut Rng) -> G::State;
    /// The files of the lists that it imagines: it follows the first, and its opponent any of them.
    fn playout_lists(&self) -> &'static [&'static str];
}

/// For `play`.
pub trait Showable<G: Game>: Sync {
    /// All that `seat` may see of the position.
    fn position(&self, setup: &G::Setup, state: &G::State, seat: Seat, names: [&str; 2]) -> ShownPosition;
    /// What `seat` is told in place of a happening that it may not see; nothing, where that is empty.
    fn conceal(&self, happening: G::Happening<'_>, seat: Seat, names: [&str; 2]) -> Option<String>;
    fn secrecy(&self, decision: usize, choice: Move) -> Secrecy;
    /// What the moves on offer are sorted by.
    fn order(&self, choice: Move) -> usize;
}

/// What one seat is shown by [`Showable`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShownPosition {
    pub lines: Vec<String>,
    /// Those that their names and numbers don't explain: each one's name, and what it does in plain English. That is
    /// empty for a card that does nothing.
    pub cards: Vec<(String, String)>,
}

/// When the opponent is told of a move.
#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    AtOnce,
    /// Both sides choose in secret, and then show together.
    Sealed,
    /// It would give away something hidden.
    Never,
}

/// For `expert`, `exploiter` and `feel`.
pub trait Learnable<G: Game>: Copy {
    fn training(self) -> &'static Training;
    /// The position as `seat` sees it. It says what is so, and not what that is worth.
    fn sense(self, setup: &G::Setup, state: &G::State, seat: Seat, mind: &mut impl Mind);
    /// A move, or else the outcome where that move settles it. `costly` has the costly fact.
    fn sense_move(
        self,
        view: View<G>,
        state: &G::State,
        choice: Move,
        costly: &MoveValues,
        mind: &mut impl Mind,
    ) -> Option<Outcome>;
    /// The legal moves that `expert` weighs at all. Never none.
    fn candidates(self, view: View<G>, _: &G::State) -> G::Moves {
        view.legal
    }
    /// Of those, the ones that it leaves out: those that only harm it, or only drag the game out. Never all.
    fn shunned(self, view: View<G>, state: &G::State, costly: &MoveValues, is_behind: bool) -> G::Moves;
    /// Whether it begins a round or a turn.
    fn is_a_beginning(self, happening: G::Happening<'_>) -> bool;
}

pub struct Training {
    /// How many inputs a position and a move have between them.
    pub inputs: usize,
    /// Whether a move's senses add to the position's. Otherwise they take their place.
    pub senses_moves_apart: bool,
    /// The built-in lists that `expert` practises against, and their shares; `None` for itself.
    pub partners: &'static [(Option<&'static str>, usize)],
    /// The games that each player of `expert` practises, and of `exploiter`.
    pub default_practice: [i64; 2],
}

/// For a game that can't be learned.
impl<G: Game> Learnable<G> for Infallible {
    fn training(self) -> &'static Training {
        match self {}
    }

    fn sense(self, _: &G::Setup, _: &G::State, _: Seat, _: &mut impl Mind) {}

    fn sense_move(
        self,
        _: View<G>,
        _: &G::State,
        _: Move,
        _: &MoveValues,
        _: &mut impl Mind,
    ) -> Option<Outcome> {
        match self {}
    }

    fn shunned(self, _: View<G>, _: &G::State, _: &MoveValues, _: bool) -> G::Moves {
        match self {}
    }

    fn is_a_beginning(self, _: G::Happening<'_>) -> bool {
        match self {}
    }
}
