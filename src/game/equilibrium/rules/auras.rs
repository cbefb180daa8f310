//! Auras: the effects with the trigger `always`, of Combatants and of house rules. They are never written to
//! the board. An `EffectiveBoard` adds them whenever a stat is read, and [`Auras`] is an index that lets most
//! such reads skip the cards.

use super::effective_board::{EffectiveBoard, Referents};
use crate::game::Seat;
use crate::game::equilibrium::cards::effect::{Action, Clause, Filter, Who};
use crate::game::equilibrium::cards::{Card, Timing};
use crate::game::equilibrium::table::board::{Stat, Stats};
use crate::game::equilibrium::table::sets::{FIGHTERS, Fighter, Fighters};

/// An index of the Combatants that have an aura, which are called its owners.
#[derive(Clone, Copy, Debug, Default)]
pub struct Auras {
    /// The owners whose auras may affect a Combatant, indexed by [`AuraKind`] and then by that Combatant.
    reaching: [[Fighters; FIGHTERS]; 3],
    owners: Fighters,
    /// The owners whose auras depend on the lead.
    reading_the_lead: Fighters,
    /// The owners whose auras depend on the size of a hand.
    reading_hands: Fighters,
    /// The owners whose auras depend on who is wounded.
    reading_wounds: Fighters,
    /// The owners whose auras are fully described by `boosts`. The clauses of the others must be evaluated.
    precomputed: Fighters,
    /// For each owner in `precomputed`, its clauses.
    boosts: [[Boost; 2]; FIGHTERS],
}

/// A clause that adds a fixed amount for as long as its owner stands.
#[derive(Clone, Copy, Debug, Default)]
struct Boost {
    /// The Combatants that the boost always applies to.
    always: Fighters,
    /// The Combatants that the boost applies to only while they are wounded.
    when_wounded: Fighters,
    stat: Stat,
    amount: i8,
}

impl Boost {
    /// The boost that `clause` amounts to, or `None` if it has a condition, a tag or a computed amount.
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

/// The kind of thing that an aura may change about a Combatant.
#[derive(Clone, Copy, PartialEq)]
pub enum AuraKind {
    /// A stat of the rolls that the Combatant makes.
    OwnRolls,
    Defense,
    /// Whether enemies must name the Combatant (`taunt`) or may not (`hide`).
    Naming,
}

impl AuraKind {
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
    /// Indexes the auras of the card that is put in play as `owner`, in place of those of any card that was
    /// there.
    #[inline(always)]
    pub fn field(&mut self, owner: Fighter, card: &Card) {
        if self.owners.contains(owner) {
            self.remove(owner);
        }
        if card.timing == Timing::Always || card.second_ability.is_some() {
            let abilities = [Some(card), card.second_ability.as_deref()].into_iter().flatten();
            for aura in abilities.filter(|ability| ability.has_aura()) {
                self.add(owner, aura);
            }
        }
    }

    fn remove(&mut self, owner: Fighter) {
        let Self {
            reaching,
            owners,
            reading_the_lead,
            reading_hands,
            reading_wounds,
            precomputed,
            boosts: _,
        } = self;
        let sets = [owners, reading_the_lead, reading_hands, reading_wounds, precomputed];
        for owners in reaching.as_flattened_mut().iter_mut().chain(sets) {
            *owners &= !Fighters::only(owner);
        }
    }

    fn add(&mut self, owner: Fighter, aura: &Card) {
        let only = Fighters::only(owner);
        let boosts = boosts_of(owner, aura).filter(|_| !self.owners.contains(owner));
        self.precomputed = self.precomputed & !only | only.when(boosts.is_some());
        self.boosts[owner.number()] = boosts.unwrap_or_default();
        self.owners |= only;
        self.reading_the_lead |= only.when(aura.effect.reads_the_lead || aura.range.is_some());
        self.reading_hands |= only.when(aura.effect.reads_hands);
        self.reading_wounds |= only.when(aura.effect.reads_wounds);
        for clause in &aura.effect.clauses {
            let (Some(subject), Some(kind)) = (&clause.subject, AuraKind::of(&clause.action)) else {
                continue;
            };
            for fighter in reach(owner.seat(), Some(owner), subject.who).iter() {
                self.reaching[kind as usize][fighter.number()] |= only;
            }
        }
    }

