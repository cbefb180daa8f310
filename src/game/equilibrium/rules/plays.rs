//! Playing Advantages and abilities: what is legal, and answers to answers. What they do is in `actions.rs`.

use super::actions::Chance;
use super::outlook::{Cast, Outlook};
use super::setup::Setup;
use super::state::State;
use crate::game::equilibrium::cards::effect::{Action, Recipients, Targeting, Who};
use crate::game::equilibrium::cards::{Card, Timing};
use crate::game::equilibrium::table::sets::{Fighter, Fighters, LARGEST_HAND, Slot, Slots};
use crate::game::equilibrium::{Equilibrium, PASS, decision, event};
use crate::game::{Flow, Host, ManyMoves, Move, MoveSet, Seat, View};

/// An Advantage, an ability or a house rule, with its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play {
    /// Not left to the slot, which a draw may fill again before this resolves.
    number: u32,
    pub seat: Seat,
    pub slot: Slot,
    /// Whom `ally` and `enemy` mean, where the effect has them.
    allies: Fighters,
    enemies: Fighters,
}

impl Play {
    #[inline(always)]
    pub fn new(outlook: Outlook, seat: Seat, choice: Move) -> Self {
        let slot = Slot::new(choice.index() - 1);
        let number = outlook.state.holdings[seat][slot];
        let named = |seat| Fighters::only(Fighter::new(seat, choice.group()));
        let mut play = Self { number, seat, slot, allies: named(seat), enemies: named(seat.other()) };
        if play.card(outlook.setup).effect.targeting == Some(Targeting::EnemyAndAlly) {
            play.allies = play.neediest_ally(outlook);
        }
        play
    }

    pub fn of_a_house_rule(seat: Seat, number: u32) -> Self {
        Self {
            number,
            seat,
            slot: Slot::HOUSE,
            allies: Fighters::ALL.of(seat),
            enemies: Fighters::ALL.of(seat.other()),
        }
    }

    pub fn card(self, setup: &Setup) -> &Card {
        setup.sides[self.seat].card(self.number)
    }

    /// What making it scores for its side.
    pub fn morale(self, setup: &Setup) -> i32 {
        self.card(setup).morale * setup.sides[self.seat].sign * i32::from(self.is_an_advantage())
    }

    pub fn card_number(self) -> u32 {
        self.number
    }

    pub fn is_ability(self) -> bool {
        Slots::ABILITIES.contains(self.slot)
    }

    pub fn is_an_advantage(self) -> bool {
        Slots::HAND.contains(self.slot)
    }

    pub fn owner(self) -> Option<Fighter> {
        self.is_ability().then(|| Fighter::new(self.seat, self.slot.number()))
    }

    /// The Combatant that the move named.
    pub fn chosen(self, card: &Card) -> Option<Fighter> {
        card.effect.targeting.map(|targeting| match targeting {
            Targeting::Ally | Targeting::FallenAlly => self.allies.first_of(self.seat),
            Targeting::Enemy | Targeting::EnemyAndAlly => self.enemies.first_of(self.seat.other()),
        })
    }

    pub fn cast(self, target: Option<Fighter>) -> Cast {
        Cast { seat: self.seat, owner: self.owner(), target, foe: None }
    }

    /// Whom `who` means, standing or not.
    #[inline(always)]
    pub fn reach(self, state: &State, who: Who) -> Fighters {
        let (owner, team) = (Fighter::new(self.seat, self.slot.number()), Fighters::ALL.of(self.seat));
        match who {
            Who::Foes => (state.named[Seat::A] | state.named[Seat::B]).opponents_of(owner),
            _ => [Fighters::only(owner), self.allies, self.enemies, team, !team][who as usize],
        }
    }

    /// Those who stand and whom a clause falls on. One who was chosen need fit no longer.
    pub fn standing_subjects(self, outlook: Outlook, subject: &Recipients) -> Fighters {
        let standing = self.reach(outlook.state, subject.who) & outlook.board.standing;
        match subject.who {
            Who::Ally | Who::Enemy => standing,
            _ => outlook.fitting(standing, &subject.filter, self.owner()),
        }
    }

    /// Those of `fighters` who fit the word before every `who` in the effect.
    fn fitting_every(self, outlook: Outlook, who: Who, fighters: Fighters) -> Fighters {
        let subjects = self.card(outlook.setup).effect.subjects().filter(|subject| subject.who == who);
        subjects.fold(fighters, |fitting, subject| outlook.fitting(fitting, &subject.filter, self.owner()))
    }

    /// Of the allies that fit, the one with most wounds, and the first of equals.
    fn neediest_ally(self, outlook: Outlook) -> Fighters {
        let allies = self.fitting_every(outlook, Who::Ally, outlook.board.standing.of(self.seat));
        allies.iter().min_by_key(|&ally| -outlook.board.wounds(ally)).map_or(Fighters::NONE, Fighters::only)
    }

