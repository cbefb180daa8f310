//! What a learned player is shown of a conflict.
//!
//! Psyche and strength are mirror images, so a position and its mirror are shown alike. Otherwise the player
//! would learn one better than the other, and invent a gap between them.

use super::cards::{ENDURANCE, Fighter, Pile};
use super::conflict::{Conflict, Step};
use super::setup::Rules;
use crate::game::{Case, Mind, MoveSet, Seat, Senses, Sensing, with_fast_bit_instructions};

pub const INPUTS: usize = 3 * OF_A_SUIT + 1_400;
const OF_A_SUIT: usize = 1_900;
const WARFARE: usize = 1;

/// Both fighters' cards of one suit: one's own first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Suit {
    /// How many more cards one owns than the other.
    surplus: i32,
    is_the_range: bool,
    ready: [Pile; 2],
    owned_total_lead: i32,
    is_the_opening: bool,
}

impl Suit {
    fn of(state: &Conflict, [mine, theirs]: [&Fighter; 2], suit: usize) -> Self {
        let lead = |measure: fn(Pile) -> u32| {
            measure(mine.owned_piles[suit]) as i32 - measure(theirs.owned_piles[suit]) as i32
        };
        Self {
            surplus: lead(Pile::count),
            is_the_range: usize::from(state.range) == suit,
            ready: [mine.ready_piles[suit], theirs.ready_piles[suit]],
            owned_total_lead: lead(Pile::total),
            is_the_opening: usize::from(state.opening) == suit,
        }
    }

    /// A move changes one suit, so the others are known from the move before.
    #[inline(always)]
    fn show(&self, place: usize, holds: bool, mind: &mut impl Mind) {
        let rest = [self.surplus as u16, self.owned_total_lead as u16, place as u16]
            .iter()
            .fold(u64::from(holds) * 2 + u64::from(self.is_the_range), |key, &part| {
                key << 16 | u64::from(part)
            });
        let key = [self.ready[0].into(), self.ready[1].into(), rest];
        mind.recognise(key, |senses| sense_a_suit(self, place, holds, senses));
    }

    #[inline(always)]
    fn sense(&self, holds: bool, sensing: &mut Sensing) {
        let ranks = self.ready.map(|pile| i32::from(pile.rank_bits()));
        let (ready, highest) =
            (self.ready.map(|pile| pile.count() as i32), ranks.map(|ranks| (ranks | 1).ilog2()));
        // How many of each one's cards the other can't reverse.
        let safe = [0, 1].map(|one| self.ready[one].count_from(highest[1 - one] as usize) as i32);
        let total_lead = self.ready[0].total() as i32 - self.ready[1].total() as i32;
        let turn = Case::whether(holds).and(Case::whether(self.is_the_range));

        // Plain amounts carry over to positions that it has never met.
        for one in 0..2 {
            sensing.measure(turn, f64::from(ready[one]) / 4.0 - 1.0);
            sensing.measure(turn, f64::from(safe[one]) / 2.0);
            sensing.measure(turn, f64::from(highest[one]) * 0.2 - 1.0);
        }
        sensing.measure(turn, self.surplus.clamp(-3, 3).into());
        for lead in [total_lead, self.owned_total_lead] {
            sensing.measure(turn, f64::from(lead.clamp(-36, 36)) * (1.0 / 12.0));
        }

        sensing.mark(Case::within(ready[0], 0..=11).and(Case::within(ready[1], 0..=11)));
        let [my_high, their_high] = ranks.map(|ranks| Case::within(ranks >> 7, 0..=15));
        sensing.mark(my_high.and(their_high));
        ranks.iter().for_each(|ranks| sensing.mark(Case::within(ranks >> 2 & 31, 0..=31)));
        let surplus = Case::within(self.surplus, -2..=2);
        sensing.mark(surplus.and(Case::within(ready[0].min(ready[1]), 0..=9)).and(turn));
        // To run the other out of the suit takes as many safe cards as they hold.
        for [one, other] in [[0, 1], [1, 0]] {
            let short = Case::within(ready[other] - safe[one], -1..=5);
            sensing.mark(short.and(Case::within(safe[one], 0..=3)).and(surplus).and(turn));
        }
    }
}

