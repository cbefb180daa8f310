//! The weights behind `gain`: what wounds, morale, rolls and cards are worth to one side.
//!
//! [`Stakes`] are fixed in the position that passing would leave, and then value each difference that a play
//! makes to that position. All values are in thousandths of a win.

use std::cell::Cell;

use super::changed::Changed;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::rules::state::Step;
use crate::game::equilibrium::table::board::Board;
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Battles, FIGHTERS, Fighter, Roll, Rolls};
use crate::game::{Seat, with_fast_bit_instructions};

/// The value of moving the lead from 0 to the goal.
const TRACK: f64 = 500.0;
/// The value of one wound on each Combatant of a team, before the Combatants' threat is counted.
const FIRST_WOUNDS: f64 = 250.0;
/// How many ordinary wounds the wound that knocks out is worth.
const KNOCKOUT: f64 = 1.5;
/// The weight of each of the next three turns. Later turns count less, as the game may be over by then.
pub const LATER_TURNS: [f64; 3] = [0.7, 0.45, 0.25];
/// The value of an Advantage in hand, whichever it is.
const CARD: f64 = 60.0;
/// The value of keeping one card or ability from being played for the rest of a turn: before the rolls
/// resolve, and after.
const SILENCED: [f64; 2] = [25.0, 5.0];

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
    pub outlook: Outlook<'a>,
    seat: Seat,
    pub stage: RollStage,
    /// The value of one point of lead.
    morale_point: f64,
    /// The cached cost of a wound to each Combatant, or 0 until it is first needed.
    wounds: [Cell<f64>; FIGHTERS],
}

impl<'a> Stakes<'a> {
    pub fn new(outlook: Outlook<'a>, seat: Seat) -> Self {
        let stage = match outlook.state.step {
            Step::Plays(Timing::Start | Timing::Preparation) => RollStage::Undeclared,
            Step::Plays(Timing::Declared) => RollStage::Declared,
            Step::Plays(Timing::Rolled | Timing::Rerolled) => RollStage::Rolled,
            _ => RollStage::Resolved,
        };
        let morale_point = TRACK / f64::from(outlook.setup.rules.goal);
        Self { outlook, seat, stage, morale_point, wounds: Default::default() }
    }

    /// Converts a value to `seat` into a value to the side that these stakes are for.
    pub fn toward_me(&self, seat: Seat, value: f64) -> f64 {
        [value, -value][usize::from(seat != self.seat)]
    }

    /// What one wound costs the Combatant's side. A wound costs more on a Combatant that is likelier to wound
    /// back.
    #[inline(always)]
    fn of_a_wound(&self, fighter: Fighter) -> f64 {
        let known = &self.wounds[fighter.number()];
        if known.get() == 0.0 {
            known.set(weigh_a_wound(&self.outlook, fighter));
        }
        known.get()
    }

    /// The value of a successful roll to the roller's side: its wound and its morale, and never below 0.
    #[inline(always)]
    pub fn of_a_success(&self, roll: Roll, throw: &Throw) -> f64 {
        let weight = [1.0, KNOCKOUT][usize::from(self.outlook.board.is_one_wound_from_falling(roll.target))];
        larger(self.of_a_wound(roll.target) * weight + self.of_lead(throw.morale), 0.0)
    }

    pub fn of_lead(&self, points: i32) -> f64 {
        f64::from(points) * self.morale_point
    }

    /// The heuristic value of `after` minus that of the current position, without delayed effects. With
    /// `played_a_card`, the Advantage that has left the hand is not counted as a loss.
    #[inline(always)]
    pub fn of_everything(&self, after: Outlook, played_a_card: bool) -> f64 {
        let before = self.outlook;
        let aspects = before.setup.aspects;
        let changed = Changed::between(before, after);
        let turn = before.state.turn;
        let mut gain =
            self.of_wounds(after) + self.of_lead(after.board.lead(self.seat) - before.board.lead(self.seat));
        if changed.rolls_until >= turn {
            gain += self.of_this_turn(after, changed);
        }
        let lasting = [&before.state.lasting, &after.state.lasting];
        if changed.rolls_until > turn && lasting.iter().any(|changes| changes.outlasts(turn)) {
            let mut turn_value = 0.0;
            for (later, weight) in (turn + 1..=changed.rolls_until).zip(LATER_TURNS) {
                // A turn has the same value as the one before it, unless a change ended between them.
                if later == turn + 1 || lasting.iter().any(|changes| changes.has_one_ending_with(later - 1)) {
                    let board = lasting[0].board_in(later, before.board);
                    let board_after = lasting[1].board_in(later, after.board);
                    let (before, after) =
                        (Outlook { board: &board, ..before }, Outlook { board: &board_after, ..after });
                    turn_value = self.of_a_later_turn(before, after, changed);
                }
                gain += weight * turn_value;
            }
        }
        if !changed.shields.is_empty() {
            gain += self.of_shields(after, changed.shields);
        }
        if changed.naming_until >= turn {
            gain += self.of_taunts(after, changed.naming_until);
        }
        if aspects.hands {
            // What the card itself might have been worth later is never counted.
            let held = |outlook: Outlook, seat: Seat| f64::from(outlook.state.holdings[seat].hand().count());
            let more = |seat| self.toward_me(seat, held(after, seat) - held(before, seat));
            gain += CARD * (more(Seat::A) + more(Seat::B) + f64::from(played_a_card));
        }
        if aspects.silence {
            gain += self.of_silence(after) - self.of_silence(before);
        }
        gain
    }