    pub fn owners(&self) -> Fighters {
        self.owners
    }
}

/// The boosts that make up an aura, or `None` if two boosts can't express all of it.
fn boosts_of(owner: Fighter, aura: &Card) -> Option<[Boost; 2]> {
    let mut boosts = [Boost::default(); 2];
    let clauses = aura.effect.clauses.iter().filter(|clause| AuraKind::of(&clause.action).is_some());
    for (position, clause) in clauses.enumerate() {
        *boosts.get_mut(position)? = Boost::of(owner, clause)?;
    }
    aura.range.is_none().then_some(boosts)
}

/// The Combatants that `who` means in an aura of `seat`. A house rule has no `owner`.
fn reach(seat: Seat, owner: Option<Fighter>, who: Who) -> Fighters {
    match who {
        Who::Owner => owner.map_or(Fighters::NONE, Fighters::only),
        _ => Fighters::ALL.of(seat.other_if(who == Who::Enemies)),
    }
}

impl EffectiveBoard<'_> {
    /// For each [`AuraKind`], the Combatants on which auras could have a different effect in `other` than
    /// here.
    #[inline(always)]
    pub fn aura_differences(self, other: Self) -> [Fighters; 3] {
        let [mine, theirs] = [self.board, other.board];
        let auras = &self.state.auras;
        if !self.setup.has.auras {
            return [Fighters::NONE; 3];
        }
        let hands =
            |effective: Self| effective.state.holdings.each_ref().map(|holding| holding.hand().count());
        let dependencies = [
            (auras.owners, mine.standing != theirs.standing),
            (auras.reading_wounds, mine.wounded != theirs.wounded),
            (auras.reading_the_lead, mine.lead(Seat::A) != theirs.lead(Seat::A)),
            (auras.reading_hands, hands(self) != hands(other)),
        ];
        let present = mine.standing | theirs.standing;
        if self.setup.has.house_auras && dependencies.iter().any(|&(_, differs)| differs) {
            return [present; 3];
        }
        let affected_owners =
            dependencies.iter().fold(Fighters::NONE, |all, &(owners, differs)| all | owners.when(differs))
                & present;
        if affected_owners.is_empty() {
            return [Fighters::NONE; 3];
        }
        auras.reaching.map(|owners_by_target| {
            present.such_that(|fighter| !(owners_by_target[fighter.number()] & affected_owners).is_empty())
        })
    }

    /// The standing owners whose auras of this kind may affect `fighter`.
    pub fn auras_on(self, fighter: Fighter, kind: AuraKind) -> Fighters {
        self.state.auras.reaching[kind as usize][fighter.number()] & self.board.standing
    }

    /// A Combatant's stats with every aura added. `foe` is its opponent, if the stats are for a battle.
    pub fn stats(self, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        self.stats_under(self.state.auras.owners & self.board.standing, fighter, foe)
    }

    /// A faster [`Self::stats`], which is correct only for the stats of one [`AuraKind`].
    #[inline(always)]
    pub fn stats_for(self, kind: AuraKind, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        self.stats_under(self.auras_on(fighter, kind), fighter, foe)
    }

    /// A Combatant's stats with the auras of `owners` and of the house rules added.
    #[inline(always)]
    fn stats_under(self, owners: Fighters, fighter: Fighter, foe: Option<Fighter>) -> Stats {
        let mut stats = self.board[fighter];
        let auras = &self.state.auras;
        if owners.is_empty() && !self.setup.has.house_auras {
            return stats;
        }
        for owner in (owners & auras.precomputed).iter() {
            for Boost { always, when_wounded, stat, amount } in auras.boosts[owner.number()] {
                let reaches = (always | when_wounded & self.wounded()).contains(fighter);
                stats[stat] += i32::from(amount) * i32::from(reaches);
            }
        }
        self.for_each_aura(owners & !auras.precomputed, fighter, foe, |action, amount| match action {
            Action::Change(stat, _) => stats[*stat] += amount,
            Action::Taunt => stats[Stat::Taunts] += 1,
            _ => {}
        });
        stats
    }

    /// Whether an aura hides `fighter`.
    pub fn is_always_hidden(self, fighter: Fighter) -> bool {
        let mut hides = false;
        self.for_each_aura(self.auras_on(fighter, AuraKind::Naming), fighter, None, |action, _| {
            hides |= *action == Action::Hide
        });
        hides
    }

    /// Calls `visit` with the action and the amount of each clause that applies to `fighter`. It looks at
    /// the auras of the Combatants in `owners`, and at those that house rules give.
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
        let card = self.card(owner);
        let referents = Referents { seat: owner.seat(), owner: Some(owner), target: Some(fighter), foe };
        self.read_aura(card, fighter, referents, visit);
        if let Some(second) = &card.second_ability {
            std::hint::cold_path();
            self.read_aura(second, fighter, referents, visit);
        }
    }

    #[inline(never)]
    fn read_house_auras(self, fighter: Fighter, foe: Option<Fighter>, visit: &mut impl FnMut(&Action, i32)) {
        for seat in Seat::BOTH {
            for (_, rule) in self.setup.sides[seat].house_rules() {
                self.read_aura(
                    rule,
                    fighter,
                    Referents { seat, owner: None, target: Some(fighter), foe },
                    visit,
                );
            }
        }
    }

    #[inline(always)]
    fn read_aura(
        self,
        card: &Card,
        fighter: Fighter,
        referents: Referents,
        visit: &mut impl FnMut(&Action, i32),
    ) {
        if card.timing != Timing::Always || !self.is_in_range(referents.seat, card) {
            return;
        }
        let read = |term| self.term(term, referents);
        for clause in &card.effect.clauses {
            let Some(subject) = &clause.subject else { continue };
            let reached = reach(referents.seat, referents.owner, subject.who) & Fighters::only(fighter);
            if !self.filtered(reached, &subject.filter, referents.owner).is_empty()
                && clause.condition_holds(&read, &mut |_| false)
            {
                let amount =
                    if let Action::Change(_, amount) = &clause.action { amount.value(&read) } else { 0 };
                visit(&clause.action, amount);
            }
        }
    }
}
