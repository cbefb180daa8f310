//! Encodes an Amber position as features for a learned strategy: a block of inputs for each attack suit, and
//! then one for the position as a whole.
//!
//! Psyche and strength are mirror images, so a position and its mirror get the same features. Otherwise the
//! network would learn one suit better than the other, and invent a gap between them.

use super::cards::{ENDURANCE, Fighter, Pile};
use super::conflict::{Conflict, Step};
use super::setup::Rules;
use crate::game::{
    Category, FeatureSink, FeatureWriter, Features, MoveSet, Seat, with_fast_bit_instructions,
};

pub const INPUT_COUNT: usize = 3 * INPUTS_PER_SUIT + 1_400;
const INPUTS_PER_SUIT: usize = 1_900;
const WARFARE: usize = 1;

/// Both fighters' cards of one suit, from one seat's point of view. The derived order decides which of psyche
/// and strength is encoded first, so the order of the fields matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SuitSummary {
    /// How many more cards of the suit the player owns than the opponent does.
    surplus: i32,
    is_the_range: bool,
    /// The player's ready cards, and then the opponent's.
    ready: [Pile; 2],
    /// The sum of the ranks that the player owns, minus the opponent's sum.
    owned_total_lead: i32,
    is_the_opening: bool,
}

impl SuitSummary {
    fn new(state: &Conflict, [mine, theirs]: [&Fighter; 2], suit: usize) -> Self {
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
    fn encode_cached(&self, slot: usize, has_initiative: bool, sink: &mut impl FeatureSink) {
        let rest = [self.surplus as u16, self.owned_total_lead as u16, slot as u16]
            .iter()
            .fold(u64::from(has_initiative) * 2 + u64::from(self.is_the_range), |key, &part| {
                key << 16 | u64::from(part)
            });
        let key = [self.ready[0].into(), self.ready[1].into(), rest];
        sink.write_cached(key, |features| encode_suit(self, slot, has_initiative, features));
    }

    #[inline(always)]
    fn encode(&self, has_initiative: bool, writer: &mut FeatureWriter) {
        let ranks = self.ready.map(|pile| i32::from(pile.rank_bits()));
        let ready = self.ready.map(|pile| pile.count() as i32);
        let highest = ranks.map(|ranks| (ranks | 1).ilog2());
        // How many of each fighter's cards the other fighter can't reverse.
        let safe =
            [0, 1].map(|fighter| self.ready[fighter].count_at_least(highest[1 - fighter] as usize) as i32);
        let total_lead = self.ready[0].total() as i32 - self.ready[1].total() as i32;
        let turn = Category::from_bool(has_initiative).cross(Category::from_bool(self.is_the_range));

        // Numeric features generalize to positions that the network has never met.
        for fighter in 0..2 {
            writer.numeric(turn, f64::from(ready[fighter]) / 4.0 - 1.0);
            writer.numeric(turn, f64::from(safe[fighter]) / 2.0);
            writer.numeric(turn, f64::from(highest[fighter]) * 0.2 - 1.0);
        }
        writer.numeric(turn, self.surplus.clamp(-3, 3).into());
        for lead in [total_lead, self.owned_total_lead] {
            writer.numeric(turn, f64::from(lead.clamp(-36, 36)) * (1.0 / 12.0));
        }

        writer.one_hot(Category::clamped(ready[0], 0..=11).cross(Category::clamped(ready[1], 0..=11)));
        let [my_high, their_high] = ranks.map(|ranks| Category::clamped(ranks >> 7, 0..=15));
        writer.one_hot(my_high.cross(their_high));
        for rank_bits in ranks {
            writer.one_hot(Category::clamped(rank_bits >> 2 & 31, 0..=31));
        }
        let surplus = Category::clamped(self.surplus, -2..=2);
        writer.one_hot(surplus.cross(Category::clamped(ready[0].min(ready[1]), 0..=9)).cross(turn));
        // Running the opponent out of the suit takes one safe card for each card that the opponent holds.
        for [fighter, other] in [[0, 1], [1, 0]] {
            let shortfall = Category::clamped(ready[other] - safe[fighter], -1..=5);
            writer
                .one_hot(shortfall.cross(Category::clamped(safe[fighter], 0..=3)).cross(surplus).cross(turn));
        }
    }
}

with_fast_bit_instructions! {
    /// Writes one suit's features to block number `slot`.
    fn encode_suit(suit: &SuitSummary, slot: usize, has_initiative: bool, features: &mut Features) {
        let writer = &mut features.starting_at(slot * INPUTS_PER_SUIT);
        suit.encode(has_initiative, writer);
        writer.check_ends_by((slot + 1) * INPUTS_PER_SUIT);
    }
}

/// Writes all the features of a position, as `seat` sees it.
#[inline(always)]
pub fn encode_position(rules: &Rules, state: &Conflict, seat: Seat, sink: &mut impl FeatureSink) {
    let fighters = [&state.fighters[seat], &state.fighters[seat.other()]];
    let (psyche, strength) = (SuitSummary::new(state, fighters, 0), SuitSummary::new(state, fighters, 2));
    let (first, last) = if psyche >= strength { (&psyche, &strength) } else { (&strength, &psyche) };
    let suits = [first, &SuitSummary::new(state, fighters, WARFARE), last];
    for (slot, suit) in suits.into_iter().enumerate() {
        suit.encode_cached(slot, state.holder == seat, sink);
    }
    let writer = &mut sink.features().starting_at(3 * INPUTS_PER_SUIT);
    encode_global_features(rules, state, seat, suits, writer);
    writer.check_ends_by(INPUT_COUNT);
}

/// Writes the features that belong to no single suit: the step, the range, any unanswered attack, hearts,
/// pauses and rounds left.
#[inline(always)]
fn encode_global_features(
    rules: &Rules,
    state: &Conflict,
    seat: Seat,
    suits: [&SuitSummary; 3],
    writer: &mut FeatureWriter,
) {
    let fighters @ [mine, theirs] = [&state.fighters[seat], &state.fighters[seat.other()]];
    let [first, warfare, last] = suits;
    let has_initiative = Category::from_bool(state.holder == seat);
    let which = |is_first, is_last| Category::clamped(i32::from(is_last) - i32::from(is_first), -1..=1);
    let range = which(first.is_the_range, last.is_the_range);
    let surplus = |suit: &SuitSummary| Category::clamped(suit.surplus, -2..=2);
    writer.one_hot(
        surplus(first).cross(surplus(warfare)).cross(surplus(last)).cross(range).cross(has_initiative),
    );
    let step = Category::clamped(state.step as i32, 1..=7).cross(has_initiative);
    let is_a_first_attack = state.reach == MoveSet::of_group(state.range.into());
    writer.one_hot(step.cross(range).cross(Category::from_bool(is_a_first_attack)));
    writer.one_hot(which(
        first.is_the_opening && rules.pause_resets_range,
        last.is_the_opening && rules.pause_resets_range,
    ));

    // An attack that waits for its answer: how high it is, and how many ranks reverse or parry it.
    let attack = u32::from(state.attack) * u32::from(state.step == Step::Defend);
    let answers =
        state.fighters[state.holder.other()].ready_piles[usize::from(state.range) % 4].rank_bits() >> attack;
    let answers = if attack == 0 { 0 } else { i32::from(answers) };
    let reversals = Category::clamped((answers >> 1).count_ones() as i32, 0..=3);
    writer.one_hot(
        Category::clamped(attack as i32, 1..=10)
            .cross(reversals)
            .cross(Category::from_bool(answers & 1 == 1))
            .cross(has_initiative),
    );

    let hearts = |fighter: &Fighter| Category::clamped(fighter.ready_piles[ENDURANCE].count() as i32, 0..=10);
    writer.one_hot(hearts(mine).cross(hearts(theirs)));
    for fighter in fighters {
        writer.one_hot(
            Category::clamped(fighter.ready_piles[ENDURANCE].total() as i32 / 3, 0..=20)
                .cross(has_initiative),
        );
        writer.numeric(
            has_initiative,
            f64::from(fighter.ready_piles[ENDURANCE].total().min(108)) * (1.0 / 27.0) - 1.0,
        );
    }
    let calls = |seat: Seat| Category::clamped(state.calls_left[seat].min(3) as i32, 0..=3);
    writer.one_hot(calls(seat).cross(calls(seat.other())));
    writer.numeric(has_initiative, 2.0 * f64::from(state.round) / f64::from(rules.max_rounds));
    let rounds_left = rules.max_rounds - state.round;
    writer.one_hot(
        Category::clamped(rounds_left.min(4 + rounds_left.max(1).ilog2()) as i32, 0..=10)
            .cross(has_initiative),
    );
}
