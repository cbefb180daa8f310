//! What a strategy is given in place of the state.

use std::hash::{BuildHasher, Hasher};

use super::{Game, MOST_GROUPS, Move, Rng, Seat};

/// One question to one player. The state is private, so a strategy can't read a hidden hand or a sealed
/// choice: it gets facts, or a state in which all that is hidden has been drawn again.
pub struct View<'a, G: Game> {
    pub setup: &'a G::Setup,
    state: &'a G::State,
    pub seat: Seat,
    pub decision: usize,
    pub legal: G::Moves,
}

impl<G: Game> Clone for View<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for View<'_, G> {}

impl<'a, G: Game> View<'a, G> {
    #[inline(always)]
    pub fn new(
        setup: &'a G::Setup,
        state: &'a G::State,
        seat: Seat,
        decision: usize,
        legal: G::Moves,
    ) -> Self {
        Self { setup, state, seat, decision, legal }
    }

    #[inline(always)]
    pub fn fact(&self, fact: G::Fact, tested: Move) -> i64 {
        G::fact(self.setup, self.state, self.seat, fact, tested)
    }

    /// A fact that doesn't vary within a group, for each group.
    #[inline(always)]
    pub fn fact_by_group(&self, fact: G::Fact) -> [i64; MOST_GROUPS] {
        G::fact_by_group(self.setup, self.state, self.seat, fact)
    }

    #[inline(always)]
    pub fn digest(&self) -> Option<u64> {
        G::digest(self.setup, self.state, self.seat)
    }

    /// A state that this player can't tell from the real one.
    #[inline(always)]
    pub fn imagine(&self, rng: &mut Rng) -> G::State {
        G::redeal(self.setup, self.state, self.seat, rng)
    }

    /// Equal for situations that this player can't tell apart.
    #[inline(always)]
    pub fn sight(&self) -> u64 {
        let mut hasher = rustc_hash::FxBuildHasher.build_hasher();
        hasher.write_usize(self.decision * 2 + self.seat as usize);
        G::hash_sight(self.state, self.seat, &mut hasher);
        hasher.finish()
    }

    /// The replay's words for a move of this player.
    pub fn tell(&self, choice: Move, was_forced: bool, names: [&str; 2]) -> Option<String> {
        let played = super::Played { seat: self.seat, decision: self.decision, choice, was_forced };
        G::tell_move(self.setup, self.state, played, names)
    }
}
