//! The rules of a turn, step by step. Playing cards and abilities is in `plays.rs`.

use std::convert::Infallible;
use std::hint::select_unpredictable;

use super::board::{Board, Fighter, Fighters, Pairs, Roll, TEAM, bits, team_of};
use super::cards::Timing;
use super::dice::Luck;
use super::effect::Stat;
use super::plays::{ABILITIES, Holding, Play, Stack};
use super::setup::Setup;
use super::{Equilibrium, HOLD, decision, event};
use crate::game::{Flow, Halt, Host, ManyMoves, MoveSet, Outcome, Seat, View, Watcher};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    pub fn started_by(&self, owner: Seat) -> Self {
        Self { owner, ..*self }
    }

    /// The steps stand in a row, not in a `match`, so that each falls through to the next without a jump.
    /// `PLAIN` is [`Setup::is_plain`], known as the code is compiled so that what can't happen costs nothing.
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
                (self.named, self.yet_to_declare) = ([0; 2], self.board.standing);
                self.step = Step::Declare;
            }
            if self.step == Step::Declare {
                self.declare::<PLAIN>(setup, host)?;
            }
            if self.step == Step::InitialRoll {
                self.initial_roll::<PLAIN>(setup, host);
            }
            if self.step == Step::Resolution {
                self.resolution::<PLAIN>(setup, host)?;
            }
            if self.step == Step::End {
                self.end::<PLAIN>(setup, host)?;
            }
            if !PLAIN && let Step::Plays(timing) = self.step {
                self.make_plays(setup, host, timing)?;
                self.step = step_after(timing);
            }
        }
    }

    /// Lets `seats` play, or moves on where none holds anything for this time.
    #[inline(always)]
    fn open<const PLAIN: bool>(
        &mut self,
        setup: &Setup,
        timing: Timing,
        seats: impl FnOnce(&Self) -> [Option<Seat>; 2],
    ) {
        self.step = step_after(timing);
        if !PLAIN && setup.has_plays {
            // The second stays whatever it holds, or the queue would tell the first of a hidden hand.
            let holds_nothing = |seat: &Seat| self.holdings[*seat].waiting_for(timing) == 0;
            let mut able = seats(self).into_iter().flatten().skip_while(holds_nothing);
            self.queue = [able.next(), able.next()];
            if self.queue[0].is_some() {
                self.step = Step::Plays(timing);
            }
        }
    }

    fn window_order(&self, opens_for: impl Fn(Seat) -> bool) -> [Option<Seat>; 2] {
        [self.owner.other(), self.owner].map(|seat| opens_for(seat).then_some(seat))
    }

    #[inline(always)]
    fn open_in_battle<const PLAIN: bool>(&mut self, setup: &Setup, timing: Timing) {
        self.open::<PLAIN>(setup, timing, |state| state.window_order(|_| state.battles() != 0));
    }

    #[inline(always)]
    fn reset<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) {
        self.turn += 1;
        if setup.rules.wounds_heal {
            self.board.wounded = 0;
        }
        if !PLAIN && setup.has_plays {
            self.board.stats = self.lasting_stats(setup, 0);
            self.holdings.iter_mut().for_each(|holding| holding.unspent |= ABILITIES);
        }
        host.see(setup, self, Happening::Turn);
        let both = setup.rules.both_prepare;
        self.open::<PLAIN>(setup, Timing::Preparation, |state| {
            [Some(state.owner), both.then_some(state.owner.other())]
        });
    }

    /// Side b chooses after side a, but no fact and no imagined state shows it what a chose.
    #[inline(always)]
    fn declare<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) -> Flow {
        loop {
            if !self.b_declares_first {
                self.declare_for(Seat::A, setup, host)?;
            }
            self.declare_for(Seat::B, setup, host)?;
            if !std::mem::take(&mut self.b_declares_first) {
                break;
            }
        }
        self.open_in_battle::<PLAIN>(setup, Timing::Declared);
        Ok(())
    }

    #[inline(always)]
    fn declare_for(&mut self, seat: Seat, setup: &Setup, host: &mut impl Host<Equilibrium>) -> Flow {
        let enemies = self.board.standing_of(seat.other()) >> (seat.other() as usize * TEAM);
        let legal = ManyMoves::only(HOLD) | ManyMoves::of_index(1, enemies);
        for roller in Fighter::each(self.yet_to_declare & team_of(seat)) {
            let roller = Fighter::new(seat, roller.place());
            let choice = host.ask(View::new(setup, self, seat, decision::DECLARE, legal))?;
            let roll = Roll { roller, target: Fighter::new(seat.other(), choice.group()) };
            self.named[seat] |= Pairs::from(choice != HOLD) << roll.pair();
            self.yet_to_declare ^= roller.bit();
        }
        Ok(())
    }

    /// The Combatant of `seat` that declares next.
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

    pub fn battles(&self) -> Pairs {
        (self.named[Seat::A] | self.named[Seat::B]) & self.board.standing_pairs()
    }

    /// The battles in which `seat` rolls.
    pub fn rolls(&self, setup: &Setup, seat: Seat) -> Pairs {
        self.battles() & if setup.rules.one_way { self.named[seat] } else { Pairs::MAX }
    }

    #[inline(always)]
    fn initial_roll<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) {
        let rolls = [self.rolls(setup, Seat::A), self.rolls(setup, Seat::B)];
        host.count(Seat::A, event::ROLL, rolls[Seat::A].count_ones().into());
        host.count(Seat::B, event::ROLL, rolls[Seat::B].count_ones().into());
        host.rng().note_chance(setup.rules.dice.are_random() & (rolls != [0; 2]));
        if !PLAIN && setup.dice_are_seen {
            self.open_hits = Default::default();
            for roll in Seat::BOTH.map(|seat| Roll::each(seat, rolls[seat])).into_iter().flatten() {
                let dice = self.board.stat(roll.roller, Stat::Attack);
                self.open_dice[roll.roller.number()] = dice as u16;
                self.open_hits[roll.roller.seat()][roll.pair()] =
                    setup.rules.dice.hits(dice, host.rng().unit()) as u16;
                host.see(setup, self, Happening::InitialRoll(roll));
            }
        }
        self.open_in_battle::<PLAIN>(setup, Timing::Rolled);
    }

    /// A roll's dice, the hits that are showing, and how many dice are still to be thrown.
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
    pub fn odds_as_rolled(&self, setup: &Setup, roll: Roll) -> f64 {
        let ((dice, showing, to_throw), needed) =
            (self.dice_of(setup, roll), self.board.hits_needed(&setup.rules, roll));
        setup.rules.dice.at_least(if needed > dice { 0 } else { to_throw }, needed - showing)
    }

    #[inline(always)]
    fn resolution<const PLAIN: bool>(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>) -> Flow {
        let before = self.board;
        let rolls = [self.rolls(setup, Seat::A), self.rolls(setup, Seat::B)];
        let (mut hit_once, mut hit_twice, mut successes, mut points) = (0, 0, [0; 2], [0; 2]);
        for pair in bits(self.battles().into()) {
            // One draw serves both rolls of a battle.
            let draw = host.rng().bits();
            for (seat, luck) in [(Seat::A, Luck(draw as u32)), (Seat::B, Luck((draw >> 32) as u32))] {
                let (roll, is_made) = (Roll::in_pair(seat, pair), rolls[seat] >> pair & 1 == 1);
                let bar = if PLAIN {
                    setup.plain_bar(seat, pair)
                } else {
                    Luck::bar(self.odds_as_rolled(setup, roll))
                };
                let success = is_made & luck.clears(bar);
                if is_made {
                    host.see(setup, self, Happening::Rolled { roll, luck: luck.as_fraction(), success });
                }
                let hit = select_unpredictable(success, roll.target.bit(), 0);
                hit_twice |= hit_once & hit;
                hit_once |= hit;
                successes[seat] += u64::from(success);
                points[seat] += select_unpredictable(success, self.board.morale[roll.roller.number()], 0);
            }
        }
        let knocked_out = self.board.wound(hit_once) | self.board.wound(hit_twice);
        for seat in Seat::BOTH {
            self.board.score(seat, points[seat]);
            host.count(seat, event::WOUND, successes[seat]);
            host.count(seat, event::KNOCKOUT, (knocked_out & team_of(seat.other())).count_ones().into());
        }
        host.see(setup, self, Happening::Resolution(before));
        self.check_for_a_win(setup, host)?;
        self.open::<PLAIN>(setup, Timing::Wounded, |state| {
            state.window_order(|seat| hit_once & team_of(seat) != 0)
        });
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
        if !PLAIN && setup.has_plays {
            for seat in Seat::BOTH {
                for slot in bits(self.holdings[seat].age_passives()) {
                    host.see(setup, self, Happening::Expired(seat, slot));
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
}

fn step_after(timing: Timing) -> Step {
    match timing {
        Timing::Preparation => Step::BeginDeclaring,
        Timing::Declared => Step::InitialRoll,
        Timing::Rolled => Step::Resolution,
        Timing::Wounded | Timing::Advantage => Step::End,
    }
}
