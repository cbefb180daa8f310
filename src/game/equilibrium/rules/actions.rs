//! What plays do when they resolve.

use super::overflow::Overflow;
use super::plays::Play;
use super::setup::Setup;
use super::state::{Happening, State};
use super::waiting::WaitingClause;
use crate::game::equilibrium::cards::effect::{Action, Clause, Duration};
use crate::game::equilibrium::table::board::{HIGHEST_STAT, Stat};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::lasting::{FOR_GOOD, LastingChange, Passive};
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Slots};
use crate::game::equilibrium::{Equilibrium, event};
use crate::game::{Flow, Host, Seat, Watcher};

/// Settles what an effect leaves to chance: the host's dice in a game, and every outcome in turn for `gain`.
pub trait Chance: Watcher<Equilibrium> {
    /// The play at this height of the stack is about to resolve.
    fn begin(&mut self, _height: usize) {}
    fn happens(&mut self, chance: f64) -> bool;
    fn below(&mut self, options: u32) -> u32;
}

impl<H: Host<Equilibrium>> Chance for H {
    fn happens(&mut self, chance: f64) -> bool {
        self.rng().note_chance(chance > 0.0 && chance < 1.0);
        self.rng().unit() < chance
    }

    fn below(&mut self, options: u32) -> u32 {
        self.rng().below(options)
    }
}

impl State {
    /// Last first. A win leaves the earlier plays unresolved.
    pub fn resolve_stack(&mut self, setup: &Setup, host: &mut impl Chance) -> Flow {
        while let Some(play) = self.stack.pop() {
            host.begin(self.stack.plays().len());
            let before = self.board;
            let counters = Resolving { state: self, setup, host, play, counters: false }.resolve();
            host.see(setup, self, Happening::Resolved { play, before: &before });
            if counters && let Some(countered) = self.stack.pop() {
                host.count(play.seat, event::COUNTER, 1);
                host.see(setup, self, Happening::Countered { play: countered, by: play });
            }
            self.check_for_a_win(setup, host)?;
        }
        Ok(())
    }

    pub fn apply_after_waiting(&mut self, setup: &Setup, host: &mut impl Chance, waiting: WaitingClause) {
        let WaitingClause { play, target, amount, .. } = waiting;
        Resolving { state: self, setup, host, play, counters: false }.apply(
            waiting.clause(setup),
            target,
            amount,
        );
    }

    /// `seat` loses so many cards at random.
    #[inline(never)]
    pub fn discard(&mut self, setup: &Setup, host: &mut impl Chance, seat: Seat, cards: i32) {
        for _ in 0..cards {
            let holding = &mut self.holdings[seat];
            let hand = holding.hand();
            let Some(slot) = hand.iter().nth(host.below(hand.count()) as usize) else { break };
            let card = holding[slot];
            holding.spend(slot);
            host.see(setup, self, Happening::Discarded { seat, card });
        }
    }

    /// Whether a shield cancels the wound that `fighter` is about to take.
    pub fn spend_shield(
        &mut self,
        setup: &Setup,
        watcher: &mut impl Watcher<Equilibrium>,
        fighter: Fighter,
    ) -> bool {
        let had_one = self.lasting.spend_shield(&mut self.board, fighter);
        if had_one {
            watcher.see(setup, self, Happening::Shielded(fighter));
        }
        had_one
    }
}

struct Resolving<'a, C> {
    state: &'a mut State,
    setup: &'a Setup,
    host: &'a mut C,
    play: Play,
    counters: bool,
}

