//! Exact chances for a handful of dice.
//!
//! A reroll is one more die that can't lift the hits above the attack, so every roll is a binomial tail.

use std::sync::OnceLock;

use super::board::{HIGHEST_STAT, Stat, Stats};
use super::rule_keys::Rules;

pub const MOST_SIDES: usize = 20;
const TABULATED: usize = 64;

struct Tails {
    /// Here and not in [`Dice`], which then fits two registers.
    sides: u8,
    /// By dice, and then by hits.
    chances: [[f64; TABULATED]; TABULATED],
}

/// By a die's sides, and then by the lowest face that hits.
static TAILS: [[OnceLock<Box<Tails>>; MOST_SIDES]; MOST_SIDES] =
    [const { [const { OnceLock::new() }; _] }; _];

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

    #[inline(always)]
    pub fn hitting_on(self, face: i32) -> Self {
        if face == i32::from(self.hit_on) { self } else { self.changed_to(face) }
    }

    #[inline(never)]
    fn changed_to(self, face: i32) -> Self {
        Self::new(self.tails.sides.into(), face.clamp(1, self.tails.sides.into()) as u32)
    }

    pub fn are_random(self) -> bool {
        self.hit_on > 1
    }

    /// The chance that `dice` dice show `hits` hits or more.
    #[inline(always)]
    fn at_least(self, dice: i32, hits: i32) -> f64 {
        let (dice, hits) = (dice as usize, hits.max(0) as usize);
        if dice < TABULATED - 1 {
            return self.tails.chances[dice][hits.min(TABULATED - 1)];
        }
        self.at_least_of_many(dice, hits)
    }

    #[cold]
    fn at_least_of_many(self, dice: usize, hits: usize) -> f64 {
        tails(self.tails.sides, self.hit_on, dice).get(hits).copied().unwrap_or(0.0)
    }

    /// The hits that `luck`, from 0 to 1, stands for: `hits` or more just where it is below
    /// [`Self::at_least`].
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

/// One roll, as far as it has come.
#[derive(Clone, Copy)]
pub struct Throw {
    pub dice: Dice,
    /// How many dice it has, and so the most that can hit.
    pub count: i32,
    /// The hits so far, and the throws to come: one for each die not yet thrown and each reroll.
    pub showing: i32,
    pub to_come: i32,
    /// How many dice must hit.
    pub needed: i32,
    /// What a success scores.
    pub morale: i32,
}

impl Throw {
    #[inline(always)]
    pub fn new(rules: &Rules, roller: &Stats, target: &Stats) -> Self {
        let (mut dice, [mut count, mut rerolls]) =
            (rules.dice, [roller[Stat::Attack], roller[Stat::Rerolls]]);
        let mut defense = target[Stat::Defense];
        // One test for all the sums that don't count as they stand, since that is rare.
        if (count | rerolls | defense) as u32 >= TABULATED as u32 || roller[Stat::HitOn] != 0 {
            std::hint::cold_path();
            [count, rerolls, defense] =
                [roller.value(Stat::Attack), roller.value(Stat::Rerolls), target.value(Stat::Defense)];
            dice = dice.hitting_on(i32::from(dice.hit_on) + roller[Stat::HitOn]);
        }
        let total = total_to_wound(rules, defense);
        // A total is never below 0, so no loss of hits can fail a roll that needs none.
        let needed = if total == 0 { 0 } else { total - roller[Stat::Hits] };
        Self { dice, count, showing: 0, to_come: count + rerolls, needed, morale: roller.value(Stat::Morale) }
    }

    pub fn strike(rules: &Rules, count: i32, target: &Stats) -> Self {
        Self {
            dice: rules.dice,
            count,
            showing: 0,
            to_come: count,
            needed: total_to_wound(rules, target.value(Stat::Defense)),
            morale: 0,
        }
    }

    /// The exact chance that it succeeds.
    #[inline(always)]
    pub fn odds(&self) -> f64 {
        let to_come = std::hint::select_unpredictable(self.needed > self.count, 0, self.to_come);
        self.dice.at_least(to_come, self.needed - self.showing)
    }

    /// Whether one of the roll's numbers is so large that [`Stats::value`] may have cut it short.
    #[inline(always)]
    pub fn reaches_the_limit(&self) -> bool {
        self.count.max(self.to_come).max(self.needed.abs()).max(self.morale.abs()) >= HIGHEST_STAT
    }

    /// Its hits in the end, with this luck.
    pub fn hits(&self, luck: f64) -> i32 {
        self.count.min(self.showing + self.dice.hits(self.to_come, luck))
    }
}

fn total_to_wound(rules: &Rules, defense: i32) -> i32 {
    defense + i32::from(!rules.meeting_wounds)
}

/// The draw that settles a roll: the lower, the more hits.
#[derive(Clone, Copy)]
pub struct RollDraw(pub u32);

impl RollDraw {
    const DRAWS: f64 = (1u64 << 32) as f64;

    /// How many of the draws succeed at this chance.
    pub fn bar(chance: f64) -> u64 {
        (chance * Self::DRAWS).ceil() as u64
    }

    pub fn clears(self, bar: u64) -> bool {
        u64::from(self.0) < bar
    }

    pub fn as_fraction(self) -> f64 {
        f64::from(self.0) / Self::DRAWS
    }
}

#[cold]
fn tabulate(sides: u8, hit_on: u8) -> Box<Tails> {
    let mut table = Box::new(Tails { sides, chances: [[0.0; TABULATED]; TABULATED] });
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
