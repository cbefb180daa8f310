//! The Combatants in play and the morale track.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use super::rule_keys::Rules;
use super::sets::{FIGHTERS, Fighter, Fighters};
use crate::game::{Outcome, Seat};

/// The wounds at which a Combatant falls, unless its card says otherwise.
pub const HEALTH: i32 = 2;
/// A game in which a stat or a worked-out amount gets this far from 0 is refused: see `rules/overflow.rs`.
pub const HIGHEST_STAT: i32 = 50_000;

/// What a play can change about a Combatant for a while.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stat {
    #[default]
    Attack,
    Defense,
    Rerolls,
    Hits,
    /// Toward its own side.
    Morale,
    /// From the rules' own.
    HitOn,
    Shields,
    Taunts,
}

/// The sums of the printed values and their changes, which may be below 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stats([i32; 8]);

impl Stats {
    pub fn printed([attack, defense, rerolls]: [i32; 3], morale: i32) -> Self {
        Self([attack, defense, rerolls, 0, morale, 0, 0, 0])
    }

    pub fn reversed(&self) -> Self {
        Self(self.0.map(|amount| -amount))
    }

    pub fn bear_on_own_rolls(&self) -> bool {
        [Stat::Attack, Stat::Rerolls, Stat::Hits, Stat::Morale, Stat::HitOn]
            .iter()
            .fold(0, |any, &stat| any | self[stat])
            != 0
    }

    /// What a sum counts as.
    #[inline]
    pub fn value(&self, stat: Stat) -> i32 {
        match stat {
            Stat::Hits | Stat::HitOn => self[stat],
            Stat::Morale => self[stat].clamp(-HIGHEST_STAT, HIGHEST_STAT),
            _ => self[stat].clamp(0, HIGHEST_STAT),
        }
    }
}

impl Index<Stat> for Stats {
    type Output = i32;

    fn index(&self, stat: Stat) -> &i32 {
        &self.0[stat as usize]
    }
}

impl IndexMut<Stat> for Stats {
    fn index_mut(&mut self, stat: Stat) -> &mut i32 {
        &mut self.0[stat as usize]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Board {
    /// Without `always`, which an outlook adds.
    stats: [Stats; FIGHTERS],
    lead_of_a: i32,
    pub standing: Fighters,
    /// Only those who still stand.
    pub wounded: Fighters,
    /// Beyond the first, and beyond [`HEALTH`]. With both at 0, the two sets tell all.
    more_wounds: [u8; FIGHTERS],
    more_health: [i8; FIGHTERS],
}

impl Index<Fighter> for Board {
    type Output = Stats;

    fn index(&self, fighter: Fighter) -> &Stats {
        &self.stats[fighter.number()]
    }
}

impl IndexMut<Fighter> for Board {
    fn index_mut(&mut self, fighter: Fighter) -> &mut Stats {
        &mut self.stats[fighter.number()]
    }
}

impl Board {
    pub fn field(&mut self, fighter: Fighter, stats: Stats, health: i32) {
        self[fighter] = stats;
        self.more_health[fighter.number()] = (health - HEALTH) as i8;
        self.standing |= Fighters::only(fighter);
    }

    /// Back to the start of a game in which no card changes anything.
    pub fn stand_again(&mut self, fighters: Fighters) {
        (self.lead_of_a, self.standing, self.wounded) = (0, fighters, Fighters::NONE);
    }

    pub fn lead(&self, seat: Seat) -> i32 {
        if seat == Seat::A { self.lead_of_a } else { -self.lead_of_a }
    }

    pub fn score(&mut self, seat: Seat, points: i32) {
        self.lead_of_a += if seat == Seat::A { points } else { -points };
    }

    #[inline]
    pub fn shift(&mut self, fighters: Fighters, by: &Stats) {
        for fighter in fighters.iter() {
            let stats = &mut self[fighter].0;
            *stats = std::array::from_fn(|stat| stats[stat] + by.0[stat]);
        }
    }

    pub fn health(&self, fighter: Fighter) -> i32 {
        HEALTH + i32::from(self.more_health[fighter.number()])
    }

    /// Of one who stands.
    pub fn wounds(&self, fighter: Fighter) -> i32 {
        i32::from(self.wounded.contains(fighter)) + i32::from(self.more_wounds[fighter.number()])
    }

    pub fn hurt_otherwise_than(&self, other: &Self) -> Fighters {
        let unlike = |a: Fighters, b: Fighters| (a | b) & !(a & b);
        let differing = unlike(self.standing, other.standing) | unlike(self.wounded, other.wounded);
        if self.more_wounds == other.more_wounds {
            return differing;
        }
        differing | self.standing.such_that(|fighter| self.wounds(fighter) != other.wounds(fighter))
    }

    pub fn is_one_wound_from_falling(&self, fighter: Fighter) -> bool {
        self.wounds(fighter) + 1 >= self.health(fighter)
    }

    fn set_wounds(&mut self, fighter: Fighter, wounds: i32) {
        self.wounded = self.wounded & !Fighters::only(fighter) | Fighters::only(fighter).when(wounds > 0);
        self.more_wounds[fighter.number()] = (wounds - 1).max(0) as u8;
    }

    /// Returns whether that knocks it out.
    pub fn wound(&mut self, fighter: Fighter) -> bool {
        let stands = self.standing.contains(fighter);
        let falls = stands & self.is_one_wound_from_falling(fighter);
        self.set_wounds(fighter, if stands & !falls { self.wounds(fighter) + 1 } else { 0 });
        self.standing &= !Fighters::only(fighter).when(falls);
        falls
    }

    /// [`Self::wound`] for each of `fighters` at once, where all have the usual health.
    pub fn wound_together(&mut self, fighters: Fighters) -> Fighters {
        let knocked_out = fighters & self.wounded;
        self.standing &= !knocked_out;
        self.wounded = (self.wounded | fighters) & self.standing;
        knocked_out
    }

    pub fn heal(&mut self, fighter: Fighter) {
        self.set_wounds(fighter, (self.wounds(fighter) - 1).max(0));
    }

    pub fn heal_everyone(&mut self) {
        (self.wounded, self.more_wounds) = Default::default();
    }

    pub fn revive(&mut self, fighter: Fighter) {
        self.standing |= Fighters::only(fighter);
        self.set_wounds(fighter, self.health(fighter) - 1);
    }

    #[inline]
    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let has_won =
            |seat: Seat| (self.lead(seat) >= rules.goal) | self.standing.of(seat.other()).is_empty();
        let (a, b) = (has_won(Seat::A), has_won(Seat::B));
        let sole_winner = select_unpredictable(a, Outcome::AWins, Outcome::BWins);
        (a | b).then_some(select_unpredictable(a & b, Outcome::Draw, sole_winner))
    }
}
