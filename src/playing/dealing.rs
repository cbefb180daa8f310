//! Plays games in which the deal is observed or controlled. `rate` uses the counts of which cards, and which
//! pairs of cards, each side held; tuning a set uses deals that are conditioned on one card.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::TypedMatchup;
use super::seating::{result_in, seat_of};
use crate::error::Result;
use crate::game::set::ForcedDeal;
use crate::game::{DealControl, GameConfig, Outcome, Rng, Seat, mix};
use crate::stats::screening::{CardPairs, Hand};
use crate::stats::{Deals, GameResult, HeldCard, MatchupSide, ResultCounts, Tally};

/// The number of the first game with a forced deal. It is far above any counted game's number, so that these
/// games have random streams of their own.
const FIRST_FORCED_GAME: u64 = 1 << 62;
/// After this many deals, the other seat is allowed to hold the card too, since it may be unable to go
/// without it.
const MAX_REDEALS: u32 = 500;
/// One game with a forced deal is played for this many counted games.
pub const GAMES_PER_FORCED_GAME: u64 = 2;

/// What is done about the deal in a matchup's games.
#[derive(Clone, Default)]
pub enum DealMode {
    /// Cards are dealt as usual.
    #[default]
    Plain,
    /// Cards are dealt as usual, and the [`Deals`] are counted. Extra games are shared among the forced
    /// deals.
    Rated(Arc<[(MatchupSide, ForcedDeal)]>, PairCounting),
    /// Every game goes to one of these forced teams, so that they can be ranked. There must be at least one.
    Teams(Arc<[(MatchupSide, ForcedDeal)]>),
    /// Only deals that give this side the card at this position in its pool are played. This has no effect
    /// unless the side gets its cards at the start.
    Holding(MatchupSide, usize),
    /// Like `Holding`, but the other side of a duel must not have the card. If most deals contain the card, an edit to
    /// it shows far more clearly in these games.
    HoldingAlone(MatchupSide, usize),
    /// Cards are dealt as usual, and each game is followed by experiments with the card at this position among the game's
    /// cards, or else with every card.
    Experiments(Option<usize>),
}

/// Which pairs of cards in one hand have their results counted.
#[derive(Clone)]
pub enum PairCounting {
    All,
    /// Only these pairs are counted, for each side.
    Only(Arc<[CardPairs; 2]>),
    /// No pairs are counted yet. Each side's hands are collected here, in any order, so that pairs can be
    /// chosen afterward.
    Deferred(Arc<Mutex<[Vec<Hand>; 2]>>),
}

/// Callbacks for each game, which get the game's number: `begin` just after the deal, and `end` when it is
/// over.
pub(super) struct GameHooks<'a, State> {
    pub begin: &'a dyn Fn(u64, &mut State, &mut Rng),
    pub end: &'a mut dyn FnMut(u64, &State, Outcome),
}

