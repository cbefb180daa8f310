//! Random numbers. Each game gets its own xoshiro256++ stream, seeded from the scenario's seed, the sides'
//! names and the game's number. A game is therefore the same on any thread, in any shard, and in a replay.

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The random stream of one game. A strategy that draws only from it is repeatable from the seed.
pub struct Rng {
    stream: Xoshiro256PlusPlus,
    /// Nonzero once any draw has had at least two possible results.
    chance_flags: u32,
}

impl Rng {
    /// The stream for the game with this number in the matchup that `key` identifies.
    #[inline(always)]
    pub(crate) fn for_game(key: StreamKey, game: u64) -> Self {
        Self::from_seed(mix(key.0 ^ game))
    }

    /// Expands `seed` into the generator's state with SplitMix64.
    #[inline(always)]
    pub(crate) fn from_seed(seed: u64) -> Self {
        let word = |step: u64| mix(seed.wrapping_add(step.wrapping_mul(SPLITMIX_STEP)));
        // With one bit sure to be set, the generator's test for an empty state compiles to nothing.
        let words = [
            (word(0) | 1).to_le_bytes(),
            word(1).to_le_bytes(),
            word(2).to_le_bytes(),
            word(3).to_le_bytes(),
        ];
        let mut bytes = [0; 32];
        bytes.copy_from_slice(words.as_flattened());
        Self { stream: Xoshiro256PlusPlus::from_seed(bytes), chance_flags: 0 }
    }

    /// Draws uniformly from 0 to `options - 1`. Returns 0 if `options` is 0.
    #[inline]
    pub fn below(&mut self, options: u32) -> u32 {
        self.chance_flags |= options / 2;
        self.scaled_draw(options)
    }

    /// Picks one of the set bits among the low four of `bits`, and returns its position. The pick is the same
    /// as calling [`Self::below`] with the number of set bits.
    #[inline]
    pub(crate) fn one_of_four(&mut self, bits: u8) -> usize {
        self.chance_flags |= u32::from(bits & bits.wrapping_sub(1));
        SET_BIT_BY_TWELFTH[usize::from(bits) % 16][self.scaled_draw(12) as usize].into()
    }

    /// Draws from 0 to `options - 1` by multiplying and shifting, without recording that chance was involved.
    fn scaled_draw(&mut self, options: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(options)) >> 64) as u32
    }

    /// Draws 64 raw bits. The caller must report through [`Self::note_chance`] whether they could change the
    /// game.
    pub(crate) fn bits(&mut self) -> u64 {
        self.stream.next_u64()
    }

    /// Draws a number from 0 up to but not including 1. As with [`Self::bits`], the caller must report
    /// whether the draw could change the game.
    pub(crate) fn unit_interval(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Records that chance affected the game, if the argument is true.
    pub(crate) fn note_chance(&mut self, met_chance: bool) {
        self.chance_flags |= u32::from(met_chance);
    }

    /// Derives another stream, without advancing this one.
    pub(crate) fn fork(&self) -> Self {
        Self::from_seed(self.stream.clone().next_u64())
    }

    /// Whether any draw so far had at least two possible results. If none had, repeating the game tells
    /// nothing new.
    pub(crate) fn had_chance(&self) -> bool {
        self.chance_flags != 0
    }
}

/// `table[bits][twelfth]` is the set bit of a nibble that a draw from 0 to 11 selects. Twelve is divisible by
/// every count up to four, so the draw needn't wait for the bits to be counted.
static SET_BIT_BY_TWELFTH: [[u8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut entry = 16_usize;
    while entry < 256 {
        let (bits, twelfth) = (entry / 16, entry % 16);
        let mut rest = bits;
        let mut skipped = bits.count_ones() as usize * twelfth / 12;
        while skipped > 0 && twelfth < 12 {
            rest &= rest - 1;
            skipped -= 1;
        }
        table[bits][twelfth] = rest.trailing_zeros() as u8;
        entry += 1;
    }
    table
};

/// The hash of a seed and two sides' names, from which every game of their matchup is seeded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StreamKey(u64);

impl StreamKey {
    /// `docs/statistics.md` spells this hash out. Stored results depend on it.
    pub fn new(seed: u64, names: [&str; 2]) -> Self {
        let absorb = |key: u64, word: u64| mix(key ^ word);
        let absorb_name =
            |key, name: &str| name.bytes().map(u64::from).fold(absorb(key, name.len() as u64), absorb);
        Self(names.into_iter().fold(mix(seed), absorb_name))
    }
}

impl From<StreamKey> for u64 {
    fn from(key: StreamKey) -> u64 {
        key.0
    }
}

const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Hashes a word with one step of SplitMix64.
pub fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(SPLITMIX_STEP);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn near_seeds_and_near_names_share_no_games() {
        let keys = [(1, ["a", "b"]), (2, ["a", "b"]), (1, ["b", "a"]), (1, ["ab", ""]), (0, ["a", "b"])];
        let first_draws = keys.iter().flat_map(|&(seed, names)| {
            (0..100_000).map(move |game| Rng::for_game(StreamKey::new(seed, names), game).bits())
        });
        assert_eq!(first_draws.collect::<HashSet<_>>().len(), 500_000);
    }

    #[test]
    fn one_of_four_picks_as_a_draw_below_their_count_does() {
        for (seed, bits) in (0..3_000).zip((1..16_u8).cycle()) {
            let (mut quick, mut plain) = (Rng::from_seed(seed), Rng::from_seed(seed));
            let mut places = (0..4).filter(|place| bits >> place & 1 == 1);
            assert_eq!(Some(quick.one_of_four(bits)), places.nth(plain.below(bits.count_ones()) as usize));
            assert_eq!(quick.had_chance(), plain.had_chance());
        }
    }

    /// The values come from a separate implementation of the recipe in `docs/statistics.md`.
    #[test]
    fn the_draws_are_the_documented_ones() {
        let mut rng = Rng::for_game(StreamKey::new(1, ["a", "b"]), 7);
        assert_eq!([rng.bits(), rng.bits()], [2373045671287457039, 16041289373416003472]);
    }
}
