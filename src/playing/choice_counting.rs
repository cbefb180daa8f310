//! Counts what each side is offered and what it chooses, in a game that [names its options](Game::NAMES_ITS_OPTIONS).
//! For any other game, this compiles to nothing.

use crate::game::{Game, Move, View};
use crate::stats::choices::{Choices, Offers, OptionTally, PERIOD_ENDS};
use crate::stats::{GameResult, MatchupSide};

/// The choices of both sides, in the form that is quickest to add to.
#[derive(Default)]
pub(super) struct ChoiceCounts {
    options: usize,
    decisions: usize,
    /// For each side, decision and option, 1 more than its position in `counters`, or 0 if it was never offered.
    places: Vec<u32>,
    counters: Vec<Counter>,
    /// The positions in `counters` of the options that the current game has offered.
    in_this_game: Vec<usize>,
    questions: u64,
}

#[derive(Default)]
struct Counter {
    /// The counter's position in [`ChoiceCounts::places`].
    key: usize,
    /// The latest question that offered the option. Two copies of a card with different marks are offered only once.
    latest_question: u64,
    in_this_game: Offers,
    tally: OptionTally,
}

impl ChoiceCounts {
    pub fn new<G: Game>(setup: &G::Setup) -> Self {
        let (options, decisions) = (G::option_count(setup), G::of(setup).description().decisions.len());
        Self { options, decisions, places: vec![0; 2 * decisions * options], ..Self::default() }
    }

    #[inline(always)]
    pub fn add_choice<G: Game>(&mut self, side: MatchupSide, view: View<G>, choice: Move) {
        if !G::NAMES_ITS_OPTIONS {
            return;
        }
        self.questions += 1;
        let first_key = (side as usize * self.decisions + view.decision) * self.options;
        view.for_each_option(|offered, option| {
            let key = first_key + option;
            if self.places[key] == 0 {
                let tally =
                    OptionTally { by_period: vec![0; PERIOD_ENDS.len() + 1], ..OptionTally::default() };
                self.counters.push(Counter { key, tally, ..Counter::default() });
                self.places[key] = self.counters.len() as u32;
            }
            let place = self.places[key] as usize - 1;
            let counter = &mut self.counters[place];
            if counter.in_this_game.offered == 0 {
                self.in_this_game.push(place);
            }
            counter.in_this_game.offered += u64::from(counter.latest_question != self.questions);
            counter.latest_question = self.questions;
            if offered == choice {
                let turn = view.length();
                counter.in_this_game.chosen += 1;
                counter.tally.turns += u64::from(turn);
                counter.tally.by_period[PERIOD_ENDS.iter().filter(|&&end| end < turn).count()] += 1;
            }
        });
    }

    /// Credits the choices of the game that has just ended to its winners and losers.
    #[inline(always)]
    pub fn end_a_game<G: Game>(&mut self, result_of: impl Fn(MatchupSide) -> GameResult) {
        if !G::NAMES_ITS_OPTIONS {
            return;
        }
        let results = MatchupSide::BOTH.map(result_of);
        for place in self.in_this_game.drain(..) {
            let Counter { key, in_this_game, tally, .. } = &mut self.counters[place];
            let offers = std::mem::take(in_this_game);
            let result = results[usize::from(*key >= self.decisions * self.options)];
            tally.all.add(offers);
            if result.is_a_win() {
                tally.in_wins.add(offers);
            } else if result.is_a_loss() {
                tally.in_losses.add(offers);
            }
        }
    }

    pub fn into_choices<G: Game>(self, setup: &G::Setup) -> [Choices; 2] {
        let mut sides = <[Choices; 2]>::default();
        for Counter { key, tally, .. } in self.counters {
            let (question, option) = (key / self.options, key % self.options);
            let (side, decision) = (question / self.decisions, question % self.decisions);
            let name = G::of(setup).description().decisions[decision].name;
            let options = sides[side].0.entry(name.to_owned()).or_default();
            options.entry(G::option_name(setup, decision, option)).or_default().add(&tally);
        }
        sides
    }
}
