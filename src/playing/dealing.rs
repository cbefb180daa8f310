//! Plays games in which the deal is observed or controlled. `rate` uses the counts of which cards, and which
//! pairs of cards, each side held; tuning a set uses deals that are conditioned on one card.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::TypedMatchup;
use super::seating::{outcome_for_sides, seat_of};
use crate::error::Result;
use crate::game::set::Trial;
use crate::game::{Dealt, Design, Outcome, Rng, Seat, mix};
use crate::stats::screening::{CardPairs, Hand};
use crate::stats::{Deals, Games, Held, MatchupOutcome, MatchupSide, Tally};

/// The number of the first game with a forced deal. It is far above any counted game's number, so that these
/// games have random streams of their own.
const FIRST_TRIAL_GAME: u64 = 1 << 62;
/// After this many deals, the other seat is allowed to hold the card too, since it may be unable to go
/// without it.
const MOST_DEALS: u32 = 500;
/// One game with a forced deal is played for this many counted games.
pub const GAMES_PER_TRIAL_GAME: u64 = 2;

/// What is done about the deal in a matchup's games.
#[derive(Clone, Default)]
pub enum Dealing {
    /// Cards are dealt as usual.
    #[default]
    Plain,
    /// Cards are dealt as usual, and the [`Deals`] are counted. Extra games are shared among the forced
    /// deals.
    Rated(Arc<[(MatchupSide, Trial)]>, Pairs),
    /// Every game goes to one of these forced teams, so that they can be ranked. There must be at least one.
    Teams(Arc<[(MatchupSide, Trial)]>),
    /// Only deals that give this side the card at this position in its pool are played. This has no effect
    /// unless the side gets its cards at the start.
    Holding(MatchupSide, usize),
    /// Like `Holding`, but the other side must not have the card. If most deals contain the card, an edit to
    /// it shows far more clearly in these games.
    HoldingAlone(MatchupSide, usize),
}

/// Which pairs of cards in one hand have their results counted.
#[derive(Clone)]
pub enum Pairs {
    All,
    /// Only these pairs are counted, for each side.
    Only(Arc<[CardPairs; 2]>),
    /// No pairs are counted yet. Each side's hands are collected here, in any order, so that pairs can be
    /// chosen afterward.
    Later(Arc<Mutex<[Vec<Hand>; 2]>>),
}

/// Callbacks for each game, which get the game's number: `begin` just after the deal, and `end` when it is
/// over.
pub(super) struct Dealer<'a, State> {
    pub begin: &'a dyn Fn(u64, &mut State, &mut Rng),
    pub end: &'a mut dyn FnMut(u64, &State, Outcome),
}

