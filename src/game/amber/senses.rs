//! Encodes an Amber position as features for a learned strategy: a block of inputs for each attack suit, and
//! then one for the position as a whole.
//!
//! Psyche and strength are mirror images, so a position and its mirror get the same features. Otherwise the
//! network would learn one suit better than the other, and invent a gap between them.

use super::cards::{ENDURANCE, Fighter, Pile};
use super::conflict::{Conflict, Step};
use super::setup::Rules;
use crate::game::{Case, Mind, MoveSet, Seat, Senses, Sensing, with_fast_bit_instructions};

pub const INPUTS: usize = 3 * OF_A_SUIT + 1_400;
const OF_A_SUIT: usize = 1_900;
const WARFARE: usize = 1;

/// Both fighters' cards of one suit, from one seat's point of view. The derived order decides which of psyche
/// and strength is encoded first, so the order of the fields matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Suit {
    /// How many more cards of the suit the player owns than the opponent does.
    surplus: i32,
    is_the_range: bool,
    /// The player's ready cards, and then the opponent's.
    ready: [Pile; 2],
    /// The sum of the ranks that the player owns, minus the opponent's sum.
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

    /// Writes the suit's features to block number `slot`. A move changes only one suit, so the sink can
    /// usually reuse its work on the others.
    #[inline(always)]
    fn show(&self, slot: usize, has_initiative: bool, sink: &mut impl Mind) {
        let rest = [self.surplus as u16, self.owned_total_lead as u16, slot as u16]
            .iter()
            .fold(u64::from(has_initiative) * 2 + u64::from(self.is_the_range), |key, &part| {
                key << 16 | u64::from(part)
            });
        let key = [self.ready[0].into(), self.ready[1].into(), rest];
        sink.recognise(key, |features| sense_a_suit(self, slot, has_initiative, features));
    }

    #[inline(always)]
    fn encode(&self, has_initiative: bool, writer: &mut Sensing) {
        let ranks = self.ready.map(|pile| i32::from(pile.rank_bits()));
        let ready = self.ready.map(|pile| pile.count() as i32);
        let highest = ranks.map(|ranks| (ranks | 1).ilog2());
        // How many of each fighter's cards the other fighter can't reverse.
        let safe = [0, 1].map(|fighter| self.ready[fighter].count_from(highest[1 - fighter] as usize) as i32);
        let total_lead = self.ready[0].total() as i32 - self.ready[1].total() as i32;
        let turn = Case::whether(has_initiative).and(Case::whether(self.is_the_range));

        // Numeric features generalize to positions that the network has never met.
        for fighter in 0..2 {
            writer.measure(turn, f64::from(ready[fighter]) / 4.0 - 1.0);
            writer.measure(turn, f64::from(safe[fighter]) / 2.0);
            writer.measure(turn, f64::from(highest[fighter]) * 0.2 - 1.0);
        }
        writer.measure(turn, self.surplus.clamp(-3, 3).into());
        for lead in [total_lead, self.owned_total_lead] {
            writer.measure(turn, f64::from(lead.clamp(-36, 36)) * (1.0 / 12.0));
        }

        writer.mark(Case::within(ready[0], 0..=11).and(Case::within(ready[1], 0..=11)));
        let [my_high, their_high] = ranks.map(|ranks| Case::within(ranks >> 7, 0..=15));
        writer.mark(my_high.and(their_high));
        for rank_bits in ranks {
            writer.mark(Case::within(rank_bits >> 2 & 31, 0..=31));
        }
        let surplus = Case::within(self.surplus, -2..=2);
        writer.mark(surplus.and(Case::within(ready[0].min(ready[1]), 0..=9)).and(turn));
        // Running the opponent out of the suit takes one safe card for each card that the opponent holds.
        for [fighter, other] in [[0, 1], [1, 0]] {
            let shortfall = Case::within(ready[other] - safe[fighter], -1..=5);
            writer.mark(shortfall.and(Case::within(safe[fighter], 0..=3)).and(surplus).and(turn));
        }
    }
}

