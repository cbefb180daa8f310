//! The effects that hold `always`. They are added afresh each time, so no board ever holds them.

use super::outlook::{Cast, Outlook};
use crate::game::Seat;
use crate::game::equilibrium::cards::effect::{Action, Clause, Filter, Who};
use crate::game::equilibrium::cards::{Card, Timing};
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
    reading_wounds: Fighters,
    /// Those whose auras come to no more than their boosts. The others' clauses have to be read.
    steady: Fighters,
    boosts: [[Boost; 2]; FIGHTERS],
}

/// A clause that adds a fixed amount for as long as its owner stands.
#[derive(Clone, Copy, Debug, Default)]
struct Boost {
    /// Whom it reaches, and whom only while they are wounded.
    always: Fighters,
    when_wounded: Fighters,
    stat: Stat,
    amount: i8,
}

impl Boost {
    fn of(owner: Fighter, clause: &Clause) -> Option<Self> {
        let (subject, (stat, amount)) = (clause.subject.as_ref()?, clause.fixed_change()?);
        let reached = reach(owner.seat(), Some(owner), subject.who);
        let (always, when_wounded) = match subject.filter {
            Filter::Any => (reached, Fighters::NONE),
            Filter::Other => (reached & !Fighters::only(owner), Fighters::NONE),
            Filter::Wounded => (Fighters::NONE, reached),
            Filter::Tag { .. } => return None,
        };
        Some(Self { always, when_wounded, stat, amount: amount.try_into().ok()? })
    }
}

/// What an aura may change about a Combatant.
#[derive(Clone, Copy, PartialEq)]
pub enum Bearing {
    OwnRolls,
    Defense,
    /// Whether enemies must name it, or may not.
    Naming,
}

impl Bearing {
    fn of(action: &Action) -> Option<Self> {
        match action {
            Action::Change(Stat::Defense, _) => Some(Self::Defense),
            Action::Change(..) => Some(Self::OwnRolls),
            Action::Taunt | Action::Hide => Some(Self::Naming),
            _ => None,
        }
    }
}

impl Auras {
    /// In place of whoever stood there.
    #[inline(always)]
    pub fn field(&mut self, owner: Fighter, card: &Card) {
        if self.owners.contains(owner) {
            self.remove(owner);
        }
        if card.timing == Timing::Always || card.second.is_some() {
            let abilities = [Some(card), card.second.as_deref()].into_iter().flatten();
            abilities.filter(|ability| ability.has_aura()).for_each(|aura| self.add(owner, aura));
        }
    }

    fn remove(&mut self, owner: Fighter) {
        let Self { reaching, owners, reading_the_lead, reading_hands, reading_wounds, steady, boosts: _ } =
            self;
        let sets = [owners, reading_the_lead, reading_hands, reading_wounds, steady];
        reaching
            .as_flattened_mut()
            .iter_mut()
            .chain(sets)
            .for_each(|owners| *owners &= !Fighters::only(owner));
    }

    fn add(&mut self, owner: Fighter, aura: &Card) {
        let only = Fighters::only(owner);
        let boosts = boosts_of(owner, aura).filter(|_| !self.owners.contains(owner));
        self.steady = self.steady & !only | only.when(boosts.is_some());
        self.boosts[owner.number()] = boosts.unwrap_or_default();
        self.owners |= only;
        self.reading_the_lead |= only.when(aura.effect.reads_the_lead || aura.range.is_some());
        self.reading_hands |= only.when(aura.effect.reads_hands);
        self.reading_wounds |= only.when(aura.effect.reads_wounds);
        for clause in &aura.effect.clauses {
            let (Some(subject), Some(bearing)) = (&clause.subject, Bearing::of(&clause.action)) else {
                continue;
            };
            for fighter in reach(owner.seat(), Some(owner), subject.who).iter() {
                self.reaching[bearing as usize][fighter.number()] |= only;
            }
        }
    }

    pub fn owners(&self) -> Fighters {
        self.owners
    }
}

/// `None` where they can't stand for the whole aura.
fn boosts_of(owner: Fighter, aura: &Card) -> Option<[Boost; 2]> {
    let mut boosts = [Boost::default(); 2];
    let clauses = aura.effect.clauses.iter().filter(|clause| Bearing::of(&clause.action).is_some());
    for (position, clause) in clauses.enumerate() {
        *boosts.get_mut(position)? = Boost::of(owner, clause)?;
    }
    aura.range.is_none().then_some(boosts)
}

fn reach(seat: Seat, owner: Option<Fighter>, who: Who) -> Fighters {
    match who {
        Who::Owner => owner.map_or(Fighters::NONE, Fighters::only),
        _ => Fighters::ALL.of(seat.or_other(who == Who::Enemies)),
    }
}

