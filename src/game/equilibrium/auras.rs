//! The effects that hold `always`. They are read afresh each time, so no board ever holds them.

use super::board::{Stat, Stats};
use super::cards::Card;
use super::effect::{Action, Who};
use super::outlook::{Cast, Outlook};
use super::sets::{Fighter, Fighters};
use crate::game::Seat;

/// The Combatants that have one, sorted so that most questions need read none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Auras {
    on_themselves: Fighters,
    on_allies: Fighters,
    on_enemies: Fighters,
    reading_the_lead: Fighters,
    reading_hands: Fighters,
}

impl Auras {
    /// In place of whoever stood there.
    pub fn field(&mut self, owner: Fighter, card: &Card) {
        let has_aura = card.has_aura();
        let note = |owners: &mut Fighters, holds: bool| {
            *owners = *owners & !Fighters::only(owner) | Fighters::only(owner).when(holds);
        };
        let reaches = |who| has_aura && card.effect.subjects().any(|subject| subject.who == who);
        note(&mut self.on_themselves, reaches(Who::Owner));
        note(&mut self.on_allies, reaches(Who::Allies));
        note(&mut self.on_enemies, reaches(Who::Enemies));
        note(&mut self.reading_the_lead, has_aura && (card.effect.reads_the_lead || card.range.is_some()));
        note(&mut self.reading_hands, has_aura && card.effect.reads_hands);
    }

    pub fn owners(self) -> Fighters {
        self.on_themselves | self.on_allies | self.on_enemies
    }

    fn reaching(self, fighter: Fighter) -> Fighters {
        self.on_themselves & Fighters::only(fighter)
            | self.on_allies.of(fighter.seat())
            | self.on_enemies.of(fighter.seat().other())
    }
}

impl Outlook<'_> {
    /// Whether any aura could tell that a play has moved the lead, or has left a hand.
    pub fn auras_notice(self, lead_moves: bool, hands_change: bool) -> bool {
        let Auras { reading_the_lead, reading_hands, .. } = self.state.auras;
        !((reading_the_lead.when(lead_moves) | reading_hands.when(hands_change)) & self.board.standing)
            .is_empty()
    }

    /// Whether any aura could read otherwise in `other`.
    pub fn auras_may_differ(self, other: Self) -> bool {
        let ([mine, theirs], owners) = ([self.board, other.board], self.state.auras.owners());
        let hands = |it: Self| it.state.holdings.each_ref().map(|holding| holding.hand().count());
        !(owners & (mine.standing | theirs.standing)).is_empty()
            && ((mine.standing, mine.wounded) != (theirs.standing, theirs.wounded)
                || self.auras_notice(mine.lead(Seat::A) != theirs.lead(Seat::A), hands(self) != hands(other)))
    }

    /// `foe` is the other one in the battle, where one is in question.
    pub fn stats(self, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        let mut stats = self.board[fighter];
        for owner in (self.state.auras.reaching(fighter) & self.board.standing).iter() {
            self.add_aura(owner, fighter, foe, &mut stats);
        }
        stats
    }

    #[inline(never)]
    fn add_aura(self, owner: Fighter, fighter: Fighter, foe: Option<Fighter>, stats: &mut Stats) {
        let (seat, card) = (owner.seat(), self.card(owner));
        if !self.is_in_range(seat, card) {
            return;
        }
        let cast = Cast { seat, owner: Some(owner), target: Some(fighter), foe };
        let read = |term| self.term(term, cast);
        for clause in &card.effect.clauses {
            let Some(subject) = &clause.subject else { continue };
            let reached = match subject.who {
                Who::Owner => Fighters::only(owner),
                who => Fighters::ALL.of(seat.or_other(who == Who::Enemies)),
            };
            if self.fitting(reached & Fighters::only(fighter), &subject.filter, cast.owner).is_empty()
                || !clause.holds(&read, &mut |_| false)
            {
                continue;
            }
            match &clause.action {
                Action::Change(stat, amount) => stats[*stat] += amount.value(&read),
                Action::Taunt => stats[Stat::Taunts] += 1,
                _ => {}
            }
        }
    }
}
