//! Optional traits that let a game be searched, shown to a person, or learned. A [`Game`] returns each one
//! that it implements, and a command that needs a missing one reports an error. No default method exposes the
//! state, so a game can't leak hidden information by accident.

use std::borrow::Cow;
use std::convert::Infallible;

use super::{FeatureSink, Game, Move, MoveValues, Outcome, Rng, Seat, SeatNames, View};

/// A game that has no chance and no hidden information once it is set up, so strategies may look ahead
/// exactly.
pub trait PerfectInformation<G: Game>: Sync {
    fn copy_state(&self, state: &G::State) -> G::State;
    /// Hashes a state. States from which the game would go on in the same way have the same hash.
    fn fingerprint(&self, state: &G::State) -> u64;
}

/// A game that the `search` strategy can play, by simulating games from the current position. A state that
/// stopped for an answer must ask the same question when it is played again.
pub trait Searchable<G: Game>: Sync {
    /// Returns a copy of `state` in which everything that `seat` can't see is drawn again at random.
    fn determinize(&self, setup: &G::Setup, state: &G::State, seat: Seat, rng: &mut Rng) -> G::State;
    /// The TOML texts of the priority lists that play the simulated games. The searching player follows the
    /// first list, and its opponent may follow any of them.
    fn playout_lists(&self) -> &'static [&'static str];
}

/// A game that a person can play at the terminal, with the `play` command.
pub trait Showable<G: Game>: Sync {
    /// Describes everything that `seat` may see of the position. `names` holds the sides' names, by seat.
    fn position(&self, setup: &G::Setup, state: &G::State, seat: Seat, names: SeatNames) -> ShownPosition;
    /// Returns the text that `seat` gets in place of an event that it may not see. An empty text hides the
    /// event entirely, and `None` means that the event is narrated as usual.
    fn conceal(&self, event: G::Event<'_>, seat: Seat, names: SeatNames) -> Option<String>;
    /// Says when the opponent learns that `choice` was made in this decision.
    fn secrecy(&self, decision: usize, choice: Move) -> Secrecy;
    /// The key by which the menu of legal moves is sorted.
    fn sort_key(&self, choice: Move) -> usize;
}

/// A position in words, as one seat may see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShownPosition {
    pub lines: Vec<String>,
    /// The name and plain-English effect of each card that its name and numbers don't explain. The effect is
    /// empty for a card that does nothing.
    pub cards: Vec<(String, String)>,
}

/// When the opponent is told of a move.
#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    /// The opponent is told as soon as the move is made.
    Public,
    /// Both sides choose in secret, and their moves are then revealed together.
    Sealed,
    /// The opponent is never told, because the move would give away hidden information.
    Hidden,
}

/// A game whose positions and moves can be encoded as features for a neural network. The `expert` and
/// `exploiter` strategies and the `feel` command need this ability.
pub trait Learnable<G: Game> {
    fn training_spec(&self) -> &TrainingSpec;
    /// Writes the features of the position as `seat` sees it. Features describe the position; the network
    /// learns their value.
    fn encode_position(&self, setup: &G::Setup, state: &G::State, seat: Seat, sink: &mut impl FeatureSink);
    /// Writes the features of a move and returns `None`, or returns the outcome if the move decides the game.
    /// `costly` holds each move's value of the [`Readable::COSTLY`](super::Readable::COSTLY) fact.
    fn encode_move(
        &self,
        view: View<G>,
        state: &G::State,
        choice: Move,
        costly: &MoveValues,
        sink: &mut impl FeatureSink,
    ) -> Option<Outcome>;
    /// The legal moves that a learned strategy evaluates. The set is never empty.
    fn candidates(&self, view: View<G>, _: &G::State) -> G::Moves {
        view.legal
    }
    /// The candidate moves that a learned strategy must not choose, because they only harm the player or only
    /// drag the game out. At least one candidate is always left. `is_behind` says whether the player expects
    /// to do worse than even.
    fn masked_moves(&self, view: View<G>, state: &G::State, costly: &MoveValues, is_behind: bool)
    -> G::Moves;
    /// Whether the event marks the start of a round or a turn.
    fn starts_a_turn(&self, event: G::Event<'_>) -> bool;
}

/// The size of a game's network input, and the defaults for training on that game.
pub struct TrainingSpec {
    /// The number of network inputs, for a position and a move together. Inputs that have keys are not counted.
    pub input_count: usize,
    /// Whether a move's features are added to the position's features. If not, they replace them.
    pub encodes_moves_separately: bool,
    /// The built-in priority lists that `expert` trains against, each with its relative share of the games.
    /// `None` stands for self-play.
    pub opponents: Cow<'static, [(Option<&'static str>, usize)]>,
    /// The default number of training games for each ensemble member: first of `expert`, then of `exploiter`.
    /// For a game without a tuned learner, these are caps.
    pub default_training_games: [i64; 2],
}

/// Gives [`Game::learnable`] a type to name when it returns `None`.
impl<G: Game> Learnable<G> for Infallible {
    fn training_spec(&self) -> &TrainingSpec {
        match *self {}
    }

    fn encode_position(&self, _: &G::Setup, _: &G::State, _: Seat, _: &mut impl FeatureSink) {}

    fn encode_move(
        &self,
        _: View<G>,
        _: &G::State,
        _: Move,
        _: &MoveValues,
        _: &mut impl FeatureSink,
    ) -> Option<Outcome> {
        match *self {}
    }

    fn masked_moves(&self, _: View<G>, _: &G::State, _: &MoveValues, _: bool) -> G::Moves {
        match *self {}
    }

    fn starts_a_turn(&self, _: G::Event<'_>) -> bool {
        match *self {}
    }
}
