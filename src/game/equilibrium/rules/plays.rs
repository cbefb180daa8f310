//! Playing Advantages and abilities: which plays are legal, asking each seat for them, and the stack on which
//! an Advantage can be answered before it resolves. `turn.rs` calls [`State::make_plays`] in Preparation and
//! in each window. What a play does is in `actions.rs`.

use super::actions::ChanceSource;
use super::effective_board::{EffectiveBoard, Referents};
use super::setup::Setup;
use super::state::State;
use crate::game::equilibrium::cards::effect::{Action, Subject, Targeting, Who};
use crate::game::equilibrium::cards::{Card, Timing};
use crate::game::equilibrium::table::sets::{Fighter, Fighters, MAX_HAND_SIZE, Slot, Slots};
use crate::game::equilibrium::{Equilibrium, PASS, decision, event};
use crate::game::{Flow, Host, ManyMoves, Move, MoveSet, Seat, View};

/// An Advantage, an ability or a house rule, with its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play {
    /// The card's number in its side's `SideSetup`. The slot is not enough, since a draw may fill it again
    /// before the play resolves.
    number: u32,
    pub seat: Seat,
    pub slot: Slot,
    /// The Combatants that `ally` means, if the effect uses that word.
    allies: Fighters,
    /// The Combatants that `enemy` means, if the effect uses that word.
    enemies: Fighters,
}

