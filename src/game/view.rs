//! What a strategy is given in place of the state.

use std::hint::black_box;

use super::{
    Decision, Game, Learnable, MOST_GROUPS, Mind, Move, MoveValues, Open, Outcome, Readable, Rng, Searchable,
    Seat, Showable, ShownPosition,
};

/// One question to one player. The state is private, so a strategy can't read a hidden hand or a sealed
/// choice: it gets facts, or a state in which all that is hidden has been drawn again.
pub struct View<'a, G: Game> {
    pub game: G,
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
    pub fn new(
        game: G,
        setup: &'a G::Setup,
        state: &'a G::State,
        seat: Seat,
        decision: usize,
        legal: G::Moves,
    ) -> Self {
        Self { game, setup, state, seat, decision, legal }
    }

    #[inline(always)]
    pub fn asked(&self) -> &'static Decision {
        &self.game.description().decisions[self.decision]
    }

    #[inline(always)]
    pub fn has_a_digest(&self) -> bool {
        G::Fact::DIGEST.is_some_and(|digest| (digest.applies)(self.setup))
    }

    #[inline(always)]
    pub fn digest(&self, mask: u64) -> u64 {
        G::Fact::DIGEST.map_or(0, |digest| (digest.bits)(self.state, self.seat, mask))
    }

    /// A copy to hand to a function that is not inlined. The compiler can't tell that it is the same, so it
    /// keeps the original in registers, where the seat and the decision are constants. That doubles Amber's speed.
    pub fn for_a_call(&self) -> Self {
        Self { decision: black_box(self.decision), ..*self }
    }

    /// Left alone, the compiler works out every fact before a list's first line, in case one is read. That
    /// costs Amber a sixth of its speed.
    fn state_when_asked(&self) -> &G::State {
        black_box(self.state)
    }

    #[inline(always)]
    pub fn fact(&self, fact: G::Fact, tested: Move) -> i64 {
        fact.value(self.setup, self.state_when_asked(), self.seat, tested)
    }

    #[inline(always)]
    pub fn fact_by_group(&self, fact: G::Fact) -> [i64; MOST_GROUPS] {
        fact.by_group(self.setup, self.state_when_asked(), self.seat)
    }

    /// [`Readable::COSTLY`], if the game has one, for each of `moves`.
    pub fn costly_fact(&self, moves: G::Moves, values: &mut MoveValues) {
        if let Some(fact) = G::Fact::COSTLY {
            fact.by_move(self.setup, self.state, self.seat, moves, values);
        }
    }

    #[inline(always)]
    pub fn learnable(&self) -> impl Learnable<G> {
        self.game.learnable().expect("only a game that can be learned has networks")
    }

    pub fn sense(&self, mind: &mut impl Mind) {
        self.learnable().sense(self.setup, self.state, self.seat, mind);
    }

    #[inline(always)]
    pub fn sense_move(&self, choice: Move, costly: &MoveValues, mind: &mut impl Mind) -> Option<Outcome> {
        self.learnable().sense_move(*self, self.state, choice, costly, mind)
    }

    /// The same question, with only the moves that `expert` weighs.
    #[inline(always)]
    pub fn with_candidates(self) -> Self {
        Self { legal: self.learnable().candidates(self, self.state), ..self }
    }

    #[inline(always)]
    pub fn shunned(&self, costly: &MoveValues, is_behind: bool) -> G::Moves {
        self.learnable().shunned(*self, self.state, costly, is_behind)
    }

    /// Whether this player can see that nobody can win any more.
    pub fn is_hopeless(&self) -> bool {
        self.game.open().is_some() && G::is_hopeless(self.setup, self.state)
    }

    /// The real state, in a game that hides nothing.
    pub fn copy(&self, open: &dyn Open<G>) -> G::State {
        open.copy(self.state)
    }

    /// A state that this player can't tell from the real one.
    pub fn imagine(&self, searchable: &dyn Searchable<G>, rng: &mut Rng) -> G::State {
        searchable.redeal(self.setup, self.state, self.seat, rng)
    }

    pub fn position(&self, showable: &dyn Showable<G>, names: [&str; 2]) -> ShownPosition {
        showable.position(self.setup, self.state, self.seat, names)
    }

    /// The replay's words for a move of this player.
    pub fn tell(&self, choice: Move, was_forced: bool, names: [&str; 2]) -> Option<String> {
        let played = super::Played { seat: self.seat, decision: self.decision, choice, was_forced };
        G::tell_move(self.setup, self.state, played, names)
    }
}
