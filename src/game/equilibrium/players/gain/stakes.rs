//! The weights behind `gain`: what wounds, morale, rolls and cards are worth to one side.
//!
//! [`Stakes`] are fixed in the position that passing would leave, and then value each difference that a play
//! makes to that position. All values are in thousandths of a win.

use std::cell::Cell;

use super::differences::Differences;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::rules::state::Step;
use crate::game::equilibrium::table::board::Board;
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Battles, FIGHTERS, Fighter, Roll, Rolls};
use crate::game::{Seat, with_fast_bit_instructions};

/// The value of moving the lead from 0 to the goal.
const MORALE_TRACK_VALUE: f64 = 500.0;
/// The value of one wound on each Combatant of a team, before the Combatants' threat is counted.
const TEAM_WOUND_VALUE: f64 = 250.0;
/// How many ordinary wounds the wound that knocks out is worth.
const KNOCKOUT_WEIGHT: f64 = 1.5;
/// The weight of each of the next three turns. Later turns count less, as the game may be over by then.
pub const LATER_TURN_WEIGHTS: [f64; 3] = [0.7, 0.45, 0.25];
/// The value of an Advantage in hand, whichever it is.
const CARD_VALUE: f64 = 60.0;
/// The value of keeping one card or ability from being played for the rest of a turn: before the rolls
/// resolve, and after.
const SILENCE_VALUES: [f64; 2] = [25.0, 5.0];

/// How far a turn's rolls have come.
#[derive(Clone, Copy, PartialEq)]
pub enum RollStage {
    Undeclared,
    Declared,
    Rolled,
    Resolved,
}

/// Values changes to one position, from the point of view of one seat.
pub struct Stakes<'a> {
    /// The position without the play, which every method compares with.
    pub effective: EffectiveBoard<'a>,
    seat: Seat,
    pub stage: RollStage,
    /// The value of one point of lead.
    morale_point: f64,
    /// The cached cost of a wound to each Combatant, or 0 until it is first needed.
    wounds: [Cell<f64>; FIGHTERS],
}

impl<'a> Stakes<'a> {
    pub fn new(effective: EffectiveBoard<'a>, seat: Seat) -> Self {
        let stage = match effective.state.step {
            Step::Plays(Timing::Start | Timing::Preparation) => RollStage::Undeclared,
            Step::Plays(Timing::Declared) => RollStage::Declared,
            Step::Plays(Timing::Rolled | Timing::Rerolled) => RollStage::Rolled,
            _ => RollStage::Resolved,
        };
        let morale_point = MORALE_TRACK_VALUE / f64::from(effective.setup.rules.goal);
        Self { effective, seat, stage, morale_point, wounds: Default::default() }
    }

    /// Converts a value to `seat` into a value to the side that these stakes are for.
    pub fn for_own_side(&self, seat: Seat, value: f64) -> f64 {
        [value, -value][usize::from(seat != self.seat)]
    }

    /// What one wound costs the Combatant's side. A wound costs more on a Combatant that is likelier to wound
    /// back.
    #[inline(always)]
    fn wound_cost(&self, fighter: Fighter) -> f64 {
        let known = &self.wounds[fighter.number()];
        if known.get() == 0.0 {
            known.set(compute_wound_cost(&self.effective, fighter));
        }
        known.get()
    }

    /// The value of a successful roll to the roller's side: its wound and its morale, and never below 0.
    #[inline(always)]
    pub fn success_value(&self, roll: Roll, throw: &Throw) -> f64 {
        let weight =
            [1.0, KNOCKOUT_WEIGHT][usize::from(self.effective.board.is_one_wound_from_falling(roll.target))];
        larger(self.wound_cost(roll.target) * weight + self.lead_value(throw.morale), 0.0)
    }

    pub fn lead_value(&self, points: i32) -> f64 {
        f64::from(points) * self.morale_point
    }

