//! The rules of a turn, step by step. The dice are in `rolls.rs`, and cards and abilities in `plays.rs`.
//!
//! `PLAIN` is [`Setup::is_plain`], known as the code is compiled so that what can't happen costs nothing.

use std::convert::Infallible;
use std::hint::select_unpredictable;

use super::setup::Setup;
use super::state::{Happening, State, Step};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::table::sets::{Battles, Fighter, Fighters, Roll};
use crate::game::equilibrium::{Equilibrium, HOLD, decision, event};
use crate::game::{Flow, Halt, Host, ManyMoves, MoveSet, Outcome, Seat, View, Watcher};

impl State {
    /// The steps stand in a row, not in a `match`, so that each falls through to the next without a jump.
    #[inline(always)]
    pub fn play<const PLAIN: bool>(
        &mut self,
        setup: &Setup,
        host: &mut impl Host<Equilibrium>,
    ) -> Flow<Infallible> {
        loop {
            if self.step == Step::Reset {
                self.reset::<PLAIN>(setup, host);
            }
            if self.step == Step::BeginDeclaring {
                (self.yet_to_declare, self.revived) = (self.board.standing, Fighters::NONE);
                self.step = Step::Declare;
            }
            if self.step == Step::Declare {
                self.declare::<PLAIN>(setup, host)?;
            }
            if self.step == Step::InitialRoll {
                self.initial_roll::<PLAIN>(setup, host);
                self.open_in_battle::<PLAIN>(setup, Timing::Rolled);
            }
            if !PLAIN && self.step == Step::Reroll {
                self.reroll(setup, host);
                self.open_in_battle::<PLAIN>(setup, Timing::Rerolled);
            }
            if self.step == Step::Resolution {
                let wounded = self.resolution::<PLAIN>(setup, host);
                self.last_wound_turn =
                    select_unpredictable(wounded.is_empty(), self.last_wound_turn, self.turn);
                self.check_for_a_win(setup, host)?;
                self.open_window::<PLAIN>(setup, Timing::Wounded, |seat| !wounded.of(seat).is_empty());
            }
            while !PLAIN && let Step::Before(timing) = self.step {
                self.open_late_window(setup, timing);
            }
            if self.step == Step::End {
                self.end::<PLAIN>(setup, host)?;
            }
            if !PLAIN && let Step::Plays(timing) = self.step {
                self.make_plays(setup, host, timing)?;
                self.step = step_after::<PLAIN>(setup, timing);
            }
        }
    }

    /// Lets the seats that are given play in turn, or moves on where none holds anything for this time.
    #[inline(always)]
    fn open<const PLAIN: bool>(&mut self, setup: &Setup, timing: Timing, [first, second]: [Option<Seat>; 2]) {
        self.step = step_after::<PLAIN>(setup, timing);
        if !PLAIN && setup.has.plays {
            let is_able = |seat: &Seat| !self.holdings[*seat].waiting_for(timing).is_empty();
            // Behind the first, the second stays whatever it holds, or the queue would tell of a hidden hand.
            self.queue = if first.is_some_and(|seat| is_able(&seat)) {
                [first, second]
            } else {
                [second.filter(is_able), None]
            };
            if self.queue[0].is_some() {
                self.step = Step::Plays(timing);
            }
        }
    }

    #[inline(always)]
    fn open_window<const PLAIN: bool>(
        &mut self,
        setup: &Setup,
        timing: Timing,
        opens_for: impl Fn(Seat) -> bool,
    ) {
        let in_order = [self.owner.other(), self.owner];
        self.open::<PLAIN>(setup, timing, in_order.map(|seat| opens_for(seat).then_some(seat)));
    }

    #[inline(always)]
    fn open_in_battle<const PLAIN: bool>(&mut self, setup: &Setup, timing: Timing) {
        let is_any_battle = !self.battles().is_empty();
        self.open_window::<PLAIN>(setup, timing, |_| is_any_battle);
    }

    fn open_late_window(&mut self, setup: &Setup, timing: Timing) {
        if timing == Timing::Fallen {
            self.aftermath.fell = std::mem::take(&mut self.fallen);
        }
        let cause = self.cause_of(timing);
        self.open_window::<false>(setup, timing, |seat| !cause.of(seat).is_empty());
    }