impl<G: Design> TypedMatchup<'_, G> {
    /// Plays and counts the games in the given mode. A game without [`DealControl`] is played as usual.
    pub fn play_dealing(&self, dealing: &Dealing, games: Range<u64>) -> Result<Tally> {
        match (dealing, self.game.dealt()) {
            (&(Dealing::Holding(side, card) | Dealing::HoldingAlone(side, card)), Some(dealt))
                if dealt.is_at_the_start(&self.setup, seat_of(side)) =>
            {
                let seat = seat_of(side);
                let barred = matches!(dealing, Dealing::HoldingAlone(..)).then(|| {
                    let [own, other] = [seat, seat.other()].map(|seat| G::dealable(&self.setup, seat));
                    other.iter().position(|(name, _)| *name == own[card].0)
                });
                self.insist(dealt, games, (seat, card), barred.flatten())
            }
            (Dealing::Rated(forced_deals, pairs), Some(dealt)) => {
                self.rate(dealt, games, forced_deals, pairs)
            }
            (Dealing::Teams(teams), Some(dealt)) => self.try_out(dealt, games, teams),
            _ => self.play(games, None),
        }
    }

    /// Deals each game again until the seat has the card (rejection sampling), so that the rest of the deal
    /// keeps its true conditional probabilities. `barred` is the same card's position in the other seat's
    /// pool, if that seat must not hold it.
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
                G::start_again(&self.setup, start, self.starter.first_seat(game), rng);
            }
        };
        self.play_with(games, Dealer { begin, end: &mut |_, _, _| {} })
    }

    /// Plays the games while counting each side's cards, and then plays the extra games with forced deals.
    fn rate(
        &self,
        dealt: &dyn Dealt<G>,
        games: Range<u64>,
        forced_deals: &[(MatchupSide, Trial)],
        pairs: &Pairs,
    ) -> Result<Tally> {
        let mut counts: [Counts; 2] = Default::default();
        let end = &mut |_, end: &G::State, outcome: Outcome| {
            for side in MatchupSide::BOTH {
                dealt.for_each_copy(&self.setup, end, seat_of(side), &mut |card, was_used| {
                    counts[side].hold(card, was_used)
                });
                counts[side].end_a_game(side, outcome_for_sides(outcome), pairs);
            }
        };
        let mut tally = self.play_with(games.clone(), Dealer { begin: &|_, _, _| {}, end })?;
        let mut deals = counts.map(Counts::into_deals);
        if !forced_deals.is_empty() {
            let [start, end] =
                [games.start, games.end].map(|game| FIRST_TRIAL_GAME + game / GAMES_PER_TRIAL_GAME);
            for (deals, side) in deals.iter_mut().zip(self.try_out(dealt, start..end, forced_deals)?.sides) {
                deals.trials = side.deals.unwrap_or_default().trials;
            }
        }
        for (side, deals) in tally.sides.iter_mut().zip(deals) {
            side.deals = Some(Box::new(deals));
        }
        Ok(tally)
    }

    /// Plays games with forced deals, and returns a tally whose [`Deals`] hold the results of each. Games are
    /// assigned by a hash of their number, so that no forced deal falls in step with who goes first.
    fn try_out(
        &self,
        dealt: &dyn Dealt<G>,
        games: Range<u64>,
        forced_deals: &[(MatchupSide, Trial)],
    ) -> Result<Tally> {
        let forced_deal_of = |game| (mix(game) % forced_deals.len() as u64) as usize;
        let mut results = vec![Games::default(); forced_deals.len()];
        let begin = &|game, start: &mut G::State, _: &mut Rng| {
            let (side, forced) = &forced_deals[forced_deal_of(game)];
            dealt.tamper(&self.setup, start, seat_of(*side), forced);
        };
        let end = &mut |game, _: &G::State, outcome: Outcome| {
            let forced = forced_deal_of(game);
            results[forced].0[usize::from(outcome.half_points(seat_of(forced_deals[forced].0)))] += 1;
        };
        let mut tally = self.play_with(games, Dealer { begin, end })?;
        for ((side, forced), games) in forced_deals.iter().zip(results) {
            tally.sides[*side].deals.get_or_insert_default().trials.push((forced.clone(), games));
        }
        Ok(tally)
    }
}

/// One side's [`Deals`], in the form that is quickest to add to.
#[derive(Default)]
struct Counts {
    /// For each card, the results of the games in which it was held, and the number in which it was used.
    cards: FxHashMap<Held, (Games, u64)>,
    pairs: FxHashMap<[Held; 2], Games>,
    /// Each card of the game that is being counted, and whether it was used.
    hand: Vec<(Held, bool)>,
}

impl Counts {
    /// Adds one copy of a card to the current game's hand.
    fn hold(&mut self, card: usize, was_used: bool) {
        match self.hand.iter_mut().find(|(held, _)| held.card() == card) {
            Some(earlier) => *earlier = (Held::new(card, true), earlier.1 || was_used),
            None => self.hand.push((Held::new(card, false), was_used)),
        }
    }

    /// Credits the outcome to the hand's cards and pairs, and clears the hand.
    fn end_a_game(&mut self, side: MatchupSide, outcome: MatchupOutcome, pairs: &Pairs) {
        self.hand.sort_unstable();
        let points = usize::from(outcome.half_points(side));
        for &(held, was_used) in &self.hand {
            let (games, used) = self.cards.entry(held).or_default();
            games.0[points] += 1;
            *used += u64::from(was_used);
        }
        let hand = Hand { cards: self.hand.drain(..).map(|(held, _)| held).collect(), half_points: points };
        let mut count = |pair| self.pairs.entry(pair).or_default().0[points] += 1;
        match pairs {
            Pairs::All => {
                for pair in hand.pairs() {
                    count(pair);
                }
            }
            Pairs::Only(wanted) => {
                for pair in hand.pairs().filter(|pair| wanted[side].contains(&pair.map(Held::card))) {
                    count(pair);
                }
            }
            Pairs::Later(hands) => hands.lock().unwrap_or_else(PoisonError::into_inner)[side].push(hand),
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