    /// The heuristic value of `after` minus that of the current position, without delayed effects. With
    /// `played_a_card`, the Advantage that has left the hand is not counted as a loss.
    #[inline(always)]
    pub fn total_gain(&self, after: EffectiveBoard, played_a_card: bool) -> f64 {
        let before = self.effective;
        let aspects = before.setup.gain_terms;
        let changed = Differences::between(before, after);
        let turn = before.state.turn;
        let mut gain = self.wounds_gain(after)
            + self.lead_value(after.board.lead(self.seat) - before.board.lead(self.seat));
        if changed.rolls_until >= turn {
            gain += self.this_turn_gain(after, changed);
        }
        let lasting = [&before.state.lasting, &after.state.lasting];
        if changed.rolls_until > turn && lasting.iter().any(|changes| changes.outlasts(turn)) {
            let mut turn_value = 0.0;
            for (later, weight) in (turn + 1..=changed.rolls_until).zip(LATER_TURN_WEIGHTS) {
                // A turn has the same value as the one before it, unless a change ended between them.
                if later == turn + 1 || lasting.iter().any(|changes| changes.has_change_ending_in(later - 1))
                {
                    let board = lasting[0].board_in(later, before.board);
                    let board_after = lasting[1].board_in(later, after.board);
                    let (before, after) = (
                        EffectiveBoard { board: &board, ..before },
                        EffectiveBoard { board: &board_after, ..after },
                    );
                    turn_value = self.later_turn_gain(before, after, changed);
                }
                gain += weight * turn_value;
            }
        }
        if !changed.shields.is_empty() {
            gain += self.shields_gain(after, changed.shields);
        }
        if changed.naming_until >= turn {
            gain += self.taunts_and_hides_gain(after, changed.naming_until);
        }
        if aspects.hands {
            // What the card itself might have been worth later is never counted.
            let held = |effective: EffectiveBoard, seat: Seat| {
                f64::from(effective.state.holdings[seat].hand().count())
            };
            let more = |seat| self.for_own_side(seat, held(after, seat) - held(before, seat));
            gain += CARD_VALUE * (more(Seat::A) + more(Seat::B) + f64::from(played_a_card));
        }
        if aspects.silence {
            gain += self.silence_value(after) - self.silence_value(before);
        }
        gain
    }

    /// The value of the wounds, heals, knockouts and revivals that lead to `after`.
    #[inline(always)]
    pub fn wounds_gain(&self, after: EffectiveBoard) -> f64 {
        let before = self.effective;
        let is_about_to_heal = before.setup.rules.wounds_heal && self.stage == RollStage::Resolved;
        let harm = |board: &Board, fighter: Fighter| match board.standing.contains(fighter) {
            false => f64::from(board.health(fighter) - 1) + KNOCKOUT_WEIGHT,
            true if is_about_to_heal => 0.0,
            true => board.wounds(fighter).into(),
        };
        let of_one = |fighter: Fighter| {
            let relief = harm(before.board, fighter) - harm(after.board, fighter);
            self.for_own_side(fighter.seat(), relief * self.wound_cost(fighter))
        };
        let hurt = before.board.differing_wounds(after.board);
        if hurt.is_empty() { 0.0 } else { hurt.iter().map(of_one).sum() }
    }

    /// The value of the plays that silence holds back in a position.
    fn silence_value(&self, effective: EffectiveBoard) -> f64 {
        let EffectiveBoard { state, board, .. } = effective;
        let held_back = Seat::BOTH.into_iter().filter(|&seat| state.silenced[seat]).map(|seat| {
            let holding = &state.holdings[seat];
            let abilities = holding.abilities() & holding.unspent() & !holding.forced();
            let plays = holding.hand() | abilities & board.standing.slots(seat);
            self.for_own_side(seat.other(), plays.count().into())
        });
        held_back.sum::<f64>() * SILENCE_VALUES[usize::from(self.stage == RollStage::Resolved)]
    }

