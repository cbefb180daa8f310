//! What wounds, morale, rolls and cards are worth to one side, if the play is not made.

use std::cell::Cell;

use super::changed::Changed;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::rules::state::Step;
use crate::game::equilibrium::table::board::Board;
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Battles, FIGHTERS, Fighter, Roll, Rolls};
use crate::game::{Seat, with_fast_bit_instructions};

/// The whole morale track, and a whole team's first wounds, before the Combatants' threat is counted.
const TRACK: f64 = 500.0;
const FIRST_WOUNDS: f64 = 250.0;
/// The last wound against any other.
const KNOCKOUT: f64 = 1.5;
/// What each of the next turns counts for, as the game may be over by then.
pub const LATER_TURNS: [f64; 3] = [0.7, 0.45, 0.25];
/// An Advantage in hand, whichever it is.
const CARD: f64 = 60.0;
/// Keeping one card or ability from being played for the rest of a turn, before the rolls resolve and after.
const SILENCED: [f64; 2] = [25.0, 5.0];

/// How far a turn's rolls have come.
#[derive(Clone, Copy, PartialEq)]
pub enum RollStage {
    Undeclared,
    Declared,
    Rolled,
    Resolved,
}

pub struct Stakes<'a> {
    pub outlook: Outlook<'a>,
    seat: Seat,
    pub stage: RollStage,
    morale_point: f64,
    /// What a wound costs each Combatant; 0 until it is first needed.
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

    pub fn toward_me(&self, seat: Seat, worth: f64) -> f64 {
        [worth, -worth][usize::from(seat != self.seat)]
    }

    /// A wound costs more on a Combatant that is likelier to wound back.
    #[inline(always)]
    fn of_a_wound(&self, fighter: Fighter) -> f64 {
        let known = &self.wounds[fighter.number()];
        if known.get() == 0.0 {
            known.set(weigh_a_wound(&self.outlook, fighter));
        }
        known.get()
    }

    /// What a success is worth to its roller.
    #[inline(always)]
    pub fn of_a_success(&self, roll: Roll, throw: &Throw) -> f64 {
        let weight = [1.0, KNOCKOUT][usize::from(self.outlook.board.is_one_wound_from_falling(roll.target))];
        larger(self.of_a_wound(roll.target) * weight + self.of_lead(throw.morale), 0.0)
    }

    pub fn of_lead(&self, points: i32) -> f64 {
        f64::from(points) * self.morale_point
    }

    /// But for what waits. `played_a_card` excuses one that has left the hand.
    #[inline(always)]
    pub fn of_everything(&self, after: Outlook, played_a_card: bool) -> f64 {
        let (before, aspects) = (self.outlook, self.outlook.setup.aspects);
        let (changed, turn) = (Changed::between(before, after), before.state.turn);
        let mut gain =
            self.of_wounds(after) + self.of_lead(after.board.lead(self.seat) - before.board.lead(self.seat));
        if changed.rolls_until >= turn {
            gain += self.of_this_turn(after, changed);
        }
        let lasting = [&before.state.lasting, &after.state.lasting];
        if changed.rolls_until > turn && lasting.iter().any(|it| it.outlasts(turn)) {
            let mut of_that_turn = 0.0;
            for (later, weight) in (turn + 1..=changed.rolls_until).zip(LATER_TURNS) {
                if later == turn + 1 || lasting.iter().any(|it| it.has_one_ending_with(later - 1)) {
                    let board = lasting[0].board_in(later, before.board);
                    let board_after = lasting[1].board_in(later, after.board);
                    let (before, after) =
                        (Outlook { board: &board, ..before }, Outlook { board: &board_after, ..after });
                    of_that_turn = self.of_a_later_turn(before, after, changed);
                }
                gain += weight * of_that_turn;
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

    fn of_silence(&self, outlook: Outlook) -> f64 {
        let Outlook { state, board, .. } = outlook;
        let muzzled = Seat::BOTH.into_iter().filter(|&seat| state.silenced[seat]).map(|seat| {
            let holding = &state.holdings[seat];
            let abilities = holding.abilities() & holding.unspent() & !holding.forced();
            let plays = holding.hand() | abilities & board.standing.slots(seat);
            self.toward_me(seat.other(), plays.count().into())
        });
        muzzled.sum::<f64>() * SILENCED[usize::from(self.stage == RollStage::Resolved)]
    }

    /// The worth of what has become of this turn's rolls.
    #[inline(always)]
    pub fn of_this_turn(&self, after: Outlook, changed: Changed) -> f64 {
        let before = self.outlook;
        let declared = || before.state.battles() & after.state.battles();
        // Each stage is named, so that it gets a loop of its own.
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

    pub fn of_a_later_turn(&self, before: Outlook, after: Outlook, changed: Changed) -> f64 {
        let battles = (before.board.standing & after.board.standing).battles();
        self.of_rolls(RollStage::Undeclared, [before, after], battles, changed)
    }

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
        let mut worth = 0.0;
        for roll in Rolls::new([of_seat(Seat::A), of_seat(Seat::B)]).iter() {
            let (was, is) = (stage.throw(before, roll), stage.throw(after, roll));
            let (odds, mut change) = (is.odds(), is.odds() - was.odds());
            if change != 0.0 {
                change *= self.of_a_success(roll, &was);
            }
            if before.setup.aspects.morale {
                change += odds * self.of_lead(is.morale - was.morale);
            }
            worth += self.toward_me(roll.roller.seat(), stage.chance_of_being_made(after, roll) * change);
        }
        worth
    }
}

impl RollStage {
    #[inline(always)]
    pub fn throw(self, outlook: Outlook, roll: Roll) -> Throw {
        if self == Self::Rolled { outlook.as_rolled(roll) } else { outlook.throw(roll) }
    }

    /// Before the declarations, as if targets were drawn by lot.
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
    fn weigh_a_wound(outlook: &Outlook, roller: Fighter) -> f64 {
        let mut threat = 0.0;
        for target in outlook.board.standing.of(roller.seat().other()).iter() {
            threat = larger(outlook.odds(Roll { roller, target }), threat);
        }
        FIRST_WOUNDS / outlook.setup.sides[roller.seat()].team_size * (1.0 + threat)
    }
}

/// Quicker than [`f64::max`], which has to allow for NaN.
fn larger(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}
