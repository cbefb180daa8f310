//! The Combatants in play and the morale track.

use std::hint::select_unpredictable;

use super::cards::Stats;
use super::effect::Stat;
use super::setup::Rules;
use crate::game::{Outcome, Seat};

/// The most Combatants that a side fields.
pub const TEAM: usize = 4;

/// A place on the board: side a's four, then side b's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fighter(u8);

/// Fighters, as bits.
pub type Fighters = u8;

impl Fighter {
    pub fn new(seat: Seat, place: usize) -> Self {
        Self((seat as usize * TEAM + place % TEAM) as u8)
    }

    pub fn first_of(fighters: Fighters) -> Self {
        Self(fighters.trailing_zeros() as u8 % 8)
    }

    pub fn each(fighters: Fighters) -> impl Iterator<Item = Self> {
        bits(fighters.into()).map(|bit| Self(bit as u8))
    }

    pub fn seat(self) -> Seat {
        Seat::A.or_other(self.number() >= TEAM)
    }

    pub fn place(self) -> usize {
        self.number() % TEAM
    }

    pub fn number(self) -> usize {
        usize::from(self.0) % (2 * TEAM)
    }

    pub fn bit(self) -> Fighters {
        1 << self.number()
    }
}

pub fn team_of(seat: Seat) -> Fighters {
    0b1111 << (seat as usize * TEAM)
}

/// The places of the set bits, lowest first.
pub fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Pairs of opposed Combatants, as bits: four times side a's place, plus side b's.
pub type Pairs = u16;

#[derive(Clone, Copy, Debug)]
pub struct Roll {
    pub roller: Fighter,
    pub target: Fighter,
}

impl Roll {
    /// The rolls that `seat` makes in `pairs`.
    pub fn each(seat: Seat, pairs: Pairs) -> impl Iterator<Item = Self> {
        bits(pairs.into()).map(move |pair| Self::in_pair(seat, pair))
    }

    pub fn in_pair(seat: Seat, pair: usize) -> Self {
        let fighters = [Fighter::new(Seat::A, pair / TEAM), Fighter::new(Seat::B, pair)];
        Self { roller: fighters[seat], target: fighters[seat.other()] }
    }

    pub fn pair(self) -> usize {
        let (a, b) = if self.roller.seat() == Seat::A {
            (self.roller, self.target)
        } else {
            (self.target, self.roller)
        };
        a.place() * TEAM + b.place()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Board {
    /// As changed; a sum may be below 0.
    pub stats: [Stats; 2 * TEAM],
    /// Toward the Combatant's own side.
    pub morale: [i32; 2 * TEAM],
    lead_of_a: i32,
    pub standing: Fighters,
    /// Only those who still stand.
    pub wounded: Fighters,
}

impl Board {
    pub fn with_stats(self, stats: [Stats; 2 * TEAM]) -> Self {
        Self { stats, ..self }
    }

    pub fn lead(&self, seat: Seat) -> i32 {
        if seat == Seat::A { self.lead_of_a } else { -self.lead_of_a }
    }

    pub fn score(&mut self, seat: Seat, points: i32) {
        self.lead_of_a += if seat == Seat::A { points } else { -points };
    }

    pub fn stat(&self, fighter: Fighter, stat: Stat) -> i32 {
        let sum = self.stats[fighter.number()][stat as usize];
        if stat == Stat::Hits { sum } else { sum.max(0) }
    }

    pub fn standing_of(&self, seat: Seat) -> Fighters {
        self.standing & team_of(seat)
    }

    /// Wounds each of `fighters` once, and returns those whom that knocks out.
    pub fn wound(&mut self, fighters: Fighters) -> Fighters {
        let knocked_out = fighters & self.wounded;
        self.wounded ^= fighters & self.standing;
        self.standing ^= knocked_out;
        knocked_out
    }

    pub fn standing_pairs(&self) -> Pairs {
        let (a, b) = (Pairs::from(self.standing & 0b1111), Pairs::from(self.standing >> TEAM));
        let a_nibbles = (a | a << 3 | a << 6 | a << 9) & 0x1111;
        a_nibbles * b
    }

    /// How many dice must hit for the roll to succeed.
    pub fn hits_needed(&self, rules: &Rules, roll: Roll) -> i32 {
        let total = self.stat(roll.target, Stat::Defense) + i32::from(!rules.meeting_wounds);
        // A total is never below 0, so no loss of hits can fail a roll that needs none.
        if total == 0 { 0 } else { total - self.stat(roll.roller, Stat::Hits) }
    }

    /// The exact chance that a roll succeeds, before any die is seen.
    pub fn odds(&self, rules: &Rules, roll: Roll) -> f64 {
        let (dice, needed) = (self.stat(roll.roller, Stat::Attack), self.hits_needed(rules, roll));
        let tries = dice + self.stat(roll.roller, Stat::Rerolls);
        rules.dice.at_least(if needed > dice { 0 } else { tries }, needed)
    }

    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let has_won = |seat: Seat| (self.lead(seat) >= rules.goal) | (self.standing_of(seat.other()) == 0);
        let (a, b) = (has_won(Seat::A), has_won(Seat::B));
        let sole_winner = select_unpredictable(a, Outcome::AWins, Outcome::BWins);
        (a | b).then_some(select_unpredictable(a & b, Outcome::Draw, sole_winner))
    }
}
