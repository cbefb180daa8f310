//! One move at a time, in a game with no chance and nothing hidden.

use super::{Flow, Game, Halt, Host, Move, MoveSet, Outcome, Rng, Seat, View, Watcher};

pub enum Stepped<G: Game> {
    /// Also where nobody can win any more, which counts as a draw.
    Over(Outcome),
    /// The next real choice: its chooser, its decision and its moves.
    Asking(Seat, usize, G::Moves),
}

#[inline(always)]
pub fn step<G: Game>(setup: &G::Setup, state: &mut G::State, choice: Move) -> Stepped<G> {
    let mut host = OneMove::<G> { choice: Some(choice), next: None, rng: Rng::from_seed(0) };
    match (G::play(setup, state, &mut host), host.next) {
        (Halt::Over(outcome), _) => Stepped::Over(outcome),
        (Halt::Waiting, Some((seat, decision, moves))) if !G::is_hopeless(setup, state) => {
            Stepped::Asking(seat, decision, moves)
        }
        (Halt::Waiting, _) => Stepped::Over(Outcome::Draw),
    }
}

/// Makes one move, and stops at the next real choice.
struct OneMove<G: Game> {
    choice: Option<Move>,
    next: Option<(Seat, usize, G::Moves)>,
    rng: Rng,
}

impl<G: Game> Watcher<G> for OneMove<G> {}

impl<G: Game> Host<G> for OneMove<G> {
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        self.choice.take().ok_or_else(|| {
            self.next = Some((view.seat, view.decision, view.legal));
            Halt::Waiting
        })
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