impl Outlook<'_> {
    /// For each [`Bearing`], those for whom an aura could read otherwise in `other`.
    #[inline(always)]
    pub fn reached_otherwise_in(self, other: Self) -> [Fighters; 3] {
        let ([mine, theirs], auras) = ([self.board, other.board], &self.state.auras);
        if !self.setup.has.auras {
            return [Fighters::NONE; 3];
        }
        let hands = |it: Self| it.state.holdings.each_ref().map(|holding| holding.hand().count());
        let noticed = [
            (auras.owners, mine.standing != theirs.standing),
            (auras.reading_wounds, mine.wounded != theirs.wounded),
            (auras.reading_the_lead, mine.lead(Seat::A) != theirs.lead(Seat::A)),
            (auras.reading_hands, hands(self) != hands(other)),
        ];
        let present = mine.standing | theirs.standing;
        if self.setup.has.house_auras && noticed.iter().any(|&(_, differs)| differs) {
            return [present; 3];
        }
        let noticing =
            noticed.iter().fold(Fighters::NONE, |all, &(owners, differs)| all | owners.when(differs))
                & present;
        if noticing.is_empty() {
            return [Fighters::NONE; 3];
        }
        auras.reaching.map(|by| present.such_that(|fighter| !(by[fighter.number()] & noticing).is_empty()))
    }

    pub fn auras_on(self, fighter: Fighter, bearing: Bearing) -> Fighters {
        self.state.auras.reaching[bearing as usize][fighter.number()] & self.board.standing
    }

    /// `foe` is the other one in the battle, where one is in question.
    pub fn stats(self, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        self.stats_under(self.state.auras.owners & self.board.standing, fighter, foe)
    }

    /// [`Self::stats`], right only in those of one bearing.
    #[inline(always)]
    pub fn stats_for(self, bearing: Bearing, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        self.stats_under(self.auras_on(fighter, bearing), fighter, foe)
    }

    #[inline(always)]
    fn stats_under(self, owners: Fighters, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        let (mut stats, auras) = (self.board[fighter], &self.state.auras);
        if owners.is_empty() && !self.setup.has.house_auras {
            return stats;
        }
        for owner in (owners & auras.steady).iter() {
            for Boost { always, when_wounded, stat, amount } in auras.boosts[owner.number()] {
                let reaches = (always | when_wounded & self.wounded()).contains(fighter);
                stats[stat] += i32::from(amount) * i32::from(reaches);
            }
        }
        self.for_each_aura(owners & !auras.steady, fighter, foe, |action, amount| match action {
            Action::Change(stat, _) => stats[*stat] += amount,
            Action::Taunt => stats[Stat::Taunts] += 1,
            _ => {}
        });
        stats
    }

    pub fn is_always_hidden(self, fighter: Fighter) -> bool {
        let mut hides = false;
        self.for_each_aura(self.auras_on(fighter, Bearing::Naming), fighter, None, |action, _| {
            hides |= *action == Action::Hide
        });
        hides
    }

    /// Visits what holds for `fighter` by the auras of `owners` and by the house rules, each with its amount.
    #[inline(always)]
    fn for_each_aura(
        self,
        owners: Fighters,
        fighter: Fighter,
        foe: Option<Fighter>,
        mut visit: impl FnMut(&Action, i32),
    ) {
        for owner in owners.iter() {
            self.read_auras_of(owner, fighter, foe, &mut visit);
        }
        if self.setup.has.house_auras {
            self.read_house_auras(fighter, foe, &mut visit);
        }
    }

    #[inline(never)]
    fn read_auras_of(
        self,
        owner: Fighter,
        fighter: Fighter,
        foe: Option<Fighter>,
        visit: &mut impl FnMut(&Action, i32),
    ) {
        let (card, cast) =
            (self.card(owner), Cast { seat: owner.seat(), owner: Some(owner), target: Some(fighter), foe });
        self.read_aura(card, fighter, cast, visit);
        if let Some(second) = &card.second {
            std::hint::cold_path();
            self.read_aura(second, fighter, cast, visit);
        }
    }

    #[inline(never)]
    fn read_house_auras(self, fighter: Fighter, foe: Option<Fighter>, visit: &mut impl FnMut(&Action, i32)) {
        for seat in Seat::BOTH {
            for (_, rule) in self.setup.sides[seat].house_rules() {
                self.read_aura(rule, fighter, Cast { seat, owner: None, target: Some(fighter), foe }, visit);
            }
        }
    }

    #[inline(always)]
    fn read_aura(self, card: &Card, fighter: Fighter, cast: Cast, visit: &mut impl FnMut(&Action, i32)) {
        if card.timing != Timing::Always || !self.is_in_range(cast.seat, card) {
            return;
        }
        let read = |term| self.term(term, cast);
        for clause in &card.effect.clauses {
            let Some(subject) = &clause.subject else { continue };
            let reached = reach(cast.seat, cast.owner, subject.who) & Fighters::only(fighter);
            if !self.fitting(reached, &subject.filter, cast.owner).is_empty()
                && clause.holds(&read, &mut |_| false)
            {
                let amount =
                    if let Action::Change(_, amount) = &clause.action { amount.value(&read) } else { 0 };
                visit(&clause.action, amount);
            }
        }
    }
}