impl<C: Chance> Resolving<'_, C> {
    /// Returns whether the play cancels the one under it.
    fn resolve(mut self) -> bool {
        let (play, card) = (self.play, self.play.card(self.setup));
        self.state.board.score(play.seat, play.morale(self.setup));
        for (number, clause) in card.effect.clauses.iter().enumerate() {
            let Some(subject) = &clause.subject else {
                self.try_clause(number, clause, play.chosen(card));
                continue;
            };
            let fighters = match clause.action {
                Action::Revive => play.reach(self.state, subject.who) & !self.state.board.standing,
                _ => play.standing_subjects(self.state.outlook(self.setup), subject),
            };
            fighters.iter().for_each(|fighter| self.try_clause(number, clause, Some(fighter)));
        }
        if card.turns > 0 {
            let last_turn = self.state.turn + u32::from(card.turns) - 1;
            self.state.lasting.put_in_play(Passive { seat: play.seat, card: play.card_number(), last_turn });
        }
        self.counters
    }

    fn try_clause(&mut self, number: usize, clause: &Clause, target: Option<Fighter>) {
        let (outlook, cast) = (self.state.outlook(self.setup), self.play.cast(target));
        let mut chance = |percent: i64| self.host.happens(percent as f64 / 100.0);
        let read = |term| outlook.term(term, cast);
        if !clause.holds(&read, &mut chance) {
            return self.see(Happening::Failed { play: self.play, clause: number, target });
        }
        let amount = clause.action.amount().map_or(0, |amount| amount.value(&read));
        if amount.abs() >= HIGHEST_STAT {
            return self.state.record_overflow(Overflow::Number(self.play));
        }
        match clause.delay {
            None => self.apply(clause, target, amount),
            Some(turns) => {
                let (target, due) =
                    (target.filter(|_| clause.subject.is_some()), self.state.turn + u32::from(turns));
                let waiting = WaitingClause { play: self.play, number, target, amount, due };
                self.state.begin_to_wait(self.setup, self.host, waiting);
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, clause: &Clause, target: Option<Fighter>, amount: i32) {
        let seat = self.play.seat;
        // The reader gives a WHO to every action that needs one.
        let fighter = target.unwrap_or_default();
        match &clause.action {
            Action::Change(stat, _) => self.change(fighter, *stat, amount, clause),
            Action::Shield => self.change(fighter, Stat::Shields, 1, clause),
            Action::Taunt => self.change(fighter, Stat::Taunts, 1, clause),
            Action::Hide => {
                self.state.hiding.hide(fighter, seat, self.last_turn(clause));
                self.see(Happening::Hid(fighter));
            }
            // It is on the board from the start.
            Action::Health(_) => {}
            Action::Heal => self.state.board.heal(fighter),
            Action::Wound => self.wound(fighter),
            Action::Strike(_) => self.strike(fighter, amount),
            Action::Revive => self.revive(fighter),
            Action::Counter => self.counters = true,
            Action::Lead(_) => self.state.board.score(seat, amount),
            Action::Draw(_) => self.draw(amount),
            Action::Discard(_) => self.state.discard(self.setup, self.host, seat.other(), amount),
            Action::Dispel => {
                self.state.lasting.end(&mut self.state.board, |change| change.maker != seat);
                self.state.hiding.end_those_made_by(seat.other());
                self.state.waiting.retain(|clause| clause.play.seat == seat);
                self.see(Happening::Dispelled(seat.other()));
            }
            Action::Silence => {
                self.state.silenced[seat.other()] = true;
                self.see(Happening::Silenced(seat.other()));
            }
        }
    }

    fn see(&mut self, happening: Happening) {
        self.host.see(self.setup, self.state, happening);
    }

    /// A clause's own duration comes before its passive card's, which doesn't count for one that has waited.
    fn last_turn(&self, clause: &Clause) -> u32 {
        let turns = match clause.duration {
            Some(Duration::ForGood) => return FOR_GOOD,
            Some(Duration::Turns(turns)) => turns,
            None if clause.delay.is_some() => 1,
            None => self.play.card(self.setup).turns.max(1),
        };
        self.state.turn + u32::from(turns) - 1
    }

    fn change(&mut self, fighter: Fighter, stat: Stat, amount: i32, clause: &Clause) {
        if (self.state.board[fighter][stat] + amount).abs() >= HIGHEST_STAT {
            return self.state.record_overflow(Overflow::Number(self.play));
        }
        let change =
            LastingChange { fighter, stat, maker: self.play.seat, amount, last_turn: self.last_turn(clause) };
        self.state.lasting.make(&mut self.state.board, change);
    }

    fn wound(&mut self, fighter: Fighter) {
        if self.state.spend_shield(self.setup, self.host, fighter) {
            return;
        }
        let falls = self.state.board.wound(fighter);
        self.state.fallen |= Fighters::only(fighter).when(falls);
        self.host.count(self.play.seat, event::WOUND, 1);
        self.host.count(self.play.seat, event::KNOCKOUT, falls.into());
    }

    fn strike(&mut self, target: Fighter, dice: i32) {
        if dice <= 0 {
            return;
        }
        let odds =
            Throw::strike(&self.setup.rules, dice, &self.state.outlook(self.setup).stats(target, None))
                .odds();
        let success = self.host.happens(odds);
        self.see(Happening::Struck { target, dice, success });
        if success {
            self.wound(target);
        }
    }

    /// A knockout ends a Combatant's changes, but nobody can tell until it stands again.
    fn revive(&mut self, fighter: Fighter) {
        self.state.lasting.end(&mut self.state.board, |change| change.fighter == fighter);
        self.state.hiding.end_those_on(fighter);
        self.state.board.revive(fighter);
        self.state.revived |= Fighters::only(fighter);
    }

    fn draw(&mut self, cards: i32) {
        let seat = self.play.seat;
        let side = &self.setup.sides[seat];
        for _ in 0..cards {
            let holding = &mut self.state.holdings[seat];
            if holding.hand() == Slots::HAND && side.has_cards_to_draw(holding) {
                return self.state.record_overflow(Overflow::Hand(self.play));
            }
            let Some(card) = side.draw(holding, |left| self.host.below(left)) else { break };
            self.see(Happening::Drew { seat, card });
        }
    }
}
