//! Imagined games, played to their end by lists.

use std::ops::Range;

use crate::game::{
    Flow, Game, Halt, Host, Move, MoveSet, Rng, Searchable, Seat, View, Watcher, mix,
    with_fast_bit_instructions,
};
use crate::strategy::List;
use crate::strategy::list::SeatedList;

/// The imagined opponent draws its list anew at one decision in so many.
const CHANGE_OF_STYLE: u32 = 12;

pub struct Playouts<'a, G: Game> {
    /// The searcher follows the first list, and its opponent any of them. Each seat has its own.
    runners: [Vec<SeatedList<'a, G>>; 2],
    searchable: &'a dyn Searchable<G>,
}

/// What some playouts came to.
#[derive(Default)]
pub struct Totals {
    pub half_points: u64,
    /// The legal moves at all of their decisions.
    pub options: u64,
}

impl<'a, G: Game> Playouts<'a, G> {
    pub fn new(lists: &'a [List<G>], searchable: &'a dyn Searchable<G>) -> Self {
        let runners = Seat::BOTH.map(|_| lists.iter().map(|list| SeatedList::new(Some(list))).collect());
        Self { runners, searchable }
    }

    /// What the searcher's list would do.
    #[inline(never)]
    pub fn habit(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        self.runners[view.seat][0].decide(view, rng).choice
    }

    /// A playout's number and `seed` settle its deal and its dice, so that rival moves meet the same luck.
    pub fn run(&mut self, view: View<G>, first: Move, seed: u64, numbers: Range<u64>) -> Totals {
        play_out(self, view, first, seed, numbers)
    }
}

struct Imagining<'a, 'b, G: Game> {
    runners: &'a mut [Vec<SeatedList<'b, G>>; 2],
    /// The list that each seat follows just now.
    styles: [usize; 2],
    opponent: Seat,
    first: Option<Move>,
    /// Apart from the choices' stream, so that one more choice doesn't shift the dice.
    dice: Rng,
    choices: Rng,
    options: u64,
}

impl<G: Game> Watcher<G> for Imagining<'_, '_, G> {}

impl<G: Game> Host<G> for Imagining<'_, '_, G> {
    #[inline(always)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        if let Some(first) = self.first.take() {
            return Ok(first);
        }
        self.options += u64::from(view.legal.count());
        let runners = &mut self.runners[view.seat];
        if view.seat == self.opponent && self.choices.below(CHANGE_OF_STYLE) == 0 {
            self.styles[view.seat] = self.choices.below(runners.len() as u32) as usize;
        }
        Ok(runners[self.styles[view.seat]].decide(view, &mut self.choices).choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.dice
    }
}

with_fast_bit_instructions! {
    fn play_out<G: Game>(
        playouts: &mut Playouts<G>,
        view: View<G>,
        first: Move,
        seed: u64,
        numbers: Range<u64>,
    ) -> Totals {
        let (opponent, mut run) = (view.seat.other(), Totals::default());
        for number in numbers {
            let mut dice = Rng::from_seed(mix(seed ^ number));
            let choices = Rng::from_seed(dice.bits());
            let mut state = view.imagine(playouts.searchable, &mut dice);
            let (runners, first, mut styles) = (&mut playouts.runners, Some(first), [0; 2]);
            styles[opponent] = number as usize % runners[opponent].len();
            let mut host = Imagining { runners, styles, opponent, first, dice, choices, options: 0 };
            if let Halt::Over(outcome) = G::play(view.setup, &mut state, &mut host) {
                run.half_points += u64::from(outcome.half_points(view.seat));
            }
            run.options += host.options;
        }
        run
    }
}
