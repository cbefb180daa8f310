//! What plays do when they resolve: each clause's condition, targets and action. `plays.rs` puts plays on the
//! stack and calls [`State::resolve_stack`]. The `gain` fact runs the same code on a copy of the state.

use super::overflow::Overflow;
use super::plays::Play;
use super::setup::Setup;
use super::state::{Event, State};
use super::waiting::WaitingClause;
use crate::game::equilibrium::cards::effect::{Action, Clause, Duration};
use crate::game::equilibrium::table::board::{HIGHEST_STAT, Stat};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::lasting::{FOR_GOOD, LastingChange, Passive};
use crate::game::equilibrium::table::sets::{Fighter, Fighters};
use crate::game::equilibrium::{Equilibrium, event};
use crate::game::{Flow, Host, Observer, Seat};

/// The source of randomness for effects. In a real game it is the host's generator; for the `gain` fact it
/// enumerates every outcome in turn.
pub trait ChanceSource: Observer<Equilibrium> {
    /// Announces that the play at this height of the stack is about to resolve.
    fn begin(&mut self, _height: usize) {}
    /// Returns true with probability `chance`.
    fn happens(&mut self, chance: f64) -> bool;
    /// Picks one of `options` equally likely numbers, from 0.
    fn below(&mut self, options: u32) -> u32;
}

impl<H: Host<Equilibrium>> ChanceSource for H {
    fn happens(&mut self, chance: f64) -> bool {
        self.rng().note_chance(chance > 0.0 && chance < 1.0);
        self.rng().unit_interval() < chance
    }

    fn below(&mut self, options: u32) -> u32 {
        self.rng().below(options)
    }
}

impl State {
    /// Resolves the plays on the stack, the latest first. A win leaves the earlier plays unresolved.
    pub fn resolve_stack(&mut self, setup: &Setup, host: &mut impl ChanceSource) -> Flow {
        while let Some(play) = self.stack.pop() {
            host.begin(self.stack.plays().len());
            let before = self.board;
            let counters = PlayResolver { state: self, setup, host, play, counters: false }.resolve();
            host.observe(setup, self, Event::Resolved { play, before: &before });
            if counters && let Some(countered) = self.stack.pop() {
                host.count(play.seat, event::COUNTER, 1);
                host.observe(setup, self, Event::Countered { play: countered, by: play });
            }
            self.check_for_a_win(setup, host)?;
        }
        Ok(())
    }

    /// Carries out the action of a delayed clause that has come due.
    pub fn apply_after_waiting(
        &mut self,
        setup: &Setup,
        host: &mut impl ChanceSource,
        waiting: WaitingClause,
    ) {
        let WaitingClause { play, target, amount, .. } = waiting;
        PlayResolver { state: self, setup, host, play, counters: false }.apply(
            waiting.clause(setup),
            target,
            amount,
        );
    }

    /// Makes `seat` discard this many cards at random, or as many as it holds.
    #[inline(never)]
    pub fn discard(&mut self, setup: &Setup, host: &mut impl ChanceSource, seat: Seat, cards: i32) {
        for _ in 0..cards {
            let holding = &mut self.holdings[seat];
            let hand = holding.hand();
            let Some(slot) = hand.iter().nth(host.below(hand.count()) as usize) else { break };
            let card = holding[slot];
            holding.spend(slot);
            host.observe(setup, self, Event::Discarded { seat, card });
        }
    }

    /// Spends a shield against the wound that `fighter` is about to take, and returns whether it had one.
    pub fn spend_shield(
        &mut self,
        setup: &Setup,
        observer: &mut impl Observer<Equilibrium>,
        fighter: Fighter,
    ) -> bool {
        let had_one = self.lasting.spend_shield(&mut self.board, fighter);
        if had_one {
            observer.observe(setup, self, Event::Shielded(fighter));
        }
        had_one
    }
}

/// One play in the course of being resolved.
struct PlayResolver<'a, C> {
    state: &'a mut State,
    setup: &'a Setup,
    host: &'a mut C,
    play: Play,
    /// Whether a `counter` clause of the play has applied.
    counters: bool,
}

