//! The rules of a conflict, step by step.

use std::convert::Infallible;

use super::cards::{ATTACK_SUITS, CardSet, Fighter, HEARTS};
use super::setup::{Rules, Setup};
use super::{Amber, decision, event, word};
use crate::game::{Flow, Halt, Move, MoveSet, Outcome, Seat, Table, View};

#[derive(Clone, Copy, Debug, Hash)]
pub struct Conflict {
    pub fighters: [Fighter; 2],
    /// The cards that the range allows an attack with.
    reach: CardSet,
    pub round: u32,
    calls_left: [u32; 2],
    /// The latest attack's rank.
    pub attack: u8,
    /// The current range's suit.
    pub range: u8,
    opening: u8,
    /// Who has the initiative.
    pub holder: Seat,
    step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Open,
    Attack,
    Defend,
    Forfeit,
    Pause,
    Veto,
    HolderResumes,
    OpponentResumes,
}

#[derive(Clone, Copy)]
pub enum Happening {
    CannotOpen(Seat),
    Round,
    NoAnswer(Seat),
    /// The defender's event.
    Result(Seat, usize),
    Flipped {
        seat: Seat,
        heart: usize,
        wound: usize,
    },
    Unpaid {
        seat: Seat,
        wound: usize,
    },
    Paused,
}

impl Conflict {
    #[inline(always)]
    pub fn new(fighters: [Fighter; 2], starter: Seat, opening: usize, calls: u32) -> Self {
        Self {
            fighters,
            reach: CardSet::of_group(opening),
            round: 0,
            calls_left: [calls; 2],
            attack: 0,
            range: opening as u8,
            opening: opening as u8,
            holder: starter,
            step: Step::Open,
        }
    }

