//! What `rate` needs from a game in order to rate its cards by experiment, where comparing the games with and without a
//! card would mistake an effect of winning for a cause.

use super::set::PoolCard;
use crate::game::{Game, Seat};
use crate::input::Node;

/// A game in which players pick cards, or draw them from shuffled piles, while they play. A card is named by its
/// position in [`CardsInPlay::cards`], which is also its number as an option: see [`Game::for_each_option`].
pub trait ExperimentControl<G: Game>: Sync {
    fn cards(&self, setup: &G::Setup) -> CardsInPlay;
    /// Whether a player who chooses a card in this decision takes it.
    fn is_a_pick(&self, setup: &G::Setup, decision: usize) -> bool;
    /// The copies that were shuffled before they left the pile in which they started, in a game that is over.
    fn shuffled_copies(&self, setup: &G::Setup, end: &G::State) -> Vec<ShuffledCopy>;
    /// Makes two copies, given by [`ShuffledCopy::copy`], change places in the first shuffle of their pile.
    fn swap_in_the_shuffle(&self, start: &mut G::State, copies: [usize; 2]);
}

/// The cards of a game, and what its rules say about rating them.
pub struct CardsInPlay {
    /// Every card that can enter a game, tokens included.
    pub cards: Vec<PoolCard>,
    /// The names of the decisions in which players take cards.
    pub picks: Vec<String>,
    /// The rules' own defaults for the scenario's table `[rate]`.
    pub settings: Option<Node>,
}

/// One physical copy of a card in a shuffled pile.
#[derive(Clone, Copy)]
pub struct ShuffledCopy {
    /// The copy's number, which is the same in all games with the same deal.
    pub copy: usize,
    pub card: usize,
    pub pile: usize,
    /// The seat that got the copy straight from that pile, without choosing it.
    pub drawn_by: Option<Seat>,
}
