//! Exact play, for a game with no chance and nothing hidden.

use rustc_hash::FxHashMap;

use crate::game::{Flow, Game, Halt, Host, Move, MoveSet, Rng, Seat, View, Watcher};

/// In decisions. Beyond it a line counts as unknown, so that one long line can't use up the budget.
const HORIZON: u32 = 48;
const WIN: u8 = 2;
const DRAW: u8 = 1;

#[derive(Default)]
pub struct Solver {
    /// Whether `seat` can force `goal` from a position, by its fingerprint. `None` where that wasn't settled.
    known: FxHashMap<u64, Option<bool>>,
    seat: Seat,
    /// In half points.
    goal: u8,
    positions_left: u64,
}

impl Solver {
    /// The first of `moves` that is proved to win; or else those not proved to lose, if any; or else all.
    pub fn narrow<G: Game>(
        &mut self,
        setup: &G::Setup,
        state: &G::State,
        seat: Seat,
        moves: impl Iterator<Item = Move> + Clone,
        positions: u64,
    ) -> G::Moves {
        (self.seat, self.positions_left) = (seat, positions);
        self.aim_for(WIN);
        if let Some(winning) =
            moves.clone().find(|&it| self.forces::<G>(setup, state.clone(), it, HORIZON) == Some(true))
        {
            return G::Moves::only(winning);
        }
        self.aim_for(DRAW);
        let holding = moves.filter(|&it| self.forces::<G>(setup, state.clone(), it, HORIZON) != Some(false));
        holding.map(G::Moves::only).reduce(|all, one| all | one).unwrap_or(!G::Moves::NONE)
    }

    fn aim_for(&mut self, goal: u8) {
        self.known.clear();
        self.goal = goal;
    }

    /// Whether the goal can be forced once `choice` is made.
    fn forces<G: Game>(
        &mut self,
        setup: &G::Setup,
        mut state: G::State,
        choice: Move,
        depth: u32,
    ) -> Option<bool> {
        let depth = depth.checked_sub(1)?;
        self.positions_left = self.positions_left.checked_sub(1)?;
        let mut host = OneMove::<G> { choice: Some(choice), next: None, rng: Rng::from_seed(0) };
        let (seat, legal) = match (G::play(setup, &mut state, &mut host), host.next) {
            (Halt::Over(outcome), _) => return Some(outcome.half_points(self.seat) >= self.goal),
            (Halt::Waiting, Some(next)) if !G::is_hopeless(setup, &state) => next,
            (Halt::Waiting, _) => return Some(DRAW >= self.goal),
        };
        let fingerprint = G::fingerprint(&state);
        if let Some(&answer) = self.known.get(&fingerprint) {
            return answer;
        }
        // One good move is enough for either side. Cards come before words, and high ones before low.
        let (wanted, mut untried) = (seat == self.seat, legal);
        let mut answer = Some(!wanted);
        while !untried.is_empty() && answer != Some(wanted) {
            let reply = untried.last();
            untried &= !G::Moves::only(reply);
            match self.forces::<G>(setup, state.clone(), reply, depth) {
                Some(forced) if forced != wanted => {}
                other => answer = other,
            }
        }
        self.known.insert(fingerprint, answer);
        answer
    }
}

/// Makes one move, and stops at the next real choice.
struct OneMove<G: Game> {
    choice: Option<Move>,
    /// That choice's chooser and moves.
    next: Option<(Seat, G::Moves)>,
    rng: Rng,
}

impl<G: Game> Watcher<G> for OneMove<G> {}

impl<G: Game> Host<G> for OneMove<G> {
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        self.choice.take().ok_or_else(|| {
            self.next = Some((view.seat, view.legal));
            Halt::Waiting
        })
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
