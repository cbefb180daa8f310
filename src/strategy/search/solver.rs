//! An exact endgame solver for games of perfect information, which `search` uses to prune its candidate
//! moves. It is a depth-first AND/OR search with a transposition table, and with limits on depth and
//! positions.

use rustc_hash::FxHashMap;

use crate::game::{Game, Move, MoveSet, PerfectInformation, Seat, StepResult, View, step};

/// The depth limit, in decisions. A deeper line of play counts as unknown, so that one long line can't use up
/// the budget.
const MAX_DEPTH: u32 = 48;
/// A win, in half points.
const WIN: u8 = 2;
/// A draw, in half points.
const DRAW: u8 = 1;

/// Proves whether one seat can force a win, or at least a draw.
#[derive(Default)]
pub struct Solver {
    /// For each position's fingerprint, whether `seat` can force `goal` from there. `None` means that the
    /// search hit a limit before it could tell.
    transposition_table: FxHashMap<u64, Option<bool>>,
    seat: Seat,
    /// The least result to force, in half points.
    goal: u8,
    positions_left: u64,
}

impl Solver {
    /// Returns the first of `moves` that is proved to win. Failing that, returns the moves that are not
    /// proved to lose, or every move if all of them lose. Visits at most `positions` positions.
    pub fn best_moves<G: Game>(
        &mut self,
        view: View<G>,
        perfect_information: &dyn PerfectInformation<G>,
        moves: impl Iterator<Item = Move> + Clone,
        positions: u64,
    ) -> G::Moves {
        self.seat = view.seat;
        self.positions_left = positions;
        let forces_goal = |solver: &mut Self, choice| {
            let state = view.copy_state(perfect_information);
            solver.can_force_goal(perfect_information, view.setup, state, choice, MAX_DEPTH)
        };
        self.set_goal(WIN);
        if let Some(winning) = moves.clone().find(|&choice| forces_goal(self, choice) == Some(true)) {
            return G::Moves::only(winning);
        }
        self.set_goal(DRAW);
        let not_losing = moves.filter(|&choice| forces_goal(self, choice) != Some(false));
        not_losing.map(G::Moves::only).reduce(|all, one| all | one).unwrap_or(!G::Moves::NONE)
    }

    fn set_goal(&mut self, goal: u8) {
        self.transposition_table.clear();
        self.goal = goal;
    }

    /// Whether the goal can be forced once `choice` is made in `state`. `None` means that the depth or the
    /// budget of positions ran out.
    fn can_force_goal<G: Game>(
        &mut self,
        perfect_information: &dyn PerfectInformation<G>,
        setup: &G::Setup,
        mut state: G::State,
        choice: Move,
        depth: u32,
    ) -> Option<bool> {
        let depth = depth.checked_sub(1)?;
        self.positions_left = self.positions_left.checked_sub(1)?;
        let (seat, legal) = match step::<G>(setup, &mut state, choice) {
            StepResult::Over(outcome) => return Some(outcome.half_points(self.seat) >= self.goal),
            StepResult::Asking(seat, _, legal) => (seat, legal),
        };
        let fingerprint = perfect_information.fingerprint(&state);
        if let Some(&answer) = self.transposition_table.get(&fingerprint) {
            return answer;
        }
        // One good move is enough for the seat to move. Cards are tried before words, and high cards first.
        let wanted = seat == self.seat;
        let mut untried = legal;
        let mut answer = Some(!wanted);
        while !untried.is_empty() && answer != Some(wanted) {
            let reply = untried.last();
            untried &= !G::Moves::only(reply);
            match self.can_force_goal(
                perfect_information,
                setup,
                perfect_information.copy_state(&state),
                reply,
                depth,
            ) {
                Some(forced) if forced != wanted => {}
                other => answer = other,
            }
        }
        self.transposition_table.insert(fingerprint, answer);
        answer
    }
}
