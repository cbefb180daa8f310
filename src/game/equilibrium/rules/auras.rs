//! The effects that hold `always`. They are read afresh each time, so no board ever holds them.

use super::outlook::{Cast, Outlook};
use crate::game::Seat;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::effect::{Action, Who};
use crate::game::equilibrium::table::board::{Stat, Stats};
use crate::game::equilibrium::table::sets::{FIGHTERS, Fighter, Fighters};

/// The Combatants that have one, sorted so that most questions need read none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Auras {
    /// By [`Bearing`], and then by whom they may reach.
    reaching: [[Fighters; FIGHTERS]; 3],
    owners: Fighters,
    reading_the_lead: Fighters,
    reading_hands: Fighters,
}

/// What an aura may change about a Combatant.
#[derive(Clone, Copy, PartialEq)]
pub enum Bearing {
    OwnRolls,
    Defense,
    Taunts,
}

impl Bearing {
    fn on(stat: Stat) -> Self {
        match stat {
            Stat::Defense => Self::Defense,
            Stat::Taunts => Self::Taunts,
            _ => Self::OwnRolls,
        }
    }
}

impl Auras {
    /// In place of whoever stood there.
    pub fn field(&mut self, owner: Fighter, card: &Card) {
        let only = Fighters::only(owner);
        if self.owners.contains(owner) {
            let sets = [&mut self.owners, &mut self.reading_the_lead, &mut self.reading_hands];
            self.reaching.as_flattened_mut().iter_mut().chain(sets).for_each(|owners| *owners &= !only);
        }
        if !card.has_aura() {
            return;
        }
        self.owners |= only;
        self.reading_the_lead |= only.when(card.effect.reads_the_lead || card.range.is_some());
        self.reading_hands |= only.when(card.effect.reads_hands);
        for clause in &card.effect.clauses {
            let (Some(subject), Some(stat)) = (&clause.subject, stat_of(&clause.action)) else { continue };
            for fighter in reach(owner, subject.who).iter() {
                self.reaching[Bearing::on(stat) as usize][fighter.number()] |= only;
            }
        }
    }

    pub fn bear_on(&self, bearing: Bearing) -> bool {
        self.reaching[bearing as usize] != [Fighters::NONE; FIGHTERS]
    }

    pub fn owners(&self) -> Fighters {
        self.owners
    }
}

fn stat_of(action: &Action) -> Option<Stat> {
    match action {
        Action::Change(stat, _) => Some(*stat),
        Action::Taunt => Some(Stat::Taunts),
        _ => None,
    }
}

fn reach(owner: Fighter, who: Who) -> Fighters {
    match who {
        Who::Owner => Fighters::only(owner),
        _ => Fighters::ALL.of(owner.seat().or_other(who == Who::Enemies)),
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

    pub fn auras_on(self, fighter: Fighter, bearing: Bearing) -> Fighters {
        self.state.auras.reaching[bearing as usize][fighter.number()] & self.board.standing
    }

    /// `foe` is the other one in the battle, where one is in question.
    pub fn stats(self, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        self.stats_under(self.state.auras.owners & self.board.standing, fighter, foe)
    }

    /// [`Self::stats`], right only in those of one bearing.
    pub fn stats_for(self, bearing: Bearing, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        self.stats_under(self.auras_on(fighter, bearing), fighter, foe)
    }

    fn stats_under(self, owners: Fighters, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        let mut stats = self.board[fighter];
        owners.iter().for_each(|owner| self.add_aura(owner, fighter, foe, &mut stats));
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
            let reached = reach(owner, subject.who) & Fighters::only(fighter);
            if self.fitting(reached, &subject.filter, cast.owner).is_empty()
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