    /// The value of the changes to this turn's rolls.
    #[inline(always)]
    pub fn this_turn_gain(&self, after: EffectiveBoard, changed: Differences) -> f64 {
        let before = self.effective;
        let declared = || before.state.battles() & after.state.battles();
        // Each arm passes its stage as a constant, so that inlining gives each stage a specialised loop.
        match self.stage {
            RollStage::Undeclared => {
                let battles = (before.board.standing & after.board.standing).battles();
                self.rolls_gain(RollStage::Undeclared, [before, after], battles, changed)
            }
            RollStage::Declared => self.rolls_gain(RollStage::Declared, [before, after], declared(), changed),
            RollStage::Rolled => self.rolls_gain(RollStage::Rolled, [before, after], declared(), changed),
            RollStage::Resolved => 0.0,
        }
    }

    /// The value of the changes to the rolls of a later turn, whose two boards are given. The caller applies
    /// the turn's weight.
    pub fn later_turn_gain(
        &self,
        before: EffectiveBoard,
        after: EffectiveBoard,
        changed: Differences,
    ) -> f64 {
        let battles = (before.board.standing & after.board.standing).battles();
        self.rolls_gain(RollStage::Undeclared, [before, after], battles, changed)
    }

    /// Sums, over the rolls of `battles` that `changed` affects, the change in each roll's expected value
    /// times the chance that the roll is made.
    #[inline(always)]
    fn rolls_gain(
        &self,
        stage: RollStage,
        [before, after]: [EffectiveBoard; 2],
        battles: Battles,
        changed: Differences,
    ) -> f64 {
        let of_seat =
            |seat: Seat| battles.involving(changed.rollers.of(seat) | changed.targets.of(seat.other()));
        let mut value = 0.0;
        for roll in Rolls::new([of_seat(Seat::A), of_seat(Seat::B)]).iter() {
            let (throw_before, throw_after) = (stage.throw(before, roll), stage.throw(after, roll));
            let odds = throw_after.odds();
            let mut change = odds - throw_before.odds();
            if change != 0.0 {
                change *= self.success_value(roll, &throw_before);
            }
            if before.setup.gain_terms.morale {
                change += odds * self.lead_value(throw_after.morale - throw_before.morale);
            }
            value += self.for_own_side(roll.roller.seat(), stage.chance_of_being_made(after, roll) * change);
        }
        value
    }
}

impl RollStage {
    /// The throw for a roll at this stage, which takes in the dice that are showing once they are rolled.
    #[inline(always)]
    pub fn throw(self, effective: EffectiveBoard, roll: Roll) -> Throw {
        if self == Self::Rolled { effective.as_rolled(roll) } else { effective.throw(roll) }
    }

    /// The probability that a roll is made. Before the declarations, each Combatant is taken to name a target
    /// at random.
    #[inline(always)]
    pub fn chance_of_being_made(self, effective: EffectiveBoard, roll: Roll) -> f64 {
        const ONE_IN: [f64; 5] = [0.0, 1.0, 1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0];
        let (seat, rules) = (roll.roller.seat(), &effective.setup.rules);
        if self != Self::Undeclared {
            return (!rules.one_way || effective.state.named[seat].contains(roll.battle())).into();
        }
        let one_in = |seat| ONE_IN[effective.board.standing.of(seat).count() as usize];
        let (names, is_named) = (one_in(seat.other()), one_in(seat));
        if rules.one_way { names } else { names + is_named - names * is_named }
    }
}

with_fast_bit_instructions! {
    /// The cost of a wound to `roller`, which grows with its best odds against any standing enemy.
    fn compute_wound_cost(effective: &EffectiveBoard, roller: Fighter) -> f64 {
        let mut threat = 0.0;
        for target in effective.board.standing.of(roller.seat().other()).iter() {
            threat = larger(effective.odds(Roll { roller, target }), threat);
        }
        TEAM_WOUND_VALUE / effective.setup.sides[roller.seat()].team_size * (1.0 + threat)
    }
}

/// The larger of two numbers. This is quicker than [`f64::max`], which has to allow for NaN.
fn larger(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}