    /// Whether it keeps to what its effect demands of the targets and of the game.
    #[inline(always)]
    pub fn is_allowed(self, outlook: Outlook) -> bool {
        let card = self.card(outlook.setup);
        let fits = |who, chosen| !self.fitting_every(outlook, who, chosen).is_empty();
        let heals_someone = || {
            let heals = card.effect.clauses.iter().filter(|clause| clause.action == Action::Heal);
            let mut healed =
                heals.flat_map(|clause| &clause.subject).map(|it| self.standing_subjects(outlook, it));
            healed.any(|fighters| !(fighters & outlook.board.wounded).is_empty())
        };
        let other_cards = || (outlook.state.holdings[self.seat].hand() & !Slots::only(self.slot)).count();
        (!card.effect.must_heal || heals_someone())
            && (card.effect.spend == 0 || other_cards() >= card.effect.spend.into())
            && fits(Who::Ally, self.allies)
            && fits(Who::Enemy, self.enemies)
            && card.effect.may_be_played(&|term| outlook.term(term, self.cast(self.chosen(card))))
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

    fn push(&mut self, play: Play) {
        self.plays[usize::from(self.height)] = play;
        self.height += 1;
    }

    pub fn pop(&mut self) -> Option<Play> {
        self.height = self.height.checked_sub(1)?;
        Some(self.plays[usize::from(self.height)])
    }
}

impl State {
    /// Each side in the queue makes its forced plays, and then plays until it passes.
    /// Every Advantage may be answered before it resolves.
    #[inline(always)]
    pub fn make_plays(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>, timing: Timing) -> Flow {
        while let Some(acting) = self.queue[0] {
            if setup.has.forced_plays && !std::mem::replace(&mut self.go_has_begun, true) {
                self.make_forced_plays(setup, host, acting, timing)?;
            }
            let answered = self.stack.plays().last().copied();
            let (seat, timing) =
                answered.map_or((acting, timing), |play| (play.seat.other(), Timing::Advantage));
            let decision = if timing == Timing::Preparation { decision::PREPARE } else { decision::REACT };
            let legal = ManyMoves::only(PASS) | self.legal_plays(setup, seat, timing);
            let choice = host.ask(View::new(Equilibrium, setup, self, seat, decision, legal))?;
            if choice == PASS && answered.is_none() {
                (self.queue, self.go_has_begun) = ([self.queue[1], None], false);
                continue;
            }
            if choice != PASS {
                let play = Play::new(self.outlook(setup), seat, choice);
                host.count(seat, if play.is_ability() { event::ABILITY } else { event::ADVANTAGE }, 1);
                self.put_on_the_stack(setup, host, play);
                if play.is_an_advantage() {
                    continue;
                }
            }
            self.resolve_stack(setup, host)?;
        }
        Ok(())
    }

    /// It is paid for now, whatever becomes of it.
    #[inline(always)]
    pub fn put_on_the_stack(&mut self, setup: &Setup, chance: &mut impl Chance, play: Play) {
        let card = play.card(setup);
        if play.slot != Slot::HOUSE {
            self.holdings[play.seat].play(play.slot, card);
        }
        if card.effect.spend > 0 {
            self.discard(setup, chance, play.seat, card.effect.spend.into());
        }
        self.stack.push(play);
    }

    #[inline(always)]
    fn legal_plays(&self, setup: &Setup, seat: Seat, timing: Timing) -> ManyMoves {
        let (outlook, side, holding) = (self.outlook(setup), &setup.sides[seat], &self.holdings[seat]);
        let waiting = (self.ready_for(seat, timing) & !holding.forced()).when(!self.silenced[seat]);
        let standing = self.board.standing;
        let (allies, enemies) = (standing.places(seat), standing.places(seat.other()));
        // By `Targeting`. A `match` in the loop would be a jump that is hard to predict.
        let open_to = [allies, !allies & u64::from(side.team.slots) as u8, enemies, enemies];
        let mut legal = ManyMoves::NONE;
        for slot in waiting.iter() {
            let card = side.card(holding[slot]);
            let is_a_copy = || {
                (waiting & Slots::HAND).before(slot).iter().any(|earlier| holding[earlier] == holding[slot])
            };
            if side.advantages().has_copies && is_a_copy() {
                continue;
            }
            let targets = card.effect.targeting.map_or(1, |targeting| open_to[targeting as usize]);
            let moves = ManyMoves::of_index(slot.number() + 1, targets).when(outlook.is_in_range(seat, card));
            legal |= if card.effect.has_demands { allowed_among(outlook, seat, moves) } else { moves };
        }
        legal
    }
}

#[inline(never)]
fn allowed_among(outlook: Outlook, seat: Seat, moves: ManyMoves) -> ManyMoves {
    moves.such_that(|choice| Play::new(outlook, seat, choice).is_allowed(outlook))
}
