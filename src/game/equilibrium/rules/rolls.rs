//! The steps of a turn that use dice: the Initial Roll, the Reroll and Resolution. `turn.rs` calls them.
//!
//! Dice are thrown step by step only in a matchup where a card could look at them in between. Otherwise one
//! random number, compared with the exact odds, settles a whole roll.

use std::hint::select_unpredictable;

use super::effective_board::EffectiveBoard;
use super::mechanics::Mechanics;
use super::overflow::Overflow;
use super::setup::Setup;
use super::state::{Aftermath, Event, State};
use crate::game::equilibrium::table::dice::{RollDraw, Throw};
use crate::game::equilibrium::table::sets::{BATTLES, Battles, Fighter, Fighters, Roll, Rolls};
use crate::game::equilibrium::{Equilibrium, event};
use crate::game::{Host, Seat};

/// The dice that are showing, in a matchup that throws them step by step.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenDice {
    /// Indexed by the roller's seat and then by battle.
    rolls: [[OpenRoll; BATTLES]; 2],
    /// Whether the Reroll step is over.
    are_final: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct OpenRoll {
    dice: u16,
    hits: u16,
    hit_on: u8,
}

impl OpenDice {
    fn of(&mut self, roll: Roll) -> &mut OpenRoll {
        &mut self.rolls[roll.roller.seat()][roll.battle().number()]
    }
}

impl EffectiveBoard<'_> {
    /// A roll as it stands after the Initial Roll step, which fixed its number of dice and the faces that
    /// hit.
    #[inline(always)]
    pub fn as_rolled(self, roll: Roll) -> Throw {
        let throw = self.throw(roll);
        if !self.setup.has.open_dice {
            return throw;
        }
        let OpenDice { rolls, are_final } = &self.state.open_dice;
        let open = rolls[roll.roller.seat()][roll.battle().number()];
        Throw {
            dice: throw.dice.hitting_on(open.hit_on.into()),
            count: open.dice.into(),
            hits_so_far: open.hits.into(),
            throws_left: if *are_final { 0 } else { throw.throws_left - throw.count },
            ..throw
        }
    }
}

/// The combined result of some successful rolls, packed so that adding a roll is one addition. The low 32
/// bits hold a nibble for each Combatant, which counts the wounds that it takes. The high 32 bits hold the
/// change in seat a's lead.
#[derive(Clone, Copy, Default)]
pub struct RollResults(i64);

impl RollResults {
    const EACH_NIBBLE: u32 = 0x1111_1111;

    /// The result of one successful roll that scores `morale`.
    pub fn of_success(roll: Roll, morale: i32) -> Self {
        let lead = if roll.roller.seat() == Seat::A { morale } else { -morale };
        Self(i64::from(lead) << 32 | 1 << (4 * roll.target.number()))
    }

    /// Adds `other` if `lands` holds, without a branch.
    fn add(&mut self, other: Self, lands: bool) {
        self.0 += select_unpredictable(lands, other.0, 0);
    }

    fn lead_of_a(self) -> i32 {
        (self.0 >> 32) as i32
    }

    /// The number of wounds that `fighter` takes.
    fn taken_by(self, fighter: Fighter) -> usize {
        (self.0 >> (4 * fighter.number())) as usize % 16
    }

    /// The number of wounds that `seat` deals, which is the sum of the other seat's four nibbles.
    fn dealt_by(self, seat: Seat) -> u64 {
        let pairs = (self.0 as u32 & 0x0f0f_0f0f) + (self.0 as u32 >> 4 & 0x0f0f_0f0f);
        (pairs.wrapping_mul(0x0101) >> (8 + 16 * seat.other() as u32)) as u8 as u64
    }

    /// The Combatants that take at least this many wounds. The addition carries into the top bit of their
    /// nibbles.
    fn taking_at_least(self, wounds: u32) -> Fighters {
        Fighters::from_nibbles((self.0 as u32 + (8 - wounds) * Self::EACH_NIBBLE) >> 3 & Self::EACH_NIBBLE)
    }
}

impl Aftermath {
    /// Records who meets the triggers `scored`, `slew` and `dodged`. `landed` are the rolls that dealt a
    /// wound.
    fn record_rolls(&mut self, landed: Rolls, dodged: Fighters, knocked_out: Fighters) {
        (self.scored, self.slew, self.dodged) = (Fighters::NONE, Fighters::NONE, dodged);
        for Roll { roller, target } in landed.iter() {
            self.scored |= Fighters::only(roller);
            self.slew |= Fighters::only(roller).when(knocked_out.contains(target));
        }
    }
}

impl State {
    /// This turn's battles, and for each seat the battles in which it rolls. Without cards, no battle can end
    /// before the dice.
    #[inline(always)]
    fn battles_and_rolls(&self, setup: &Setup, has: &Mechanics) -> (Battles, [Battles; 2]) {
        let battles = if has.cards { self.battles() } else { self.named[Seat::A] | self.named[Seat::B] };
        let rolls = |seat: Seat| battles & (self.named[seat] | Battles::ALL.when(!setup.rules.one_way));
        (battles, [rolls(Seat::A), rolls(Seat::B)])
    }

