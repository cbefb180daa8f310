//! Exact probabilities for Equilibrium's rolls. `rules/rolls.rs` settles rolls with them, and strategies read
//! them as `odds` and `risk`.
//!
//! A reroll is one more die that can't lift the hits above the attack, so the chance of every roll is the
//! upper tail of a binomial distribution. Those tails are computed once and kept in tables.

use std::sync::OnceLock;

use super::board::{HIGHEST_STAT, Stat, Stats};
use super::rule_keys::Rules;

/// The most sides that a die may have.
pub const MAX_SIDES: usize = 20;
/// Rolls of fewer dice than this are looked up in a table. Larger ones are computed on demand.
const TABLE_SIZE: usize = 64;

/// The binomial tail probabilities for one kind of die and one lowest face that hits.
struct Tails {
    /// The die's number of sides. It is kept here so that [`Dice`] fits in two registers.
    sides: u8,
    /// `chances[n][k]` is the chance that `n` dice show at least `k` hits.
    chances: [[f64; TABLE_SIZE]; TABLE_SIZE],
}

/// The tables, each built on first use, indexed by a die's sides and then by the lowest face that hits.
static TAILS: [[OnceLock<Box<Tails>>; MAX_SIDES]; MAX_SIDES] = [const { [const { OnceLock::new() }; _] }; _];

/// A kind of die and the faces that hit, with its probability table.
#[derive(Clone, Copy)]
pub struct Dice {
    /// The lowest face that hits.
    hit_on: u8,
    tails: &'static Tails,
}

impl Dice {
    pub fn new(sides: u32, hit_on: u32) -> Self {
        let table = &TAILS[sides as usize - 1][hit_on as usize - 1];
        let (sides, hit_on) = (sides as u8, hit_on as u8);
        Self { hit_on, tails: table.get_or_init(|| tabulate(sides, hit_on)) }
    }

    pub fn hit_on(self) -> u8 {
        self.hit_on
    }

    /// A copy of this die that hits on `face` or higher. `face` is clamped to the faces that the die has.
    #[inline(always)]
    pub fn hitting_on(self, face: i32) -> Self {
        if face == i32::from(self.hit_on) { self } else { self.changed_to(face) }
    }

    #[inline(never)]
    fn changed_to(self, face: i32) -> Self {
        Self::new(self.tails.sides.into(), face.clamp(1, self.tails.sides.into()) as u32)
    }

    /// Whether a die can miss at all.
    pub fn are_random(self) -> bool {
        self.hit_on > 1
    }

    /// The chance that `dice` dice show `hits` hits or more.
    #[inline(always)]
    fn at_least(self, dice: i32, hits: i32) -> f64 {
        let (dice, hits) = (dice as usize, hits.max(0) as usize);
        if dice < TABLE_SIZE - 1 {
            return self.tails.chances[dice][hits.min(TABLE_SIZE - 1)];
        }
        self.at_least_of_many(dice, hits)
    }

    #[cold]
    fn at_least_of_many(self, dice: usize, hits: usize) -> f64 {
        tails(self.tails.sides, self.hit_on, dice).get(hits).copied().unwrap_or(0.0)
    }

    /// Samples the hits of `dice` dice by inverse transform, from a uniform number `luck` in 0 to 1. The
    /// result is `k` or more exactly where `luck` is below [`Self::at_least`] for `k`.
    pub fn hits(self, dice: i32, luck: f64) -> i32 {
        let reached = |tails: &[f64]| tails.iter().map(|&tail| i32::from(luck < tail)).sum();
        match self.tails.chances.get(dice as usize) {
            // A fixed length needs no branch.
            Some(tails) if dice <= 8 => reached(&tails[1..=8]),
            Some(tails) => reached(&tails[1..]),
            None => reached(&tails(self.tails.sides, self.hit_on, dice as usize)[1..]),
        }
    }
}

/// The dice of one roll, at any point from before the first die is thrown to after the last reroll.
#[derive(Clone, Copy)]
pub struct Throw {
    pub dice: Dice,
    /// The number of dice in the roll, which is also the most hits that it can have.
    pub count: i32,
    /// The hits so far.
    pub hits_so_far: i32,
    /// The throws still to be made: one for each die not yet thrown, and one for each reroll.
    pub throws_left: i32,
    /// The number of dice that must hit for the roll to succeed.
    pub needed: i32,
    /// The morale that a success scores.
    pub morale: i32,
}

