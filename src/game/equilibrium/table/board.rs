//! The Combatants' stats and wounds, and the morale track. A [`Board`] is small and `Copy`, so strategies
//! copy it freely to try a play. `rules/` changes it, and [`Board::outcome`] says whether the game is won.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use super::rule_keys::Rules;
use super::sets::{FIGHTERS, Fighter, Fighters};
use crate::game::{Outcome, Seat};

/// The wounds at which a Combatant falls, unless its card says otherwise.
pub const HEALTH: i32 = 2;
/// A game in which a stat or a worked-out amount gets this far from 0 is refused: see `rules/overflow.rs`.
pub const HIGHEST_STAT: i32 = 50_000;

/// A number on a Combatant that a play can change for a while.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stat {
    #[default]
    Attack,
    Defense,
    Rerolls,
    /// Added to the hits of each of the Combatant's rolls.
    Hits,
    /// What each successful roll scores, counted toward the Combatant's own side.
    Morale,
    /// The change to the rules' lowest face that hits, so a negative value helps.
    HitOn,
    /// The number of wounds that will be cancelled.
    Shields,
    /// The number of taunts in force. Above 0, enemies must name this Combatant or another that taunts.
    Taunts,
}

/// One value for each [`Stat`]: a Combatant's printed values plus its changes, or a set of changes alone. A
/// value may be below 0; [`Self::value`] gives what it counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stats([i32; 8]);

impl Stats {
    /// The stats of a Combatant that nothing has changed.
    pub fn printed([attack, defense, rerolls]: [i32; 3], morale: i32) -> Self {
        Self([attack, defense, rerolls, 0, morale, 0, 0, 0])
    }

    /// Every value negated, which undoes a set of changes.
    pub fn negated(&self) -> Self {
        Self(self.0.map(|amount| -amount))
    }

    /// Whether this set of changes alters the rolls that the Combatant itself makes.
    pub fn affects_own_rolls(&self) -> bool {
        [Stat::Attack, Stat::Rerolls, Stat::Hits, Stat::Morale, Stat::HitOn]
            .iter()
            .fold(0, |any, &stat| any | self[stat])
            != 0
    }

    /// What a stat counts as in play. Attack, defense, rerolls, shields and taunts never count below 0.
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

/// The Combatants of both sides and the lead.
#[derive(Clone, Copy, Debug, Default)]
pub struct Board {
    /// The stats without the `always` effects, which an `EffectiveBoard` adds.
    stats: [Stats; FIGHTERS],
    /// Seat a's lead on the morale track. Seat b's lead is its negative.
    lead_of_a: i32,
    /// The Combatants that are in play and not knocked out.
    pub standing: Fighters,
    /// The standing Combatants with at least one wound.
    pub wounded: Fighters,
    /// Each Combatant's wounds beyond the first. With the usual health this stays 0, and `standing` and
    /// `wounded` say everything.
    extra_wounds: [u8; FIGHTERS],
    /// Each Combatant's health minus the usual [`HEALTH`].
    extra_health: [i8; FIGHTERS],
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
    /// Puts a Combatant in play.
    pub fn field(&mut self, fighter: Fighter, stats: Stats, health: i32) {
        self[fighter] = stats;
        self.extra_health[fighter.number()] = (health - HEALTH) as i8;
        self.standing |= Fighters::only(fighter);
    }

    /// Resets the board to the start of a game in which no card changes any stat.
    pub fn reset(&mut self, fighters: Fighters) {
        (self.lead_of_a, self.standing, self.wounded) = (0, fighters, Fighters::NONE);
    }

    pub fn lead(&self, seat: Seat) -> i32 {
        if seat == Seat::A { self.lead_of_a } else { -self.lead_of_a }
    }

    /// Moves the morale track `points` toward `seat`.
    pub fn score(&mut self, seat: Seat, points: i32) {
        self.lead_of_a += if seat == Seat::A { points } else { -points };
    }

    /// Adds the same stat changes to each of `fighters`.
    #[inline]
    pub fn add_stats(&mut self, fighters: Fighters, by: &Stats) {
        for fighter in fighters.iter() {
            let stats = &mut self[fighter].0;
            *stats = std::array::from_fn(|stat| stats[stat] + by.0[stat]);
        }
    }

    /// The number of wounds at which `fighter` falls.
    pub fn health(&self, fighter: Fighter) -> i32 {
        HEALTH + i32::from(self.extra_health[fighter.number()])
    }

    /// The number of wounds on a standing Combatant.
    pub fn wounds(&self, fighter: Fighter) -> i32 {
        i32::from(self.wounded.contains(fighter)) + i32::from(self.extra_wounds[fighter.number()])
    }

    /// The Combatants whose wounds differ between the two boards, or who stand on only one of them.
    pub fn differing_wounds(&self, other: &Self) -> Fighters {
        let in_only_one = |a: Fighters, b: Fighters| (a | b) & !(a & b);
        let differing = in_only_one(self.standing, other.standing) | in_only_one(self.wounded, other.wounded);
        if self.extra_wounds == other.extra_wounds {
            return differing;
        }
        differing | self.standing.such_that(|fighter| self.wounds(fighter) != other.wounds(fighter))
    }

    pub fn is_one_wound_from_falling(&self, fighter: Fighter) -> bool {
        self.wounds(fighter) + 1 >= self.health(fighter)
    }

    fn set_wounds(&mut self, fighter: Fighter, wounds: i32) {
        self.wounded = self.wounded & !Fighters::only(fighter) | Fighters::only(fighter).when(wounds > 0);
        self.extra_wounds[fighter.number()] = (wounds - 1).max(0) as u8;
    }

    /// Deals one wound, and returns whether it knocks the Combatant out.
    pub fn wound(&mut self, fighter: Fighter) -> bool {
        let stands = self.standing.contains(fighter);
        let falls = stands & self.is_one_wound_from_falling(fighter);
        self.set_wounds(fighter, if stands & !falls { self.wounds(fighter) + 1 } else { 0 });
        self.standing &= !Fighters::only(fighter).when(falls);
        falls
    }

    /// Deals one wound to each of `fighters`, and returns those that it knocks out. This is correct only
    /// where all have the usual health.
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
        (self.wounded, self.extra_wounds) = Default::default();
    }

    /// Stands a knocked-out Combatant up again, one wound short of falling.
    pub fn revive(&mut self, fighter: Fighter) {
        self.standing |= Fighters::only(fighter);
        self.set_wounds(fighter, self.health(fighter) - 1);
    }

    /// The result if a side has won by its lead or by knockouts, or `None` while the game goes on. If both
    /// sides have won at once, the game is a draw.
    #[inline]
    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let has_won =
            |seat: Seat| (self.lead(seat) >= rules.goal) | self.standing.of(seat.other()).is_empty();
        let (a, b) = (has_won(Seat::A), has_won(Seat::B));
        let sole_winner = select_unpredictable(a, Outcome::win_for(Seat::A), Outcome::win_for(Seat::B));
        (a | b).then_some(select_unpredictable(a & b, Outcome::Draw, sole_winner))
    }
}