    /// The Initial Roll step. It counts the rolls, and throws the dice only if a card could look at them.
    #[inline(always)]
    pub fn initial_roll(&mut self, setup: &Setup, has: &Mechanics, host: &mut impl Host<Equilibrium>) {
        let (battles, rolls) = self.battles_and_rolls(setup, has);
        host.count(Seat::A, event::ROLL, rolls[Seat::A].count().into());
        host.count(Seat::B, event::ROLL, rolls[Seat::B].count().into());
        host.rng().note_chance(setup.rules.dice.are_random() & !battles.is_empty());
        if !has.open_dice {
            return;
        }
        self.open_dice.are_final = false;
        for roll in Rolls::new(rolls).iter() {
            let Throw { dice, count, .. } = self.effective_board(setup).throw(roll);
            let hits = dice.hits(count, host.rng().unit_interval());
            *self.open_dice.of(roll) =
                OpenRoll { dice: count as u16, hits: hits as u16, hit_on: dice.hit_on() };
            host.observe(setup, self, Event::InitialRoll(roll));
        }
    }

    /// The Reroll step, which is made apart from Resolution only if a card has the trigger `rerolled`.
    pub fn reroll(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) {
        for roll in Rolls::new(self.battles_and_rolls(setup, &setup.has).1).iter() {
            let throw = self.effective_board(setup).as_rolled(roll);
            if throw.throws_left > 0 && throw.hits_so_far < throw.count {
                self.open_dice.of(roll).hits = throw.hits(host.rng().unit_interval()) as u16;
                host.observe(setup, self, Event::Rerolled(roll));
            }
        }
        self.open_dice.are_final = true;
    }

    /// The Resolution step: settles every roll, and then applies all wounds and morale at once. Returns the
    /// Combatants that took a wound.
    #[inline(always)]
    pub fn resolution(
        &mut self,
        setup: &Setup,
        has: &Mechanics,
        host: &mut impl Host<Equilibrium>,
    ) -> Fighters {
        let before = self.board;
        let (battles, rolls) = self.battles_and_rolls(setup, has);
        let mut results = RollResults::default();
        let mut landed = [Battles::NONE; 2];
        let mut dodged = Fighters::NONE;
        for battle in battles.iter() {
            // One draw serves both rolls of a battle.
            let draw = host.rng().bits();
            for seat in Seat::BOTH {
                let luck = RollDraw((draw >> (32 * seat as u32)) as u32);
                let roll = battle.roll_of(seat);
                let is_made = rolls[seat].contains(battle);
                let (is_enough, result) = if has.cards {
                    let throw = self.effective_board(setup).as_rolled(roll);
                    if has.auras && throw.reaches_the_limit() {
                        self.record_overflow(Overflow::Roll(roll));
                    }
                    host.rng().note_chance(is_made & throw.dice.are_random());
                    (luck.as_fraction() < throw.odds(), RollResults::of_success(roll, throw.morale))
                } else {
                    let (threshold, result) = setup.plain_roll(seat, battle);
                    (luck.succeeds(threshold), result)
                };
                let success = is_made & is_enough;
                if is_made {
                    host.observe(setup, self, Event::Rolled { roll, luck: luck.as_fraction(), success });
                }
                let is_shielded = has.armour && success && self.spend_shield(setup, host, roll.target);
                let lands = success & !is_shielded;
                results.add(result, lands);
                if has.late_windows {
                    landed[seat] |= Battles::only(battle).when(lands);
                    dodged |= Fighters::only(roll.target).when(is_made & !success);
                }
            }
        }
        let wounded = results.taking_at_least(1);
        self.last_wound_turn = select_unpredictable(wounded.is_empty(), self.last_wound_turn, self.turn);
        let knocked_out = if has.armour {
            self.wound_one_by_one(results)
        } else {
            self.board.wound_together(wounded) | self.board.wound_together(results.taking_at_least(2))
        };
        self.board.score(Seat::A, results.lead_of_a());
        for seat in Seat::BOTH {
            host.count(seat, event::WOUND, results.dealt_by(seat));
            host.count(seat, event::KNOCKOUT, knocked_out.of(seat.other()).count().into());
        }
        if has.cards {
            self.aftermath.hurt = wounded;
            if setup.has.late_windows {
                self.aftermath.record_rolls(Rolls::new(landed), dodged, knocked_out);
            }
            self.fallen |= knocked_out;
        }
        host.observe(setup, self, Event::Resolution(&before));
        wounded
    }

    /// Deals the wounds one at a time, which is correct for any health. Returns the Combatants knocked out.
    fn wound_one_by_one(&mut self, results: RollResults) -> Fighters {
        let times = |fighter: Fighter| std::iter::repeat_n(fighter, results.taken_by(fighter));
        let wounds = results.taking_at_least(1).iter().flat_map(times);
        wounds.fold(Fighters::NONE, |fallen, fighter| {
            fallen | Fighters::only(fighter).when(self.board.wound(fighter))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;

    #[test]
    fn packed_roll_results_agree_with_a_plain_count() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..2_000 {
            let mut results = RollResults::default();
            let mut taken = [0; 8];
            let mut lead = 0;
            let share = rng.unit_interval() * 1.2;
            for roll in Rolls::new([Battles::ALL; 2]).iter() {
                let (lands, morale) = (rng.unit_interval() < share, rng.below(2_001) as i32 - 1_000);
                results.add(RollResults::of_success(roll, morale), lands);
                taken[roll.target.number()] += usize::from(lands);
                lead += i32::from(lands) * if roll.roller.seat() == Seat::A { morale } else { -morale };
            }
            assert_eq!(results.lead_of_a(), lead);
            assert!(Fighters::ALL.iter().map(|fighter| results.taken_by(fighter)).eq(taken));
            assert_eq!(results.dealt_by(Seat::B), taken[..4].iter().sum::<usize>() as u64);
            assert_eq!(results.dealt_by(Seat::A), taken[4..].iter().sum::<usize>() as u64);
            for least in [1, 2] {
                let counted = Fighters::ALL.such_that(|fighter| taken[fighter.number()] >= least);
                assert_eq!(results.taking_at_least(least as u32), counted);
            }
        }
    }
}
