//! What a game tells `meta` about the sides that players may build: which lists of cards a player fills, and
//! which cards are on offer for each list.

use super::GameConfig;
use crate::error::Result;

/// A game in which players may choose a side's cards. In each method, `pool` is a side that holds every card
/// on offer.
pub trait Buildable<G: GameConfig>: Sync {
    /// The lists of cards that a player fills from the pool.
    fn parts(&self, rules: &G::Rules, pool: &G::Side) -> Vec<BuildPart>;
    /// Returns the pool with only the chosen cards. For each part, `chosen` has one position in
    /// [`BuildPart::offers`] for each copy that is taken.
    fn build_side(&self, pool: &G::Side, chosen: &[Vec<usize>]) -> G::Side;

    /// The side keys that list a built side's cards, each with a name for every copy.
    fn card_lists(&self, build: &G::Side) -> Vec<(&'static str, Vec<String>)>;

    /// Whether a build that is written out by [`Self::card_lists`] needs this edit of its pool too. It does not if
    /// the edit is to a card that the build leaves out, or only changes which cards are on offer.
    fn needs_edit(&self, pool: &G::Side, chosen: &[Vec<usize>], edit: &str) -> Result<bool>;

    /// The side keys and values that a build inherits from its pool. They must be written out with a build,
    /// because its cards alone could imply other values.
    fn inherited_keys(&self, _pool: &G::Side) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }
}

/// One list that a player fills, such as a team, a hand or a deck.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BuildPart {
    /// The part's column in `meta.csv`.
    pub column: &'static str,
    /// The side key that lists such cards by name.
    pub key: &'static str,
    /// How many cards the part holds. If fewer are on offer, it holds them all.
    pub size: usize,
    pub offers: Vec<Offer>,
}

/// A card that a player may choose. Offers with the same name are the same card.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offer {
    pub name: String,
    pub copies: u32,
    /// The card's cost in the game's own rules. With `None`, the sheet's `cost` column is used.
    pub cost: Option<f64>,
}
