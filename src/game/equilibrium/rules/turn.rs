//! The turn loop, which follows "A turn" in `docs/equilibrium.md` step by step and asks the host for each
//! decision. The dice are in `rolls.rs`, the windows in `windows.rs`, and cards and abilities in `plays.rs`.

use std::convert::Infallible;

use super::mechanics::Mechanics;
use super::setup::Setup;
use super::state::{Event, State, Step};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::table::sets::{Battles, Fighter, Fighters, Roll};
use crate::game::equilibrium::{Equilibrium, HOLD, decision, event};
use crate::game::{Flow, Halt, Host, ManyMoves, MoveSet, Observer, Outcome, Seat, View};

impl State {
    /// Plays until the game ends or the host gives no answer. For a matchup without cards the loop is
    /// compiled with constant flags, so that the parts of the rules which can't apply cost nothing.
    #[inline(always)]
    pub fn play(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) -> Flow<Infallible> {
        if setup.has.cards {
            self.take_turns(setup, &setup.has, host)
        } else {
            self.take_turns(setup, &Mechanics::default(), host)
        }
    }

    /// The turn loop. The steps are consecutive `if`s and not a `match`, so that each falls through to the
    /// next without a jump.
    #[inline(always)]
    fn take_turns(
        &mut self,
        setup: &Setup,
        has: &Mechanics,
        host: &mut impl Host<Equilibrium>,
    ) -> Flow<Infallible> {
        loop {
            if self.step == Step::Reset {
                self.reset(setup, has, host);
                if has.delays {
                    self.apply_due_clauses(setup, host)?;
                }
                self.open_start(has);
            }
            if self.step == Step::Preparation {
                self.open_preparation(setup, has);
            }
            if self.step == Step::BeginDeclaring {
                self.yet_to_declare = self.board.standing;
                self.revived = Fighters::NONE;
                self.step = Step::Declare;
            }
            if self.step == Step::Declare {
                self.declare(setup, has, host)?;
                self.open_in_battle(has, Timing::Declared);
            }
            if self.step == Step::InitialRoll {
                self.initial_roll(setup, has, host);
                self.open_in_battle(has, Timing::Rolled);
            }
            if has.rerolled_window && self.step == Step::Reroll {
                self.reroll(setup, host);
                self.open_in_battle(has, Timing::Rerolled);
            }
            if self.step == Step::Resolution {
                let wounded = self.resolution(setup, has, host);
                self.check_for_a_win(setup, host)?;
                self.open_window(has, Timing::Wounded, |seat| !wounded.of(seat).is_empty());
            }
            while has.late_windows
                && let Step::Before(timing) = self.step
            {
                self.open_late_window(has, timing);
            }
            if self.step == Step::End {
                self.end(setup, has, host)?;
            }
            if has.plays
                && let Step::Plays(timing) = self.step
            {
                self.make_plays(setup, host, timing)?;
                self.close_window(has, timing);
            }
        }
    }

    /// The Reset step: begins a new turn, ends the changes that have run out, and readies the abilities.
    #[inline(always)]
    pub fn reset(&mut self, setup: &Setup, has: &Mechanics, watcher: &mut impl Observer<Equilibrium>) {
        self.turn += 1;
        self.named = [Battles::NONE; 2];
        if setup.rules.wounds_heal {
            self.board.heal_everyone();
        }
        if has.plays {
            let turn = self.turn;
            self.lasting.end_where(&mut self.board, |change| change.last_turn < turn);
            for holding in &mut self.holdings {
                holding.ready_abilities();
            }
            self.silenced = [false; 2];
        }
        watcher.observe(setup, self, Event::Turn);
    }

    /// The Declare step. Seat b chooses after seat a, but no fact and no determinized state shows it a's
    /// choices.
    #[inline(always)]
    fn declare(&mut self, setup: &Setup, has: &Mechanics, host: &mut impl Host<Equilibrium>) -> Flow {
        // There is one pass, except in a state that seat b has determinized. There b finishes first, and a second
        // pass asks a.
        loop {
            if !self.b_declares_first {
                self.declare_for(Seat::A, setup, has, host)?;
            }
            self.declare_for(Seat::B, setup, has, host)?;
            if !std::mem::take(&mut self.b_declares_first) {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn declare_for(
        &mut self,
        seat: Seat,
        setup: &Setup,
        has: &Mechanics,
        host: &mut impl Host<Equilibrium>,
    ) -> Flow {
        let enemies =
            if has.cards { self.effective_board(setup).nameable_by(seat) } else { self.board.standing };
        let legal = ManyMoves::only(HOLD) | ManyMoves::of_index(1, enemies.places(seat.other()));
        while !self.yet_to_declare.of(seat).is_empty() {
            let roller = self.chooser(seat);
            let rest = self.yet_to_declare.without_first_of(seat);
            let choice = host.ask(View::new(setup, self, seat, decision::DECLARE, legal))?;
            let roll = Roll { roller, target: Fighter::new(seat.other(), choice.group()) };
            self.yet_to_declare = rest;
            if choice != HOLD {
                self.named[seat] |= Battles::only(roll.battle());
            }
        }
        Ok(())
    }

    /// The End step: removes the passive cards that have run out, and stops the game at the turn limit.
    #[inline(always)]
    fn end(&mut self, setup: &Setup, has: &Mechanics, host: &mut impl Host<Equilibrium>) -> Flow {
        while has.cards
            && let Some(passive) = self.lasting.pop_expired_passive(self.turn)
        {
            host.observe(setup, self, Event::Expired { seat: passive.seat, card: passive.card });
        }
        if self.turn >= setup.rules.max_turns {
            return Err(Halt::Over(Outcome::Unfinished));
        }
        self.owner = self.owner.other();
        self.step = Step::Reset;
        Ok(())
    }

    /// Stops the game if a side has won, and counts how it won.
    #[inline(always)]
    pub fn check_for_a_win(&self, setup: &Setup, watcher: &mut impl Observer<Equilibrium>) -> Flow {
        let Some(outcome) = self.board.outcome(&setup.rules) else { return Ok(()) };
        if outcome != Outcome::Draw {
            let winner = Seat::A.other_if(outcome == Outcome::win_for(Seat::B));
            let how = if self.board.lead(winner) >= setup.rules.goal {
                event::WIN_MORALE
            } else {
                event::WIN_KNOCKOUT
            };
            watcher.count(winner, how, 1);
            watcher.observe(setup, self, Event::Won(winner, how));
        }
        Err(Halt::Over(outcome))
    }
}
