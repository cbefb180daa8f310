//! The playouts of `search`. Each playout determinizes the position (draws all that is hidden again), makes
//! the move under test, and lets priority lists play both seats to the end of the game.

use std::ops::Range;

use crate::game::{
    Flow, Game, Halt, Host, Move, MoveSet, Observer, Rng, Searchable, Seat, View, mix,
    with_fast_bit_instructions,
};
use crate::strategy::PriorityList;
use crate::strategy::list::SeatedList;

/// In a playout, the opponent draws a new priority list at one decision in this many, on average.
const DECISIONS_PER_LIST_SWITCH: u32 = 12;

/// Runs the playouts of one searcher.
pub struct Playouts<'a, G: Game> {
    /// Each seat's own copy of the playout lists. The searcher follows the first list, and its opponent may
    /// follow any of them.
    seated_lists: [Vec<SeatedList<'a, G>>; 2],
    searchable: &'a dyn Searchable<G>,
}

/// The sums over a range of playouts.
#[derive(Default)]
pub struct PlayoutTotals {
    /// The searcher's result: 2 for each win and 1 for each draw.
    pub half_points: u64,
    /// The number of legal moves, summed over every decision that a list made. This estimates how hard the
    /// position would be to solve.
    pub legal_move_count: u64,
}

impl<'a, G: Game> Playouts<'a, G> {
    pub fn new(lists: &'a [PriorityList<G>], searchable: &'a dyn Searchable<G>) -> Self {
        let seated_lists = Seat::BOTH.map(|_| lists.iter().map(|list| SeatedList::new(Some(list))).collect());
        Self { seated_lists, searchable }
    }

    /// The move that the searcher's own priority list would make.
    #[inline(never)]
    pub fn list_move(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        self.seated_lists[view.seat][0].decide(view, rng).choice
    }

    /// Runs the playouts with these `numbers`, each beginning with `first_move`. A playout's number and
    /// `seed` fix its deal and its dice, so competing moves meet the same luck (common random numbers).
    pub fn run(&mut self, view: View<G>, first_move: Move, seed: u64, numbers: Range<u64>) -> PlayoutTotals {
        play_out(self, view, first_move, seed, numbers)
    }
}

/// The [`Host`] of one playout.
struct PlayoutHost<'a, 'b, G: Game> {
    seated_lists: &'a mut [Vec<SeatedList<'b, G>>; 2],
    /// The index of the list that each seat is following.
    current_lists: [usize; 2],
    opponent: Seat,
    /// The move under test, until it has been made.
    first_move: Option<Move>,
    /// The game's own chance. This stream is separate from the lists' stream, so that one more choice doesn't
    /// shift the dice.
    dice_rng: Rng,
    choice_rng: Rng,
    legal_move_count: u64,
}

impl<G: Game> Observer<G> for PlayoutHost<'_, '_, G> {}

impl<G: Game> Host<G> for PlayoutHost<'_, '_, G> {
    #[inline(always)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        if let Some(first_move) = self.first_move.take() {
            return Ok(first_move);
        }
        self.legal_move_count += u64::from(view.legal.count());
        let seated_lists = &mut self.seated_lists[view.seat];
        if view.seat == self.opponent && self.choice_rng.below(DECISIONS_PER_LIST_SWITCH) == 0 {
            self.current_lists[view.seat] = self.choice_rng.below(seated_lists.len() as u32) as usize;
        }
        Ok(seated_lists[self.current_lists[view.seat]].decide(view, &mut self.choice_rng).choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.dice_rng
    }
}

with_fast_bit_instructions! {
    fn play_out<G: Game>(
        playouts: &mut Playouts<G>,
        view: View<G>,
        first_move: Move,
        seed: u64,
        numbers: Range<u64>,
    ) -> PlayoutTotals {
        let opponent = view.seat.other();
        let mut totals = PlayoutTotals::default();
        for number in numbers {
            let mut dice_rng = Rng::from_seed(mix(seed ^ number));
            let choice_rng = Rng::from_seed(dice_rng.bits());
            let mut state = view.determinize(playouts.searchable, &mut dice_rng);
            let seated_lists = &mut playouts.seated_lists;
            let mut current_lists = [0; 2];
            current_lists[opponent] = number as usize % seated_lists[opponent].len();
            let mut host = PlayoutHost {
                seated_lists,
                current_lists,
                opponent,
                first_move: Some(first_move),
                dice_rng,
                choice_rng,
                legal_move_count: 0,
            };
            if let Halt::Over(outcome) = G::play(view.setup, &mut state, &mut host) {
                totals.half_points += u64::from(outcome.half_points(view.seat));
            }
            totals.legal_move_count += host.legal_move_count;
        }
        totals
    }
}
