//! The `gain` fact: what a play is worth, in thousandths of a win. `docs/equilibrium.md` describes it.
//!
//! It adds up differences that are each weighed at the stakes before the play. So a play that only harms
//! its side can't come out ahead, as it could if two whole positions were valued and subtracted.

use super::board::{Board, Fighter, Pairs, Roll};
use super::cards::Timing;
use super::plays::Play;
use super::setup::Setup;
use super::turn::{State, Step};
use crate::game::{Halt, Seat};

pub const WIN: i64 = 1_000;
/// The whole morale track, and a whole team's first wounds, before the Combatants' threat is counted.
const TRACK: f64 = 500.0;
const FIRST_WOUNDS: f64 = 250.0;
/// A second wound against a first.
const KNOCKOUT: f64 = 1.5;
/// What each of the next turns counts for, as the game may be over by then.
const LATER_TURNS: [f64; 3] = [0.7, 0.45, 0.25];

pub fn gain(setup: &Setup, state: &State, play: Play) -> i64 {
    let seat = play.seat;
    let (mut without, mut with) = (*state, *state);
    with.stack.push(play);
    let ending = |state: &mut State| match state.resolve_stack(setup, &mut ()) {
        Err(Halt::Over(outcome)) => Some((i64::from(outcome.half_points(seat)) - 1) * WIN),
        _ => None,
    };
    match (ending(&mut without), ending(&mut with)) {
        (None, None) => {
            let stakes = Stakes { setup, state: &without, seat };
            let gain = stakes.of_wounds_and_morale(&with.board)
                + stakes.of_this_turn(&with)
                + stakes.of_later_turns(&with);
            // Away from 0, so that `gain > 0` means "helps at all".
            ((gain.abs() - 1e-6).ceil().copysign(gain) as i64).clamp(1 - WIN, WIN - 1)
        }
        (without, with) => (with.unwrap_or(0) - without.unwrap_or(0)).clamp(-WIN, WIN),
    }
}

/// What things are worth to `seat` if the play is not made.
struct Stakes<'a> {
    setup: &'a Setup,
    state: &'a State,
    seat: Seat,
}

impl Stakes<'_> {
    fn toward_me(&self, seat: Seat, worth: f64) -> f64 {
        if seat == self.seat { worth } else { -worth }
    }

    fn morale_point(&self) -> f64 {
        TRACK / f64::from(self.setup.rules.goal)
    }

    /// A first wound costs more on a Combatant that is likelier to wound back.
    fn first_wound(&self, fighter: Fighter) -> f64 {
        let board = &self.state.board;
        let enemies = Fighter::each(board.standing_of(fighter.seat().other()));
        let threat = enemies
            .map(|target| board.odds(&self.setup.rules, Roll { roller: fighter, target }))
            .fold(0.0, f64::max);
        FIRST_WOUNDS / self.setup.sides[fighter.seat()].team_slots().len() as f64 * (1.0 + threat)
    }

    fn of_wounds_and_morale(&self, after: &Board) -> f64 {
        let before = &self.state.board;
        let is_about_to_heal =
            self.setup.rules.wounds_heal && self.state.step == Step::Plays(Timing::Wounded);
        let wound = if is_about_to_heal { 0.0 } else { 1.0 };
        let harm = |board: &Board, fighter: Fighter| match (
            board.standing & fighter.bit(),
            board.wounded & fighter.bit(),
        ) {
            (0, _) => 1.0 + KNOCKOUT,
            (_, 0) => 0.0,
            _ => wound,
        };
        let changed = Fighter::each((before.standing ^ after.standing) | (before.wounded ^ after.wounded));
        let wounds = changed.map(|fighter| {
            self.toward_me(
                fighter.seat(),
                (harm(before, fighter) - harm(after, fighter)) * self.first_wound(fighter),
            )
        });
        wounds.sum::<f64>() + f64::from(after.lead(self.seat) - before.lead(self.seat)) * self.morale_point()
    }

    /// The worth of changes in the chances of some rolls.
    fn of_rolls(&self, pairs: impl Fn(Seat) -> Pairs, change: impl Fn(Roll) -> f64) -> f64 {
        let board = &self.state.board;
        let mut worth = 0.0;
        for seat in Seat::BOTH {
            for roll in Roll::each(seat, pairs(seat)) {
                let change = change(roll);
                if change != 0.0 {
                    let wound = self.first_wound(roll.target)
                        * if board.wounded & roll.target.bit() == 0 { 1.0 } else { KNOCKOUT };
                    let morale = f64::from(board.morale[roll.roller.number()]) * self.morale_point();
                    worth += self.toward_me(seat, change * (wound + morale).max(0.0));
                }
            }
        }
        worth
    }

    /// Before the declarations, every roll counts by its chance of being made if targets were drawn by lot.
    fn of_undeclared_rolls(&self, before: &Board, after: &Board) -> f64 {
        let rules = &self.setup.rules;
        let one_in = |seat: Seat| 1.0 / f64::from(after.standing_of(seat).count_ones());
        let change = |roll: Roll| {
            let (names, is_named) = (one_in(roll.target.seat()), one_in(roll.roller.seat()));
            let is_made = if rules.one_way { names } else { names + is_named - names * is_named };
            is_made * (after.odds(rules, roll) - before.odds(rules, roll))
        };
        self.of_rolls(|_| before.standing_pairs() & after.standing_pairs(), change)
    }

    fn of_this_turn(&self, after: &State) -> f64 {
        let (setup, before) = (self.setup, self.state);
        let declared = |seat| before.rolls(setup, seat) & after.rolls(setup, seat);
        match before.step {
            _ if before.board.stats == after.board.stats => 0.0,
            Step::Plays(Timing::Preparation) => self.of_undeclared_rolls(&before.board, &after.board),
            Step::Plays(Timing::Declared) => self.of_rolls(declared, |roll| {
                after.board.odds(&setup.rules, roll) - before.board.odds(&setup.rules, roll)
            }),
            Step::Plays(Timing::Rolled) => self.of_rolls(declared, |roll| {
                after.odds_as_rolled(setup, roll) - before.odds_as_rolled(setup, roll)
            }),
            _ => 0.0,
        }
    }

    fn of_later_turns(&self, after: &State) -> f64 {
        if Seat::BOTH.iter().all(|&seat| after.holdings[seat].passives == self.state.holdings[seat].passives)
        {
            return 0.0;
        }
        let turns = (1..).zip(LATER_TURNS).map(|(ends, weight)| {
            let [before, after] = [self.state, after]
                .map(|state| state.board.with_stats(state.lasting_stats(self.setup, ends)));
            if before.stats == after.stats { 0.0 } else { weight * self.of_undeclared_rolls(&before, &after) }
        });
        turns.sum()
    }
}
