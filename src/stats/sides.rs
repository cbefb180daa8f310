//! The two sides of a matchup, and how a game ended for them. Tallies, results, scenarios, studies and output
//! all speak of these. Where a side sits in any one game is decided by `playing::seating`.

use std::ops::{Index, IndexMut};

/// The a or the b of a matchup, wherever it sits. At a table, b stands for all the other players.
/// A `[T; 2]` can be indexed by a matchup side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchupSide {
    A,
    B,
}

impl MatchupSide {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn other(self) -> Self {
        self.other_if(true)
    }

    /// Returns the other side if `condition` is true, and this side if not.
    pub fn other_if(self, condition: bool) -> Self {
        if (self == Self::B) != condition { Self::B } else { Self::A }
    }

    /// The side's name in result files.
    pub fn letter(self) -> &'static str {
        ["a", "b"][self]
    }
}

impl<T> Index<MatchupSide> for [T; 2] {
    type Output = T;

    fn index(&self, side: MatchupSide) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<MatchupSide> for [T; 2] {
    fn index_mut(&mut self, side: MatchupSide) -> &mut T {
        &mut self[side as usize]
    }
}

/// How a game ended for the sides of its matchup. Stored tallies list their counts in this order.
///
/// At a table, `AWins` is a game that side a won, alone or with others, and `BWins` is a game that had winners
/// without side a, or that a cooperative team lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchupOutcome {
    AWins,
    BWins,
    Draw,
    /// The game reached the limit on its length.
    Unfinished,
}

impl MatchupOutcome {
    pub const ALL: [Self; 4] = [Self::AWins, Self::BWins, Self::Draw, Self::Unfinished];

    pub fn win_for(side: MatchupSide) -> Self {
        [Self::AWins, Self::BWins][side]
    }

    pub fn winner(self) -> Option<MatchupSide> {
        [Some(MatchupSide::A), Some(MatchupSide::B), None, None][self as usize]
    }

    /// The result for `side` in a duel, as an integer: 2 for a win, 0 for a loss, and 1 for a game without a winner.
    pub fn half_points(self, side: MatchupSide) -> u8 {
        self.winner().map_or(1, |winner| if winner == side { 2 } else { 0 })
    }

    /// The result for `side` in a duel: 1 for a win, 0 for a loss, and 0.5 for a game without a winner.
    pub fn score(self, side: MatchupSide) -> f32 {
        f32::from(self.half_points(side)) / 2.0
    }

    /// The outcome's name in result files.
    pub fn name(self) -> &'static str {
        ["a_wins", "b_wins", "draw", "unfinished"][self as usize]
    }
}
