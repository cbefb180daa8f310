//! Games in which the deal is watched or steered, for `rate` and for tuning a set.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::TypedMatchup;
use crate::error::Result;
use crate::game::set::Trial;
use crate::game::{Dealt, Design, Game, Outcome, Rng, Seat, mix};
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
pub(super) trait Dealer<G: Game> {
    fn begin(&mut self, _game: u64, _start: &mut G::State, _rng: &mut Rng) {}
    fn end(&mut self, _game: u64, _end: &G::State, _outcome: Outcome) {}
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
                self.play_with(
                    games,
                    &mut Insisting { typed: self, dealt, seat, card, barred: barred.flatten() },
                )
            }
            (Dealing::Rated(trials, pairs), Some(dealt)) => self.rate(dealt, games, trials, pairs),
            _ => self.play(games, None),
        }
    }

    fn rate(
        &self,
        dealt: &dyn Dealt<G>,
        games: Range<u64>,
        trials: &[(Seat, Trial)],
        pairs: &Pairs,
    ) -> Result<Tally> {
        let setup = &self.setup;
        let mut watching = Watching { dealt, setup, pairs, counts: Default::default(), hand: Vec::new() };
        let mut tally = self.play_with(games.clone(), &mut watching)?;
        let mut deals = watching.counts.map(Counts::into_deals);
        if !trials.is_empty() {
            let [start, end] =
                [games.start, games.end].map(|game| FIRST_TRIAL_GAME + game / GAMES_PER_TRIAL_GAME);
            let mut trying = Trying { dealt, setup, trials, games: vec![Games::default(); trials.len()] };
            self.play_with(start..end, &mut trying)?;
            for ((seat, trial), games) in trials.iter().zip(trying.games) {
                deals[*seat].trials.push((trial.clone(), games));
            }
        }
        tally.sides.iter_mut().zip(deals).for_each(|(side, deals)| side.deals = Some(Box::new(deals)));
        Ok(tally)
    }
}

/// Deals again until a seat has a card, so that the rest of the deal has its true chances.
struct Insisting<'a, G: Design> {
    dealt: &'a dyn Dealt<G>,
    typed: &'a TypedMatchup<'a, G>,
    seat: Seat,
    card: usize,
    /// The same card in the other seat's pool.
    barred: Option<usize>,
}

impl<G: Design> Dealer<G> for Insisting<'_, G> {
    fn begin(&mut self, game: u64, start: &mut G::State, rng: &mut Rng) {
        let TypedMatchup { setup, starter, .. } = self.typed;
        for deals in 0.. {
            let holds = |seat: Seat, wanted: usize| {
                let mut has_it = false;
                self.dealt.for_each_copy(setup, start, seat, &mut |card, _| has_it |= card == wanted);
                has_it
            };
            let barred = self.barred.filter(|_| deals < MOST_DEALS);
            if holds(self.seat, self.card) && !barred.is_some_and(|card| holds(self.seat.other(), card)) {
                return;
            }
            G::start_again(setup, start, starter.of_game(game), rng);
        }
    }
}

struct Trying<'a, G: Design> {
    dealt: &'a dyn Dealt<G>,
    setup: &'a G::Setup,
    trials: &'a [(Seat, Trial)],
    games: Vec<Games>,
}

impl<G: Design> Trying<'_, G> {
    /// By a hash, so that no trial falls in step with the starter.
    fn trial_of(&self, game: u64) -> usize {
        (mix(game) % self.trials.len() as u64) as usize
    }
}

impl<G: Design> Dealer<G> for Trying<'_, G> {
    fn begin(&mut self, game: u64, start: &mut G::State, _: &mut Rng) {
        let (seat, trial) = &self.trials[self.trial_of(game)];
        self.dealt.tamper(self.setup, start, *seat, trial);
    }

    fn end(&mut self, game: u64, _: &G::State, outcome: Outcome) {
        let trial = self.trial_of(game);
        self.games[trial].0[usize::from(outcome.half_points(self.trials[trial].0))] += 1;
    }
}

struct Watching<'a, G: Design> {
    dealt: &'a dyn Dealt<G>,
    setup: &'a G::Setup,
    pairs: &'a Pairs,
    counts: [Counts; 2],
    /// Each card of the deal in hand, and whether it was used. Kept for its memory.
    hand: Vec<(Held, bool)>,
}

/// [`Deals`], in the form that is quickest to add to.
#[derive(Default)]
struct Counts {
    cards: FxHashMap<Held, (Games, u64)>,
    pairs: FxHashMap<[Held; 2], Games>,
}

impl Counts {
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

impl<G: Design> Dealer<G> for Watching<'_, G> {
    fn end(&mut self, _: u64, end: &G::State, outcome: Outcome) {
        for seat in Seat::BOTH {
            let (hand, counts) = (&mut self.hand, &mut self.counts[seat]);
            hand.clear();
            self.dealt.for_each_copy(self.setup, end, seat, &mut |card, was_used| match hand
                .iter_mut()
                .find(|(held, _)| held.card() == card)
            {
                Some(earlier) => *earlier = (Held::new(card, true), earlier.1 || was_used),
                None => hand.push((Held::new(card, false), was_used)),
            });
            hand.sort_unstable();
            let points = usize::from(outcome.half_points(seat));
            for &(held, was_used) in &*hand {
                let (games, used) = counts.cards.entry(held).or_default();
                games.0[points] += 1;
                *used += u64::from(was_used);
            }
            let hand = Hand { cards: hand.iter().map(|(held, _)| *held).collect(), half_points: points };
            let count = |pair| counts.pairs.entry(pair).or_default().0[points] += 1;
            match self.pairs {
                Pairs::All => hand.pairs().for_each(count),
                Pairs::Only(wanted) => {
                    hand.pairs().filter(|pair| wanted[seat].contains(&pair.map(Held::card))).for_each(count)
                }
                Pairs::Later(hands) => hands.lock().unwrap_or_else(PoisonError::into_inner)[seat].push(hand),
            }
        }
    }
}