impl<C: ChanceSource> PlayResolver<'_, C> {
    /// Scores the play's morale and applies its clauses. Returns whether the play cancels the one under it.
    fn resolve(mut self) -> bool {
        let play = self.play;
        let card = play.card(self.setup);
        self.state.board.score(play.seat, play.morale(self.setup));
        for (clause_index, clause) in card.effect.clauses.iter().enumerate() {
            let Some(subject) = &clause.subject else {
                self.try_clause(clause_index, clause, play.chosen(card));
                continue;
            };
            let fighters = match clause.action {
                Action::Revive => play.reach(self.state, subject.who) & !self.state.board.standing,
                _ => play.standing_subjects(self.state.effective_board(self.setup), subject),
            };
            for fighter in fighters.iter() {
                self.try_clause(clause_index, clause, Some(fighter));
            }
        }
        if card.turns > 0 {
            let last_turn = self.state.turn + u32::from(card.turns) - 1;
            self.state.lasting.put_in_play(Passive { seat: play.seat, card: play.card_number(), last_turn });
        }
        self.counters
    }

    /// If the condition of the clause at `clause_index` holds for `target`, applies the clause or makes it
    /// wait.
    fn try_clause(&mut self, clause_index: usize, clause: &Clause, target: Option<Fighter>) {
        let effective = self.state.effective_board(self.setup);
        let referents = self.play.referents(target);
        let mut chance = |percent: i64| self.host.happens(percent as f64 / 100.0);
        let read = |term| effective.term(term, referents);
        if !clause.condition_holds(&read, &mut chance) {
            return self.observe(Event::Failed { play: self.play, clause: clause_index, target });
        }
        let amount = clause.action.amount().map_or(0, |amount| amount.value(&read));
        if amount.abs() >= HIGHEST_STAT {
            return self.state.record_overflow(Overflow::Number(self.play));
        }
        match clause.delay {
            None => self.apply(clause, target, amount),
            Some(turns) => {
                let target = target.filter(|_| clause.subject.is_some());
                let due = self.state.turn + u32::from(turns);
                let waiting = WaitingClause { play: self.play, clause_index, target, amount, due };
                self.state.begin_to_wait(self.setup, self.host, waiting);
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, clause: &Clause, target: Option<Fighter>, amount: i32) {
        let seat = self.play.seat;
        // The parser gives a subject to every action that needs one, so the default is never used.
        let fighter = target.unwrap_or_default();
        match &clause.action {
            Action::Change(stat, _) => self.change(fighter, *stat, amount, clause),
            Action::Shield => self.change(fighter, Stat::Shields, 1, clause),
            Action::Taunt => self.change(fighter, Stat::Taunts, 1, clause),
            Action::Hide => {
                self.state.hiding.hide(fighter, seat, self.last_turn(clause));
                self.observe(Event::Hid(fighter));
            }
            // Health was set when the Combatant was fielded.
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
                self.state.lasting.end_where(&mut self.state.board, |change| change.maker != seat);
                self.state.hiding.end_made_by(seat.other());
                self.state.waiting.retain(|clause| clause.play.seat == seat);
                self.observe(Event::Dispelled(seat.other()));
            }
            Action::Silence => {
                self.state.silenced[seat.other()] = true;
                self.observe(Event::Silenced(seat.other()));
            }
        }
    }

    fn observe(&mut self, event: Event) {
        self.host.observe(self.setup, self.state, event);
    }

    /// The last turn in which a clause's change holds. The clause's own duration decides. Without one, the
    /// change lasts as long as its passive card, or for this turn if there is none or the clause was delayed.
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
        self.state.lasting.apply(&mut self.state.board, change);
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
        let odds = Throw::strike(
            &self.setup.rules,
            dice,
            &self.state.effective_board(self.setup).stats(target, None),
        )
        .odds();
        let success = self.host.happens(odds);
        self.observe(Event::Struck { target, dice, success });
        if success {
            self.wound(target);
        }
    }

    /// Stands a Combatant up again. A knockout ends its lasting changes, but that makes no difference while
    /// it is down, so they are removed only here.
    fn revive(&mut self, fighter: Fighter) {
        self.state.lasting.end_where(&mut self.state.board, |change| change.fighter == fighter);
        self.state.hiding.end_on(fighter);
        self.state.board.revive(fighter);
        self.state.revived |= Fighters::only(fighter);
    }

    fn draw(&mut self, cards: i32) {
        let seat = self.play.seat;
        let side = &self.setup.sides[seat];
        for _ in 0..cards {
            let holding = &mut self.state.holdings[seat];
            let Some(card) = side.draw(holding, |left| self.host.below(left)) else { break };
            self.observe(Event::Drew { seat, card });
        }
    }
}
