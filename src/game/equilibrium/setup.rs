//! The rule keys in force, and the deal that starts a game.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::board::{Fighter, Roll, TEAM, bits};
use super::cards::{Card, Timing};
use super::dice::{Dice, Luck};
use super::plays::Holding;
use super::team::{CardList, Team};
use super::turn::State;
use crate::game::{Rng, Seat};

#[derive(Clone)]
pub struct Rules {
    pub goal: i32,
    pub fielded: usize,
    pub hand: usize,
    pub hit_on: u32,
    pub dice: Dice,
    pub meeting_wounds: bool,
    pub wounds_heal: bool,
    pub one_way: bool,
    pub both_prepare: bool,
    pub max_turns: u32,
}

/// The cards that fill a run of slots: the team's, or the hand's.
struct Supply {
    slots: Range<usize>,
    /// Each card's number with the copies up to and including its own. In written order where there is
    /// no deal; else each card once.
    running_copies: Vec<(u32, u32)>,
    is_dealt: bool,
}

impl Supply {
    fn new(list: &CardList, first_slot: usize, wanted: usize, cards: &mut IndexSet<Arc<Card>>) -> Self {
        let mut entries: Vec<(u32, u32)> =
            list.iter().map(|(card, copies)| (cards.insert_full(card.clone()).0 as u32, *copies)).collect();
        let total: u64 = entries.iter().map(|&(_, copies)| u64::from(copies)).sum();
        let is_dealt =
            total > wanted as u64 && wanted > 0 && entries.iter().any(|entry| entry.0 != entries[0].0);
        if is_dealt {
            entries.sort_unstable();
            let merged = entries
                .chunk_by(|a, b| a.0 == b.0)
                .map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum()));
            entries = merged.collect();
        }
        let running = entries.into_iter().scan(0, |so_far, (card, copies)| {
            *so_far += copies;
            Some((card, *so_far))
        });
        Self {
            slots: first_slot..first_slot + total.min(wanted as u64) as usize,
            running_copies: running.collect(),
            is_dealt,
        }
    }

    /// The card at `position` of the pile, and how many of its copies lie before.
    fn card_at(&self, position: u32) -> (u32, u32) {
        let entry = self.running_copies.partition_point(|&(_, end)| end <= position);
        let start = entry.checked_sub(1).map_or(0, |before| self.running_copies[before].1);
        (self.running_copies[entry].0, position - start)
    }

    fn slot_bits(&self) -> u32 {
        (1 << self.slots.end) - (1 << self.slots.start)
    }

    /// Deals to the `open` slots from what the others have left.
    fn deal(&self, holding: &mut Holding, open: u32, rng: &mut Rng) {
        let total = self.running_copies.last().map_or(0, |&(_, total)| total);
        let mut filled = self.slot_bits() & !open;
        for slot in bits(open & self.slot_bits()) {
            holding.cards[slot] = loop {
                // The first copies of a card stand for those that are out already.
                let (card, copy) = self.card_at(rng.below(total));
                if copy as usize >= bits(filled).filter(|&other| holding.cards[other] == card).count() {
                    break card;
                }
            };
            filled |= 1 << slot;
        }
    }
}

pub struct SideSetup {
    /// Each different card once; slots hold positions in this list.
    cards: Vec<Arc<Card>>,
    team: Supply,
    hand: Supply,
    pub sign: i32,
}

impl SideSetup {
    fn new(rules: &Rules, side: &Team) -> Self {
        let mut cards = IndexSet::new();
        let team = Supply::new(&side.combatants, 0, rules.fielded, &mut cards);
        let hand = Supply::new(&side.advantages, TEAM, rules.hand, &mut cards);
        Self { cards: cards.into_iter().collect(), team, hand, sign: side.sign }
    }

    pub fn card(&self, holding: &Holding, slot: usize) -> &Card {
        &self.cards[holding.cards[slot] as usize]
    }

    pub fn team_slots(&self) -> Range<usize> {
        self.team.slots.clone()
    }

    pub fn hand_slots(&self) -> Range<usize> {
        self.hand.slots.clone()
    }

    fn dealt_supplies(&self) -> impl Iterator<Item = &Supply> {
        [&self.team, &self.hand].into_iter().filter(|supply| supply.is_dealt)
    }

    /// Combatants have the lower numbers, so the dealt cards are one run of them.
    fn dealt_numbers(&self) -> Range<usize> {
        let numbers = |supply: &Supply| {
            let first = supply.running_copies[0].0 as usize;
            first..first + supply.running_copies.len()
        };
        self.dealt_supplies().map(numbers).reduce(|team, hand| team.start..hand.end).unwrap_or(0..0)
    }

