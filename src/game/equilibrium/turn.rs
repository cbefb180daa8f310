//! The rules of a turn, step by step. Playing cards and abilities is in `plays.rs`.

use std::convert::Infallible;
use std::hash::{Hash, Hasher};

use super::board::{Board, Fighter, Fighters, Pairs, Roll, TEAM, bits, team_of};
use super::cards::Timing;
use super::effect::Stat;
use super::plays::{ABILITIES, Holding, Play, Stack};
use super::setup::Setup;
use super::{Equilibrium, HOLD, decision, event};
use crate::game::{Flow, Halt, MoveSet, Outcome, Seat, Table, View, Watcher};

#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    pub board: Board,
    pub holdings: [Holding; 2],
    pub stack: Stack,
    pub turn: u32,
    /// Whose turn it is.
    pub owner: Seat,
    pub step: Step,
    /// Who has still to make plays in this step, the next first.
    pub queue: [Option<Seat>; 2],
    pub yet_to_declare: Fighters,
    /// Only in a state that side b imagines, where side a's declarations are yet to be made.
    b_declares_first: bool,
    /// The pairs that each side has named.
    pub named: [Pairs; 2],
    /// The Initial Roll, where [`Setup::dice_are_seen`]: each Combatant's dice, and each roll's hits.
    open_dice: [u16; 2 * TEAM],
    open_hits: [[u16; TEAM * TEAM]; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Step {
    #[default]
    Reset,
    BeginDeclaring,
    Declare,
    InitialRoll,
    Resolution,
    End,
    /// Preparation, or a window.
    Plays(Timing),
}

#[derive(Clone, Copy)]
pub enum Happening {
    Turn,
    InitialRoll(Roll),
    /// `luck` is the draw that settled the roll.
    Rolled {
        roll: Roll,
        luck: f64,
        success: bool,
    },
    /// All rolls are made; the board is as it was before them.
    Resolution(Board),
    Resolved {
        play: Play,
        before: Board,
    },
    Countered {
        play: Play,
        by: Play,
    },
    Expired(Seat, usize),
    Won(Seat, usize),
}

impl State {
    /// The steps stand in a row, not in a `match`, so that each falls through to the next without a jump.
    #[inline(always)]
    pub fn play(&mut self, setup: &Setup, table: &mut impl Table<Equilibrium>) -> Flow<Infallible> {
        loop {
            if self.step == Step::Reset {
                self.reset(setup, table);
            }
            if self.step == Step::BeginDeclaring {
                (self.named, self.yet_to_declare) = ([0; 2], self.board.standing);
                self.step = Step::Declare;
            }
            if self.step == Step::Declare {
                self.declare(setup, table)?;
            }
            if self.step == Step::InitialRoll {
                self.initial_roll(setup, table);
            }
            if self.step == Step::Resolution {
                self.resolution(setup, table)?;
            }
            if self.step == Step::End {
                self.end(setup, table)?;
            }
            if let Step::Plays(timing) = self.step {
                self.make_plays(setup, table, timing)?;
                self.step = step_after(timing);
            }
        }
    }

    /// Lets those of `seats` play who hold something for this time, or else moves on.
    #[inline(always)]
    fn open(&mut self, setup: &Setup, timing: Timing, seats: impl FnOnce(&Self) -> [Option<Seat>; 2]) {
        self.step = step_after(timing);
        if setup.has_plays {
            let holds_a_play = |seat: &Seat| self.holdings[*seat].waiting_for(timing) != 0;
            let mut able = seats(self).into_iter().flatten().filter(holds_a_play);
            self.queue = [able.next(), able.next()];
            if self.queue[0].is_some() {
                self.step = Step::Plays(timing);
            }
        }
    }

    #[inline(always)]
    fn window_order(&self, opens_for: impl Fn(Seat) -> bool) -> [Option<Seat>; 2] {
        [self.owner.other(), self.owner].map(|seat| opens_for(seat).then_some(seat))
    }

    #[inline(always)]
    fn open_in_battle(&mut self, setup: &Setup, timing: Timing) {
        self.open(setup, timing, |state| state.window_order(|_| state.battles() != 0));
    }

    #[inline(always)]
    fn reset(&mut self, setup: &Setup, table: &mut impl Table<Equilibrium>) {
        self.turn += 1;
        if setup.rules.wounds_heal {
            self.board.wounded = 0;
        }
        if setup.has_plays {
            self.board.stats = self.lasting_stats(setup, 0);
            self.holdings.iter_mut().for_each(|holding| holding.unspent |= ABILITIES);
        }
        table.see(setup, self, Happening::Turn);
        let both = setup.rules.both_prepare;
        self.open(setup, Timing::Preparation, |state| {
            [Some(state.owner), both.then_some(state.owner.other())]
        });
    }

    /// Side b chooses after side a, but no fact and no imagined state shows it what a chose.
    #[inline(always)]
    fn declare(&mut self, setup: &Setup, table: &mut impl Table<Equilibrium>) -> Flow {
        loop {
            if !self.b_declares_first {
                self.declare_for(Seat::A, setup, table)?;
            }
            self.declare_for(Seat::B, setup, table)?;
            if !std::mem::take(&mut self.b_declares_first) {
                break;
            }
        }
        self.open_in_battle(setup, Timing::Declared);
        Ok(())
    }

    #[inline(always)]
    fn declare_for(&mut self, seat: Seat, setup: &Setup, table: &mut impl Table<Equilibrium>) -> Flow {
        let enemies = self.board.standing_of(seat.other()) >> (seat.other() as usize * TEAM);
        let legal = u128::only(HOLD) | u128::of_index(1, enemies);
        while self.yet_to_declare & team_of(seat) != 0 {
            let choice = table.ask(View::new(setup, self, seat, decision::DECLARE, legal))?;
            let roll =
                Roll { roller: self.chooser(seat), target: Fighter::new(seat.other(), choice.group()) };
            self.named[seat] |= Pairs::from(choice != HOLD) << roll.pair();
            self.yet_to_declare ^= roll.roller.bit();
        }
        Ok(())
    }

    /// The Combatant of `seat` that declares next.
    #[inline(always)]
    pub fn chooser(&self, seat: Seat) -> Fighter {
        Fighter::new(seat, Fighter::first_of(self.yet_to_declare & team_of(seat)).place())
    }

    /// Takes back the sealed declarations of `seat`'s opponent, who then makes them again after `seat`.
    pub fn unseal(&mut self, seat: Seat) {
        if self.step == Step::Declare {
            self.named[seat.other()] = 0;
            self.yet_to_declare |= self.board.standing_of(seat.other());
            self.b_declares_first = seat == Seat::B;
        }
    }

    #[inline(always)]
    pub fn battles(&self) -> Pairs {
        (self.named[Seat::A] | self.named[Seat::B]) & self.board.standing_pairs()
    }

    /// The battles in which `seat` rolls.
    #[inline(always)]
    pub fn rolls(&self, setup: &Setup, seat: Seat) -> Pairs {
        self.battles() & if setup.rules.one_way { self.named[seat] } else { Pairs::MAX }
    }

    #[inline(always)]
    fn initial_roll(&mut self, setup: &Setup, table: &mut impl Table<Equilibrium>) {
        for seat in Seat::BOTH {
            table.count(seat, event::ROLL, self.rolls(setup, seat).count_ones().into());
        }
        table.rng().note_say(setup.rules.dice.are_random() & (self.battles() != 0));
        if setup.dice_are_seen {
            self.open_hits = Default::default();
            for roll in Seat::BOTH.map(|seat| Roll::each(seat, self.rolls(setup, seat))).into_iter().flatten()
            {
                let dice = self.board.stat(roll.roller, Stat::Attack);
                self.open_dice[roll.roller.number()] = dice as u16;
                self.open_hits[roll.roller.seat()][roll.pair()] =
                    setup.rules.dice.hits(dice, table.rng().unit()) as u16;
                table.see(setup, self, Happening::InitialRoll(roll));
            }
        }
        self.open_in_battle(setup, Timing::Rolled);
    }

    /// A roll's dice, the hits that are showing, and how many dice are still to be thrown.
    #[inline(always)]
    pub fn dice_of(&self, setup: &Setup, roll: Roll) -> (i32, i32, i32) {
        let rerolls = self.board.stat(roll.roller, Stat::Rerolls);
        if setup.dice_are_seen {
            let showing = self.open_hits[roll.roller.seat()][roll.pair()];
            (self.open_dice[roll.roller.number()].into(), showing.into(), rerolls)
        } else {
            let dice = self.board.stat(roll.roller, Stat::Attack);
            (dice, 0, dice + rerolls)
        }
    }

    /// The exact chance that a roll succeeds, once the Initial Roll step has passed.
    #[inline(always)]
    pub fn odds_as_rolled(&self, setup: &Setup, roll: Roll) -> f64 {
        let ((dice, showing, to_throw), needed) =
            (self.dice_of(setup, roll), self.board.hits_needed(&setup.rules, roll));
        setup.rules.dice.at_least(if needed > dice { 0 } else { to_throw }, needed - showing)
    }

    #[inline(always)]
    fn resolution(&mut self, setup: &Setup, table: &mut impl Table<Equilibrium>) -> Flow {
        let before = self.board;
        let (mut hit_once, mut hit_twice) = (0, 0);
        for seat in Seat::BOTH {
            let (mut successes, mut points) = (0, 0);
            for roll in Roll::each(seat, self.rolls(setup, seat)) {
                let luck = table.rng().unit();
                let success = luck < self.odds_as_rolled(setup, roll);
                table.see(setup, self, Happening::Rolled { roll, luck, success });
                let hit = roll.target.bit() * u8::from(success);
                hit_twice |= hit_once & hit;
                hit_once |= hit;
                successes += u64::from(success);
                points += self.board.morale[roll.roller.number()] * i32::from(success);
            }
            table.count(seat, event::WOUND, successes);
            self.board.score(seat, points);
        }
        let knocked_out = self.board.wound(hit_once) | self.board.wound(hit_twice);
        for seat in Seat::BOTH {
            table.count(seat, event::KNOCKOUT, (knocked_out & team_of(seat.other())).count_ones().into());
        }
        table.see(setup, self, Happening::Resolution(before));
        self.check_for_a_win(setup, table)?;
        self.open(setup, Timing::Wounded, |state| state.window_order(|seat| hit_once & team_of(seat) != 0));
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
    fn end(&mut self, setup: &Setup, table: &mut impl Table<Equilibrium>) -> Flow {
        if setup.has_plays {
            for seat in Seat::BOTH {
                for slot in bits(self.holdings[seat].age_passives()) {
                    table.see(setup, self, Happening::Expired(seat, slot));
                }
            }
        }
        if self.turn >= setup.rules.max_turns {
            return Err(Halt::Over(Outcome::Unfinished));
        }
        (self.owner, self.step) = (self.owner.other(), Step::Reset);
        Ok(())
    }

    /// Nobody who stands can wound, and nothing is left to play that might change that.
    pub fn is_hopeless(&self, setup: &Setup) -> bool {
        let can_wound = |seat| {
            Roll::each(seat, self.board.standing_pairs())
                .any(|roll| self.board.odds(&setup.rules, roll) > 0.0)
        };
        let has_ability = |holding: &Holding| holding.timed.iter().any(|slots| slots & ABILITIES != 0);
        let may_play =
            |holding: &Holding| holding.hand_size() > 0 || holding.passives != 0 || has_ability(holding);
        // Stats as changed for this turn only would say nothing about the next.
        let is_as_printed = || !setup.has_plays || self.board.stats == self.lasting_stats(setup, 0);
        self.board.outcome(&setup.rules).is_none()
            && !Seat::BOTH.into_iter().any(can_wound)
            && !self.holdings.iter().any(may_play)
            && is_as_printed()
    }

    pub fn hash_sight(&self, seat: Seat, hasher: &mut impl Hasher) {
        let (mine, theirs) = (&self.holdings[seat], &self.holdings[seat.other()]);
        (self.board, self.turn, self.step, self.stack.plays(), mine.cards, mine.unspent).hash(hasher);
        (
            theirs.unspent & ABILITIES,
            theirs.hand_size(),
            self.yet_to_declare & team_of(seat),
            self.named[seat],
        )
            .hash(hasher);
        if self.step != Step::Declare {
            self.named[seat.other()].hash(hasher);
        }
        if self.step == Step::Plays(Timing::Rolled) {
            self.open_hits.hash(hasher);
        }
    }
}

#[inline(always)]
fn step_after(timing: Timing) -> Step {
    match timing {
        Timing::Preparation => Step::BeginDeclaring,
        Timing::Declared => Step::InitialRoll,
        Timing::Rolled => Step::Resolution,
        Timing::Wounded | Timing::Advantage => Step::End,
    }
}
