//! The [`View`] that a game's rules pass to a host with each question. Strategies get a view in place of the
//! state, so they can use only what their seat may know.

use std::hint::black_box;

use super::{
    Decision, FeatureSink, Game, Learnable, MAX_GROUPS, Move, MoveValues, Outcome, PerfectInformation,
    Readable, Rng, Searchable, Seat, SeatNames, Showable, ShownPosition,
};

/// One question to one player. The state is private, so a strategy can't read a hidden hand or a sealed
/// choice. It gets facts, features, or a state in which all hidden information has been drawn again.
pub struct View<'a, G: Game> {
    pub setup: &'a G::Setup,
    state: &'a G::State,
    /// The seat that must choose.
    pub seat: Seat,
    /// A position in [`Description::decisions`](super::Description::decisions).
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
        setup: &'a G::Setup,
        state: &'a G::State,
        seat: Seat,
        decision: usize,
        legal: G::Moves,
    ) -> Self {
        Self { setup, state, seat, decision, legal }
    }

    #[inline(always)]
    pub fn game(&self) -> &'a G {
        G::of(self.setup)
    }

    /// The description of the decision that is being asked.
    #[inline(always)]
    pub fn decision_info(&self) -> &'a Decision {
        &self.game().description().decisions[self.decision]
    }

    /// The length of the game so far.
    pub fn length(&self) -> u32 {
        G::length(self.state)
    }

    /// Visits each move that the rules offer, with the number of its option. See [`Game::for_each_option`].
    #[inline(always)]
    pub fn for_each_option(&self, visit: impl FnMut(Move, usize)) {
        G::for_each_option(self.setup, self.state, visit);
    }

    /// Whether [`Self::digest`] can be used in this setup.
    #[inline(always)]
    pub fn has_a_digest(&self) -> bool {
        G::Fact::DIGEST.is_some_and(|digest| (digest.is_usable)(self.setup))
    }

    /// The position's [`Digest`](super::Digest), keeping only the bits in `mask`.
    #[inline(always)]
    pub fn digest(&self, mask: u64) -> u64 {
        G::Fact::DIGEST.map_or(0, |digest| (digest.bits)(self.state, self.seat, mask))
    }

    /// A copy to pass to a function that is not inlined. The compiler can't tell that the copy equals the
    /// original, so it keeps the original in registers, where the seat and the decision are constants. That
    /// doubles Amber's speed.
    pub fn opaque_copy(&self) -> Self {
        Self { decision: black_box(self.decision), ..*self }
    }

    /// The state, hidden from the optimizer. Otherwise the compiler computes every fact before a priority
    /// list's first line, in case one is read, which costs Amber a sixth of its speed.
    fn opaque_state(&self) -> &G::State {
        black_box(self.state)
    }

    /// The value of a fact. `tested` matters only to a fact that differs between moves.
    #[inline(always)]
    pub fn fact(&self, fact: G::Fact, tested: Move) -> i64 {
        fact.value(self.setup, self.opaque_state(), self.seat, tested)
    }

    /// The value of a fact for each group of moves. See [`Readable::by_group`].
    #[inline(always)]
    pub fn fact_by_group(&self, fact: G::Fact) -> [i64; MAX_GROUPS] {
        fact.by_group(self.setup, self.opaque_state(), self.seat)
    }

    /// Writes the [`Readable::COSTLY`] fact, if the game has one, for each of `moves`.
    pub fn costly_fact(&self, moves: G::Moves, values: &mut MoveValues) {
        if let Some(fact) = G::Fact::COSTLY {
            fact.by_move(self.setup, self.state, self.seat, moves, values);
        }
    }

    /// The game's [`Learnable`] ability. Panics if the game has none.
    #[inline(always)]
    pub fn learnable(&self) -> &impl Learnable<G> {
        self.game().learnable().expect("only a game that can be learned has networks")
    }

    /// Writes the features of the position as this seat sees it.
    pub fn encode_position(&self, sink: &mut impl FeatureSink) {
        self.learnable().encode_position(self.setup, self.state, self.seat, sink);
    }

    /// Writes the features of a move, or returns the outcome if the move decides the game.
    #[inline(always)]
    pub fn encode_move(
        &self,
        choice: Move,
        costly: &MoveValues,
        sink: &mut impl FeatureSink,
    ) -> Option<Outcome> {
        self.learnable().encode_move(*self, self.state, choice, costly, sink)
    }

    /// This question, with only the moves that a learned strategy evaluates.
    #[inline(always)]
    pub fn with_candidates(self) -> Self {
        Self { legal: self.learnable().candidates(self, self.state), ..self }
    }

    /// The moves that a learned strategy must not choose. See [`Learnable::masked_moves`].
    #[inline(always)]
    pub fn masked_moves(&self, costly: &MoveValues, is_behind: bool) -> G::Moves {
        self.learnable().masked_moves(*self, self.state, costly, is_behind)
    }

    /// Whether this player can see that nobody can win any more.
    pub fn is_hopeless(&self) -> bool {
        self.game().perfect_information().is_some() && G::is_hopeless(self.setup, self.state)
    }

    /// Copies the real state, which only a perfect-information game allows.
    pub fn copy_state(&self, open: &dyn PerfectInformation<G>) -> G::State {
        open.copy_state(self.state)
    }

    /// Samples a state that this player can't tell from the real one.
    pub fn determinize(&self, searchable: &dyn Searchable<G>, rng: &mut Rng) -> G::State {
        searchable.determinize(self.setup, self.state, self.seat, rng)
    }

    /// Describes the position as this seat may see it.
    pub fn position(&self, showable: &dyn Showable<G>, names: SeatNames) -> ShownPosition {
        showable.position(self.setup, self.state, self.seat, names)
    }

    /// Describes a move of this player for a replay, or returns `None` if the move isn't worth a line.
    pub fn narrate_move(&self, choice: Move, was_forced: bool, names: SeatNames) -> Option<String> {
        let played = super::PlayedMove { seat: self.seat, decision: self.decision, choice, was_forced };
        G::narrate_move(self.setup, self.state, played, names)
    }
}
