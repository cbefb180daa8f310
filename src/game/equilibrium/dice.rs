//! Exact chances for a handful of six-sided dice.
//!
//! A reroll is one more die that can't lift the hits above the attack, so every roll is a binomial tail.

use std::sync::OnceLock;

const TABULATED: usize = 64;

type Tails = [[f64; TABULATED]; TABULATED];

#[derive(Clone, Copy)]
pub struct Dice {
    hit_on: u32,
    tails: &'static Tails,
}

impl Dice {
    pub fn new(hit_on: u32) -> Self {
        static TABLES: [OnceLock<Box<Tails>>; 6] = [const { OnceLock::new() }; 6];
        let tabulate = || {
            Box::new(std::array::from_fn(|dice| {
                let tails = tails(hit_on, dice);
                std::array::from_fn(|hits| tails.get(hits).copied().unwrap_or(0.0))
            }))
        };
        Self { hit_on, tails: TABLES[hit_on as usize - 1].get_or_init(tabulate) }
    }

    pub fn are_random(self) -> bool {
        self.hit_on > 1
    }

    /// The chance that `dice` dice show `hits` hits or more.
    pub fn at_least(self, dice: i32, hits: i32) -> f64 {
        let (dice, hits) = (dice as usize, hits.max(0) as usize);
        if dice < TABULATED - 1 {
            return self.tails[dice][hits.min(TABULATED - 1)];
        }
        tails(self.hit_on, dice).get(hits).copied().unwrap_or(0.0)
    }

    /// The hits that `luck`, from 0 to 1, stands for: `hits` or more just where it is below
    /// [`Self::at_least`].
    pub fn hits(self, dice: i32, luck: f64) -> i32 {
        let reached = |tails: &[f64]| tails[1..].iter().take_while(|&&tail| luck < tail).count() as i32;
        match self.tails.get(dice as usize) {
            Some(tails) => reached(tails),
            None => reached(&tails(self.hit_on, dice as usize)),
        }
    }
}

/// The draw that settles a roll: the lower, the more hits.
#[derive(Clone, Copy)]
pub struct Luck(pub u32);

impl Luck {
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

/// The chance of at least 0, 1, ... `dice` hits.
#[cold]
fn tails(hit_on: u32, dice: usize) -> Vec<f64> {
    let (hit, miss) = (f64::from(7 - hit_on), f64::from(hit_on - 1));
    // Weights relative to the likeliest count can't overflow, however many dice there are.
    let likeliest = ((dice + 1) * hit as usize / 6).min(dice);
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
