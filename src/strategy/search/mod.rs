//! The player that looks ahead. `docs/choosing-a-strategy.md` says what it does and what it costs.
//!
//! The legal moves race each other over imagined games, and after each heat the worse half drops out. Where
//! nothing is hidden and the end is near, the game is solved as well.

mod playout;
mod solver;

use super::List;
use crate::error::Result;
use crate::game::{Game, Move, MoveSet, Open, Rng, Searchable, View};
use crate::stats::SortByFigure;
use playout::Playouts;
use solver::Solver;

/// How far another move must lead the list's own, in half points for the square root of the playouts.
/// Noise alone would often make it seem better.
const HABIT_HEAD_START: f64 = 0.6;
/// The solver is tried where a playout meets fewer legal moves than this in all.
const SOLVABLE_OPTIONS: u64 = 80;
const SOLVER_POSITIONS_PER_PLAYOUT: u64 = 100;

pub struct Search<G: Game> {
    /// For each decision.
    pub playouts: u32,
    lists: Vec<List<G>>,
    searchable: &'static dyn Searchable<G>,
}

impl<G: Game> Search<G> {
    pub fn new(game: G, playouts: u32) -> Result<Self> {
        let lacking =
            || game.description().lacks("way to look ahead, which `search` needs").help("use a list");
        let searchable = game.searchable().ok_or_else(lacking)?;
        let lists = searchable.playout_lists().iter().map(|file| List::from_text(game, "search", file));
        Ok(Self { playouts, lists: lists.collect::<Result<_>>()?, searchable })
    }
}

/// A [`Search`] at one seat of one matchup.
pub struct Searcher<'a, G: Game> {
    budget: u64,
    playouts: Playouts<'a, G>,
    solver: Solver,
    field: Vec<Entrant>,
}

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

    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        let habit = self.playouts.habit(view, rng);
        if view.is_hopeless() {
            return habit;
        }
        self.field.clear();
        self.field.extend(view.legal.moves().map(|choice| Entrant { choice, half_points: 0 }));
        let (seed, heats) = (rng.bits(), u64::from(self.field.len().next_power_of_two().ilog2()));
        let mut played = 0;
        while self.field.len() > 1 {
            let entrants = self.field.len() as u64;
            let heat = played..played + (self.budget / heats / entrants).max(1);
            let mut options = 0;
            for entrant in &mut self.field {
                let run = self.playouts.run(view, entrant.choice, seed, heat.clone());
                entrant.half_points += run.half_points;
                options += run.options;
            }
            let head_start = |it: &Entrant| {
                if it.choice == habit { HABIT_HEAD_START * (heat.end as f64).sqrt() } else { 0.0 }
            };
            let standing = |it: &Entrant| it.half_points as f64 + head_start(it);
            // Shuffled first, or ties would go by suit.
            (1..self.field.len()).for_each(|last| self.field.swap(last, rng.below(last as u32 + 1) as usize));
            self.field.sort_highest_first(standing);
            if let Some(open) = view.game.open()
                && played == 0
                && options < SOLVABLE_OPTIONS * entrants * heat.end
            {
                self.drop_what_is_proved_worse(view, open);
            }
            self.field.truncate(self.field.len().div_ceil(2));
            played = heat.end;
        }
        self.field[0].choice
    }

    fn drop_what_is_proved_worse(&mut self, view: View<G>, open: &dyn Open<G>) {
        let (moves, positions) =
            (self.field.iter().map(|it| it.choice), SOLVER_POSITIONS_PER_PLAYOUT * self.budget);
        let best = self.solver.narrow(view, open, moves, positions);
        self.field.retain(|entrant| best.contains(entrant.choice));
    }
}