    /// The Combatants that a window is about.
    pub fn cause_of(&self, timing: Timing) -> Fighters {
        match timing {
            Timing::Scored => self.aftermath.scored,
            Timing::Dodged => self.aftermath.dodged,
            Timing::Fallen => self.aftermath.fell,
            _ => Fighters::ALL,
        }
    }

    #[inline(always)]
    fn reset<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) {
        self.turn += 1;
        self.named = [Battles::NONE; 2];
        if setup.rules.wounds_heal {
            self.board.heal_everyone();
        }
        if !PLAIN && setup.has.plays {
            let turn = self.turn;
            self.lasting.end(&mut self.board, |change| change.last_turn < turn);
            self.holdings.iter_mut().for_each(|holding| holding.ready_abilities());
            self.silenced = [false; 2];
        }
        host.see(setup, self, Happening::Turn);
        let other = setup.rules.both_prepare.then_some(self.owner.other());
        self.open::<PLAIN>(setup, Timing::Preparation, [Some(self.owner), other]);
    }

    /// Side b chooses after side a, but no fact and no imagined state shows it what a chose.
    #[inline(always)]
    fn declare<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) -> Flow {
        loop {
            if !self.b_declares_first {
                self.declare_for::<PLAIN>(Seat::A, setup, host)?;
            }
            self.declare_for::<PLAIN>(Seat::B, setup, host)?;
            if !std::mem::take(&mut self.b_declares_first) {
                break;
            }
        }
        self.open_in_battle::<PLAIN>(setup, Timing::Declared);
        Ok(())
    }

    #[inline(always)]
    fn declare_for<const PLAIN: bool>(
        &mut self,
        seat: Seat,
        setup: &Setup,
        host: &mut impl Host<Equilibrium>,
    ) -> Flow {
        let enemies = if PLAIN { self.board.standing } else { self.outlook(setup).nameable_by(seat) };
        let legal = ManyMoves::only(HOLD) | ManyMoves::of_index(1, enemies.places(seat.other()));
        while !self.yet_to_declare.of(seat).is_empty() {
            let roller = self.chooser(seat);
            let rest = self.yet_to_declare.without_first_of(seat);
            let choice = host.ask(View::new(Equilibrium, setup, self, seat, decision::DECLARE, legal))?;
            let roll = Roll { roller, target: Fighter::new(seat.other(), choice.group()) };
            self.yet_to_declare = rest;
            if choice != HOLD {
                self.named[seat] |= Battles::only(roll.battle());
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn check_for_a_win(&self, setup: &Setup, watcher: &mut impl Watcher<Equilibrium>) -> Flow {
        let Some(outcome) = self.board.outcome(&setup.rules) else { return Ok(()) };
        if outcome != Outcome::Draw {
            let winner = Seat::A.or_other(outcome == Outcome::BWins);
            let how = if self.board.lead(winner) >= setup.rules.goal {
                event::WIN_MORALE
            } else {
                event::WIN_KNOCKOUT
            };
            watcher.count(winner, how, 1);
            watcher.see(setup, self, Happening::Won(winner, how));
        }
        Err(Halt::Over(outcome))
    }

    #[inline(always)]
    fn end<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) -> Flow {
        while !PLAIN && let Some(passive) = self.lasting.next_to_leave(self.turn) {
            host.see(setup, self, Happening::Expired { seat: passive.seat, card: passive.card });
        }
        if self.turn >= setup.rules.max_turns {
            return Err(Halt::Over(Outcome::Unfinished));
        }
        (self.owner, self.step) = (self.owner.other(), Step::Reset);
        Ok(())
    }
}

fn step_after<const PLAIN: bool>(setup: &Setup, timing: Timing) -> Step {
    match timing {
        Timing::Preparation => Step::BeginDeclaring,
        Timing::Declared => Step::InitialRoll,
        Timing::Rolled if !PLAIN && setup.has.rerolled_window => Step::Reroll,
        Timing::Rolled | Timing::Rerolled => Step::Resolution,
        Timing::Wounded if !PLAIN && setup.has.late_windows => Step::Before(Timing::Scored),
        Timing::Scored => Step::Before(Timing::Dodged),
        Timing::Dodged => Step::Before(Timing::Fallen),
        Timing::Fallen => Step::Before(Timing::End),
        Timing::Wounded | Timing::End | Timing::Advantage | Timing::Always => Step::End,
    }
}
