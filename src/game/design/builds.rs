//! What a game tells `meta` about the sides that players may build.

use super::Design;

/// Players may choose a side's cards themselves. `pool` is a side that holds every card on offer.
pub trait Buildable<G: Design>: Sync {
    fn parts(&self, rules: &G::Rules, pool: &G::Side) -> Vec<BuildPart>;
    /// The pool with only these cards: for each part, a position in its `offers` for each copy.
    fn built(&self, pool: &G::Side, chosen: &[Vec<usize>]) -> G::Side;

    /// The side keys that a build takes from its pool, and that its own cards would be read to say otherwise.
    fn inherited_keys(&self, _pool: &G::Side) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }
}

/// One list that a player fills, such as a team, a hand or a deck.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BuildPart {
    /// In `meta.csv`.
    pub column: &'static str,
    /// The side key that lists such cards by name.
    pub key: &'static str,
    /// How many cards it takes. Where fewer are on offer, it takes them all.
    pub size: usize,
    pub offers: Vec<Offer>,
    /// What its cards can't do in a built side, as a sentence.
    pub caveat: Option<&'static str>,
}

/// Offers of one name are one card.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offer {
    pub name: String,
    pub copies: u32,
    /// Where the game has none, it is taken from the sheet's `cost` column.
    pub cost: Option<f64>,
    /// The part's caveat bears on it, so it is never called dead.
    pub is_hampered: bool,
}
