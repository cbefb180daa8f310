//! Playing Advantages and abilities: what is legal, answers to answers, and what the effects do.

use super::board::{Fighter, Fighters, TEAM, bits, team_of};
use super::cards::{Card, Stats, TIMINGS, Timing};
use super::effect::{Clause, Who};
use super::setup::Setup;
use super::turn::{Happening, State};
use super::{Equilibrium, PASS, decision, event};
use crate::game::{Flow, Host, ManyMoves, Move, MoveSet, Seat, View, Watcher};

pub const LARGEST_HAND: usize = 16;
/// A side's cards sit in slots: its Combatants, and then its hand.
pub const SLOTS: usize = TEAM + LARGEST_HAND;
pub const ABILITIES: u32 = (1 << TEAM) - 1;

/// One side's cards. The sets are bits, one for each slot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    pub cards: [u32; SLOTS],
    /// Cards still in hand, and abilities not yet used this turn.
    pub unspent: u32,
    /// What can be played at each [`Timing`].
    pub timed: [u32; TIMINGS],
    /// Passive cards in play, with the End phases that each has left and its target.
    pub passives: u32,
    turns_left: [u16; SLOTS],
    targets: [u8; SLOTS],
}

impl Holding {
    pub fn waiting_for(&self, timing: Timing) -> u32 {
        self.timed[timing as usize] & self.unspent
    }

    pub fn hand_size(&self) -> u32 {
        (self.unspent & !ABILITIES).count_ones()
    }

    /// An End phase passes. Returns the cards that it removes.
    pub fn age_passives(&mut self) -> u32 {
        let mut expired = 0;
        for slot in bits(self.passives) {
            self.turns_left[slot] -= 1;
            expired |= u32::from(self.turns_left[slot] == 0) << slot;
        }
        self.passives ^= expired;
        expired
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Play {
    pub seat: Seat,
    slot: u8,
    target: u8,
}

impl Play {
    pub fn new(seat: Seat, choice: Move) -> Self {
        Self { seat, slot: choice.index() as u8 - 1, target: choice.group() as u8 }
    }

    pub fn slot(self) -> usize {
        self.slot.into()
    }

    pub fn is_ability(self) -> bool {
        self.slot() < TEAM
    }

    /// The Combatant chosen for `ally` or `enemy`.
    pub fn chosen(self, card: &Card) -> Option<Fighter> {
        card.effect.chosen.map(|who| Fighter::new(self.seat.or_other(who == Who::Enemy), self.target.into()))
    }

    /// Whom `who` means in this play, standing or not.
    fn fighters(self, who: Who) -> Fighters {
        match who {
            Who::Owner => Fighter::new(self.seat, self.slot()).bit(),
            Who::Ally => Fighter::new(self.seat, self.target.into()).bit(),
            Who::Enemy => Fighter::new(self.seat.other(), self.target.into()).bit(),
            Who::Allies => team_of(self.seat),
            Who::Enemies => team_of(self.seat.other()),
        }
    }
}

/// Plays that wait to resolve. Both hands and one ability can be on it.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    plays: [Play; 2 * LARGEST_HAND + 1],
    height: u8,
}

impl Default for Stack {
    fn default() -> Self {
        Self { plays: [Play::default(); _], height: 0 }
    }
}

impl Stack {
    pub fn plays(&self) -> &[Play] {
        &self.plays[..self.height.into()]
    }

    pub fn push(&mut self, play: Play) {
        self.plays[usize::from(self.height)] = play;
        self.height += 1;
    }