with_fast_bit_instructions! {
    fn sense_a_suit(suit: &Suit, place: usize, holds: bool, senses: &mut Senses) {
        let sensing = &mut senses.starting_at(place * OF_A_SUIT);
        suit.sense(holds, sensing);
        sensing.check_ends_by((place + 1) * OF_A_SUIT);
    }
}

#[inline(always)]
pub fn sense(rules: &Rules, state: &Conflict, seat: Seat, mind: &mut impl Mind) {
    let fighters = [&state.fighters[seat], &state.fighters[seat.other()]];
    let (psyche, strength) = (Suit::of(state, fighters, 0), Suit::of(state, fighters, 2));
    let (first, last) = if psyche >= strength { (&psyche, &strength) } else { (&strength, &psyche) };
    let suits = [first, &Suit::of(state, fighters, WARFARE), last];
    for (place, suit) in suits.into_iter().enumerate() {
        suit.show(place, state.holder == seat, mind);
    }
    let sensing = &mut mind.senses().starting_at(3 * OF_A_SUIT);
    sense_the_whole(rules, state, seat, suits, sensing);
    sensing.check_ends_by(INPUTS);
}

#[inline(always)]
fn sense_the_whole(rules: &Rules, state: &Conflict, seat: Seat, suits: [&Suit; 3], sensing: &mut Sensing) {
    let fighters @ [mine, theirs] = [&state.fighters[seat], &state.fighters[seat.other()]];
    let ([first, warfare, last], holds) = (suits, Case::whether(state.holder == seat));
    let which = |is_first, is_last| Case::within(i32::from(is_last) - i32::from(is_first), -1..=1);
    let range = which(first.is_the_range, last.is_the_range);
    let surplus = |suit: &Suit| Case::within(suit.surplus, -2..=2);
    sensing.mark(surplus(first).and(surplus(warfare)).and(surplus(last)).and(range).and(holds));
    let step = Case::within(state.step as i32, 1..=7).and(holds);
    let is_a_first_attack = state.reach == MoveSet::of_group(state.range.into());
    sensing.mark(step.and(range).and(Case::whether(is_a_first_attack)));
    sensing.mark(which(
        first.is_the_opening && rules.pause_resets_range,
        last.is_the_opening && rules.pause_resets_range,
    ));

    // An attack that waits for its answer: how high it is, and how many ranks reverse or parry it.
    let attack = u32::from(state.attack) * u32::from(state.step == Step::Defend);
    let answers =
        state.fighters[state.holder.other()].ready_piles[usize::from(state.range) % 4].rank_bits() >> attack;
    let answers = if attack == 0 { 0 } else { i32::from(answers) };
    let reversals = Case::within((answers >> 1).count_ones() as i32, 0..=3);
    sensing.mark(
        Case::within(attack as i32, 1..=10).and(reversals).and(Case::whether(answers & 1 == 1)).and(holds),
    );

    let hearts = |fighter: &Fighter| Case::within(fighter.ready_piles[ENDURANCE].count() as i32, 0..=10);
    sensing.mark(hearts(mine).and(hearts(theirs)));
    for fighter in fighters {
        sensing.mark(Case::within(fighter.ready_piles[ENDURANCE].total() as i32 / 3, 0..=20).and(holds));
        sensing
            .measure(holds, f64::from(fighter.ready_piles[ENDURANCE].total().min(108)) * (1.0 / 27.0) - 1.0);
    }
    let calls = |seat: Seat| Case::within(state.calls_left[seat].min(3) as i32, 0..=3);
    sensing.mark(calls(seat).and(calls(seat.other())));
    sensing.measure(holds, 2.0 * f64::from(state.round) / f64::from(rules.max_rounds));
    let rounds_left = rules.max_rounds - state.round;
    sensing.mark(Case::within(rounds_left.min(4 + rounds_left.max(1).ilog2()) as i32, 0..=10).and(holds));
}
