//! "A turn" of `docs/equilibrium.md`, step by step. The dice are in `rolls.rs`, who may play when in
//! `windows.rs`, and cards and abilities in `plays.rs`.
//!
//! `PLAIN` is [`Setup::is_plain`], known as the code is compiled so that what can't happen costs nothing.

use std::convert::Infallible;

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
                if !PLAIN && setup.has.delays {
                    self.apply_the_clauses_due(setup, host)?;
                }
                self.open_start::<PLAIN>(setup);
            }
            if self.step == Step::Preparation {
                self.open_preparation::<PLAIN>(setup);
            }
            if self.step == Step::BeginDeclaring {
                (self.yet_to_declare, self.revived) = (self.board.standing, Fighters::NONE);
                self.step = Step::Declare;
            }
            if self.step == Step::Declare {
                self.declare::<PLAIN>(setup, host)?;
                self.open_in_battle::<PLAIN>(setup, Timing::Declared);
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
                self.close_window(setup, timing);
            }
        }
    }

    #[inline(always)]
    pub fn reset<const PLAIN: bool>(&mut self, setup: &Setup, watcher: &mut impl Watcher<Equilibrium>) {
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
        watcher.see(setup, self, Happening::Turn);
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
                return Ok(());
            }
        }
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
}