impl Play {
    /// The play that a move stands for. The move's index is the slot plus one, and its group is the target's
    /// place.
    #[inline(always)]
    pub fn new(effective: EffectiveBoard, seat: Seat, choice: Move) -> Self {
        let slot = Slot::new(choice.index() - 1);
        let number = effective.state.holdings[seat][slot];
        let named = |seat| Fighters::only(Fighter::new(seat, choice.group()));
        let mut play = Self { number, seat, slot, allies: named(seat), enemies: named(seat.other()) };
        if play.card(effective.setup).effect.targeting == Some(Targeting::EnemyAndAlly) {
            play.allies = play.most_wounded_ally(effective);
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

    /// The lead that the play scores for its side. Only an Advantage scores its card's morale.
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

    /// The Combatant whose ability this is, or `None` for an Advantage or a house rule.
    pub fn owner(self) -> Option<Fighter> {
        self.is_ability().then(|| Fighter::new(self.seat, self.slot.number()))
    }

    /// The Combatant that the move named, or `None` if the effect has no target to choose.
    pub fn chosen(self, card: &Card) -> Option<Fighter> {
        card.effect.targeting.map(|targeting| match targeting {
            Targeting::Ally | Targeting::FallenAlly => self.allies.first_of(self.seat),
            Targeting::Enemy | Targeting::EnemyAndAlly => self.enemies.first_of(self.seat.other()),
        })
    }

    /// The referents for evaluating one of the play's clauses on `target`.
    pub fn referents(self, target: Option<Fighter>) -> Referents {
        Referents { seat: self.seat, owner: self.owner(), target, foe: None }
    }

    /// The Combatants that `who` means in this play, whether or not they stand.
    #[inline(always)]
    pub fn reach(self, state: &State, who: Who) -> Fighters {
        let owner = Fighter::new(self.seat, self.slot.number());
        let team = Fighters::ALL.of(self.seat);
        match who {
            Who::Foes => (state.named[Seat::A] | state.named[Seat::B]).opponents_of(owner),
            _ => [Fighters::only(owner), self.allies, self.enemies, team, !team][who as usize],
        }
    }

    /// The standing Combatants that a clause falls on. A chosen `ally` or `enemy` passed the filter when it
    /// was chosen, and is not checked again.
    pub fn standing_subjects(self, effective: EffectiveBoard, subject: &Subject) -> Fighters {
        let standing = self.reach(effective.state, subject.who) & effective.board.standing;
        match subject.who {
            Who::Ally | Who::Enemy => standing,
            _ => effective.filtered(standing, &subject.filter, self.owner()),
        }
    }

    /// The members of `fighters` that pass the filter of every clause whose subject is `who`.
    fn passing_every_filter(self, effective: EffectiveBoard, who: Who, fighters: Fighters) -> Fighters {
        let subjects = self.card(effective.setup).effect.subjects().filter(|subject| subject.who == who);
        subjects.fold(fighters, |fitting, subject| effective.filtered(fitting, &subject.filter, self.owner()))
    }

    /// The ally that the rules choose for an effect with both `ally` and `enemy`: the one with the most
    /// wounds among those that pass the filters, and the first of equals.
    fn most_wounded_ally(self, effective: EffectiveBoard) -> Fighters {
        let allies = self.passing_every_filter(effective, Who::Ally, effective.board.standing.of(self.seat));
        allies.iter().min_by_key(|&ally| -effective.board.wounds(ally)).map_or(Fighters::NONE, Fighters::only)
    }

    /// Whether the play meets its effect's preconditions: someone to heal, cards to spend, targets that pass
    /// the filters, and the `if` condition.
    #[inline(always)]
    pub fn is_allowed(self, effective: EffectiveBoard) -> bool {
        let card = self.card(effective.setup);
        let fits = |who, chosen| !self.passing_every_filter(effective, who, chosen).is_empty();
        let heals_someone = || {
            let heals = card.effect.clauses.iter().filter(|clause| clause.action == Action::Heal);
            let mut healed = heals
                .flat_map(|clause| &clause.subject)
                .map(|subject| self.standing_subjects(effective, subject));
            healed.any(|fighters| !(fighters & effective.board.wounded).is_empty())
        };
        let other_cards = || (effective.state.holdings[self.seat].hand() & !Slots::only(self.slot)).count();
        (!card.effect.must_heal || heals_someone())
            && (card.effect.spend == 0 || other_cards() >= card.effect.spend.into())
            && fits(Who::Ally, self.allies)
            && fits(Who::Enemy, self.enemies)
            && card.effect.may_be_played(&|term| effective.term(term, self.referents(self.chosen(card))))
    }
}

/// The plays that have been made and are not yet resolved. There is room for both hands and one ability.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    plays: [Play; 2 * MAX_HAND_SIZE + 1],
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
    /// Lets each seat in the queue make its forced plays, and then play until it passes. The opponent may
    /// answer every Advantage before it resolves.
    #[inline(always)]
    pub fn make_plays(&mut self, setup: &Setup, host: &mut impl Host<Equilibrium>, timing: Timing) -> Flow {
        while let Some(acting) = self.queue[0] {
            if setup.has.forced_plays && !std::mem::replace(&mut self.forced_plays_made, true) {
                self.make_forced_plays(setup, host, acting, timing)?;
            }
            let answered = self.stack.plays().last().copied();
            let (seat, timing) =
                answered.map_or((acting, timing), |play| (play.seat.other(), Timing::Advantage));
            let decision = if timing == Timing::Preparation { decision::PREPARE } else { decision::REACT };
            let legal = ManyMoves::only(PASS) | self.legal_plays(setup, seat, timing);
            let choice = host.ask(View::new(setup, self, seat, decision, legal))?;
            if choice == PASS && answered.is_none() {
                self.queue = [self.queue[1], None];
                self.forced_plays_made = false;
                continue;
            }
            if choice != PASS {
                let play = Play::new(self.effective_board(setup), seat, choice);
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

    /// Puts a play on the stack and pays for it. The costs stay paid even if the play is countered.
    #[inline(always)]
    pub fn put_on_the_stack(&mut self, setup: &Setup, chance: &mut impl ChanceSource, play: Play) {
        let card = play.card(setup);
        if play.slot != Slot::HOUSE {
            self.holdings[play.seat].play(play.slot, card);
        }
        if card.effect.spend > 0 {
            self.discard(setup, chance, play.seat, card.effect.spend.into());
        }
        self.stack.push(play);
    }

    /// The moves that `seat` may make at `timing`, apart from passing. Copies of a card in hand are one move.
    #[inline(always)]
    fn legal_plays(&self, setup: &Setup, seat: Seat, timing: Timing) -> ManyMoves {
        let effective = self.effective_board(setup);
        let side = &setup.sides[seat];
        let holding = &self.holdings[seat];
        let playable = (self.playable_slots(seat, timing) & !holding.forced()).when(!self.silenced[seat]);
        let standing = self.board.standing;
        let (allies, enemies) = (standing.places(seat), standing.places(seat.other()));
        // The possible targets, indexed by `Targeting`. A `match` in the loop would be hard to predict.
        let targets_by_kind = [allies, !allies & u64::from(side.team.slots) as u8, enemies, enemies];
        let mut legal = ManyMoves::NONE;
        for slot in playable.iter() {
            let card = side.card(holding[slot]);
            let is_a_copy = || {
                (playable & Slots::HAND).before(slot).iter().any(|earlier| holding[earlier] == holding[slot])
            };
            if side.advantages().has_copies && is_a_copy() {
                continue;
            }
            let targets = card.effect.targeting.map_or(1, |targeting| targets_by_kind[targeting as usize]);
            let moves =
                ManyMoves::of_index(slot.number() + 1, targets).when(effective.is_in_range(seat, card));
            legal |=
                if card.effect.has_preconditions { allowed_among(effective, seat, moves) } else { moves };
        }
        legal
    }
}

/// The members of `moves` that meet their effects' preconditions.
#[inline(never)]
fn allowed_among(effective: EffectiveBoard, seat: Seat, moves: ManyMoves) -> ManyMoves {
    moves.filter(|choice| Play::new(effective, seat, choice).is_allowed(effective))
}