with_fast_bit_instructions! {
    /// Writes one suit's features to block number `slot`.
    fn sense_a_suit(suit: &Suit, slot: usize, has_initiative: bool, features: &mut Senses) {
        let writer = &mut features.starting_at(slot * OF_A_SUIT);
        suit.encode(has_initiative, writer);
        writer.check_ends_by((slot + 1) * OF_A_SUIT);
    }
}

/// Writes all the features of a position, as `seat` sees it.
#[inline(always)]
pub fn sense(rules: &Rules, state: &Conflict, seat: Seat, sink: &mut impl Mind) {
    let fighters = [&state.fighters[seat], &state.fighters[seat.other()]];
    let (psyche, strength) = (Suit::of(state, fighters, 0), Suit::of(state, fighters, 2));
    let (first, last) = if psyche >= strength { (&psyche, &strength) } else { (&strength, &psyche) };
    let suits = [first, &Suit::of(state, fighters, WARFARE), last];
    for (slot, suit) in suits.into_iter().enumerate() {
        suit.show(slot, state.holder == seat, sink);
    }
    let writer = &mut sink.senses().starting_at(3 * OF_A_SUIT);
    sense_the_whole(rules, state, seat, suits, writer);
    writer.check_ends_by(INPUTS);
}

/// Writes the features that belong to no single suit: the step, the range, any unanswered attack, hearts,
/// pauses and rounds left.
#[inline(always)]
fn sense_the_whole(rules: &Rules, state: &Conflict, seat: Seat, suits: [&Suit; 3], writer: &mut Sensing) {
    let fighters @ [mine, theirs] = [&state.fighters[seat], &state.fighters[seat.other()]];
    let [first, warfare, last] = suits;
    let has_initiative = Case::whether(state.holder == seat);
    let which = |is_first, is_last| Case::within(i32::from(is_last) - i32::from(is_first), -1..=1);
    let range = which(first.is_the_range, last.is_the_range);
    let surplus = |suit: &Suit| Case::within(suit.surplus, -2..=2);
    writer.mark(surplus(first).and(surplus(warfare)).and(surplus(last)).and(range).and(has_initiative));
    let step = Case::within(state.step as i32, 1..=7).and(has_initiative);
    let is_a_first_attack = state.reach == MoveSet::of_group(state.range.into());
    writer.mark(step.and(range).and(Case::whether(is_a_first_attack)));
    writer.mark(which(
        first.is_the_opening && rules.pause_resets_range,
        last.is_the_opening && rules.pause_resets_range,
    ));

    // An attack that waits for its answer: how high it is, and how many ranks reverse or parry it.
    let attack = u32::from(state.attack) * u32::from(state.step == Step::Defend);
    let answers =
        state.fighters[state.holder.other()].ready_piles[usize::from(state.range) % 4].rank_bits() >> attack;
    let answers = if attack == 0 { 0 } else { i32::from(answers) };
    let reversals = Case::within((answers >> 1).count_ones() as i32, 0..=3);
    writer.mark(
        Case::within(attack as i32, 1..=10)
            .and(reversals)
            .and(Case::whether(answers & 1 == 1))
            .and(has_initiative),
    );

    let hearts = |fighter: &Fighter| Case::within(fighter.ready_piles[ENDURANCE].count() as i32, 0..=10);
    writer.mark(hearts(mine).and(hearts(theirs)));
    for fighter in fighters {
        writer.mark(
            Case::within(fighter.ready_piles[ENDURANCE].total() as i32 / 3, 0..=20).and(has_initiative),
        );
        writer.measure(
            has_initiative,
            f64::from(fighter.ready_piles[ENDURANCE].total().min(108)) * (1.0 / 27.0) - 1.0,
        );
    }
    let calls = |seat: Seat| Case::within(state.calls_left[seat].min(3) as i32, 0..=3);
    writer.mark(calls(seat).and(calls(seat.other())));
    writer.measure(has_initiative, 2.0 * f64::from(state.round) / f64::from(rules.max_rounds));
    let rounds_left = rules.max_rounds - state.round;
    writer.mark(
        Case::within(rounds_left.min(4 + rounds_left.max(1).ilog2()) as i32, 0..=10).and(has_initiative),
    );
}
