//! What a learned player is shown of a conflict.
//!
//! Psyche and strength are mirror images, so a position and its mirror are shown alike. Otherwise the player
//! would learn one better than the other, and invent a gap between them.

use super::cards::{ENDURANCE, Fighter};
use super::conflict::{Conflict, Step};
use super::setup::Rules;
use crate::game::{Case, MoveSet, Seat, Sensing};

pub const INPUTS: usize = 6_800;
const WARFARE: usize = 1;

/// Both fighters' cards of one suit: one's own first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Suit {
    /// How many more cards one owns than the other.
    surplus: i32,
    is_the_range: bool,
    /// The ready ranks, as bits.
    ranks: [u16; 2],
    ready: [i32; 2],
    /// How many of each one's cards the other can't reverse.
    safe: [i32; 2],
    ready_total_lead: i32,
    owned_total_lead: i32,
    is_the_opening: bool,
}

impl Suit {
    #[inline(always)]
    fn of(state: &Conflict, [mine, theirs]: [&Fighter; 2], suit: usize) -> Self {
        let lead = |measure: &dyn Fn(&Fighter) -> u32| measure(mine) as i32 - measure(theirs) as i32;
        let safe = |fighter: &Fighter, other: &Fighter| {
            let highest = (other.ready & MoveSet::of_group(suit)).last().index();
            fighter.ready_piles[suit].count_from(highest) as i32
        };
        Self {
            surplus: lead(&|fighter| fighter.owned_piles[suit].count()),
            is_the_range: usize::from(state.range) == suit,
            ranks: [mine.ready.indexes(suit), theirs.ready.indexes(suit)],
            ready: [mine.ready_piles[suit].count() as i32, theirs.ready_piles[suit].count() as i32],
            safe: [safe(mine, theirs), safe(theirs, mine)],
            ready_total_lead: lead(&|fighter| fighter.ready_piles[suit].total()),
            owned_total_lead: lead(&|fighter| fighter.owned_piles[suit].total()),
            is_the_opening: usize::from(state.opening) == suit,
        }
    }

    #[inline(always)]
    fn sense(&self, holds: Case, sensing: &mut Sensing) {
        let [mine, theirs] = self.ranks.map(i32::from);
        let count = |count| Case::within(count, 0..=11);
        let (high, low) = (
            |ranks: i32| Case::within(ranks >> 7 & 15, 0..=15),
            |ranks: i32| Case::within(ranks >> 2 & 31, 0..=31),
        );
        sensing.mark(count(self.ready[0]).and(count(self.ready[1])));
        sensing.mark(high(mine).and(high(theirs)));
        sensing.mark(low(mine));
        sensing.mark(low(theirs));
        let (surplus, turn) =
            (Case::within(self.surplus, -2..=2), holds.and(Case::whether(self.is_the_range)));
        sensing.mark(surplus.and(Case::within(self.ready[0].min(self.ready[1]), 0..=9)).and(turn));
        // To run the other out of the suit takes as many safe cards as they hold.
        for [one, other] in [[0, 1], [1, 0]] {
            let short = Case::within(self.ready[other] - self.safe[one], -1..=5);
            sensing.mark(short.and(Case::within(self.safe[one], 0..=3)).and(surplus).and(turn));
        }
        sensing.mark(Case::within(self.ready_total_lead >> 1, -12..=12));
        sensing.mark(Case::within((self.owned_total_lead - self.ready_total_lead) >> 1, -10..=10));
    }
}

#[inline(always)]
pub fn sense(rules: &Rules, state: &Conflict, seat: Seat, sensing: &mut Sensing) {
    let fighters @ [mine, theirs] = [&state.fighters[seat], &state.fighters[seat.other()]];
    let (psyche, strength) = (Suit::of(state, fighters, 0), Suit::of(state, fighters, 2));
    let (first, last) = if psyche >= strength { (&psyche, &strength) } else { (&strength, &psyche) };
    let warfare = &Suit::of(state, fighters, WARFARE);
    let holds = Case::whether(state.holder == seat);
    first.sense(holds, sensing);
    warfare.sense(holds, sensing);
    last.sense(holds, sensing);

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
    let answers = state.fighters[state.holder.other()].ready.indexes(state.range.into()) >> attack;
    let answers = if attack == 0 { 0 } else { i32::from(answers) };
    let reversals = Case::within((answers >> 1).count_ones() as i32, 0..=3);
    sensing.mark(
        Case::within(attack as i32, 1..=10).and(reversals).and(Case::whether(answers & 1 == 1)).and(holds),
    );

    let hearts = |fighter: &Fighter| Case::within(fighter.ready_piles[ENDURANCE].count() as i32, 0..=10);
    sensing.mark(hearts(mine).and(hearts(theirs)));
    for fighter in fighters {
        sensing.mark(Case::within(fighter.ready_piles[ENDURANCE].total() as i32 / 3, 0..=20).and(holds));
    }
    let calls = |seat: Seat| Case::within(state.calls_left[seat].min(3) as i32, 0..=3);
    sensing.mark(calls(seat).and(calls(seat.other())));
    let rounds_left = rules.max_rounds - state.round;
    sensing.mark(Case::within(rounds_left.min(4 + rounds_left.max(1).ilog2()) as i32, 0..=10).and(holds));
}