    /// The value of the wounds, heals, knockouts and revivals that lead to `after`.
    #[inline(always)]
    pub fn of_wounds(&self, after: Outlook) -> f64 {
        let before = self.outlook;
        let is_about_to_heal = before.setup.rules.wounds_heal && self.stage == RollStage::Resolved;
        let harm = |board: &Board, fighter: Fighter| match board.standing.contains(fighter) {
            false => f64::from(board.health(fighter) - 1) + KNOCKOUT,
            true if is_about_to_heal => 0.0,
            true => board.wounds(fighter).into(),
        };
        let of_one = |fighter: Fighter| {
            let relief = harm(before.board, fighter) - harm(after.board, fighter);
            self.toward_me(fighter.seat(), relief * self.of_a_wound(fighter))
        };
        let hurt = before.board.hurt_otherwise_than(after.board);
        if hurt.is_empty() { 0.0 } else { hurt.iter().map(of_one).sum() }
    }

    /// The value of the plays that silence holds back in a position.
    fn of_silence(&self, outlook: Outlook) -> f64 {
        let Outlook { state, board, .. } = outlook;
        let held_back = Seat::BOTH.into_iter().filter(|&seat| state.silenced[seat]).map(|seat| {
            let holding = &state.holdings[seat];
            let abilities = holding.abilities() & holding.unspent() & !holding.forced();
            let plays = holding.hand() | abilities & board.standing.slots(seat);
            self.toward_me(seat.other(), plays.count().into())
        });
        held_back.sum::<f64>() * SILENCED[usize::from(self.stage == RollStage::Resolved)]
    }

    /// The value of the changes to this turn's rolls.
    #[inline(always)]
    pub fn of_this_turn(&self, after: Outlook, changed: Changed) -> f64 {
        let before = self.outlook;
        let declared = || before.state.battles() & after.state.battles();
        // Each arm passes its stage as a constant, so that inlining gives each stage a specialised loop.
        match self.stage {
            RollStage::Undeclared => {
                let battles = (before.board.standing & after.board.standing).battles();
                self.of_rolls(RollStage::Undeclared, [before, after], battles, changed)
            }
            RollStage::Declared => self.of_rolls(RollStage::Declared, [before, after], declared(), changed),
            RollStage::Rolled => self.of_rolls(RollStage::Rolled, [before, after], declared(), changed),
            RollStage::Resolved => 0.0,
        }
    }

    /// The value of the changes to the rolls of a later turn, whose two boards are given. The caller applies
    /// the turn's weight.
    pub fn of_a_later_turn(&self, before: Outlook, after: Outlook, changed: Changed) -> f64 {
        let battles = (before.board.standing & after.board.standing).battles();
        self.of_rolls(RollStage::Undeclared, [before, after], battles, changed)
    }

    /// Sums, over the rolls of `battles` that `changed` affects, the change in each roll's expected value
    /// times the chance that the roll is made.
    #[inline(always)]
    fn of_rolls(
        &self,
        stage: RollStage,
        [before, after]: [Outlook; 2],
        battles: Battles,
        changed: Changed,
    ) -> f64 {
        let of_seat =
            |seat: Seat| battles.involving(changed.rollers.of(seat) | changed.targets.of(seat.other()));
        let mut value = 0.0;
        for roll in Rolls::new([of_seat(Seat::A), of_seat(Seat::B)]).iter() {
            let (throw_before, throw_after) = (stage.throw(before, roll), stage.throw(after, roll));
            let odds = throw_after.odds();
            let mut change = odds - throw_before.odds();
            if change != 0.0 {
                change *= self.of_a_success(roll, &throw_before);
            }
            if before.setup.aspects.morale {
                change += odds * self.of_lead(throw_after.morale - throw_before.morale);
            }
            value += self.toward_me(roll.roller.seat(), stage.chance_of_being_made(after, roll) * change);
        }
        value
    }
}

impl RollStage {
    /// The throw for a roll at this stage, which takes in the dice that are showing once they are rolled.
    #[inline(always)]
    pub fn throw(self, outlook: Outlook, roll: Roll) -> Throw {
        if self == Self::Rolled { outlook.as_rolled(roll) } else { outlook.throw(roll) }
    }

    /// The probability that a roll is made. Before the declarations, each Combatant is taken to name a target
    /// at random.
    #[inline(always)]
    pub fn chance_of_being_made(self, outlook: Outlook, roll: Roll) -> f64 {
        const ONE_IN: [f64; 5] = [0.0, 1.0, 1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0];
        let (seat, rules) = (roll.roller.seat(), &outlook.setup.rules);
        if self != Self::Undeclared {
            return (!rules.one_way || outlook.state.named[seat].contains(roll.battle())).into();
        }
        let one_in = |seat| ONE_IN[outlook.board.standing.of(seat).count() as usize];
        let (names, is_named) = (one_in(seat.other()), one_in(seat));
        if rules.one_way { names } else { names + is_named - names * is_named }
    }
}

with_fast_bit_instructions! {
    /// The cost of a wound to `roller`, which grows with its best odds against any standing enemy.
    fn weigh_a_wound(outlook: &Outlook, roller: Fighter) -> f64 {
        let mut threat = 0.0;
        for target in outlook.board.standing.of(roller.seat().other()).iter() {
            threat = larger(outlook.odds(Roll { roller, target }), threat);
        }
        FIRST_WOUNDS / outlook.setup.sides[roller.seat()].team_size * (1.0 + threat)
    }
}

/// The larger of two numbers. This is quicker than [`f64::max`], which has to allow for NaN.
fn larger(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}
