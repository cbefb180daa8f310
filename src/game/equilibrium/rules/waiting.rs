//! Delayed clauses, which end with `in N turns`. `actions.rs` makes such a clause wait when its play
//! resolves, and `turn.rs` applies the clauses that are due just after each Reset step.

use smallvec::SmallVec;

use super::actions::ChanceSource;
use super::plays::Play;
use super::setup::Setup;
use super::state::{Event, State};
use crate::game::Flow;
use crate::game::equilibrium::cards::effect::{Action, Clause};
use crate::game::equilibrium::table::sets::Fighter;

/// A delayed clause for one target. Its condition held and its amount was read when it was played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaitingClause {
    pub play: Play,
    /// The clause's index in the play's effect.
    pub clause_index: usize,
    /// The Combatant that the clause falls on, or `None` for an action of a whole side, such as `draw`.
    pub target: Option<Fighter>,
    pub amount: i32,
    /// The turn at whose start the clause applies.
    pub due: u32,
}

impl WaitingClause {
    pub fn clause(self, setup: &Setup) -> &Clause {
        &self.play.card(setup).effect.clauses[self.clause_index]
    }
}

impl State {
    #[cold]
    pub fn begin_to_wait(&mut self, setup: &Setup, host: &mut impl ChanceSource, clause: WaitingClause) {
        self.waiting.push(clause);
        host.observe(setup, self, Event::Waits(clause));
    }

    /// Applies the clauses that are due in this turn, in the order in which they began to wait.
    #[inline(never)]
    pub fn apply_due_clauses(&mut self, setup: &Setup, host: &mut impl ChanceSource) -> Flow {
        let turn = self.turn;
        let due: SmallVec<[_; 8]> = self.waiting.extract_if(.., |clause| clause.due == turn).collect();
        // A `dispel` among the clauses also ends the opponent's that are due after it.
        let mut is_dispelled = [false; 2];
        for clause in due {
            let seat = clause.play.seat;
            if !is_dispelled[seat] {
                is_dispelled[seat.other()] |= clause.clause(setup).action == Action::Dispel;
                self.apply_due_clause(setup, host, clause)?;
            }
        }
        Ok(())
    }

    /// Applies one delayed clause, unless its target has fallen or, for a `revive`, stands again.
    pub fn apply_due_clause(
        &mut self,
        setup: &Setup,
        host: &mut impl ChanceSource,
        clause: WaitingClause,
    ) -> Flow {
        let before = self.board;
        let revives = clause.clause(setup).action == Action::Revive;
        if clause.target.is_some_and(|target| before.standing.contains(target) == revives) {
            host.observe(setup, self, Event::Lost(clause));
            return Ok(());
        }
        self.apply_after_waiting(setup, host, clause);
        host.observe(setup, self, Event::CameDue { clause, before: &before });
        self.check_for_a_win(setup, host)
    }
}