    pub fn dealable(&self) -> Vec<String> {
        // A `change` to the first Combatant leaves two different cards of one name.
        let mut seen = HashSet::new();
        let cards = self.cards[self.dealt_numbers()].iter();
        cards.map(|card| if seen.insert(&card.name) { card.name.clone() } else { card.to_string() }).collect()
    }

    pub fn for_each_dealt(&self, holding: &Holding, mut visit: impl FnMut(usize, bool)) {
        let first_number = self.dealt_numbers().start;
        for supply in self.dealt_supplies() {
            for slot in supply.slots.clone() {
                let card = holding.cards[slot];
                // Of several copies the first is always played first.
                if !holding.cards[supply.slots.start..slot].contains(&card) {
                    visit(card as usize - first_number, slot < TEAM || holding.unspent >> slot & 1 == 0);
                }
            }
        }
    }

    /// Notes when each card in the slots can be played.
    fn sort_by_timing(&self, holding: &mut Holding) {
        holding.timed = Default::default();
        for slot in self.team_slots().chain(self.hand_slots()) {
            let card = self.card(holding, slot);
            holding.timed[card.timing as usize] |= u32::from(card.is_playable()) << slot;
        }
    }
}

pub struct Setup {
    pub rules: Rules,
    pub sides: [SideSetup; 2],
    /// Some play waits for the `rolled` window, so the Initial Roll must be made apart from the rerolls.
    pub dice_are_seen: bool,
    pub has_plays: bool,
    pub has_deal: bool,
    /// Fixed teams and nothing to play.
    pub is_plain: bool,
    /// There, the [`Luck::bar`] of each roll: by pair, and then by seat.
    plain_bars: [[u64; 2]; TEAM * TEAM],
    undealt: State,
}

impl Setup {
    pub fn new(rules: &Rules, teams: [&Team; 2]) -> Self {
        let sides = teams.map(|team| SideSetup::new(rules, team));
        let plays = || sides.iter().flat_map(|side| &side.cards).filter(|card| card.is_playable());
        let (has_plays, dice_are_seen) =
            (plays().next().is_some(), plays().any(|card| card.timing == Timing::Rolled));
        let has_deal = sides.iter().any(|side| side.dealt_supplies().next().is_some());
        let mut undealt = State::default();
        for seat in Seat::BOTH {
            let (side, holding) = (&sides[seat], &mut undealt.holdings[seat]);
            for supply in [&side.team, &side.hand] {
                supply
                    .slots
                    .clone()
                    .zip(0..)
                    .for_each(|(slot, position)| holding.cards[slot] = supply.card_at(position).0);
                holding.unspent |= supply.slot_bits();
            }
        }
        let is_plain = !has_plays && !has_deal;
        let mut setup = Self {
            rules: rules.clone(),
            sides,
            dice_are_seen,
            has_plays,
            has_deal,
            is_plain,
            plain_bars: Default::default(),
            undealt,
        };
        Seat::BOTH.into_iter().for_each(|seat| setup.take_places(&mut undealt, seat));
        setup.undealt = undealt;
        let bar = |seat, pair| Luck::bar(undealt.board.odds(rules, Roll::in_pair(seat, pair)));
        setup.plain_bars = std::array::from_fn(|pair| Seat::BOTH.map(|seat| bar(seat, pair)));
        setup
    }

    pub fn plain_bar(&self, seat: Seat, pair: usize) -> u64 {
        self.plain_bars[pair % (TEAM * TEAM)][seat]
    }

    #[inline(always)]
    pub fn start(&self, starter: Seat, rng: &mut Rng) -> State {
        if self.has_deal { self.deal(starter, rng) } else { self.undealt.started_by(starter) }
    }

    #[inline(never)]
    fn deal(&self, starter: Seat, rng: &mut Rng) -> State {
        let mut state = self.undealt.started_by(starter);
        for seat in Seat::BOTH {
            let holding = &mut state.holdings[seat];
            self.sides[seat].dealt_supplies().for_each(|supply| supply.deal(holding, u32::MAX, rng));
            self.take_places(&mut state, seat);
        }
        state
    }

    fn take_places(&self, state: &mut State, seat: Seat) {
        let side = &self.sides[seat];
        side.sort_by_timing(&mut state.holdings[seat]);
        for place in side.team_slots() {
            let (fighter, card) = (Fighter::new(seat, place), side.card(&state.holdings[seat], place));
            state.board.stats[fighter.number()] = card.stats;
            state.board.morale[fighter.number()] = card.morale * side.sign;
            state.board.standing |= fighter.bit();
        }
    }

    /// Replaces the cards that `seat` still holds by others that it might hold.
    pub fn deal_hand_again(&self, state: &mut State, seat: Seat, rng: &mut Rng) {
        let (side, holding) = (&self.sides[seat], &mut state.holdings[seat]);
        if side.hand.is_dealt {
            side.hand.deal(holding, holding.unspent, rng);
            side.sort_by_timing(holding);
        }
    }
}
