//! Advances a perfect-information game by a single move. A game's rules are a loop that asks a host, so
//! looking one move ahead needs a host that answers once and then pauses the game.

use super::{Flow, Game, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, View};

/// Where a game stands after [`step`].
pub enum StepResult<G: Game> {
    /// The game has ended. A position that nobody can win any more counts as a draw.
    Over(Outcome),
    /// The game waits at a choice between several moves: the seat to choose, the decision, and the legal
    /// moves.
    Asking(Seat, usize, G::Moves),
}

/// Makes `choice` at the next question that has several legal moves, and plays on to the following such
/// question.
#[inline(always)]
pub fn step<G: Game>(setup: &G::Setup, state: &mut G::State, choice: Move) -> StepResult<G> {
    let mut host = OneMoveHost::<G> { choice: Some(choice), next: None, rng: Rng::from_seed(0) };
    match (G::play(setup, state, &mut host), host.next) {
        (Halt::Over(outcome), _) => StepResult::Over(outcome),
        (Halt::Waiting, Some((seat, decision, moves))) if !G::is_hopeless(setup, state) => {
            StepResult::Asking(seat, decision, moves)
        }
        (Halt::Waiting, _) => StepResult::Over(Outcome::Draw),
    }
}

/// A host that makes one chosen move and every forced move, and pauses at the next real choice.
struct OneMoveHost<G: Game> {
    choice: Option<Move>,
    next: Option<(Seat, usize, G::Moves)>,
    rng: Rng,
}

impl<G: Game> Observer<G> for OneMoveHost<G> {}

impl<G: Game> Host<G> for OneMoveHost<G> {
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        if let Some(choice) = self.choice.take() {
            return Ok(choice);
        }
        self.next = Some((view.seat, view.decision, view.legal));
        Err(Halt::Waiting)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