impl Throw {
    /// The roll of `roller` against `target`, before any die is thrown.
    #[inline(always)]
    pub fn new(rules: &Rules, roller: &Stats, target: &Stats) -> Self {
        let mut dice = rules.dice;
        let mut count = roller[Stat::Attack];
        let mut rerolls = roller[Stat::Rerolls];
        let mut defense = target[Stat::Defense];
        // Negative stats, very large ones and a changed `hit_on` are all rare, so one test covers them.
        if (count | rerolls | defense) as u32 >= TABLE_SIZE as u32 || roller[Stat::HitOn] != 0 {
            std::hint::cold_path();
            [count, rerolls, defense] =
                [roller.value(Stat::Attack), roller.value(Stat::Rerolls), target.value(Stat::Defense)];
            dice = dice.hitting_on(i32::from(dice.hit_on) + roller[Stat::HitOn]);
        }
        let total = total_to_wound(rules, defense);
        // A total is never below 0, so no loss of hits can fail a roll that needs none.
        let needed = if total == 0 { 0 } else { total - roller[Stat::Hits] };
        Self {
            dice,
            count,
            hits_so_far: 0,
            throws_left: count + rerolls,
            needed,
            morale: roller.value(Stat::Morale),
        }
    }

    /// The roll of a `strike` clause, which has `count` dice, no rerolls and no morale.
    pub fn strike(rules: &Rules, count: i32, target: &Stats) -> Self {
        Self {
            dice: rules.dice,
            count,
            hits_so_far: 0,
            throws_left: count,
            needed: total_to_wound(rules, target.value(Stat::Defense)),
            morale: 0,
        }
    }

    /// The exact chance that the roll succeeds.
    #[inline(always)]
    pub fn odds(&self) -> f64 {
        let to_come = std::hint::select_unpredictable(self.needed > self.count, 0, self.throws_left);
        self.dice.at_least(to_come, self.needed - self.hits_so_far)
    }

    /// Whether one of the roll's numbers is so large that [`Stats::value`] may have cut it short.
    #[inline(always)]
    pub fn reaches_the_limit(&self) -> bool {
        self.count.max(self.throws_left).max(self.needed.abs()).max(self.morale.abs()) >= HIGHEST_STAT
    }

    /// The roll's final hits, sampled with a uniform number `luck` in 0 to 1.
    pub fn hits(&self, luck: f64) -> i32 {
        self.count.min(self.hits_so_far + self.dice.hits(self.throws_left, luck))
    }
}

/// The smallest total of hits that wounds a target with this defense.
fn total_to_wound(rules: &Rules, defense: i32) -> i32 {
    defense + i32::from(!rules.wounds_on_equal)
}

/// The uniform random number that settles a whole roll. A lower number means more hits.
#[derive(Clone, Copy)]
pub struct RollDraw(pub u32);

impl RollDraw {
    const DRAWS: f64 = (1u64 << 32) as f64;

    /// The threshold for a roll with this chance of success: the number of draws that succeed.
    pub fn threshold(chance: f64) -> u64 {
        (chance * Self::DRAWS).ceil() as u64
    }

    /// Whether this draw succeeds against a threshold from [`Self::threshold`].
    pub fn succeeds(self, bar: u64) -> bool {
        u64::from(self.0) < bar
    }

    pub fn as_fraction(self) -> f64 {
        f64::from(self.0) / Self::DRAWS
    }
}

#[cold]
fn tabulate(sides: u8, hit_on: u8) -> Box<Tails> {
    let mut table = Box::new(Tails { sides, chances: [[0.0; TABLE_SIZE]; TABLE_SIZE] });
    for (dice, row) in table.chances.iter_mut().enumerate() {
        row[..=dice].copy_from_slice(&tails(sides, hit_on, dice));
    }
    table
}

/// The chance of at least 0, 1, ... `dice` hits.
#[cold]
fn tails(sides: u8, hit_on: u8, dice: usize) -> Vec<f64> {
    let (hit, miss) = (f64::from(sides + 1 - hit_on), f64::from(hit_on - 1));
    // Weights relative to the likeliest count can't overflow, however many dice there are.
    let likeliest = ((dice + 1) * hit as usize / usize::from(sides)).min(dice);
    let mut weights = vec![0.0; dice + 1];
    weights[likeliest] = 1.0;
    for hits in likeliest..dice {
        weights[hits + 1] = weights[hits] * ((dice - hits) as f64 * hit) / ((hits + 1) as f64 * miss);
    }
    for hits in (0..likeliest).rev() {
        weights[hits] = weights[hits + 1] * ((hits + 1) as f64 * miss) / ((dice - hits) as f64 * hit);
    }
    for hits in (0..dice).rev() {
        weights[hits] += weights[hits + 1];
    }
    weights.iter().map(|tail| tail / weights[0]).collect()
}

/// A chance in whole percent, rounded half up even where the float fell a hair short of the half.
pub fn percent(chance: f64) -> i64 {
    (chance * 100.0 + 0.5 + 1e-9) as i64
}
