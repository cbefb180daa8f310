//! Games in which the deal is watched or steered, for `rate` and for tuning a set.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::TypedMatchup;
use crate::error::Result;
use crate::game::set::Trial;
use crate::game::{Dealt, Design, Outcome, Rng, Seat, mix};
use crate::stats::screening::{CardPairs, Hand};
use crate::stats::{Deals, Games, Held, Tally};

/// Far above any counted game's number, so that trials have streams of their own.
const FIRST_TRIAL_GAME: u64 = 1 << 62;
/// A side may be unable to go without a card.
const MOST_DEALS: u32 = 500;
/// So many counted games go with one game of a trial.
pub const GAMES_PER_TRIAL_GAME: u64 = 2;

#[derive(Clone, Default)]
pub enum Dealing {
    #[default]
    Plain,
    /// The same games with their [`Deals`] counted, and further games shared among these trials.
    Rated(Arc<[(Seat, Trial)]>, Pairs),
    /// Only deals that give this seat this card of its pool, where it gets its cards at the start.
    Holding(Seat, usize),
    /// The same, and not the other seat. Where most deals have the card, an edit shows far more in these.
    HoldingAlone(Seat, usize),
}

/// Which pairs of cards are counted, by seat.
#[derive(Clone)]
pub enum Pairs {
    All,
    Only(Arc<[CardPairs; 2]>),
    /// None yet: every hand is put here, in any order.
    Later(Arc<Mutex<[Vec<Hand>; 2]>>),
}

/// Has a hand in each game, just after the deal and at the end.
pub(super) struct Dealer<'a, State> {
    pub begin: &'a dyn Fn(u64, &mut State, &mut Rng),
    pub end: &'a mut dyn FnMut(u64, &State, Outcome),
}

impl<G: Design> TypedMatchup<'_, G> {
    pub fn play_dealing(&self, dealing: &Dealing, games: Range<u64>) -> Result<Tally> {
        match (dealing, self.game.dealt()) {
            (&(Dealing::Holding(seat, card) | Dealing::HoldingAlone(seat, card)), Some(dealt))
                if dealt.is_at_the_start(&self.setup, seat) =>
            {
                let barred = matches!(dealing, Dealing::HoldingAlone(..)).then(|| {
                    let [own, other] = [seat, seat.other()].map(|seat| G::dealable(&self.setup, seat));
                    other.iter().position(|(name, _)| *name == own[card].0)
                });
                self.insist(dealt, games, (seat, card), barred.flatten())
            }
            (Dealing::Rated(trials, pairs), Some(dealt)) => self.rate(dealt, games, trials, pairs),
            _ => self.play(games, None),
        }
    }

    /// Deals again until the seat has the card, so that the rest of the deal has its true chances. `barred` is the same
    /// card in the other seat's pool.
    fn insist(
        &self,
        dealt: &dyn Dealt<G>,
        games: Range<u64>,
        (seat, card): (Seat, usize),
        barred: Option<usize>,
    ) -> Result<Tally> {
        let begin = &|game, start: &mut G::State, rng: &mut Rng| {
            for deals in 0.. {
                let holds = |seat: Seat, wanted: usize| {
                    let mut has_it = false;
                    dealt.for_each_copy(&self.setup, start, seat, &mut |card, _| has_it |= card == wanted);
                    has_it
                };
                let barred = barred.filter(|_| deals < MOST_DEALS);
                if holds(seat, card) && !barred.is_some_and(|card| holds(seat.other(), card)) {
                    return;
                }
                G::start_again(&self.setup, start, self.starter.of_game(game), rng);
            }
        };
        self.play_with(games, Dealer { begin, end: &mut |_, _, _| {} })
    }

    fn rate(
        &self,
        dealt: &dyn Dealt<G>,
        games: Range<u64>,
        trials: &[(Seat, Trial)],
        pairs: &Pairs,
    ) -> Result<Tally> {
        let mut counts: [Counts; 2] = Default::default();
        let end = &mut |_, end: &G::State, outcome: Outcome| {
            for seat in Seat::BOTH {
                dealt.for_each_copy(&self.setup, end, seat, &mut |card, was_used| {
                    counts[seat].hold(card, was_used)
                });
                counts[seat].end_a_game(seat, outcome, pairs);
            }
        };
        let mut tally = self.play_with(games.clone(), Dealer { begin: &|_, _, _| {}, end })?;
        let mut deals = counts.map(Counts::into_deals);
        if !trials.is_empty() {
            let [start, end] =
                [games.start, games.end].map(|game| FIRST_TRIAL_GAME + game / GAMES_PER_TRIAL_GAME);
            for ((seat, trial), games) in trials.iter().zip(self.try_out(dealt, start..end, trials)?) {
                deals[*seat].trials.push((trial.clone(), games));
            }
        }
        tally.sides.iter_mut().zip(deals).for_each(|(side, deals)| side.deals = Some(Box::new(deals)));
        Ok(tally)
    }

    /// Shares the games among the trials by a hash, so that none falls in step with the starter.
    fn try_out(
        &self,
        dealt: &dyn Dealt<G>,
        games: Range<u64>,
        trials: &[(Seat, Trial)],
    ) -> Result<Vec<Games>> {
        let trial_of = |game| (mix(game) % trials.len() as u64) as usize;
        let mut by_trial = vec![Games::default(); trials.len()];
        let begin = &|game, start: &mut G::State, _: &mut Rng| {
            let (seat, trial) = &trials[trial_of(game)];
            dealt.tamper(&self.setup, start, *seat, trial);
        };
        let end = &mut |game, _: &G::State, outcome: Outcome| {
            let trial = trial_of(game);
            by_trial[trial].0[usize::from(outcome.half_points(trials[trial].0))] += 1;
        };
        self.play_with(games, Dealer { begin, end })?;
        Ok(by_trial)
    }
}

