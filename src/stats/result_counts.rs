//! One player's result in one game, and exact sums of such results. A win that is shared among up to six
//! players is worth a whole number of sixtieths, so every sum is an integer.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

use super::{Interval, MatchupSide, Sample, Tally};

/// What a win that is not shared is worth.
pub(super) const WIN: u64 = 60;

/// How one game ended for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// The player's share of the win, in sixtieths.
    share: u8,
    /// Whether the game was drawn or unfinished.
    is_undecided: bool,
}

impl GameResult {
    /// The result of a player who shares the win among this many, or gets none of it.
    pub fn new(shared_among: Option<usize>, is_undecided: bool) -> Self {
        Self { share: shared_among.map_or(0, |winners| WIN as u8 / winners as u8), is_undecided }
    }

    /// The result in a game for two, given 2 for a win, 0 for a loss and 1 for a game without a winner.
    #[inline(always)]
    pub fn from_half_points(half_points: u8) -> Self {
        Self { share: half_points * (WIN as u8 / 2), is_undecided: half_points == 1 }
    }

    /// Whether the player won, alone or with others.
    pub fn is_a_win(self) -> bool {
        self.share > 0 && !self.is_undecided
    }

    pub fn is_a_loss(self) -> bool {
        self.share == 0
    }

    /// This result minus another, in sixtieths of a win.
    pub fn minus(self, other: Self) -> i64 {
        i64::from(self.share) - i64::from(other.share)
    }

    /// The player's share of the win, from 0 to 1.
    pub fn score(self) -> f64 {
        f64::from(self.share) / WIN as f64
    }
}

/// The sums over some of one player's games, from which its win rate and that rate's interval follow.
///
/// They are stored as `[losses, undecided, wins]` where that says everything, as it does in any game for two.
/// Otherwise the four fields are stored in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u64>", into = "Vec<u64>")]
pub struct ResultCounts {
    games: u64,
    /// The games that were drawn or unfinished.
    undecided: u64,
    /// The sum of the player's shares of the win, in sixtieths.
    shares: u64,
    /// The sum of the squares of those shares.
    squares: u64,
}

impl ResultCounts {
    /// The results of games for two, in which a game without a winner counts half.
    pub fn of_duels([losses, undecided, wins]: [u64; 3]) -> Self {
        let sum = |per_win: u64, per_draw: u64| {
            wins.saturating_mul(per_win).saturating_add(undecided.saturating_mul(per_draw))
        };
        Self {
            games: losses.saturating_add(undecided).saturating_add(wins),
            undecided,
            shares: sum(WIN, WIN / 2),
            squares: sum(WIN * WIN, WIN * WIN / 4),
        }
    }

    /// The losses, undecided games and wins from which [`Self::of_duels`] makes these counts, if there are any.
    pub fn as_duels(self) -> Option<[u64; 3]> {
        let wins = self.shares.checked_sub(self.undecided.checked_mul(WIN / 2)?)? / WIN;
        let duels = [self.games.checked_sub(self.undecided)?.checked_sub(wins)?, self.undecided, wins];
        (Self::of_duels(duels) == self).then_some(duels)
    }

    /// One side's results in a matchup. At a table only side a has any.
    pub fn of(tally: &Tally, side: MatchupSide) -> Self {
        match (&tally.table, side) {
            (None, _) => Self::of_duels([tally.wins(side.other()), tally.undecided(), tally.wins(side)]),
            (Some(table), MatchupSide::A) => table.side_a,
            (Some(_), MatchupSide::B) => Self::default(),
        }
    }

    pub fn count(self) -> u64 {
        self.games
    }

    /// The number of wins, in which a shared win counts as its share.
    pub fn wins(self) -> f64 {
        self.shares as f64 / WIN as f64
    }

    pub fn sample(self) -> Sample {
        Sample::of_scores(self.wins(), self.squares as f64 / (WIN * WIN) as f64, self.games)
    }

    pub fn score(self, z: f64) -> Option<Interval> {
        self.sample().score(z)
    }

    /// The share of the games that had a winner; 1 without games.
    pub fn decided(self) -> f64 {
        1.0 - self.undecided as f64 / self.games.max(1) as f64
    }

    /// Whether some games could have these sums. Those of a damaged file may not.
    pub fn are_possible(self) -> bool {
        let [games, shares, squares] = [self.games, self.shares, self.squares].map(u128::from);
        self.undecided <= self.games
            && shares <= games * u128::from(WIN)
            && squares <= shares * u128::from(WIN)
            && shares * shares <= squares * games
    }

    /// Whether these could be the sums over some of the games of `whole`.
    pub fn are_part_of(self, whole: Self) -> bool {
        self.are_possible() && whole - self + self == whole && (whole - self).are_possible()
    }

    fn combined(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            games: combine(self.games, other.games),
            undecided: combine(self.undecided, other.undecided),
            shares: combine(self.shares, other.shares),
            squares: combine(self.squares, other.squares),
        }
    }
}

/// Counts one more game.
impl AddAssign<GameResult> for ResultCounts {
    #[inline(always)]
    fn add_assign(&mut self, result: GameResult) {
        let share = u64::from(result.share);
        self.games += 1;
        self.undecided += u64::from(result.is_undecided);
        self.shares += share;
        self.squares += share * share;
    }
}

impl Add for ResultCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, u64::saturating_add)
    }
}

impl Sub for ResultCounts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combined(other, u64::saturating_sub)
    }
}

impl From<ResultCounts> for Vec<u64> {
    fn from(counts: ResultCounts) -> Self {
        let ResultCounts { games, undecided, shares, squares } = counts;
        counts.as_duels().map_or_else(|| vec![games, undecided, shares, squares], Vec::from)
    }
}

impl TryFrom<Vec<u64>> for ResultCounts {
    type Error = &'static str;

    fn try_from(stored: Vec<u64>) -> Result<Self, Self::Error> {
        let counts = match stored[..] {
            [losses, undecided, wins] => return Ok(Self::of_duels([losses, undecided, wins])),
            [games, undecided, shares, squares] => Self { games, undecided, shares, squares },
            _ => return Err("a list of results has the wrong length"),
        };
        if counts.are_possible() { Ok(counts) } else { Err("a list of results doesn't add up") }
    }
}