    /// The steps stand in a row, not in a `match`, so that each falls through to the next without a jump.
    #[inline(always)]
    pub fn play(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow<Infallible> {
        if self.step == Step::Open {
            self.open(setup, table)?;
        }
        loop {
            if self.step == Step::Attack {
                self.attack(setup, table)?;
            }
            if self.step == Step::Defend {
                self.defend(setup, table)?;
            }
            if self.step == Step::Forfeit {
                self.forfeit(setup, table)?;
            }
            if self.step == Step::Pause {
                self.call_or_press(setup, table)?;
            }
            if self.step == Step::Veto {
                self.veto_or_pause(setup, table)?;
            }
            while matches!(self.step, Step::HolderResumes | Step::OpponentResumes) {
                self.resume(setup, table)?;
            }
        }
    }

    #[inline(always)]
    pub fn is_deadlocked(&self, rules: &Rules) -> bool {
        let [a, b] = &self.fighters;
        let level =
            |so_far: bool, suit: usize| so_far & (a.owned_piles[suit].count() == b.owned_piles[suit].count());
        (0..ATTACK_SUITS).fold(!rules.unpaid_wound_is_fatal && !rules.may_decline, level)
    }

    #[inline(always)]
    fn attacks(&self, seat: Seat) -> CardSet {
        self.fighters[seat].ready & self.reach
    }

    #[inline(always)]
    fn open(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        for seat in [self.holder, self.holder.other()] {
            if !self.attacks(seat).is_empty() {
                (self.holder, self.step) = (seat, Step::Attack);
                return Ok(());
            }
            table.see(setup, self, Happening::CannotOpen(seat));
        }
        Err(Halt::Over(Outcome::Draw))
    }

    #[inline(always)]
    fn attack(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        let attacker = self.holder;
        table.see(setup, self, Happening::Round);
        let card = table.ask(View::new(setup, self, attacker, decision::ATTACK, self.attacks(attacker)))?;
        table.count(attacker, event::ATTACK + card.group(), 1);
        self.fighters[attacker].play(card);
        self.round += 1;
        (self.attack, self.range) = (card.index() as u8, card.group() as u8);
        self.reach = setup.reach_after[card.group()];
        self.step = Step::Defend;
        Ok(())
    }

    #[inline(always)]
    fn defend(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        let defender = self.holder.other();
        let answers = self.fighters[defender].ready & CardSet::of_group(self.range.into());
        if answers.is_empty() {
            table.see(setup, self, Happening::NoAnswer(defender));
            return self.go_unanswered(setup, table);
        }
        let legal = answers | CardSet::only(word::DECLINE).when(setup.rules.may_decline);
        let answer = table.ask(View::new(setup, self, defender, decision::DEFEND, legal))?;
        if answer == word::DECLINE {
            return self.go_unanswered(setup, table);
        }
        self.fighters[defender].play(answer);
        let (attack, answer) = (usize::from(self.attack), answer.index());
        if answer > attack {
            self.report(setup, table, event::REVERSAL);
            self.holder = defender;
        } else if answer == attack {
            self.report(setup, table, event::PARRY);
        } else {
            self.report(setup, table, event::PARTIAL_DEFEAT);
            self.wound_defender(setup, table, attack - answer)?;
        }
        self.step = Step::Pause;
        Ok(())
    }

    #[inline(always)]
    fn go_unanswered(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        let defender = self.holder.other();
        if (self.fighters[defender].ready & HEARTS).is_empty() {
            self.report(setup, table, event::COMPLETE_DEFEAT);
            return Err(Halt::Over(Outcome::win_for(self.holder)));
        }
        self.report(setup, table, event::MAJOR_DEFEAT);
        self.wound_defender(setup, table, self.attack.into())?;
        self.step = if self.fighters[defender].pocket.is_empty() { Step::Pause } else { Step::Forfeit };
        Ok(())
    }

    #[inline(always)]
    fn report(&self, setup: &Setup, table: &mut impl Table<Amber>, result: usize) {
        table.count(self.holder.other(), result, 1);
        table.see(setup, self, Happening::Result(self.holder.other(), result));
    }

    #[inline(always)]
    fn wound_defender(&mut self, setup: &Setup, table: &mut impl Table<Amber>, mut wound: usize) -> Flow {
        let seat = self.holder.other();
        loop {
            let hearts = self.fighters[seat].ready & HEARTS;
            if hearts.is_empty() {
                break;
            }
            let covering = hearts & !(CardSet::only(Move::new(wound, 0)) - 1);
            let heart = if covering.is_empty() { hearts.last() } else { covering.first() }.index();
            self.fighters[seat].flip(heart);
            table.see(setup, self, Happening::Flipped { seat, heart, wound });
            if heart >= wound {
                return Ok(());
            }
            wound -= heart;
            if !setup.rules.combine_hearts {
                break;
            }
        }
        table.see(setup, self, Happening::Unpaid { seat, wound });
        if setup.rules.unpaid_wound_is_fatal {
            self.report(setup, table, event::FATAL_WOUND);
            return Err(Halt::Over(Outcome::win_for(self.holder)));
        }
        Ok(())
    }

    #[inline(always)]
    fn forfeit(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        let defender = self.holder.other();
        let card =
            table.ask(View::new(setup, self, defender, decision::FORFEIT, self.fighters[defender].pocket))?;
        self.fighters[defender].forfeit(card);
        self.step = Step::Pause;
        Ok(())
    }

    #[inline(always)]
    fn call_or_press(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        if self.round >= setup.rules.max_rounds {
            return Err(Halt::Over(Outcome::Unfinished));
        }
        let holder = self.holder;
        let can_attack = !self.attacks(holder).is_empty();
        let can_call = !can_attack | (self.calls_left[holder] > 0);
        let legal = CardSet::only(word::CALL).when(can_call) | CardSet::only(word::PRESS).when(can_attack);
        if table.ask(View::new(setup, self, holder, decision::PAUSE, legal))? == word::PRESS {
            self.step = Step::Attack;
            return Ok(());
        }
        table.count(holder, event::PAUSE_CALL, 1);
        self.calls_left[holder] -= u32::from(can_attack & setup.rules.max_pauses.is_some());
        self.step = Step::Veto;
        Ok(())
    }

    #[inline(always)]
    fn veto_or_pause(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        let opponent = self.holder.other();
        let legal =
            CardSet::only(word::AGREE) | CardSet::only(word::VETO).when(!self.attacks(opponent).is_empty());
        if table.ask(View::new(setup, self, opponent, decision::VETO, legal))? == word::VETO {
            table.count(opponent, event::VETO, 1);
            (self.holder, self.step) = (opponent, Step::Attack);
            return Ok(());
        }
        self.fighters.iter_mut().for_each(Fighter::empty_pocket);
        if setup.rules.pause_resets_range {
            self.range = self.opening;
            self.reach = CardSet::of_group(self.opening.into());
        }
        table.see(setup, self, Happening::Paused);
        self.step = Step::HolderResumes;
        Ok(())
    }

    #[inline(always)]
    fn resume(&mut self, setup: &Setup, table: &mut impl Table<Amber>) -> Flow {
        let is_last_word = self.step == Step::OpponentResumes;
        let seat = self.holder.or_other(is_last_word);
        let legal =
            CardSet::only(word::STOP) | CardSet::only(word::FIGHT).when(!self.attacks(seat).is_empty());
        if table.ask(View::new(setup, self, seat, decision::RESUME, legal))? == word::FIGHT {
            (self.holder, self.step) = (seat, Step::Attack);
        } else if is_last_word {
            return Err(Halt::Over(Outcome::Draw));
        } else {
            self.step = Step::OpponentResumes;
        }
        Ok(())
    }
}
