//! Exact play, for a game with no chance and nothing hidden.

use rustc_hash::FxHashMap;

use crate::game::{Game, Move, MoveSet, Open, Seat, Stepped, View, step};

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
        view: View<G>,
        open: &dyn Open<G>,
        moves: impl Iterator<Item = Move> + Clone,
        positions: u64,
    ) -> G::Moves {
        (self.seat, self.positions_left) = (view.seat, positions);
        self.aim_for(WIN);
        if let Some(winning) = moves
            .clone()
            .find(|&it| self.forces(open, view.setup, view.copy(open), it, HORIZON) == Some(true))
        {
            return G::Moves::only(winning);
        }
        self.aim_for(DRAW);
        let holding =
            moves.filter(|&it| self.forces(open, view.setup, view.copy(open), it, HORIZON) != Some(false));
        holding.map(G::Moves::only).reduce(|all, one| all | one).unwrap_or(!G::Moves::NONE)
    }

    fn aim_for(&mut self, goal: u8) {
        self.known.clear();
        self.goal = goal;
    }

    /// Whether the goal can be forced once `choice` is made.
    fn forces<G: Game>(
        &mut self,
        open: &dyn Open<G>,
        setup: &G::Setup,
        mut state: G::State,
        choice: Move,
        depth: u32,
    ) -> Option<bool> {
        let depth = depth.checked_sub(1)?;
        self.positions_left = self.positions_left.checked_sub(1)?;
        let (seat, legal) = match step::<G>(setup, &mut state, choice) {
            Stepped::Over(outcome) => return Some(outcome.half_points(self.seat) >= self.goal),
            Stepped::Asking(seat, _, legal) => (seat, legal),
        };
        let fingerprint = open.fingerprint(&state);
        if let Some(&answer) = self.known.get(&fingerprint) {
            return answer;
        }
        // One good move is enough for either side. Cards come before words, and high ones before low.
        let (wanted, mut untried) = (seat == self.seat, legal);
        let mut answer = Some(!wanted);
        while !untried.is_empty() && answer != Some(wanted) {
            let reply = untried.last();
            untried &= !G::Moves::only(reply);
            match self.forces(open, setup, open.copy(&state), reply, depth) {
                Some(forced) if forced != wanted => {}
                other => answer = other,
            }
        }
        self.known.insert(fingerprint, answer);
        answer
    }
}