    fn pop(&mut self) -> Option<Play> {
        self.height = self.height.checked_sub(1)?;
        Some(self.plays[usize::from(self.height)])
    }
}

impl State {
    pub fn card<'a>(&self, setup: &'a Setup, seat: Seat, slot: usize) -> &'a Card {
        setup.sides[seat].card(&self.holdings[seat], slot)
    }

    /// Each side in the queue plays until it passes. Every Advantage may be answered before it resolves.
    #[inline(always)]
    pub fn make_plays(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>, timing: Timing) -> Flow {
        while let Some(acting) = self.queue[0] {
            let answered = self.stack.plays().last().copied();
            let (seat, timing) =
                answered.map_or((acting, timing), |play| (play.seat.other(), Timing::Advantage));
            let decision = if timing == Timing::Preparation { decision::PREPARE } else { decision::REACT };
            let legal = ManyMoves::only(PASS) | self.legal_plays(setup, seat, timing);
            let choice = host.ask(View::new(setup, self, seat, decision, legal))?;
            if choice == PASS && answered.is_none() {
                self.queue = [self.queue[1], None];
                continue;
            }
            if choice != PASS {
                let play = Play::new(seat, choice);
                host.count(seat, if play.is_ability() { event::ABILITY } else { event::ADVANTAGE }, 1);
                self.holdings[seat].unspent ^= 1 << play.slot;
                self.stack.push(play);
                if !play.is_ability() {
                    continue;
                }
            }
            self.resolve_stack(setup, host)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn legal_plays(&self, setup: &Setup, seat: Seat, timing: Timing) -> ManyMoves {
        let holding = &self.holdings[seat];
        let places = |seat: Seat| self.board.standing_of(seat) >> (seat as usize * TEAM);
        let waiting = holding.waiting_for(timing) & (!ABILITIES | u32::from(places(seat)));
        let score = self.board.lead(seat) * setup.sides[seat].sign;
        let mut legal = ManyMoves::NONE;
        for slot in bits(waiting) {
            let card = self.card(setup, seat, slot);
            let earlier_in_hand = waiting & !ABILITIES & ((1 << slot) - 1);
            let is_copy = bits(earlier_in_hand).any(|earlier| holding.cards[earlier] == holding.cards[slot]);
            if is_copy || card.range.as_ref().is_some_and(|range| !range.contains(&score)) {
                continue;
            }
            let targets = card.effect.chosen.map_or(1, |who| places(seat.or_other(who == Who::Enemy)));
            for target in bits(targets.into()) {
                let choice = Move::new(slot + 1, target);
                legal |=
                    ManyMoves::only(choice).when(self.has_someone_to_heal(card, Play::new(seat, choice)));
            }
        }
        legal
    }

    /// True also of a card that doesn't heal.
    fn has_someone_to_heal(&self, card: &Card, play: Play) -> bool {
        let healed = card.effect.clauses.iter().fold(0, |healed, clause| match clause {
            Clause::Heal(who) => healed | play.fighters(*who),
            _ => healed,
        });
        healed == 0 || healed & self.board.wounded != 0
    }

    /// Last first. A win leaves the earlier plays unresolved.
    pub fn resolve_stack(&mut self, setup: &Setup, watcher: &mut impl Watcher<Equilibrium>) -> Flow {
        while let Some(play) = self.stack.pop() {
            let (card, before) = (self.card(setup, play.seat, play.slot()), self.board);
            if !play.is_ability() {
                self.board.score(play.seat, card.morale * setup.sides[play.seat].sign);
            }
            card.effect.clauses.iter().for_each(|&clause| self.apply(clause, play, watcher));
            if card.turns > 0 {
                let holding = &mut self.holdings[play.seat];
                holding.passives |= 1 << play.slot;
                (holding.turns_left[play.slot()], holding.targets[play.slot()]) = (card.turns, play.target);
            }
            watcher.see(setup, self, Happening::Resolved { play, before });
            if card.effect.clauses.contains(&Clause::Counter)
                && let Some(countered) = self.stack.pop()
            {
                watcher.count(play.seat, event::COUNTER, 1);
                watcher.see(setup, self, Happening::Countered { play: countered, by: play });
            }
            self.check_for_a_win(setup, watcher)?;
        }
        Ok(())
    }

    fn apply(&mut self, clause: Clause, play: Play, watcher: &mut impl Watcher<Equilibrium>) {
        let board = &mut self.board;
        match clause {
            Clause::Change(who, stat, amount) => Fighter::each(play.fighters(who) & board.standing)
                .for_each(|fighter| board.stats[fighter.number()][stat as usize] += amount),
            Clause::Heal(who) => board.wounded &= !play.fighters(who),
            Clause::Wound(who) => {
                let hit = play.fighters(who) & board.standing;
                watcher.count(play.seat, event::WOUND, hit.count_ones().into());
                watcher.count(play.seat, event::KNOCKOUT, board.wound(hit).count_ones().into());
            }
            Clause::Counter => {}
        }
    }

    /// The printed stats, as changed by the passive cards that outlast `ends` more End phases.
    pub fn lasting_stats(&self, setup: &Setup, ends: u16) -> [Stats; 2 * TEAM] {
        let mut stats = [[0; 4]; 2 * TEAM];
        for fighter in Fighter::each(self.board.standing) {
            stats[fighter.number()] = self.card(setup, fighter.seat(), fighter.place()).stats;
        }
        for seat in Seat::BOTH {
            let holding = &self.holdings[seat];
            for slot in bits(holding.passives).filter(|&slot| holding.turns_left[slot] > ends) {
                let play = Play { seat, slot: slot as u8, target: holding.targets[slot] };
                for clause in &self.card(setup, seat, slot).effect.clauses {
                    if let Clause::Change(who, stat, amount) = *clause {
                        Fighter::each(play.fighters(who) & self.board.standing)
                            .for_each(|fighter| stats[fighter.number()][stat as usize] += amount);
                    }
                }
            }
        }
        stats
    }
}