/// [`Deals`], in the form that is quickest to add to.
#[derive(Default)]
struct Counts {
    cards: FxHashMap<Held, (Games, u64)>,
    pairs: FxHashMap<[Held; 2], Games>,
    /// Each card of the game that is being counted, and whether it was used.
    hand: Vec<(Held, bool)>,
}

impl Counts {
    fn hold(&mut self, card: usize, was_used: bool) {
        match self.hand.iter_mut().find(|(held, _)| held.card() == card) {
            Some(earlier) => *earlier = (Held::new(card, true), earlier.1 || was_used),
            None => self.hand.push((Held::new(card, false), was_used)),
        }
    }

    fn end_a_game(&mut self, seat: Seat, outcome: Outcome, pairs: &Pairs) {
        self.hand.sort_unstable();
        let points = usize::from(outcome.half_points(seat));
        for &(held, was_used) in &self.hand {
            let (games, used) = self.cards.entry(held).or_default();
            games.0[points] += 1;
            *used += u64::from(was_used);
        }
        let hand = Hand { cards: self.hand.drain(..).map(|(held, _)| held).collect(), half_points: points };
        let count = |pair| self.pairs.entry(pair).or_default().0[points] += 1;
        match pairs {
            Pairs::All => hand.pairs().for_each(count),
            Pairs::Only(wanted) => {
                hand.pairs().filter(|pair| wanted[seat].contains(&pair.map(Held::card))).for_each(count)
            }
            Pairs::Later(hands) => hands.lock().unwrap_or_else(PoisonError::into_inner)[seat].push(hand),
        }
    }

    fn into_deals(self) -> Deals {
        let mut deals = Deals::default();
        for (held, (games, used)) in self.cards {
            deals.held.insert(held, games);
            *deals.used.entry(held.card() as u32).or_default() += used;
        }
        for ([first, second], games) in self.pairs {
            deals.pairs.entry(first).or_default().insert(second, games);
        }
        deals
    }
}
