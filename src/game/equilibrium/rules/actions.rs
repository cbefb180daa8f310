//! What plays do when they resolve.

use super::plays::Play;
use super::setup::Setup;
use super::state::{Happening, State};
use crate::game::equilibrium::cards::effect::{Action, Amount, Clause, Duration};
use crate::game::equilibrium::table::board::Stat;
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::lasting::{FOR_GOOD, LastingChange, Passive};
use crate::game::equilibrium::table::sets::{Fighter, Fighters};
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
            let last_turn = self.last_turn(None);
            self.state.lasting.put_in_play(Passive { seat: play.seat, card: play.card_number(), last_turn });
        }
        self.counters
    }

    fn try_clause(&mut self, number: usize, clause: &Clause, target: Option<Fighter>) {
        let (outlook, cast) = (self.state.outlook(self.setup), self.play.cast(target));
        let mut chance = |percent: i64| self.host.happens(percent as f64 / 100.0);
        if clause.holds(&|term| outlook.term(term, cast), &mut chance) {
            self.apply(clause, target);
        } else {
            self.see(Happening::Failed { play: self.play, clause: number, target });
        }
    }

    fn apply(&mut self, clause: &Clause, target: Option<Fighter>) {
        let (seat, duration) = (self.play.seat, clause.duration);
        // The reader gives a WHO to every action that needs one.
        let fighter = target.unwrap_or_default();
        match &clause.action {
            Action::Change(stat, amount) => self.change(fighter, *stat, self.value(amount, target), duration),
            Action::Shield => self.change(fighter, Stat::Shields, 1, duration),
            Action::Taunt => self.change(fighter, Stat::Taunts, 1, duration),
            // It is on the board from the start.
            Action::Health(_) => {}
            Action::Heal => self.state.board.heal(fighter),
            Action::Wound => self.wound(fighter),
            Action::Strike(dice) => self.strike(fighter, self.value(dice, target)),
            Action::Revive => self.revive(fighter),
            Action::Counter => self.counters = true,
            Action::Lead(amount) => self.state.board.score(seat, self.value(amount, target)),
            Action::Draw(cards) => self.draw(self.value(cards, target)),
            Action::Discard(cards) => self.discard(seat.other(), self.value(cards, target)),
            Action::Dispel => {
                self.state.lasting.end(&mut self.state.board, |change| change.maker != seat);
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

    fn value(&self, amount: &Amount, target: Option<Fighter>) -> i32 {
        amount.value(&|term| self.state.outlook(self.setup).term(term, self.play.cast(target)))
    }

    /// A clause's own duration comes before its passive card's.
    fn last_turn(&self, duration: Option<Duration>) -> u32 {
        let turns = match duration {
            Some(Duration::ForGood) => return FOR_GOOD,
            Some(Duration::Turns(turns)) => turns,
            None => self.play.card(self.setup).turns.max(1),
        };
        self.state.turn + u32::from(turns) - 1
    }

    fn change(&mut self, fighter: Fighter, stat: Stat, amount: i32, duration: Option<Duration>) {
        let change = LastingChange {
            fighter,
            stat,
            maker: self.play.seat,
            amount,
            last_turn: self.last_turn(duration),
        };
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
        self.state.board.revive(fighter);
        self.state.revived |= Fighters::only(fighter);
    }

    fn draw(&mut self, cards: i32) {
        let seat = self.play.seat;
        for _ in 0..cards {
            let drawn =
                self.setup.sides[seat].draw(&mut self.state.holdings[seat], |left| self.host.below(left));
            let Some(card) = drawn else { break };
            self.see(Happening::Drew { seat, card });
        }
    }

    fn discard(&mut self, seat: Seat, cards: i32) {
        for _ in 0..cards {
            let holding = &mut self.state.holdings[seat];
            let hand = holding.hand();
            let Some(slot) = hand.iter().nth(self.host.below(hand.count()) as usize) else { break };
            let card = holding[slot];
            holding.spend(slot);
            self.see(Happening::Discarded { seat, card });
        }
    }
}
