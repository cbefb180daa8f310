//! The `search` strategy: flat Monte Carlo search with successive halving.
//!
//! Each legal move is tried in the same sampled playouts, and after each round the worse half of the moves
//! drops out. In a game of perfect information whose end is near, an exact solver prunes the moves as well.
//! `docs/choosing-a-strategy.md` describes the strategy's strength and cost.

mod playout;
mod solver;

use super::List;
use crate::error::Result;
use crate::game::{Game, Move, MoveSet, Open, Rng, Searchable, View};
use crate::stats::SortByFigure;
use playout::Playouts;
use solver::Solver;

/// The bonus for the move that the searcher's own priority list would make, in half points per square root of
/// the number of playouts. Without the bonus, noise alone would often make another move seem better.
const HABIT_HEAD_START: f64 = 0.6;
/// The solver is tried where the legal moves at all decisions of an average playout add up to less than this.
const SOLVABLE_OPTIONS: u64 = 80;
/// The solver may visit this many positions for each playout of the search's budget.
const SOLVER_POSITIONS_PER_PLAYOUT: u64 = 100;

/// The settings of the `search` strategy, shared by all threads.
pub struct Search<G: Game> {
    /// The budget of playouts for each decision.
    pub playouts: u32,
    /// The priority lists that choose the moves within playouts.
    lists: Vec<List<G>>,
    searchable: &'static dyn Searchable<G>,
}

impl<G: Game> Search<G> {
    /// Returns an error if the game is not [`Searchable`].
    pub fn new(game: &G, playouts: u32) -> Result<Self> {
        let lacking =
            || game.description().lacks("way to look ahead, which `search` needs").help("use a list");
        let searchable = game.searchable().ok_or_else(lacking)?;
        let lists = searchable.playout_lists().iter().map(|file| List::from_text(game, "search", file));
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
    field: Vec<Entrant>,
}

/// A legal move, with its total over the playouts so far: 2 for each win and 1 for each draw.
struct Entrant {
    choice: Move,
    half_points: u64,
}

impl<'a, G: Game> Searcher<'a, G> {
    pub fn new(search: &'a Search<G>) -> Self {
        Self {
            budget: search.playouts.into(),
            playouts: Playouts::new(&search.lists, search.searchable),
            solver: Solver::default(),
            field: Vec::new(),
        }
    }

    /// Runs successive halving over the legal moves, and returns the last one left.
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        let list_move = self.playouts.habit(view, rng);
        if view.is_hopeless() {
            return list_move;
        }
        self.field.clear();
        self.field.extend(view.legal.moves().map(|choice| Entrant { choice, half_points: 0 }));
        let seed = rng.bits();
        let rounds = u64::from(self.field.len().next_power_of_two().ilog2());
        let mut played = 0;
        while self.field.len() > 1 {
            let remaining = self.field.len() as u64;
            let playout_numbers = played..played + (self.budget / rounds / remaining).max(1);
            let mut legal_move_count = 0;
            for candidate in &mut self.field {
                let totals = self.playouts.run(view, candidate.choice, seed, playout_numbers.clone());
                candidate.half_points += totals.half_points;
                legal_move_count += totals.options;
            }
            let bonus = |candidate: &Entrant| {
                if candidate.choice == list_move {
                    HABIT_HEAD_START * (playout_numbers.end as f64).sqrt()
                } else {
                    0.0
                }
            };
            let standing = |candidate: &Entrant| candidate.half_points as f64 + bonus(candidate);
            // Shuffle before sorting, so that ties are broken at random and not by suit.
            for last in 1..self.field.len() {
                self.field.swap(last, rng.below(last as u32 + 1) as usize);
            }
            self.field.sort_highest_first(standing);
            if let Some(perfect_information) = view.game().open()
                && played == 0
                && legal_move_count < SOLVABLE_OPTIONS * remaining * playout_numbers.end
            {
                self.drop_what_is_proved_worse(view, perfect_information);
            }
            self.field.truncate(self.field.len().div_ceil(2));
            played = playout_numbers.end;
        }
        self.field[0].choice
    }

    /// Drops the candidates that the solver proves to be worse than another candidate.
    fn drop_what_is_proved_worse(&mut self, view: View<G>, perfect_information: &dyn Open<G>) {
        let moves = self.field.iter().map(|candidate| candidate.choice);
        let positions = SOLVER_POSITIONS_PER_PLAYOUT * self.budget;
        let best = self.solver.narrow(view, perfect_information, moves, positions);
        self.field.retain(|candidate| best.contains(candidate.choice));
    }
}
