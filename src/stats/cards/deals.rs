//! What `rate` counts besides a plain tally: each card and pair that a side was dealt, and its trials.

use std::collections::BTreeMap;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use crate::game::Seat;
use crate::game::set::{Pool, Trial};
use crate::stats::{ByCopies, CardTally, Copies, Interval, Sample, Tally};

/// Games by the half points that a side scored: losses, games without a winner, and wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Games(pub [u64; 3]);

impl Games {
    pub fn of(tally: &Tally, seat: Seat) -> Self {
        Self([tally.wins(seat.other()), tally.undecided(), tally.wins(seat)])
    }

    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn sample(self) -> Sample {
        Sample::new(self.0[2], self.0[1], self.count())
    }

    pub fn score(self, z: f64) -> Option<Interval> {
        self.sample().score(z)
    }

    /// The share that had a winner; 1 without games.
    pub fn decided(self) -> f64 {
        1.0 - self.0[1] as f64 / self.count().max(1) as f64
    }
}

impl Add for Games {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|points| self.0[points].saturating_add(other.0[points])))
    }
}

impl Sub for Games {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|points| self.0[points].saturating_sub(other.0[points])))
    }
}

/// A card in a deal: one copy of it, or several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Held(u32);

impl Held {
    pub fn new(card: usize, has_several: bool) -> Self {
        Self(2 * card as u32 + u32::from(has_several))
    }

    pub fn card(self) -> usize {
        self.0 as usize / 2
    }
}

/// Only what occurred takes room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deals {
    pub held: BTreeMap<Held, Games>,
    /// By card, the games in which it was played or its ability used.
    pub used: BTreeMap<u32, u64>,
    /// The card with the lower number first.
    pub pairs: BTreeMap<Held, BTreeMap<Held, Games>>,
    /// These games are played besides the tally's own.
    pub trials: Vec<(Trial, Games)>,
}

impl Deals {
    pub fn add(&mut self, other: &Self) {
        fn add_each<K: Ord + Copy, V: Add<Output = V> + Copy + Default>(
            sums: &mut BTreeMap<K, V>,
            counts: &BTreeMap<K, V>,
        ) {
            for (key, count) in counts {
                let sum = sums.entry(*key).or_default();
                *sum = *sum + *count;
            }
        }
        add_each(&mut self.held, &other.held);
        add_each(&mut self.used, &other.used);
        for (first, seconds) in &other.pairs {
            add_each(self.pairs.entry(*first).or_default(), seconds);
        }
        for (trial, games) in &other.trials {
            match self.trials.iter_mut().find(|(known, _)| known == trial) {
                Some((_, sum)) => *sum = *sum + *games,
                None => self.trials.push((trial.clone(), *games)),
            }
        }
    }

    pub fn with(&self, held: Held) -> Games {
        self.held.get(&held).copied().unwrap_or_default()
    }

    /// The games with any copies of a card.
    pub fn with_any(&self, card: usize) -> Games {
        self.with(Held::new(card, false)) + self.with(Held::new(card, true))
    }

    pub fn with_both(&self, first: Held, second: Held) -> Games {
        self.pairs.get(&first).and_then(|seconds| seconds.get(&second)).copied().unwrap_or_default()
    }

    pub fn of_trial(&self, wanted: &Trial) -> Games {
        self.trials.iter().find(|(trial, _)| trial == wanted).map_or(Games::default(), |(_, games)| *games)
    }
}

/// The games of one pool, from one seat or from both.
#[derive(Default)]
pub struct PoolGames {
    pub all: Games,
    /// One for each of the pool's cards.
    pub cards: Vec<CardTally>,
    pub deals: Deals,
    /// As [`Tally::by_player`].
    pub by_player: Vec<PoolGames>,
}

impl PoolGames {
    pub fn new(pool: &Pool, tally: &Tally, seats: &[Seat]) -> Self {
        let by_player = tally.by_player.iter().map(|own| Self::new(pool, own, seats)).collect();
        let mut games =
            Self { by_player, cards: vec![CardTally::default(); pool.cards.len()], ..Self::default() };
        for &seat in seats {
            let side = &tally.sides[seat];
            games.all = games.all + Games::of(tally, seat);
            side.deals.iter().for_each(|deals| games.deals.add(deals));
            for (sum, card) in games.cards.iter_mut().zip(&pool.cards) {
                side.cards.get(&card.name).into_iter().for_each(|counts| sum.add(counts));
            }
        }
        // Stored results may tell only whether a side held several copies, and that is mostly two.
        for (number, card) in pool.cards.iter().enumerate().filter(|(_, card)| card.copies > 1) {
            let several = vec![games.deals.with(Held::new(number, true))];
            games.cards[number].copies.get_or_insert_with(|| Copies { listed: card.copies, several }.into());
        }
        games
    }

    pub fn by_copies(&self, card: usize) -> ByCopies {
        ByCopies::new(self.all, &self.cards[card])
    }

    /// As [`Tally::estimate`].
    pub fn estimate(&self, z: f64, figure: impl Fn(&Self) -> Option<Interval>) -> Option<Interval> {
        let by_player: Vec<f64> = self.by_player.iter().filter_map(|own| Some(figure(own)?.value)).collect();
        Some(figure(self)?.with_spread(&by_player, z))
    }
}
