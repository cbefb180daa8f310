//! The `search` strategy: flat Monte Carlo search with successive halving.
//!
//! Each legal move is tried in the same sampled playouts, and after each round the worse half of the moves
//! drops out. In a game of perfect information whose end is near, an exact solver prunes the moves as well.
//! `docs/choosing-a-strategy.md` describes the strategy's strength and cost.

mod playout;
mod solver;

use super::PriorityList;
use crate::error::Result;
use crate::game::{Game, Move, MoveSet, PerfectInformation, Rng, Searchable, View};
use crate::stats::SortByFloat;
use playout::Playouts;
use solver::Solver;

/// The bonus for the move that the searcher's own priority list would make, in half points per square root of
/// the number of playouts. Without the bonus, noise alone would often make another move seem better.
const LIST_MOVE_BONUS: f64 = 0.6;
/// The solver is tried where the legal moves at all decisions of an average playout add up to less than this.
const SOLVABLE_MOVE_COUNT: u64 = 80;
/// The solver may visit this many positions for each playout of the search's budget.
const SOLVER_POSITIONS_PER_PLAYOUT: u64 = 100;

/// The settings of the `search` strategy, shared by all threads.
pub struct Search<G: Game> {
    /// The budget of playouts for each decision.
    pub playouts: u32,
    /// The priority lists that choose the moves within playouts.
    lists: Vec<PriorityList<G>>,
    searchable: &'static dyn Searchable<G>,
}

impl<G: Game> Search<G> {
    /// Returns an error if the game is not [`Searchable`].
    pub fn new(game: &G, playouts: u32) -> Result<Self> {
        let lacking = || {
            game.description()
                .unsupported("way to look ahead, which `search` needs")
                .help("use a priority list")
        };
        let searchable = game.searchable().ok_or_else(lacking)?;
        let lists =
            searchable.playout_lists().iter().map(|file| PriorityList::from_text(game, "search", file));
        Ok(Self { playouts, lists: lists.collect::<Result<_>>()?, searchable })
    }
}

/// A [`Search`] at one seat of one matchup, with its working memory.
pub struct Searcher<'a, G: Game> {
    /// The number of playouts for each decision.
    budget: u64,
    playouts: Playouts<'a, G>,
    solver: Solver,
    /// The moves that have not dropped out yet.
    candidates: Vec<Candidate>,
}

/// A legal move, with its total over the playouts so far: 2 for each win and 1 for each draw.
struct Candidate {
    choice: Move,
    half_points: u64,
}

impl<'a, G: Game> Searcher<'a, G> {
    pub fn new(search: &'a Search<G>) -> Self {
        Self {
            budget: search.playouts.into(),
            playouts: Playouts::new(&search.lists, search.searchable),
            solver: Solver::default(),
            candidates: Vec::new(),
        }
    }

    /// Runs successive halving over the legal moves, and returns the last one left.
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        let list_move = self.playouts.list_move(view, rng);
        if view.is_hopeless() {
            return list_move;
        }
        self.candidates.clear();
        self.candidates.extend(view.legal.moves().map(|choice| Candidate { choice, half_points: 0 }));
        let seed = rng.bits();
        let rounds = u64::from(self.candidates.len().next_power_of_two().ilog2());
        let mut played = 0;
        while self.candidates.len() > 1 {
            let remaining = self.candidates.len() as u64;
            let playout_numbers = played..played + (self.budget / rounds / remaining).max(1);
            let mut legal_move_count = 0;
            for candidate in &mut self.candidates {
                let totals = self.playouts.run(view, candidate.choice, seed, playout_numbers.clone());
                candidate.half_points += totals.half_points;
                legal_move_count += totals.legal_move_count;
            }
            let bonus = |candidate: &Candidate| {
                if candidate.choice == list_move {
                    LIST_MOVE_BONUS * (playout_numbers.end as f64).sqrt()
                } else {
                    0.0
                }
            };
            let standing = |candidate: &Candidate| candidate.half_points as f64 + bonus(candidate);
            // Shuffle before sorting, so that ties are broken at random and not by suit.
            for last in 1..self.candidates.len() {
                self.candidates.swap(last, rng.below(last as u32 + 1) as usize);
            }
            self.candidates.sort_highest_first(standing);
            if let Some(perfect_information) = view.game().perfect_information()
                && played == 0
                && legal_move_count < SOLVABLE_MOVE_COUNT * remaining * playout_numbers.end
            {
                self.prune_with_solver(view, perfect_information);
            }
            self.candidates.truncate(self.candidates.len().div_ceil(2));
            played = playout_numbers.end;
        }
        self.candidates[0].choice
    }

    /// Drops the candidates that the solver proves to be worse than another candidate.
    fn prune_with_solver(&mut self, view: View<G>, perfect_information: &dyn PerfectInformation<G>) {
        let moves = self.candidates.iter().map(|candidate| candidate.choice);
        let positions = SOLVER_POSITIONS_PER_PLAYOUT * self.budget;
        let best = self.solver.best_moves(view, perfect_information, moves, positions);
        self.candidates.retain(|candidate| best.contains(candidate.choice));
    }
}