impl<G: GameConfig> TypedMatchup<'_, G> {
    /// Plays and counts the games in the given mode. A game without [`DealControl`] is played as usual.
    pub fn play_dealing(&self, dealing: &DealMode, games: Range<u64>) -> Result<Tally> {
        match (dealing, self.game.deal_control()) {
            (&(DealMode::Holding(side, card) | DealMode::HoldingAlone(side, card)), Some(dealt))
                if dealt.is_dealt_at_start(&self.setup, seat_of(side)) =>
            {
                let seat = seat_of(side);
                let barred = matches!(dealing, DealMode::HoldingAlone(..)).then(|| {
                    let [own, other] = [seat, seat.other()].map(|seat| G::dealable_cards(&self.setup, seat));
                    other.iter().position(|(name, _)| *name == own[card].0)
                });
                self.play_holding(dealt, games, (seat, card), barred.flatten())
            }
            (DealMode::Rated(forced_deals, pairs), Some(dealt)) => {
                self.play_rated(dealt, games, forced_deals, pairs)
            }
            (DealMode::Teams(teams), Some(dealt)) => self.play_forced_deals(dealt, games, teams),
            (&DealMode::Experiments(only), _) if let Some(control) = self.game.experiment_control() => {
                let tally = self.play(games.clone(), None)?;
                Ok(Tally { experiments: Some(self.experiment(control, games, only)?.into()), ..tally })
            }
            _ => self.play(games, None),
        }
    }

    /// Deals each game again until the seat has the card (rejection sampling), so that the rest of the deal
    /// keeps its true conditional probabilities. `barred` is the same card's position in the other seat's
    /// pool, if that seat must not hold it.
    fn play_holding(
        &self,
        dealt: &dyn DealControl<G>,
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
                let barred = barred.filter(|_| deals < MAX_REDEALS);
                if holds(seat, card) && !barred.is_some_and(|card| holds(seat.other(), card)) {
                    return;
                }
                G::restart(&self.setup, start, self.first_seat(game), rng);
            }
        };
        self.play_with_hooks(games, GameHooks { begin, end: &mut |_, _, _| {} })
    }

    /// Plays the games while counting each side's cards, and then plays the extra games with forced deals.
    fn play_rated(
        &self,
        dealt: &dyn DealControl<G>,
        games: Range<u64>,
        forced_deals: &[(MatchupSide, ForcedDeal)],
        pairs: &PairCounting,
    ) -> Result<Tally> {
        let mut counts: [DealCounts; 2] = Default::default();
        let end = &mut |_, end: &G::State, outcome: Outcome| {
            for &side in self.counted_sides() {
                dealt.for_each_copy(&self.setup, end, seat_of(side), &mut |card, was_used| {
                    counts[side].add_to_hand(card, was_used)
                });
                counts[side].end_a_game(side, result_in(seat_of(side), self.table(), outcome), pairs);
            }
        };
        let mut tally = self.play_with_hooks(games.clone(), GameHooks { begin: &|_, _, _| {}, end })?;
        let mut deals = counts.map(DealCounts::into_deals);
        if !forced_deals.is_empty() {
            let [start, end] =
                [games.start, games.end].map(|game| FIRST_FORCED_GAME + game / GAMES_PER_FORCED_GAME);
            for (deals, side) in
                deals.iter_mut().zip(self.play_forced_deals(dealt, start..end, forced_deals)?.sides)
            {
                deals.forced_deals = side.deals.unwrap_or_default().forced_deals;
            }
        }
        for (side, deals) in tally.sides.iter_mut().zip(deals) {
            side.deals = Some(Box::new(deals));
        }
        Ok(tally)
    }

    /// Plays games with forced deals, and returns a tally whose [`Deals`] hold the results of each. Games are
    /// assigned by a hash of their number, so that no forced deal falls in step with who goes first.
    fn play_forced_deals(
        &self,
        dealt: &dyn DealControl<G>,
        games: Range<u64>,
        forced_deals: &[(MatchupSide, ForcedDeal)],
    ) -> Result<Tally> {
        let forced_deal_of = |game| (mix(game) % forced_deals.len() as u64) as usize;
        let mut results = vec![ResultCounts::default(); forced_deals.len()];
        let begin = &|game, start: &mut G::State, _: &mut Rng| {
            let (side, forced) = &forced_deals[forced_deal_of(game)];
            dealt.force_deal(&self.setup, start, seat_of(*side), forced);
        };
        let end = &mut |game, _: &G::State, outcome: Outcome| {
            let forced = forced_deal_of(game);
            results[forced] += result_in(seat_of(forced_deals[forced].0), self.table(), outcome);
        };
        let mut tally = self.play_with_hooks(games, GameHooks { begin, end })?;
        for ((side, forced), games) in forced_deals.iter().zip(results) {
            tally.sides[*side].deals.get_or_insert_default().forced_deals.push((forced.clone(), games));
        }
        Ok(tally)
    }
}

/// One side's [`Deals`], in the form that is quickest to add to.
#[derive(Default)]
struct DealCounts {
    /// For each card, the results of the games in which it was held, and the number in which it was used.
    cards: FxHashMap<HeldCard, (ResultCounts, u64)>,
    pairs: FxHashMap<[HeldCard; 2], ResultCounts>,
    /// Each card of the game that is being counted, and whether it was used.
    hand: Vec<(HeldCard, bool)>,
}

impl DealCounts {
    /// Adds one copy of a card to the current game's hand.
    fn add_to_hand(&mut self, card: usize, was_used: bool) {
        match self.hand.iter_mut().find(|(held, _)| held.card() == card) {
            Some(earlier) => *earlier = (HeldCard::new(card, true), earlier.1 || was_used),
            None => self.hand.push((HeldCard::new(card, false), was_used)),
        }
    }

    /// Credits the result to the hand's cards and pairs, and clears the hand.
    fn end_a_game(&mut self, side: MatchupSide, result: GameResult, pairs: &PairCounting) {
        self.hand.sort_unstable();
        for &(held, was_used) in &self.hand {
            let (games, used) = self.cards.entry(held).or_default();
            *games += result;
            *used += u64::from(was_used);
        }
        let hand = Hand { cards: self.hand.drain(..).map(|(held, _)| held).collect(), result };
        let mut count = |pair| *self.pairs.entry(pair).or_default() += result;
        match pairs {
            PairCounting::All => {
                for pair in hand.pairs() {
                    count(pair);
                }
            }
            PairCounting::Only(wanted) => {
                for pair in hand.pairs().filter(|pair| wanted[side].contains(&pair.map(HeldCard::card))) {
                    count(pair);
                }
            }
            PairCounting::Deferred(hands) => {
                hands.lock().unwrap_or_else(PoisonError::into_inner)[side].push(hand)
            }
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
